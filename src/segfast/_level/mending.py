"""`level.mend`: closing gaps by adding to the walls, never by moving them.

        lengthening:  ------o....|        bridge:  ------o------
                                 |                       :
                                                   -------------

Each round nodes the walls and finds their gaps. It lengthens the loose ends that point across one,
and only when there are none left does it build bridges, since a longer wall often closes several
gaps. A cut can separate walls that were linked, and so open new gaps: the work ends only when exact
predicates find none.
"""

from __future__ import annotations

import math

from segfast import batch
from segfast._input.arrays import Array, np
from segfast._level.gaps import Gaps
from segfast._level.snapping import split_walls
from segfast._planar.bends import BEND
from segfast._planar.crowds import pairs_within
from segfast._planar.drift import check_drift
from segfast._planar.noding import ROUNDS, node_afresh
from segfast._planar.pieces import Pieces, labelled
from segfast._planar.segments import differ
from segfast._query.walls import pairing
from segfast.index import SegmentIndex

_PLAIN_ROUNDS = 4  # of bridges; after these, the gaps are taken to come from the bridges themselves
_WALLS_AT_A_FOOT = 3  # a bridge, and the two parts of the wall that it meets


def mend_walls(segments: Array, gap: float, limit: int) -> Pieces:
    """The source of a bridge is -1."""
    noded = split_walls(segments, 0.0, limit)
    if not gap:
        return noded
    walls, bridged = segments + 0.0, 0  # the sources, as they are lengthened
    index = SegmentIndex(noded.segments)
    with np.errstate(all="ignore"):
        for _ in range(ROUNDS):
            pieces, source = noded.segments, noded.source
            gaps = Gaps(index.segments, index._scene, gap, limit)
            if not len(gaps.wall):
                own = source >= 0
                check_drift(pieces[own], walls, source[own])
                return noded
            rows, met, points = _lengthenings(gaps, walls, source, index, gap)
            if len(rows):
                piece, end = gaps.wall[rows], gaps.end[rows]
                pieces[piece, end] = walls[source[piece], end] = points
                grown = source[piece]
            else:
                bridged += 1
                bridges, met = _bridges(gaps, pieces)
                if bridged > _PLAIN_ROUNDS:
                    bridges, met = _carried_on(bridges, met, index, gap, limit)
                points, grown = bridges[:, 1], np.array([-1])
                pieces = np.concatenate([pieces, bridges])
                source = np.concatenate([source, np.full(len(bridges), -1)])
            noded = labelled(pieces, source, walls).cut(met, points)
            index = SegmentIndex(noded.segments)
            if not _is_noded(index, np.isin(noded.source, np.append(source[met], grown))):
                noded = node_afresh(noded, limit)
                index = SegmentIndex(noded.segments)
    raise RuntimeError(f"new gaps still open after {ROUNDS} rounds; try a smaller gap")


def _is_noded(index: SegmentIndex, is_edited: Array) -> bool:
    """Whether the pieces meet only at joints, given that those which were not edited do."""
    rows = np.flatnonzero(is_edited)
    pair = pairs_within(index.segments[rows], len(rows), index._scene)  # each meets itself
    return pair is not None and np.array_equal(rows[pair[0]], pair[1])


def _rounding(walls: Array) -> Array:
    """How far each wall may be bent. A vertical or horizontal one may not.

    A slanted wall seldom passes exactly through the point that it was drawn to. Within a few ulps
    it is led through that point, as the noder does at a rounded crossing.
    """
    is_slanted = (walls[:, 0] != walls[:, 1]).all(axis=1)
    slack: Array = np.maximum(abs(walls).max(axis=(1, 2)) * BEND, math.ulp(0))
    return np.where(is_slanted, slack, 0)


def _directions(a: Array, b: Array) -> Array:
    """From a towards b, and between 1 and 3 long."""
    step = b - a
    step = np.where(np.isfinite(step).all(axis=1, keepdims=True), step, b / 2 - a / 2)
    return np.asarray(np.ldexp(step, 1 - np.frexp(abs(step).max(axis=1, keepdims=True))[1]))


