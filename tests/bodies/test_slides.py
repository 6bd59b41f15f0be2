"""`slide` in a mesh: nothing passes a triangle, catches on a floor, sticks or jitters."""

import math
import random

import numpy as np
import pytest

from segfast import MeshIndex, Move

from support import body_scenes, solids
from support.bodies import ORIGIN, BruteBodies
from support.body_scenes import BODIES, box, extruded, funnel, placed, sheet, turn
from support.checks import plain, plain_rows
from support.families import FAMILIES
from support.questions import LAYERS, MASKS

SHORT = 2.0**-30
OFFSETS = pytest.mark.parametrize("offset", [0, 1e7])
each_body = pytest.mark.parametrize("axis", BODIES.values(), ids=BODIES)
ROOM = placed(box(ORIGIN, (10, 8, 6)))


def test_round_numbers_give_round_answers():
    def slide(motion, axis=None):
        move = ROOM.slide((5, 4, 3), motion, 1, axis=axis)
        return move.position, move.motion, move.normal

    assert ROOM.slide((5, 4, 3), (1, 1, 1), 1) == Move((6, 5, 4), (1, 1, 1), -1, None)
    assert slide((10, 1, -1)) == ((9, 5, 2), (0, 1, -1), (-1, 0, 0))
    assert slide((16, 1, -4)) == ((9, 5, 1), (0, 1, 0), (0, 0, 1))
    assert slide((-20, 30, 40)) == ((1, 7, 5), ORIGIN, (1, 0, 0))
    assert slide((1, 2, -7), axis=(0, 0, 1.5)) == ((6, 6, 2.5), (1, 2, 0), (0, 0, 1))
    assert slide((1, 1, -7), axis=(1, 0.5, 0)) == ((6, 5, 1), (1, 1, 0), (0, 0, 1))
    assert slide((-20, 30, 40), axis=(0.5, 1, -0.25))[:2] == ((1.5, 6, 4.75), ORIGIN)


@each_body
def test_it_rests_flush_however_it_lands(axis):
    rng, height = random.Random(0), 0.5 + abs(axis[2])
    for _ in range(100):
        start = rng.uniform(4, 6), rng.uniform(3, 5), rng.uniform(2, 4)
        motion = rng.uniform(-1, 1), rng.uniform(-1, 1), -rng.uniform(4, 50)
        assert ROOM.slide(start, motion, 0.5, axis=axis).position[2] == height


def check_clear_ends(mesh, steps, layers, mask):
    index, brute = MeshIndex(*mesh, layers=layers), BruteBodies(*mesh, layers)
    moves = [index.slide(*step[:3], axis=step[3], mask=mask) for step in steps]
    for step, move in zip(steps, moves, strict=True):
        center, _, radius, axis = step
        assert np.isfinite([move.position, move.motion]).all(), step
        if brute.is_clear(center, radius, axis, mask):
            assert brute.is_clear(move.position, radius, axis, mask), step
            assert move.index >= 0 or brute.line_of_sight(center, move.position, radius, axis, mask)
    *columns, axes = zip(*steps, strict=True)
    many = index.slide_many(*columns, axis=[axis or ORIGIN for axis in axes], mask=mask)
    assert plain_rows(many) == list(map(plain, moves))


@pytest.mark.parametrize("name", FAMILIES)
def test_a_body_that_starts_clear_ends_clear(name):
    rng = random.Random(name)
    mesh, steps = body_scenes.hard_scene(name)
    check_clear_ends(mesh, steps, rng.choices(LAYERS, k=6), rng.choice(MASKS[:3]))


@pytest.mark.parametrize("seed", range(3))
def test_on_a_lattice_too(seed):
    mesh = solids.blocks(np.random.default_rng(seed).random((4, 4, 2)) < 0.2)
    check_clear_ends(mesh, list(body_scenes.lattice_steps(random.Random(seed), 40)), 1, 1)


