"""`mesh.check` against every pair in fractions, and its report."""

import itertools
import math
import pickle

import numpy as np
import pytest

from segfast import mesh

from support.host import counted_work
from support.mesh_tools import CRACK, PLACES, cone, findings, placed, scattered
from support.stored import load


@pytest.mark.parametrize("tol", [0, 0.5, 1])
@pytest.mark.parametrize("place", PLACES)
def test_findings_are_those_of_brute_force(place, tol):
    points, edges = scattered(f"{place} {tol}", 22, 30, 2, box=(7, 7, 2))
    vertices, tol = placed(points, place), tol * PLACES[place][0]
    expected = findings(vertices, edges, tol)
    assert expected
    assert list(mesh.check(vertices, edges, tol=tol)) == expected


@pytest.mark.parametrize("tol", [0, 1, 1e308])
def test_coordinates_whose_differences_overflow(tol):
    points, edges = scattered(3, 12, 14, 2, box=(4, 4, 2))
    vertices = np.array([-1.7e308, 0, 1.7e308, 5e-324])[points.astype(int)]
    assert list(mesh.check(vertices, edges, tol=tol)) == findings(vertices, edges, tol)


def test_a_stray_vertex_hides_nothing():
    vertices, edges = scattered(4, 22, 30, 2)
    vertices[edges[0, 0]] = 1e30
    assert list(mesh.check(vertices, edges, tol=0.5)) == findings(vertices, edges, 0.5)


# Each has a fault at a distance of `x` times the square root of 2, which no double is.
ASKEW = {
    "double": lambda x: ([(0, 0, 0), (0, x, x)], []),
    "t_junction": lambda x: ([(-99, 0, 0), (99, 0, 0), (0, x, x)], [(0, 1)]),
    "crossing": lambda x: (
        [(-99, 0, 0), (99, 0, 0), (0, x - 99, x + 99), (0, x + 99, x - 99)],
        [(0, 1), (2, 3)],
    ),
}


@pytest.mark.parametrize("kind", ASKEW)
def test_a_rounded_distance_that_equals_tol_decides_nothing(kind):
    outcomes = set()
    for x in range(1, 12):
        tol = math.sqrt(2 * x * x)
        report = mesh.check(*ASKEW[kind](x), tol=tol)
        assert list(report) == findings(*ASKEW[kind](x), tol)
        outcomes.add(tuple(report.kind))
    assert outcomes == {(), (kind,)}


@pytest.mark.parametrize(
    ("kind", "vertices", "edges"),
    [
        ("double", [(0, 0, 0), (0, 3, 4)], []),
        ("t_junction", [(-9, 0, 0), (9, 0, 0), (0, 3, 4)], [(0, 1)]),
        ("crossing", [(-9, 0, 0), (9, 0, 0), (0, -5, 10), (0, 11, -2)], [(0, 1), (2, 3)]),
    ],
)
@pytest.mark.parametrize("place", ["grid", "far", "subnormal", "huge"])
def test_just_tol_is_within_it(kind, vertices, edges, place):
    vertices, tol = placed(vertices, place), 5 * PLACES[place][0]
    assert [(f.kind, f.distance) for f in mesh.check(vertices, edges, tol=tol)] == [(kind, tol)]
    assert not mesh.check(vertices, edges, tol=math.nextafter(tol, 0))


def test_spokes_are_compared_with_all_other_edges():
    vertices, plain = scattered(5, 17, 15, 2, box=(12, 12, 2))
    vertices[2] = vertices[0]
    spokes = [(hub, k) for hub in (0, 1, 3) for k in range(4, 17)]
    edges = np.random.default_rng(0).permutation([*plain, *spokes, (0, 1), (2, 9)])
    assert list(mesh.check(vertices, edges, tol=0.25)) == findings(vertices, edges, 0.25)


def test_a_thicket_of_long_edges_has_the_crossings_of_its_parts():
    """So many boxes overlap that the edges are regrouped, which those of a part need not be."""
    vertices, edges = scattered(7, 600, 600, 2, box=(50, 50, 50))

    def crossings(rows):
        report = mesh.check(vertices, edges[rows], tol=0.25)
        found = report[report.kind == "crossing"]
        return [*zip(rows[found.first].tolist(), rows[found.second].tolist(), strict=True)]

    parts = itertools.combinations(np.arange(600).reshape(6, -1), 2)
    expected = {pair for two in parts for pair in crossings(np.concatenate(two))}
    assert len(expected) > 100
    assert crossings(np.arange(600)) == sorted(expected)


