"""What the map should hold, and how that differs from what it does hold.

Instances are planned run by run. Their transforms are worked out only when a component is filled.
"""

from __future__ import annotations

import enum
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Optional

from .level_file import Batch, Entity, Level
from .names import digest, plain_name
from .placements import SQUARE_METRES, Placements, Run, as_written
from .space import YAW_OF_PROJECTOR, Pose, PoseColumns, to_columns, to_decal_pose, to_poses, to_position
from .spline_space import SplineShape, to_spline_shape


class Role(enum.Enum):
    INSTANCES = "instances"
    SPLINE = "spline"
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


def component_identity(style: MeshStyle, mirrored: bool) -> str:
    return digest([style, mirrored])


class Part(NamedTuple):
    placements: Placements
    run: Run
    yaw: int


@dataclass
class WantedComponent:
    style: MeshStyle
    mirrored: bool
    data_names: tuple[str, ...]
    shift: tuple[float, ...]  # from the square's actor to the level's origin
    parts: list[Part] = field(default_factory=list)

    @property
    def name(self) -> str:
        return plain_name(self.style.mesh.rpartition(".")[2]) + ("_mirrored" if self.mirrored else "")

    @property
    def count(self) -> int:
        return sum(part.run.stop - part.run.start for part in self.parts)

    @property
    def content(self) -> str:
        """Does not depend on how the cook cut its batches."""
        hashes: dict[int, int] = {}
        for part in self.parts:
            hashes[part.yaw] = (hashes.get(part.yaw, 0) + part.run.hash) % 2**64
        return digest([self.data_names, self.shift, hashes])

    def poses(self) -> Iterator[PoseColumns]:
        for placements, run, yaw in self.parts:
            three, four = slice(run.start * 3, run.stop * 3), slice(run.start * 4, run.stop * 4)
            yield to_columns(
                placements.translations[three], placements.rotations[four], placements.scales[three], yaw, self.shift
            )

    def custom_data(self) -> list[float]:
        """Flat, instance by instance."""
        width, first = len(self.data_names), 0
        values = [0.0] * (width * self.count)
        for placements, run, _ in self.parts:
            last = first + (run.stop - run.start) * width
            for slot, name in enumerate(self.data_names):
                if name in placements.data:
                    values[first + slot : last : width] = placements.data[name][run.start : run.stop]
            first = last
        return values


class WantedSpline(NamedTuple):
    style: MeshStyle
    shape: SplineShape
    data: dict[str, float]  # in the order of its custom primitive data
    content: str


@dataclass
class WantedSquare:
    x: int
    y: int  # Unreal's, which is the level file's z
    centre: tuple[float, float, float]
    components: dict[str, WantedComponent] = field(default_factory=dict)
    splines: dict[str, WantedSpline] = field(default_factory=dict)  # by key

    def contents(self) -> dict[str, str]:
        """Of all its components."""
        components = {identity: each.content for identity, each in self.components.items()}
        return {**components, **{key: each.content for key, each in self.splines.items()}}

    @property
    def content(self) -> str:
        return digest([self.centre, self.contents()])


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

    squares: dict[str, WantedSquare] = field(default_factory=dict)
    actors: dict[str, WantedActor] = field(default_factory=dict)

    def contents(self) -> dict[str, str]:
        squares = {identity: square.content for identity, square in self.squares.items()}
        return {**squares, **{identity: actor.content for identity, actor in self.actors.items()}}


def is_square(identity: str) -> bool:
    return identity.startswith("square.")


def actor_settings(rule: str, entity: Entity, look: Look) -> str:
    return digest(
        [rule, entity.name, entity.size, entity.color, entity.light, entity.properties, look.asset, look.style]
    )


def actor_content(settings: str, pose: Pose, data: dict[str, float]) -> str:
    return digest([settings, pose, data])


