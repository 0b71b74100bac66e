// What the command tells a user about a landscape.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { scratchFolder, strew } from './cook.mjs';

const VILLAGE = `{
  "strew": 1,
  "shapes": {
    "land": { "terrain": "noise", "noise": 80, "bounds": [[0, 0], [80, 60]], "height": 8, "resolution": 2 },
    "road": { "path": [[5, 30], [75, 30]], "width": 4, "flatten": 3 },
    "lots": { "lots": "land", "front": "road", "width": [12, 16], "depth": 12, "inset": 1 },
    "pond": { "circle": { "center": [40, 54], "radius": 2 }, "level": -1, "flatten": 1 },
    "woods": { "noise": 20 },
  },
  "entities": { "grass": { "kind": "floor" }, "slate": { "kind": "floor" }, "Wall": { "kind": "wall" } },
  "rules": {
    "grass": { "on": "floor", "shape": "land", "place": "grass" },
    "rail": { "on": "path", "shape": "road", "side": "center", "pattern": "<Wall>" },
    "walls": { "on": "wall", "shape": "lots", "stack": "<Wall>" },
    "roofs": { "on": "block", "shape": "lots", "place": "slate", "pitch": 30 },
  },
}`;

function writeVillage(context) {
  const file = path.join(scratchFolder(context), 'village.jsonc');
  fs.writeFileSync(file, VILLAGE);
  return file;
}

function cookTo(ruleset, name, ...options) {
  const output = path.join(path.dirname(ruleset), name);
  assert.equal(strew('cook', ruleset, '-o', output, ...options).status, 0);
  return output;
}

const diffOf = (before, after) => JSON.parse(strew('diff', before, after, '--json').stdout);

test('diff finds a roof and ground that have other triangles', (context) => {
  const village = writeVillage(context);
  const before = cookTo(village, 'before.json');
  assert.equal(diffOf(before, cookTo(village, 'same.strew')).same, true);
  for (const [rule, set] of [
    ['roofs', 'rules.roofs.pitch=40'],
    ['grass', 'shapes.pond.level=-2'],
  ]) {
    const after = cookTo(village, `${rule}.json`, '--set', set);
    const { changed, moved, rules } = diffOf(before, after);
    assert.ok(changed > 0);
    assert.deepEqual([rules[rule].changed.length, rules[rule].unchanged, moved], [changed, 0, 0]);
    assert.match(strew('diff', before, after).stdout, /with other triangles/);
  }
});

test('a freeze on lots says how to hold them, and that does', (context) => {
  const village = writeVillage(context);
  const before = cookTo(village, 'before.json');
  assert.match(strew('edit', village, 'shape lots', 'freeze').stderr, /"lots" is another shape on each seed/);
  assert.equal(strew('edit', village, 'layout', 'freeze').status, 0);
  assert.equal(strew('edit', village, 'shape lots', 'freeze').stderr, '');
  const { added, removed, swapped, moved, changed } = diffOf(before, cookTo(village, 'after.json', '--seed', '5'));
  assert.equal(added + removed + swapped + moved + changed, 0);
});

test('mistakes are named, with a way out', (context) => {
  const village = writeVillage(context);
  for (const [set, message] of [
    ['rules.rail.clearance=4', /error: "clearance" does nothing with "side": "center", except on the streets/],
    ['rules.rail.setback=1', /error: "setback" does nothing with "side": "center"; use "offset"/],
    ['shapes.lots.avoid="woods"', /error: "woods" is a mask, .* \{"contour": "woods"\}/],
    ['shapes.more={"lots": "land", "front": "road", "depth": 9}', /needs "width": a number or \[min, max\]/],
    ['shapes.pond.circle.center=[400, 54]', /warning: "pond" is off the terrain "land"/],
  ]) {
    assert.match(strew('check', village, '--set', set).stderr, message);
  }
});

test('on an endless terrain, what needs a tile says so, and no pin is called lost', (context) => {
  const village = writeVillage(context);
  fs.writeFileSync(village, VILLAGE.replace('"bounds": [[0, 0], [80, 60]], ', ''));
  const hint = /error: "land" has no end; name the tile of that chunk with --tile/;
  assert.match(strew('why', village, 'land/0/0').stderr, hint);
  assert.match(strew('edit', village, 'land/0/0', 'delete').stderr, hint);
  assert.match(strew('why', village, 'land/0/0', '--tile', '0,0').stdout, /grass at land\/0\/0/);
  const well = 'rules.well={"on": "area", "shape": "land", "place": "Wall", "count": 1}';
  assert.match(strew('check', village, '--tile', '0,0', '--set', well).stderr, /give its terrain "bounds"/);

  const square = 'shapes.square={"polygon": [[0, 0], [600, 0], [600, 600], [0, 600]]}';
  const { status, stderr } = strew('edit', village, 'shape square', 'freeze', '--rule', 'grass', '--set', square);
  assert.deepEqual([status, stderr], [0, '']);
  assert.match(fs.readFileSync(village.replace('.jsonc', '.edits.jsonc'), 'utf8'), /land\/0\/0/);
});
