// Draws a level in steps that each take about a frame, so that input never waits for long.
//
// While the camera moves, only as many of the nearest tiles are drawn as the machine has time for. At rest the others
// follow, and then, if the view is light enough, the passes that refine the lighting and smooth the edges.
import {
  Frustum,
  Group,
  MathUtils,
  Matrix4,
  Mesh,
  type OrthographicCamera,
  type PerspectiveCamera,
  PlaneGeometry,
  Scene,
  ShadowMaterial,
  Sphere,
  Vector3,
  WebGLRenderer,
} from 'three';
import type { Batch, Level, Tile } from '../level/level';
import { Film } from './film';
import { DAY, Lighting, type Mood, PASSES } from './lighting';
import { meshesOfBatch, release, releaseCarpet, standIn } from './meshes';

/** In triangles, with each instance counting for a few more. */
const BUDGET = { software: 300_000, hardware: 10_000_000, least: 100_000, shaded: 3_000_000, instance: 8 };
const MILLISECONDS = { quick: 25, slow: 70, rest: 180, refining: 15_000 };

export interface Viewpoint {
  camera: PerspectiveCamera | OrthographicCamera;
  /** What it looks at, and how far around that it sees in any detail. */
  focus: Vector3;
  reach: number;
}

/** How far a picture has come: "rough" lacks distant tiles. */
export type Progress = 'rough' | 'whole' | 'settled';

interface Patch {
  tile: Tile;
  group: Group;
  cost: number;
}

const costOf = (patches: Patch[]) => patches.reduce((sum, patch) => sum + patch.cost, 0);

function isSoftware(context: WebGLRenderingContext | WebGL2RenderingContext): boolean {
  const names = context.getExtension('WEBGL_debug_renderer_info');
  const name = context.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER);
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}