def _add_actors(plan: Plan, level: Level, batch: Batch, look: Look) -> None:
    placements, settings = batch.placements, actor_settings(batch.rule, batch.entity, look)
    # With the numbers as a text file has them, an actor has the same content in either format.
    translations, rotations, scales = (
        list(map(as_written, values)) for values in (placements.translations, placements.rotations, placements.scales)
    )
    yaw = YAW_OF_PROJECTOR if look.role in (Role.LIGHT, Role.DECAL) else look.yaw
    for i, pose in enumerate(to_poses(to_columns(translations, rotations, scales, yaw, to_position(level.origin)))):
        if look.role is Role.LIGHT:
            pose = pose._replace(scale=(1, 1, 1))
        elif look.role is Role.DECAL:
            pose = to_decal_pose(pose)
        data = {name: as_written(values[i]) for name, values in placements.data.items()}
        key, content = f"{placements.keys[i]:016x}", actor_content(settings, pose, data)
        plan.actors[f"{key}.{look.role.value}"] = WantedActor(key, batch.rule, batch.entity, look, pose, data, content)


def _square_of(plan: Plan, level: Level, size: int, run: Run) -> tuple[WantedSquare, tuple[float, ...]]:
    """With the shift from its actor to the level's origin."""
    x, y = run.x * SQUARE_METRES // size, run.z * SQUARE_METRES // size
    name = f"square.{x},{y}"
    if name not in plan.squares:
        plan.squares[name] = WantedSquare(x, y, to_position(((x + 0.5) * size, level.origin[1], (y + 0.5) * size)))
    square = plan.squares[name]
    return square, tuple(a - b for a, b in zip(to_position(level.origin), square.centre))


def _add_splines(plan: Plan, level: Level, size: int, batch: Batch, look: Look) -> None:
    placements, spline, style = batch.placements, batch.entity.spline, look.style
    assert spline and style, "that is what gives it this role"
    names = style.data if style.data is not None else level.data_names if placements.data else ()
    for run in placements.runs:
        square, shift = _square_of(plan, level, size, run)
        for i in range(run.start, run.stop):
            translation, rotation = placements.translations[3 * i : 3 * i + 3], placements.rotations[4 * i : 4 * i + 4]
            shape = to_spline_shape(spline, translation, rotation, look.yaw, shift)
            data = {name: placements.data[name][i] if name in placements.data else 0.0 for name in names}
            content = digest([style, shape, list(data.items())])
            square.splines[f"{placements.keys[i]:016x}"] = WantedSpline(style, shape, data, content)


def _add_instances(plan: Plan, level: Level, size: int, members: list[tuple[Batch, int]], style: MeshStyle) -> None:
    """`members` are the batches of one style and mirroring, each with its yaw."""
    mirrored, has_data = members[0][0].mirrored, any(batch.placements.data for batch, _ in members)
    names = style.data if style.data is not None else tuple(level.data_names) if has_data else ()
    identity = component_identity(style, mirrored)
    for batch, yaw in members:
        for run in batch.placements.runs:
            square, shift = _square_of(plan, level, size, run)
            if identity not in square.components:
                square.components[identity] = WantedComponent(style, mirrored, names, shift)
            square.components[identity].parts.append(Part(batch.placements, run, yaw))


def make_plan(level: Level, looks: Mapping[LookKey, list[Look]], square_size: int) -> Plan:
    """`square_size` is in metres, and a multiple of SQUARE_METRES."""
    plan = Plan()
    groups: dict[tuple[MeshStyle, bool], list[tuple[Batch, int]]] = {}
    for batch in level.batches:
        for look in looks[look_key(batch)]:
            if look.role is Role.INSTANCES and look.style:
                groups.setdefault((look.style, batch.mirrored), []).append((batch, look.yaw))
            elif look.role is Role.SPLINE:
                _add_splines(plan, level, square_size, batch, look)
            else:
                _add_actors(plan, level, batch, look)
    for (style, _), members in groups.items():
        _add_instances(plan, level, square_size, members, style)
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
