// What a level file and the kit's own models say that Godot must draw, light and collide with.
import assert from 'node:assert/strict';
import path from 'node:path';
import { Box3, Matrix3, Matrix4, Ray, Triangle, Vector3 } from 'three';
import { assertNear, assertSameTriangles, load, placementsInLevel, trianglesOf } from '../../read-back.mjs';
import { readJson } from './project.mjs';

const threes = (list) => Array.from({ length: list.length / 3 }, (_, i) => list.slice(i * 3, i * 3 + 3));

function cornersOf({ indices, positions, normals }) {
  const vectorAt = (values, index) => (values ? new Vector3().fromArray(values, index * 3) : new Vector3());
  return threes(indices.map((index) => ({ position: vectorAt(positions, index), normal: vectorAt(normals, index) })));
}

// The meshes of these nodes, without those of their children.
function trianglesOfNodes({ scene, parser }, nodes) {
  const draws = [];
  scene.traverse((object) => {
    const node = parser.associations.get(object)?.nodes ?? parser.associations.get(object.parent)?.nodes;
    if (object.isMesh && nodes.includes(node)) draws.push({ object, matrix: object.matrixWorld, flipped: object.matrixWorld.determinant() < 0 });
  });
  return trianglesOf(draws);
}

function solidsOf(entity, triangles) {
  const bare = (list) => list.map((corners) => new Triangle(...corners.map(({ position }) => position)));
  if (!(entity.bind?.godot?.collision ?? entity.collision !== 'none') || /\.tscn$/.test(entity.bind?.godot)) return [];
  if (entity.collision === 'triangles' || !entity.hulls?.length) return [{ triangles: bare(triangles) }];
  return entity.hulls.map((hull) => ({ triangles: bare(cornersOf(hull)), convex: hull.convex }));
}

// Bent pieces of one rule, source and data are one placement for each square of 64 m, which has the least of their keys.
function joinBent(placements) {
  const groups = new Map();
  for (const piece of placements.filter(({ model }) => model.source)) {
    const square = [12, 14].map((at) => Math.floor(piece.matrix.elements[at] / 64));
    const name = JSON.stringify([piece.rule, piece.model.source, piece.data, square]);
    groups.set(name, [...(groups.get(name) ?? []), piece]);
  }
  const joined = [...groups.values()].map((pieces) => {
    const pivots = new Box3().setFromPoints(pieces.map(({ matrix }) => new Vector3().setFromMatrixPosition(matrix)));
    const matrix = new Matrix4().makeTranslation(...pivots.getCenter(new Vector3()));
    const within = (piece) => matrix.clone().invert().multiply(piece.matrix);
    const solid = pieces.flatMap((piece) =>
      piece.model.solids.flatMap(({ triangles }) => triangles.map(({ a, b, c }) => new Triangle(...[a, b, c].map((corner) => corner.clone().applyMatrix4(within(piece)))))));
    const triangles = pieces.flatMap((piece) => placed(piece.model.triangles, within(piece)));
    const model = { ...pieces[0].model, triangles, solids: solid.length ? [{ triangles: solid }] : [] };
    const box = pieces.reduce((all, piece) => all.union(piece.box), new Box3());
    return { ...pieces[0], key: pieces.map(({ key }) => key).sort()[0], entity: model.source, matrix, model, box };
  });
  return [...placements.filter(({ model }) => !model.source), ...joined];
}

// The placements of level files, in the world. Each has a `model`: its entity, with `triangles` and `solids`.
export async function expectedIn(...files) {
  const placements = [];
  for (const file of files) {
    const level = readJson(file);
    const [models, origin] = [{}, new Matrix4().makeTranslation(...level.space.origin)];
    for (const name of new Set(level.batches.map(({ entity }) => entity))) {
      const entity = level.entities[name];
      const source = entity.mesh && (await load(path.resolve(path.dirname(file), entity.mesh)));
      const triangles = source ? trianglesOfNodes(source, entity.mesh_nodes) : entity.surface ? cornersOf(entity.surface) : [];
      const solids = solidsOf(entity, triangles);
      const box = new Box3();
      for (const { a, b, c } of solids.flatMap((solid) => solid.triangles)) box.expandByPoint(a).expandByPoint(b).expandByPoint(c);
      models[name] = { ...entity, triangles, solids, box };
    }
    for (const placement of placementsInLevel(level)) {
      const [matrix, model] = [placement.matrix.premultiply(origin), models[placement.entity]];
      placements.push({ ...placement, model, box: model.box.clone().applyMatrix4(matrix).expandByScalar(0.01) });
    }
  }
  return joinBent(placements);
}

