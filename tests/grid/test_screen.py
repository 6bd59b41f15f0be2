"""The float32 screen never drops a wall that the exact test would keep.

Each question is aimed at one wall, and its mask hides the rest, which are there to give the grid
its cells. So no other wall can stand in for a dropped one, and `batch` has the exact answer.
"""

import functools
from typing import NamedTuple

import numpy as np
import pytest

from segfast import SegmentIndex, batch

from support import oracle, scenes
from support.families import MAX
from support.host import alone
from support.simd import other_levels

TARGETS = 32  # one for each layer
SINGLES = 150  # of the rows

# Rounding to float32 grows with the cells between a wall and the grid's corner.
FIELDS = {"wide": (40_000, 1), "tall": (1, 40_000), "square": (200, 200)}
PLACINGS = "plain", "at_1e9", "to_1e-160", "to_max"
PLACED_FIELDS = [f"{field} {placing}" for field in FIELDS for placing in PLACINGS]


def field(name, rng):
    """Short walls, among which are level and upright ones, points, and a few long ones."""
    name, placing = name.split()
    start = rng.uniform(0, FIELDS[name], (40_000, 2))
    step = rng.normal(0, 0.3, start.shape) * (rng.random(start.shape) < 0.8)
    step[::16] *= 10.0 ** rng.integers(-9, 1, (len(step[::16]), 1))
    end = start + step
    end[:4] = start[-4:]
    return scenes.PLACINGS[placing](np.stack([start, end], axis=1))


def nudged(points, rng):
    """Each coordinate as it is, or an ulp to either side."""
    towards = np.choose(rng.choice([0, 0, 0, 1, 2], points.shape), [points, -MAX, MAX])
    return np.nextafter(points, towards)


class Aimed(NamedTuple):
    """A row for each segment ab, which passes or stops at the end c of the wall cd."""

    index: SegmentIndex
    wall: np.ndarray
    mask: np.ndarray
    a: np.ndarray
    b: np.ndarray
    c: np.ndarray
    d: np.ndarray

    def singles(self):
        """The first rows as (wall, mask, a, b, c, d)."""
        return zip(*(column[:SINGLES].tolist() for column in self[1:]), strict=True)


@functools.lru_cache(1)
@np.errstate(over="ignore", under="ignore")
def aimed(name):
    rng = np.random.default_rng(0)
    walls = field(name, rng) if name in PLACED_FIELDS else scenes.scene(name, 2000)
    rows = 1000 if name in PLACED_FIELDS else 100
    targets = np.union1d([0, 1, len(walls) - 1], rng.integers(len(walls), size=TARGETS - 3))
    layers = np.zeros(len(walls), np.uint32)
    layers[targets] = 2 ** np.arange(len(targets), dtype=np.int64)
    wall, side = rng.choice(targets, rows), rng.integers(2, size=rows)
    c, d = walls[wall, side], walls[wall, 1 - side]

    # As long as the wall or as the way to another, times a power of two; some along an axis.
    other = np.where(rng.random((rows, 1)) < 0.7, d, walls[rng.integers(len(walls), size=rows), 0])
    along = other / 2 - c / 2
    across = abs(along).max(axis=1, keepdims=True) * rng.uniform(-1, 1, (rows, 2))
    across *= rng.random((rows, 2)) < 0.8
    step = np.where(rng.random((rows, 1)) < 0.2, along, across)
    step = step * 2.0 ** rng.choice([-30, -10, -2, 0, 0, 0, 2, 5, 28, 40], (rows, 1))
    a = np.clip(c + step, -MAX, MAX)
    b = nudged(np.where(rng.random((rows, 1)) < 0.4, c, np.clip(c - (a - c), -MAX, MAX)), rng)
    a, b = np.where(rng.random((rows, 1)) < 0.3, (b, a), (a, b))
    columns = (column[(a != b).any(axis=1)] for column in (wall, layers[wall], a, b, c, d))
    return Aimed(SegmentIndex(walls, layers=layers), *columns)


@np.errstate(over="ignore", invalid="ignore")
def as_rays(q):
    """The rows in which b - a does not round, so that a ray up to t = 1 is the segment."""
    step = q.b - q.a
    is_exact = ((q.a + step == q.b) & (q.b - step == q.a)).all(axis=1)
    return Aimed(q.index, *(column[is_exact] for column in q[1:]))


def blocks(q):
    kind = batch.intersection(q.a, q.b, q.c, q.d).kind
    at_an_end = batch.on_segment(q.a, q.c, q.d) | batch.on_segment(q.b, q.c, q.d)
    return (kind == oracle.OVERLAP) | (batch.intersects(q.a, q.b, q.c, q.d) & ~at_an_end)


def check_walk(q):
    meets = batch.intersects(q.a, q.b, q.c, q.d)
    assert meets[:SINGLES].any()
    for (wall, mask, a, b, *_), met, blocked in zip(q.singles(), meets, blocks(q), strict=False):
        assert q.index.query(a, b, mask=mask).tolist() == [wall] * int(met), (wall, a, b)
        assert q.index.line_of_sight(a, b, mask=mask) != blocked, (wall, a, b)
    q = as_rays(q)
    meets = batch.intersects(q.a, q.b, q.c, q.d)
    for (wall, mask, a, b, *_), met in zip(q.singles(), meets, strict=False):
        hit = q.index.raycast(a, np.subtract(b, a), max_t=1, mask=mask)
        assert (hit is not None) == met, (wall, a, b)


def check_wave(q):
    np.testing.assert_array_equal(q.index.line_of_sight_many(q.a, q.b, mask=q.mask), ~blocks(q))
    q = as_rays(q)
    meets = batch.intersects(q.a, q.b, q.c, q.d)
    assert meets.any()
    hits = q.index.raycast_many(q.a, q.b - q.a, max_t=1, mask=q.mask)
    np.testing.assert_array_equal(hits.index, np.where(meets, q.wall, -1))
    assert q.index.raycast_many(q.a, q.b - q.a, mask=q.mask).hit[meets].all()


def check_boxes(q):
    """Each box has a corner on the end of the wall."""
    for wall, mask, a, _, c, _ in q.singles():
        found = q.index.query_box(np.minimum(a, c), np.maximum(a, c), mask=mask)
        assert found.tolist() == [wall], (wall, a, c)


def check_nearest(q):
    """The limit is the rounded distance, which may fall just short, or the next double."""
    distance = np.minimum(batch.closest_point(q.b, q.c, q.d).distance, MAX)
    for limit in distance, np.nextafter(distance, MAX):
        expected = np.where(batch.on_segment(q.b, q.c, q.d, tol=limit), q.wall, -1)
        found = q.index.nearest_many(q.b, max_distance=limit, mask=q.mask)
        np.testing.assert_array_equal(found.index, expected)
    assert found.hit.any()
    for (wall, mask, _, b, *_), reach, index in zip(q.singles(), limit, expected, strict=False):
        nearest = q.index.nearest(b, max_distance=reach, mask=mask)
        assert (nearest.index if nearest else -1) == index, (wall, b)


CHECKS = check_walk, check_wave, check_boxes, check_nearest


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("name", [*PLACED_FIELDS, *scenes.NAMES])
def test_no_wall_is_dropped(name, check):
    check(aimed(name))


def check_the_longest_grids():
    for name in "wide plain", "tall to_max":
        for check in CHECKS:
            check(aimed(name))


@other_levels
def test_no_wall_is_dropped_on_other_levels(level, run_python):
    run_python(*alone(check_the_longest_grids), SEGFAST_SIMD=level)
