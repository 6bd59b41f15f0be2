"""The graph of a level's pieces, with its near misses closed, for `rooms` and `outline`.

Most levels have no near miss, and the screen that runs as the graph is built proves that at little
cost. Only if it cannot are they searched for. The search starts again from the uncut walls: two
that overlap but for rounding then merge, where cutting them first would make them cross by chance.
Later rounds search the pieces, because three walls through one point make three rounded crossings.

Each round ends with the noder and its exact check. The rounds are few, so that their bends cannot
add up past the promised bound in a level whose true details are as small as its tolerance.
"""

from __future__ import annotations

from segfast._planar.graph import Graph
from segfast._planar.near_misses import TOLERANCE, bent, welded
from segfast._planar.noding import node
from segfast._planar.pieces import Pieces

# One for the walls, one for their crossings, and one for what those bends bring together. In each,
# a weld moves a piece by at most two tolerances and a bend by one, out of the sixteen allowed.
_ROUNDS = 3


def joined(uncut: Pieces, noded: Pieces, limit: int) -> tuple[Pieces, Graph]:
    """`noded` is what `node` made of the `uncut` walls."""
    # Twice the largest tolerance, since cutting may have bent a wall away from a vertex.
    reach = 2 * TOLERANCE * float(abs(uncut.inputs).max(initial=0))
    graph, searched = Graph(noded.segments, reach), uncut
    for _ in range(_ROUNDS):
        if not graph.may_miss:
            break
        closed = bent(welded(searched), limit)
        if closed is not searched:
            noded = node(closed, limit)
            graph = Graph(noded.segments, reach)
        elif searched is noded:  # a false alarm
            break
        searched = noded
    return noded, graph
