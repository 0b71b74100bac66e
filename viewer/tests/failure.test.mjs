// The page over a cook that fails.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drawn, startServer } from './browser.mjs';
import { colorAt, hashOf, hueAt, middleOf, scratchFolder, yard } from './fixture.mjs';
import { press, see, view, visit } from './page.mjs';

/** Pixels from one cell of the yard's plan to the next. */
const CELL = 108;

/** A boulder is wider than a cell. It meets a wall in the outer ring, and the filter keeps it from the rest. */
function withBoulders(ruleset = yard()) {
  ruleset.entities.boulder = { kind: 'prop', size: [4.4, 1, 4.4], color: '#808080' };
  ruleset.rules.boulders = { on: 'floor', place: 'boulder', count: 1, where: { topology: { not: 'X' } } };
  ruleset.rules.drums = { on: 'floor', place: 'drum', at: ['2,1'] };
  return ruleset;
}

async function viewFailure(context, ruleset) {
  const folder = scratchFolder(context);
  const file = folder.save('level.jsonc', ruleset);
  const server = await startServer(file);
  const page = await visit(context, `${server.url}?draft`);
  context.after(server.stop);
  await press(page, 'Plan');
  await drawn(page);
  return { page, file, resave: () => folder.save('level.jsonc', ruleset) };
}

async function clickCell(page, right, down) {
  const [x, y] = await middleOf(page);
  await page.mouse.click(x + right * CELL, y + down * CELL);
  await drawn(page);
  return page.getByLabel('Candidate', { exact: true }).innerText();
}

async function colorOfKey(page, cause) {
  const dot = page.getByRole('button', { name: cause }).locator('i');
  return (await dot.evaluate((element) => getComputedStyle(element).backgroundColor)).match(/\d+/g).map(Number);
}

test('a first cook that fails shows the error, the level, and what ruled each site out', async (context) => {
  const ruleset = withBoulders();
  const { page, file, resave } = await viewFailure(context, ruleset);
  const alert = await page.getByRole('alert').innerText();
  assert.match(alert, /as much as could be cooked[\s\S]*rule "boulders" demands 1, but none could be placed/);
  assert.doesNotMatch(alert, /strew view/);
  assert.equal(await hueAt(page), 'red');

  const key = await page.getByLabel('Candidates').innerText();
  assert.match(key, /boulders\s+16\s+it would overlap something that blocks\s+9\s+it does not pass "topology"/i);
  assert.deepEqual(await colorAt(page, 0, 0), await colorOfKey(page, 'does not pass'));
  assert.deepEqual(await colorAt(page, 0, -2 * CELL), await colorOfKey(page, 'would overlap'));
  assert.match(await clickCell(page, 0, 0), /2,2[\s\S]*wanted anything but X, found X/);
  assert.match(await clickCell(page, 0, -2), /2,0[\s\S]*overlap "Wall" of rule "walls" at 2,0\/N\/0 by 0\.3 m/);
  await press(page, 'Fold the errors');
  assert.match(await clickCell(page, 0, 1), /2,3/);
  await page.getByRole('button', { name: 'does not pass' }).click();
  await drawn(page);
  assert.equal(await hueAt(page, 0, 0), 'red');

  // What was placed can still be asked about.
  await page.mouse.click(...(await middleOf(page)));
  await see(page, 'by "at"');

  ruleset.entities.boulder.size = [1, 1, 1];
  resave();
  await page.locator(`#picture[data-progress=settled][data-hash="${hashOf(file)}"]`).waitFor();
  assert.deepEqual([await page.getByRole('alert').count(), await page.getByLabel('Candidates').count()], [0, 0]);
  assert.deepEqual(page.faults, []);
});

test('a save that makes the cook fail shows the rules after the one that failed', async (context) => {
  const ruleset = yard();
  const { page, resave } = await view(context, ruleset);
  const good = await drawn(page);
  withBoulders(ruleset).rules.drums = { on: 'floor', place: 'drum', where: { steps: 3 } };
  resave();
  await drawn(page, good);
  assert.equal(await hueAt(page, 12, 12 - CELL), 'blue');
  await clickCell(page, 0, -2);
  assert.deepEqual(page.faults, []);
});

test('a typo after a failure takes its markers away', async (context) => {
  const ruleset = withBoulders();
  const { page, resave } = await viewFailure(context, ruleset);
  ruleset.rules.crates.place = 'drun';
  resave();
  await see(page, 'Showing an earlier cook, which failed too');
  assert.equal(await page.getByLabel('Candidates').count(), 0);
});

test('a failure with nothing placed and no layout is framed by its markers', async (context) => {
  const { page } = await viewFailure(context, {
    strew: 1,
    shapes: {
      lawn: {
        polygon: [
          [100, 100],
          [140, 100],
          [140, 140],
          [100, 140],
        ],
      },
    },
    entities: { tree: { kind: 'prop', size: [1, 4, 1] } },
    rules: { trees: { on: 'area', shape: 'lawn', place: 'tree', count: 3, avoid: { lawn: 1 } } },
  });
  assert.match(await page.getByLabel('Candidates').innerText(), /too near something in "avoid"\s+1,000 are marked/);
  const [x, y] = await middleOf(page);
  for (let right = 0; !(await page.getByLabel('Candidate', { exact: true }).count()); right += 9) {
    assert.ok(right < 200);
    await page.mouse.click(x + right, y - 60);
  }
  await see(page, 'too near "lawn"');
  assert.deepEqual(page.faults, []);
});
