// Runs Godot 3, and reads Godot 4's text resources without it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Matrix4, Vector3 } from 'three';
import { filesBelow } from '../cook.mjs';

// Makes the folder a project and imports its assets. The editor never quits by itself, so it is ended when they are done.
export async function importProject(folder) {
  fs.writeFileSync(path.join(folder, 'project.godot'), 'config_version=4\n');
  const count = filesBelow(folder, /\.(glb|gltf|png|jpg)$/).length;
  const editor = spawn('godot3-server', ['--path', folder, '-e'], { stdio: 'ignore' });
  const ended = once(editor, 'exit');
  try {
    for (let waited = 0; filesBelow(folder, /\.md5$/).length < count; waited++) {
      assert.ok(waited < 600, 'Godot did not import the assets in a minute');
      await setTimeout(100);
    }
  } finally {
    editor.kill('SIGKILL');
    await ended;
  }
}

const numbersIn = (text) => text.split(',').map(Number);
const field = (text, pattern) => new RegExp(pattern).exec(text)?.[1];
const sectionsOf = (file) => fs.readFileSync(file, 'utf8').split(/\n(?=\[\w+[ \]])/);

function fromOctahedron(u, v) {
  const direction = new Vector3(u * 2 - 1, v * 2 - 1, 0);
  direction.z = 1 - Math.abs(direction.x) - Math.abs(direction.y);
  const fold = Math.max(-direction.z, 0);
  return direction.sub(new Vector3(direction.x >= 0 ? fold : -fold, direction.y >= 0 ? fold : -fold, 0)).normalize();
}

// The corners of an ArrayMesh of one surface.
function cornersOf(file) {
  const text = fs.readFileSync(file, 'utf8');
  const bytes = (name) => Uint8Array.from(numbersIn(field(text, `"${name}":PackedByteArray\\((.*?)\\)`))).buffer;
  const [count, vertices] = [Number(field(text, '"vertex_count":(\\d+)')), bytes('vertex_data')];
  assert.equal(vertices.byteLength, count * 20);
  assert.equal(bytes('attribute_data').byteLength, count * 8);
  const [positions, words] = [new Float32Array(vertices, 0, count * 3), new Uint16Array(vertices, count * 12)];
  return [...new Uint16Array(bytes('index_data'))].map((i) => ({
    position: new Vector3().fromArray(positions, i * 3),
    normal: fromOctahedron(words[i * 4] / 65535, words[i * 4 + 1] / 65535),
  }));
}

// Each MultiMesh instance of a Godot 4 scene whose MultiMeshes have custom data: its key, that data and its triangles.
export function instancesInGodot4(file) {
  const sections = sectionsOf(file);
  const resource = (kind, id) => sections.find((text) => new RegExp(`^\\[${kind}_resource .* id="${id}"\\]`).test(text));
  return sections.filter((text) => text.includes('type="MultiMeshInstance3D"')).flatMap((node) => {
    const multimesh = resource('sub', field(node, 'SubResource\\("(\\d+)"\\)'));
    assert.match(multimesh, /transform_format = 1\nuse_custom_data = true\ninstance_count = \d+\nmesh = /);
    const mesh = JSON.parse(field(resource('ext', field(multimesh, 'ExtResource\\("(\\d+)"\\)')), 'path=(".*") id'));
    const [corners, buffer] = [cornersOf(path.join(path.dirname(file), mesh)), numbersIn(field(multimesh, 'Array\\((.*)\\)'))];
    const own = numbersIn(field(node, 'Transform3D\\((.*)\\)') ?? '1,0,0,0,1,0,0,0,1,0,0,0');
    const parent = new Matrix4().set(...[0, 1, 2].flatMap((row) => [...own.slice(row * 3, row * 3 + 3), own[9 + row]]), 0, 0, 0, 1);
    return JSON.parse(`[${field(node, 'PackedStringArray\\((.*?)\\)')}]`).map((key, i) => {
      const world = new Matrix4().set(...buffer.slice(i * 16, i * 16 + 12), 0, 0, 0, 1).premultiply(parent);
      const forNormals = world.clone().invert().transpose();
      const placed = corners.map(({ position, normal }) => ({
        position: position.clone().applyMatrix4(world),
        normal: normal.clone().transformDirection(forNormals),
      }));
      const order = parent.determinant() < 0 ? [0, 1, 2] : [0, 2, 1];
      const triangles = Array.from({ length: placed.length / 3 }, (_, first) => order.map((corner) => placed[first * 3 + corner]));
      return { key, custom: buffer.slice(i * 16 + 12, i * 16 + 16), triangles };
    });
  });
}
