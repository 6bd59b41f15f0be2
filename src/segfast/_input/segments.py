"""Read segments, polylines and layers into checked arrays that the index owns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from segfast._input.arrays import Array, as_bits, as_finite, as_numbers, as_points, flat_hint, np
from segfast._input.points import as_point
from segfast._input.rings import corners_of, is_rectangle


def as_segments(value: Any, name: str) -> Array:
    """An (n, 2, 2) copy of an (n, 2, 2) or (n, 4) array, or of an index's segments."""
    value = getattr(value, "segments", value)
    if not hasattr(value, "__len__") and not hasattr(value, "__array__"):
        raise TypeError(f"{name} must be an array or a list, not {type(value).__name__}")
    is_list = isinstance(value, (list, tuple))
    if is_list and value and is_rectangle(value[0]):
        raise TypeError(f"{name} holds rectangles; pass them to from_polylines or level.outline")
    try:
        array = as_numbers(value, name)
    except ValueError:
        if not is_list:
            raise
        array = np.array([_as_segment(row, f"{name} row {i}") for i, row in enumerate(value)])
    if array.shape[1:] not in ((2, 2), (4,)) and array.shape != (0,):
        hint = flat_hint(array.shape, 2)
        raise ValueError(f"{name} must have shape (n, 2, 2) or (n, 4), not {array.shape}{hint}")
    return as_finite(array, name).reshape(-1, 2, 2)


def _as_segment(row: Any, name: str) -> Array:
    """One row of a list in which some have two points and some four numbers."""
    array = as_numbers(row, name)
    if array.shape not in ((2, 2), (4,)):
        error = ValueError if array.ndim else TypeError
        raise error(f"{name} must be two points or four numbers, not of shape {array.shape}")
    return as_finite(array, name).reshape(2, 2)


def _is_point(value: Any) -> bool:
    try:
        as_point(value, "")
    except (TypeError, ValueError):
        return False
    return True


def _as_polyline(line: Any, name: str) -> Array:
    if is_rectangle(line):
        corners = corners_of(line, name)
        line = corners + corners[:1]
    try:
        return as_points(line, name, 2)
    except ValueError:
        if _is_point(line):
            raise TypeError(
                f"{name} is one point, but lines must be a list of polylines; for a single "
                "polyline, pass [points]"
            ) from None
        raise


def split_polylines(lines: Iterable[Any], closed: Any) -> tuple[Array, Array, int]:
    """The segments of all polylines, the polyline of each, and the number of polylines."""
    lines = getattr(lines, "geoms", lines)  # the parts of a MultiLineString
    if hasattr(type(lines), "coords") or is_rectangle(lines) or getattr(lines, "ndim", 0) == 2:
        raise TypeError("lines must be a list of polylines; for a single one, pass [points]")
    if not isinstance(lines, Iterable) or isinstance(lines, (str, bytes)):
        raise TypeError(f"lines must be a sequence of polylines, not {lines!r}")
    polylines = [_as_polyline(line, f"lines[{number}]") for number, line in enumerate(lines)]
    rings = np.asarray(closed)
    if rings.size and rings.dtype.kind not in "biu":
        raise TypeError(f"closed must be a bool, or one for each polyline, not {closed!r}")
    if np.isnan(as_numbers(closed, "closed")).any():
        raise ValueError("closed must be a bool, or one for each polyline, and none masked")
    if rings.shape not in ((), (len(polylines),)):
        raise ValueError(
            f"closed must be a bool, or one for each polyline ({len(polylines)}), not {rings.shape}"
        )
    pieces = []
    for line, is_ring in zip(polylines, np.broadcast_to(rings, len(polylines)), strict=True):
        closes = is_ring and len(line) > 2 and line[0].tolist() != line[-1].tolist()
        points = np.concatenate([line, line[:1]]) if closes else line
        pieces.append(np.stack([points[:-1], points[1:]], axis=1))
    source = np.repeat(np.arange(len(pieces), dtype=np.int64), [len(p) for p in pieces])
    return np.concatenate([np.empty((0, 2, 2)), *pieces]), source, len(pieces)


def as_layers(value: Any, count: int, of: str = "segment") -> Array:
    if value is None:
        return np.ones(count, np.uint32)
    array = as_bits(value, "layers")
    if array.shape not in ((), (count,)):
        raise ValueError(
            f"layers must be one integer, or one for each {of} ({count}), not {array.shape}"
        )
    return np.full(count, array, dtype=np.uint32)
