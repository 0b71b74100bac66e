"""What a walk over a level's navmesh found."""

from __future__ import annotations

from dataclasses import dataclass, field

from ._calls import Handle, decode
from ._native import StrewFault, StrewWalk, library


@dataclass(frozen=True, eq=False)
class Fault:
    """A goal that the agent cannot reach, or a lock's door that it can walk round. Points are in the world."""

    is_bypass: bool
    goal: str
    """One of start, exit, key, door and thing."""
    lock: int | None
    rule: str | None
    entity: str | None
    key: int | None
    cell: int | None
    position: tuple[float, float, float]
    cause: tuple[float, float, float]
    """Where the agent's way ends, or where it gets through."""
    way: memoryview[float] = field(repr=False)
    """Round a door: x, y, z for each point."""
    message: str
    text: str = field(repr=False)


@dataclass(frozen=True, eq=False)
class Walk:
    """The result of Level.walk."""

    faults: tuple[Fault, ...]
    goal_count: int
    voxel: float
    corners: memoryview[float] = field(repr=False)
    """Nine for each triangle of the navmesh, relative to the level's origin. Empty unless it was asked for."""
    reached: memoryview[int] = field(repr=False)
    """1 or 0 for each triangle."""


def _fault(handle: Handle, fault: StrewFault) -> Fault:
    return Fault(
        is_bypass=fault.is_bypass,
        goal=decode(fault.goal),
        lock=fault.lock or None,
        rule=decode(fault.rule) if fault.rule else None,
        entity=decode(fault.entity) if fault.entity else None,
        key=fault.key if fault.entity else None,
        cell=fault.cell if fault.cell >= 0 else None,
        position=tuple(fault.position),
        cause=tuple(fault.cause),
        way=handle.view(fault.way, "d", 3 * fault.way_count),
        message=decode(fault.message),
        text=decode(fault.text),
    )


def take_walk(address: int) -> Walk:
    handle = Handle(address, library.strew_walk_free)
    walk = StrewWalk.from_address(address)
    return Walk(
        faults=tuple(_fault(handle, walk.faults[index]) for index in range(walk.fault_count)),
        goal_count=walk.goal_count,
        voxel=walk.voxel,
        corners=handle.view(walk.corners, "f", 9 * walk.triangle_count),
        reached=handle.view(walk.reached, "B", walk.triangle_count),
    )
