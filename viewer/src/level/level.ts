// A level, sorted for drawing: square tiles, each with a batch for every rule, look and tier in it. Placements are
// numbered in that order, so a batch is a range of the level's columns.
import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import { type Failure, readFailure } from './failure';
import { Layout } from './layout';
import type { Look, Looks } from './looks';
import type { Chunk, Entity, Preview } from './preview';

const TILE_TRIANGLES = 50_000;
const MOST_BATCHES = 4000;

/** What the placements of a batch have in common. */
export interface Sort {
  rule: string;
  entity: Entity;
  look: Look;
  mirrored: boolean;
  isCeiling: boolean;
}

export interface Batch extends Sort {
  tier: number;
  first: number;
  count: number;
  box: Box3;
}

export interface Tile {
  box: Box3;
  batches: Batch[];
}

export interface Placement extends Sort {
  index: number;
  key: string;
  matrix: Matrix4;
  position: Vector3;
  rotation: Quaternion;
  scale: Vector3;
  data: [name: string, value: number][];
}

function readTransform(chunk: Chunk, row: number, position: Vector3, rotation: Quaternion, scale: Vector3): void {
  position.fromArray(chunk.translations, 3 * row);
  rotation.fromArray(chunk.rotations, 4 * row);
  scale.fromArray(chunk.scales, 3 * row);
}

function boxOfBatch(matrices: Float32Array, { first, count, look }: Omit<Batch, 'box'>): Box3 {
  const centre = look.box.getCenter(new Vector3());
  const half = look.box.getSize(new Vector3()).multiplyScalar(0.5);
  const box = new Box3();
  for (let axis = 0; axis < 3; axis++) {
    let [least, most] = [Infinity, -Infinity];
    for (let at = 16 * first + axis; at < 16 * (first + count); at += 16) {
      const x = matrices[at];
      const y = matrices[at + 4];
      const z = matrices[at + 8];
      const middle = matrices[at + 12] + x * centre.x + y * centre.y + z * centre.z;
      const reach = Math.abs(x) * half.x + Math.abs(y) * half.y + Math.abs(z) * half.z;
      least = Math.min(least, middle - reach);
      most = Math.max(most, middle + reach);
    }
    box.min.setComponent(axis, least);
    box.max.setComponent(axis, most);
  }
  return box;
}

export class Level {
  readonly header: Preview['header'];
  readonly layout?: Layout;
  readonly failure?: Failure;
  readonly count: number;
  readonly triangles: number;
  readonly box = new Box3();
  readonly tiles: Tile[] = [];
  readonly batches: Batch[] = [];
  /** How many placements each rule has, in order of name. */
  readonly rules: Map<string, number>;
  readonly matrices: Float32Array;
  readonly keys: Uint32Array;
  private readonly sorts: Sort[];
  private readonly chunkOf: Uint32Array;
  private readonly rowOf: Uint16Array;
  private table?: Int32Array;

  /** With `chunks`, those are placed in place of the preview's own, and there is no layout. */
  constructor(
    readonly preview: Preview,
    readonly looks: Looks,
    private readonly chunks = preview.chunks(),
    layout: Preview['header']['layout'] | null = preview.header.layout,
  ) {
    this.header = preview.header;
    this.layout = layout ? new Layout(layout, preview) : undefined;
    this.sorts = this.sortsOfChunks();
    this.count = chunks.reduce((sum, chunk) => sum + chunk.count, 0);
    this.triangles = this.sorts.reduce(
      (sum, { look }, index) => sum + (look.isMarker ? 0 : look.triangles * chunks[index].count),
      0,
    );
    const rules = new Map<string, number>();
    for (const { rule, count } of chunks) rules.set(rule, (rules.get(rule) ?? 0) + count);
    this.rules = new Map([...rules].sort(([a], [b]) => a.localeCompare(b)));
    this.matrices = new Float32Array(16 * this.count);
    this.keys = new Uint32Array(2 * this.count);
    this.chunkOf = new Uint32Array(this.count);
    this.rowOf = new Uint16Array(this.count);
    this.arrange();
    // A test board has another's header, and no part in its failure.
    if (this.header.failure && layout !== null) this.failure = readFailure(this.header.failure, this.header.origin);
    const marks = this.marks();
    if (marks.length && !this.count && !this.layout) this.box.makeEmpty();
    if (marks.length) this.box.union(new Box3().setFromPoints(marks).expandByScalar(1));
  }

  /** Where the markers of a failure are. */
  marks(): Vector3[] {
    return this.failure?.outcomes.flatMap(({ candidates }) => candidates.map(({ position }) => position)) ?? [];
  }

  /** Chunks of one sort share one object. */
  private sortsOfChunks(): Sort[] {
    const { entities, about } = this.header;
    const known = new Map<string, Sort>();
    return this.chunks.map(({ rule, entity: index, look, mirrored }) => {
      const name = `${look} ${index} ${mirrored} ${rule}`;
      const entity = entities[index];
      const isCeiling = (entity.kind === 'ceiling' && !about.roofs.includes(rule)) || about.ceilings.includes(rule);
      const sort = known.get(name) ?? {
        rule,
        entity,
        look: this.looks.get(look, entity, about.cell),
        mirrored,
        isCeiling,
      };
      known.set(name, sort);
      return sort;
    });
  }

