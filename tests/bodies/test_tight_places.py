"""A body that starts over triangles is pushed only a short way, comes to rest, and can leave."""

import math
import random

import numpy as np
import pytest

from support import solids
from support.bodies import ORIGIN, BruteBodies
from support.body_scenes import BODIES, box, extruded, funnel, path_to_rest, placed, turn

OFFSETS = pytest.mark.parametrize("offset", [0, 1e7])
each_body = pytest.mark.parametrize("axis", BODIES.values(), ids=BODIES)
ROOM = placed(box(ORIGIN, (10, 8, 6)))


def is_inside(index, p):
    return index.contains(p, rule="even_odd").name == "INSIDE"


def test_an_overlapping_body_is_pushed_out():
    move = ROOM.slide((5, 3, 0.25), ORIGIN, 1)
    assert (move.position, move.motion, move.normal) == ((5, 3, 1), ORIGIN, (0, 0, 1))
    assert ROOM.slide((0.5, 0.75, 0.25), (1, 0, 0), 1).position == (2, 1, 1)
    assert ROOM.slide((5, 3, 1.25), ORIGIN, 1, axis=(0, 0, 1)).position == (5, 3, 2)
    assert ROOM.slide((5, 3, 0.5), ORIGIN, 1, axis=(1, 1, 0)).position == (5, 3, 1)


@pytest.mark.parametrize("axis", [None, (1, 0, 0)])
@pytest.mark.parametrize("start", [(5, 3, 0), (5, 4, 0)], ids=["face", "edge"])
def test_a_core_on_the_floor_leaves_by_its_front(start, axis):
    vertices, triangles = box(ORIGIN, (10, 8, 6))
    for side in 1, -1:
        index = placed((vertices, triangles[:, ::-side]))
        assert index.slide(start, (1, 0, 0), 1, axis=axis).position == (6, start[1], side)


@pytest.mark.parametrize("axis", [None, (0, 0, 0.5)])
@pytest.mark.parametrize("windings", [[1], [-1], [1, -1], [-1, 1]], ids=str)
@pytest.mark.parametrize("start", [(5, 3, 0), (4, 4, 0), (0, 0, 0)], ids=str)
def test_gravity_takes_no_body_through_the_floor_that_it_is_put_on(start, windings, axis):
    vertices, triangles = extruded([(-8, 0), (0, 0), (8, 0)], [-8, 0, 8])
    index = placed((vertices, np.concatenate([triangles[:, ::each] for each in windings])))
    move = index.slide(start, (0, 0, -1), 0.5, axis=axis)
    assert move.position == pytest.approx((*start[:2], 1 if axis else 0.5), abs=1e-9)


def test_a_ball_thrown_from_a_hit_on_a_wall_leaves_by_its_front():
    vertices, triangles = box(ORIGIN, (10, 8, 6))
    assert placed((vertices, triangles)).slide((10, 3, 2), (1, 0, -1), 1).position == (12, 3, 1)


@pytest.mark.parametrize("height", [0.25, 0.5, 0.75, 1])
def test_a_capsule_through_the_floor_comes_out_on_the_side_of_its_centre(height):
    """That is how a character starts if it is placed by its feet, or sunk to the knees."""
    for motion in ORIGIN, (0, 0, -1):
        assert ROOM.slide((5, 3, height), motion, 0.5, axis=(0, 0, 1)).position == (5, 3, 1.5)


@OFFSETS
@each_body
def test_it_is_pushed_out_of_a_turned_corner(axis, offset):
    rng = np.random.default_rng(0)
    for rows in map(turn, range(20)):
        index = placed(box(ORIGIN, (10, 8, 6)), rows, offset)
        start = (abs(axis) + rng.uniform(0.01, 1, 3)) @ rows + offset
        end = index.slide(start, ORIGIN, 1, axis=axis @ rows).position
        assert index.line_of_sight(end, end, radius=1, axis=axis @ rows)
        assert math.dist(end, (abs(axis) + 1) @ rows + offset) < 0.02