function placed(triangles, matrix, reversed) {
  const forNormals = new Matrix3().getNormalMatrix(matrix);
  const place = ({ position, normal }) => ({ position: position.clone().applyMatrix4(matrix), normal: normal.clone().applyNormalMatrix(forNormals) });
  return triangles.map((corners) => (reversed ? corners.toReversed() : corners).map(place));
}

// Godot's fronts wind clockwise, unless their node is mirrored.
function drawnBy({ draws }, meshes) {
  return draws.flatMap(({ mesh, matrix, flipped }) => {
    const { positions, normals } = meshes[mesh];
    const corners = positions.map((position, i) => ({ position: new Vector3(...position), normal: new Vector3(...normals[i]) }));
    return placed(threes(corners), new Matrix4().fromArray(matrix), !flipped);
  });
}

function assertLight({ lights }, { model: { light, color }, matrix, key }) {
  assert.deepEqual(lights.map((each) => each.class), light ? [{ point: 'OmniLight3D', spot: 'SpotLight3D', directional: 'DirectionalLight3D' }[light.type]] : []);
  if (!light) return;
  const [found] = lights;
  assertNear(found.position, new Vector3().setFromMatrixPosition(matrix).toArray(), `the position of the light ${key}`);
  assertNear([...found.color, found.energy * Math.PI], [...color.slice(0, 3), light.intensity], `the light ${key}`);
  assert.equal(found.shadows, light.shadows);
  if (light.type !== 'point') assertNear(found.direction, new Vector3(0, 0, -1).transformDirection(matrix).toArray(), `the direction of ${key}`);
  if (light.type === 'spot') assertNear([found.cone], [light.outer_cone], `the cone of ${key}`);
  if (light.type !== 'directional') assertNear([found.range, found.attenuation], [light.range || Math.sqrt(light.intensity / 0.05), 2], `the range of ${key}`);
}

// Compares every placement with what contents.gd found. Triangles are compared for the first that draws some meshes in
// some way, and the others must hold those meshes as that one does.
export function assertContents({ placements, meshes }, expected) {
  const byKey = new Map(placements.map((placement) => [placement.key, placement]));
  assert.equal(placements.length, expected.length);
  const firsts = new Map();
  for (const placement of expected) {
    const { key, entity, rule, data, matrix, model } = placement;
    const [found, what, mirrored] = [byKey.get(key), `${entity} ${key}`, matrix.determinant() < 0];
    assert.deepEqual([found?.entity, found?.rule, Object.keys(found?.data ?? {})], [entity, rule, Object.keys(data)], what);
    assertNear(Object.values(found.data), Object.values(data), `the data of ${what}`);
    // A light's node ignores its scale.
    if (found.matrix && !model.light) assertNear(found.matrix, matrix.elements, what);
    assertLight(found, placement);
    if (typeof model.bind?.godot === 'string') continue;
    const way = JSON.stringify([entity, mirrored, found.draws.map(({ mesh, flipped }) => [mesh, flipped])]);
    if (!firsts.has(way)) {
      assertSameTriangles(drawnBy(found, meshes), placed(model.triangles, matrix, mirrored), what);
      firsts.set(way, found.draws.map((draw) => matrix.clone().invert().multiply(new Matrix4().fromArray(draw.matrix))));
    }
    firsts.get(way).forEach((within, i) => assertNear(found.draws[i].matrix, matrix.clone().multiply(within).elements, what));
  }
}

