"""`slide` and `bounce`: nothing passes a wall, sticks or jitters."""

import itertools
import math
import random

import numpy as np
import pytest

from segfast import Move, SegmentIndex

from support import scenes
from support.checks import plain, plain_rows
from support.moves import BruteMover, is_inside, steps
from support.questions import LAYERS, MASKS
from support.scenes import turned

SHORT = 2.0**-30
OFFSETS = pytest.mark.parametrize("offset", [0, 1e7])


def ring(points):
    return SegmentIndex.from_polylines([points], closed=True)


ROOM = ring([(0, 0), (10, 0), (10, 6), (0, 6)])


def wedge(degrees, angle, offset):
    """A closed room whose tip is at the offset, and opens along the angle."""
    x, y = 400 * math.cos(math.radians(degrees / 2)), 400 * math.sin(math.radians(degrees / 2))
    return ring(turned([(0, 0), (x, -y), (x + 400, -y), (x + 400, y), (x, y)], angle, offset))


def test_round_numbers_give_round_answers():
    assert ROOM.slide((5, 3), (1, 1), 1) == Move((6, 4), (1, 1), -1, None)
    assert ROOM.slide((5, 3), (10, 1), 1) == Move((9, 4), (0, 1), 1, (-1, 0))
    assert ROOM.slide((5, 3), (-20, 30), 1) == Move((1, 5), (0, 0), 3, (1, 0))
    assert ROOM.bounce((5, 3), (1, -4)) == Move((6, 1), (1, 4), 0, (0, 1))
    assert ROOM.bounce((5, 3), (1, -4), 1) == Move((6, 3), (1, 4), 0, (0, 1))


def test_a_shot_at_a_corner_comes_back():
    move = ROOM.bounce((5, 1), (10, 10))
    assert (move.position, move.motion) == ((5, 1), (-10, -10))


def test_after_its_last_bounce_it_stops_at_the_next_wall_already_turned():
    for count, x, heading in (0, 9, -1), (1, 1, 1), (2, 9, -1):
        move = ROOM.bounce((5, 3), (1000, 0), 1, max_bounces=count)
        assert (move.position, move.motion) == ((x, 3), (1000 * heading, 0))


@pytest.mark.parametrize("name", scenes.NAMES)
def test_a_body_that_starts_clear_ends_clear(name):
    rng, walls = random.Random(name), scenes.scene(name, 200)
    layers, mask = rng.choices(LAYERS, k=len(walls)), rng.choice(MASKS[:4])
    index, brute = SegmentIndex(walls, layers=layers), BruteMover(walls, layers)
    rows = list(steps(rng, walls, 30))
    for mover, size in ("slide", 1), ("bounce", 1), ("bounce", 0):
        asked = [(center, motion, radius * size) for center, motion, radius in rows]
        moves = [getattr(index, mover)(*row, mask=mask) for row in asked]
        for (center, motion, radius), move in zip(asked, moves, strict=True):
            assert np.isfinite([move.position, move.motion]).all()
            if brute.is_clear(center, radius, mask):
                assert brute.is_clear(move.position, radius, mask), (center, motion, radius)
        if asked:
            many = getattr(index, f"{mover}_many")(*zip(*asked, strict=True), mask=mask)
            assert plain_rows(many) == list(map(plain, moves))


@OFFSETS
@pytest.mark.parametrize("seed", range(4))
def test_nothing_leaves_a_jagged_room(seed, offset):
    """Half the steps are aimed at a joint, and some of the circles have no room at all."""
    rng = np.random.default_rng(seed)
    corners = scenes.unit_ring(40)[:, 0] * rng.uniform(2, 30, (40, 1)) + offset
    index, at = ring(corners), np.full((90, 2), float(offset))
    radii = np.repeat([0, 0.01, 1, 1.5, 8, 50], 15)
    for _ in range(40):
        motion = rng.normal(size=(90, 2)) * 10 ** rng.uniform(-3, 3, (90, 1))
        motion[::2] = (rng.choice(corners, 45) - at[::2]) * rng.choice([1, 2], (45, 1))
        at = index.bounce_many(at, motion, radii).position
        at[15:] = index.slide_many(at[15:], motion[15:], radii[15:]).position
        gaps = index.nearest_many(at).distance
        assert (gaps > 0).all() and (gaps[:60] >= radii[:60]).all()
    assert all(is_inside(p, index.segments) for p in at.tolist())