  /** Returns the number of tiles, and the tile of a position. */
  private makeGrid(batchesInTile: number): [number, (x: number, z: number) => number] {
    const pivots = new Box3();
    const point = new Vector3();
    for (const { translations } of this.chunks) {
      for (let at = 0; at < translations.length; at += 3) pivots.expandByPoint(point.fromArray(translations, at));
    }
    const wanted = Math.max(
      1,
      Math.min((this.triangles + 8 * this.count) / TILE_TRIANGLES, MOST_BATCHES / batchesInTile),
    );
    const { x: width, z: depth } = pivots.getSize(point).addScalar(1);
    const side = Math.max(Math.sqrt((width * depth) / wanted), width / wanted, depth / wanted);
    const columns = Math.ceil(width / side);
    const { x: left, z: top } = pivots.min;
    return [
      columns * Math.ceil(depth / side),
      (x, z) => Math.floor((z - top) / side) * columns + Math.floor((x - left) / side),
    ];
  }

  /** A counting sort by tile, sort and tier. */
  private arrange(): void {
    const sorts = [...new Set(this.sorts)];
    const numbers = new Map(sorts.map((sort, index) => [sort, index]));
    const tiers = this.layout?.tiers ?? 1;
    const [tileCount, tileAt] = this.makeGrid(sorts.length * tiers);
    const cursors = new Uint32Array(tileCount * sorts.length * tiers);
    const buckets = this.chunks.map(({ count, translations }, index) => {
      const sort = this.sorts[index];
      const number = numbers.get(sort) as number;
      const result = new Uint32Array(count);
      for (let row = 0; row < count; row++) {
        const tier = this.layout?.tierAt(translations[3 * row + 1], sort.isCeiling) ?? 0;
        result[row] = (tileAt(translations[3 * row], translations[3 * row + 2]) * sorts.length + number) * tiers + tier;
        cursors[result[row]]++;
      }
      return result;
    });
    const counts = cursors.slice();
    for (let bucket = 0, first = 0; bucket < counts.length; first += counts[bucket++]) cursors[bucket] = first;
    this.fillColumns(buckets, cursors);

    const tiles = new Map<number, Tile>();
    counts.forEach((count, bucket) => {
      if (!count) return;
      const sort = sorts[Math.floor(bucket / tiers) % sorts.length];
      const range = { ...sort, tier: bucket % tiers, first: cursors[bucket] - count, count };
      const batch = { ...range, box: boxOfBatch(this.matrices, range) };
      const number = Math.floor(bucket / tiers / sorts.length);
      const tile = tiles.get(number) ?? { box: new Box3(), batches: [] };
      tiles.set(number, tile);
      tile.batches.push(batch);
      tile.box.union(batch.box);
      this.batches.push(batch);
      this.box.union(batch.box);
    });
    this.tiles.push(...tiles.values());
    if (!this.count) this.box.copy(this.emptyBox());
  }

  private emptyBox(): Box3 {
    const { layout } = this;
    const corners = layout ? [layout.position(0), layout.position(layout.cells.length - 1)] : [new Vector3()];
    return new Box3()
      .setFromPoints(corners)
      .expandByVector(new Vector3(1, 0, 1).multiplyScalar(this.header.about.cell));
  }

  private fillColumns(buckets: Uint32Array[], cursors: Uint32Array): void {
    const [matrix, position, rotation, scale] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()];
    this.chunks.forEach((chunk, number) => {
      for (let row = 0; row < chunk.count; row++) {
        const index = cursors[buckets[number][row]]++;
        readTransform(chunk, row, position, rotation, scale);
        matrix.compose(position, rotation, scale).toArray(this.matrices, 16 * index);
        this.keys[2 * index] = chunk.keys[2 * row];
        this.keys[2 * index + 1] = chunk.keys[2 * row + 1];
        this.chunkOf[index] = number;
        this.rowOf[index] = row;
      }
    });
  }

  sort(index: number): Sort {
    return this.sorts[this.chunkOf[index]];
  }

  placement(index: number): Placement {
    const [chunk, row] = [this.chunks[this.chunkOf[index]], this.rowOf[index]];
    const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
    readTransform(chunk, row, position, rotation, scale);
    return {
      ...this.sort(index),
      index,
      key: [1, 0].map((word) => this.keys[2 * index + word].toString(16).padStart(8, '0')).join(''),
      matrix: new Matrix4().fromArray(this.matrices, 16 * index),
      position,
      rotation,
      scale,
      data: chunk.data.map(([name, values]) => [name, values[row]]),
    };
  }

  /** Each placement's value of a data name, or NaN. */
  dataColumn(name: string): Float64Array {
    const columns = this.chunks.map(({ data }) => data.find(([own]) => own === name)?.[1]);
    return new Float64Array(this.count).map(
      (_, index) => columns[this.chunkOf[index]]?.[this.rowOf[index]] ?? Number.NaN,
    );
  }

  /** The placement with this key, or -1. Keys are hashes, so their low bits spread evenly over an open table. */
  find(low: number, high: number): number {
    const table = this.table ?? this.makeTable();
    const mask = table.length - 1;
    for (let slot = low & mask; table[slot] >= 0; slot = (slot + 1) & mask) {
      if (this.keys[2 * table[slot]] === low && this.keys[2 * table[slot] + 1] === high) return table[slot];
    }
    return -1;
  }

  findKey(key: string): Placement | undefined {
    const index = this.find(Number.parseInt(key.slice(8), 16), Number.parseInt(key.slice(0, 8), 16));
    return index < 0 ? undefined : this.placement(index);
  }

  private makeTable(): Int32Array {
    const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * this.count + 2))).fill(-1);
    const mask = table.length - 1;
    for (let index = 0; index < this.count; index++) {
      let slot = this.keys[2 * index] & mask;
      while (table[slot] >= 0) slot = (slot + 1) & mask;
      table[slot] = index;
    }
    this.table = table;
    return table;
  }
}
