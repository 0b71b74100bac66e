// The picture: follows the page's state, and turns clicks into a selection.
import { effect, untracked } from '@preact/signals';
import { Box3, Group, Raycaster, Vector2, Vector3 } from 'three';
import { coloring } from '../color-by';
import { CHANGE_COLORS, CHANGES } from '../level/changes';
import type { Batch, Level, Placement } from '../level/level';
import type { Looks } from '../level/looks';
import { cast, type Hit } from '../level/pick';
import * as state from '../state';
import { Cameras, cornersOf } from './cameras';
import { candidateAt, drawCandidates } from './candidates';
import { DAY, NIGHT } from './lighting';
import { coat, ghosts, release, releaseCarpet } from './meshes';
import { drawOverlays, makeCarpets } from './overlays';
import { Painter, type Progress, type Viewpoint } from './painter';
import { AXIS_COLORS, Pen } from './pen';

const SELECTION_COLOR = '#ffb454';
const CLICK_PIXELS = 4;
const LONGEST_STEP_SECONDS = 0.25;
const MOST_RINGED_CHANGES = 40;
const BOX_EDGES = [
  [0, 1, 5, 4, 0, 2, 3, 7, 6, 2],
  [1, 3],
  [5, 7],
  [4, 6],
];

function drawBox(pen: Pen, corners: Vector3[], color: string): void {
  pen.lines(
    BOX_EDGES.map((run) => run.map((corner) => corners[corner])),
    color,
    1.5,
  );
}

function drawCompass(pen: Pen, { camera }: Viewpoint): void {
  const { context } = pen;
  const [x, y] = [46, pen.height - 46];
  const inverse = camera.quaternion.clone().invert();
  const axes = Object.entries(AXIS_COLORS).map(([name, color], axis) => ({
    name,
    color,
    way: new Vector3().setComponent(axis, 26).applyQuaternion(inverse),
  }));
  for (const { name, color, way } of axes.sort((a, b) => a.way.z - b.way.z)) {
    Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: 2 });
    context.stroke(new Path2D(`M${x} ${y}l${way.x} ${-way.y}`));
    context.beginPath();
    context.arc(x + way.x, y - way.y, 7.5, 0, 2 * Math.PI);
    context.fill();
    pen.write([x + way.x, y - way.y], name, { background: 'transparent', size: 9 });
  }
}

export class Stage {
  private readonly painter: Painter;
  private readonly cameras: Cameras;
  private painting?: Generator<Progress | undefined>;
  /** What the step that the graphics card is working on will have achieved. */
  private pending?: { fence: WebGLSync | null; progress?: Progress; hash?: string };
  private need?: 'redraw' | 'move';
  private isRunning = false;
  private lastStep = 0;
  /** The tab and the origin that the cameras were set up for. */
  private framed?: string;
  private looks?: Looks;
  private readonly retired: Looks[] = [];

  constructor(
    private readonly picture: HTMLCanvasElement,
    private readonly notes: HTMLCanvasElement,
  ) {
    this.painter = new Painter(picture);
    this.cameras = new Cameras(picture, () => this.request('move'));
    this.resize();
    new ResizeObserver(() => this.resize()).observe(picture);
    picture.addEventListener('webglcontextrestored', () => this.request('redraw'));
    this.listenForClicks();
    effect(() => this.showLevel());
    effect(() => this.showCarpets());
    effect(() => this.showHighlights());
    for (const marked of [state.candidates, state.selectedCandidateId]) marked.subscribe(() => this.request('redraw'));
    effect(() => {
      this.cameras.use(state.camera.value);
      this.request('redraw');
    });
    void document.fonts.load("600 11px 'Strew Inter'").then(() => this.request('redraw'));
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.picture;
    if (!clientWidth || !clientHeight) return;
    this.cameras.setAspect(clientWidth / clientHeight);
    this.request('redraw');
  }

