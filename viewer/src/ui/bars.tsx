// The bars along the top and the bottom of the page.
import {
  Box,
  ChevronLeft,
  ChevronRight,
  Dices,
  Footprints,
  Grid3x3,
  LayoutGrid,
  Lock,
  LockOpen,
  Moon,
  Orbit,
  Map as Plan,
  Redo2,
  RotateCcw,
  Sun,
  TriangleAlert,
  Undo2,
} from 'lucide-preact';
import { MathUtils } from 'three';
import { keepLayout, releaseLayout, takeBack } from '../edits';
import { history } from '../history';
import type { Level } from '../level/level';
import * as state from '../state';
import { Button, formatCount, NumberField, Segments } from './controls';
import { plural, showsWarnings } from './problems';

const LARGEST_SEED = 1e15 - 1;
const LARGEST_RANDOM_SEED = 1_000_000;

const currentSeed = () => state.seed.value ?? state.level.value?.header.seed ?? 0;

function setSeed(seed: number | undefined): void {
  state.seed.value = seed === undefined ? seed : MathUtils.clamp(Math.round(seed), -LARGEST_SEED, LARGEST_SEED);
}

export const stepSeed = (by: number) => setSeed(currentSeed() + by);

function LayoutLock() {
  const header = state.level.value?.header;
  if (!header || header.about.layout === 'fixed') return null;
  const isKept = header.about.layout === 'kept';
  return (
    <Button
      icon={isKept ? Lock : LockOpen}
      name="Keep this layout on every seed"
      pressed={isKept}
      onClick={isKept ? releaseLayout : () => keepLayout(header.seed)}
    />
  );
}

function Seed() {
  if (!state.isLive) return <span class="seed">Seed {currentSeed()}</span>;
  return (
    <div class={state.seed.value === undefined ? 'seed' : 'seed set'}>
      {state.seed.value !== undefined && (
        <Button icon={RotateCcw} name="Use the ruleset’s seed" onClick={() => setSeed(undefined)} />
      )}
      <span class="name">Seed</span>
      <Button icon={ChevronLeft} name="Previous seed" hint="[" onClick={() => stepSeed(-1)} />
      <NumberField name="Seed" value={currentSeed()} step={1} onEnter={setSeed} />
      <Button icon={ChevronRight} name="Next seed" hint="]" onClick={() => stepSeed(1)} />
      <Button icon={Dices} name="Random seed" onClick={() => setSeed(Math.random() * LARGEST_RANDOM_SEED)} />
      <LayoutLock />
    </div>
  );
}

function History() {
  const { undo, redo } = history.value;
  return (
    <div class="history">
      <Button icon={Undo2} name="Undo" hint="Ctrl+Z" disabled={!undo.length} onClick={() => takeBack('undo')} />
      <Button icon={Redo2} name="Redo" hint="Ctrl+Y" disabled={!redo.length} onClick={() => takeBack('redo')} />
    </div>
  );
}

function Logo() {
  return (
    <svg viewBox="0 0 20 20" width="18" height="18" aria-hidden="true">
      <rect x="1" y="10" width="8" height="8" rx="2" />
      <rect x="11" y="11" width="7" height="7" rx="2" opacity="0.7" />
      <rect x="6" y="1" width="7" height="7" rx="2" transform="rotate(18 9.5 4.5)" />
    </svg>
  );
}

export function TopBar() {
  const header = state.level.value?.header;
  const tab = state.tab.value;
  return (
    <header class="top">
      <div class="brand">
        <Logo />
        <b>Strew</b>
        <span class="name">{header?.about.name}</span>
      </div>
      {header?.whole_kit && (
        <Segments<state.Tab>
          signal={state.tab}
          choices={[
            ['level', 'Level', Box],
            ['kit', 'Kit', LayoutGrid],
            ['board', 'Test board', Grid3x3],
          ]}
        />
      )}
      <div class="end">
        {header && tab === 'level' && state.isLive && <History />}
        {header && tab === 'level' && <Seed />}
      </div>
    </header>
  );
}

export function CameraBar() {
  return (
    <>
      <Segments
        signal={state.camera}
        choices={[
          ['orbit', 'Orbit', Orbit, '1'],
          ['plan', 'Plan', Plan, '2'],
          ['walk', 'Walk', Footprints, '3'],
        ]}
      />
      <Segments
        signal={state.isNight}
        choices={[
          [false, 'Day', Sun, 'N'],
          [true, 'Night', Moon, 'N'],
        ]}
      />
    </>
  );
}

const HINTS = {
  orbit: 'Drag to orbit · right-drag to pan · click to inspect',
  plan: 'Drag to pan · scroll to zoom · click to inspect',
  walk: 'W A S D to walk · drag to look · Shift to run · Q E to sink and rise',
};

function condition(): [style: string, text: string] {
  if (!state.isLive) return ['saved', 'Saved level'];
  if (state.connection.value === 'lost') return ['failed', 'strew view has stopped'];
  if (state.connection.value === 'refused') return ['failed', 'Not connected'];
  if (state.isCooking.value) return ['busy', 'Cooking'];
  if (state.diagnostics.value.some((each) => each.error)) return ['failed', 'Cook failed'];
  return ['live', `Cooked in ${formatCount(Math.max(1, state.cookMilliseconds.value))} ms`];
}

export function StatusBar({ level }: { level?: Level }) {
  const [style, text] = condition();
  const warnings = state.diagnostics.value.filter((each) => !each.error).length;
  const toggleWarnings = () => {
    showsWarnings.value = !showsWarnings.value;
  };
  return (
    <footer>
      <span class={`condition ${style}`}>{text}</span>
      {level && state.tab.value === 'level' && (
        <>
          <span>{formatCount(level.count)} placements</span>
          <span>{formatCount(level.triangles)} triangles</span>
          <code title="The level’s hash">{level.header.hash}</code>
        </>
      )}
      {warnings > 0 && (
        <Button
          icon={TriangleAlert}
          name={plural(warnings, 'warning')}
          labelled
          pressed={showsWarnings.value}
          onClick={toggleWarnings}
        />
      )}
      <span class="end">{state.tab.value !== 'kit' && HINTS[state.camera.value]}</span>
    </footer>
  );
}
