"""Scenes as an artist makes them: each fault is found once, and what is sound is left alone."""

from collections import Counter
from importlib.util import find_spec

import numpy as np
import pytest

from segfast import mesh

from support.host import alone
from support.inspection import crate, quads, soup, tiles, turn
from support.mesh_tools import cone

UNIT = 0, 1
CUBE = crate(UNIT, UNIT, UNIT)  # 10 and 11 are its top
TOP, REST = CUBE[10:], CUBE[:10]
TOP_THE_OTHER_WAY = quads((1, 0, 1), (1, 1, 1), (0, 1, 1), (0, 0, 1))
FLOOR = tiles((-7, 9), (-9, 6))
GRID = tiles(range(-1, 3), range(-1, 3))
SLAB = crate((-7, 9), (-9, 6), (-1, 0))
A, B, C = TOP[0]
MIDDLE = (A + B) / 2
SPLIT = [(A, MIDDLE, C), (MIDDLE, B, C)], TOP[1], REST
SPIKE = (0.5, 0.25, 0.75), (0.5, 0.25, 2), (0.75, 0.25, 2)
DECAL = np.array([(0.5, 0.125, 1), (0.875, 0.125, 1), (0.875, 0.5, 1)])
BEAM = crate((-20, 20), (0, 0.125), UNIT)

SCENES = {
    "a cube": ([CUBE], {}),
    "a cube with loops": ([crate(range(4), range(3), range(3))], {}),
    "a cone": ([cone(100)[0][cone(100)[1]]], {}),
    "a cube in a cube": ([CUBE, CUBE * 3 - 1], {}),
    "a hole": ([REST], {"open_edge": 4}),
    "a flipped triangle": ([REST, TOP[0, ::-1], TOP[1]], {"flipped": 3}),
    "a flipped quad": ([REST, TOP[:, ::-1]], {"flipped": 4}),
    "a T-junction": (SPLIT, {"crack": 1}),
    "a triangle twice": ([CUBE, TOP[0]], {"z_fight": 1}),
    "a quad twice": ([CUBE, TOP], {"z_fight": 2}),
    "a quad twice, split two ways": ([CUBE, TOP_THE_OTHER_WAY], {"z_fight": 4}),
    "a cube twice": ([CUBE, CUBE], {"z_fight": 12}),
    "a lone triangle twice": ([TOP[0], TOP[0]], {"z_fight": 1, "open_edge": 3}),
    "a decal": ([CUBE, DECAL], {"z_fight": 1, "open_edge": 3}),
    "a decal that is lifted": ([CUBE, np.add(DECAL, (0, 0, 0.01))], {"open_edge": 3}),
    "a triangle through another": ([CUBE, SPIKE], {"piercing": 1, "open_edge": 3}),
    "a collapsed triangle": ([CUBE, (A, B, B)], {"degenerate": 1}),
    "a fin": ([CUBE, (A, B, (0, -1, 2))], {"non_manifold": 1, "open_edge": 2}),
    "a card with two sides": ([TOP, TOP[:, ::-1]], {}),
    "a card with two sides, split two ways": ([TOP, TOP_THE_OTHER_WAY[:, ::-1]], {}),
    "a cube with two sides": ([CUBE, CUBE[:, ::-1]], {}),
    "a crate on a floor": ([FLOOR, CUBE], {"open_edge": 4}),
    "a crate on a slab": ([SLAB, CUBE], {}),
    "a crate on a tile": ([GRID, CUBE], {"open_edge": 12}),
    "a crate on the corner tile": ([GRID, np.add(CUBE, (1, 1, 0))], {"open_edge": 12}),
    "two crates on tiles": ([GRID, CUBE, np.add(CUBE, (1, 0, 0))], {"open_edge": 12}),
    "a crate across tiles": ([GRID, np.add(CUBE, (0.5, 0, 0))], {"open_edge": 12}),
    "crates that share a face": ([CUBE, np.add(CUBE, (1, 0, 0))], {}),
    "crates that share half a face": ([CUBE, np.add(CUBE, (1, 0.5, 0))], {}),
    "crates that share an edge": ([CUBE, np.add(CUBE, (1, 1, 0))], {"non_manifold": 1}),
    "crates that share a corner": ([CUBE, CUBE + 1], {}),
    "a crate sunk to its loop": (
        [SLAB, crate((3, 4), (-4, -3), (-0.5, 0, 1))],
        {"piercing": 4},
    ),
    "a crate sunk to its loop, along the lines of tiles": (
        [tiles((-2, 0, 1, 3), (-2, 3)), crate(UNIT, (-1.5, -1.25), (-1, 0, 1))],
        {"piercing": 6, "open_edge": 8},  # two of its sides also cross the diagonal of a tile
    ),
    "a crate sunk to its loop, on the corners of a tile": (
        [GRID, crate(UNIT, UNIT, (-1, 0, 1))],
        {"non_manifold": 4, "open_edge": 12},
    ),
    "planks that cross": (
        [BEAM[10:], (np.add(BEAM[10:], (3, 0, 0)))[:, ::-1, [1, 0, 2]]],
        {"z_fight": 4, "open_edge": 8},
    ),
}


