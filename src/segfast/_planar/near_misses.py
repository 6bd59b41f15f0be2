"""Near misses: vertices that would lie on a wall, or on each other, but for rounding.

Turning, scaling or moving a level rounds its coordinates, so the foot of a T seldom stays exactly
on its wall, and a corner that was computed twice becomes two. Each wall has a *tolerance*, in
proportion to its coordinates. Its ends are welded to the vertices within that distance, and it is
bent through any others.

A floor that runs to 1e18, to stand for infinity, has a tolerance as large as a whole level. So each
vertex also has a *leash*, and joins nothing beyond that. It is in proportion to the smallest wall
that ends there. But a huge wall that comes as near to the origin as the level does counts as no
larger than the level's median wall.
"""

from __future__ import annotations

import math

from segfast._input.arrays import Array, np
from segfast._planar.bends import passing_near
from segfast._planar.crowds import budget_for, near_within, sample_of, strides
from segfast._planar.graph import number_ends
from segfast._planar.pieces import Pieces
from segfast._planar.segments import differ, scales, scene_of, scene_of_points
from segfast._planar.welding import weld
from segfast._query.walls import pairing

# A share of a wall's largest coordinate. It is at least 256 ulps, which leaves room for a long
# chain of transforms, and a sixteenth of the 2**-40 by which a piece may stray in all.
TOLERANCE = 2.0**-44
# In tolerances of the vertex's smallest wall. That makes 2**-24 of its coordinates, which is the
# rounding of a float32, so what a leash allows is still too small to be a detail of the level.
_LEASH = 2.0**20
_OCTAVES = 4  # vertices whose leashes are this near in size are searched with one radius


def closed(pieces: Pieces, limit: int, rows: Array | None = None) -> Pieces:
    """The pieces welded and then bent, or the same object if neither changes them.

    If `rows` is given, only those are searched. They must include both pieces of every pair in
    which an end is on the other piece, or near it.
    """
    segments = welded(pieces, rows)
    after = pieces if segments is pieces.segments else pieces.moved(segments)
    if rows is not None and after is not pieces:  # merging has moved the rows
        is_searched = np.zeros(len(pieces.inputs), bool)
        is_searched[pieces.labels["source"][_label_rows(pieces, rows)[0]]] = True
        rows = np.flatnonzero(is_searched[after.source])
    return bent(after, limit, rows)


def welded(pieces: Pieces, rows: Array | None = None) -> Array:
    """The pieces' segments with nearly equal ends made equal, or the same array if there are none.

    Of the vertices that become one, that which appears first stays where it is.
    """
    segments, tolerance = _chosen(pieces, rows)
    ends, (first_ends, vertex) = segments.reshape(-1, 2), number_ends(segments)
    leash, radius = _leashes(pieces, segments, vertex, tolerance), np.zeros(len(first_ends))
    np.maximum.at(radius, vertex, np.repeat(tolerance, 2))
    order = np.argsort(first_ends, kind="stable")
    points, leash = ends.take(first_ends[order], axis=0), leash[order]
    leader = np.empty_like(order)
    leader[order] = weld(scene_of_points(points), np.minimum(radius[order], leash), leash)
    moved = points.take(leader[vertex], axis=0)
    if not differ(moved, ends).any():
        return pieces.segments
    segments = pieces.segments.copy()
    segments[slice(None) if rows is None else rows] = moved.reshape(-1, 2, 2)
    return segments


def bent(pieces: Pieces, limit: int, rows: Array | None = None) -> Pieces:
    """Lead each piece through the vertices within its tolerance; if none are, the same object.

    In a stack of walls along one line, every vertex is near most of them. Ever larger samples of
    the vertices are then taken in turn, so that the stack merges as it is cut.
    """
    segments, tolerance = _chosen(pieces, rows)
    first_ends, vertex = number_ends(segments)
    points = segments.reshape(-1, 2).take(first_ends, axis=0)
    leash = _leashes(pieces, segments, vertex, tolerance)
    cuts = _cuts(segments, tolerance, points, leash, min(budget_for(pieces.segments), limit))
    if cuts is not None:
        which, at = cuts
        return pieces.cut(which if rows is None else rows[which], at) if len(which) else pieces
    for stride in *strides(len(points)), 1:
        sample = sample_of(np.arange(len(points)), stride)
        cuts = _cuts(*_chosen(pieces, None), points[sample], leash[sample], limit)
        if cuts is None:
            raise pairing.too_many(limit)
        pieces = pieces.cut(*cuts)
    return pieces


def _label_rows(pieces: Pieces, rows: Array) -> tuple[Array, Array]:
    """The labels of some pieces, and where each piece's start among those."""
    sizes = pieces.starts[rows + 1] - pieces.starts[rows]
    starts = np.cumsum(sizes) - sizes
    return np.arange(sizes.sum()) + np.repeat(pieces.starts[rows] - starts, sizes), starts


def _chosen(pieces: Pieces, rows: Array | None) -> tuple[Array, Array]:
    """Some pieces' segments, or all, and for each the largest tolerance of its sources."""
    segments, source, starts = pieces.segments, pieces.labels["source"], pieces.starts[:-1]
    if rows is not None:
        labels, starts = _label_rows(pieces, rows)
        segments, source = segments.take(rows, axis=0), source[labels]
    return segments, np.maximum.reduceat(scales(pieces.inputs.take(source, 0)), starts) * TOLERANCE


def _leashes(pieces: Pieces, segments: Array, vertex: Array, tolerance: Array) -> Array:
    """Each vertex's leash, given the vertex of each end. None exceeds the largest tolerance."""
    if not len(segments):
        return np.empty(0)
    a, b = segments.swapaxes(0, 1)
    # How near to the origin each piece's box comes, along the axis on which it stays farthest.
    most = np.maximum(*np.maximum(np.minimum(a, b), -np.maximum(a, b)).T) * TOLERANCE
    leash = np.full(vertex.max() + 1, tolerance.max())
    if most.min() * _LEASH < leash[0]:  # or else the median can make no difference
        sizes = np.unique(_chosen(pieces, None)[1])  # a wall counts once, whatever its pieces
        most = np.maximum(most, sizes[(len(sizes) - 1) // 2])
    np.minimum.at(leash, vertex, np.repeat(np.minimum(tolerance, most) * _LEASH, 2))
    return leash


def _cuts(
    segments: Array, tolerance: Array, points: Array, leash: Array, limit: int
) -> tuple[Array, Array] | None:
    """The pieces to bend, and through what; or None if there are over `limit` candidates."""
    scene, found = scene_of(segments), [np.empty((2, 0), np.int64)]
    spare = limit + 2 * len(scene)  # each piece is also found at its own two ends
    size = np.frexp(np.maximum(leash, math.ulp(0)))[1] // _OCTAVES
    for each in np.unique(size):
        rows = np.flatnonzero(size == each)
        near = near_within(scene, points.take(rows, axis=0), leash[rows].max(), spare)
        if near is None:
            return None
        found.append(np.stack([rows[near[0]], near[1]]))
        spare -= len(near[0])
    vertex, which = np.concatenate(found, axis=1)

    at = points.take(vertex, axis=0)
    allowed = np.minimum(tolerance[which], leash[vertex])
    rows = passing_near(segments.take(which, axis=0), at, allowed)
    return which[rows], at[rows]
