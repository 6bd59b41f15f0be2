"""One number for each edge of a mesh whose equal vertices have one number."""

from __future__ import annotations

from segfast._input.arrays import Array, np


def edge_keys(starts: Array, ends: Array) -> Array:
    """Numbers that are equal where two int64 vertex numbers are the same two, in either order."""
    return np.asarray(np.minimum(starts, ends) << 32 | np.maximum(starts, ends))


def side_keys(triangles: Array) -> Array:
    """The (m, 3) keys of the triangles' sides."""
    starts = triangles.astype(np.int64, copy=False)
    return edge_keys(starts, starts[:, [1, 2, 0]])


def edges_of(keys: Array) -> Array:
    """The two vertices of each key, the lower first."""
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


def position(keys: Array, in_order: Array) -> Array:
    """Where each key first stands in a sorted array, or -1."""
    if not len(in_order):
        return np.full(len(keys), -1, np.int64)
    at = np.searchsorted(in_order, keys)
    return np.where(in_order.take(at, mode="clip") == keys, at, -1)


def is_among(keys: Array, in_order: Array) -> Array:
    return np.asarray(position(keys, in_order) >= 0)


def is_collapsed(triangles: Array) -> Array:
    """Which triangles have a corner twice."""
    a, b, c = triangles.T
    return np.asarray((a == b) | (b == c) | (c == a))
