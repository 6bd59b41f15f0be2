"""Bad input is an error that names the argument and the row, and a damaged pickle is refused."""

import pickle
import random
from math import inf, nan

import numpy as np
import pytest

import segfast
from segfast import BoxIndex, EdgeIndex, MeshIndex, batch

from support import solids
from support.checks import arrays, assert_same
from support.points import BAD_POINTS, NOT_POINTS
from support.refusals import refuses

VERTICES, TRIANGLES = solids.ball(3)
A, B = (0.1, 0.2, 0.3), (2.0, 1.0, 3.0)
NAMES = {"raycast": ("origin", "direction"), "query_box": ("lo", "hi")}
NAMES |= {"line_of_sight": "ab", "query": "ab", "nearest": "p", "contains": "p"}
each_kind = pytest.mark.parametrize("kind", solids.INPUTS)
numbered = pytest.mark.parametrize(
    ("kind", "name"), [("MeshIndex", "triangles"), ("EdgeIndex", "edges")]
)


def good(kind):
    return solids.arguments(kind, VERTICES, TRIANGLES, np.full(len(TRIANGLES), 0.5))


def make(kind, **changes):
    return getattr(segfast, kind)(**good(kind) | changes)


def refuses_row(name, row):
    return pytest.raises(ValueError, match=rf"\b{name}\b.*\b{row}\b|\b{row}\b.*\b{name}\b")


@each_kind
@pytest.mark.parametrize("x", [nan, inf, -inf])
def test_a_number_that_is_not_finite(kind, x):
    for name in good(kind).keys() - {"triangles", "edges"}:
        values = good(kind)[name].copy()
        values.reshape(len(values), -1)[[37, 41], -1] = x
        for form in [values, values.tolist()] + [values.ravel()] * (name == "vertices"):
            with refuses_row(name, 37):
                make(kind, **{name: form})


@numbered
@pytest.mark.parametrize(
    ("number", "dtype"),
    [(-1, "i1"), (len(VERTICES), "i4"), (2**32 - 1, "u4"), (2**32, "i8"), (2**64 - 1, "u8")],
)
def test_a_vertex_number_out_of_range(kind, name, number, dtype):
    corners = good(kind)[name].astype(dtype)
    corners[[73, 91], 1] = number
    for form in corners, corners.tolist():
        with refuses_row(name, 73):
            make(kind, **{name: form})


@numbered
def test_vertex_numbers_must_be_integers(kind, name):
    corners = good(kind)[name]
    for value in corners + 0.5, corners > 0, corners.astype(str), None, "012":
        with refuses((TypeError, ValueError), name):
            make(kind, **{name: value})


def test_quads_are_refused_with_advice():
    quad = 0, 1, 2, 3
    for faces, row in ([quad], 0), (np.array([quad] * 3), 0), ([(0, 1, 2), quad], 1):
        with pytest.raises(ValueError, match=rf"triangles.*row {row}\b.*split.*loop_triangles"):
            MeshIndex(VERTICES, faces)


@each_kind
def test_wrong_shapes(kind):
    for name in good(kind):
        for shape in (7,), (5, 1), (5, 4), (2, 5, 3):
            with refuses(ValueError, name):
                make(kind, **{name: np.zeros(shape, int)})
        with refuses(TypeError, name):
            make(kind, **{name: None})
    for layers in -1, 2**32, [1, 2]:
        with refuses(ValueError, "layers"):
            make(kind, layers=layers)
        with refuses(ValueError, "layers"):
            make(kind).with_layers(layers)


def test_negative_radii_and_boxes_inside_out():
    with refuses_row("radius", 1):
        EdgeIndex(VERTICES, [(0, 1), (1, 2)], radius=[0, -5e-324])
    with refuses_row("lo", 1):
        BoxIndex([(0, 0), (0, 5e-324)], [(1, 1), (1, 0)])
    with refuses(ValueError, "lo"):
        BoxIndex([(0, 0)], [(1, 1, 1)])
    for kind in solids.INPUTS:
        with refuses(ValueError, "lo"):
            make(kind).query_box(B, A)
    with refuses(ValueError, "origin"):
        BoxIndex([(0, 0)], [(1, 1)]).raycast(A, B)


@each_kind
def test_bad_points_and_masks_are_named(kind):
    index = make(kind)
    for query in filter(lambda query: hasattr(index, query), NAMES):
        call, points = getattr(index, query), dict(zip(NAMES[query], (A, B), strict=False))
        for name, point in points.items():
            for error, faults in (TypeError, NOT_POINTS), (ValueError, BAD_POINTS):
                for spoil in faults.values():
                    with refuses(error, name):
                        call(**points | {name: spoil(point)})
        with refuses(ValueError, NAMES[query][0]):
            call(*(point[:2] for point in points.values()))
        for mask, error in (~(2**32), ValueError), (2**32, ValueError), (1.5, TypeError):
            with refuses(error, "mask"):
                call(**points, mask=mask)


@each_kind
def test_bad_arguments_of_within(kind):
    within = make(kind).within
    for error, faults in (TypeError, NOT_POINTS), (ValueError, BAD_POINTS):
        for spoil in faults.values():
            with refuses(error, "p"):
                within(spoil(A), 1)
    with refuses(ValueError, "p"):
        within(A[:2], 1)
    for error, distance in (ValueError, nan), (ValueError, -5e-324), (TypeError, None):
        with refuses(error, "distance"):
            within(A, distance)
    with refuses(TypeError, "mask"):
        within(A, 1, mask=1.5)


