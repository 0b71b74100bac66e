"""A cooked level. Every buffer is a flat, read-only view of the library's memory, and keeps that memory alive."""

from __future__ import annotations

import ctypes
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ._calls import AnyPath, Diagnostic, Handle, call, decode, encode_all, integer, reporting, take_text
from ._native import StrewArea, StrewExportOptions, StrewLock, StrewWalkOptions, library
from ._walk import Walk, take_walk


@dataclass(frozen=True, eq=False)
class Entity:
    name: str
    kind: str
    mesh: str | None
    """The path as seen from the ruleset's folder."""
    is_actor: bool
    is_light: bool
    blocking: bool
    size: tuple[float, float, float]
    color: tuple[float, float, float, float]
    """sRGB and alpha."""
    fields: dict[str, Any] = field(repr=False)
    """All that the ruleset says of it: `bind`, `properties` and the rest."""
    positions: memoryview[float] = field(repr=False)
    """With the next three, the triangles of a greybox or of a mesh that the cook made. Otherwise empty."""
    normals: memoryview[float] = field(repr=False)
    uvs: memoryview[float] = field(repr=False)
    indices: memoryview[int] = field(repr=False)
    source: str | None = field(repr=False)
    """The entity that it was bent from. The rest is empty if there is none."""
    tangents: memoryview[float] = field(repr=False)
    """With the next, 4 for each vertex, as in glTF. Empty if the source has none."""
    colors: memoryview[float] = field(repr=False)
    parts: tuple[tuple[str, range], ...] = field(repr=False)
    """Each material's name, and which of `indices` have it."""
    pose: memoryview[float] = field(repr=False)
    """From the source's mesh to the straight piece: X, Y, Z and a translation."""
    sections: memoryview[float] = field(repr=False)
    """10 for each section of its curve: its x on the straight piece, its position, its across and its tangent."""


@dataclass(frozen=True, eq=False)
class Batch:
    """Placements of one rule, entity and material that lie near one another."""

    rule: str
    entity: Entity
    material: Entity | None
    """The entity whose material changes apply on top."""
    mirrored: bool
    count: int
    keys: memoryview[int] = field(repr=False)
    translations: memoryview[float] = field(repr=False)
    rotations: memoryview[float] = field(repr=False)
    """x, y, z, w for each placement."""
    scales: memoryview[float] = field(repr=False)
    data: dict[str, memoryview[float]] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Area:
    """A room, or a zone, whose `type` is None. Only the rooms of a flow have a `node`."""

    entity: str
    type: str | None
    cells: memoryview[int] = field(repr=False)
    node: str | None = None


@dataclass(frozen=True)
class Lock:
    id: int
    name: str
    between: tuple[int, int]
    """The first of `doors`."""
    key: int | None
    """Its cell. A secret door has none, nor has a shortcut, which opens from behind only."""
    optional: bool
    consumed: bool
    secret: bool
    doors: tuple[tuple[int, int], ...]
    """They open together. Each is the cell before it, then the one behind it."""


@dataclass(frozen=True, eq=False)
class Layout:
    """A cell is named by its index: x runs fastest, then z, then the tier."""

    cell: float
    height: float
    first_x: int
    first_z: int
    width: int
    depth: int
    tiers: int
    cells: memoryview[int] = field(repr=False)
    """Bits: north 1, east 2, south 4, west 8, up 16, down 32, open 64, solid 128."""
    side_count: int
    """For streets, the sides of each cell: 4, 8, 12 or 16. Otherwise 0."""
    links: memoryview[int] = field(repr=False)
    """At `cell * side_count + side`, the cell beyond, or -1."""
    widths: memoryview[float] = field(repr=False)
    """The same for the width of its street. Empty if all have `street_width`."""
    street_width: float
    """Of the widest street."""
    entry: int
    exit: int
    route: memoryview[int] = field(repr=False)
    rooms: tuple[Area, ...] = field(repr=False)
    zones: tuple[Area, ...] = field(repr=False)
    locks: tuple[Lock, ...] = field(repr=False)


