"""Rounding does not change a level's rooms or its outline, and no exact contact is lost.

The right answer is that of the same level in whole numbers, where every contact is exact.
"""

import math

import numpy as np
import pytest

from segfast import batch, level
from segfast._planar import joining
from segfast._planar.graph import Graph

from support import scenes
from support.checks import assert_same
from support.faces import Faces, twice_area
from support.refusals import refuses
from support.rooms import TOLERANCE, box, has_near_miss, stack, turned, walls_of
from support.validator import ends, leeway

PLAN = np.concatenate([walls_of(box(0, 0, 10, 6)), [[(3, 0), (3, 6)], [(7, 0), (7, 6)]]])
# A scale, and then an offset.
PLACES = [(1, 0), (0.1, -0.3), (1, 1e6), (3, (1e9, -7e8)), (1e-200, 0), (1e200, 1e201)]


def placed(points, degrees, place):
    scale, offset = place
    return turned(points, degrees) * scale + offset


def shaken(rng, points):
    """Each by a few ulps of the largest, as if it had been computed in a way of its own."""
    return points + rng.integers(-3, 4, np.shape(points)) * np.spacing(np.abs(points).max())


def areas(walls, **options):
    return sorted(room.area for room in level.rooms(walls, **options))


@pytest.mark.parametrize("place", PLACES)
def test_a_turned_plan_has_its_three_rooms(place):
    for degrees in [*range(1, 91), 135, 180, 270]:
        found = level.rooms(placed(PLAN, degrees, place))
        inside = found.locate_many(placed([(1, 3), (5, 3), (9, 3)], degrees, place))
        assert (len(found), len(found.segments), sorted(inside)) == (3, 10, [0, 1, 2])


def partitions(rng):
    """Each wall ends on two earlier ones."""
    cells, walls = [(0, 0, 64, 64)], list(walls_of(box(0, 0, 64, 64)))
    for _ in range(12):
        left, low, right, high = cells.pop(0)
        x, y = (left + right) // 2 + rng.integers(-1, 2), (low + high) // 2 + rng.integers(-1, 2)
        if right - left > high - low:
            cells += [(left, low, x, high), (x, low, right, high)]
            walls.append([(x, low), (x, high)])
        else:
            cells += [(left, low, right, y), (left, y, right, high)]
            walls.append([(left, y), (right, y)])
    return np.array(walls, float)


def boxes(rng, count=9):
    """They abut, overlap along their sides, and share corners."""
    lows = rng.integers(0, 7, (count, 2))
    return np.array([box(*low, *low + rng.integers(1, 5, 2)) for low in lows], float)


def hatching(rng):
    """Many walls cross three or four at a point."""
    starts, ways = rng.integers(0, 5, (24, 2)), rng.choice([(1, 0), (0, 1), (1, 1), (1, -1)], 24)
    return np.stack([starts - 2 * ways, starts + 3 * ways], axis=1).astype(float)


LEVELS = {"partitions": partitions, "boxes": lambda rng: walls_of(*boxes(rng)), "hatch": hatching}


@pytest.mark.parametrize("name", LEVELS)
@pytest.mark.parametrize("seed", range(8))
def test_a_turned_level_has_the_rooms_that_it_had(name, seed):
    rng = np.random.default_rng(seed)
    walls = LEVELS[name](rng)
    pieces = level.split(walls).segments
    expected = sorted(map(float, Faces(pieces).areas))
    for degrees in *rng.uniform(0, 360, 3), 45, 90:
        for place in PLACES[:4]:
            moved = placed(walls, degrees, place)
            for each in moved, shaken(rng, moved):
                found = level.rooms(each)
                sizes = sorted(room.area / place[0] ** 2 for room in found)
                assert sizes == pytest.approx(expected, rel=1e-4)
                assert not level.check(found.segments)
                own = each[found.source, None]
                near = batch.on_segment(
                    found.segments, own[:, :, 0], own[:, :, 1], tol=leeway(each, 0)
                )
                assert near.all()


def corners(pieces):
    return {p for piece in ends(pieces) for p in piece}


def perimeter(pieces):
    return sum(math.dist(a, b) for a, b in ends(pieces))


@pytest.mark.parametrize(("seed", "count"), [*((seed, 9) for seed in range(8)), (8, 150)])
def test_turned_solids_that_abut_leave_no_crack(seed, count):
    """The last is a heap."""
    rng = np.random.default_rng(seed)
    solids = boxes(rng, count)
    expected = level.outline(solids).segments
    for degrees in *rng.uniform(0, 360, 2), 90:
        for place in PLACES[:4]:
            moved = placed(solids, degrees, place)
            for each in moved, shaken(rng, moved):
                pieces = level.outline(each).segments
                assert perimeter(pieces) / place[0] == pytest.approx(perimeter(expected), rel=1e-5)
                area = twice_area(ends(pieces)) / place[0] ** 2
                assert area == pytest.approx(float(twice_area(ends(expected))), rel=1e-5)
                assert not level.check(pieces, gap=place[0] / 100)


@pytest.mark.parametrize("power", [-500, 0, 500])
def test_the_tolerance_is_an_exact_distance(power):
    """The floor's largest coordinate is 8, though a far larger wall is elsewhere."""
    far = [[(1e9, 0), (1e9, 1)]]
    for miss, counts in (8 * TOLERANCE, (2, 1)), (np.nextafter(8 * TOLERANCE, 1), (1, 0)):
        hall = walls_of(box(0, 0, 8, 4))
        post, corner = [*hall, [(1, miss), (1, 4)], *far], [*hall[:3], [(0, 4), (0, miss)], *far]
        assert tuple(len(level.rooms(np.ldexp(w, power))) for w in (post, corner)) == counts


