"""Moving circles and points through a real level."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import segfast

from .. import data
from ..harness import Group, Result, Row, Run, faster, race, require

RADIUS, STEP, STEPS = 16.0, 32.0, 20_000


def steps(run: Run) -> tuple[segfast.SegmentIndex, np.ndarray, np.ndarray]:
    """Circles that start clear and within 64 of a vertex, and their motions."""
    walls, rng, n = data.level(run), run.rng(1), run.size(STEPS)
    index, vertices = segfast.SegmentIndex(walls), walls.reshape(-1, 2)
    offsets = 64 * np.sqrt(rng.random((10 * n, 1))) * data.headings(rng, 10 * n)
    centers = rng.choice(vertices, 10 * n) + offsets
    centers = centers[index.nearest_many(centers).distance > RADIUS][:n]
    return index, centers, STEP * data.headings(rng, len(centers))


def as_tuples(points: np.ndarray) -> list[tuple[float, float]]:
    return [*map(tuple, points.tolist())]


def race_pymunk(run: Run, work: Callable[..., Callable[[], Any]]) -> Result:
    index, centers, motions = steps(run)
    ours = work(index, centers, motions)
    if run.alone:
        return race(run, ours, per=len(centers))

    import pymunk

    space, everything = pymunk.Space(), pymunk.ShapeFilter()
    space.add(*(pymunk.Segment(space.static_body, *ends, 0) for ends in index.segments.tolist()))
    query, ends = (
        space.segment_query_first,
        [*zip(*map(as_tuples, (centers, centers + motions)), strict=True)],
    )

    def theirs() -> list:
        return [query(start, stop, RADIUS, everything) for start, stop in ends]

    # pymunk culls with the centre's thin path, so it misses many walls. What it finds is a hit.
    t = np.array([hit.alpha if hit else np.inf for hit in theirs()])
    first = np.nan_to_num(index.sweep_many(centers, motions, RADIUS).t, nan=np.inf)
    require(first <= t + 1e-6, "pymunk finds no wall before ours")
    return race(run, ours, theirs, per=len(centers))


def checked_sweeps(index: segfast.SegmentIndex, centers: np.ndarray, motions: np.ndarray) -> Any:
    hits, walls = index.sweep_many(centers, motions, RADIUS), index.segments
    for center, motion, t in zip(centers[:100], motions, hits.t, strict=False):
        enter = segfast.batch.raycast_capsule(
            center, motion, *walls.swapaxes(0, 1), RADIUS, max_t=1
        )
        require(np.array_equal(np.fmin.reduce(enter[:, 0]), t, equal_nan=True), "it is the first")
    return hits


def one_sweep(index: segfast.SegmentIndex, centers: np.ndarray, motions: np.ndarray) -> Any:
    sweep, rows = index.sweep, [*zip(as_tuples(centers), as_tuples(motions), strict=True)]

    def ours() -> list:
        return [sweep(center, motion, RADIUS) for center, motion in rows]

    walls = [hit.index if hit else -1 for hit in ours()]
    require(walls == checked_sweeps(index, centers, motions).index, "single sweeps agree")
    return ours


def sweeps(index: segfast.SegmentIndex, centers: np.ndarray, motions: np.ndarray) -> Any:
    checked_sweeps(index, centers, motions)
    return partial(index.sweep_many, centers, motions, RADIUS)


def slides(index: segfast.SegmentIndex, centers: np.ndarray, motions: np.ndarray) -> Any:
    ours = partial(index.slide_many, centers, motions, RADIUS)
    require(index.nearest_many(ours().position).distance >= RADIUS, "each circle ends clear")
    require(ours().hit == checked_sweeps(index, centers, motions).hit, "it meets what a sweep does")
    return ours


def bounces(index: segfast.SegmentIndex, centers: np.ndarray, motions: np.ndarray) -> Any:
    ours = partial(index.bounce_many, centers, motions)
    require(abs(np.hypot(*ours().motion.T) - STEP) < 1e-12, "each point keeps its speed")
    require(ours().hit == index.raycast_many(centers, motions, max_t=1).hit, "it meets the walls")
    return ours


def passages(run: Run) -> Result:
    index, centers, motions = steps(run)
    ours = partial(index.line_of_sight_many, centers, centers + motions, radius=RADIUS)
    if run.alone:
        return race(run, ours, per=len(centers))

    import shapely

    level = shapely.multilinestrings(index.segments)
    shapely.prepare(level)
    theirs = partial(shapely.dwithin, level, data.linestrings(centers, centers + motions), RADIUS)
    require(ours() != theirs(), "Shapely finds the same ways blocked")
    return race(run, ours, theirs, per=len(centers))


GROUP = Group(
    "Steps",
    "In Freedoom's MAP12, circles of radius 16 start clear and within 64 of a vertex, and move 32"
    " in any direction. Times are for one step. pymunk's is always `segment_query_first` with that"
    " radius, which finds one wall and moves nothing.",
    [
        Row("one `sweep`", partial(race_pymunk, work=one_sweep), "pymunk", faster(6)),
        Row("`sweep_many`", partial(race_pymunk, work=sweeps), "pymunk", faster(15)),
        Row(
            "`slide_many`",
            partial(race_pymunk, work=slides),
            "pymunk",
            faster(5),
            "Slide a circle along walls",
        ),
        Row("`bounce_many`, radius 0", partial(race_pymunk, work=bounces), "pymunk", faster(15)),
        Row("`line_of_sight_many`, radius 16", passages, "`shapely.dwithin`, prepared", faster(12)),
    ],
)