@OFFSETS
@each_body
def test_nothing_leaves_a_jagged_cave(axis, offset):
    """Half the steps are aimed at a vertex, and the widest bodies have no room at all."""
    rng, (vertices, triangles) = np.random.default_rng(0), solids.ball(4)
    index = placed((vertices * rng.uniform(8, 30, (len(vertices), 1)), triangles), None, offset)
    at, radii = np.full((50, 3), float(offset)), np.repeat([1e-6, 0.01, 1, 2, 50], 10)
    for _ in range(12):
        motion = rng.normal(size=(50, 3)) * 10 ** rng.uniform(-3, 6, (50, 1))
        motion[::2] = (rng.choice(index.vertices, 25) - at[::2]) * rng.choice([1, 2], (25, 1))
        at = index.slide_many(at, motion, radii, axis=axis).position
        assert (index.contains_many(at, rule="even_odd") == 2).all()
        assert index.line_of_sight_many(at, at, radius=radii, axis=axis)[:40].all()


@OFFSETS
@each_body
@pytest.mark.parametrize("seed", range(4))
def test_on_a_floor_of_many_triangles_it_keeps_its_speed(seed, axis, offset):
    """It goes along the floor's edges, through its vertices, and across both."""
    rng, rows, radius = np.random.default_rng(seed), turn(seed), [1, 0.3, 1, 4][seed]
    joints = np.cumsum(rng.uniform(0.3, 2, 80))
    floor = placed(sheet(np.array([[(x, y, 0) for y in joints] for x in joints])), rows, offset)
    height, axis = radius + abs(axis[2]), axis @ rows
    for heading in 0, math.pi / 4, rng.uniform(0, math.pi / 2):
        along = np.array([math.cos(heading), math.sin(heading), 0]) @ rows
        for speed, fall, count in (0.3, 0, 40), (0.3, 0.5, 40), (3, 30, 15), (60, 1, 1):
            at = (joints[5], joints[5], height) @ rows + offset
            for _ in range(count):
                move = floor.slide(at, speed * along - fall * rows[2], radius, axis=axis)
                assert (move.position - at) @ along == pytest.approx(speed, rel=1e-6)
                assert move.motion @ along == pytest.approx(speed, rel=1e-6)
                at = np.array(move.position)
            assert abs((at - offset) @ rows[2] - height) < SHORT * max(*abs(at), speed, fall)


@OFFSETS
@each_body
@pytest.mark.parametrize("seed", range(4))
def test_it_does_not_catch_on_a_floor_of_crates_beside_a_wall_of_them(seed, axis, offset):
    """Their sides meet the floor from below, their joints are staggered, and gravity adds up."""
    rng, rows = np.random.default_rng(seed), turn(seed)
    crates = [
        box((x + shift, y, z), (x + shift + 2, y + 2, z + 2))
        for y, z, shift in [(0, -2, 0), (2, -2, 0.5), (4, -2, 1), (4, 0, 0.25)]
        for x in range(-4, 40, 2)
    ]
    index = placed(solids.soup([vertices[faces] for vertices, faces in crates]), rows, offset)
    at, motion = (0, 1, 0.5 + abs(axis[2])) @ rows + offset, rng.uniform(0.2, 0.3) * rows[0]
    speed = motion @ rows[0]
    for _ in range(100):
        move = index.slide(at, motion + (0, 0.01, -0.02) @ rows, 0.5, axis=axis @ rows)
        assert np.subtract(move.position, at) @ rows[0] == pytest.approx(speed, rel=1e-4)
        at, motion = move.position, move.motion
    end = rows @ np.subtract(at, offset)
    assert end[1:] == pytest.approx((3.5 - abs(axis[1]), 0.5 + abs(axis[2])), abs=1e-3)


