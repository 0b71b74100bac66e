// Copies results out of the module's memory. Each row is in the order of its function in glue.c.
/** @import { Core } from './core.mjs' */
/** @import { Area, Batch, Diagnostic, Entity, Layout, Level, Lock } from './strew.js' */

const longestRow = 32;

/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
const list = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @param {Core} core */
export function createReader(core) {
  const rowAddress = core._malloc(longestRow * Float64Array.BYTES_PER_ELEMENT);

  /** @type {<T>(Type: { new (buffer: ArrayBuffer): T, BYTES_PER_ELEMENT: number }, at: number, count: number) => T} */
  const copy = (Type, at, count) => new Type(core.HEAPU8.buffer.slice(at, at && at + count * Type.BYTES_PER_ELEMENT));
  const text = core.UTF8ToString;

  /** @type {(fill: Core['_'], ...values: (number | boolean)[]) => Float64Array} */
  const row = (fill, ...values) => {
    fill(rowAddress, ...values);
    return copy(Float64Array, rowAddress, longestRow);
  };

  /** @type {(diagnostics: number) => Diagnostic[]} */
  const readDiagnostics = (diagnostics) =>
    list(core._strew_diagnostic_count(diagnostics), (index) => {
      const [isError, file, line, column, message, whole] = row(core._glue_diagnostic, diagnostics, index);
      return { isError: !!isError, file: text(file), line, column, message: text(message), text: text(whole) };
    });

  /** @type {(level: number, index: number) => Entity} */
  const readEntity = (level, index) => {
    const [name, kind, mesh, isActor, isLight, blocking, ...rest] = row(core._glue_entity, level, index);
    const [width, height, depth, red, green, blue, alpha, ...surface] = rest;
    const [vertexCount, indexCount, positions, normals, uvs, indices, ...bent] = surface;
    const [source, tangents, colors, partCount, pose, sections, sectionCount] = bent;
    const json = core._strew_entity_json(level, index);
    if (!json) throw new RangeError('there is not enough memory');
    const fields = JSON.parse(text(json));
    core._strew_text_free(json);
    return {
      name: text(name),
      kind: text(kind),
      mesh: mesh ? text(mesh) : null,
      isActor: !!isActor,
      isLight: !!isLight,
      blocking: !!blocking,
      size: [width, height, depth],
      color: [red, green, blue, alpha],
      fields,
      positions: copy(Float32Array, positions, 3 * vertexCount),
      normals: copy(Float32Array, normals, 3 * vertexCount),
      uvs: copy(Float32Array, uvs, 2 * vertexCount),
      indices: copy(Uint32Array, indices, indexCount),
      source: source ? text(source) : null,
      tangents: copy(Float32Array, tangents, 4 * vertexCount),
      colors: copy(Float32Array, colors, 4 * vertexCount),
      parts: list(partCount, (part) => {
        const [material, first, count] = row(core._glue_part, level, index, part);
        return { material: text(material), first, count };
      }),
      pose: copy(Float32Array, pose, 12),
      sections: copy(Float32Array, sections, 10 * sectionCount),
    };
  };

  /** @type {(level: number, index: number, entities: Entity[], dataNames: string[]) => Batch} */
  const readBatch = (level, index, entities, dataNames) => {
    const [rule, entity, material, mirrored, count, ...arrays] = row(core._glue_batch, level, index);
    const [keys, translations, rotations, scales, data] = arrays;
    const columns = [...copy(Uint32Array, data, dataNames.length)];
    return {
      rule: text(rule),
      entity: entities[entity],
      material: entities[material] ?? null,
      mirrored: !!mirrored,
      count,
      keys: copy(BigUint64Array, keys, count),
      translations: copy(Float32Array, translations, 3 * count),
      rotations: copy(Float32Array, rotations, 4 * count),
      scales: copy(Float32Array, scales, 3 * count),
      data: Object.fromEntries(columns.flatMap((at, i) => (at ? [[dataNames[i], copy(Float32Array, at, count)]] : []))),
    };
  };

  /** @type {(level: number, index: number, isRoom: boolean) => Area} */
  const readArea = (level, index, isRoom) => {
    const [entity, type, cells, count, node] = row(core._glue_area, level, index, isRoom);
    return {
      entity: text(entity),
      type: type ? text(type) : null,
      cells: copy(Int32Array, cells, count),
      node: node ? text(node) : null,
    };
  };

  /** @type {(level: number, index: number) => Lock} */
  const readLock = (level, index) => {
    const [id, name, near, far, key, optional, consumed, secret, doors, count] = row(core._glue_lock, level, index);
    const cells = copy(Int32Array, doors, 2 * count);
    return {
      id,
      name: text(name),
      between: [near, far],
      doors: Array.from({ length: count }, (_, door) => [cells[2 * door], cells[2 * door + 1]]),
      key: key < 0 ? null : key,
      optional: !!optional,
      consumed: !!consumed,
      secret: !!secret,
    };
  };

  /** @type {(level: number) => Layout | null} */
  const readLayout = (level) => {
    const [cell, height, firstX, firstZ, width, depth, tiers, ...rest] = row(core._glue_layout, level);
    const [cells, links, entry, exit, route, routeCount, roomCount, zoneCount, lockCount, ...streets] = rest;
    const [sideCount, widths, streetWidth] = streets;
    if (!width) return null;
    return {
      ...{ cell, height, firstX, firstZ, width, depth, tiers, entry, exit, sideCount, streetWidth },
      cells: copy(Uint8Array, cells, width * depth * tiers),
      links: copy(Int32Array, links, sideCount * width * depth * tiers),
      widths: copy(Float64Array, widths, sideCount * width * depth * tiers),
      route: copy(Int32Array, route, routeCount),
      rooms: list(roomCount, (index) => readArea(level, index, true)),
      zones: list(zoneCount, (index) => readArea(level, index, false)),
      locks: list(lockCount, (index) => readLock(level, index)),
    };
  };

  /** @type {(level: number) => Omit<Level, 'files' | 'warnings'>} */
  const readLevel = (level) => {
    const [seed, placementCount, entityCount, batchCount, dataCount, x, y, z] = row(core._glue_level, level);
    const entities = list(entityCount, (index) => readEntity(level, index));
    const dataNames = list(dataCount, (index) => text(core._strew_data_name(level, index)));
    const hash = BigInt.asUintN(64, BigInt(core._strew_level_hash(level)));
    return {
      hash: hash.toString(16).padStart(16, '0'),
      seed,
      placementCount,
      origin: [x, y, z],
      entities,
      batches: list(batchCount, (index) => readBatch(level, index, entities, dataNames)),
      layout: readLayout(level),
    };
  };

  return { readDiagnostics, readLevel };
}
