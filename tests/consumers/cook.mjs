// Runs the command and hands its files to the Khronos validator.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import validator from 'gltf-validator';

export const ROOT = path.resolve(fileURLToPath(import.meta.url), '../../..');
export const SHARED = path.resolve(ROOT, '../shared');
// For the `skip` option of a test.
export const WITHOUT_SHARED = fs.existsSync(SHARED) ? false : `there is no folder ${SHARED}`;
export const STREW = path.resolve(ROOT, process.env.STREW ?? 'build/strew');

// A folder that lasts as long as the test.
export function scratchFolder(context) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'strew-consumers-'));
  context.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

export function filesBelow(folder, pattern) {
  return fs.readdirSync(folder).sort().flatMap((name) => {
    const file = path.join(folder, name);
    return fs.statSync(file).isDirectory() ? filesBelow(file, pattern) : pattern.test(name) ? [file] : [];
  });
}

export function strew(...words) {
  const result = spawnSync(STREW, words, { encoding: 'utf8' });
  assert.ifError(result.error);
  return result;
}

// Cooks a ruleset to the level file and to each glTF form.
export function cook(folder, ruleset, ...options) {
  const [json, plain, split, instanced] = ['level.json', 'plain.glb', 'split level.gltf', 'instanced.glb'].map((name) =>
    path.join(folder, name),
  );
  for (const outputs of [['-o', json, '-o', plain, '-o', split], ['-o', instanced, '--instanced']]) {
    const { status, stderr } = strew('cook', ruleset, ...outputs, ...options);
    assert.equal(status, 0, stderr);
  }
  return { level: JSON.parse(fs.readFileSync(json, 'utf8')), plain, split, instanced };
}

// Writes a ruleset that places each item once, in a row. An item has an `entity` and may have more `rule` fields; item
// 3 becomes the entity and rule "item3".
export function writeRow(folder, items) {
  const named = (value) => Object.fromEntries(items.map((item, index) => [`item${index}`, value(item, index)]));
  const ruleset = {
    strew: 1,
    layout: { type: 'drawn', map: ['.'.repeat(items.length + 1)] },
    entities: named((item) => ({ kind: 'decor', ...item.entity })),
    rules: named((item, index) => ({ on: 'floor', place: `item${index}`, at: [`${index},0`], ...item.rule })),
  };
  const file = path.join(folder, 'row.jsonc');
  fs.writeFileSync(file, JSON.stringify(ruleset, null, 1));
  return file;
}

export function readBeside(file, uri) {
  if (uri.startsWith('data:')) return new Uint8Array(Buffer.from(uri.split(',')[1], 'base64'));
  return new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));
}

export async function assertValid(file) {
  const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    maxIssues: 0,
    ignoredIssues: ['UNUSED_OBJECT', 'NODE_EMPTY'],
    externalResourceFunction: async (uri) => readBeside(file, uri),
  });
  assert.deepEqual(issues.messages.filter((message) => message.severity === 0).slice(0, 5), [], file);
  assert.equal(issues.numErrors, 0);
}
