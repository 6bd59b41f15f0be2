"""Each query of SegmentIndex where ties are routine, beside the same query on random input."""

import math
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import segfast
from segfast import batch

from .. import checks, data
from ..harness import (
    Group,
    Result,
    Row,
    Run,
    Target,
    each_row,
    race,
    require,
    same,
    summary,
    within,
)

RADIUS, STEP, REACH, TILE = 16.0, 32.0, 512.0, 8.0  # in the level's own unit
COMPASS = np.array([(x, y) for x in (-1.0, 0.0, 1.0) for y in (-1.0, 0.0, 1.0) if x or y])
CHECKED = 20  # queries of a row that are compared with brute force
ROUNDS = 30  # the rows are too many for each to take the seconds that `race` does


class Steps(NamedTuple):
    """A scene, and for each query a point and a step from it."""

    index: segfast.SegmentIndex
    start: np.ndarray
    step: np.ndarray
    stop: np.ndarray  # start + step, or the point that the step was rounded from
    radius: float = RADIUS
    through: bool = False  # a ray is aimed at `stop`

    def first(self, n: int) -> "Steps":
        return self._replace(start=self.start[:n], step=self.step[:n], stop=self.stop[:n])

    def clear(self) -> "Steps":
        """Those at which a body overlaps no wall."""
        rows = self.index.line_of_sight_many(self.start, self.start, radius=self.radius)
        return self._replace(start=self.start[rows], step=self.step[rows], stop=self.stop[rows])


Place = Callable[[Run, int], Steps]
Work = Callable[[Steps], Callable[[], Any]]  # checks a query, and returns a function that runs it


def turned(run: Run) -> np.ndarray:
    cos, sin = math.cos(0.5), math.sin(0.5)
    x, y = np.moveaxis(data.level(run), -1, 0)
    return np.stack([cos * x - sin * y, sin * x + cos * y], axis=-1)


def any_way(run: Run, walls: np.ndarray, start: np.ndarray) -> Steps:
    step = STEP * data.headings(run.rng(2), len(start))
    return Steps(segfast.SegmentIndex(walls), start, step, start + step)


