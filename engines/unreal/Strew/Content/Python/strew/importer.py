"""Imports a level into the open map, or updates the one that is there."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

import unreal

from . import tags
from .actors import ActorUpdate
from .assets import Resolver
from .bends import settle_bends
from .editor import busy, is_playing
from .errors import StrewError
from .level_file import read_level
from .migration import Migration
from .names import digest, plain_name
from .ownership import HOLDER, Ownership
from .plan import Changes, Plan, is_square, make_plan
from .record import Record, all_records, as_source, find_record
from .source import Source, is_ruleset
from .squares import update_squares


@dataclass
class Report:
    name: str
    squares: Changes
    actors: Changes
    warnings: list[str]

    def __str__(self) -> str:
        def counts(changes: Changes) -> str:
            return ", ".join(f"{len(identities)} {what}" for what, identities in changes._asdict().items())

        return f'Imported "{self.name}". Squares: {counts(self.squares)}. Actors: {counts(self.actors)}.'


def _update_holder(own: Ownership, record: Record) -> None:
    fields = [*record.to_fields(), *own.finish()]
    holder = own.loaded.get(HOLDER)
    if holder is None:
        holder = own.spawn(HOLDER, unreal.Actor.static_class())
        holder.set_actor_label(record.name)
        holder.set_editor_property("is_spatially_loaded", False)
    present = tags.read(holder)
    if present.get("content", "").lower() != digest(fields) or find_record(record.name) != record:
        holder.modify()
        own.mark(holder, HOLDER, [("content", digest(fields)), *fields])


@contextmanager
def _undo_step(title: str) -> Iterator[None]:
    """Python cannot roll one back: the editor drops a step that is empty, and Undo would then take the user's last."""
    try:
        with unreal.ScopedEditorTransaction(title):
            yield
    except StrewError as error:
        raise StrewError(f'{error}\nthe map may be partly updated; import again, or undo "{title}"') from error


def _change_map(plan: Plan, record: Record, warnings: set[str]) -> tuple[Changes, Changes]:
    # Loading is not a change, and may clear the undo history, so it comes before the transaction.
    own = Ownership(record.name, plan.contents())
    with _undo_step(f"Import Strew level {record.name}"):
        migration = Migration(own, record.folder)
        migration.keep_actors(plan)
        present = own.contents()
        present_squares = {identity: present.pop(identity) for identity in list(filter(is_square, present))}
        actors = ActorUpdate(own, warnings).update(present, plan.actors)
        squares = update_squares(own, present_squares, plan.squares, migration.hand_down)
        migration.finish()
        _update_holder(own, record)
    return squares, actors


def import_source(source: Source, when_checked: Callable[[], None] = lambda: None) -> Report:
    """`source` is ready. `when_checked` is called once the input is known to be good, before anything changes."""
    record, warnings = source.record, set(source.warnings)
    with busy():
        level = settle_bends(read_level(source.level_file))
        resolver = Resolver(record.folder, record.name, warnings)
        resolver.check(level)
        when_checked()
        plan = make_plan(level, resolver.resolve(level), record.square_size)
        report = Report(record.name, *_change_map(plan, record, warnings), sorted(warnings))
    for warning in report.warnings:
        unreal.log_warning(f"Strew: {warning}")
    unreal.log(f"Strew: {report}")
    return report


def import_record(
    record: Record, just_set: Collection[str] = (), when_checked: Callable[[], None] = lambda: None
) -> Report:
    if is_playing():
        raise StrewError("a level cannot be imported while the game plays; stop it first")
    with busy(), closing(Source(record, just_set)) as source:
        source.wait()
        return import_source(source, when_checked)


def choose(
    path: str | Path,
    name: str | None = None,
    folder: str | None = None,
    *,
    square_size: int | None = None,
    seed: int | None = None,
    params: Mapping[str, Any] | None = None,
    reset: bool = False,
    recall: Callable[[str], Record | None] = find_record,
) -> Record:
    """Lays the arguments of `import_level` over what the map remembers."""
    name, source = plain_name(name or Path(path).stem), as_source(path)
    earlier = recall(name) or Record(name, source)
    overrides = earlier if earlier.source == source and not reset else Record(name, source)
    record = Record(
        name=name,
        source=source,
        folder=earlier.folder if folder is None else folder.rstrip("/"),
        square_size=earlier.square_size if square_size is None else square_size,
        seed=overrides.seed if seed is None else seed,
        params={**overrides.params, **(params or {})},
    )
    if (seed is not None or params) and not is_ruleset(record.path):
        raise StrewError(f'"{record.path}" is cooked already; import its ruleset to set a seed or params')
    return record


def import_level(
    path: str | Path,
    name: str | None = None,
    folder: str | None = None,
    *,
    square_size: int | None = None,
    seed: int | None = None,
    params: Mapping[str, Any] | None = None,
    reset: bool = False,
) -> Report:
    """Imports a ruleset or a level file. Raises StrewError, with the map unchanged, if it or a binding is wrong.

    A relative `path` starts at the project's folder. `name` tells the levels of one map apart, and is by default the
    file's. Unbound meshes are imported below `folder`. `square_size` is in metres. `seed` and `params` override the
    ruleset's. The map remembers all of these for the next import; `reset` makes it forget the seed and params.
    """
    record = choose(path, name, folder, square_size=square_size, seed=seed, params=params, reset=reset)
    return import_record(record, params or ())


def reimport_levels() -> list[Report]:
    """Updates each level of the open map from the file that it came from."""
    return [import_record(record) for record in all_records()]
