"""Imports a level into the open map, or updates the one that is there."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

import unreal

from . import tags
from .actors import ActorUpdate
from .assets import Resolver
from .instances import update_instances
from .level_file import Level, StrewError, read_level
from .plan import Changes, digest, make_plan, plain_name
from .space import to_pose
from .values import to_transform

DEFAULT_FOLDER = "/Game/Strew"
_HOLDER = "holder"


@dataclass
class Report:
    name: str
    components: Changes
    actors: Changes
    warnings: list[str]

    def __str__(self) -> str:
        def counts(changes: Changes) -> str:
            return ", ".join(f"{len(identities)} {what}" for what, identities in changes._asdict().items())

        return f'Imported "{self.name}". Instanced meshes: {counts(self.components)}. Actors: {counts(self.actors)}.'


def _project_folder() -> Path:
    return Path(unreal.Paths.convert_relative_path_to_full(unreal.Paths.project_dir()))


def _as_remembered(path: Path) -> str:
    """From the project's folder where possible, so that it holds on a colleague's machine."""
    try:
        return Path(os.path.relpath(path, _project_folder())).as_posix()
    except ValueError:
        return path.as_posix()


def _load_partitioned_actors() -> None:
    """World Partition hides actors that are not loaded, which would be doubled. Only their labels can be seen."""
    descriptions = unreal.WorldPartitionBlueprintLibrary.get_actor_descs() or []
    own = [each.guid for each in descriptions if re.search(r" [0-9a-f]{16}$", str(each.label), re.IGNORECASE)]
    if own:
        unreal.WorldPartitionBlueprintLibrary.load_actors(own)


def _update_holder(
    actors: ActorUpdate, holder: unreal.Actor | None, level: Level, source: str, folder: str
) -> unreal.Actor:
    content = digest([level.origin, source, folder])
    if holder and tags.value(holder, "content") == content:
        return holder
    if holder is None:
        holder = actors.spawn(unreal.Actor.static_class())
        holder.set_actor_label(f"{actors.level_name} instances")
        holder.set_folder_path(unreal.Name(f"Strew/{actors.level_name}"))
        holder.set_editor_property("is_spatially_loaded", False)
    holder.modify()
    holder.root_component.modify()
    # A static component will not attach to a movable one.
    holder.root_component.set_mobility(unreal.ComponentMobility.STATIC)
    actors.editor.set_actor_transform(holder, to_transform(to_pose(level.origin, (0, 0, 0, 1), (1, 1, 1))))
    actors.mark(holder, _HOLDER, [("content", content), ("source", source), ("folder", folder)])
    return holder


def import_level(path: str | Path, name: str | None = None, folder: str = DEFAULT_FOLDER) -> Report:
    """Raises StrewError, with the map unchanged, if the file or a binding is wrong.

    A relative `path` starts at the project's folder. `name` tells the levels of one map apart, and is by default the
    file's. Unbound meshes are imported below `folder`.
    """
    if not re.fullmatch(r"(/[\w-]+)+/?", folder):
        raise StrewError(f'"{folder}" is not a content folder; give one such as {DEFAULT_FOLDER}')
    path = _project_folder() / path
    name = plain_name(name or path.stem)
    warnings: set[str] = set()
    level = read_level(path)
    plan = make_plan(level, Resolver(f"{folder.rstrip('/')}/{name}", warnings).resolve(level))
    _load_partitioned_actors()
    with unreal.ScopedEditorTransaction(f"Import Strew level {name}"):
        actors = ActorUpdate(name, warnings)
        present = actors.find_own()
        holder = _update_holder(actors, present.pop(_HOLDER, None), level, _as_remembered(path), folder)
        components = update_instances(holder, plan.components)
        report = Report(name, components, actors.update(present, plan.actors), sorted(warnings))
    for warning in report.warnings:
        unreal.log_warning(f"Strew: {warning}")
    unreal.log(f"Strew: {report}")
    return report


def reimport_levels() -> list[Report]:
    """Updates each level of the open map from the file that it came from."""
    actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).get_all_level_actors()
    holders = {tags.value(a, "level"): tags.read(a) for a in actors if tags.value(a, "id") == _HOLDER}
    if not holders:
        raise StrewError("this map has no Strew level; import one first")
    return [import_level(fields["source"], fields["level"], fields["folder"]) for fields in holders.values()]
