"""Reads a level file into arrays in Blender's space: right-handed, +Z up."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 1
Floats = NDArray[np.float32]


class StrewError(Exception):
    """Something that the user can put right. The text says how."""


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


def _pack(fields: dict[str, Any]) -> dict[str, Any]:
    """Turns each batch into arrays as it is parsed, so that its numbers never all exist as objects."""
    if not {"rule", "count", "keys", "translations", "rotations", "scales"} <= fields.keys():
        return fields
    count = fields["count"]
    fields["keys"] = np.frombuffer(bytes.fromhex("".join(fields["keys"])), ">u8").astype(np.uint64).reshape(count)
    for name, width in (("translations", 3), ("rotations", 4), ("scales", 3)):
        fields[name] = np.array(fields[name], np.float32).reshape(count, width)
        if not np.isfinite(fields[name]).all():
            raise ValueError(f'"{name}" holds something that is not a number')
    fields["data"] = {name: np.array(values, np.float32).reshape(count) for name, values in fields["data"].items()}
    return fields


def _group(batches: list[dict[str, Any]], folder: Path) -> Group:
    def joined(name: str) -> Any:
        return np.concatenate([batch[name] for batch in batches])

    first = batches[0]
    names = sorted({name for batch in batches for name in batch["data"]})
    return Group(
        rule=first["rule"],
        entity=first["entity"],
        material=first.get("material", ""),
        glb=folder / first["glb"] if "glb" in first else None,
        keys=joined("keys"),
        locations=joined("translations")[:, [0, 2, 1]] * np.array([1, -1, 1], np.float32),
        rotations=to_euler(joined("rotations")),
        scales=joined("scales")[:, [0, 2, 1]],
        data={
            name: np.concatenate([batch["data"].get(name, np.zeros(batch["count"], np.float32)) for batch in batches])
            for name in names
        },
    )


def read_level(path: Path) -> Level:
    try:
        root = json.loads(path.read_bytes(), object_hook=_pack)
        if root["strew"] > FORMAT_VERSION:
            raise StrewError(f'"{path}" is in format {root["strew"]}, which is too new; update the Strew add-on')
        batches: dict[tuple[str, str, str], list[dict[str, Any]]] = {}
        for batch in root["batches"]:
            batches.setdefault((batch["rule"], batch["entity"], batch.get("material", "")), []).append(batch)
        x, y, z = root["space"]["origin"]
        entities = {entity: root["entities"][entity] for _, entity, _ in batches}
        return Level((x, -z, y), entities, [_group(members, path.parent) for members in batches.values()])
    except OSError as error:
        raise StrewError(f'cannot read "{path}": {error.strerror}') from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise StrewError(f'"{path}" is not a whole level file ({cause}); cook one with -o level.strew') from error
