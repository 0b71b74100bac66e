// What a layout says about a level, shown over it: colours on the floor, and lines and labels in front.
import { Color, MeshBasicMaterial, Vector3 } from 'three';
import type { Layout } from '../level/layout';
import { colorOf } from '../level/looks';
import type { Area } from '../level/preview';
import { carpet } from './meshes';
import type { Pen } from './pen';

export type Overlay = 'topology' | 'zones' | 'addresses' | 'route' | 'locks' | 'flow';

export const TOPOLOGY_COLORS = {
  U: '#ff6b6b',
  I: '#5aa9ff',
  L: '#ffd15c',
  T: '#5fd68b',
  X: '#d58bff',
  room: '#e8eaee',
};
export const WAY_COLORS = { open: '#e8eaee', locked: '#ff6b6b', shortcut: '#5fd68b', secret: '#d58bff' };
const WAY_DASHES = { open: [], locked: [14, 10], shortcut: [5, 10], secret: [0, 10] };
export const PLAIN_LABEL = { color: '#e8eaee', background: '#14171ddd', yields: true };
const ROUTE_COLOR = '#4fe3ff';
/** How far from the focus cells are labelled. */
const LABELLED_CELLS = 28;
const WALKER_CELLS = 2;
const LEAST_LABEL_PIXELS = 26;

/** None is near the route's colour. */
const PALETTE = ['#ffc24d', '#ff7ac6', '#8be36b', '#b394ff', '#ff8a5c', '#f2f2f2', '#7f9cff', '#d8e84a'];
const nthColor = (index: number) => PALETTE[index % PALETTE.length];

/** A zone has the colour that it was given, unless that is a grey. */
export function areaColors(layout: Layout): Map<string, string> {
  const colors = new Map<string, string>();
  for (const { name, color, type } of [...layout.zones, ...layout.rooms]) {
    const isGiven = type === undefined && Math.max(...color) - Math.min(...color) > 0.15;
    if (!colors.has(name)) colors.set(name, isGiven ? `#${colorOf(color).getHexString()}` : nthColor(colors.size + 1));
  }
  return colors;
}

/** Calls `paint` for each coloured cell; later colours cover earlier ones. */
function colorCells(layout: Layout, overlays: Set<Overlay>, paint: (cell: number, color: string) => void): void {
  for (let cell = 0; overlays.has('topology') && cell < layout.cells.length; cell++) {
    if (layout.isOpen(cell)) paint(cell, TOPOLOGY_COLORS[layout.topology(cell)]);
  }
  if (!overlays.has('zones')) return;
  const colors = areaColors(layout);
  for (const { name, cells } of [...layout.rooms, ...layout.zones]) {
    for (const cell of cells) paint(cell, colors.get(name) as string);
  }
}

export function makeCarpets(layout: Layout, overlays: Set<Overlay>, tiers: number[]): ReturnType<typeof carpet>[] {
  if (layout.junctions || !(overlays.has('topology') || overlays.has('zones'))) return [];
  const texels = new Uint8Array(4 * layout.cells.length);
  const bytes = new Map<string, number[]>();
  colorCells(layout, overlays, (cell, color) => {
    const texel = bytes.get(color) ?? [...new Color(color), 1].map((value) => 255 * value);
    bytes.set(color, texel);
    texels.set(texel, 4 * cell);
  });
  const { cell, height, first } = layout.header;
  const size = 4 * layout.width * layout.depth;
  return tiers.map((tier) => {
    // High enough to clear the usual floor tile.
    const corner = new Vector3(first[0] * cell, tier * height + 0.045 * cell, first[1] * cell);
    const material = new MeshBasicMaterial({ transparent: true, opacity: 0.62, depthWrite: false });
    return carpet(texels.subarray(tier * size, (tier + 1) * size), layout.width, cell, corner, material);
  });
}

function drawCellLabels(pen: Pen, layout: Layout, overlays: Set<Overlay>, cells: Iterable<number>): void {
  const [topology, addresses] = [overlays.has('topology'), overlays.has('addresses')];
  const point = new Vector3();
  for (const cell of topology || addresses ? cells : []) {
    if (layout.isEmpty(cell) || !pen.spot(layout.position(cell, point))) continue;
    const room = layout.junctions ? Infinity : pen.pixels(point, layout.header.cell);
    const letter = topology && layout.isOpen(cell) && room > 0.7 * LEAST_LABEL_PIXELS ? layout.topology(cell) : 'room';
    // Where addresses would crowd, every second, fourth or eighth is written.
    const address = layout.address(cell);
    const every = 2 ** Math.ceil(Math.log2(Math.max(1, (Math.max(address.length, 4) * 6.5) / room)));
    const hasAddress = addresses && every <= 8 && address.split(',', 2).every((part) => Number(part) % every === 0);
    if (letter !== 'room') pen.label(point, letter, { below: hasAddress ? -6 : 0 });
    if (hasAddress) pen.label(point, address, { size: 10, below: letter === 'room' ? 0 : 6 });
  }
}

