"""Finding cracks: the T-junctions where a cut would close an open edge, and do no harm.

A vertex inside an open edge is proposed as a cut if one of its own open edges runs along that edge.
Cuts depend on each other, since a crack may need them on both its sides. So they are judged all
together, and the bad ones are withdrawn until those that remain pass every test at once. Links,
diagonals and fragments are drawn in `cutting.py`.

1. No link gives an edge a third triangle.
2. Each cut has a link that is *closed*: one other triangle has it too.
3. The links that an edge leaves open are together shorter than the edge.
4. No diagonal is an edge already.
5. Every fragment faces as its triangle does.

By 1 and 4 no edge becomes non-manifold, by 2 and 3 the open edges get shorter, and by 5 nothing is
flipped. None of this leans on the tolerance, which only chooses what is proposed.

Vertices are compared by number, so the triangles must have been welded by `lowest_equal`.
"""

from __future__ import annotations

import math

from segfast import batch
from segfast._core.numbering import first_of_runs
from segfast._exact.predicates.faults import face_alike
from segfast._input.arrays import Array, np
from segfast._mesh.cutting import Cuts, Fragments, Links, fragments_of, links_of
from segfast._mesh.faults import Faults
from segfast._mesh.sides import OpenEdges
from segfast._volume.edge_keys import edge_keys, edges_of, is_among, is_collapsed, position

_ULP = 2.0**-52  # twice what one rounded addition can lose, as a share of the sum
_LEAST = math.ulp(0.0)
# Shares of the tolerance. With one of a millimetre, they cover the cracks that float32 rounding
# leaves within about 10 m of the origin, then within 300 m, and then all.
_NARROW_FIRST = 2.0**-10, 2.0**-5, 1.0


