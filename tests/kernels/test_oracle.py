"""The oracle rounds correctly, and the test data is as hard as it claims to be."""

import math
import random
from fractions import Fraction

import pytest

from support import oracle
from support.families import MAX, TINIEST, quads
from support.workloads import VARIANTS, workload


def test_roots_agree_with_the_hardware():
    rng = random.Random(0)
    for _ in range(1000):
        x = math.ldexp(rng.random(), rng.randint(-1074, 1023))
        assert oracle.rounded_root(Fraction(x)) == math.sqrt(x)


def test_roots_at_ties_and_after_cancellation():
    tie, hair = 2**53 + 1, Fraction(1, 2**3000)
    assert oracle.rounded_root(tie**2) == 2**53
    assert oracle.rounded_root((tie + 2) ** 2) == 2**53 + 4
    assert oracle.rounded_root(tie**2 + hair) == 2**53 + 2
    assert oracle.rounded_root(2**1000 - 1, offset=2**500, sign=-1) == 2.0**-501


def test_rounding_at_the_ends_of_the_range():
    limit = int(MAX) + 2**970
    assert oracle.rounded(limit - 1) == MAX
    assert oracle.rounded(-limit) == -math.inf
    assert repr(oracle.rounded(-Fraction(TINIEST) / 2)) == "0.0"


@pytest.mark.parametrize(
    "family", ["near_collinear", "decimal", "wide_integers", "tiny", "subnormal", "near_max"]
)
def test_the_inexact_formula_fails_on(family):
    def inexact(a, b, c):
        area = oracle.cross(oracle.sub(b, a), oracle.sub(c, a))
        return (area > 0) - (area < 0)

    assert any(inexact(a, b, c) != oracle.orient(a, b, c) for a, b, c, _ in quads(family, 300))


def test_the_tie_families_hold_true_ties():
    def crossings(family):
        for a, b, c, d in quads(family, 50):
            one = oracle.Shape.through(a, b)
            if point := oracle.contact(one, oracle.Shape.through(c, d))[1]:
                yield point[0], one.project(point)

    def is_tie(q):
        x = oracle.rounded(q)
        return 2 * abs(q - Fraction(x)) == math.ulp(x)

    assert sum(is_tie(x) for x, _ in crossings("point_ties")) > 30
    assert sum(is_tie(t) for _, t in crossings("parameter_ties")) > 3


@pytest.mark.parametrize("source", ["grid", "families"])
def test_every_outcome_is_reached(source):
    for variant in VARIANTS:
        if variant.name == "classify_point":
            assert set(workload(variant, source)[1]) == set(range(-2, 4))
        elif variant.name == "intersection" and dict(variant.options)["first"] == "ray":
            kinds = {answer[0] for answer in workload(variant, source)[1]}
            assert kinds >= set(range(-1, 4))
        elif variant.name.startswith("raycast"):
            answers = workload(variant, source)[1]
            assert 0.05 < answers.count(None) / len(answers) < 0.95
