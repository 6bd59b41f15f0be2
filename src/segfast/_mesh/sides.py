"""The sides of triangles, and the edges that they share. Side k runs from corner k to the next."""

from __future__ import annotations

from segfast._core.numbering import first_of_runs
from segfast._input.arrays import Array, np
from segfast._volume.edge_keys import edges_of, is_collapsed, position, side_keys


def distinct(keys: Array) -> Array:
    """The keys, sorted and without repeats."""
    keys = np.sort(keys, axis=None)
    return np.asarray(keys[first_of_runs(keys)])


class OpenEdges:
    """The mesh's border: the edges that only one triangle has, in the order of their `keys`.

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
        candidates = np.flatnonzero(at_ends & at_ends[:, [1, 2, 0]])
        edge = position(sides.ravel()[candidates], self.keys)
        found = np.empty(len(self.keys), np.int64)
        found[edge[edge >= 0]] = candidates[edge >= 0]
        self.row, self.side = np.divmod(found, 3)
        self.start = triangles[self.row, self.side]
        self.end = triangles[self.row, (self.side + 1) % 3]
