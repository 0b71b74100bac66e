// 100,000 footprints as GeoJSON in metres, each turned its own way: rectangles, Ls, and one in ten from a real map.
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const COUNT = 100000;
const METRES_IN_A_DEGREE = 111320;

// Each is centred, and at most 25 m from its middle, so that none touches another.
function realFootprints(map) {
  const buildings = JSON.parse(readFileSync(map, "utf8")).features.filter(({ properties, geometry }) => properties?.building && geometry?.type === "Polygon");
  return buildings.map(({ geometry: { coordinates } }) => {
    const middle = [0, 1].map((axis) => coordinates[0].reduce((sum, point) => sum + point[axis], 0) / coordinates[0].length);
    const squash = Math.cos((middle[1] * Math.PI) / 180);
    const rings = coordinates.map((ring) => ring.slice(1).map(([x, y]) => [(x - middle[0]) * squash * METRES_IN_A_DEGREE, (y - middle[1]) * METRES_IN_A_DEGREE]));
    const scale = Math.min(1, 25 / Math.max(...rings[0].map(([x, y]) => Math.hypot(x, y))));
    return rings.map((ring) => ring.map(([x, y]) => [x * scale, y * scale]));
  });
}

export function writeTown(path, map, count = COUNT) {
  const real = existsSync(map) ? realFootprints(map) : [];
  const side = Math.ceil(Math.sqrt(count));
  const features = Array.from({ length: count }, (_, i) => {
    const [width, depth, wing] = [8 + (i % 7), 6 + (i % 5), 3 + (i % 3)];
    const rectangle = [[0, 0], [width, 0], [width, depth], [0, depth]];
    const ell = [[0, 0], [width, 0], [width, depth], [wing, depth], [wing, depth + 6], [0, depth + 6]];
    const rings = i % 10 === 0 && real.length ? real[(i / 10) % real.length] : [i % 10 < 4 ? ell : rectangle];
    const [sine, cosine] = [Math.sin(i), Math.cos(i)];
    const place = ([x, y]) => [(i % side) * 52 + x * cosine - y * sine, Math.floor(i / side) * 52 + x * sine + y * cosine].map((value) => Number(value.toFixed(2)));
    return { type: "Feature", geometry: { type: "Polygon", coordinates: rings.map((ring) => [...ring, ring[0]].map(place)) } };
  });
  writeFileSync(path, JSON.stringify({ type: "FeatureCollection", features }));
}
