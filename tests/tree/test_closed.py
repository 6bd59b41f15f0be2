"""No ray leaves a closed mesh, sight is mutual, and `contains` is right however its ray grazes."""

import itertools
from pathlib import Path

import numpy as np
import pytest

from segfast import Containment, MeshIndex

from support import solids
from support.simd import other_levels

each_place = pytest.mark.parametrize("shift", [0.0, 1e9])
MESHES = {"ball": solids.ball(5), "cube": solids.blocks(np.ones((4, 4, 4), bool))}
INNER = {"ball": [(0, 0, 0), (0.1, -0.2, 0.3)], "cube": [(2, 2, 2), (1, 3, 0.5), (0.1, 2.2, 3.3)]}


def targets(vertices, triangles):
    """Every vertex and two points of every edge, exactly and an ulp to each side on each axis."""
    a, b = vertices[triangles].reshape(-1, 3), vertices[np.roll(triangles, 1, 1)].reshape(-1, 3)
    points = np.unique(np.concatenate([vertices, (a + b) / 2, a + (b - a) / 3]), axis=0)
    steps = [np.zeros(3), *np.eye(3), *-np.eye(3)]
    return np.concatenate([np.nextafter(points, points + step) for step in steps])


@each_place
@pytest.mark.parametrize("name", MESHES)
def test_no_ray_leaves(name, shift):
    vertices, triangles = MESHES[name]
    index, aims = MeshIndex(vertices + shift, triangles), targets(vertices + shift, triangles)
    for origin in np.add(INNER[name], shift):
        assert index.contains(origin) is Containment.INSIDE
        for hits in (
            index.raycast_many(origin, aims, through=True),
            index.raycast_many(origin, aims - origin),
        ):
            assert hits.hit.all()
            assert np.allclose(hits.t, 1, rtol=0, atol=1e-4)
        assert not index.line_of_sight_many(origin, aims + (aims - origin)).any()
        assert index.raycast_many(origin, index.vertices, through=True, max_t=1).hit.all()


@each_place
def test_no_ray_enters_past_the_front_faces(shift):
    vertices, triangles = MESHES["cube"]
    index, aims = MeshIndex(vertices + shift, triangles), targets(vertices + shift, triangles)
    middle = np.full(3, 2 + shift)
    hits = index.raycast_many(aims + (aims - middle), middle - aims, cull_back=True)
    assert np.allclose(hits.t, 1, rtol=0, atol=1e-4)
    assert not index.raycast_many(middle, aims, through=True, cull_back=True).hit.any()


@each_place
@pytest.mark.parametrize("name", MESHES)
def test_sight_is_the_same_both_ways(name, shift):
    vertices, triangles = MESHES[name]
    index = MeshIndex(vertices + shift, triangles)
    a, b = np.random.default_rng(0).choice(targets(vertices + shift, triangles), (2, 4000))
    seen = index.line_of_sight_many(a, b)
    assert seen.tolist() == index.line_of_sight_many(b, a).tolist()
    assert seen.any() and not seen.all()


@each_place
@pytest.mark.parametrize("shear", [np.eye(3), [(1, 1, 0), (0, 1, 1), (1, 0, 1)]], ids=["no", "yes"])
def test_contains_among_blocks(shift, shear):
    """From these points, a ray in any round direction runs through edges and along faces."""
    solid = np.random.default_rng(0).random((5, 5, 5)) < 0.5
    vertices, triangles = solids.blocks(solid)
    halves = np.array([*itertools.product(range(-1, 12), repeat=3)])
    padded = np.pad(solid, 1)
    around = [padded[(*((halves + k) // 2 + 1).T,)] for k in itertools.product((-1, 0), repeat=3)]
    expected = np.any(around, axis=0).astype(int) + np.all(around, axis=0)
    index, points = MeshIndex(vertices @ shear + shift, triangles), halves / 2 @ shear + shift
    codes = index.contains_many(points)
    assert codes.dtype == np.int8
    assert codes.tolist() == expected.tolist()
    assert [index.contains(p) for p in points[::7]] == expected[::7].tolist()


@each_place
def test_contains_an_ulp_from_the_surface(shift):
    vertices, triangles = MESHES["cube"]
    points, lo, hi = targets(vertices + shift, triangles), shift, shift + 4
    within, strictly = (lo <= points) & (points <= hi), (lo < points) & (points < hi)
    expected = within.all(axis=1).astype(int) + strictly.all(axis=1)
    assert MeshIndex(vertices + shift, triangles).contains_many(points).tolist() == [*expected]


@other_levels
def test_on_other_levels(level, run_python):
    options = "-qx", "-p", "no:cacheprovider", "-k", "not other_levels"
    assert "passed" in run_python("-m", "pytest", *options, Path(__file__), SEGFAST_SIMD=level)
