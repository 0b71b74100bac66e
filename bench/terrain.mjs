// The mesh that the peer scatters on: 256 by 256 quads over a square kilometre, as a .glb with normals.
import { writeFileSync } from "node:fs";

const QUADS = 256;
const SIDE = 1000;
const RELIEF = 2;

function chunk(type, bytes) {
  const padded = Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, type === "JSON" ? " " : 0)]);
  return Buffer.concat([Buffer.from(Uint32Array.of(padded.length).buffer), Buffer.from(type), padded]);
}

export function writeTerrain(path) {
  const [positions, normals, indices] = [[], [], []];
  const step = SIDE / QUADS;
  for (let z = 0; z <= QUADS; z++) {
    for (let x = 0; x <= QUADS; x++) {
      const [across, along] = [x * 0.1, z * 0.13];
      const normal = [(-RELIEF * 0.1 * Math.cos(across) * Math.cos(along)) / step, 1, (RELIEF * 0.13 * Math.sin(across) * Math.sin(along)) / step];
      const corner = z * (QUADS + 1) + x;
      positions.push(x * step - SIDE / 2, RELIEF * Math.sin(across) * Math.cos(along), z * step - SIDE / 2);
      normals.push(...normal.map((part) => part / Math.hypot(...normal)));
      if (x < QUADS && z < QUADS) indices.push(corner, corner + QUADS + 1, corner + 1, corner + 1, corner + QUADS + 1, corner + QUADS + 2);
    }
  }
  const views = [new Float32Array(positions), new Float32Array(normals), new Uint32Array(indices)].map((values) => Buffer.from(values.buffer));
  const vertices = { componentType: 5126, count: positions.length / 3, type: "VEC3" };
  const data = Buffer.concat(views);
  const gltf = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, indices: 2 }] }],
    buffers: [{ byteLength: data.length }],
    bufferViews: views.map((view, index) => ({ buffer: 0, byteOffset: index * views[0].length, byteLength: view.length })),
    accessors: [
      { bufferView: 0, ...vertices, min: [-SIDE / 2, -RELIEF, -SIDE / 2], max: [SIDE / 2, RELIEF, SIDE / 2] },
      { bufferView: 1, ...vertices },
      { bufferView: 2, componentType: 5125, count: indices.length, type: "SCALAR" },
    ],
  };
  const chunks = Buffer.concat([chunk("JSON", Buffer.from(JSON.stringify(gltf))), chunk("BIN\0", data)]);
  writeFileSync(path, Buffer.concat([Buffer.from("glTF"), Buffer.from(Uint32Array.of(2, 12 + chunks.length).buffer), chunks]));
}
