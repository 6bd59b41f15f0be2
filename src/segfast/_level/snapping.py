"""`level.split`: noding, and with a snap also welding and bending, within a limit on drift.

A long wall that is bent through one vertex can come within `snap` of the next, and so be dragged
up a whole ramp or round a tower. Refusing the bend would leave a gap. So the work starts again with
that wall anchored: cut into short pieces where it was dragged, whose bends stay where they are
made.
"""

from __future__ import annotations

from segfast import batch
from segfast._input.arrays import Array, np
from segfast._level.gaps import Gaps
from segfast._planar.bends import bend_needed
from segfast._planar.crowds import budget_for, near_within, sample_of, strides
from segfast._planar.drift import allowed_drift, check_drift, strays, too_far
from segfast._planar.noding import ROUNDS, node, node_afresh, unsettled
from segfast._planar.pieces import Pieces, distinct_walls, labelled
from segfast._planar.segments import scene_of, scene_of_points, vertices
from segfast._planar.welding import weld
from segfast._query.walls import pairing

_ANCHOR_SPACING = 2.5  # in units of `snap`: too wide for two anchors to be welded to one vertex
_ATTEMPTS = 16


def split_walls(segments: Array, snap: float, limit: int) -> Pieces:
    with np.errstate(all="ignore"):
        walls = distinct_walls(segments)
        if snap:
            return _snap_within_limit(segments, walls, snap, limit)
        pieces = node(walls, limit)
        if pieces is not walls:
            check_drift(pieces.segments, segments, pieces.source)
    return pieces


def snapped(
    edges: Array, polygon: Array, rule: int, snap: float, limit: int
) -> tuple[Array, Array]:
    """The `edges` and `polygon` for `overlay`, once they are snapped as `level.split` does it."""
    with np.errstate(all="ignore"):
        walls = labelled(edges, np.arange(len(edges)), edges, polygon, rule).moved(edges)
        pieces = _snap_within_limit(edges, walls, snap, limit)
    # Each label stands for as many edges as its count, which is negative if they run backwards.
    labels, piece = pieces.labels, np.arange(len(pieces.segments)).repeat(np.diff(pieces.starts))
    order = np.argsort(labels["source"], kind="stable")
    order = order.repeat(abs(labels["count"][order]).astype(np.int64))
    edges, is_backward = pieces.segments[piece[order]], labels["count"][order] < 0
    edges[is_backward] = edges[is_backward, ::-1]
    return edges, labels["polygon"][order]


def _snap_within_limit(segments: Array, walls: Pieces, snap: float, limit: int) -> Pieces:
    """Snap, and start again with more anchors for as long as a wall is dragged too far."""
    anchored, anchors = np.empty(0, np.int64), np.empty((0, 2))  # the source and point of each
    wall_of = np.empty(len(segments), np.intc)  # for each source
    wall_of[walls.labels["source"]] = np.arange(len(walls.segments)).repeat(np.diff(walls.starts))
    for _ in range(_ATTEMPTS):
        start = walls.cut(wall_of[anchored], anchors) if len(anchors) else walls
        pieces, dragged = _snap(walls.segments.reshape(-1, 2), start, snap, limit)
        if not len(dragged):
            return pieces
        own = np.isin(pieces.source, dragged)
        ends = pieces.segments[own].reshape(-1, 2)
        more = _anchors(segments, np.repeat(pieces.source[own], 2), ends, snap)
        anchored, anchors = np.concatenate([anchored, more[0]]), np.concatenate([anchors, more[1]])
    raise too_far(dragged[0], allowed_drift(segments, snap), snap)


def _anchors(segments: Array, source: Array, points: Array, snap: float) -> tuple[Array, Array]:
    """The anchors for sources that were dragged to these points, and the source of each anchor.

    They are the two before and the two after each point, among evenly spaced points of its source.
    """
    a, b = segments[source].transpose(1, 0, 2)
    half = b / 2 - a / 2  # which cannot overflow
    # The kernel's distance is correctly rounded. The C library's hypot differs between systems.
    half_length = batch.closest_point(half, (0, 0), (0, 0)).distance
    step = (_ANCHOR_SPACING / 2 * snap / half_length)[:, None]
    t = (np.floor(batch.closest_point(points, a, b).t[:, None] / step) + np.arange(-1, 3)) * step
    row, column = np.nonzero((t > 0) & (t < 1))
    offset = half[row] * t[row, column, None]
    return source[row], a[row] + offset + offset + 0.0