class Cracks:
    """The search in one mesh.

    Some of the `triangles` may be fragments from earlier rounds. `originals` has the input triangle
    that each came from. Cuts are measured against that, so they cannot drift from round to round.
    """

    def __init__(self, vertices: Array, triangles: Array, originals: Array) -> None:
        self._vertices, self._triangles, self._originals = vertices, triangles, originals
        self.border = OpenEdges(triangles, len(vertices))

    def find(self, faults: Faults) -> Cuts:
        """Cuts that can all be made at once. There are none only if the mesh has no crack."""
        proposed = self._proposed(faults)
        if not len(proposed.edge) or not self._bad(proposed).any():
            return proposed
        # Beside a triangle that is thinner than the tolerance, a vertex is near the edges of other
        # cracks too, and those proposals spoil the true ones. So the narrowest cracks go first.
        for share in _NARROW_FIRST:
            cuts = self._harmless(proposed.only(proposed.gap <= faults.tol * share))
            if len(cuts.edge):
                break
        return cuts

    def _harmless(self, cuts: Cuts) -> Cuts:
        """Withdraw bad cuts until the rest pass every test."""
        while len(cuts.edge) and (bad := self._bad(cuts)).any():
            cuts = cuts.only(~bad)
        return cuts

    def _proposed(self, faults: Faults) -> Cuts:
        """The T-junctions among the open edges that may be cracks, in order along each edge."""
        border = self.border
        vertex, edge = faults.cuts(border.vertices, border.keys)
        allowed = self._allowed(vertex, border.row[edge], border.side[edge], faults.tol)
        vertex, edge = vertex[allowed], edge[allowed]
        along = _runs_along(border, vertex, edge)
        vertex, edge = vertex[along], edge[along]

        p, a, b = self._points(vertex, border.start[edge], border.end[edge])
        nearest = batch.closest_point(p, a, b)
        # A gap of zero spares a cut some tests, so it must not be one that has underflowed.
        gap = np.where(batch.on_segment(p, a, b), 0.0, np.maximum(nearest.distance, _LEAST))
        # Rounding can make two t equal. On the line, the coordinates then give the exact order.
        x, y, z = np.where(a <= b, p, -p).T
        return Cuts(edge, vertex, gap).only(np.lexsort((z, y, x, nearest.t, edge)))

    def _allowed(self, vertex: Array, row: Array, side: Array, tol: float) -> Array:
        """Which junctions are within `tol` of the original side, and not at its triangle's corner.

        Each cut bends an edge toward further vertices. Followed all the way, that would zip up a
        narrow wedge, however wide it gets. A sliver's own corner is no crack either.
        """
        ends = self._originals[row, side], self._originals[row, (side + 1) % 3]
        is_near = batch.on_segment(*self._points(vertex, *ends), tol=tol)
        return np.asarray(is_near & (vertex != self._triangles[row, (side + 2) % 3]))

    def _points(self, *numbers: Array) -> list[Array]:
        return [self._vertices.take(each, axis=0) for each in numbers]

    def _bad(self, cuts: Cuts) -> Array:
        """The cuts that fail the earliest test. Without them, others may pass the later ones."""
        links = links_of(self.border, cuts)
        keys = edge_keys(links.start, links.end)
        is_closed, is_third = _partners(self.border, cuts, links, keys)
        is_useful = is_closed[links.before] | is_closed[links.before + 1]
        bad = _crowding(links, is_third, is_useful)
        if not bad.any():
            bad = ~is_useful
        if not bad.any():
            bad = self._lengthening(cuts, links, is_closed)
        if not bad.any():
            fragments = fragments_of(self._triangles, self.border, cuts)
            bad = self._doubling(cuts, fragments, keys) | self._flipping(cuts, fragments)
        return np.asarray(bad)

    def _lengthening(self, cuts: Cuts, links: Links, is_closed: Array) -> Array:
        """The cuts of each edge whose open links are not surely shorter than it."""
        # An edge that is not bent is exactly as long as all its links, and one of them is closed.
        is_bent = np.zeros(len(self.border.keys), bool)
        is_bent[cuts.edge[cuts.gap > 0]] = True
        left = np.flatnonzero(is_bent[links.edge] & ~is_closed)
        edges, owner, count = np.unique(links.edge[left], return_inverse=True, return_counts=True)
        parts = self._length(links.start[left], links.end[left])
        whole = self._length(self.border.start[edges], self.border.end[edges])
        with np.errstate(all="ignore"):
            most = np.bincount(owner, np.nextafter(parts, np.inf)) * (1 + count * _ULP)
            return is_among(cuts.edge, edges[most >= np.nextafter(whole, 0)])

    def _length(self, start: Array, end: Array) -> Array:
        a, b = self._points(start, end)
        return batch.closest_point(a, b, b).distance

    def _doubling(self, cuts: Cuts, fragments: Fragments, link_keys: Array) -> Array:
        """The cuts whose diagonal is an edge of the mesh, a link, or another cut's diagonal."""
        keys = edge_keys(cuts.vertex, fragments.apex)
        new = np.sort(np.concatenate([keys, link_keys]))
        taken = self.border.keys, self.border.shared, new[~first_of_runs(new)]
        return np.asarray(np.any([is_among(keys, in_order) for in_order in taken], axis=0))

    def _flipping(self, cuts: Cuts, fragments: Fragments) -> Array:
        """The cuts at the corners of fragments that have collapsed or turned over."""
        # Only a corner that is off its edge can turn a fragment over. The last entry is for cut -1.
        is_off = np.append(cuts.gap > 0, False)
        doubtful = np.flatnonzero(is_off[fragments.cut].any(axis=1))
        corners = fragments.corners[doubtful], self._originals[fragments.row[doubtful]]
        flipped = doubtful[~face_alike(*self._points(*corners))]
        bad = np.zeros_like(is_off)
        bad[fragments.cut[flipped]] = True
        bad &= is_off
        bad[fragments.cut[is_collapsed(fragments.corners)]] = True
        return bad[:-1]


