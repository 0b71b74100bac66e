// `strew schema`, judged by Python's jsonschema.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { ROOT, SHARED, WITHOUT_SHARED, filesBelow, scratchFolder, strew } from '../cook.mjs';

const VALIDATE = `
import json, sys
from jsonschema import Draft7Validator, exceptions
schema, documents = json.load(sys.stdin)
Draft7Validator.check_schema(schema)
errors = [exceptions.best_match(Draft7Validator(schema).iter_errors(document)) for document in documents]
print(json.dumps([f"{list(error.absolute_path)}: {error.message}" if error else None for error in errors]))`;

// An error or null for each document.
function validate(documents, ...options) {
  const input = `[${strew('schema', ...options).stdout}, ${JSON.stringify(documents)}]`;
  const result = spawnSync(process.env.PYTHON ?? 'python3', ['-c', VALIDATE], { input, encoding: 'utf8' });
  assert.equal(result.status, 0, result.stderr);
  return JSON.parse(result.stdout);
}

function read(file) {
  const without = (text, unwanted) => text.replace(new RegExp(`("(?:[^"\\\\]|\\\\.)*")|${unwanted.source}`, 'g'), '$1');
  return JSON.parse(without(without(fs.readFileSync(file, 'utf8'), /\/\/.*|\/\*[^]*?\*\//), /,(?=\s*[\]}])/));
}

function assertAccepted(...folders) {
  const files = folders.flatMap((folder) => filesBelow(folder, /(?<!\.edits)\.jsonc$/));
  assert.ok(files.length >= 4);
  assert.deepEqual(validate(files.map(read)).flatMap((error, i) => (error ? [`${files[i]}: ${error}`] : [])), []);
}

test('the schema accepts every ruleset of the project', () =>
  assertAccepted(...['examples', 'api/templates', 'bench'].map((folder) => path.join(ROOT, folder))));

test('the schema accepts the shared rulesets', { skip: WITHOUT_SHARED }, () => assertAccepted(path.join(SHARED, 'rulesets')));

test('the schema rejects a slip wherever it is', () => {
  // Each gives a ruleset with the right word or value in it, and then with the wrong one.
  const rule = (fields) => ({ rules: { a: fields } });
  const layout = (type, fields) => ({ layout: { type, ...fields } });
  const cases = [
    ['entities', 'entites', (word) => ({ [word]: {} })],
    ['pivot', 'pivit', (word) => ({ defaults: { import: { [word]: 'bottom' } } })],
    ['yaw', 'yew', (word) => ({ entities: { a: { parts: ['b', { [word]: 3 }] } } })],
    ['yaw', 'yew', (word) => ({ entities: { a: { markers: { loot: ['0,0', [1, 2, 3], { [word]: 3 }] } } } })],
    ['plug', 'plog', (word) => ({ kinds: { a: { sockets: { '0,0/N': { [word]: 'b' } } } } })],
    ['octaves', 'octave', (word) => ({ shapes: { a: { noise: { [word]: 2 } } } })],
    ['key_where', 'keywhere', (word) => ({ locks: { a: { [word]: {} } } })],
    ['floor', 'flor', (word) => rule({ on: word })],
    ['zone', 'zon', (word) => rule({ where: { any: [{ not: { [word]: 'a' } }] } })],
    ['data.lit', 'date.lit', (word) => rule({ where: { [word]: { not: [0, 1] } } })],
    ['U', 'V', (word) => rule({ where: { topology: { not: ['I', word] } } })],
    ['whole', 'hole', (word) => rule({ data: { value: { [word]: [1, 2] } } })],
    ['variant', 'variants', (word) => rule({ seeds: { [word]: 1, 'data.lit': 2 } })],
    [1, 1.5, (value) => rule({ chance: value })],
    ['$odds', 'odds', (value) => rule({ chance: value })],
    ['$far', '$$far', (value) => rule({ offset: [[0, value], 0, value] })],
    ['$whole', 'whole', (value) => ({ rules: { a: value }, layout: value })],
    ['#fa0', '#fa', (value) => ({ entities: { a: { color: value } } })],
    ['maze', 'mace', (word) => layout(word, {})],
    ['loops', 'lops', (word) => layout('$type', { [word]: 0 })],
    ['loops', 'modules', (word) => layout('maze', { [word]: 1 })],
    ['zone', 'zon', (word) => layout('drawn', { legend: { a: 'b', c: { [word]: 'd' } } })],
    ['weight', 'wieght', (word) => layout('rooms', { wings: { a: { rooms: { b: [1, 2], c: { [word]: 1 } } } } })],
    ['modules', 'offer', (word) => layout('walk', { [word]: 3 })],
    ['take', 'tak', (word) => layout('draft', { moves: ['0,0/N', { [word]: 1 }] })],
    ['entry', 'entri', (word) => layout('streets', { junctions: { a: [0, 0], b: { [word]: true } } })],
  ];
  const errors = validate(cases.flatMap(([right, wrong, make]) => [make(right), make(wrong)]));
  cases.forEach(([right, wrong], i) => {
    assert.equal(errors[2 * i], null, String(right));
    assert.ok(errors[2 * i + 1], String(wrong));
  });
});

test('the schema of edit files accepts what strew edit writes', (context) => {
  const folder = scratchFolder(context);
  const ruleset = path.join(folder, 'level.jsonc');
  strew('init', '-o', ruleset);
  assert.equal(strew('edit', ruleset, '0,0 to 2,2', 'freeze').status, 0);
  const written = read(path.join(folder, 'level.edits.jsonc'));
  const slips = [{ '0123456789abcdef': { delet: true } }, { 'room 1,1': { delete: true } }].map((edits) => ({ edits }));
  assert.deepEqual(validate([written, ...slips], '--edits').map(Boolean), [false, true, true]);
});
