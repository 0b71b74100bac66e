// A level's cells, which are named by their index: x runs fastest, then z, then the tier.
import { Vector3 } from 'three';
import type { Area, LayoutHeader, Preview, Span, Way } from './preview';

const CELL_OPEN = 64;
const CELL_SOLID = 128;

/** In the order of their bits in a mask. */
export const SIDES = [
  { name: 'N', x: 0, z: -1 },
  { name: 'E', x: 1, z: 0 },
  { name: 'S', x: 0, z: 1 },
  { name: 'W', x: -1, z: 0 },
];

export const sidesOf = (mask: number) => SIDES.filter((_, side) => (mask >> side) & 1);
export const sideNames = (mask: number) =>
  sidesOf(mask)
    .map((side) => side.name)
    .join('');

export const TOPOLOGIES = ['U', 'I', 'L', 'T', 'X'] as const;
export type Topology = (typeof TOPOLOGIES)[number];

/** A cell with no open side counts as a dead end. */
export const topologyOf = (mask: number) => 'UUULUILTULITLTTX'[mask & 15] as Topology;

export class Layout {
  readonly cells: Uint8Array;
  readonly route: Int32Array;
  readonly rooms: Area<Int32Array>[];
  readonly zones: Area<Int32Array>[];
  readonly ways: Way<Int32Array>[];
  /** Streets only: three numbers for each cell; and for each of its sides, a neighbour and the street's width. */
  readonly junctions?: Float64Array;
  readonly links?: Int32Array;
  readonly widths?: Float32Array;
  readonly width: number;
  readonly depth: number;
  readonly tiers: number;
  private readonly inRoom: Uint8Array;
  /** Positions are measured from the level's origin, as its placements are. */
  private readonly origin: Vector3;

  constructor(
    readonly header: LayoutHeader,
    preview: Preview,
  ) {
    const area = (each: Area<Span>) => ({ ...each, cells: preview.read(Int32Array, each.cells) });
    [this.width, this.depth, this.tiers] = header.size;
    this.origin = new Vector3(...preview.header.origin);
    this.cells = preview.read(Uint8Array, header.cells);
    this.route = preview.read(Int32Array, header.route);
    this.rooms = header.rooms.map(area);
    this.zones = header.zones.map(area);
    this.ways = header.ways.map((way) => ({ ...way, cells: preview.read(Int32Array, way.cells) }));
    this.junctions = header.junctions && preview.read(Float64Array, header.junctions);
    this.links = header.links && preview.read(Int32Array, header.links);
    this.widths = header.widths && preview.read(Float32Array, header.widths);
    this.inRoom = new Uint8Array(this.cells.length);
    for (const room of this.rooms) for (const cell of room.cells) this.inRoom[cell] = 1;
  }

  tier(cell: number): number {
    return Math.floor(cell / (this.width * this.depth));
  }

  private coordinates(cell: number): [x: number, z: number] {
    const [x, z] = this.header.first;
    return [x + (cell % this.width), z + (Math.floor(cell / this.width) % this.depth)];
  }

  isOpen(cell: number): boolean {
    return (this.cells[cell] & CELL_OPEN) !== 0;
  }

  isEmpty(cell: number): boolean {
    return (this.cells[cell] & (CELL_OPEN | CELL_SOLID)) === 0;
  }

  topology(cell: number): Topology | 'room' {
    return this.inRoom[cell] ? 'room' : topologyOf(this.cells[cell]);
  }

  address(cell: number): string {
    const tier = this.tier(cell);
    return `${this.coordinates(cell).join(',')}${tier ? `,${tier}` : ''}`;
  }

  /** The middle of a cell's floor, or its junction. */
  position(cell: number, result = new Vector3()): Vector3 {
    if (this.junctions) return result.fromArray(this.junctions, 3 * cell).sub(this.origin);
    const [x, z] = this.coordinates(cell);
    result.set((x + 0.5) * this.header.cell, this.tier(cell) * this.header.height, (z + 0.5) * this.header.cell);
    return result.sub(this.origin);
  }

  /** The tier of something whose pivot is at this height. A ceiling belongs to the tier below it. */
  tierAt(y: number, isCeiling: boolean): number {
    const tier = Math.floor((y + this.origin.y) / this.header.height + (isCeiling ? -0.25 : 0.1));
    return Math.min(Math.max(tier, 0), this.tiers - 1);
  }

  /** The room that a point is in. */
  roomAt(point: Vector3, tier: number): Area<Int32Array> | undefined {
    const [cell] = this.junctions ? [] : this.around(point, 0, tier);
    return this.inRoom[cell] ? this.rooms.find((room) => room.cells.includes(cell)) : undefined;
  }

  /** The cells of a tier that lie within `reach` cells of a point. */
  *around(point: Vector3, reach: number, tier: number): Generator<number> {
    if (this.junctions) return yield* this.cells.keys();
    const span = (metres: number, first: number, count: number) => {
      const middle = Math.floor(metres / this.header.cell) - first;
      return [Math.max(middle - reach, 0), Math.min(middle + reach, count - 1)];
    };
    const [left, right] = span(point.x + this.origin.x, this.header.first[0], this.width);
    const [top, bottom] = span(point.z + this.origin.z, this.header.first[1], this.depth);
    for (let z = top; z <= bottom; z++) {
      for (let x = left; x <= right; x++) yield (tier * this.depth + z) * this.width + x;
    }
  }
}
