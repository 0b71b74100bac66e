// What the tests of the page share. With STREW_SCREENSHOTS naming a folder, each leaves its last picture there.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after } from 'node:test';
import { openPage, startBrowser, startServer } from './browser.mjs';
import { hashOf, middleOf, scratchFolder, yard } from './fixture.mjs';

const browser = await startBrowser();
after(() => browser.close());

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const see = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

export async function visit(context, url) {
  const page = await openPage(browser, url);
  context.after(async () => {
    const folder = process.env.STREW_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${context.name.replace(/\W+/g, '-')}.png`) });
    await page.close();
  });
  return page;
}

/** Serves a ruleset, and looks at its plan. `shows` waits until the picture is of what the command would cook. */
export async function view(context, ruleset = yard(), prepare = () => {}) {
  const folder = scratchFolder(context);
  prepare(folder);
  const file = folder.save('level.jsonc', ruleset);
  const server = await startServer(file);
  const page = await visit(context, `${server.url}?draft`);
  context.after(server.stop);
  await press(page, 'Plan');
  async function shows(...options) {
    await page.locator(`#picture[data-progress=settled][data-hash="${hashOf(file, ...options)}"]`).waitFor();
    assert.deepEqual(page.faults, []);
  }
  await shows();
  return { ...folder, page, file, server, shows, resave: () => folder.save('level.jsonc', ruleset) };
}

export async function selectCrate(page) {
  await page.mouse.click(...(await middleOf(page)));
  await page.getByRole('button', { name: 'Copy address' }).waitFor();
  return page.getByLabel('Selection');
}
