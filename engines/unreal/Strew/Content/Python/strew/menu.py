"""The entries in the editor's Tools menu."""

from __future__ import annotations

from typing import Callable

import unreal

from .importer import DEFAULT_FOLDER, Report, import_level, reimport_levels
from .level_file import StrewError

_MOST_LINES = 20


@unreal.uclass()
class StrewImportOptions(unreal.Object):
    level_file = unreal.uproperty(unreal.FilePath, meta={"Category": "Strew", "FilePathFilter": "strew"})
    mesh_folder = unreal.uproperty(str, meta={"Category": "Strew", "ToolTip": "Where unbound meshes are imported"})


def _run(action: Callable[[], list[Report]]) -> None:
    try:
        lines = [line for report in action() if report.warnings for line in (str(report), *report.warnings)]
    except StrewError as error:
        unreal.log_error(f"Strew: {error}")
        lines = str(error).splitlines()
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = ["The Output Log has the rest."]
    if lines:
        unreal.EditorDialog.show_message("Strew", "\n".join(lines), unreal.AppMsgType.OK)


def ask_and_import() -> None:
    options = StrewImportOptions()
    options.set_editor_property("mesh_folder", DEFAULT_FOLDER)
    if not unreal.EditorDialog.show_object_details_view("Import Strew Level", options):
        return
    # The file picker gives a path from the engine's own folder.
    chosen = options.get_editor_property("level_file").file_path
    if chosen:
        path = unreal.Paths.convert_relative_path_to_full(chosen)
        _run(lambda: [import_level(path, folder=options.get_editor_property("mesh_folder"))])


def reimport() -> None:
    _run(reimport_levels)


def register() -> None:
    menu = unreal.ToolMenus.get().extend_menu(unreal.Name("LevelEditor.MainMenu.Tools"))
    section = unreal.Name("Strew")
    menu.add_section(section, "Strew")
    for function, label in (("ask_and_import", "Import Strew Level..."), ("reimport", "Re-import Strew Levels")):
        entry = unreal.ToolMenuEntry(name=unreal.Name(f"Strew_{function}"), type=unreal.MultiBlockType.MENU_ENTRY)
        entry.set_label(label)
        command = f"import strew.menu; strew.menu.{function}()"
        entry.set_string_command(unreal.ToolMenuStringCommandType.PYTHON, unreal.Name("None"), command)
        menu.add_menu_entry(section, entry)
    unreal.ToolMenus.get().refresh_all_widgets()
