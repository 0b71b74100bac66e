"""strew.h as ctypes sees it. The tests compare every struct and function here with the header."""

from __future__ import annotations

import ctypes
import os
import sys
from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_int64,
    c_size_t,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

Progress = CFUNCTYPE(c_bool, c_void_p, c_double)


class StrewDiagnostic(Structure):
    _fields_ = (
        ("is_error", c_bool),
        ("file", c_char_p),
        ("line", c_int),
        ("column", c_int),
        ("message", c_char_p),
        ("text", c_char_p),
    )


class StrewLoadOptions(Structure):
    _fields_ = (("sets", POINTER(c_char_p)), ("set_count", c_int))


class StrewCookOptions(Structure):
    _fields_ = (
        ("has_seed", c_bool),
        ("seed", c_int64),
        ("threads", c_int),
        ("has_tile", c_bool),
        ("tile_x", c_int),
        ("tile_z", c_int),
        ("progress", Progress),
        ("context", c_void_p),
    )


class StrewBatch(Structure):
    _fields_ = (
        ("rule", c_char_p),
        ("entity", c_int),
        ("material", c_int),
        ("mirrored", c_bool),
        ("count", c_int),
        ("keys", c_void_p),
        ("translations", c_void_p),
        ("rotations", c_void_p),
        ("scales", c_void_p),
        ("data", POINTER(c_void_p)),
    )


class StrewPart(Structure):
    _fields_ = (("material", c_char_p), ("first_index", c_int), ("index_count", c_int))


class StrewEntity(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("kind", c_char_p),
        ("mesh", c_char_p),
        ("is_actor", c_bool),
        ("is_light", c_bool),
        ("blocking", c_bool),
        ("size", c_float * 3),
        ("color", c_float * 4),
        ("vertex_count", c_int),
        ("index_count", c_int),
        ("positions", c_void_p),
        ("normals", c_void_p),
        ("uvs", c_void_p),
        ("indices", c_void_p),
        ("source", c_int),
        ("tangents", c_void_p),
        ("colors", c_void_p),
        ("parts", POINTER(StrewPart)),
        ("part_count", c_int),
        ("pose", c_void_p),
        ("sections", c_void_p),
        ("section_count", c_int),
    )


class StrewLayout(Structure):
    _fields_ = (
        ("cell", c_double),
        ("height", c_double),
        ("first_x", c_int),
        ("first_z", c_int),
        ("width", c_int),
        ("depth", c_int),
        ("tiers", c_int),
        ("cells", c_void_p),
        ("side_count", c_int),
        ("links", c_void_p),
        ("widths", c_void_p),
        ("street_width", c_double),
        ("entry", c_int),
        ("exit", c_int),
        ("route", c_void_p),
        ("route_count", c_int),
        ("backtracking", c_int),
        ("dead_ends", c_int),
        ("room_count", c_int),
        ("zone_count", c_int),
        ("lock_count", c_int),
    )


class StrewArea(Structure):
    _fields_ = (
        ("entity", c_char_p),
        ("type", c_char_p),
        ("cells", c_void_p),
        ("cell_count", c_int),
        ("node", c_char_p),
    )


class StrewLock(Structure):
    _fields_ = (
        ("id", c_int),
        ("name", c_char_p),
        ("between", c_int * 2),
        ("key", c_int),
        ("optional", c_bool),
        ("consumed", c_bool),
        ("secret", c_bool),
        ("doors", POINTER(c_int)),
        ("door_count", c_int),
    )


class StrewExportOptions(Structure):
    _fields_ = (
        ("instanced", c_bool),
        ("compress", c_bool),
        ("merge", c_bool),
        ("simplify", c_double),
        ("godot_version", c_int),
        ("overlay", c_bool),
        ("viewer_page", c_char_p),
        ("lods", c_bool),
        ("all_meshes", c_bool),
    )


class StrewWalkOptions(Structure):
    _fields_ = (
        ("voxel", c_double),
        ("navmesh", c_bool),
        ("paths", POINTER(c_char_p)),
        ("path_count", c_int),
        ("threads", c_int),
        ("progress", Progress),
        ("context", c_void_p),
    )


