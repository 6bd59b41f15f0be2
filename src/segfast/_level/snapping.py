"""Splitting with a snap: welding, bending and cutting, within a limit on how far walls drift.

A long wall that is bent through one vertex can come within `snap` of the next, and so be dragged
up a whole ramp or round a tower. Refusing the bend would leave a gap. So the work starts again with
that wall pinned: cut into short pieces where it was dragged, whose bends stay where they are made.
"""

from __future__ import annotations

import math

from segfast import batch
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np
from segfast._level.crowds import budget_for, sample_of, strides
from segfast._level.gaps import find_gaps
from segfast._level.noding import ROUNDS, bend_needed, cut, distinct, node, unsettled
from segfast._planar.segments import scene_of, scene_of_points, vertices
from segfast._planar.welding import weld
from segfast._query.walls import pairing

_SNAP_DRIFT = 4  # the promised limit, in units of `snap`
_PIN_SPACING = 2.5  # in the same units: too wide for two pins to be welded to one vertex
_ATTEMPTS = 16


def split_segments(segments: Array, snap: float, limit: int) -> tuple[Array, Array]:
    """The pieces, and the source of each."""
    limit = pairing.as_limit(limit)
    with np.errstate(all="ignore"):
        pieces, source = distinct_walls(segments)
        if snap:
            return _snap_within_limit(segments, pieces, source, snap, limit)
        pieces, source, changed = node(pieces, source, limit)
        if changed:
            check_drift(pieces, segments, source)
    return pieces, source


def distinct_walls(segments: Array) -> tuple[Array, Array]:
    """The segments that have a length and repeat no earlier one, and the index of each."""
    return distinct(segments + 0.0, np.arange(len(segments), dtype=np.int64))


def _allowed(segments: Array, snap: float) -> float:
    rounding = max(float(abs(segments).max(initial=0)) * 2.0**-40, 16 * math.ulp(0))
    return min(rounding + _SNAP_DRIFT * snap, 1.7e308)


