"""The level tools: splitting walls at their crossings, and lighting a room."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import segfast

from .. import data, wad
from ..harness import Group, Result, Row, Run, faster, race, require
from .index import growth_row

SEGMENTS = 100_000


def splitting(run: Run, walls: np.ndarray) -> Callable[[], Any]:
    from segfast import level

    require(len(level.check(level.split(walls).segments)) == 0, "pieces meet only at their ends")
    return partial(level.split, walls)


def in_order(pieces: np.ndarray) -> np.ndarray:
    """Point every piece to the right, and sort them by the x of their middles."""
    pieces = np.where(pieces[:, :1, :1] > pieces[:, 1:, :1], pieces[:, ::-1], pieces)
    return pieces[np.argsort(pieces[:, :, 0].sum(axis=1))]


def split(run: Run) -> Result:
    walls = data.scattered(run.rng(), run.size(SEGMENTS))
    ours = splitting(run, walls)
    if run.alone:
        return race(run, ours)

    import shapely

    theirs = partial(shapely.node, shapely.multilinestrings(walls))
    pieces, expected = ours().segments, shapely.get_coordinates(theirs()).reshape(-1, 2, 2)
    require(len(pieces) == len(expected), "Shapely makes as many pieces")
    require(np.abs(in_order(pieces) - in_order(expected)) < 1e-8, "Shapely makes the same pieces")
    return race(run, ours, theirs)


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


GROUP = Group(
    "Level tools",
    "`split` gets unit segments, one to a unit of area. `visibility` gets the 4,783 one-sided walls"
    " of Freedoom's MAP12, with the whole map in reach; the time is for one of 100 origins in the"
    " largest room, and neither side's preparation counts.",
    [
        Row(
            f"`level.split`, {SEGMENTS:,}",
            split,
            "`shapely.node`",
            faster(10),
            "Split 100,000 walls where they cross",
        ),
        growth_row("`level.split`", splitting, SEGMENTS),
        Row("`visibility`, level", visibility, "pyvispoly (CGAL)", faster(30), "Light a room"),
    ],
)
