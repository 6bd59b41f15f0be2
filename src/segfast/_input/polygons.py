"""Read polygons into checked arrays: all their points, and where each ring and polygon starts.

A ring comes back without a last point that repeats its first, and an empty ring is left out. Any
other repeated point stays, a ring may have only one or two, and a polygon may have no ring.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from segfast._core.machine import guarded
from segfast._input.arrays import Array, as_numbers, as_points, np
from segfast._input.errors import can_read
from segfast._input.geometries import is_geometry, members_of, rings_in, unwrap
from segfast._input.items import as_list
from segfast._input.paths import read_paths, sizes_of, starts_of
from segfast._input.rings import (
    is_region,
    is_room,
    is_shape,
    refuse_short_rings,
    ring_name,
    rings_of,
)


def as_ring(value: Any, name: str) -> Array:
    """The (k, 2) points of a list of them, or of a geometry that has no more than one ring."""
    if not is_geometry(value):
        return as_points(value, name, 2)
    rings = rings_of(value, name) or [[]]
    if len(rings) > 1:
        raise ValueError(f"{name} must be one ring, without holes, but has {len(rings)}")
    return as_points(rings[0], name, 2)


def as_polygons(values: Any, name: str) -> tuple[Array, Array, Array]:
    """The points and the starts of all the rings, and the number of each polygon's first ring.

    Both arrays of starts end with the total.
    """
    points, sizes, counts = _read_block(values, name) or _read_each(values, name)
    refuse_short_rings(name, len(sizes), set(sizes.tolist()))
    points, sizes = _drop_closing_points(points, sizes)
    return points, starts_of(sizes[sizes > 0]), starts_of(sizes > 0)[starts_of(counts)]


def _read_block(values: Any, name: str) -> tuple[Array, Array, Array] | None:
    """As `_read_each`, for an (n, k, 2) array. None for any other value, or for a faulty array."""
    if getattr(values, "ndim", 0) == 3:
        with suppress(TypeError, ValueError):
            block = as_numbers(values, name)
            count, size, dim = block.shape
            points = as_points(block.reshape(count * size, dim), name, 2)
            return points, np.full(count, size, np.int64), np.ones(count, np.int64)
    return None


def _read_each(values: Any, name: str) -> tuple[Array, Array, Array]:
    """The points, the size of each ring, and the number of rings in each polygon."""
    if is_room(values):
        values = [values]
    elif is_region(values):
        values = values.polygons
    elif is_geometry(values) and not isinstance(values, Sequence):
        is_boundary = unwrap(values, name)[0] == "MultiLineString"  # whose inner rings are holes
        values = [values] if is_boundary else members_of(values, name)
    is_one = any(hasattr(type(values), part) for part in ("coords", "width"))
    if getattr(values, "ndim", 2 * is_one) == 2:
        raise _not_a_list(name)
    items = as_list(values, name, "a list of polygons")
    if all(is_geometry(item) and not (is_room(item) or is_region(item)) for item in items):
        polygons = rings_in(items, lambda i: f"{name}[{i}]")
    else:
        polygons = [rings_of(item, f"{name}[{i}]") for i, item in enumerate(items)]
    names = (
        ring_name(f"{name}[{i}]", k, len(rings))
        for i, rings in enumerate(polygons)
        for k in range(len(rings))
    )
    try:
        points, sizes = read_paths(list(chain.from_iterable(polygons)), names)
    except ValueError:
        if not is_shape(items[0], name) and can_read(as_points, items, 2):
            raise _not_a_list(name) from None
        raise
    return points, sizes, sizes_of(polygons)


def _not_a_list(name: str) -> TypeError:
    return TypeError(f"{name} must be a list of polygons; for a single one, pass [polygon]")


@guarded
def _drop_closing_points(points: Array, sizes: Array) -> tuple[Array, Array]:
    """Leave out the last point of each ring that repeats its first."""
    starts, rings = starts_of(sizes), np.flatnonzero(sizes > 1)
    same = points[starts[rings]] == points[starts[rings + 1] - 1]
    closed = rings[same[:, 0] & same[:, 1]]
    if len(closed):
        kept = np.ones(len(points), bool)
        kept[starts[closed + 1] - 1] = False
        points = points.compress(kept, axis=0)
        sizes[closed] -= 1
    return points, sizes
