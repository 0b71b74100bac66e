"""What the map should hold, and how that differs from what it does hold."""

from __future__ import annotations

import enum
import hashlib
import json
import re
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, Optional

from .level_file import Batch, Entity, Level
from .space import YAW_OF_PROJECTOR, Pose, to_pose


class Role(enum.Enum):
    INSTANCES = "instances"
    MESH = "mesh"
    BLUEPRINT = "blueprint"
    LIGHT = "light"
    DECAL = "decal"
    PARTICLES = "particles"
    MARKER = "marker"


class MeshStyle(NamedTuple):
    """All that the instances of one component share."""

    mesh: str
    materials: tuple[tuple[int, str], ...]  # overrides by slot
    hierarchical: bool
    collision: str
    cast_shadow: bool
    cull_distance: float
    data: tuple[str, ...] | None


@dataclass(frozen=True)
class Look:
    """One thing that each placement of an entity and material becomes. Assets are named by their paths."""

    role: Role
    yaw: int = 0
    asset: str | None = None
    style: MeshStyle | None = None


LookKey = tuple[str, Optional[str]]


def look_key(batch: Batch) -> LookKey:
    return (batch.entity.name, batch.material.name if batch.material else None)


def digest(value: Any) -> str:
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def plain_name(name: str) -> str:
    """Fit for an asset path or a tag, and different for different names. A plain name stays as it is."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:60]
    return plain if plain == name and name else f"{plain[:51]}_{digest(name)[:8]}"


class Instance(NamedTuple):
    key: str
    pose: Pose
    data: tuple[float, ...]


@dataclass
class WantedComponent:
    name: str
    style: MeshStyle
    mirrored: bool
    data_names: tuple[str, ...]
    instances: list[Instance]
    content: str


@dataclass
class WantedActor:
    key: str
    rule: str
    entity: Entity
    look: Look
    pose: Pose
    data: dict[str, float]
    content: str


@dataclass
class Plan:
    """Both are by identity: a text that stays the same from cook to cook."""

    components: dict[str, WantedComponent] = field(default_factory=dict)
    actors: dict[str, WantedActor] = field(default_factory=dict)


def _poses(batch: Batch, yaw: int) -> Iterator[Pose]:
    for i in range(len(batch.keys)):
        three, four = slice(i * 3, i * 3 + 3), slice(i * 4, i * 4 + 4)
        yield to_pose(batch.translations[three], batch.rotations[four], batch.scales[three], yaw)


def _component(level: Level, style: MeshStyle, mirrored: bool, members: list[tuple[Batch, int]]) -> WantedComponent:
    has_data = any(batch.data for batch, _ in members)
    names = style.data if style.data is not None else tuple(level.data_names) if has_data else ()
    instances = []
    for batch, yaw in members:
        columns = [batch.data.get(name) for name in names]
        for i, (key, pose) in enumerate(zip(batch.keys, _poses(batch, yaw))):
            instances.append(Instance(key, pose, tuple(column[i] if column else 0 for column in columns)))
    # In order of key, so that how the cook cut its batches does not show.
    instances.sort()
    numbers = array("d", chain.from_iterable(chain(*instance.pose, instance.data) for instance in instances))
    name = plain_name(style.mesh.rpartition(".")[2]) + ("_mirrored" if mirrored else "")
    return WantedComponent(name, style, mirrored, names, instances, digest([names, digest(numbers.tobytes())]))


def _add_actors(plan: Plan, level: Level, batch: Batch, look: Look) -> None:
    entity = batch.entity
    settings = digest(
        [batch.rule, entity.name, entity.size, entity.color, entity.light, entity.properties, look.asset, look.style]
    )
    origin = to_pose(level.origin, (0, 0, 0, 1), (1, 1, 1)).translation
    for i, pose in enumerate(_poses(batch, YAW_OF_PROJECTOR if look.role in (Role.LIGHT, Role.DECAL) else look.yaw)):
        x, y, z = pose.translation
        placed = Pose(
            (origin[0] + x, origin[1] + y, origin[2] + z),
            pose.rotation,
            (1, 1, 1) if look.role is Role.LIGHT else pose.scale,
        )
        data = {name: values[i] for name, values in batch.data.items()}
        key = batch.keys[i]
        content = digest([settings, placed, data])
        plan.actors[f"{key}.{look.role.value}"] = WantedActor(key, batch.rule, entity, look, placed, data, content)


def make_plan(level: Level, looks: Mapping[LookKey, list[Look]]) -> Plan:
    plan = Plan()
    groups: dict[tuple[MeshStyle, bool], list[tuple[Batch, int]]] = {}
    for batch in level.batches:
        for look in looks[look_key(batch)]:
            if look.role is Role.INSTANCES and look.style:
                groups.setdefault((look.style, batch.mirrored), []).append((batch, look.yaw))
            else:
                _add_actors(plan, level, batch, look)
    for (style, mirrored), members in groups.items():
        plan.components[digest([style, mirrored])] = _component(level, style, mirrored, members)
    return plan


class Changes(NamedTuple):
    """Identities."""

    added: list[str]
    updated: list[str]
    unchanged: list[str]
    removed: list[str]


def compare(present: Mapping[str, str], wanted: Mapping[str, str]) -> Changes:
    """Each maps identities to digests of content."""
    return Changes(
        added=[identity for identity in wanted if identity not in present],
        updated=[identity for identity in wanted if present.get(identity, wanted[identity]) != wanted[identity]],
        unchanged=[identity for identity in wanted if present.get(identity) == wanted[identity]],
        removed=[identity for identity in present if identity not in wanted],
    )
