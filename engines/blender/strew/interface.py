"""The menu entry, the sidebar panel and their operators."""

# Blender reads properties from annotations, so these must be evaluated at once.
from typing import Any, Callable

import bpy
from bpy_extras.io_utils import ImportHelper

from .importer import SOURCE, import_level, levels_of, reload_levels
from .level_file import StrewError


def _run(operator: Any, context: Any, action: Callable[[], object]) -> set[str]:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        action()
    except StrewError as error:
        operator.report({"ERROR"}, str(error))
        return {"CANCELLED"}
    return {"FINISHED"}


class ImportLevel(bpy.types.Operator, ImportHelper):
    """Load a Strew level, or update it if one of the same name is already here"""

    bl_idname = "import_scene.strew"
    bl_label = "Import Strew Level"
    bl_options = {"UNDO"}  # noqa: RUF012

    filter_glob: bpy.props.StringProperty(default="*.strew;*.json", options={"HIDDEN"})  # type: ignore[valid-type]
    filename_ext = ".strew"
    check_extension = None

    def execute(self, context: Any) -> set[str]:
        return _run(self, context, lambda: import_level(self.filepath))


class ReloadLevels(bpy.types.Operator):
    """Update the Strew levels of this scene from their files"""

    bl_idname = "scene.strew_reload"
    bl_label = "Reload Strew Levels"
    bl_options = {"UNDO"}  # noqa: RUF012

    def execute(self, context: Any) -> set[str]:
        return _run(self, context, reload_levels)


class LevelsPanel(bpy.types.Panel):
    bl_idname = "VIEW3D_PT_strew"
    bl_label = "Levels"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Strew"

    def draw(self, context: Any) -> None:
        levels = levels_of(context.scene)
        for level in levels:
            self.layout.prop(level, f'["{SOURCE}"]', text=level.name)
        if levels:
            self.layout.operator(ReloadLevels.bl_idname, text="Reload", icon="FILE_REFRESH")
        self.layout.operator(ImportLevel.bl_idname, text="Import...", icon="IMPORT")


def _draw_menu_entry(menu: Any, _context: Any) -> None:
    menu.layout.operator(ImportLevel.bl_idname, text="Strew Level (.strew)")


_CLASSES = (ImportLevel, ReloadLevels, LevelsPanel)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    bpy.types.TOPBAR_MT_file_import.append(_draw_menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(_draw_menu_entry)
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
