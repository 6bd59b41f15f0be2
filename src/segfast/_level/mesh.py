"""What `check` and `split` both need of an array of segments."""

from __future__ import annotations

from segfast._grid.build import Structure
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np


def scene_of(segments: Array) -> Scene:
    return Scene(Structure(np.ascontiguousarray(segments)), None)


def scene_of_points(points: Array) -> Scene:
    return scene_of(np.stack([points, points], axis=1))


def differ(p: Array, q: Array) -> Array:
    """Which rows of two arrays of points are not equal."""
    return np.asarray((p[..., 0] != q[..., 0]) | (p[..., 1] != q[..., 1]))


def first_of_runs(*keys: Array) -> Array:
    """For sorted rows, given as columns: which differ from the row before."""
    first = np.zeros(len(keys[0]), bool)
    first[:1] = True
    for key in keys:
        first[1:] |= key[1:] != key[:-1]
    return first


def scales(segments: Array) -> Array:
    """The largest magnitude among the four coordinates of each."""
    ax, ay, bx, by = abs(segments).reshape(-1, 4).T
    return np.asarray(np.maximum(np.maximum(ax, ay), np.maximum(bx, by)))


def number_ends(walls: Array) -> tuple[Array, Array]:
    """Number the vertices from left to right, so that a search keeps to one region at a time.

    Gives the first of the 2 n ends that is at each vertex, and the vertex of each end.
    """
    x, y = walls.reshape(-1, 2).T
    order = np.lexsort((y, x))
    is_new = first_of_runs(x[order], y[order])
    ends = np.empty(len(x), np.int64)
    ends[order] = np.cumsum(is_new) - 1
    return order[is_new].astype(np.int64), ends


def vertices(segments: Array) -> tuple[Array, Array]:
    """The distinct ends in order of first appearance, and the first segment that has each."""
    ends = segments.reshape(-1, 2)
    order = np.lexsort((ends[:, 1], ends[:, 0]))
    first = np.sort(order[first_of_runs(ends[order, 0], ends[order, 1])])
    return ends[first], first // 2
