// Lines and labels at places in the world, drawn on a flat canvas over the picture.
import { type Camera, Matrix4, type Vector3, Vector4 } from 'three';

export const AXIS_COLORS = { X: '#ff6b6b', Y: '#6fdc7a', Z: '#5aa9ff' };
const FONT = "'Strew Inter', system-ui, sans-serif";
const INK = '#0d1015';

type Spot = [x: number, y: number];

export interface LabelStyle {
  color?: string;
  /** With none, the text is outlined. */
  background?: string;
  size?: number;
  /** Pixels to move it down by. */
  below?: number;
  /** It is left out where it would cover an earlier label. */
  yields?: boolean;
}

/** Whether two points in clip space are out of sight on the same side. */
const isBeyondEdge = (a: Vector4, b: Vector4) =>
  (a.x > a.w && b.x > b.w) || (a.x < -a.w && b.x < -b.w) || (a.y > a.w && b.y > b.w) || (a.y < -a.w && b.y < -b.w);

const clipMatrix = (camera: Camera) =>
  new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);

/** Gives the pixel of a point in a picture of this size, or nothing if it is out of sight. */
export function projector(camera: Camera, width: number, height: number): (point: Vector3) => Spot | undefined {
  const toClip = clipMatrix(camera);
  return (point) => {
    const { x, y, w } = new Vector4(point.x, point.y, point.z, 1).applyMatrix4(toClip);
    const isSeen = Math.max(Math.abs(x), Math.abs(y)) < 1.05 * w;
    return isSeen ? [((1 + x / w) * width) / 2, ((1 - y / w) * height) / 2] : undefined;
  };
}

export class Pen {
  readonly context: CanvasRenderingContext2D;
  readonly width: number;
  readonly height: number;
  readonly spot: ReturnType<typeof projector>;
  private readonly toClip: Matrix4;
  private readonly taken: DOMRect[] = [];

  /** Sizes the canvas to its place in the page, which clears it. */
  constructor(canvas: HTMLCanvasElement, camera: Camera) {
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    canvas.width = Math.round(this.width * devicePixelRatio);
    canvas.height = Math.round(this.height * devicePixelRatio);
    this.context = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.context, { lineJoin: 'round', lineCap: 'round', textAlign: 'center', textBaseline: 'middle' });
    this.toClip = clipMatrix(camera);
    this.spot = projector(camera, this.width, this.height);
  }

  private clip({ x, y, z }: Vector3): Vector4 {
    return new Vector4(x, y, z, 1).applyMatrix4(this.toClip);
  }

  private toSpot({ x, y, w }: Vector4): Spot {
    return [((1 + x / w) * this.width) / 2, ((1 - y / w) * this.height) / 2];
  }

  /** About how many pixels a length on the ground takes at a point. */
  pixels(point: Vector3, length: number): number {
    const [x, y] = this.toSpot(this.clip(point));
    const [alongX, alongZ] = [point.clone().setX(point.x + length), point.clone().setZ(point.z + length)].map((end) =>
      this.toSpot(this.clip(end)),
    );
    return Math.sqrt(Math.abs((alongX[0] - x) * (alongZ[1] - y) - (alongX[1] - y) * (alongZ[0] - x)));
  }

  /** Strokes runs of points, cut off where they pass behind the camera. */
  lines(runs: Iterable<Vector3>[], color: string, width: number, dash: number[] = []): void {
    const nearest = 0.05;
    const path = new Path2D();
    for (const run of runs) {
      let last: Vector4 | undefined;
      for (const point of run) {
        const next = this.clip(point);
        if (last && last.w < nearest !== next.w < nearest) {
          const cut = this.toSpot(last.clone().lerp(next, (nearest - last.w) / (next.w - last.w)));
          path[last.w < nearest ? 'moveTo' : 'lineTo'](...cut);
        }
        if (next.w >= nearest) path[last && !isBeyondEdge(last, next) ? 'lineTo' : 'moveTo'](...this.toSpot(next));
        last = next;
      }
    }
    this.context.setLineDash(dash);
    Object.assign(this.context, { strokeStyle: `${INK}70`, lineWidth: width + 2 }).stroke(path);
    Object.assign(this.context, { strokeStyle: color, lineWidth: width }).stroke(path);
    this.context.setLineDash([]);
  }

  dot(point: Vector3, color: string, radius: number): void {
    const spot = this.spot(point);
    if (!spot) return;
    this.context.beginPath();
    this.context.arc(...spot, radius, 0, 2 * Math.PI);
    Object.assign(this.context, { fillStyle: color }).fill();
    Object.assign(this.context, { strokeStyle: INK, lineWidth: 1 }).stroke();
  }

  label(point: Vector3, text: string, style: LabelStyle = {}): void {
    const spot = this.spot(point);
    if (spot) this.write(spot, text, style);
  }

  write(spot: Spot, text: string, { color, background, size = 11, below = 0, yields }: LabelStyle): void {
    const { context } = this;
    const [x, y] = [spot[0], spot[1] + below];
    context.font = `600 ${size}px ${FONT}`;
    if (background) {
      const height = size + 8;
      const width = Math.max(context.measureText(text).width + 12, height);
      const box = new DOMRect(x - width / 2, y - height / 2, width, height);
      const covers = (other: DOMRect) =>
        box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
      if (yields && this.taken.some(covers)) return;
      this.taken.push(box);
      context.beginPath();
      context.roundRect(box.x, box.y, width, height, 5);
      Object.assign(context, { fillStyle: background }).fill();
    } else {
      Object.assign(context, { strokeStyle: `${INK}c0`, lineWidth: 3 }).strokeText(text, x, y + 0.5);
    }
    Object.assign(context, { fillStyle: color ?? (background ? INK : 'white') }).fillText(text, x, y + 0.5);
  }
}