// Each crossing of a solid, nearest first. A ray that starts inside a convex one leaves it freely.
function crossings(placements, from, to) {
  const [hits, point] = [[], new Vector3()];
  for (const { key, matrix, model } of placements) {
    const inverse = matrix.clone().invert();
    const ray = new Ray(from.clone().applyMatrix4(inverse)).lookAt(to.clone().applyMatrix4(inverse));
    const span = to.clone().applyMatrix4(inverse).sub(ray.origin);
    for (const { triangles, convex } of model.solids) {
      for (const { a, b, c } of triangles) {
        if (!ray.intersectTriangle(a, b, c, Boolean(convex), point)) continue;
        // Godot's own physics takes a ray to be parallel to a triangle where this volume is under 1e-5.
        const isTiny = !convex && Math.abs(b.clone().sub(a).cross(c.clone().sub(a)).dot(span)) < 2e-5;
        hits.push({ key, isTiny, distance: point.applyMatrix4(matrix).distanceTo(from) });
      }
    }
  }
  return hits.filter(({ distance }) => distance <= from.distanceTo(to)).sort((a, b) => a.distance - b.distance);
}

const TOLERANCE = 0.003;
const NUDGES = [0, 1, 2].flatMap((axis) => [-1, 1].map((sign) => new Vector3().setComponent(axis, sign * 0.001)));

// Rays through the faces of about `count` placements, of every entity, mirrored and not. They go through what is only
// drawn as well, which must let them pass. Those that graze an edge are left out, as rounding decides them.
export function raysAt(placements, count) {
  const kinds = new Set();
  const chosen = placements.filter(({ entity, matrix }, i) => {
    const kind = `${matrix.determinant() < 0} ${entity}`;
    return (!kinds.has(kind) && kinds.add(kind)) || i % Math.ceil(placements.length / count) === 0;
  });
  const each = Math.min(Math.ceil(count / chosen.length), 8);
  return chosen.flatMap(({ matrix, model }, number) => {
    const drawn = model.triangles.map((corners) => new Triangle(...corners.map(({ position }) => position)));
    return [drawn, ...model.solids.map(({ triangles }) => triangles)].flatMap((all) => {
      const large = all.filter((triangle) => triangle.getArea() > 0.002);
      return Array.from({ length: Math.min(each, large.length) }, (_, i) => {
        const triangle = large[(number * 31 + i) % large.length];
        const [a, b, c] = [triangle.a, triangle.b, triangle.c].map((corner) => corner.clone().applyMatrix4(matrix));
        const aim = a.clone().multiplyScalar(0.41).addScaledVector(b, 0.33).addScaledVector(c, 0.26);
        const out = new Triangle(a, b, c).getNormal(new Vector3()).multiplyScalar(Math.sign(matrix.determinant()));
        const [from, to] = [0.173, -0.137].map((reach) => aim.clone().addScaledVector(out, reach));
        const reach = new Box3().setFromPoints([from, to]);
        const near = placements.filter(({ box }) => box.intersectsBox(reach));
        const hits = crossings(near, from, to);
        const distance = hits[0]?.distance ?? -1;
        const agrees = (nudge) => Math.abs((crossings(near, from.clone().add(nudge), to.clone().add(nudge))[0]?.distance ?? -1) - distance) < TOLERANCE;
        const keys = hits.filter((hit) => hit.distance < distance + TOLERANCE).map(({ key }) => key);
        return !hits[0]?.isTiny && NUDGES.every(agrees) ? [{ ends: [...from, ...to], distance, keys }] : [];
      }).flat();
    });
  });
}

// `keys` lists the placements that a ray may hit, and is empty if it must miss.
export function assertHits(found, rays, what, tolerance = TOLERANCE) {
  assert.equal(found.length, rays.length);
  const wrong = rays.map((ray, i) => ({ ...ray, hit: found[i] })).filter(({ distance, keys, hit }) =>
    hit ? !keys.includes(hit.key) || Math.abs(hit.distance - distance) > tolerance : keys.length);
  assert.ok(!wrong.length, `${what}: ${wrong.length} of ${rays.length} are wrong, such as ${JSON.stringify(wrong.slice(0, 3))}`);
}
