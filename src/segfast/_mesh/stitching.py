"""Closing cracks, in rounds: `cracks.py` finds the cuts, and `cutting.py` makes them.

A cut that was withdrawn may be harmless once its neighbours are made, and a link that stays open
may have cracks of its own. So the search is repeated until it finds nothing. That must happen,
because each round shortens the open edges and there are only so many pairs of vertices.
"""

from __future__ import annotations

from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._mesh.cracks import Cracks
from segfast._mesh.cutting import fragments_of
from segfast._mesh.faults import Faults


def stitch_triangles(
    vertices: Array, triangles: Array, tol: float, limit: int
) -> tuple[Array, Array]:
    """The new triangles, in the order of those that they came from, and the rows of those."""
    faults, lowest = Faults(vertices, tol, limit), lowest_equal(vertices)
    fragments, source = triangles.astype(np.int64), np.arange(len(triangles), dtype=np.int64)
    while True:
        cracks = Cracks(vertices, lowest[fragments], triangles.take(source, axis=0))
        cuts = cracks.find(faults)
        if not len(cuts.edge):
            return fragments, source
        faults.budget.spend(len(cuts.edge))

        # The triangles are cut as they were given, so their own corners keep their numbers.
        made = fragments_of(fragments, cracks.border, cuts)
        count = np.bincount(made.row, minlength=len(fragments))
        parent = np.repeat(np.arange(len(fragments)), np.maximum(count, 1))
        fragments, source = fragments.take(parent, axis=0), source[parent]
        fragments[np.flatnonzero(count[parent])] = made.corners
