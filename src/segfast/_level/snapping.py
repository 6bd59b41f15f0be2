"""Splitting with a snap: welding, bending and cutting, within a limit on how far walls drift."""

from __future__ import annotations

import math

from segfast import batch
from segfast._grid import pairing
from segfast._grid.pairs import weld
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np
from segfast._level.gaps import find_gaps
from segfast._level.mesh import scene_of, scene_of_points, vertices
from segfast._level.noding import ROUNDS, bend_needed, cut, distinct, node, unsettled

_SNAP_DRIFT = 16  # the promised limit, in units of `snap`


def split_segments(segments: Array, snap: float, limit: int) -> tuple[Array, Array]:
    """The pieces, and the source of each."""
    with np.errstate(all="ignore"):
        pieces, source = distinct(segments + 0.0, np.arange(len(segments), dtype=np.int64))
        if snap:
            pieces, source = _snap(pieces, source, snap, limit)
        else:
            pieces, source, _ = node(pieces, source, limit)
        _check_drift(pieces, segments, source, snap)
    return pieces, source


def _check_drift(pieces: Array, segments: Array, source: Array, snap: float) -> None:
    allowed = (
        max(float(abs(segments).max(initial=0)) * 2.0**-40, 16 * math.ulp(0)) + _SNAP_DRIFT * snap
    )
    whole = segments.take(source, axis=0)[:, None]
    near = batch.on_segment(pieces, whole[:, :, 0], whole[:, :, 1], tol=min(allowed, 1.7e308))
    if not near.all():
        raise RuntimeError(
            f"segment {source[np.argmin(near) // 2]} cannot be split without moving it more than "
            f"{allowed}; try a {'smaller' if snap else 'small'} snap"
        )


def _bends(pieces: Array, scene: Scene, snap: float, limit: int) -> tuple[Array, Array]:
    """The pieces that pass within `snap` of a vertex, and those vertices."""
    points = vertices(pieces)[0]
    vertex, which = pairing.near(scene, points, snap, limit)
    needed = bend_needed(points[vertex], pieces[which]) < np.inf
    which, points = which[needed], points[vertex[needed]]
    # One side at a time: bent through both other corners, a square's diagonal becomes the other.
    side = batch.orient(pieces[which, 0], pieces[which, 1], points)
    now = (side >= 0) | ~np.isin(which, which[side > 0])
    return which[now], points[now]


def _snap(pieces: Array, source: Array, snap: float, limit: int) -> tuple[Array, Array]:
    """Weld, bend and cut until none of the three has anything to do, and no gap is left."""
    anchors = np.empty((0, 2))  # vertices that others were welded to; they never move
    for _ in range(ROUNDS):
        points = np.concatenate([anchors, pieces.reshape(-1, 2)])
        leader = np.frombuffer(weld(scene_of_points(points), snap), np.intc)
        welded = points[leader[len(anchors) :]].reshape(-1, 2, 2)
        anchors = points[leader == np.arange(len(points))]
        pieces, source = distinct(welded, source)

        scene = scene_of(pieces)
        which, points = _bends(pieces, scene, snap, limit)
        if len(which):
            pieces, source = cut(pieces, source, which, points)
            continue
        pieces, source, changed = node(pieces, source, limit)
        if changed:
            continue
        # A piece shorter than twice the snap can have a gap beside it yet outside its circle.
        _, which, points, _ = find_gaps(pieces, scene, snap, limit)
        if not len(which):
            return pieces, source
        pieces, source = cut(pieces, source, which, points)
    raise unsettled()
