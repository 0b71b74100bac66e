"""Placements as the points of a mesh, and the geometry nodes that put an instance on each."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from .level_file import Group

_PROTOTYPE_NODE = "Strew Prototype"


def fill_points(mesh: Any, group: Group) -> None:
    mesh.clear_geometry()
    mesh.vertices.add(len(group.keys))
    mesh.vertices.foreach_set("co", group.locations.ravel())
    attributes: list[tuple[str, str, Any]] = [
        ("rotation", "FLOAT_VECTOR", group.rotations),
        ("scale", "FLOAT_VECTOR", group.scales),
        ("key_low", "INT", group.keys.astype(np.uint32).view(np.int32)),
        ("key_high", "INT", (group.keys >> np.uint64(32)).astype(np.uint32).view(np.int32)),
        *((f"data_{name}", "FLOAT", values) for name, values in group.data.items()),
    ]
    for name, kind, values in attributes:
        mesh.attributes.new(name, kind, "POINT").data.foreach_set(
            "vector" if kind == "FLOAT_VECTOR" else "value", values.ravel()
        )
    mesh.update()


def _add_node(tree: Any, kind: str, x: int, y: int) -> Any:
    node = tree.nodes.new(kind)
    node.location = (x, y)
    return node


def new_instancer(name: str) -> Any:
    tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
    if bpy.app.version >= (4, 0):
        for direction in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
    else:
        for sockets in (tree.inputs, tree.outputs):
            sockets.new("NodeSocketGeometry", "Geometry")
    instancer = _add_node(tree, "GeometryNodeInstanceOnPoints", 0, 0)
    tree.links.new(_add_node(tree, "NodeGroupInput", -300, 100).outputs[0], instancer.inputs["Points"])
    tree.links.new(instancer.outputs[0], _add_node(tree, "NodeGroupOutput", 250, 0).inputs[0])
    prototype = _add_node(tree, "GeometryNodeObjectInfo", -300, 0)
    prototype.name = _PROTOTYPE_NODE
    prototype.inputs["As Instance"].default_value = True
    tree.links.new(prototype.outputs["Geometry"], instancer.inputs["Instance"])
    for y, socket in ((-240, "Rotation"), (-380, "Scale")):
        attribute = _add_node(tree, "GeometryNodeInputNamedAttribute", -300, y)
        attribute.data_type = "FLOAT_VECTOR"
        attribute.inputs["Name"].default_value = socket.lower()
        # Blender 3 has an output for each type, of which one is enabled.
        tree.links.new(next(output for output in attribute.outputs if output.enabled), instancer.inputs[socket])
    return tree


def set_prototype(tree: Any, prototype: Any) -> None:
    node = tree.nodes.get(_PROTOTYPE_NODE)
    if node and node.inputs["Object"].default_value != prototype:
        node.inputs["Object"].default_value = prototype
