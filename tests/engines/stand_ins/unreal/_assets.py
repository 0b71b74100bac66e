"""Materials and other assets, and the library that finds, copies and saves them."""

from __future__ import annotations

from typing import Any

from ._objects import Class, Object
from ._state import _editor
from ._structs import Name


def _save(asset: Object) -> bool:
    if asset._path.startswith("/Game/"):
        asset._on_disk = dict(asset._values)
    return asset._path.startswith("/Game/")


def _add_asset(kind: type, path: str, *arguments: Any) -> Any:
    """One that is on disk already."""
    name = path.rpartition("/")[2]
    asset = _editor.assets[path] = kind(f"{path}.{name}", *arguments)
    asset._name, asset._on_disk = name, dict(asset._values)
    return asset


class Blueprint(Object):
    _generated: type


class NiagaraSystem(Object):
    pass


class Texture(Object):
    _content: bytes


class TextureParameterValue(Object):
    _defaults = {"parameter_value": None}


class MaterialInterface(Object):
    _look: dict[str, Any]  # the glTF material that it was made from
    _textures: tuple[Texture, ...] = ()

    def get_base_material(self) -> Material:
        return self if isinstance(self, Material) else self._values["parent"].get_base_material()


class Material(MaterialInterface):
    _defaults = {
        "used_with_instanced_static_meshes": False,
        "used_with_nanite": False,
        "used_with_spline_meshes": False,
    }


class MaterialInstanceConstant(MaterialInterface):
    _defaults = {"texture_parameter_values": []}

    def __init__(self, path: str, parent: MaterialInterface | None = None) -> None:
        super().__init__(path)
        self._values["parent"] = parent


class MaterialEditingLibrary:
    @classmethod
    def set_material_instance_parent(cls, instance: MaterialInstanceConstant, new_parent: MaterialInterface) -> None:
        assert isinstance(instance, MaterialInstanceConstant)
        instance._values["parent"] = new_parent

    @classmethod
    def recompile_material(cls, material: Material) -> None:
        assert isinstance(material, Material)

    @classmethod
    def get_used_textures(cls, material: Material) -> list[Texture]:
        assert isinstance(material, Material)
        return list(material._textures)


def load_asset(name: str) -> Any:
    return _editor.assets.get(name.partition(".")[0])


def load_class(outer: None, name: str) -> Class | None:
    return EditorAssetLibrary.load_blueprint_class(name)


class EditorAssetLibrary:
    @classmethod
    def load_blueprint_class(cls, asset_path: str) -> Class | None:
        asset = load_asset(asset_path)
        return Class._of(asset._generated) if isinstance(asset, Blueprint) else None

    @classmethod
    def does_asset_exist(cls, asset_path: str) -> bool:
        return asset_path in _editor.assets or asset_path in _editor.saved_maps

    @classmethod
    def list_assets(cls, directory_path: str, recursive: bool = True, include_folder: bool = False) -> list[str]:
        return [asset._path for path, asset in _editor.assets.items() if path.startswith(directory_path + "/")]

    @classmethod
    def get_metadata_tag(cls, object: Object, tag: Name) -> str:
        return object._metadata.get(str(tag), "")

    @classmethod
    def set_metadata_tag(cls, object: Object, tag: Name, value: str) -> None:
        object._metadata[str(tag)] = value

    @classmethod
    def save_directory(cls, directory_path: str, only_if_is_dirty: bool = True, recursive: bool = True) -> bool:
        return all(_save(load_asset(path)) for path in cls.list_assets(directory_path))

    @classmethod
    def save_loaded_asset(cls, asset_to_save: Object, only_if_is_dirty: bool = True) -> bool:
        return _save(asset_to_save)

    @classmethod
    def duplicate_loaded_asset(cls, source_asset: Object, destination_asset_path: str) -> Any:
        if destination_asset_path in _editor.assets:
            return None
        twin = _editor.assets[destination_asset_path] = source_asset._copy()
        twin._name, twin._on_disk = destination_asset_path.rpartition("/")[2], None
        twin._path = f"{destination_asset_path}.{twin._name}"
        return twin

    @classmethod
    def does_directory_exist(cls, directory_path: str) -> bool:
        return any(path.startswith(directory_path + "/") for path in (*_editor.assets, *_editor.saved_maps))

    @classmethod
    def delete_directory(cls, directory_path: str) -> bool:
        """It does not work on maps."""
        assert not _editor.map.startswith(directory_path + "/"), "the open map was deleted"
        for path in cls.list_assets(directory_path):
            del _editor.assets[path.partition(".")[0]]
        return True


class AssetRegistry:
    def search_all_assets(self, synchronous_search: bool) -> None:
        assert synchronous_search


class AssetRegistryHelpers:
    @classmethod
    def get_asset_registry(cls) -> AssetRegistry:
        return AssetRegistry()
