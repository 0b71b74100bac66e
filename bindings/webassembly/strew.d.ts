/** Strew turns a ruleset and a glTF kit into a level. Space is glTF's: right-handed, +Y up, metres. */

/** Compiles and starts the module. */
export function createStrew(): Promise<Strew>;

export interface Strew {
  readonly version: string;
  /** Reads the ruleset at `path` in `files`, which must also hold all that it names. Throws a StrewError. */
  load(path: string, files: Files, sets?: Record<string, unknown>): Ruleset;
}

/** Contents by relative path, with `/` between folders. */
export type Files = Record<string, string | ArrayBuffer | ArrayBufferView>;

export interface Ruleset {
  readonly warnings: Diagnostic[];
  /** Throws a StrewError. The level is plain data, and needs no freeing. */
  cook(options?: CookOptions): Level;
  /**
   * Makes one change to the edit file, as `strew edit` does, on top of the earlier ones. Throws a StrewError, and then
   * nothing has changed. This ruleset cooks as before: load it again, with the new text, to cook the edits.
   */
  edit(target: Target, action: Action, values?: readonly (string | number)[], options?: EditOptions): Edit;
  /** Takes back the edit that returned `undo`. Undoing the result makes that edit again. */
  undo(undo: string, options?: Omit<EditOptions, 'rule'>): Edit;
  /** Gives back the ruleset's memory. */
  free(): void;
}

export interface CookOptions {
  seed?: number;
  /** Cook only this square of the world, as x and z. */
  tile?: [number, number];
  /** Files to make in the level's `files`. An extension picks the format. The options below are for them. */
  outputs?: string[];
  instanced?: boolean;
  compress?: boolean;
  merge?: boolean;
  simplify?: number;
  lods?: boolean;
  godotVersion?: 3 | 4;
  overlay?: boolean;
}

/** A key, as a batch holds it or in 16 hexadecimal digits; an address; or a region. */
export type Target = bigint | string;

/** The values are an entity's name for `swap`, metres east, up and south for `nudge`, and degrees for `turn`. */
export type Action = 'delete' | 'swap' | 'nudge' | 'turn' | 'pin' | 'reroll' | 'freeze' | 'clear';

export interface EditOptions extends Pick<CookOptions, 'seed' | 'tile'> {
  /** For an address or a region: only this rule. */
  rule?: string;
}

export interface Edit {
  /** For `undo`; "{}" if nothing changed. */
  undo: string;
  /** The edit file's path in `files`. */
  path: string;
  /** All that the edit file now holds, which the caller saves; null if there is still no such file. */
  text: string | null;
  warnings: Diagnostic[];
}

export interface Diagnostic {
  isError: boolean;
  file: string;
  /** From 1; 0 if it has no place. */
  line: number;
  column: number;
  message: string;
  /** Ready to print: place, message, source line and caret. */
  text: string;
}

/** The input is wrong or cannot be met. */
export class StrewError extends Error {
  readonly diagnostics: Diagnostic[];
}

export interface Level {
  hash: string;
  seed: number;
  placementCount: number;
  /** What translations are relative to: zero, except in a tile or a level that reaches over 10 km from it. */
  origin: [number, number, number];
  entities: Entity[];
  batches: Batch[];
  layout: Layout | null;
  /** The outputs, and any files that they refer to. */
  files: Record<string, Uint8Array<ArrayBuffer>>;
  warnings: Diagnostic[];
}

export interface Entity {
  name: string;
  kind: string;
  /** The path as seen from the ruleset's folder. */
  mesh: string | null;
  isActor: boolean;
  isLight: boolean;
  blocking: boolean;
  size: [number, number, number];
  /** sRGB and alpha. */
  color: [number, number, number, number];
  /** All that the ruleset says of it: `bind`, `properties` and the rest. */
  fields: Record<string, unknown>;
  /** The triangles of a greybox or of a mesh that the cook made. Otherwise all four are empty. */
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array;
  indices: Uint32Array;
  /** The entity that it was bent from. The rest is empty if there is none. */
  source: string | null;
  /** 4 for each vertex, as in glTF. Empty if the source has none. */
  tangents: Float32Array;
  colors: Float32Array;
  /** Each material's name, and which of `indices` have it. */
  parts: { material: string; first: number; count: number }[];
  /** From the source's mesh to the straight piece: X, Y, Z and a translation. */
  pose: Float32Array;
  /** 10 for each section of its curve: its x on the straight piece, its position, its across and its tangent. */
  sections: Float32Array;
}

/** Placements of one rule, entity and material that lie near one another. */
export interface Batch {
  rule: string;
  entity: Entity;
  /** The entity whose material changes apply on top. */
  material: Entity | null;
  mirrored: boolean;
  count: number;
  keys: BigUint64Array;
  translations: Float32Array;
  /** x, y, z, w for each placement. */
  rotations: Float32Array;
  scales: Float32Array;
  data: Record<string, Float32Array>;
}

/** A cell is named by its index: x runs fastest, then z, then the tier. */
export interface Layout {
  cell: number;
  height: number;
  firstX: number;
  firstZ: number;
  width: number;
  depth: number;
  tiers: number;
  /** Bits: north 1, east 2, south 4, west 8, up 16, down 32, open 64, solid 128. */
  cells: Uint8Array;
  /** For streets, the sides of each cell: 4, 8, 12 or 16. Otherwise 0. */
  sideCount: number;
  /** At `cell * sideCount + side`, the cell beyond, or -1. */
  links: Int32Array;
  /** The same for the width of its street. Empty if all have `streetWidth`. */
  widths: Float64Array;
  /** Of the widest street. */
  streetWidth: number;
  entry: number;
  exit: number;
  route: Int32Array;
  rooms: Area[];
  zones: Area[];
  locks: Lock[];
}

/** A room, or a zone, whose `type` is null. */
export interface Area {
  entity: string;
  type: string | null;
  cells: Int32Array;
  /** Only the rooms of a flow have one. */
  node: string | null;
}

export interface Lock {
  id: number;
  name: string;
  /** The first of `doors`. */
  between: [number, number];
  /** They open together. Each is the cell before it, then the one behind it. */
  doors: [number, number][];
  /** Its cell. A secret door has none, nor has a shortcut, which opens from behind only. */
  key: number | null;
  optional: boolean;
  consumed: boolean;
  secret: boolean;
}
