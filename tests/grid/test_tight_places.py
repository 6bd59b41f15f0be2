"""A body that starts over walls is pushed only a short way, comes to rest, and can still leave."""

import math
import random

import numpy as np
import pytest

from segfast import SegmentIndex

from support import oracle, scenes
from support.moves import BruteMover, is_inside
from support.scenes import turned

OFFSETS = pytest.mark.parametrize("offset", [0, 1e7])
MOVERS = pytest.mark.parametrize("mover", ["slide", "bounce"])
DOOR = scenes.loop([(0, 0), (8, 0), (8, 64), (0, 64)])
TEE = [[(0, 0), (10, 0)], [(3, 0), (3, 6)]]


def path_to_rest(index, start, motion, radius):
    """Slide until a step changes no bit, with no cycle. Nearly head-on, that takes many steps."""
    path = [tuple(start)]
    while (move := index.slide(path[-1], motion, radius)).position != path[-1]:
        assert move.position not in path[-16:] and len(path) < 5000, (start, motion, radius)
        path.append(move.position)
    assert move.motion == (0, 0)
    return path


def cramped(rng, offset):
    """Walls that cross in a closed box, often turned, and a start that is often on some of them."""
    inner = [[(rng.randint(0, 10), rng.randint(0, 10)) for _ in "ab"] for _ in range(8)]
    walls = [*inner, *scenes.loop([(0, 0), (10, 0), (10, 10), (0, 10)])]
    draw, angle = rng.choice([rng.randint, rng.uniform]), rng.choice([0, rng.uniform(0, 7)])
    return turned(walls, angle, offset), tuple(turned((draw(1, 9), draw(1, 9)), angle, offset))


def test_it_comes_to_rest_in_a_triangle_that_is_too_small():
    walls = scenes.loop([(4, 4), (20, 40), (24, 32)])
    path = path_to_rest(SegmentIndex(walls), (16, 25), (0, 2), 8)
    assert (np.diff(path, axis=0)[:, 1] > 0).all() and is_inside(path[-1], walls)


@OFFSETS
def test_it_comes_to_rest_in_any_triangle(offset):
    rng = np.random.default_rng(0)
    for _ in range(300):
        corners = turned([(0, 0), (rng.uniform(9, 40), 0), rng.uniform(4, 40, 2)], rng.random())
        start, walls = rng.dirichlet((2, 2, 2)) @ corners + offset, scenes.loop(corners + offset)
        motion = turned((4, 0), rng.uniform(0, math.tau))
        path = path_to_rest(SegmentIndex(walls), start, motion, rng.choice([4.0, 8.0, 30.0]))
        assert is_inside(path[-1], walls)


@OFFSETS
@pytest.mark.parametrize("radius", [4, 5, 16])
def test_it_comes_to_rest_inside_a_turned_door(radius, offset):
    rng = random.Random(radius)
    for degrees in range(1, 90):
        angle = math.radians(degrees)
        walls = turned(DOOR, angle, offset)
        index = SegmentIndex(walls)
        start = turned((rng.uniform(0.1, 7.9), rng.uniform(20, 44)), angle, offset)
        assert len(path_to_rest(index, start, (0, 0), radius)) == 2
        motion = turned((rng.uniform(-2, 2), rng.choice([-1, 1])), angle)
        path = path_to_rest(index, start, motion, radius)
        assert is_inside(path[-1], walls)
        if radius > 4:
            x, y = turned(np.subtract(path[1:], offset), -angle).T
            assert x == pytest.approx(4, abs=1e-3) and abs(y[-1] - 32) == pytest.approx(
                28, abs=0.01
            )
            assert np.abs(np.diff(y)).max() < 1.001


@MOVERS
def test_between_walls_that_part_slowly_it_goes_to_the_middle(mover):
    index = SegmentIndex([(-3000, 0, 3000, 0), (-3000, 27, 3000, 33)])
    assert getattr(index, mover)((0, 16), (0, 0), 16).position == pytest.approx((0, 15), abs=0.01)