def kinds(*given, **options):
    return Counter(mesh.inspect(*given, **options).kind.tolist())


@pytest.mark.parametrize(("parts", "faults"), SCENES.values(), ids=SCENES)
def test_each_fault_is_found_once_however_the_scene_is_placed(parts, faults):
    vertices, triangles = soup(*parts)
    for tol in None, 0, 0.001:
        assert kinds(vertices, triangles, tol=tol) == faults
    places, corners = np.unique(vertices, axis=0, return_inverse=True)
    triangles = corners.reshape(-1, 3)
    for seed in range(4):
        turned = places @ turn(seed) + 10 * seed
        in_float32 = places.astype("f4") @ turn(seed).astype("f4") + np.float32(10 * seed)
        for moved in turned, in_float32, turned + 1e7:
            assert kinds(moved, triangles, tol=0.001) == faults
        for moved in turned, in_float32, turned * 1e-30:
            assert kinds(moved, triangles) == faults


def test_with_no_tolerance_a_turned_crate_does_pierce_its_floor():
    vertices, triangles = soup(FLOOR, CUBE)
    assert any(kinds(vertices @ turn(seed), triangles, tol=0)["piercing"] for seed in range(4))


@pytest.mark.parametrize("tol", [None, 0])
def test_a_triangle_without_area_is_its_only_fault(tol):
    for parts in [*SPLIT, (A, B, MIDDLE)], [CUBE, (A, B, MIDDLE)], [(A, B, MIDDLE)], [(A, A, A)]:
        assert kinds(*soup(*parts), tol=tol) == {"degenerate": 1}


def test_solids_may_share_a_face_whose_triangles_are_thinner_than_the_tolerance():
    rim = cone(64)[0][:64]
    after = np.roll(rim, -1, axis=0)
    mantle = np.stack([rim, after, np.broadcast_to((0, 0, 1), rim.shape)], axis=1)
    base = [(rim[0], b, a) for a, b in zip(rim[1:-1], rim[2:], strict=True)]
    other_base = [(rim[-1], a, b) for a, b in zip(rim[:-2], rim[1:-1], strict=True)]
    vertices, triangles = soup(mantle, base, mantle[:, ::-1] * (1, 1, -1), other_base)
    for tol in 0.001, 0.01, 0.05:
        assert not mesh.inspect(vertices.astype("f4") @ turn(1).astype("f4"), triangles, tol=tol)


def test_the_triangles_to_blame_are_named():
    for row in range(12):
        flipped = CUBE.copy()
        flipped[row] = flipped[row, ::-1]
        assert mesh.inspect(*soup(flipped)).faulty_triangles().tolist() == [row]
    assert mesh.inspect(*soup(np.add(CUBE, (1, 1, 0)), GRID)).first.min() >= len(CUBE)


def test_a_crack_has_its_side_vertex_and_width():
    vertices, triangles = soup(*SPLIT)
    vertices[(vertices == MIDDLE).all(axis=1), 2] += 2**-12
    assert kinds(vertices, triangles) == {"open_edge": 3}
    report = mesh.inspect(vertices, triangles, tol=0.001)
    assert [(f.point, f.t, f.distance) for f in report] == [((0.5, 0, 1 + 2**-12), 0.5, 2**-12)]
    assert sorted(vertices[report.faulty_edges()[0]].tolist()) == [A.tolist(), B.tolist()]
    stitched = mesh.stitch(vertices, triangles, tol=0.001).triangles
    assert not mesh.inspect(vertices, stitched, tol=0.001)


PRIMITIVES = [
    ("cube", {}, {}),
    ("uv_sphere", {}, {}),
    ("ico_sphere", {"subdivisions": 4}, {}),
    ("cylinder", {}, {}),
    ("cylinder", {"vertices": 500, "end_fill_type": "TRIFAN"}, {}),
    ("cone", {}, {}),
    ("torus", {}, {}),
    ("plane", {}, {"open_edge": 4}),
    ("grid", {}, {"open_edge": 40}),
    ("circle", {"fill_type": "NGON"}, {"open_edge": 32}),
    ("circle", {"fill_type": "TRIFAN"}, {"open_edge": 32}),
    # Each eye is a shell of its own, with a rim of 8, that passes through a socket with one of 13.
    ("monkey", {}, {"piercing": 98, "open_edge": 42}),
]


def inspect_primitives():
    import bpy
    from mathutils import Euler, Matrix

    placing = Matrix.LocRotScale((30, -20, 5), Euler((0.3, 0.7, 1.1)), (1, 2, 3))
    for name, options, faults in PRIMITIVES:
        getattr(bpy.ops.mesh, f"primitive_{name}_add")(**options)
        data = bpy.context.object.data
        triangles = [tuple(each.vertices) for each in data.loop_triangles]
        for matrix in Matrix(), placing:
            vertices = [matrix @ vertex.co for vertex in data.vertices]
            for tol in None, 0:
                assert kinds(vertices, triangles, tol=tol) == faults, (name, tol)


@pytest.mark.skipif(not find_spec("bpy"), reason="needs Blender's bpy module")
def test_the_primitives_of_blender_have_only_their_rims(run_python):
    run_python(*alone(inspect_primitives))
