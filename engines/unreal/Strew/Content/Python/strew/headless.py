"""The import as a command. An exception is what makes the editor exit with a failure."""

from __future__ import annotations

import argparse
from typing import NoReturn

import unreal

from .importer import DEFAULT_FOLDER, import_level
from .level_file import StrewError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise StrewError(f"{message}; {self.format_usage().strip()}")


def main(arguments: list[str]) -> None:
    parser = _Parser(prog="strew_import.py")
    parser.add_argument("level", help="the level file")
    parser.add_argument("--map", required=True, help="the map, such as /Game/Maps/Crypt; it is made if it is missing")
    parser.add_argument("--name", help="tells the levels of one map apart; by default the file's name")
    parser.add_argument("--folder", default=DEFAULT_FOLDER, help="where unbound meshes are imported")
    options = parser.parse_args(arguments)

    # A commandlet starts with an empty asset registry.
    unreal.AssetRegistryHelpers.get_asset_registry().search_all_assets(True)
    maps = unreal.get_editor_subsystem(unreal.LevelEditorSubsystem)
    exists = unreal.EditorAssetLibrary.does_asset_exist(options.map)
    if not (maps.load_level(options.map) if exists else maps.new_level(options.map)):
        raise StrewError(f'cannot open the map "{options.map}"; give a path such as /Game/Maps/Crypt')
    import_level(options.level, options.name, options.folder)
    if not unreal.EditorLoadingAndSavingUtils.save_dirty_packages(True, True):
        raise StrewError(f'cannot save "{options.map}"; check it out, and close any editor that has it open')
