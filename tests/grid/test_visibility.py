"""SegmentIndex.visibility gives the exact polygon, rounded, and agrees with line_of_sight."""

import math
import random
from math import inf, nan, pi

import numpy as np
import pytest

from segfast import SegmentIndex, batch

from support import scenes
from support.checks import assert_same
from support.families import MAX
from support.light import assert_ring, assert_rounded, exact_polygon, square, vertices
from support.refusals import assert_refuses_bad_points, refuses
from support.simd import other_levels

ROOM = scenes.loop([(0, 0), (4, 0), (4, 4), (0, 4)])


def assert_exact(walls, origin, reach):
    polygon = SegmentIndex(walls).visibility(origin, reach)
    assert_rounded(polygon, exact_polygon(walls, origin, square(origin, reach)))


@pytest.mark.parametrize("name", scenes.NAMES)
def test_the_polygon_is_exact(name):
    walls = scenes.scene(name, 16)
    for origin, reach in scenes.viewpoints(random.Random(name), walls, 3):
        assert_exact(walls, origin, reach)


def test_the_polygon_is_exact_among_all_kinds_of_contact():
    for seed in range(100):
        rng = random.Random(seed)
        origin = rng.randint(0, 8) / 2, rng.randint(0, 8) / 2
        assert_exact(scenes.scene("lattice", 12, seed), origin, rng.choice([1, 2, 2.5, 9]))


def inside(polygon, points):
    """Whether the polygon winds once, counter-clockwise, around each point."""
    a, b, p = polygon, np.roll(polygon, -1, axis=0), points[:, None]
    side, low_a, low_b = batch.orient(a, b, p), a[:, 1] <= p[..., 1], b[:, 1] <= p[..., 1]
    up, down = low_a & ~low_b & (side > 0), low_b & ~low_a & (side < 0)
    return up.sum(axis=1) - down.sum(axis=1) == 1


def assert_lit_where_seen(index, origin, reach, rng, cone=None, mask=1):
    """Return how many probes were clear of the boundary."""
    polygon = index.visibility(origin, reach, cone=cone, mask=mask)
    # Probes just short of a vertex, or just past it, find thin errors.
    corners = polygon[rng.integers(len(polygon), size=300)] / 2 - np.divide(origin, 2)
    turns = rng.choice([1, 0.3, 1e-3], (300, 1)) * rng.normal(size=(300, 2))
    with np.errstate(over="ignore"):
        steps = corners * (1 + turns[:, :1]) + corners[:, ::-1] * (1, -1) * turns[:, 1:] / 9
        points = (origin + steps * 2).clip(-MAX, MAX)

    lo, _, hi, _ = square(origin, reach)
    lit = index.line_of_sight_many(origin, points, mask=mask)
    lit &= ((lo < points) & (points < hi)).all(axis=1)
    # Each edge may be off by the rounding of its ends, and a cone's by that of its angles.
    edges = scenes.loop(polygon)
    tol = np.abs(edges).max(axis=(1, 2)) * (1e-12 if cone else 2.0**-51) + 2.0**-1073
    clear = ~batch.on_segment(points[:, None], edges[:, 0], edges[:, 1], tol=tol).any(axis=1)
    if cone:
        assert origin in vertices(polygon)
        x, y = (points / 2 - np.divide(origin, 2)).T
        lit &= np.abs((np.arctan2(y, x) - cone[0] + pi) % (2 * pi) - pi) < cone[1] / 2
    # A wall that is seen edge-on, or a point, hides a line but no area.
    for k in np.flatnonzero(clear & (inside(polygon, points) != lit)):
        walls = index.segments[index.query(origin, points[k], mask=mask)]
        sides = batch.orient(origin, points[k], walls)
        assert not lit[k] and (sides == 0).any(), (origin, reach, cone, points[k].tolist())
    return clear.sum()


@pytest.mark.parametrize("name", [*scenes.LAYOUTS, "town at_1e9", "tiles tenths", "tiles to_1e308"])
def test_probes_are_lit_where_they_are_seen(name):
    walls, rng = scenes.scene(name, 500), np.random.default_rng(0)
    index, clear = SegmentIndex(walls, layers=rng.choice([1, 3, 3, 2], len(walls))), 0
    for origin, reach in scenes.viewpoints(random.Random(name), walls, 6):
        cone = rng.choice([0, pi / 2, pi / 4, rng.uniform(-9, 9)]), rng.choice([0.1, pi / 2, pi, 6])
        clear += assert_lit_where_seen(index, origin, reach, rng, mask=rng.integers(1, 4))
        clear += assert_lit_where_seen(index, origin, reach, rng, cone=cone)
    assert clear > 1000


