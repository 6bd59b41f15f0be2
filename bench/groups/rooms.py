"""Rooms and outlines, and splitting where many walls share a line or a point."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .. import data
from ..harness import Group, Result, Row, Run, faster, race, require, within

Work = Callable[[], Any]
SQUARES = 10_000


def shapely_faces(lines: Any) -> Any:
    import shapely

    return shapely.polygonize([shapely.node(lines)])


def rooms(run: Run) -> Result:
    from segfast import level

    walls = data.level(run)
    ours = partial(level.rooms, walls)
    if run.alone:
        return race(run, ours)

    import shapely

    theirs = partial(shapely_faces, shapely.multilinestrings(walls))
    areas, expected = sorted(room.area for room in ours()), shapely.area(theirs().geoms)
    require(len(areas) == len(expected), "Shapely finds as many rooms")
    require(np.isclose(areas, np.sort(expected), rtol=1e-9), "Shapely finds the same areas")
    return race(run, ours, theirs)


def locate(run: Run) -> Result:
    from segfast import level

    walls = data.level(run)
    found, points = level.rooms(walls), data.points_among(run.rng(), walls, run.size(100_000))
    ours = partial(found.locate_many, points)
    answers = ours()
    if run.alone:
        return race(run, ours, per=len(points))

    import shapely

    faces = np.array([shapely.Polygon(room.outline, room.holes) for room in found])
    shapely.prepare(faces)
    tree, geometries = shapely.STRtree(faces), shapely.points(points)

    def theirs() -> np.ndarray:
        row, face = tree.query(geometries)
        inside = shapely.intersects_xy(faces[face], points[row, 0], points[row, 1])
        result = np.full(len(points), -1)
        result[row[inside]] = face[inside]
        return result

    require(answers == theirs(), "Shapely puts each point in the same room")
    return race(run, ours, theirs, per=len(points))


def squares(rng: np.random.Generator, n: int, side: float | None = None) -> np.ndarray:
    """Of half-diagonal 1, turned at random; unless told, 10,000 to a square of side 150."""
    x, y = data.headings(rng, n).T
    corners = np.stack([x, y, -y, x, -x, -y, y, -x], axis=1).reshape(n, 4, 2)
    return corners + rng.uniform(0, side or 1.5 * n**0.5, (n, 1, 2))


def enclosed(pieces: np.ndarray) -> float:
    (ax, ay), (bx, by) = pieces.transpose(1, 2, 0)
    return float((ax * by - ay * bx).sum() / 2)


def outline(run: Run) -> Result:
    from segfast import level

    polygons = squares(run.rng(), run.size(SQUARES))
    ours = partial(level.outline, polygons)
    require(len(level.check(ours().segments)) == 0, "the outline has no fault")
    if run.alone:
        return race(run, ours)

    import clipper2

    paths = list(np.round(polygons * 1e6).astype(np.int64))  # Clipper2 works in integers
    theirs = partial(clipper2.union, paths, clipper2.FillRule.NON_ZERO)
    area = sum(enclosed(data.sides_of(ring / 1e6)) for ring in theirs())
    require(np.isclose(enclosed(ours().segments), area, rtol=1e-5), "Clipper2 has the same area")
    return race(run, ours, theirs)


def stack(rng: np.random.Generator, n: int, heading: tuple[float, float] = (1, 0)) -> np.ndarray:
    return (np.arange(n)[:, None] + [0.0, n])[..., None] * heading


def copies(rng: np.random.Generator, n: int) -> np.ndarray:
    return np.tile(data.scattered(rng, 10), (n // 10 + 1, 1, 1))


def pencil(rng: np.random.Generator, n: int) -> np.ndarray:
    """Walls through one point, but for the rounding of their ends."""
    return data.headings(rng, n)[:, None] * [[-1], [1]] + (0.1, 0.7)


def diamonds(rng: np.random.Generator, n: int) -> np.ndarray:
    """Each round the one before."""
    sides = [(1, 0, 0, 1), (0, 1, -1, 0), (-1, 0, 0, -1), (0, -1, 1, 0)]
    return np.multiply.outer(np.arange(1.0, n // 4 + 2), sides).reshape(-1, 2, 2)


def splitting(rng: np.random.Generator, walls: np.ndarray) -> Work:
    from segfast import level

    require(len(level.check(level.split(walls).segments)) == 0, "pieces meet only at their ends")
    return partial(level.split, walls)


def finding_rooms(rng: np.random.Generator, walls: np.ndarray) -> Work:
    from segfast import level

    found, points = level.rooms(walls), data.points_among(rng, walls, len(walls))
    around = enclosed(found.segments[found.right < 0]) - enclosed(found.segments[found.left < 0])
    require(
        np.isclose(sum(room.area for room in found), around), "the rooms fill their outer walls"
    )
    return lambda: level.rooms(walls).locate_many(points)


def outlining(rng: np.random.Generator, polygons: np.ndarray) -> Work:
    from segfast import level

    require(len(level.check(level.outline(polygons).segments)) == 0, "the outline has no fault")
    return partial(level.outline, polygons)


def growth(name: str, prepare: Callable[..., Work], scene: Callable[..., Any], size: int) -> Row:
    def measure(run: Run) -> Result:
        scenes = (scene(run.rng(), run.size(n)) for n in (size, size // 10))
        return race(run, *(prepare(run.rng(1), each) for each in scenes))

    return Row(f"growth of {name}, {size:,}", measure, f"segfast, {size // 10:,}", within(20))


GROUP = Group(
    "Rooms and outlines",
    "*squares* is 10,000 squares of half-diagonal 1, turned at random, in a square of side 150; a"
    " *heap* has them all in one of side 2. `locate_many` gets 100,000 points in the bounds of"
    " *level*, its time is for one, and neither side's preparation counts. The growth of `rooms`"
    " includes locating a point for each wall. A *stack* is walls that overlap along one line, and"
    " a *pencil* is walls that cross at one point.",
    [
        Row(
            "`level.rooms`, level",
            rooms,
            "`shapely.node`, `polygonize`",
            faster(8),
            "Find a level's rooms",
        ),
        Row("`locate_many`, level", locate, "`STRtree.query`, `intersects_xy`", faster(8)),
        Row("`level.outline`, squares", outline, "Clipper2", within(0.35)),
        growth("`level.rooms`", finding_rooms, data.scattered, 100_000),
        growth("`level.rooms`, nested diamonds", finding_rooms, diamonds, 40_000),
        growth("`level.outline`, squares", outlining, squares, SQUARES),
        growth("`level.outline`, heap", outlining, partial(squares, side=2), 2_000),
        growth("`level.split`, stack", splitting, stack, 20_000),
        growth(
            "`level.split`, slanted stack", splitting, partial(stack, heading=(0.6, 0.8)), 20_000
        ),
        growth("`level.split`, equal walls", splitting, copies, 100_000),
        growth("`level.split`, pencil", splitting, pencil, 20_000),
    ],
)
