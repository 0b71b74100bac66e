"""Reads a level file, of format 1 or 2."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .errors import StrewError
from .fields import DamageError, Field, parse_json
from .placements import Placements, from_buffer, from_lists

FORMAT_VERSION = 2
# Unreal keeps cull distances as 32-bit centimetres.
FARTHEST_CULL = 1e7


class Spline(NamedTuple):
    """Of a bent piece, as the level file has it."""

    pose: list[float]
    ends: tuple[float, float]  # of the straight piece
    points: list[float]
    axis: int
    is_upright: bool
    is_close: bool


@dataclass
class Entity:
    name: str
    kind: str
    is_actor: bool
    collides: bool
    convex_hulls: list[bool]  # whether each is
    screen_sizes: list[float]  # at which each lower detail level begins
    cull_distance: float
    size: list[float]
    color: list[float]
    is_visible: bool
    light: dict[str, Any] | None
    bind: Any
    properties: dict[str, Any]
    source: Entity | None = None  # that it was bent from
    spline: Spline | None = None


@dataclass
class Batch:
    rule: str
    entity: Entity
    material: Entity | None
    glb: Path | None
    lod_glbs: list[Path]
    hulls_glb: Path | None
    mirrored: bool
    placements: Placements


@dataclass
class Level:
    origin: list[float]
    data_names: list[str]
    batches: list[Batch]
    materials_glb: Path | None
    slots: dict[Path, list[str | None]]  # for each primitive of a mesh, its material in materials_glb
    bent: list[Batch]  # these are not among `batches`
    joined: list[
        tuple[Batch, bool | None]
    ]  # with whether the splines of their pieces are close; None if they have none
    sliced: dict[tuple[str, str | None, int], Batch]  # by source, material and axis; they have no placements


def _light(light: Field) -> dict[str, Any]:
    cones = ("inner_cone", "outer_cone") if light.get("type").word("point", "spot", "directional") == "spot" else ()
    for name in ("intensity", "range", "source_size", *cones):
        light.get(name).number()
    light.get("shadows").flag()
    return light.object()


def _spline(bend: Field) -> Spline:
    spline, along, pose = bend.get("spline"), bend.get("curve").get("along"), bend.get("pose")
    ends, axis, axes = along.numbers(max(len(along.items()), 2)), spline.get("axis"), pose.numbers(12)
    if axis.whole() not in (0, 2):
        raise axis.wrong("is not 0 or 2")
    if ends[0] >= ends[-1] or axes[axis.value * 3] == 0:
        raise bend.wrong("has no length")
    flags = (spline.get("upright").flag(), spline.get("close").flag())
    return Spline(axes, (ends[0], ends[-1]), spline.get("points").numbers(12), axis.value, *flags)


def _entity(name: str, entity: Field) -> Entity:
    color = entity.get("color")
    for channel in color.items():
        channel.number(most=1)
    solid = "none" if entity.get("intangible", False).flag() else "triangles"
    return Entity(
        name=name,
        kind=entity.get("kind").text(),
        collides=entity.get("collision", solid).text() != "none",
        convex_hulls=[hull.get("convex").flag() for hull in entity.get("hulls", []).items()],
        screen_sizes=[float(lod.get("screen_size").number()) for lod in entity.get("lods", []).items()],
        cull_distance=float(min(entity.get("cull_distance", 0).number(), FARTHEST_CULL)),
        is_actor=entity.get("spawn").text() == "actor",
        size=entity.get("size").numbers(3),
        color=color.numbers(4),
        is_visible=entity.has("mesh") or bool(entity.get("surface", {}).get("indices", []).value),
        light=_light(entity.get("light")) if entity.has("light") else None,
        bind=entity.get("bind", {}).get("unreal", None).value,
        properties=entity.get("properties", {}).object(),
        spline=_spline(entity.get("bend")) if entity.get("bend", {}).has("spline") else None,
    )


def _named(field: Field, entities: dict[str, Entity]) -> Entity:
    if field.text() not in entities:
        raise field.wrong(f'is "{field.value}", which is not among the entities')
    return entities[field.value]


def _entities(*objects: Field) -> dict[str, Entity]:
    written = {name: fields for each in objects for name, fields in each.members().items()}
    entities = {name: _entity(name, fields) for name, fields in written.items()}
    for name, fields in written.items():
        if fields.has("source"):
            entities[name].source, entities[name].is_visible = _named(fields.get("source"), entities), True
    return entities


def _path(parent: Field, name: str, folder: Path) -> Path | None:
    return parent.get(name).path(folder) if parent.has(name) else None


def _batch(batch: Field, placements: Placements, entities: dict[str, Entity], folder: Path) -> Batch:
    entity, lods = _named(batch.get("entity"), entities), batch.get("lod_glbs", [])
    if batch.has("glb") and len(lods.items()) != len(entity.screen_sizes):
        raise lods.wrong(f"has {len(lods.value)} files for {len(entity.screen_sizes)} detail levels")
    return Batch(
        rule=batch.get("rule").text() if placements.keys else "",
        entity=entity,
        material=_named(batch.get("material"), entities) if batch.has("material") else None,
        glb=_path(batch, "glb", folder),
        lod_glbs=[name.path(folder) for name in lods.items()],
        hulls_glb=_path(batch, "hulls_glb", folder),
        mirrored=batch.get("mirrored", False).flag(),
        placements=placements,
    )


def _sliced(joined: Field, entities: dict[str, Entity], folder: Path) -> dict[tuple[str, str | None, int], Batch]:
    sliced = {}
    for each in joined.get("sliced", []).items():
        batch = _batch(each, Placements([], [], [], [], [], {}), entities, folder)
        sliced[batch.entity.name, batch.material.name if batch.material else None, each.get("axis").whole()] = batch
    return sliced


def _slots(root: Field, folder: Path) -> dict[Path, list[str | None]]:
    slots = {
        Field(name, "a name in slots").path(folder): [
            slot.get("material").text() if slot.has("material") else None for slot in primitives.items()
        ]
        for name, primitives in root.get("slots", {}).members().items()
    }
    if any(map(any, slots.values())):
        root.get("materials_glb")
    return slots


def read_bytes(path: Path, advice: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise StrewError(f'cannot read "{path}": {error.strerror}; {advice}') from error


def read_side_file(path: Path) -> bytes:
    return read_bytes(path, "keep that folder beside the level file, or cook again")


def _level(root: Field, folder: Path) -> Level:
    origin = root.get("space").get("origin").numbers(3)
    joined = root.get("joined", {})
    entities = _entities(root.get("entities"), joined.get("entities", {}))
    count = len(root.get("batches").items())
    batches = root.get("batches").items() + joined.get("batches", []).items()
    if root.get("strew").whole() < 2:
        placements = [from_lists(batch, origin) for batch in batches]
    else:
        path = root.get("buffer").path(folder)
        buffer = memoryview(read_side_file(path))
        placements = [from_buffer(batch, buffer, path.name) for batch in batches]
    read = [_batch(batch, each, entities, folder) for batch, each in zip(batches, placements)]
    fits = [each.get("spline").get("close").flag() if each.has("spline") else None for each in batches[count:]]
    return Level(
        origin=origin,
        data_names=list(root.get("totals").object()),
        batches=[batch for batch in read[:count] if not batch.entity.source],
        materials_glb=_path(root, "materials_glb", folder),
        slots=_slots(root, folder),
        bent=[batch for batch in read[:count] if batch.entity.source],
        joined=list(zip(read[count:], fits)),
        sliced=_sliced(joined, entities, folder),
    )


def read_level(path: Path) -> Level:
    try:
        root = parse_json(read_bytes(path, "give a ruleset or a cooked .strew"))
        if (version := root.get("strew").whole()) > FORMAT_VERSION:
            raise StrewError(f'"{path}" is in format {version}, which is too new; update the Strew plug-in')
        return _level(root, path.parent)
    except DamageError as error:
        raise StrewError(f'"{path}" is not a whole level file: {error}; cook one with -o level.strew') from error
