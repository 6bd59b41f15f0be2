"""Triangulating a region, and its growth on shapes that make other algorithms quadratic."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

import segfast

from .. import data
from ..harness import Group, Result, Row, Run, race, require, within
from ..soak import turned

VERTICES = 100_000


def area_of(found: Any) -> float:
    a, b, c = found.vertices[found.triangles].transpose(1, 2, 0)
    return float(((b - a)[0] * (c - a)[1] - (b - a)[1] * (c - a)[0]).sum() / 2)


def triangulating(rings: list[np.ndarray]) -> tuple[Any, Any]:
    region = segfast.Region([rings])
    found = region.triangulate()
    require(np.isclose(area_of(found), region.area), "the triangles have the region's area")
    return region, found


def room(name: str, walls: Callable[[Run], np.ndarray], place: Callable = np.asarray) -> Row:
    def measure(run: Run) -> Result:
        largest = data.largest_room(walls(run))
        region, found = triangulating([place(ring) for ring in (largest.outline, *largest.holes)])
        if run.alone:
            return race(run, region.triangulate)

        import shapely
        import triangle

        vertices, ends = np.unique(region.segments.reshape(-1, 2), axis=0, return_inverse=True)
        given = {"vertices": vertices, "segments": ends.reshape(-1, 2).astype(np.intc)}
        if holes := [shapely.Polygon(hole) for each in region.polygons for hole in each.holes]:
            given["holes"] = shapely.get_coordinates(shapely.point_on_surface(holes))

        def theirs() -> np.ndarray:
            return triangle.triangulate(given, "p")["triangles"]

        require(len(theirs()) == len(found.triangles), "Triangle makes as many triangles")
        return race(run, region.triangulate, theirs)

    return Row(f"`triangulate`, {name}", measure, "Triangle", within(1))


def circle(n: int) -> list[np.ndarray]:
    angles = np.arange(n) * (2 * math.pi / n)
    return [np.column_stack([np.cos(angles), np.sin(angles)])]


def spiral(n: int) -> list[np.ndarray]:
    """A thin band that winds about eighty times."""
    angles = np.linspace(7, 7 + min(500, n / 8), n // 2 + 2)
    heading = np.column_stack([np.cos(angles), np.sin(angles)])
    return [np.concatenate([heading * (angles[:, None] + 3), (heading * angles[:, None])[::-1]])]


def lattice(n: int) -> list[np.ndarray]:
    """A square with square holes, in tenths."""
    side, square = math.isqrt(n // 4) + 1, np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    corners = 1 + 2 * np.stack(np.divmod(np.arange(side * side), side), axis=1)
    return [0.1 * square * (2 * side + 1), *(0.1 * (corners[:, None] + square))]


def slits(n: int) -> list[np.ndarray]:
    """Long, thin holes between two saws, whose teeth would join across them all."""
    teeth, count = np.arange(n // 3 + 2.0), n // 9 + 1
    saw = np.column_stack([teeth, 2 + teeth % 2])
    ends = [(-9, 0), (len(teeth) + 9, 0)]
    outline = np.concatenate([[ends[0]], saw * (1, -1), [ends[1]], saw[::-1]])
    slit = np.array([(-1, 0), (len(teeth), 0), (len(teeth), 0.5 / count)])
    return [outline, *(np.add(slit, (0, k / count - 0.5)) for k in range(count))]


def comb(n: int) -> list[np.ndarray]:
    """Its teeth are of many lengths, and slanted."""
    x = np.arange(n // 2 + 2.0)
    tips = np.column_stack([x + 0.5, 1 + x * 7919 % len(x)])
    teeth = np.stack([np.column_stack([x, 0 * x]), tips], axis=1).reshape(-1, 2)
    return [turned(np.concatenate([teeth, [(len(x), -1), (0, -1)]]))]


def growth(shape: Callable[[int], list[np.ndarray]]) -> Row:
    def measure(run: Run) -> Result:
        regions = (triangulating(shape(run.size(n)))[0] for n in (VERTICES, VERTICES // 10))
        return race(run, *(region.triangulate for region in regions))

    name = f"growth of `triangulate`, {shape.__name__}, {VERTICES:,}"
    return Row(name, measure, f"segfast, {VERTICES // 10:,}", within(20))


GROUP = Group(
    "Triangulation",
    "A *room* is the largest of *level*'s one-sided walls, or of *cave*'s. Triangle is handed its"
    " vertices already numbered, and a point in each hole. *slits* is long, thin holes between two"
    " rows of teeth, so that each of their sides crosses thousands of Delaunay edges.",
    [
        room("level's room", data.level_walls),
        room("level's room, turned", data.level_walls, turned),
        room("cave's room", data.cave_walls),
        room("cave's room, turned", data.cave_walls, turned),
        *map(growth, [circle, spiral, lattice, comb, slits]),
    ],
)
