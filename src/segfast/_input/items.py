"""What counts as a list of things. This needs no NumPy."""

from __future__ import annotations

from collections.abc import Mapping, Set

TYPE_CHECKING = False  # a single call should not wait for `typing`
if TYPE_CHECKING:
    from typing import Any

UNORDERED = (str, bytes, bytearray, Mapping, Set)


def is_table(value: Any) -> bool:
    """Whether it is one of our records of arrays, which has rows but is no list."""
    return hasattr(type(value), "as_columns")


def refuse_table(value: Any, name: str) -> None:
    if is_table(value):
        raise TypeError(
            f"{name} is a whole {type(value).__name__}; pass one of its fields "
            f"({', '.join(value.__match_args__)})"
        )


def items_of(value: Any, name: str, wanted: str) -> list[Any]:
    """The items of anything that has them in an order."""
    if type(value) is list or type(value) is tuple:
        return list(value)
    refuse_table(value, name)
    if not isinstance(value, UNORDERED):
        try:
            items = iter(value)
        except TypeError:
            pass
        else:
            return list(items)
    raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")
