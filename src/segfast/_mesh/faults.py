"""A mesh's faults, as sorted pairs of indices. The searches themselves are in `search.pyx`.

Edges that share a vertex never cross, but their boxes all overlap there, so a search among the
spokes of a hub would take quadratic time to find nothing. Each hub's spokes are therefore a group,
which is compared with the other edges and never with itself.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from segfast._core.numbering import first_of_runs
from segfast._input.arrays import Array, np
from segfast._mesh.search import CrossingsWithin, FaultSearch
from segfast._query.collecting import Budget, collect, sorted_pairs
from segfast._query.pair_search import PairSearch
from segfast._tree.build import Tree
from segfast._volume.edge_keys import edge_keys, edges_of, is_among, position

MAX_PAIRS = 1_000_000  # a report of about 100 MB; 1,415 equal vertices make more
_HUB = 64  # a vertex with more edges is a hub; for fewer, a group costs more than it saves


def _too_many(limit: int) -> ValueError:
    return ValueError(
        f"there are more than max_pairs={limit} pairs; raise the limit, lower tol, "
        "or look for many vertices or edges in one place"
    )


class Faults:
    """The searches of one call, which share a budget. Each gives two arrays of indices, sorted."""

    def __init__(self, vertices: Array, tol: float, limit: int) -> None:
        self._vertices, self.tol, self.budget = vertices, tol, Budget(limit, _too_many)
        # The keys of the edges that `cuts` has searched, and each vertex and key that it found.
        self._searched, self._junctions = np.empty(0, np.int64), np.empty((2, 0), np.int64)

    @cached_property
    def _points(self) -> Tree:
        return Tree.of_boxes(self._vertices, self._vertices)

    def doubles(self) -> tuple[Array, Array]:
        """Vertices within the tolerance of each other, the lower first."""
        return self._take(FaultSearch(self._points, "double", self.tol, self._vertices))

    def junctions(self, edges: Array) -> tuple[Array, Array]:
        """Each vertex that is inside an edge, and that edge."""
        return self._take(FaultSearch(self._points, "junction", self.tol, self._vertices, edges))

    def cuts(self, among: Array, keys: Array) -> tuple[Array, Array]:
        """Each vertex `among` some that would cut an edge into two shorter ones, and that edge.

        The edges are given by their `keys`. Both arguments are sorted, and the result is sorted by
        edge first. An edge is searched only once, and remembered, so later calls must bring no new
        vertices. The pairs must fit the budget, but the caller spends only those that it uses.
        """
        new = keys[~is_among(keys, self._searched)]
        points, ends = self._vertices.take(among, axis=0), edges_of(new).astype(np.int32)
        search = FaultSearch(Tree.of_boxes(points, points), "cut", self.tol, self._vertices, ends)
        vertex, edge = collect(search, self.budget)
        self._searched = np.sort(np.concatenate([self._searched, new]))
        self._junctions = np.hstack([self._junctions, [among[vertex], new[edge]]])

        vertex, edge = self._junctions[0], position(self._junctions[1], keys)
        edge, vertex = sorted_pairs((edge << 32 | vertex)[(edge >= 0) & is_among(vertex, among)])
        self.budget.require(len(edge))
        return vertex, edge

    def crossings(self, edges: Array) -> tuple[Array, Array]:
        """Edges that cross, the lower first."""
        degree = np.bincount(edges.ravel())[edges]
        is_spoke = np.maximum(degree[:, 0], degree[:, 1]) > _HUB
        plain, spokes = np.flatnonzero(~is_spoke), np.flatnonzero(is_spoke)
        tree = Tree.of_edges(self._vertices, edges[plain], None)
        first, second = self._take(CrossingsWithin(tree, self.tol))
        found = [(plain[first], plain[second]), self._across(tree, edges, plain, spokes)]
        hubs = edges[spokes, degree[spokes].argmax(axis=1)]
        for sides in _rival_groups(spokes, hubs):
            held, others = sorted(sides, key=lambda rows: self._bulk(edges[rows]))
            tree = Tree.of_edges(self._vertices, edges[held], None)
            found.append(self._across(tree, edges, held, others))
        return sorted_pairs(edge_keys(*np.hstack(found).astype(np.int64)))

    def _across(self, tree: Tree, edges: Array, held: Array, others: Array) -> tuple[Array, Array]:
        """The crossings between the rows of `edges` that a tree holds, and some others."""
        search = FaultSearch(tree, "crossing", self.tol, self._vertices, edges[others])
        first, second = self._take(search)
        return others[first], held[second]

    def _bulk(self, edges: Array) -> float:
        """The volume of the edges' boxes. The smaller it is, the less a tree of them offers."""
        with np.errstate(all="ignore"):
            a, b = self._vertices[edges.T]
            return float(np.abs(b - a).prod(axis=1).sum())

    def _take(self, search: PairSearch) -> tuple[Array, Array]:
        first, second = collect(search, self.budget)
        self.budget.spend(len(first))
        return first, second


def _rival_groups(spokes: Array, hubs: Array) -> Iterator[list[Array]]:
    """Pairs of sets of spokes, by halving the hubs. Any two hubs are on opposite sides once."""
    order = np.argsort(hubs, kind="stable")
    pending = [np.split(spokes[order], np.flatnonzero(first_of_runs(hubs[order]))[1:])]
    while pending:
        groups = pending.pop()
        if len(groups) > 1:
            halves = groups[: len(groups) // 2], groups[len(groups) // 2 :]
            pending += halves
            yield [np.concatenate(half) for half in halves]
