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
from ._walk import Fault, Walk

__version__: str = _library.strew_version().decode()
CAN_WALK: bool = _library.strew_can_walk()
__all__ = [
    "CAN_WALK",
    "Area",
    "Batch",
    "Diagnostic",
    "Edit",
    "Entity",
    "Fault",
    "Layout",
    "Level",
    "Lock",
    "Ruleset",
    "StrewError",
    "Walk",
    "load",
    "loads",
]
