"""The manual's laser, run as printed, neither escapes a closed room nor sticks in it."""

import math
from itertools import islice

import numpy as np
import pytest

import segfast
from segfast import batch

from support.families import nudge
from support.manual import recipe

SHORTEST = 0.001  # the recipe's default


def turned(points, angle, centre=(0.1, 0.7)):
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array(points) @ [[cos, sin], [-sin, cos]] + centre


def wedge(angle, offset=0):
    """A room with a spike of this angle, and a place from which the spike's tip is in view."""
    half = 10 * math.tan(angle / 2)
    *corners, start = turned(
        [(10, 0), (0, half), (-1, 4), (-7, 3), (-6, -4), (-1, -3), (0, -half), (-3, 0)], 0.3
    )
    return np.add(corners, offset), start + offset


DECIMAL = [(0.1, 0.2), (7.3, -1.9), (5.1, 3.3), (11.7, 4.1), (4.9, 9.7), (3.3, 5.9), (-2.3, 6.1)]
STAR = [turned([(10 if i % 2 else 1.3, 0)], i * math.pi / 9)[0] for i in range(18)]
ROOMS = {
    "square": ([(0, 0), (4, 0), (8, 0), (8, 8), (0, 8)], (4, 4)),
    "decimal": (DECIMAL, (3.1, 2.9)),
    "far decimal": (np.add(DECIMAL, 1e9), (1e9 + 3.1, 1e9 + 2.9)),
    "star": (STAR, (0.3, 0.4)),
    "sliver": (turned([(0, 0), (10, -0.01), (10, 0.01)], 1), turned([(7, 0)], 1)[0]),
    **{f"wedge of {angle}": wedge(angle) for angle in (0.1, 1e-3, 1e-6, 1e-12)},
    "far wedge": wedge(2e-7, 1e9),
}


def fly(name, aims, bounces):
    """Fire at each aim, check the path without the index, and yield the lengths of its steps."""
    corners, start = ROOMS[name]
    index = segfast.SegmentIndex.from_polylines([corners], closed=True)
    laser, walls = recipe("index.md", "laser"), index.segments
    for aim in aims:
        path = np.array([start, *islice(laser(index, start, np.subtract(aim, start)), bounces)])
        assert len(path) == bounces + 1
        assert not batch.intersects(path[:-1, None], path[1:, None], walls[:, 0], walls[:, 1]).any()
        steps = np.hypot(*np.diff(path, axis=0).T)
        assert steps.min() >= SHORTEST * (1 - 1e-15)
        yield steps


@pytest.mark.parametrize("name", ["decimal", "far decimal", "star", "wedge of 0.001"])
def test_a_hundred_thousand_bounces(name):
    (steps,) = fly(name, [ROOMS[name][0][1 if name == "star" else 0]], 100_000)
    # Rattling between two close points would pass the test of each step, but not this one.
    assert steps.reshape(-1, 5000).max(axis=1).min() > 1


@pytest.mark.parametrize("name", ROOMS)
def test_aiming_at_every_joint_and_an_ulp_to_each_side(name):
    nudges = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]
    aims = [(nudge(x, i), nudge(y, j)) for x, y in ROOMS[name][0] for i, j in nudges]
    for steps in fly(name, aims, 100):
        assert steps[1:].sum() > 1


def test_a_crack_a_few_ulps_wide_does_not_hold_it():
    """Going back by only one step could leave it between two points that were both cornered."""
    aims = ROOMS["far wedge"][0][0] + np.random.default_rng(0).normal(0, 3e-7, (40, 2))
    for steps in fly("far wedge", aims, 400):
        assert steps[-200:].max() > 1


def test_a_grazing_laser_moves_on():
    """So flat a reflection can round to a direction that still leads into the wall."""
    laser = recipe("index.md", "laser")
    index = segfast.SegmentIndex.from_polylines([DECIMAL], closed=True)
    for a, b in index.segments:
        start = a + (b - a) * 0.25
        while segfast.orient(a, b, start) <= 0:
            start = np.nextafter(start, start + (b - a)[::-1] * (-1, 1))
        for share in np.linspace(0.5, 1, 20):
            path = np.array([start, *islice(laser(index, start, a + (b - a) * share - start), 20)])
            assert not batch.intersects(path[:-1], path[1:], a, b).any()
            assert len(path) == 21 and np.ptp(path, axis=0).max() > 1


def test_it_reflects_like_a_mirror_and_ends_in_the_open():
    index = segfast.SegmentIndex([[(0, 0), (9, 0)], [(0, 2), (9, 2)]])
    path = list(recipe("index.md", "laser")(index, (1, 1), (1, 1)))
    np.testing.assert_allclose(path, [(2, 2), (4, 0), (6, 2), (8, 0)], atol=1e-9)


def test_it_refuses_to_start_on_a_wall():
    index = segfast.SegmentIndex([[(0, 0), (9, 0)]])
    with pytest.raises(ValueError, match="starts on a wall"):
        next(recipe("index.md", "laser")(index, (1, 0), (1, 1)))
