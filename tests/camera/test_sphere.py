"""`bounding_sphere` has one right answer, bit for bit, which brute force in fractions finds."""

import itertools
import math
import random
import sys
from fractions import Fraction

import numpy as np
import pytest

from segfast.camera import bounding_sphere

HUGE, TINY = sys.float_info.max, math.ulp(0.0)


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def minus(a, b):
    return [Fraction(p) - Fraction(q) for p, q in zip(a, b, strict=True)]


def square_reach(center, points):
    return max(dot(v, v) for v in (minus(p, center) for p in points))


def circumcenter(first, *others):
    """Each point moves the centre square to the flat of those before it, until it is as far."""
    center, basis = [Fraction(c) for c in first], []
    for point in others:
        step = minus(point, first)
        for axis in basis:
            step = minus(step, [c * dot(step, axis) / dot(axis, axis) for c in axis])
        if not any(step):
            return center
        excess = square_reach(center, [point]) - square_reach(center, [first])
        center = [c + s * excess / (2 * dot(step, step)) for c, s in zip(center, step, strict=True)]
        basis.append(step)
    return center


def exact_center(points):
    sizes = range(1, len(points[0]) + 2)
    subsets = (s for size in sizes for s in itertools.combinations(set(points), size))
    return min((circumcenter(*s) for s in subsets), key=lambda c: square_reach(c, points))


def check_radius(center, radius, points):
    needed = square_reach(center, points)
    assert needed <= Fraction(radius) ** 2
    assert radius == 0 or Fraction(math.nextafter(radius, 0)) ** 2 < needed


def rounded_onto_a_sphere(rng, dim):
    vector = [rng.gauss(0, 1) for _ in range(dim)]
    return [c / math.hypot(*vector) for c in vector]


def exactly_on_a_sphere(rng, dim):
    return [c * rng.choice([-1, 1]) / 8 for c in rng.sample([1, 4, 7][:dim], dim)]


FAMILIES = {
    "uniform": lambda rng, dim: [rng.uniform(-1, 1) for _ in range(dim)],
    "lattice": lambda rng, dim: [rng.randint(-1, 1) for _ in range(dim)],
    "collinear": lambda rng, dim: np.array([1, 2, -4][:dim]) * rng.randint(-8, 8) / 32,
    "nearly collinear": lambda rng, dim: np.array([0.1, 0.7, -0.3][:dim]) * rng.random(),
    "coplanar": lambda rng, dim: [*rounded_onto_a_sphere(rng, dim - 1), 0.3],
    "cospherical": exactly_on_a_sphere,
    "nearly cospherical": rounded_onto_a_sphere,
    "mixed scales": lambda rng, dim: [rng.uniform(-1, 1) ** 75 for _ in range(dim)],
}
PLACES = [(1, 0), (1, 1e9), (1e-7, 1e9), (1e308, 0), (1e-300, 0), (20 * TINY, 0)]


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize(("size", "offset"), PLACES)
@pytest.mark.parametrize("family", FAMILIES)
def test_equals_brute_force(family, size, offset, dim):
    rng = random.Random(f"{family} {size} {offset}")
    for count in 2, 4, 6:
        rows = [FAMILIES[family](rng, dim) for _ in range(count)]
        points = [tuple(float(c) * size + offset for c in row) for row in rows]
        center, radius = bounding_sphere(points)
        assert center == tuple(map(float, exact_center(points)))
        check_radius(center, radius, points)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("family", FAMILIES)
def test_many_points_in_any_order(family, offset):
    rng = random.Random(family)
    points = [tuple(float(c) + offset for c in FAMILIES[family](rng, 3)) for _ in range(1500)]
    center, radius = bounding_sphere(points)
    check_radius(center, radius, points)
    assert bounding_sphere(np.array(sorted(points))) == (center, radius)
    assert bounding_sphere(iter(points[::-1] * 2)) == (center, radius)


@pytest.mark.parametrize("seed", range(5))
def test_four_points_among_many_that_are_barely_inside(seed):
    rng = random.Random(seed)
    corners = [(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]
    shell = ([c * math.sqrt(3) for c in rounded_onto_a_sphere(rng, 3)] for _ in range(2000))
    points = corners + [p for p in shell if square_reach((0, 0, 0), [p]) < 3]
    rng.shuffle(points)
    assert bounding_sphere(points) == ((0, 0, 0), math.nextafter(math.sqrt(3), 2))


def test_a_point_outside_by_less_than_any_float_arithmetic_sees():
    center, radius = bounding_sphere([(-1, 0), (1, 0), (2.0**-400, 1)])
    assert (center, radius) == ((0, 2.0**-801), math.nextafter(1, 2))


def test_the_ends_of_the_range():
    assert bounding_sphere([(HUGE, -TINY, 0.1)] * 3) == ((HUGE, -TINY, 0.1), 0)
    assert bounding_sphere([(-HUGE, 0), (HUGE, 0)]) == ((0, 0), HUGE)
    assert bounding_sphere([(HUGE, 0), (HUGE, 2 * TINY)]) == ((HUGE, TINY), TINY)
    assert repr(bounding_sphere([(-TINY, -0.0), (0, -0.0)])) == "((0.0, 0.0), 5e-324)"


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([], "points must not be empty"),
        ([(0, 0), (0, math.nan)], r"points\[1\] must be finite"),
        (np.array([(0, 0), (0, math.inf)]), "points must be finite, but row 1"),
        ([(0, 0), (0, 0, 0)], r"points\[1\] is 3D"),
        ([(-HUGE, -HUGE), (HUGE, HUGE)], "points need a radius past the range"),
    ],
)
def test_bad_points(points, message):
    with pytest.raises(ValueError, match=message):
        bounding_sphere(points)