@OFFSETS
@pytest.mark.parametrize("seed", range(12))
def test_along_a_floor_of_many_pieces_it_keeps_its_speed(seed, offset):
    rng = np.random.default_rng(seed)
    angle, radius = rng.uniform(0, math.tau) * (seed > 0), rng.choice([0.3, 1, 16])
    joints = np.cumsum(rng.uniform(0.05, 2, 3000))
    floor = SegmentIndex.from_polylines([turned(np.outer(joints, (1, 0)), angle, offset)])
    along = turned((1, 0), angle)
    for speed, fall, count in (0.3, 0, 300), (0.3, 0.5, 300), (7, 30, 300), (2500, 1, 1):
        at = turned((joints[20], radius), angle, offset)
        for _ in range(count):
            move = floor.slide(at, turned((speed, -fall), angle), radius)
            assert (move.position - at) @ along == pytest.approx(speed, rel=1e-6)
            assert move.motion @ along == pytest.approx(speed, rel=1e-6)
            at = np.array(move.position)
        assert 0 <= floor.nearest(at).distance - radius < SHORT * max(*abs(at), speed, fall)


@OFFSETS
@pytest.mark.parametrize("degrees", [1, 5, 30, 60, 89, 90, 91, 120, 170, 179, 179.9])
def test_in_a_wedge_it_comes_to_rest(degrees, offset):
    rng = random.Random(degrees)
    for angle in 0, *(rng.uniform(0, math.tau) for _ in range(8)):
        index = wedge(degrees, angle, offset)
        lean = math.radians(90 - degrees / 2) * rng.uniform(-0.9, 0.9)  # still into both walls
        at, motion = turned((300, 0.5), angle, offset), turned((-2e4, 0), angle + lean)
        for _ in range(400):
            at, before = index.slide(at, motion, 1).position, tuple(at)
            if at == before:
                break
        tip = turned((1 / math.sin(math.radians(degrees / 2)), 0), angle, offset)
        assert math.dist(at, tip) < 4 * SHORT * max(2e4, offset)
        for share in 1, 1e-2, 1e-5:
            for _ in range(50):  # a shorter step can get nearer to the tip
                at = index.slide(at, motion * share, 1).position
            move = index.slide(at, motion * share, 1)
            assert (move.position, move.motion) == (at, (0, 0))
        assert math.dist(index.slide(at, turned((5, 0), angle), 1).position, at) == pytest.approx(5)


@OFFSETS
@pytest.mark.parametrize("radius", [0, 1])
@pytest.mark.parametrize("degrees", [1, 7, 45, 90, 135, 179])
def test_a_shot_at_the_tip_of_a_wedge_comes_back_at_its_speed(degrees, radius, offset):
    for angle in 0, 0.7, 2.9:
        index, start = wedge(degrees, angle, offset), turned((256, 0), angle, offset)
        move = Move(start, (offset - start) / 8, -1, None)
        for _ in range(60):
            move = index.bounce(move.position, move.motion, radius)
            assert math.hypot(*move.motion) == pytest.approx(32, rel=1e-9)
            if math.dist(move.position, (offset, offset)) > 256:
                break
        assert math.dist(move.position, (offset, offset)) > 256
        assert is_inside(move.position, index.segments)


@pytest.mark.parametrize("offset", [0, 2**23])
@pytest.mark.parametrize("way", [(5, 0), (0, -5), (3, 4), (-4, 3)])
def test_a_corridor_exactly_as_wide_as_the_circle(way, offset):
    along, across = np.array(way), np.array([-way[1], way[0]])
    sides = [[k * along + side * across + offset for k in range(-2, 60, 3)] for side in (1, -1)]
    index, at, rng = SegmentIndex.from_polylines(sides), (offset, offset), random.Random(0)
    for _ in range(50):
        ahead = rng.uniform(0.01, 1)
        move = index.slide(at, ahead * along + rng.choice([0, rng.uniform(-2, 2)]) * across, 5)
        assert np.subtract(move.position, at) == pytest.approx(ahead * along, abs=1e-3)
        at = move.position
        assert index.nearest(at).distance == 5


@pytest.mark.parametrize("x", [0, 0.01, -0.2, 0.45])
def test_it_finds_a_doorway_exactly_as_wide(x):
    index = SegmentIndex.from_polylines(
        [[(-9, 0), (-0.5, 0), (-0.5, 9)], [(9, 0), (0.5, 0), (0.5, 9)]]
    )
    at = x, -1
    for _ in range(100):
        at = index.slide(at, (0, 0.1), 0.5).position
    assert at[0] == 0 and at[1] > 5


