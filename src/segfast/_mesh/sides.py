"""The sides of triangles, and the edges that they share. Side k runs from corner k to the next."""

from __future__ import annotations

from segfast._input.arrays import Array, np
from segfast._level.mesh import first_of_runs


def side_keys(triangles: Array) -> Array:
    """An (m, 3) array of numbers that are equal where sides join the same two vertices."""
    starts = triangles.astype(np.int64)
    ends = starts[:, [1, 2, 0]]
    return np.asarray(np.minimum(starts, ends) << 32 | np.maximum(starts, ends))


def distinct(keys: Array) -> Array:
    keys = np.sort(keys, axis=None)
    return np.asarray(keys[first_of_runs(keys)])


def edges_of(keys: Array) -> Array:
    """The two vertices of each key, the lower first."""
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
