"""Strew turns a ruleset and a glTF kit into a level.

level = pystrew.load("level.jsonc").cook(seed=7)
for batch in level.batches:
    print(batch.entity.name, batch.translations.tolist())
"""

from ._calls import Diagnostic, StrewError
from ._edits import Edit
from ._level import Area, Batch, Entity, Layout, Level, Lock
from ._native import library as _library
from ._ruleset import Ruleset, load, loads

__version__: str = _library.strew_version().decode()
__all__ = [
    "Area",
    "Batch",
    "Diagnostic",
    "Edit",
    "Entity",
    "Layout",
    "Level",
    "Lock",
    "Ruleset",
    "StrewError",
    "load",
    "loads",
]