class StrewFault(Structure):
    _fields_ = (
        ("is_bypass", c_bool),
        ("goal", c_char_p),
        ("lock", c_int),
        ("rule", c_char_p),
        ("entity", c_char_p),
        ("key", c_uint64),
        ("cell", c_int),
        ("position", c_double * 3),
        ("cause", c_double * 3),
        ("way", c_void_p),
        ("way_count", c_int),
        ("message", c_char_p),
        ("text", c_char_p),
    )


class StrewWalk(Structure):
    _fields_ = (
        ("faults", POINTER(StrewFault)),
        ("fault_count", c_int),
        ("goal_count", c_int),
        ("voxel", c_double),
        ("triangle_count", c_int),
        ("corners", c_void_p),
        ("reached", c_void_p),
    )


class StrewEdit(Structure):
    _fields_ = (
        ("action", c_int),
        ("target", c_char_p),
        ("entity", c_char_p),
        ("nudge", c_double * 3),
        ("turn", c_double),
        ("rule", c_char_p),
        ("undo", c_char_p),
    )


# In the order of StrewAction.
ACTIONS = ("delete", "swap", "nudge", "pin", "reroll", "freeze", "clear", "undo")

# Each function's result, then its parameters.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "strew_version": (c_char_p,),
    "strew_text_free": (None, c_void_p),
    "strew_diagnostics_create": (c_void_p,),
    "strew_diagnostic_count": (c_int, c_void_p),
    "strew_diagnostic": (StrewDiagnostic, c_void_p, c_int),
    "strew_diagnostics_free": (None, c_void_p),
    "strew_load_file": (c_void_p, c_char_p, POINTER(StrewLoadOptions), c_void_p),
    "strew_load_memory": (c_void_p, c_char_p, c_size_t, c_char_p, POINTER(StrewLoadOptions), c_void_p),
    "strew_ruleset_free": (None, c_void_p),
    "strew_ruleset_seed": (c_int64, c_void_p),
    "strew_ruleset_input": (c_char_p, c_void_p, c_int),
    "strew_cook": (c_void_p, c_void_p, POINTER(StrewCookOptions), c_void_p),
    "strew_level_free": (None, c_void_p),
    "strew_level_hash": (c_uint64, c_void_p),
    "strew_level_seed": (c_int64, c_void_p),
    "strew_placement_count": (c_int64, c_void_p),
    "strew_level_origin": (None, c_void_p, POINTER(c_double)),
    "strew_batch_count": (c_int, c_void_p),
    "strew_batch": (StrewBatch, c_void_p, c_int),
    "strew_entity_count": (c_int, c_void_p),
    "strew_entity": (StrewEntity, c_void_p, c_int),
    "strew_entity_json": (c_void_p, c_void_p, c_int),
    "strew_data_count": (c_int, c_void_p),
    "strew_data_name": (c_char_p, c_void_p, c_int),
    "strew_layout": (StrewLayout, c_void_p),
    "strew_room": (StrewArea, c_void_p, c_int),
    "strew_zone": (StrewArea, c_void_p, c_int),
    "strew_lock": (StrewLock, c_void_p, c_int),
    "strew_level_stats": (c_void_p, c_void_p),
    "strew_export": (c_bool, c_void_p, POINTER(c_char_p), c_int, POINTER(StrewExportOptions), c_void_p),
    "strew_can_walk": (c_bool,),
    "strew_walk": (c_void_p, c_void_p, POINTER(StrewWalkOptions), c_void_p),
    "strew_walk_free": (None, c_void_p),
    "strew_edit": (c_void_p, c_void_p, POINTER(StrewCookOptions), POINTER(StrewEdit), c_void_p),
    "strew_ruleset_edits_path": (c_char_p, c_void_p),
}


def _open() -> ctypes.CDLL:
    suffix = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
    path = os.environ.get("STREW_LIBRARY") or str(Path(__file__).resolve().with_name("libstrew" + suffix))
    try:
        opened = ctypes.CDLL(path)
        for name, (result, *parameters) in FUNCTIONS.items():
            function = getattr(opened, name)
            function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as error:
        raise ImportError(
            f"cannot load Strew's library ({error}); import pystrew from a build or a package for this platform, "
            "or set STREW_LIBRARY to the library's path"
        ) from error
    return opened


library = _open()
