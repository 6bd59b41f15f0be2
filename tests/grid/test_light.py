"""The light's rim and sector are exact, and its cost follows what is seen."""

import decimal
import math
import random
from fractions import Fraction
from math import pi

import numpy as np
import pytest

from segfast import SegmentIndex

from support import oracle, scenes
from support.light import (
    assert_ring,
    assert_rounded,
    exact_polygon,
    lit_arcs,
    square,
    tidied,
    twice_the_area,
    vertices,
)

NOTHING = SegmentIndex([])
ROOM = scenes.loop([(0, 0), (5, 0), (5, 5), (0, 5)])


def area(polygon):
    return twice_the_area(vertices(polygon)) / 2


def rim(origin, reach, sides):
    if sides is None:
        return square(origin, reach)
    return origin + reach * NOTHING.visibility((0, 0), 1, sides=sides)


@pytest.mark.parametrize("sides", [3, 4, 5, 6, 7, 12, 60, 257, 1000])
def test_the_corners_are_the_nearest_doubles(sides):
    """Newton's method on z**sides = 1 takes each corner to the true one."""

    def times(z, w):
        return z[0] * w[0] - z[1] * w[1], z[0] * w[1] + z[1] * w[0]

    def power(z, n):
        half = power(times(z, z), n // 2) if n > 1 else (1, 0)
        return times(half, z) if n % 2 else half

    corners = vertices(NOTHING.visibility((0, 0), 1, sides=sides))
    assert np.allclose(corners, scenes.circle(sides), rtol=0, atol=1e-14)
    with decimal.localcontext() as context:
        context.prec = 60
        for corner in corners:
            z = tuple(map(decimal.Decimal, corner))
            for _ in range(2):
                real, imaginary = power(z, sides)
                z = times(z, (1 - (real - 1) / sides, -imaginary / sides))
            assert corner == tuple(float(round(part, 45)) for part in z)


def test_the_most_sides():
    polygon = NOTHING.visibility((3, 4), 2, sides=np.int32(65_536))
    assert np.allclose(polygon, np.add(scenes.circle(65_536, 2), (3, 4)), rtol=0, atol=1e-14)


def test_a_rim_that_rounding_makes_ragged_still_closes():
    origin, reach = (1.5, -1.5), 5 * 2.0**-52
    exact = exact_polygon(np.empty((0, 2, 2)), origin, rim(origin, reach, 64))
    assert_rounded(NOTHING.visibility(origin, reach, sides=64), exact)


@pytest.mark.parametrize("name", scenes.NAMES)
def test_a_round_light_is_exact(name):
    walls, rng = scenes.scene(name, 10), random.Random(name)
    for origin, reach in scenes.viewpoints(rng, walls, 2):
        if reach > 4 * math.ulp(max(map(abs, origin))):
            sides = rng.choice([3, 4, 5, 8])
            polygon = SegmentIndex(walls).visibility(origin, reach, sides=sides)
            assert_rounded(polygon, exact_polygon(walls, origin, rim(origin, reach, sides)))


def test_every_mix_of_facing_cone_sides_and_mask():
    outcomes = set()
    for seed in range(250):
        rng = random.Random(seed)
        walls = scenes.scene("lattice", 8, seed)
        origin = tuple((walls[0, 0] + rng.choice([0, 0.5]) * (walls[0, 1] - walls[0, 0])).tolist())
        walls[1] = origin, np.add(origin, (rng.randint(-2, 2), rng.randint(-2, 2)))
        layers = np.array([rng.choice([1, 1, 1, 2]) for _ in walls])
        facing = rng.choice([(x, y) for x in range(-2, 3) for y in range(-2, 3) if x or y])
        cone = rng.choice([None, (rng.randint(-4, 4) * pi / 4, rng.choice([0.5, pi / 2, pi, 6]))])
        reach, sides = rng.choice([1, 2.5, 9]), rng.choice([None, 3, 6])
        polygon = SegmentIndex(walls, layers=layers).visibility(
            origin, reach, cone=cone, sides=sides, facing=facing, mask=1
        )
        seen, corners = walls[layers == 1], rim(origin, reach, sides)
        arcs = lit_arcs(seen, origin, corners, cone, facing)
        outcomes.add(arcs if arcs is None else len(arcs))
        if arcs is None:
            assert_rounded(polygon, exact_polygon(seen, origin, corners))
            continue
        assert vertices(polygon)[0] == origin
        # A vertex that is needless before rounding may not be afterwards, so drop those first.
        rounded = [list(map(oracle.rounded_point, [arc[0], *tidied(arc)])) for arc in arcs]
        assert 2 * area(polygon) == sum(map(twice_the_area, rounded)), seed
        assert set(vertices(polygon)) <= {origin}.union(*rounded), seed
    assert outcomes == {None, 0, 1, 2}


def test_a_viewer_in_the_corner_sees_just_the_room():
    """Reported as Scrawk/CGALDotNet#20."""
    index = SegmentIndex(ROOM)
    assert index.visibility((0, 0), 100, facing=(1, 1)).tolist() == ROOM[:, 0].tolist()
    assert area(index.visibility((0, 0), 100, facing=(-1, 1))) == 30_000
    assert area(index.visibility((0, 0), 100)) == 30_025


def test_a_viewer_on_a_corner_of_a_notch():
    """Reported as CGAL/cgal#6995."""
    room = scenes.loop([(0, 0), (4, 0), (4, 2), (3, 2), (3, 1), (2, 1), (2, 2), (0, 2)])
    polygon = SegmentIndex(room).visibility((3, 2), 100, facing=(1, -1))
    assert vertices(polygon) == [(3, 2), (3, 0), (4, 0), (4, 2)]


@pytest.mark.parametrize(
    ("facing", "top"),
    [((3, 1), 1), ((-3, -1), -1), ((3, math.nextafter(1, 0)), -1), ((1.5e-323, 5e-324), 1)],
)
def test_facing_along_a_wall_lights_its_left(facing, top):
    polygon = SegmentIndex([(-3, -1, 6, 2)]).visibility((0, 0), 3, facing=facing)
    assert_ring(polygon * top + 0.0, [(0, 0), (3, 1), (3, 3), (-3, 3), (-3, -1)])


def test_what_parts_nothing_leaves_the_light_whole():
    index = SegmentIndex([(0, 0, 1, 1), (2, 2, 0, 0), (0, 0, 0, 0), (-1, 1e-12, 1, 1e-12)])
    for cone in None, (pi / 4, 1):
        whole = index.visibility((0, 0), 3, cone=cone).tolist()
        for facing in (1, 1), (-1, -1), (0, 1):
            assert index.visibility((0, 0), 3, cone=cone, facing=facing).tolist() == whole


def test_a_cone_that_the_sector_misses_or_cuts_in_two():
    index = SegmentIndex(ROOM)
    assert index.visibility((0, 0), 9, cone=(pi, 1), facing=(1, 1)).tolist() == [[0, 0]] * 3
    away = 5 * pi / 4, 2 * pi - 2 * (pi / 4 - math.atan(0.2))
    polygon = index.visibility((0, 0), 9, cone=away, facing=(1, 1))
    assert_ring(polygon.round(12), [(0, 0), (1, 5), (0, 5), (0, 0), (5, 0), (5, 1)])


def test_the_sector_is_found_among_many_walls():
    spokes = scenes.circle(2000)
    walls = np.concatenate([np.stack([0 * spokes, spokes], axis=1), scenes.loop(spokes)])
    index = SegmentIndex(np.concatenate([walls, scenes.scene("town", 500) + 50]))
    for k in range(1, 2000, 97):
        polygon = index.visibility((0, 0), 9, facing=spokes[k - 1] + spokes[k])
        assert polygon.tolist() == [[0, 0], *spokes[k - 1 : k + 1].tolist()]


def fence(n):
    """Long walls, of which each shows only its foot."""
    walls = np.array([(i, 0, i, n) for i in range(n)], float).reshape(-1, 2, 2)
    return walls, (n / 2 + 0.3, -n / 10), 2 * n


def test_the_fence_is_exact():
    walls, origin, reach = fence(2000)
    x, y = oracle.exact(origin)[0]
    lit = set(vertices(SegmentIndex(walls).visibility(origin, reach)))
    for i in range(1, 1999):
        behind = i + (1 if i > x else -1)
        assert {(i, 0), (behind, float(y - y * Fraction(behind - x, i - x)))} <= lit
    assert len(lit) == 2 * 2000 + 6


@pytest.mark.parametrize("seed", range(4))
def test_a_long_view_is_its_narrow_cones_together(seed):
    """Walls wait before they join a long view. In a narrow cone they join at once."""
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, pi / 2, (3000, 1)) + rng.normal(0, 0.004, (3000, 2))
    walls = np.stack([np.cos(angles), np.sin(angles)], axis=2) * rng.uniform(9, 9.5, (3000, 2, 1))
    walls = (walls * 2 ** (8 + 4 * seed)).round() / 2 ** (8 + 4 * seed)  # some ends coincide
    index = SegmentIndex(np.concatenate([walls, walls[::7, ::-1]]))
    whole = index.visibility((0, 0), 20, cone=(0.75, 1.25))
    cones = [index.visibility((0, 0), 20, cone=((k + 0.5) / 256, 2**-8)) for k in range(32, 352)]
    assert len(whole) > 600 and max(map(len, cones)) < 64
    assert set(vertices(whole[2:-1])) == {p for cone in cones for p in vertices(cone[2:-1])}


def test_a_long_fence():
    walls, origin, reach = fence(50_000)
    assert len(SegmentIndex(walls).visibility(origin, reach)) == 2 * len(walls) + 6


def test_long_walls_that_share_cells_and_slots_are_all_laid():
    """Each is a tangent of one circle, and so gives one side of the light."""
    touch = np.random.default_rng(0).permutation(scenes.circle(6000))
    along = touch[:, ::-1] * (-3, 3)
    polygon = SegmentIndex(np.stack([touch - along, touch + along], axis=1)).visibility((0, 0), 9)
    assert len(polygon) == len(touch)
    assert np.allclose(np.hypot(*polygon.T), 1 / math.cos(pi / len(touch)), rtol=0, atol=1e-12)
