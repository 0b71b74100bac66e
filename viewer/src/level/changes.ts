// What differs from the level that the page showed before, as the server found it.
import { Vector3 } from 'three';
import type { Level, Placement } from './level';
import type { Preview } from './preview';

export const CHANGE_COLORS = { added: '#3ddc84', moved: '#ffb020', swapped: '#c084fc', removed: '#ff5c6c' };
export type Change = keyof typeof CHANGE_COLORS;
export const CHANGES = Object.keys(CHANGE_COLORS) as Change[];

export type Changes = Record<Change, { count: number; shown: Placement[] }>;

/** Nothing if the placements are the same. */
export function readChanges(preview: Preview, before: Level, after: Level): Changes | undefined {
  const listed = preview.header.changes;
  if (!listed || !CHANGES.some((change) => listed[change].count)) return undefined;
  const read = (change: Change, level: Level) => {
    const [offset, length] = listed[change].keys;
    const keys = preview.read(Uint32Array, [offset, 2 * length]);
    const shown = Array.from({ length }, (_, index) =>
      level.placement(level.find(keys[2 * index], keys[2 * index + 1])),
    );
    const shift = new Vector3(...level.header.origin).sub(new Vector3(...after.header.origin));
    for (const { matrix, position } of shown) matrix.setPosition(position.add(shift));
    return { count: listed[change].count, shown };
  };
  return {
    added: read('added', after),
    moved: read('moved', after),
    swapped: read('swapped', after),
    removed: read('removed', before),
  };
}