@pytest.mark.parametrize("radius", [nan, inf, -5e-324])
def test_a_bad_radius_of_a_query(radius):
    with refuses(ValueError, "radius"):
        make("EdgeIndex").query(A, B, radius=radius)


def test_2d_edges_refuse_3d_points():
    index = make("EdgeIndex", vertices=VERTICES[:, :2])
    for query in filter(lambda query: hasattr(index, query), NAMES):
        points = (A, B)[: solids.POINTS[query]]
        for call in getattr(index, query), getattr(index, f"{query}_many", None):
            if call:
                with refuses(ValueError, NAMES[query][0]):
                    call(*points)


@each_kind
def test_a_ray_needs_a_direction(kind):
    index = make(kind)
    with refuses(ValueError, "direction"):
        index.raycast(A, (0, -0.0, 0))
    with refuses(ValueError, "direction"):
        index.raycast(A, A, through=True)
    assert index.raycast(B, (0, 0, 0), through=True)
    with pytest.warns(RuntimeWarning, match="direction"):
        hits = index.raycast_many(B, [(0, 0, 0), B], through=True)
    assert hits.hit.tolist() == [True, False]


@pytest.mark.parametrize("x", [nan, -5e-324])
@pytest.mark.parametrize(
    ("kind", "query", "name"),
    [
        *((kind, "raycast", "max_t") for kind in solids.INPUTS),
        *((kind, "raycast", "min_t") for kind in solids.INPUTS),
        ("EdgeIndex", "raycast", "radius"),
        *((kind, "nearest", "max_distance") for kind in solids.INPUTS),
    ],
)
def test_bad_limits(kind, query, name, x):
    index, points = make(kind), (A, B)[: solids.POINTS[query]]
    if name == "min_t":  # from outside all the items
        points = B, np.negative(B)
    with refuses(ValueError, name):
        getattr(index, query)(*points, **{name: x})
    with refuses(ValueError, name):
        getattr(index, f"{query}_many")(*([p] * 3 for p in points), **{name: x})
    with pytest.warns(RuntimeWarning, match=name):
        found = getattr(index, f"{query}_many")(*points, **{name: [x, 0 if name == "min_t" else 9]})
    assert found.hit.tolist() == [False, True]


@pytest.mark.parametrize(("kind", "query"), solids.MANY)
def test_an_invalid_row_is_marked_and_spares_the_rest(kind, query):
    many = getattr(make(kind), f"{query}_many")
    points = np.random.default_rng(0).uniform(-1, 1, (solids.POINTS[query], 600, 3))
    expected, rows = arrays(many(*points)), [0, 255, 256, 599]
    for x in expected:
        x[rows] = {"b": False, "f": nan, "i": batch.INVALID if x.itemsize == 1 else -1}[
            x.dtype.kind
        ]
    points[-1, rows, 2] = nan, inf, -inf, nan
    with pytest.warns(RuntimeWarning, match="invalid value encountered") as caught:
        assert_same(arrays(many(*points)), expected)
    assert len(caught) == 1


def loaded(kind, state):
    index = getattr(segfast, kind).__new__(getattr(segfast, kind))
    index.__setstate__(state)
    return index


@each_kind
def test_a_damaged_pickle_is_refused(kind):
    state, rng = make(kind).__reduce__()[2], random.Random(0)
    assert loaded(kind, state).raycast(A, B) == make(kind).raycast(A, B)
    version, shapes, fields, checksum = state
    for i in [*range(len(fields))] * 30:
        data = bytearray(fields[i])
        data[rng.randrange(len(data))] ^= rng.randrange(1, 256)
        for damaged in bytes(data), fields[i][: -rng.choice([1, 4, 8, 24])], None:
            with pytest.raises(ValueError, match="damaged"):
                loaded(kind, (version, shapes, (*fields[:i], damaged, *fields[i + 1 :]), checksum))
    for damaged in shapes[::-1], shapes[1:], tuple(shape[::-1] for shape in shapes), None:
        with pytest.raises(ValueError, match="damaged"):
            loaded(kind, (version, damaged, fields, checksum))
    for damaged in None, (), state[:1], state[:-1]:
        with pytest.raises(ValueError, match="damaged"):
            loaded(kind, damaged)


@each_kind
def test_a_pickle_holds_the_input_alone(kind):
    index = make(kind)
    size = sum(x.nbytes for x in [*solids.inputs_of(index), index.layers])
    assert len(pickle.dumps(index)) < size + 300


@pytest.mark.parametrize("flag", ["cull_back", "through"])
@pytest.mark.parametrize("each", [[True, False], np.array([True, False])])
def test_a_flag_is_not_given_for_each_row(flag, each):
    with pytest.raises(TypeError, match=f"{flag} must be one True or False"):
        make("MeshIndex").raycast_many([A, A], B, **{flag: each})


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist])
def test_triangles_in_the_place_of_edges_get_a_hint(form):
    with pytest.raises(ValueError, match=r"mesh\.edges\(triangles\)"):
        EdgeIndex(VERTICES, form(TRIANGLES))
