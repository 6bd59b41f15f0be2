"""Every function, singly and in a batch, gives the oracle's answers bit for bit."""

import pytest

import segfast

from support.checks import assert_answers, check
from support.workloads import VARIANTS, workload


def variants(name):
    return pytest.mark.parametrize("variant", [v for v in VARIANTS if v.name == name], ids=str)


@pytest.mark.parametrize("source", ["grid", "families"])
@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_matches_the_oracle(variant, source):
    check(variant, *workload(variant, source))


def rearrangements(variant, a, b, c, d):
    """The same two shapes, swapped and (rays aside) reversed, as arguments and keywords."""
    first, second = (kind for _, kind in variant.options)
    for one in [(a, b)] if first == "ray" else [(a, b), (b, a)]:
        for two in [(c, d)] if second == "ray" else [(c, d), (d, c)]:
            yield (*one, *two), {"first": first, "second": second}
            yield (*two, *one), {"first": second, "second": first}


@variants("intersection")
def test_order_changes_neither_the_kind_nor_a_single_shared_point(variant):
    for row, (kind, point, *_) in zip(*workload(variant, "families"), strict=True):
        for points, kinds in rearrangements(variant, *row):
            answer = segfast.intersection(*points, **kinds)
            assert answer.kind == kind, (points, kinds)
            assert kind == segfast.Contact.OVERLAP or answer.point == point, (points, kinds)


@variants("closest_approach")
def test_order_does_not_change_the_distance(variant):
    for row, (*_, distance) in zip(*workload(variant, "families"), strict=True):
        for points, kinds in rearrangements(variant, *row):
            assert segfast.closest_approach(*points, **kinds).distance == distance, (points, kinds)


@variants("orient")
def test_orient_is_antisymmetric(variant):
    rows, signs = workload(variant, "families")
    assert_answers("rotated", rows, [segfast.orient(b, c, a) for a, b, c in rows], signs)
    assert_answers("mirrored", rows, [-segfast.orient(b, a, c) for a, b, c in rows], signs)
