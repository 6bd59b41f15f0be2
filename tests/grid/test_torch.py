"""With `facing`, a wall within rounding of a light's origin passes through it."""

import math
import random

import numpy as np
import pytest

import segfast
from segfast import SegmentIndex

from support import oracle, scenes
from support.light import lit_arcs, square, tidied, twice_the_area, vertices
from support.scenes import turned

OFFSETS = pytest.mark.parametrize("offset", [0, 1e3, 1e7])
BOX = scenes.loop([(0, 0), (10, 0), (10, 6), (0, 6)])
# Three rooms side by side, whose partitions stand on the long walls. Another room lies below.
PARTITIONS = [[(3, 0), (3, 6)], [(7, 6), (7, 0)], [(4, 0), (4, -5)], [(6, -5), (6, 0)]]


def area(polygon):
    return float(twice_the_area(vertices(polygon)) / 2)


@OFFSETS
def test_a_torch_computed_on_a_slanted_wall_lights_the_side_that_it_faces(offset):
    rng, sides = random.Random(offset), set()
    for _ in range(100):
        walls = turned(BOX, rng.uniform(0, math.tau), offset)
        index, (a, b) = SegmentIndex(walls), rng.choice(walls)
        lamp, aim = walls.mean(axis=(0, 1)), a + rng.random() * (b - a)
        hit = index.raycast(lamp, aim - lamp)
        for p in (
            aim,
            hit.point,
            lamp + hit.t * (aim - lamp),
            segfast.closest_point(lamp, a, b).point,
        ):
            sides.add(oracle.orient(a, b, p))
            light = index.visibility(p, 100, facing=hit.normal)
            assert vertices(light)[0] == tuple(p)
            assert set(vertices(light[1:])) == set(vertices(walls[:, 0]))
            outside = index.visibility(p, 100, facing=np.negative(hit.normal))
            assert area(outside) == pytest.approx(20_000, rel=1e-3)
    assert sides >= {1, -1}


@OFFSETS
def test_it_is_the_exact_light_of_the_walls_bent_through_the_origin(offset):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        walls = rng.uniform(0, 9, (7, 2, 2)) + offset
        if seed % 2:
            origin, count = tuple(walls[0, 0] + rng.random() * (walls[0, 1] - walls[0, 0])), 1
        else:  # at a crossing, with a third wall that ends a rounding away
            walls[1] = walls[0].mean(axis=0) + np.outer((1, -0.7), rng.normal(size=2))
            origin, count = tuple(walls[0].mean(axis=0)), 2
        bent = [(origin, end) for end in walls[:count].reshape(-1, 2)]
        if count == 2:
            walls[2, 0], count = np.nextafter(origin, rng.choice([-1, 1e9], 2)), 3
            bent.append((origin, walls[2, 1]))
        facing = tuple(rng.normal(size=2))
        (arc,) = lit_arcs(
            np.array([*bent, *walls[count:]]), origin, square(origin, 9), None, facing
        )
        expected = list(map(oracle.rounded_point, [arc[0], *tidied(arc)]))
        light = vertices(SegmentIndex(walls).visibility(origin, 9, facing=facing))
        assert light[0] == origin and set(light) <= set(expected), seed
        assert twice_the_area(light) == twice_the_area(expected), seed


@OFFSETS
@pytest.mark.parametrize("pieces", [1, 9])
@pytest.mark.parametrize("cone", [False, True])
def test_no_sliver_passes_under_the_foot_of_a_partition(cone, pieces, offset):
    rng = random.Random(pieces)
    joints = np.outer(np.linspace(0, 10, pieces + 1), (1, 0))
    plan = np.concatenate([np.stack([joints[:-1], joints[1:]], axis=1), BOX[1:], PARTITIONS])
    for degrees in range(1, 360, 2):
        angle = math.radians(degrees)
        index = SegmentIndex(turned(plan, angle, offset))
        x = rng.choice([rng.uniform(3, 7), 3, 4, joints[pieces // 2, 0] or 5])
        light = index.visibility(
            turned((x, 0), angle, offset),
            50,
            facing=turned((1, 2), angle),
            cone=(angle + math.pi / 2, 4) if cone else None,
        )
        assert area(light) == pytest.approx(24), (degrees, x)
        assert np.abs(turned(light - offset, -angle) - (5, 3)).max(axis=0) == pytest.approx((2, 3))


@OFFSETS
def test_a_torch_a_rounding_from_a_corner_is_in_that_corner(offset):
    rng = np.random.default_rng(0)
    for _ in range(200):
        walls = turned(BOX, rng.uniform(0, math.tau), offset)
        corner = walls[rng.integers(4), 0]
        origin = corner + rng.integers(-9, 10, 2) * math.ulp(offset + 5)
        light = SegmentIndex(walls).visibility(origin, 50, facing=walls.mean(axis=(0, 1)) - corner)
        assert len(light) == 4 and area(light) == pytest.approx(60)


def test_outside_a_thin_wedge_it_lights_all_round():
    index = SegmentIndex([(0, 0, 9, 0), (0, 0, 9, -1e-14), (5, -1e-13, 5, -1)])
    assert area(index.visibility((0, 0), 8, facing=(-1, 0))) == pytest.approx(256 - 3.9)


def test_the_tolerance_is_a_share_of_the_largest_coordinate_of_the_wall():
    index, edge = SegmentIndex([(-16, 0, 8, 0)]), 16 * 2.0**-44
    assert index.visibility((0, -edge), 1, facing=(0, 1))[:, 1].max() > 0.9
    assert index.visibility((0, -math.nextafter(edge, 1)), 1, facing=(0, 1))[:, 1].max() == 0
    assert index.visibility((0, -edge), 1)[:, 1].max() == 0
    assert area(index.visibility((0, -edge), 1, facing=(0, 1), mask=0)) == 4


def test_a_vast_floor_does_not_hold_a_lamp_that_is_well_above_it():
    index = SegmentIndex([(-1e18, 0, 1e18, 0)])
    assert area(index.visibility((0, 5), 10, facing=(0, -1))) == 20 * 15


def test_a_wall_is_found_from_the_next_cell_and_among_strays():
    town = scenes.scene("town", 500)
    a, b = np.array([(-1e6, 900.1), (1e6, 2000.3)]) + town.max()
    index, rng = SegmentIndex([*town, (a, b)]), random.Random(0)
    for start, end in [(a, b)] * 20 + rng.choices(list(town), k=200):
        (dx, dy), p = end - start, start + rng.uniform(0.2, 0.8) * (end - start)
        left = np.array([-dy, dx]) / math.hypot(dx, dy)
        light = index.visibility(p - 2.0**-45 * np.abs(p).max() * left, 0.01, facing=left)
        assert area(light) > 0 and ((light - p) @ left).min() > -1e-7