def check_a_cone(count, welded):
    vertices, triangles = cone(count)
    edges = mesh.edges(triangles)
    if not welded:
        edges[np.flatnonzero(edges[:, 1] == len(vertices) - 1)[::2], 1] += 1
        vertices = np.vstack([vertices, vertices[-1]])
    assert list(mesh.check(vertices, edges, tol=1e-9).kind) == ([] if welded else ["double"])


def refuse_a_heap(count):
    vertices, edges = np.full((count, 3), 0.1), np.arange(count).reshape(-1, 2)
    with pytest.raises(ValueError, match="more than max_pairs=10000 "):
        mesh.check(vertices, edges, tol=1e-3, max_pairs=10_000)


def growth(call):
    """How many times the work grows with four times the input: 16, if it is quadratic."""
    return counted_work(lambda: call(4000)) / counted_work(lambda: call(1000))


@pytest.mark.parametrize("welded", [True, False])
def test_hubs_do_not_take_quadratic_work(welded):
    assert growth(lambda count: check_a_cone(count, welded)) < 8


def test_a_heap_of_equal_vertices_is_refused_before_all_its_pairs_are_found():
    assert growth(refuse_a_heap) < 2


def test_the_limit_counts_all_kinds_together():
    vertices, edges = scattered(6, 25, 30, 2, box=(5, 5, 1))
    report = mesh.check(vertices, edges, max_pairs=10**30)
    assert {*report.kind} == {"double", "t_junction", "crossing"}
    assert mesh.check(vertices, edges, max_pairs=len(report)) == report
    with pytest.raises(ValueError, match="max_pairs"):
        mesh.check(vertices, edges, max_pairs=len(report) - 1)


def test_a_report_is_a_sequence_that_prints_a_summary():
    vertices = [*CRACK[0], (4, 1, 0.25)]
    report = mesh.check(vertices, [(1, 2), (0, 2), (1, 3)], tol=0.25)
    assert str(report).splitlines() == [
        "3 findings in 7 vertices and 3 edges: 1 double, 1 t_junction, 1 crossing",
        "  double: vertices 4 and 6 at (4.0, 1.0, 0.0), 0.25 apart",
        "  t_junction: vertex 5 on edge 0 at (2.0, 1.0, 0.0)",
        "  crossing: edges 1 and 2 at (1.0, 1.0, 0.0)",
    ]
    assert list(report[1:]) == [report[1], report[-1]]
    assert report[1:].edges.tolist() == [[1, 2], [0, 2], [1, 3]]
    clean = mesh.check([(0, 0, 0)], [(0, 0)], tol=1)
    assert repr(clean) == "<Report: no findings in 1 vertex and 1 edge>"


UNSOUGHT = "; near misses were not looked for, since tol is 0"


@pytest.mark.parametrize("seed", range(5))
def test_the_summary_says_what_was_not_looked_for(seed):
    vertices, edges = np.array(CRACK[0], float), mesh.edges(CRACK[1])
    touching = mesh.check(vertices, edges)
    vertices[5, 0] += np.random.default_rng(seed).uniform(1e-9, 1e-3)
    leaking = mesh.check(vertices, edges)
    assert str(leaking) == f"no findings in 6 vertices and 10 edges{UNSOUGHT}"
    for report in touching, touching[:1], pickle.loads(pickle.dumps(touching)):
        assert repr(report).endswith(f"10 edges: 1 t_junction{UNSOUGHT}>")
    assert repr(mesh.check(vertices, edges, tol=1e-3)).endswith("10 edges: 1 t_junction>")


def test_a_report_pickled_without_its_tolerance_makes_no_claim():
    stored = load("format1-mesh.pickle")
    old, new = stored["mesh report"], mesh.check(CRACK[0], mesh.edges(CRACK[1]))
    assert (old.tol, old[:1].tol, new.tol) == (None, None, 0)
    assert old == new and old != new[:0]
    assert str(old) == str(new).replace(UNSOUGHT, "")
