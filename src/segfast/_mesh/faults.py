"""Collecting a mesh's faults from the compiled searches: within one limit, and in order.

Edges that share a vertex never cross, but their boxes all overlap there, so a search among the
spokes of a hub would take quadratic time to find nothing. Each hub's spokes are therefore a group,
which is compared with the other edges and never with itself.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cached_property

from segfast._core.numbering import first_of_runs
from segfast._input.arrays import Array, np
from segfast._mesh.search import find_crossings, find_crossings_within, find_doubles, find_junctions
from segfast._tree.build import Tree
from segfast._volume.numbering import edges_of, is_among, position

MAX_PAIRS = 1_000_000  # a report of about 100 MB; 1,415 equal vertices make more
_HUB = 64  # a vertex with more edges is a hub; for fewer, a group costs more than it saves


class Faults:
    """The searches of one call. Each gives two arrays of indices, sorted as pairs."""

    def __init__(self, vertices: Array, tol: float, limit: int) -> None:
        self._vertices, self.tol, self._limit = vertices, tol, limit
        self._room = min(limit, sys.maxsize)
        # The keys of the edges that `cuts` has searched, and each vertex and key that it found.
        self._searched, self._junctions = np.empty(0, np.int64), np.empty((2, 0), np.int64)

    @cached_property
    def _points(self) -> Tree:
        return Tree.of_boxes(self._vertices, self._vertices)

    def spend(self, count: int) -> None:
        """Count pairs against the limit."""
        self._require_room(count)
        self._room -= count

    def doubles(self) -> tuple[Array, Array]:
        """Vertices within the tolerance of each other, the lower first."""
        return _in_order(self._take(find_doubles(self._points, self._vertices, *self._terms())))

    def junctions(self, edges: Array) -> tuple[Array, Array]:
        """Each vertex that is inside an edge, and that edge."""
        found = find_junctions(self._points, self._vertices, edges, False, *self._terms())
        return _in_order(self._take(found))

    def cuts(self, among: Array, edge_keys: Array) -> tuple[Array, Array]:
        """The junctions of some vertices that leave two shorter edges, sorted by edge first.

        Both arguments are sorted. An edge is searched only once, so later calls must bring no new
        vertices. The caller spends the junctions that it uses.
        """
        new = edge_keys[~is_among(edge_keys, self._searched)]
        points, ends = self._vertices.take(among, axis=0), edges_of(new).astype(np.int32)
        tree = Tree.of_boxes(points, points)
        found = find_junctions(tree, self._vertices, ends, True, *self._terms())
        keys = np.frombuffer(found, np.int64)
        self._require_room(len(keys))
        self._searched = np.sort(np.concatenate([self._searched, new]))
        self._junctions = np.hstack([self._junctions, [among[keys >> 32], new[keys & 0xFFFFFFFF]]])

        vertex, edge = self._junctions[0], position(self._junctions[1], edge_keys)
        edge, vertex = _in_order((edge << 32 | vertex)[(edge >= 0) & is_among(vertex, among)])
        self._require_room(len(edge))
        return vertex, edge

    def crossings(self, edges: Array) -> tuple[Array, Array]:
        """Edges that cross, the lower first."""
        degree = np.bincount(edges.ravel())[edges]
        is_spoke = np.maximum(degree[:, 0], degree[:, 1]) > _HUB
        plain, spokes = np.flatnonzero(~is_spoke), np.flatnonzero(is_spoke)
        tree = Tree.of_edges(self._vertices, edges[plain], None)
        keys = [
            self._take_rows(find_crossings_within(tree, *self._terms()), plain, plain),
            self._across(tree, edges, plain, spokes),
        ]
        hubs = edges[spokes, degree[spokes].argmax(axis=1)]
        for sides in _rival_groups(spokes, hubs):
            held, asking = sorted(sides, key=lambda rows: self._bulk(edges[rows]))
            tree = Tree.of_edges(self._vertices, edges[held], None)
            keys.append(self._across(tree, edges, held, asking))
        return _in_order(np.concatenate(keys))

    def _across(self, tree: Tree, edges: Array, held: Array, asking: Array) -> Array:
        """The crossings between some rows and those that a tree holds."""
        found = find_crossings(tree, self._vertices, edges[asking], *self._terms())
        return self._take_rows(found, asking, held)

    def _bulk(self, edges: Array) -> float:
        """The volume of the edges' boxes. A tree of the flatter ones has fewer to offer."""
        with np.errstate(all="ignore"):
            a, b = self._vertices[edges.T]
            return float(np.abs(b - a).prod(axis=1).sum())

    def _terms(self) -> tuple[float, int]:
        return self.tol, self._room

    def _take(self, found: bytearray) -> Array:
        keys = np.frombuffer(found, np.int64)
        self.spend(len(keys))
        return keys

    def _take_rows(self, found: bytearray, firsts: Array, seconds: Array) -> Array:
        """Pairs of places in two lists of rows, as pairs of rows with the lower first."""
        keys = self._take(found)
        one, other = firsts[keys >> 32].astype(np.int64), seconds[keys & 0xFFFFFFFF]
        return np.asarray(np.minimum(one, other) << 32 | np.maximum(one, other))

    def _require_room(self, count: int) -> None:
        if count > self._room:
            raise ValueError(
                f"there are more than max_pairs={self._limit} pairs; raise the limit, lower tol, "
                "or look for many vertices or edges in one place"
            )


def _rival_groups(spokes: Array, hubs: Array) -> Iterator[list[Array]]:
    """Two sets of spokes at a time, which set each hub's against each other hub's once."""
    order = np.argsort(hubs, kind="stable")
    pending = [np.split(spokes[order], np.flatnonzero(first_of_runs(hubs[order]))[1:])]
    while pending:
        groups = pending.pop()
        if len(groups) > 1:
            halves = groups[: len(groups) // 2], groups[len(groups) // 2 :]
            pending += halves
            yield [np.concatenate(half) for half in halves]


def _in_order(keys: Array) -> tuple[Array, Array]:
    keys = np.sort(keys)
    return keys >> 32, keys & 0xFFFFFFFF
