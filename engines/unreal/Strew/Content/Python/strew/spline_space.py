"""From a bent piece's spline to the settings of a spline mesh.

Unreal keeps each slice of the mesh square to the spline, so a post on a sloping spline would lean. A piece that must
stay upright gets a level spline, and climbs by its offsets.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from .level_file import Spline
from .space import CENTIMETRES, to_position

_Vector = tuple[float, ...]


class SplineShape(NamedTuple):
    points: tuple[_Vector, ...]  # start, its tangent, end, its tangent
    runs_along_y: bool  # of the mesh; otherwise along its X
    boundaries: _Vector  # where the mesh starts and ends on that axis
    offsets: tuple[_Vector, _Vector]
    scale: _Vector
    roll: float  # radians
    is_mirrored: bool


def _turned(rotation: Sequence[float], point: Sequence[float]) -> list[float]:
    """A bent piece is only ever turned about the vertical."""
    cosine, sine = rotation[3] ** 2 - rotation[1] ** 2, 2 * rotation[1] * rotation[3]
    return [cosine * point[0] + sine * point[2], point[1], cosine * point[2] - sine * point[0]]


def to_spline_shape(
    spline: Spline, translation: Sequence[float], rotation: Sequence[float], yaw: int, shift: Sequence[float]
) -> SplineShape:
    """`yaw` and `shift` are as in `to_columns`."""
    file_x, file_y, file_z, origin = (spline.pose[first : first + 3] for first in (0, 3, 6, 9))
    cosine, sine = round(math.cos(math.radians(yaw))), round(math.sin(math.radians(yaw)))
    mesh_x = [cosine * a + sine * b for a, b in zip(file_x, file_z)]
    mesh_y = [cosine * b - sine * a for a, b in zip(file_x, file_z)]
    runs_along_y = abs(mesh_y[0]) > abs(mesh_x[0])
    forward, side = (mesh_y[0], -mesh_x[2]) if runs_along_y else (mesh_x[0], mesh_y[2])
    way = 1 if forward > 0 else -1
    ends = []
    for along, first in list(zip(spline.ends, (0, 6)))[::way]:
        point, tangent = (to_position(_turned(rotation, spline.points[at : at + 3])) for at in (first, first + 3))
        position = [a + b + c for a, b, c in zip(point, to_position(translation), shift)]
        ends.append((position, [way * value for value in tangent], (along - origin[0]) / forward * CENTIMETRES))
    (start, start_tangent, least), (end, end_tangent, most) = ends
    rise = end[2] - start[2] if spline.is_upright else 0
    if spline.is_upright:
        end[2], start_tangent[2], end_tangent[2] = start[2], 0, 0
    aside, above = way * origin[2] * CENTIMETRES, origin[1] * CENTIMETRES
    return SplineShape(
        points=(tuple(start), tuple(start_tangent), tuple(end), tuple(end_tangent)),
        runs_along_y=runs_along_y,
        boundaries=(least, most),
        offsets=((aside, above), (aside, above + rise)),
        scale=(file_y[1], way * side) if runs_along_y else (way * side, file_y[1]),
        # Along Y, Unreal has the mesh's X up.
        roll=-math.pi / 2 if runs_along_y else 0,
        is_mirrored=way * side < 0,
    )
