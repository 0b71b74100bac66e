// One lopsided piece, placed in every pose, and where its triangles must then be.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Vector3 } from 'three';
import { strew } from './cook.mjs';
import { drawsBelow, load, placementsInLevel, trianglesOf } from './read-back.mjs';

export const HINGE = [1, 0.25, 0.5];
export const LABEL = 'a "label", \\ with\nlines';
export const LAMP = { type: 'spot', intensity: 20, range: 8, inner_cone: 15, outer_cone: 30, shadows: true };

const POSES = {
  moved: { offset: [0.5, 1, -0.25] },
  turned: { rotate: [20, 50, -35] },
  stretched: { yaw: 30, scale: [1.5, 0.75, 0.5] },
  mirrored: { rotate: [-15, 70, 40], scale: [1, 2, -0.5] },
};
// Four are instanced, then four are actors.
const NAMES = ['=1+1', 'two words, "quoted"', 'стена 壁', '../CON', 'Door', 'door', "@it's", '</x> ]\\'];
const ONE_PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

// A tetrahedron with no symmetry, and a smaller one that hangs from it on a hinge.
function writePiece(folder) {
  const positions = [0, 0, 0, 1, 0, 0, 0, 2, 0, 0.25, 0.5, 0.75];
  const normals = [-0.6, -0.8, 0, 1, 0, 0, 0, 0.8, -0.6, 0, 0, 1];
  const floats = new Float32Array([...positions, ...normals, 0, 0, 1, 0, 0, 1, 1, 1]);
  const data = Buffer.concat([floats, new Uint16Array([0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3])].map((each) => Buffer.from(each.buffer)));
  const gltf = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [
      { name: 'frame', mesh: 0, children: [1] },
      { name: 'leaf', mesh: 0, translation: HINGE, rotation: [0, 0.6, 0, 0.8], scale: [0.5, 0.5, 0.5] },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 }, indices: 3, material: 0 }] }],
    materials: [{ name: 'paint "red"', pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
    textures: [{ source: 0 }],
    images: [{ uri: `data:image/png;base64,${ONE_PIXEL}` }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 4, type: 'VEC3', min: [0, 0, 0], max: [1, 2, 0.75] },
      { bufferView: 0, byteOffset: 48, componentType: 5126, count: 4, type: 'VEC3' },
      { bufferView: 0, byteOffset: 96, componentType: 5126, count: 4, type: 'VEC2' },
      { bufferView: 0, byteOffset: 128, componentType: 5123, count: 12, type: 'SCALAR' },
    ],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length, uri: `data:application/octet-stream;base64,${data.toString('base64')}` }],
  };
  const file = path.join(folder, 'piece.gltf');
  fs.writeFileSync(file, JSON.stringify(gltf));
  return file;
}

function writeRuleset(folder, extra) {
  const entities = { lamp: { kind: 'light', color: '#ff8000', ...LAMP } };
  const rules = { lamps: { on: 'floor', place: 'lamp', at: ['0,0'], offset: [0, 3, 0], rotate: [-90, 0, 0], scale: 2 } };
  NAMES.forEach((name, i) => {
    const [pose, variation] = Object.entries(POSES)[i % 4];
    const [properties, bind] = [{ label: LABEL }, { godot: { collision: true } }];
    entities[name] = { mesh: 'piece.gltf', spawn: i < 4 ? 'instanced' : 'actor', properties, bind, ...extra[name] };
    const data = { wear: [0, 1], 'two words': i };
    rules[`${pose} ${name}`] = { on: 'floor', place: name, at: [`${2 * i},0`, `${2 * i + 1},0`], data, ...variation };
  });
  const file = path.join(folder, 'piece.jsonc');
  const layout = { type: 'drawn', map: ['.'.repeat(2 * NAMES.length)] };
  fs.writeFileSync(file, JSON.stringify({ strew: 1, layout, entities, rules }, null, 1));
  return file;
}

// Cooks the piece to `name`. Returns that file, and the level file's placements with their `triangles` and `hinge`.
// `extra` maps entities to more fields.
export async function cookPiece(folder, name, options = [], extra = {}) {
  const [file, json] = [name, 'level.json'].map((each) => path.join(folder, each));
  const draws = drawsBelow((await load(writePiece(folder))).scene);
  const { status, stderr } = strew('cook', writeRuleset(folder, extra), '-o', file, '-o', json, ...options);
  assert.equal(status, 0, stderr);
  const all = placementsInLevel(JSON.parse(fs.readFileSync(json, 'utf8')));
  const placements = all.filter(({ entity }) => entity !== 'lamp').map((placement) => ({
    ...placement,
    actor: NAMES.indexOf(placement.entity) >= 4,
    triangles: trianglesOf(draws, placement.matrix),
    hinge: new Vector3(...HINGE).applyMatrix4(placement.matrix).toArray(),
  }));
  assert.equal(placements.length, 2 * NAMES.length);
  assert.equal(placements.filter(({ matrix }) => matrix.determinant() < 0).length, 4);
  const lamp = all.find(({ entity }) => entity === 'lamp');
  return { file, placements, lamp, triangles: placements.flatMap((each) => each.triangles) };
}
