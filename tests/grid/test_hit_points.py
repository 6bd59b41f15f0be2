"""A hit point is never behind its wall, so it can be used again with no bias."""

import math

import numpy as np
import pytest

from segfast import SegmentIndex, batch, on_segment

from support.brute import Brute
from support.checks import plain
from support.solid_questions import rows_of


def round_room(seed, count=400):
    """A convex room of slanted walls, a lamp in it, and the lamp's hits."""
    rng = np.random.default_rng(seed)
    angles = (np.arange(9) + rng.uniform(0, 0.8, 9)) * math.tau / 9
    lamp = rng.uniform(-1, 1, 2) * 10.0 ** rng.integers(0, 7)
    ring = lamp + 50 * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    room = SegmentIndex.from_polylines([ring], closed=True)
    directions = rng.normal(size=(count, 2))
    return room, ring, lamp, directions, room.raycast_many(lamp, directions)


@pytest.mark.parametrize("seed", range(6))
def test_a_hit_sees_its_lamp_and_stays_in_the_room(seed):
    room, ring, lamp, directions, hits = round_room(seed)
    assert batch.point_in_polygon(hits.point, ring).all()
    assert room.line_of_sight_many(hits.point, lamp).all()
    assert [room.raycast(lamp, d).point for d in directions] == [*map(tuple, hits.point)]


@pytest.mark.parametrize("seed", range(6))
def test_a_mirrored_ray_goes_on_to_another_wall(seed):
    room, ring, _, directions, hits = round_room(seed)
    for _ in range(20):
        directions = directions - 2 * (directions * hits.normal).sum(1, keepdims=True) * hits.normal
        assert batch.point_in_polygon(room.bounce_many(hits.point, directions).position, ring).all()
        last, hits = hits, room.raycast_many(hits.point, directions, min_t=0)
        assert hits.hit.all()
        assert (hits.index != last.index).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_hit_is_within_two_ulps_of_its_wall(seed):
    room, *_, hits = round_room(seed)
    for point, wall in zip(hits.point, room.segments[hits.index], strict=True):
        assert on_segment(point, *wall, tol=2 * math.ulp(abs(point).max()))


@pytest.mark.parametrize("seed", range(3))
def test_a_shot_goes_on_past_each_hit_with_its_t(seed):
    rng = np.random.default_rng(seed)
    fences = [[(x + rng.random(), -50), (x + rng.random(), 50)] for x in range(1, 9)]
    index, directions, t = SegmentIndex(fences), rng.uniform((1, -1), (2, 1), (50, 2)), np.zeros(50)
    for fence in range(8):
        assert index.raycast((0, 0), directions[0], min_t=t[0]).index == fence
        hits = index.raycast_many((0, 0), directions, min_t=t)
        assert (hits.index == fence).all()
        t = hits.t
    assert not index.raycast_many((0, 0), directions, min_t=t).hit.any()


@pytest.mark.parametrize("scale", [1, 0.1, 2**-1070, 2.0**1000])
@pytest.mark.parametrize("rays", ["round", "along an axis", "diagonal", "aimed"])
def test_points_that_doubles_can_hold_are_not_moved(rays, scale):
    """On round numbers the true point is often a double, or has one coordinate that is."""
    rng = np.random.default_rng(0)
    starts = rng.integers(-8, 8, (12, 2))
    walls = np.stack([starts, starts + rng.choice([-4, -2, 0, 2, 4], (12, 2))], axis=1) * scale
    origins = rng.uniform(-8, 8, (120, 2))
    origins = (origins.round() if rays in ("round", "diagonal") else origins) * scale
    directions = {
        "round": rng.choice([-3, -1, 1, 2], (120, 2)),
        "along an axis": np.eye(2)[rng.integers(2, size=120)],
        "diagonal": rng.choice([-1, 1], (120, 2)) * math.sqrt(0.5),
        "aimed": walls.mean(axis=1)[rng.integers(12, size=120)] - origins,
    }[rays]
    index, brute = SegmentIndex(walls), Brute(walls)
    pairs = [ray for ray in zip(origins.tolist(), directions.tolist(), strict=True) if any(ray[1])]
    hits = [plain(index.raycast(*ray)) for ray in pairs]
    expected = [brute.raycast(*ray) for ray in pairs]
    assert sum(map(bool, hits)) > 30
    assert repr([hit and hit[:4] for hit in hits]) == repr([hit and hit[:4] for hit in expected])
    assert repr(rows_of(index.raycast_many(*np.swapaxes(pairs, 0, 1)))) == repr(hits)


def test_each_coordinate_goes_the_way_of_the_normal():
    wall = SegmentIndex([[(0, 1), (1, 0)]])
    third, two_thirds = 1 / 3, 2 / 3  # both are just below the truth
    assert wall.raycast((0, 0), (1, 2)).point == (third, two_thirds)
    above = math.nextafter(third, 1), math.nextafter(two_thirds, 1)
    assert wall.raycast((1, 2), (-1, -2)).point == above
    floor = SegmentIndex([[(0, 0.1), (1, 0.1)]])
    assert floor.raycast((0, 3.1), (1, -9)).point[1] == 0.1
