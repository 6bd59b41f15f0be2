"""`mesh.stitch` closes cracks, and keeps the surface."""

import numpy as np
import pytest

from segfast import mesh

from support.mesh_tools import (
    CRACK,
    PLACES,
    cracked_solid,
    normal,
    placed,
    scattered,
    unpaired_sides,
)


def junctions(vertices, triangles, tol=0.0):
    report = mesh.check(vertices, mesh.edges(triangles), tol=tol)
    return report[np.flatnonzero(report.kind == "t_junction")]


def assert_same_surface(vertices, triangles, stitched):
    """Each triangle's pieces face its way, and have just its area."""
    assert (np.diff(stitched.source) >= 0).all()
    for row, corners in enumerate(triangles):
        whole = normal(vertices[corners])
        parts = [normal(vertices[piece]) for piece in stitched.triangles[stitched.source == row]]
        assert (sum(parts, 0 * whole) == whole).all()
        assert not whole.any() or all(part @ whole > 0 for part in parts)


def test_one_crack():
    assert mesh.stitch(*CRACK) == mesh.Stitched(
        np.array([(0, 1, 5), (0, 5, 2), (0, 2, 3), (1, 4, 5), (5, 4, 2)]), np.array([0, 0, 1, 2, 3])
    )


@pytest.mark.parametrize("plugged", [False, True])
@pytest.mark.parametrize("place", ["grid", "far", "subnormal", "huge"])
def test_a_cracked_solid_is_closed_exactly(place, plugged):
    points, triangles, slivers = cracked_solid(place, 60)
    vertices, count = placed(points, place), len(triangles)
    assert unpaired_sides(triangles)
    triangles = np.vstack([triangles, slivers]) if plugged else triangles
    stitched = mesh.stitch(vertices, triangles)
    assert_same_surface(vertices, triangles, stitched)
    assert stitched.source.max() == count - 1, "the slivers are dropped"
    assert not unpaired_sides(stitched.triangles)
    assert not mesh.check(vertices, mesh.edges(stitched.triangles))
    assert np.array_equal(mesh.stitch(vertices, stitched.triangles).triangles, stitched.triangles)


@pytest.mark.parametrize("place", PLACES)
def test_a_tolerance_closes_cracks_that_have_width(place):
    points, triangles, _ = cracked_solid(place, 60)
    shaken = points + np.random.default_rng(0).uniform(-1e-3, 1e-3, points.shape)
    vertices, tol = placed(shaken, place), PLACES[place][0] / 16
    stitched = mesh.stitch(vertices, triangles, tol=tol)
    assert_same_surface(points, triangles, stitched)
    assert not unpaired_sides(stitched.triangles)
    assert not junctions(vertices, stitched.triangles, tol)


@pytest.mark.parametrize("seed", range(6))
def test_new_edges_are_cut_too_among_doubles_and_flat_triangles(seed):
    vertices, triangles = scattered(seed, 40, 25, 3, box=(7, 7, 1 + seed % 2))
    stitched = mesh.stitch(vertices, triangles)
    assert_same_surface(vertices, triangles, stitched)
    assert junctions(vertices, triangles)
    assert not junctions(vertices, stitched.triangles)


@pytest.mark.parametrize("turn", [1, -1])
def test_vertices_whose_t_round_alike_are_taken_in_order(turn):
    xs = [3e-300, -1, 1e-300, 1, 0, 2e-300]
    vertices = np.array([*((turn * x, 0, 0) for x in xs), (0, 1, 0)])
    triangles = np.array([(1, 3, 6)])
    stitched = mesh.stitch(vertices, triangles)
    assert len(stitched.triangles) == 5
    assert_same_surface(vertices, triangles, stitched)


def test_a_side_passes_through_the_lowest_of_equal_vertices():
    vertices = [(-1, 0, 0), (1, 0, 0), (0, 1, 0), *[(0.0, -0.0, 0.0), (-0.0, 0.0, 0.0)] * 5000]
    stitched = mesh.stitch(vertices, [(0, 1, 2)], max_pairs=1)
    assert stitched.triangles.tolist() == [[0, 3, 2], [3, 1, 2]]


def test_a_vertex_beside_an_end_is_left():
    """Vertex 3 is inside the edge from 0 to 1, and 1 would be inside one from 0 to 3."""
    vertices = [(0, 0, 0), (5, 0, 0), (0, -9, 0), (4, 3, 0)]
    assert mesh.stitch(vertices, [(0, 1, 2)], tol=3).triangles.tolist() == [[0, 1, 2]]
    assert list(junctions(vertices, [(0, 1, 2)], 3).first) == [3]


@pytest.mark.parametrize("tol", [0.005, 0.02, 0.1, 0.3])
@pytest.mark.parametrize("seed", range(7))
def test_cuts_that_undo_each_other_end_and_keep_a_mesh_closed(seed, tol):
    vertices = np.random.default_rng(seed).random((25, 3)) * (1, 1, 0)
    _, triangles, slivers = cracked_solid(seed, 15)
    stitched = mesh.stitch(vertices, np.vstack([triangles, slivers]), tol=tol)
    assert len(stitched.triangles) and not unpaired_sides(stitched.triangles)


def test_the_limit_counts_cuts():
    vertices = [(0, 9, 0), *((x, 0, 0) for x in range(12))]
    assert len(mesh.stitch(vertices, [(0, 1, 12)], max_pairs=10).triangles) == 11
    with pytest.raises(ValueError, match="max_pairs=9"):
        mesh.stitch(vertices, [(0, 1, 12)], max_pairs=9)
