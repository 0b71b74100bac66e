// Colouring placements by a fact or a data value.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { drawn, ROOT, startServer } from './browser.mjs';
import { colorAt, hueAt, scratchFolder, strew, yard } from './fixture.mjs';
import { press, view, visit } from './page.mjs';

const menu = (page) => page.getByRole('combobox', { name: 'Colour by' });
const panel = (page) => page.getByRole('region', { name: 'Colour by' });

async function settled(page) {
  await page.locator('.color-by[aria-busy=false]').waitFor();
  await drawn(page);
}

async function colorBy(page, id) {
  await menu(page).selectOption(id);
  await settled(page);
}

const rangeOf = (page) => panel(page).locator('.gradient span').allTextContents();

async function categoriesOf(page) {
  const rows = await panel(page).getByRole('listitem').allInnerTexts();
  return Object.fromEntries(rows.map((row) => row.split('\n')));
}

test('the camp is coloured by numbers and by names', async (context) => {
  const file = join(ROOT, 'examples/camp.jsonc');
  const server = await startServer(file);
  const page = await visit(context, `${server.url}?draft`);
  context.after(server.stop);
  await colorBy(page, 'fact x');
  const [min, max] = await rangeOf(page);
  assert.match(`${min}, ${max}`, /^[-\d.]+ m, [\d.]+ m$/);
  assert.ok(Number.parseFloat(min) < Number.parseFloat(max));

  await colorBy(page, 'fact room');
  const rooms = await categoriesOf(page);
  assert.ok(Object.keys(rooms).length > 2 && rooms['no value'], JSON.stringify(rooms));
  const total = Object.values(rooms).reduce((sum, count) => sum + Number(count.replaceAll(',', '')), 0);
  assert.equal(total, Number.parseInt(strew('cook', file), 10));
  assert.deepEqual(page.faults, []);
});

test('colours follow the keyboard, saves, params and seeds', async (context) => {
  const ruleset = yard();
  ruleset.rules.crates.data = { worth: 9 };
  ruleset.rules.pebbles.data = { worth: 2 };
  const { page, shows, resave } = await view(context, ruleset);
  assert.equal(await hueAt(page), 'red');
  await menu(page).focus();
  await page.keyboard.press('ArrowDown');
  await settled(page);
  assert.deepEqual(await rangeOf(page), ['2', '9']);
  // The crate is at the yellow end, and the floor has no such data.
  const [red, green, blue] = await colorAt(page);
  assert.ok(Math.min(red, green) > blue + 80, `${[red, green, blue]}`);
  assert.equal(await hueAt(page, -90, -90), 'grey');

  await colorBy(page, 'fact x');
  assert.deepEqual(await rangeOf(page), ['0 m', '20 m']);
  assert.equal(await hueAt(page, -200, 12), 'blue');
  ruleset.layout.map = ruleset.layout.map.map((row) => `${row}..`);
  resave();
  await shows();
  await settled(page);
  assert.deepEqual(await rangeOf(page), ['0 m', '28 m']);

  // A placement that was read with another seed or param would have no value.
  await page.getByLabel('litter slider').fill('0.9');
  await shows('--set', 'params.litter=0.9');
  await press(page, 'Next seed');
  await shows('--set', 'params.litter=0.9', '--seed', '2');
  await settled(page);
  assert.deepEqual(await categoriesOf(page), {});

  await page.getByRole('button', { name: /^walls/ }).click();
  assert.deepEqual(await rangeOf(page), ['2 m', '26 m']);
  await colorBy(page, '');
  assert.deepEqual(await rangeOf(page), []);
});

test('names stay text, and a fact that a save takes away comes back', async (context) => {
  const ruleset = yard();
  const name = '<img src=x>';
  ruleset.shapes = { [name]: { circle: { center: [10, 10], radius: 1 } }, wet: { noise: 5 } };
  const { page, resave } = await view(context, ruleset);
  await colorBy(page, 'fact inside');
  assert.deepEqual(Object.keys(await categoriesOf(page)), [name, 'no value']);
  assert.equal(await panel(page).locator('img').count(), 0);

  await colorBy(page, 'fact mask.wet');
  const range = await rangeOf(page);
  assert.equal(range.length, 2);
  const { wet, ...others } = ruleset.shapes;
  ruleset.shapes = others;
  resave();
  await panel(page).getByText('no site of this ruleset has the fact "mask.wet"').waitFor();
  ruleset.shapes = { ...others, wet };
  resave();
  await panel(page).locator('.gradient').waitFor();
  assert.deepEqual(await rangeOf(page), range);
});

test('a page in a file is coloured by data', async (context) => {
  const ruleset = yard();
  ruleset.rules.crates.data = { worth: 9 };
  const { path, save } = scratchFolder(context);
  strew('cook', save('level.jsonc', ruleset), '-o', path('level.html'));
  const page = await visit(context, `${pathToFileURL(path('level.html'))}?draft`);
  await press(page, 'Plan');
  await colorBy(page, 'data worth');
  assert.deepEqual(await menu(page).locator('option').allTextContents(), ['Nothing', 'worth']);
  assert.equal(await hueAt(page), 'blue');
  assert.deepEqual(page.faults, []);
});
