// Judges the campus example by its map, which is read and laid flat here without Strew.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT, SHARED, WITHOUT_SHARED, scratchFolder, strew } from './cook.mjs';

const STOREY = 3.2;
const USUAL_LEVELS = 2;
const TOLERANCE = 0.05;

// By the lengths that a degree has on WGS 84 at the origin, with x east and z south.
function flattener([longitude, latitude]) {
  const [radian, eccentricitySquared] = [Math.PI / 180, 0.00669438];
  const bulge = 1 - eccentricitySquared * Math.sin(latitude * radian) ** 2;
  const degree = (6378137 * radian) / Math.sqrt(bulge);
  return ([east, north]) => [
    (east - longitude) * degree * Math.cos(latitude * radian),
    ((latitude - north) * degree * (1 - eccentricitySquared)) / bulge,
  ];
}

// Each with the way that it faces, which is out of its building.
function sidesOf({ geometry, properties }, flatten) {
  return geometry.coordinates.flatMap((positions, index) => {
    const ring = positions.map(flatten);
    const area = ring.slice(1).reduce((sum, [x, z], at) => sum + ring[at][0] * z - ring[at][1] * x, 0);
    const sign = Math.sign(area) * (index ? -1 : 1);
    return ring.slice(1).map((end, at) => {
      const [x, z] = [0, 1].map((axis) => end[axis] - ring[at][axis]);
      const length = Math.hypot(x, z);
      const along = [x / length, z / length];
      return { id: properties['@id'], start: ring[at], along, front: [sign * along[1], -sign * along[0]], length };
    });
  });
}

const dot = (a, b) => a[0] * b[0] + a[1] * b[1];

function standsOn({ spot, front }, side, facing = 1) {
  const way = [spot[0] - side.start[0], spot[1] - side.start[1]];
  const isAlong = dot(way, side.along) > -TOLERANCE && dot(way, side.along) < side.length + TOLERANCE;
  return isAlong && Math.abs(dot(way, side.front)) < TOLERANCE && facing * dot(front, side.front) > 0.9;
}

function piecesOf(level, entity) {
  return level.batches
    .filter((batch) => batch.entity === entity)
    .flatMap(({ keys, translations, rotations }) =>
      keys.map((_, row) => {
        const [x, y, z] = translations.slice(3 * row, 3 * row + 3);
        const yaw = 2 * Math.atan2(rotations[4 * row + 1], rotations[4 * row + 3]);
        return { spot: [x, z], storey: Math.round(y / STOREY), front: [Math.sin(yaw), Math.cos(yaw)] };
      }),
    );
}

// Cooks the example from a map, and returns the ids of the buildings that have a neighbour's wall against their own.
function judge(context, map) {
  const file = path.join(scratchFolder(context), 'campus.json');
  const example = path.join(ROOT, 'examples/campus.jsonc');
  const { status, stderr } = strew('cook', example, '--set', `params.map=${JSON.stringify(map)}`, '-o', file);
  assert.equal(status, 0, stderr);
  const level = JSON.parse(fs.readFileSync(file, 'utf8'));
  const { features } = JSON.parse(fs.readFileSync(map, 'utf8'));
  const flatten = flattener(features[0].geometry.coordinates[0][0]);
  const buildings = features.filter(({ properties }) => properties.building);

  const pieces = piecesOf(level, 'plaster');
  const strays = new Set(pieces);
  const backToBack = new Set();
  for (const building of buildings) {
    const levels = Number(building.properties['building:levels'] ?? USUAL_LEVELS);
    for (const side of sidesOf(building, flatten)) {
      const own = pieces.filter((piece) => standsOn(piece, side));
      const storeys = [...new Set(own.map(({ storey }) => storey))].sort();
      if (side.length > 3) assert.deepEqual(storeys, [...Array(levels).keys()], `${side.id} at ${side.start}`);
      for (const piece of own) strays.delete(piece);
      if (pieces.some((piece) => standsOn(piece, side, -1))) backToBack.add(side.id);
    }
  }
  assert.equal(strays.size, 0, JSON.stringify([...strays][0]));
  const roofs = level.batches.filter(({ rule }) => rule === 'roofs').flatMap(({ keys }) => keys);
  assert.equal(roofs.length, buildings.length);
  return [...backToBack];
}

const CAMPUS = path.join(SHARED, 'maps/campus.geojson');

test('each building of the campus has its levels', { skip: WITHOUT_SHARED }, (context) => {
  assert.equal(fs.readFileSync(CAMPUS, 'utf8').match(/"building:levels"/g).length, 22);
  judge(context, CAMPUS);
});

// No two buildings of the campus share a wall, so a terrace is added to it.
test('the houses of a terrace stay apart', { skip: WITHOUT_SHARED }, (context) => {
  const map = JSON.parse(fs.readFileSync(CAMPUS, 'utf8'));
  const terrace = ['4', '4', '1', undefined, '6'].map((levels, house) => {
    const corners = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]];
    const ring = corners.map(([east, north]) => [(873300 + house + east) / 1e4, (223100 + north) / 1e4]);
    const properties = { '@id': `house/${house}`, building: 'terrace', 'building:levels': levels };
    return { type: 'Feature', properties, geometry: { type: 'Polygon', coordinates: [ring] } };
  });
  const file = path.join(scratchFolder(context), 'terrace.geojson');
  fs.writeFileSync(file, JSON.stringify({ ...map, features: [...map.features, ...terrace] }));
  assert.deepEqual(judge(context, file), terrace.map(({ properties }) => properties['@id']));
});
