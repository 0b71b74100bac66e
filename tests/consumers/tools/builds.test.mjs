// Depfiles under Make and Ninja, the recipes of docs/tiles.md as they are written there, and progress on a terminal.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { ROOT, STREW, scratchFolder } from '../cook.mjs';

const PAGE = fs.readFileSync(path.join(ROOT, 'docs/tiles.md'), 'utf8');
const blockWith = (part) => [...PAGE.matchAll(/```\w+\n([^]*?)```/g)].find((match) => match[1].includes(part))[1];

// A scratch folder, with `strew` on the path.
function workshop(context) {
  const folder = scratchFolder(context);
  const env = { ...process.env, PATH: `${path.dirname(STREW)}:${process.env.PATH}`, PARALLEL_HOME: folder };
  const at = (name) => path.join(folder, name);
  return {
    at,
    write: (name, text) => fs.writeFileSync(at(name), text),
    run(command) {
      const result = spawnSync('sh', ['-ec', command], { cwd: folder, env, encoding: 'utf8' });
      assert.equal(result.status, 0, `${command}: ${result.stdout}${result.stderr}`);
      return result.stdout + result.stderr;
    },
  };
}

const COMMON = ['a kit.jsonc', 'kit #2.jsonc', 'kit$.jsonc', 'küche (old).jsonc', 'kit:2.jsonc', 'kit [free].jsonc'];
const AWKWARD = ['50%.jsonc', 'a=b.jsonc'];
for (const [tool, option, names] of [
  ['make', '', [...COMMON, ...AWKWARD, 'a|b.jsonc', 'a;b.jsonc']],
  ['make', '--depfile-for make', [...COMMON, ...AWKWARD]],
  ['ninja', '', COMMON],
  ['ninja', '--depfile-for ninja', [...COMMON, ...AWKWARD]],
])
  test(`${tool} cooks again only after a change ${option}`, (context) => {
    const { at, write, run } = workshop(context);
    const recipe = blockWith(tool === 'make' ? '-include' : 'deps = gcc').replace(/ --depfile-for \w+/, '');
    write(tool === 'make' ? 'Makefile' : 'build.ninja', recipe.replace('strew cook', `strew cook ${option}`));
    const world = (include) => write('world.jsonc', JSON.stringify({ strew: 1, include: include.map((name) => `./${name}`) }));
    const cooks = () => run(tool).includes('placements');
    // File times are too coarse to order events this close together, so wait until they have moved on.
    const touch = (name, text) => {
      const last = fs.statSync(at('tiles/1,1.glb')).mtimeMs;
      do write(name, text);
      while (fs.statSync(at(name)).mtimeMs <= last + 50);
    };
    for (const name of names) write(name, '{}');
    world(names);
    assert.ok(cooks());
    write('other.jsonc', '{}');
    assert.ok(!cooks());
    for (const name of names) {
      touch(name, '{ }');
      assert.deepEqual([name, cooks(), cooks()], [name, true, false]);
    }
    touch('world.edits.jsonc', '{"strew": 1, "edits": {}}');
    assert.deepEqual([cooks(), cooks()], [true, false]);
    touch('other.jsonc', '{}');
    fs.rmSync(at(names[0]));
    world(names.slice(1));
    assert.deepEqual([cooks(), cooks()], [true, false]);
  });

const BUILD_FILES = {
  make: (recipe, outputs) =>
    `all: ${outputs.join(' ')}\n${outputs.join(' ')}:\n\t${recipe} -o $@ --depfile $@.d\n-include ${outputs.map((output) => `${output}.d`).join(' ')}\n`,
  ninja: (recipe, outputs) =>
    `rule cook\n  command = ${recipe} -o $out --depfile $out.d\n  depfile = $out.d\n  deps = gcc\n${outputs.map((output) => `build ${output}: cook\n`).join('')}`,
};

