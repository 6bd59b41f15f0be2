"""Read polygons into checked arrays: all their points, and where each ring and polygon starts.

A ring comes back without a last point that repeats its first, and an empty ring is left out. Any
other repeated point stays, a ring may have only one or two, and a polygon may have no ring.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any

from segfast._input.arrays import Array, as_numbers, as_points, np
from segfast._input.points import call_in_default_mode
from segfast._input.rings import items_of, refuse_scraps, ring_name, rings_of


def as_polygon(value: Any, name: str) -> tuple[Array, Array]:
    """The (n, 2) points, of which ring k has those from starts[k] up to starts[k + 1]."""
    rings = rings_of(value, name)
    names = (ring_name(name, k, len(rings)) for k in range(len(rings)))
    points, sizes = _read_rings(rings, names)
    points, sizes = _opened(points, sizes, name)
    return points, _starts(sizes[sizes > 0])


def as_polygons(values: Any, name: str) -> tuple[Array, Array, Array]:
    """The points and the starts of all the rings, and the number of each polygon's first ring.

    Both arrays of starts end with the total.
    """
    points, sizes, counts = _read_block(values, name) or _read_each(values, name)
    points, sizes = _opened(points, sizes, name)
    return points, _starts(sizes[sizes > 0]), _starts(sizes > 0)[_starts(counts)]


def _read_block(values: Any, name: str) -> tuple[Array, Array, Array] | None:
    """An (n, k, 2) array at once. If anything is wrong with it, `_read_each` will say where."""
    if getattr(values, "ndim", 0) == 3:
        with suppress(TypeError, ValueError):
            block = as_numbers(values, name)
            count, size, dim = block.shape
            points = as_points(block.reshape(count * size, dim), name, 2)
            return points, np.full(count, size, np.int64), np.ones(count, np.int64)
    return None


def _read_each(values: Any, name: str) -> tuple[Array, Array, Array]:
    """The points, the size of each ring, and the number of rings in each polygon."""
    values = getattr(values, "geoms", values)  # the parts of a MultiPolygon
    is_one = any(hasattr(type(values), part) for part in ("coords", "holes", "width"))
    if getattr(values, "ndim", 2 * is_one) == 2:
        raise _not_a_list(name)
    items = items_of(values, name, "a list of polygons")
    polygons = [rings_of(item, f"{name}[{i}]") for i, item in enumerate(items)]
    names = (
        ring_name(f"{name}[{i}]", k, len(rings))
        for i, rings in enumerate(polygons)
        for k in range(len(rings))
    )
    try:
        points, sizes = _read_rings(list(chain.from_iterable(polygons)), names)
    except ValueError:
        if _is_a_ring(items):
            raise _not_a_list(name) from None
        raise
    return points, sizes, _sizes(polygons)


def _is_a_ring(items: list[Any]) -> bool:
    try:
        as_points(items, "", 2)
    except (TypeError, ValueError):
        return False
    return True


def _not_a_list(name: str) -> TypeError:
    return TypeError(f"{name} must be a list of polygons; for a single one, pass [polygon]")


def _read_rings(rings: list[Any], names: Iterable[str]) -> tuple[Array, Array]:
    """All the points, and the size of each ring. Rings of one kind are quicker to read as one."""
    kinds = set(map(type, rings))
    with suppress(TypeError, ValueError):  # one by one, they will say which is at fault
        if kinds == {list}:
            return as_points(list(chain.from_iterable(rings)), "", 2), _sizes(rings)
        if kinds == {np.ndarray} and len({ring.dtype for ring in rings}) == 1:
            return as_points(np.concatenate(rings), "", 2), _sizes(rings)
    arrays = [as_points(ring, name, 2) for ring, name in zip(rings, names, strict=True)]
    return np.concatenate([np.empty((0, 2)), *arrays]), _sizes(arrays)


def _opened(points: Array, sizes: Array, name: str) -> tuple[Array, Array]:
    refuse_scraps(name, len(sizes), int((sizes == 1).sum()), int((sizes == 2).sum()))
    starts, rings = _starts(sizes), np.flatnonzero(sizes > 1)
    same = call_in_default_mode(np.equal, points[starts[rings]], points[starts[rings + 1] - 1])
    closed = rings[same[:, 0] & same[:, 1]]
    if len(closed):
        kept = np.ones(len(points), bool)
        kept[starts[closed + 1] - 1] = False
        points = points.compress(kept, axis=0)
        sizes[closed] -= 1
    return points, sizes


def _sizes(items: list[Any]) -> Array:
    return np.fromiter(map(len, items), np.int64, len(items))


def _starts(sizes: Array) -> Array:
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts
