"""Whether a batch repays an index of its polygon, and where the index's lines go.

These choices change only the speed, so plain floating point makes them.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from segfast._input.arrays import Array, np
from segfast._polygon.many import Polygon
from segfast._polygon.single import edges_of

# Indexing an edge costs as much as trying about this many points on it, and setting out as much as
# this many tries.
_FEWEST_POINTS = 100
_FEWEST_TRIES = 50_000
_MOST_EDGES = 2**31 - 1  # that an Entry can number
_ENDS_IN_SLAB = 8  # so many loose edges cost less than the levels of the tree that they save
_POINTS_TO_CELL = 4
_MOST_CELLS = 1 << 20  # bytes, which stay in a core's cache


class Plan(NamedTuple):
    """The arrays that slabs.pxi and cells.pxi describe."""

    floors: Array
    ledge_lefts: Array
    ledge_rights: Array
    xs: Array
    ys: Array


def prepared(polygon: Any, points: int) -> Polygon:
    data = edges_of(polygon)
    edges = len(data) // 32
    if points < _FEWEST_POINTS or points * edges < _FEWEST_TRIES or edges > _MOST_EDGES:
        return Polygon(data, None)
    with np.errstate(all="ignore"):
        return Polygon(data, _plan(np.frombuffer(data).reshape(-1, 2, 2), points))


def _plan(edges: Array, points: int) -> Plan:
    x, y = np.ascontiguousarray(edges.T)  # each has a row of bottoms and a row of tops
    heights = np.sort(y, axis=None)
    floors = np.unique(np.append(heights[::_ENDS_IN_SLAB], heights[-1]))

    ledges = np.flatnonzero(floors[np.searchsorted(floors, y[1])] == y[1])
    (ax, bx), (ay, by) = x.take(ledges, axis=1), y.take(ledges, axis=1)
    other = np.where(ay == by, ax, bx)
    lefts, rights = _in_order(by, np.minimum(other, bx)), _in_order(by, np.maximum(other, bx))
    return Plan(floors, lefts, rights, *_grid(x, y, min(points // _POINTS_TO_CELL, _MOST_CELLS)))


def _in_order(y: Array, x: Array) -> Array:
    """NumPy sorts complex numbers in dictionary order."""
    return np.sort(np.stack([y, x], axis=1).view(complex).ravel())


def _grid(x: Array, y: Array, cells: int) -> tuple[Array, Array]:
    """The lines of the grid with that many cells in which the edges touch the fewest.

    They touch about `across` cells for each column and `up` for each row. If that would be all of
    them, one cell serves as well.
    """
    (left, right, across), (bottom, top, up) = _extent(x), _extent(y)
    columns = rows = 1
    if 0 < 4 * across * up < cells:
        columns, rows = int(math.sqrt(cells * up / across)), int(math.sqrt(cells * across / up))
    return _lines(left, right, columns), _lines(bottom, top, rows)


def _extent(ends: Array) -> tuple[float, float, float]:
    """The bounds on one axis, and how many times their length the edges cover, or NaN."""
    low, high = ends.min(), ends.max()
    return low, high, (abs(ends[1] - ends[0]) / (high - low)).sum()


def _lines(low: float, high: float, cells: int) -> Array:
    """Only a single cell may have no width."""
    inner = np.unique(low + np.arange(1, cells) / cells * (high - low))
    return np.concatenate([[low], inner[(low < inner) & (inner < high)], [high]])
