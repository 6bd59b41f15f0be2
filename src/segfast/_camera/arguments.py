"""Read and check the arguments of the cameras. This loads no NumPy."""

from __future__ import annotations

import contextlib
import math
import sys
from array import array
from collections.abc import Iterator, Set
from decimal import Decimal
from itertools import chain
from numbers import Real
from typing import Any

from segfast._camera.rows import Rows
from segfast._camera.vectors import Vector
from segfast._input.geometries import vertices_of
from segfast._input.lists import Numbers, is_array
from segfast._input.points import as_number, as_point, as_point_list


def read_vector(value: Any, name: str) -> Vector:
    vector = as_point(value, name)
    if len(vector) != 3:
        raise ValueError(f"{name} must be 3D, got {vector}")
    return [Decimal(c) for c in vector]


def read_direction(value: Any, name: str) -> Vector:
    vector = read_vector(value, name)
    if not any(vector):
        raise ValueError(f"{name} must not be zero")
    return vector


def read_length(value: float, name: str) -> float:
    length = as_number(value, name)
    if length < 0:
        raise ValueError(f"{name} must not be negative, got {value!r}")
    return length


def read_slope(fov: float) -> Decimal:
    """Return tan(fov / 2)."""
    angle = as_number(fov, "fov")
    if not 0 < angle < math.pi:
        raise ValueError(f"fov must be in radians, above 0 and below pi, got {fov!r}")
    # Halving a subnormal float would round it, and there tan(x) is x.
    return Decimal(angle) / 2 if angle < 2 * sys.float_info.min else Decimal(math.tan(angle / 2))


def read_aspect(aspect: float) -> Decimal:
    ratio = as_number(aspect, "aspect")
    if ratio <= 0:
        raise ValueError(f"aspect must be positive, got {aspect!r}")
    return Decimal(ratio)


def read_fill(margin: float) -> Decimal:
    """Return the share of the frame that the points may span."""
    empty = as_number(margin, "margin")
    if not 0 <= empty < 1:
        raise ValueError(f"margin must be at least 0 and below 1, got {margin!r}")
    return 1 - Decimal(empty)


def read_directions(directions: Any) -> list[tuple[float, ...]]:
    if isinstance(directions, (list, tuple)) and directions and isinstance(directions[0], Real):
        raise TypeError("directions must be a list of 3D directions; for one, pass [direction]")
    rows = read_points(directions, "directions")
    if rows.dim != 3:
        raise ValueError("directions must be 3D")
    vectors = [rows[i] for i in range(len(rows))]
    for i, vector in enumerate(vectors):
        if not any(vector):
            raise ValueError(f"directions[{i}] must not be zero")
    return vectors


def read_cloud(points: Any, hint: str = "") -> Rows:
    """Return 3D points, which may also be one flat array, unless that looks like one point."""
    if is_array(points) and "numpy" in sys.modules:
        table = sys.modules["numpy"].asanyarray(points)
        if table.ndim == 1 and table.dtype.kind == "f" and len(table) % 3 == 0 and len(table) > 3:
            points = table.reshape(-1, 3)
    rows = read_points(points)
    if rows.dim != 3:
        raise ValueError(f"points must be 3D{hint}")
    return rows


def read_points(points: Any, name: str = "points") -> Rows:
    """Return a copy of at least one finite point, all of one dimension."""
    points = vertices_of(list(points) if isinstance(points, (Iterator, Set)) else points, name)
    if is_array(points) and "numpy" in sys.modules:  # whoever holds an ndarray has loaded it
        from segfast._input.arrays import as_points

        table = as_points(points, name)
        rows = Rows(table.reshape(-1), table.shape[1])
    else:
        rows = _read_at_once(points, name) or _read_one_by_one(points, name)
    if not rows:
        raise ValueError(f"{name} must not be empty")
    return rows


def _read_at_once(points: Any, name: str) -> Rows | None:
    """The quick way, for a valid list of points. None leaves it to the slow one to find fault."""
    with contextlib.suppress(TypeError, ValueError):
        numbers = Numbers(points, name, True, _inner_array)
        if numbers.shape[1:] in ((2,), (3,)):
            rows = Rows(memoryview(numbers.data).cast("d"), numbers.shape[1])
            return rows if rows.finite else None
    return None


def _inner_array(value: Any, name: str) -> tuple[Any, bool]:
    """For `Numbers`: a point that offers itself as an array, read without NumPy."""
    return array("d", as_point(value, name)), False


def _read_one_by_one(points: Any, name: str) -> Rows:
    tuples = as_point_list(points, name)
    return Rows(array("d", chain.from_iterable(tuples)), len(tuples[0]) if tuples else 3)
