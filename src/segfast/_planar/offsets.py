"""Growing and shrinking a region: draw its raw offset curve, and keep what that winds round.

Shrinking is growing the rest of the plane, so it is the same work on rings that run backwards.

Where the distance is far above the spacing of the corners, each part of the curve crosses very many
others. The offset is then taken in steps, each at least twice the last, so that each step wipes
out the detail that would crowd the next. The errors of the steps are in proportion to their
distances, and so add up to that of one step.

No step wipes out a row of sharp teeth that have mitres. Then the *kites* that the mitres add are
united apart, as a heap, and join the last step. The steps are thus free to fill between the teeth.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from segfast import batch
from segfast._core.numbering import first_of_runs, lowest_equal
from segfast._input.arrays import Array, np
from segfast._input.paths import starts_of
from segfast._planar.boundary_rings import Rings, rings_along
from segfast._planar.graph import straightened
from segfast._planar.margins import Margins
from segfast._planar.offset_curves import fill_dents, offset_curves
from segfast._planar.overlay import edges_of, overlay, wound
from segfast._planar.pieces import NONZERO
from segfast._planar.segments import scales
from segfast.index import SegmentIndex

DEFAULT_SAG = 1 / 200  # the default `tol`, as a share of the distance
LEAST_SAG = 1e-8  # which takes 32,768 sides to a circle
MAX_CORNERS = 10_000_000  # of a raw curve

_LEAST_STEP = 2.0**-30  # as a share of the coordinates of the edge nearest to the origin
_MOST_STEPS = 30  # so that their margins add up to no more than is promised

# The share of `tol` that filling dents may use. It is small because a dent stays filled, so that
# the error adds up if a region is grown and shrunk again and again.
_DENT_SHARE = 1 / 16

# By measurement, steps repay themselves past the first crowding for each corner, and are quickest
# at about the second. Small input is never worth them.
_CROWDED, _ROOMY, _SPARE_CROWDING = 96, 40, 32768
_STUCK = 40  # after a step, the crowding for each corner past which kites repay themselves
_FLAT = 1 / 32  # radians; the mitre of such a turn stands out by less than a dent that is filled

# From raw edges and the path of each, to a boundary and the edge that each piece is from.
_Resolver = Callable[[Array, Array], tuple[Array, Array]]


class _Paths(NamedTuple):
    """Closed paths, whose right sides are to be covered. Neighbouring points differ, and a path
    may be a lone point, or run along a polyline and back."""

    points: Array  # path k is points[starts[k]:starts[k + 1]]
    starts: Array
    is_hole: Array  # whether it runs clockwise

    @property
    def edges(self) -> Array:
        return edges_of(self.points, self.starts, np.array([0, len(self.is_hole)]))[0]

    @property
    def before(self) -> Array:
        """The row of the point before each."""
        rows = np.arange(-1, len(self.points) - 1)
        rows[self.starts[:-1]] = self.starts[1:] - 1
        return rows


class Brush:
    """What all the steps of one offset share. `tol` may be None, and `name` is the distance's."""

    def __init__(
        self, distance: float, tol: float | None, is_mitred: bool, name: str, limit: int
    ) -> None:
        self.distance, self.is_mitred, self.name, self.limit = distance, is_mitred, name, limit
        self.sag = DEFAULT_SAG if tol is None else min(tol / distance, 0.5)
        if self.sag < LEAST_SAG * (1 - 2.0**-50):  # which forgives the rounding of that division
            raise ValueError(f"tol must be at least {LEAST_SAG} of the {name}, but is {tol}")
        self.normals = _normals(self.sag)
        self._steps = 0
        self._kites: Rings | None = None

    def stroke(self, paths: _Paths, step: float, resolve: _Resolver, is_last: bool) -> Array:
        """The boundary that `resolve` makes of the raw curves.

        The noder's promise is only in terms of the largest coordinate. So where margins are
        smaller than that calls for, the result is tested, exactly.
        """
        edges = paths.edges
        margins = Margins(edges, step)
        if not margins.are_equal:
            rows, points = margins.cut(edges)
            starts = paths.starts + np.searchsorted(rows, paths.starts)
            paths = _Paths(np.insert(paths.points, rows + 1, points, 0), starts, paths.is_hole)
        while True:
            points, starts = self._curves(paths, step, margins)
            if is_last and self._kites:
                starts = np.concatenate([starts, self._kites.starts[1:] + len(points)])
                points = np.concatenate([points, self._kites.segments[:, 0]])
            boundary = _resolved(points, starts, margins, resolve)
            if margins.are_equal or _keeps_clear(boundary, edges, step):
                return boundary
            margins.widen()

    def _curves(
        self, paths: _Paths, step: float, margins: Margins, as_kites: bool = False
    ) -> tuple[Array, Array]:
        arguments = *paths, self.normals, self.is_mitred, step, *margins.at(paths.points)
        starts = np.zeros_like(paths.starts)
        found = offset_curves(*arguments, MAX_CORNERS, as_kites, starts)
        if found is None:
            raise ValueError(
                f"the offset would have more than {MAX_CORNERS} corners; pass a larger tol"
            )
        points = np.frombuffer(found).reshape(-1, 2)
        if not np.isfinite(points).all():
            raise ValueError(f"{self.name} takes the region beyond any double")
        return points, starts[first_of_runs(starts)]

    def next_step(self, paths: _Paths, done: float) -> tuple[_Paths, float]:
        """The paths to stroke, and how far: all that is left, or else a power of two, which keeps
        round numbers round."""
        step = left = self.distance - done
        if self.is_mitred and done and not self._kites:
            self._kites = self._kites_if_stuck(paths, min(left, 2 * done), left)
        simplest = self._simplified(paths, left)
        self._steps += 1
        count, most = len(simplest.points), _ROOMY if done else _CROWDED
        if not count or left <= 4 * done or self._steps == _MOST_STEPS:
            return simplest, left
        if _crowding(simplest.points, _turns(simplest), left) <= most * count + _SPARE_CROWDING:
            return simplest, left
        paths = _without_small_holes(paths, left)
        crowding = partial(_crowding, paths.points, _turns(paths))
        sizes = scales(paths.edges)
        scale = float(sizes.min(initial=left, where=sizes > 0))
        least = max(2 * done, scale * _LEAST_STEP, 1e-300)
        allowed = crowding(least) + _ROOMY * len(paths.points) + _SPARE_CROWDING
        while step >= 2 * least and crowding(step) > allowed:
            step = _power_below(step / 2)
        return self._simplified(paths, step), step

    def _kites_if_stuck(self, paths: _Paths, step: float, left: float) -> Rings | None:
        """If even this step is crowded, the outline of the kites for all that is left."""
        paths = _without_small_holes(self._simplified(paths, step), left)
        turns = _turns(paths)
        if _crowding(paths.points, turns, step) <= _STUCK * len(turns) + _SPARE_CROWDING:
            return None
        edges = paths.edges
        corners = np.concatenate([paths.points[paths.before, None], edges], axis=1)
        corners = corners[(batch.orient(*corners.swapaxes(0, 1)) > 0) & (turns > _FLAT)]
        each = np.arange(len(corners) + 1, dtype=np.int64)
        paths = _Paths(corners.reshape(-1, 2), 3 * each, np.zeros(len(corners), bool))
        kites = edges_of(*self._curves(paths, left, Margins(edges, left), True), each)
        return rings_along(straightened(overlay(*kites, NONZERO, self.limit)[0]))

    def _simplified(self, paths: _Paths, step: float) -> _Paths:
        points, starts = paths.points.copy(), paths.starts.copy()
        fill_dents(points, starts, self.is_mitred and not self._kites, step, self.sag * _DENT_SHARE)
        return _without_small_holes(_Paths(points[: starts[-1]], starts, paths.is_hole), step)


