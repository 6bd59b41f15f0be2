"""A SegmentIndex by example: building one, each query's conventions, and the _many forms."""

import sys
from math import inf

import numpy as np
import pytest

import segfast
from segfast import Contact, Hit, Nearest, SegmentIndex, batch

from support import scenes
from support.checks import arrays, assert_same, plain, plain_rows
from support.points import POINT_TYPES

# Anticlockwise from the floor: 0 is the floor, 1 the right wall, 2 the ceiling, 3 the left wall.
ROOM = scenes.loop([(0, 0), (4, 0), (4, 4), (0, 4)])
MANY = {"raycast_many": 2, "line_of_sight_many": 2, "nearest_many": 1}
each_many = pytest.mark.parametrize("name", MANY)


@pytest.fixture
def room():
    return SegmentIndex(ROOM)


def test_any_layout_of_segments_is_copied():
    forms = [ROOM.copy(), ROOM.reshape(-1, 4).copy(), ROOM.tolist(), np.asfortranarray(ROOM)]
    forms += [ROOM.astype(dtype) for dtype in ("f4", ">f8", "u1", "i8")]
    for form in *forms, np.repeat(ROOM[::-1], 2, axis=0)[::-2]:
        layers = np.array([1, 2, 4, 2**32 - 1], np.uint32)
        index = SegmentIndex(form, layers=layers)
        form[1], layers[1] = form[0], 0
        assert_same([index.segments], [ROOM])
        assert index.layers.tolist() == [1, 2, 4, 2**32 - 1]
        assert index.raycast((1, 1), (1, 0)).index == 1


def test_attributes(room):
    assert (len(room), room.source, room.layers.tolist()) == (4, None, [1] * 4)
    assert repr(SegmentIndex([(3, -1, -2, 5)]).bounds) == "((-2.0, -1.0), (3.0, 5.0))"
    for name in "segments", "layers", "bounds", "source":
        with pytest.raises(AttributeError):
            setattr(room, name, None)
    for array in room.segments, room.layers, SegmentIndex.from_polylines(ROOM).source:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_from_polylines():
    lines = [[(0, 0), (1, 0), (1, 1)], np.array([(5, 5), (6, 5), (6, 6), (5, 6)])]
    rings = [scenes.loop(line) for line in lines]
    index = SegmentIndex.from_polylines(lines, layers=[2, 4])
    assert_same([index.segments], [np.concatenate([ring[:-1] for ring in rings])])
    assert (index.source.tolist(), index.layers.tolist()) == ([0, 0, 1, 1, 1], [2, 2, 4, 4, 4])
    index = SegmentIndex.from_polylines(iter(lines), closed=True, layers=8)
    assert_same([index.segments], [np.concatenate(rings)])
    assert index.layers.tolist() == [8] * 7
    assert index.with_layers(1).source.tolist() == index.source.tolist() == [0] * 3 + [1] * 4
    assert index.source.dtype == np.int64
    assert (
        SegmentIndex.from_polylines(lines, closed=[False, True]).source.tolist()
        == [0] * 2 + [1] * 4
    )
    assert SegmentIndex(index).layers.tolist() == [8] * 7


def test_no_rows(room):
    assert room.raycast_many([], []).point.shape == room.nearest_many([]).point.shape == (0, 2)


def test_a_door_opens_in_the_new_index_only(room):
    opened = room.with_layers([1, 0, 1, 1])
    assert opened.line_of_sight((1, 1), (9, 1)) and not room.line_of_sight((1, 1), (9, 1))
    assert np.shares_memory(opened.segments, room.segments)
    closed = opened.with_layers(2)
    del opened
    assert [closed.line_of_sight((1, 1), (9, 1), mask=mask) for mask in (0, 1, 2)] == [1, 1, 0]


