"""SegmentIndex on a real level and on a million segments."""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np

import segfast
from segfast import batch

from .. import checks, data, memory
from ..data import MILLION
from ..harness import Amount, Group, Result, Row, Run, Target, faster, race, require, within

Walls = Callable[[Run], np.ndarray]
QUERIES = 100_000  # beside Shapely, which would take too long over a million


def build(source: Walls, run: Run) -> Result:
    walls = source(run)
    ours = building(run, walls)
    if run.alone:
        return race(run, ours)

    import shapely

    return race(run, ours, partial(shapely.STRtree, shapely.linestrings(walls)))


def small_level(run: Run) -> np.ndarray:
    """As many walls as a game might index again in each frame."""
    return data.scattered(run.rng(), 3000)


def checked_cast(
    run: Run,
    walls: np.ndarray,
    origins: np.ndarray,
    directions: np.ndarray,
    rival: np.ndarray | None = None,
) -> Callable[[], object]:
    """Return a function that casts the rays, having checked what it finds."""
    cast = partial(segfast.SegmentIndex(walls).raycast_many, origins, directions)
    hits = cast()
    checks.check_rays(run, walls, origins, directions, hits.index, hits.t, rival)
    return cast


def race_embree(
    run: Run, walls: np.ndarray, origins: np.ndarray, directions: np.ndarray, shift: float = 0.0
) -> Result:
    """`shift` moves our scene away from the origin, and leaves Embree's where float32 holds it."""
    if run.alone:
        return race(run, checked_cast(run, walls, origins, directions), per=len(origins))

    from .. import embree

    theirs = embree.caster(walls - shift, origins - shift, directions)
    ours = checked_cast(run, walls, origins, directions, embree.walls_hit(theirs()))
    return race(run, ours, theirs, per=len(origins))


def many_rays(source: Walls, run: Run) -> Result:
    walls = source(run)
    return race_embree(run, walls, *data.rays_among(run.rng(1), walls, run.size(MILLION)))


def one_ray(run: Run) -> Result:
    walls = data.level(run)
    origins, directions = data.rays_among(run.rng(1), walls, run.size(10_000))
    starts, steps = ([*map(tuple, each.tolist())] for each in (origins, directions))
    raycast = segfast.SegmentIndex(walls).raycast

    def ours() -> list:
        return [raycast(start, step) for start, step in zip(starts, steps, strict=True)]

    index, t = np.array([(hit.index, hit.t) if hit else (-1, np.nan) for hit in ours()]).T
    check = partial(checks.check_rays, run, walls, origins, directions, index.astype(int), t)
    if run.alone:
        check(None)
        return race(run, ours, per=len(origins))

    import pymunk

    space, everything = pymunk.Space(), pymunk.ShapeFilter()
    shapes = {
        pymunk.Segment(space.static_body, *ends, 0): i for i, ends in enumerate(walls.tolist())
    }
    space.add(*shapes)
    # pymunk casts segments, so each ends where its ray leaves the map: longer ones cost it more.
    _, leave = batch.raycast_box(origins, directions, walls.min((0, 1)), walls.max((0, 1))).T
    stops = [*map(tuple, (origins + leave[:, None] * directions).tolist())]
    query = space.segment_query_first

    def theirs() -> list:
        return [
            query(start, stop, 0, everything) for start, stop in zip(starts, stops, strict=True)
        ]

    check(np.array([shapes[hit.shape] if hit else -1 for hit in theirs()]))
    return race(run, ours, theirs, per=len(origins))


def sight(run: Run) -> Result:
    walls, rng, n = data.level(run), run.rng(1), run.size(QUERIES)
    a, b = data.points_among(rng, walls, n), data.points_among(rng, walls, n)
    ours = partial(segfast.SegmentIndex(walls).line_of_sight_many, a, b)
    if run.alone:
        met = batch.intersects(a[:200, None], b[:200, None], walls[:, 0], walls[:, 1]).any(axis=1)
        require(ours()[:200] != met, "sight is clear just where brute force meets no wall")
        return race(run, ours, per=n)

    import shapely

    prepared = shapely.multilinestrings(walls)
    shapely.prepare(prepared)
    theirs = partial(shapely.intersects, prepared, data.linestrings(a, b))
    require(ours() != theirs(), "sight is clear just where Shapely meets no wall")
    return race(run, ours, theirs, per=n)


def nearest(source: Walls, run: Run) -> Result:
    walls = source(run)
    points = data.points_among(run.rng(1), walls, run.size(QUERIES))
    ours = partial(segfast.SegmentIndex(walls).nearest_many, points)

    def distance_to(index: np.ndarray) -> np.ndarray:
        return batch.closest_point(points, walls[index, 0], walls[index, 1]).distance

    found = ours()
    require(found.distance == distance_to(found.index), "the distance is that of the wall named")
    if run.alone:
        return race(run, ours, per=len(points))

    import shapely

    tree = shapely.STRtree(shapely.linestrings(walls))
    theirs = partial(tree.query_nearest, shapely.points(points), all_matches=False)
    require(found.distance <= distance_to(theirs()[1]), "Shapely's wall is no nearer")
    return race(run, ours, theirs, per=len(points))