// Four levels from one ruleset, which `build` cooks at once. It returns how many it cooked.
function levels(context, { tool, option = '', source = '.', outputFolder }) {
  const shop = workshop(context);
  const outputs = [...'abcd'].map((name) => path.join(outputFolder, `${name}.json`));
  const ruleset = path.join(source, 'world.jsonc');
  shop.run(`strew init -o ${ruleset}; mkdir -p ${outputFolder}`);
  shop.write(tool === 'make' ? 'Makefile' : 'build.ninja', BUILD_FILES[tool](`strew cook ${ruleset} ${option}`, outputs));
  const firstKey = () => JSON.parse(fs.readFileSync(shop.at(outputs[0]), 'utf8')).batches[0].keys[0];
  return {
    ...shop,
    outputs,
    firstKey,
    build: (target = '') => shop.run(`${tool} -j4 ${target}`).split('placements').length - 1,
    deleteFirst: () => shop.run(`strew edit ${ruleset} ${firstKey()} delete`),
    awaitLaterFileTime() {
      const last = Math.max(...outputs.map((output) => fs.statSync(shop.at(output)).mtimeMs));
      shop.run(`touch ${outputFolder}/clock`);
      while (fs.statSync(shop.at(`${outputFolder}/clock`)).mtimeMs <= last + 50) shop.write(`${outputFolder}/clock`, 'x');
    },
  };
}

for (const [tool, option] of [
  ['make', ''],
  ['make', '--depfile-for make'],
  ['ninja', ''],
  ['ninja', '--depfile-for ninja'],
])
  for (const outputFolder of ['.', 'out'])
    test(`${tool} notices the first hand edit, with outputs in ${outputFolder} ${option}`, (context) => {
      const { at, build, firstKey, deleteFirst, awaitLaterFileTime } = levels(context, { tool, option, outputFolder });
      assert.deepEqual([build(), build()], [4, 0]);
      assert.equal(fs.existsSync(at('world.edits.jsonc')), !option.endsWith('make'));
      const key = firstKey();
      awaitLaterFileTime();
      deleteFirst();
      const edits = fs.readFileSync(at('world.edits.jsonc'), 'utf8');
      assert.deepEqual([build(), build()], [4, 0]);
      assert.notEqual(firstKey(), key);
      assert.equal(fs.readFileSync(at('world.edits.jsonc'), 'utf8'), edits);
      assert.deepEqual(fs.readdirSync(at('.')).filter((name) => name.endsWith('.part')), []);
    });

for (const tool of ['make', 'ninja']) {
  test(`${tool} cooks every level again after the edit file is deleted, also in two builds`, (context) => {
    const { at, outputs, build, deleteFirst, awaitLaterFileTime } = levels(context, { tool, outputFolder: 'out' });
    build();
    awaitLaterFileTime();
    deleteFirst();
    build();
    awaitLaterFileTime();
    fs.rmSync(at('world.edits.jsonc'));
    assert.deepEqual([build(outputs[0]), build(), build()], [1, 3, 0]);
  });

  test(`${tool} follows a read-only source folder, and writes nothing there`, (context) => {
    const { at, build, deleteFirst, awaitLaterFileTime } = levels(context, { tool, source: 'source', outputFolder: 'out' });
    fs.chmodSync(at('source'), 0o555);
    const counts = [build(), build()];
    fs.chmodSync(at('source'), 0o755);
    assert.deepEqual(counts, [4, 0]);
    assert.deepEqual(fs.readdirSync(at('source')), ['world.jsonc']);
    awaitLaterFileTime();
    deleteFirst();
    assert.deepEqual([build(), build()], [4, 0]);
  });
}

test('the tiles that GNU Parallel cooks are together the whole', (context) => {
  const { at, write, run } = workshop(context);
  write('world.jsonc', blockWith('"tile"'));
  run(blockWith('parallel --joblog').replace('{1},{2}.glb', '{1},{2}.json'));
  run('strew cook world.jsonc --set tile=512 --tile 0,0 -o whole.json');
  const keysOf = (file) => JSON.parse(fs.readFileSync(at(file), 'utf8')).batches.flatMap((batch) => batch.keys);
  const tiles = fs.readdirSync(at('tiles'));
  assert.equal(tiles.length, 16);
  assert.ok(keysOf('whole.json').length > 1000);
  assert.deepEqual(tiles.flatMap((name) => keysOf(`tiles/${name}`)).sort(), keysOf('whole.json').sort());
});

test('a long cook shows progress on a terminal, and only there', (context) => {
  const { write, run } = workshop(context);
  write('world.jsonc', blockWith('"tile"'));
  for (const command of ['cook world.jsonc --set tile=900000', 'seeds world.jsonc --count 100000000']) {
    const endless = `timeout --foreground 3 strew ${command} --tile 0,0 --threads 1 || true`;
    assert.match(run(`script -qec '${endless}' /dev/null`), /\rcooking( seeds)?: \d+%/);
    assert.equal(run(endless), '');
  }
});
