// Hand edits. The server writes each to the ruleset's edit file, and answers with the text that takes it back.
import { signal } from '@preact/signals';
import { ask, cook } from './session';
import * as state from './state';

export type Action = 'delete' | 'swap' | 'nudge' | 'pin' | 'reroll' | 'freeze' | 'clear';

export const history = signal({ undo: [] as string[], redo: [] as string[] });

let queue = Promise.resolve();

/** Each edit waits for the one before, so that quick presses keep their order. */
function enqueue(work: () => Promise<void>): void {
  queue = queue.then(work).catch((error) => state.notify(state.messageOf(error), true));
}

async function send(fields: Record<string, string>): Promise<string> {
  const undo = await (await ask('edit', fields)).text();
  void cook();
  return undo;
}

/** These change nothing that can be seen at once. */
const NOTICES: Partial<Record<Action, string>> = {
  pin: 'Pinned: it stays as it is on every seed',
  freeze: 'Frozen: all in it stays as it is on every seed',
};

/** The target is a key or a region. */
export function edit(action: Action, target: string, fields: Record<string, string> = {}): void {
  enqueue(async () => {
    const undo = await send({ action, target, ...fields });
    history.value = { undo: [...history.value.undo, undo], redo: [] };
    const notice = NOTICES[action];
    if (notice) state.notify(notice);
  });
}

export function editSelection(action: Action): void {
  if (state.isLive && state.tab.value === 'level' && state.selected.value) edit(action, state.selected.value.key);
}

/** A step that is refused is dropped too, so that it does not bar those before it. */
export function takeBack(from: 'undo' | 'redo'): void {
  const to = from === 'undo' ? 'redo' : 'undo';
  enqueue(async () => {
    const text = history.value[from].at(-1);
    if (text === undefined) return;
    history.value = { ...history.value, [from]: history.value[from].slice(0, -1) };
    const reverse = await send({ action: 'undo', target: '', text });
    history.value = { ...history.value, [to]: [...history.value[to], reverse] };
  });
}
