// Drives `strew view` and its page in headless Chromium, for the tests and the benchmark.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const STREW = resolve(ROOT, process.env.STREW ?? 'build/strew');
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const TIME_LIMIT = 120_000;

// The server's key is kept among the user's own files, which a test must leave alone.
const stateFolder = mkdtempSync(join(tmpdir(), 'strew-state-'));
process.env.XDG_STATE_HOME = process.env.LOCALAPPDATA = stateFolder;
process.on('exit', () => rmSync(stateFolder, { recursive: true }));

export function startBrowser() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const executablePath = BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error(`none of ${BROWSERS.join(', ')} is on PATH; install Chromium`);
  const args = [
    '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader',
    '--disable-gpu-watchdog',
    '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  return chromium.launch({ executablePath, args });
}

/** Starts the command. `printed` resolves with the next match in what it prints. */
export function startStrew(words, spawnOptions = {}) {
  const child = spawn(STREW, words, { stdio: ['ignore', 'pipe', 'pipe'], ...spawnOptions });
  const closed = once(child, 'close');
  let text = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (more) => {
      text += more;
    });
  }
  async function printed(pattern) {
    for (const limit = Date.now() + TIME_LIMIT; ; await new Promise((later) => setTimeout(later, 10))) {
      const match = pattern.exec(text);
      if (match) {
        text = text.slice(match.index + match[0].length);
        return match;
      }
      if (child.stdout.closed || Date.now() > limit) throw new Error(`strew did not print ${pattern}, but:\n${text}`);
    }
  }
  return { printed, stop: () => child.kill() && closed };
}

/** The address that the command prints, its port and its secret. */
export const ADDRESS = /http:\/\/127\.0\.0\.1:(\d+)\/#([0-9a-f]{32})/;

export async function startServer(ruleset, ...options) {
  const { printed, stop } = startStrew(['view', ruleset, '--no-open', '--port', '0', ...options]);
  const [url, port, secret] = await printed(ADDRESS);
  return { url, port, secret, stop };
}

/** `page.faults` collects whatever the page throws or logs as an error. */
export async function openPage(browser, url, viewport = { width: 1100, height: 700 }) {
  const page = await browser.newPage({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
  page.faults = [];
  page.on('pageerror', (error) => page.faults.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && page.faults.push(message.text()));
  page.setDefaultTimeout(TIME_LIMIT);
  await page.goto(url);
  return page;
}

/** Waits until the picture is finished, and returns the hash of the level in it. With `after`, it is another level. */
export async function drawn(page, after = '') {
  return page.locator(`#picture[data-progress=settled]:not([data-hash="${after}"])`).getAttribute('data-hash');
}
