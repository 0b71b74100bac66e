"""Imports a glTF file into Blender and saves what it holds, in glTF's space: blender -b -P this -- IN OUT."""

import json
import sys
from pathlib import Path

import bpy
import numpy
from mathutils import Vector


def y_up(point: Vector) -> list[float]:
    return [point.x, point.z, -point.y]


def triangles_of(item: bpy.types.Object) -> list[list[list[float]]]:
    item.data.calc_loop_triangles()
    step = -1 if item.matrix_world.is_negative else 1
    points = [y_up(item.matrix_world @ vertex.co) for vertex in item.data.vertices]
    return [[points[index] for index in triangle.vertices][::step] for triangle in item.data.loop_triangles]


def main(source: str, result: str) -> None:
    # The importer of Blender 3.4 uses this name, which numpy 1.24 dropped.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=source)
    bpy.context.view_layer.update()
    objects = list(bpy.context.scene.objects)
    found = {
        "triangles": [triangle for item in objects if item.type == "MESH" for triangle in triangles_of(item)],
        "hinges": {
            item.parent.parent["key"]: y_up(item.matrix_world.translation)
            for item in objects
            if item.name.startswith("leaf")
        },
        "lights": [item.data.type for item in objects if item.type == "LIGHT"],
    }
    Path(result).write_text(json.dumps(found), encoding="utf-8")


main(*sys.argv[sys.argv.index("--") + 1 :])