@OFFSETS
@each_body
@pytest.mark.parametrize("degrees", [5, 30, 89, 90, 120, 170, 179.9])
def test_it_slides_along_the_crease_of_two_walls(degrees, axis, offset):
    sin, cos = math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))
    gutter = extruded([(-99 * sin, 99 * cos), (0, 0), (99 * sin, 99 * cos)], range(-9, 99, 3))
    for rows in map(turn, range(4)):
        index, core = placed(gutter, rows, offset), axis @ rows
        at = index.slide((0, 0, 60) @ rows + offset, -1e3 * rows[2], 1, axis=core).position
        for _ in range(20):
            move = index.slide(at, (1.7, 0, -2) @ rows, 1, axis=core)
            assert np.subtract(move.position, at) @ rows[0] == pytest.approx(1.7, rel=1e-5)
            assert move.motion @ rows[0] == pytest.approx(1.7, rel=1e-5)
            at = move.position


@OFFSETS
@each_body
@pytest.mark.parametrize("sides", [3, 4, 7, 64])
@pytest.mark.parametrize("slope", [0.05, 1, 10])
def test_in_a_funnel_it_comes_to_rest(slope, sides, axis, offset):
    for rows in map(turn, range(3)):
        index, core = placed(funnel(sides, slope), rows, offset), axis @ rows
        at, down = (0.5, 0.3, 35) @ rows + offset, -rows[2]
        for length in 2e3, 20, 0.1:  # a shorter step can get nearer to the tip
            *_, at = body_scenes.path_to_rest(index, at, length * down, 1, core)
        angles = (np.arange(sides) + 0.5) * math.tau / sides
        normals = np.stack([-np.cos(angles), -np.sin(angles), np.full(sides, 1 / slope)], 1) @ rows
        gaps = normals @ np.subtract(at, offset) - abs(normals @ core)
        gaps = gaps / math.hypot(1, 1 / slope) - 1
        assert np.sort(gaps)[1] < 4 * SHORT * max(2e3, offset)
        away = index.slide(at, -5 * down, 1, axis=core).position
        assert math.dist(away, at) == pytest.approx(5)


@OFFSETS
@each_body
def test_in_the_corner_of_a_room_it_comes_to_rest(axis, offset):
    rng = np.random.default_rng(0)
    for rows in map(turn, range(20)):
        index = placed(box(ORIGIN, (10, 8, 6)), rows, offset)
        motion = -rng.uniform(0.1, 1, 3) * rng.choice([1, 30]) @ rows
        path = body_scenes.path_to_rest(index, (5, 4, 3) @ rows + offset, motion, 1, axis @ rows)
        corner = (1 + abs(axis)) @ rows + offset
        assert math.dist(path[-1], corner) < 4 * SHORT * max(30, offset)


@OFFSETS
@pytest.mark.parametrize("sides", [3, 4, 32])
def test_on_the_rim_of_a_pit_that_is_too_narrow_it_comes_to_rest(sides, offset):
    vertices, triangles = funnel(sides, 50)  # whose rim is 0.8 from its middle
    for rows in map(turn, range(6)):
        index = placed((vertices, triangles[::2]), rows, offset)
        *_, at = body_scenes.path_to_rest(index, (0.1, 0.2, 43) @ rows + offset, -rows[2], 1)
        assert at == pytest.approx((0, 0, 40.6) @ rows + offset, abs=4 * SHORT * max(50, offset))


@pytest.mark.parametrize("offset", [0, 2**23])
@pytest.mark.parametrize("ways", [np.eye(3) * 5, [(3, 4, 0), (-4, 3, 0), (0, 0, 5)]], ids=str)
@pytest.mark.parametrize("shape", ["corridor", "shaft", "shaft for a capsule"])
def test_a_passage_exactly_as_wide_as_the_body(shape, ways, offset):
    high = {"corridor": 9, "shaft": 1, "shaft for a capsule": 2}[shape]
    profile = [(-1, -1), (1, -1), (1, 2 * high - 1), (-1, 2 * high - 1), (-1, -1)]
    ways, rng = np.array(ways), random.Random(0)
    index = placed(extruded(profile, range(-2, 60, 3)), ways, offset)
    axis = ways[2] * (high == 2)
    at = offset + axis
    for _ in range(50):
        ahead, aside = rng.uniform(0.01, 1), rng.choice([0, rng.uniform(-2, 2)])
        move = index.slide(at, (ahead, aside, -rng.choice([0, rng.random()])) @ ways, 5, axis=axis)
        assert np.subtract(move.position, at) == pytest.approx(ahead * ways[0], abs=1e-3)
        at = move.position
        assert index.line_of_sight(at, at, radius=5, axis=axis)


