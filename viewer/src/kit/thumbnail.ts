// A picture of one piece in the standard pose, with its axes and open sides.
import {
  DirectionalLight,
  Group,
  Mesh,
  NeutralToneMapping,
  PerspectiveCamera,
  Scene,
  Sphere,
  Vector3,
  WebGLRenderer,
} from 'three';
import { sidesOf } from '../level/layout';
import type { Level } from '../level/level';
import type { Piece } from '../level/preview';
import { cornersOf, fit } from '../stage/cameras';
import { DAY, makeEnvironment, TOWARDS_SUN } from '../stage/lighting';
import { AXIS_COLORS, Pen } from '../stage/pen';
import { boxOfPiece, poseOf, WAY_COLOR } from './board';

const ELEVATION = 0.62;

/** One WebGL context draws for every card. */
export class Studio {
  private readonly renderer = new WebGLRenderer({ alpha: true, antialias: true });
  private readonly scene = new Scene();
  private readonly model = new Group();

  constructor() {
    const sun = new DirectionalLight(DAY.sun.color, DAY.sun.intensity);
    sun.position.copy(TOWARDS_SUN);
    this.renderer.toneMapping = NeutralToneMapping;
    this.scene.environment = makeEnvironment();
    this.model.matrixAutoUpdate = false;
    this.scene.add(sun, this.model);
  }

  /** `yaw` is where the camera stands, in radians from the piece's front. */
  draw(canvas: HTMLCanvasElement, level: Level, piece: Piece, yaw: number): void {
    const { entities, about } = level.header;
    const box = boxOfPiece(level, piece);
    const { center, radius } = box.clone().expandByPoint(new Vector3()).getBoundingSphere(new Sphere());
    const alongAxis = (axis: number, share: number) => new Vector3().setComponent(axis, share * radius);
    const outline = [...cornersOf(box), ...[0, 1, 2].map((axis) => alongAxis(axis, 0.6))];
    const camera = new PerspectiveCamera(16, canvas.clientWidth / canvas.clientHeight, radius, 20 * radius);
    fit(camera, outline, center, new Vector3().setFromSphericalCoords(1, Math.PI / 2 - ELEVATION, yaw));

    const pen = new Pen(canvas, camera);
    const { parts } = level.looks.get(piece.entity, entities[piece.entity], about.cell);
    this.model.clear().add(...parts.map(({ geometry, material }) => new Mesh(geometry, material)));
    this.model.matrix.copy(poseOf(piece));
    this.model.matrixWorldNeedsUpdate = true;
    // Twice the size smooths pixel-art textures too.
    const { domElement } = this.renderer;
    if (domElement.width !== 2 * pen.width || domElement.height !== 2 * pen.height) {
      this.renderer.setSize(2 * pen.width, 2 * pen.height, false);
    }
    this.renderer.render(this.scene, camera);
    pen.context.drawImage(domElement, 0, 0, pen.width, pen.height);

    const middle = box.getCenter(new Vector3()).setY(0);
    const half = box.getSize(new Vector3()).multiplyScalar(0.5);
    Object.entries(AXIS_COLORS).forEach(([name, color], axis) => {
      pen.lines([[new Vector3(), alongAxis(axis, 0.4)]], color, 1.5);
      pen.label(alongAxis(axis, 0.49), name, { color, size: 9 });
    });
    pen.dot(new Vector3(), 'white', 2.5);
    for (const { name, x, z } of sidesOf(piece.open)) {
      const at = new Vector3(x, 0, z)
        .multiply(half)
        .add(middle)
        .addScaledVector(new Vector3(x, 0, z), 0.08 * radius);
      pen.label(at, name, { background: WAY_COLOR, size: 9 });
    }
  }
}