@OFFSETS
@pytest.mark.parametrize("sides", [3, 4, 32])
@pytest.mark.parametrize("slope", [0.1, 1, 2, 5, 30])
def test_a_push_up_a_funnel_is_at_most_five_radii(slope, sides, offset):
    rng = np.random.default_rng(0)
    for rows in map(turn, range(8)):
        index, height = placed(funnel(sides, slope), rows, offset), rng.uniform(0.05, 1)
        start = (*rng.uniform(-0.5, 0.5, 2) * height / slope, height) @ rows + offset
        *_, end = path = path_to_rest(index, start, ORIGIN, 1)
        assert len(path) <= 2 and math.dist(start, end) <= 5 and is_inside(index, end)
        assert slope > 2 or index.nearest(end).distance >= 1


@OFFSETS
@each_body
def test_among_crossing_triangles_one_push_of_at_most_five_radii_is_all(axis, offset):
    rng, outcomes = np.random.default_rng(1), set()
    walls, faces = box(ORIGIN, (10, 10, 10))
    for rows in map(turn, [0, 1, 0, 2] * 15):
        corners = np.concatenate([walls[faces], rng.integers(0, 11, (8, 3, 3))])
        vertices, triangles = solids.soup(corners @ rows + offset)
        index, core = placed((vertices, triangles)), axis @ rows
        start = rng.choice([rng.integers(2, 9, 3), rng.uniform(2, 8, 3)]) @ rows + offset
        radius = rng.choice([1, 2, rng.uniform(1, 8)])
        *_, end = path = path_to_rest(index, start, ORIGIN, radius, core)
        assert len(path) <= 2 and math.dist(start, end) <= 5 * radius + 2 * math.hypot(*axis)
        assert is_inside(placed((walls, faces), rows, offset), end)
        outcomes.add(BruteBodies(vertices, triangles).is_clear(end, radius, core))
    assert outcomes == {True, False}


@OFFSETS
@each_body
def test_it_comes_to_rest_in_any_tetrahedron(axis, offset):
    rng = np.random.default_rng(0)
    for _ in range(40):
        corners = np.eye(4, 3) * 30 + rng.uniform(-8, 8, (4, 3))
        index = placed(solids.tetrahedra(corners), None, offset)
        start, radius = rng.dirichlet([4] * 4) @ corners + offset, rng.choice([2.0, 8.0, 30.0])
        path = path_to_rest(index, start, 4 * rng.normal(size=3), radius, axis)
        assert is_inside(index, path[-1])


@OFFSETS
@each_body
def test_it_keeps_its_speed_down_a_turned_shaft_that_is_too_narrow(axis, offset):
    rng, (_, wide, high) = random.Random(0), 1 + abs(axis)
    profile = [(-wide, -high), (wide, -high), (wide, high), (-wide, high), (-wide, -high)]
    for rows in map(turn, range(8)):
        index = placed(extruded(profile, range(-50, 150, 7)), rows, offset)
        at = (0, rng.uniform(-0.9, 0.9), rng.uniform(-0.9, 0.9)) @ rows + offset
        motion, radius = (2, rng.uniform(-2, 2), -1) @ rows, rng.choice([1.01, 2, 10])
        for _ in range(20):
            at = index.slide(at, motion, radius, axis=axis @ rows).position
        assert rows @ np.subtract(at, offset) == pytest.approx((40, 0, 0), abs=0.1)


def test_it_has_its_full_size_again_once_it_has_left_a_funnel():
    index, at = placed(funnel(5, 10)), (0, 0, 0.5)
    for _ in range(20):
        at = index.slide(at, (0, 0, 1), 1).position
    assert index.nearest(at).distance >= 1 and 20 < at[2] < 24
    assert index.nearest(index.slide(at, (0, 0, -50), 1).position).distance >= 1
