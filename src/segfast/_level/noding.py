"""Splitting segments until they meet only at their ends.

Cutting two pieces at their rounded crossing bends both a little, which can carry one over a
nearby vertex and so make new crossings. Rounding those in turn need not converge. So where an end
of one piece is within a few ulps of the piece that it crosses, that piece is bent through the end
instead, and no vertex is made. Every cut lies in the circle that has its piece as a diameter, so
pieces only get shorter, and vertices never move.

That is an argument, not a proof. What is guaranteed is the check: the work ends only when exact
predicates find no contact but joints, and each piece is measured against its source.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeVar

from segfast import Contact, batch
from segfast._grid.pairing import as_limit, meeting
from segfast._input.arrays import Array, np
from segfast._level.crowds import crowd_cuts, pairs_within, strides
from segfast._level.cutting import BEND, bend_needed, cut, distinct
from segfast._level.mesh import differ, scene_of

__all__ = ["ROUNDS", "bend_needed", "cut", "distinct", "node", "settle", "unsettled"]

ROUNDS = 200
# Up to this many contacts are simply cut. More may come from crowds, which are looked for first.
_PAIRS_A_PIECE, _SPARE_PAIRS = 16, 65536
_SLICE = 65536  # pairs whose cuts are found at once

Labels = TypeVar("Labels")


def unsettled() -> RuntimeError:
    return RuntimeError(f"the pieces have not settled after {ROUNDS} rounds; try another snap")


def node(pieces: Array, source: Array, limit: int) -> tuple[Array, Array, bool]:
    """Cut distinct pieces until only joints are left. Also says whether anything was cut."""
    result, source = settle(pieces, source, cut, limit)
    return result, source, result is not pieces


def settle(
    pieces: Array,
    labels: Labels,
    cutter: Callable[[Array, Labels, Array, Array], tuple[Array, Labels]],
    limit: int,
    pair: Array | None = None,
) -> tuple[Array, Labels]:
    """`node` with any labels, which a function like `cut` hands down to the parts.

    `pair` is the pieces' contacts, if `pairs_within` has found them already.
    """
    budget = _PAIRS_A_PIECE * len(pieces) + _SPARE_PAIRS
    if pair is None and budget < as_limit(limit):
        pair = pairs_within(pieces, budget)
        for stride in strides(len(pieces)) if pair is None else ():
            which, points = crowd_cuts(pieces, stride, budget, limit)
            if len(which):
                pieces, labels = cutter(pieces, labels, which, points)
    for done in range(ROUNDS):
        if pair is None:
            pair = np.stack(meeting(scene_of(pieces), joints=False, limit=limit))
        if pair.size == 0:
            return pieces, labels
        starts = range(0, pair.shape[1], _SLICE)
        parts = [_cuts(pieces, pair[:, i : i + _SLICE], done) for i in starts]
        which, points = (np.concatenate(column) for column in zip(*parts, strict=True))
        del parts
        pair = None
        pieces, labels = cutter(pieces, labels, which, points)
    raise unsettled()


def _cuts(pieces: Array, pair: Array, done: int) -> tuple[Array, Array]:
    """The pieces to cut, and where, to part a (2, m) array of pairs."""
    both = pieces.take(pair, axis=0)
    contact = batch.intersection(both[0, :, 0], both[0, :, 1], both[1, :, 0], both[1, :, 1])
    overlap = contact.kind == Contact.OVERLAP

    # Four ways to bend: either piece through either end of the other. At first a bend must be tiny
    # for where it is; later, tiny for its piece, whose ends were rounded at their own scale.
    scale = abs(both).max(axis=(2, 3)) if done > 1 else abs(contact.point).max(axis=1)[None]
    allowed = np.broadcast_to(np.maximum(scale * BEND, math.ulp(0)), pair.shape)
    ways = [(side, end) for side in (0, 1) for end in (0, 1)]
    close = contact.kind == Contact.CROSS
    close &= np.any(
        [
            batch.on_segment(both[1 - s, :, e], both[s, :, 0], both[s, :, 1], tol=allowed[s])
            for s, e in ways
        ],
        axis=0,
    )
    rows = np.flatnonzero(close)
    needed = np.array([bend_needed(both[1 - s, rows, e], both[s, rows]) for s, e in ways])
    side, end = np.divmod(needed.argmin(axis=0), 2)
    bent = needed.min(axis=0) <= allowed[side, rows]
    rows, side, end = rows[bent], side[bent], end[bent]

    plain = ~overlap
    plain[rows] = False
    which = [pair[side, rows], *pair[:, plain]]
    points = [both[1 - side, rows, end], *[contact.point[plain]] * 2]

    # Each end of an overlap is an end of one piece, so at most the other needs a cut.
    rows = np.flatnonzero(overlap)
    shared = both.take(rows, axis=1)
    for point in contact.point[rows], contact.end[rows]:
        side, row = np.nonzero(differ(point, shared[:, :, 0]) & differ(point, shared[:, :, 1]))
        which.append(pair[side, rows[row]])
        points.append(point[row])
    return np.concatenate(which), np.concatenate(points)
