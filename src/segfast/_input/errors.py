"""The errors and hints that several readers of arrays share."""

from collections.abc import Callable
from typing import Any


def shape_error(name: str, wanted: str, shape: tuple[int, ...], hint: str = "") -> Exception:
    """A lone number in place of an array is a TypeError, and any other shape a ValueError."""
    error = ValueError if shape else TypeError
    return error(f"{name} must have shape {wanted}, not {shape}{hint}")


def require_one_or_each(shape: tuple[int, ...], count: int, rule: str) -> None:
    """Require one value for all `count` items, or one for each. `rule` opens the message."""
    if shape not in ((), (count,)):
        raise ValueError(f"{rule} ({count}), not {shape}")


def flat_hint(shape: tuple[int, ...], dim: int) -> str:
    """What to add to an error if 3D points, or a flat array, were given for rows of points."""
    if dim == 2 and len(shape) > 1 and shape[-1] == 3:
        return "; this needs 2D points, so pass [..., :2] of an array for the view from above"
    if len(shape) == 1:
        return "; pass a list of points, or reshape a flat array to a row for each"
    return ""


def can_read(reader: Callable[[Any, str, int], object], value: Any, dim: int) -> bool:
    """Whether `as_point` or `as_points` would accept it. This is for choosing an error's hint."""
    try:
        reader(value, "", dim)
    except (TypeError, ValueError):
        return False
    return True
