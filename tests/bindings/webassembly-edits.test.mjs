// Hand edits from JavaScript, judged by the native command's. .ci/steps/webassembly runs a copy of this beside the
// installed package.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { createStrew, StrewError } from 'strew';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const source = fs.readFileSync(here('level.jsonc'), 'utf8');
const strew = await createStrew();

const load = (edit) => strew.load('level.jsonc', { 'level.jsonc': source, ...(edit && { [edit.path]: edit.text }) });
const keysOf = (ruleset, options) =>
  ruleset
    .cook(options)
    .batches.flatMap((batch) => (batch.rule === 'мох' ? [...batch.keys] : []))
    .sort();
const keys = keysOf(load());

test('each action writes what the command writes', () => {
  fs.writeFileSync(here('native.jsonc'), source);
  const names = keysOf(load(), { seed: 8 }).map((key) => key.toString(16).padStart(16, '0'));
  let edit;
  for (const [target, action, values = [], rule] of [
    [names[0], 'delete'],
    [names[1], 'swap', ['key']],
    [names[2], 'nudge', [0.125, 0.25, -0.125]],
    [names[3], 'turn', [45]],
    [names[4], 'pin'],
    [names[0], 'clear'],
    ['0,0 to 2,2', 'reroll', [], 'мох'],
    ['6,4 to 8,6', 'freeze', [], 'мох'],
  ]) {
    edit = load(edit).edit(target, action, values, { rule, seed: 8 });
    const words = [target, action, ...values.map(String), '--seed', '8', ...(rule ? ['--rule', rule] : [])];
    execFileSync(process.env.STREW, ['edit', here('native.jsonc'), ...words]);
    assert.equal(edit.text, fs.readFileSync(here('native.edits.jsonc'), 'utf8'));
  }
});

test('edits on one ruleset add up, and are undone and redone', () => {
  const ruleset = load();
  const first = ruleset.edit(keys[0], 'delete');
  assert.deepEqual([first.path, first.warnings], ['level.edits.jsonc', []]);
  assert.deepEqual(keysOf(load(load().edit(keys[5], 'delete'))), keys.filter((key) => key !== keys[5]));
  assert.throws(() => ruleset.edit(keys[1], 'swap', ['nothing']), StrewError);
  assert.deepEqual(keysOf(load(ruleset.edit(keys[1], 'delete'))), keys.slice(2));
  assert.deepEqual(keysOf(ruleset), keys);
  const undone = ruleset.undo(first.undo);
  assert.deepEqual(keysOf(load(undone)), [keys[0], ...keys.slice(2)]);
  assert.deepEqual(keysOf(load(ruleset.undo(undone.undo))), keys.slice(2));
});

test('an edit file that was loaded keeps its text, wherever it lies', () => {
  const level = source.replace('"seed"', '"edits": "../hand/work.jsonc", "seed"');
  const files = { 'maps/level.jsonc': level, 'hand/work.jsonc': '// Ours.\n{"strew": 1, "edits": {}}' };
  const { path, text } = strew.load('./maps/level.jsonc', files).edit(keys[0], 'delete');
  assert.equal(path, 'hand/work.jsonc');
  assert.match(text, /^\/\/ Ours/);
  assert.deepEqual(keysOf(strew.load('maps/level.jsonc', { ...files, [path]: text })), keys.slice(1));
  assert.throws(() => strew.load('level.jsonc', { 'level.jsonc': level }).edit(keys[0], 'delete'), TypeError);
});

test('wrong calls throw', () => {
  const ruleset = load();
  assert.throws(() => ruleset.edit(keys[0], 'delete', [], { tile: [50, 50] }), StrewError);
  assert.throws(() => ruleset.undo('no undo'), StrewError);
  assert.throws(() => ruleset.edit(keys[0], 'undo'), RangeError);
  assert.throws(() => ruleset.edit(-1n, 'delete'), RangeError);
  assert.throws(() => ruleset.edit(1, 'delete'), TypeError);
  assert.throws(() => ruleset.edit(keys[0], 'nudge', [1]), TypeError);
  assert.throws(() => ruleset.edit(keys[0], 'turn', [Number.NaN]), TypeError);
  assert.throws(() => ruleset.edit(keys[0], 'swap', [1]), TypeError);
  ruleset.free();
  assert.throws(() => ruleset.edit(keys[0], 'delete'), /freed/);
});