@pytest.mark.parametrize("axis", [None, (0, 0, 0.5)])
@pytest.mark.parametrize("start", [(0, 0), (0.01, 0), (-0.2, 0.1), (0.3, 0.3)])
def test_it_finds_a_shaft_exactly_as_wide(start, axis):
    solid = np.ones((3, 3, 9), bool)
    solid[1, 1] = False
    index, at = placed(solids.blocks(solid), None, (-1.5, -1.5, -9)), (*start, 2)
    for _ in range(100):
        at = index.slide(at, (0, 0, -0.1), 0.5, axis=axis).position
    assert at[:2] == (0, 0) and at[2] < -4


@pytest.mark.parametrize("tip", [[(0, 0, -5), (0, 1, -5)], [(0, 0, -5)] * 2, [ORIGIN] * 2])
def test_it_rolls_round_the_tip_of_a_triangle_with_or_without_area(tip):
    index, at = MeshIndex([ORIGIN, *tip], [(0, 1, 2)]), (0.3, 0, 2)
    for _ in range(100):
        at = index.slide(at, (0, 0, -0.1), 1).position
        assert index.nearest(at).distance >= 1
    assert 1 <= at[0] < 1.1 and at[2] < -6


@each_body
@pytest.mark.parametrize("size", [0, 5e-324, 1e-300, 1e300])
def test_steps_of_no_size_and_of_any(size, axis):
    rows = turn(1)
    index, start = placed(box(ORIGIN, (10, 8, 6)), rows), tuple(((5, 4, 3) @ rows).tolist())
    motion = tuple((rows.sum(axis=0) * size).tolist()) if size > 1 else (size,) * 3
    move = index.slide(start, motion, 1, axis=axis @ rows)
    if size > 1:
        assert move.position == pytest.approx(((9, 7, 5) - abs(axis)) @ rows)
    else:
        assert move == Move(start, motion, -1, None)


@each_body
@pytest.mark.parametrize("scale", [2.0**-900, 2.0**-300, 2.0**300, 2.0**900])
def test_a_room_of_any_size(scale, axis):
    rows = turn(2) * scale
    index = placed(box(ORIGIN, (10, 8, 6)), rows)
    move = index.slide((5, 4, 3) @ rows, (16, 1, -9) @ rows, scale, axis=axis @ rows)
    end = turn(2) @ move.position / scale
    assert end == pytest.approx((9 - abs(axis[0]), 5, 1 + abs(axis[2])))


def test_it_slides_round_a_bowl_of_many_triangles_in_one_step():
    vertices, triangles = solids.blocks(np.ones((24,) * 3, bool))
    vertices = (vertices - 12) * 100 / np.linalg.norm(vertices - 12, axis=1, keepdims=True)
    move = MeshIndex(vertices, triangles).slide((90, 20, 0), (0, 0, -1e5), 1)
    assert move.position == pytest.approx((0, 0, -99), abs=0.5)


def test_a_long_step_does_not_creep_along_a_crease_that_is_level_but_for_rounding():
    vertices, triangles = extruded([(-4, 4), (0, 0), (4, 4)], [-8, 8])
    vertices[:, 2] += vertices[:, 0] * 2.0**-44
    path = body_scenes.path_to_rest(placed((vertices, triangles)), (0, 0.5, 3), (0, 0, -2e3), 1)
    assert len(path) <= 3
