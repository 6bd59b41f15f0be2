"""The single call, the plain batch and the indexed batch, against rationals and against Shapely."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import segfast
from segfast import batch

from support.families import FAMILIES, MAX, TINIEST, nudge, quads
from support.polygons import MANY, SHAPES, containment, indexed

REPORTS = json.loads(Path(__file__).with_name("reports.json").read_text("utf-8"))
FEW = 50  # points, for which the batch builds no index


def plain(points, rings):
    parts = [points[k : k + FEW] for k in range(0, len(points), FEW)]
    return np.concatenate([batch.point_in_polygon(part, rings) for part in parts])


def assert_all_give(expected, points, rings):
    assert [segfast.point_in_polygon(p, rings) for p in points] == expected
    assert plain(points, rings).tolist() == expected
    assert indexed(points, rings).tolist() == expected


@pytest.mark.parametrize("case", REPORTS, ids=lambda case: case["id"])
def test_what_other_libraries_got_wrong(case):
    p, rings = case["args"]
    for turned in rings, [ring[::-1] for ring in rings], [ring + ring[:1] for ring in rings]:
        assert_all_give([case["expect"]], [p], turned)


@pytest.mark.parametrize("family", FAMILIES)
def test_hard_families(family):
    drawn, rng = quads(family, 12), random.Random(family)
    for a, b, c, d in drawn:
        points = [c, d, (c[0], a[1]), (b[0], c[1]), (nudge(c[0], 1), c[1])]
        assert_all_give([containment(p, [[a, b, d]]) for p in points], points, [[a, b, d]])
    rings = [[a, b, d] for a, b, _, d in drawn]
    points = [p for quad in drawn for p in quad]
    points += [(rng.choice(points)[0], rng.choice(points)[1]) for _ in range(30)]
    assert_all_give([containment(p, rings) for p in points], points, rings)


@pytest.mark.parametrize("scale", [1, 0.1, 2 * TINIEST, 2.0**970])
@pytest.mark.parametrize("shape", SHAPES)
def test_awkward_shapes(shape, scale):
    rings, rng = SHAPES[shape](48), random.Random(shape)
    near = [p for ring in rings for p in ring] * 2
    points = [[(x + rng.randint(-2, 2) / 2) * scale for x in p] for p in near]
    rings = [[(x * scale, y * scale) for x, y in ring] for ring in rings]
    assert_all_give([containment(p, rings) for p in points], points, rings)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_index_agrees_with_trying_every_edge(shape):
    rng = np.random.default_rng(0)
    for n in 12, 60, 600:
        rings = [np.array(ring, float) for ring in SHAPES[shape](n)]
        corners = np.concatenate(rings)
        a, b = corners[rng.integers(len(corners), size=(2, 1000))]
        points = np.concatenate([corners, (a + b) / 2, a + (b - a) * rng.random(a.shape)])
        expected = plain(points, rings)
        for count in 2000, 4 * MANY:
            assert np.array_equal(indexed(points, rings, count), expected)


def test_edges_through_the_corners_of_cells():
    # The grid over these triangles is square, so their diagonals run through its corners.
    points = np.indices((256, 256)).reshape(2, -1).T
    for ring in [(0, 0), (256, 256), (256, 0)], [(0, 256), (256, 0), (256, 256)]:
        x, y = points.T
        side = x - y if ring[0] == (0, 0) else x + y - 256
        expected = np.sign(side) + 1 - ((y == 0) & (side > 0))
        assert np.array_equal(batch.point_in_polygon(points, ring), expected)


@pytest.mark.parametrize("offset", [0, 2.0**52])
def test_the_rasteriser_misses_no_cell_of_an_edge(offset):
    """Each whole step along an edge is exactly on it, so a missed cell would give a wrong code."""
    rng, steps = np.random.default_rng(0), np.arange(1001)[:, None]
    special = [(1, 0), (0, 1), (1, 1), (-1, 1), (999, 1), (1, -999)]
    for step in [*special, *rng.integers(-50, 50, (20, 2))]:
        points = offset + steps * step
        ring = [points[0], points[-1], offset + rng.integers(-2000, 2000, 2)]
        assert (indexed(points, np.array(ring)) == segfast.Containment.BOUNDARY).all()


def test_a_polygon_as_wide_as_doubles_go():
    rings = [[(-MAX, -MAX), (MAX, MAX), (MAX, -MAX)]]
    assert_all_give([1, 0, 2, 1], [(0, 0), (0, TINIEST), (TINIEST, 0), (MAX, 0)], rings)


def test_shapely_agrees_on_ordinary_input():
    shapely, rng = pytest.importorskip("shapely"), np.random.default_rng(0)
    solid = shapely.union_all(shapely.buffer(shapely.points(rng.uniform(0, 20, (150, 2))), 1))
    points = np.concatenate([rng.uniform(-2, 22, (50_000, 2)), shapely.get_coordinates(solid)])
    shapely.prepare(solid)
    expected = shapely.intersects_xy(solid, points) * 1 + shapely.contains_xy(solid, points)
    assert np.array_equal(batch.point_in_polygon(points, solid, workers=2), expected)
    assert [segfast.point_in_polygon(p, solid) for p in points[::2000]] == [*expected[::2000]]
