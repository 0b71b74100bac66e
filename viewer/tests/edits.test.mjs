// Hand edits in the page: none is lost, and what is said of each is true.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { drawn, startServer } from './browser.mjs';
import { hashOf, middleOf, proofFor, scratchFolder, strew, yard } from './fixture.mjs';
import { press, see, selectCrate, view } from './page.mjs';

const isEnabled = (page, name) => page.getByRole('button', { name, exact: true }).isEnabled();
const showsHash = (page, hash) => page.locator(`#picture[data-hash="${hash}"]`).waitFor();

/** The north side of the middle cell. Only a thick wall can be clicked in the plan. */
const NORTH_WALL = '2,2/N';
const THICK_WALL = [4, 3, 1];
const HALF_CELL_PIXELS = 50;

const wallKey = (file, seed) =>
  /^Wall at .*key (\w{16})/m.exec(strew('why', file, NORTH_WALL, '--seed', String(seed)))?.[1];

async function selectWall(page, key) {
  const [x, y] = await middleOf(page);
  await page.mouse.click(x, y - HALF_CELL_PIXELS);
  await see(page, key);
}

/** Returns the hashes of the level with the crate and without. */
async function deleteCrate(page) {
  const whole = await drawn(page);
  await selectCrate(page);
  await page.keyboard.press('Delete');
  return [whole, await drawn(page, whole)];
}

test('undo and redo outlast a typo in the ruleset or the edit file', async (context) => {
  const { page, path, save } = await view(context);
  const [whole, without] = await deleteCrate(page);
  for (const [name, keys, refusal, hash] of [
    ['level.jsonc', 'Control+z', 'Not undone', whole],
    ['level.edits.jsonc', 'Control+y', 'Not redone', without],
  ]) {
    const good = readFileSync(path(name), 'utf8');
    save(name, `${good}}`);
    await see(page, 'Cook failed');
    await page.keyboard.press(keys);
    await see(page, refusal);
    save(name, good);
    await see(page, 'Cooked in');
    await page.keyboard.press(keys);
    await showsHash(page, hash);
    assert.equal(await page.getByRole('status').count(), 0);
  }
});

test('undo outlasts a stopped server', async (context) => {
  const { page, server, file } = await view(context);
  const [whole] = await deleteCrate(page);
  await server.stop();
  await page.keyboard.press('Control+z');
  await see(page, 'No answer from strew view');
  context.after((await startServer(file, '--port', server.port)).stop);
  await see(page, 'Cooked in');
  await page.keyboard.press('Control+z');
  await showsHash(page, whole);
});

test('a step that bars older ones can be skipped', async (context) => {
  const { page, path, save, shows } = await view(context);
  const edits = () => readFileSync(path('level.edits.jsonc'), 'utf8');
  await selectCrate(page);
  await press(page, 'Others at this address');
  await press(page, 'Select slab');
  await page.getByRole('heading', { name: 'slab' }).waitFor();
  await page.keyboard.press('p');
  await see(page, 'Pinned');
  await page.keyboard.press('Escape');
  const before = await drawn(page);
  await selectCrate(page);
  await press(page, 'Nudge east');
  await drawn(page, before);
  save('level.edits.jsonc', edits().replace('0.25', '0.75'));
  await shows();

  await press(page, 'Undo');
  await see(page, 'Not undone');
  await press(page, 'Skip this step');
  assert.match(edits(), /"ground"/);
  await press(page, 'Undo');
  await page.getByRole('button', { name: 'Redo', disabled: false }).waitFor();
  assert.doesNotMatch(edits(), /"ground"/);
  assert.match(edits(), /0\.75/);
});

test('a second Delete is no step', async (context) => {
  const { page } = await view(context);
  const whole = await drawn(page);
  await selectCrate(page);
  // Both in one task, so that the second comes while the crate is still selected.
  await page.evaluate(() => {
    for (const key of ['Delete', 'Delete']) dispatchEvent(new KeyboardEvent('keydown', { key }));
  });
  await drawn(page, whole);
  await page.keyboard.press('Control+z');
  await page.getByRole('button', { name: 'Redo', disabled: false }).waitFor();
  assert.equal(await isEnabled(page, 'Undo'), false);
  await showsHash(page, whole);
});

test('a second Pin keeps what can be redone', async (context) => {
  const { page } = await view(context);
  await selectCrate(page);
  await page.keyboard.press('p');
  await see(page, 'Pinned. It stays on other seeds');
  const [whole, without] = await deleteCrate(page);
  await page.keyboard.press('Control+z');
  await showsHash(page, whole);
  await selectCrate(page);
  await page.keyboard.press('p');
  await see(page, 'Pinned');
  assert.equal(await isEnabled(page, 'Redo'), true);
  await press(page, 'Redo');
  await showsHash(page, without);
});

test('a nudge into a wall is refused with the reason', async (context) => {
  const ruleset = yard();
  ruleset.entities.crate.kind = 'prop';
  const { page, path } = await view(context, ruleset);
  const before = await drawn(page);
  const panel = await selectCrate(page);
  await page.getByLabel('Metres to nudge by').fill('10');
  await page.keyboard.press('Enter');
  await press(page, 'Nudge east');
  assert.match(await page.getByRole('status').innerText(), /^Not changed: \w/);
  assert.match(await panel.innerText(), /^crate/);
  assert.deepEqual([await drawn(page), await isEnabled(page, 'Undo')], [before, false]);
  assert.equal(existsSync(path('level.edits.jsonc')), false);
});

