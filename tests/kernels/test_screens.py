"""The shortcuts ahead of the formulas, on numbers at the edges of their arguments."""

import random

import numpy as np
import pytest

from segfast import batch

from support.checks import check, columns
from support.families import MAX, TINIEST, nudge
from support.workloads import Variant, solve

EDGES = [
    0.0,
    TINIEST,
    3 * TINIEST,
    5e-309,
    6e-309,
    1e-300,
    1e-160,
    0.1,
    0.3,
    1,
    3,
    1e154,
    4e307,
    MAX,
]


def point(rng, dim, numbers):
    return tuple(rng.choice([-1.0, 1.0]) * rng.choice(numbers) for _ in range(dim))


@pytest.mark.parametrize("name", ["intersects", "intersection_point"])
def test_segments(name):
    rng, variant = random.Random(1), Variant(name, 2)
    palettes = [rng.sample(EDGES, 3) for _ in range(3000)]
    check(variant, *solve(variant, [[point(rng, 2, p) for _ in range(4)] for p in palettes]))


@pytest.mark.parametrize("dim", [2, 3])
def test_one_ray_against_many_boxes(dim):
    rng, variant = random.Random(dim), Variant("raycast_box", dim)
    for _ in range(200):
        numbers = rng.sample(EDGES, 4)
        origin, direction = point(rng, dim, numbers), point(rng, dim, numbers)
        rows = []
        for _ in range(20):
            # One corner is within rounding of the ray.
            t = rng.choice(numbers)
            near = [
                min(max(o + t * d, -1e308), 1e308) for o, d in zip(origin, direction, strict=True)
            ]
            corners = [nudge(x, rng.randint(-1, 1)) for x in near], point(rng, dim, numbers)
            lo, hi = (tuple(map(pick, *corners)) for pick in (min, max))
            rows.append([origin, direction, lo, hi, rng.choice([t, np.inf])])
        rows, answers = solve(variant, rows)
        if rows:
            check(variant, rows, answers)
            *_, lo, hi, limit = columns(rows)
            spans = batch.raycast_box(origin, direction, lo, hi, max_t=limit)
            assert [None if t != t else (t, u) for t, u in spans.tolist()] == answers
