// The right panel: what is selected.
import { Focus, X } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { Euler, MathUtils } from 'three';
import type { Placement } from '../level/level';
import * as state from '../state';
import { Button, CopyButton, formatNumber, formatSize, Section } from './controls';

export function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <div class="fact">
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

const formatTriple = (values: number[]) => values.map((value) => formatNumber(value)).join(', ');

function Transform({ placement: { position, rotation, scale, entity, data } }: { placement: Placement }) {
  const { x, y, z } = new Euler().setFromQuaternion(rotation, 'YXZ');
  const degrees = (radians: number) => `${formatNumber(MathUtils.radToDeg(radians), 1)}°`;
  return (
    <dl>
      <Fact name="Position">{formatTriple(position.toArray())}</Fact>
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
      {!state.board.value && (
        <section>
          <dl>
            <Fact name="Rule">{rule}</Fact>
            <Fact name="Key">
              <code>{key}</code>
              <CopyButton what="key" text={key} />
            </Fact>
          </dl>
        </section>
      )}
      <Section title="Placement">
        <Transform placement={placement} />
      </Section>
    </aside>
  );
}