def offset(rings: Rings, brush: Brush, is_shrinking: bool, done: float = 0.0) -> Array:
    """The boundary of a region that is moved out, or in, by the brush's distance less `done`."""

    def resolve(edges: Array, _: Array) -> tuple[Array, Array]:
        if not is_shrinking:
            return wound(edges, 1, brush.limit)
        boundary, source = wound(edges[::-1, ::-1], 1, brush.limit)
        return boundary, len(edges) - 1 - source

    with np.errstate(all="ignore"):
        while True:
            paths, step = brush.next_step(_paths_of(rings, is_shrinking), done)
            is_last = step == brush.distance - done
            boundary = brush.stroke(paths, step, resolve, is_last)
            if is_last:
                return boundary
            rings, done = rings_along(straightened(boundary)), done + step


def around(lines: list[Array], brush: Brush) -> Array:
    """The boundary of all that is within the brush's distance of some polylines and lone points."""
    there_and_back = [np.concatenate([line, line[-2:0:-1]]) for line in lines]
    starts = starts_of(np.array([len(ring) for ring in there_and_back]))
    paths = _Paths(np.concatenate(there_and_back), starts, np.zeros(len(lines), bool))
    with np.errstate(all="ignore"):
        paths, step = brush.next_step(paths, 0.0)
        # As separate polygons, so that the overlay can halve a heap of them.
        unite = partial(overlay, rule=NONZERO, limit=brush.limit)
        boundary = brush.stroke(paths, step, unite, step == brush.distance)
    if step == brush.distance:
        return boundary
    return offset(rings_along(straightened(boundary)), brush, False, step)


