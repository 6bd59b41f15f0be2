"""The tables of mathutils and BVHTree, run in a process of their own, which Blender takes over."""

import math
from functools import partial
from importlib.util import find_spec

import numpy as np
import pytest

from segfast import MeshIndex

from support.host import alone
from support.migration import Table, both_outcomes, crystal, near, rays, samples

close = partial(near, tolerance=1e-3)  # Blender has single precision


def library():
    import bpy  # noqa: F401  (mathutils exists only once this is loaded)
    from mathutils import Vector, bvhtree, geometry

    return vars(geometry) | {"BVHTree": bvhtree.BVHTree, "Vector": Vector}


GEOMETRY, TREE = Table("Blender", library), Table("BVHTree", library)


def vectors(rng, names, dim=3):
    return samples(rng, names, dim, make=library()["Vector"])


@GEOMETRY.check("intersect_line_line_2d")
def segments(theirs, ours, rng):
    cases = vectors(rng, "a b c d", 2)
    for case in cases:
        point = theirs(**case)
        assert ours(**case) is None if point is None else ours(**case) == close(point)
    both_outcomes(ours(**case) for case in cases)
    gap = {"a": (0, 0), "b": (1, 0), "c": (0.5, 1e-7), "d": (0.5, 1)}
    assert theirs(**gap) is not None and ours(**gap) is None
    overlap = {"a": (0, 0), "b": (2, 0), "c": (1, 0), "d": (3, 0)}
    assert theirs(**overlap) is None and ours(**overlap) == (1, 0)
    apart = {"a": (0, 0, 0), "b": (2, 2, 0), "c": (0, 2, 5), "d": (2, 0, 5)}
    assert theirs(**apart)[:] == (1, 1)
    with pytest.raises(ValueError, match="3D"):
        ours(**apart)


@GEOMETRY.check("intersect_line_line(")
def lines(theirs, ours, rng):
    for case in vectors(rng, "a b c d"):
        assert [ours(**case).point_a, ours(**case).point_b] == close(theirs(**case))
    parallel = {"a": (0, 0, 0), "b": (1, 0, 0), "c": (0, 2, 0), "d": (1, 2, 0)}
    assert theirs(**parallel) is None and ours(**parallel).distance == 2
    assert theirs(**parallel | {"b": (0, 0, 0)}) is None
    with pytest.raises(ValueError, match="equal"):
        ours(**parallel | {"b": (0, 0, 0)})


@GEOMETRY.check("intersect_point_line(")
def point_to_line(theirs, ours, rng):
    for case in vectors(rng, "p a b"):
        (point, t), found = theirs(**case), ours(**case)
        assert [*found.point, found.t] == close([*point, t])
    with pytest.raises(ValueError, match="equal"):
        ours(**case | {"b": case["a"]})


@GEOMETRY.check("intersect_point_line_segment")
def point_to_segment(theirs, ours, rng):
    cases = vectors(rng, "p a b")
    for case in *cases, cases[0] | {"b": cases[0]["a"]}:
        (point, distance), found = theirs(**case), ours(**case)
        assert [*found.point, found.distance] == close([*point, distance])


@GEOMETRY.check("intersect_line_plane")
def plane(theirs, ours, rng):
    cases = vectors(rng, "a b co no")
    for case in cases:
        hit = ours(**case) or ours(**case | {"a": case["b"], "b": case["a"]})
        assert hit.point == pytest.approx(theirs(**case)[:], rel=1e-3, abs=1e-3)
    both_outcomes(ours(**case) for case in cases)
    within = {"a": (0, 0, 0), "b": (1, 0, 0), "co": (0, 0, 0), "no": (0, 0, 1)}
    assert theirs(**within) is None and ours(**within).t == 0
    assert theirs(**within | {"b": (0, 0, 0)}) is None
    with pytest.raises(ValueError, match="must differ"):
        ours(**within | {"b": (0, 0, 0)})


@GEOMETRY.check("intersect_line_sphere")
def sphere(theirs, ours, rng):
    cases = [{k: p.to_3d() for k, p in case.items()} for case in vectors(rng, "a b co", 2)]
    for case in cases:
        a, b, span = case["a"], case["b"], ours(r=0.5, **case) or (0, 1)
        for points in theirs(r=0.5, **case):
            for point, t in zip(points, span[::-1], strict=True):
                assert t in (0, 1) if point is None else a.lerp(b, t).xy[:] == close(point.xy)
    both_outcomes(ours(r=0.5, **case) for case in cases)
    inside = {"a": (0, 0, 0), "b": (1, 0, 0), "co": (0, 0, 0), "r": 2}
    assert theirs(**inside) == [(None, None)] * 2 and ours(**inside) == (0, 1)
    assert ours(**inside | {"a": (5, 0, 0), "b": (5, 0, 0)}) is None


