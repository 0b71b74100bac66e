// The page in headless Chromium, judged by what is on the screen and by what the command cooks.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { drawn, ROOT, startServer } from './browser.mjs';
import { colorAt, hashOf, hueAt, middleOf, scratchFolder, strew, yard } from './fixture.mjs';
import { press, see, selectCrate, view, visit } from './page.mjs';

test('a save redraws, marks what changed and keeps the camera', async (context) => {
  const ruleset = yard();
  const { page, shows, resave } = await view(context, ruleset);
  assert.equal(await hueAt(page), 'red');
  const [x, y] = await middleOf(page);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 150, y);
  await page.mouse.up();
  await drawn(page);
  assert.deepEqual([await hueAt(page), await hueAt(page, 162)], ['grey', 'red']);

  ruleset.rules.crates.place = 'drum';
  ruleset.rules.more = { on: 'floor', place: 'crate', at: ['0,1', '0,2'] };
  resave();
  await shows();
  assert.match(await page.getByLabel('Last change').innerText(), /2 added\s+1 swapped/);
  const marked = await colorAt(page, 162);
  await press(page, 'Highlight changes');
  await drawn(page);
  assert.notDeepEqual(await colorAt(page, 162), marked);
  assert.equal(await hueAt(page, 162), 'blue');
});

test('saving an include or a mesh redraws', async (context) => {
  const { rules, ...ruleset } = { ...yard(), include: ['rules.jsonc'] };
  ruleset.entities.crate = { kind: 'decor', mesh: 'crate.glb', import: { pivot: [2, 0, 2] } };
  const { page, shows, save, saveMesh } = await view(context, ruleset, (folder) => {
    folder.save('rules.jsonc', { rules });
    folder.saveMesh('crate.glb', [2, 2, 2], '#ff0000');
  });
  assert.equal(await hueAt(page), 'red');
  saveMesh('crate.glb', [2, 2, 2], '#00ff00');
  for (const limit = Date.now() + 60_000; (await hueAt(page)) !== 'green'; ) assert.ok(Date.now() < limit);
  save('rules.jsonc', { rules: { ...rules, crates: { ...rules.crates, at: ['1,1'] } } });
  await shows();
  await see(page, '1 removed');
});

test('an error shows over the last good level until it is put right', async (context) => {
  const ruleset = yard();
  const { page, shows, resave } = await view(context, ruleset);
  const good = await drawn(page);
  ruleset.rules.crates.place = 'drun';
  resave();
  assert.match(await page.getByRole('alert').innerText(), /level\.jsonc:\d+:\d+[\s\S]*did you mean "drum"[\s\S]*\^/);
  assert.deepEqual([await drawn(page), await hueAt(page, 0, -12)], [good, 'red']);
  ruleset.rules.crates.place = 'drum';
  resave();
  await shows();
  assert.equal(await page.getByRole('alert').count(), 0);
});

test('a click says why a thing is there, and what was kept out', async (context) => {
  const ruleset = yard();
  ruleset.rules.drums = { on: 'floor', place: 'drum', where: { topology: 'L' } };
  const { page, file } = await view(context, ruleset);
  const line =
    1 +
    readFileSync(file, 'utf8')
      .split('\n')
      .findIndex((text) => text.includes('"crates"'));
  const panel = await selectCrate(page);
  assert.match(await panel.innerText(), new RegExp(`^crate[^]*Rule\\s+crates[^]*level.jsonc:${line}\\s[^]*by "at"`));
  await press(page, 'Copy address');
  await see(page, 'Copied');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), '2,2');
  await press(page, 'Others at this address');
  await see(page, 'does not pass "topology"');
});

test('a deleted thing stays gone after a re-cook, until that is undone', async (context) => {
  const ruleset = yard();
  const { page, shows, resave } = await view(context, ruleset);
  const before = await drawn(page);
  await selectCrate(page);
  await page.keyboard.press('Delete');
  await drawn(page, before);
  await see(page, '1 removed');
  ruleset.seed = 2;
  resave();
  await shows();
  assert.equal(await hueAt(page), 'grey');

  const without = await drawn(page);
  await page.keyboard.press('Control+z');
  await drawn(page, without);
  await press(page, 'Highlight changes');
  await shows();
  assert.equal(await hueAt(page), 'red');
  await press(page, 'Redo');
  await page.locator(`#picture[data-hash="${without}"]`).waitFor();
});