  private showLevel(): void {
    const level = state.staged.value;
    if (!level || state.tab.value === 'kit') return;
    const mood = state.isNight.value ? NIGHT : DAY;
    this.painter.setUp(
      level,
      state.batchFilter.value,
      state.showsMarkers.value,
      mood,
      state.isDraft.value,
      coloring.value?.colors,
    );
    // Old materials are kept until the new ones are drawn, so that their shaders need not be compiled again.
    if (this.looks && this.looks !== level.looks) this.retired.push(this.looks);
    this.looks = level.looks;
    const view = `${state.tab.value} ${level.header.origin}`;
    if (this.framed !== view) this.cameras.frameLevel(level);
    if (level.count || level.layout || level.failure) this.framed = view;
    this.request('redraw');
  }

  private showCarpets(): () => void {
    const layout = state.staged.value?.layout;
    const carpets = layout ? makeCarpets(layout, state.overlays.value, state.shownTiers.value) : [];
    for (const carpet of carpets) this.painter.extras.add(carpet);
    this.request('redraw');
    return () => {
      for (const carpet of carpets) releaseCarpet(carpet.removeFromParent());
    };
  }

  private get changes() {
    return state.showsChanges.value && !state.board.value ? state.changes.value : undefined;
  }

  private showHighlights(): () => void {
    const group = new Group();
    const { changes } = this;
    for (const change of CHANGES) {
      const shown = changes?.[change].shown ?? [];
      if (shown.length) group.add((change === 'removed' ? ghosts : coat)(shown, CHANGE_COLORS[change], 0.55));
    }
    if (state.selected.value) group.add(coat([state.selected.value], SELECTION_COLOR, 0.3));
    this.painter.extras.add(group);
    this.request('redraw');
    return () => release(group.removeFromParent());
  }

