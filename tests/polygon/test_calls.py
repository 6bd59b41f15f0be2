"""`point_in_polygon` keeps the conventions of the other single calls and batches."""

import inspect
import pickle
import re

import numpy as np
import pytest

import segfast
from segfast import Containment, batch

from support.points import BAD_POINTS, NOT_POINTS, POINT_TYPES
from support.polygons import MANY, indexed

RING = [(0.0, 0.0), (8.0, 0.0), (0.0, 4.0)]
POINTS, CODES = [(5.0, 1.0), (4.0, 2.0), (1.0, 5.0)], [2, 1, 0]
CALLS = [segfast.point_in_polygon, batch.point_in_polygon]

WITHOUT_NUMPY = """
import sys
sys.modules["numpy"] = None
from segfast import point_in_polygon
ring = [(0, 0), (8, 0), (0, 4)]
for polygon in ring, [ring, [[1, 1]]], map(list, ring), [], [ring, [(0, None)]]:
    try:
        print(point_in_polygon((1, 1), polygon).name)
    except TypeError as error:
        print(error)
"""


def test_the_single_call_needs_no_numpy(run_python):
    assert run_python("-c", WITHOUT_NUMPY).splitlines() == [
        *("INSIDE", "BOUNDARY", "INSIDE", "OUTSIDE"),
        "polygon ring 1 row 0 needs a real number, not None",
    ]


def test_it_is_an_ordinary_function():
    call = segfast.point_in_polygon
    assert call(p=POINTS[0], polygon=RING) is Containment.INSIDE
    assert list(inspect.signature(call).parameters) == ["p", "polygon"]
    assert pickle.dumps(call, 0).startswith(b"csegfast\npoint_in_polygon\n")


@pytest.mark.parametrize("kind", POINT_TYPES)
def test_every_kind_of_point(kind):
    points = [*map(POINT_TYPES[kind], POINTS)]
    assert [segfast.point_in_polygon(p, RING) for p in points] == CODES
    assert batch.point_in_polygon(points, RING).tolist() == CODES


def test_shapes_and_out():
    one = batch.point_in_polygon(POINTS[0], RING)
    assert (one.shape, one.dtype, one) == ((), np.int8, 2)
    assert batch.point_in_polygon([], RING).shape == (0,)
    assert batch.point_in_polygon(np.zeros((0, 3, 2)), RING).shape == (0, 3)
    for count in 2, MANY:
        points = np.broadcast_to(np.array(POINTS, np.float32), (count, 3, 2))
        out = np.empty((3, count), np.int8).T
        assert batch.point_in_polygon(points, RING, out=out, workers=-1) is out
        assert (out == CODES).all()
        assert (batch.point_in_polygon(points[:, 1], RING) == 1).all()
        assert not batch.point_in_polygon(points, []).any()


@pytest.mark.parametrize("call", [batch.point_in_polygon, indexed])
def test_invalid_rows(call):
    points = [*POINTS, (np.nan, 1), (1, np.inf), (-np.inf, 1), (99, np.nan)]
    with pytest.warns(RuntimeWarning, match="point_in_polygon: row 3: p must be finite") as caught:
        assert call(points, RING).tolist() == CODES + [batch.INVALID] * 4
    assert len(caught) == 1 and "tests" in caught[0].filename


def test_valid_input_never_warns():
    with np.errstate(all="raise"):
        for scale in 5e-324, 2e307:
            assert indexed([(0, 0)], [(x * scale, y * scale) for x, y in RING]) == 1


@pytest.mark.parametrize("spoil", NOT_POINTS | BAD_POINTS)
def test_a_bad_point_is_named(spoil):
    bad = (NOT_POINTS | BAD_POINTS)[spoil](POINTS[0])
    with pytest.raises((TypeError, ValueError), match=r"^p "):
        segfast.point_in_polygon(bad, RING)
    for call in CALLS:
        with pytest.raises((TypeError, ValueError), match=r"^polygon row 3 "):
            call(POINTS[0], [*RING, bad])
        with pytest.raises((TypeError, ValueError), match=r"^polygon ring 1 row 0 "):
            call(POINTS[0], [RING, [bad, *RING]])


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("p", "polygon", "message"),
    [
        ((1, 1, 1), RING, "2D points"),
        ((1, 1), [(0, 0, 0)] * 3, "polygon row 0 is a 3D point"),
        ((1, 1), np.ones((4, 3)), "polygon must have shape (k, 2), not (4, 3)"),
        ((1, 1), np.array([*RING, (np.nan, 0)]), "polygon must be finite, but row 3 "),
        ((1, 1), np.ma.masked_equal(RING, 8), "polygon must be finite, but row 1 "),
        ((1, 1), [0, 0, 8, 0, 0, 4], "polygon row 0 must be a point"),
        ((1, 1), np.ones((4, 2, 2)), "polygon holds segments"),
        ((1, 1), [RING[:2]] * 3, "polygon holds segments"),
        ((1, 1), np.array(RING)[:, None], "polygon holds rings of one point each"),
        ((1, 1), [[p] for p in RING], "polygon holds rings of one point each"),
        ((1, 1), "0 0", "polygon must be a ring of points or a list of rings, not str"),
    ],
)
def test_messages(call, p, polygon, message):
    with pytest.raises((TypeError, ValueError), match=re.escape(message)):
        call(p, polygon)
