// The hand edits that this page has made, and those that it has taken back.
import { signal } from '@preact/signals';

export type Action = 'delete' | 'swap' | 'nudge' | 'pin' | 'reroll' | 'freeze' | 'clear';
export type Direction = 'undo' | 'redo';

export interface Deed {
  action: Action;
  /** A key, a region or the layout. */
  target: string;
  seed: number;
}

export interface Step {
  deed: Deed;
  /** What the server needs to reverse it. */
  text: string;
}

export const history = signal<Record<Direction, Step[]>>({ undo: [], redo: [] });

export function push(to: Direction, step: Step): void {
  history.value = { ...history.value, [to]: [...history.value[to], step] };
}

export function drop(from: Direction, step: Step | undefined): void {
  history.value = { ...history.value, [from]: history.value[from].filter((each) => each !== step) };
}

/** The actions that pin, and what each is then called. */
export const PINNING: Partial<Record<Action, string>> = {
  pin: 'Pinned',
  freeze: 'Frozen',
  nudge: 'Moved and pinned',
  swap: 'Swapped and pinned',
};

/** By target, the seed on which this page made each pin that stands. The edit file does not record it. */
export function findPinSeeds(): Map<string, number> {
  const seeds = new Map<string, number>();
  for (const { action, target, seed } of history.value.undo.map((step) => step.deed)) {
    if (action === 'clear') seeds.delete(target);
    else if (PINNING[action] && !seeds.has(target)) seeds.set(target, seed);
  }
  return seeds;
}
