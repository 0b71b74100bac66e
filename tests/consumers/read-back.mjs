// Loads files with three.js and compares what it would draw with the level file and with the kit's own models.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Matrix3, Matrix4, Quaternion, Texture, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { assertValid, readBeside } from './cook.mjs';

// three.js fetches buffers and decodes images through a browser, which node lacks.
export async function load(file) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register((parser) => {
    const loadEmbedded = parser.loadBuffer.bind(parser);
    parser.loadBuffer = async (index) => {
      const { uri } = parser.json.buffers[index];
      return uri ? readBeside(file, uri).buffer : loadEmbedded(index);
    };
    parser.loadImageSource = async () => new Texture();
    return { name: 'files' };
  });
  globalThis.self ??= globalThis;
  const gltf = await loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, '');
  gltf.scene.updateMatrixWorld(true);
  return gltf;
}

// Each copy of a mesh that is drawn below an object. Renderers take the winding from the node, not from an instance.
export function drawsBelow(root, instance) {
  const draws = [];
  root.traverse((object) => {
    if (!object.geometry) return;
    const copies = !object.isInstancedMesh ? [null] : instance === undefined ? Array(object.count).keys() : [instance];
    for (const copy of copies) {
      const matrix = new Matrix4();
      if (copy !== null) object.getMatrixAt(copy, matrix);
      draws.push({ object, matrix: matrix.premultiply(object.matrixWorld), flipped: object.matrixWorld.determinant() < 0 });
    }
  });
  return draws;
}

async function instancesOf(parser, node, object) {
  const { attributes } = node.extensions.EXT_mesh_gpu_instancing;
  const arrays = {};
  for (const [name, accessor] of Object.entries(attributes)) arrays[name] = await parser.getDependency('accessor', accessor);
  for (const array of Object.values(arrays)) assert.equal(array.count, arrays._KEY.count);
  return Array.from({ length: arrays._KEY.count }, (_, i) => {
    const draws = drawsBelow(object, i);
    const data = Object.entries(node.extras.attributes ?? {}).map(([name, attribute]) => [name, arrays[attribute].getX(i)]);
    const key = [3, 2, 1, 0].map((word) => arrays._KEY.getComponent(i, word).toString(16).padStart(4, '0')).join('');
    assert.equal(draws[0].flipped, draws[0].matrix.determinant() < 0, `${node.name} is drawn inside out`);
    return { key, entity: node.name, rule: node.extras.rule, data: Object.fromEntries(data), matrix: draws[0].matrix, draws };
  });
}

export async function placementsInGltf(file) {
  const { parser, scene } = await load(file);
  const placements = new Map();
  for (const [position, index] of (parser.json.scenes[0].nodes ?? []).entries()) {
    const [node, object] = [parser.json.nodes[index], scene.children[position]];
    const found = node.extensions?.EXT_mesh_gpu_instancing
      ? await instancesOf(parser, node, object)
      : [{ data: {}, ...node.extras, entity: node.name, matrix: object.matrixWorld, draws: drawsBelow(object) }];
    for (const placement of found) {
      assert.ok(!placements.has(placement.key), `the key ${placement.key} is there twice`);
      placements.set(placement.key, placement);
    }
  }
  return placements;
}

export function placementsInLevel(level) {
  return level.batches.flatMap((batch) =>
    batch.keys.map((key, i) => ({
      key,
      entity: batch.entity,
      rule: batch.rule,
      data: Object.fromEntries(Object.entries(batch.data ?? {}).map(([name, values]) => [name, values[i]])),
      matrix: new Matrix4().compose(
        new Vector3().fromArray(batch.translations, i * 3),
        new Quaternion().fromArray(batch.rotations, i * 4),
        new Vector3().fromArray(batch.scales, i * 3),
      ),
    })),
  );
}

