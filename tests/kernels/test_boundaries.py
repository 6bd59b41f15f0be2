"""Conventions and exact boundaries, with answers worked out on paper. They test the oracle too."""

from math import inf

import pytest

from support import oracle
from support.checks import check
from support.families import MAX, TINIEST, nudge
from support.oracle import (
    AFTER,
    BEFORE,
    COLLINEAR,
    CROSS,
    END,
    INSIDE,
    OFF_LINE,
    OVERLAP,
    START,
    TOUCH,
)
from support.workloads import Variant

NOTHING = None, None, None, None


def expect(name, row, answer, **kinds):
    variant = Variant(name, len(row[0]), tuple(kinds.items()))
    expected = variant.call(oracle, row)
    assert expected == answer
    check(variant, [row], [expected])


def below(x):
    return nudge(x, -1)


def above(x):
    return nudge(x, 1)


@pytest.mark.parametrize("scale", [1.0, 2.0**-1060, 2.0**-530, 2.0**510, 2.0**1015])
@pytest.mark.parametrize(
    ("p", "at_5", "under_5"),
    [
        ((2, 11), INSIDE, OFF_LINE),
        ((-3, -4), START, BEFORE),
        ((15, 20), END, AFTER),
        ((-4, 3), START, OFF_LINE),
        ((-10, -5), BEFORE, OFF_LINE),
        ((14, 27), AFTER, OFF_LINE),
    ],
)
def test_tol_includes_its_boundary(p, at_5, under_5, scale):
    points = [(x * scale, y * scale) for x, y in (p, (0, 0), (12, 16))]
    for tol, answer in (5 * scale, at_5), (above(5 * scale), at_5), (below(5 * scale), under_5):
        expect("classify_point", (*points, tol), answer)
        expect("on_segment", (*points, tol), answer > 0)


@pytest.mark.parametrize(("x", "answer"), [(below(1.0), START), (1.0, START), (above(1.0), END)])
def test_the_nearer_end_wins_and_start_wins_a_tie(x, answer):
    expect("classify_point", ((x, 0, 1), (0, 0, 0), (2, 0, 0), 9.0), answer)


@pytest.mark.parametrize(
    ("first", "second", "xs", "answer"),
    [
        ("segment", "segment", (4, 0, 1, 3), (OVERLAP, (3, 0), (1, 0), 0.25, 1)),
        ("segment", "segment", (0, 1, 2, 3), (COLLINEAR, *NOTHING)),
        ("segment", "segment", (1, 1, 0, 4), (TOUCH, (1, 0), (1, 0), 0, 0.25)),
        ("segment", "segment", (5, 5, 0, 4), (oracle.MISS, *NOTHING)),
        ("ray", "ray", (0, 1, 4, 3), (OVERLAP, (0, 0), (4, 0), 0, 4)),
        ("ray", "ray", (0, 1, 4, 5), (OVERLAP, (4, 0), None, 4, 0)),
        ("ray", "ray", (0, 1, 0, -1), (TOUCH, (0, 0), (0, 0), 0, 0)),
        ("line", "ray", (0, 1, 4, 3), (OVERLAP, (4, 0), None, 4, 0)),
        ("line", "line", (0, 1, 4, 6), (OVERLAP, (0, 0), None, 0, -2)),
    ],
)
def test_shapes_on_one_line(first, second, xs, answer):
    expect("intersection", [(x, 0) for x in xs], answer, first=first, second=second)


@pytest.mark.parametrize(("first", "kind"), [("segment", TOUCH), ("ray", CROSS), ("line", CROSS)])
def test_only_a_segment_ends_at_its_second_point(first, kind):
    row = (0, 0), (1, 0), (1, -1), (1, 1)
    expect("intersection", row, (kind, (1, 0), (1, 0), 1, 0.5), first=first)


def test_a_crossing_can_round_onto_an_end():
    row = (-1, 0), (TINIEST, 0), (0, -1), (0, 1)
    expect("intersection", row, (CROSS, (0, 0), (0, 0), 1, 0.5))


@pytest.mark.parametrize(("y", "x"), [(3.0, inf), (above(3.0), MAX)])
def test_a_point_overflows_from_halfway_past_the_largest_double(y, x):
    row = (below(MAX), y), (MAX, 1), (0, 0), (1, 0)
    expect("intersection_point", row, (x, 0), first="line", second="line")


