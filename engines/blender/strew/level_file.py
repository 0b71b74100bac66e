"""Reads a level file into arrays in Blender's space: right-handed, +Z up."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import StrewError
from .fields import DamageError, Field
from .placements import Floats, Placements, from_buffer, from_lists, pack_lists

FORMAT_VERSION = 2


@dataclass
class Group:
    """All placements of one rule, entity and material."""

    rule: str
    entity: str
    material: str
    glb: Path | None
    keys: NDArray[np.uint64]
    locations: Floats
    rotations: Floats  # Euler angles, XYZ
    scales: Floats
    data: dict[str, Floats]


@dataclass
class Level:
    origin: tuple[float, float, float]
    entities: dict[str, dict[str, Any]]
    groups: list[Group]
    # For each primitive of a mesh file, a name that is the same wherever its material looks the same, or "".
    looks: dict[Path, list[str]]


def to_euler(quaternions: Floats) -> Floats:
    """From glTF's quaternions. Geometry nodes before Blender 4 take only angles."""
    x, z, y, w = quaternions.astype(np.float64).T
    y = -y
    xx, xy, xz = w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)
    across = np.hypot(xx, xy)
    # With X turned straight up or down the first and last angles do the same, so the first takes it all.
    upright = across < 1e-7
    roll = np.where(
        upright,
        np.arctan2(2 * (w * x - y * z), w * w - x * x + y * y - z * z),
        np.arctan2(2 * (y * z + w * x), w * w - x * x - y * y + z * z),
    )
    yaw = np.where(upright, 0, np.arctan2(xy, xx))
    return np.stack([roll, np.arctan2(-xz, across), yaw], axis=1).astype(np.float32)


def _group(first: Field, batches: list[Placements], folder: Path, per_metre: float) -> Group:
    def joined(name: str) -> Any:
        return np.concatenate([getattr(batch, name) for batch in batches])

    return Group(
        rule=first["rule"].text(),
        entity=first["entity"].text(),
        material=first.get("material", "").text(),
        glb=first["glb"].path_in(folder) if "glb" in first else None,
        keys=joined("keys"),
        locations=joined("translations")[:, [0, 2, 1]] * np.array([per_metre, -per_metre, per_metre], np.float32),
        rotations=np.concatenate([to_euler(batch.rotations) for batch in batches]),
        scales=joined("scales")[:, [0, 2, 1]],
        data={
            name: np.concatenate([batch.data.get(name, np.zeros(len(batch.keys), np.float32)) for batch in batches])
            for name in sorted({name for batch in batches for name in batch.data})
        },
    )


def _batches(root: Field) -> list[Field]:
    """Bent pieces come as the few meshes that the cook has joined them into."""
    batches = root["batches"].items()
    if "joined" not in root:
        return batches
    entities = root["entities"]
    return [each for each in batches if "source" not in entities[each["entity"].text()]] + root["joined"][
        "batches"
    ].items()


def _groups(root: Field, folder: Path, per_metre: float) -> list[Group]:
    buffer = memoryview(root["buffer"].path_in(folder).read_bytes()) if root["strew"].whole() > 1 else None
    groups: dict[tuple[str, ...], tuple[Field, list[Placements]]] = {}
    for batch in _batches(root):
        identity = (batch["rule"].text(), batch["entity"].text(), batch.get("material", "").text())
        placements = from_lists(batch) if buffer is None else from_buffer(batch, buffer, root["buffer"].text())
        groups.setdefault(identity, (batch, []))[1].append(placements)
    return [_group(first, batches, folder, per_metre) for first, batches in groups.values()]


def _check_light(light: Field) -> None:
    is_spot = light["type"].choice("point", "spot", "directional") == "spot"
    light["shadows"].boolean()
    for name in ("intensity", "range", "source_size", *(("inner_cone", "outer_cone") if is_spot else ())):
        light[name].number()


def _check_hull(hull: Field) -> None:
    corners = len([each.number() for each in hull["positions"].items()])
    indices = [each.whole() for each in hull["indices"].items()]
    if corners % 3 or len(indices) % 3 or any(index >= corners // 3 for index in indices):
        raise hull.wrong("is not made of triangles")


def _checked_entity(entity: Field) -> dict[str, Any]:
    """Covers every field that the add-on goes on to use."""
    entity["spawn"].text()
    entity["color"].numbers(4)
    entity.get("collision", "").text()
    entity.get("cull_distance", 0).number()
    for name in ("bind", "properties", "surface"):
        entity.get(name, {}).members()
    if "light" in entity:
        _check_light(entity["light"])
    for hull in entity.get("hulls", []).items():
        _check_hull(hull)
    return dict(entity.value)


def _level(root: Field, path: Path, per_metre: float) -> Level:
    version = root["strew"].whole()
    if version > FORMAT_VERSION:
        raise StrewError(f'"{path}" is in format {version}, which is too new; update the Strew add-on')
    x, y, z = (metres * per_metre for metres in root["space"]["origin"].numbers(3))
    groups = _groups(root, path.parent, per_metre)
    joined = root.get("joined", {}).get("entities", {})
    entities = {
        name: _checked_entity((joined if name in joined else root["entities"])[name])
        for name in dict.fromkeys(each.entity for each in groups)
    }
    looks = {
        path.parent / glb: [slot.get("material", "").text() for slot in slots.items()]
        for glb, slots in root.get("slots", {}).members().items()
    }
    return Level((x, -z, y), entities, groups, looks)


def read_level(path: Path, per_metre: float) -> Level:
    """The origin and locations come in units of which `per_metre` make a metre. Entities stay as written."""
    advice = "cook one with -o level.strew"
    try:
        return _level(Field(json.loads(path.read_bytes(), object_hook=pack_lists)), path, per_metre)
    except OSError as error:
        raise StrewError(f'cannot read "{error.filename or path}": {error.strerror}') from error
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno}:{error.colno}"
        raise StrewError(f"{place}: this is not a whole level file ({error.msg}); {advice}") from error
    except (DamageError, ValueError, RecursionError) as error:
        raise StrewError(f'"{path}" is not a whole level file ({error}); {advice}') from error


def is_ruleset(path: Path) -> bool:
    """A .json may be either, but only a level has a hash or batches at its start."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() == ".jsonc"
    try:
        with path.open("rb") as file:
            return not re.search(rb'"hash"\s*:\s*"[0-9a-f]{16}"|"batches"\s*:\s*\[', file.read(256))
    except OSError:
        return False
