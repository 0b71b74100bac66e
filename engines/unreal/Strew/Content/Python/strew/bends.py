"""Chooses how each bent piece comes in: as a spline mesh, or among the triangles that the cook has joined."""

from __future__ import annotations

from dataclasses import replace

import unreal

from .assets import load
from .binding import read_binding
from .errors import StrewError
from .level_file import Batch, Entity, Level


def _spline_fits(source: Entity) -> set[bool | None]:
    """Those that become spline meshes: True is a close spline, and False a loose one."""
    try:
        binding = read_binding(source)
        is_bound = binding.asset is not None and isinstance(load(binding.asset), unreal.StaticMesh)
    except StrewError as error:
        raise StrewError(f'entity "{source.name}": {error}') from error
    # Only a spline mesh can show an asset of the project, so that takes a loose spline too.
    return set() if not binding.spline or (binding.asset and not is_bound) else {True, False} if is_bound else {True}


def _without_asset(entity: Entity, bind: object) -> Entity:
    fields = bind if isinstance(bind, dict) else {}
    dropped = ("asset", "front", "materials") if "asset" in fields else ("front",)
    return replace(entity, bind={name: value for name, value in fields.items() if name not in dropped})


def settle_bends(level: Level) -> Level:
    """Returns the level with all that is to be placed among its `batches`."""
    sources = {batch.entity.source.name: batch.entity.source for batch in level.bent if batch.entity.source}
    fits = {name: _spline_fits(source) for name, source in sources.items()}
    batches: list[Batch] = list(level.batches)
    for batch in level.bent:
        source, spline = batch.entity.source, batch.entity.spline
        assert source, "that is what makes it bent"
        if spline and spline.is_close in fits[source.name]:
            look = (source.name, batch.material.name if batch.material else None, spline.axis)
            mesh = level.sliced.get(look, batch)
            entity = replace(source, name=f"{source.name} along {'XYZ'[spline.axis]}", spline=spline)
            batches.append(replace(mesh, rule=batch.rule, entity=entity, placements=batch.placements))
        elif not level.joined:
            raise StrewError(f'a .json holds no mesh for the bent pieces of "{source.name}"; cook with -o level.strew')
    for batch, is_close in level.joined:
        source = batch.entity.source
        if source and is_close not in fits.get(source.name, ()):
            batches.append(replace(batch, entity=_without_asset(batch.entity, source.bind)))
    return replace(level, batches=batches)
