"""A mesh's faults, as sorted pairs of indices. The searches themselves are in `search.pyx`."""

from __future__ import annotations

from functools import cached_property

from segfast._input.arrays import Array, np
from segfast._mesh.search import FaultSearch
from segfast._query.collecting import Budget, collect, sorted_pairs
from segfast._tree.build import Tree
from segfast._volume.edge_keys import edges_of, is_among, position

MAX_PAIRS = 1_000_000  # a report of about 100 MB; 1,415 equal vertices make more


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
        self._edges: tuple[Array, Tree] | None = None

    @cached_property
    def _points(self) -> Tree:
        return Tree.of_boxes(self._vertices, self._vertices)

    def doubles(self) -> tuple[Array, Array]:
        """Vertices within the tolerance of each other, the lower first."""
        return self._take(FaultSearch("double", self._points, None, self.tol))

    def junctions(self, edges: Array) -> tuple[Array, Array]:
        """Each vertex that is inside an edge, and that edge."""
        return self._take(FaultSearch("junction", self._points, self._tree_of(edges), self.tol))

    def cuts(self, among: Array, keys: Array) -> tuple[Array, Array]:
        """Each vertex `among` some that would cut an edge into two shorter ones, and that edge.

        The edges are given by their `keys`. Both arguments are sorted, and the result is sorted by
        edge first. An edge is searched only once, and remembered, so later calls must bring no new
        vertices. The pairs must fit the budget, but the caller spends only those that it uses.
        """
        new = keys[~is_among(keys, self._searched)]
        points, ends = self._vertices.take(among, axis=0), edges_of(new).astype(np.int32)
        search = FaultSearch("cut", Tree.of_boxes(points, points), self._tree_of(ends), self.tol)
        vertex, edge = collect(search, self.budget)
        self._searched = np.sort(np.concatenate([self._searched, new]))
        self._junctions = np.hstack([self._junctions, [among[vertex], new[edge]]])

        vertex, edge = self._junctions[0], position(self._junctions[1], keys)
        edge, vertex = sorted_pairs((edge << 32 | vertex)[(edge >= 0) & is_among(vertex, among)])
        self.budget.require(len(edge))
        return vertex, edge

    def crossings(self, edges: Array) -> tuple[Array, Array]:
        """Edges that cross, the lower first."""
        return self._take(FaultSearch("crossing", self._tree_of(edges), None, self.tol))

    def _tree_of(self, edges: Array) -> Tree:
        """The last one is kept, since junctions and crossings are sought among the same edges."""
        if self._edges is None or self._edges[0] is not edges:
            self._edges = edges, Tree.of_edges(self._vertices, edges, None)
        return self._edges[1]

    def _take(self, search: FaultSearch) -> tuple[Array, Array]:
        first, second = collect(search, self.budget)
        self.budget.spend(len(first))
        return first, second
