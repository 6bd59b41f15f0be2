"""The mesh example, run in real Blender where its `bpy` module is installed."""

import itertools
import runpy
from importlib.util import find_spec

import numpy as np
import pytest

from support.host import alone
from support.manual import ROOT

pytestmark = pytest.mark.skipif(not find_spec("bpy"), reason="needs Blender's bpy module")

# Two quads beside a long one, so that vertex 6 is inside its edge, and a flap whose 9 doubles 0.
# Before the object's scale, 6 is further from that edge than the tolerance.
CORNERS = [(1, 0, 0), (2, 0, 0), (2, 2, 0), (1, 2, 0), (3, 0, 0), (3, 1, 0), (2.005, 1, 0)]
CORNERS += [(3, 2, 0), (0.5, -1, 1), (1, 0, 0), (1.5, -1, 1)]
FACES = [(0, 1, 2, 3), (1, 4, 5, 6), (6, 5, 7, 2), (8, 9, 10)]


def run_example():
    import bpy

    runpy.run_path(str(ROOT / "examples" / "blender_mesh.py"), run_name="__main__")
    bpy.context.view_layer.update()


def add_tiles():
    import bpy

    bpy.data.objects.remove(bpy.data.objects["Cube"])
    mesh = bpy.data.meshes.new("Tiles")
    mesh.from_pydata(CORNERS, [], FACES)
    tiles = bpy.data.objects.new("Tiles", mesh)
    tiles.location, tiles.rotation_euler, tiles.scale = (10, 20, 3), (0.1, 0, 0.5), (0.1, 0.3, 0.2)
    bpy.context.collection.objects.link(tiles)
    bpy.context.view_layer.objects.active = tiles
    return tiles


def selected(mesh):
    return [vertex.index for vertex in mesh.vertices if vertex.select]


def select_faults():
    import bpy

    tiles = add_tiles()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    run_example()
    for mode in "EDIT", "OBJECT":  # the selection must last into Edit Mode
        bpy.ops.object.mode_set(mode=mode)
    assert selected(tiles.data) == [0, 6, 9]
    tiles.modifiers.new("Mirror", "MIRROR")
    run_example()
    assert selected(bpy.data.objects["Tiles checked"].data) == [0, 6, 9, 11, 17, 20]


def test_selects_t_junctions_and_doubles(run_python):
    output = run_python(*alone(select_faults))
    assert "T-junctions: 1, doubles: 1" in output
    assert "T-junctions: 2, doubles: 2" in output


def frame_with_every_lens():
    import bpy
    from bpy_extras.object_utils import world_to_camera_view

    tiles, scene = add_tiles(), bpy.context.scene
    camera, render = scene.camera, scene.render
    for size, pixel, fit, shift in itertools.product(
        [(640, 360), (360, 640)], [1, 2], ["AUTO", "HORIZONTAL", "VERTICAL"], [(0, 0), (0.2, -0.1)]
    ):
        (render.resolution_x, render.resolution_y), render.pixel_aspect_x = size, pixel
        camera.data.sensor_fit, (camera.data.shift_x, camera.data.shift_y) = fit, shift
        run_example()
        world = [tiles.matrix_world @ vertex.co for vertex in tiles.data.vertices]
        picture = np.array([world_to_camera_view(scene, camera, p) for p in world])
        low, high, case = picture.min(axis=0), picture.max(axis=0), (size, pixel, fit, shift)
        assert abs((high - low)[:2].max() - 0.9) < 1e-4, case
        assert abs((high + low)[:2] - 1).max() < 1e-4, case
        assert camera.data.clip_start < low[2] < high[2] < camera.data.clip_end, case


def test_frames_with_every_lens(run_python):
    assert run_python(*alone(frame_with_every_lens)).count("the best view sees") == 24


def look_past_an_instance():
    import bpy
    from mathutils import Vector

    scene, cube = bpy.context.scene, bpy.data.objects["Cube"]
    run_example()
    blocked = scene.camera.location.copy()

    props = bpy.data.collections.new("Props")
    props.objects.link(bpy.data.objects.new("Crate", cube.data))
    instance = bpy.data.objects.new("Instance", None)
    instance.instance_type, instance.instance_collection = "COLLECTION", props
    instance.location = blocked / 2
    scene.collection.objects.link(instance)
    run_example()

    depsgraph = bpy.context.evaluated_depsgraph_get()
    for eye, expected in (blocked, "Crate"), (scene.camera.location, "Cube"):
        assert scene.ray_cast(depsgraph, eye, -Vector(eye))[4].name == expected


def test_looks_past_an_instance(run_python):
    assert run_python(*alone(look_past_an_instance)).count("the best view sees") == 2
