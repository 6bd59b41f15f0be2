"""level.rooms and its searches, against rationals, Euler's formula and Shapely."""

import copy
import json
import pickle
import random
import zlib
from fractions import Fraction
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest

from segfast import Containment, SegmentIndex, level, point_in_polygon

from support import oracle, scenes
from support.checks import assert_same
from support.faces import Faces, twice_area
from support.families import MAX, TINIEST
from support.mending import assert_not_dragged
from support.polygons import SHAPES, diamond
from support.refusals import assert_refuses_bad_points, assert_refuses_bad_segments, refuses
from support.rooms import TOLERANCE, box, has_near_miss, stored_values, walls_of
from support.validator import ends

REPORTS = json.loads(Path(__file__).with_name("rooms.json").read_text("utf-8"))
HALL = box(0, 0, 8, 8)


def assert_room(room, sides, area):
    rings = [ends(scenes.loop(ring)) for ring in (room.outline, *room.holes)]
    assert sorted(side for ring in rings for side in ring) == sorted(sides)
    assert [twice_area(ring) > 0 for ring in rings] == [True] + [False] * len(room.holes)
    for ring in rings:
        assert ring[0] == min(ring) and len(dict(ring)) == len(ring)
    assert room.area == oracle.rounded(area) or abs(Fraction(room.area) - area) <= area / 2**36


def unjoined_rooms(walls):
    """The faces of `split`'s pieces, however near they lie. A stored pickle may hold any such."""
    pieces = level.split(walls)
    return loaded(sealed(pieces.segments, pieces.source))


def checked_rooms(walls, snap=0.0, probes=40):
    walls = np.array(walls, float)
    before = walls.copy()
    found, pieces = level.rooms(walls, snap=snap), level.split(walls, snap=snap)
    assert_same([walls], [before])
    if level.Split(found.segments, found.source) != pieces:
        assert has_near_miss(pieces.segments, 2 * TOLERANCE * abs(walls).max())
        assert not level.check(found.segments) and (np.diff(found.source) >= 0).all()
        assert_not_dragged(walls.reshape(-1, 2, 2), found, snap)
        with_checked_faces(unjoined_rooms(pieces.segments), probes)
    return with_checked_faces(found, probes)


def with_checked_faces(found, probes=40):
    faces = Faces(found.segments)
    assert np.stack([found.left, found.right], axis=1).tolist() == faces.sides()
    sides = {room: [] for room in range(-1, len(found))}
    for (a, b), left, right in zip(ends(found.segments), found.left, found.right, strict=True):
        if left != right:
            sides[left].append((a, b))
            sides[right].append((b, a))
    for number, (room, area) in enumerate(zip(found, faces.areas, strict=True)):
        assert_room(room, sides[number], area)

    if len(found.segments):
        rng = random.Random(0)
        points = [scenes.probe(rng, found.segments) for _ in range(probes)]
        expected = [faces.locate(p) for p in points]
        assert [found.locate(p) for p in points] == expected
        assert found.locate_many(points).tolist() == expected
    return found


def plus(rings, *walls):
    return np.concatenate([walls_of(*rings), np.reshape(walls, (-1, 2, 2))])