def test_it_rolls_round_a_loose_end():
    index, at = SegmentIndex([[(0, 0), (0, 5)]]), (0.3, -2)
    for _ in range(100):
        at = index.slide(at, (0, 0.1), 1).position
        assert index.nearest(at).distance >= 1
    assert 1 <= at[0] < 1.1 and at[1] > 6


def test_an_overlapping_circle_is_pushed_out():
    assert ROOM.slide((5, 0.25), (0, 0), 1) == Move((5, 1), (0, 0), 0, (0, 1))
    assert ROOM.slide((0.5, 0.25), (1, 0), 1).position == (2, 1)
    assert ROOM.bounce((5, 0), (0, 1), 1).position == (5, 2)  # by the side it is heading for
    assert ROOM.slide((5, 0), (0, -1), 1).position == (5, -2)


@OFFSETS
@pytest.mark.parametrize("degrees", [40, 60, 90, 150])
def test_it_is_pushed_out_of_a_wedge(degrees, offset):
    index = wedge(degrees, 0.4, offset)
    at = index.slide(turned((0.5, 0.001), 0.4, offset), (0, 0), 1).position
    assert 1 <= index.nearest(at).distance < 1.001 and is_inside(at, index.segments)


@pytest.mark.parametrize("angle", [0, 0.3])
def test_a_circle_wider_than_its_corridor_moves_along_the_middle(angle):
    index, at = ring(turned([(0, -1), (99, -1), (99, 1), (0, 1)], angle)), turned((9, 0.5), angle)
    for _ in range(50):
        at = index.slide(at, turned((1, 0.5), angle), 3).position
    assert at == pytest.approx(turned((59, 0), angle), abs=2**-16)


@pytest.mark.parametrize("rise", [1, 1e-9, 1e-30])
@pytest.mark.parametrize("side", [1, -1])
def test_a_point_on_a_wall_leaves_by_the_side_that_it_is_heading_for(side, rise):
    move = SegmentIndex([[(0, 7), (9, 7)]]).bounce((2, 7), (3, side * rise))
    assert move.position == pytest.approx((5, 7 + side * rise))
    assert (move.position[1] - 7) * side > 0 and move.motion == (3, side * rise)


def test_a_point_in_a_corner_leaves_into_the_room():
    assert ROOM.bounce((0, 0), (2, 1)) == Move((2, 1), (2, 1), -1, None)


@pytest.mark.parametrize("corner", [(0, 0), (2, 20), (1e7, -1e7)])
def test_a_point_on_a_joint_leaves_between_the_walls_that_it_is_heading_between(corner):
    rng = random.Random(5)
    for _ in range(300):
        start, width = rng.uniform(0, math.tau), 10 ** rng.uniform(-2.5, 0.4)
        ends = [turned((20, 0), angle, corner) for angle in (start, start + width)]
        index, lean = ring([corner, *ends]), width * 10 ** rng.uniform(-5, -1)
        motion = turned((1, 0), start + rng.choice([lean, width - lean]))
        if is_inside(corner + motion, index.segments):
            move = index.bounce(corner, motion)
            assert move.position == tuple(corner + motion) and move.index == -1


def test_a_point_runs_along_a_doubled_wall_on_the_left_of_the_first():
    for walls, side in ([(0, 0, 9, 0), (9, 0, 0, 0)], 1), ([(9, 0, 0, 0), (0, 0, 9, 0)], -1):
        for dx in 1, -1:
            x, y = SegmentIndex(walls).bounce((5, 0), (dx, 0)).position
            assert x == pytest.approx(5 + dx) and 0 < y * side < 1e-9


def test_a_point_leaves_a_wall_through_the_origin():
    assert ROOM.bounce((0, 0), (5, 0.1)).position == (5, 0.1)
    assert ROOM.bounce((0, 0), (1, 0)).position == pytest.approx((1, 0))
    assert SegmentIndex([[(-8, 12), (8, -12)]]).bounce((0, 0), (-3.9, 6)).position == (-3.9, 6)


@pytest.mark.parametrize(
    "floor", [[[(-5, 0), (5, 0)]], [[(0, 0), (-5, 0)], [(5, 0), (0, 0)]]], ids=["whole", "parted"]
)
def test_a_shot_at_a_joint_does_not_feel_the_walls_behind_it(floor):
    behind = [[(0, 0), (0, -5)], [(3, -1), (0, 0)], [(0, 0), (-2, -2)]]
    for walls in itertools.permutations(floor + behind):
        for x in -1, 0, 1:
            move = SegmentIndex(walls).bounce((x, 1), (-2 * x, -2))
            assert (move.position, move.motion) == ((-x, 1), (-2 * x, 2))
            assert walls[move.index] in floor


