"""The sides of triangles, and the edges that they share. Side k runs from corner k to the next."""

from __future__ import annotations

from segfast._input.arrays import Array, np
from segfast._level.mesh import first_of_runs

_MIXER = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio; any large odd number would do


def lowest_equal(vertices: Array) -> Array:
    """For each vertex, the lowest one at the same place. This welds a mesh without changing it."""
    # Sorting by three keys is slow, so only the points whose hashes are equal get that.
    hashes = np.zeros(len(vertices), np.uint64)
    for bits in (vertices + 0.0).view(np.uint64).T:
        hashes = (hashes ^ bits) * np.uint64(_MIXER)
        hashes ^= hashes >> np.uint64(32)
    in_order = np.sort(hashes)
    suspects = np.flatnonzero(is_among(hashes, in_order[~first_of_runs(in_order)]))
    suspects = suspects[np.lexsort(vertices[suspects].T)]
    is_first = first_of_runs(*vertices[suspects].T)
    lowest = np.arange(len(vertices), dtype=np.int64)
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


def distinct(keys: Array) -> Array:
    keys = np.sort(keys, axis=None)
    return np.asarray(keys[first_of_runs(keys)])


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


class OpenEdges:
    """The edges that only one triangle has, in the order of their `keys`.

    `triangles` must be welded by `lowest_equal`. A collapsed one is a mere line, and has no sides.
    Each open edge is the side `side` of the triangle `row`, and runs as that does from `start` to
    `end`. `shared` has the sorted keys of all the other edges.
    """

    def __init__(self, triangles: Array, vertex_count: int) -> None:
        sides = side_keys(triangles)
        sides[is_collapsed(triangles)] = -1
        keys = np.sort(sides, axis=None)
        keys = keys[np.searchsorted(keys, 0) :]
        is_first = first_of_runs(keys)
        is_last = np.roll(is_first, -1)
        self.keys, self.shared = keys[is_first & is_last], keys[is_first & ~is_last]

        # Looking up a side is slow, so only those between two ends of open edges are looked up.
        is_end = np.zeros(vertex_count, bool)
        is_end[edges_of(self.keys)] = True
        self.vertices = np.flatnonzero(is_end)
        at_ends = is_end[triangles]
        suspects = np.flatnonzero(at_ends & at_ends[:, [1, 2, 0]])
        edge = position(sides.ravel()[suspects], self.keys)
        found = np.empty(len(self.keys), np.int64)
        found[edge[edge >= 0]] = suspects[edge >= 0]
        self.row, self.side = np.divmod(found, 3)
        self.start = triangles[self.row, self.side]
        self.end = triangles[self.row, (self.side + 1) % 3]