export class Painter {
  readonly renderer: WebGLRenderer;
  /** For whatever else is to be drawn in the level. */
  readonly extras = new Group();
  private readonly scene = new Scene();
  private readonly lighting = new Lighting(this.scene);
  private readonly film: Film;
  private readonly isSoftware: boolean;
  private readonly tiles = new Group();
  private readonly ground = new Mesh(
    new PlaneGeometry().rotateX(-Math.PI / 2),
    new ShadowMaterial({ opacity: 0.4, depthWrite: false }),
  );
  private level?: Level;
  private patches: Patch[] = [];
  private shown: Batch[] = [];
  private standIn?: ReturnType<typeof standIn>;
  private colors?: Float32Array;
  private mood = DAY;
  private draft = false;
  private budget: number;

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, depth: false, powerPreference: 'high-performance' });
    this.renderer.autoClear = false;
    this.renderer.setClearColor(0, 0);
    this.renderer.shadowMap.enabled = true;
    this.isSoftware = isSoftware(this.renderer.getContext());
    this.film = new Film(this.renderer, this.isSoftware ? 0 : 4);
    this.budget = this.isSoftware ? BUDGET.software : BUDGET.hardware;
    this.ground.receiveShadow = true;
    this.ground.renderOrder = -1;
    this.scene.add(this.tiles, this.ground, this.extras);
  }

  /**
   * Shows the batches that pass `isShown`. Markers also need `markers`, though their lights shine without.
   * `colors`, three for each placement, take the place of the materials.
   */
  setUp(
    level: Level,
    isShown: (batch: Batch) => boolean,
    markers: boolean,
    mood: Mood,
    draft: boolean,
    colors?: Float32Array,
  ): void {
    release(this.tiles);
    if (this.standIn) releaseCarpet(this.standIn.removeFromParent());
    Object.assign(this, { level, mood, draft, colors, standIn: undefined });
    const plain = draft || this.isSoftware;
    const isDrawn = (batch: Batch) => isShown(batch) && (markers || !batch.look.isMarker);
    this.shown = level.batches.filter(isDrawn);
    this.patches = level.tiles.map((tile) => {
      const group = new Group();
      let cost = 0;
      for (const batch of tile.batches.filter(isDrawn)) {
        group.add(...meshesOfBatch(level, batch, plain, colors));
        cost += batch.count * (batch.look.triangles + BUDGET.instance);
      }
      this.tiles.add(group);
      return { tile, group, cost };
    });
    this.tiles.updateMatrixWorld(true);
    this.tiles.traverse((object) => Object.assign(object, { matrixAutoUpdate: false, matrixWorldAutoUpdate: false }));
    const span = level.box.getSize(new Vector3()).length();
    level.box.getCenter(this.ground.position).setY(level.box.min.y - span * 2e-4);
    this.ground.scale.setScalar(2 * span);
    this.lighting.setUp(level, level.batches.filter(isShown), mood, !draft, plain);
  }

  /** Where shadows fall. It moves in steps, so that the sun's shadow map outlasts small moves of the camera. */
  private region(level: Level, { focus, reach }: Viewpoint): Sphere {
    const whole = level.box.getBoundingSphere(new Sphere());
    const radius = 1.5 ** Math.ceil(Math.log(1.2 * reach) / Math.log(1.5));
    if (radius >= whole.radius) return whole.set(whole.center, whole.radius * 1.05);
    const step = radius / 4;
    return new Sphere(focus.clone().divideScalar(step).round().multiplyScalar(step), radius);
  }

  private draw(patches: Patch[], { camera }: Viewpoint, withRest: boolean): void {
    for (const { group } of this.patches) group.visible = false;
    for (const { group } of patches) group.visible = true;
    this.extras.visible = withRest;
    this.ground.visible = withRest && !this.draft;
    this.renderer.render(this.scene, camera);
  }

  /** Runs of patches that each fit the budget. */
  private slice(patches: Patch[]): Patch[][] {
    const slices: Patch[][] = [];
    let cost = Infinity;
    for (const patch of patches) {
      cost += patch.cost;
      if (cost > this.budget) {
        slices.push([]);
        cost = patch.cost;
      }
      slices[slices.length - 1].push(patch);
    }
    return slices;
  }

  /** Each step is to be resumed once the graphics card has finished it, and yields the picture's progress. */
  *paint(viewpoint: Viewpoint, isMoving: boolean): Generator<Progress | undefined> {
    const { level, film, lighting } = this;
    if (!level) return;
    const started = performance.now();
    const { camera, focus } = viewpoint;
    const frustum = new Frustum().setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
    const region = this.region(level, viewpoint);
    const inView = this.patches.filter(({ tile }) => frustum.intersectsBox(tile.box));
    const casting = this.patches.filter(
      ({ tile }) => frustum.intersectsBox(tile.box) || region.intersectsBox(tile.box),
    );
    const isLight = costOf(casting) <= Math.max(BUDGET.shaded, 2 * this.budget);
    const shaded = isLight && !this.draft;
    film.reset(camera, this.mood, this.ground.position.y, level.header.about.cell);

    if (costOf(inView) > this.budget && (isMoving || !isLight)) {
      const distances = new Map(inView.map((patch) => [patch, patch.tile.box.distanceToPoint(focus)]));
      inView.sort((a, b) => (distances.get(a) as number) - (distances.get(b) as number));
      lighting.prepare(level, focus, region, false);
      this.drawRough(level, this.slice(inView)[0], viewpoint);
      yield 'rough';
      if (isMoving) this.adaptBudget(performance.now() - started, true);
      while (isMoving && performance.now() - started < MILLISECONDS.rest) yield;
      isMoving = false;
    }

    lighting.prepare(level, focus, region, shaded);
    film.clear(film.spare);
    const slices = isLight || costOf(inView) <= this.budget ? [shaded ? casting : inView] : this.slice(inView);
    for (const patches of slices) {
      this.renderer.setRenderTarget(film.spare);
      this.draw(patches, viewpoint, patches === slices.at(-1));
      if (patches !== slices.at(-1)) yield;
    }
    film.swap();
    film.present();
    yield 'whole';
    if (isMoving && costOf(inView) > this.budget / 4) this.adaptBudget(performance.now() - started, false);

    const rested = performance.now() + MILLISECONDS.rest;
    while (shaded && performance.now() < rested) yield;
    for (let pass = 0; shaded && pass < PASSES && performance.now() < rested + MILLISECONDS.refining; pass++) {
      lighting.preparePass(level, region, pass);
      this.drawPass(casting, viewpoint, pass);
      yield;
    }
    yield 'settled';
  }

  private drawRough(level: Level, patches: Patch[], viewpoint: Viewpoint): void {
    this.standIn ??= standIn(level, this.shown, this.colors);
    this.scene.add(this.standIn);
    this.film.clear(this.film.base);
    this.draw(patches, viewpoint, true);
    this.standIn.removeFromParent();
    this.film.present();
  }

  private drawPass(patches: Patch[], viewpoint: Viewpoint, pass: number): void {
    const { width, height } = this.renderer.domElement;
    // Roberts' R2 sequence spreads the passes evenly over a pixel.
    const [x, y] = [0.7548776662, 0.569840291].map((step) => ((0.5 + pass * step) % 1) - 0.5);
    viewpoint.camera.setViewOffset(width, height, x, y, width, height);
    this.film.clear(this.film.spare);
    this.draw(patches, viewpoint, true);
    viewpoint.camera.clearViewOffset();
    this.film.blendIn(1 / PASSES);
    this.film.present();
  }

  private adaptBudget(milliseconds: number, wantsMore: boolean): void {
    const factor = milliseconds > MILLISECONDS.slow ? 0.8 : wantsMore && milliseconds < MILLISECONDS.quick ? 1.25 : 1;
    this.budget = MathUtils.clamp(this.budget * factor, BUDGET.least, 10 * BUDGET.hardware);
  }
}
