// What the placements are coloured by. A level holds its own data, and the server is asked for facts after each cook.
import { computed, effect, signal } from '@preact/signals';
import { colorColumn, columnOfFact, type FactValues } from './level/coloring';
import type { Level } from './level/level';
import { ask } from './session';
import * as state from './state';

/** As strew_facts lists it. */
export interface Fact {
  name: string;
  unit: string;
  help: string;
}

export interface Choice {
  source: 'data' | 'fact';
  name: string;
}

interface Answer {
  level: Level;
  name: string;
  values?: FactValues;
  problem?: string;
}

export const facts = signal<Fact[]>([]);
export const choice = signal<Choice | undefined>(undefined);

const lastAnswer = signal<Answer | undefined>(undefined);
const chosenFact = computed(() => (choice.value?.source === 'fact' ? choice.value.name : undefined));
/** After a cook it is that for the level before, which colours the keys that are still there until the next comes. */
export const answer = computed(() => (lastAnswer.value?.name === chosenFact.value ? lastAnswer.value : undefined));
export const isWaiting = computed(() => chosenFact.value !== undefined && answer.value?.level !== state.level.value);

const column = computed(() => {
  const level = state.level.value;
  if (!level || !choice.value) return undefined;
  if (choice.value.source === 'data') return { values: level.dataColumn(choice.value.name), texts: [] };
  return answer.value?.values && columnOfFact(level, answer.value.values);
});

export const coloring = computed(() => {
  const level = state.level.value;
  if (!level || !column.value || state.board.value) return undefined;
  return colorColumn(column.value, level.batches.filter(state.batchFilter.value));
});

function readValues(bytes: ArrayBuffer): FactValues {
  const [count] = new Float64Array(bytes, 0, 1);
  return {
    keys: new Uint32Array(bytes, 8, 2 * count),
    values: new Float64Array(bytes, 8 + 8 * count, count),
    texts: new TextDecoder('utf-8', { ignoreBOM: true })
      .decode(new Uint8Array(bytes, 8 + 16 * count))
      .split('\0')
      .slice(0, -1),
  };
}

let isAsking = false;

/** One question at a time, as each is a cook and the arrow keys run through the list faster than that. */
async function askForValues(): Promise<void> {
  if (isAsking) return;
  isAsking = true;
  while (isWaiting.peek()) {
    const [level, name] = [state.level.peek() as Level, chosenFact.peek() as string];
    const result = await ask('fact', { name })
      .then(async (response) => ({ values: readValues(await response.arrayBuffer()) }))
      .catch((error) => ({ problem: state.messageOf(error) }));
    lastAnswer.value = { level, name, ...result };
  }
  isAsking = false;
}

export function followFacts(): void {
  effect(() => {
    const level = state.level.value;
    if (!level) return;
    void ask('facts', {})
      .then(async (response) => {
        const list = await response.json();
        if (level === state.level.peek()) facts.value = list;
      })
      // The list stays as it was, and the page shows the error of the ruleset or of the connection elsewhere.
      .catch(() => {});
  });
  isWaiting.subscribe((waits) => waits && void askForValues());
}
