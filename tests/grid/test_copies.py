"""Copies of one wall tie, and the lowest index that the mask shows wins in every query."""

import numpy as np
import pytest

from segfast import SegmentIndex

COPIES = 10_000
WALL = (0.1, 0.2), (3.3, 1.7)
FIRST = {1: 0, 2: 4321}  # the lowest copy on each layer

# Across the wall, through an end, from an end, and level.
ORIGINS = [(1, -1), (0.1, -1), (3.3, 1.7), (0, 0.5)]
DIRECTIONS = [(0.1, 1), (0, 1), (1, 1), (1, 0)]
POINTS = [(1, 2), (-5, -5), (3.3, 1.7), (1e9, -1e9)]

each_mask = pytest.mark.parametrize("mask", FIRST)


@pytest.fixture(scope="module", params=["alike", "every other one reversed"])
def index(request):
    walls = np.tile(WALL, (COPIES, 1, 1))
    if request.param != "alike":
        walls[1::2] = WALL[::-1]
    return SegmentIndex(walls, layers=np.where(np.arange(COPIES) < FIRST[2], 1, 3))


def lone(index, mask):
    """An index of only the copy that should win."""
    return SegmentIndex(index.segments[[FIRST[mask]]])


@each_mask
def test_rays(index, mask):
    expected = lone(index, mask).raycast_many(ORIGINS, DIRECTIONS)
    hits = index.raycast_many(ORIGINS, DIRECTIONS, mask=mask)
    assert hits.index.tolist() == [FIRST[mask]] * len(ORIGINS)
    assert (hits.t.tolist(), hits.u.tolist()) == (expected.t.tolist(), expected.u.tolist())
    for origin, direction, t in zip(ORIGINS, DIRECTIONS, expected.t, strict=True):
        hit = index.raycast(origin, direction, mask=mask)
        assert (hit.index, hit.t) == (FIRST[mask], t)
    later = index.raycast_many(ORIGINS, DIRECTIONS, min_t=0, mask=mask)
    assert later.index.tolist() == np.where(expected.t > 0, FIRST[mask], -1).tolist()


@each_mask
def test_nearest(index, mask):
    expected = lone(index, mask).nearest_many(POINTS)
    found = index.nearest_many(POINTS, mask=mask)
    assert found.index.tolist() == [FIRST[mask]] * len(POINTS)
    assert found.t.tolist() == expected.t.tolist()
    for p, distance in zip(POINTS, expected.distance, strict=True):
        nearest = index.nearest(p, mask=mask)
        assert (nearest.index, nearest.distance) == (FIRST[mask], distance)


@each_mask
def test_lists_are_in_order_of_index(index, mask):
    expected = list(range(FIRST[mask], COPIES))
    for a, b in ((1, -1), (1.3, 4)), ((0.1, -1), (0.1, 4)), WALL, (WALL[1], WALL[1]):
        assert index.query(a, b, mask=mask).tolist() == expected
    assert index.query_box((1, 0), (2, 2), mask=mask).tolist() == expected


def test_pairs_are_in_order_of_index(index):
    pairs = SegmentIndex([(1, -1, 1.3, 4)]).pairs(index)
    assert pairs.second.tolist() == list(range(COPIES))


@each_mask
def test_sight_and_light_are_as_for_one_wall(index, mask):
    ends, clear = [(1.3, 4), WALL[0], (1, 0)], [False, True, True]
    assert index.line_of_sight_many((1, -1), ends, mask=mask).tolist() == clear
    assert [index.line_of_sight((1, -1), end, mask=mask) for end in ends] == clear
    expected = lone(index, mask).visibility((1, -1), 10)
    assert index.visibility((1, -1), 10, mask=mask).tolist() == expected.tolist()
