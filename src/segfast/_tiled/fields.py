"""Typed access to the fields of a file, with errors that say where the fault is."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

# Tiled's own integers have 32 bits. Up to here, a double also resolves a millionth of a pixel.
LIMIT = 2.0**32


@contextmanager
def inside(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


class Fields:
    """A JSON object. A field that is missing or null has its default, as in Tiled.

    A number may be written as text, as every number of an XML file is.
    """

    def __init__(self, values: Any, name: str) -> None:
        if not isinstance(values, dict):
            raise _wrong(name, "an object with fields", values)
        self.values: dict[str, Any] = values

    def get(self, key: str, default: Any = None) -> Any:
        value = self.values.get(key)
        return default if value is None else value

    def text(self, key: str) -> str:
        value = self.get(key, "")
        if isinstance(value, dict | list):
            raise _wrong(key, "text", value)
        return str(value)

    def one_of(self, key: str, allowed: Collection[str], default: str) -> str:
        value = self.text(key) or default
        if value not in allowed:
            raise ValueError(f"the {key} {reprlib.repr(value)} is not supported")
        return value

    def number(self, key: str, default: float = 0.0) -> float:
        value = self.get(key, default)
        try:
            number = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not abs(number) < LIMIT:
            raise _wrong(key, f"a number of at most {LIMIT - 1:.0f} in size", value)
        return number

    def pair(self, x: str, y: str, default: float = 0.0) -> tuple[float, float]:
        return self.number(x, default), self.number(y, default)

    def position(self) -> tuple[float, float]:
        """Null is no default here: it is how JavaScript writes a coordinate that became NaN."""
        for key in "x", "y":
            if self.values.get(key, 0) is None:
                raise ValueError(f"{key} must be a number, not null")
        return self.pair("x", "y")

    def integer(self, key: str) -> int:
        if (number := self.number(key)) % 1:
            raise _wrong(key, "a whole number", self.get(key))
        return int(number)

    def count(self, key: str) -> int:
        if (number := self.integer(key)) < 0:
            raise _wrong(key, "zero or more", self.get(key))
        return number

    def flag(self, key: str) -> bool:
        value = str(self.get(key, False)).lower()
        if value not in ("true", "false", "1", "0"):
            raise _wrong(key, "true or false", self.get(key))
        return value in ("true", "1")

    def child(self, key: str) -> Fields:
        return Fields(self.get(key, {}), key)

    def children(self, key: str) -> list[Fields]:
        if not isinstance(items := self.get(key, []), list):
            raise _wrong(key, "a list", items)
        return [Fields(item, f"each item of {key}") for item in items]


def _wrong(name: str, expected: str, value: object) -> ValueError:
    return ValueError(f"{name} must be {expected}, not {reprlib.repr(value)}")
