"""The one noder: it cuts labelled pieces until they meet only at their ends, in *joints*.

Cutting two pieces at their rounded crossing bends both a little, which can carry one over a
nearby vertex and so make new crossings. Rounding those in turn need not converge. So where an end
of one piece is within a few ulps of the piece that it crosses, that piece is bent through the end
instead, and no vertex is made. Every cut lies in the circle that has its piece as a diameter, so
pieces only get shorter, and vertices never move.

That is an argument, not a proof. What is guaranteed is the check: the work ends only when exact
predicates find no contact but joints, and drift.py measures each piece against its source.
"""

from __future__ import annotations

import math

from segfast import Contact, batch
from segfast._input.arrays import Array, np
from segfast._planar.bends import BEND, bend_needed
from segfast._planar.contacts import Contacts, contacts_of, contacts_within
from segfast._planar.crowds import budget_for, crowd_cuts, strides
from segfast._planar.near_misses import bent
from segfast._planar.pieces import WALLS, Pieces, labelled
from segfast._planar.segments import scales, scene_of

ROUNDS = 200
_SLICE = 8192  # pairs whose cuts are found at once


def unsettled() -> RuntimeError:
    return RuntimeError(f"the pieces have not settled after {ROUNDS} rounds; try another snap")


def node(pieces: Pieces, limit: int) -> Pieces:
    """Cut distinct pieces until only joints are left. If none needs a cut, it is the same object.

    `limit` is the caller's `max_pairs`.
    """
    return settled(*thinned(pieces, limit), limit)


def thinned(pieces: Pieces, limit: int, *, misses: bool = False) -> tuple[Pieces, Contacts]:
    """The pieces, with their crowds cut if they have very many contacts; and their contacts."""
    budget = budget_for(pieces.segments)
    if budget < limit:
        found = contacts_within(pieces, budget, misses=misses)
        if found is not None:
            return pieces, found
        pieces = _uncrowded(pieces, limit)
    return pieces, contacts_of(pieces, limit, misses=misses)


def settled(pieces: Pieces, found: Contacts, limit: int, done: int = 0) -> Pieces:
    """The noder's rounds after the first `done`, given the contacts that those left."""
    for each in range(done, ROUNDS):
        if found.are_none:
            return pieces
        pieces = parted(pieces, found, each)
        found = contacts_of(pieces, limit)
    raise unsettled()


def parted(pieces: Pieces, found: Contacts, done: int = 0, *, may_repeat: bool = False) -> Pieces:
    """One round, after `done` others: `Pieces.cut` at the contacts."""
    segments, crossings, others = pieces.segments, found.crossings, found.others
    parts = [
        _crossing_cuts(segments, crossings[i : i + _SLICE])
        for i in range(0, len(crossings), _SLICE)
    ]
    parts += [
        _cuts(segments, others[i : i + _SLICE].T, done) for i in range(0, len(others), _SLICE)
    ]
    if not parts:
        return pieces
    which, points = (np.concatenate(column) for column in zip(*parts, strict=True))
    del parts
    return pieces.cut(which, points, may_repeat=may_repeat)


def node_afresh(walls: Pieces, limit: int) -> Pieces:
    """`node` for walls that were edited, so that their tolerances are their own and not their
    sources'. If none needs a cut, the `segments` are the same array."""
    if walls.rule != WALLS:  # a polygon's labels are merged in the order of their sources
        return node(walls, limit)
    pieces = node(labelled(walls.segments, np.arange(len(walls.segments)), walls.segments), limit)
    return labelled(pieces.segments, walls.source[pieces.source], walls.inputs)


def _uncrowded(walls: Pieces, limit: int) -> Pieces:
    """Cut the crowds at their common points (see crowds.py), without losing an exact contact.

    Leading a wall through a rounded hub bends it off any vertex that lay exactly on it. Listing
    those contacts first would take quadratic time in a stack. So they are cut here, once the crowds
    are thin and before any other crossing is rounded, when each is still a near miss.
    """
    pieces, scene, budget = walls, scene_of(walls.segments), budget_for(walls.segments)
    for stride in strides(len(walls.segments)):
        which, points = crowd_cuts(pieces.segments, scene, stride, budget, limit)
        if len(which):
            pieces = pieces.cut(which, points)
            scene = scene_of(pieces.segments)
    return pieces if pieces is walls else bent(pieces, limit)


def _crossing_cuts(pieces: Array, pairs: Array) -> tuple[Array, Array]:
    (a, b), (c, d) = pieces.take(pairs, axis=0).transpose(1, 2, 0, 3)
    return pairs.ravel(), batch.intersection_point(a, b, c, d).repeat(2, axis=0)


def _cuts(pieces: Array, pair: Array, done: int) -> tuple[Array, Array]:
    """The pieces to cut, and where, to part a (2, m) array of pairs after `done` rounds."""
    both = pieces.take(pair, axis=0)
    contact = batch.intersection(both[0, :, 0], both[0, :, 1], both[1, :, 0], both[1, :, 1])
    overlap = contact.kind == Contact.OVERLAP
    which, points, plain = [], [], ~overlap
    rows = np.flatnonzero(contact.kind == Contact.CROSS)
    if len(rows):
        bent_rows, side, through = _bends(both.take(rows, axis=1), contact.point[rows], done)
        plain[rows[bent_rows]] = False
        which, points = [pair[side, rows[bent_rows]]], [through]

    # Every other crossing or touch cuts both pieces at its point.
    which += [*pair.compress(plain, axis=1)]
    points += [contact.point.compress(plain, axis=0)] * 2

    # Each end of an overlap is an end of one piece. `Pieces.cut` leaves that one alone.
    if overlap.any():
        which += [*pair.compress(overlap, axis=1)] * 2
        points += [
            end.compress(overlap, axis=0) for end in (contact.point, contact.end) for _ in pair
        ]
    return np.concatenate(which), np.concatenate(points)


def _bends(both: Array, crossings: Array, done: int) -> tuple[Array, Array, Array]:
    """Of (2, m) pieces that cross: the pairs that a bend parts, which piece bends, and where.

    There are four ways to bend: either piece through either end of the other. In the first two
    rounds, a bend must be tiny beside the crossing's coordinates. After that it need only be tiny
    beside those of its piece, whose ends were rounded at their own scale.
    """
    count = len(crossings)
    bent_ones, ends = both.repeat(2, axis=0), both[::-1].transpose(0, 2, 1, 3).reshape(4, count, 2)
    scale = scales(bent_ones).reshape(4, count) if done > 1 else np.maximum(*abs(crossings).T)
    allowed = np.broadcast_to(np.maximum(scale * BEND, math.ulp(0)), (4, count))
    is_near = batch.on_segment(ends, bent_ones[:, :, 0], bent_ones[:, :, 1], tol=allowed)
    rows = np.flatnonzero(is_near.any(axis=0))
    needed = bend_needed(ends[:, rows].reshape(-1, 2), bent_ones[:, rows].reshape(-1, 2, 2))
    way = needed.reshape(4, -1).argmin(axis=0)
    is_allowed = needed.reshape(4, -1).min(axis=0) <= allowed[way, rows]
    rows, way = rows[is_allowed], way[is_allowed]
    return rows, way // 2, ends[way, rows]
