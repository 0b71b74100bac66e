// Who can reach the server, and where its secret goes.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { ADDRESS, drawn, startServer, startStrew } from './browser.mjs';
import { challengeOf, hashOf, proofFor, scratchFolder, sign, yard } from './fixture.mjs';
import { press, see, selectCrate, view, visit } from './page.mjs';

async function serve(context, file, ...options) {
  const server = await startServer(file, ...options);
  context.after(server.stop);
  return server;
}

const call = ({ port }, route, headers, body) =>
  fetch(`http://127.0.0.1:${port}/${route}`, { method: 'POST', headers, body });

/** Runs the server just long enough to learn its secret. */
async function secretOf(file, spawnOptions) {
  const { printed, stop } = startStrew(['view', file, '--no-open', '--port', '0'], spawnOptions);
  return (await printed(ADDRESS).finally(stop))[2];
}

const modeOf = (path) => statSync(path).mode & 0o777;

test('without the proof nothing is told or written', async (context) => {
  const { save, path } = scratchFolder(context);
  const server = await serve(context, save('level.jsonc', yard()));
  const other = await serve(context, save('other.jsonc', { ...yard(), seed: 2 }));
  const own = await proofFor(server);
  const right = own['X-Strew-Proof'];
  const wrong = [
    '',
    server.secret,
    right.slice(0, -1),
    `${right}0`,
    right.slice(0, -1) + (right.endsWith('0') ? '1' : '0'),
    sign(other.secret, `${await challengeOf(server.port)}:${server.port}`),
    sign(server.secret, `${await challengeOf(server.port)}:${other.port}`),
  ];
  const body = new URLSearchParams({ action: 'freeze', target: '0,0 to 4,4' });
  for (const route of ['cook', 'changes', 'why', 'edit', 'nothing']) {
    for (const headers of [{}, ...wrong.map((proof) => ({ 'X-Strew-Proof': proof }))]) {
      assert.equal((await call(server, route, headers, body)).status, 403, `${route} ${JSON.stringify(headers)}`);
    }
  }
  assert.equal(existsSync(path('level.edits.jsonc')), false);
  assert.equal((await call(server, 'edit', own, body)).status, 200);
  const [page, otherPage] = await Promise.all([server, other].map(async ({ url }) => (await fetch(url)).text()));
  assert.ok(page === otherPage);
});

test('a secret belongs to one user and one ruleset, and its key is private', async (context) => {
  const { save, path } = scratchFolder(context);
  const file = save('level.jsonc', yard());
  const env = { HOME: path('') };
  const secret = await secretOf(file, { env });
  const key = path('.local/state/strew/viewer-key');
  assert.deepEqual([modeOf(key), modeOf(path('.local/state/strew'))], [0o600, 0o700]);
  assert.equal(await secretOf('level.jsonc', { env, cwd: path('') }), secret);
  assert.equal(await secretOf('../level.jsonc', { env, cwd: path('.local') }), secret);
  assert.notEqual(await secretOf(file, { env: { XDG_STATE_HOME: path('another user') } }), secret);
  // Names of these lengths end at every place in a block of the hash.
  for (let length = 1; length <= 64; length++) {
    const named = save('n'.repeat(length), { strew: 1 });
    assert.equal(await secretOf(named, { env }), sign(readFileSync(key, 'hex'), realpathSync(named)));
  }

  chmodSync(key, 0o644);
  assert.notEqual(await secretOf(file, { env }), secret);
  assert.equal(modeOf(key), 0o600);
});

test('servers that are first started together agree on the key', async (context) => {
  const { save, path } = scratchFolder(context);
  const file = save('level.jsonc', yard());
  const env = { XDG_STATE_HOME: path('state') };
  assert.equal(new Set(await Promise.all(Array.from({ length: 6 }, () => secretOf(file, { env })))).size, 1);
});

test('without a private folder the secret lasts for one run', async (context) => {
  const { save, path } = scratchFolder(context);
  const file = save('level.jsonc', yard());
  mkdirSync(path('shared/strew'), { recursive: true });
  chmodSync(path('shared/strew'), 0o777);
  for (const env of [{}, { XDG_STATE_HOME: file }, { XDG_STATE_HOME: path('shared') }]) {
    const { printed, stop } = startStrew(['view', file, '--port', '0'], { env });
    context.after(stop);
    const [, port, secret] = ADDRESS.exec(
      (await printed(/^(?=[\s\S]*no private folder)(?=[\s\S]*yourself)[\s\S]*/))[0],
    );
    assert.equal((await call({ port }, 'cook', await proofFor({ port, secret }))).status, 200);
    assert.notEqual(await secretOf(file, { env }), secret);
  }
  assert.deepEqual(readdirSync(path('shared/strew')), []);
});

