"""Bends: leading a piece through a point that is not exactly on it, and which bends are allowed."""

from __future__ import annotations

from segfast import batch
from segfast._input.arrays import Array, np
from segfast._planar.segments import differ

# How far a piece may be bent in one round, as a share of the coordinates. The promised 2**-40 is
# 128 times this, and bends seldom add up.
BEND = 2.0**-47


def passing_near(pieces: Array, points: Array, allowed: Array) -> Array:
    """The rows whose point is within `allowed` of the piece, and strictly between its ends.

    Between is meant along the longer axis, by which `Pieces.cut` orders the points.
    """
    a, b = pieces[:, 0], pieces[:, 1]
    is_tall = abs(b[:, 1] - a[:, 1]) > abs(b[:, 0] - a[:, 0])
    at, start, end = (np.where(is_tall, p[:, 1], p[:, 0]) for p in (points, a, b))
    rows = np.flatnonzero((np.minimum(start, end) < at) & (at < np.maximum(start, end)))
    points, pieces = points.take(rows, axis=0), pieces.take(rows, axis=0)
    return np.asarray(rows[batch.on_segment(points, pieces[:, 0], pieces[:, 1], tol=allowed[rows])])


def bend_needed(points: Array, pieces: Array) -> Array:
    """Each point's distance from its piece, or infinity if the piece may not be bent through it.

    It may if the point is in the circle that has the piece as a diameter, and is not an end. Both
    parts are then shorter than the piece.
    """
    a, b = pieces[:, 0], pieces[:, 1]
    closest = batch.closest_point(points, a, b)
    length = batch.closest_point(a, b, b).distance
    inside = closest.distance <= np.sqrt(closest.t * (1 - closest.t)) * length
    return np.where(inside & differ(points, a) & differ(points, b), closest.distance, np.inf)
