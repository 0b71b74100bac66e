// A kit's test board.
//
// Sixteen squares hold every set of open sides, arranged so that each open side meets another: a piece that is wrongly
// described breaks the pattern. There are as many of these as it takes to use every piece. Walls and doors stand round
// a square in all four turns.
import { type Box3, Matrix4, Quaternion, Vector3 } from 'three';
import { sidesOf, TOPOLOGIES, type Topology, topologyOf } from '../level/layout';
import { Level } from '../level/level';
import type { Chunk, Piece } from '../level/preview';
import { PLAIN_LABEL } from '../stage/overlays';
import { AXIS_COLORS, type Pen } from '../stage/pen';

export const WAY_COLOR = '#ffc24d';
export const MISSING_COLOR = '#ff6b6b';

/** The open sides of a square are those of its column and of its row. */
const COLUMNS = [2, 10, 8, 0];
const ROWS = [4, 5, 1, 0];
const EAST_WEST = 10;
const UP = new Vector3(0, 1, 0);

export interface Board {
  level: Level;
  missing: Topology[];
  draw(pen: Pen): void;
}

/** From the mesh file's space to the standard pose. */
export const poseOf = ({ translation, rotation, scale }: Piece) =>
  new Matrix4().compose(new Vector3(...translation), new Quaternion(...rotation), new Vector3(...scale));

export function boxOfPiece(level: Level, piece: Piece): Box3 {
  const { entities, about } = level.header;
  return level.looks.get(piece.entity, entities[piece.entity], about.cell).box.clone().applyMatrix4(poseOf(piece));
}

/** A quarter turn takes south to east. */
const turned = (mask: number, turns: number) => ((mask >> turns) | (mask << (4 - turns))) & 15;

class Builder {
  readonly chunks: Chunk[] = [];
  readonly marks: ((pen: Pen) => void)[] = [];
  readonly missing = new Set<Topology>();

  constructor(private readonly source: Level) {}

  private name(piece: Piece): string {
    return this.source.header.entities[piece.entity].name;
  }

  private place(piece: Piece, at: Vector3, turns: number): void {
    const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
    const matrix = new Matrix4()
      .makeRotationY((turns * Math.PI) / 2)
      .setPosition(at)
      .multiply(poseOf(piece));
    matrix.decompose(position, rotation, scale);
    this.chunks.push({
      rule: 'test board',
      entity: piece.entity,
      look: piece.entity,
      mirrored: scale.x < 0,
      count: 1,
      keys: Uint32Array.of(this.chunks.length, 0),
      translations: Float32Array.from(position),
      rotations: Float32Array.from(rotation),
      scales: Float32Array.from(scale),
      data: [],
    });
  }

  private title(at: Vector3, text: string): void {
    this.marks.push((pen) => pen.label(at, text, { ...PLAIN_LABEL, below: 14 }));
  }

  /** Takes four cells each way from the corner, and uses the `choice`th piece of each shape that has so many. */
  addPattern(pieces: Piece[], choice: number, corner: Vector3, cell: number, title: string): void {
    for (let square = 0; square < 15; square++) {
      const open = COLUMNS[square % 4] | ROWS[square >> 2];
      const shape = topologyOf(open);
      const fitting = pieces.filter((piece) => topologyOf(piece.open) === shape);
      const piece: Piece | undefined = fitting[choice] ?? fitting[0];
      const at = new Vector3((square % 4) + 0.5, 0, (square >> 2) + 0.5).multiplyScalar(cell).add(corner);
      const ways = sidesOf(open).map(({ x, z }) => [at, new Vector3(x, 0, z).multiplyScalar(cell / 2).add(at)]);
      if (piece) this.place(piece, at, [0, 1, 2, 3].find((turns) => turned(piece.open, turns) === open) as number);
      else this.missing.add(shape);
      this.marks.push((pen) => {
        const room = pen.spot(at) ? pen.pixels(at, cell) : 0;
        if (room > 12) pen.lines(ways, piece ? WAY_COLOR : MISSING_COLOR, 1.25, piece ? [] : [2, 4]);
        if (room < 30) return;
        if (piece) pen.label(at, room > 110 ? this.name(piece) : shape, { size: 10 });
        else pen.label(at, `no ${shape}`, { background: MISSING_COLOR, size: 10 });
      });
    }
    this.title(new Vector3(2, 0, 4).multiplyScalar(cell).add(corner), title);
  }

