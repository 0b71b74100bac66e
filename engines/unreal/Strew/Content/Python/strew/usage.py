"""Gives materials the usage flags without which a packaged game draws them grey.

The flags live on the base material. That of an imported glTF material is the engine's, where the editor sets them in
memory only, and a headless editor not at all. So the engine's part of the chain of parents is copied into the project.
"""

from __future__ import annotations

from collections.abc import Sequence

import unreal

from .errors import StrewError

INSTANCING = "used_with_instanced_static_meshes"
NANITE = "used_with_nanite"
SPLINES = "used_with_spline_meshes"
# The second covers /Interchange and, from 5.5, /InterchangeAssets.
_ENGINE_CONTENT = ("/Engine/", "/Interchange")
# These are compiled for every use.
_DEFAULT_MATERIALS = ("/Engine/EngineMaterials/WorldGridMaterial.", "/Engine/EngineMaterials/DefaultMaterial.")


def _set_flags(base: unreal.Material, flags: Sequence[str]) -> None:
    for flag in flags:
        base.set_editor_property(flag, True)
    unreal.MaterialEditingLibrary.recompile_material(base)


class Usage:
    def __init__(self, folder: str, warnings: set[str]) -> None:
        """Copies go below `folder`, and serve all levels, so that their shaders are compiled once."""
        self.folder = f"{folder}/_Parents"
        self.warnings = warnings
        self.own_content = ("/Game/", f"/{folder.split('/')[1]}/")

    def _is_own(self, material: unreal.MaterialInterface) -> bool:
        return material.get_path_name().startswith(self.own_content)

    def _copy_of(self, original: unreal.MaterialInterface) -> unreal.MaterialInterface:
        path = f"{self.folder}/{original.get_name()}"
        library = unreal.EditorAssetLibrary
        copy: unreal.MaterialInterface | None = (
            unreal.load_asset(path)
            if library.does_asset_exist(path)
            else library.duplicate_loaded_asset(original, path)
        )
        if copy is None:
            raise StrewError(f'Unreal would not copy "{original.get_path_name()}" to "{path}"; see the Output Log')
        self.adopt(copy)
        library.save_loaded_asset(copy)
        return copy

    def _leave_engine(self, material: unreal.MaterialInterface) -> unreal.MaterialInterface | None:
        """Returns the instance that got a new parent, if one did."""
        while isinstance(material, unreal.MaterialInstanceConstant) and self._is_own(material):
            parent = material.get_editor_property("parent")
            if parent and parent.get_path_name().startswith(_ENGINE_CONTENT):
                copy = self._copy_of(parent)
                material.modify()
                unreal.MaterialEditingLibrary.set_material_instance_parent(material, copy)
                return material
            material = parent
        return None

    def adopt(self, material: unreal.MaterialInterface) -> None:
        """For one that the plug-in made, which any mesh may come to use."""
        if not isinstance(material, unreal.Material):
            self._leave_engine(material)
        elif missing := [flag for flag in (INSTANCING, NANITE, SPLINES) if not material.get_editor_property(flag)]:
            _set_flags(material, missing)

    def allow(self, material: unreal.MaterialInterface, flags: Sequence[str]) -> None:
        """A change to one of the user's own assets is left for them to save."""
        base = material.get_base_material()
        if not flags or base is None or base.get_path_name().startswith(_DEFAULT_MATERIALS):
            return
        # What the engine's material says now may be only what this session has set.
        changed = None if self._is_own(base) else self._leave_engine(material)
        base = material.get_base_material()
        missing = [flag for flag in flags if not base.get_editor_property(flag)]
        if missing and self._is_own(base):
            _set_flags(base, missing)
            changed = base
        elif missing:
            self.warnings.add(
                f'"{material.get_path_name()}" will be grey in a packaged game; '
                f'set {" and ".join(missing)} on "{base.get_path_name()}", or on a copy of it in the project'
            )
        if changed:
            self.warnings.add(f'"{changed.get_path_name()}" was changed so that a packaged game can draw it; save it')
