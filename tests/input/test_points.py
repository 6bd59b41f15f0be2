"""What single calls accept as a point or a number, and how they refuse the rest."""

import re

import numpy as np
import pytest

import segfast
from segfast import batch

from support import oracle
from support.checks import plain
from support.points import BAD_POINTS, NOT_POINTS, POINT_TYPES, Coordinate, Indexed, unreal
from support.workloads import (
    FUNCTIONS,
    NUMBERS,
    PLAIN,
    VARIANTS,
    blamed_for_dimension,
    invalid_rows,
    replaced,
    sample_row,
)

each_function = pytest.mark.parametrize("variant", PLAIN, ids=str)


def points_of(variant):
    pairs = zip(variant.arguments, sample_row(variant), strict=True)
    return {name: value for name, value in pairs if name not in NUMBERS}


def call_with(variant, **changes):
    return variant.call(segfast, replaced(variant, sample_row(variant), **changes))


@pytest.mark.parametrize("kind", POINT_TYPES)
def test_point_types(kind):
    for variant in PLAIN:
        expected = repr(variant.call(oracle, sample_row(variant)))
        points = {name: POINT_TYPES[kind](p) for name, p in points_of(variant).items()}
        for changes in points, *({name: p} for name, p in points.items()):
            assert repr(plain(call_with(variant, **changes))) == expected, (variant, changes)


def test_pygame_vectors_are_points_and_a_rect_is_not():
    pygame = pytest.importorskip("pygame")
    assert segfast.orient(pygame.Vector2(0, 0), pygame.Vector2(1, 0), pygame.Vector2(0, 1)) == 1
    assert segfast.on_segment(pygame.Vector3(1, 1, 1), (0, 0, 0), (2, 2, 2))
    with pytest.raises(ValueError, match=r"\bp\b"):
        segfast.on_segment(pygame.Rect(1, 1, 1, 1), (0, 0), (2, 2))


@pytest.mark.parametrize("x", [2**53, 2**53 + 2, -(2**63), 2**64, 3 * 2**1000, np.uint64(2**63)])
def test_large_integers_that_a_double_holds(x):
    assert segfast.closest_point((0, 0), (x, 0), (x, 0)).point == (float(x), 0.0)


@each_function
def test_all_arguments_can_be_keywords(variant):
    named = dict(zip(variant.arguments, sample_row(variant), strict=True))
    assert getattr(segfast, variant.name)(**dict(reversed(named.items()))) == call_with(variant)


@each_function
def test_wrong_argument_lists(variant):
    row, function = sample_row(variant), getattr(segfast, variant.name)
    required = row[:-1] if variant.arguments[-1] in ("tol", "max_t") else row
    for arguments, keywords in [
        (required[:-1], {}),
        ([*required, 1.0], {}),
        (required, {"epsilon": 1.0}),
        (required, {variant.arguments[0]: row[0]}),
    ]:
        with pytest.raises(TypeError):
            function(*arguments, **keywords)


@pytest.mark.parametrize("fault", [*NOT_POINTS, *BAD_POINTS])
def test_a_bad_point_is_named(fault):
    error, spoil = (TypeError, NOT_POINTS) if fault in NOT_POINTS else (ValueError, BAD_POINTS)
    for variant in PLAIN:
        messages = set()
        for name, p in points_of(variant).items():
            with pytest.raises(error, match=rf"\b{name}\b") as caught:
                call_with(variant, **{name: spoil[fault](p)})
            messages.add(re.sub("0x[0-9a-fA-F]+", "", str(caught.value)))
        # "a" is also an English word, so finding it proves little.
        assert len(messages) == len(points_of(variant))


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_bad_values_are_named(variant):
    for name, row in invalid_rows(variant):
        with pytest.raises(ValueError, match=rf"\b{name}\b"):
            variant.call(segfast, row)


@each_function
def test_dimensions_are_never_mixed_or_dropped(variant):
    other = {name: (*p, 0.0) if len(p) == 2 else p[:2] for name, p in points_of(variant).items()}
    for name, p in other.items():
        for form in tuple, unreal:
            with pytest.raises(ValueError, match=rf"\b{blamed_for_dimension(variant, name)}\b"):
                call_with(variant, **{name: form(p)})
    if len(FUNCTIONS[variant.name][1]) == 1:
        with pytest.raises(ValueError, match=r"[23]D"):
            call_with(variant, **other)


@each_function
@pytest.mark.parametrize("form", [np.array, list])
def test_an_array_of_points_is_sent_to_batch(variant, form):
    for name, p in points_of(variant).items():
        for count in 1, 2, 3, 4, 100:
            with pytest.raises((TypeError, ValueError), match="batch"):
                call_with(variant, **{name: form([p] * count)})


@pytest.mark.parametrize("variant", [v for v in PLAIN if NUMBERS & {*v.arguments}], ids=str)
def test_numbers(variant):
    for name in NUMBERS & {*variant.arguments}:
        for two in 2, np.float32(2), np.int8(2), Coordinate(2):
            assert call_with(variant, **{name: two}) == call_with(variant, **{name: 2.0})
        assert repr(call_with(variant, **{name: -0.0})) == repr(call_with(variant, **{name: 0.0}))
        for value in None, "1", b"1", 1j, (1.0, 2.0):
            with pytest.raises(TypeError, match=name):
                call_with(variant, **{name: value})
        for value in 2**53 + 1, 10**400:
            with pytest.raises(ValueError, match=name):
                call_with(variant, **{name: value})


@pytest.mark.parametrize("module", [segfast, batch], ids=["single", "batch"])
def test_shape_kinds(module):
    options = {(v._replace(options=()), key) for v in VARIANTS for key, _ in v.options}
    for variant, key in options:
        if key in NUMBERS or key == "through":
            continue
        row = sample_row(variant)
        # A string made at run time is not the interned constant.
        built = variant.call(module, row, **{key: "".join(["li", "ne"])})
        assert repr(built) == repr(variant.call(module, row, **{key: "line"}))
        for text in "Segment", "lines", "":
            with pytest.raises(ValueError, match=key):
                variant.call(module, row, **{key: text})
        for value in None, 1, b"ray", ["ray"]:
            with pytest.raises((TypeError, ValueError), match=key):
                variant.call(module, row, **{key: value})


def test_an_error_inside_a_point_is_not_swallowed():
    class Deleted(Indexed):
        def __getitem__(self, index):
            raise ReferenceError("the object was removed")

    with pytest.raises(ReferenceError):
        segfast.orient(Deleted((0, 0)), (1, 0), (0, 1))
