// The right panel: what is selected, why it is there, and the tools that change it.
import { Focus, X } from 'lucide-preact';
import { Euler, MathUtils } from 'three';
import type { Placement } from '../level/level';
import * as state from '../state';
import { Button, CopyButton, Fact, Fold, formatNumber, formatSize } from './controls';
import { EditTools, RoomTools } from './edit-tools';
import { Neighbours, useWhy, Why } from './why';

const formatTriple = (values: number[]) => values.map((value) => formatNumber(value)).join(', ');

function Transform({ placement: { position, rotation, scale, entity, data } }: { placement: Placement }) {
  const { x, y, z } = new Euler().setFromQuaternion(rotation, 'YXZ');
  const degrees = (radians: number) => `${formatNumber(MathUtils.radToDeg(radians), 1)}°`;
  const origin = state.level.value?.header.origin ?? [0, 0, 0];
  return (
    <dl>
      <Fact name="Position">{formatTriple(origin.map((start, axis) => start + position.getComponent(axis)))}</Fact>
      <Fact name="Yaw">{degrees(y)}</Fact>
      {Math.abs(x) + Math.abs(z) > 1e-3 && <Fact name="Pitch, roll">{[x, z].map(degrees).join(', ')}</Fact>}
      <Fact name="Scale">{formatTriple(scale.toArray())}</Fact>
      <Fact name="Size">{formatSize(entity.size)}</Fact>
      {entity.mesh && <Fact name="Mesh">{entity.mesh}</Fact>}
      {data.map(([name, value]) => (
        <Fact key={name} name={`data.${name}`}>
          {formatNumber(value)}
        </Fact>
      ))}
    </dl>
  );
}

export function Inspector({ placement, onFrame }: { placement: Placement; onFrame: () => void }) {
  const { entity, rule, key } = placement;
  const isCooked = !state.board.value;
  const canEdit = isCooked && state.isLive;
  const why = useWhy(canEdit ? key : undefined);
  const sighting = why.sightings?.find((each) => each.placed);
  const close = () => {
    state.selectedKey.value = undefined;
  };
  return (
    <aside class="inspector" aria-label="Selection">
      <header>
        <h1>{entity.name}</h1>
        <span class="badge">{entity.kind}</span>
        <Button icon={Focus} name="Frame" hint="F" onClick={onFrame} />
        <Button icon={X} name="Close" hint="Esc" onClick={close} />
      </header>
      {isCooked && (
        <section>
          <dl>
            <Fact name="Rule">{rule}</Fact>
            {canEdit && (
              <Fact name="Address">
                <code>{sighting?.address ?? '…'}</code>
                {sighting && <CopyButton what="address" text={sighting.address} />}
              </Fact>
            )}
            <Fact name="Key">
              <code>{key}</code>
              <CopyButton what="key" text={key} />
            </Fact>
          </dl>
        </section>
      )}
      {canEdit && <EditTools placement={placement} isEdited={sighting?.facts.some(([name]) => name === 'edit')} />}
      {canEdit && <Why sighting={sighting} problem={why.problem} />}
      <Fold title="Transform and data" open={!canEdit}>
        <Transform placement={placement} />
      </Fold>
      {canEdit && sighting && <Neighbours sighting={sighting} />}
      {canEdit && <RoomTools placement={placement} />}
    </aside>
  );
}