  /** Its fronts face outwards. */
  addRing(piece: Piece, centre: Vector3, side: number): void {
    const arrows = [0, 1, 2, 3].map((turns) => {
      const front = new Vector3(0, 0, 1).applyAxisAngle(UP, (turns * Math.PI) / 2);
      this.place(piece, centre.clone().addScaledVector(front, side / 2), turns);
      return [0.62, 0.8].map((share) => centre.clone().addScaledVector(front, share * side));
    });
    this.marks.push((pen) => pen.spot(centre) && pen.lines(arrows, AXIS_COLORS.Z, 2));
    this.title(centre.clone().setZ(centre.z + 0.8 * side), this.name(piece));
  }
}

export function makeBoard(source: Level): Board {
  const { entities, about } = source.header;
  const kindOf = (piece: Piece) => entities[piece.entity].kind;
  const tiles = about.pieces.filter((piece) => piece.open > 0);
  const walls = about.pieces.filter((piece) => !piece.open && ['wall', 'door'].includes(kindOf(piece)));
  const sizes = walls.map((piece) => boxOfPiece(source, piece).getSize(new Vector3()));
  const widths = sizes.map(({ x }) => x);
  const tallest = Math.max(...sizes.map(({ y }) => y));
  const straight = walls.find(
    (_, index) => Math.abs(widths[index] / about.cell - 1) < 0.05 && sizes[index].y > 0.9 * tallest,
  );
  const patterns = [...new Set(tiles.map(kindOf))].flatMap((kind) => {
    const pieces = tiles.filter((piece) => kindOf(piece) === kind);
    // Between corner pieces, the straight one is a plain wall.
    if (kind === 'cap' && straight && !pieces.some((piece) => topologyOf(piece.open) === 'I')) {
      pieces.push({ ...straight, open: EAST_WEST });
    }
    const counts = TOPOLOGIES.map((shape) => pieces.filter((piece) => topologyOf(piece.open) === shape).length);
    const count = Math.max(...counts);
    const title = (choice: number) => (count > 1 ? `${kind} ${choice + 1} of ${count}` : kind);
    return Array.from({ length: count }, (_, choice) => ({ pieces, choice, title: title(choice) }));
  });

  const builder = new Builder(source);
  const [patternPitch, ringPitch] = [5 * about.cell, 2.7 * Math.max(0, ...widths)];
  const width = 1.3 * Math.sqrt(patterns.length * patternPitch ** 2 + walls.length * ringPitch ** 2);
  const slot = (index: number, pitch: number) => {
    const columns = Math.max(1, Math.round(width / pitch));
    return new Vector3(index % columns, 0, Math.floor(index / columns)).multiplyScalar(pitch);
  };
  patterns.forEach(({ pieces, choice, title }, index) => {
    builder.addPattern(pieces, choice, slot(index, patternPitch), about.cell, title);
  });
  const top = patterns.length ? slot(patterns.length - 1, patternPitch).z + patternPitch : 0;
  walls.forEach((piece, index) => {
    builder.addRing(
      piece,
      slot(index, ringPitch).add(new Vector3(ringPitch / 2, 0, top + ringPitch / 2)),
      widths[index],
    );
  });
  return {
    level: new Level(source.preview, source.looks, builder.chunks, null),
    missing: TOPOLOGIES.filter((shape) => builder.missing.has(shape)),
    draw: (pen) => {
      for (const mark of builder.marks) mark(pen);
    },
  };
}
