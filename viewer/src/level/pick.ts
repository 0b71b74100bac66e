// Rays against a level's triangles.
import { DoubleSide, Mesh, MeshBasicMaterial, type Ray, Raycaster, Vector3 } from 'three';
import type { Batch, Level } from './level';
import { reachOf } from './looks';

export interface Hit {
  index: number;
  distance: number;
  point: Vector3;
}

const probe = new Mesh(undefined, new MeshBasicMaterial({ side: DoubleSide }));
const caster = new Raycaster();
const point = new Vector3();

function castAtBatch({ matrices }: Level, batch: Batch): Hit | undefined {
  const reach = reachOf(batch.look) ** 2;
  const stretch = (at: number) => point.fromArray(matrices, at).lengthSq();
  let nearest: Hit | undefined;
  for (let index = batch.first; index < batch.first + batch.count; index++) {
    const at = 16 * index;
    const radius = reach * Math.max(stretch(at), stretch(at + 4), stretch(at + 8));
    if (caster.ray.distanceSqToPoint(point.fromArray(matrices, at + 12)) > radius) continue;
    probe.matrixWorld.fromArray(matrices, at);
    for (const { geometry } of batch.look.parts) {
      probe.geometry = geometry;
      const [hit] = caster.intersectObject(probe);
      if (!hit) continue;
      nearest = { index, distance: hit.distance, point: hit.point };
      caster.far = hit.distance;
    }
  }
  return nearest;
}

/** The nearest placement along a ray, among the batches that pass `counts`. */
export function cast(level: Level, ray: Ray, counts: (batch: Batch) => boolean, far = Infinity): Hit | undefined {
  caster.ray.copy(ray);
  caster.far = far;
  const entry = ({ box }: Batch) =>
    box.containsPoint(ray.origin) ? 0 : (ray.intersectBox(box, point)?.distanceTo(ray.origin) ?? Infinity);
  const crossed = level.tiles
    .filter((tile) => ray.intersectsBox(tile.box))
    .flatMap((tile) => tile.batches.filter(counts))
    .map((batch) => ({ batch, distance: entry(batch) }))
    .sort((a, b) => a.distance - b.distance);
  let nearest: Hit | undefined;
  for (const { batch, distance } of crossed) {
    if (distance >= caster.far) break;
    nearest = castAtBatch(level, batch) ?? nearest;
  }
  return nearest;
}
