// Where levels come from: the server of cli/view/server.c, or the page's own file.
import { batch, effect, untracked } from '@preact/signals';
import { parseDiagnostic } from './diagnostics';
import { noteCook } from './edit-warnings';
import { readChanges } from './level/changes';
import { Level } from './level/level';
import { Looks } from './level/looks';
import { Preview } from './level/preview';
import { dismiss, notice } from './notice';
import { post, reloadForAnotherSecret, Stranger } from './server';
import * as state from './state';

const RETRY_MILLISECONDS = 1000;
const HEAD_BYTES = 24;

/** The seed and params that the page asks for, as the server takes them. */
function settings(): URLSearchParams {
  const form = new URLSearchParams();
  if (state.seed.value !== undefined) form.set('seed', String(state.seed.value));
  for (const [name, value] of Object.entries(state.params.value))
    form.append('param', `${name}=${JSON.stringify(value)}`);
  return form;
}

/** Throws as `post` does. */
export function ask(route: string, fields: Record<string, string>): Promise<Response> {
  const body = untracked(settings);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return post(route, body);
}

async function load(preview: Preview): Promise<Level> {
  const known = state.level.peek()?.looks;
  const { meshes } = preview.header;
  return new Level(preview, known?.hash === meshes ? known : await Looks.load(meshes, preview.meshes));
}

function show(level: Level): void {
  const before = state.level.peek();
  // A kit description alone places nothing.
  if (!before && !level.count && !level.layout && !level.failure && level.header.about.pieces.length)
    state.tab.value = 'kit';
  document.title = `${level.header.about.name} · Strew`;
  state.level.value = level;
}

let revision = -1;
let cookedSettings = '';

/** The seed and params of the level on the screen, as a form. */
export const shownSettings = () => cookedSettings;

async function cookOnce(): Promise<void> {
  const asked = untracked(settings).toString();
  const before = state.level.peek();
  // Another seed or param changes nearly everything, and is no edit.
  const shown: Record<string, string> = before && asked === cookedSettings ? { shown: before.header.hash } : {};
  const bytes = await (await ask('cook', { meshes: before?.looks.hash ?? '', ...shown })).arrayBuffer();
  const [size, cookedRevision, milliseconds] = new Float64Array(bytes, 0, HEAD_BYTES / 8);
  const diagnostics = new TextDecoder()
    .decode(new Uint8Array(bytes, HEAD_BYTES + size))
    .split('\0')
    .slice(0, -1);
  revision = cookedRevision;
  const preview = size ? new Preview(bytes, HEAD_BYTES, HEAD_BYTES + size) : undefined;
  const level = preview && (await load(preview));
  batch(() => {
    state.diagnostics.value = diagnostics.map(parseDiagnostic);
    state.isOutdated.value = !level;
    if (!preview || !level) return;
    // A cook that failed says nothing of the edits.
    if (!level.failure) noteCook(level.header.seed, cookedRevision);
    // What was said of a pin gives way to what has become of it.
    if (level.header.seed !== before?.header.seed && !notice.value?.isError) dismiss();
    state.changes.value = before && readChanges(preview, before, level);
    state.cookMilliseconds.value = Math.round(milliseconds);
    cookedSettings = asked;
    show(level);
  });
}

function showFailure(error: unknown): void {
  state.isOutdated.value = true;
  state.diagnostics.value = [parseDiagnostic(`Ecannot show the level: ${state.messageOf(error)}`)];
}

function showLoss(error: unknown): void {
  state.connection.value = error instanceof Stranger ? 'refused' : 'lost';
}

let cooking: Promise<void> | undefined;
let isStale = false;

/** Calls that come while one is under way are answered together by the next. */
export function cook(): Promise<void> {
  isStale = true;
  cooking ??= (async () => {
    state.isCooking.value = true;
    while (isStale) {
      isStale = false;
      await cookOnce().catch((error) => {
        if (error instanceof Stranger) showLoss(error);
        else if (state.connection.peek() === 'open') showFailure(error);
      });
    }
    state.isCooking.value = false;
    cooking = undefined;
  })();
  return cooking;
}

/** The server answers when a file has changed. A hidden tab does not ask, for a browser has few connections. */
async function follow(): Promise<never> {
  for (let seen = revision; ; ) {
    while (document.hidden)
      await new Promise((shown) => document.addEventListener('visibilitychange', shown, { once: true }));
    try {
      const since = state.connection.value === 'open' ? seen : -1;
      seen = await (await ask('changes', { since: String(since) })).json();
      const wasConnected = state.connection.value === 'open';
      state.connection.value = 'open';
      await cooking;
      if (seen !== revision || !wasConnected) await cook();
    } catch (error) {
      showLoss(error);
      await new Promise((later) => setTimeout(later, RETRY_MILLISECONDS));
    }
  }
}

function decode(text: string): ArrayBuffer {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes.buffer;
}

export async function start(): Promise<void> {
  if (state.savedLevel) {
    const text = state.savedLevel.textContent ?? '';
    state.savedLevel.remove();
    return Promise.resolve()
      .then(() => load(new Preview(decode(text))))
      .then(show, showFailure);
  }
  reloadForAnotherSecret();
  effect(() => {
    settings();
    untracked(cook);
  });
  await cooking;
  return follow();
}
