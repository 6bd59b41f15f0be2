"""The graph of a level's pieces, with its near misses closed.

Most levels need one round of the noder and have no near miss. Building their graph proves both at
little cost, and only if it cannot are the pieces searched again.

Near misses are closed first among the uncut walls: two that overlap but for rounding then merge,
where cutting them first would make them cross by chance. Later rounds search the pieces, because
three walls through one point make three rounded crossings. The rounds are few, so that their bends
cannot add up past the promised bound in a level whose true details are as small as its tolerance.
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
_MANY_MISSES = 256  # pairs; noding closes a near miss only by luck, so it will not close so many


def graphed(pieces: Pieces, found: Contacts, limit: int) -> tuple[Pieces, Graph]:
    """Node the pieces as `node` does, given their contacts. Near misses stay open."""
    pieces, graph = _attempt(pieces, found)
    if not graph.is_noded:
        pieces = settled(pieces, contacts_of(pieces, limit), limit, done=1)
        graph = _graph_of(pieces)
    return pieces, graph


def joined(uncut: Pieces, limit: int, found: Contacts | None = None) -> tuple[Pieces, Graph]:
    """The pieces that `node` gives, unless they have a near miss. `found` saves a search."""
    pieces, found = thinned(uncut, limit, misses=True) if found is None else (uncut, found)
    if pieces is uncut and found.misses is not None and len(found.misses) > _MANY_MISSES:
        return _in_rounds(uncut, found, limit, _ROUNDS)
    noded, graph = graphed(pieces, found, limit)
    if not graph.may_miss:
        return noded, graph
    after = _closed(uncut, found, limit) if pieces is uncut else closed(uncut, limit)
    if after is not uncut:
        noded, graph = graphed(*thinned(after, limit), limit)
        if not graph.may_miss:
            return noded, graph
    return _in_rounds(noded, contacts_of(noded, limit, misses=True), limit, _ROUNDS - 1, graph)


def joined_first(uncut: Pieces, limit: int) -> tuple[Pieces, Graph]:
    """As `joined`, but it does not first try whether noding alone would close the near misses.

    That halves the work where they are the rule, as in offsets and between results of overlays.
    """
    pieces, found = thinned(uncut, limit, misses=True)
    if found.misses is None:
        return joined(pieces, limit, found)
    return _in_rounds(pieces, found, limit, _ROUNDS)


def _in_rounds(
    pieces: Pieces, found: Contacts, limit: int, rounds: int, graph: Graph | None = None
) -> tuple[Pieces, Graph]:
    """Close and cut in turn. `graph` is that of the pieces, if one is built."""
    for _ in range(rounds):
        if found.misses is None or len(found.misses):
            after = _closed(pieces, found, limit)
            if after is not pieces:
                pieces, found = thinned(after, limit, misses=True)
            elif found.are_none:  # a false alarm
                return pieces, graph if graph and graph.is_noded else _graph_of(pieces)
        pieces, graph = _attempt(pieces, found)
        if graph.is_noded and not graph.may_miss:
            return pieces, graph
        found = contacts_of(pieces, limit, misses=True)
    return graphed(pieces, found, limit)


def _attempt(pieces: Pieces, found: Contacts) -> tuple[Pieces, Graph]:
    """One round of the noder, and the graph of its parts, which may prove not to be noded."""
    may_repeat = not len(found.others)  # since crossings alone very seldom make equal parts
    parts = parted(pieces, found, may_repeat=may_repeat)
    graph = _graph_of(parts)
    return parts.moved(parts.segments) if may_repeat and not graph.is_noded else parts, graph


def _graph_of(pieces: Pieces) -> Graph:
    """The reach is twice the largest tolerance, since a cut may bend a wall away from a vertex."""
    return Graph(pieces.segments, 2 * TOLERANCE * pieces.scale)


def _closed(pieces: Pieces, found: Contacts, limit: int) -> Pieces:
    """`closed`, searching only the pieces that have an end near another piece, or on it."""
    if found.misses is None:
        return closed(pieces, limit)
    is_searched = np.zeros(len(pieces.segments), bool)
    is_searched[found.misses] = is_searched[found.others] = True
    return closed(pieces, limit, np.flatnonzero(is_searched)) if is_searched.any() else pieces
