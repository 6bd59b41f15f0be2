"""Closing the cracks at T-junctions, by cutting triangles at vertices that are already there.

The chain of vertices that replaces an edge depends on that edge alone. So all the triangles on it
get the same chain, in whichever round they are cut, and a closed mesh stays closed. A sliver needs
no rule of its own: cut at its own corner, it leaves only collapsed pieces, which are dropped.

With no tolerance each piece is smaller than its triangle, so the rounds end. With one, cuts can
undo each other, and two rules leave such edges whole:

- A vertex may lie beside an edge's very end, and then that end lies as near the link that leads to
  the vertex. So an edge is cut only where that shortens it.
- Among vertices that are a few tolerances apart, a triangle can come back as a piece of itself.
  One edge of that circle is then spared, and the work starts again, so that its triangles agree.
"""

from __future__ import annotations

from segfast import batch
from segfast._input.arrays import Array, np
from segfast._mesh.faults import Faults
from segfast._mesh.sides import distinct, edges_of, side_keys


def stitch_triangles(
    vertices: Array, triangles: Array, tol: float, limit: int
) -> tuple[Array, Array]:
    """The pieces, in the order of the triangles that they came from, and those triangles."""
    faults, spared = Faults(vertices, tol, limit), np.empty(0, np.int64)
    while True:
        pieces, source, circling = _rounds(vertices, triangles, faults, spared)
        if not len(circling):
            order = np.argsort(source, kind="stable")
            return pieces[order], source[order]
        spared = np.union1d(spared, circling)


def _rounds(
    vertices: Array, triangles: Array, faults: Faults, spared: Array
) -> tuple[Array, Array, Array]:
    """The pieces and their sources, which are whole only if the third, edges to spare, is empty."""
    pieces, source = triangles.astype(np.int64), np.arange(len(triangles), dtype=np.int64)
    lineage = np.empty((len(pieces), 0, 4), np.int64)  # each ancestor's corners, and its cut edge
    finished, circling = [(pieces[:0], source[:0])], [spared[:0]]
    given = None
    while len(pieces):
        sides = side_keys(pieces)
        keys = distinct(sides)
        given = keys if given is None else given
        chains, starts = _chains(vertices, keys, faults, spared)
        edge = np.searchsorted(keys, sides)
        cuts = np.diff(starts)[edge] - 2
        whole = ~cuts.any(axis=1)
        finished.append((pieces[whole], source[whole]))

        # Each of the others is cut along one side, and its pieces go round again.
        rows = np.flatnonzero(~whole)
        side = cuts[rows].argmax(axis=1)
        faults.spend(int(cuts[rows, side].sum()))
        step = np.column_stack([np.sort(pieces[rows]), sides[rows, side]])
        lineage = np.concatenate([lineage[rows], step[:, None]], axis=1)
        pieces, parent = _fans(pieces[rows], side, edge[rows, side], chains, starts)
        lineage, source = lineage[parent], source[rows[parent]]

        returned, blamed = _circles(pieces, lineage, given)
        circling.append(blamed)
        corners = vertices[pieces]
        collapsed = (corners == corners[:, [1, 2, 0]]).all(axis=2).any(axis=1)
        kept = ~(collapsed | returned)
        pieces, source, lineage = pieces[kept], source[kept], lineage[kept]
    pieces, source = map(np.concatenate, zip(*finished, strict=True))
    return pieces, source, np.concatenate(circling)


def _circles(pieces: Array, lineage: Array, given: Array) -> tuple[Array, Array]:
    """Which pieces are their own ancestors, and for each of those an edge that was cut on the way.

    A new edge is chosen before a given one, since a vertex near a new one is no crack.
    """
    is_same = (lineage[:, :, :3] == np.sort(pieces)[:, None]).all(axis=2)
    returned = is_same.any(axis=1)
    cut, in_circle = lineage[returned, :, 3], is_same[returned].cumsum(axis=1) > 0
    is_given = given.take(np.searchsorted(given, cut), mode="clip") == cut
    merit = in_circle * np.where(is_given, 1, 2)
    return np.asarray(returned), cut[np.arange(len(cut)), merit.argmax(axis=1)]


def _chains(vertices: Array, keys: Array, faults: Faults, spared: Array) -> tuple[Array, Array]:
    """Each edge's vertices in order, ends included: edge k has those from starts[k] to the next."""
    edges, open_to_cuts = edges_of(keys), np.flatnonzero(~np.isin(keys, spared))
    vertex, edge = faults.cuts(edges[open_to_cuts])
    edge = open_to_cuts[edge]
    p, a, b = vertices[vertex], vertices[edges[edge, 0]], vertices[edges[edge, 1]]
    # Rounding can make two t equal. On the line, the coordinates then give the exact order.
    x, y, z = np.where(a <= b, p, -p).T
    order = np.lexsort((z, y, x, batch.closest_point(p, a, b).t, edge))
    vertex, edge = vertex[order], edge[order]

    starts = np.concatenate([[0], np.cumsum(np.bincount(edge, minlength=len(edges)) + 2)])
    chains = np.empty(starts[-1], np.int64)
    chains[starts[:-1]], chains[starts[1:] - 1] = edges.T
    chains[np.arange(len(edge)) + 2 * edge + 1] = vertex
    return chains, starts


def _fans(
    triangles: Array, side: Array, edge: Array, chains: Array, starts: Array
) -> tuple[Array, Array]:
    """Join each link of a side's chain to the far corner. Gives the pieces, and their rows."""
    links = starts[edge + 1] - starts[edge] - 1
    parent = np.repeat(np.arange(len(triangles)), links)
    link = np.arange(len(parent)) - (np.cumsum(links) - links)[parent]
    side, first, last = side[parent], starts[edge[parent]], starts[edge[parent] + 1] - 1
    forward = triangles[parent, side] == chains[first]
    at = np.where(forward, first + link, last - link)
    pieces, rows = triangles[parent], np.arange(len(parent))
    pieces[rows, side] = chains[at]
    pieces[rows, (side + 1) % 3] = chains[np.where(forward, at + 1, at - 1)]
    return pieces, parent
