"""Forms of input, empty indexes, layers, and the extras of the `_many` queries."""

import array
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import segfast
from segfast import BoxIndex, Containment, EdgeIndex, MeshIndex

from support import solids
from support.checks import arrays, assert_same, plain
from support.solid_questions import rows_of, single

each_kind = pytest.mark.parametrize("kind", solids.INPUTS)
each_many = pytest.mark.parametrize(("kind", "query"), solids.MANY)
CUBE = solids.blocks(np.ones((2, 2, 2), bool))
RAY = (0.5, 1, 9), (0, 0, -1)


def town(kind, **extra):
    return solids.build(kind, *solids.tetrahedra(solids.props(400)), 0.05, **extra)


def points_for(query, count):
    return np.random.default_rng(0).uniform(-1, 4, (solids.POINTS[query], count, 3))


@pytest.mark.parametrize("numbers", ["u1", "i2", "u4", "i4", ">i4", "u8", "i8"])
@pytest.mark.parametrize("floats", ["f4", "f8", "i4"])
@pytest.mark.parametrize("kind", ["MeshIndex", "EdgeIndex"])
def test_types_and_flat_arrays(kind, floats, numbers):
    usual = solids.build(kind, *CUBE)
    vertices, corners = solids.inputs_of(usual)[:2]
    for form in np.array, np.ravel, np.asfortranarray, np.ndarray.tolist:
        rows = (np.array if form is np.ravel else form)(corners.astype(numbers))
        index = type(usual)(form(vertices.astype(floats)), rows)
        assert_same(solids.inputs_of(index), solids.inputs_of(usual))
        assert index.raycast(*RAY) == usual.raycast(*RAY)


def test_buffers_that_foreach_get_fills():
    vertices, triangles = array.array("f", CUBE[0].flat), array.array("I", CUBE[1].flat)
    assert MeshIndex(vertices, np.reshape(triangles, (-1, 3))).raycast(*RAY).point == (
        0.5,
        1.0,
        2.0,
    )


@each_kind
def test_the_input_is_copied_and_read_only(kind):
    given = {k: np.array(v) for k, v in solids.arguments(kind, *CUBE, [0.25] * 48).items()}
    index = getattr(segfast, kind)(**given)
    before = index.raycast(*RAY)
    for name, value in given.items():
        assert getattr(index, name).tolist() == value.tolist()
        value[...] = 0
        assert getattr(index, name).any()
    assert index.raycast(*RAY) == before
    assert not any(x.flags.writeable for x in [*solids.inputs_of(index), index.layers])
    assert (len(index), index.layers.tolist()) == (48, [1] * 48)


@each_kind
def test_bounds_are_those_of_the_items(kind):
    index = solids.build(kind, np.vstack([CUBE[0], (9, 9, 9)]), CUBE[1], 5.0)
    assert repr(index.bounds) == "((0.0, 0.0, 0.0), (2.0, 2.0, 2.0))"
    assert index.bounds is index.bounds


@pytest.mark.parametrize(
    "make",
    [
        lambda: MeshIndex([], []),
        lambda: MeshIndex(CUBE[0], np.empty((0, 3), int)),
        lambda: EdgeIndex([], []),
        lambda: EdgeIndex(CUBE[0], [], radius=1),
        lambda: BoxIndex([], []),
        lambda: BoxIndex(np.empty((0, 3)), np.empty((0, 3))),
    ],
)
def test_an_empty_index_answers_every_query(make):
    answers = {"line_of_sight": True, "contains": 0, "query": [], "query_box": []}
    for index in make(), make().with_layers(2), pickle.loads(pickle.dumps(make())):
        assert (len(index), index.bounds) == (0, None)
        assert index.within((0, 0, 0), np.inf).point.shape == (0, 3)
        for query, count in solids.POINTS.items():
            points = [(0, 0, 0), (1, 1, 1)][:count]
            if hasattr(index, query):
                assert single(index, query, points, {}) == answers.get(query)
            if many := getattr(index, f"{query}_many", None):
                assert rows_of(many(*([p] * 3 for p in points))) == [answers.get(query)] * 3


@pytest.mark.parametrize("kind", [BoxIndex, EdgeIndex])
def test_empty_lists_take_either_dimension(kind):
    index = kind([], [])
    assert index.nearest((0, 0)) is None and index.line_of_sight((0, 0), (1, 0))
    assert index.within((0, 0), 1).point.shape == (0, 2)
    assert index.raycast((0, 0), (1, 0)) is None
    assert index.raycast_many([(0, 0)], (1, 0)).point.shape == (1, 2)
    assert len(index.query((0, 0), (1, 1))) == len(index.query_box((0, 0), (1, 1))) == 0


@each_many
def test_with_layers_is_like_a_new_index(kind, query):
    layers, points = np.repeat(np.arange(100) % 4, 4), points_for(query, 200)
    old = town(kind)
    found = [
        arrays(getattr(index, f"{query}_many")(*points, mask=2))
        for index in (old.with_layers(layers), town(kind, layers=layers))
    ]
    assert_same(*found)
    assert old.layers.tolist() == [1] * 400