# The walls, and each room's area and number of holes.
PLANS = {
    "one room": (plus([HALL]), [(64, 0)]),
    "clockwise": (plus([HALL[::-1]]), [(64, 0)]),
    "drawn twice": (plus([HALL, HALL[::-1]], (3, 3, 3, 3)), [(64, 0)]),
    "open": (plus([HALL])[:3], []),
    "open by a hair": ([*plus([HALL])[:3], [(0, 8), (0, 1e-12)]], []),
    "open by a rounding": ([*plus([HALL])[:3], [(0, 8), (0, TINIEST)]], [(64, 0)]),
    "a tree": ([(0, 0, 4, 4), (0, 4, 4, 0), (2, 2, 2, 9)], []),
    "divided": (plus([HALL], (2, -1, 2, 9)), [(16, 0), (48, 0)]),
    "island": (plus([HALL, box(2, 2, 4, 4)]), [(60, 1), (4, 0)]),
    "island above an island": (
        plus([HALL, box(1, 1, 7, 2), box(3, 4, 4, 6)]),
        [(56, 2), (6, 0), (2, 0)],
    ),
    "island above a dangling wall": (
        plus([HALL, box(3, 4, 4, 6)], (1, 1, 7, 2)),
        [(62, 1), (2, 0)],
    ),
    "holes within holes": (
        plus([box(k, k, 8 - k, 8 - k) for k in (2, 0, 3, 1)]),
        [(28, 1), (20, 1), (12, 1), (4, 0)],
    ),
    "dangling walls": (plus([HALL], (0, 4, 3, 4), (2, 3, 2, 5), (8, 8, 9, 9)), [(64, 0)]),
    "bridge to an island": (plus([HALL, box(2, 2, 4, 4)], (0, 0, 2, 2)), [(60, 1), (4, 0)]),
    "bridge between islands": (
        plus([HALL, box(1, 1, 2, 2), box(5, 1, 7, 2)], (2, 2, 5, 1)),
        [(61, 2), (1, 0), (2, 0)],
    ),
    "bridge outside": (plus([HALL, box(9, 0, 10, 1)], (8, 0, 9, 0)), [(64, 0), (1, 0)]),
    "rooms touch at a point": (plus([HALL, box(8, 8, 9, 9)]), [(64, 0), (1, 0)]),
    "figure of eight": (plus([[(0, 0), (4, 4), (4, 0), (0, 4)]]), [(4, 0), (4, 0)]),
    "hole touches the lowest corner": (plus([HALL, [(0, 0), (4, 2), (2, 4)]]), [(58, 1), (6, 0)]),
    "hole touches a wall": (plus([HALL, [(4, 8), (3, 6), (5, 6)]]), [(62, 1), (2, 0)]),
    "holes touch": (plus([HALL, box(1, 1, 2, 2), box(2, 2, 4, 4)]), [(59, 2), (1, 0), (4, 0)]),
    "hole touches every wall": (
        plus([box(-2, -2, 2, 2), diamond(2)]),
        [(2, 0), (8, 0), (2, 0), (2, 0), (2, 0)],
    ),
}


@pytest.mark.parametrize("name", PLANS)
def test_plans(name):
    walls, expected = PLANS[name]
    assert [(room.area, len(room.holes)) for room in checked_rooms(walls)] == expected
    walls = np.reshape(walls, (-1, 2, 2))
    for turned in walls[..., ::-1], -walls, walls[::-1, ::-1] * (-1, 1):
        found = checked_rooms(turned, probes=10)
        assert sorted((room.area, len(room.holes)) for room in found) == sorted(expected)


@pytest.mark.parametrize("case", REPORTS, ids=lambda case: case["id"])
def test_cases_that_broke_other_libraries(case):
    areas = sorted(room.area for room in checked_rooms(*case["args"]))
    assert areas == pytest.approx(case["expect"], rel=1e-9, abs=0)


@pytest.mark.parametrize("name", scenes.NAMES)
def test_scenes(name):
    checked_rooms(scenes.scene(name, 48))


@pytest.mark.parametrize("name", SHAPES)
def test_shapes(name):
    checked_rooms(walls_of(*SHAPES[name](16)))


def test_directions_that_no_angle_tells_apart():
    rim = [(2.0**52, 2.0**52 + k) for k in range(12)]
    walls = plus([rim], *[(0, 0, *p) for p in random.Random(0).sample(rim, 12)])
    assert [room.area for room in with_checked_faces(unjoined_rooms(walls))] == [2.0**51] * 11


@pytest.mark.parametrize(
    ("ring", "area"),
    [
        ([(0, 0), (2**30, 2**30 + 1), (2**30 + 1, 2**30 + 2)], 0.5),
        (box(-MAX, 0, MAX, 2.0**-1000), MAX * 2.0**-999),
        (box(0, 0, 2.0**-537, 2.0**-537), TINIEST),
        (box(0, 0, TINIEST, TINIEST), 0),
        (box(-MAX, -MAX, MAX, MAX), inf),
    ],
)
def test_areas_that_doubles_get_wrong(ring, area):
    assert [room.area for room in with_checked_faces(unjoined_rooms(walls_of(ring)))] == [area]


def test_snap_closes_a_gap():
    walls = [*plus([HALL]), [(4, 0), (4, 7.99)]]
    assert [len(checked_rooms(walls, snap)) for snap in (0, 0.001, 0.1)] == [1, 1, 2]


def count_parts(sides):
    leaders = {p: p for side in sides for p in side}

    def leader(p):
        while leaders[p] != p:
            leaders[p] = p = leaders[leaders[p]]
        return p

    for a, b in sides:
        leaders[leader(a)] = leader(b)
    return len(leaders), len({leader(p) for p in list(leaders)})


