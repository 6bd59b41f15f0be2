"""Making and combining regions, against rationals, tile maps and Shapely."""

import json
import operator
import random
from fractions import Fraction

import numpy as np
import pytest

from segfast import Region, SegmentIndex, batch, level

from support import scenes
from support.families import FAMILIES, quads
from support.polygons import INSIDE, containment
from support.regions import checked, curve, exact_area, rings_of
from support.rooms import box, turned, walls_of
from support.stored import DATA
from support.validator import leeway

HALL = box(0, 0, 8, 8)
OPERATIONS = {
    "union": (operator.or_, np.logical_or),
    "intersection": (operator.and_, np.logical_and),
    "difference": (operator.sub, np.greater),
    "symmetric_difference": (operator.xor, np.logical_xor),
}
REPORTS = [c for c in json.loads((DATA / "regions.json").read_text()) if c["op"] == "boolean"]
each_operation = pytest.mark.parametrize("name", OPERATIONS)


@pytest.mark.parametrize("case", REPORTS, ids=lambda case: case["id"])
def test_reports(case):
    name, a, b = case["args"]
    a, b = Region(a), Region(b)
    found = checked(OPERATIONS[name][0](a, b))
    assert found.area == pytest.approx(case["expect"], abs=1e-9 * (a.area + b.area))


@each_operation
def test_tiles_combine_as_their_arrays_do(name):
    combine, truth = OPERATIONS[name]
    for a, b in np.random.default_rng(0).random((10, 2, 12, 12)) < 0.6:
        found = checked(combine(Region.from_grid(a), Region.from_grid(b)))
        assert found == Region.from_grid(truth(a, b)) and found.area == truth(a, b).sum()


def convex_overlap(ring, window):
    """The area that two counter-clockwise convex rings share, by Sutherland and Hodgman."""
    ring, window = ([tuple(map(Fraction, p)) for p in r.tolist()] for r in (ring, window))
    for (ax, ay), (bx, by) in zip(window, window[1:] + window[:1], strict=True):
        sided = [(x, y, (bx - ax) * (y - ay) - (by - ay) * (x - ax)) for x, y in ring]
        ring = []
        for (x, y, s), (u, v, t) in zip(sided, sided[1:] + sided[:1], strict=True):
            ring += [(x, y)] * (s >= 0)
            if s * t < 0:
                ring.append((x + (u - x) * s / (s - t), y + (v - y) * s / (s - t)))
    return sum(x * v - y * u for (x, y), (u, v) in zip(ring, ring[1:] + ring[:1], strict=True)) / 2


def test_areas_match_rationals():
    rng = np.random.default_rng(1)
    for _ in range(20):
        p, q = (curve([2] * rng.integers(3, 9), rng.uniform(0, 3, 2)) for _ in range(2))
        a, b, both = Region([p]), Region([q]), convex_overlap(p, q)
        either = exact_area(a) + exact_area(b) - both
        expected = either, both, exact_area(a) - both, either - both
        for found, area in zip((a | b, a & b, a - b, a ^ b), expected, strict=True):
            assert abs(exact_area(checked(found)) - area) < 1e-13
            assert found.area == pytest.approx(exact_area(found), rel=2.0**-36)


@each_operation
def test_shapely_agrees_and_finds_the_result_valid(name):
    shapely, rng = pytest.importorskip("shapely"), np.random.default_rng(2)
    for draw in [rng.uniform, rng.integers] * 8:
        a, b = (Region(draw(0, 9, (5, 4, 2))) for _ in range(2))
        found = shapely.geometry.shape(OPERATIONS[name][0](a, b))
        expected = getattr(shapely, name)(shapely.geometry.shape(a), shapely.geometry.shape(b))
        assert found.is_valid and found.area == pytest.approx(expected.area, abs=1e-10)


@pytest.mark.parametrize("family", FAMILIES)
def test_families(family):
    rings, rng = quads(family, 4), random.Random(0)
    a, b, walls = checked(Region(rings[:2])), checked(Region(rings[2:])), walls_of(*rings)
    points = [scenes.probe(rng, walls) for _ in range(8)]
    points += [sum(np.array(p) / 4 for p in ring) for ring in rings]
    # Rounding may have moved the boundary over a point that is very near it.
    near = 2 * leeway(walls, 0)
    points = [p for p in points if not batch.on_segment(p, *walls.swapaxes(0, 1), tol=near).any()]
    is_in = np.reshape([containment(p, [r]) == INSIDE for p in points for r in rings], (-1, 2, 2))
    for combine, truth in OPERATIONS.values():
        found = checked(combine(a, b))
        assert [bool(found.contains(p)) for p in points] == truth(*is_in.any(axis=2).T).tolist()


