"""The graph of a level's pieces, with its near misses closed, for `rooms` and `outline`.

Most levels have no near miss, and the sweep that builds the graph proves that at little cost. Only
if it cannot are they searched for. The search starts again from the uncut walls: two that overlap
but for rounding then merge, where cutting them first would make them cross at some chance point.
Later rounds search the pieces, because three walls through one point make three rounded crossings.

The result is always validated as `noding.py` does. The rounds are few, so that their bends cannot
add up past the promised bound in a level whose true details are as small as its tolerance.
"""

from __future__ import annotations

from collections.abc import Callable

from segfast._input.arrays import Array, np
from segfast._level.cutting import Cutter, Labels
from segfast._level.near_misses import TOLERANCE, bent, welded
from segfast._level.noding import settle
from segfast._planar.graph import Graph

# One for the walls, one for their crossings, and one for what those bends bring together. In each,
# a weld moves a piece by at most two tolerances and a bend by one, out of the sixteen allowed.
_ROUNDS = 3


def joined(
    uncut: tuple[Array, Labels],
    settled: tuple[Array, Labels],
    cutter: Cutter[Labels],
    tolerance_of: Callable[[Labels], Array],
    scale: float,
    limit: int,
) -> tuple[Array, Labels, Graph]:
    """The pieces, their labels and their graph.

    `settled` is what `settle` made of the `uncut` walls, whose largest coordinate is `scale`.
    """
    reach = 2 * TOLERANCE * scale  # twice, since cutting may have bent a wall away from a vertex
    graph, (pieces, labels) = Graph(settled[0], reach), uncut
    for _ in range(_ROUNDS):
        if not graph.may_miss:
            break
        closed = _closed(pieces, labels, cutter, tolerance_of, limit)
        if closed[0] is not pieces:
            settled = settle(*closed, cutter, tolerance_of, limit)
            graph = Graph(settled[0], reach)
        elif pieces is settled[0]:  # a false alarm
            break
        pieces, labels = settled
    return *settled, graph


def _closed(
    pieces: Array,
    labels: Labels,
    cutter: Cutter[Labels],
    tolerance_of: Callable[[Labels], Array],
    limit: int,
) -> tuple[Array, Labels]:
    moved = welded(pieces, tolerance_of(labels))
    if moved is not pieces:  # a cut at no point still drops the empty pieces and merges the equal
        pieces, labels = cutter(moved, labels, np.empty(0, np.int64), np.empty((0, 2)))
    return bent(pieces, labels, cutter, tolerance_of, limit)