@pytest.mark.parametrize("name", ["town", "lattice", "tiles", "nested", "highways"])
@pytest.mark.parametrize("seed", range(2))
def test_eulers_formula_and_the_sum_of_areas(name, seed):
    walls = scenes.scene(name, 1500, seed)
    side = 2 * np.abs(walls).max()
    found = level.rooms(plus([box(-side, -side, side, side)], walls))
    vertices, parts = count_parts(ends(found.segments))
    assert len(found) == len(found.segments) - vertices + parts > 5
    assert sum(room.area for room in found) == pytest.approx(4 * side**2, rel=1e-11)
    assert np.count_nonzero((found.left < 0) | (found.right < 0)) == 4


@pytest.mark.parametrize("seed", range(3))
def test_shapely_finds_the_same_faces(seed):
    shapely, rng = pytest.importorskip("shapely"), np.random.default_rng(seed)
    walls = rng.uniform(0, 30, (900, 1, 2)) + rng.normal(0, 1, (900, 2, 2))
    faces = shapely.get_parts(shapely.polygonize([shapely.node(shapely.multilinestrings(walls))]))
    found = level.rooms(walls)
    numbers = found.locate_many(shapely.get_coordinates(shapely.point_on_surface(faces)))
    assert sorted(numbers) == list(range(len(found))) and len(found) > 100
    points, expected = rng.uniform(-2, 32, (5000, 2)), np.full(5000, -1)
    for face, number in zip(faces, numbers, strict=True):
        room = found[number]
        assert shapely.Polygon(room.outline, room.holes).is_valid
        assert (room.area, len(room.holes)) == (pytest.approx(face.area), len(face.interiors))
        expected[shapely.contains_xy(face, points)] = number
    assert found.locate_many(points).tolist() == expected.tolist()


@pytest.mark.parametrize("scale", [1, 0.1, 2.0**-1060, 2.0**1000])
@pytest.mark.parametrize("name", ["tiles", "lattice"])
def test_locate_on_every_wall_and_vertex(name, scale):
    found = level.rooms(scenes.scene(name, 50) * scale)
    points = np.mgrid[-2:19, -2:19].reshape(2, -1).T / 2 * scale
    assert found.locate_many(points).tolist() == list(map(Faces(found.segments).locate, points))


def test_a_wall_belongs_to_the_lowest_room_that_touches_it():
    found = level.rooms(plus([HALL], (4, -1, 4, 8), (4, 4, 8, 4), (6, 6, 7, 7)))
    expected = {(4, 4): 0, (4, 6): 0, (6, 4): 1, (8, 4): 1, (8, 8): 2, (6.5, 6.5): 2, (7, 7): 2}
    expected |= {(-0.0, -0.0): 0, (4, -0.5): -1, (4, -1): -1, (-TINIEST, 4): -1, (MAX, -MAX): -1}
    assert {p: found.locate(p) for p in expected} == expected


@pytest.mark.parametrize("offset", [0, 1e9, 2.0**51])
def test_locate_agrees_with_each_rooms_rings(offset):
    rng = np.random.default_rng(0)
    found = unjoined_rooms(rng.uniform(0, 40, (40, 2, 2)) + offset)
    points = rng.uniform(0, 40, (400, 2)) + offset
    numbers = found.locate_many(points)
    assert np.count_nonzero(numbers >= 0) > 100
    for p, number in zip(points[numbers >= 0], numbers[numbers >= 0], strict=True):
        assert point_in_polygon(p, found[number]) != Containment.OUTSIDE


def test_locate_many_follows_the_rules_of_a_batch():
    found = level.rooms(plus([HALL], (4, 0, 4, 8)))
    with pytest.warns(RuntimeWarning, match="locate_many: row 1: p"):
        assert found.locate_many([(1, 1), (nan, 1), (5, 1), (1, inf)]).tolist() == [0, -1, 1, -1]
    assert_same([found.locate_many(np.empty((0, 2)))], [np.empty(0, np.int64)])
    points = np.random.default_rng(0).integers(-1, 10, (3, 9000, 2))
    x, y = points.transpose(2, 0, 1)
    expected = np.where((np.minimum(x, y) < 0) | (np.maximum(x, y) > 8), -1, x > 4).astype("i8")
    out = np.empty_like(expected)
    assert found.locate_many(points.astype("f4"), out=out, workers=2) is out
    assert_same([found.locate_many(points), out], [expected, expected])
    with refuses(ValueError, "p"):
        found.locate_many(np.ones((5, 3)))
    assert_refuses_bad_points(found.locate, {"p": (1.0, 1.0)})