def all_pairs(walls: np.ndarray) -> "segfast.Pairs":
    return segfast.SegmentIndex(walls).pairs()


def pairs(source: Walls, run: Run) -> Result:
    walls = source(run)
    ours = pairing(run, walls)
    if run.alone:
        return race(run, ours)

    import shapely

    lines = shapely.linestrings(walls)

    def theirs() -> np.ndarray:
        return shapely.STRtree(lines).query(lines, predicate="intersects")

    found, (first, second) = ours(), theirs()
    expected = np.sort((first * len(walls) + second)[first < second])
    keys = found.first.astype(np.int64) * len(walls) + found.second
    require(np.array_equal(keys, expected), "Shapely finds the same pairs")
    return race(run, ours, theirs)


def bytes_a_segment(walls: np.ndarray) -> Amount:
    return Amount(sys.getsizeof(segfast.SegmentIndex(walls)) / len(walls), "B")


def reported_memory(run: Run) -> Result:
    return [bytes_a_segment(data.million(run))]


def resident_memory(run: Run) -> Result:
    walls = data.million(run)
    segfast.SegmentIndex(walls[:100])  # loads the code, which is no part of an index
    return [Amount(memory.growth(lambda: segfast.SegmentIndex(walls)).kept / len(walls), "B")]


def building(run: Run, walls: np.ndarray) -> Callable[[], object]:
    checked_cast(run, walls, *data.rays_among(run.rng(1), walls, 1000))
    return partial(segfast.SegmentIndex, walls)


def casting(run: Run, walls: np.ndarray) -> Callable[[], object]:
    return checked_cast(run, walls, *data.rays_among(run.rng(1), walls, len(walls)))


def pairing(run: Run, walls: np.ndarray) -> Callable[[], object]:
    checks.check_pairs(walls, all_pairs(walls))
    return partial(all_pairs, walls)


def growth_row(name: str, prepare: Callable[[Run, np.ndarray], Callable], largest: int) -> Row:
    """`prepare` checks the work on some walls, and returns a function that does it again."""

    def measure(run: Run) -> Result:
        sizes = run.size(largest), run.size(largest // 10)
        return race(run, *(prepare(run, data.scattered(run.rng(), n)) for n in sizes))

    return Row(f"growth of {name}, {largest:,}", measure, f"segfast, {largest // 10:,}", within(12))


UNDER_200_BYTES = Target("200 B", 200)
GROUP = Group(
    "SegmentIndex",
    "*level* is Freedoom's MAP12, 10,884 walls; *million* is 1e6 unit segments in a square of side"
    " 1,000. Queries are uniform in the bounds, and their times are for one: of a million rays, or"
    " of 100,000 points or sight lines. The peers' geometries are built beforehand. Embree works in"
    " float32, on walls as quads. Growth rows time the whole job at two sizes of one density.",
    [
        Row("build, 3,000 walls", partial(build, small_level), "Shapely `STRtree`", within(1)),
        Row("build, level", partial(build, data.level), "Shapely `STRtree`", within(1)),
        Row("build, million", partial(build, data.million), "Shapely `STRtree`", within(1)),
        Row(
            "`raycast_many`, level",
            partial(many_rays, data.level),
            "Embree",
            faster(2),
            "Rays through a Freedoom map",
        ),
        Row(
            "`raycast_many`, million",
            partial(many_rays, data.million),
            "Embree",
            faster(4),
            "Rays through a million walls",
        ),
        Row("one `raycast`, level", one_ray, "pymunk", faster(10), "One ray at a time"),
        Row(
            "`line_of_sight_many`, level", sight, "Shapely, prepared", faster(50), "Lines of sight"
        ),
        Row(
            "`nearest_many`, level",
            partial(nearest, data.level),
            "Shapely `STRtree`",
            faster(20),
            "The nearest wall",
        ),
        Row(
            "`nearest_many`, million",
            partial(nearest, data.million),
            "Shapely `STRtree`",
            faster(20),
        ),
        Row(
            "build and `pairs`, level",
            partial(pairs, data.level),
            "Shapely `STRtree`",
            faster(10),
            "All the walls that meet in a map",
        ),
        Row(
            "build and `pairs`, million",
            partial(pairs, data.million),
            "Shapely `STRtree`",
            faster(10),
        ),
        Row(
            "memory a segment by `sys.getsizeof`, million",
            reported_memory,
            target=UNDER_200_BYTES,
            timed=False,
        ),
        Row(
            "memory a segment by resident pages, million",
            resident_memory,
            target=UNDER_200_BYTES,
            timed=False,
        ),
        growth_row("build", building, MILLION),
        growth_row("`raycast_many`, a ray for each segment", casting, MILLION),
        growth_row("build and `pairs`", pairing, MILLION),
    ],
)
