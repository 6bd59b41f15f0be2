"""The string functions: what text they take, what they give back and what they refuse."""

import math
import random
import re
import struct
from fractions import Fraction

import pytest

from segfast import Location
from segfast.camera import fit_sphere
from segfast.script import (
    fitCameraConeAroundSphere,
    format_vector,
    intersectLineLine2D,
    intersectLineSegmentLineSegment2D,
    isPointOnSegment,
    parse_vector,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 2", (1.0, 2.0)),
        ("1 2 3", (1.0, 2.0, 3.0)),
        ("  1\t2 \r\n  3\n", (1.0, 2.0, 3.0)),
        ("+1. -.5 007", (1.0, -0.5, 7.0)),
        ("1e+006 2.5E-3", (1e6, 0.0025)),
        ("-0 -1e-999", (0.0, 0.0)),
    ],
)
def test_parse(text, expected):
    assert repr(parse_vector(text)) == repr(expected)


@pytest.mark.parametrize(
    ("point", "expected"),
    [
        ((2.0, 0.5), "2 0.5"),
        ([100, -0.0, -10.01], "100 0 -10.01"),
        ((0.1, 1 / 3), "0.1 0.3333333333333333"),
        ((1e20, 5e-324), "1e+20 5e-324"),
    ],
)
def test_format(point, expected):
    assert format_vector(point) == expected


def test_any_finite_point_reads_back_the_same():
    rng = random.Random(0)
    for _ in range(5000):
        point = struct.unpack("3d", rng.randbytes(24))
        if all(map(math.isfinite, point)):
            assert parse_vector(format_vector(point)) == point


@pytest.mark.parametrize(
    ("point", "error"),
    [((1,), ValueError), ((math.inf, 0), ValueError), ("1 2", TypeError), (None, TypeError)],
)
def test_format_refuses_a_non_point(point, error):
    with pytest.raises(error, match="point"):
        format_vector(point)


@pytest.mark.parametrize(
    ("texts", "lines", "segments"),
    [
        (("0 0", "4 1", "2 -1", "2 1"), "2 0.5", "2 0.5"),
        (("0 0 9", "4 1 -9", "2 -1", "2 1 5"), "2 0.5", "2 0.5"),  # z is ignored
        (("-1 -1", "1 1", "-1 1", "1 -1"), "0 0", "0 0"),
        (("0 0", "1 1", "4 0", "4 1"), "4 4", ""),
        (("0 0", "0.1 0.7", "0.1 0.7", "5 0"), "0.1 0.7", "0.1 0.7"),  # a shared end
        (("0 0", "1 0", "0 1", "1 1"), "", ""),  # parallel
        (("0 0", "1 0", "2 0", "3 0"), "", ""),  # on one line, apart
        (("0 0", "1 0", "1 0", "3 0"), "", "1 0"),  # on one line, end to end
        (("0 0", "4 0", "3 0", "1 0"), "", "1 0"),  # an overlap starts nearest a1
        (("4 0", "0 0", "3 0", "1 0"), "", "3 0"),
        (("0 0", "2e-200 0", "1e-200 -1e-200", "1e-200 1e-200"), "1e-200 0", "1e-200 0"),
    ],
)
def test_intersections(texts, lines, segments):
    assert intersectLineLine2D(*texts) == lines
    assert intersectLineSegmentLineSegment2D(*texts) == segments