def some_walls(run: Run, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The turned level, and the two ends of n of its walls."""
    walls = turned(run)
    return walls, *run.rng(1).choice(walls, n).swapaxes(0, 1)


def generic(run: Run, n: int) -> Steps:
    walls, ends, _ = some_walls(run, n)
    return any_way(run, walls, ends + run.rng(3).uniform(-64, 64, (n, 2)))


def on_round_numbers(run: Run, n: int) -> Steps:
    walls, rng = data.level(run), run.rng(1)
    start = TILE * np.round((rng.choice(walls[:, 0], n) + rng.uniform(-64, 64, (n, 2))) / TILE)
    step = STEP * rng.choice(COMPASS, n)
    return Steps(segfast.SegmentIndex(walls), start, step, start + step)


def on_tenths(run: Run, n: int) -> Steps:
    index, *points, radius, _ = on_round_numbers(run, n)
    return Steps(segfast.SegmentIndex(index.segments / 10), *(p / 10 for p in points), radius / 10)


def on_walls(run: Run, n: int) -> Steps:
    walls, a, b = some_walls(run, n)
    return any_way(run, walls, a + run.rng(3).random((n, 1)) * (b - a))


def from_ends(run: Run, n: int) -> Steps:
    walls, ends, _ = some_walls(run, n)
    return any_way(run, walls, ends)


def at_ends(run: Run, n: int) -> Steps:
    index, ends, step, start, *_ = from_ends(run, n)
    return Steps(index, start, -step, ends, through=True)


def along_walls(run: Run, n: int) -> Steps:
    walls, a, b = some_walls(run, n)
    return Steps(segfast.SegmentIndex(walls), a, b - a, b, through=True)


def from_hits(run: Run, n: int) -> Steps:
    steps = generic(run, n)
    hits = steps.index.raycast_many(steps.start, steps.step)
    return any_way(run, steps.index.segments, hits.point[hits.hit])


def after_slide(place: Place, run: Run, n: int) -> Steps:
    """Bodies that a wall has stopped or turned. Half keep their motion, and half take another's."""
    steps = place(run, 2 * n).clear()
    moves = steps.index.slide_many(steps.start, steps.step, steps.radius)
    start, step = moves.position[moves.hit], steps.step[moves.hit]
    step[::2] = run.rng(4).permutation(step[::2])
    return steps._replace(start=start, step=step, stop=start + step)


def against_all(steps: Steps) -> Iterator[tuple[Any, ...]]:
    """For brute force: a query's number, start, step and stop, and the ends of all the walls."""
    for row, query in enumerate(zip(*steps.first(CHECKED)[1:4], strict=True)):
        yield row, *query, *steps.index.segments.swapaxes(0, 1)


def rays(steps: Steps, singly: bool = False, **keywords: Any) -> Callable[[], Any]:
    index, aim = steps.index, steps.stop if steps.through else steps.step
    keywords["through"] = steps.through
    hits = index.raycast_many(steps.start, aim, **keywords)
    for row, start, step, stop, a, b in against_all(steps):
        if steps.through or np.all(stop - start == step):
            t = batch.intersection(start, stop, a, b, first="ray").t
            first = np.fmin.reduce(t[t > keywords.get("min_t", -1)], initial=np.nan)
            require(np.isclose(first, hits.t[row], 1e-9, equal_nan=True), "it is the first hit")
    if singly:
        return each_row(index.raycast, steps.start, aim, **keywords)
    return partial(index.raycast_many, steps.start, aim, **keywords)


def sights(steps: Steps, singly: bool = False) -> Callable[[], Any]:
    many = partial(steps.index.line_of_sight_many, steps.start, steps.stop)
    clear = many()
    for row, start, _, stop, a, b in against_all(steps):
        met = batch.intersection(start, stop, a, b)
        inside = ~(batch.intersects(start, start, a, b) | batch.intersects(stop, stop, a, b))
        blocks = met.hit & (inside | (met.kind == segfast.Contact.OVERLAP))
        require(clear[row] != blocks.any(), "sight is clear just where no wall is between")
    return each_row(steps.index.line_of_sight, steps.start, steps.stop) if singly else many


def passages(steps: Steps) -> Callable[[], Any]:
    many = partial(steps.index.line_of_sight_many, steps.start, steps.stop, radius=steps.radius)
    clear = many()
    for row, start, _, stop, a, b in against_all(steps):
        gap = batch.closest_approach(start, stop, a, b).distance.min()
        require(gap == steps.radius or clear[row] == (gap > steps.radius), "the gap decides")
    return many


def nearest(steps: Steps, singly: bool = False) -> Callable[[], Any]:
    many = partial(steps.index.nearest_many, steps.start)
    found = many()
    for row, start, _, _, a, b in against_all(steps):
        least = batch.closest_point(start, a, b).distance.min()
        require(found.distance[row] == least, "no wall is nearer")
    return each_row(steps.index.nearest, steps.start) if singly else many


def sweeps(steps: Steps, singly: bool = False) -> Callable[[], Any]:
    many = partial(steps.index.sweep_many, steps.start, steps.step, steps.radius)
    hits = many()
    for row, start, step, _, a, b in against_all(steps):
        enter = batch.raycast_capsule(start, step, a, b, steps.radius, max_t=1)[:, 0]
        wall = hits.index[row]
        require(wall < 0 or same(enter[wall], hits.t[row]), "it touches that wall at its t")
    one = each_row(steps.index.sweep, steps.start, steps.step, radius=steps.radius)
    return one if singly else many


def moves(steps: Steps, name: str, is_point: bool = False) -> Callable[[], Any]:
    radius = 0.0 if is_point else steps.radius
    many = partial(getattr(steps.index, name), steps.start, steps.step, radius)
    before, after = (steps.index.nearest_many(p).distance for p in (steps.start, many().position))
    require((after >= radius) | (before < radius), "each body that starts clear ends clear")
    return many


def lights(steps: Steps, is_torch: bool = False) -> Callable[[], Any]:
    visibility, reach = steps.index.visibility, REACH * steps.radius / RADIUS

    def light(origin: Any, way: Any) -> np.ndarray:
        return visibility(origin, reach, facing=way if is_torch else None)

    for _, start, step, *_ in against_all(steps):
        corners = light(start, step) - start
        after = np.roll(corners, -1, axis=0)
        is_wide = corners[:, 0] * after[:, 1] - corners[:, 1] * after[:, 0] > 1e-3
        # Off the middle, where a wall through the light may lead. Such a wall casts no shadow.
        ways = (corners + (after - corners) / math.pi)[is_wide]
        clear = steps.index.line_of_sight_many(start + 0.01 * ways, start + 0.99 * ways)
        require(clear, "no wall is between the light and a side of its polygon")
    return each_row(light, steps.start, steps.step)


def crossings(steps: Steps) -> Callable[[], Any]:
    for _, start, _, stop, a, b in against_all(steps):
        met = np.flatnonzero(batch.intersects(start, stop, a, b))
        require(np.array_equal(np.sort(steps.index.query(start, stop)), met), "all are found")
    return each_row(steps.index.query, steps.start, steps.stop)


def boxes(steps: Steps) -> Callable[[], Any]:
    corners = np.minimum(steps.start, steps.stop), np.maximum(steps.start, steps.stop)
    for row, start, _, stop, a, b in against_all(steps):
        found = steps.index.query_box(corners[0][row], corners[1][row])
        met = np.flatnonzero(batch.intersects(start, stop, a, b))
        require(np.isin(met, found), "a box holds the walls on its diagonal")
    return each_row(steps.index.query_box, *corners)


def pairs(steps: Steps) -> Callable[[], Any]:
    others = segfast.SegmentIndex(np.stack([steps.start, steps.stop], axis=1))
    found = steps.index.pairs(others)
    walls = np.concatenate([steps.index.segments, others.segments])
    shifted = found.first, found.second + len(steps.index), found.kind, found.point
    checks.check_pairs(walls, segfast.Pairs(*shifted))
    return partial(steps.index.pairs, others)


ROUND = {"round numbers": on_round_numbers, "tenths": on_tenths}
POINTS = ROUND | {"on walls": on_walls, "from ends": from_ends, "from hits": from_hits}
LINES = POINTS | {"at ends": at_ends, "along walls": along_walls}
OVERLAPPING = {"overlapping, on walls": on_walls, "overlapping, on ends": from_ends}
BODIES = ROUND | {
    "after a slide": partial(after_slide, generic),
    "after a slide on round numbers": partial(after_slide, on_round_numbers),
    "after a slide on tenths": partial(after_slide, on_tenths),
    **OVERLAPPING,
}
SLIDES, BOUNCES = "`slide_many`", "`bounce_many`, a radius"

# A query's name, its work, how many are timed, and where.
QUERIES: list[tuple[str, Work, int, dict[str, Place]]] = [
    ("`raycast_many`", rays, 20_000, LINES),
    ("`raycast_many`, `min_t=0`", partial(rays, min_t=0), 20_000, LINES),
    ("one `raycast`", partial(rays, singly=True), 5000, LINES),
    ("`line_of_sight_many`", sights, 20_000, LINES),
    ("one `line_of_sight`", partial(sights, singly=True), 5000, LINES),
    ("`line_of_sight_many`, a radius", passages, 10_000, BODIES),
    ("`nearest_many`", nearest, 20_000, POINTS),
    ("one `nearest`", partial(nearest, singly=True), 5000, POINTS),
    ("`sweep_many`", sweeps, 10_000, BODIES),
    ("one `sweep`", partial(sweeps, singly=True), 5000, BODIES),
    (SLIDES, partial(moves, name="slide_many"), 3000, BODIES),
    (BOUNCES, partial(moves, name="bounce_many"), 3000, BODIES),
    ("`bounce_many`", partial(moves, name="bounce_many", is_point=True), 5000, LINES),
    ("`visibility`", lights, 200, POINTS),
    ("`visibility`, `facing`", partial(lights, is_torch=True), 200, POINTS),
    ("`query`", crossings, 2000, LINES),
    ("`query_box`", boxes, 2000, POINTS),
    ("`pairs`", pairs, 10_000, LINES),
]
TARGETS: dict[tuple[str, str], Target | None] = {
    ("`raycast_many`", "at ends"): within(5),
    ("`raycast_many`", "from ends"): within(5),
    ("`raycast_many`, `min_t=0`", "from ends"): within(5),
    ("`raycast_many`", "along walls"): within(10),
    # Half of these bodies are in a gap too narrow for them, whose middle takes a bisection to find.
    **{(name, where): None for name in (SLIDES, BOUNCES) for where in OVERLAPPING},
}


def measure(work: Work, count: int, place: Place, for_bodies: bool, run: Run) -> Result:
    n = run.size(count)
    tied, plain = place(run, 4 * n), generic(run, 4 * n)
    if for_bodies:
        tied, plain = tied if place in OVERLAPPING.values() else tied.clear(), plain.clear()
    n = min(n, len(tied.start), len(plain.start))
    both = work(tied.first(n)), work(plain.first(n))
    if run.alone or run.quick:
        return race(run, *both, per=n)
    rounds = [[timeit.timeit(each, number=1) / n for each in both] for _ in range(ROUNDS)]
    return [summary(times) for times in zip(*rounds, strict=True)]


GROUP = Group(
    "Ties among walls",
    "Each query starts within 64 of a vertex of Freedoom's MAP12, and has a step of 32. On *round"
    " numbers* it starts at multiples of 8, and steps along an axis or a diagonal. *Tenths* is all"
    " of that divided by 10. The other rows, and the generic one beside each, are on the level"
    " turned by half a radian. They start at points computed *on walls*, at their *ends*, at the"
    " *hits* of earlier rays, or where a wall left a body *after a slide*; or are aimed exactly *at"
    " ends*, or *along walls* from end to end. A body has radius 16, and starts clear unless it is"
    " *overlapping*. `pairs` is of the level with the steps.",
    [
        Row(
            f"{name}, {where}",
            partial(measure, work, count, place, places is BODIES),
            "segfast, generic",
            TARGETS.get((name, where), within(15)),
        )
        for name, work, count, places in QUERIES
        for where, place in places.items()
    ],
)
