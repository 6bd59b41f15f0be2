"""Embree's table, through embreex."""

import numpy as np
import pytest

from segfast import MeshIndex

from support.migration import Table, both_outcomes, crystal, near, rays


def library():
    scenes = pytest.importorskip("embreex.rtcore_scene")
    return vars(scenes) | vars(pytest.importorskip("embreex.mesh_construction"))


TABLE = Table("Embree", library)


def scene_of(rng, count=1):
    """Crystals in a row, each a mesh of its own for Embree."""
    scene, meshes = library()["EmbreeScene"](), [crystal(rng) for _ in range(count)]
    vertices = [(v + np.array([k, 0, 0])).astype("f4") for k, (v, _) in enumerate(meshes)]
    for points, (_, triangles) in zip(vertices, meshes, strict=True):
        library()["TriangleMesh"](scene, points, triangles.astype("i4"))
    solid = MeshIndex.from_meshes(zip(vertices, [t for _, t in meshes], strict=True))
    origins, directions = np.array(rays(rng), "f4")
    names = {"scene": scene, "solid": solid}
    return names | {"origins": origins, "directions": 2 * directions}


@TABLE.check("TriangleMesh")
def building(theirs, ours, rng):
    scene, (vertices, triangles) = library()["EmbreeScene"](), crystal(rng)
    theirs(scene=scene, vertices=vertices.astype("f4"), triangles=triangles.astype("i4"))
    solid, cast = ours(vertices=vertices, triangles=triangles), np.array(rays(rng), "f4")
    assert solid.vertices.tolist() == vertices.tolist()
    assert solid.raycast_many(*cast).index.tolist() == scene.run(*cast).tolist()


@TABLE.check("output=1)`")
def raycast(theirs, ours, rng):
    case = scene_of(rng)
    found, hits = theirs(**case), ours(**case)
    assert hits.index.tolist() == found["primID"].tolist()
    assert hits.t[hits.hit] == near(found["tfar"][hits.hit], 1e-5)
    both_outcomes(hits.hit)
    solid = case["solid"]
    corners = solid.vertices[solid.triangles]
    seams = np.concatenate([solid.vertices, (corners[:, 0] + corners[:, 1]) / 2])
    assert ours(solid=solid, origins=(0, 0, 0), directions=seams).hit.all()


@TABLE.check("geomID")
def mesh_numbers(theirs, ours, rng):
    case = scene_of(rng, 3)
    assert ours(**case).tolist() == theirs(**case).tolist()
    assert set(ours(**case)) == {-1, 0, 1, 2}


@TABLE.check("OCCLUDED")
def line_of_sight(theirs, ours, rng):
    case = scene_of(rng)
    a, b = rng.uniform(-1.5, 1.5, (2, 100, 3)).astype("f4")
    case |= {"a": a, "b": b, "ones": np.ones(100, "f4")}
    assert ours(**case).tolist() == theirs(**case).tolist()
    both_outcomes(ours(**case))
    assert ours(solid=case["solid"], a=(0, 0, 0), b=case["solid"].vertices).all()


@pytest.mark.parametrize("name", TABLE.checks)
def test_row(name):
    TABLE.run(name)


def test_every_row_has_a_check():
    TABLE.assert_complete()
