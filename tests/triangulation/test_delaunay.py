"""Triangulations against their definition, in exact arithmetic."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from segfast._planar.triangulation import constrained_delaunay, triangles_inside

NO_EDGES = np.empty((0, 2), np.intc)


def as_integers(points):
    """The points, all scaled by one power of two."""
    exact = [[Fraction(x) for x in p] for p in np.asarray(points).tolist()]
    unit = max((x.denominator for p in exact for x in p), default=1)
    return [(int(x * unit), int(y * unit)) for x, y in exact]


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def cross(a, b, c, d):
    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0


def lies_on(p, a, b):
    return turn(a, b, p) == 0 and min(a, b) <= p <= max(a, b)


def in_circle(a, b, c, d):
    """Lifted to a paraboloid, is d below the plane of abc? A tie lifts the last point further."""
    weights = {a: turn(d, b, c), b: turn(a, d, c), c: turn(a, b, d), d: -turn(a, b, c)}
    depth = sum(weight * (x * x + y * y) for (x, y), weight in weights.items())
    return (depth or weights[max(weights)]) > 0


def check(points, edges):
    """A triangulation whose free edges are all locally Delaunay is the constrained Delaunay one."""
    points, edges = np.array(points, float), np.array(edges, np.intc).reshape(-1, 2)
    origins, twins, edge_of = (each.tolist() for each in constrained_delaunay(points, edges))
    exact = as_integers(points)
    if all(turn(exact[0], exact[1], p) == 0 for p in exact[2:]):
        assert origins == twins == edge_of == []
        return []
    corners = [
        [exact[origins[h - h % 3 + (h + i) % 3]] for i in range(3)] for h in range(len(twins))
    ]
    hull = [corners[h][:2] for h, twin in enumerate(twins) if twin < 0]
    assert set(origins) == set(range(len(points)))
    assert len(origins) == 3 * (2 * len(points) - 2 - len(hull))
    assert all(turn(a, b, p) >= 0 for a, b in hull for p in exact)
    covered = [set() for _ in edges]
    for h, (a, b, c) in enumerate(corners):
        assert turn(a, b, c) > 0
        if (twin := twins[h]) >= 0:
            assert (twins[twin], edge_of[twin], corners[twin][:2]) == (h, edge_of[h], [b, a])
            assert edge_of[h] >= 0 or not in_circle(a, b, c, corners[twin][2])
        if edge_of[h] >= 0:
            covered[edge_of[h]].add((min(a, b), max(a, b)))
    for (i, j), pieces in zip(edges, covered, strict=True):
        stops = sorted(p for p in exact if lies_on(p, exact[i], exact[j]))
        assert pieces == set(itertools.pairwise(stops))
    return corners[::3]


def some_edges(rng, points, tries):
    """Random constraints that neither cross nor overlap."""
    exact, edges = as_integers(points), []
    for _ in range(tries):
        i, j = rng.sample(range(len(points)), 2)
        a, b = exact[i], exact[j]
        if not any(
            cross(a, b, c, d)
            or (
                turn(a, b, c) == turn(a, b, d) == 0
                and max(min(a, b), min(c, d)) < min(max(a, b), max(c, d))
            )
            for c, d in ((exact[k], exact[n]) for k, n in edges)
        ):
            edges.append((i, j))
    return edges


def lattice(rng):
    side = rng.choice([2, 3, 5, 9])
    return [(rng.randint(0, side), rng.randint(0, side)) for _ in range(rng.randint(5, 50))]


def turned(rng):
    c, s = math.cos(angle := rng.random()), math.sin(angle)
    return [(c * x - s * y, s * x + c * y) for x, y in lattice(rng)]


def on_a_circle(rng):
    whole = [(x, y) for x in range(-65, 66) for y in range(-65, 66) if x * x + y * y == 65 * 65]
    return rng.sample(whole, rng.randint(4, len(whole))) + [(0, 0)] * rng.randrange(2)


def nearly_on_a_circle(rng):
    return [(math.cos(angle := rng.random() * 7), math.sin(angle)) for _ in range(30)]


def two_rows(rng):
    return [(rng.randrange(40), rng.choice([-1, 1])) for _ in range(40)] + [(-9, 0), (50, 0)]


def scaled(factor):
    return lambda rng: [((x - 4) * factor, (y - 4) * factor) for x, y in lattice(rng)]


def every_size(rng):
    sizes = [0.0, 5e-324, 1e-310, 1e-160, 1e-80, 1.0, 1e77, 1e154, 1.7e308]
    return [[rng.choice(sizes) * rng.choice([-1, 1, 0.7]) for _ in "xy"] for _ in range(14)]


SHAPES = {
    "lattice": lattice,
    "turned": turned,
    "on a circle": on_a_circle,
    "nearly on a circle": nearly_on_a_circle,
    "two rows": two_rows,
    "a line": lambda rng: (
        [(k, 3 * k) for k in rng.sample(range(20), 9)] + lattice(rng)[: rng.randrange(2)]
    ),
    "a strip": lambda rng: [(rng.random() * 30, rng.random()) for _ in range(60)],
    "outliers": lambda rng: [*turned(rng), (1e18, 3), (-1e30, 1e30)],
    "tenths": scaled(0.1),
    "subnormal": scaled(5e-324),
    "underflowing": scaled(1.1e-81),
    "overflowing": scaled(3.3e76),
    "huge": scaled(3e307),
    "every size": every_size,
}


def scene(shape, seed):
    rng = random.Random(seed)
    points = list(dict.fromkeys(map(tuple, SHAPES[shape](rng))))
    return points, some_edges(rng, points, rng.choice([0, 2, 8, 40]) * (len(points) > 1))


@pytest.mark.parametrize("shape", SHAPES)
def test_it_is_constrained_delaunay(shape):
    for seed in range(25):
        check(*scene(shape, seed))


def test_a_long_constraint_among_points_at_all_heights():
    """Its cavities have reflex corners, and edges that dangle into them."""
    for seed in range(300):
        rng = random.Random(seed)
        top, step = rng.choice([1, 2, 3.5]), rng.choice([1, 50])
        points = [
            (rng.randrange(-950, 950, step), round(rng.choice([-1, 1]) * 10 ** rng.uniform(0, top)))
            for _ in range(rng.randint(3, 70))
        ]
        check([(-1000, 0), (1000, 0), *dict.fromkeys(points)], [(0, 1)])


@pytest.mark.parametrize("shape", ["lattice", "on a circle", "two rows"])
def test_the_order_of_the_input_changes_nothing(shape):
    for seed in range(10):
        points, edges = scene(shape, seed)
        backward = [(len(points) - 1 - j, len(points) - 1 - i) for i, j in edges[::-1]]
        assert check(points, edges) == check(points[::-1], backward)


@pytest.mark.parametrize("shape", ["lattice", "turned"])
def test_no_circle_holds_a_vertex_that_its_triangle_sees(shape):
    for seed in range(8):
        points, edges = scene(shape, seed)
        exact = [(3 * x, 3 * y) for x, y in as_integers(points)]
        for triangle in check(points, edges):
            middle = tuple(map(sum, zip(*triangle, strict=True)))
            a, b, c = ((3 * x, 3 * y) for x, y in triangle)
            for p in set(exact) - {a, b, c}:
                if in_circle(a, b, c, p):
                    assert any(
                        cross(middle, p, exact[i], exact[j])
                        or any(exact[k] != p and lies_on(exact[k], middle, p) for k in (i, j))
                        for i, j in edges
                    )


def test_four_points_an_ulp_from_one_circle():
    for scale, dx, dy in itertools.product([1, 0.1, 1e-80, 1e80], [-1, 0, 1], [-1, 0, 1]):
        x, y = 3.0 * scale, -4.0 * scale
        nudged = (x + dx * math.ulp(x), y + dy * math.ulp(y))
        check([(5 * scale, 0), (x, -y), (y, x), nudged], [])


@pytest.mark.parametrize("count", range(3))
def test_too_few_points_have_no_triangles(count):
    points = np.arange(2.0 * count).reshape(-1, 2)
    assert [len(each) for each in constrained_delaunay(points, NO_EDGES)] == [0, 0, 0]


def test_edges_that_cross_are_refused():
    with pytest.raises(ValueError, match="edges must not cross"):
        check([(0, 0), (1, 0), (1, 1), (0, 1)], [(0, 2), (1, 3)])


def boundary_of(tiles):
    sides = set()
    for x, y in tiles:
        ring = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
        sides |= set(zip(ring, ring[1:] + ring[:1], strict=True))
    return np.array(sorted((a, b) for a, b in sides if (b, a) not in sides), float).reshape(
        -1, 2, 2
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_triangles_inside_cover_just_the_solid_tiles(seed):
    rng = np.random.default_rng(seed)
    tiles = set(map(tuple, np.argwhere(rng.random((9, 9)) < seed / 20).tolist()))
    boundary = boundary_of(tiles)
    vertices, triangles = triangles_inside(boundary)
    assert (vertices.dtype, triangles.dtype) == (np.float64, np.int64)
    assert vertices.tolist() == np.unique(boundary.reshape(-1, 2), axis=0).tolist()
    areas = [turn(*corners) for corners in vertices[triangles].tolist()]
    assert sum(areas) == 2 * len(tiles) and all(area > 0 for area in areas)
    assert set(map(tuple, (vertices[triangles].sum(axis=1) // 3).tolist())) <= tiles
    assert np.array_equal(triangles_inside(rng.permutation(boundary))[1], triangles)


def test_a_hole_may_touch_the_middle_of_a_side():
    rings = [[(0, 0), (4, 0), (4, 4), (0, 4)], [(2, 0), (1, 2), (3, 2)]]
    boundary = np.array([side for r in rings for side in zip(r, r[1:] + r[:1], strict=True)], float)
    vertices, triangles = triangles_inside(boundary)
    assert sum(turn(*corners) for corners in vertices[triangles].tolist()) == 2 * (16 - 2)