test('swap, nudge, re-roll and pin reach the level, and lose nothing typed by hand', async (context) => {
  const ruleset = yard();
  ruleset.rules.crates.yaw = [0, 360];
  const { page, shows, file, path, save } = await view(context, ruleset);
  const edits = () => readFileSync(path('level.edits.jsonc'), 'utf8');
  const crate = (...options) => {
    strew('cook', file, '-o', path('level.json'), ...options);
    return JSON.parse(readFileSync(path('level.json'), 'utf8')).batches.find(({ rule }) => rule === 'crates');
  };
  const change = async (action) => {
    const before = await drawn(page);
    await action();
    await drawn(page, before);
    await shows();
  };
  const first = crate();
  await selectCrate(page);
  await change(() => press(page, 'Re-roll'));
  assert.notDeepEqual(crate().rotations, first.rotations);
  save('level.edits.jsonc', `// Typed by hand.\n${edits()}`);
  await change(() => page.getByLabel('Swap for').selectOption('drum'));
  await change(() => press(page, 'Nudge east'));
  assert.deepEqual([crate().entity, crate().translations], ['drum', [10.25, 0, 10]]);
  await press(page, 'Pin');
  await see(page, 'Pinned');
  assert.deepEqual(crate('--seed', '5').rotations, crate().rotations);

  await change(() => save('level.edits.jsonc', edits().replace('0.25', '0.75')));
  const typed = edits();
  await press(page, 'Undo');
  await see(page, 'Not undone');
  assert.equal(edits(), typed);
  assert.match(typed, /Typed by hand/);
});

test('the page finds a server that was started again', async (context) => {
  const { page, server, file } = await view(context);
  await server.stop();
  await see(page, 'strew view has stopped');
  const again = await startServer(file, '--port', server.port, '--seed', '9');
  context.after(again.stop);
  await page.locator(`#picture[data-hash="${hashOf(file, '--seed', '9')}"]`).waitFor();
});

test('seeds and sliders cook what the options would, and leave the file alone', async (context) => {
  const { page, shows, file } = await view(context);
  const text = readFileSync(file, 'utf8');
  await press(page, 'Next seed');
  await shows('--seed', '2');
  await page.getByLabel('litter slider').fill('0.9');
  await shows('--seed', '2', '--set', 'params.litter=0.9');
  await press(page, 'Reset litter');
  await press(page, 'Use the ruleset’s seed');
  await shows();
  assert.equal(readFileSync(file, 'utf8'), text);
});

test('rules, ceilings and tiers hide and show', async (context) => {
  const ruleset = yard();
  ruleset.layout = { type: 'maze', cells: [5, 5], tiers: 2 };
  ruleset.entities.lid = { kind: 'ceiling', size: [4, 0.1, 4], color: '#00ff00' };
  ruleset.rules = {
    lids: { on: 'ceiling', place: 'lid' },
    low: { on: 'floor', place: 'crate', where: { tier: 0 }, scale: [5, 1, 5] },
    // Wide enough to cover a stair's well.
    high: { on: 'floor', place: 'drum', where: { tier: 1 }, scale: [5, 1, 5] },
  };
  const { page } = await view(context, ruleset);
  const hue = async () => (await drawn(page)) && hueAt(page);
  assert.equal(await hue(), 'blue');
  await page.getByLabel('Ceilings').check();
  assert.equal(await hue(), 'green');
  await page.getByLabel('Ceilings').uncheck();
  await press(page, 'Tier 1');
  assert.equal(await hue(), 'red');
  await page.getByRole('button', { name: /^low/ }).click();
  assert.equal(await hue(), 'grey');
});

test('each overlay adds to the picture', async (context) => {
  const ruleset = yard();
  ruleset.layout = { type: 'maze', cells: [8, 8], rooms: { hall: 1 } };
  Object.assign(ruleset.entities, {
    hall: { kind: 'room', cells: [2, 2] },
    door: { kind: 'door' },
    key: { kind: 'key' },
  });
  ruleset.locks = { iron: { door: 'door', key: 'key', count: 2 } };
  const { page } = await view(context, ruleset);
  const picture = async () => (await drawn(page)) && (await page.locator('#picture').screenshot()).toString('base64');
  const pictures = new Set([await picture()]);
  for (const name of ['Topology', 'Zones and rooms', 'Addresses', 'Route', 'Keys and doors']) {
    await page.getByLabel(name).check();
    pictures.add(await picture());
  }
  assert.equal(pictures.size, 6);
  assert.deepEqual(page.faults, []);
});

test('the flow graph shows its nodes by name, and tells a locked link from an open one', async (context) => {
  const ruleset = yard();
  const name = '<b>&hub';
  ruleset.layout = {
    type: 'flow',
    entry: 'start',
    exit: 'end',
    nodes: { start: 'hall', [name]: 'hall', end: 'hall' },
    links: [['start', name, 'end']],
  };
  Object.assign(ruleset.entities, {
    hall: { kind: 'room', cells: [3, 3] },
    door: { kind: 'door' },
    key: { kind: 'key' },
  });
  ruleset.locks = { iron: { door: 'door', key: 'key' } };
  delete ruleset.rules.crates;
  const { page } = await view(context, ruleset);
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      window.written.add(text);
      fillText.call(this, text, ...place);
    };
  });
  await page.getByLabel('Flow graph').check();
  await page.waitForFunction((names) => names.every((each) => window.written.has(each)), ['start', name, 'end']);
  await see(page, 'locked');
  assert.equal(await page.getByText('secret', { exact: true }).count(), 0);
  assert.deepEqual(page.faults, []);
});

