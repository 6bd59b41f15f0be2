"""Each arithmetic is reached by the input that it is for, and gives the oracle's answer there."""

import math
import random

import numpy as np
import pytest

from segfast import batch
from segfast._batch import run

from support.checks import check
from support.workloads import PLAIN, Variant, solve

TIERS = "filter", "grid", "fine", "proven", "exact"


@pytest.fixture
def jobs(monkeypatch):
    """Every batch job made during the test."""
    made, make = [], run.Job
    monkeypatch.setattr(run, "Job", lambda *arguments: made.append(make(*arguments)) or made[-1])
    return made


def last_tier(job):
    rows = [*job.tally["swept"], job.tally["exact"]]
    return [name for name, count in zip(TIERS, rows, strict=True) if count][-1]


@pytest.mark.parametrize(
    ("name", "row", "tier"),
    [
        ("orient", [(0.1, 0.2), (4.3, 3.1), (0.7, 3.9)], "filter"),
        ("orient", [(64, 32), (192, 96), (128, 64)], "grid"),
        ("orient", [(0.1, 0.1), (0.7, 0.7), (0.3, math.nextafter(0.3, 1))], "fine"),
        ("orient", [(0.1, 0.1), (0.7, 0.7), (0.3, 0.3)], "exact"),
        ("orient", [(0, 0), (1e-200, 0), (0, 1e-200)], "exact"),
        ("orient", [(0, 0), (1e200, 1e200), (1e200, 2e200)], "exact"),
        ("intersection_point", [(0, 0), (1, 1), (5, 0), (6, 3)], "filter"),
        ("intersection_point", [(0.1, 0.2), (4.3, 3.1), (0.7, 3.9), (3.8, 0.3)], "fine"),
        ("intersection_point", [(-1, -1), (2, 2), (-1, 1), (3, -3)], "proven"),
        # The true x is halfway between two doubles.
        ("intersection_point", [(1, -0.1), (1 + 2**-52, 0.1), (0, 0), (3, 0)], "exact"),
    ],
)
def test_each_tier_is_reached(name, row, tier, jobs):
    variant = Variant(name, 2)
    check(variant, *solve(variant, [[tuple(map(float, point)) for point in row]]))
    assert {last_tier(job) for job in jobs} == {tier}


def test_ordinary_input_needs_no_exact_arithmetic(jobs):
    rng = np.random.default_rng(0)
    batch.intersection(*rng.uniform(-100, 100, (4, 100_000, 2)))
    batch.intersection(*rng.integers(0, 16, (4, 100_000, 2)))
    assert [job.tally["exact"] for job in jobs] == [0, 0]
    assert all(job.tally["swept"][2] > 10_000 for job in jobs)


@pytest.mark.parametrize("variant", PLAIN, ids=str)
def test_the_widest_numbers_fit_the_stack(variant, jobs):
    """The stack has 24,576 words, of which rounding borrows up to 3,000."""
    rng = random.Random(0)

    def number():
        return rng.choice([-1, 1]) * rng.uniform(1, 1.7) * rng.choice([1e308, 1e-310])

    def argument(name):
        scalar = name in ("tol", "radius", "max_t")
        return abs(number()) if scalar else [number() for _ in range(variant.dim)]

    with np.errstate(invalid="ignore"):  # most of the boxes are inside out
        for _ in range(200):
            variant.call(batch, [argument(name) for name in variant.arguments])
    assert 100 < max(job.tally["words"] for job in jobs) < 20_000
