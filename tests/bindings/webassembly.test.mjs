// The JavaScript binding, judged by the native command's files. .ci/steps/webassembly runs a copy of this beside the
// installed package.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { createStrew, StrewError } from 'strew';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const files = { 'level.jsonc': fs.readFileSync(here('level.jsonc'), 'utf8') };
const strew = await createStrew();

function cookNatively(output, ...options) {
  execFileSync(process.env.STREW, ['cook', here('level.jsonc'), '-o', here(output), ...options]);
  return fs.readFileSync(here(output));
}

test('batches hold what the level file holds', () => {
  const expected = JSON.parse(cookNatively('a.json', '--seed', '-12', '--set', 'layout.loops=0.3'));
  const level = strew.load('level.jsonc', files, { 'layout.loops': 0.3 }).cook({ seed: -12 });
  assert.deepEqual([level.hash, level.seed], [expected.hash, -12]);
  const rows = (batches, keyText) =>
    new Map(
      batches.flatMap((batch) =>
        Array.from(batch.keys, (key, i) => {
          const arrays = [batch.translations, batch.rotations, batch.scales, ...Object.values(batch.data ?? {})];
          const width = (array) => array.length / batch.count;
          const numbers = arrays.flatMap((array) => [...array.slice(i * width(array), (i + 1) * width(array))]);
          return [`${keyText(key)} ${batch.rule} ${batch.entity.name ?? batch.entity}`, numbers];
        }),
      ),
    );
  const ours = rows(level.batches, (key) => key.toString(16).padStart(16, '0'));
  const theirs = rows(expected.batches, String);
  assert.equal(level.placementCount, theirs.size);
  assert.deepEqual([...ours.keys()].sort(), [...theirs.keys()].sort());
  for (const [name, numbers] of theirs) {
    assert.equal(ours.get(name).length, numbers.length);
    for (const [i, number] of numbers.entries()) assert.ok(Math.abs(ours.get(name)[i] - number) < 1e-4, name);
  }
});

test('layout and entities', () => {
  const expected = JSON.parse(cookNatively('b.json')).layout;
  const { layout, entities } = strew.load('level.jsonc', files).cook();
  const cell = (index) => [layout.firstX + (index % layout.width), layout.firstZ + Math.floor(index / layout.width), 0];
  assert.deepEqual([layout.cell, layout.height, layout.width, layout.depth, layout.tiers], [2.5, 3.25, 9, 7, 1]);
  assert.equal(Array.from(layout.cells, (bits) => (bits & 15).toString(16)).join(''), expected.tiers[0].join(''));
  assert.deepEqual([layout.entry, layout.route.at(-1)].map(cell), [expected.entry, expected.exit]);
  assert.deepEqual(
    layout.locks.map((lock) => [lock.id, lock.between.map(cell), lock.doors[0].map(cell), cell(lock.key)]),
    expected.locks.map((lock) => [lock.id, lock.between, lock.between, lock.key]),
  );
  assert.deepEqual(Array.from(layout.rooms[0].cells, cell), expected.rooms[0].cells);
  const moss = entities.find((entity) => entity.name === 'moss');
  assert.deepEqual([moss.kind, moss.mesh, moss.size], ['decor', null, [0.25, 0.5, 0.75]]);
  assert.equal(Math.max(...Array.from(moss.indices, (index) => moss.positions[3 * index + 1])), 0.5);
  assert.equal(entities.find((entity) => entity.name === 'slab').fields.bind.unreal, '/Game/Плита');
});

test('a bent piece has its source, its parts and its curve', () => {
  const ruleset = JSON.stringify({
    strew: 1,
    shapes: { ring: { circle: 5 } },
    entities: { Fence: { kind: 'wall', size: [2, 1, 0.1] } },
    rules: { fence: { on: 'path', shape: 'ring', pattern: '<Fence>', bend: true } },
  });
  const { batches, entities } = strew.load('ring.jsonc', { 'ring.jsonc': ruleset }).cook();
  const { source, parts, indices, pose, sections, colors } = batches[0].entity;
  assert.deepEqual([source, pose.length, colors.length], ['Fence', 12, 0]);
  assert.deepEqual(parts, [{ material: 'Fence', first: 0, count: indices.length }]);
  assert.ok(sections.length > 20 && Math.abs(sections[0] - sections[1]) < 1e-5);
  assert.deepEqual([entities[0].source, entities[0].parts, entities[0].sections.length], [null, [], 0]);
});

test('a tile', () => {
  const expected = JSON.parse(cookNatively('c.json', '--set', 'layout.cells=[220,20]', '--tile', '1,0'));
  const level = strew.load('level.jsonc', files, { 'layout.cells': [220, 20] }).cook({ tile: [1, 0] });
  assert.ok(level.placementCount > 0);
  assert.deepEqual([level.hash, level.origin], [expected.hash, expected.space.origin]);
});

test('meshes come in as bytes, and files go out', () => {
  const mesh = cookNatively('mesh é.glb', '--set', 'layout.cells=[6,6]');
  const sets = { 'entities.moss.mesh': 'art/mesh é.glb' };
  const ruleset = strew.load(
    'art/level.jsonc',
    { 'art/level.jsonc': files['level.jsonc'], 'art/mesh é.glb': mesh },
    sets,
  );
  const level = ruleset.cook({ outputs: ['out/d.glb'], instanced: true });
  const expected = cookNatively('d.glb', '--instanced', '--set', `entities.moss.mesh="${here('mesh é.glb')}"`);
  assert.deepEqual(Object.keys(level.files), ['out/d.glb']);
  assert.ok(expected.equals(level.files['out/d.glb']));
  assert.throws(() => strew.load('level.jsonc', files, sets), /mesh é\.glb/, 'the last files must be gone');
});

test('errors have a place', () => {
  assert.throws(
    () => strew.load('é.jsonc', { 'é.jsonc': '{"strew": 1,\n "sead": 2}' }),
    (error) => {
      const { isError, file, line, column } = error.diagnostics[0];
      assert.deepEqual([isError, file, line, column], [true, 'é.jsonc', 2, 2]);
      return error instanceof StrewError && error.message.includes('sead');
    },
  );
});

test('wrong calls are refused, and leave the module sound', () => {
  const ruleset = strew.load('level.jsonc', files);
  const { hash } = ruleset.cook();
  assert.throws(() => ruleset.cook({ seed: 1.5 }), RangeError);
  assert.throws(() => ruleset.cook({ tile: [2 ** 32, 0] }), RangeError);
  assert.throws(() => ruleset.cook({ outputs: ['../level.glb'] }), TypeError);
  assert.throws(() => ruleset.cook({ outputs: ['level.doc'] }), StrewError);
  assert.throws(() => strew.load('level.jsonc', { 'level.jsonc': {} }), TypeError);
  assert.equal(ruleset.cook().hash, hash);
  ruleset.free();
  ruleset.free();
  assert.throws(() => ruleset.cook(), /freed/);
});

test('a level outlives its ruleset and the growth of memory', () => {
  const ruleset = strew.load('level.jsonc', files);
  const { translations } = ruleset.cook().batches[0];
  const before = [...translations];
  ruleset.free();
  assert.ok(strew.load('level.jsonc', files, { 'layout.cells': [400, 400] }).cook().placementCount > 300000);
  assert.deepEqual([...translations], before);
});
