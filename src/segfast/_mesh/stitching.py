"""Closing cracks, in rounds: `cracks.py` finds the cuts, and `cutting.py` makes them.

A cut that was withdrawn may be harmless once its neighbours are made, and a link that stays open
may have cracks of its own. So the search is repeated until it finds nothing. That must happen,
because each round shortens the open edges and there are only so many pairs of vertices.
"""

from __future__ import annotations

from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._mesh.cracks import Cracks
from segfast._mesh.cutting import pieces_of
from segfast._mesh.faults import Faults


def stitch_triangles(
    vertices: Array, triangles: Array, tol: float, limit: int
) -> tuple[Array, Array]:
    """The pieces, in the order of the triangles that they came from, and those triangles."""
    faults, lowest = Faults(vertices, tol, limit), lowest_equal(vertices)
    pieces, source = triangles.astype(np.int64), np.arange(len(triangles), dtype=np.int64)
    while True:
        cracks = Cracks(vertices, lowest[pieces], triangles.take(source, axis=0))
        cuts = cracks.find(faults)
        if not len(cuts.edge):
            return pieces, source
        faults.budget.spend(len(cuts.edge))

        # The triangles are cut as they were given, so their own corners keep their numbers.
        made = pieces_of(pieces, cracks.rim, cuts)
        count = np.bincount(made.row, minlength=len(pieces))
        parent = np.repeat(np.arange(len(pieces)), np.maximum(count, 1))
        pieces, source = pieces.take(parent, axis=0), source[parent]
        pieces[np.flatnonzero(count[parent])] = made.corners