def test_examples():
    index = SegmentIndex([*ROOM, [(2, 3), (3, 3)]], layers=[1, 1, 1, 1, 2])
    room = [(0, 0), (4, 0), (4, 4), (0, 4)]
    assert_ring(index.visibility((2, 2), 99), [*room[:3], (3, 3), (2, 3), (2, 4), (0, 4)])
    assert_ring(index.visibility((2, 2), 99, mask=1), room)
    assert_ring(index.visibility((2, 2), 2, mask=1), room)
    assert_ring(index.visibility((2, 3), 99), room)
    assert_ring(index.visibility((2, 2), 99, mask=0), square((2, 2), 99))
    assert_ring(SegmentIndex([]).visibility((0.1, 0.2), 0.3), square((0.1, 0.2), 0.3))


def test_a_wall_that_leaves_the_square_at_a_tiny_scale():
    polygon = SegmentIndex([(0, 0, 0, 2.0**-600)]).visibility((-(2.0**-603), 2.0**-602), 2.0**-601)
    expected = [(0, 0), (0, 6), (-5, 6), (-5, -2), (1, -2)]
    assert_ring(polygon * 2.0**603, expected)


def test_cones():
    index = SegmentIndex(ROOM)
    for cone, expected in [
        ((0, 2 * math.atan(0.5)), [(2, 2), (4, 1), (4, 3)]),
        ((pi / 2, pi), [(2, 2), (4, 2), (4, 4), (0, 4), (0, 2)]),
        ((-3 * pi / 4, 3 * pi / 2), [(2, 2), (2, 4), (0, 4), (0, 0), (4, 0), (4, 2)]),
    ]:
        assert_ring(index.visibility((2, 2), 9, cone=cone).round(12) + 0.0, expected)
    for angle in 2 * pi, math.radians(360), 2 * pi - 1e-13, np.float32(2 * pi):
        assert_same([index.visibility((1, 2), 9, cone=(1, angle))], [index.visibility((1, 2), 9)])


@pytest.mark.parametrize("angle", [math.nextafter(2 * pi, 7), 7, 60, 90.0, 360, 1e300])
def test_a_cone_in_degrees_is_refused(angle):
    with pytest.raises(ValueError, match=r"cone's angle must be in radians.*math\.radians"):
        SegmentIndex(ROOM).visibility((1, 2), 9, cone=(0, angle))


@pytest.mark.parametrize("heading", [0, 1, pi, -2, 1e6])
@pytest.mark.parametrize("angle", [1e-15, 1e-12])
def test_the_narrowest_and_widest_cones_do_not_flip(heading, angle):
    def area(angle):
        x, y = SegmentIndex(ROOM).visibility((1, 2), 9, cone=(heading, angle)).T
        return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2

    assert area(angle) == pytest.approx(0, abs=1e-6)
    assert area(np.nextafter(2 * pi - angle, 0)) == pytest.approx(16)


DIGEST = """
import hashlib, random, segfast
from support import scenes
digest = hashlib.sha256()
for name in scenes.NAMES:
    walls = scenes.scene(name, 100)
    for view in scenes.viewpoints(random.Random(0), walls, 3):
        digest.update(segfast.SegmentIndex(walls).visibility(*view).tobytes())
    digest.update(segfast.level.split(walls).segments.tobytes())
    digest.update(segfast.level.check(walls, gap=1).point.tobytes())
print(digest.hexdigest())
"""


@other_levels
def test_the_level_tools_give_the_same_bits_on_other_simd_levels(level, run_python):
    assert run_python("-c", DIGEST, SEGFAST_SIMD=level) == run_python("-c", DIGEST)


def test_bad_input():
    call, good = SegmentIndex(ROOM).visibility, {"origin": (1, 2), "reach": 9}
    assert_refuses_bad_points(call, good)
    for name, error, values in [
        ("reach", ValueError, [0, -1, nan, inf, 1e-17]),
        ("reach", TypeError, [None, "9"]),
        ("cone", ValueError, [(0, 0), (0, -1), (nan, 1), (inf, 1), (0, nan), (1,), (0, 1, 2)]),
        ("cone", ValueError, [(1, 1e-17)]),  # both edges round to one direction
        ("cone", TypeError, [1.0, "01", (0, None)]),
        ("sides", ValueError, [2, 0, -3, True, 65_537, 10**5000]),
        ("sides", TypeError, [8.0, "8", (8,)]),
        ("facing", ValueError, [(0, 0), (-0.0, 0), (nan, 1), (1, inf), (1, 0, 0), (1,)]),
        ("facing", TypeError, [1.0, "01", (0, None)]),
        ("mask", ValueError, [-(2**32) - 1, 2**32]),
    ]:
        for value in values:
            with refuses(error, name):
                call(**good | {name: value})
    with refuses(ValueError, "reach"):
        call((1e308, 0), 1e308)
    with refuses(ValueError, "reach"):  # the triangle's left side rounds onto the origin
        call((1.5, 1.5), 2.0**-52, sides=3)


def test_light_too_thin_to_round_still_has_three_rows():
    index = SegmentIndex([((0.3, -0.4), (-0.3, 0.2))])
    light = index.visibility((0.1, -0.2), 4, cone=(-3 * math.pi / 4, math.pi / 4))
    assert light.tolist() == [[0.1, -0.2]] * 3
