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

from segfast import Contact, batch
from segfast._grid import pairing
from segfast._grid.pairs import weld
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np
from segfast._level.gaps import find_gaps
from segfast._level.mesh import differ, first_of_runs, scene_of, scene_of_points, vertices

# How far a piece may be bent in one round, as a share of the coordinates. The promised 2**-40 is
# 128 times this, and bends seldom add up.
_BEND = 2.0**-47
ROUNDS = 200


def unsettled() -> RuntimeError:
    return RuntimeError(f"the pieces have not settled after {ROUNDS} rounds; try another snap")


def distinct(pieces: Array, source: Array) -> tuple[Array, Array]:
    """Drop the pieces of no length, and all but the first of equal or reversed ones."""
    keep = differ(pieces[:, 0], pieces[:, 1])
    bits = pieces.view(np.uint64)
    ends = bits[..., 0] * np.uint64(0x9E3779B97F4A7C15) + (bits[..., 1] ^ bits[..., 0] >> 32)
    ends = (ends ^ ends >> 29) * np.uint64(0xBF58476D1CE4E5B9)
    hashes = ends[:, 0] + ends[:, 1]  # only pieces that share one need the slow, exact sort
    ranked = np.sort(hashes)
    if (ranked[1:] == ranked[:-1]).any():
        rows = np.flatnonzero(np.isin(hashes, ranked[1:][ranked[1:] == ranked[:-1]]))
        columns = np.sort(pieces[rows].view(np.complex128)[..., 0]).view(np.float64).T
        order = np.lexsort(columns)
        keep[rows[order[~first_of_runs(*columns[:, order])]]] = False
    return (pieces, source) if keep.all() else (pieces[keep], source[keep])


def _distinct_order(which: Array, major: Array, minor: Array) -> Array:
    """The rows in the order of these three keys, without repeats."""
    order = np.argsort(major)  # two plain sorts take a fraction of the time of a lexsort
    order = order[np.sort(which[order] << 32 | np.arange(len(order))) & 0xFFFFFFFF]
    if first_of_runs(which[order], major[order]).all():
        return np.asarray(order)
    order = np.lexsort((minor, major, which))
    return order[first_of_runs(which[order], major[order], minor[order])]


def cut(pieces: Array, source: Array, which: Array, points: Array) -> tuple[Array, Array]:
    """Lead each piece through the points given for it, in order along its longer axis."""
    a, b = pieces.take(which, axis=0).transpose(1, 0, 2)
    inner = differ(points, a) & differ(points, b)
    if not inner.all():
        which, points, a, b = which[inner], points[inner], a[inner], b[inner]
    span, forward = abs(b - a), np.where(b < a, -points, points)
    tall = span[:, 1] > span[:, 0]
    major, minor = (np.where(tall, forward[:, 1 - k], forward[:, k]) for k in (0, 1))
    order = _distinct_order(which, major, minor)
    which, points = which[order], points.take(order, axis=0)

    counts = np.bincount(which, minlength=len(pieces)) + 1
    result = np.repeat(pieces, counts, axis=0)
    before = which + np.arange(len(which))  # the new piece that ends at each point
    result[before, 1] = result[before + 1, 0] = points
    return distinct(result, np.repeat(source, counts))


def bend_needed(points: Array, pieces: Array) -> Array:
    """Each point's distance from its piece, or infinity if it is outside the piece's circle."""
    a, b = pieces[:, 0], pieces[:, 1]
    closest = batch.closest_point(points, a, b)
    length = batch.closest_point(a, b, b).distance
    inside = closest.distance <= np.sqrt(closest.t * (1 - closest.t)) * length
    return np.where(inside & differ(points, a) & differ(points, b), closest.distance, np.inf)


def node(pieces: Array, source: Array, limit: int) -> tuple[Array, Array, bool]:
    """Cut until only joints are left. Also says whether anything was cut."""
    for done in range(ROUNDS):
        pair = np.stack(pairing.meeting(scene_of(pieces), joints=False, limit=limit))
        if pair.size == 0:
            return pieces, source, done > 0
        parts = [
            _cuts(pieces, pair[:, i : i + 65536], done) for i in range(0, pair.shape[1], 65536)
        ]
        which, points = (np.concatenate(column) for column in zip(*parts, strict=True))
        pieces, source = cut(pieces, source, which, points)
    raise unsettled()


def _cuts(pieces: Array, pair: Array, done: int) -> tuple[Array, Array]:
    """The pieces to cut, and where, to part a (2, m) array of pairs."""
    both = pieces.take(pair, axis=0)
    contact = batch.intersection(both[0, :, 0], both[0, :, 1], both[1, :, 0], both[1, :, 1])
    overlap = contact.kind == Contact.OVERLAP

    # Four ways to bend: either piece through either end of the other. At first a bend must be tiny
    # for where it is; later, tiny for its piece, whose ends were rounded at their own scale.
    scale = abs(both).max(axis=(2, 3)) if done > 1 else abs(contact.point).max(axis=1)[None]
    allowed = np.broadcast_to(np.maximum(scale * _BEND, math.ulp(0)), pair.shape)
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

    plain = np.ones(len(close), bool)
    plain[rows] = False
    which = [pair[side, rows], *pair[:, plain], *pair[:, overlap]]
    points = [both[1 - side, rows, end], *[contact.point[plain]] * 2, *[contact.end[overlap]] * 2]
    return np.concatenate(which), np.concatenate(points)
