"""The contacts among pieces: by the quick survey where that suits them, or else by the grid."""

from __future__ import annotations

from typing import NamedTuple

from segfast._input.arrays import Array, np
from segfast._planar.bends import BEND
from segfast._planar.graph import Graph
from segfast._planar.near_misses import TOLERANCE
from segfast._planar.pieces import Pieces
from segfast._planar.segments import scene_of
from segfast._planar.survey import survey
from segfast._query.walls.pairing import meeting

# How far a search looks from each end, as a share of the largest coordinate. For near misses, a
# weld moves both a vertex and a piece by up to two tolerances, and a bend then reaches one more.
_FOR_BENDS, _FOR_MISSES = 2 * BEND, 8 * TOLERANCE
_NO_LIMIT = 2**60  # which a C integer holds


class Contacts(NamedTuple):
    """Three (k, 2) arrays of pairs of pieces."""

    crossings: Array  # so far from all four ends that neither piece is bent through one
    others: Array  # the rest that meet, but not in a joint
    misses: Array | None  # all that may have a near miss, or None if they were not looked for

    @property
    def are_none(self) -> bool:
        return not (len(self.crossings) or len(self.others))


def contacts_of(pieces: Pieces, limit: int, *, misses: bool = False) -> Contacts:
    """`limit` is the caller's `max_pairs`, and more contacts than that are a ValueError."""
    segments, reach = pieces.segments, (_FOR_MISSES if misses else _FOR_BENDS) * pieces.scale
    found = survey(segments, reach, min(limit, _NO_LIMIT))
    if found is not None:
        return Contacts(found[0], found[1], found[2] if misses else None)
    # What does not suit the strips is slow in the grid too, but a plane sweep has no bad case.
    graph, none = Graph(segments, reach), np.empty((0, 2), np.intc)
    if graph.is_noded:
        return Contacts(none, none, none if misses and not graph.may_miss else None)
    del graph
    pairs = meeting(scene_of(segments), joints=False, limit=limit)
    return Contacts(none, np.stack(pairs, axis=1), None)


def contacts_within(pieces: Pieces, budget: int, *, misses: bool = False) -> Contacts | None:
    """None if more than `budget` pairs meet."""
    try:
        return contacts_of(pieces, budget, misses=misses)
    except ValueError:
        return None
