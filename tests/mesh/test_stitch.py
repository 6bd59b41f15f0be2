"""`mesh.stitch` closes cracks, and only ever improves a mesh."""

import itertools
import math
import random

import numpy as np
import pytest

from segfast import mesh
from segfast._exact.predicates.faults import face_alike
from segfast._mesh import cracks as finder
from segfast._mesh import faults

from support.mesh_tools import (
    CRACK,
    PLACES,
    as_soup,
    assert_only_improved,
    cracked_solid,
    cracks,
    cylinder,
    normal,
    open_edges,
    placed,
    scattered,
    seam,
    unpaired_sides,
)


def stitch(vertices, triangles, tol=0.0):
    stitched = mesh.stitch(vertices, triangles, tol=tol)
    assert_only_improved(vertices, triangles, stitched, tol)
    return stitched


def cuts(vertices, triangles, tol=0.0):
    return len(stitch(vertices, triangles, tol).triangles) - len(triangles)


def junctions(vertices, triangles, tol=0.0):
    return int((mesh.check(vertices, mesh.edges(triangles), tol=tol).kind == "t_junction").sum())


def assert_same_surface(vertices, triangles, stitched):
    """Each triangle's pieces have just its area."""
    for row, corners in enumerate(triangles):
        parts = [normal(vertices[piece]) for piece in stitched.triangles[stitched.source == row]]
        assert (sum(parts) == normal(vertices[corners])).all()


def turned(vertices, seed):
    """At a slant, and rounded to float32 as a host would store it."""
    turn = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    x, y, z = vertices.T[:, :, None]
    return (x * turn[0] + y * turn[1] + z * turn[2] + 7).astype(np.float32)


def joined(*meshes):
    vertices = np.vstack([np.asarray(points, float)[np.ravel(faces)] for points, faces in meshes])
    return vertices, np.arange(len(vertices)).reshape(-1, 3)


def test_one_crack():
    assert mesh.stitch(*CRACK) == mesh.Stitched(
        np.array([(0, 1, 5), (0, 5, 2), (0, 2, 3), (1, 4, 5), (5, 4, 2)]), np.array([0, 0, 1, 2, 3])
    )


@pytest.mark.parametrize("place", ["grid", "far", "subnormal", "huge"])
def test_a_cracked_solid_is_closed_exactly(place):
    points, triangles, _ = cracked_solid(place, 60)
    vertices = placed(points, place)
    assert unpaired_sides(triangles)
    stitched = stitch(vertices, triangles)
    assert_same_surface(vertices, triangles, stitched)
    assert not unpaired_sides(stitched.triangles)
    assert not mesh.check(vertices, mesh.edges(stitched.triangles))


@pytest.mark.parametrize("place", PLACES)
def test_a_tolerance_closes_cracks_that_have_width(place):
    points, triangles, _ = cracked_solid(place, 60)
    shaken = points + np.random.default_rng(0).uniform(-1e-3, 1e-3, points.shape)
    vertices, tol = placed(shaken, place), PLACES[place][0] / 16
    stitched = stitch(vertices, triangles, tol)
    assert_same_surface(points, triangles, stitched)
    assert not unpaired_sides(stitched.triangles)
    assert not junctions(vertices, stitched.triangles, tol)


@pytest.mark.parametrize("seed", range(8))
def test_a_slanted_float32_soup_is_closed_however_it_is_wound(seed):
    points, triangles, _ = cracked_solid(seed, 60)
    triangles[:: 1 + seed % 4] = triangles[:: 1 + seed % 4, ::-1]
    vertices, soup = as_soup(turned(points, seed), triangles)
    assert open_edges(vertices, soup)
    assert not open_edges(vertices, stitch(vertices, soup, 1e-4).triangles)


