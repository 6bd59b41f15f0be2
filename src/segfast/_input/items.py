"""What counts as a list of things: any iterable with an order. This needs no NumPy."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set

TYPE_CHECKING = False  # a single call should not wait for `typing`
if TYPE_CHECKING:
    from typing import Any

UNORDERED = (str, bytes, bytearray, Mapping, Set)


def is_result(value: Any) -> bool:
    """Whether it is one of segfast's records of arrays, which has rows but is not a list."""
    return hasattr(type(value), "as_columns")


def refuse_result(value: Any, name: str) -> None:
    if is_result(value):
        raise TypeError(
            f"{name} is a whole {type(value).__name__}; pass one of its fields "
            f"({', '.join(value.__match_args__)})"
        )


def as_list(value: Any, name: str, wanted: str) -> list[Any]:
    """A new list of its items. For an error's message, `wanted` says what it should have been."""
    if type(value) is list or type(value) is tuple:
        return list(value)
    return list(as_iterator(value, name, wanted))


def as_iterator(value: Any, name: str, wanted: str) -> Iterator[Any]:
    """The same, for items that must be read as they come."""
    refuse_result(value, name)
    if not isinstance(value, UNORDERED):
        try:
            items: Iterator[Any] = iter(value)
        except TypeError:
            pass
        else:
            return items
    raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")
