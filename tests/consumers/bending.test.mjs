// Bent pieces in each format, against the triangles of the level file.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { Box3, Matrix4, Vector3 } from 'three';
import { assertValid, filesBelow, scratchFolder } from './cook.mjs';
import { cookTree } from './game-mesh.mjs';
import { assertSameTriangles, drawsBelow, load, placementsInLevel, trianglesOf } from './read-back.mjs';

const TREE = { kind: 'wall', lods: [{ distance: 20 }, { distance: 50 }], cull_distance: 80, collision: 'hulls', materials: { bark: '#336699' } };
const HEDGE = {
  shapes: {
    land: { terrain: 'noise', noise: 60, bounds: [[-40, -40], [40, 40]], height: [0, 12] },
    ring: { circle: 20 },
  },
  rules: { hedge: { on: 'path', shape: 'ring', pattern: '<tree>', bend: true } },
};

const bare = (triangles) => triangles.map((corners) => corners.map(({ position }) => ({ position, normal: new Vector3() })));
const drawnIn = async (file, matrix) => bare(trianglesOf(drawsBelow((await load(file)).scene), matrix));

function cookHedge(context, name, ...options) {
  const folder = scratchFolder(context);
  const [json, file] = ['level.json', name].map((each) => path.join(folder, each));
  const strew = cookTree(folder, TREE, HEDGE, '-o', json, '-o', file, ...options);
  const level = JSON.parse(fs.readFileSync(json, 'utf8'));
  const placed = (pick) => placementsInLevel(level).flatMap(({ entity, matrix }) => {
    const { indices, positions } = pick(level.entities[entity]);
    const corners = indices.map((index) => ({ position: new Vector3().fromArray(positions, 3 * index).applyMatrix4(matrix) }));
    return bare(Array.from({ length: corners.length / 3 }, (_, i) => corners.slice(3 * i, 3 * i + 3)));
  });
  assert.ok(level.count > 50);
  return { folder, file, strew, level, triangles: placed(({ surface }) => surface), hulls: placed(({ hulls }) => hulls[0]) };
}

for (const options of [[], ['--instanced'], ['--merge'], ['--lods']])
  test(['glTF', ...options, 'has the bent triangles and one material'].join(' '), async (context) => {
    const { file, level, triangles } = cookHedge(context, 'level.glb', ...options);
    await assertValid(file);
    assertSameTriangles(await drawnIn(file), triangles, file);
    const { materials, meshes } = (await load(file)).parser.json;
    assert.deepEqual(materials.map(({ name, pbrMetallicRoughness }) => [name, pbrMetallicRoughness.baseColorFactor.length]), [['bark', 4]]);
    assert.equal(meshes.length, { '--merge': 4, '--lods': 3 * level.count }[options[0]] ?? level.count);
  });

test('a .strew joins the pieces of each square, with their detail levels and hulls', async (context) => {
  const { folder, strew, triangles, hulls } = cookHedge(context, 'level.csv');
  const bytes = fs.readFileSync(path.join(folder, strew.buffer));
  const found = { best: [], last: [], hulls: [] };
  for (const { glb, lod_glbs, hulls_glb, offset, entity } of strew.joined.batches) {
    const matrix = new Matrix4().makeTranslation(...[0, 4, 8].map((at) => bytes.readFloatLE(offset + 32 + at)));
    for (const [name, file] of Object.entries({ best: glb, last: lod_glbs[1], hulls: hulls_glb })) {
      await assertValid(path.join(folder, file));
      found[name].push(...(await drawnIn(path.join(folder, file), matrix)));
    }
    assert.ok(strew.joined.entities[entity].lods[0].distance > 20 && strew.joined.entities[entity].cull_distance > 80);
  }
  assertSameTriangles(found.best, triangles, 'the joined meshes');
  assertSameTriangles(found.hulls, hulls, 'the joined hulls');
  const [best, last] = [found.best, found.last].map((all) => new Box3().setFromPoints(all.flat().map(({ position }) => position)));
  assert.ok(found.last.length < found.best.length && best.containsBox(last.expandByScalar(-0.1)) && last.max.x > 20);
  assert.ok(strew.joined.batches.length <= 8 && strew.batches.every(({ glb, entity }) => !glb && !strew.entities[entity].surface));
  assert.equal(new Set(Object.values(strew.slots).flat().map(({ material }) => material)).size, 1);
});

test('USD and Godot have each material once', (context) => {
  const { file, level } = cookHedge(context, 'level.usda');
  const count = (text, pattern) => text.match(pattern).length;
  assert.equal(count(fs.readFileSync(file, 'utf8'), /def Material /g), 1);
  assert.equal(count(fs.readFileSync(file, 'utf8'), /def Mesh "mesh__0"/g), 3 * level.count);
  const folder = path.join(cookHedge(context, 'level.tscn').folder, 'level_godot');
  const [material, ...others] = filesBelow(folder, /^material-/);
  const meshes = filesBelow(folder, /\.tres$/).map((each) => fs.readFileSync(each, 'utf8')).filter((text) => text.includes('"ArrayMesh"'));
  assert.deepEqual([others, meshes.length], [[], 4 * 3]);
  assert.ok(meshes.every((text) => text.includes(path.basename(material)) && !text.includes('sub_resource')));
});
