"""Cutting triangles at vertices on their open edges. `cracks.py` chooses the cuts.

     c          The open edge ab is cut at p and q. It becomes three *links*, ap, pq and qb,
  ╱ ╱ ╲ ╲       and each cut adds a *diagonal*, pc and qc. Where another side of the triangle
a──p───q──b     has cuts too, the fragment that holds that side is cut in its turn.

The new triangles, here apc, pqc and qbc, are the *fragments* of the old one.
"""

from __future__ import annotations

from typing import NamedTuple

from segfast._core.numbering import first_of_runs
from segfast._input.arrays import Array, np
from segfast._mesh.sides import OpenEdges


class Cuts(NamedTuple):
    """Each `vertex` cuts an open `edge`, and is `gap` from it. Each edge's are in order."""

    edge: Array
    vertex: Array
    gap: Array

    def only(self, chosen: Array) -> Cuts:
        return Cuts(*(field[chosen] for field in self))


class Links(NamedTuple):
    """The parts of the edges that are cut, in order. Cut k ends link `before[k]`."""

    edge: Array
    start: Array
    end: Array
    before: Array


class Fragments(NamedTuple):
    """The new (k, 3) `corners`, and the `row` of the triangle that each is a fragment of.

    `cut` says which cut made each corner, or -1. Each cut's diagonal goes to its `apex`.
    """

    corners: Array
    row: Array
    cut: Array
    apex: Array


def links_of(border: OpenEdges, cuts: Cuts) -> Links:
    """An edge with k cuts has k + 1 links."""
    is_first = first_of_runs(cuts.edge)
    before = np.arange(len(cuts.edge)) + np.cumsum(is_first) - 1
    edge = np.empty(len(cuts.edge) + np.count_nonzero(is_first), np.int64)
    edge[before] = edge[before + 1] = cuts.edge
    start, end = border.start[edge], border.end[edge]
    end[before] = start[before + 1] = cuts.vertex
    return Links(edge, start, end, before)


def fragments_of(triangles: Array, border: OpenEdges, cuts: Cuts) -> Fragments:
    """The fragments of the triangles that have cuts, in their order and wound as they are.

    A fragment's side k is either a diagonal, or a part of its triangle's side k.
    """
    rows, owner = np.unique(border.row[cuts.edge], return_inverse=True)
    # For each side of those triangles: how many cuts it has, and which is the first.
    counts = np.bincount(3 * owner + border.side[cuts.edge], minlength=3 * len(rows)).reshape(-1, 3)
    firsts = np.zeros_like(counts)
    first = np.flatnonzero(first_of_runs(cuts.edge))
    firsts[owner[first], border.side[cuts.edge[first]]] = first

    parent, cut = np.arange(len(rows)), np.full((len(rows), 3), -1, np.int64)
    corners, apex = triangles[rows], np.empty_like(cuts.vertex)
    for side in range(3):
        following, far = (side + 1) % 3, (side + 2) % 3
        # A fragment still has this side of its triangle if no cut has replaced either end.
        count = counts[parent, side] * ((cut[:, side] < 0) & (cut[:, following] < 0))
        # Make count + 1 copies of each, and move the corners of neighbouring copies to their cut.
        whole = np.repeat(np.arange(len(count)), count + 1)
        step = np.arange(len(whole)) - (np.cumsum(count + 1) - count - 1)[whole]
        parent, cut, corners = parent[whole], cut.take(whole, axis=0), corners.take(whole, axis=0)
        after = np.flatnonzero(step)
        made = firsts[parent[after], side] + step[after] - 1
        cut[after, side] = cut[after - 1, following] = made
        corners[after, side] = corners[after - 1, following] = cuts.vertex[made]
        apex[made] = corners[after, far]
    return Fragments(corners, rows[parent], cut, apex)
