"""Cutting pieces at points, and the tiny bends that this takes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from segfast import batch
from segfast._input.arrays import Array, np
from segfast._planar.graph import divide, first_equal
from segfast._planar.segments import differ

# How far a piece may be bent in one round, as a share of the coordinates. The promised 2**-40 is
# 128 times this, and bends seldom add up.
BEND = 2.0**-47

# What says where each piece came from, and a function like `cut` that hands it down to the parts.
Labels = TypeVar("Labels")
Cutter = Callable[[Array, Labels, Array, Array], tuple[Array, Labels]]


def distinct(pieces: Array, source: Array) -> tuple[Array, Array]:
    """Drop the pieces of no length, and all but the first of equal or reversed ones."""
    pieces = np.ascontiguousarray(pieces)
    keep = first_equal(pieces) == np.arange(len(pieces))
    return (pieces, source) if keep.all() else (pieces.compress(keep, axis=0), source[keep])


def divided(pieces: Array, which: Array, points: Array) -> tuple[Array, Array]:
    """The parts of the pieces between the points given for each, and how many each has."""
    return divide(*map(np.ascontiguousarray, (pieces, which.astype(np.int64, copy=False), points)))


def cut(pieces: Array, source: Array, which: Array, points: Array) -> tuple[Array, Array]:
    """Lead each piece through the points given for it, in order along its longer axis."""
    parts, counts = divided(pieces, which, points)
    return distinct(parts, np.repeat(source, counts))


def passing_near(pieces: Array, points: Array, allowed: Array) -> Array:
    """The rows whose point is within `allowed` of the piece, and strictly between its ends.

    Between is meant along the longer axis, by which `cut` orders the points.
    """
    a, b = pieces[:, 0], pieces[:, 1]
    is_tall = abs(b[:, 1] - a[:, 1]) > abs(b[:, 0] - a[:, 0])
    at, start, end = (np.where(is_tall, p[:, 1], p[:, 0]) for p in (points, a, b))
    rows = np.flatnonzero((np.minimum(start, end) < at) & (at < np.maximum(start, end)))
    points, pieces = points.take(rows, axis=0), pieces.take(rows, axis=0)
    return np.asarray(rows[batch.on_segment(points, pieces[:, 0], pieces[:, 1], tol=allowed[rows])])


def bend_needed(points: Array, pieces: Array) -> Array:
    """Each point's distance from its piece, or infinity if it is outside the piece's circle."""
    a, b = pieces[:, 0], pieces[:, 1]
    closest = batch.closest_point(points, a, b)
    length = batch.closest_point(a, b, b).distance
    inside = closest.distance <= np.sqrt(closest.t * (1 - closest.t)) * length
    return np.where(inside & differ(points, a) & differ(points, b), closest.distance, np.inf)
