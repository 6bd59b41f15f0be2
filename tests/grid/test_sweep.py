"""`sweep` and `line_of_sight` with a radius equal brute force, on every SIMD level."""

import functools
import pickle
import random

import pytest

from segfast import Hit, SegmentIndex

from support import scenes
from support.families import finite
from support.moves import BruteMover, steps
from support.questions import LAYERS, MASKS, verify
from support.simd import other_levels

FLOOR = [[(-4, 0), (0, 0)], [(0, 0), (4, 0)]]
LEANING = [[(0.9999999403953552, -1.0), (1.0, 0.9999999403953552)]]


@functools.cache
def job(name):
    rng, walls = random.Random(name), scenes.scene(name, 300)
    layers = rng.choices(LAYERS, k=len(walls))
    brute, sweeps, sights = BruteMover(walls, layers), [], []
    for center, motion, radius in steps(rng, walls, 60):
        mask, end = rng.choice(MASKS), finite(c + m for c, m in zip(center, motion, strict=True))
        arguments = center, motion, radius
        sweeps.append((arguments, {"mask": mask}, brute.sweep(*arguments, mask)))
        for a, b in (center, end), scenes.span(rng, walls):
            clear = brute.has_passage(a, b, radius, mask)
            sights.append(((a, b), {"radius": radius, "mask": mask}, clear))
    groups = {("sweep",): sweeps, ("line_of_sight",): sights}
    return walls, layers, {key: group for key, group in groups.items() if group}


@pytest.mark.parametrize("name", scenes.NAMES)
def test_against_brute_force(name):
    verify(*job(name))


def test_the_questions_are_of_every_kind():
    hits = [row[2] for name in scenes.LAYOUTS for row in job(name)[2]["sweep",]]
    kinds = [hit and (hit[1] == 0, hit[2] in (0, 1)) for hit in hits]
    assert len(set(kinds)) == 5 and min(map(kinds.count, set(kinds))) >= 10


REPLAY = """
import pathlib, pickle, sys
from support import questions
jobs = pickle.loads(pathlib.Path(sys.argv[1]).read_bytes())
for job in jobs:
    questions.verify(*job)
print(len(jobs))
"""


@other_levels
def test_other_simd_levels(level, run_python, tmp_path):
    path = tmp_path / "answers.pickle"
    path.write_bytes(pickle.dumps([job(name) for name in scenes.NAMES]))
    assert int(run_python("-c", REPLAY, path, SEGFAST_SIMD=level)) == len(scenes.NAMES)


def box(x0, y0, x1, y1):
    return SegmentIndex.from_polylines([[(x0, y0), (x1, y0), (x1, y1), (x0, y1)]], closed=True)


@pytest.mark.parametrize(
    ("walls", "center", "motion", "radius", "expected"),
    [
        (LEANING, (0, 0), (1, 0), 0.5, (0, 0.4999999701976783)),
        (LEANING, (0, 0), (0, 1), 0.5, None),
        (box(640, 188, 1129, 189), (380, 241), (624, -104), 1, (2, 0.49038461538461536)),
        (box(73, 286, 743, 287), (894, 328), (-509, -111), 1, (2, 0.36036036036036034)),
        (box(2, 2, -2, -2), (8.5, 1), (-20, 0), 0.1, (3, 0.32)),
        (box(11, 5, 12, 6), (0, 0), (0, 6.925217010693246e-42), 0.375, None),
        (FLOOR, (-1, 0.5), (2, 0), 0.5, None),
        (FLOOR, (-1, 0.5), (0, 1), 0.5, None),
        ([[(0.5, 0), (4, 0)]], (0, 0), (1, 0), 1, (0, 0.0)),
    ],
)
def test_steps_that_were_reported_against_other_engines(walls, center, motion, radius, expected):
    hit = SegmentIndex(walls).sweep(center, motion, radius)
    assert (hit and (hit.index, hit.t)) == expected


def test_what_blocks():
    sweep = SegmentIndex(FLOOR).sweep
    assert sweep((0, 3), (0, -2), 1) == Hit(0, 1, 1, (0, 0), (0, 1))  # it arrives touching
    assert sweep((7, 4), (-3, -4), 2.5) == Hit(1, 0.5, 1, (4, 0), (0.6, 0.8))
    assert sweep((5, 3), (0, -6), 1) is None  # a graze
    assert sweep((1, 0.5), (0, 1), 1) is sweep((1, 0.5), (0, 0), 1) is None
    assert sweep((1, 0), (0, -1), 1) is None  # from a centre on the wall, the distance only grows


def test_a_radius_of_zero_is_plain_sight():
    index = SegmentIndex(FLOOR)
    clear = index.line_of_sight_many((1, 2), [[(1, 0)], [(1, -1)], [(1, 1)]], radius=[0, 1, 1.5])
    assert clear.tolist() == [[True, False, False], [False, False, False], [True, True, False]]
