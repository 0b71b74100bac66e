// The command is asked to end while it writes. Each job would take hours, so one that went on would never pass.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { STREW, scratchFolder } from '../cook.mjs';

const WORLD = {
  strew: 1,
  tile: 900000,
  entities: { tree: {} },
  rules: { trees: { on: 'area', place: 'tree', spacing: 4, chance: 0.01 } },
};

// Starts the command beside an old output, and returns once `isBusy` says so of the folder's names and its messages.
async function start(context, words, { isBusy = (names) => names.some((name) => name.endsWith('.part')), first = '' } = {}) {
  const folder = scratchFolder(context);
  fs.writeFileSync(path.join(folder, 'world.jsonc'), JSON.stringify(WORLD));
  fs.writeFileSync(path.join(folder, 'old.csv'), 'old');
  const child = spawn('sh', ['-c', `${first} exec "$0" ${words}`, STREW], { cwd: folder });
  context.after(() => child.kill('SIGKILL'));
  const closed = once(child, 'close');
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  while (!isBusy(fs.readdirSync(folder), said)) {
    assert.equal(child.exitCode, null, said);
    await setTimeout(5);
  }
  return async (...signals) => {
    const before = said;
    for (const signal of signals) child.kill(signal);
    assert.deepEqual(await closed, [null, signals.at(-1)]);
    assert.equal(said, before);
    assert.deepEqual(fs.readdirSync(folder).sort(), ['old.csv', 'world.jsonc']);
    assert.equal(fs.readFileSync(path.join(folder, 'old.csv'), 'utf8'), 'old');
  };
}

const COOK = 'cook world.jsonc --tile 0,0 --threads 2 -o old.csv -o new.glb';
for (const words of [COOK, `${COOK} --watch`, 'seeds world.jsonc --tile 0,0 --threads 2 -o old.csv'])
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    test(`${signal} ends ${words}, and leaves no trace`, async (context) => {
      const end = await start(context, words);
      await end(signal, signal);
    });

test('a watch that is waiting ends too', async (context) => {
  const isBusy = (_, said) => said.includes('waiting for changes');
  const end = await start(context, 'cook world.jsonc --set rules.trees.place=7 -o old.csv --watch', { isBusy });
  await end('SIGINT');
});

test('a signal that is ignored stays so', async (context) => {
  const end = await start(context, COOK, { first: "trap '' HUP;" });
  await end('SIGHUP', 'SIGTERM');
});