def _stray(points: Array, segments: Array, source: Array, allowed: float) -> Array:
    """Which rows of an (m, k, 2) array have a point too far from their source."""
    whole = segments.take(source, axis=0)[:, None]
    near = batch.on_segment(points, whole[:, :, 0], whole[:, :, 1], tol=allowed)
    return np.asarray(source[np.flatnonzero(~near) // points.shape[1]])


def _too_far(segment: int, allowed: float, advice: str) -> RuntimeError:
    return RuntimeError(
        f"segment {segment} cannot be split without moving it more than {allowed}; try a {advice}"
    )


def check_drift(pieces: Array, segments: Array, source: Array, snap: float = 0.0) -> None:
    """Raise unless rounding and the snap alone have moved the pieces off their segments."""
    allowed = _allowed(segments, snap)
    strays = _stray(pieces, segments, source, allowed)
    if len(strays):
        raise _too_far(strays[0], allowed, "smaller snap" if snap else "small snap")


def _snap_within_limit(
    segments: Array, walls: Array, ids: Array, snap: float, limit: int
) -> tuple[Array, Array]:
    allowed, pinned, pins = _allowed(segments, snap), ids[:0], np.empty((0, 2))
    for _ in range(_ATTEMPTS):
        start = cut(walls, ids, np.searchsorted(ids, pinned), pins) if len(pins) else (walls, ids)
        pieces, source, dragged = _snap(segments, walls.reshape(-1, 2), *start, snap, limit)
        if not len(dragged):
            return pieces, source
        own = np.isin(source, dragged)
        more = _pins(segments, np.repeat(source[own], 2), pieces[own].reshape(-1, 2), snap)
        pinned, pins = np.concatenate([pinned, more[0]]), np.concatenate([pins, more[1]])
    raise _too_far(dragged[0], allowed, "smaller snap")


def _pins(segments: Array, source: Array, points: Array, snap: float) -> tuple[Array, Array]:
    """Evenly spaced points of each source, two before and two after where it passes a point."""
    a, b = segments[source].transpose(1, 0, 2)
    half = b / 2 - a / 2  # which cannot overflow
    # The kernel's distance is correctly rounded. The C library's hypot differs between systems.
    half_length = batch.closest_point(half, (0, 0), (0, 0)).distance
    step = (_PIN_SPACING / 2 * snap / half_length)[:, None]
    t = (np.floor(batch.closest_point(points, a, b).t[:, None] / step) + np.arange(-1, 3)) * step
    row, column = np.nonzero((t > 0) & (t < 1))
    offset = half[row] * t[row, column, None]
    return source[row], a[row] + offset + offset + 0.0


def _near_vertices(
    pieces: Array, scene: Scene, snap: float, limit: int
) -> tuple[Array, Array] | None:
    """Each piece with each vertex within `snap` of it, or None for more than `limit` of them."""
    points = vertices(pieces)
    try:
        vertex, which = pairing.near(scene, points, snap, limit)
    except ValueError:
        return None
    return which, points[vertex]


def _cut_in_line(pieces: Array, chosen: Array, points: Array, limit: int) -> tuple[Array, Array]:
    """Cut the chosen pieces at ever larger samples of the points that lie exactly on them, so that
    a stack merges as it is cut. Gives the parts, and the piece that each is from."""
    origin = np.arange(len(pieces), dtype=np.int64)
    for stride in *strides(len(points)), 1:
        sample, rows = sample_of(points, stride), np.flatnonzero(chosen[origin])
        vertex, which = pairing.near(scene_of(pieces[rows]), sample, 0.0, limit)
        pieces, origin = cut(pieces, origin, rows[which], sample[vertex])
    return pieces, origin


def _unstacked(pieces: Array, source: Array, snap: float, limit: int) -> tuple[Array, Array]:
    """Do ahead of time what `_bends` would do to the pieces that have no vertex beside them."""

    def beside(walls: Array, points: Array) -> tuple[Array, Array]:
        vertex, which = pairing.near(scene_of(walls), points, snap, limit)
        is_off = batch.orient(walls[which, 0], walls[which, 1], points[vertex]) != 0
        return points[np.unique(vertex[is_off])], which[is_off]

    points, stays_straight = vertices(pieces), np.ones(len(pieces), bool)
    merged, _ = _cut_in_line(pieces, stays_straight, points, limit)
    stays_straight[beside(pieces, beside(merged, points)[0])[1]] = False
    pieces, origin = _cut_in_line(pieces, stays_straight, points, limit)
    return pieces, source[origin]


def _bends(pieces: Array, which: Array, points: Array) -> tuple[Array, Array]:
    """Of these pieces and their near vertices, those to bend through now."""
    needed = bend_needed(points, pieces[which]) < np.inf
    which, points = which[needed], points[needed]
    # One side at a time: bent through both other corners, a square's diagonal becomes the other.
    side = batch.orient(pieces[which, 0], pieces[which, 1], points)
    now = (side >= 0) | ~np.isin(which, which[side > 0])
    return which[now], points[now]


def _snap(
    segments: Array, anchors: Array, pieces: Array, source: Array, snap: float, limit: int
) -> tuple[Array, Array, Array]:
    """Weld, bend and cut until none of the three has anything to do, and no gap is left.

    Also gives the sources that were dragged too far. If there are any, the work is unfinished.
    Vertices are welded to the `anchors` first, and one that is not welded to another never moves.
    """
    allowed, dragged = _allowed(segments, snap), source[:0]
    for done in range(ROUNDS):
        points = np.concatenate([anchors, pieces.reshape(-1, 2)])
        leader = weld(scene_of_points(points), snap)
        welded = points[leader[len(anchors) :]].reshape(-1, 2, 2)
        anchors = points[leader == np.arange(len(points))]
        dragged = np.union1d(dragged, _stray(welded, segments, source, allowed))
        pieces, source = distinct(welded, source)

        scene = scene_of(pieces)
        budget = limit if done else min(budget_for(pieces), limit)
        near = _near_vertices(pieces, scene, snap, budget)
        if near is None:
            if budget == limit:
                raise pairing.too_many(limit)
            pieces, source = _unstacked(pieces, source, snap, limit)
            continue
        which, points = _bends(pieces, *near)
        is_free = ~np.isin(source[which], dragged)
        if is_free.any():
            pieces, source = cut(pieces, source, which[is_free], points[is_free])
            continue
        if len(dragged):
            break
        pieces, source, changed = node(pieces, source, limit)
        if changed:
            continue
        # A piece shorter than twice the snap can have a gap beside it yet outside its circle.
        _, which, points, _ = find_gaps(pieces, scene, snap, limit)
        if not len(which):
            break
        pieces, source = cut(pieces, source, which, points)
    else:
        if not len(dragged):
            raise unsettled()
    return pieces, source, dragged
