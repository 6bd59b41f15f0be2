"""How a SegmentIndex refuses bad input."""

from math import inf, nan

import numpy as np
import pytest

from segfast import SegmentIndex

from support import scenes
from support.checks import arrays, assert_same
from support.refusals import assert_refuses_bad_points, assert_refuses_bad_segments, refuses

WALLS = scenes.scene("town", 50)
STEP = {"center": (1, 2), "motion": (3, 4), "radius": 0.5, "mask": 1}
GOOD = {
    "raycast": {"origin": (1, 2), "direction": (3, 4), "min_t": 0, "max_t": 99, "mask": 1},
    "line_of_sight": {"a": (1, 2), "b": (3, 4), "radius": 0.5, "mask": 1},
    "sweep": STEP,
    "slide": STEP,
    "bounce": STEP,
    "nearest": {"p": (1, 2), "max_distance": 99, "mask": 1},
    "query": {"a": (1, 2), "b": (3, 4), "mask": 1},
    "query_box": {"lo": (1, 2), "hi": (3, 4), "mask": 1},
    "within": {"p": (1, 2), "distance": 3, "mask": 1},
}
MANY = list(GOOD)[:6]
BAD_BITS = [(ValueError, x) for x in (~(2**32), 2**32, 2**64)] + [
    (TypeError, 1.5),
    (TypeError, "1"),
]
BAD_VALUES = {
    "direction": [(0, 0), (-0.0, 0.0)],
    "center": [(0, 1e305)],
    "motion": [(-1.7e308, 0)],
    "radius": [-1, nan, inf],
    "min_t": [-1, nan, inf],
    "max_t": [-5e-324, nan, -inf],
    "max_distance": [-1, nan, -inf],
    "distance": [-5e-324, nan, -inf],
}


@pytest.fixture(scope="module")
def index():
    return SegmentIndex(WALLS)


def test_bad_segments():
    assert_refuses_bad_segments(SegmentIndex)


def test_an_inexact_integer_among_floats_is_not_rounded():
    with refuses(ValueError, "segments"):
        SegmentIndex([(0.5, 0, 2**53 + 1, 1)])


def test_bad_polylines():
    good = [(0, 0), (1, 1)]
    for line in [(0, 0), (nan, 1)], [(0, 0, 0), (1, 1, 1)], [(0, 0), (1,)]:
        with refuses(ValueError, r"lines\b.*\b7"):
            SegmentIndex.from_polylines([good] * 7 + [line, good])
    for lines in None, 5, "text", [good, None], good:
        with refuses(TypeError, "lines"):
            SegmentIndex.from_polylines(lines)


def test_bad_layers(index):
    faults = [(error, form) for error, x in [*BAD_BITS, (ValueError, -1)] for form in (x, [x] * 50)]
    faults += [(ValueError, np.ones(shape, int)) for shape in (0, 49, 51, (50, 1))]
    for make in (
        index.with_layers,
        lambda layers: SegmentIndex(WALLS, layers=layers),
        lambda layers: SegmentIndex.from_polylines(WALLS, closed=True, layers=layers),
    ):
        for error, layers in faults:
            with refuses(error, "layers"):
                make(layers)


@pytest.mark.parametrize("query", GOOD)
def test_bad_arguments_of_a_single_query(query, index):
    call, good = getattr(index, query), GOOD[query]
    assert_refuses_bad_points(call, good)
    faults = [("mask", *fault) for fault in BAD_BITS]
    for name in good.keys() & BAD_VALUES:
        faults += [(name, ValueError, x) for x in BAD_VALUES[name]] + [(name, TypeError, "1")]
    for name, error, value in faults:
        with refuses(error, name):
            call(**good | {name: value})


def test_a_box_that_is_inside_out(index):
    for hi in (0, 5), (5, 0):
        with refuses(ValueError, "lo"):
            index.query_box((1, 1), hi)


