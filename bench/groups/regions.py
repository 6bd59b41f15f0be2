"""Unions, differences and offsets of regions, and their growth."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

import segfast

from .. import data, memory
from ..harness import Amount, Group, Result, Row, Run, race, require, within
from ..soak import turned
from .polygons import spiral
from .rooms import enclosed, squares

Rings = Sequence[np.ndarray]
Scene = Callable[[Run], Rings]
Work = Callable[[], np.ndarray]
SQUARES = 10_000
SHIFT = (40, 24)
DISTANCE = 16
UNITS = 1e6  # of Clipper2's integers, to one of ours


def walls_of(make: Callable[[], Any]) -> Work:
    """A region orders its walls into rings only when asked, and a peer always does."""
    require(len(segfast.level.check(make().segments)) == 0, "the walls meet only at their ends")
    return lambda: make().segments


def integers(rings: Rings) -> list[np.ndarray]:
    return [np.round(ring * UNITS).astype(np.int64) for ring in rings]


def race_clipper(run: Run, ours: Work, theirs: Callable[[], Rings], slack: float = 0.0) -> Result:
    """`slack` is how far the two boundaries may be apart, besides Clipper2's rounding."""
    walls = ours()
    area = sum(enclosed(data.sides_of(ring / UNITS)) for ring in theirs())
    allowed = (slack + 1 / UNITS) * np.hypot(*(walls[:, 1] - walls[:, 0]).T).sum()
    require(abs(enclosed(walls) - area) <= allowed, "Clipper2 has the same area")
    return race(run, ours, theirs)


def scattered_squares(run: Run) -> np.ndarray:
    return squares(run.rng(), run.size(SQUARES))


def boxes(run: Run, count: int = SQUARES) -> np.ndarray:
    """As dense as the squares, with whole corners, so that many share a line or a corner."""
    rng, count = run.rng(), run.size(count)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * rng.integers(4, 12, (count, 1, 2))
    return 1.0 * corners + rng.integers(0, 8 * math.isqrt(count), (count, 1, 2))


def room(walls: Callable[[Run], np.ndarray], run: Run) -> Rings:
    largest = data.largest_room(walls(run))
    return [largest.outline, *largest.holes]


def heap(run: Run, count: int = 280) -> np.ndarray:
    """A box at each frame as it slides and comes to rest, where it jitters in its last digits."""
    frames = np.linspace(-10, 34, run.size(count))[:, None]
    done = 1 / (1 + np.exp(-frames))
    corners = np.array([0, 2, 2 + 4.7j, 4.7j]) * np.exp(1j * (2.37 + 0.03 * done))
    corners += -69.35 + 615.9j + done * (4.69 + 4.63j)
    jitter = run.rng().normal(0, 3e-11, (len(frames), 1, 2))
    return np.stack([corners.real, corners.imag], axis=2) + jitter


def union(scene: Scene, run: Run) -> Result:
    polygons = scene(run)
    ours = walls_of(partial(segfast.Region, polygons))
    if run.alone:
        return race(run, ours)

    import clipper2

    theirs = partial(clipper2.union, integers(polygons), clipper2.FillRule.NON_ZERO)
    return race_clipper(run, ours, theirs)


def race_difference(run: Run, ours: Work, first: Rings, second: Rings) -> Result:
    if run.alone:
        return race(run, ours)

    import clipper2

    operands = integers(first), integers(second)
    theirs = partial(clipper2.difference, *operands, clipper2.FillRule.NON_ZERO)
    return race_clipper(run, ours, theirs)


def half_less_half(scene: Scene, run: Run) -> Result:
    first, second = np.array_split(scene(run), 2)
    ours = walls_of(lambda: segfast.Region(first) - segfast.Region(second))
    return race_difference(run, ours, first, second)


def less_shifted(scene: Scene, place: Callable, run: Run) -> Result:
    rings = scene(run)
    first, second = [place(ring) for ring in rings], [place(ring + SHIFT) for ring in rings]
    a, b = segfast.Region([first]), segfast.Region([second])
    return race_difference(run, walls_of(lambda: a - b), first, second)


def offset(scene: Scene, place: Callable, distance: float, run: Run) -> Result:
    rings = [place(ring) for ring in scene(run)]
    ours = walls_of(partial(segfast.Region([rings]).offset, distance))
    if run.alone:
        return race(run, ours)

    import clipper2

    tol, kinds = abs(distance) / 200, (clipper2.JoinType.ROUND, clipper2.EndType.POLYGON)
    theirs = partial(
        clipper2.inflate_paths, integers(rings), distance * UNITS, *kinds, arc_tolerance=tol * UNITS
    )
    return race_clipper(run, ours, theirs, slack=2 * tol)  # its arcs are inside, and ours outside


