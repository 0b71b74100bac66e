"""Brings the meshes beside a level file into Blender."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

import bpy
import numpy

from .level_file import StrewError

_SOURCE = "strew_source"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _share_images(images: set[Any]) -> None:
    """Most kits have one atlas, and every mesh file holds a copy."""
    known = {image[_SOURCE]: image for image in bpy.data.images if _SOURCE in image and not image.library}
    for image in images:
        if image.packed_file:
            image[_SOURCE] = _digest(image.packed_file.data)
            if (first := known.setdefault(image[_SOURCE], image)) != image:
                image.user_remap(first)
                bpy.data.images.remove(image)


def _import(path: Path) -> Any:
    # Blender 3's importer needs a name that newer versions of NumPy dropped.
    vars(numpy).setdefault("bool", bool)
    objects, images = set(bpy.data.objects), set(bpy.data.images)
    try:
        bpy.ops.import_scene.gltf(filepath=str(path))
    except (RuntimeError, AttributeError) as error:
        raise StrewError(f'cannot import "{path}": {error}; cook again, and enable the glTF 2.0 add-on') from error
    imported = set(bpy.data.objects) - objects
    mesh = next((each.data for each in imported if each.type == "MESH"), None)
    bpy.data.batch_remove(imported)
    if mesh is None:
        raise StrewError(f'"{path}" holds no mesh; cook again')
    _share_images(set(bpy.data.images) - images)
    return mesh


def load_meshes(paths: set[Path]) -> dict[Path, Any]:
    """A file that was imported before gives the same mesh, with any changes that the user made to it."""
    for path in sorted(paths):
        if not path.is_file():
            raise StrewError(f'"{path}" is missing; keep that folder beside the level file')
    known: dict[str, Any] = {}
    for mesh in bpy.data.meshes:
        if _SOURCE in mesh and not mesh.library:
            known.setdefault(mesh[_SOURCE], mesh)
    view_layer = bpy.context.view_layer
    active, selected = view_layer.objects.active, list(view_layer.objects.selected)
    meshes = {}
    for path in sorted(paths):
        source = _digest(path.read_bytes())
        if source not in known:
            known[source] = _import(path)
            known[source][_SOURCE] = source
        meshes[path] = known[source]
    for each in selected:
        each.select_set(True)
    view_layer.objects.active = active
    return meshes


def remove_unused_meshes() -> None:
    meshes = [mesh for mesh in bpy.data.meshes if _SOURCE in mesh and not mesh.users]
    materials = {material for mesh in meshes for material in mesh.materials if material}
    bpy.data.batch_remove(meshes)
    bpy.data.batch_remove([material for material in materials if not material.users])
    bpy.data.batch_remove([image for image in bpy.data.images if _SOURCE in image and not image.users])