@GEOMETRY.check("intersect_ray_tri")
def triangle(theirs, ours, rng):
    cases = vectors(rng, "a b c ray orig")
    for case in cases:
        case["ray"] = (case["a"] + case["b"] + case["c"] + case["ray"]) / 3 - case["orig"]
        point, hit = theirs(**case), ours(**case)
        assert hit is None if point is None else hit.point == close(point)
    both_outcomes(ours(**case) for case in cases)


@GEOMETRY.check("delaunay_2d_cdt")
def noding(theirs, ours, rng):
    walls = rng.uniform(-1, 1, (10, 2, 2)).astype("f4")
    edges = np.arange(20).reshape(10, 2).tolist()
    cut = theirs(vertices=walls.reshape(20, 2).tolist(), edges=edges, epsilon=1e-6)
    points, edges, sources = np.array(cut[0]), cut[1], cut[4]
    expected = [
        (s, *points[list(e)].mean(0)) for e, of in zip(edges, sources, strict=True) for s in of
    ]
    pieces = ours(segments=walls, epsilon=1e-6)
    found = np.c_[pieces.source, pieces.segments.mean(axis=1)].tolist()
    assert len(found) > 10 and sorted(found) == close(sorted(expected))


@GEOMETRY.check("camera_fit_coords")
def fitting(theirs, ours, rng):
    import bpy

    render, eye = bpy.context.scene.render, bpy.data.objects["Camera"]
    render.resolution_x = render.resolution_y = 500
    eye.rotation_euler, eye.data.sensor_fit = (math.pi / 2, 0, 0), "VERTICAL"  # along +y
    points = rng.uniform(-1, 1, (20, 3)) * (3, 1, 1)  # so they touch the left and the right
    shot, view = ours(points=points, direction=(0, 1, 0), fov=eye.data.angle_y)

    def fit(kind):
        eye.data.type = kind
        graph = bpy.context.evaluated_depsgraph_get()
        return theirs(camera_object=eye, depsgraph=graph, coords=points.ravel().tolist())

    assert shot.position[:2] == close(fit("PERSP")[0].xy)
    position, scale = fit("ORTHO")
    assert [*view.center[::2], view.height] == close([*position.xz, scale])


def scene(rng):
    vertices, triangles = crystal(rng)
    tree = library()["BVHTree"].FromPolygons(vertices.tolist(), triangles.tolist())
    return {"tree": tree, "solid": MeshIndex(vertices, triangles)}


@TREE.check("FromPolygons")
def building(theirs, ours, rng):
    vertices, triangles = (array.tolist() for array in crystal(rng))
    tree = theirs(vertices=vertices, polygons=triangles)
    solid = ours(vertices=vertices, triangles=triangles)
    for direction in rays(rng)[1]:
        assert solid.raycast((0, 0, 0), direction).index == tree.ray_cast((0, 0, 0), direction)[2]
    theirs(vertices=vertices, polygons=[(0, 1, 3, 4)])
    with pytest.raises(ValueError, match="4 corners"):
        ours(vertices=vertices, triangles=[(0, 1, 3, 4)])


@TREE.check("ray_cast")
def raycast(theirs, ours, rng):
    names, hits = scene(rng) | {"distance": 1.5}, []
    for origin, direction in zip(*rays(rng), strict=True):
        point, normal, index, distance = found = theirs(
            origin=origin, direction=3 * direction, **names
        )
        hits.append(hit := ours(origin=origin, direction=direction, **names))
        if hit is None:
            assert found == (None,) * 4
        else:
            facing = normal * -math.copysign(1, normal.dot(direction))
            assert [hit.index, hit.t, *hit.point, *hit.normal] == close(
                [index, distance, *point, *facing]
            )
    both_outcomes(hits)


@TREE.check("find_nearest")
def nearest(theirs, ours, rng):
    names = scene(rng) | {"distance": 0.2}
    cases = [names | p for p in vectors(rng, "p")]
    for case in cases:
        (point, _, _, distance), found = theirs(**case), ours(**case)
        assert (point is None) == (found is None)
        if found:
            assert [*found.point, found.distance] == close([*point, distance])
    both_outcomes(ours(**case) for case in cases)


@TREE.check("find_nearest_range")
def within(theirs, ours, rng):
    names = scene(rng) | {"distance": 0.4}
    cases = [names | p for p in vectors(rng, "p")]
    for case in cases:
        assert sorted(ours(**case).index) == sorted(found[2] for found in theirs(**case))
    both_outcomes(len(ours(**case)) for case in cases)


def run_all():
    for table in GEOMETRY, TREE:
        for name in table.checks:
            table.run(name)


@pytest.mark.skipif(not find_spec("bpy"), reason="needs Blender's bpy module")
def test_rows(run_python):
    run_python(*alone(run_all))


def test_every_row_has_a_check():
    GEOMETRY.assert_complete()
    TREE.assert_complete()
