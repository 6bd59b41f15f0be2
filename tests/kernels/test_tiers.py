"""Each arithmetic is reached by the input that it is for, and gives the oracle's answer there."""

import math
import random
from platform import machine
from types import SimpleNamespace

import numpy as np
import pytest

from segfast import batch, build_info
from segfast._calls.batch.loops import OPERATIONS

from support.checks import check
from support.workloads import Variant, solve

X86 = "x86_64", "AMD64"  # whose baseline has no fused multiply-add
TIERS = "filter", "grid", "fine", "proven", "search", "exact"
ROUNDS = "fine" if build_info()["simd"] != "baseline" or machine() not in X86 else "proven"


@pytest.fixture
def tallies(monkeypatch):
    """How many rows reached each tier, for every batch call made during the test."""
    made = []

    def counted(operation):
        def run(arguments, *rest):
            made.append(operation.tally(arguments))
            return operation.run(arguments, *rest)

        return SimpleNamespace(run=run)

    for name, operation in OPERATIONS.items():
        monkeypatch.setitem(OPERATIONS, name, counted(operation))
    return made


def last_tier(tally):
    return [name for name, count in zip(TIERS, tally["rows"], strict=True) if count][-1]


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
        ("intersection_point", [(0.1, 0.2), (4.3, 3.1), (0.7, 3.9), (3.8, 0.3)], "filter"),
        ("intersection_point", [(-1, -1), (2, 2), (-1, 1), (3, -3)], "filter"),
        ("intersection_point", [(0, 0), (4, 4), (1, 1), (5, 5)], "proven"),
        ("intersection", [(0.1, 0.2), (4.3, 3.1), (0.7, 3.9), (3.8, 0.3)], ROUNDS),
        ("intersection", [(-1, -1), (2, 2), (-1, 1), (3, -3)], "proven"),
        # The true x is halfway between two doubles.
        ("intersection_point", [(1, -0.1), (1 + 2**-52, 0.1), (0, 0), (3, 0)], "exact"),
    ],
)
def test_each_tier_is_reached(name, row, tier, tallies):
    variant = Variant(name, 2)
    check(variant, *solve(variant, [[tuple(map(float, point)) for point in row]]))
    assert {last_tier(tally) for tally in tallies} == {tier}


def test_ordinary_input_needs_no_exact_arithmetic(tallies):
    rng = np.random.default_rng(0)
    batch.intersection(*rng.uniform(-100, 100, (4, 100_000, 2)))
    batch.intersection(*rng.integers(0, 16, (4, 100_000, 2)))
    assert [tally["rows"][-1] for tally in tallies] == [0, 0]
    assert all(tally["rows"][TIERS.index(ROUNDS)] > 10_000 for tally in tallies)


def test_a_point_computed_on_its_segment_stays_in_the_vector_loops(tallies):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 10_000, 2))
    batch.closest_point(a + rng.random((10_000, 1)) * (b - a), a, b)
    has_fma = ROUNDS == "fine"
    assert (tallies[0]["rows"][-1] < 100) == has_fma


def test_tiers_that_settle_nothing_are_skipped_until_the_input_turns_easy(tallies):
    block, hard, easy = 256, [(0, 0), (1e-200, 0), (0, 1e-200)], [(0, 0), (1, 0), (0, 1)]
    for rows in [hard] * 100 * block, [hard] * 2 * block + [easy] * 100 * block:
        assert np.all(batch.orient(*np.array(rows).transpose(1, 0, 2)) == 1)
    assert max(tallies[0]["rows"][:-1]) <= 8 * block
    assert tallies[1]["rows"][-1] <= 4 * block


@pytest.mark.parametrize("dim", [2, 3])
def test_exact_arithmetic_outgrows_its_first_arenas(dim, tallies):
    """It starts with 16 KB of stack, and tries again with four times as much until all fits."""
    rng, variant = random.Random(0), Variant("closest_approach", dim)

    def number():
        return rng.choice([-1, 1]) * rng.uniform(1, 1.7) * rng.choice([1e308, 1e-310])

    rows = [[tuple(number() for _ in range(dim)) for _ in "abcd"] for _ in range(60)]
    check(variant, *solve(variant, rows))
    assert max(tally["most_bytes"] for tally in tallies) > 16_384 * 4 ** (dim - 2)