def test_a_thousand_operations_leave_a_valid_region_that_has_not_crept():
    """Each wall must still lie along a side of one of the few shapes that were used."""
    rng = np.random.default_rng(3)
    rings = [curve([3] * 5, center) for center in rng.uniform(0, 6, (6, 2))]
    shapes, points = [Region([ring]) for ring in rings], rng.uniform(-3, 9, (500, 2))
    region, is_in, most = Region(), np.zeros(len(points), bool), 0
    for k, choice in zip(rng.integers(0, 6, 1000), rng.choice([0, 2, 3], 1000), strict=True):
        combine, truth = list(OPERATIONS.values())[choice]
        region = combine(region, shapes[k])
        is_in = truth(is_in, shapes[k].contains_many(points) > 0)
        most = max(most, len(region.segments))
    assert ((checked(region).contains_many(points) > 0) == is_in).all() and is_in.any()
    sides = walls_of(*rings)
    is_on = batch.on_segment(
        region.segments[:, :, None], sides[:, 0], sides[:, 1], tol=9 * 2.0**-40
    )
    assert is_on.all(axis=1).any(axis=1).all()
    assert most <= len(level.split(sides))


def test_a_region_and_its_own_parts():
    a, b = (Region([turned(box(0, 0, 8, 3), degrees)]) for degrees in (10, 40))
    assert a | a == a & a == a and not a - a and not a ^ a
    assert not (a - b) & b and not (a & b) - a
    assert len(((a - b) | (a & b)).polygons) == 1


def test_rules():
    star, twice = curve([1] * 5)[[0, 2, 4, 1, 3]], [HALL, box(2, 2, 4, 4)]
    assert not Region([star]).contains((0, 0)) and Region([star], rule="nonzero").contains((0, 0))
    assert (Region([twice]).area, Region([twice], rule="nonzero").area) == (60, 64)
    assert Region([[HALL, twice[1][::-1]]], rule="nonzero").area == 60
    assert Region([HALL, HALL[::-1]], rule="nonzero").area == 64  # each is filled by itself


@pytest.mark.parametrize("rule", ["even_odd", "nonzero"])
def test_snap_closes_a_seam(rule):
    slabs = [HALL, [(8.01, 1), (12, 1), (12, 8), (8.02, 8.01)], [box(20, 0, 29, 9), HALL[:0]]]
    assert len(Region(slabs, rule=rule).polygons) == 3
    found = checked(Region(slabs, rule=rule, snap=0.05))
    assert [len(room.holes) for room in found.polygons] == [0, 0]
    assert found.area == pytest.approx(64 + 28 + 81, abs=0.2)


def test_straight_runs_merge_but_for_a_touch():
    assert len(Region([HALL, box(8, 0, 9, 8)]).segments) == 4
    touching = checked(Region([HALL, [(8, 4), (10, 3), (10, 5)]]))
    assert [len(ring) for ring in rings_of(touching)] == [5, 3]


def test_what_has_no_area_is_dropped():
    hall = Region([HALL])
    assert not hall & Region([box(8, 0, 9, 8)]) and not hall & Region([box(8, 8, 9, 9)])
    assert Region([[*HALL, (-3, 9), HALL[-1]], [(0, 20), (5, 20), (9, 20)]]) == hall


def test_tiles_that_touch_at_corners():
    tiles = np.array([[1, 0, 1, 0], [0, 1, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0]])
    region = checked(Region.from_grid(tiles))
    assert len(region.polygons) == 4 and region.contains((1.37, 1.41))
    assert (region.contains_many(np.indices((4, 4)).T + 0.5) == 2 * tiles).all()
    assert Region.from_grid([[1]], cell=(2, 3), origin=(-2, 1)) == Region([box(-2, 1, 0, 4)])


def test_cutting_and_rejoining_adds_only_the_crossings():
    plot = region = Region([[(0, 0), (100, 7), (93, 100), (-5, 90)]])
    crossings, walls = 0, SegmentIndex(plot)
    for center in np.random.default_rng(0).uniform(0, 100, (60, 2)):
        blast = Region.around(center, 20)
        crossings += len(walls.pairs(SegmentIndex(blast)))
        region = (region - blast) | (region & blast)
    assert 4 < len(checked(region).segments) <= 4 + crossings
    assert walls.nearest_many(region.segments[:, 0]).distance.max() < 1e-12
