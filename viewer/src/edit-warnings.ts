// What went amiss with hand edits, and which seed's layout would bring a lost one back.
import { computed, signal } from '@preact/signals';
import type { Diagnostic } from './diagnostics';
import { findPinSeeds } from './history';
import * as state from './state';

/** For each seed seen since the files last changed, in that order: the places of the edits that it warned of. */
const visits = new Map<number, Set<string>>();
let visitedRevision: number | undefined;

const fromLastEdit = signal<Diagnostic[]>([]);
const dismissed = signal(new Set<string>());

const fromCook = () => state.diagnostics.value.filter((each) => each.isAboutEdit);

/** Those of the last edit and of the level's cook, once each. They are told apart by message, for lines move. */
export const editWarnings = computed(() => {
  const byMessage = new Map([...fromLastEdit.value, ...fromCook()].map((each) => [each.message, each]));
  return [...byMessage.values()].filter(({ message }) => !dismissed.value.has(message));
});

export function dismissEditWarnings(): void {
  dismissed.value = new Set(fromCook().map(({ message }) => message));
  fromLastEdit.value = [];
}

/** Takes what an edit warned of, and what the level warned of before it, which is not the edit's doing. */
export function noteEdit(warnings: Diagnostic[], before: Diagnostic[]): void {
  const known = new Set(before.map(({ message }) => message));
  fromLastEdit.value = warnings.filter(({ message }) => !known.has(message));
}

/** Call it with the level's diagnostics in place, and before the level itself is replaced. */
export function noteCook(seed: number, revision: number): void {
  if (revision !== visitedRevision) visits.clear();
  visitedRevision = revision;
  visits.set(seed, new Set(fromCook().map(({ place }) => place)));
  const isSameSeed = seed === state.level.value?.header.seed;
  if (!isSameSeed) fromLastEdit.value = [];
  const stillDismissed = fromCook().filter(({ message }) => isSameSeed && dismissed.value.has(message));
  dismissed.value = new Set(stillDismissed.map(({ message }) => message));
}

/** The seed on which the edit was made, or if this page did not make it, the first on which it was seen to hold. */
function homeOf({ place, excerpt }: Diagnostic, pinSeeds: Map<string, number>): number | undefined {
  const made = [...pinSeeds].filter(([target]) => excerpt.includes(`"${target}"`)).map(([, seed]) => seed);
  return [...made, ...visits.keys()].find((seed) => !visits.get(seed)?.has(place));
}

/** The seeds whose layouts are worth offering to keep. */
export const homeSeeds = computed(() => {
  if (state.level.value?.header.about.layout !== 'varies') return [];
  const pinSeeds = findPinSeeds();
  const homes = fromCook().map((warning) => homeOf(warning, pinSeeds));
  return [...new Set(homes)].filter((seed) => seed !== undefined);
});
