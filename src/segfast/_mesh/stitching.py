"""Closing cracks, in rounds: `cracks.py` finds the cuts, and `cutting.py` makes them.

A cut that was withdrawn may be harmless once its neighbours are made, and a link that stays open
may have cracks of its own. So the search is repeated until it finds nothing. That must happen,
because each round shortens the open edges and there are only so many pairs of vertices.
"""

from __future__ import annotations

from typing import NamedTuple

from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._mesh.cracks import Cracks
from segfast._mesh.cutting import fragments_of
from segfast._mesh.faults import Faults
from segfast._volume.edge_keys import is_among


class Stitching(NamedTuple):
    triangles: Array  # the new ones, in the order of those that they came from
    source: Array  # the rows of those
    cuts: Array  # (2, k): the side of the input, 3 i + k, and the vertex at which it was cut
    closed: Array  # the keys of the open edges that were cut, or that have gained a neighbour


def stitch_triangles(vertices: Array, triangles: Array, faults: Faults) -> Stitching:
    lowest, all_cuts = lowest_equal(vertices), np.empty((2, 0), np.int64)
    fragments, source = triangles.astype(np.int64), np.arange(len(triangles), dtype=np.int64)
    at_first = None
    while True:
        cracks = Cracks(vertices, lowest[fragments], triangles.take(source, axis=0))
        cuts, border = cracks.find(faults), cracks.border
        at_first = border.keys if at_first is None else at_first
        if not len(cuts.edge):
            closed = at_first[~is_among(at_first, border.keys)]
            return Stitching(fragments, source, all_cuts, closed)
        faults.budget.spend(len(cuts.edge))
        sides = 3 * source[border.row[cuts.edge]] + border.side[cuts.edge]
        all_cuts = np.hstack([all_cuts, [sides, cuts.vertex]])

        # The triangles are cut as they were given, so their own corners keep their numbers.
        made = fragments_of(fragments, border, cuts)
        count = np.bincount(made.row, minlength=len(fragments))
        parent = np.repeat(np.arange(len(fragments)), np.maximum(count, 1))
        fragments, source = fragments.take(parent, axis=0), source[parent]
        fragments[np.flatnonzero(count[parent])] = made.corners