class Level:
    """The result of Ruleset.cook."""

    def __init__(self, handle: Handle, warnings: tuple[Diagnostic, ...]) -> None:
        self._handle = handle
        self.warnings = warnings
        self.hash: str = f"{library.strew_level_hash(handle):016x}"
        self.seed: int = library.strew_level_seed(handle)
        self.placement_count: int = library.strew_placement_count(handle)
        origin = (ctypes.c_double * 3)()
        library.strew_level_origin(handle, origin)
        self.origin: tuple[float, float, float] = (origin[0], origin[1], origin[2])

    def __repr__(self) -> str:
        return f"<Level of {self.placement_count} placements, hash {self.hash}>"

    @cached_property
    def entities(self) -> tuple[Entity, ...]:
        return tuple(self._entity(index) for index in range(library.strew_entity_count(self._handle)))

    @cached_property
    def batches(self) -> tuple[Batch, ...]:
        handle = self._handle
        names = [decode(library.strew_data_name(handle, index)) for index in range(library.strew_data_count(handle))]
        return tuple(self._batch(index, names) for index in range(library.strew_batch_count(handle)))

    @cached_property
    def layout(self) -> Layout | None:
        handle = self._handle
        layout = library.strew_layout(handle)
        cell_count = layout.width * layout.depth * layout.tiers
        if not cell_count:
            return None
        return Layout(
            cell=layout.cell,
            height=layout.height,
            first_x=layout.first_x,
            first_z=layout.first_z,
            width=layout.width,
            depth=layout.depth,
            tiers=layout.tiers,
            cells=handle.view(layout.cells, "B", cell_count),
            side_count=layout.side_count,
            links=handle.view(layout.links, "i", layout.side_count * cell_count),
            widths=handle.view(layout.widths, "d", layout.side_count * cell_count),
            street_width=layout.street_width,
            entry=layout.entry,
            exit=layout.exit,
            route=handle.view(layout.route, "i", layout.route_count),
            rooms=tuple(self._area(library.strew_room(handle, index)) for index in range(layout.room_count)),
            zones=tuple(self._area(library.strew_zone(handle, index)) for index in range(layout.zone_count)),
            locks=tuple(_lock(library.strew_lock(handle, index)) for index in range(layout.lock_count)),
        )

    def stats(self) -> str:
        """For people: totals, and what became of each rule's sites."""
        return take_text(library.strew_level_stats(self._handle))

    def export(
        self,
        *paths: AnyPath,
        instanced: bool = False,
        compress: bool = False,
        merge: bool = False,
        simplify: float = 0,
        lods: bool = False,
        godot_version: int = 4,
        overlay: bool = False,
    ) -> tuple[Diagnostic, ...]:
        """Writes files, whose extensions pick the formats, and returns the warnings."""
        if not 0 <= simplify <= 1:
            raise ValueError(f"simplify is a share from 0 to 1, not {simplify}")
        if godot_version not in (3, 4):
            raise ValueError(f"godot_version is 3 or 4, not {godot_version}")
        options = StrewExportOptions(
            instanced=instanced,
            compress=compress,
            merge=merge,
            simplify=simplify,
            godot_version=godot_version,
            overlay=overlay,
            lods=lods,
        )
        return call(library.strew_export, self._handle, encode_all(paths), len(paths), options)[1]

    def walk(
        self,
        *paths: AnyPath,
        navmesh: bool = False,
        voxel: float = 0,
        threads: int = 0,
        progress: Callable[[float], object] | None = None,
    ) -> Walk:
        """Plays the level on a navmesh of its real triangles, and writes that to any .glb, .gltf or .svg paths."""
        options = StrewWalkOptions(voxel, navmesh, encode_all(paths), len(paths), integer("threads", threads, 32))
        with reporting(options, progress):
            return take_walk(call(library.strew_walk, self._handle, options)[0])

    def _entity(self, index: int) -> Entity:
        handle = self._handle
        entity = library.strew_entity(handle, index)
        return Entity(
            name=decode(entity.name),
            kind=decode(entity.kind),
            mesh=decode(entity.mesh) if entity.mesh else None,
            is_actor=entity.is_actor,
            is_light=entity.is_light,
            blocking=entity.blocking,
            size=tuple(entity.size),
            color=tuple(entity.color),
            fields=json.loads(take_text(library.strew_entity_json(handle, index))),
            positions=handle.view(entity.positions, "f", 3 * entity.vertex_count),
            normals=handle.view(entity.normals, "f", 3 * entity.vertex_count),
            uvs=handle.view(entity.uvs, "f", 2 * entity.vertex_count),
            indices=handle.view(entity.indices, "I", entity.index_count),
            source=decode(library.strew_entity(handle, entity.source).name) if entity.source >= 0 else None,
            tangents=handle.view(entity.tangents, "f", 4 * entity.vertex_count if entity.tangents else 0),
            colors=handle.view(entity.colors, "f", 4 * entity.vertex_count if entity.colors else 0),
            parts=tuple(
                (decode(part.material), range(part.first_index, part.first_index + part.index_count))
                for part in entity.parts[: entity.part_count]
            ),
            pose=handle.view(entity.pose, "f", 12 if entity.pose else 0),
            sections=handle.view(entity.sections, "f", 10 * entity.section_count),
        )

    def _batch(self, index: int, data_names: list[str]) -> Batch:
        view = self._handle.view
        batch = library.strew_batch(self._handle, index)
        return Batch(
            rule=decode(batch.rule),
            entity=self.entities[batch.entity],
            material=self.entities[batch.material] if batch.material >= 0 else None,
            mirrored=batch.mirrored,
            count=batch.count,
            keys=view(batch.keys, "Q", batch.count),
            translations=view(batch.translations, "f", 3 * batch.count),
            rotations=view(batch.rotations, "f", 4 * batch.count),
            scales=view(batch.scales, "f", 3 * batch.count),
            data={name: view(batch.data[i], "f", batch.count) for i, name in enumerate(data_names) if batch.data[i]},
        )

    def _area(self, area: StrewArea) -> Area:
        cells = self._handle.view(area.cells, "i", area.cell_count)
        node = decode(area.node) if area.node else None
        return Area(decode(area.entity), decode(area.type) if area.type else None, cells, node)


def _lock(lock: StrewLock) -> Lock:
    key = lock.key if lock.key >= 0 else None
    doors = tuple((lock.doors[2 * door], lock.doors[2 * door + 1]) for door in range(lock.door_count))
    return Lock(lock.id, decode(lock.name), doors[0], key, lock.optional, lock.consumed, lock.secret, doors)