@pytest.mark.parametrize("slanted", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_a_seam_is_cut_on_both_its_sides(seed, slanted):
    rng = random.Random(seed)
    upper, lower = (sorted(rng.sample(range(60), rng.randint(3, 14))) for _ in range(2))
    points, triangles = seam(upper, lower)
    vertices, tol = (turned(points, seed), 1e-4) if slanted else (points, 0)
    stitched = stitch(vertices, triangles, tol)
    inside = [x for xs, ys in ((upper, lower), (lower, upper)) for x in {*xs} - {*ys}
              if ys[0] < x < ys[-1]]  # fmt: skip
    assert len(stitched.triangles) - len(triangles) == len(inside) > 0
    assert not cracks(points, stitched.triangles, 0)


@pytest.mark.parametrize("tol", [0.001, 0.1, 9])
@pytest.mark.parametrize("sides", [37, 400, 512])
def test_a_closed_cylinder_with_fan_caps_is_unchanged(sides, tol):
    """Its caps' thin triangles have their own corners, and many others, within tol of a side."""
    vertices, triangles = cylinder(sides)
    assert not unpaired_sides(triangles)
    for given in (vertices, triangles), as_soup(turned(vertices, sides), triangles):
        assert mesh.stitch(*given, tol=tol) == mesh.Stitched(given[1], np.arange(len(triangles)))


def test_a_crack_in_a_cylinder_is_closed_and_its_caps_are_left():
    vertices, triangles = cylinder(400)
    vertices = np.vstack([vertices, (vertices[5] + vertices[6]) / 2])
    triangles = np.vstack([np.delete(triangles, 5, axis=0), (5, 800, 406), (800, 6, 406)])
    vertices[800] *= 1 + 1e-9
    stitched = stitch(vertices, triangles, 0.001)
    assert len(stitched.triangles) == len(triangles) + 1
    assert not unpaired_sides(stitched.triangles)


@pytest.mark.parametrize("seed", range(4))
def test_cracks_between_triangles_that_are_thinner_than_the_tolerance_are_closed(seed):
    rng, (points, faces) = random.Random(seed), cylinder(64)
    points, faces = [*points], faces.tolist()
    for _ in range(400):
        row, turn = rng.randrange(len(faces)), rng.randrange(3)
        a, b, c = faces[row][turn:] + faces[row][:turn]
        if math.dist(points[a], points[b]) > 0.05:
            faces[row : row + 1] = [a, len(points), c], [len(points), b, c]
            points.append(points[a] + (points[b] - points[a]) * rng.choice([0.25, 0.5]))
    vertices = turned(np.array(points), seed)
    assert not open_edges(vertices, stitch(vertices, faces, 0.002).triangles)


def bowl(count, rings):
    """Half of a sphere of radius 1, open along its rim in the plane z = 0."""
    turn, tilt = np.meshgrid(np.arange(count) / count * math.tau, np.linspace(0, 1.5, rings))
    points = np.stack([np.cos(turn) * np.cos(tilt), np.sin(turn) * np.cos(tilt), np.sin(tilt)], 2)
    this = np.arange(count * (rings - 1))
    following = this - this % count + (this + 1) % count
    halves = [this, following, following + count], [this, following + count, this + count]
    return points.reshape(-1, 3), np.vstack([np.column_stack(half) for half in halves])


@pytest.mark.parametrize("seed", range(4))
def test_an_eye_is_not_sewn_to_the_head_that_it_passes_through(seed):
    """As on Blender's monkey, both are open, and vertices of each lie near edges of the other."""
    head, faces = bowl(24, 8)
    eye = head[:, [2, 0, 1]] * 0.5  # so that a vertex of its rim lies beside an edge of the other
    eye += (head[0] + head[1]) / 2 - eye[0] + np.random.default_rng(seed).uniform(0, 0.005, 3)
    vertices, triangles = np.vstack([head, eye]), np.vstack([faces, faces + len(head)])
    assert junctions(vertices, triangles, 0.01)
    assert cuts(vertices, triangles, 0.01) == 0


def test_a_corner_that_only_touches_an_open_edge_is_no_crack():
    touching = [(1, 0, 0), (1, -1, 1), (2, -1, 1)], [(0, 1, 2)]
    assert cuts(*joined(seam([0, 4], []), touching)) == 0
    vertices, triangles = joined(seam([0, 4], [0, 3, 4]), touching)
    assert cuts(vertices, triangles) == 1


def test_a_narrow_wedge_is_closed_only_where_it_is_within_the_tolerance():
    vertices, triangles = seam([0, 100], range(101))
    vertices[3:, 1] -= vertices[3:, 0] / 1024
    assert cuts(vertices, triangles, 4 / 1024) == 4


def test_slivers_that_plug_cracks_are_kept():
    points, triangles, slivers = cracked_solid(0, 12)
    assert not open_edges(points, np.vstack([triangles, slivers]))
    assert cuts(points, np.vstack([triangles, slivers]), 0.1) == 0


def test_a_collapsed_triangle_neither_opens_nor_closes_an_edge():
    assert cuts(CRACK[0], [*CRACK[1], (1, 2, 2), (5, 5, 1), (3, 3, 3)]) == 1


def test_of_three_sheets_at_a_seam_those_that_are_wound_alike_are_joined():
    fin = [(0, 0, 0), (4, 0, 0), (2, 0, 1)]
    vertices, triangles = joined((fin, [(1, 0, 2)]), seam([0, 4], [0, 1, 2, 3, 4]))
    assert np.bincount(stitch(vertices, triangles).source)[:2].tolist() == [1, 1], "not open"
    vertices[:2, 0] = 5, -1
    stitched = stitch(vertices, triangles)
    assert np.bincount(stitched.source)[:2].tolist() == [1, 4]


def test_a_crack_beside_a_shared_edge_does_not_make_it_non_manifold():
    """Below the long edge, the stretches from 1 to 2 and from 3 to 4 have two triangles already."""
    fins = [([(x, 0, 0), (x + 1, 0, 0), (x, 0, 1)], [(0, 1, 2)]) for x in (1, 3)]
    vertices, triangles = joined(seam([0, 5], range(6)), *fins)
    stitched = stitch(vertices, triangles)
    assert {*vertices[stitched.triangles[stitched.source == 0], 0].ravel()} == {0, 1, 2.5, 4, 5}


def test_a_diagonal_that_is_an_edge_already_is_not_made():
    fin = [(1, 0, 0), (2, 1, 0), (2, 1, 1)], [(0, 1, 2)]
    assert cuts(*seam([0, 4], [0, 1, 4])) == 1
    assert cuts(*joined(seam([0, 4], [0, 1, 4]), fin)) == 0


@pytest.mark.parametrize("place", ["grid", "far", "subnormal", "huge"])
@pytest.mark.parametrize(("y", "is_cut"), [(-1, True), (0.5, True), (1, False), (1.5, False)])
def test_a_cut_that_would_flatten_or_flip_a_piece_is_not_made(y, is_cut, place):
    points = [(0, 0, 0), (16, 0, 0), (8, 2, 0), (4, y, 0), (8, -16, 0)]
    vertices, tol = placed(points, place), 1.75 * PLACES[place][0]
    stitched = stitch(vertices, [(0, 1, 2), (3, 0, 4)], tol)
    assert ([0, 1] not in mesh.edges(stitched.triangles).tolist()) == is_cut


def test_a_cut_that_would_lengthen_the_open_edges_is_not_made():
    """The short edge runs along the long one, but so far off that the detour costs more."""
    for y, expected in (-1, 2), (-9, 0):
        vertices = [(0, 0, 0), (40, 0, 0), (20, 99, 0), (19.5, y, 0), (20.5, y, 0), (20, -99, 0)]
        assert cuts(vertices, [(0, 1, 2), (4, 3, 5)], 9) == expected


@pytest.mark.parametrize("tol", [0, 0.4, 0.8, 1.5])
@pytest.mark.parametrize("seed", range(12))
def test_a_heap_of_triangles_only_improves(seed, tol):
    vertices, triangles = scattered(seed, 40, 30, 3, box=(9, 5, 1 + seed % 2))
    stitched = stitch(vertices, triangles, tol)
    if not tol:
        assert_same_surface(vertices, triangles, stitched)
        assert cuts(vertices, stitched.triangles) == 0


@pytest.mark.parametrize("tol", [0.3, 1, 3, 10, 1e300])
@pytest.mark.parametrize("seed", range(8))
def test_a_rough_solid_only_improves_at_any_tolerance(seed, tol):
    points, triangles, slivers = cracked_solid(seed, 50)
    vertices = points + np.random.default_rng(seed).normal(0, min(tol, 9) / 2, points.shape)
    stitched = stitch(vertices, np.vstack([triangles[seed:], slivers[::5]]), tol)
    assert len(stitched.triangles) >= len(triangles) - seed + len(slivers[::5])


@pytest.mark.parametrize("seed", range(6))
def test_only_cracks_are_cut(seed):
    heap = scattered(seed, 30, 16, 3, box=(9, 3, 1))
    vertices, triangles = joined(heap, seam([0, 9], [0, 2, 8.5, 9], depth=7))
    stitched, found = stitch(vertices, triangles), cracks(vertices, triangles, 0)
    assert len(stitched.triangles) > len(triangles)
    for corners, row in zip(stitched.triangles, stitched.source, strict=True):
        own = {*map(tuple, vertices[triangles[row]].tolist())}
        for p in {*map(tuple, vertices[corners].tolist())} - own:
            assert any((frozenset(side), p) in found for side in itertools.combinations(own, 2))


@pytest.mark.parametrize("place", PLACES)
def test_facing_is_exact(place):
    points, triangles = scattered(place, 30, 600, 3, box=(3, 3, 3))
    one, other = placed(points, place)[triangles].reshape(2, -1, 3, 3)
    expected = [normal(a) @ normal(b) > 0 for a, b in zip(one, other, strict=True)]
    assert face_alike(one, other).tolist() == expected


@pytest.mark.parametrize("turn", [1, -1])
def test_vertices_whose_t_round_alike_are_taken_in_order(turn):
    vertices, triangles = seam([-1, 1], [-1, 0, 1e-300, 2e-300, 3e-300, 1])
    vertices[:, 0] *= turn
    stitched = stitch(vertices, triangles)
    assert len(stitched.triangles) == len(triangles) + 4
    assert_same_surface(vertices, triangles, stitched)


def test_a_side_passes_through_the_lowest_of_equal_vertices():
    vertices = [
        (-1, 0, 0),
        (1, 0, 0),
        (0, 1, 0),
        (0, -1, 0),
        *[(0.0, -0.0, 0), (-0.0, 0, 0)] * 5000,
    ]
    stitched = mesh.stitch(vertices, [(0, 1, 2), (99, 0, 3)], max_pairs=1)
    assert stitched.triangles.tolist() == [[0, 4, 2], [4, 1, 2], [99, 0, 3]]


def test_the_limit_counts_cuts():
    vertices, triangles = seam([0, 11], range(12))
    assert len(mesh.stitch(vertices, triangles, max_pairs=10).triangles) == 22
    with pytest.raises(ValueError, match="max_pairs=9"):
        mesh.stitch(vertices, triangles, max_pairs=9)


@pytest.mark.parametrize("shape", ["long edge", "staggered", "three sheets"])
def test_a_long_seam_takes_few_passes(shape, monkeypatch):
    count, passes, links_of = 4096, [], finder.links_of
    monkeypatch.setattr(finder, "links_of", lambda *given: passes.append(1) or links_of(*given))
    upper = np.arange(count + 1) + 0.5 if shape == "staggered" else [0, count]
    parts = [seam(upper, range(count + 1))]
    if shape == "three sheets":
        parts.append(([(-1, 0, 0), (count + 1, 0, 0), (0, 0, 1)], [(0, 1, 2)]))
    vertices, triangles = joined(*parts)
    assert len(mesh.stitch(vertices, triangles).triangles) >= len(triangles) + count - 1
    assert len(passes) < 40


def test_no_edge_is_searched_twice(monkeypatch):
    """In a fan whose copies of each vertex are a hair apart, every search is slow."""
    turns, fan = np.linspace(0, 0.5, 200), [(0, k, k + 1) for k in range(1, 199)]
    corners = np.stack([np.cos(turns), np.sin(turns), 0 * turns], axis=1)[fan].reshape(-1, 3)
    corners += np.random.default_rng(0).normal(0, 1e-7, corners.shape)
    rounds, search = [], faults.FaultSearch

    def spy(tree, kind, tol, vertices, edges):
        rounds.append(edges)
        return search(tree, kind, tol, vertices, edges)

    monkeypatch.setattr(faults, "FaultSearch", spy)
    mesh.stitch(corners, np.arange(len(corners)).reshape(-1, 3), tol=1e-3)
    edges = np.concatenate(rounds)
    assert len(rounds) > 1 and len(np.unique(edges, axis=0)) == len(edges)
