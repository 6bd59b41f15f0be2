"""Cutting triangles at vertices on their open edges. Whether that is wise is for `cracks.py`.

     c          The open edge ab is cut at p and q. It becomes three *links*, ap, pq and qb,
  ╱ ╱ ╲ ╲       and each cut adds a *diagonal*, pc and qc. Where another side of the triangle
a──p───q──b     has cuts too, the piece that holds that side is cut in its turn.
"""

from __future__ import annotations

from typing import NamedTuple

from segfast._core.numbering import first_of_runs
from segfast._input.arrays import Array, np
from segfast._mesh.sides import OpenEdges


class Cuts(NamedTuple):
    """Each `vertex` cuts an open `edge`, and is `gap` off it. They are in order along each edge."""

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


class Pieces(NamedTuple):
    """The new (k, 3) `corners`, and the `row` of the triangle that each is a piece of.

    `cut` says which cut made each corner, or -1. Each cut's diagonal goes to its `apex`.
    """

    corners: Array
    row: Array
    cut: Array
    apex: Array


def links_of(rim: OpenEdges, cuts: Cuts) -> Links:
    is_first = first_of_runs(cuts.edge)
    before = np.arange(len(cuts.edge)) + np.cumsum(is_first) - 1
    edge = np.empty(len(cuts.edge) + np.count_nonzero(is_first), np.int64)
    edge[before] = edge[before + 1] = cuts.edge
    start, end = rim.start[edge], rim.end[edge]
    end[before] = start[before + 1] = cuts.vertex
    return Links(edge, start, end, before)


def pieces_of(triangles: Array, rim: OpenEdges, cuts: Cuts) -> Pieces:
    """The pieces of the triangles that have cuts, in the order of those and wound as they are.

    A piece's side k is either a diagonal, or a part of its triangle's side k.
    """
    rows, owner = np.unique(rim.row[cuts.edge], return_inverse=True)
    counts = np.bincount(3 * owner + rim.side[cuts.edge], minlength=3 * len(rows)).reshape(-1, 3)
    firsts = np.zeros_like(counts)
    first = np.flatnonzero(first_of_runs(cuts.edge))
    firsts[owner[first], rim.side[cuts.edge[first]]] = first

    parent, cut = np.arange(len(rows)), np.full((len(rows), 3), -1, np.int64)
    corners, apex = triangles[rows], np.empty_like(cuts.vertex)
    for side in range(3):
        following, far = (side + 1) % 3, (side + 2) % 3
        # A piece still has this side of its triangle if no cut has replaced either end.
        count = counts[parent, side] * ((cut[:, side] < 0) & (cut[:, following] < 0))
        whole = np.repeat(np.arange(len(count)), count + 1)
        step = np.arange(len(whole)) - (np.cumsum(count + 1) - count - 1)[whole]
        parent, cut, corners = parent[whole], cut.take(whole, axis=0), corners.take(whole, axis=0)
        after = np.flatnonzero(step)
        made = firsts[parent[after], side] + step[after] - 1
        cut[after, side] = cut[after - 1, following] = made
        corners[after, side] = corners[after - 1, following] = cuts.vertex[made]
        apex[made] = corners[after, far]
    return Pieces(corners, rows[parent], cut, apex)
