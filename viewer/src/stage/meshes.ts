// Placements as three.js objects.
import {
  BoxGeometry,
  type BufferGeometry,
  DataTexture,
  DoubleSide,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  PlaneGeometry,
  type Side,
  Sphere,
  Vector3,
} from 'three';
import type { Batch, Level, Placement } from '../level/level';
import { averageColor, type Look, shading } from '../level/looks';

const STAND_IN_TEXELS = 512;

/** three.js takes the winding from the object, so mirrored instances go under an object that is itself mirrored. */
function instance(geometry: BufferGeometry, material: Material, matrices: Float32Array, mirrored: boolean) {
  const mesh = new InstancedMesh(geometry, material, 0);
  const values = mirrored ? matrices.map((value, index) => (index % 4 ? value : -value)) : matrices;
  mesh.instanceMatrix = new InstancedBufferAttribute(values, 16);
  mesh.count = matrices.length / 16;
  mesh.scale.x = mirrored ? -1 : 1;
  return mesh;
}

const blanks = new Map<Side, Material>();

/** A white material for instances that bring their own colours. */
function blank({ side }: Material): Material {
  const material = blanks.get(side) ?? new MeshLambertMaterial({ side, shadowSide: DoubleSide, flatShading: true });
  blanks.set(side, material);
  return material;
}

export function meshesOfBatch(level: Level, batch: Batch, plain: boolean, colors?: Float32Array): InstancedMesh[] {
  const matrices = level.matrices.subarray(16 * batch.first, 16 * (batch.first + batch.count));
  const own = colors?.subarray(3 * batch.first, 3 * (batch.first + batch.count));
  return batch.look.parts.map(({ geometry, material }) => {
    const mesh = instance(geometry, colors ? blank(material) : shading(material, plain), matrices, batch.mirrored);
    if (own) mesh.instanceColor = new InstancedBufferAttribute(own, 3);
    mesh.boundingSphere = batch.box.getBoundingSphere(new Sphere());
    mesh.boundingSphere.center.x *= mesh.scale.x;
    mesh.receiveShadow = true;
    mesh.castShadow = !batch.look.isMarker && material.opacity > 0.9;
    return mesh;
  });
}

/** Frees instance buffers, and leaves shared geometry and materials. */
export function release(root: Object3D): void {
  root.traverse((object) => object instanceof InstancedMesh && object.dispose());
  root.clear();
}

const tints = new Map<string, Material>();

function tint(color: string, opacity: number): Material {
  const settings = { transparent: true, depthWrite: false, polygonOffset: true, polygonOffsetUnits: -8 };
  const name = `${color} ${opacity}`;
  const material = tints.get(name) ?? new MeshBasicMaterial({ color, opacity, polygonOffsetFactor: -1, ...settings });
  tints.set(name, material);
  return material;
}

function group(meshes: InstancedMesh[]): Group {
  const result = new Group();
  for (const mesh of meshes) result.add(Object.assign(mesh, { frustumCulled: false }));
  return result;
}

const pack = (matrices: Matrix4[]) => new Float32Array(matrices.flatMap((matrix) => matrix.elements));

/** A coat of colour over placements. */
export function coat(placements: Placement[], color: string, opacity: number): Group {
  const meshes = [false, true].flatMap((mirrored) => {
    const byLook = new Map<Look, Matrix4[]>();
    for (const { look, matrix } of placements.filter((placement) => placement.mirrored === mirrored)) {
      if (!byLook.get(look)?.push(matrix)) byLook.set(look, [matrix]);
    }
    return [...byLook].flatMap(([look, matrices]) =>
      look.parts.map(({ geometry }) => instance(geometry, tint(color, opacity), pack(matrices), mirrored)),
    );
  });
  return group(meshes);
}

const cube = new BoxGeometry();

/** Boxes where placements used to be. Their meshes may be gone. */
export function ghosts(placements: Placement[], color: string, opacity: number): Group {
  const matrices = placements.map(({ look: { box }, matrix, mirrored }) => {
    const size = box.getSize(new Vector3()).addScalar(0.01);
    size.x *= mirrored ? -1 : 1;
    return new Matrix4().makeTranslation(box.getCenter(new Vector3())).scale(size).premultiply(matrix);
  });
  return group([instance(cube, tint(color, opacity), pack(matrices), false)]);
}

/** A level rectangle with a texel for each of `width` by `depth` squares, in reading order. */
export function carpet<Paint extends MeshBasicMaterial | MeshLambertMaterial>(
  texels: Uint8Array,
  width: number,
  square: number,
  corner: Vector3,
  material: Paint,
): Mesh<PlaneGeometry, Paint> {
  const depth = texels.length / 4 / width;
  material.map = Object.assign(new DataTexture(texels, width, depth), { needsUpdate: true });
  material.map.repeat.y = -1;
  material.map.offset.y = 1;
  const geometry = new PlaneGeometry(width * square, depth * square).rotateX(-Math.PI / 2);
  geometry.translate(corner.x + (width * square) / 2, corner.y, corner.z + (depth * square) / 2);
  return new Mesh(geometry, material);
}

export function releaseCarpet({ geometry, material }: ReturnType<typeof carpet>): void {
  for (const each of [geometry, material, material.map]) each?.dispose();
}

/** The level from above, a dot for each placement: what shows in the distance while a huge level moves. */
export function standIn(level: Level, batches: Batch[], colors?: Float32Array): ReturnType<typeof carpet> {
  const { box, matrices } = level;
  const size = box.getSize(new Vector3());
  const texelsAcross = Math.min(STAND_IN_TEXELS, Math.sqrt(level.count) / 2);
  const square = Math.max(size.x, size.z) / texelsAcross;
  const [width, depth] = [size.x, size.z].map((metres) => Math.floor(metres / square) + 1);
  const texels = new Uint8Array(4 * width * depth);
  for (const { first, count, look } of batches) {
    const color = [...averageColor(look), 1].map((value) => 255 * value);
    for (let at = 16 * first; at < 16 * (first + count); at += 16) {
      const [x, z] = [(matrices[at + 12] - box.min.x) / square, (matrices[at + 14] - box.min.z) / square];
      if (x < 0 || x >= width || z < 0 || z >= depth) continue;
      const texel = 4 * (Math.floor(z) * width + Math.floor(x));
      for (let part = 0; colors && part < 3; part++) color[part] = 255 * colors[(3 * at) / 16 + part];
      const share = texels[texel + 3] ? 0.5 : 1;
      for (let part = 0; part < 4; part++) texels[texel + part] += share * (color[part] - texels[texel + part]);
    }
  }
  const mesh = carpet(texels, width, square, box.min, new MeshLambertMaterial({ alphaTest: 0.5, depthWrite: false }));
  mesh.renderOrder = -1;
  return mesh;
}