def test_crossings_are_correctly_rounded():
    rng = random.Random(0)
    for _ in range(300):
        numbers = [rng.uniform(-9, 9) for _ in range(8)]
        texts = [f"{x} {y}" for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
        ax, ay, bx, by, cx, cy, dx, dy = map(Fraction, numbers)
        denominator = (bx - ax) * (dy - cy) - (by - ay) * (dx - cx)
        t = ((cx - ax) * (dy - cy) - (cy - ay) * (dx - cx)) / denominator
        u = ((cx - ax) * (by - ay) - (cy - ay) * (bx - ax)) / denominator
        crossing = f"{float(ax + t * (bx - ax))} {float(ay + t * (by - ay))}"
        assert intersectLineLine2D(*texts) == crossing
        meet = 0 <= t <= 1 and 0 <= u <= 1
        assert intersectLineSegmentLineSegment2D(*texts) == (crossing if meet else "")


def test_two_equal_points_are_a_segment_but_no_line():
    assert intersectLineSegmentLineSegment2D("1 1", "1 1 5", "0 0", "2 2") == "1 1"
    with pytest.raises(ValueError, match=r"a1 and a2 .* '1 1 5'"):
        intersectLineLine2D("1 1", "1 1 5", "0 0", "2 2")
    with pytest.raises(ValueError, match="b1 and b2"):
        intersectLineLine2D("0 0", "2 2", "1 1", "1 1")


def test_result_past_the_range_of_a_float():
    with pytest.raises(ValueError, match=r"'1e308 0\.9'.*past the range"):
        intersectLineLine2D("0 0", "1 0", "0 1", "1e308 0.9")
    with pytest.raises(ValueError, match="past the range"):
        fitCameraConeAroundSphere("0 0 0", "1e308", "0 1 0", "0.1")


@pytest.mark.parametrize(
    ("p", "expected"),
    [
        ("-1 -1", Location.BEFORE),
        ("0 0 0", Location.START),
        ("1 1", Location.INSIDE),
        ("2 2", Location.END),
        ("3 3", Location.AFTER),
        ("1 0", Location.OFF_LINE),
        ("1 1 1e-300", Location.OFF_LINE),  # z counts here
    ],
)
def test_point_on_segment(p, expected):
    assert isPointOnSegment(p, "0 0", "2 2 0") is expected


@pytest.mark.parametrize(("radius", "fov"), [(3, 1.0), (1e7, 1.0), (1, 1e-5)])
def test_camera_takes_numbers_or_strings(radius, fov):
    expected = format_vector(fit_sphere((1, 2, 0), radius, (0, 5, 0), fov))
    assert fitCameraConeAroundSphere("1 2 0", radius, "0 5 0", fov) == expected
    assert fitCameraConeAroundSphere("1 2", f" {radius}\n", "0 5", str(fov)) == expected


CROSSING = {"a1": "0 0", "a2": "1 1", "b1": "0 1", "b2": "1 0"}
CAMERA = {"position": "0 0 0", "radius": 1, "direction": "0 1 0", "fov": 1}
VALID = {
    parse_vector: {"text": "0 0"},
    intersectLineLine2D: CROSSING,
    intersectLineSegmentLineSegment2D: CROSSING,
    isPointOnSegment: {"p": "0 0", "a": "0 0", "b": "1 1"},
    fitCameraConeAroundSphere: CAMERA,
}
BAD_TEXTS = [
    *("", " ", "1,2", "1,5 2", "1 x", "nan 0", "0 inf", "1e999 0", "1 2 x", "1 2 3 4", "1_0 2"),
    *("0x1 2", "1f 2", "1e 2", ". 2", "--1 2", "1 2\0", "1\N{NO-BREAK SPACE}2", "１ 2"),
]
arguments = pytest.mark.parametrize(
    ("function", "name"), [(f, name) for f in VALID for name in VALID[f]]
)


@arguments
def test_bad_text_is_named_and_quoted(function, name):
    for text in BAD_TEXTS:
        with pytest.raises(ValueError, match=f"^{name} .*{re.escape(repr(text))}"):
            function(**{**VALID[function], name: text})


@arguments
def test_bad_type_is_named(function, name):
    for value in (None, b"1 2", (1, 2)):
        with pytest.raises(TypeError, match=name):
            function(**{**VALID[function], name: value})


@pytest.mark.parametrize(
    ("name", "value"),
    [("position", "1"), ("radius", "-1"), ("radius", "1 2"), ("direction", "0 0"), ("fov", "90")],
)
def test_camera_refuses_a_bad_value(name, value):
    with pytest.raises(ValueError, match=name):
        fitCameraConeAroundSphere(**{**CAMERA, name: value})
