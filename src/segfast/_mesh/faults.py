"""A mesh's faults, as sorted pairs of indices. The searches themselves are in `search.pyx`."""

from __future__ import annotations

from functools import cached_property

from segfast._input.arrays import Array, np
from segfast._mesh.search import FaultSearch
from segfast._query.collecting import Budget, collect, sorted_pairs
from segfast._tree.build import Tree
from segfast._volume.edge_keys import edge_keys, edges_of, is_among, position

MAX_PAIRS = 1_000_000  # a report of about 100 MB; 1,415 equal vertices make more
Part = tuple[Array, Tree]  # some rows of an array of edges, and their tree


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
        self._last_parts: tuple[Array, list[Part]] | None = None  # with their edges

    @cached_property
    def _points(self) -> Tree:
        return Tree.of_boxes(self._vertices, self._vertices, hasty=True)

    def doubles(self) -> tuple[Array, Array]:
        """Vertices within the tolerance of each other, the lower first."""
        return self._take("double", self._points, None)

    def junctions(self, edges: Array) -> tuple[Array, Array]:
        """Each vertex that is inside an edge, and that edge."""
        keys = []
        for rows, tree in self._parts(edges):
            vertex, edge = self._take("junction", self._points, tree)
            keys.append(vertex << 32 | rows[edge])
        return sorted_pairs(np.concatenate(keys))

    def cuts(self, among: Array, keys: Array) -> tuple[Array, Array]:
        """Each vertex `among` some that would cut an edge into two shorter ones, and that edge.

        The edges are given by their `keys`. Both arguments are sorted, and the result is sorted by
        edge first. An edge is searched only once, and remembered, so later calls must bring no new
        vertices. The pairs must fit the budget, but the caller spends only those that it uses.
        """
        new = keys[~is_among(keys, self._searched)]
        points, ends = self._vertices.take(among, axis=0), edges_of(new).astype(np.int32)
        tree = Tree.of_boxes(points, points, hasty=True)
        search = FaultSearch("cut", tree, self._tree_of(ends), self.tol)
        vertex, edge = collect(search, self.budget)
        self._searched = np.sort(np.concatenate([self._searched, new]))
        self._junctions = np.hstack([self._junctions, [among[vertex], new[edge]]])

        vertex, edge = self._junctions[0], position(self._junctions[1], keys)
        edge, vertex = sorted_pairs((edge << 32 | vertex)[(edge >= 0) & is_among(vertex, among)])
        self.budget.require(len(edge))
        return vertex, edge

    def crossings(self, edges: Array) -> tuple[Array, Array]:
        """Edges that cross, the lower first."""
        (plain, tree), (spokes, fan) = self._parts(edges)
        first, second = self._take("crossing", tree, None)
        edge, spoke = self._take("crossing", tree, fan)
        keys = edge_keys(plain[first], plain[second]), edge_keys(plain[edge], spokes[spoke])
        return sorted_pairs(np.concatenate(keys))

    def _parts(self, edges: Array) -> list[Part]:
        """The edges that do not end at the busiest vertex, and those that do.

        The second never cross each other. The descent would find that out, but where one fan is
        most of the mesh, this is nearly twice as quick.
        """
        if self._last_parts is None or self._last_parts[0] is not edges:
            hub = np.bincount(edges.ravel(), minlength=1).argmax()
            is_spoke = (edges[:, 0] == hub) | (edges[:, 1] == hub)
            parts = [
                (rows, self._tree_of(edges.take(rows, axis=0)))
                for rows in (np.flatnonzero(~is_spoke), np.flatnonzero(is_spoke))
            ]
            self._last_parts = edges, parts
        return self._last_parts[1]

    def _tree_of(self, edges: Array) -> Tree:
        return Tree.of_edges(self._vertices, edges, None, hasty=True)

    def _take(self, kind: str, tree: Tree, other: Tree | None) -> tuple[Array, Array]:
        first, second = collect(FaultSearch(kind, tree, other, self.tol), self.budget)
        self.budget.spend(len(first))
        return first, second
