// The inspector's buttons for hand edits.
import { signal } from '@preact/signals';
import {
  ArrowDown,
  ArrowDownToLine,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  ArrowUpFromLine,
  Dices,
  Eraser,
  type LucideIcon,
  Pin,
  RotateCcw,
  RotateCw,
  Snowflake,
  Trash2,
} from 'lucide-preact';
import { edit } from '../edits';
import type { Level, Placement } from '../level/level';
import * as state from '../state';
import { Button, Fact, Fold, NumberField, Section } from './controls';

const metres = signal(0.25);
const degrees = signal(15);

const MOVES: [name: string, icon: LucideIcon, axis: string, sign: number][] = [
  ['Nudge west', ArrowLeft, 'x', -1],
  ['Nudge east', ArrowRight, 'x', 1],
  ['Nudge north', ArrowUp, 'z', -1],
  ['Nudge south', ArrowDown, 'z', 1],
  ['Nudge up', ArrowUpFromLine, 'y', 1],
  ['Nudge down', ArrowDownToLine, 'y', -1],
];

/** Entities of the placement's own kind come first. */
function Swap({ placement: { key, entity } }: { placement: Placement }) {
  const { entities, about } = (state.level.value as Level).header;
  const choices = new Set([
    entity,
    ...about.pieces.map((piece) => entities[piece.entity]),
    ...entities.filter((each) => each.light),
  ]);
  const kinds = [...new Set([entity.kind, ...[...choices].map((each) => each.kind).sort()])];
  const swap = (field: HTMLSelectElement) => {
    edit('swap', key, { text: field.value });
    field.value = entity.name;
    field.blur();
  };
  return (
    <select aria-label="Swap for" value={entity.name} onChange={(event) => swap(event.currentTarget)}>
      {kinds.map((kind) => (
        <optgroup key={kind} label={kind}>
          {[...choices]
            .filter((each) => each.kind === kind)
            .map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
        </optgroup>
      ))}
    </select>
  );
}

export function EditTools({ placement, isEdited }: { placement: Placement; isEdited?: boolean }) {
  const { key } = placement;
  const nudge = (field: string, amount: number) => () => edit('nudge', key, { [field]: String(amount) });
  return (
    <Section title="Edit">
      <div class="actions">
        <Button icon={Trash2} name="Delete" hint="Del" labelled onClick={() => edit('delete', key)} />
        <Button icon={Dices} name="Re-roll" hint="R" labelled onClick={() => edit('reroll', key)} />
        <Button icon={Pin} name="Pin" hint="P" labelled onClick={() => edit('pin', key)} />
        <Button
          icon={Eraser}
          name="Clear"
          hint="removes its hand edits"
          labelled
          disabled={!isEdited}
          onClick={() => edit('clear', key)}
        />
      </div>
      <dl>
        <Fact name="Swap">
          <div class="actions">
            <Swap placement={placement} />
          </div>
        </Fact>
        <Fact name="Nudge, m">
          <div class="actions">
            {MOVES.map(([name, icon, axis, sign]) => (
              <Button key={name} {...{ name, icon }} onClick={nudge(axis, sign * metres.value)} />
            ))}
            <NumberField name="Metres to nudge by" value={metres.value} onEnter={(value) => (metres.value = value)} />
          </div>
        </Fact>
        <Fact name="Turn, °">
          <div class="actions">
            <Button icon={RotateCcw} name="Turn anticlockwise" onClick={nudge('turn', degrees.value)} />
            <Button icon={RotateCw} name="Turn clockwise" onClick={nudge('turn', -degrees.value)} />
            <NumberField name="Degrees to turn by" value={degrees.value} onEnter={(value) => (degrees.value = value)} />
          </div>
        </Fact>
      </dl>
    </Section>
  );
}

export function RoomTools({ placement: { position, isCeiling } }: { placement: Placement }) {
  const layout = state.level.value?.layout;
  const room = layout?.roomAt(position, layout.tierAt(position.y, isCeiling));
  if (!layout || !room) return null;
  const target = `room ${layout.address(room.cells[0])}`;
  return (
    <Fold title={`Room: ${room.name}`}>
      <div class="actions">
        <Button icon={Snowflake} name="Freeze room" labelled onClick={() => edit('freeze', target)} />
        <Button icon={Dices} name="Re-roll room" labelled onClick={() => edit('reroll', target)} />
        <Button icon={Eraser} name="Clear the room’s edit" onClick={() => edit('clear', target)} />
      </div>
    </Fold>
  );
}