def test_a_wall_that_stands_for_infinity_swallows_nothing():
    endless = [[(-1e18, -1), (1e18, -1)], [(5, 1), (1e18, 1)], [(-1e18, 4), (1e18, 4)]]
    for degrees in 0, 30:
        walls = np.concatenate([placed(PLAN, degrees, (1, (0, 20))), endless])
        assert areas(walls) == pytest.approx([18, 18, 24])
    assert areas(np.concatenate([PLAN, endless[2:]])) == [6, 6, 8, 12, 12, 16]


def test_endless_walls_that_cross_keep_their_rooms():
    floors = np.array([[(-1e18, y), (1e18, y)] for y in (-20, 30)])
    for degrees in 0, 30:
        walls = np.concatenate([turned(PLAN, degrees), floors, floors[..., ::-1]])
        assert areas(walls) == pytest.approx([18, 18, 24, 50 * 50 - 60])


def test_a_snap_smaller_than_the_rounding_changes_nothing():
    assert areas(turned(PLAN, 17), snap=1e-300) == pytest.approx([18, 18, 24])


@pytest.mark.parametrize("seed", range(30))
def test_the_screen_passes_no_near_miss(seed):
    """The reach is large here, so that every case of the screen is needed. Steep walls are many."""
    rng, outcomes = np.random.default_rng(seed), set()
    for _ in range(60):
        walls = rng.integers(0, (5, 60), (rng.integers(2, 5), 2, 2)).astype(float)
        walls[..., 0] += rng.choice([0, 0.2, 1]) * rng.random(walls.shape[:2])
        pieces, reach = level.split(walls).segments, rng.choice([0.05, 0.3, 0.9])
        expected, may_miss = has_near_miss(pieces, reach), Graph(pieces, reach).may_miss
        assert may_miss or not expected, pieces.tolist()
        outcomes.add(may_miss)
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", ["town", "tiles", "cave", "tiles tenths"])
def test_a_clean_level_is_not_searched(name, monkeypatch):
    monkeypatch.delattr(joining, "_in_rounds")
    walls = scenes.scene(name, 2000)
    for each in walls, turned(walls, 17), turned(walls, 45), turned(walls, 90):
        assert_same([level.rooms(each).segments], [level.split(each).segments])


def test_crowds_of_near_misses_are_not_listed():
    """`max_pairs` stands in for a clock. No walls touch, and millions of pairs almost do."""
    count, limit = 2000, 250_000
    shelves = stack(count) + np.multiply.outer(np.arange(count), [(0, 1e-15)])
    assert len(level.rooms(shelves, max_pairs=limit).segments) == 2 * count - 1
    rim = scenes.circle(count)
    wheel = np.concatenate([np.stack([rim * 1e-15, rim], axis=1), scenes.loop(rim)])
    assert len(level.rooms(wheel, max_pairs=limit)) == count
    with refuses(ValueError, "max_pairs"):
        level.rooms(shelves, max_pairs=100)


@pytest.mark.parametrize("seed", range(20))
def test_a_heap_opens_no_crack_under_a_crate(seed):
    rng = np.random.default_rng(seed)
    ramp, crate = [(0, 0), (210, 0), (210, 90)], [(21, 9), (42, 18), (36, 32), (15, 23)]
    planks = [
        turned(box(-20, -1, 20, 1), rng.uniform(0, 180)) + rng.normal((154, 66), 2)
        for _ in range(60)
    ]
    result = level.outline([ramp, *planks, crate])
    assert ends(result.segments[result.source == 61]) == ends(scenes.loop(crate))[1:]
    assert set(crate[:2]) <= corners(result.segments[result.source == 0])


@pytest.mark.parametrize("seed", range(6))
def test_a_hub_takes_no_spoke_away_from_a_closet(seed):
    """The spokes pass through (1/3, 1/3), which no double holds."""
    rng = np.random.default_rng(seed)
    tips = np.concatenate([[(667, 67)], rng.integers((-900, 1500), (900, 2400), (399, 2))])
    spokes = np.stack([tips, 1 - 2 * tips], axis=1)
    a, b = (tips[0] - k * np.array([10, 1]) for k in (1 + seed, 20 + seed))
    walls = np.concatenate([spokes, scenes.loop([a, *np.add([a, b], (0, 9)), b])[:3]])
    assert areas(walls) == [9 * 190]
    pieces = level.split(walls)
    assert {tuple(a), tuple(b)} <= corners(pieces.segments[pieces.source == 0])


@pytest.mark.parametrize("seed", range(3))
def test_a_stack_takes_no_wall_away_from_a_post(seed):
    """Only the floor is in whole numbers. The posts stand exactly on it."""
    feet = np.outer(np.random.default_rng(seed).permutation(150)[:20] + 1, (3, 4))
    posts = np.stack([feet, np.add(feet, (-4, 3))], axis=1)
    crowd = np.add(stack(500, (0.6, 0.8)), (0.06, 0.08))
    pieces = level.split(np.concatenate([crowd, [[(0, 0), (600, 800)]], posts]))
    assert {foot for foot, _ in ends(posts)} <= corners(pieces.segments[pieces.source <= 500])