export function assertNear(actual, expected, what) {
  const near = expected.every((value, i) => Math.abs(actual[i] - value) <= 1e-4 + 1e-6 * Math.abs(value));
  if (!near) assert.fail(`${what}: ${actual} is not ${expected}`);
}

// Corners in world space, in the order that faces the viewer. `transform` places the draws as a parent node would.
export function trianglesOf(draws, transform = new Matrix4()) {
  const triangles = [];
  for (const { object, matrix, flipped } of draws.filter((draw) => draw.object.isMesh)) {
    const { index, attributes } = object.geometry;
    const world = transform.clone().multiply(matrix);
    const normalMatrix = new Matrix3().getNormalMatrix(world);
    const cornerAt = (position) => {
      const vertex = index ? index.getX(position) : position;
      const normal = new Vector3();
      if (attributes.normal) normal.fromBufferAttribute(attributes.normal, vertex).applyNormalMatrix(normalMatrix);
      return { normal, position: new Vector3().fromBufferAttribute(attributes.position, vertex).applyMatrix4(world) };
    };
    const order = flipped === transform.determinant() < 0 ? [0, 1, 2] : [0, 2, 1];
    for (let first = 0; first + 2 < (index ?? attributes.position).count; first += 3) {
      triangles.push(order.map((corner) => cornerAt(first + corner)));
    }
  }
  return triangles;
}

function ranked(triangles) {
  const rankOf = (corners) => corners.reduce((sum, { position }) => sum + 0.13 * position.x + 0.11 * position.y + 0.09 * position.z, 0);
  return triangles.map((corners) => ({ corners, rank: rankOf(corners) })).sort((a, b) => a.rank - b.rank);
}

// Baking reorders triangles, so each is looked for among those whose rank is near its own.
export function assertSameTriangles(actualTriangles, expectedTriangles, what) {
  const [actual, expected] = [ranked(actualTriangles), ranked(expectedTriangles)];
  const tolerance = 5e-4;
  // A normal of no length has no direction to keep.
  const sameCorner = (a, b) =>
    a.position.distanceTo(b.position) < tolerance && (b.normal.lengthSq() === 0 || a.normal.distanceTo(b.normal) < 0.01);
  const same = (a, b) => [0, 1, 2].some((turn) => a.corners.every((corner, i) => sameCorner(corner, b.corners[(i + turn) % 3])));
  assert.equal(actual.length, expected.length, `${what}: triangles`);
  let start = 0;
  for (const triangle of expected) {
    while (start < actual.length && (!actual[start] || actual[start].rank < triangle.rank - tolerance)) start++;
    let match = start;
    while (match < actual.length && !(actual[match] && same(actual[match], triangle))) match++;
    if (match === actual.length) assert.fail(`${what} lacks the triangle ${JSON.stringify(triangle.corners)}`);
    actual[match] = null;
  }
}

// Checks the result of `cook`: every file is valid, and both GLB forms hold each placement of the level file. `sources`
// maps entities to the model whose triangles they must show.
export async function assertReadsBack({ level, plain, split, instanced }, sources = {}) {
  for (const file of [plain, split, instanced]) await assertValid(file);
  const expected = placementsInLevel(level);
  const forms = [await placementsInGltf(plain), await placementsInGltf(instanced)];
  assert.ok(expected.length > 0);
  for (const form of forms) assert.equal(form.size, expected.length);
  for (const { key, entity, rule, data, matrix } of expected) {
    const source = sources[entity];
    const triangles = source && trianglesOf(drawsBelow((await load(source)).scene), matrix);
    for (const form of forms) {
      const found = form.get(key);
      assert.deepEqual([found?.entity, found?.rule], [entity, rule], key);
      assertNear(found.matrix.elements, matrix.elements, `${entity} ${key}`);
      assertNear(Object.keys(data).map((name) => found.data[name]), Object.values(data), `the data of ${entity} ${key}`);
      if (source) assertSameTriangles(trianglesOf(found.draws), triangles, source);
    }
  }
}