@pytest.mark.parametrize(
    ("origin", "direction", "options", "expected"),
    [
        ((1, 1), (2, 0), {}, (1, 1.5, 0.25, (4, 1), (-1, 0))),
        ((9, 1), (-1, 0), {}, (1, 5, 0.25, (4, 1), (1, 0))),
        ((1, 1), (2, 0), {"max_t": 1.5}, (1, 1.5, 0.25, (4, 1), (-1, 0))),
        ((1, 1), (2, 0), {"min_t": 1.5}, None),
        ((2, 2), (1, 1), {}, (1, 2, 1, (4, 4), (-1, 0))),  # A joint goes to the lower index.
        ((3, 5), (1, -1), {}, (1, 1, 1, (4, 4), (-1, 0))),  # Grazing a corner from outside.
        ((0, 1), (1, 0), {"max_t": 0}, (3, 0, 0.75, (0, 1), (-1, 0))),
        ((0, 1), (1, 0), {"min_t": 0}, (1, 4, 0.25, (4, 1), (-1, 0))),
        ((6, 0), (-2, 0), {}, (0, 1, 1, (4, 0), (1, 0))),  # Edge-on.
        ((1, 0), (1, 0), {}, (0, 0, 0.25, (1, 0), (-1, 0))),
        ((1, 0), (1, 0), {"min_t": 0}, (1, 3, 0, (4, 0), (-1, 0))),  # The floor is first met at 0.
        ((1, 1), (5e-324, 0), {}, (1, inf, 0.25, (4, 1), (-1, 0))),
    ],
)
def test_raycast(room, origin, direction, options, expected):
    assert room.raycast(origin, direction, **options) == (expected and Hit(*expected))


def test_only_points_strictly_between_block_sight(room):
    assert room.line_of_sight((0, 1), (4, 1)) is True
    assert room.line_of_sight((0, 0), (0, 0)) is True
    assert room.line_of_sight((-1, 0), (0, 0)) is True
    assert room.line_of_sight((0, 0), (4, 0)) is False
    assert room.line_of_sight((3, 5), (5, 3)) is False


def test_nearest_query_and_query_box(room):
    assert room.nearest((2, 2)) == Nearest(0, (2, 0), 0.5, 2)
    assert room.nearest((7, 8), max_distance=5) == Nearest(1, (4, 4), 1, 5)
    assert room.nearest((7, 8), max_distance=np.nextafter(5, 0)) is None
    assert room.query((5, 5), (-1, -1)).tolist() == [1, 2, 0, 3]
    assert room.query((0, 4), (0, 4)).tolist() == [2, 3]
    assert room.query_box((1, 1), (3, 3)).tolist() == []
    assert room.query_box((1, 1), (4, 4)).tolist() == [1, 2]


def test_pairs():
    index = SegmentIndex([(0, 0, 4, 0), (4, 0, 4, 4), (1, -1, 1, 1), (2, 0, 2, 1), (4, 4, 4, 3)])
    faults = [(0, 2, Contact.CROSS, (1, 0)), (0, 3, Contact.TOUCH, (2, 0))]
    faults += [(1, 4, Contact.OVERLAP, (4, 3))]
    assert type(index.pairs()) is segfast.Pairs
    assert plain_rows(index.pairs(joints=False)) == faults
    assert plain_rows(index.pairs()) == [(0, 1, Contact.TOUCH, (4, 0)), *faults]
    assert len(index.pairs(index).first) == 2 * 4 + 5


@pytest.mark.parametrize("nothing", [[], np.empty((0, 4)), np.empty((0, 2, 2))])
def test_an_empty_index_answers_every_query(nothing, room):
    p, q = (0, 0), (1, 1)
    for index in SegmentIndex(nothing).with_layers(3), SegmentIndex.from_polylines([]):
        assert (len(index), index.bounds, index.segments.shape) == (0, None, (0, 2, 2))
        assert index.raycast(p, q) is index.nearest(p) is None
        assert index.line_of_sight(p, q) is True
        assert index.query(p, q).shape == index.query_box(p, q).shape == (0,)
        assert [x.shape for x in arrays(index.within(p, 9))] == [(0,), (0, 2), (0,), (0,)]
        assert index.raycast_many([p], q).index.tolist() == [-1]
        assert index.nearest_many([p]).index.tolist() == [-1]
        assert index.line_of_sight_many([p], q).tolist() == [True]
        for found in index.pairs(), index.pairs(room), room.pairs(index):
            assert [x.shape for x in arrays(found)] == [(0,), (0,), (0,), (0, 2)]