def _cut_in_line(pieces: Pieces, chosen: Array, points: Array, limit: int) -> Pieces:
    """Cut the pieces of the chosen sources at the points that lie exactly on them.

    It takes ever larger samples of the points, so that a stack merges as it is cut.
    """
    for stride in *strides(len(points)), 1:
        sample, rows = sample_of(points, stride), np.flatnonzero(chosen[pieces.source])
        vertex, which = pairing.near(scene_of(pieces.segments[rows]), sample, 0.0, limit)
        pieces = pieces.cut(rows[which], sample[vertex])
    return pieces


def _unstacked(pieces: Pieces, snap: float, limit: int) -> Pieces:
    """Merge the stacks, whose pairs of a piece and a near vertex are too many to list.

    Only a piece whose near vertices are all exactly on its line is cut. `_bends` would cut such a
    piece in just the same places, so the result does not change.
    """

    def beside(walls: Array, points: Array) -> tuple[Array, Array]:
        """The points that are near a wall but off its line, and those walls."""
        vertex, which = pairing.near(scene_of(walls), points, snap, limit)
        is_off = batch.orient(walls[which, 0], walls[which, 1], points[vertex]) != 0
        return points[np.unique(vertex[is_off])], which[is_off]

    walls = pieces.segments
    points, stays_straight = vertices(walls), np.ones(len(pieces.inputs), bool)
    bare = labelled(walls, pieces.source, pieces.inputs)
    merged = _cut_in_line(bare, stays_straight, points, limit)
    stays_straight[pieces.source[beside(walls, beside(merged.segments, points)[0])[1]]] = False
    return _cut_in_line(pieces, stays_straight, points, limit)


def _bends(pieces: Array, which: Array, points: Array) -> tuple[Array, Array]:
    """Of these pieces and their near vertices, those to bend through now."""
    needed = bend_needed(points, pieces[which]) < np.inf
    which, points = which[needed], points[needed]
    # Bend a piece to only one side in a round. A square's diagonal that was bent through both of
    # the other corners at once would run between them, and so become the other diagonal.
    side = batch.orient(pieces[which, 0], pieces[which, 1], points)
    now = (side >= 0) | ~np.isin(which, which[side > 0])
    return which[now], points[now]


def _snap(anchors: Array, pieces: Pieces, snap: float, limit: int) -> tuple[Pieces, Array]:
    """Weld, bend and cut until none of the three has anything to do, and no gap is left.

    Also gives the sources that were dragged too far. If there are any, the work is unfinished.
    The `anchors` are the vertices that have stayed in place so far, at first those of the input.
    They lead the welding, so a vertex that is not welded to another never moves.
    """
    allowed, dragged = allowed_drift(pieces.inputs, snap), np.empty(0, np.int64)
    for done in range(ROUNDS):
        points = np.concatenate([anchors, pieces.segments.reshape(-1, 2)])
        leader = weld(scene_of_points(points), snap)
        welded = points[leader[len(anchors) :]].reshape(-1, 2, 2)
        anchors = points[leader == np.arange(len(points))]
        dragged = np.union1d(dragged, strays(welded, pieces.inputs, pieces.source, allowed))
        pieces = pieces.moved(welded)

        walls, scene = pieces.segments, scene_of(pieces.segments)
        # Only the input has stacks, so only the first round looks for them.
        budget = limit if done else min(budget_for(walls), limit)
        points = vertices(walls)
        near = near_within(scene, points, snap, budget)
        if near is None:
            if budget == limit:
                raise pairing.too_many(limit)
            pieces = _unstacked(pieces, snap, limit)
            continue
        which, points = _bends(walls, near[1], points[near[0]])
        is_free = ~np.isin(pieces.source[which], dragged)
        if is_free.any():
            pieces = pieces.cut(which[is_free], points[is_free])
            continue
        if len(dragged):
            break
        pieces = node_afresh(pieces, limit)
        if pieces.segments is not walls:
            continue
        # A piece shorter than twice the snap can have a gap beside it, yet outside the circle in
        # which `bend_needed` allows a bend.
        gaps = Gaps(walls, scene, snap, limit)
        rows = gaps.faults()
        if not len(rows):
            break
        pieces = pieces.cut(gaps.across[rows], gaps.point[rows])
    else:
        if not len(dragged):
            raise unsettled()
    return pieces, dragged