function drawStreets(pen: Pen, layout: Layout, links: Int32Array, overlays: Set<Overlay>): void {
  if (overlays.has('topology')) {
    const sides = links.length / layout.cells.length;
    const streets = [...links].flatMap((to, at) => {
      const from = Math.floor(at / sides);
      if (to <= from) return [];
      const [start, end] = [layout.position(from), layout.position(to)];
      const across = new Vector3(end.z - start.z, 0, start.x - end.x).setLength((layout.widths?.[at] ?? 0) / 2);
      return [-1, 1].map((hand) => [start, end].map((point) => point.clone().addScaledVector(across, hand)));
    });
    pen.lines(streets, '#e8eaee', 1);
  }
  colorCells(layout, overlays, (cell, color) => pen.dot(layout.position(cell), color, 9));
}

function middleOf(layout: Layout, { cells }: Area<Int32Array>): Vector3 {
  return cells.reduce((sum, cell) => sum.add(layout.position(cell)), new Vector3()).divideScalar(cells.length);
}

/** The stretches of a line through cells that are on show. */
function shownRuns(layout: Layout, cells: Int32Array, isShown: (cell: number) => boolean): Vector3[][] {
  const runs: Vector3[][] = [[]];
  for (const cell of cells) {
    if (isShown(cell)) runs[runs.length - 1].push(layout.position(cell));
    else if (runs[runs.length - 1].length) runs.push([]);
  }
  return runs;
}

function drawRoute(pen: Pen, layout: Layout, isShown: (cell: number) => boolean): void {
  pen.lines(shownRuns(layout, layout.route, isShown), ROUTE_COLOR, layout.route.length > 2000 ? 1.5 : 3);
}

function drawFlow(pen: Pen, layout: Layout, isShown: (cell: number) => boolean): void {
  for (const { kind, cells } of layout.ways) {
    pen.lines(shownRuns(layout, cells, isShown), WAY_COLORS[kind], 5, WAY_DASHES[kind]);
  }
  const nodes = layout.header.nodes.filter(({ cell }) => isShown(cell));
  for (const { cell } of nodes) pen.dot(layout.position(cell), WAY_COLORS.open, 6);
  for (const { name, cell } of nodes) pen.label(layout.position(cell), name, { ...PLAIN_LABEL, size: 12, below: -21 });
}

function drawLocks(pen: Pen, layout: Layout, isShown: (cell: number) => boolean): void {
  const locks = layout.header.locks.flatMap((lock, index) =>
    lock.doors.map((between, number) => ({
      ...lock,
      between,
      isFirst: number === 0,
      background: nthColor(index),
      door: layout.position(between[0]).lerp(layout.position(between[1]), 0.5),
    })),
  );
  for (const { key, door, between, background } of locks) {
    if (key < 0 || !(isShown(key) || isShown(between[0]))) continue;
    const start = layout.position(key);
    const arc = Array.from({ length: 25 }, (_, step) => {
      const point = start.clone().lerp(door, step / 24);
      return point.setY(point.y + 0.2 * start.distanceTo(door) * Math.sin((Math.PI * step) / 24));
    });
    pen.lines([arc], background, 2, [1, 6]);
  }
  for (const { id, key, door, between, optional, secret, isFirst, background } of locks) {
    const name = secret ? 'Secret door' : key < 0 ? 'Shortcut' : optional ? 'Optional door' : 'Door';
    if (isShown(between[0])) pen.label(door, `${name} ${id}`, { background });
    if (isFirst && key >= 0 && isShown(key))
      pen.label(layout.position(key), `Key ${id}`, { ...PLAIN_LABEL, color: background, yields: false });
  }
}

/** `tiers` are those on show, lowest first. A walker sees little but what is near, so the rest is left out. */
export function drawOverlays(
  pen: Pen,
  layout: Layout,
  overlays: Set<Overlay>,
  tiers: number[],
  focus: Vector3,
  isWalking: boolean,
): void {
  if (!tiers.length) return;
  const { cell: side, height, entry, exit } = layout.header;
  const tier = tiers.findLast((each) => !isWalking || each * height < focus.y) ?? tiers[0];
  const isShown = (cell: number) => cell >= 0 && tiers.includes(layout.tier(cell));
  const isNear = (cell: number) =>
    layout.tier(cell) === tier && layout.position(cell).distanceTo(focus) < (WALKER_CELLS + 0.5) * side;
  if (layout.links) drawStreets(pen, layout, layout.links, overlays);
  if (overlays.has('flow')) drawFlow(pen, layout, isWalking ? (cell) => layout.tier(cell) === tier : isShown);
  if (overlays.has('route')) drawRoute(pen, layout, isWalking && !layout.links ? isNear : isShown);
  drawCellLabels(pen, layout, overlays, layout.around(focus, isWalking ? WALKER_CELLS : LABELLED_CELLS, tier));
  for (const [name, cell] of overlays.has('route') ? Object.entries({ Entry: entry, Exit: exit }) : []) {
    if (isShown(cell)) pen.label(layout.position(cell), name, { background: ROUTE_COLOR });
  }
  if (overlays.has('locks')) drawLocks(pen, layout, isShown);
  for (const room of overlays.has('zones') ? layout.rooms : []) {
    if (!isShown(room.cells[0]) || pen.pixels(layout.position(room.cells[0]), layout.header.cell) < 6) continue;
    pen.label(middleOf(layout, room), room.name, PLAIN_LABEL);
  }
}
