"""A light's settings, from glTF's units to Blender's."""

from __future__ import annotations

import math
from typing import Any

from mathutils import Color, Matrix

# Strew's lights shine along glTF's -Z, which is Blender's +Y, and Blender's shine along their own -Z.
AIM = Matrix.Rotation(math.pi / 2, 3, "X")
TYPES = {"point": "POINT", "spot": "SPOT", "directional": "SUN"}


def set_up_light(light: Any, entity: dict[str, Any]) -> None:
    """`light` already has its type. It lights a surface as brightly as in three.js, with no change of exposure."""
    settings = entity["light"]
    light.color = Color(entity["color"][:3]).from_srgb_to_scene_linear()
    light.use_shadow = settings["shadows"]
    if light.type == "SUN":
        light.energy = settings["intensity"]
        return
    light.energy = settings["intensity"] * 4 * math.pi
    light.shadow_soft_size = settings["source_size"]
    light.use_custom_distance = settings["range"] > 0
    light.cutoff_distance = settings["range"]
    if light.type == "SPOT":
        light.spot_size = math.radians(2 * settings["outer_cone"])
        light.spot_blend = 1 - settings["inner_cone"] / settings["outer_cone"]
