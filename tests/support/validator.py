"""Everything that level.split promises of its result, checked exactly and without segfast.level.

A fault is an AssertionError whose message names the broken promise.
"""

import collections

import numpy as np

from segfast import batch

from support import oracle
from support.brute import Brute


def ends(segments):
    return [(tuple(a), tuple(b)) for a, b in segments.tolist()]


def leeway(walls, snap):
    """How far a piece may be from its source."""
    return 4 * snap + max(2.0**-40 * np.abs(walls).max(initial=0), 2.0**-1070)


def validate(walls, pieces, source, snap=0.0):
    walls = np.asarray(walls, float).reshape(-1, 2, 2)
    assert pieces.shape == (len(source), 2, 2), "shape"
    assert (pieces.dtype, source.dtype) == (np.float64, np.int64), "dtype"
    assert np.isfinite(pieces).all() and not np.signbit(pieces[pieces == 0]).any(), "value"
    assert ((source >= 0) & (source < len(walls))).all(), "no such source"
    assert (pieces[:, 0] != pieces[:, 1]).any(axis=1).all(), "zero length"
    assert (walls[source, 0] != walls[source, 1]).any(axis=1).all(), "zero length source"

    for i, j, _, _, joint in Brute(pieces).pairs():
        assert joint, f"not a joint: {pieces[i].tolist()} and {pieces[j].tolist()}"

    bound = leeway(walls, snap)
    assert (np.diff(source) >= 0).all(), "order of sources"
    for i, (a, b) in enumerate(ends(walls)):
        if a != b:
            _stays_near_and_in_order(a, b, ends(pieces[source == i]), bound)
            # What a wall shares with others is listed under the lowest, and measured from that.
            _is_covered(a, b, pieces[source <= i], bound + 4 * snap, snap)


def _stays_near_and_in_order(a, b, own, bound):
    wall, furthest = oracle.Shape.through(a, b), 0
    slack = oracle.rational(2 * bound) ** 2
    for piece in own:
        # The points near a segment form a convex set, so a piece's ends speak for all of it.
        for p in oracle.exact(*piece):
            foot = wall.nearest(p)
            gap = oracle.squared_distance(p, wall.at(foot))
            assert gap <= oracle.rational(bound) ** 2, f"strays: {piece} from {a, b}"
            furthest = max(furthest, foot)
            setback = oracle.squared_distance(wall.at(foot), wall.at(furthest))
            assert setback <= slack, f"order along {a, b}"


def _is_covered(a, b, pieces, bound, snap):
    """Pieces that stay near ab lead from where a went to where b went."""
    neighbours = collections.defaultdict(list)
    for p, q in ends(pieces[batch.on_segment(pieces, a, b, tol=bound).all(axis=1)]):
        neighbours[p].append(q)
        neighbours[q].append(p)
    vertices = np.reshape(list(neighbours), (-1, 2))
    starts, goals = (
        set(map(tuple, vertices[batch.on_segment(vertices, p, p, tol=snap)].tolist()))
        for p in (a, b)
    )
    reached, stack = set(starts), list(starts)
    while stack:
        fresh = set(neighbours[stack.pop()]) - reached
        reached |= fresh
        stack += fresh
    welded_to_a_point = oracle.on_segment(a, b, b, 2 * snap)
    assert reached & goals or welded_to_a_point, f"not covered: {a, b}"
