"""`mesh.inspect` against brute force, and its report."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

from segfast import MeshIndex, mesh

from support import families, inspection
from support.host import counted_work
from support.inspection import crate, soup, tiles, yard
from support.mesh_tools import PLACES, cone, cracked_solid, placed, scattered

ORDER = ["flipped", "z_fight", "crack", "piercing", "non_manifold", "degenerate", "open_edge"]
OF_SIDES = ["flipped", "crack", "non_manifold", "open_edge"]


def agreed(vertices, triangles, tol):
    """The kinds that are found, once brute force has found the same."""
    report = mesh.inspect(vertices, triangles, tol=tol)
    assert Counter(inspection.listed(report)) == Counter(
        inspection.expected(vertices, triangles, report.tol)
    )
    keys = [(ORDER.index(f.kind), f.first, f.second, f.t) for f in report]
    assert keys == sorted(keys)
    of_sides = report[np.isin(report.kind, OF_SIDES)]
    assert (of_sides.second // 3 == of_sides.first).all()
    assert np.isfinite(report.point).all()
    return Counter(report.kind.tolist())


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("share", [0, 0.25, None])
def test_lattices(place, share):
    tol, seen = share and share * PLACES[place][0], Counter()
    for seed, box in enumerate([(3, 3, 3), (5, 5, 1), (6, 6, 2), (3, 2, 2)]):
        points, triangles = scattered(seed, 12, 16, 3, box)
        seen += agreed(placed(points, place), triangles, tol)
    assert {*seen} >= {*ORDER} - {"crack"}


@pytest.mark.parametrize("tol", [0, 0.125, 0.5])
def test_hinges_on_a_lattice(tol):
    """Pairs of triangles, whose common sides lie along one line or in one plane."""
    rng, seen = np.random.default_rng(1), Counter()
    for _ in range(150):
        ends = rng.integers(-2, 3, (3, 2, 3)) * [(2, 0, 0), (2, 0, 0)]
        wings = rng.integers(-2, 3, (3, 2, 3)) * 2
        ends[2] += rng.integers(-1, 2, (2, 3)) * (0, 1, 0)
        wings[0, 0, 2] = 0
        parts = [[(a, b, c), (b, a, d)] for (a, b), (c, d) in zip(ends, wings, strict=True)]
        seen += agreed(*soup(*parts), tol)
    assert seen["piercing"] > 40


@pytest.mark.parametrize("tol", [0, 1, 3])
def test_cracks_among_other_faults(tol):
    for seed in range(3):
        vertices, triangles, slivers = cracked_solid(seed, 12)
        triangles = np.vstack([triangles[1:], slivers[::3], triangles[-1:]])
        assert agreed(vertices, triangles, tol)["crack"]


@pytest.mark.parametrize("tol", [0, 0.5])
def test_a_crumpled_fan(tol):
    """The descent passes over most pairs round a hub, but must offer those that clash."""
    rng = np.random.default_rng(2)
    rim = np.round(cone(120)[0][:120] * 200) + rng.integers(-8, 9, (120, 3)) // (1, 1, 8)
    ring = np.arange(120)
    triangles = np.column_stack([ring, (ring + rng.integers(1, 3, 120)) % 120, 0 * ring + 120])
    seen = agreed(np.vstack([rim, (0, 0, 0)]), triangles, tol)
    assert seen["z_fight"] and (seen["piercing"] or tol)


@pytest.mark.parametrize("name", families.FAMILIES)
def test_the_hard_families(name):
    """Each draw's four points are close to a tie. They make two triangles, and some with others."""
    faces = [(0, 1, 2), (1, 0, 3), (2, 3, 4), (0, 3, 5), (4, 5, 6), (0, 2, 7), (5, 6, 7)]
    draws = [*families.quads(name, 8, dim=3)]
    for one, other in zip(draws[::2], draws[1::2], strict=True):
        vertices = np.array([*one, *other])
        for tol in 0, None:
            agreed(vertices, faces, tol)


@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("tol", [0, None, 0.25])
def test_a_turned_yard(dtype, tol):
    vertices, triangles = yard()
    agreed((vertices @ inspection.turn(1)).astype(dtype), triangles, tol)


