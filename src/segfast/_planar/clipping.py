"""The parts of some walls that are in a region, or outside it.

Each wall is cut where it meets the boundary, and each part goes where its middle is. Neighbouring
parts that go the same way are joined again, so a wall that is kept whole keeps its very numbers.

A boundary's crossings were rounded, so a wall that runs along it or ends on it may miss it by a
little. As in near_misses.py, what is within the tolerance counts as on it. So clipping leaves no
specks, and a second clip changes nothing.
"""

from __future__ import annotations

import math

from segfast import Contact, batch
from segfast._input.arrays import Array, np
from segfast._planar.locate.locator import LOCATE_IN_REGION, Locator
from segfast._planar.near_misses import TOLERANCE
from segfast._planar.segments import scales, scene_of, vertices
from segfast._query.walls import pairing
from segfast.index import SegmentIndex

_SPECK = 4  # in tolerances: no part is cut shorter
_OCTAVES = 16  # walls whose tolerances are this near in size are searched with one radius


def clipped(
    walls: Array, boundary: SegmentIndex, locator: Locator, inside: bool, limit: int
) -> tuple[Array, Array]:
    """The parts in order, and the wall of each. `locator` gives the region's Containments."""
    with np.errstate(all="ignore"):
        tolerance = np.minimum(scales(walls), abs(boundary.segments).max(initial=0)) * TOLERANCE
        cuts = _cuts(walls, boundary.segments, tolerance, limit)
        parts, source = _parts(walls, *cuts, tolerance)
        a, b = parts[:, 0], parts[:, 1]
        middles = np.where(a == b, a, a / 2 + b / 2)
    is_in = LOCATE_IN_REGION.run((middles,), 1, None, locator)[0] > 0
    rest = np.flatnonzero(~is_in)
    is_in[rest] = boundary.nearest_many(middles[rest], max_distance=tolerance[source[rest]]).hit

    is_first = np.ones(len(parts) + 1, bool)  # of a run of parts, and then once more
    is_first[1:-1] = (source[1:] != source[:-1]) | (is_in[1:] != is_in[:-1])
    first, last = (
        np.flatnonzero(ends & (is_in == inside)) for ends in (is_first[:-1], is_first[1:])
    )
    return np.stack([a[first], b[last]], axis=1), source[first]


def _cuts(walls: Array, edges: Array, tolerance: Array, limit: int) -> tuple[Array, Array]:
    """The walls to cut, and where: at their crossings, and at the corners that are on them."""
    scene, corners = scene_of(walls), vertices(edges)
    pairs = pairing.meeting(scene, scene_of(edges), joints=False, limit=limit)
    found = pairing.described(*pairs, walls, edges, 1)
    crosses = found.kind == Contact.CROSS
    octave, near = np.frexp(np.maximum(tolerance, math.ulp(0)))[1], [np.empty((2, 0), np.int64)]
    size = (octave.max(initial=-1074) - octave) // _OCTAVES
    for each in np.unique(size):
        rows = np.flatnonzero(size == each)
        alike = scene if len(rows) == len(walls) else scene_of(walls[rows])
        corner, wall = pairing.near(alike, corners, 2 * tolerance[rows].max(), limit)
        near.append(np.stack([corner, rows[wall]]))
    corner, wall = np.concatenate(near, axis=1)
    is_on = batch.on_segment(
        corners[corner], walls[wall, 0], walls[wall, 1], tol=2 * tolerance[wall]
    )
    which = np.concatenate([found.first[crosses], wall[is_on]])
    return which, np.concatenate([found.point[crosses], corners[corner[is_on]]])


def _parts(walls: Array, which: Array, points: Array, tolerance: Array) -> tuple[Array, Array]:
    """Lead each wall through its points, in order along its longer axis, but make no speck."""
    a, b = walls[which, 0], walls[which, 1]
    is_tall = abs(b[:, 1] / 2 - a[:, 1] / 2) > abs(b[:, 0] / 2 - a[:, 0] / 2)
    at, start, end = (np.where(is_tall, p[:, 1], p[:, 0]) for p in (points, a, b))
    at, start, end = np.where(start < end, 1, -1) * np.stack([at, start, end])
    speck = _SPECK * tolerance[which]
    rows = np.flatnonzero((at - start > speck) & (end - at > speck))
    rows = rows[np.lexsort((at[rows], which[rows]))]
    is_apart = np.ones(len(rows), bool)
    is_apart[1:] = (np.diff(which[rows]) > 0) | (np.diff(at[rows]) > speck[rows[1:]])
    which, points = which[rows[is_apart]], points[rows[is_apart]]

    counts = np.bincount(which, minlength=len(walls)) + 1
    source = np.arange(len(walls), dtype=np.int64).repeat(counts)
    parts, before = walls.take(source, axis=0), which + np.arange(len(which))
    parts[before, 1] = parts[before + 1, 0] = points
    return parts, source
