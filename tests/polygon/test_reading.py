"""A polygon means the same however it is held, and a bad one is refused by name."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import segfast
from segfast._input.polygons import as_polygons
from segfast._input.rings import read_polygon

from support.points import BAD_POINTS, NOT_POINTS, POINT_TYPES

SHELL, HOLE = [(0.0, 0.0), (9.0, 0.0), (9.0, 7.0), (1.0, 8.0)], [(2.0, 1.0), (5.0, 2.0), (3.0, 4.0)]
PROBES, CODES = [(8, 1), (4, 3), (3, 2), (1, 8.5)], [2, 1, 0, 0]


def frame(ring):
    return pytest.importorskip("pandas").DataFrame(ring, index=range(len(ring), 0, -1))


def shape(kind, *arguments):
    return getattr(pytest.importorskip("shapely"), kind)(*arguments)


RINGS = {
    "tuple": tuple,
    "closed": lambda ring: [*ring, ring[0]],
    "iterator": iter,
    "array": np.array,
    "float32 array": lambda ring: np.array(ring, np.float32),
    "strided": lambda ring: np.array(ring)[::-1, ::-1].copy()[::-1, ::-1],
    "byte-swapped array": lambda ring: np.array(ring, ">f8"),
    "columns": lambda ring: np.array(ring, np.int16, order="F"),
    "object array": lambda ring: np.array(ring, object),
    "records": lambda ring: list(np.array(ring, "f8,f8")),
    "DataFrame": frame,
    "list of Series": lambda ring: [row for _, row in frame(ring).iterrows()],
    "LinearRing": lambda ring: shape("LinearRing", ring),
    "LineString": lambda ring: shape("LineString", ring),
    "coords": lambda ring: shape("LineString", ring).coords,
    "Shapely points": lambda ring: [shape("Point", p) for p in ring],
    "array of Shapely points": lambda ring: shape("points", ring),
    "pygame": lambda ring: [pytest.importorskip("pygame").Vector2(p) for p in ring],
    **{f"list of {k}": lambda ring, to=to: [*map(to, ring)] for k, to in POINT_TYPES.items()},
}
WITH_HOLES = {
    "Polygon": lambda: shape("Polygon", SHELL, [HOLE]),
    "MultiPolygon": lambda: shape("MultiPolygon", [(SHELL, []), (HOLE, [])]),
    "room": lambda: SimpleNamespace(outline=np.array(SHELL), holes=[np.array(HOLE)]),
    "mixed": lambda: (np.array(SHELL), HOLE),
    "two types of array": lambda: [np.array(SHELL, np.uint8), np.array(HOLE, np.float32)],
    "empty rings": lambda: [[], SHELL, np.empty((0, 2)), HOLE],
}


def as_polygon(polygon, name):
    return as_polygons([polygon], name)[:2]


def lists(arrays):
    assert [a.dtype for a in arrays] == [np.float64] + [np.int64] * (len(arrays) - 1)
    assert arrays[0].flags.c_contiguous and arrays[0].shape[1:] == (2,)
    return [list(map(tuple, arrays[0].tolist())), *(a.tolist() for a in arrays[1:])]


@pytest.mark.parametrize("form", RINGS)
def test_every_form_of_ring(form):
    held = RINGS[form]
    assert lists(as_polygon(held(SHELL), "")) == [SHELL, [0, 4]]
    assert lists(as_polygon([held(SHELL), held(HOLE)], "")) == [SHELL + HOLE, [0, 4, 7]]
    found = as_polygons([held(HOLE), [held(SHELL), held(HOLE)]], "")
    assert lists(found) == [HOLE + SHELL + HOLE, [0, 3, 7, 10], [0, 1, 3]]
    assert [segfast.point_in_polygon(p, held(SHELL)) for p in PROBES] == [2, 2, 2, 0]
    assert segfast.batch.point_in_polygon(PROBES, [held(SHELL), held(HOLE)]).tolist() == CODES


@pytest.mark.parametrize("form", WITH_HOLES)
def test_every_form_of_polygon(form):
    polygon = WITH_HOLES[form]()
    assert lists(as_polygon(polygon, "")) == [SHELL + HOLE, [0, 4, 7]]
    assert lists(as_polygons([[], polygon], "")) == [SHELL + HOLE, [0, 4, 7], [0, 0, 2]]
    assert [segfast.point_in_polygon(p, polygon) for p in PROBES] == CODES


def test_a_block_of_rings():
    block = np.array([SHELL, [*HOLE, HOLE[0]]])
    assert lists(as_polygon(block, "")) == [SHELL + HOLE, [0, 4, 7]]
    for polygons in block, block[:, None], shape("polygons", block), WITH_HOLES["MultiPolygon"]():
        assert lists(as_polygons(polygons, "")) == [SHELL + HOLE, [0, 4, 7], [0, 1, 2]]


def test_nothing():
    for empty in [], (), [[]], np.empty((0, 2)), np.empty((0, 4, 2)), shape("Polygon"):
        assert lists(as_polygon(empty, "")) == [[], [0]]
    for empty in [], np.empty((0, 4, 2)), shape("MultiPolygon"):
        assert lists(as_polygons(empty, "")) == [[], [0], [0]]


@pytest.mark.parametrize("spoil", sorted({*NOT_POINTS, *BAD_POINTS} - {"bytearray"}))
@pytest.mark.parametrize("row", [0, 2])
def test_a_bad_point_is_found(spoil, row):
    hole = list(HOLE)
    hole[row] = (NOT_POINTS | BAD_POINTS)[spoil](hole[row])
    with pytest.raises((TypeError, ValueError), match=r"^solids\[1\] ring 1 "):
        as_polygons([SHELL, [SHELL, hole]], "solids")
    with pytest.raises((TypeError, ValueError), match=r"^polygon "):
        segfast.point_in_polygon(PROBES[0], hole)


@pytest.mark.parametrize(
    ("polygons", "message"),
    [
        (np.array([HOLE, [*HOLE[:2], (np.inf, 0)]]), "solids[1] must be finite, but row 2 "),
        (np.ma.masked_equal([SHELL], 7), "solids[0] must be finite, but row 2 "),
        ([np.array(HOLE), np.array([(0, 2**53 + 1)])], "solids[1] must be finite, but row 0 "),
        ([HOLE, [SHELL, [(0, 0), ("1", 2)]]], "solids[1] ring 1 row 1 must hold numbers"),
        (np.ones((2, 4, 3)), "solids[0] must have shape (k, 2), not (4, 3); this needs 2D"),
        (SHELL, "pass [polygon]"),
        (np.array(SHELL), "pass [polygon]"),
        (np.ones((4, 2, 2)), "solids holds segments"),
        ([np.array(HOLE)[:, None]], "solids holds rings of one point each"),
        ([HOLE, {*HOLE}], "solids[1] must be a ring of points or a list of rings, not set"),
        ([[HOLE, None]], "solids[0] ring 1 must be a list of points, not NoneType"),
        ([SimpleNamespace(width=1)], "solids[0] is a rectangle"),
        ({"hall": HOLE}, "solids must be a list of polygons, not dict"),
        (None, "solids must be a list of polygons, not NoneType"),
    ],
)
def test_messages(polygons, message):
    with pytest.raises((TypeError, ValueError), match=re.escape(message)):
        as_polygons(polygons, "solids")


def test_one_shapely_polygon_needs_no_list_and_is_no_ring():
    assert lists(as_polygons(shape("Polygon", SHELL), "solids")) == [SHELL, [0, 4], [0, 1]]
    with pytest.raises(TypeError, match="area ring 0 must be a list of points, not Polygon"):
        read_polygon([shape("Polygon", SHELL)], "area")
