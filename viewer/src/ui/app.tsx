// The whole page, and its keyboard.
import { Eye, EyeOff, Focus, Maximize } from 'lucide-preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { editSelection, takeBack } from '../edits';
import { CHANGE_COLORS, CHANGES, type Changes } from '../level/changes';
import { Stage } from '../stage/stage';
import * as state from '../state';
import { CameraBar, StatusBar, stepSeed, TopBar } from './bars';
import { CandidateInspector } from './candidates';
import { Button, formatCount, Legend } from './controls';
import { Inspector } from './inspector';
import { isTyping } from './keys';
import { NoticeBar } from './notice-bar';
import { Problems } from './problems';
import { Sheet } from './sheet';
import { Sidebar } from './sidebar';

let stage: Stage | undefined;

const SHORTCUTS: Record<string, () => unknown> = {
  1: () => (state.camera.value = 'orbit'),
  2: () => (state.camera.value = 'plan'),
  3: () => (state.camera.value = 'walk'),
  n: () => (state.isNight.value = !state.isNight.value),
  f: () => stage?.frame(state.selected.value),
  escape: () => state.select(),
  delete: () => editSelection('delete'),
  r: () => editSelection('reroll'),
  p: () => editSelection('pin'),
  'ctrl+z': () => takeBack('undo'),
  'ctrl+y': () => takeBack('redo'),
  'ctrl+shift+z': () => takeBack('redo'),
  '[': () => state.isLive && stepSeed(-1),
  ']': () => state.isLive && stepSeed(1),
};

function onKey(event: KeyboardEvent): void {
  // Some keyboards need AltGr, which reads as Ctrl and Alt, for brackets.
  const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey;
  const name = `${isCommand ? (event.shiftKey ? 'ctrl+shift+' : 'ctrl+') : ''}${event.key.toLowerCase()}`;
  if (isTyping(event) || !Object.hasOwn(SHORTCUTS, name)) return;
  event.preventDefault();
  SHORTCUTS[name]();
}

function Picture() {
  const picture = useRef<HTMLCanvasElement>(null);
  const notes = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    addEventListener('keydown', onKey);
    try {
      stage = new Stage(picture.current as HTMLCanvasElement, notes.current as HTMLCanvasElement);
    } catch (error) {
      state.failure.value = `This browser cannot draw with WebGL 2 (${state.messageOf(error)}). Turn on its hardware acceleration, or try another.`;
    }
  }, []);
  return (
    <>
      <canvas id="picture" ref={picture} tabIndex={0} />
      <canvas id="notes" ref={notes} />
    </>
  );
}

function ChangeBar({ changes }: { changes: Changes }) {
  const shown = state.showsChanges.value;
  const toggle = () => {
    state.showsChanges.value = !shown;
  };
  const counts = CHANGES.filter((change) => changes[change].count);
  return (
    <section class="changes" aria-label="Last change">
      <b>Last change</b>
      <Legend
        colors={counts.map((change) => [`${formatCount(changes[change].count)} ${change}`, CHANGE_COLORS[change]])}
      />
      <Button icon={Focus} name="Frame the changes" onClick={() => stage?.frameChanges()} />
      <Button icon={shown ? Eye : EyeOff} name="Highlight changes" pressed={shown} onClick={toggle} />
    </section>
  );
}

export function App() {
  const level = state.level.value;
  const tab = state.tab.value;
  const placement = state.selected.value;
  const candidate = state.selectedCandidate.value;
  return (
    <>
      <TopBar />
      {level ? <Sidebar level={level} /> : <aside class="sidebar" />}
      <main>
        <Picture />
        {state.failure.value && <p class="failure">{state.failure.value}</p>}
        {level && (
          <nav>
            <CameraBar />
            <div class="segments">
              <Button icon={Maximize} name="Frame all" onClick={() => stage?.frame()} />
            </div>
          </nav>
        )}
        {tab === 'level' && state.changes.value && <ChangeBar changes={state.changes.value} />}
        {candidate && <CandidateInspector candidate={candidate} onFrame={() => stage?.frameSpot(candidate.position)} />}
        {placement && <Inspector placement={placement} onFrame={() => stage?.frame(placement)} />}
      </main>
      {level && tab === 'kit' && <Sheet level={level} />}
      <div class="messages">
        <Problems />
        <NoticeBar />
      </div>
      <StatusBar level={level} />
    </>
  );
}
