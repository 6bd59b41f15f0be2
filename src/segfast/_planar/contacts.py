"""The contacts among pieces: by the quick survey where that suits them, or else by the grid."""

from __future__ import annotations

from typing import NamedTuple

from segfast._input.arrays import Array, np
from segfast._planar.crowds import pairs_within
from segfast._planar.near_misses import TOLERANCE
from segfast._planar.pieces import Pieces
from segfast._planar.survey import survey
from segfast._query.walls.pairing import too_many

# In tolerances. A weld moves both a vertex and a piece by up to two, and a bend then reaches one.
_REACH = 8


class Contacts(NamedTuple):
    """Three (k, 2) arrays of pairs of pieces."""

    crossings: Array  # so far from all four ends that neither piece is bent through one
    others: Array  # the rest that meet, but not in a joint
    misses: Array | None  # all that may have a near miss, or None if they were not looked for

    @property
    def are_none(self) -> bool:
        return not (len(self.crossings) or len(self.others))


def contacts_within(pieces: Pieces, budget: int) -> Contacts | None:
    """None if more than `budget` pairs meet."""
    reach = _REACH * TOLERANCE * pieces.scale
    found = survey(pieces.segments, reach, min(budget, 2**60))
    if found is not None:
        return Contacts(*found) if len(found[0]) + len(found[1]) <= budget else None
    pair = pairs_within(pieces.segments, budget)
    return None if pair is None else Contacts(np.empty((0, 2), np.intc), pair.T, None)


def contacts_of(pieces: Pieces, limit: int) -> Contacts:
    """`limit` is the caller's `max_pairs`."""
    found = contacts_within(pieces, limit)
    if found is None:
        raise too_many(limit)
    return found