@pytest.mark.parametrize("walls", [[], np.empty((0, 4)), [(1, 1, 1, 1)]])
@pytest.mark.parametrize("snap", [0, 1])
def test_no_walls_give_no_rooms(walls, snap):
    found = level.rooms(walls, snap=snap)
    assert not found and list(found) == [] and repr(found) == "<Rooms: 0 rooms in 0 pieces>"
    nothing = [np.empty((0, 2, 2)), *[np.empty(0, np.int64)] * 3]
    assert_same([found.segments, found.source, found.left, found.right], nothing)
    assert found.locate((1, 1)) == -1 and found.locate_many([(1, 1)]).tolist() == [-1]


def test_rooms_are_an_immutable_sequence():
    walls = plus([HALL, box(2, 2, 4, 4)])
    found = level.rooms(walls)
    assert found == level.rooms(SegmentIndex(walls)) != level.rooms(walls[:4])
    walls[:] = 0
    hall, island = found
    assert hall != island == found[1] == found[np.int8(1)] and found[::-1] == [island, hall]
    assert found.index(island) == 1 and repr(found) == "<Rooms: 2 rooms in 8 pieces>"
    assert hall.holes[0].tolist() == [[2, 2], [2, 4], [4, 4], [4, 2]]
    for error, index in (IndexError, 2), (IndexError, -3), (TypeError, 0.0):
        with pytest.raises(error):
            found[index]
    for array in found.segments, found.source, found.left, found.right, hall.outline, *hall.holes:
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True
    with pytest.raises(TypeError, match=r"level\.rooms"):
        level.Rooms(walls)


@pytest.mark.parametrize("count", range(4))
def test_the_outside_is_not_the_last_room(count):
    found = level.rooms(np.reshape([walls_of(box(k, 0, k + 1, 1)) for k in range(count)], (-1, 4)))
    outside = found.locate((-5, 5)), found.locate_many([(-5, 5)])[0], np.int8(-1), *found.right[:1]
    for index in outside:
        with pytest.raises(IndexError, match=r"-1 is no room.*outside"):
            found[index]
    each = [found[k] for k in range(count)]
    assert list(found) == found[:] == each and list(reversed(found)) == found[::-1] == each[::-1]
    assert (found[-1:], found[:-1]) == (each[-1:], each[:-1])
    assert all(found[k - count] == each[k] for k in range(count - 1))


def test_bad_input():
    assert_refuses_bad_segments(level.rooms)
    for name in "snap", "max_pairs":
        for error, value in (ValueError, -1), (TypeError, "1"):
            for walls in [], walls_of(HALL):
                with refuses(error, name):
                    level.rooms(walls, **{name: value})


def test_max_pairs():
    mesh = [wall for k in range(1, 6) for wall in [(0, k, 6, k), (k, 0, k, 6)]]
    assert len(level.rooms(mesh, max_pairs=25)) == 16
    with refuses(ValueError, "max_pairs"):
        level.rooms(mesh, max_pairs=24)


@pytest.mark.parametrize("name", ["town", "lattice", "near_collinear", "extremes"])
def test_a_copy_has_the_same_rooms(name):
    found = level.rooms(scenes.scene(name, 100))
    points = found.segments.mean(axis=1) if name != "extremes" else found.segments[:, 0]
    for other in pickle.loads(pickle.dumps(found)), copy.copy(found), copy.deepcopy(found):
        assert other == found and list(other) == list(found)
        assert_same(
            [other.left, other.locate_many(points)], [found.left, found.locate_many(points)]
        )


def loaded(state):
    found = level.Rooms.__new__(level.Rooms)
    found.__setstate__(state)
    return found


def sealed(points, source):
    points, source = np.array(points, "<f8").tobytes(), np.array(source, "<i8").tobytes()
    return 1, points, source, zlib.crc32(source, zlib.crc32(points))


def test_a_damaged_pickle_is_refused():
    state, rng = stored_values()["rooms"].__reduce__()[2], random.Random(2)
    states = [None, (), (1,), (1, None, None, 0), (1, "", "", ""), (*state, 0)]
    states += [sealed([0, 0, 1, nan], [0]), sealed([0, 0, 1], [0]), sealed([0, 0, 1, 1], [0, 1])]
    states += [sealed([(0, 0, 2, 2), (0, 2, 2, 0)], [0, 1]), sealed([(0, 0, 2, 2)] * 2, [0, 1])]
    for field in [1, 2] * 50:
        data = bytearray(state[field])
        data[rng.randrange(len(data))] ^= rng.randrange(1, 256)
        for spoilt in bytes(data), state[field][: rng.randrange(len(data))]:
            states.append((*state[:field], spoilt, *state[field + 1 :]))
    for each in states:
        with pytest.raises(ValueError, match="damaged"):
            loaded(each)
    with pytest.raises(ValueError, match="format 2; upgrade segfast"):
        loaded((2, "anything"))