@pytest.mark.parametrize("query", MANY)
@pytest.mark.parametrize("walls", [WALLS, []], ids=["town", "empty"])
def test_an_invalid_row_is_marked_and_reported_once(query, walls):
    many = getattr(SegmentIndex(walls), f"{query}_many")
    good = {name: np.array([value] * 300) for name, value in GOOD[query].items()}
    expected = arrays(many(**good))
    for array in expected:
        array[[7, 299]] = {"i": -1, "b": False, "f": nan}[array.dtype.kind]
    for name in good.keys() - {"mask"}:
        not_finite = [(1, nan), (-inf, 1)] if good[name].ndim == 2 else []
        for value in *not_finite, *BAD_VALUES.get(name, []):
            spoilt = good | {name: good[name].astype(float)}
            spoilt[name][[7, 299]] = value
            with pytest.warns(RuntimeWarning, match=f"invalid value .* in {query}") as caught:
                assert_same(arrays(many(**spoilt)), expected)
            assert [warning.filename for warning in caught] == [__file__]
            with np.errstate(invalid="raise"), pytest.raises(FloatingPointError):
                many(**spoilt)


@pytest.mark.parametrize("query", MANY)
def test_a_bad_value_that_all_rows_share_is_an_error(query, index):
    many = getattr(index, f"{query}_many")
    good = {name: np.array([value] * 5) for name, value in GOOD[query].items()}
    for name in good.keys() & BAD_VALUES:
        for value in BAD_VALUES[name]:
            with refuses(ValueError, name):
                many(**good | {name: value})


def test_a_sweep_of_many_needs_a_radius(index):
    with refuses(ValueError, "radius"):
        index.sweep_many(np.ones((5, 2)), (3, 4), radius=0)


@pytest.mark.parametrize("query", MANY)
def test_malformed_arguments_of_many(query, index):
    good = {name: np.array([value] * 5) for name, value in GOOD[query].items()}
    faults = [("mask", error, form) for error, x in BAD_BITS for form in (x, [x] * 5)]
    faults += [("workers", ValueError, 0), ("workers", TypeError, 1.5)]
    for name, x in good.items():
        faults += [(name, ValueError, x[:4]), (name, TypeError, "12"), (name, TypeError, x + 1j)]
        if x.ndim == 2:
            faults += [(name, ValueError, np.ones((5, 3))), (name, TypeError, None)]
    if query == "line_of_sight":
        faults += [("out", (TypeError, ValueError), x) for x in (np.ones(4, bool), np.ones(5))]
    for name, error, value in faults:
        with refuses(error, name):
            getattr(index, f"{query}_many")(**good | {name: value})


def test_bad_arguments_of_pairs(index):
    for name, error, value in [
        ("other", TypeError, 7),
        ("max_pairs", ValueError, -1),
        ("max_pairs", TypeError, "9"),
        ("workers", ValueError, 0),
    ]:
        with refuses(error, name):
            index.pairs(**{name: value})


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("joints", [True, False])
def test_max_pairs_is_the_most_that_may_be_returned(workers, joints):
    index = SegmentIndex(scenes.scene("lattice", 5000))
    options = {"joints": joints, "workers": workers}
    count = len(index.pairs(**options, max_pairs=2**70).first)
    assert len(index.pairs(**options, max_pairs=count).first) == count
    for limit in 0, count - 1:
        with refuses(ValueError, "max_pairs"):
            index.pairs(**options, max_pairs=limit)


@pytest.mark.parametrize("name", ["copies", "star"])
def test_five_billion_pairs_are_refused(name):
    index = SegmentIndex(scenes.scene(name, 800_000))
    assert len(index) >= 100_000
    with refuses(ValueError, "max_pairs"):
        index.pairs(max_pairs=300_000)


def test_what_only_looks_like_segments_or_flags():
    class Rect(tuple):
        width = 5

    with pytest.raises(TypeError, match="segments holds rectangles"):
        SegmentIndex([Rect((0, 0, 5, 5))])
    with pytest.raises(TypeError, match="segments must be an array or a list, not zip"):
        SegmentIndex(zip(WALLS[:, 0], WALLS[:, 1], strict=True))
    for error, closed in (ValueError, [True]), (TypeError, "no"), (TypeError, None):
        with pytest.raises(error, match="closed must be a bool"):
            SegmentIndex.from_polylines(WALLS, closed=closed)
    with pytest.raises(TypeError, match="cone must be"):
        SegmentIndex(WALLS).visibility((0, 0), 1, cone={1, 2})