@pytest.mark.parametrize("kind", POINT_TYPES)
def test_point_types(kind, room):
    def ask(p, q):
        answers = room.raycast(p, q), room.nearest(p), room.line_of_sight(p, q)
        return *answers, room.query(p, q).tolist(), room.query_box(p, q).tolist()

    points = (1.0, 2.0), (5.0, 3.0)
    assert ask(*map(POINT_TYPES[kind], points)) == ask(*points)


def test_arguments_and_options_broadcast():
    index = SegmentIndex(ROOM, layers=[1, 2, 1, 2])
    p, q = np.array([(1, 1), (0, 2), (7, 3)]), np.array([(1, 0), (-1, -2)])[:, None]
    limit, mask = np.reshape([1, 3, inf], (3, 1, 1)), np.reshape([1, 2, 3], (3, 1, 1, 1))
    hits = index.raycast_many(p, q, min_t=[0, 0, 3], max_t=limit, mask=mask)
    sight = index.line_of_sight_many(p, q, mask=mask)
    near = index.nearest_many(p, max_distance=limit, mask=mask)
    assert (type(hits), type(near)) == (batch.Hit, batch.Nearest)
    assert (hits.t.shape, sight.shape, near.t.shape) == ((3, 3, 2, 3), (3, 1, 2, 3), (3, 3, 1, 3))

    def at(result, *where):
        return plain_rows(type(result)(*(x[where][None] for x in arrays(result))))[0]

    for m, k, j, i in np.ndindex(3, 3, 2, 3):
        bits, most = mask.flat[m], limit.flat[k]
        hit = index.raycast(p[i], q[j, 0], min_t=[0, 0, 3][i], max_t=most, mask=bits)
        assert at(hits, m, k, j, i) == (plain(hit) or (-1, None, None, None, None))
        found = index.nearest(p[i], max_distance=most, mask=bits)
        assert at(near, m, k, 0, i) == (plain(found) or (-1, None, None, None))
        assert sight[m, 0, j, i] == index.line_of_sight(p[i], q[j, 0], mask=bits)


@each_many
def test_layouts_of_many(name, room):
    many = getattr(room, name)
    points = np.random.default_rng(0).integers(1, 9, (MANY[name], 700, 2)).astype(float)
    points.flags.writeable = False
    expected = arrays(many(*points))
    forms = [points.astype(dtype) for dtype in ("f4", ">f8", "i2")]
    for form in *forms, np.asfortranarray(points), points.tolist():
        assert_same(arrays(many(*form)), expected)
    for rows in np.s_[::-3], np.s_[:0], np.s_[5, ...]:
        assert_same(arrays(many(*(x[rows] for x in points))), [x[rows] for x in expected])


def test_line_of_sight_many_fills_out(room):
    space = np.ones((3, 2), bool)
    out = space[:, 0]
    assert room.line_of_sight_many((1, 1), [(9, 1), (2, 2), (1, 9)], out=out) is out
    assert space.tolist() == [[False, True], [True, True], [False, True]]


@pytest.mark.parametrize("name", scenes.LAYOUTS)
def test_memory_is_linear(name):
    small, large = (SegmentIndex(scenes.scene(name, n)) for n in (2000, 20_000))
    assert sys.getsizeof(large) > large.segments.nbytes + large.layers.nbytes
    assert sys.getsizeof(large) / len(large) < 2 * sys.getsizeof(small) / len(small)