def heap_union(run: Run) -> Result:
    polygons = heap(run)
    ours = walls_of(partial(segfast.Region, polygons))
    if run.alone:
        return race(run, ours)

    import shapely

    theirs = partial(shapely.union_all, shapely.polygons(polygons))
    require(np.isclose(enclosed(ours()), theirs().area, rtol=1e-9), "Shapely has the same area")
    return race(run, ours, theirs)


def squares_offset(run: Run) -> Result:
    polygons = scattered_squares(run)
    ours = walls_of(lambda: segfast.Region(polygons).offset(DISTANCE))
    if run.alone:
        return race(run, ours)

    import shapely

    parts = shapely.polygons(polygons)

    def theirs() -> Any:
        return shapely.union_all(shapely.buffer(parts, DISTANCE))

    require(np.isclose(enclosed(ours()), theirs().area, rtol=0.02), "Shapely has the same area")
    return race(run, ours, theirs)


def uniting(scene: Callable[[Run, int], Any]) -> Callable[[Run, int], Work]:
    return lambda run, n: walls_of(partial(segfast.Region, scene(run, n)))


def many_squares(run: Run, count: int) -> np.ndarray:
    return squares(run.rng(), run.size(count))


def cave_less_shifted(run: Run, tiles: int) -> Work:
    solid = data.cave(run, run.size(tiles))
    a, b = (segfast.Region.from_grid(solid, cell=64, origin=at) for at in ((0, 0), SHIFT))
    return walls_of(lambda: a - b)


def cave_offset(run: Run, tiles: int) -> Work:
    region = segfast.Region.from_grid(data.cave(run, run.size(tiles)), cell=24)
    return walls_of(partial(region.offset, DISTANCE))


def growth(name: str, prepare: Callable[[Run, int], Work], size: int) -> Row:
    def measure(run: Run) -> Result:
        return race(run, prepare(run, size), prepare(run, size // 10))

    return Row(f"growth of {name}, {size:,}", measure, f"segfast, {size // 10:,}", within(20))


def memory_growth(run: Run) -> Result:
    works = (uniting(many_squares)(run, n) for n in (10 * SQUARES, SQUARES))
    return [Amount(memory.growth(work).peak, "B") for work in works]


# With the targets for a union and a difference. Clipper2 is five times as quick along the axes.
POLYGONS: dict[str, tuple[Scene, float, float]] = {
    "squares": (scattered_squares, 0.35, 0.6),
    "boxes": (boxes, 2.5, 2.5),
    "boxes, turned": (lambda run: turned(boxes(run)), 1, 1),
}
ROOMS = {
    f"{name}'s room{how}": (partial(room, walls), place)
    for name, walls in (("level", data.level_walls), ("cave", data.cave_walls))
    for how, place in (("", np.asarray), (", turned", turned))
}

GROUP = Group(
    "Regions",
    "*squares* is as under Rooms and outlines, and *boxes* is as many on whole numbers. A *room* is"
    " the largest of *level*'s one-sided walls, or of *cave*'s. *heap* is 280 frames of a box that"
    " comes to rest, many of them nearly equal. Every time includes reading `.segments`,"
    " and rows of squares, boxes and the heap include making the regions. Clipper2 (`clipper2-py`)"
    " is handed its integers ready made, a million to the unit, and the same tolerance for arcs.",
    [
        *(
            Row(f"union of {name}", partial(union, scene), "Clipper2", within(most))
            for name, (scene, most, _) in POLYGONS.items()
        ),
        *(
            Row(f"half less half of {name}", partial(half_less_half, s), "Clipper2", within(most))
            for name, (s, _, most) in POLYGONS.items()
        ),
        *(
            Row(f"{name}, less itself shifted", partial(less_shifted, *s), "Clipper2", within(2.5))
            for name, s in ROOMS.items()
        ),
        *(
            Row(f"{name}, offset by {d}", partial(offset, *s, d), "Clipper2", within(3))
            for name, s in ROOMS.items()
            for d in (DISTANCE, -DISTANCE)
        ),
        Row("union of heap", heap_union, "`shapely.union_all`", within(3)),
        Row(
            f"squares, offset by {DISTANCE}",
            squares_offset,
            "`shapely.buffer`, `union_all`",
            within(1),
        ),
        growth("a union of squares", uniting(many_squares), 10 * SQUARES),
        growth("a union of boxes, turned", uniting(lambda *n: turned(boxes(*n))), 10 * SQUARES),
        growth("a union of heap", uniting(heap), 2_800),
        growth("a spiral", uniting(lambda run, n: [spiral(run.size(n) + 16)]), 100_000),
        growth("cave less itself shifted, in tiles", cave_less_shifted, 650_000),
        growth("cave's offset, in tiles", cave_offset, 650_000),
        Row(
            f"peak memory of a union of squares, {10 * SQUARES:,}",
            memory_growth,
            f"segfast, {SQUARES:,}",
            within(12),
            timed=False,
        ),
    ],
)
