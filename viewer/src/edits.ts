// Hand edits. The server writes each to the ruleset's edit file, and answers with the text that takes it back.
import { Lock, SkipForward } from 'lucide-preact';
import { parseDiagnostic } from './diagnostics';
import { noteEdit } from './edit-warnings';
import {
  type Action,
  type Deed,
  type Direction,
  drop,
  findPinSeeds,
  history,
  PINNING,
  push,
  type Step,
} from './history';
import { dismiss, notify, type Offer } from './notice';
import { post, Refusal, Stranger } from './server';
import { cook, shownSettings } from './session';
import * as state from './state';

type Fields = Record<string, string>;

const NO_CHANGE = '{}';
const LAYOUT = 'layout';

let queue = Promise.resolve();

/** Each edit waits for the one before, so that quick presses keep their order. */
function enqueue(work: () => Promise<void>, fail: (error: unknown) => void): void {
  queue = queue.then(work).catch(fail);
}

/** Returns the text that takes it back, or nothing if it changed nothing. */
async function send(settings: string, fields: Fields): Promise<string | undefined> {
  const body = new URLSearchParams(settings);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const before = state.diagnostics.value;
  const [text, ...warnings] = (await (await post('edit', body)).text()).split('\0').slice(0, -1);
  if (text === undefined) throw new Error('the answer was cut short');
  dismiss();
  if (text.trim() === NO_CHANGE) return undefined;
  noteEdit(warnings.map(parseDiagnostic), before);
  void cook();
  return text;
}

/** Without an answer there is no telling whether the file was written. */
function explain(error: unknown, outcome: string): string {
  const isCertain = error instanceof Refusal || error instanceof Stranger;
  return isCertain ? `${outcome}: ${error.message}` : 'No answer from strew view; start it and try again';
}

/** Edits the level that is on the screen now, whatever seed is asked for by the time that its turn comes. */
function submit(deed: Deed, fields: Fields, announce: (wasPinned: boolean) => void): void {
  const settings = shownSettings();
  const work = async () => {
    const wasPinned = findPinSeeds().has(deed.target);
    const text = await send(settings, { action: deed.action, target: deed.target, ...fields });
    if (text) history.value = { undo: [...history.value.undo, { deed, text }], redo: [] };
    announce(wasPinned);
  };
  enqueue(work, (error) => notify({ text: explain(error, 'Not changed'), isError: true }));
}

const shownSeed = () => state.level.value?.header.seed ?? 0;

export function keepLayout(seed: number): void {
  const text = `Every seed now has the layout of seed ${seed}`;
  submit({ action: 'freeze', target: LAYOUT, seed }, { seed: String(seed) }, () => notify({ text }));
}

export function releaseLayout(): void {
  const text = 'The layout changes with the seed again';
  submit({ action: 'clear', target: LAYOUT, seed: shownSeed() }, {}, () => notify({ text }));
}

export function offerLayout(seed: number): Offer {
  return { icon: Lock, name: `Keep the layout of seed ${seed}`, accept: () => keepLayout(seed) };
}

/** A pin changes nothing that can be seen at once. */
function announcePin(name: string, seed: number): void {
  if (state.level.value?.header.about.layout !== 'varies') {
    notify({ text: `${name}. It stays on other seeds; a warning tells you if it ever cannot.` });
    return;
  }
  const text = `${name}. Other seeds have other layouts, which may have no place for it.`;
  notify({ text, offer: offerLayout(seed) });
}

/** The target is a key or a region. */
export function edit(action: Action, target: string, fields: Fields = {}): void {
  const seed = shownSeed();
  submit({ action, target, seed }, fields, (wasPinned) => {
    const name = PINNING[action];
    // A run of nudges needs telling only once.
    if (name && (action === 'pin' || action === 'freeze' || !wasPinned)) announcePin(name, seed);
  });
}

export function editSelection(action: Action): void {
  if (state.isLive && state.tab.value === 'level' && state.selected.value) edit(action, state.selected.value.key);
}

/** A step that fails is kept, for the cause may pass. Only the user can say that it will not. */
export function takeBack(from: Direction): void {
  const to = from === 'undo' ? 'redo' : 'undo';
  let step: Step | undefined;
  const work = async () => {
    step = history.value[from].at(-1);
    if (!step) return;
    const text = await send(shownSettings(), { action: 'undo', target: '', text: step.text });
    drop(from, step);
    if (text) push(to, { ...step, text });
  };
  enqueue(work, (error) => {
    const text = `${explain(error, from === 'undo' ? 'Not undone' : 'Not redone')}\nThe step is kept.`;
    const skip = { icon: SkipForward, name: 'Skip this step', accept: () => drop(from, step) };
    notify({ text, isError: true, offer: error instanceof Refusal ? skip : undefined });
  });
}