test('the browser is started without the secret in its arguments', async (context) => {
  const { save, path } = scratchFolder(context);
  const file = save('level.jsonc', yard());
  for (const name of ['xdg-open', 'open'])
    chmodSync(save(name, '#!/bin/sh\nprintf %s "$*" >"$0-"; mv "$0-" "$OPENED"'), 0o700);
  const PATH = path('') + delimiter + process.env.PATH;
  const env = { PATH, DISPLAY: 'none', OPENED: path('opened'), XDG_STATE_HOME: path('state') };
  const { printed, stop } = startStrew(['view', file, '--port', '0'], { env });
  context.after(stop);
  const [url, port] = await printed(ADDRESS);
  for (const limit = Date.now() + 60_000; !existsSync(path('opened')); await setTimeout(10))
    assert.ok(Date.now() < limit);
  const opened = readFileSync(path('opened'), 'utf8');
  assert.deepEqual([opened, modeOf(opened)], [join(path('state'), 'strew', `open-${port}.html`), 0o600]);
  const page = await visit(context, pathToFileURL(opened).href);
  await see(page, hashOf(file));
  assert.equal(page.url(), url);
});

test('a page can be reloaded, and says so if its address lacks the secret', async (context) => {
  const { page, server, shows } = await view(context);
  await page.reload();
  await shows();
  await page.goto(`http://127.0.0.1:${server.port}/`);
  await see(page, 'This address lacks its secret');
  assert.doesNotMatch(await page.locator('body').innerText(), /level\.jsonc|placements/);
});

test('a page neither shows nor edits another ruleset that takes its port', async (context) => {
  const { page, server, file, path } = await view(context);
  const whole = await drawn(page);
  await selectCrate(page);
  await page.keyboard.press('Delete');
  const without = await drawn(page, whole);
  await page.keyboard.press('Control+z');
  await drawn(page, without);
  await server.stop();

  const project = scratchFolder(context);
  const otherFile = project.save('level.jsonc', { ...yard(), seed: 2 });
  const other = await serve(context, otherFile, '--port', server.port);
  await see(page, 'Another server has this address');
  await page.keyboard.press('Control+y');
  await see(page, 'Not redone');
  assert.deepEqual([readdirSync(project.path('')), await drawn(page)], [['level.jsonc'], whole]);

  await other.stop();
  await serve(context, file, '--port', server.port);
  await see(page, 'Cooked in');
  await press(page, 'Redo');
  assert.equal(await drawn(page, whole), without);
  assert.match(readFileSync(path('level.edits.jsonc'), 'utf8'), /"delete"/);
});

test('the other ruleset’s own address works in the old tab', async (context) => {
  const { page, server, save } = await view(context);
  await server.stop();
  const otherFile = save('other.jsonc', { ...yard(), seed: 2 });
  const other = await serve(context, otherFile, '--port', server.port);
  await see(page, 'Another server has this address');
  await page.goto(`${other.url}?draft`);
  await see(page, hashOf(otherFile));
});

test('another program on the port hears nothing that the next server accepts', async (context) => {
  const { page, server, file } = await view(context);
  const challenge = await challengeOf(server.port);
  await server.stop();
  const heard = [];
  const program = createServer((request, response) => {
    heard.push({ url: request.url, ...request.headers });
    response.writeHead(request.method === 'GET' ? 200 : 403, { Connection: 'close' }).end(challenge);
  }).listen(server.port, '127.0.0.1');
  await see(page, 'Another server has this address').finally(() => once(program.close(), 'close'));
  assert.ok(!JSON.stringify(heard).includes(server.secret));

  const again = await serve(context, file, '--port', server.port);
  const proofs = heard.map((request) => request['x-strew-proof']).filter(Boolean);
  assert.ok(proofs.length);
  for (const proof of proofs) assert.equal((await call(again, 'cook', { 'X-Strew-Proof': proof })).status, 403);
});
