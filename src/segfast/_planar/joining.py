"""The graph of a level's pieces, with its near misses closed, for `rooms` and `outline`.

Most levels have no near miss, and the screen that runs as the graph is built proves that at little
cost. Only if it cannot are they searched for. The search starts again from the uncut walls: two
that overlap but for rounding then merge, where cutting them first would make them cross by chance.
Later rounds search the pieces, because three walls through one point make three rounded crossings.

Each round ends with the noder and its exact check. The rounds are few, so that their bends cannot
add up past the promised bound in a level whose true details are as small as its tolerance.
"""

from __future__ import annotations

from segfast._input.arrays import np
from segfast._planar.contacts import Contacts, contacts_of
from segfast._planar.graph import Graph
from segfast._planar.near_misses import TOLERANCE, closed
from segfast._planar.noding import parted, settled, thinned
from segfast._planar.pieces import Pieces

# One for the walls, one for their crossings, and one for what those bends bring together. In each,
# a weld moves a piece by at most two tolerances and a bend by one, out of the sixteen allowed.
_ROUNDS = 3


def joined(uncut: Pieces, limit: int, found: Contacts | None = None) -> tuple[Pieces, Graph]:
    """Node the walls, and close any near miss that is left. `found` is their contacts, if known."""
    pieces, found = thinned(uncut, limit) if found is None else (uncut, found)
    noded, graph = graphed(pieces, found, limit, _reach(uncut))
    if not graph.may_miss:
        return noded, graph
    after = _closed(uncut, found if pieces is uncut else found._replace(misses=None), limit)
    if after is not uncut:
        noded, found = settled(*thinned(after, limit), limit)
        return _rejoined(noded, found, limit)
    return _rejoined(noded, contacts_of(noded, limit), limit, graph)


def joined_first(uncut: Pieces, limit: int) -> tuple[Pieces, Graph]:
    """As `joined`, but quicker where near misses are to be expected: it closes them before it cuts."""
    pieces, found = thinned(uncut, limit)
    if pieces is not uncut or found.misses is None or not len(found.misses):
        return joined(pieces, limit, found)
    after = _closed(uncut, found, limit)
    if after is not uncut:
        pieces, found = thinned(after, limit)
    return _rejoined(*settled(pieces, found, limit), limit)


def _rejoined(
    pieces: Pieces, found: Contacts, limit: int, graph: Graph | None = None
) -> tuple[Pieces, Graph]:
    """The later rounds, on noded pieces."""
    for _ in range(_ROUNDS - 1):
        after = _closed(pieces, found, limit)
        if after is pieces:
            break
        pieces, graph = after, Graph(after.segments, _reach(after))
        if graph.is_noded and not graph.may_miss:
            break
        pieces, found = settled(*thinned(after, limit), limit)
        graph = graph if pieces is after else None
    return pieces, graph or Graph(pieces.segments)


def _reach(pieces: Pieces) -> float:
    """Twice the largest tolerance, since cutting may have bent a wall away from a vertex."""
    return 2 * TOLERANCE * pieces.scale


def graphed(pieces: Pieces, found: Contacts, limit: int, reach: float = 0.0) -> tuple[Pieces, Graph]:
    """Node the pieces. One round is nearly always enough, and then their graph proves that."""
    may_repeat = not len(found.others)  # crossings alone very seldom make equal parts
    pieces = parted(pieces, found, may_repeat=may_repeat)
    graph = Graph(pieces.segments, reach)
    if not graph.is_noded:
        pieces = pieces.moved(pieces.segments) if may_repeat else pieces
        pieces = settled(pieces, contacts_of(pieces, limit), limit, done=1)[0]
        graph = Graph(pieces.segments, reach)
    return pieces, graph


def _closed(pieces: Pieces, found: Contacts, limit: int) -> Pieces:
    """The pieces with their near misses closed, or the same object if they have none."""
    if found.misses is None:
        return closed(pieces, limit)
    is_searched = np.zeros(len(pieces.segments), bool)
    is_searched[found.misses] = is_searched[found.others] = True
    return closed(pieces, limit, np.flatnonzero(is_searched)) if is_searched.any() else pieces
