"""`level.chains` against a plain walk, with every distance judged in rationals."""

import collections
import itertools
import math
import random

import numpy as np
import pytest

import segfast
from segfast import level

from support import oracle
from support.families import FAMILIES, quads


def walls_along(points):
    points = np.asarray(points, float)
    return np.stack([points[:-1], points[1:]], axis=1)


def chains(walls, **keywords):
    return [[*map(tuple, chain.tolist())] for chain in level.chains(walls, **keywords)]


def whole_chains(walls):
    """Each chain with all its vertices, and whether it is a loop without a junction."""
    left = [(tuple(a), tuple(b)) for a, b in np.asarray(walls).tolist() if a != b]
    degree = collections.Counter(itertools.chain(*left))
    while left:
        chain = list(left.pop(0))
        for _ in range(2):
            while degree[chain[-1]] == 2 and chain[0] != chain[-1]:
                a, b = left.pop(next(k for k, wall in enumerate(left) if chain[-1] in wall))
                chain.append(b if a == chain[-1] else a)
            chain.reverse()
        yield chain, degree[chain[0]] == 2


def assert_are_chains(walls, tol):
    for found, (whole, is_loop) in zip(chains(walls, tol=tol), whole_chains(walls), strict=True):
        if is_loop:
            start = whole.index(found[0])
            whole = whole[start:] + whole[1 : start + 1]
        assert found[-1] == whole[-1] and found[0] == whole[0]
        places = [0, *(whole.index(p) for p in found[1:-1]), len(whole) - 1]
        assert places == sorted(set(places))

        def fits(i, j, whole=whole):
            return all(oracle.on_segment(p, whole[i], whole[j], tol) for p in whole[i + 1 : j])

        assert all(fits(i, j) for i, j in itertools.pairwise(places))
        needless = sum(fits(i, j) for i, j in zip(places, places[2:], strict=False))
        assert needless <= (2 if tol and found[0] == found[-1] else 0)  # a loop keeps its corners
        if is_loop and not tol:
            assert oracle.classify_point(found[0], found[-2], found[1]) != segfast.Location.INSIDE


@pytest.mark.parametrize("tol", [0, 0.5, 1, 2.5])
def test_random_walks_on_a_lattice(tol):
    rng = random.Random(tol)
    for _ in range(60):
        steps = [(rng.randint(-1, 2), rng.randint(-1, 1)) for _ in range(rng.randint(2, 30))]
        points = np.cumsum(steps, axis=0).tolist()
        walls = walls_along(points + points[: rng.randint(0, 1)]).tolist()
        rng.shuffle(walls)
        assert_are_chains([wall[:: rng.choice([1, -1])] for wall in walls], tol)


@pytest.mark.parametrize("family", FAMILIES)
def test_hard_families(family):
    for a, b, c, d in quads(family, 10):
        distance = min(segfast.closest_point(c, a, b).distance, 1e308)
        for tol in 0, distance, math.nextafter(distance, 0):
            assert_are_chains(walls_along([a, c, b]), tol)
        assert_are_chains(walls_along([c, b, d, a, c]), 0)


@pytest.mark.parametrize("tol", [0, 0.75])
def test_the_solid_stays_on_the_left(tol):
    solid = np.random.default_rng(0).random((12, 12)) < 0.6
    walls = level.from_grid(solid)
    assert_are_chains(walls, tol)
    again = np.concatenate([walls_along(chain) for chain in level.chains(walls)])
    assert sorted(again.tolist()) == sorted(walls.tolist())


def test_a_rough_square_keeps_just_its_corners():
    corners = np.array([(0, 0), (100, 0), (100, 100), (0, 100), (0, 0)])
    ring = np.concatenate([np.linspace(a, b, 20, endpoint=False) for a, b in walls_along(corners)])
    ring += np.random.default_rng(0).uniform(-0.1, 0.1, ring.shape)
    for start in 0, 7, 30:
        turned = np.roll(ring, start, axis=0)
        (found,) = chains(walls_along([*turned, turned[0]]), tol=0.5)
        assert len(found) == 5 and set(found) == {*map(tuple, ring[::20].tolist())}


def test_a_small_loop_does_not_collapse():
    (found,) = chains(level.from_grid([[1]]), tol=10)
    assert len(found) == 4 and found[0] == found[-1] and segfast.orient(*found[:3]) == 1


def test_a_wall_that_doubles_back_keeps_its_tip():
    assert chains(walls_along([(0, 0), (9, 0), (4, 0)]), tol=1) == [[(0, 0), (9, 0), (4, 0)]]


def test_both_zeros_are_one_vertex():
    assert chains([[(-1, 0), (-0.0, 0)], [(0.0, -0.0), (1, 0)]]) == [[(-1, 0), (1, 0)]]


def test_a_zigzag_that_grows_is_cut_evenly():
    k = np.arange(400)
    assert_are_chains(walls_along(np.column_stack([k, k * (-1.0) ** k / 40])), 3)


def test_nothing():
    assert level.chains([]) == level.chains([[(1, 2), (1, 2)]], tol=1) == []


def test_bad_input():
    with pytest.raises(ValueError, match="segments must be finite, but row 1"):
        level.chains(walls_along([(0, 0), (1, 0), (np.nan, 0)]))
    with pytest.raises(ValueError, match="tol must not be negative"):
        level.chains([], tol=-1)
