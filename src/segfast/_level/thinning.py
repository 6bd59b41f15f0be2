"""Simplifying polylines: each vertex that is dropped is within `tol` of the chord that skips it.

This is Douglas and Peucker's method, a round at a time over all the polylines: a span with a vertex
too far from its chord is cut at the farthest. That alone is quadratic on a spiral or a zigzag, so
later rounds cut a long span in its middle half. Cuts that prove needless are then taken back.

Whether a vertex is too far is exact. The distances only choose the cut, and are correctly rounded,
so the choice is the same everywhere. The result need not have the fewest vertices, and it may cross
itself where it came within `tol` of itself before.
"""

from __future__ import annotations

from itertools import count

from segfast import batch
from segfast._input.arrays import Array, np
from segfast._planar.segments import differ

_FREE_ROUNDS = 12  # in which any vertex may be the cut: enough for the corners of most outlines
_SHORT_SPAN = 8  # inner vertices; so few are always cut at the farthest
_UNDO_ROUNDS = 32  # a handful settle all but contrived input, which this keeps from being quadratic


class _Spans:
    """The vertices strictly between each `first` and its `last`. Every span must have some."""

    def __init__(self, points: Array, first: Array, last: Array) -> None:
        self.points, self.first, self.last = points, first, last
        self.sizes = last - first - 1
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.rows = np.arange(self.sizes.sum()) + self.each(first + 1 - self.starts)

    def each(self, values: Array) -> Array:
        """A span's value for each of its vertices."""
        return np.repeat(values, self.sizes, axis=0)

    def against(self, a: Array, b: Array) -> tuple[Array, Array, Array]:
        """Each vertex, and the ends of a chord that is given for each span."""
        points = self.points
        return points.take(self.rows, axis=0), self.each(points[a]), self.each(points[b])

    def fit(self, tol: float) -> Array:
        """Which spans are within `tol` of their chords."""
        is_near = batch.on_segment(*self.against(self.first, self.last), tol=tol)
        return np.logical_and.reduceat(is_near, self.starts)

    def farthest(self, a: Array, b: Array) -> Array:
        """The first of each span's vertices that are farthest from a chord."""
        distance = batch.closest_point(*self.against(a, b)).distance
        best = np.flatnonzero(distance == self.each(np.maximum.reduceat(distance, self.starts)))
        return np.asarray(self.rows[best[np.searchsorted(best, self.starts)]])


def farthest_corners(points: Array, starts: Array) -> Array:
    """The vertex of each polyline that is farthest from its first: a sure corner of a loop."""
    return _Spans(points, starts[:-1], starts[1:]).farthest(starts[:-1], starts[:-1])


def thinned(points: Array, starts: Array, tol: float) -> Array:
    """Which vertices to keep. A closed polyline keeps three corners, if it has as many."""
    first, last = starts[:-1], starts[1:] - 1
    is_fixed = np.zeros(len(points), bool)
    is_fixed[first] = is_fixed[last] = True
    is_closed = ~differ(points[first], points[last])
    rings = _Spans(points, first[is_closed], last[is_closed])
    opposite = rings.farthest(rings.first, rings.first)
    is_fixed[opposite] = is_fixed[rings.farthest(rings.first, opposite)] = True

    keep = is_fixed.copy()
    _cut(points, keep, tol)
    _undo_needless_cuts(points, keep, is_fixed, tol)
    return keep


def _cut(points: Array, keep: Array, tol: float) -> None:
    """Add vertices to `keep` until every span between two kept ones fits."""
    kept = np.flatnonzero(keep)
    first, last = kept[:-1], kept[1:]
    for rounds in count():
        has_inner = last - first > 1
        spans = _Spans(points, first[has_inner], last[has_inner])
        strays = ~spans.fit(tol)
        if not strays.any():
            return
        first, last, sizes = spans.first[strays], spans.last[strays], spans.sizes[strays]
        margin = np.where((sizes > _SHORT_SPAN) & (rounds >= _FREE_ROUNDS), sizes // 4, 0)
        cuts = _Spans(points, first + margin, last - margin).farthest(first, last)
        keep[cuts] = True
        first, last = np.stack([first, cuts], 1).ravel(), np.stack([cuts, last], 1).ravel()


def _undo_needless_cuts(points: Array, keep: Array, is_fixed: Array, tol: float) -> None:
    is_in_doubt = keep & ~is_fixed
    for rounds in range(_UNDO_ROUNDS):
        if not is_in_doubt.any():
            return
        kept = np.flatnonzero(keep)
        # A vertex is tested against the chord between its two neighbours, which must then stay. So
        # the odd and the even ones take turns.
        places = 2 * np.flatnonzero(is_in_doubt[kept[rounds % 2 :: 2]]) + rounds % 2
        is_in_doubt[kept[places]] = False
        places = places[_Spans(points, kept[places - 1], kept[places + 1]).fit(tol)]
        keep[kept[places]] = False
        neighbours = kept[np.concatenate([places - 1, places + 1])]
        is_in_doubt[neighbours] = ~is_fixed[neighbours]
