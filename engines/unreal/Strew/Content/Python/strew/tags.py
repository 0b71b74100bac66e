"""What Strew remembers on an actor or component, as tags of the form `Strew.field=value`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count, takewhile
from typing import TypeVar

import unreal

_PREFIX = "strew."
# A name holds 1,023 characters.
_PIECE = 900

_Tagged = TypeVar("_Tagged", bound=unreal.Object)


def _property(target: unreal.Object) -> str:
    return "tags" if isinstance(target, unreal.Actor) else "component_tags"


def read(target: unreal.Object) -> dict[str, str]:
    """Fields are in lower case. Unreal may hand a tag back in any case."""
    fields = {}
    for tag in map(str, target.get_editor_property(_property(target))):
        if tag.lower().startswith(_PREFIX):
            name, _, value = tag[len(_PREFIX) :].partition("=")
            fields[name.lower()] = value
    return fields


def value(target: unreal.Object, name: str) -> str:
    return read(target).get(name, "").lower()


def by_identity(components: Iterable[_Tagged]) -> dict[str, _Tagged]:
    """Those that Strew made. A copy made by hand comes after its original, and is the user's."""
    own: dict[str, _Tagged] = {}
    for component in components:
        if identity := value(component, "id"):
            own.setdefault(identity, component)
    return own


def write(target: unreal.Object, fields: Iterable[tuple[str, object]]) -> None:
    """Replaces Strew's tags and keeps all others."""
    others = [tag for tag in target.get_editor_property(_property(target)) if not str(tag).lower().startswith(_PREFIX)]
    own = [unreal.Name(f"Strew.{name}={text}"[:1000]) for name, text in fields]
    target.set_editor_property(_property(target), others + own)


def update(target: unreal.Object, fields: Iterable[tuple[str, object]]) -> None:
    """Keeps Strew's other tags too."""
    write(target, {**read(target), **dict(fields)}.items())


def to_pieces(name: str, text: str) -> list[tuple[str, object]]:
    """Fields for a text of any length, in which case does not matter."""
    return [(f"{name}{start // _PIECE}", text[start : start + _PIECE]) for start in range(0, len(text), _PIECE)]


def from_pieces(fields: dict[str, str], name: str) -> str:
    return "".join(takewhile(bool, (fields.get(f"{name}{index}", "") for index in count()))).lower()