test('at night the level’s own lights shine, at full quality', async (context) => {
  const ruleset = yard();
  ruleset.entities.lamp = { kind: 'light', color: '#00ff00', intensity: 60 };
  ruleset.rules.crates = { on: 'floor', place: 'lamp', at: ['2,2'], offset: [0, 2, 0] };
  const { page } = await view(context, ruleset);
  assert.equal(await hueAt(page, 50, 0), 'grey');
  await page.getByLabel('Draft quality').uncheck();
  await press(page, 'Night');
  await drawn(page);
  assert.equal(await hueAt(page, 50, 0), 'green');
  assert.deepEqual(page.faults, []);
});

test('a walker goes through a door and stops at a wall', async (context) => {
  const ruleset = { ...yard(), layout: { type: 'drawn', map: ['S.E'] } };
  ruleset.entities.Wall.color = '#ff0000';
  ruleset.entities.door = { kind: 'door', size: [0.2, 3, 4], color: '#0000ff' };
  ruleset.rules.crates = { on: 'floor', place: 'door', at: ['1,0'] };
  const { page } = await view(context, ruleset);
  await press(page, 'Walk');
  await drawn(page);
  assert.equal(await hueAt(page), 'blue');
  await page.keyboard.down('Shift');
  await page.keyboard.down('w');
  // Only from close up does the wall fill the view.
  for (const limit = Date.now() + 60_000; (await hueAt(page, 0, -300)) !== 'red'; ) assert.ok(Date.now() < limit);
  await page.waitForTimeout(1500);
  await page.keyboard.up('w');
  await drawn(page);
  assert.deepEqual([await hueAt(page, 0, -300), await hueAt(page, 0, 300)], ['red', 'red']);
});

test('a level in one file needs no server, and names stay text', async (context) => {
  const { save, path } = scratchFolder(context);
  const markup = '</script><img src=x onerror=document.title=1>';
  const ruleset = yard();
  ruleset.rules.crates.data = { [markup]: 7 };
  const file = save('<b>level&amp;.jsonc', ruleset);
  strew('view', file, '-o', path('level.html'));
  const page = await visit(context, `${pathToFileURL(path('level.html'))}?draft`);
  await press(page, 'Plan');
  assert.equal(await drawn(page), hashOf(file));
  assert.equal(await hueAt(page), 'red');
  await page.mouse.click(...(await middleOf(page)));
  await see(page, markup);
  await see(page, '<b>level&amp;.jsonc');
  assert.equal(await page.locator('img').count(), 0);
  assert.deepEqual(page.faults, []);
});

test('a kit shows as a contact sheet and as a test board', async (context) => {
  const { save } = scratchFolder(context);
  const tile = (open, color) => ({ kind: 'floor', size: [4, 0.1, 4], open, color });
  const entities = {
    straight: tile('EW', '#ff0000'),
    bend: tile('SW', '#00ff00'),
    tee: tile('ESW'),
    cross: tile('NESW', '#0000ff'),
  };
  const { url, stop } = await startServer(save('my.kit.jsonc', { strew: 1, entities }));
  const page = await visit(context, `${url}?draft`);
  context.after(stop);
  await page.locator('figure canvas[data-progress=settled]').nth(3).waitFor();
  assert.match(await page.locator('figure', { hasText: 'bend' }).innerText(), /L · SW\s+bend\s+4 × 0.1 × 4 m/);
  await page.getByLabel('Search pieces').fill('stra');
  assert.equal(await page.locator('figure').count(), 1);

  await press(page, 'Test board');
  await see(page, 'Missing shapes: U');
  await press(page, 'Plan');
  await drawn(page);
  // The north-west square opens east and south, which takes a quarter turn of a piece that opens south and west.
  const [x, y] = await middleOf(page);
  await page.mouse.click(x - 200, y - 200);
  assert.match(await page.getByLabel('Selection').innerText(), /^bend[\s\S]*Yaw\s+90°/);
  assert.deepEqual(page.faults, []);
});

test('a million instances load, and can be clicked', async (context) => {
  const { url, stop } = await startServer(join(ROOT, 'bench/maze.jsonc'));
  const page = await visit(context, `${url}?draft`);
  context.after(stop);
  await press(page, 'Plan');
  await page.locator('#picture[data-hash]').waitFor();
  await see(page, /^1,\d{3},\d{3} placements/);
  await page.mouse.click(...(await middleOf(page)));
  await press(page, 'Frame');
  await drawn(page);
  assert.deepEqual(page.faults, []);
});
