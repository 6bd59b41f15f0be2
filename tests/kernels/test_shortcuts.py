"""The shortcuts for two segments, and the precise determinant, where their bounds are tightest."""

import random

import numpy as np
import pytest

import segfast
from segfast._calls.batch.loops import OPERATIONS

from support.checks import check, columns
from support.families import nudge
from support.workloads import Variant, solve

SEGMENT_CALLS = pytest.mark.parametrize("name", ["intersects", "intersection_point"])
SCALES = [0, 0, -1000, -530, -400, -360, -310, 260, 320, 450]  # about where products leave doubles


def scaled(points, exponent):
    return [tuple(x * 2.0**exponent for x in point) for point in points]


def rows_past_the_filter(key, rows):
    return sum(OPERATIONS[key].tally(tuple(columns(rows)))["rows"][1:])


def crossing_at_a_tie(rng):
    """They cross where one coordinate is halfway between two doubles, at any angle down to none.

    So an error that the bound missed would round it the wrong way half the time.
    """
    twice = 2 * rng.randrange(2**52, 2**52 + 2**50) + 1, 2 * rng.randrange(2 ** rng.randint(1, 52))
    r = [rng.randint(-(2**44), 2**44) >> rng.choice([0, 0, 20]) for _ in "xy"]
    turn = 2 ** rng.randint(0, 44)
    s = [x + rng.randint(-turn, turn) for x in r]
    points = []
    for x, y in r, s:
        for steps in -rng.choice([1, 3, 7]), rng.choice([5, 11, 13]):
            points.append(((twice[0] + steps * (2 * x + 1)) // 2, twice[1] // 2 + steps * y))
    return points if rng.random() < 0.5 else [point[::-1] for point in points]


def test_a_crossing_at_a_tie_is_rounded_to_even():
    rng, variant = random.Random(0), Variant("intersection_point", 2)
    rows = [scaled(crossing_at_a_tie(rng), rng.choice(SCALES)) for _ in range(3000)]
    check(variant, *solve(variant, rows))


def test_crossings_at_narrow_angles_and_of_unlike_sizes():
    rng, variant = random.Random(1), Variant("intersection_point", 2)

    def draw():
        def size():
            return rng.uniform(-1, 1) * 2.0 ** rng.choice([0, 0, rng.randint(-60, 20)])

        middle, r = (size(), size()), (size(), size())
        s = [x * (1 + size()) for x in r]
        ends = (r, -abs(size())), (r, abs(size())), (s, -abs(size())), (s, abs(size()))
        x, y = (2.0 ** rng.choice(SCALES) for _ in "xy")
        return [(x * (middle[0] + t * v[0]), y * (middle[1] + t * v[1])) for v, t in ends]

    check(variant, *solve(variant, [draw() for _ in range(3000)]))


@SEGMENT_CALLS
@pytest.mark.parametrize("exponent", sorted(set(SCALES)))
def test_numbers_that_only_look_round(name, exponent):
    """The guess reads only a, b and c, and in a batch only those of a block's first row."""
    rng, variant = random.Random(exponent), Variant(name, 2)

    def draw(bits, shift):
        a, r, d = ([rng.randint(-(2**bits), 2**bits) for _ in "xy"] for _ in range(3))
        a = [x << shift for x in a]
        b, on = ([x + k * dx for x, dx in zip(a, r, strict=True)] for k in (3, rng.randint(-1, 4)))
        beside = [x + rng.randint(-1, 1) for x in rng.choice([on, b])]
        hair = [nudge(float(x), rng.randint(-1, 1)) if x else 2.0**-70 for x in on]
        return scaled([a, b, rng.choice([d, on]), rng.choice([d, on, beside, hair])], exponent)

    rows = [draw(rng.randint(1, 30), rng.choice([0, 0, 22])) for _ in range(512)]
    rows[0] = rows[256] = scaled([(0, 0), (2, 2), (0, 2), (2, 0)], exponent)
    check(variant, *solve(variant, rows))


@SEGMENT_CALLS
def test_the_shortcuts_settle_ordinary_rows(name):
    rng, key = np.random.default_rng(0), f"{name} of segments"
    assert rows_past_the_filter(key, rng.uniform(-100, 100, (5000, 4, 2))) == 0
    # Only segments that share a part of one line are left, and only for their point.
    grid = rng.integers(0, 16, (5000, 4, 2))
    assert rows_past_the_filter(key, grid) <= (0 if name == "intersects" else 20)


@pytest.mark.parametrize(
    ("name", "dim"),
    [("closest_point", 2), ("closest_point", 3), ("factors", 2), ("intersection", 2)],
)
def test_a_point_computed_on_a_segment(name, dim):
    rng, variant = random.Random(dim), Variant(name, dim)

    def draw():
        a, b, d = (
            [rng.uniform(-1, 1) * 2.0 ** rng.choice([0, rng.randint(-70, 0)]) for _ in range(dim)]
            for _ in range(3)
        )
        t = rng.choice([0.5, 0.25, rng.random()])
        p = [x + t * (y - x) for x, y in zip(a, b, strict=True)]
        points = [p, a, b] if name == "closest_point" else rng.choice([[a, b, p, d], [p, d, a, b]])
        return scaled(points, rng.choice(SCALES) // 2)

    check(variant, *solve(variant, [draw() for _ in range(1500)]))


@pytest.mark.parametrize("dim", [2, 3])
def test_a_cross_product_that_cancels_twice_over(dim):
    """Whole steps along a line cancel in decimal, and so do the tiny parts beside them."""
    rng, variant = random.Random(dim), Variant("closest_point", dim, (("kind", "line"),))

    def draw():
        units = [1e-9, 2.0**-60 / 10, 2e-9][:dim]
        start, step = ([rng.randint(-3, 3) for _ in units] for _ in range(2))
        return [
            tuple((x + k * dx) * unit for x, dx, unit in zip(start, step, units, strict=True))
            for k in (rng.randint(2, 4), 0, 1)
        ]

    rows = [draw() for _ in range(3000)]
    if dim == 3:
        p = 5.000000000000001e-09, -2.602085213965211e-19, -6.000000000000001e-09
        a = 1e-09, 8.673617379884036e-20, 2e-09
        rows.append([p, a, (3.0000000000000004e-09, -a[1], -a[2])])
    check(variant, *solve(variant, rows))


def test_the_quick_entry_hands_on_what_it_does_not_know():
    a, b, c, d = (0.0, 0.0), (1.0, 1.0), (0.0, 4.0), (4.0, 0.0)
    assert segfast.intersection_point(a, b, c, d) is None
    assert segfast.intersection_point(a, b, c, d, first="ray") == (2.0, 2.0)
    assert segfast.intersection_point(a, (3, 3.0), c, d) == (2.0, 2.0)
    assert segfast.intersection_point(a, (3.0, 3), c, [4.0, 0.0]) == (2.0, 2.0)
    with pytest.raises(ValueError, match="d is a 3D point"):
        segfast.intersection_point(a, b, c, (4.0, 0.0, 0.0))
    with pytest.raises(ValueError, match="c must be finite"):
        segfast.intersection_point(a, b, (0.0, float("nan")), d)
    for arguments in (a, b, c), (a, b, c, d, "ray"):
        with pytest.raises(TypeError):
            segfast.intersection_point(*arguments)