@OFFSETS
@pytest.mark.parametrize("degrees", [0.01, 1, 10, 30, 38, 40, 60])
def test_a_push_along_a_wedge_is_at_most_four_radii(degrees, offset):
    rng, slope = random.Random(degrees), math.tan(math.radians(degrees / 2))
    for _ in range(60):
        angle, x = rng.uniform(0, math.tau), rng.uniform(0.01, 1) / slope
        ends = np.array([(9 / slope, 9), (9 / slope, -9)])
        index = SegmentIndex(turned([(0 * end, end) for end in ends], angle, offset))
        start = turned((x, rng.uniform(-1, 1) * x * slope), angle, offset)
        *_, end = path = path_to_rest(index, start, (0, 0), 1)
        assert len(path) <= 2 and math.dist(start, end) <= 4
        assert degrees < 39 or index.nearest(end).distance >= 1


@OFFSETS
@MOVERS
def test_among_crossing_walls_one_push_of_at_most_four_radii_is_all(mover, offset):
    rng, outcomes = random.Random(offset), set()
    for _ in range(400):
        (walls, start), radius = cramped(rng, offset), rng.choice([0.5, 1, 2, rng.uniform(0.3, 8)])
        move = getattr(SegmentIndex(walls), mover)
        end = move(start, (0, 0), radius).position
        assert (
            oracle.squared_distance(*oracle.exact(start, end)) <= oracle.rational(4 * radius) ** 2
        )
        assert move(end, (0, 0), radius).position == end
        outcomes.add(BruteMover(walls, [1] * len(walls)).is_clear(end, radius))
    assert outcomes == {True, False}


@OFFSETS
def test_among_crossing_walls_it_comes_to_rest_in_the_room_where_it_began(offset):
    rng = random.Random(offset)
    for _ in range(150):
        corners = scenes.circle(9, [rng.uniform(1, 8) for _ in range(9)]) + offset
        walls = np.concatenate([scenes.loop(corners), cramped(rng, offset)[0][:8] - 3])
        start = offset + rng.uniform(-0.5, 0.5), offset + rng.uniform(-0.5, 0.5)
        motion = turned((2, 0), rng.uniform(0, math.tau))
        path = path_to_rest(SegmentIndex(walls), start, motion, rng.uniform(1, 8))
        assert is_inside(path[-1], walls[:9])


@OFFSETS
@MOVERS
def test_it_keeps_its_speed_down_a_turned_corridor_that_is_too_narrow(mover, offset):
    rng = random.Random(offset)
    for _ in range(40):
        angle, half = rng.uniform(0, math.tau), rng.choice([1, 4, rng.uniform(0.5, 8)])
        sides = [[(x, y) for x in range(-50, 150, 7)] for y in (half, -half)]
        move = getattr(SegmentIndex.from_polylines(turned(sides, angle, offset)), mover)
        at, motion = turned((0, rng.uniform(-half, half)), angle, offset), (2, rng.uniform(-2, 2))
        radius = half * rng.choice([1.01, 2, 10])
        for _ in range(40):
            at = move(at, turned(motion, angle), radius).position
        assert turned(np.subtract(at, offset), -angle) == pytest.approx((80, 0), abs=0.1)


def test_it_has_its_full_size_again_once_it_has_left_a_wedge():
    index, at = SegmentIndex([(0, 0, 100, 9), (0, 0, 100, -9)]), (0.5, 0)
    for _ in range(20):
        at = index.slide(at, (1, 0), 1).position
    assert index.nearest(at).distance >= 1 and 20 < at[0] < 24
    assert index.nearest(index.slide(at, (-50, 0), 1).position).distance >= 1


@OFFSETS
@pytest.mark.parametrize(("mover", "radius"), [("slide", 0.5), ("bounce", 0.5), ("bounce", 0)])
def test_it_leaves_the_foot_of_a_turned_tee(mover, radius, offset):
    """Turning rounds the foot to a hair before or behind the bar. It stays on that side."""
    sides = set()
    for degrees in range(1, 90):
        angle = math.radians(degrees)
        bar, (foot, _) = walls = turned(TEE, angle, offset)
        index, side = SegmentIndex(walls), oracle.orient(*bar, foot)
        sides.add(side)
        for k in range(32):
            motion = turned((1, 0), k // 2 * math.tau / 16 + k % 2 * angle)
            end = getattr(index, mover)(foot, motion, radius).position
            gap = index.nearest(end).distance
            assert math.dist(foot, end) > 0.49 and gap >= radius and gap > 0, (degrees, k)
            assert side in (0, oracle.orient(*bar, end))
    assert sides >= {1, -1}