@pytest.mark.parametrize("half", [0.3, 0.7, 0.9, 0.99])
def test_it_is_pushed_only_a_short_way_out_of_a_doorway(half):
    index = SegmentIndex([[(-9, 0), (-half, 0)], [(half, 0), (9, 0)]])
    starts = np.random.default_rng(0).normal(size=(500, 2)) * (0.05, 0.01)
    starts[:20] = np.outer(np.linspace(-0.1, 0.1, 20), (1, 0))
    at = index.slide_many(starts, (0, 0), 1).position
    assert (index.nearest_many(at).distance >= 1).all()
    assert np.hypot(*(at - starts).T).max() < 1.5


def test_it_is_pushed_out_from_between_short_walls():
    short = SegmentIndex([[(-1, 0.9), (1, 0.92)], [(-1, -0.9), (1, -0.92)]])
    ends = SegmentIndex([[(0, -1), (-1, -2)], [(3, 3), (1, 0)], [(3, 3), (0, 0)]])
    for index, start in (short, (0, 0)), (ends, (0.25, -0.75)):
        at = index.slide(start, (0, 0), 1).position
        assert index.nearest(at).distance >= 1 and math.dist(at, start) < 2


@pytest.mark.parametrize("radius", [1, 2])
def test_with_no_room_to_bounce_it_goes_on_down_the_corridor(radius):
    index = SegmentIndex([[(0, -1), (100, -1)], [(0, 1), (100, 1)]])
    move = index.bounce((5, 0), (1, 0.25), radius)
    assert move.position == pytest.approx((6, 0), abs=2**-16)
    assert np.abs(move.motion) == pytest.approx((1, 0.25))


@pytest.mark.parametrize("size", [0, 5e-324, 1e-300, 1e300])
def test_steps_of_no_size_and_of_any(size):
    index = ring(turned(ROOM.segments[:, 0], 0.3))
    start, motion = tuple(turned((5, 3), 0.3).tolist()), (size, size)
    for move in index.slide(start, motion, 1), index.bounce(start, motion):
        assert is_inside(move.position, index.segments)
        assert (move == Move(start, motion, -1, None)) == (size < 1)
    if size > 1:
        assert index.slide(start, motion, 1).position == pytest.approx(turned((9, 5), 0.3))


def test_it_slides_round_a_bowl_of_many_walls_in_one_step():
    move = SegmentIndex(scenes.unit_ring(20_000) * 100).slide((98, 0), (0, -1e5), 1)
    assert move.position == pytest.approx((0, -99), abs=0.02)


def test_masks_and_an_empty_index():
    ghost = Move((25, 3), (20, 0), -1, None)
    assert ROOM.slide((5, 3), (20, 0), 1, mask=2) == ROOM.bounce((5, 3), (20, 0), mask=2) == ghost
    assert SegmentIndex([]).slide((5, 3), (20, 0), 1) == ghost
    assert SegmentIndex([]).sweep((5, 3), (20, 0), 1) is None
    assert ROOM.slide_many([], [], 1).position.shape == (0, 2)
    assert ROOM.bounce_many((5, 3), (20, 0), mask=[1, 2]).hit.tolist() == [True, False]


@pytest.mark.parametrize("count", [-1, 10**6 + 1, 2**64, 1.5, "1", None, [1, 2]])
def test_bad_max_bounces(count):
    for bounce in ROOM.bounce, ROOM.bounce_many:
        with pytest.raises(ValueError if type(count) is int else TypeError, match="max_bounces"):
            bounce((5, 3), (1, 1), max_bounces=count)


def test_a_radius_of_zero_is_for_bounce_alone():
    for mover in ROOM.sweep, ROOM.slide:
        with pytest.raises(ValueError, match="radius must be positive"):
            mover((5, 3), (1, 1), 0)


def test_a_circle_slides_to_the_very_bottom_of_a_nearly_flat_wedge():
    wedge = SegmentIndex([(-8, 2.0**-17, 0, 0), (0, 0, 8, 2.0**-17)])
    move = wedge.slide((2.0**-22, 0.5 + 2.0**-40), (0, -1), 0.5)
    assert move.position == (6.2341624917916505e-19, 0.5000000000006821)
