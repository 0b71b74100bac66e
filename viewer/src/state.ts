// All that the page shows. The panels and the stage read these signals, and follow them.
import { computed, signal } from '@preact/signals';
import type { Diagnostic } from './diagnostics';
import { makeBoard } from './kit/board';
import type { Changes } from './level/changes';
import type { Batch, Level } from './level/level';
import type { Value } from './level/preview';
import type { CameraName } from './stage/cameras';
import type { Overlay } from './stage/overlays';

export type Tab = 'level' | 'kit' | 'board';

/** A page from `strew view` can cook; a page in a file holds one level. */
export const savedLevel = document.getElementById('level');
export const isLive = !savedLevel;

/** The last level that cooked, or as much as did of one that failed. */
export const level = signal<Level | undefined>(undefined);
export const changes = signal<Changes | undefined>(undefined);
export const diagnostics = signal<Diagnostic[]>([]);
export const cookMilliseconds = signal(0);
export const isCooking = signal(false);
/** A server that refuses is another ruleset's, or the address lacks its secret. */
export const connection = signal<'open' | 'lost' | 'refused'>('open');
/** Why nothing can be drawn, if so. */
export const failure = signal('');

/** What the page asks for in place of the ruleset's own values. */
export const seed = signal<number | undefined>(undefined);
export const params = signal<Record<string, Value>>({});

export const tab = signal<Tab>('level');
export const camera = signal<CameraName>('orbit');
export const isNight = signal(false);
/** Typed at the end of the address, "?draft" comes after the secret, and is no query. */
export const isDraft = signal(/[?&]draft\b/.test(location.search + location.hash));
export const overlays = signal(new Set<Overlay>());
export const hiddenRules = signal(new Set<string>());
export const hiddenTiers = signal(new Set<number>());
export const showsMarkers = signal(true);
export const showsChanges = signal(true);
/** From outside, ceilings hide the level, so each side has its own setting. */
const ceilings = { outside: signal(false), inside: signal(true) };
export const showsCeilings = () => ceilings[camera.value === 'walk' ? 'inside' : 'outside'];

export const board = computed(() => (tab.value === 'board' && level.value ? makeBoard(level.value) : undefined));
/** What the stage draws. */
export const staged = computed(() => board.value?.level ?? level.value);

export const selectedKey = signal<string | undefined>(undefined);
export const selected = computed(() => (selectedKey.value ? staged.value?.findKey(selectedKey.value) : undefined));

/** Whether the last cook gave no level at all, so that an earlier one is still shown. */
export const isOutdated = signal(false);
export const cookFailure = computed(() =>
  tab.value === 'level' && !isOutdated.value ? level.value?.failure : undefined,
);
export const hiddenCauses = signal(new Set<string>());
export const candidates = computed(() => {
  const layout = level.value?.layout;
  return (cookFailure.value?.outcomes ?? [])
    .flatMap(({ cause, candidates }) => (hiddenCauses.value.has(cause) ? [] : candidates))
    .filter(({ position }) => !hiddenTiers.value.has(layout?.tierAt(position.y, false) ?? 0));
});
export const selectedCandidateId = signal<string | undefined>(undefined);
export const selectedCandidate = computed(() => candidates.value.find(({ id }) => id === selectedCandidateId.value));

export function select(key?: string, candidateId?: string): void {
  selectedKey.value = key;
  selectedCandidateId.value = candidateId;
}

const ceilingsShown = computed(() => showsCeilings().value);
export const batchFilter = computed(() => {
  if (board.value) return () => true;
  const [rules, tiers, withCeilings] = [hiddenRules.value, hiddenTiers.value, ceilingsShown.value];
  return (batch: Batch) => !rules.has(batch.rule) && !tiers.has(batch.tier) && (withCeilings || !batch.isCeiling);
});

export const shownTiers = computed(() =>
  [...Array(staged.value?.layout?.tiers ?? 0).keys()].filter((tier) => !hiddenTiers.value.has(tier)),
);

export function toggled<Item>(set: Set<Item>, item: Item): Set<Item> {
  const result = new Set(set);
  if (!result.delete(item)) result.add(item);
  return result;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
