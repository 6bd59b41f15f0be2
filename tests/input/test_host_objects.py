"""An object of pandas, Shapely, pygame or an engine means the same to every call that reads it."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

from segfast import SegmentIndex

from support import readers
from support.fingerprint import digest
from support.points import maya, unreal
from support.readers import P, Q, R

needs = pytest.importorskip


def homogeneous(p, w):
    return SimpleNamespace(w=w, **vars(unreal(p)))


class QPointF:
    """Like Qt's, whose coordinates are methods."""

    def __init__(self, p):
        self._p = p

    def x(self):
        return self._p[0]

    def y(self):
        return self._p[1]


def frame(rows, **options):
    return needs("pandas").DataFrame(rows, columns=list("xyz"[: len(rows[0])]), **options)


POINTS = {
    "shapely.Point": lambda p: needs("shapely").Point(p),
    "Series": lambda p: needs("pandas").Series(p),
    "Series labelled backwards": lambda p: needs("pandas").Series(p, index=range(len(p))[::-1]),
    "Series of Float64": lambda p: needs("pandas").Series(p, dtype="Float64"),
    "row labelled x, y": lambda p: frame([p]).iloc[0],
    "row of itertuples": lambda p: next(frame([p]).itertuples(index=False)),
    "pygame vector": lambda p: getattr(needs("pygame"), f"Vector{len(p)}")(p),
    "attributes": unreal,
    "w of 1": lambda p: homogeneous(p, 1) if len(p) == 3 else p,
    "w of 1, and a length": lambda p: maya(p) if len(p) == 3 else p,
    "masked array, nothing masked": lambda p: np.ma.array(p, mask=False),
}
ROWS = {
    "DataFrame": frame,
    "DataFrame labelled backwards": lambda rows: frame(rows, index=range(len(rows))[::-1]),
    "DataFrame with numbered columns": lambda rows: needs("pandas").DataFrame(rows),
    "DataFrame of Float64": lambda rows: frame(rows, dtype="Float64"),
    "LineString.coords": lambda rows: needs("shapely").LineString(rows).coords,
}


@pytest.mark.parametrize("reader", readers.POINTS)
@pytest.mark.parametrize("kind", POINTS)
def test_a_point_is_read_as_its_tuple(kind, reader):
    read = readers.POINTS[reader]
    assert digest(read(POINTS[kind])) == digest(read(tuple))


@pytest.mark.parametrize("reader", readers.POINTS)
def test_each_reader_would_notice_a_point_read_backwards(reader):
    read = readers.POINTS[reader]
    assert digest(read(lambda p: p[::-1])) != digest(read(tuple))


@pytest.mark.parametrize("reader", readers.ROWS)
@pytest.mark.parametrize("kind", ROWS)
def test_a_table_is_read_as_its_rows(kind, reader):
    read = readers.ROWS[reader]
    assert digest(read(ROWS[kind])) == digest(read(list))


@pytest.mark.parametrize("reader", readers.SEGMENTS)
@pytest.mark.parametrize("dtype", ["float64", "Float64"])
def test_a_table_of_four_columns_is_segments(reader, dtype):
    rows, read = np.reshape(readers.WALLS, (-1, 4)), readers.SEGMENTS[reader]
    table = needs("pandas").DataFrame(rows, columns=["x", "y", "x2", "y2"], dtype=dtype)
    assert digest(read(table)) == digest(read(rows))


def test_shapely_lines_are_polylines():
    shapely = needs("shapely")
    lines = [shapely.LineString([P, Q, R]), shapely.LineString(), shapely.LinearRing([R, Q, P])]
    expected = SegmentIndex.from_polylines([[P, Q, R], [], [R, Q, P, R]])
    for form in lines, np.array(lines), iter(lines):
        index = SegmentIndex.from_polylines(form)
        assert index.segments.tolist() == expected.segments.tolist()
        assert index.source.tolist() == [0, 0, 2, 2, 2]


# A camera takes a list of polygons for their vertices.
@pytest.mark.parametrize(
    "reader", [r for r in readers.POINTS if not re.search(r"(fit_|bounding_).*a list", r)]
)
def test_a_shapely_polygon_is_no_point(reader):
    with pytest.raises(TypeError, match=r"(must|needs) .*(POLYGON|Polygon)"):
        readers.POINTS[reader](lambda _: needs("shapely").box(0, 0, 1, 1))


def test_a_shapely_line_keeps_its_third_dimension():
    line = needs("shapely").LineString([readers.P3, readers.Q3])
    with pytest.raises(ValueError, match=r"\blines\b"):
        SegmentIndex.from_polylines([line])


@pytest.mark.parametrize("reader", readers.POINTS_3D)
@pytest.mark.parametrize("make", [homogeneous, maya], ids=["no length", "a length"])
def test_a_w_other_than_1_is_refused(make, reader):
    with pytest.raises(ValueError, match=r"\b(p|center|points)\b"):
        readers.POINTS_3D[reader](lambda p: make(p, 2.0))


@pytest.mark.parametrize("reader", readers.POINTS_2D)
def test_coordinates_that_are_methods_get_advice(reader):
    with pytest.raises(TypeError, match=r"\.x\(\)"):
        readers.POINTS_2D[reader](QPointF)


@pytest.mark.parametrize("kind", ["tuples", "array", "pygame vector", "shapely.Point"])
def test_a_polyline_without_the_outer_list_gets_advice(kind):
    points = np.array([P, Q, R]) if kind == "array" else [*map(POINTS.get(kind, tuple), [P, Q, R])]
    with pytest.raises((TypeError, ValueError), match=r"\[points\]"):
        SegmentIndex.from_polylines(points)


@pytest.mark.parametrize("form", [np.array, list])
def test_3d_segments_get_advice(form):
    with pytest.raises(ValueError, match=r"\bsegments\b") as caught:
        SegmentIndex(form([(readers.P3, readers.Q3), (readers.Q3, readers.R3)]))
    assert "2D" in str(caught.value)
    assert "[..., :2]" in str(caught.value)
