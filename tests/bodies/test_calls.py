"""What bodies in a mesh make of masks, batches, empty input and bad input."""

from math import inf, nan

import numpy as np
import pytest

from segfast import MeshIndex, Move

from support import solids
from support.body_scenes import box, placed
from support.checks import arrays, assert_same
from support.points import BAD_POINTS, NOT_POINTS, POINT_TYPES
from support.refusals import refuses

ROOM = placed(box((0, 0, 0), (10, 8, 6)))
EMPTY = MeshIndex(np.empty((0, 3)), np.empty((0, 3), int))
STEP = {"center": (5.0, 4.0, 3.0), "motion": (20.0, 0.0, 0.0), "radius": 1, "axis": (0.0, 0.0, 1.0)}
SIGHT = {"a": (5.0, 4.0, 3.0), "b": (6.0, 4.0, 3.0), "radius": 1, "axis": (0.0, 0.0, 1.0)}
GOOD = {"sweep": STEP, "slide": STEP, "line_of_sight": SIGHT}
each_query = pytest.mark.parametrize("query", GOOD)


def test_masks_and_an_empty_index():
    ghost = Move((25, 4, 3), (20, 0, 0), -1, None)
    assert ROOM.slide(**STEP, mask=2) == EMPTY.slide(**STEP) == ghost
    assert ROOM.sweep(**STEP, mask=2) is EMPTY.sweep(**STEP) is None
    wide = SIGHT | {"radius": 9}
    assert ROOM.line_of_sight(**wide, mask=2) and EMPTY.line_of_sight(**wide)
    assert ROOM.line_of_sight_many(**wide, mask=[1, 2]).tolist() == [False, True]
    for many in ROOM.sweep_many, ROOM.slide_many:
        assert many(**STEP, mask=[1, 2]).hit.tolist() == [True, False]


def test_no_rows():
    assert ROOM.slide_many([], [], 1).position.shape == (0, 3)
    assert ROOM.sweep_many([], [], 1, axis=(0, 0, 1)).point.shape == (0, 3)
    assert ROOM.line_of_sight_many([], [], radius=1).shape == (0,)


@each_query
def test_rows_broadcast_and_threads_change_nothing(query):
    rng, many = np.random.default_rng(0), getattr(placed(solids.ball(6)), f"{query}_many")
    inputs = [rng.uniform(-0.5, 0.5, shape) for shape in [(14, 1, 3), (50, 3), (14, 50, 3)]]
    radii, kept = rng.uniform(0.01, 0.4, 50), [x.copy() for x in inputs]
    found = arrays(many(*inputs[:2], radius=radii, axis=inputs[2], workers=3))
    assert_same(inputs, kept)
    *points, axes = (x.reshape(-1, 3) for x in np.broadcast_arrays(*inputs))
    flat = arrays(many(*points, radius=np.tile(radii, 14), axis=axes))
    assert_same(found, [x.reshape(14, 50, *x.shape[1:]) for x in flat])


@each_query
def test_an_axis_is_any_kind_of_point_and_may_be_zero(query):
    call, good = getattr(ROOM, query), GOOD[query] | {"radius": 2.5}
    for form in POINT_TYPES.values():
        assert call(**good | {"axis": form(good["axis"])}) == call(**good)
    good["radius"] = 1
    assert call(**good | {"axis": (0, -0.0, 0)}) == call(**good | {"axis": None})


def test_sight_with_no_radius_is_as_without_one():
    a, b = np.random.default_rng(0).integers(-1, 12, (2, 500, 3))
    thin = ROOM.line_of_sight_many(a, b)
    assert_same([ROOM.line_of_sight_many(a, b, radius=0)], [thin])
    assert_same([ROOM.line_of_sight_many(a, b, radius=np.tile([0, 0.5], 250))[::2]], [thin[::2]])


@each_query
def test_bad_points_and_masks_are_named(query):
    call, good = getattr(ROOM, query), GOOD[query]
    for name in good.keys() - {"radius"}:
        for error, faults in (TypeError, NOT_POINTS), (ValueError, BAD_POINTS):
            for fault, spoil in faults.items():
                if (name, fault) != ("axis", "None"):
                    with refuses(error, name):
                        call(**good | {name: spoil(good[name])})
        for form in call, getattr(ROOM, f"{query}_many"):
            with refuses(ValueError, name):
                form(**good | {name: (1, 1)})
    for mask, error in (2**32, ValueError), (1.5, TypeError):
        with refuses(error, "mask"):
            call(**good, mask=mask)


BAD_VALUES = [
    *((query, "radius", x) for query in GOOD for x in (-1, nan, inf)),
    *((query, "axis", (0, nan, 0)) for query in GOOD),
    *((query, "radius", x) for query in ("sweep", "slide") for x in (0, 1e305)),
    *(("slide", name, (0, 0, -1e305)) for name in ("center", "motion", "axis")),
]


@pytest.mark.parametrize(("query", "name", "value"), BAD_VALUES, ids=str)
def test_a_bad_value_is_an_error_or_an_invalid_row(query, name, value):
    good, many = GOOD[query], getattr(ROOM, f"{query}_many")
    with refuses(ValueError, name):
        getattr(ROOM, query)(**good | {name: value})
    with refuses(ValueError, name):
        many(**{key: [x, x] for key, x in good.items()} | {name: value})
    with pytest.warns(RuntimeWarning, match=rf"row 1\b.*\b{name}\b"):
        found = arrays(many(**good | {name: [good[name], value, good[name]]}))
    assert_same([x[::2] for x in found], arrays(many(**good, mask=[1, 1])))
    for x in found:
        assert_same([x[1]], [np.full_like(x[1], {"b": False, "f": nan, "i": -1}[x.dtype.kind])])
