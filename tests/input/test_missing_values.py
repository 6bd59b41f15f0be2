"""A missing or masked number is an invalid row or an error. What lies under it is never used."""

from math import nan

import numpy as np
import pytest

import segfast
from segfast import SegmentIndex, batch

from support import readers
from support.refusals import refuses

FLOOR = SegmentIndex([((0, 0), (4, 0))])

# With a 1 for its number, each gives True.
NUMBERS = {
    "tol": lambda x: batch.on_segment((1, 1), (0, 0), (4, 0), tol=x),
    "radius": lambda x: batch.raycast_sphere((0, 0), (1, 0), (4, 0), x)[:, 0] == 3,
    "max_t": lambda x: FLOOR.raycast_many((1, 1), (0, -1), max_t=x).hit,
    "max_distance": lambda x: FLOOR.nearest_many((1, 1), max_distance=x).hit,
}
MASKS = {
    "raycast_many": lambda x: FLOOR.raycast_many((1, 1), (0, -1), mask=x).hit,
    "line_of_sight_many": lambda x: FLOOR.line_of_sight_many((1, 1), (2, 2), mask=x),
    "nearest_many": lambda x: FLOOR.nearest_many((1, 1), mask=x).hit,
}


def pandas():
    return pytest.importorskip("pandas")


ONE_AND_A_GAP = {
    "Float64": lambda: pandas().array([1.0, None], dtype="Float64"),
    "Int64": lambda: pandas().array([1, None], dtype="Int64"),
    "Series": lambda: pandas().Series([1, None], dtype="Int64"),
    "masked": lambda: np.ma.array([1, 1], mask=[False, True]),
}


def assert_invalid_rows(call, expected):
    with pytest.warns(RuntimeWarning, match="invalid value"):
        assert call().tolist() == expected


def assert_invalid_rows_or_refused(call, expected, name):
    try:
        with np.errstate(invalid="ignore"):
            call()
    except (TypeError, ValueError) as error:
        assert name in str(error)
    else:
        assert_invalid_rows(call, expected)


@pytest.mark.parametrize("name", NUMBERS)
@pytest.mark.parametrize("kind", ONE_AND_A_GAP)
def test_a_missing_number_is_an_invalid_row(kind, name):
    values = ONE_AND_A_GAP[kind]()
    assert NUMBERS[name]([1, 1]).tolist() == [True, True]
    assert_invalid_rows(lambda: NUMBERS[name](values), [True, False])


@pytest.mark.parametrize("query", MASKS)
@pytest.mark.parametrize("kind", ONE_AND_A_GAP)
def test_a_missing_mask_is_not_used(kind, query):
    values = ONE_AND_A_GAP[kind]()
    assert MASKS[query]([1, 1]).tolist() == [True, True]
    assert_invalid_rows_or_refused(lambda: MASKS[query](values), [True, False], "mask")


def test_a_masked_mask_is_refused_by_a_single_query():
    with refuses((TypeError, ValueError), "mask"):
        FLOOR.nearest((1, 1), mask=np.ma.array(1, mask=True))


@pytest.mark.parametrize("kind", ONE_AND_A_GAP)
def test_missing_layers_are_refused(kind):
    layers, walls = ONE_AND_A_GAP[kind](), readers.WALLS[:2]
    with refuses((TypeError, ValueError), "layers"):
        SegmentIndex(walls, layers=layers)
    with refuses((TypeError, ValueError), "layers"):
        SegmentIndex(walls).with_layers(layers)
    with refuses((TypeError, ValueError), "layers"):
        SegmentIndex.from_polylines(walls, layers=layers)


def masked(rows):
    """The first number of the second row is hidden."""
    array = np.ma.array(rows)
    array[(1, *[0] * (array.ndim - 1))] = np.ma.masked
    return array


def nullable(rows):
    table = pandas().DataFrame(np.reshape(rows, (len(rows), -1)), dtype="Float64")
    table.iloc[1, 0] = None
    return table


def with_nan(rows):
    return masked(rows).filled(nan)


GAPS = {
    "masked array": masked,
    "list of masked rows": lambda rows: list(masked(rows)),
    "masked row after a tuple": lambda rows: [rows[0], *masked(rows)[1:]],
    "DataFrame of Float64": nullable,
}


def outcome(read, host):
    """The text of the result, invalid rows and all, or None if the input is refused."""
    try:
        with np.errstate(invalid="ignore"):
            return repr(read(host))
    except (TypeError, ValueError):
        return None


@pytest.mark.parametrize("reader", readers.ROWS)
@pytest.mark.parametrize("kind", GAPS)
def test_a_missing_coordinate_is_refused_or_is_as_nan(kind, reader):
    read = readers.ROWS[reader]
    assert outcome(read, with_nan) != outcome(read, list)
    assert outcome(read, GAPS[kind]) in (None, outcome(read, with_nan))


@pytest.mark.parametrize("reader", readers.SEGMENTS)
@pytest.mark.parametrize("kind", GAPS)
def test_segments_with_a_missing_coordinate_are_refused(kind, reader):
    segments = GAPS[kind](readers.WALLS)
    with refuses((TypeError, ValueError), "segments"):
        readers.SEGMENTS[reader](segments)


@pytest.mark.parametrize("kind", ONE_AND_A_GAP)
def test_a_single_call_refuses_a_missing_coordinate(kind):
    point = ONE_AND_A_GAP[kind]()
    with refuses((TypeError, ValueError), "c"):
        segfast.orient((0, 0), (1, 0), point)


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
@pytest.mark.parametrize("form", [np.ma.array, list])
def test_an_inexact_integer_in_a_masked_array_is_not_rounded(dtype, form):
    points = form(masked(np.array([(0, 1), (0, 1), (2**53 + 1, 1)], dtype)))
    expected = [1, batch.INVALID, batch.INVALID]
    assert_invalid_rows_or_refused(lambda: batch.orient((0, 0), (1, 0), points), expected, "c ")