def _lengthenings(
    gaps: Gaps, walls: Array, source: Array, index: SegmentIndex, gap: float
) -> tuple[Array, Array, Array]:
    """The rows of the loose ends to lengthen, the piece that each then meets, and where."""
    rows = gaps.narrowest_first(np.flatnonzero(gaps.is_loose))
    wall, tip = walls[source[gaps.wall[rows]]], gaps.point[rows]
    back = wall[np.arange(len(rows)), 1 - gaps.end[rows]]
    hit = index.raycast_many(tip, _directions(back, tip), min_t=0, max_t=gap)
    met, points = np.array(hit.index), np.where(hit.index[:, None] < 0, tip, hit.point)

    # An end that points at a vertex, but for rounding, would miss it or cut a tiny piece off beside
    # it. So it is led to the nearest such vertex; a farther one could be past a short wall in line.
    rounding, reach = _rounding(wall), np.full(len(rows), np.inf)
    for piece in np.where(met < 0, gaps.across[rows], met), gaps.across[rows]:
        for corner in index.segments[piece].transpose(1, 0, 2):
            distance = batch.closest_point(corner, tip, tip).distance
            is_first = batch.on_segment(tip, back, corner, tol=rounding) & (distance < reach)
            is_first &= batch.on_segment(corner, tip, tip, tol=gap)
            met[is_first], points[is_first] = piece[is_first], corner[is_first]
            reach[is_first] = distance[is_first]
        reach = np.where(met < 0, np.inf, batch.closest_point(points, tip, tip).distance)

    reaches = (met >= 0) & batch.on_segment(points, tip, tip, tol=gap)
    kept = np.flatnonzero(reaches)[gaps.thinned(rows[reaches])]
    return rows[kept], met[kept], points[kept]


def _bridges(gaps: Gaps, pieces: Array) -> tuple[Array, Array]:
    """The new walls, each from a vertex to the nearest point across its gap, and what they meet."""
    rows = gaps.narrowest_first(np.arange(len(gaps.wall)))
    rows = rows[gaps.thinned(rows)]
    met, start, foot = gaps.across[rows], gaps.point[rows], gaps.foot[rows]
    far = pieces[met]
    rounding = _rounding(far)
    for corner in far[:, 0], far[:, 1]:
        foot = np.where(batch.on_segment(foot, corner, corner, tol=rounding)[:, None], corner, foot)
    # A vertex that misses a wall only by rounding needs no bridge: the wall is bent through it.
    rests = (gaps.distance[rows] <= rounding) & differ(foot, far[:, 0]) & differ(foot, far[:, 1])
    foot[rests] = start[rests]
    return np.stack([start, foot], axis=1), met


def _carried_on(
    bridges: Array, met: Array, index: SegmentIndex, gap: float, limit: int
) -> tuple[Array, Array]:
    """Add the bridges that these will call for among long walls that lie side by side.

    ------o------    The foot of each bridge is a new vertex, which has a gap to the next wall.
          |          Finding those one after another would cost a round for each wall, so a ray
    ------+------    carries the bridge straight on, for as long as the next wall is within
          :          `gap`.
    -------------
    """
    found, pieces = [(bridges, met)], index.segments
    going = differ(bridges[:, 0], bridges[:, 1])
    start, tip, met = bridges[going, 0], bridges[going, 1], met[going]
    direction, count = _directions(start, tip), 0
    while len(met):
        count += len(met)
        if _WALLS_AT_A_FOOT * count > limit:  # as the next search for gaps would find
            raise pairing.too_many(limit)
        hit = index.raycast_many(tip, direction, min_t=_rounding(pieces[met]), max_t=gap)
        last, ahead = pieces[met], pieces[hit.index]
        point = np.where(hit.index[:, None] < 0, tip, hit.point)
        going = differ(point, tip) & batch.on_segment(point, tip, tip, tol=gap)
        going &= differ(last[:, :, None], ahead[:, None]).all(axis=(1, 2))  # or they are linked
        going &= ~batch.on_segment(tip[:, None], ahead, ahead, tol=gap).any(axis=1)
        found.append((np.stack([tip, point], axis=1)[going], hit.index[going]))
        direction, tip, met = direction[going], point[going], hit.index[going]
    bridges, met = map(np.concatenate, zip(*found, strict=True))
    return bridges, met
