// A first-person camera that walks on what was placed and is stopped by it.
import { Euler, MathUtils, PerspectiveCamera, Ray, Vector3 } from 'three';
import type { Batch, Level } from '../level/level';
import { cast } from '../level/pick';
import { isTyping } from '../ui/keys';

const MOVES: Record<string, [right: number, up: number, back: number]> = {
  KeyW: [0, 0, -1],
  KeyS: [0, 0, 1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  ArrowUp: [0, 0, -1],
  ArrowDown: [0, 0, 1],
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
};
const RADIANS_A_PIXEL = 0.004;
/** In heights of the eye: the speed in a second, the body's radius, the highest step and the deepest. */
const BODY = { speed: 3, running: 9, radius: 0.2, rise: 0.6, drop: 1 };
const DOWN = new Vector3(0, -1, 0);

export class Walker {
  readonly camera = new PerspectiveCamera(65);
  enabled = false;
  private readonly angles = new Euler(0, 0, 0, 'YXZ');
  private readonly held = new Set<string>();
  private running = false;

  constructor(element: HTMLElement, onChange: () => void) {
    element.addEventListener('pointerdown', (event) => this.enabled && element.setPointerCapture(event.pointerId));
    element.addEventListener('pointermove', (event) => {
      if (!this.enabled || !event.buttons) return;
      this.angles.y -= event.movementX * RADIANS_A_PIXEL;
      this.angles.x = MathUtils.clamp(this.angles.x - event.movementY * RADIANS_A_PIXEL, -1.5, 1.5);
      this.camera.quaternion.setFromEuler(this.angles);
      onChange();
    });
    addEventListener('keydown', (event) => {
      this.running = event.shiftKey;
      if (!this.enabled || !(event.code in MOVES) || event.ctrlKey || event.metaKey || isTyping(event)) return;
      event.preventDefault();
      this.held.add(event.code);
      onChange();
    });
    addEventListener('keyup', (event) => {
      this.running = event.shiftKey;
      this.held.delete(event.code);
    });
    addEventListener('blur', () => this.held.clear());
  }

  get isWalking(): boolean {
    return this.enabled && this.held.size > 0;
  }

  stand(feet: Vector3, facing: Vector3, eye: number): void {
    this.camera.position.copy(feet).y += eye;
    this.angles.set(-0.05, Math.atan2(-facing.x, -facing.z), 0);
    this.camera.quaternion.setFromEuler(this.angles);
  }

  /** Doors let it through. Going up or down leaves the floor, and passes through anything. */
  step(seconds: number, level: Level, isShown: (batch: Batch) => boolean): void {
    const { eye } = level.header.about;
    const { position } = this.camera;
    const isSolid = (batch: Batch) => isShown(batch) && !batch.look.isMarker && batch.entity.kind !== 'door';
    const move = new Vector3();
    for (const code of this.held) move.add(new Vector3(...MOVES[code]));
    move
      .applyAxisAngle(this.camera.up, this.angles.y)
      .setLength(seconds * eye * BODY[this.running ? 'running' : 'speed']);
    if (move.y) {
      position.add(move);
      return;
    }
    // One axis at a time, so that it slides along a wall.
    for (const part of [new Vector3(move.x, 0, 0), new Vector3(0, 0, move.z)]) {
      const length = part.length();
      const ray = new Ray(position.clone().addScaledVector(DOWN, 0.2 * eye), part.normalize());
      const hit = length ? cast(level, ray, isSolid, length + BODY.radius * eye) : undefined;
      position.addScaledVector(part, hit ? Math.max(0, hit.distance - BODY.radius * eye) : length);
    }
    const knee = position.clone().addScaledVector(DOWN, (1 - BODY.rise) * eye);
    const floor = cast(level, new Ray(knee, DOWN), isSolid, (BODY.rise + BODY.drop) * eye);
    if (floor) position.y = floor.point.y + eye;
  }
}
