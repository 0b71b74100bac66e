// `strew diff`, judged by a plain comparison of the two files.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { scratchFolder, strew } from './cook.mjs';

function cookLevel(folder, name, { chance, weight, lift, wear }) {
  const ruleset = {
    strew: 1,
    layout: { type: 'maze', cells: [12, 12] },
    entities: { crate: {}, barrel: {}, clutter: { variants: { crate: 1, barrel: weight } }, lamp: { kind: 'light' } },
    rules: {
      clutter: { on: 'floor', place: 'clutter', chance, data: { wear } },
      lamps: { on: 'floor', place: 'lamp', chance: 1 - chance, offset: [0, lift, 0] },
    },
  };
  const [source, output] = ['jsonc', 'json'].map((extension) => path.join(folder, `${name}.${extension}`));
  fs.writeFileSync(source, JSON.stringify(ruleset));
  assert.equal(strew('cook', source, '-o', output).status, 0);
  return output;
}

function placementsOf(file) {
  const entries = JSON.parse(fs.readFileSync(file, 'utf8')).batches.flatMap((batch) =>
    batch.keys.map((key, i) => [key, { ...batch, y: batch.translations[i * 3 + 1], wear: batch.data.wear?.[i] }]),
  );
  return new Map(entries);
}

test('diff lists each change under its rule', (context) => {
  const folder = scratchFolder(context);
  const files = [
    cookLevel(folder, 'old', { chance: 0.3, weight: 1, lift: 2, wear: 0 }),
    cookLevel(folder, 'new', { chance: 0.5, weight: 4, lift: 3, wear: 1 }),
  ];
  const [before, after] = files.map(placementsOf);
  const expected = [...new Set([...before.keys(), ...after.keys()])].map((key) => {
    const [a, b] = [before.get(key), after.get(key)];
    const kind = !a ? 'added' : !b ? 'removed' : a.entity !== b.entity ? 'swapped' : a.y !== b.y ? 'moved' : 'changed';
    return `${(a ?? b).rule} ${kind} ${key}`;
  });
  const { status, stdout, stderr } = strew('diff', ...files, '--json');
  assert.deepEqual([status, stderr], [0, '']);
  const diff = JSON.parse(stdout);
  const kinds = ['added', 'removed', 'swapped', 'moved', 'changed'];
  const found = Object.entries(diff.rules).flatMap(([rule, changes]) =>
    kinds.flatMap((kind) => changes[kind].map(({ key }) => `${rule} ${kind} ${key}`)),
  );
  assert.deepEqual(found.sort(), expected.sort());
  assert.ok(kinds.every((kind) => diff[kind] > 0));
  assert.match(strew('diff', files[0], files[0]).stdout, /^No placement changed/);
  assert.equal(strew('diff', files[0], path.join(folder, 'old.jsonc')).status, 1);
  assert.equal(strew('diff', files[0]).status, 2);
});
