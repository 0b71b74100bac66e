"""Names, enums and plain values."""

from __future__ import annotations

import enum
from dataclasses import astuple, dataclass

from levels import rotate, transform

from ._state import _editor


class Name:
    """Ignores case, and keeps the first spelling that it met."""

    def __init__(self, value: str) -> None:
        assert len(value) < 1024
        self._text = _editor.names.setdefault(value.lower(), value)

    def __str__(self) -> str:
        return self._text


class Text:
    def __init__(self, value: str) -> None:
        self._text = value


class EnumBase(enum.Enum):
    pass


class ComponentMobility(EnumBase):
    STATIC, STATIONARY, MOVABLE = 0, 1, 2


class SplineMeshAxis(EnumBase):
    X, Y, Z = 0, 1, 2


class LightUnits(EnumBase):
    UNITLESS, CANDELAS = 0, 1


class CollisionTraceFlag(EnumBase):
    CTF_USE_DEFAULT, CTF_USE_COMPLEX_AS_SIMPLE = 0, 3


class PropertyAccessChangeNotifyMode(EnumBase):
    DEFAULT, NEVER, ALWAYS = 0, 1, 2


class MultiBlockType(EnumBase):
    MENU_ENTRY = 0


class ToolMenuStringCommandType(EnumBase):
    PYTHON = 1


class AppMsgType(EnumBase):
    OK, YES_NO = 0, 1


class AppReturnType(EnumBase):
    NO, YES, OK = 0, 1, 5


@dataclass(slots=True)
class Vector:
    x: float = 0
    y: float = 0
    z: float = 0


@dataclass(slots=True)
class Vector2D:
    x: float = 0
    y: float = 0


@dataclass(slots=True)
class Box:
    min: Vector
    max: Vector


@dataclass(slots=True)
class Quat:
    x: float = 0
    y: float = 0
    z: float = 0
    w: float = 0


@dataclass(slots=True)
class Color:
    b: int = 0
    g: int = 0
    r: int = 0
    a: int = 0


@dataclass(slots=True)
class LinearColor:
    r: float = 0
    g: float = 0
    b: float = 0
    a: float = 0


@dataclass(slots=True)
class FilePath:
    file_path: str = ""


@dataclass(slots=True, init=False)
class Transform:
    translation: Vector
    rotation: Quat
    scale3d: Vector

    def __init__(self) -> None:
        self.translation, self.rotation, self.scale3d = Vector(), Quat(0, 0, 0, 1), Vector(1, 1, 1)

    def transform_location(self, location: Vector) -> Vector:
        return Vector(*transform(*astuple(self), astuple(location)))

    def transform_direction(self, direction: Vector) -> Vector:
        return Vector(*rotate(astuple(self.rotation), astuple(direction)))
