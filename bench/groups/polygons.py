"""Points in a polygon, walls from tiles, and polylines from walls."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import segfast

from .. import data, wad
from ..harness import Group, Result, Row, Run, faster, race, race_calls, require, within

POINTS = 1_000_000
VERTICES = 100_000
CHECKED = 50  # points of each growth row, by the single call
Prepare = Callable[[Run, int], Callable[[], Any]]


def largest_room(run: Run) -> Any:
    import shapely

    walls = wad.map12(run.freedoom).one_sided
    faces = shapely.polygonize(shapely.get_parts(shapely.node(shapely.multilinestrings(walls))))
    return max(faces.geoms, key=lambda face: face.area)


def in_room(count: int, run: Run) -> Result:
    import shapely

    room = largest_room(run)
    rings = [np.array(ring.coords) for ring in (room.exterior, *room.interiors)]
    points = data.points_among(run.rng(), rings[0][None], run.size(count))
    ours = partial(segfast.batch.point_in_polygon, points, rings)
    if run.alone:
        return race(run, ours, per=len(points))

    shapely.prepare(room)
    theirs = partial(shapely.intersects_xy, room, *points.T.copy())
    require((ours() > 0) == theirs(), "Shapely finds the same points")
    return race(run, ours, theirs, per=len(points))


def one_point(run: Run) -> Result:
    ring = [(0.0, 0.0), (4.0, -1.0), (7.0, 2.0), (6.0, 5.0), (3.0, 3.0), (-1.0, 4.0)]
    ours = segfast.point_in_polygon, ((2.5, 1.5), ring)
    if run.alone:
        return race_calls(run, ours)

    import shapely

    hexagon = shapely.Polygon(ring)
    shapely.prepare(hexagon)
    require(ours[0](*ours[1]) and shapely.intersects_xy(hexagon, 2.5, 1.5), "the point is inside")
    return race_calls(run, ours, (shapely.intersects_xy, (hexagon, 2.5, 1.5)), number=20_000)


def comb(n: int) -> np.ndarray:
    """Teeth of many lengths."""
    k = np.arange(n)
    teeth = np.column_stack([k, np.where(k % 2, n * (1 + np.sin(k * k) / 2), 1)])
    return np.vstack([teeth, [(n, 0), (0, 0)]])


def slivers(n: int) -> np.ndarray:
    """A comb that leans so far that each tooth spans most of its bounds."""
    return comb(n) @ [(1, 0), (4, 1)]


def spiral(n: int) -> np.ndarray:
    """A band that turns once in 16 vertices."""
    k = np.arange(n // 2)[:, None]
    heading = np.hstack([np.cos(k * math.pi / 8), np.sin(k * math.pi / 8)])
    return np.vstack([heading * (k + 24), (heading * (k + 16))[::-1]])


def stray(n: int) -> np.ndarray:
    """A comb with a last vertex far away, whose edges cross its teeth."""
    return np.vstack([comb(n), [(1e12, 3e12)]])


def locating(shape: Callable[[int], np.ndarray], run: Run, n: int) -> Callable[[], Any]:
    ring = shape(n + 16)
    points = data.points_among(run.rng(), ring[None, :-1], POINTS // VERTICES * n)
    work = partial(segfast.batch.point_in_polygon, points, ring)
    expected = [segfast.point_in_polygon(p, ring) for p in points[:CHECKED]]
    require(work()[:CHECKED] == expected, "the single call agrees")
    return work


def walling(run: Run, tiles: int) -> Callable[[], Any]:
    solid = data.cave(run, tiles)
    work = partial(segfast.level.from_grid, solid)
    (ax, ay), (bx, by) = work().transpose(1, 2, 0)
    require((ax * by - ay * bx).sum() == 2 * solid.sum(), "the walls go once round the solid")
    return work


def from_grid(run: Run) -> Result:
    tiles = run.size(256 * 256)
    ours = walling(run, tiles)
    if run.alone:
        return race(run, ours)

    import shapely

    y, x = np.nonzero(data.cave(run, tiles))
    theirs = partial(shapely.coverage_union_all, shapely.box(x, y, x + 1, y + 1))
    require(theirs().boundary.equals(shapely.multilinestrings(ours())), "Shapely's walls are ours")
    return race(run, ours, theirs)


def chaining(run: Run, n: int) -> Callable[[], Any]:
    ring = spiral(n + 16)
    work = partial(segfast.level.chains, np.stack([ring, np.roll(ring, -1, 0)], 1), tol=1)
    require(len(work()) == 1, "the band is one loop")
    return work


def growth_row(name: str, prepare: Prepare, largest: int) -> Row:
    def measure(run: Run) -> Result:
        return race(run, *(prepare(run, run.size(n)) for n in (largest, largest // 10)))

    return Row(
        f"growth of {name} of {largest:,}", measure, f"segfast, {largest // 10:,}", within(20)
    )


GROUP = Group(
    "Polygons and tiles",
    "*room* is the largest face of the one-sided walls of Freedoom's MAP12, and the points are"
    " uniform in its bounds. The time is for one point. It counts reading and indexing the polygon"
    " for segfast, but not for Shapely, whose polygon is prepared. *cave* is 256 × 256 tiles of"
    " smoothed noise, half of them solid. Growth rows count vertices, with ten points for each, or"
    " tiles.",
    [
        Row("`point_in_polygon`, a hexagon of tuples", one_point, "`shapely.intersects_xy`"),
        Row(
            f"`batch.point_in_polygon`, room, {POINTS:,}",
            partial(in_room, POINTS),
            "`shapely.intersects_xy`",
            faster(8),
        ),
        Row(
            "`batch.point_in_polygon`, room, 10,000",
            partial(in_room, 10_000),
            "`shapely.intersects_xy`",
        ),
        *(
            growth_row(f"`batch.point_in_polygon`, {s.__name__}", partial(locating, s), VERTICES)
            for s in (comb, slivers, spiral, stray)
        ),
        Row("`level.from_grid`, cave", from_grid, "`shapely.coverage_union_all`", faster(30)),
        growth_row("`level.from_grid`, cave", walling, 4_000_000),
        growth_row("`level.chains` with `tol`, spiral", chaining, VERTICES),
    ],
)
