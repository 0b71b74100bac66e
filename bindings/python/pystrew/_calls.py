"""What crosses between Python and C: text, numbers, memory and diagnostics."""

from __future__ import annotations

import ctypes
import operator
import os
import struct
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, Union

from ._native import Progress, library

AnyPath = Union[str, "os.PathLike[str]"]


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `line` and `column` start at 1, and are 0 if it has no place."""

    is_error: bool
    file: str
    line: int
    column: int
    message: str
    text: str


class StrewError(Exception):
    """The input is wrong or cannot be met. Prints as the command would report it."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "".join(diagnostic.text for diagnostic in self.diagnostics).rstrip()


class Handle:
    """Frees a C object once nothing refers to it, and before the object that it `needs`."""

    def __init__(self, address: int, free: Callable[[int], None], needs: Handle | None = None) -> None:
        self._as_parameter_ = ctypes.c_void_p(address)
        finalizer: Any = weakref.finalize(self, lambda _: free(address), needs)
        # At exit another thread may still be cooking.
        finalizer.atexit = False

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a ruleset or a level cannot be copied or pickled; load or cook it again")

    def view(self, address: int | None, code: Literal["B", "I", "Q", "d", "f", "i"], count: int) -> memoryview[Any]:
        """A read-only view of the object's memory, which keeps the object alive."""
        if not address or not count:
            return memoryview(b"").cast(code)
        memory: Any = (ctypes.c_ubyte * (count * struct.calcsize(code))).from_address(address)
        memory.owner = self
        return memoryview(memory).cast("B").cast(code).toreadonly()


def encode(text: AnyPath) -> bytes:
    encoded = str.encode(os.fspath(text), "utf-8", "surrogateescape")
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds a null character")
    return encoded


def encode_all(texts: Iterable[AnyPath]) -> ctypes.Array[ctypes.c_char_p]:
    encoded = [encode(text) for text in texts]
    return (ctypes.c_char_p * len(encoded))(*encoded)


def decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def take_text(address: int | None) -> str:
    if not address:
        raise MemoryError
    try:
        return decode(ctypes.string_at(address))
    finally:
        library.strew_text_free(address)


def integer(name: str, value: int, bits: int) -> int:
    """Refuses what ctypes would silently wrap."""
    if not -(1 << bits - 1) <= operator.index(value) < 1 << bits - 1:
        raise ValueError(f"{name} must fit in a signed {bits}-bit integer, and {value} does not")
    return operator.index(value)


def call(function: Callable[..., int], *arguments: object) -> tuple[int, tuple[Diagnostic, ...]]:
    """Calls a function whose last parameter takes diagnostics. Returns its result and the warnings, or raises."""
    address = library.strew_diagnostics_create()
    if not address:
        raise MemoryError
    try:
        result = function(*arguments, address)
        items = (library.strew_diagnostic(address, i) for i in range(library.strew_diagnostic_count(address)))
        diagnostics = tuple(
            Diagnostic(
                item.is_error, decode(item.file), item.line, item.column, decode(item.message), decode(item.text)
            )
            for item in items
        )
    finally:
        library.strew_diagnostics_free(address)
    if not result:
        raise StrewError(diagnostics)
    return result, diagnostics


@contextmanager
def reporting(options: Any, progress: Callable[[float], object] | None) -> Iterator[None]:
    """Hooks `progress` into a call's options. An exception cannot cross C, so it waits until the call has stopped."""
    raised: list[BaseException] = []

    def report(_context: object, share: float) -> bool:
        try:
            if progress is not None and not raised:
                progress(share)
        except BaseException as error:
            raised.append(error)
        return not raised

    if progress is not None:
        options.progress = Progress(report)
    try:
        yield
    except StrewError:
        if not raised:
            raise
    if raised:
        raise raised[0]
