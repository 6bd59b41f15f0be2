"""What pickled indexes and rooms share. A state starts with the number of its format."""

from __future__ import annotations

import contextlib
import copyreg
import zlib
from collections.abc import Iterator
from types import MemberDescriptorType
from typing import Any

FORMAT = 1  # every released format must go on loading


def checksum(*parts: bytes) -> int:
    """The CRC-32 of the parts in turn."""
    total = 0
    for part in parts:
        total = zlib.crc32(part, total)
    return total


def verify(stored: object, *parts: bytes) -> None:
    if stored != checksum(*parts):
        raise ValueError("the checksum is wrong")


def reduced(obj: object, base: type, *fields: Any) -> tuple[Any, ...]:
    """For `__reduce__`. An object with attributes beyond those of `base` adds a dict of them."""
    own = attributes(obj, base)
    state = FORMAT, *fields, *([own] if own else [])
    return copyreg.__newobj__, (type(obj),), state  # type: ignore[attr-defined]


@contextlib.contextmanager
def restoring(obj: object, name: str, state: Any, count: int) -> Iterator[tuple[Any, ...]]:
    """For `__setstate__`: gives the `count` fields, and reports whatever is wrong with them."""
    if isinstance(state, tuple) and state and state[0] != FORMAT:
        raise ValueError(f"this {name} has format {state[0]!r}; upgrade segfast to open it")
    try:
        if not isinstance(state, tuple) or len(state) - count not in (1, 2):
            raise ValueError("it has the wrong form")
        yield state[1 : count + 1]
        set_attributes(obj, dict(*state[count + 1 :]))
    except (TypeError, ValueError) as error:
        raise ValueError(f"the stored {name} is damaged: {error}") from None


def attributes(obj: object, base: type) -> dict[str, Any]:
    """What an object holds beyond what `base` does: in its dict, and in its subclasses' slots."""
    if type(obj) is base:
        return {}
    slots = [
        name
        for kind in type(obj).__mro__
        if kind not in base.__mro__
        for name, member in vars(kind).items()
        if isinstance(member, MemberDescriptorType)
    ]
    filled = {name: getattr(obj, name) for name in slots if hasattr(obj, name)}
    return filled | getattr(obj, "__dict__", {})


def set_attributes(obj: object, values: dict[str, Any]) -> None:
    for name, value in values.items():
        object.__setattr__(obj, name, value)
