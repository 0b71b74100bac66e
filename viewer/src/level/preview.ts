// A cooked level as exporters/preview.c writes it; the layout of the bytes is described in preview.h there.

export type Triple = [number, number, number];
export type Value = null | boolean | number | string | Value[] | { [name: string]: Value };

/** Where an array starts among the preview's arrays, in bytes, and how many items it has. */
export type Span = [offset: number, count: number];

export interface Light {
  type: 'point' | 'spot' | 'directional';
  intensity: number;
  range: number;
  inner_cone?: number;
  outer_cone?: number;
}

export interface Entity {
  name: string;
  kind: string;
  size: Triple;
  color: Triple;
  mesh?: string;
  light?: Light;
}

export interface Area<Cells> {
  name: string;
  type?: string;
  color: Triple;
  cells: Cells;
}

export interface Lock {
  id: number;
  name: string;
  doors: [number, number][];
  key: number;
  secret: boolean;
  optional: boolean;
}

/** A link of a flow, by the cells at which it turns. */
export interface Way<Cells> {
  kind: 'open' | 'locked' | 'shortcut' | 'secret';
  cells: Cells;
}

export interface LayoutHeader {
  cell: number;
  height: number;
  first: [x: number, z: number];
  size: [width: number, depth: number, tiers: number];
  entry: number;
  exit: number;
  backtracking: number;
  cells: Span;
  route: Span;
  junctions?: Span;
  links?: Span;
  widths?: Span;
  rooms: Area<Span>[];
  zones: Area<Span>[];
  /** These two are empty unless the layout is a flow. */
  nodes: { name: string; cell: number }[];
  ways: Way<Span>[];
  locks: Lock[];
}

/** An entity that shows something, and what brings its mesh into the standard pose. */
export interface Piece {
  entity: number;
  /** A mask of sides. */
  open: number;
  translation: Triple;
  rotation: [number, number, number, number];
  scale: Triple;
}

/** What the ruleset says that the level does not. */
export interface About {
  name: string;
  cell: number;
  eye: number;
  params: Record<string, Value>;
  /** Whether the plan changes with the seed, would but for a hand edit that keeps it, or never does. */
  layout: 'varies' | 'kept' | 'fixed';
  /** The rules that are on ceilings, and on blocks. */
  ceilings: string[];
  roofs: string[];
  pieces: Piece[];
}

interface SiteHeader {
  key: string;
  address: string;
  entity: string;
  reason: string;
  position: Triple;
  box?: Triple[];
}

/** As lib/explain/candidates.c writes it. */
export interface FailureHeader {
  spot?: Triple;
  candidates?: {
    rule: string;
    outcomes: { placed: boolean; tried: boolean; cause: string; count: number; sites: SiteHeader[] }[];
  };
}

interface Header {
  seed: number;
  hash: string;
  origin: Triple;
  about: About;
  entities: Entity[];
  data: string[];
  chunks: { rule: string; entity: number; look: number; mirrored: boolean; span: Span; data: number[] }[];
  layout?: LayoutHeader;
  /** From the level that the page said it shows. Only the first few thousand of each have their keys listed. */
  changes?: Record<'added' | 'moved' | 'swapped' | 'removed', { count: number; keys: Span }>;
  /** The cook has failed, and this is as much as could be made. */
  failure?: FailureHeader;
  /** A hash of the meshes, and whether they include those that nothing places. */
  meshes: string;
  whole_kit: boolean;
}

export interface Chunk {
  rule: string;
  entity: number;
  look: number;
  mirrored: boolean;
  count: number;
  /** Two words each, the low one first. */
  keys: Uint32Array;
  translations: Float32Array;
  rotations: Float32Array;
  scales: Float32Array;
  data: [name: string, values: Float32Array][];
}

interface ArrayType<Values> {
  new (buffer: ArrayBuffer, offset: number, length: number): Values;
}

export class Preview {
  readonly header: Header;
  /** A .glb, or nothing if the server knew that the page has it. */
  readonly meshes: ArrayBuffer;
  private readonly arrays: number;

  /** `start` is a multiple of 8. */
  constructor(
    private readonly bytes: ArrayBuffer,
    start = 0,
    end = bytes.byteLength,
  ) {
    const [headerSize, arraysSize] = new Uint32Array(bytes, start, 2);
    this.header = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, start + 8, headerSize)));
    this.arrays = start + 8 + headerSize;
    this.meshes = bytes.slice(this.arrays + arraysSize, end);
  }

  read<Values>(type: ArrayType<Values>, [offset, count]: Span): Values {
    return new type(this.bytes, this.arrays + offset, count);
  }

  chunks(): Chunk[] {
    return this.header.chunks.map(({ span: [offset, count], data, ...rest }) => {
      const floats = (before: number, width: number) =>
        this.read(Float32Array, [offset + 4 * before * count, width * count]);
      return {
        ...rest,
        count,
        keys: this.read(Uint32Array, [offset, 2 * count]),
        translations: floats(2, 3),
        rotations: floats(5, 4),
        scales: floats(9, 3),
        data: data.map((name, index) => [this.header.data[name], floats(12 + index, 1)]),
      };
    });
  }
}
