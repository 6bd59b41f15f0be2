"""Lighting a room, and how the time grows with what is seen."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

import segfast

from .. import data, wad
from ..harness import Group, Result, Row, Run, faster, race, require, within

Scene = tuple[np.ndarray, np.ndarray, float]  # walls, origin and reach


def visibility(run: Run) -> Result:
    import shapely  # finds the room

    walls = wad.map12(run.freedoom).one_sided
    faces = shapely.polygonize(shapely.get_parts(shapely.node(shapely.multilinestrings(walls))))
    room = shapely.geometry.polygon.orient(max(faces.geoms, key=lambda face: face.area))
    points = data.points_among(run.rng(), walls, 10_000)
    origins = points[shapely.contains_xy(room, points)][: run.size(100)].tolist()
    index, reach = segfast.SegmentIndex(walls), float(np.ptp(walls, axis=(0, 1)).max())

    def ours() -> list:
        return [index.visibility(origin, reach) for origin in origins]

    if run.alone:
        return race(run, ours, per=len(origins))

    import pyvispoly

    outline, *holes = (
        [pyvispoly.Point(*vertex) for vertex in ring.coords[:-1]]
        for ring in (room.exterior, *room.interiors)
    )
    cgal = pyvispoly.VisibilityPolygonCalculator(pyvispoly.PolygonWithHoles(outline, holes))
    cgal_origins = [pyvispoly.Point(*origin) for origin in origins]

    def theirs() -> list:
        return [cgal.compute_visibility_polygon(origin) for origin in cgal_origins]

    for polygon, rival in zip(ours(), theirs(), strict=True):
        lit = shapely.Polygon(polygon)
        expected = shapely.Polygon([(float(p.x()), float(p.y())) for p in rival.boundary()])
        apart = shapely.hausdorff_distance(lit, expected)
        require(apart < 1e-6 and math.isclose(lit.area, expected.area), "CGAL lights the same area")
    return race(run, ours, theirs, per=len(origins))


def fence(run: Run, n: int, angle: float = 0.0) -> Scene:
    walls = np.arange(n)[:, None, None] * np.array([1.0, 0.0]) + [(0, 0), (0, n)]
    turn = np.array([(math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))])
    return walls @ turn, (n / 2 + 0.3, -n / 10) @ turn, 2 * n


def dust(run: Run, n: int) -> Scene:
    rng = run.rng()
    starts = rng.random((n, 2))
    return np.stack([starts, starts + data.headings(rng, n) * 0.1 / n], axis=1), np.full(2, 0.5), 2


def sticks(run: Run, n: int) -> Scene:
    return run.rng().random((n, 2, 2)), np.array([-0.5, 0.3]), 4


def lighting(walls: np.ndarray, origin: np.ndarray, reach: float) -> Callable[[], np.ndarray]:
    index = segfast.SegmentIndex(walls)
    light = partial(index.visibility, origin, reach)
    ends = walls[:: max(len(walls) // 200, 1)].reshape(-1, 2)
    lit = np.isin(ends @ (1, 1j), light() @ (1, 1j))
    require(lit == index.line_of_sight_many(origin, ends), "the ends in sight are the lit ones")
    return light


def growth_row(name: str, scene: Callable[[Run, int], Scene], largest: int) -> Row:
    def measure(run: Run) -> Result:
        sizes = run.size(largest), run.size(largest // 10)
        return race(run, *(lighting(*scene(run, n)) for n in sizes))

    return Row(
        f"growth of light, {name}, {largest:,}", measure, f"segfast, {largest // 10:,}", within(20)
    )


GROUP = Group(
    "Light",
    "*level* is the 4,783 one-sided walls of Freedoom's MAP12, with the whole map in reach; the"
    " time is for one of 100 origins in the largest room, and neither side's preparation counts."
    " *fence* is n long parallel walls, of which each shows only its foot. *dust* is n tiny walls,"
    " nearly all in view. *sticks* is n long walls that cross at random, seen from outside.",
    [
        Row("`visibility`, level", visibility, "pyvispoly (CGAL)", faster(30), "Light a room"),
        growth_row("fence", fence, 100_000),
        growth_row("turned fence", partial(fence, angle=0.5), 100_000),
        growth_row("dust", dust, 1_000_000),
        growth_row("sticks", sticks, 100_000),
    ],
)
