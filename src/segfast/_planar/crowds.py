r"""Crowds: many pieces through one point, whose pairs far outnumber the parts that they split into.

      o---------o                                    \ | /
          o---------o       a *stack*, drawn apart  ---+---   a *hub*
              o---------o                            / | \

In a stack of n walls along one line, every end lies on a crowd. So does a hub where n walls cross.
Either has about n**2 / 2 pairs in contact. Cutting all of a crowd at its point needs no list of
those pairs, and a stack's equal stretches then merge. The points come from ever larger samples of
the pieces. Each sample meets crowds that the one before has already thinned, so its work is linear.

A piece is in a point's crowd if it passes within a bend of it, since a slanted stack is seldom
exactly on one line. One that passes exactly through the point is not bent at all.
"""

from __future__ import annotations

import math

from segfast import Contact, batch
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np
from segfast._planar.bends import BEND, passing_near
from segfast._planar.segments import scales, scene_of, scene_of_points, vertices
from segfast._planar.welding import weld
from segfast._query.walls.pairing import meeting, near

_PAIRS_A_PIECE, _SPARE_PAIRS = 16, 65536
_CROWD = 32  # pieces; fewer are left to be cut pair by pair
_GROWTH = 2  # doublings from one sample to the next
_HUB_PAIRS = 3  # crossings of a sample in one place, which three pieces make
_HUB_WIDTH = 16  # bends; shallow crossings scatter along their pieces


def budget_for(pieces: Array) -> int:
    """The most pairs that are simply listed. If there are more, crowds are looked for first."""
    return _PAIRS_A_PIECE * len(pieces) + _SPARE_PAIRS


def pairs_within(pieces: Array, budget: int, other: Scene | None = None) -> Array | None:
    """The (2, m) contacts that are not joints, or None if there are more than `budget`.

    They are among the pieces, or else between those and the walls of `other`.
    """
    scene = scene_of(pieces)
    try:
        return np.stack(meeting(scene, other, joints=False, limit=budget))
    except ValueError:
        return None


def near_within(
    scene: Scene, points: Array, radius: float, budget: int
) -> tuple[Array, Array] | None:
    """Each point with each piece near it, or None if there are more than `budget` such pairs."""
    try:
        return near(scene, points, radius, budget)
    except ValueError:
        return None


def strides(count: int) -> list[int]:
    """For each sample in turn, the number of pieces from which it takes one."""
    powers = (1 << _GROWTH * k for k in range(count.bit_length(), 0, -1))
    return [stride for stride in powers if stride << _GROWTH <= count]


def sample_of(items: Array, stride: int) -> Array:
    """About one in `stride`, which includes the sample for any larger stride."""
    # Multiples of the golden ratio fall evenly on the items, whatever pattern their order has.
    shuffled = np.arange(len(items), dtype=np.uint32) * np.uint32(0x9E3779B9)
    return np.asarray(items[shuffled <= (2**32 - 1) // stride])


def crowd_cuts(
    pieces: Array, scene: Scene, stride: int, budget: int, limit: int
) -> tuple[Array, Array]:
    """The pieces to cut, and where, to thin the crowds that one sample finds."""
    sample, parts = sample_of(pieces, stride), [(np.empty(0, np.int64), np.empty((0, 2)))]
    # A bend is in proportion to the coordinates, so pieces of one magnitude are taken together.
    allowed = np.maximum(scales(pieces) * BEND, math.ulp(0))
    magnitude = np.frexp(scales(sample))[1] // 4
    for each in np.unique(magnitude):
        alike = sample[magnitude == each]
        bend = max(float(abs(alike).max()) * BEND, math.ulp(0))
        points = np.concatenate([vertices(alike), _hubs(alike, bend, budget)])
        point, which = near(scene, points, bend, limit)
        rows = _in_crowds(point)
        point, which = point[rows], which[rows]
        rows = passing_near(pieces.take(which, axis=0), points.take(point, axis=0), allowed[which])
        rows = rows[_in_crowds(point[rows])]
        parts.append((which[rows], points[point[rows]]))
    which, points = (np.concatenate(column) for column in zip(*parts, strict=True))
    return which, points


def _in_crowds(point: Array) -> Array:
    """Which of some pairs of a point and a piece have a point with a crowd of such pairs."""
    return np.asarray(np.bincount(point)[point] >= _CROWD)


def _hubs(sample: Array, bend: float, budget: int) -> Array:
    """The places where several pieces cross.

    Rounded crossings scatter round a hub. The one nearest to a right angle is the most accurate,
    so it goes first and the others are welded to it.
    """
    pair = pairs_within(sample, budget)
    if pair is None:  # the smaller samples found no hub that explains so many
        return np.empty((0, 2))
    (a, b), (c, d) = sample[pair].transpose(0, 2, 1, 3)
    contact = batch.intersection(a, b, c, d)
    u, v = (step / abs(step).max(axis=1, keepdims=True) for step in (b - a, d - c))
    squareness = abs(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])
    order = np.argsort(-squareness, kind="stable")
    points = contact.point[order[contact.kind[order] == Contact.CROSS]]
    leader = weld(scene_of_points(points), _HUB_WIDTH * bend)
    return np.asarray(points[np.bincount(leader, minlength=len(points)) >= _HUB_PAIRS])