@each_many
def test_workers_threads_and_shapes_give_the_same_bits(kind, query):
    index, points = town(kind), points_for(query, 12_000)
    many = getattr(index, f"{query}_many")
    expected = arrays(result := many(*points))
    singles = [single(index, query, row, {}) for row in points.swapaxes(0, 1)[::40]]
    assert singles == rows_of(result)[::40]
    with ThreadPoolExecutor(3) as executor:
        for found in executor.map(lambda n: many(*points, workers=n), [2, -1, 1]):
            assert_same(arrays(found), expected)
    for count in 0, 1, 9, 257:
        assert_same(arrays(many(*points[:, :count])), [x[:count] for x in expected])
    folded = many(*points[:, :60].reshape(-1, 6, 10, 3))
    assert_same(arrays(folded), [x[:60].reshape(6, 10, *x.shape[1:]) for x in expected])
    assert_same(arrays(many(*points[:, 0])), [x[0, ...] for x in expected])
    narrow = points[:, :300].astype("f4")
    assert_same(arrays(many(*narrow)), arrays(many(*narrow.astype(float))))


@pytest.mark.parametrize("query", ["line_of_sight", "contains"])
def test_out_is_filled_and_returned(query):
    many, points = getattr(town("MeshIndex"), f"{query}_many"), points_for(query, 300)
    expected = many(*points)
    out = np.ones(600, expected.dtype)[::2]
    assert many(*points, out=out) is out
    assert_same([out], [expected])
    with pytest.raises((TypeError, ValueError), match=r"\bout\b"):
        many(*points, out=out[1:])


def test_a_shot_goes_through_circles_in_turn():
    circles = EdgeIndex([(0, 0), (9, 0), (5, 0)], [(0, 0), (1, 1), (2, 2)], radius=[1, 2, 1])
    for index in circles, pickle.loads(pickle.dumps(circles)), circles.with_layers(4):
        assert (index.vertices.shape, index.bounds) == ((3, 2), ((0, 0), (9, 0)))
        assert plain(index.raycast((0, 0), (1, 0), min_t=0)) == (2, 4, 0, (4, 0), (-1, 0))
        assert index.raycast_many((0, 0), (1, 0), min_t=[4, 7]).index.tolist() == [1, -1]
        assert index.query((0, 0), (7, 0)).tolist() == [0, 2, 1]


def test_sight_may_end_on_a_circle_but_not_just_inside():
    circle = EdgeIndex([(0, 0)], [(0, 0)], radius=5)
    assert circle.line_of_sight((30, 40), (3, 4)) and circle.line_of_sight((-5, 10), (3, 4))
    assert not circle.line_of_sight((3e9, 4e9), (3, np.nextafter(4, 0)))  # though t rounds to 1
    assert not circle.line_of_sight((3, 4), (-3, 4))


@pytest.mark.parametrize("signs", list(itertools.product((1, -1), repeat=3)))
def test_a_box_may_touch_only_the_middle_of_a_triangle(signs):
    index = MeshIndex(9 * np.diag(signs), [(0, 1, 2)])
    for reach, expected in (3, [0]), (np.nextafter(3, 0), []):
        assert index.query_box(*np.sort(np.outer([2, reach], signs), axis=0)).tolist() == expected


def test_a_box_may_touch_a_capsule_only_with_an_edge():
    ends = [(-1, 7, 0), (7, 1, 0)]  # the line is 5 from the z axis
    for radius, expected in (5, [0]), (np.nextafter(5, 0), []):
        index = EdgeIndex(ends, [(0, 1)], radius=radius)
        assert index.query_box((-9, -9, -9), (0, 0, 9)).tolist() == expected


def test_flat_vertices_are_never_2d():
    assert EdgeIndex([0, 1, 2, 3, 4, 5], [(0, 1)]).vertices.shape == (2, 3)
    with pytest.raises(ValueError, match=r"vertices .*\(n, 2\), \(n, 3\) or \(3n,\)"):
        EdgeIndex([0, 1, 2, 3], [(0, 1)])


@each_kind
def test_within_any_distance_gives_every_item_as_nearest_does(kind):
    index, p = town(kind), (1.0, 2.0, 0.5)
    found = index.within(p, np.inf)
    assert type(found) is type(index.nearest_many([p]))
    assert sorted(found.index.tolist()) == [*range(400)] and (np.diff(found.distance) >= 0).all()
    assert all(x.flags.c_contiguous and x.flags.writeable for x in arrays(found))
    for row in rows_of(found)[::20]:
        assert plain(index.with_layers(1 * (np.arange(400) == row[0])).nearest(p)) == row


def test_containment_codes():
    assert {code.name: code for code in Containment} == {"OUTSIDE": 0, "BOUNDARY": 1, "INSIDE": 2}
    assert [bool(code) for code in sorted(Containment)] == [False, True, True]


def test_the_radii_are_summed_exactly():
    index = EdgeIndex([(0, 0, -1), (0, 0, 1)], [(0, 1)], radius=1)
    ray = (-5, 1 + 2.0**-52, 0), (1, 0, 0)
    assert index.raycast(*ray, radius=0.75 * 2.0**-52) is None  # though the sum rounds up to it
    assert plain(index.raycast(*ray, radius=2.0**-52))[:3] == (0, 5.0, 0.5)


@each_kind
def test_the_lowest_of_thousands_of_equal_items_wins(kind):
    index = solids.build(kind, *solids.soup([[(0.1, 0, 0), (0.1, 3, 0.7), (2, 1, 0)]] * 5000), 0.5)
    hidden = index.with_layers([0] * 4321 + [1] * 679)
    assert [each.raycast(*RAY).index for each in (index, hidden)] == [0, 4321]
