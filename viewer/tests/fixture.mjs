// A small level in a scratch folder, and ways to look at it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { STREW } from './browser.mjs';

/** A yard of five cells each way with a red crate in the middle, which is also the middle of the plan. */
export const yard = () => ({
  strew: 1,
  seed: 1,
  params: { litter: 0.5 },
  layout: { type: 'drawn', map: ['S....', '.....', '.....', '.....', '....E'] },
  entities: {
    slab: { kind: 'floor', size: [4, 0.1, 4], color: '#808080' },
    Wall: { kind: 'wall', size: [4, 3, 0.2], color: '#808080' },
    crate: { kind: 'decor', size: [2, 2, 2], color: '#ff0000' },
    drum: { kind: 'decor', size: [2, 2, 2], color: '#0000ff' },
    pebble: { kind: 'decor', size: [0.2, 0.2, 0.2], color: '#808080' },
  },
  rules: {
    ground: { on: 'floor', place: 'slab' },
    walls: { on: 'wall', pattern: '<Wall>' },
    crates: { on: 'floor', place: 'crate', at: ['2,2'] },
    pebbles: { on: 'floor', place: 'pebble', chance: '$litter', offset: [1.5, 0, 1.5] },
  },
});

export function strew(...words) {
  const { status, stdout, stderr } = spawnSync(STREW, words, { encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  return stdout;
}

/** The hash that the command gives, to judge the page by. */
export const hashOf = (...words) => /hash (\w{16})/.exec(strew('cook', ...words))[1];

export const sign = (secret, message) => createHmac('sha256', secret).update(message).digest('hex').slice(0, 32);

export const challengeOf = async (port) => (await fetch(`http://127.0.0.1:${port}/challenge`)).text();

/** The header with which a page of this secret would call the server on this port. */
export async function proofFor({ port, secret }) {
  return { 'X-Strew-Proof': sign(secret, `${await challengeOf(port)}:${port}`) };
}

/** A folder that lasts as long as the test. `save` replaces a file by renaming, as many editors do. */
export function scratchFolder(context) {
  const folder = mkdtempSync(join(tmpdir(), 'strew-viewer-é '));
  context.after(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  function save(name, content) {
    writeFileSync(path('saving'), typeof content === 'string' ? content : JSON.stringify(content, null, 1));
    renameSync(path('saving'), path(name));
    return path(name);
  }
  /** Writes a .glb of one box, which stands at 2, 0, 2. */
  function saveMesh(name, size, color) {
    const box = { kind: 'decor', size, color };
    const rules = { box: { on: 'floor', place: 'box', at: ['0,0'] } };
    const ruleset = { strew: 1, layout: { type: 'drawn', map: ['SE'] }, entities: { box }, rules };
    strew('cook', save('box.jsonc', ruleset), '-o', path(name));
  }
  return { path, save, saveMesh };
}

export async function middleOf(page) {
  const { x, y, width, height } = await page.locator('#picture').boundingBox();
  return [x + width / 2, y + height / 2];
}

/** The colour on the screen, this many pixels from the middle of the picture. */
export async function colorAt(page, right = 12, down = 12) {
  const [x, y] = await middleOf(page);
  const picture = await page.screenshot({ clip: { x: x + right, y: y + down, width: 1, height: 1 } });
  return page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(1, 1).getContext('2d');
      context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      return [...context.getImageData(0, 0, 1, 1).data].slice(0, 3);
    },
    [...picture],
  );
}

export async function hueAt(page, ...offset) {
  const color = await colorAt(page, ...offset);
  const [most, next] = color.toSorted((a, b) => b - a);
  return most - next < 40 ? 'grey' : ['red', 'green', 'blue'][color.indexOf(most)];
}
