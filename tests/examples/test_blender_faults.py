"""The extension's selections: the faults of a mesh, and its overlapping UVs."""

import numpy as np
import pytest

from support.blender import CORNERS, SIDES, add_box, add_mesh, add_object, choose, in_blender


def selected(item):
    """The selected faces, and the selected edges, once Blender has left Edit Mode."""
    import bpy

    assert item.mode == "EDIT"
    bpy.ops.object.mode_set(mode="OBJECT")
    faces = [face.index for face in item.data.polygons if face.select]
    return faces, sorted(edge.key for edge in item.data.edges if edge.select)


def faults(item, **options):
    import bpy

    choose(item)
    bpy.ops.mesh.segfast_select_faults(**options)
    return selected(item)


@in_blender
def test_blenders_primitives_have_no_faults_but_their_rims():
    import bpy

    for name in "cube", "uv_sphere", "ico_sphere", "cylinder", "cone", "torus":
        getattr(bpy.ops.mesh, f"primitive_{name}_add")(rotation=(1, 2, 3))
        assert faults(bpy.context.object) == ([], []), name
        bpy.ops.object.transform_apply()
        assert faults(bpy.context.object) == ([], []), name
    bpy.ops.mesh.primitive_grid_add()
    faces, edges = faults(bpy.context.object)
    assert (faces, len(edges)) == ([], 40)
    assert faults(add_mesh()) == faults(add_mesh([(0, 0, 0)])) == ([], [])


@in_blender
def test_each_planted_fault_is_selected():
    placing = {"location": (10, 20, 3), "rotation_euler": (0.1, 0, 0.5), "scale": (-0.1, 0.3, 0.2)}

    def planted(kind, vertices, faces):
        item = add_mesh([*CORNERS, *vertices], faces, **placing)
        item.modifiers.new("Mirror", "MIRROR")
        return faults(item, kinds={kind})

    assert planted("flipped", [], [*SIDES[:5], SIDES[5][::-1]])[0] == [5]
    assert planted("open_edge", [], SIDES[:5]) == ([], [(1, 3), (1, 5), (3, 7), (5, 7)])
    assert planted("non_manifold", [(3, 3, 0)], [*SIDES, (6, 7, 8)]) == ([], [(6, 7)])
    for kind, corners, faces in [
        ("z_fight", [(0, 0, 1), (0.5, 0, 1), (0, 0.5, 1)], [5, 6]),
        ("piercing", [(0, 0, 0), (0.5, 0, 2), (0, 0.3, 2)], [5, 6]),
        ("degenerate", [(0, 0, 3), (0, 0, 4), (0, 0, 6)], [6]),
    ]:
        assert planted(kind, corners, [*SIDES, (8, 9, 10)])[0] == faces
        assert planted("flipped", corners, [*SIDES, (8, 9, 10)]) == ([], [])


@in_blender
def test_the_tolerance_is_in_world_units():
    """Two quads lie beside a pentagon, and their vertex 6 is 0.005 from its edge."""
    plan = [(1, 0), (2, 0), (2, 2), (1, 2), (3, 0), (3, 1), (2.005, 1), (3, 2), (0, 1)]
    faces = [(0, 1, 2, 3, 8), (1, 4, 5, 6), (6, 5, 7, 2)]
    tiles = add_mesh([(x, y, 0) for x, y in plan], faces)
    assert faults(tiles, kinds={"crack"}, tolerance=0.001) == ([], [])
    tiles.parent = add_object(scale=(-0.1, 1, 1))
    assert faults(tiles, kinds={"crack"}, tolerance=0.001) == ([], [(1, 2)])


@in_blender
def test_edits_that_are_under_way_count_in_every_mesh():
    import bmesh
    import bpy

    one, two = add_box(), add_box()
    choose(one, two, add_object(two.data), add_object())
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    for item, number in (one, 9), (two, 20):
        face = list(bmesh.from_edit_mesh(item.data).faces)[number]
        face.normal_flip()
        face.hide_set(True)
    bpy.ops.mesh.segfast_select_faults()
    assert selected(one)[0] == [9]
    assert [face.index for face in two.data.polygons if face.select and not face.hide] == [20]
    choose(add_object())
    with pytest.raises(RuntimeError, match="Make a mesh the active object"):
        bpy.ops.mesh.segfast_select_faults()


def add_unwrapped(*polygons):
    """Faces that lie apart in space, and have these UVs."""
    vertices = [(x, y, z) for z, polygon in enumerate(polygons) for x, y in polygon]
    starts = np.cumsum([0, *map(len, polygons)]).tolist()
    item = add_mesh(vertices, list(map(range, starts[:-1], starts[1:])))
    item.data.uv_layers.new().uv.foreach_set("vector", np.float32(vertices)[:, :2].ravel())
    return item


def square(x, y, side=1):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]


@in_blender
def test_uvs_overlap_only_where_they_share_an_area():
    import bpy

    select = bpy.ops.mesh.segfast_select_overlapping_uvs
    notched = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]
    apart = notched, square(1, 1), square(2, 0.5), square(9, 9, 0), square(9, 9, 0)
    item = add_unwrapped(*apart, square(4, 0), square(4, 0)[::-1], square(6, 0), square(6.5, 0.5))
    for mode in "OBJECT", "EDIT":
        choose(item, add_box(), add_mesh())
        bpy.ops.object.mode_set(mode=mode)
        select()
        assert selected(item)[0] == [5, 6, 7, 8]

    choose(item, add_unwrapped(square(0.1, 1.5, 0.1)))
    select()
    assert selected(item)[0] == [0, 5, 6, 7, 8]

    tiled = add_unwrapped(*[square(0, 0)] * 2000)
    choose(tiled)
    select()
    assert len(selected(tiled)[0]) == 2000

    bpy.ops.mesh.primitive_uv_sphere_add()
    select()
    assert selected(bpy.context.object) == ([], [])

    choose(add_box())
    with pytest.raises(RuntimeError, match="has faces with UVs"):
        select()
    assert bpy.context.mode == "OBJECT"
