"""One number for each position in a mesh, and one for each edge."""

from __future__ import annotations

from segfast._input.arrays import Array, np

_MIXER = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio; any large odd number would do


def lowest_equal(rows: Array) -> Array:
    """For each row of 64-bit numbers, the lowest that equals it. On vertices, this welds a mesh."""
    # Sorting by several keys is slow, so only the rows whose hashes are equal get that.
    hashes = np.zeros(len(rows), np.uint64)
    for bits in (rows + 0).view(np.uint64).T:  # the sum has no -0.0
        hashes = (hashes ^ bits) * np.uint64(_MIXER)
        hashes ^= hashes >> np.uint64(32)
    in_order = np.sort(hashes)
    suspects = np.flatnonzero(is_among(hashes, in_order[1:][in_order[1:] == in_order[:-1]]))
    suspects = suspects[np.lexsort(rows[suspects].T)]
    is_first = np.ones(len(suspects), bool)
    is_first[1:] = (rows[suspects[1:]] != rows[suspects[:-1]]).any(axis=1)
    lowest = np.arange(len(rows), dtype=np.int64)
    lowest[suspects] = suspects[is_first][np.cumsum(is_first) - 1]
    return lowest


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
