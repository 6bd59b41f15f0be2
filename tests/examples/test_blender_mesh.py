"""The mesh example, run in real Blender where its `bpy` module is installed."""

import itertools
import random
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


def add_collection(parent=None):
    import bpy

    collection = bpy.data.collections.new("Group")
    if parent:
        parent.children.link(collection)
    return collection


def add_object(collection, data=None, instanced=None):
    import bpy

    item = bpy.data.objects.new("Item", data)
    if instanced:
        item.instance_type, item.instance_collection = "COLLECTION", instanced
    collection.objects.link(item)
    return item


def switches():
    import bpy

    layer = bpy.context.view_layer
    return (
        [(x.hide_viewport, x.show_instancer_for_viewport) for x in bpy.data.objects],
        [modifier.show_viewport for x in bpy.data.objects for modifier in x.modifiers],
        [collection.hide_viewport for collection in bpy.data.collections],
        {x.name: (x.select_get(), x.hide_get(), x.visible_get()) for x in layer.objects},
        layer.objects.active,
    )


def ignore_a_trigger_volume():
    import bpy

    scene, cube = bpy.context.scene, bpy.data.objects["Cube"]
    run_example()
    unhindered = scene.camera.location.copy()
    volume = add_object(scene.collection, cube.data)
    volume.scale = 1.5, 1.5, 1.5
    with pytest.raises(ValueError, match="obstacles hide all the points"):
        run_example()
    volume.hide_render = True
    run_example()
    assert scene.camera.location == unhindered


def test_a_volume_that_is_hidden_from_the_render_blocks_nothing(run_python):
    first, last = (x for x in run_python(*alone(ignore_a_trigger_volume)).split("\n") if "%" in x)
    assert first == last


def index_what_is_rendered():
    """Blender is the judge: a render engine is handed just what the render shows."""
    import bpy

    example = runpy.run_path(str(ROOT / "examples" / "blender_mesh.py"))
    scene, layer, cube = bpy.context.scene, bpy.context.view_layer, bpy.data.objects["Cube"]
    rendered, counts = [], set()

    class Witness(bpy.types.RenderEngine):
        bl_idname = bl_label = "WITNESS"

        def render(self, depsgraph):
            rendered[:] = [
                corner
                for x in depsgraph.object_instances
                if x.object.type == "MESH" and x.show_self
                for corner in example["world_vertices"](x.object.data, x.matrix_world).tolist()
            ]

    bpy.utils.register_class(Witness)
    scene.render.engine, scene.render.resolution_percentage = "WITNESS", 1

    outer, prefab, part = add_collection(scene.collection), add_collection(), add_collection()
    inner, within = add_collection(outer), add_collection(prefab)
    items = [add_object(c, cube.data) for c in (outer, inner, inner, inner, prefab, within, part)]
    scene.collection.objects.link(items[1])  # an object may be in two collections
    items[2].instance_type, items[3].parent = "FACES", items[2]
    modifier = items[0].modifiers.new("Array", "ARRAY")
    items += [add_object(c, instanced=part) for c in (prefab, within, inner)]
    items += [add_object(c, instanced=prefab) for c in (outer, scene.collection)]
    items.append(add_object(inner, bpy.data.curves.new("Sign", "FONT")))
    items[-1].data.body = "I"
    for k, item in enumerate(items):
        item.location = 3 * k, k * k, 0
    top = layer.layer_collection.children[outer.name]
    branches = [top, top.children[0]]

    rng = random.Random(0)
    for _ in range(60):
        for owner in *items, outer, inner, prefab, within, part:
            owner.hide_render, owner.hide_viewport = rng.random() < 0.2, rng.random() < 0.2
        for branch in branches:
            branch.exclude, branch.hide_viewport = rng.random() < 0.15, rng.random() < 0.2
        items[2].show_instancer_for_render = rng.random() < 0.5
        modifier.show_render, modifier.show_viewport = rng.random() < 0.5, rng.random() < 0.5
        layer.update()
        for item in list(layer.objects):
            item.hide_set(rng.random() < 0.2)
            item.select_set(rng.random() < 0.5)
        layer.update()
        before, index = switches(), example["index_scene"]()
        layer.update()
        assert switches() == before
        bpy.ops.render.render()
        assert sorted(index.vertices.tolist()) == sorted(rendered)
        counts.add(len(rendered))
    assert len(counts) > 10


def test_the_obstacles_are_what_a_render_shows(run_python):
    run_python(*alone(index_what_is_rendered))


def skip_what_only_casts_shadows():
    import bpy

    index_scene = runpy.run_path(str(ROOT / "examples" / "blender_mesh.py"))["index_scene"]
    scene, data = bpy.context.scene, bpy.data.objects["Cube"].data
    group, prefab = add_collection(scene.collection), add_collection()
    plain, part = add_object(group, data), add_object(prefab, data)
    instancer = add_object(group, instanced=prefab)
    assert len(index_scene()) == 3 * 12
    for item in plain, part, instancer:
        item.visible_camera = False
        assert len(index_scene()) == 2 * 12
        item.visible_camera = True
    bpy.context.view_layer.layer_collection.children[group.name].indirect_only = True
    assert len(index_scene()) == 12


def test_what_camera_rays_pass_through_is_no_obstacle(run_python):
    run_python(*alone(skip_what_only_casts_shadows))
