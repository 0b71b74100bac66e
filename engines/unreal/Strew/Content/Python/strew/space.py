"""From glTF's space (right-handed, +Y up, metres) to Unreal's (left-handed, +Z up, centimetres)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

CENTIMETRES = 100.0

# The yaw that turns an asset with this front towards glTF's front, which is Unreal's +Y.
YAW_OF_FRONT = {"+Y": 0, "+X": 90, "-Y": 180, "-X": -90}
# Lights and decals work along their +X, and Strew's along glTF's -Z, which is their back.
YAW_OF_PROJECTOR = -90


class Pose(NamedTuple):
    translation: tuple[float, float, float]
    rotation: tuple[float, float, float, float]
    scale: tuple[float, float, float]


def to_position(point: Sequence[float]) -> tuple[float, float, float]:
    return (point[0] * CENTIMETRES, point[2] * CENTIMETRES, point[1] * CENTIMETRES)


def to_pose(translation: Sequence[float], rotation: Sequence[float], scale: Sequence[float], yaw: int = 0) -> Pose:
    """`yaw` is a multiple of 90 degrees, by which the asset is turned before all else."""
    x, y, z, w = -rotation[0], -rotation[2], -rotation[1], rotation[3]
    if yaw:
        sine, cosine = math.sin(math.radians(yaw / 2)), math.cos(math.radians(yaw / 2))
        x, y, z, w = x * cosine + y * sine, y * cosine - x * sine, z * cosine + w * sine, w * cosine - z * sine
    turned_scale = (scale[2], scale[0], scale[1]) if yaw % 180 else (scale[0], scale[2], scale[1])
    return Pose(to_position(translation), (x, y, z, w), turned_scale)