def test_hinges_on_one_line_cross_if_their_wings_alternate():
    ways = [(2, 0), (2, 1), (0, 2), (-1, 2), (-2, 0), (-2, -1), (0, -2), (2, -2)]
    for places in itertools.permutations(range(len(ways)), 4):
        if places[0] > 1:
            break
        c, d, r, s = ((1, *ways[k]) for k in places)
        a, b, p, q = ((x, 0, 0) for x in (-2, 3, -1, 4))
        report = mesh.inspect(*soup([(a, b, c), (b, a, d), (p, q, r), (q, p, s)]), tol=0)
        low, high = sorted(places[:2])
        alternate = (low < places[2] < high) != (low < places[3] < high)
        assert (report.kind == "piercing").sum() == alternate, places


@pytest.mark.parametrize(
    ("kind", "part", "is_found_at_the_tie"),
    [
        ("piercing", [(1, 1, -0.25), (1, 1, 3), (2, 1, 3)], False),  # that deep
        ("piercing", [(-2, 1, 0), (0.25, 1, 2), (0.25, 1, -2)], False),  # that far past a side
        ("z_fight", [(0.25, 1, 0), (-3, 3, 0), (-3, 0, 0)], False),  # it overlaps by that much
        ("z_fight", [(1, 1, 0.25), (3, 1, 0.25), (1, 3, 0.25)], True),  # that far above
    ],
)
def test_a_distance_of_just_tol_is_within_it(kind, part, is_found_at_the_tie):
    given = soup([(0, 0, 0), (8, 0, 0), (0, 8, 0)], part)
    tols = math.nextafter(0.25, 0), 0.25
    found = [agreed(*given, tol)[kind] for tol in tols]
    assert found == [not is_found_at_the_tie, is_found_at_the_tie]


def test_neither_the_order_of_triangles_nor_of_corners_matters():
    vertices, triangles = scattered(5, 30, 80, 3, (5, 5, 2))
    for tol in 0, 0.25:
        one = mesh.inspect(vertices, triangles, tol=tol)
        other = mesh.inspect(vertices, triangles[::-1, [1, 2, 0]], tol=tol)
        pairs = {(f.first, f.second) for f in one[one.kind == "z_fight"]}
        assert pairs == {(79 - f.second, 79 - f.first) for f in other[other.kind == "z_fight"]}
        assert tol or Counter(one.kind) == Counter(other.kind)


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_each_point_is_on_the_triangles_at_fault(scale):
    for vertices, triangles in yard(), scattered(3, 14, 25, 3, (4, 4, 2)):
        vertices = vertices @ inspection.turn(2) * scale
        report = mesh.inspect(vertices, triangles)
        for f in report:
            for row in f.first, f.first if f.kind in OF_SIDES else f.second:
                nearest = MeshIndex(vertices, triangles[[row]]).nearest(f.point)
                assert nearest.distance <= 1e-12 * scale, f


def test_the_summary_puts_first_what_must_be_mended_and_shows_every_kind():
    report = mesh.inspect(*yard(), tol=0.125)
    assert isinstance(report, mesh.Report) and isinstance(report[0], mesh.Finding)
    summary, *lines = str(report).splitlines()
    assert [part.split()[-1] for part in summary.split(";")[0].split(": ")[1].split(", ")] == ORDER
    assert [*dict.fromkeys(line.split(":")[0].strip() for line in lines if ":" in line)] == ORDER
    assert summary.endswith("gaps over tol=0.125 do not count as cracks or z-fights")
    assert "gaps over tol=0 do not" in repr(mesh.inspect(*yard(), tol=0))
    assert str(mesh.inspect([], [])) == "no findings in 0 triangles"


def test_a_part_of_a_report_gives_what_to_select():
    one, other = crate((0, 1), (0, 1), (0, 1)), crate((1, 2), (1, 2), (0, 1))
    vertices, triangles = soup(one, other, tiles((0, 1), (0, 1), 1)[:1])
    report = mesh.inspect(vertices, triangles)
    fight, pinch = (report[report.kind == kind] for kind in ("z_fight", "non_manifold"))
    assert (fight.faulty_triangles().tolist(), fight.faulty_edges().shape) == ([10, 24], (0, 2))
    assert sorted(vertices[pinch.faulty_edges()[0]].tolist()) == [[1, 1, 0], [1, 1, 1]]
    on_the_edge = (vertices[triangles][..., :2] == 1).all(axis=2).sum(axis=1) == 2
    assert pinch.faulty_triangles().tolist() == np.flatnonzero(on_the_edge).tolist()
    assert report[:0].faulty_triangles().shape == (0,)


