"""Reads an entity's `bind.unreal`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any, Callable

from .errors import StrewError
from .level_file import FARTHEST_CULL, Entity
from .space import YAW_OF_FRONT

ALL_SLOTS = "*"


@dataclass(frozen=True)
class Binding:
    asset: str | None
    materials: dict[str, str]  # asset paths by slot name, slot index or ALL_SLOTS
    yaw: int
    component: str
    nanite: bool  # for a mesh that is imported
    spline: bool  # its bent pieces become spline meshes
    collision: str
    cast_shadow: bool
    cull_distance: float  # metres; 0 is never
    data: tuple[str, ...] | None  # the order of custom data, if it is given


def _is_path(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("/")


def _is_word(value: Any, words: tuple[str, ...]) -> bool:
    return isinstance(value, str) and value.lower() in words


_FIELDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "asset": ('an asset path such as "/Game/Kit/SM_Wall"', _is_path),
    "materials": (
        "asset paths by slot name or index",
        lambda value: isinstance(value, dict) and all(map(_is_path, value.values())),
    ),
    "front": ("+X, -X, +Y or -Y", lambda value: _is_word(value, ("+x", "-x", "+y", "-y"))),
    "component": ("auto, hism or ism", lambda value: _is_word(value, ("auto", "hism", "ism"))),
    "nanite": ("true or false", lambda value: isinstance(value, bool)),
    "spline": ("true or false", lambda value: isinstance(value, bool)),
    "collision": ("the name of a collision preset", lambda value: isinstance(value, str)),
    "cast_shadow": ("true or false", lambda value: isinstance(value, bool)),
    "cull_distance": (
        "a distance in metres",
        lambda value: type(value) in (int, float) and 0 <= value <= FARTHEST_CULL,
    ),
    "data": (
        "a list of data names",
        lambda value: isinstance(value, list) and all(isinstance(name, str) for name in value),
    ),
}


def _plain_path(path: str) -> str:
    """Copy Reference gives /Script/Engine.StaticMesh'/Game/Kit/SM_Wall.SM_Wall'."""
    return path.split("'")[1] if path.endswith("'") else path


def read_binding(entity: Entity) -> Binding:
    fields = {} if entity.bind is None else entity.bind if isinstance(entity.bind, dict) else {"asset": entity.bind}
    for name, value in fields.items():
        if name not in _FIELDS:
            raise StrewError(f'bind.unreal has no field "{name}"; use {", ".join(_FIELDS)}')
        expected, is_valid = _FIELDS[name]
        if not is_valid(value):
            raise StrewError(f"bind.unreal has the {name} {json.dumps(value, ensure_ascii=False)}; give {expected}")
    return Binding(
        asset=_plain_path(fields["asset"]) if "asset" in fields else None,
        materials={slot: _plain_path(path) for slot, path in fields.get("materials", {}).items()},
        yaw=YAW_OF_FRONT[fields.get("front", "+Y").upper()],
        component=fields.get("component", "auto").lower(),
        nanite=fields.get("nanite", False),
        spline=fields.get("spline", True),
        collision=fields.get("collision", "BlockAll" if entity.collides else "NoCollision"),
        cast_shadow=fields.get("cast_shadow", True),
        cull_distance=fields.get("cull_distance", entity.cull_distance),
        data=tuple(fields["data"]) if "data" in fields else None,
    )