test('what an edit warns of is shown', async (context) => {
  const ruleset = yard();
  ruleset.layout.closed = [NORTH_WALL];
  ruleset.entities.Wall.size = THICK_WALL;
  ruleset.entities.lever = { kind: 'actor', size: [0.1, 0.1, 0.1] };
  ruleset.rules.levers = { on: 'face', place: 'lever', at: [NORTH_WALL] };
  const { page, file } = await view(context, ruleset);
  await selectWall(page, wallKey(file, 1));
  await page.keyboard.press('Delete');
  assert.match(await page.getByRole('alert').innerText(), /about hand edits[\s\S]*lever/);
  await press(page, 'Dismiss the warnings');
  assert.equal(await page.getByRole('alert').count(), 0);
});

function maze() {
  const ruleset = yard();
  ruleset.layout = { type: 'maze', cells: [5, 5] };
  ruleset.entities.Wall.size = THICK_WALL;
  return ruleset;
}

/** The first of two seeds in a row that have the wall, where the next has not. */
function findSeedBeforeLoss(file) {
  for (let seed = 1; ; seed++)
    if (wallKey(file, seed) && wallKey(file, seed + 1) && !wallKey(file, seed + 2)) return seed;
}

async function viewMaze(context, prepare = () => {}) {
  const ruleset = maze();
  const seen = await view(context, ruleset, ({ save }) => {
    ruleset.seed = findSeedBeforeLoss(save('level.jsonc', ruleset));
    prepare(save('level.jsonc', ruleset), ruleset.seed);
  });
  const step = async (to) => {
    await seen.page.keyboard.press(']');
    await seen.shows('--seed', String(to));
  };
  return { ...seen, seed: ruleset.seed, step };
}

test('a pin in a maze offers to keep the layout, which can be undone and ended', async (context) => {
  const { page, file, seed, shows } = await viewMaze(context);
  const lock = (pressed) => page.getByRole('button', { name: 'Keep this layout on every seed', pressed });
  await selectCrate(page);
  await page.keyboard.press('p');
  await see(page, 'Other seeds have other layouts');
  await press(page, `Keep the layout of seed ${seed}`);
  assert.match(await page.getByRole('status').innerText(), /^Every seed now has/);
  await lock(true).waitFor();
  assert.ok(wallKey(file, seed + 2));
  await page.keyboard.press('p');
  await see(page, 'It stays on other seeds');

  await press(page, 'Undo');
  await lock(false).click();
  await lock(true).click();
  await lock(false).waitFor();
  await shows();
  assert.equal(wallKey(file, seed + 2), undefined);
});

const pinWall = (file, seed) => strew('edit', file, wallKey(file, seed), 'pin');

test('a lost pin shows by itself, with the seed on which it held', async (context) => {
  const { page, seed, step } = await viewMaze(context, pinWall);
  await step(seed + 1);
  assert.equal(await page.getByRole('alert').count(), 0);
  await step(seed + 2);
  assert.match(await page.getByRole('alert').innerText(), new RegExp(`about hand edits[^]*layout of seed ${seed}\\b`));
});

test('a lost pin comes back with the layout of the seed on which it was made', async (context) => {
  const { page, file, seed, step, shows, resave } = await viewMaze(context);
  await step(seed + 1);
  await selectWall(page, wallKey(file, seed + 1));
  await page.keyboard.press('p');
  await see(page, 'Pinned');
  await page.keyboard.press('[');
  await shows();
  // After a save, the first seed on which the pin is seen to hold is not the one on which it was made.
  const cooked = page.waitForResponse(/cook$/);
  resave();
  await cooked;
  await step(seed + 1);
  await step(seed + 2);
  await press(page, `Keep the layout of seed ${seed + 1}`);
  assert.match(await page.getByRole('status').innerText(), /^Every seed now has/);
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await showsHash(page, hashOf(file, '--seed', String(seed + 2)));
  assert.ok(wallKey(file, seed + 2));
});

test('the preview says whether the layout changes with the seed', async (context) => {
  const { save } = scratchFolder(context);
  const server = await startServer(save('level.jsonc', yard()));
  context.after(server.stop);
  const headers = await proofFor(server);
  const entities = { ...yard().entities, door: { kind: 'door' }, key: { kind: 'key' }, bog: { kind: 'zone' } };
  const corridor = { type: 'drawn', map: ['S...E'] };
  const lock = { door: 'door', key: 'key' };
  for (const [expected, fields] of [
    ['fixed', {}],
    ['fixed', { layout: corridor }],
    ['fixed', { layout: { ...maze().layout, seed: 3 } }],
    ['fixed', { layout: corridor, locks: { iron: { ...lock, at: [{ door: '2,0/E', key: '1,0' }] } } }],
    ['fixed', { layout: corridor, rules: { bogs: { on: 'floor', place: 'bog', at: ['1,0'] } } }],
    ['varies', { layout: maze().layout }],
    ['varies', { layout: { type: 'drawn', map: ['S??', '??E'] } }],
    ['varies', { layout: corridor, locks: { iron: lock } }],
    ['varies', { layout: corridor, locks: { iron: { ...lock, at: ['2,0/E'] } } }],
    ['varies', { layout: corridor, rules: { bogs: { on: 'floor', place: 'bog', count: 1 } } }],
  ]) {
    save('level.jsonc', { strew: 1, entities, ...fields });
    const answer = await (await fetch(new URL('cook', server.url), { method: 'POST', headers })).text();
    assert.equal(/"layout":"(\w+)"/.exec(answer)?.[1] ?? answer, expected, JSON.stringify(fields));
  }
});
