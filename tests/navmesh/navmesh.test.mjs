// Builds Recast navmeshes from the triangles of an exported GLB, and asks them whether the level can be finished.
// STREW_SEEDS sets how many seeds each ruleset gets.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { NavMeshQuery, init } from 'recast-navigation';
import { generateTiledNavMesh } from 'recast-navigation/generators';
import { Box3, Vector3 } from 'three';
import { ROOT, WITHOUT_SHARED, scratchFolder, strew } from '../consumers/cook.mjs';
import { placementsInGltf } from '../consumers/read-back.mjs';

const SEEDS = Number(process.env.STREW_SEEDS ?? 2);
const CROWDED = ['--set', 'rules.junk.density=0.6'];
// Recast rounds every obstacle outwards to whole voxels, which costs a passage up to one on each side. Its agent is
// smaller than Strew's, of radius 0.4, by that and by a voxel for its own rounding of distances.
const VOXEL = 0.05;
const SETTINGS = {
  cs: VOXEL,
  ch: 0.1,
  walkableRadius: 6,
  walkableHeight: 18,
  walkableClimb: 5,
  walkableSlopeAngle: 50,
  tileSize: 160,
  maxEdgeLen: 80,
  detailSampleDist: 20,
  detailSampleMaxError: 2,
};

function buildNavMesh(placements) {
  const [positions, indices, corner] = [[], [], new Vector3()];
  for (const { object, matrix } of placements.flatMap((placement) => placement.draws)) {
    const { index, attributes } = object.geometry;
    const [first, flipped] = [positions.length / 3, matrix.determinant() < 0];
    for (let i = 0; i < attributes.position.count; i++)
      positions.push(...corner.fromBufferAttribute(attributes.position, i).applyMatrix4(matrix));
    for (let i = 0; i < index.count; i++) indices.push(first + index.getX(flipped ? index.count - 1 - i : i));
  }
  const { navMesh, error } = generateTiledNavMesh(positions, indices, SETTINGS);
  assert.ok(navMesh, error);
  return navMesh;
}

// For each cell, whether a path leads to its middle from the entry.
function reachable(placements, layout, cells) {
  const navMesh = buildNavMesh(placements);
  const query = new NavMeshQuery(navMesh, { maxNodes: 65535 });
  const point = ([x, z, tier]) => ({ x: (x + 0.5) * layout.cell, y: tier * layout.height, z: (z + 0.5) * layout.cell });
  const polygon = (cell) => {
    const { nearestRef } = query.findNearestPoly(point(cell), { halfExtents: { x: 0.2, y: 0.4, z: 0.2 } });
    assert.ok(nearestRef, `there is nowhere to stand in ${cell}`);
    return nearestRef;
  };
  const answers = cells.map((cell) => {
    const { polys } = query.findPath(polygon(layout.entry), polygon(cell), point(layout.entry), point(cell), { maxPathPolys: 8192 });
    const arrives = polys.size > 0 && polys.get(polys.size - 1) === polygon(cell);
    polys.destroy();
    return arrives;
  });
  query.destroy();
  navMesh.destroy();
  return answers;
}

async function cookCrowded(context, ruleset, seed) {
  const [glb, json] = ['level.glb', 'level.json'].map((name) => path.join(scratchFolder(context), name));
  const { status, stderr } = strew('cook', path.join(ROOT, ruleset), '--seed', `${seed}`, '-o', glb, '-o', json, ...CROWDED);
  assert.equal(status, 0, stderr);
  const { layout, entities } = JSON.parse(fs.readFileSync(json, 'utf8'));
  const placements = [...(await placementsInGltf(glb)).values()];
  const ofKind = (...kinds) => placements.filter(({ entity }) => kinds.includes(entities[entity].kind));
  const unseen = new Set(ofKind('door', 'key', 'start'));
  return { layout, doors: ofKind('door'), props: ofKind('prop'), fixed: placements.filter((each) => !unseen.has(each)) };
}

await init();

for (const [ruleset, skip] of [['tests/navmesh/greybox.jsonc', false], ['examples/crypt.jsonc', WITHOUT_SHARED]])
  for (let seed = 0; seed < SEEDS; seed++)
    test(`${ruleset}, seed ${seed}: open doors join everything, and each shut one cuts off the exit`, { skip }, async (context) => {
      const { layout, doors, props, fixed } = await cookCrowded(context, ruleset, seed);
      assert.ok(props.length > 100 && layout.tiers.length === 2 && layout.locks.length === 3);
      const upstairs = layout.stairs.map(([, [x, z, tier]], i) => {
        const [east, south] = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] }[layout.stair_directions[i]];
        return [x + east, z + south, tier];
      });
      const goals = [layout.exit, ...upstairs, ...layout.locks.map((lock) => lock.key)];
      assert.deepEqual(reachable(fixed, layout, goals), goals.map(() => true));
      for (const { id, key } of layout.locks) {
        const shut = [...fixed, ...doors.filter((door) => door.data.lock === id)];
        assert.deepEqual(reachable(shut, layout, [key, layout.exit]), [true, false], `with door ${id} shut`);
      }
    });

test('the leaf of a door turns about its edge', { skip: WITHOUT_SHARED }, async (context) => {
  const { doors } = await cookCrowded(context, 'examples/crypt.jsonc', 0);
  assert.equal(doors.length, 3);
  for (const { object, matrix } of doors.map((door) => door.draws[0])) {
    const own = new Box3().setFromBufferAttribute(object.geometry.attributes.position);
    assert.ok(own.min.x > -0.25 && own.max.x > 1.5, 'the origin of its mesh is at one edge');
    const middle = own.getCenter(new Vector3()).applyMatrix4(matrix);
    const [x, z] = [middle.x, middle.z].map((value) => Math.abs((value % 4) - 2));
    assert.ok(Math.min(x, z) < 0.05 && Math.max(x, z) > 1.95, 'shut, it is in the middle of its side');
  }
});
