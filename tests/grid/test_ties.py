"""Queries that start on the walls, or are aimed at their ends, equal brute force."""

import functools
import math
import pickle
import random

import numpy as np
import pytest

from segfast import SegmentIndex

from support import scenes
from support.brute import Brute
from support.checks import arrays, assert_same
from support.families import nudge
from support.host import counted_work
from support.moves import BruteMover
from support.questions import verify, verify_pairs
from support.simd import other_levels

COS, SIN = math.cos(0.5), math.sin(0.5)
# Each takes a lattice's points to the scene's. Differences are exact in the first few, and round or
# leave the range of the screens in the others.
PLACINGS = {
    "round": lambda x, y: (x, y),
    "tenths": lambda x, y: (x / 10 + 7, y / 10 + 7),
    "tenths about zero": lambda x, y: (x / 10 - 0.25, y * 0.3 - 0.7),
    "turned": lambda x, y: (COS * x - SIN * y, SIN * x + COS * y),
    "tiny": lambda x, y: (x * 1e-131, y * 3e-200),
    "subnormal": lambda x, y: (x * 5e-324, y * 1e-310),
    "huge": lambda x, y: (x * 1e129, y * 3e200),
    "overflowing": lambda x, y: ((x - 3) * 5e307, (y - 3) * 4e307),
}
each_placing = pytest.mark.parametrize("name", PLACINGS)


def lattice(name):
    """A generator, a function that draws a point, and walls that cross, overlap and share ends."""
    rng = random.Random(name)

    def point():
        return PLACINGS[name](float(rng.randrange(7)), float(rng.randrange(7)))

    walls = [(point(), point()) for _ in range(12)]
    walls += [(rng.choice(wall), point()) for wall in walls]
    return rng, point, np.array([*walls, walls[0][::-1], (walls[1][0],) * 2])


@functools.cache
def ray_job(name):
    rng, point, walls = lattice(name)
    brute, groups = Brute(walls), {}

    def ask(query, *arguments, **options):
        answer = getattr(brute, query)(*arguments, **options)
        groups.setdefault((query, *options), []).append((arguments, options, answer))
        return answer

    start = point()
    for _ in range(60):
        a, b = rng.choice([(start, point()), (point(), point()), rng.choice(walls.tolist())])
        ask("line_of_sight", a, b)
        ask("query", a, b)
        ask("within", a, math.dist(a, b))
        step = tuple(y / 2 - x / 2 for x, y in zip(a, b, strict=True))
        if any(step) and (hit := ask("raycast", a, step)):
            ask("raycast", a, step, min_t=0.0, max_t=rng.choice([0.0, 1.0, 2.0, math.inf]))
            ask("raycast", a, step, min_t=min(hit[1], 1e308), max_t=math.inf)
            start = hit[3]
            ask("nearest", start)
    return walls, 1, groups


@functools.cache
def sweep_job(name):
    """The circles start on walls, and touch others but for rounding."""
    rng, point, walls = lattice(name)
    brute, unit, sweeps = BruteMover(walls), math.dist(*map(PLACINGS[name], (0, 1), (0, 0))), []
    for _ in range(100):
        (x, y), (to_x, to_y) = point(), point()
        radius = nudge(unit * rng.choice([0.5, 1, 2]), rng.randint(-1, 1))
        arguments = (x, y), (to_x - x, to_y - y), radius
        sweeps.append((arguments, {}, brute.sweep(*arguments)))
    return walls, 1, {("sweep",): sweeps}


SWEPT = "round", "tenths", "tenths about zero", "turned", "tiny"


@each_placing
def test_rays_and_segments(name):
    verify(*ray_job(name))


@pytest.mark.parametrize("name", SWEPT)
def test_circles_that_start_on_walls(name):
    verify(*sweep_job(name))


REPLAY = """
import pathlib, pickle, sys
from support import questions
for job in pickle.loads(pathlib.Path(sys.argv[1]).read_bytes()):
    questions.verify(*job)
"""


@other_levels
def test_other_simd_levels(level, run_python, tmp_path):
    path = tmp_path / "answers.pickle"
    path.write_bytes(pickle.dumps([*map(ray_job, PLACINGS), *map(sweep_job, SWEPT)]))
    run_python("-c", REPLAY, path, SEGFAST_SIMD=level)


@pytest.mark.parametrize("name", ["round", "tenths", "turned"])
def test_a_ray_through_a_point_meets_what_its_segment_does(name):
    _, point, walls = lattice(name)
    index, brute = SegmentIndex(walls), Brute(walls)
    for a, b in [(point(), point()) for _ in range(100)] + walls.tolist():
        if a != b:
            met = sorted(brute.along(a, b, 1))
            for min_t in None, 0:
                hit = index.raycast(a, b, min_t=min_t, max_t=1, through=True)
                first = next((i for t, i, _ in met if min_t is None or t > 0), None)
                assert (hit and hit.index) == first, (a, b, min_t)


def test_a_block_of_sweeps_with_few_and_many_walls_equals_single_calls():
    rng = np.random.default_rng(0)
    index = SegmentIndex(scenes.scene("town", 2000), layers=1 + np.arange(2000) % 2)
    centers = rng.choice(index.segments[:, 0], 600) + rng.normal(0, 0.5, (600, 2))
    motions = rng.normal(0, 1, (600, 2)) * rng.choice([1, 1, 20], (600, 1))
    radii, masks = rng.choice([0.05, 0.5, 2, 4], 600), rng.integers(1, 4, 600)
    centers[::50] = np.nan
    with np.errstate(invalid="ignore"):
        hits = index.sweep_many(centers, motions, radii, mask=masks)
    for row, (*step, mask) in enumerate(zip(centers, motions, radii, masks, strict=True)):
        hit = None if row % 50 == 0 else index.sweep(*step, mask=mask)
        assert hits.index[row] == (hit.index if hit else -1)
        assert not hit or (hits.t[row], *hits.point[row]) == (hit.t, *hit.point)


def test_pairs_of_walls_that_share_many_cells_are_listed_once():
    """The numbers of the walls on top differ by multiples of 256, and so share a cache's slot."""
    walls = np.arange(1100.0)[:, None, None] * (1, 0) + [(0, 1), (0.5, 2)]
    walls[::256] = [[(k, 0), (100 + k, 0)] for k in range(5)]
    verify_pairs(walls, None, Brute(walls).pairs())


@pytest.mark.parametrize("exponent", [-700, -400, 520, 1000])
def test_nearest_culls_at_any_scale(exponent):
    walls = scenes.scene("town", 5000)
    points = walls[::10, 0] + 0.25
    expected = SegmentIndex(walls).nearest_many(points)
    index, points = SegmentIndex(np.ldexp(walls, exponent)), np.ldexp(points, exponent)
    found = index.nearest_many(points)
    assert_same(arrays(found)[:1], arrays(expected)[:1])
    assert (found.distance == np.ldexp(expected.distance, exponent)).all()
    assert counted_work(lambda: index.nearest_many(points)) < 20_000 * len(points)