@pytest.mark.parametrize(
    ("first", "xs", "x"),
    [
        ("segment", (0, 8, 6, 2), 2),
        ("segment", (8, 0, 6, 2), 6),
        ("line", (0, 8, -6, -2), -2),
        ("line", (0, 8, -6, 2), 0),
    ],
)
def test_parallel_shapes_give_the_pair_nearest_to_a(first, xs, x):
    a, b, c, d = xs
    answer = (x, 0, 0), (x, 3, 4), (x - a) / (b - a), (x - c) / (d - c), 5
    expect("closest_approach", ((a, 0, 0), (b, 0, 0), (c, 3, 4), (d, 3, 4)), answer, first=first)


@pytest.mark.parametrize(("hair", "distance"), [(0, 2**53), (TINIEST, 2**53 + 2)])
def test_a_distance_on_a_tie_goes_to_even(hair, distance):
    a = (-1, 0, 0)
    expect("closest_point", ((2.0**53, hair, 0), a, a), (a, 0, distance))


@pytest.mark.parametrize(
    ("origin", "direction", "max_t", "answer"),
    [
        ((-2, 0, 0), (1, 0, 0), inf, (2, 3)),  # along an edge
        ((-2, -TINIEST, 0), (1, 0, 0), inf, None),
        ((-2, 0, 0), (1, -TINIEST, 0), inf, None),
        ((-2, 0, 0), (1, -0.0, 0), 2.0, (2, 2)),
        ((-2, 0, 0), (1, 0, 0), below(2.0), None),
        ((1, 0.5, 0), (1, 0, 0), inf, (0, 0)),  # leaving a face
        ((0.5, 0.5, 3), (0, 0, -2), inf, (1.5, 1.5)),  # through the flat side
        ((-1, 0, 0), (3, 0, 0), 1 / 3, None),  # 1 / 3 rounds down
        ((-2, 0, 0), (TINIEST, 0, 0), inf, (inf, inf)),
        ((-2, 0, 0), (TINIEST, 0, 0), MAX, None),
    ],
)
def test_a_flat_box(origin, direction, max_t, answer):
    expect("raycast_box", (origin, direction, (0, 0, 0), (1, 1, 0), max_t), answer)


@pytest.mark.parametrize(
    ("center", "radius", "max_t", "answer"),
    [
        ((8, 3, 4), 5.0, inf, (4, 4)),  # tangent
        ((8, 3, 4), below(5.0), inf, None),
        ((8, 3, 4), 5.0, below(4.0), None),
        ((8, 3, 0), 5.0, 2.0, (2, 2)),
        ((8, 3, 0), 5.0, below(2.0), None),
        ((8, 3, 0), 5.0, above(2.0), (2, above(2.0))),
        ((-3, 4, 0), 5.0, inf, (0, 0)),  # leaving the surface
        ((-3, 4, 0), below(5.0), inf, None),
        ((8, 0, 0), 0.0, inf, (4, 4)),
        ((1e300, 1e-300, 0), 1e-300, inf, (5e299, 5e299)),
        ((1e300, 1e-300, 0), below(1e-300), inf, None),
        ((2.0**53, 0, 0), 1.0, inf, (2**52 - 0.5, 2**52)),  # the exit is a tie
        ((2.0**53 + 2, 0, 0), 1.0, inf, (2**52, 2**52 + 2)),  # both are
    ],
)
def test_a_sphere(center, radius, max_t, answer):
    expect("raycast_sphere", ((0, 0, 0), (2, 0, 0), center, radius, max_t), answer)


@pytest.mark.parametrize(
    ("z", "direction", "max_t", "answer"),
    [
        (0, (1, 0, 0), inf, (0, (1, 2, 0))),  # lying in the plane
        (0, (0, 0, 1), 0.0, (0, (1, 2, 0))),
        (TINIEST, (1, 0, 0), inf, None),
        (TINIEST, (0, 0, MAX), inf, None),  # behind, though t underflows
        (4, (1, 0, -2), 2.0, (2, (3, 2, 0))),
        (4, (1, 0, -2), below(2.0), None),
        (4, (-1, 0, -TINIEST), inf, (inf, (-inf, 2, 0))),
    ],
)
def test_a_plane(z, direction, max_t, answer):
    expect("raycast_plane", ((1, 2, z), direction, (7, 7, 0), (0, 0, 3), max_t), answer)
