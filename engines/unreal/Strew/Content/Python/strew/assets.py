"""Finds or imports every asset that a level needs, before the map is touched."""

from __future__ import annotations

from typing import Any

import unreal

from .binding import ALL_SLOTS, Binding, read_binding
from .errors import StrewError
from .level_file import Batch, Level
from .materials import Materials
from .mesh_files import MeshFiles, MeshReader
from .meshes import import_mesh, is_nanite
from .names import slot_name
from .plan import Look, LookKey, MeshStyle, Role, look_key
from .usage import INSTANCING, NANITE, SPLINES, Usage

_ROLE_OF_KIND = {"decal": Role.DECAL, "particles": Role.PARTICLES}


def load(path: str) -> Any:
    """An asset, or the class of a Blueprint or of a /Script path. Never None."""
    if path.startswith("/Script/") or ("." in path and path.endswith("_C")):
        found = unreal.load_class(None, path)
    else:
        found = unreal.load_asset(path)
        if isinstance(found, unreal.Blueprint):
            found = unreal.EditorAssetLibrary.load_blueprint_class(path)
    if found is None:
        raise StrewError(f'there is no asset "{path}"; use Copy Reference in the Content Browser')
    return found


def _load_material(path: str) -> unreal.MaterialInterface:
    material = load(path)
    if not isinstance(material, unreal.MaterialInterface):
        raise StrewError(f'"{path}" is not a material; bind a material or a material instance')
    return material


def _slots(mesh: unreal.StaticMesh, slot: str) -> range:
    count = len(mesh.static_materials)
    if slot == ALL_SLOTS:
        return range(count)
    index = int(slot) if slot.isdecimal() else mesh.get_material_index(unreal.Name(slot[:1000]))
    if index < 0:
        index = mesh.get_material_index(unreal.Name(slot_name(slot)))
    return range(index, index + 1) if 0 <= index < count else range(0)


def _one_of_each_look(level: Level) -> dict[LookKey, Batch]:
    return {look_key(batch): batch for batch in level.batches}


class Resolver:
    """Works in two passes, so that a wrong binding or a damaged file stops the import before any mesh is brought in."""

    def __init__(self, folder: str, level_name: str, warnings: set[str]) -> None:
        self.folder = f"{folder}/{level_name}"
        self.warnings = warnings
        self.usage = Usage(folder, warnings)
        self.materials = Materials(folder, self.usage)
        self.files: dict[LookKey, MeshFiles] = {}

    def check(self, level: Level) -> None:
        problems, reader = set(), MeshReader(level)
        for batch in _one_of_each_look(level).values():
            try:
                self._check(batch, reader)
            except StrewError as error:
                material = f' with material "{batch.material.name}"' if batch.material else ""
                problems.add(f'entity "{batch.entity.name}"{material}: {error}')
        if problems:
            raise StrewError("\n".join(sorted(problems)))

    def resolve(self, level: Level) -> dict[LookKey, list[Look]]:
        """Comes after `check`."""
        batches, looks = _one_of_each_look(level), {}
        self.materials.provide(each for files in self.files.values() for each in files.materials.values() if each)
        with unreal.ScopedSlowTask(len(batches), "Importing meshes") as progress:
            progress.make_dialog_delayed(1.0)
            for key, batch in batches.items():
                progress.enter_progress_frame(1, batch.entity.name)
                looks[key] = self._looks(batch)
        return looks

    def _check(self, batch: Batch, reader: MeshReader) -> None:
        binding = read_binding(batch.entity)
        for _, path in self._materials(batch, binding):
            _load_material(path)
        if binding.asset:
            self._role_of_asset(binding.asset)
        elif batch.glb:
            self.files[look_key(batch)] = reader.read(batch, batch.glb)
        elif batch.entity.is_visible:
            raise StrewError("it has no bind.unreal, and a .json holds no meshes; cook with -o level.strew")

    @staticmethod
    def _materials(batch: Batch, binding: Binding) -> list[tuple[str, str]]:
        """Slots and asset paths, in the order in which they apply."""
        layers = [binding.materials]
        if batch.material:
            later = read_binding(batch.material)
            layers += [{ALL_SLOTS: later.asset} if later.asset else {}, later.materials]
        return [item for layer in layers for item in sorted(layer.items(), key=lambda item: item[0] != ALL_SLOTS)]

    @staticmethod
    def _role_of_asset(path: str) -> Role:
        asset = load(path)
        if isinstance(asset, unreal.Class) and isinstance(unreal.get_default_object(asset), unreal.Actor):
            return Role.BLUEPRINT
        if isinstance(asset, unreal.StaticMesh):
            return Role.MESH
        if isinstance(asset, unreal.MaterialInterface):
            return Role.DECAL
        if isinstance(asset, unreal.NiagaraSystem):
            return Role.PARTICLES
        raise StrewError(f'"{path}" cannot be placed; bind a static mesh, an actor, a material or a Niagara system')

    def _looks(self, batch: Batch) -> list[Look]:
        entity, binding = batch.entity, read_binding(batch.entity)
        lights = [Look(Role.LIGHT)] if entity.light else []
        if binding.asset:
            role = self._role_of_asset(binding.asset)
            if batch.material and not (batch.material.bind and role in (Role.MESH, Role.DECAL)):
                self.warnings.add(
                    f'the material "{batch.material.name}" does not show on "{entity.name}", which is bound; '
                    "bind the material too, and the entity to a static mesh"
                )
            if role is Role.MESH:
                return [self._mesh_look(batch, binding, load(binding.asset)), *lights]
            materials = self._materials(batch, binding) if role is Role.DECAL else []
            look = Look(role, binding.yaw, materials[-1][1] if materials else binding.asset)
            return [look] if role is Role.BLUEPRINT else [look, *lights]
        if batch.glb:
            mesh = import_mesh(self.files[look_key(batch)], entity, binding.nanite, self.materials, self.folder)
            return [self._mesh_look(batch, binding, mesh), *lights]
        return lights or [Look(_ROLE_OF_KIND.get(entity.kind, Role.MARKER), binding.yaw)]

    def _mesh_look(self, batch: Batch, binding: Binding, mesh: unreal.StaticMesh) -> Look:
        overrides: dict[int, str] = {}
        for slot, path in self._materials(batch, binding):
            indices = _slots(mesh, slot)
            if not indices:
                self.warnings.add(f'the mesh of "{batch.entity.name}" has no material slot "{slot}"')
            overrides.update((index, _load_material(path).get_path_name()) for index in indices)
        role = Role.SPLINE if batch.entity.spline else Role.MESH if batch.entity.is_actor else Role.INSTANCES
        flags = [INSTANCING] * (role is Role.INSTANCES) + [SPLINES] * (role is Role.SPLINE) + [NANITE] * is_nanite(mesh)
        for index in range(len(mesh.static_materials)):
            if material := load(overrides[index]) if index in overrides else mesh.get_material(index):
                self.usage.allow(material, flags)
        style = MeshStyle(
            mesh=mesh.get_path_name(),
            materials=tuple(sorted(overrides.items())),
            # Nanite does its own culling, and gains nothing from a hierarchy.
            hierarchical=binding.component == "hism" or (binding.component == "auto" and not is_nanite(mesh)),
            collision=binding.collision,
            cast_shadow=binding.cast_shadow,
            cull_distance=binding.cull_distance,
            data=binding.data,
        )
        return Look(role, binding.yaw, style=style)