def _paths_of(rings: Rings, is_shrinking: bool) -> _Paths:
    points, starts, is_hole = rings.segments[:, 0], rings.starts, rings.is_hole
    if is_shrinking:
        points, starts, is_hole = points[::-1], starts[-1] - starts[::-1], ~is_hole[::-1]
    return _Paths(points.copy(), starts, is_hole)


def _without_small_holes(paths: _Paths, distance: float) -> _Paths:
    """A hole is sure to close if its box is no wider, or no taller, than the disc."""
    points, starts, is_hole = paths
    if not is_hole.any():
        return paths
    first, sizes = starts[:-1], np.diff(starts)
    wide, tall = (np.maximum.reduceat(x, first) - np.minimum.reduceat(x, first) for x in points.T)
    kept = ~is_hole | (np.minimum(wide, tall) / 2 > distance)
    if kept.all():
        return paths
    return _Paths(points.compress(kept.repeat(sizes), 0), starts_of(sizes[kept]), is_hole[kept])


def _resolved(points: Array, starts: Array, margins: Margins, resolve: _Resolver) -> Array:
    """An edge at a round number has no margin. If the noder bends one inward, to close a near
    miss, it is given one and the curves are resolved again."""
    while True:
        edges, path = edges_of(points, starts, np.arange(len(starts)))
        boundary, source = resolve(edges, path)
        bent = _bent_inward(edges, boundary, source, margins)
        if not len(bent):
            return boundary
        after = np.where(bent + 1 < starts[path[bent] + 1], bent + 1, starts[path[bent]])
        outward = np.sign(edges[bent, 1] - edges[bent, 0])[:, ::-1] * (1, -1)
        for end in bent, after:
            points[end] += outward * (margins.at(edges[bent])[0][:, None] / 2)


def _keeps_clear(boundary: Array, edges: Array, distance: float) -> bool:
    ends = boundary.swapaxes(0, 1)
    return bool(SegmentIndex(edges).line_of_sight_many(*ends, radius=distance).all())


def _bent_inward(edges: Array, pieces: Array, source: Array, margins: Margins) -> Array:
    """The edges along an axis at a round number that have a piece with an end on their left."""
    whole, found = edges.take(source, axis=0), []
    for axis in 0, 1:
        (a, b), (p, q) = whole[:, :, axis].T, pieces[:, :, axis].T
        rows = np.flatnonzero((a == b) & ((p != a) | (q != a)))
        rows = rows[a[rows] % margins.at(whole[rows])[1] == 0]
        sides = batch.orient(whole[rows, :1], whole[rows, 1:], pieces[rows])
        found.append(source[rows[(sides > 0).any(axis=1)]])
    return np.unique(np.concatenate(found))


def _normals(sag: float) -> Array:
    """Those of the first regular polygon, from the square on by halving, that is close enough.

    Its corners are 1 / cos(θ) from the centre, where θ is half the angle between two normals. The
    fiftieth to spare is for the sides that `draw_arc` leaves out.
    """
    quadrant = np.array([(1.0, 0.0), (0.0, 1.0)])
    while math.sqrt(2 / (1 + quadrant[1, 0])) - 1 > 0.98 * sag:
        x, y = (quadrant[:-1] + quadrant[1:]).T
        between = np.stack([x, y], axis=1) / np.sqrt(x * x + y * y)[:, None]
        quadrant = np.insert(quadrant, np.arange(1, len(quadrant)), between, axis=0)
    half = np.concatenate([quadrant[:-1], quadrant[:-1, ::-1] * (-1, 1)])
    return np.concatenate([half, -half])


def _power_below(x: float) -> float:
    return math.ldexp(0.5, math.frexp(x)[1])


def _turns(paths: _Paths) -> Array:
    """Roughly, the turn at each corner in radians. That of a lone point is a full one."""
    edges, before = paths.edges, paths.before
    x, y = (edges[:, 1] / 2 - edges[:, 0] / 2).T
    lengths = np.maximum(abs(x), abs(y))
    x, y = x / lengths, y / lengths
    return np.asarray(np.fmin(abs(x - x[before]) + abs(y - y[before]), 6.0))


def _crowding(points: Array, turns: Array, distance: float) -> int:
    """A join is as long as its turn times the distance. So in a cell as wide as the disc, the joins
    cross about as often as the square of their total turn. This is the sum of those squares."""
    cell = lowest_equal(np.floor(points / distance / 2))
    totals = np.bincount(cell, turns).astype(np.int64)
    return int((totals * totals).sum())
