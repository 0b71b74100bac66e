// A kit's contact sheet: a card for each piece.
import { signal, useSignal } from '@preact/signals';
import { RotateCcw, RotateCw, Search } from 'lucide-preact';
import { useEffect, useRef } from 'preact/hooks';
import { Vector3 } from 'three';
import { boxOfPiece, WAY_COLOR } from '../kit/board';
import { Studio } from '../kit/thumbnail';
import { sideNames, topologyOf } from '../level/layout';
import type { Level } from '../level/level';
import type { Piece } from '../level/preview';
import { AXIS_COLORS } from '../stage/pen';
import { Button, formatCount, formatSize, Legend } from './controls';

const yaw = signal(0.5);
let studio: Studio | undefined;

function Card({ level, piece }: { level: Level; piece: Piece }) {
  const entity = level.header.entities[piece.entity];
  const { triangles } = level.looks.get(piece.entity, entity, level.header.about.cell);
  const canvas = useRef<HTMLCanvasElement>(null);
  const angle = yaw.value;
  // Only cards in sight are drawn.
  useEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      studio ??= new Studio();
      studio.draw(element, level, piece, angle);
      element.dataset.progress = 'settled';
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [level, piece, angle]);
  return (
    <figure title={entity.mesh}>
      <canvas ref={canvas} />
      {piece.open > 0 && (
        <span class="badge">
          {topologyOf(piece.open)} · {sideNames(piece.open)}
        </span>
      )}
      <figcaption>
        <b>{entity.name}</b>
        <span>{formatSize(boxOfPiece(level, piece).getSize(new Vector3()))}</span>
        <span>{formatCount(triangles)} △</span>
      </figcaption>
    </figure>
  );
}

export function Sheet({ level }: { level: Level }) {
  const query = useSignal('');
  const { entities, about } = level.header;
  const kindOf = (piece: Piece) => entities[piece.entity].kind;
  const pieces = about.pieces.filter((piece) =>
    `${entities[piece.entity].name} ${kindOf(piece)}`.toLowerCase().includes(query.value.trim().toLowerCase()),
  );
  const turn = (sign: number) => () => {
    yaw.value += (sign * Math.PI) / 2;
  };
  return (
    <div class="sheet">
      <div class="tools">
        <label class="search">
          <Search size={15} />
          <input
            type="search"
            placeholder={`Search ${formatCount(about.pieces.length)} pieces`}
            aria-label="Search pieces"
            onInput={(event) => {
              query.value = event.currentTarget.value;
            }}
          />
        </label>
        <Button icon={RotateCcw} name="Turn all left" onClick={turn(-1)} />
        <Button icon={RotateCw} name="Turn all right" onClick={turn(1)} />
        <Legend
          colors={[
            ['pivot', 'white'],
            ['X: width', AXIS_COLORS.X],
            ['Y: up', AXIS_COLORS.Y],
            ['Z: front', AXIS_COLORS.Z],
            ['open side', WAY_COLOR],
          ]}
        />
      </div>
      <div class="cards">
        {[...new Set(pieces.map(kindOf))].sort().map((kind) => {
          const group = pieces.filter((piece) => kindOf(piece) === kind);
          return [
            <h2 key={kind}>
              {kind} <span class="count">{group.length}</span>
            </h2>,
            ...group.map((piece) => <Card key={`/${entities[piece.entity].name}`} {...{ level, piece }} />),
          ];
        })}
        {!pieces.length && <p>No piece matches.</p>}
      </div>
    </div>
  );
}
