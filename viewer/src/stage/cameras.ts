// The orbit, plan and walk-through cameras. Each keeps its place while another is in use.
import { type Box3, MathUtils, MOUSE, OrthographicCamera, PerspectiveCamera, Sphere, TOUCH, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Level } from '../level/level';
import type { Viewpoint } from './painter';
import { Walker } from './walker';

export type CameraName = 'orbit' | 'plan' | 'walk';

const THREE_QUARTER_VIEW = new Vector3(0.42, 0.85, 0.8).normalize();
const MARGIN = 1.12;

export function cornersOf({ min, max }: Box3): Vector3[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].map(
    (i) => new Vector3((i & 1 ? max : min).x, (i & 2 ? max : min).y, (i & 4 ? max : min).z),
  );
}

/** Looks from a direction at the points, so that they just fit. Returns the point near the centre that it faces. */
export function fit(camera: PerspectiveCamera, points: Vector3[], centre: Vector3, from: Vector3): Vector3 {
  camera.position.copy(centre).add(from);
  camera.lookAt(centre);
  const inverse = camera.quaternion.clone().invert();
  const seen = points.map((point) => point.clone().sub(centre).applyQuaternion(inverse));
  // Each pair of the view's sides is pushed in until it touches a point.
  const squeeze = (axis: 'x' | 'y', slope: number) => {
    const [low, high] = [-1, 1].map((sign) =>
      seen.reduce((most, point) => Math.max(most, sign * point[axis] + point.z * slope), -Infinity),
    );
    return [(high - low) / 2, (high + low) / 2 / slope];
  };
  const slope = Math.tan(MathUtils.degToRad(camera.fov / 2)) / MARGIN;
  const [[x, forWidth], [y, forHeight]] = [squeeze('x', slope * camera.aspect), squeeze('y', slope)];
  const target = new Vector3(x, y, 0).applyQuaternion(camera.quaternion).add(centre);
  camera.position.copy(target).addScaledVector(from, Math.max(forWidth, forHeight, 0.01));
  camera.updateMatrixWorld();
  // The orbit stays about the centre's height.
  return from.y > 0.2 ? target.addScaledVector(from, (centre.y - target.y) / from.y) : target;
}

export class Cameras {
  readonly walker: Walker;
  private readonly orbit: OrbitControls<PerspectiveCamera>;
  private readonly plan: OrbitControls<OrthographicCamera>;
  private name: CameraName = 'orbit';
  private aspect = 1;

  constructor(element: HTMLElement, onMove: () => void) {
    this.walker = new Walker(element, onMove);
    this.orbit = new OrbitControls(new PerspectiveCamera(35), element);
    this.plan = new OrbitControls(new OrthographicCamera(), element);
    this.plan.enableRotate = false;
    this.plan.mouseButtons.LEFT = MOUSE.PAN;
    this.plan.touches.ONE = TOUCH.PAN;
    for (const controls of [this.orbit, this.plan]) {
      controls.mouseButtons.MIDDLE = MOUSE.PAN;
      Object.assign(controls, { zoomToCursor: true, screenSpacePanning: false, zoomSpeed: 2, minDistance: 0.2 });
      controls.addEventListener('change', onMove);
    }
    this.use('orbit');
  }

  use(name: CameraName): void {
    this.name = name;
    this.orbit.enabled = name === 'orbit';
    this.plan.enabled = name === 'plan';
    this.walker.enabled = name === 'walk';
  }

  setAspect(aspect: number): void {
    this.aspect = this.orbit.object.aspect = this.walker.camera.aspect = aspect;
    Object.assign(this.plan.object, { left: -aspect, right: aspect, top: 1, bottom: -1 });
  }

  /** Shows all of a level, and stands at its entry, facing along the route. */
  frameLevel(level: Level): void {
    const outline = level.count
      ? level.batches.flatMap((batch) => cornersOf(batch.box)).concat(level.marks())
      : undefined;
    this.frame(level.box, outline, THREE_QUARTER_VIEW);
    const { layout, box } = level;
    const [entry, next] = [...(layout?.route.subarray(0, 2) ?? [])].map((cell) => layout?.position(cell));
    const feet = entry ?? box.getCenter(new Vector3()).setY(box.min.y).setZ(box.max.z);
    this.walker.stand(feet, next?.sub(feet) ?? new Vector3(0, 0, -1), level.header.about.eye);
  }

  frame(box: Box3, outline = cornersOf(box), from = this.orbit.object.getWorldDirection(new Vector3()).negate()): void {
    const centre = box.getCenter(new Vector3());
    const size = box.getSize(new Vector3()).addScalar(0.01);
    this.orbit.target.copy(fit(this.orbit.object, outline, centre, from));
    this.plan.target.copy(centre);
    this.plan.object.position.copy(centre).y += 1;
    this.plan.object.zoom = 2 / MARGIN / 1.05 / Math.max(size.z, size.x / this.aspect);
    this.orbit.update();
    this.plan.update();
  }

  /** The camera in use, with its depth range fitted to the level. */
  viewpoint(level: Level): Viewpoint {
    const { center, radius } = level.box.getBoundingSphere(new Sphere());
    const { eye } = level.header.about;
    const camera = { orbit: this.orbit.object, plan: this.plan.object, walk: this.walker.camera }[this.name];
    const focus = { orbit: this.orbit.target, plan: this.plan.target, walk: camera.position }[this.name];
    const distance = camera.position.distanceTo(focus);
    let reach = this.name === 'walk' ? 30 * eye : distance * 0.8;
    camera.far = camera.position.distanceTo(center) + 4 * radius + eye;
    camera.near = Math.max(
      this.name === 'walk' ? eye / 20 : distance / 100,
      level.box.distanceToPoint(camera.position) / 4,
    );
    if (camera instanceof OrthographicCamera) {
      reach = Math.hypot(1, this.aspect) / camera.zoom;
      camera.near = camera.position.y - level.box.max.y - 2 * eye;
      camera.far = camera.position.y - level.box.min.y + radius / 10 + eye;
    }
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    return { camera, focus, reach };
  }
}
