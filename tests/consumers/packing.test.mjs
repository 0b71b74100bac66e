// --compress, --merge and --simplify, read back by three.js. The Khronos validator cannot see inside compressed data.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Box3, IcosahedronGeometry, Vector3 } from 'three';
import { assertValid, scratchFolder, strew, writeRow } from './cook.mjs';
import { cookPiece } from './piece.mjs';
import { assertNear, assertSameTriangles, drawsBelow, load, placementsInGltf, trianglesOf } from './read-back.mjs';

for (const name of ['level.glb', 'level.gltf'])
  for (const form of [[], ['--instanced'], ['--merge']])
    for (const options of [form, [...form, '--compress']])
      test(`the piece is in place in ${[name, ...options].join(' ')}`, async (context) => {
        const { file, triangles } = await cookPiece(scratchFolder(context), name, options);
        await assertValid(file);
        assertSameTriangles(trianglesOf(drawsBelow((await load(file)).scene)), triangles, name);
      });

function cookField(folder, name, ...options) {
  const [ruleset, file] = ['field.jsonc', name].map((each) => path.join(folder, each));
  const rules = { posts: { on: 'floor', place: 'post', yaw: [0, 360], offset: [[-1, 1], 0, 0], data: { wear: [0, 1] } } };
  const layout = { type: 'maze', cells: [80, 80] };
  fs.writeFileSync(ruleset, JSON.stringify({ strew: 1, layout, entities: { post: { size: [1, 2, 0.5] } }, rules }));
  const { status, stderr } = strew('cook', ruleset, '-o', file, ...options);
  assert.equal(status, 0, stderr);
  return file;
}

test('compression keeps translations, keys and data exactly, in the versions that the extension allows', async (context) => {
  const folder = scratchFolder(context);
  const files = [cookField(folder, 'a.glb', '--instanced'), cookField(folder, 'b.glb', '--instanced', '--compress')];
  const [plain, packed] = await Promise.all(files.map(placementsInGltf));
  assert.equal(packed.size, 6400);
  for (const [key, { matrix, data }] of plain) {
    assert.deepEqual(packed.get(key).matrix.elements.slice(12), matrix.elements.slice(12));
    assert.deepEqual(packed.get(key).data, data);
    assert.ok(packed.get(key).matrix.elements.every((value, i) => Math.abs(value - matrix.elements[i]) < 2e-4));
  }
  assert.ok(fs.statSync(files[1]).size < 0.7 * fs.statSync(files[0]).size);
  const { parser } = await load(files[1]);
  const bytes = new Uint8Array(await parser.getDependency('buffer', 0));
  for (const { byteOffset, mode } of parser.json.bufferViews.map((view) => view.extensions.EXT_meshopt_compression))
    assert.equal(bytes[byteOffset], mode === 'TRIANGLES' ? 0xe1 : 0xa0);
});

test('merging gives a few meshes with 16-bit indices, which keep keys and data', async (context) => {
  const folder = scratchFolder(context);
  const expected = await placementsInGltf(cookField(folder, 'a.glb', '--instanced'));
  const meshes = (await load(cookField(folder, 'b.glb', '--merge'))).scene.children;
  assert.ok(meshes.length > 1 && meshes.length < 40);
  for (const { geometry, userData, matrixWorld } of meshes) {
    assert.ok(geometry.index.array instanceof Uint16Array);
    const each = geometry.attributes.position.count / userData.keys.length;
    userData.keys.forEach((key, i) => {
      const corners = Array.from({ length: each }, (_, j) => new Vector3().fromBufferAttribute(geometry.attributes.position, i * each + j));
      const middle = new Box3().setFromPoints(corners).getCenter(new Vector3()).applyMatrix4(matrixWorld);
      assertNear(middle.toArray(), new Vector3(0, 1, 0).applyMatrix4(expected.get(key).matrix).toArray(), key);
      assert.equal(geometry.attributes._wear.getX(i * each), expected.get(key).data.wear);
      expected.delete(key);
    });
  }
  assert.equal(expected.size, 0);
});

// Faceted, so that every edge is a seam.
function writeBall(folder) {
  const geometry = new IcosahedronGeometry(1, 15);
  geometry.computeVertexNormals();
  const { position, normal } = geometry.attributes;
  const data = Buffer.concat([position, normal].map(({ array }) => Buffer.from(array.buffer)));
  const accessor = { bufferView: 0, componentType: 5126, count: position.count, type: 'VEC3' };
  const gltf = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 } }] }],
    accessors: [accessor, { ...accessor, byteOffset: data.length / 2 }],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length, uri: `data:application/octet-stream;base64,${data.toString('base64')}` }],
  };
  fs.writeFileSync(path.join(folder, 'ball.gltf'), JSON.stringify(gltf));
  return position.count / 3;
}

for (const form of [[], ['--merge']])
  test(`${['--simplify', ...form].join(' ')} keeps the share asked of a ball, and all of a box`, async (context) => {
    const folder = scratchFolder(context);
    const [count, file] = [writeBall(folder), path.join(folder, 'far.glb')];
    const ruleset = writeRow(folder, [{ entity: { mesh: 'ball.gltf' } }, { entity: { size: [1, 2, 3] } }]);
    assert.equal(strew('cook', ruleset, '-o', file, '--simplify', '0.25', ...form).status, 0);
    await assertValid(file);
    const { scene } = await load(file);
    const [ball, box] = ['item0', 'item1'].map((name) => trianglesOf(drawsBelow(scene.getObjectByName(name))));
    assert.ok(ball.length > 0.2 * count && ball.length <= 0.25 * count, `${ball.length} of ${count}`);
    assert.equal(box.length, 12);
    let sound = 0;
    for (const [a, b, c] of ball) {
      const facing = b.position.clone().sub(a.position).cross(c.position.clone().sub(a.position));
      const outwards = a.position.clone().sub(new Vector3(2, 0, 2));
      if (Math.max(facing.angleTo(a.normal), facing.angleTo(outwards)) < 0.3) sound += facing.length() / 2;
    }
    assert.ok(Math.abs(sound / (4 * Math.PI) - 1) < 0.02, `an area of ${sound} faces outwards, with normals to match`);
  });
