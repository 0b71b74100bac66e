// What differs between two cooks, matched by key.
import type { Level, Placement } from './level';

export const CHANGE_COLORS = { added: '#3ddc84', moved: '#ffb020', swapped: '#c084fc', removed: '#ff5c6c' };
export type Change = keyof typeof CHANGE_COLORS;
export const CHANGES = Object.keys(CHANGE_COLORS) as Change[];

/** Of each kind of change. Any more are only counted. */
const MOST_SHOWN = 5000;
const TOLERANCE = 1e-4;

export type Changes = Record<Change, { count: number; shown: Placement[] }>;

function hasMoved(before: Level, from: number, after: Level, to: number): boolean {
  for (let item = 0; item < 15; item++) {
    if (Math.abs(before.matrices[16 * from + item] - after.matrices[16 * to + item]) > TOLERANCE) return true;
  }
  return false;
}

/** Nothing if the placements are the same. */
export function findChanges(before: Level, after: Level): Changes | undefined {
  if (before.header.hash === after.header.hash) return undefined;
  const none = () => ({ count: 0, shown: [] });
  const changes: Changes = { added: none(), moved: none(), swapped: none(), removed: none() };
  const note = (change: Change, level: Level, index: number) => {
    if (changes[change].count++ < MOST_SHOWN) changes[change].shown.push(level.placement(index));
  };
  const kept = new Uint8Array(after.count);
  for (let from = 0; from < before.count; from++) {
    const to = after.find(before.keys[2 * from], before.keys[2 * from + 1]);
    if (to < 0) note('removed', before, from);
    else if (before.sort(from).entity.name !== after.sort(to).entity.name) note('swapped', after, to);
    else if (hasMoved(before, from, after, to)) note('moved', after, to);
    if (to >= 0) kept[to] = 1;
  }
  for (let to = 0; to < after.count; to++) if (!kept[to]) note('added', after, to);
  return CHANGES.some((change) => changes[change].count) ? changes : undefined;
}
