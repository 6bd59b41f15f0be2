"""The fixed-width integers agree with the big numbers and the oracle, or else they decline.

The exact tier is called directly, so that no earlier tier takes a row from it.
"""

import ctypes
import itertools
import math
import random

import pytest

from segfast._core import probes
from segfast._exact.arithmetic import bignum
from segfast._exact.predicates import scaled

from support.host import probing
from support.workloads import KINDS, NUMBERS, VARIANTS, solve, workload

WIDEST = 2.0**61 - 256  # the largest input that they take
ANSWERS = {  # a letter for each field: a Point, or a double
    "factors": "ddd",
    "intersection": "dPPdd",
    "closest_point": "Pdd",
    "closest_approach": "PPddd",
    "raycast_plane": "dP",
    "raycast_triangle": "dddP",
    "raycast_sphere": "dd",
    "raycast_capsule": "dd",
}
SCALED = [variant for variant in VARIANTS if variant.name in ANSWERS]


def address(module, name):
    capsule, api = module.__pyx_capi__[name], ctypes.pythonapi
    title = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", api))
    open_it = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    return open_it(("PyCapsule_GetPointer", api))(capsule, title(capsule))


def question_of(variant, row):
    given = dict(variant.options) | dict(zip(variant.arguments, row, strict=True))
    fields = [value for value in row if variant.name.startswith(("raycast", "factors"))]
    if "max_t" in dict(variant.options):
        fields.append(given["max_t"])
    if variant.name == "closest_point":
        fields = [*row, KINDS.index(given["kind"])]
    if "first" in given:
        fields = [*row[:2], KINDS.index(given["first"]), *row[2:], KINDS.index(given["second"])]
    return [x for field in fields for x in ([*field, 0][:3] if type(field) is tuple else [field])]


def numbers(answer):
    """Flattened, without the None or NaN that stand for a miss."""
    if isinstance(answer, list | tuple):
        return [number for part in answer for number in numbers(part)]
    return [] if answer is None or answer != answer else [float(answer)]


def check_exact_tier(variant, rows, expected):
    """Returns the share of the rows that the integers declined."""
    pointer, whole = ctypes.c_void_p, ctypes.c_int
    signature = ctypes.PYFUNCTYPE(ctypes.c_ssize_t, pointer, whole, whole, pointer, pointer)
    exactly, formula = signature(address(bignum, "exactly")), address(scaled, variant.name)
    with probing():
        for row, truth in zip(rows, expected, strict=True):
            question, answer = (ctypes.c_double * 16)(*question_of(variant, row)), []
            found = (ctypes.c_double * 12)()
            exactly(formula, variant.through, variant.dim, question, found)
            fields = iter(found)
            for kind in ANSWERS[variant.name]:
                answer += [*itertools.islice(fields, 3 if kind == "P" else 1)][: variant.dim]
            assert repr(numbers(answer)) == repr(numbers(truth)), row
    assert probes.evaluations() == len(rows) > 0
    return probes.big_evaluations() / len(rows)


def rows_of(variant, values, count=40):
    rng = random.Random(0)

    def argument(name):
        if name in NUMBERS:
            return abs(rng.choice(values)) if name == "radius" else rng.choice([0.3, math.inf])
        return tuple(rng.choice([-1, 1]) * rng.choice(values) for _ in range(variant.dim))

    return [[*map(argument, variant.arguments)] for _ in range(count)]


@pytest.mark.parametrize("variant", SCALED, ids=str)
def test_the_hard_families(variant):
    assert 0 < check_exact_tier(variant, *workload(variant, "families")) < 0.9


@pytest.mark.parametrize("variant", SCALED, ids=str)
def test_the_widest_inputs_overflow_nothing(variant):
    """The corners of the largest cube make each term as large as it can be."""
    for values in [WIDEST], [WIDEST, WIDEST - 256, 1.0], [WIDEST * 2.0**-150, 2.0**-150]:
        rows = rows_of(variant, values * 2 + values[:1] * 8)
        assert check_exact_tier(variant, *solve(variant, rows)) < 0.5


@pytest.mark.parametrize("variant", SCALED, ids=str)
@pytest.mark.parametrize(
    "values", [[2.0**61, 2.0**61 + 512], [WIDEST, 0.5], [2.0**-161, 3 * 2.0**-161], [1e300, 5e-324]]
)
def test_they_decline_what_is_one_bit_too_wide_and_more(variant, values):
    assert check_exact_tier(variant, *solve(variant, rows_of(variant, values, 12))) > 0.5
