"""Loading a ruleset, cooking it and editing it."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from itertools import count, takewhile
from typing import SupportsFloat, SupportsIndex

from ._calls import AnyPath, Diagnostic, Handle, call, decode, encode, encode_all, integer, reporting, take_text
from ._edits import Action, Edit, describe_edit, describe_undo
from ._level import Level
from ._native import StrewCookOptions, StrewEdit, StrewLoadOptions, library


class Ruleset:
    """The result of `load` or `loads`. It never changes, so any number of threads may cook it at once."""

    def __init__(self, address: int, warnings: tuple[Diagnostic, ...]) -> None:
        self._handle = Handle(address, library.strew_ruleset_free)
        self.warnings = warnings
        self.seed: int = library.strew_ruleset_seed(address)
        inputs = (library.strew_ruleset_input(address, index) for index in count())
        self.inputs: tuple[str, ...] = tuple(map(decode, takewhile(bool, inputs)))
        edits_path = library.strew_ruleset_edits_path(address)
        self.edits_path: str | None = decode(edits_path) if edits_path else None

    def cook(
        self,
        seed: int | None = None,
        *,
        tile: tuple[int, int] | None = None,
        threads: int = 0,
        progress: Callable[[float], object] | None = None,
    ) -> Level:
        """Cooks a level, or one tile of it. `progress` gets the share that is done, and cancels by raising."""
        options = _cook_options(seed, tile, threads)
        with reporting(options, progress):
            address, warnings = call(library.strew_cook, self._handle, options)
            return Level(Handle(address, library.strew_level_free, needs=self._handle), warnings)

    def edit(
        self,
        target: str | SupportsIndex,
        action: Action,
        *values: str | SupportsFloat,
        rule: str | None = None,
        seed: int | None = None,
        tile: tuple[int, int] | None = None,
    ) -> Edit:
        """Makes one change to the edit file, as `strew edit` does. Load the ruleset again to cook with it."""
        return self._change(describe_edit(target, action, values, rule), _cook_options(seed, tile))

    def undo(self, undo: str, *, seed: int | None = None, tile: tuple[int, int] | None = None) -> Edit:
        """Takes back the edit that returned `undo`. Undoing the result makes that edit again."""
        return self._change(describe_undo(undo), _cook_options(seed, tile))

    def _change(self, edit: StrewEdit, options: StrewCookOptions) -> Edit:
        address, warnings = call(library.strew_edit, self._handle, options, edit)
        return Edit(take_text(address), warnings)


def _cook_options(seed: int | None, tile: tuple[int, int] | None, threads: int = 0) -> StrewCookOptions:
    options = StrewCookOptions(threads=integer("threads", threads, 32))
    if seed is not None:
        options.has_seed, options.seed = True, integer("seed", seed, 64)
    if tile is not None:
        options.has_tile = True
        options.tile_x, options.tile_z = (integer("tile", number, 32) for number in tile)
    return options


def _plain(value: object) -> object:
    """A path, or one of NumPy's numbers or arrays, as JSON can hold it."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be a value of a ruleset")


def _load_options(sets: Mapping[str, object] | None) -> StrewLoadOptions:
    texts = encode_all(
        f"{path}={json.dumps(value, ensure_ascii=False, allow_nan=False, default=_plain)}"
        for path, value in dict(sets or {}).items()
    )
    return StrewLoadOptions(sets=texts, set_count=len(texts))


def load(path: AnyPath, sets: Mapping[str, object] | None = None) -> Ruleset:
    """Reads a ruleset and all that it names. `sets` overrides fields, as in {"layout.loops": 0.2}."""
    return Ruleset(*call(library.strew_load_file, encode(path), _load_options(sets)))


def loads(text: str, sets: Mapping[str, object] | None = None, *, path: AnyPath = "ruleset") -> Ruleset:
    """The same from text. `path` names it in messages, and relative paths start beside it."""
    encoded = str.encode(text)
    return Ruleset(*call(library.strew_load_memory, encoded, len(encoded), encode(path), _load_options(sets)))