def _runs_along(border: OpenEdges, vertex: Array, edge: Array) -> Array:
    """For each vertex p inside an open edge ab: whether an open edge pq runs along ab.

    a ------- b      a ------- b          a --------- b
         p -- q           p ------- q        p --- q
    """
    # In the first two, an end of ab is q, or is inside pq.
    ends = np.stack([border.start[edge], border.end[edge]])
    mutual = np.sort(ends << 32 | vertex, axis=None)
    along = np.zeros(len(vertex), bool)
    for end in ends:
        along |= is_among(edge_keys(vertex, end), border.keys)
        along |= is_among(vertex << 32 | end, mutual)

    # In the third, q is inside ab too. Each pq is tried from the end that has fewer open edges, as
    # in listing a graph's triangles, or a hub would try all its spokes for each edge through it.
    pq = edges_of(border.keys)
    pq = pq[np.isin(pq, vertex).all(axis=1)]
    degree = np.bincount(pq.ravel())[pq]
    pq = np.where(degree[:, :1] <= degree[:, 1:], pq, pq[:, ::-1])
    p, q = pq[np.argsort(pq[:, 0], kind="stable")].T
    first = np.searchsorted(p, vertex)
    count = np.searchsorted(p, vertex, "right") - first
    tried = np.repeat(np.arange(len(vertex)), count)
    other = q[np.arange(len(tried)) + (first - np.cumsum(count) + count)[tried]]
    matched = position(edge[tried] << 32 | other, edge << 32 | vertex)
    along[tried[matched >= 0]] = along[matched[matched >= 0]] = True
    return along


def _partners(border: OpenEdges, cuts: Cuts, links: Links, keys: Array) -> tuple[Array, Array]:
    """Which links are closed, and which would be the third side of an edge.

    An open edge is *bent* by the largest gap of its cuts. Where several links and open edges join
    the same two vertices, two are chosen as partners, and any others are third sides. The first is
    an open edge that stays whole, or else the link of the least bent edge. The second is the least
    bent of those that run the opposite way, as neighbours that are wound alike do, or failing that
    of the others.
    """
    bend = np.zeros(len(border.keys))
    np.maximum.at(bend, cuts.edge, cuts.gap)
    is_whole = np.ones(len(border.keys) + 1, bool)
    is_whole[cuts.edge] = is_whole[-1] = False
    met = position(keys, border.keys)
    whole = np.unique(met[is_whole[met]])

    sides = np.concatenate([border.keys[whole], keys])
    rises = np.concatenate([border.start[whole] < border.end[whole], links.start < links.end])
    bends = np.concatenate([np.zeros(len(whole)), bend[links.edge]])
    order = np.lexsort((bends, sides))
    is_first = first_of_runs(sides[order])
    group = np.cumsum(is_first) - 1
    runs_with = rises[order] == rises[order[is_first]][group]
    order = order[np.argsort(2 * group + (runs_with & ~is_first), kind="stable")]

    rank, size = np.empty_like(order), np.empty_like(order)
    rank[order] = np.arange(len(order)) - np.flatnonzero(is_first)[group]
    size[order] = np.bincount(group)[group]
    is_third = (rank[len(whole) :] > 1) | is_among(keys, border.shared)
    return (size[len(whole) :] > 1) & ~is_third, is_third


def _crowding(links: Links, is_third: Array, is_useful: Array) -> Array:
    """One cut to withdraw from each of some links that are third sides.

    Withdrawing the cut at either end removes a link. One that has no closed link is preferred.
    """
    # Withdrawing a cut can leave its neighbour useless, and so the better choice for the next third
    # link of that edge. Every second one therefore waits for a later pass.
    third = np.flatnonzero(is_third)
    edge = links.edge[third]
    third = third[(np.arange(len(third)) - np.searchsorted(edge, edge)) % 2 == 0]

    # The cost of withdrawing each link's start and end: 0 for a useless cut, 1 for a useful one,
    # and 2 for an end of the edge itself, which cannot be withdrawn.
    at_start, at_end = np.full((2, len(is_third)), 2)
    at_end[links.before] = at_start[links.before + 1] = is_useful
    return is_among(links.before, third - (at_start[third] < at_end[third]))
