"""Hand edits, as `strew edit` takes them."""

from __future__ import annotations

import ctypes
import math
import operator
from dataclasses import dataclass
from typing import Literal, SupportsFloat, SupportsIndex

from ._calls import Diagnostic, encode
from ._native import ACTIONS, StrewEdit

Action = Literal["delete", "swap", "nudge", "turn", "pin", "reroll", "freeze", "clear"]

_VALUE_COUNTS = {"delete": 0, "swap": 1, "nudge": 3, "turn": 1, "pin": 0, "reroll": 0, "freeze": 0, "clear": 0}


@dataclass(frozen=True)
class Edit:
    """A change that was made. `Ruleset.undo` takes it back by `undo`, which is "{}" if nothing changed."""

    undo: str
    warnings: tuple[Diagnostic, ...]


def _target(target: str | SupportsIndex) -> bytes:
    if isinstance(target, str):
        return encode(target)
    key = operator.index(target)
    if not 0 <= key < 1 << 64:
        raise ValueError(f"a key must fit in an unsigned 64-bit integer, and {key} does not")
    return b"%016x" % key


def _number(value: str | SupportsFloat) -> float:
    if isinstance(value, str):
        raise TypeError(f"{value!r} is not a number")
    number = float(value)
    if not math.isfinite(number):
        raise ValueError(f"{number} is not a finite number")
    return number


def describe_edit(
    target: str | SupportsIndex, action: Action, values: tuple[str | SupportsFloat, ...], rule: str | None
) -> StrewEdit:
    if action not in _VALUE_COUNTS:
        raise ValueError(f"there is no action {action!r}; use one of {', '.join(_VALUE_COUNTS)}")
    count = _VALUE_COUNTS[action]
    if len(values) != count:
        raise TypeError(f"{action} takes {count} value{'' if count == 1 else 's'}, not {len(values)}")
    edit = StrewEdit(action=ACTIONS.index("nudge" if action == "turn" else action), target=_target(target))
    if rule is not None:
        edit.rule = encode(rule)
    if action == "swap":
        if not isinstance(values[0], str):
            raise TypeError(f"swap takes an entity's name, not {values[0]!r}")
        edit.entity = encode(values[0])
    elif action == "nudge":
        edit.nudge = (ctypes.c_double * 3)(*map(_number, values))
    elif action == "turn":
        edit.turn = _number(values[0])
    return edit


def describe_undo(undo: str) -> StrewEdit:
    return StrewEdit(action=ACTIONS.index("undo"), undo=encode(undo))
