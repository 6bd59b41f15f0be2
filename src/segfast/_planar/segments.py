"""Small helpers on (n, 2, 2) arrays of segments and (n, 2) arrays of points."""

from __future__ import annotations

from segfast._core.numbering import lowest_equal
from segfast._grid.build import build_grids
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np


def scene_of(segments: Array) -> Scene:
    return Scene(build_grids(np.ascontiguousarray(segments)), None)


def scene_of_points(points: Array) -> Scene:
    return scene_of(np.stack([points, points], axis=1))


def differ(p: Array, q: Array) -> Array:
    """Which rows of two arrays of points are not equal."""
    return np.asarray((p[..., 0] != q[..., 0]) | (p[..., 1] != q[..., 1]))


def largest(coordinates: Array) -> float:
    """The largest magnitude, or 0 if there is none."""
    return float(max(coordinates.max(initial=0), -coordinates.min(initial=0)))


def scales(segments: Array) -> Array:
    """The largest magnitude among the four coordinates of each."""
    ax, ay, bx, by = abs(segments).reshape(-1, 4).T
    return np.asarray(np.maximum(np.maximum(ax, ay), np.maximum(bx, by)))


def vertices(segments: Array) -> Array:
    """The distinct ends, in order of first appearance."""
    ends = segments.reshape(-1, 2)
    return ends.compress(lowest_equal(ends) == np.arange(len(ends)), axis=0)
