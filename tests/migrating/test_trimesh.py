"""trimesh's table."""

import numpy as np
import pytest

from segfast import Containment, MeshIndex

from support.migration import Table, both_outcomes, crystal, near, rays


def library():
    pytest.importorskip("rtree")  # for trimesh's searches
    pytest.importorskip("scipy")
    return pytest.importorskip("trimesh")


TABLE = Table("trimesh", lambda: {"trimesh": library()})


def scene(rng):
    vertices, triangles = crystal(rng)
    origins, directions = rays(rng)
    names = {"tm": library().Trimesh(vertices, triangles), "solid": MeshIndex(vertices, triangles)}
    return names | {"origins": origins, "directions": 3 * directions, "points": origins / 2}


@TABLE.check("intersects_first")
def first(theirs, ours, rng):
    case = scene(rng)
    assert ours(**case).tolist() == theirs(**case).tolist()
    both_outcomes(ours(**case) == -1)


@TABLE.check("intersects_any")
def any_hit(theirs, ours, rng):
    case = scene(rng)
    assert ours(**case).tolist() == theirs(**case).tolist()
    both_outcomes(ours(**case))


@TABLE.check("intersects_id")
def all_hits(theirs, ours, rng):
    case = scene(rng) | {"far": 10}
    (triangles, ray_of), found = theirs(**case), ours(**case)
    assert [sorted(met) for met in found] == [sorted(triangles[ray_of == k]) for k in range(100)]
    firsts = case["tm"].ray.intersects_first(case["origins"], case["directions"])
    assert [next(iter(met), -1) for met in found] == firsts.tolist()
    assert set(map(len, found)) == {0, 1, 2}


@TABLE.check("closest_point")
def nearest(theirs, ours, rng):
    case = scene(rng)
    (points, distances, triangles), found = theirs(**case), ours(**case)
    assert (found.point, found.distance) == (near(points), near(distances))
    on_a_face = np.minimum(np.minimum(found.u, found.v), 1 - found.u - found.v) > 1e-6
    assert on_a_face.any() and (found.index == triangles)[on_a_face].all()  # edges are ties


@TABLE.check("tm.contains")
def contains(theirs, ours, rng):
    case = scene(rng)
    assert ours(**case).tolist() == theirs(**case).tolist()
    both_outcomes(ours(**case))
    solid = case["solid"]
    assert solid.contains(solid.vertices[0]) == Containment.BOUNDARY
    assert ours(solid=MeshIndex(solid.vertices, solid.triangles[1:]), points=[(0, 0, 0)]).all()


@pytest.mark.parametrize("name", TABLE.checks)
def test_row(name):
    TABLE.run(name)


def test_every_row_has_a_check():
    TABLE.assert_complete()
