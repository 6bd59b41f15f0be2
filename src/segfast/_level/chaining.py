"""`level.chains`: joining walls into polylines.

The polylines lie end to end in one array of points, and `starts` has the first row of each and then
the total. A loop repeats its first point. Wall w has the ends 2 w and 2 w + 1.
"""

from __future__ import annotations

from itertools import pairwise

from segfast import batch
from segfast._calls.codes import Location
from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._level.thinning import farthest_corners, thinned
from segfast._planar.segments import differ


def chains_of(segments: Array, tol: float) -> list[Array]:
    ends = segments[differ(segments[:, 0], segments[:, 1])].reshape(-1, 2)
    if not len(ends):
        return []
    partners = _partners(ends)
    order, starts = _walk(partners.tolist())
    is_loop = partners[order[starts[:-1]]] >= 0  # it has no junction, so may start anywhere
    points = ends[order]

    # Drop the vertices on straight runs, once each loop has been turned to start at a corner.
    is_corner = ~_is_straight(points, starts, is_loop)
    corners = np.flatnonzero(is_corner)
    order = _turned(starts, is_loop, corners[np.searchsorted(corners, starts[:-1])])
    points, starts = _kept(points[order], starts, is_corner[order])
    if tol:
        points = points[_turned(starts, is_loop, farthest_corners(points, starts))]
        points, starts = _kept(points, starts, thinned(points, starts, tol))
    return [points[start:stop] for start, stop in pairwise(starts.tolist())]


def _partners(ends: Array) -> Array:
    """For each end, the other at its vertex if there are just two, or else -1."""
    lowest, each = lowest_equal(ends), np.arange(len(ends))
    second = np.flatnonzero((np.bincount(lowest)[lowest] == 2) & (lowest != each))
    partners = np.full(len(ends), -1, np.int64)
    partners[second], partners[lowest[second]] = lowest[second], second
    return partners


def _walk(partners: list[int]) -> tuple[Array, Array]:
    """An end for each vertex of each chain, in order, and the chains' starts."""
    order: list[int] = []
    starts, is_done, wall = [0], bytearray(len(partners) // 2), 0
    while wall >= 0:
        ahead = _follow(partners, 2 * wall + 1, is_done)
        order += reversed(_follow(partners, 2 * wall, is_done))
        order += ahead
        starts.append(len(order))
        wall = is_done.find(0, wall)
    return np.array(order, np.int64), np.array(starts, np.int64)


def _follow(partners: list[int], end: int, is_done: bytearray) -> list[int]:
    """This end, and the far end of each wall after it."""
    ends = [end]
    is_done[end >> 1] = True
    while (end := partners[end]) >= 0 and not is_done[end >> 1]:
        is_done[end >> 1] = True
        end ^= 1
        ends.append(end)
    return ends


def _is_straight(points: Array, starts: Array, is_loop: Array) -> Array:
    """Which vertices lie strictly between their neighbours. A chain's two ends have only one."""
    first, last = starts[:-1], starts[1:] - 1
    before, after = np.roll(points, 1, axis=0), np.roll(points, -1, axis=0)
    before[first] = points[np.where(is_loop, last - 1, first)]
    after[last] = points[np.where(is_loop, first + 1, last)]
    return np.asarray(batch.classify_point(points, before, after) == int(Location.INSIDE))


def _turned(starts: Array, is_loop: Array, firsts: Array) -> Array:
    """The order of the vertices that makes each loop k start and end at the vertex firsts[k]."""
    sizes = np.diff(starts)
    start = np.repeat(starts[:-1], sizes)
    shift = np.repeat(np.where(is_loop, firsts - starts[:-1], 0), sizes)
    return np.asarray(
        start + (np.arange(starts[-1]) - start + shift) % np.repeat(sizes - is_loop, sizes)
    )


def _kept(points: Array, starts: Array, keep: Array) -> tuple[Array, Array]:
    rows = np.flatnonzero(keep)
    return points[rows], np.searchsorted(rows, starts)