  private hitAt(level: Level, { offsetX, offsetY }: MouseEvent): Hit | undefined {
    const { clientWidth, clientHeight } = this.picture;
    const { camera } = this.cameras.viewpoint(level);
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight), camera);
    // The plan camera also sees what is behind it.
    caster.ray.recast(Math.min(camera.near, 0));
    const counts = (batch: Batch) =>
      state.batchFilter.value(batch) && (state.showsMarkers.value || !batch.look.isMarker);
    return cast(level, caster.ray, counts);
  }

  private listenForClicks(): void {
    let pressed = new Vector2();
    this.picture.addEventListener('pointerdown', (event) => {
      pressed = new Vector2(event.x, event.y);
    });
    this.picture.addEventListener('click', (event) => {
      const level = state.staged.value;
      if (!level || pressed.distanceTo(event) > CLICK_PIXELS) return;
      const candidate = candidateAt(state.candidates.value, this.cameras.viewpoint(level).camera, this.picture, event);
      const hit = candidate ? undefined : this.hitAt(level, event);
      state.select(hit && level.placement(hit.index).key, candidate?.id);
    });
    this.picture.addEventListener('dblclick', () => state.selected.value && this.frame(state.selected.value));
  }

  /** Brings a placement, or the whole level, into view. */
  frame(placement?: Placement): void {
    const level = state.staged.value;
    if (!level) return;
    if (placement) {
      const box = placement.look.box.clone().applyMatrix4(placement.matrix);
      this.cameras.frame(box.expandByScalar(1.5 * level.header.about.cell));
    } else {
      this.cameras.frameLevel(level);
    }
    this.request('redraw');
  }

  frameSpot(spot: Vector3): void {
    this.cameras.frame(new Box3().expandByPoint(spot).expandByScalar(2 * (state.level.value?.header.about.cell ?? 1)));
    this.request('redraw');
  }

  frameChanges(): void {
    const shown = CHANGES.flatMap((change) => state.changes.value?.[change].shown ?? []);
    const box = new Box3().setFromPoints(shown.map(({ position }) => position));
    if (shown.length) this.cameras.frame(box.expandByScalar(2 * (state.level.value?.header.about.cell ?? 1)));
    this.request('redraw');
  }

  private request(need: 'redraw' | 'move'): void {
    if (this.need !== 'move') this.need = need;
    this.picture.dataset.progress = 'stale';
    if (this.isRunning) return;
    this.isRunning = true;
    this.lastStep = performance.now();
    requestAnimationFrame(() => untracked(() => this.tick()));
  }

  /** Whether the last step is on the screen. Never queueing more than one keeps the picture close behind the input. */
  private hasCaughtUp(): boolean {
    if (!this.pending) return true;
    const context = this.painter.renderer.getContext() as WebGL2RenderingContext;
    const { fence, progress, hash } = this.pending;
    if (fence && context.getSyncParameter(fence, context.SYNC_STATUS) === context.UNSIGNALED) return false;
    context.deleteSync(fence);
    this.pending = undefined;
    // For tests and the benchmark.
    if (progress) Object.assign(this.picture.dataset, { hash, progress: this.need ? 'stale' : progress });
    return true;
  }

  private tick(): void {
    const level = state.tab.value === 'kit' ? undefined : state.staged.value;
    if (level && this.hasCaughtUp()) this.step(level);
    this.isRunning = Boolean(level && (this.painting || this.pending || this.need));
    if (this.isRunning) requestAnimationFrame(() => this.tick());
  }

  private step(level: Level): void {
    const { renderer } = this.painter;
    const seconds = Math.min((performance.now() - this.lastStep) / 1000, LONGEST_STEP_SECONDS);
    this.lastStep = performance.now();
    if (this.cameras.walker.isWalking) {
      this.cameras.walker.step(seconds, level, state.batchFilter.value);
      this.request('move');
    }
    if (this.need) {
      const density = state.isDraft.value ? 1 : Math.min(devicePixelRatio, 2);
      const size = new Vector2(this.picture.clientWidth, this.picture.clientHeight).multiplyScalar(density).round();
      if (!size.equals(renderer.getSize(new Vector2()))) renderer.setSize(size.x, size.y, false);
      const viewpoint = this.cameras.viewpoint(level);
      this.painting = this.painter.paint(viewpoint, this.need === 'move');
      this.need = undefined;
      this.annotate(level, viewpoint);
    }
    const result = this.painting?.next();
    if (!result || result.done) {
      this.painting = undefined;
      return;
    }
    const context = renderer.getContext() as WebGL2RenderingContext;
    const fence = context.fenceSync(context.SYNC_GPU_COMMANDS_COMPLETE, 0);
    context.flush();
    this.pending = { fence, progress: result.value, hash: level.header.hash };
    for (const looks of this.retired.splice(0)) looks.dispose();
  }

  private annotate(level: Level, viewpoint: Viewpoint): void {
    const pen = new Pen(this.notes, viewpoint.camera);
    const isWalking = state.camera.value === 'walk';
    if (level.layout) {
      drawOverlays(pen, level.layout, state.overlays.value, state.shownTiers.value, viewpoint.focus, isWalking);
    }
    state.board.value?.draw(pen);
    // A few changes may be small, or behind a wall.
    for (const change of CHANGES) {
      const shown = this.changes?.[change].shown ?? [];
      for (const { position } of shown.length <= MOST_RINGED_CHANGES ? shown : [])
        pen.dot(position, CHANGE_COLORS[change], 3.5);
    }
    const placement = state.selected.value;
    if (placement) {
      const corners = cornersOf(placement.look.box).map((corner) => corner.applyMatrix4(placement.matrix));
      drawBox(pen, corners, SELECTION_COLOR);
    }
    const candidate = state.selectedCandidate.value;
    if (candidate?.box) drawBox(pen, candidate.box, candidate.outcome.color);
    drawCandidates(pen, state.candidates.value, candidate, state.cookFailure.value?.spot);
    drawCompass(pen, viewpoint);
  }
}