def test_the_default_tol_follows_the_size_but_stays_below_the_detail():
    vertices, triangles = soup(crate((0, 1), (0, 1), (0, 1)))
    assert mesh.inspect(vertices, triangles).tol == 2**-20
    assert mesh.inspect(vertices * 1024, triangles).tol == 2**-10
    assert mesh.inspect(vertices + 1e9, triangles).tol == 2**-8
    assert mesh.inspect([*vertices, (1e30, 0, 0)], triangles).tol == 2**-20
    vertices[0] = 1e30
    assert mesh.inspect(vertices, triangles).tol == 2**-8


def crate_and_prop(size=0.05):
    """Most of the triangles are those of a small prop in the air."""
    prop = crate(*[np.linspace(0, size, 12)] * 3) + np.array([0, 0, 3])
    return soup(crate((3, 4), (1, 2), (0, 1)), tiles((-10, 10), (-10, 10)), prop)


@pytest.mark.parametrize(
    ("prop", "offset", "later"), [(0.05, 1000, 0), (0.05, 3000, 0), (1, -1e4, 0), (1e-4, 0, 0.1)]
)
def test_a_dense_prop_leaves_the_default_tol_above_the_rounding(prop, offset, later):
    """`later` is a move in doubles, which hides that the coordinates were float32."""
    vertices, triangles = crate_and_prop(prop)
    for seed in range(6):
        moved = (vertices @ inspection.turn(seed) + offset).astype(np.float32).astype(float) + later
        report = mesh.inspect(moved, triangles)
        assert report.tol >= mesh.inspect(moved, triangles[:14]).tol / 2
        assert not (report[report.kind == "piercing"].first < 14).any()


@pytest.mark.parametrize("offset", [1e4, 1e6, 1e9])
def test_doubles_far_from_the_origin_keep_their_detail(offset):
    vertices, triangles = crate_and_prop()
    vertices[:36, 2] -= 1e-4
    assert "piercing" in mesh.inspect(vertices @ inspection.turn(0) + offset, triangles).kind
    whole = soup(crate((0, 1), (0, 1), (0, 1)), tiles((-9, 9), (-9, 9)))
    assert mesh.inspect(whole[0] + offset, whole[1]).tol <= 2**-8


@pytest.mark.parametrize(("rows", "far"), [([40], 1e5), ([40], -1e30), ([39, 40, 41], 1e30)])
def test_strays_leave_float32_its_detail(rows, far):
    vertices, triangles = crate_and_prop()
    vertices = (vertices @ inspection.turn(0)).astype(np.float32)
    vertices[rows] *= far
    assert mesh.inspect(vertices, triangles).tol <= 2**-16


def test_the_limit_counts_cracks_piercings_and_fights():
    report = mesh.inspect(*yard())
    count = np.isin(report.kind, ["crack", "piercing", "z_fight"]).sum()
    assert mesh.inspect(*yard(), max_pairs=count) == report
    with pytest.raises(ValueError, match=f"more than max_pairs={count - 1} "):
        mesh.inspect(*yard(), max_pairs=count - 1)


@pytest.mark.parametrize("is_loose", [False, True])
def test_slanted_slivers_and_hubs_take_work_in_proportion(is_loose):
    def work(count):
        vertices, triangles = cone(count)
        vertices = vertices * (1, 1, 10) @ inspection.turn(3)
        return counted_work(lambda: mesh.inspect(vertices, triangles[:: 1 + is_loose]))

    assert work(4000) < 20 * work(400)


def test_a_heap_of_equal_triangles_is_refused_early():
    with pytest.raises(ValueError, match="max_pairs=1000 "):
        mesh.inspect(np.eye(3), np.tile([0, 1, 2], (100_000, 1)), max_pairs=1000)
