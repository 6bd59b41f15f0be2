"""The extension's cameras, and the scene that they see."""

import itertools
import random

import numpy as np
import pytest

from segfast import MeshIndex

from support.blender import (
    add_box,
    add_collection,
    add_object,
    choose,
    in_blender,
    scatter,
    world_points,
)


def index_scene():
    import bpy
    from segfast_tools.scene import rendered_parts

    return MeshIndex.from_meshes(part for _, part in rendered_parts(bpy.context))


def camera_position():
    import bpy

    bpy.context.view_layer.update()
    return tuple(bpy.context.scene.camera.matrix_world.translation)


def add_boom():
    """A pivot on a character's head, and a camera 8 behind it along +y."""
    import bpy

    character = add_box(location=(0, 0, 1), scale=(0.25, 0.5, 1))
    pivot = add_object(parent=character, location=(0, 0, 0.5), rotation_euler=(0, 0, np.pi))
    camera = bpy.context.scene.camera
    camera.parent, camera.location = pivot, (0, -16, 0)
    return character, pivot, camera


@in_blender
def test_a_boom_stops_short_of_a_wall_and_goes_out_again():
    import bpy

    _, _, camera = add_boom()
    clear, rest = bpy.ops.object.segfast_clear_boom, camera_position()
    prefab = add_collection()
    add_box(prefab, scale=(-4, 1, 4))
    wall = add_object(instanced=prefab, location=(0, 6, 0))
    for _ in range(2):
        clear()
        assert camera_position() == pytest.approx((0, 4.75, 1.5), abs=1e-4)
    camera.data.clip_start = 1
    clear()
    assert camera_position()[1] < 4 - 0.05  # the near plane's corners are further than its middle
    camera.data.clip_start = 0.1

    wall.location.x = 4.15  # a ray would miss it
    clear()
    assert camera_position()[1] == pytest.approx(5 - 0.2, abs=1e-4)
    wall.hide_render = True
    clear()
    assert camera_position() == rest


@in_blender
def test_a_boom_from_a_target_on_the_floor():
    import bpy

    camera, clear = bpy.context.scene.camera, bpy.ops.object.segfast_clear_boom
    with pytest.raises(RuntimeError, match="Parent the camera"):
        clear()
    bpy.ops.mesh.primitive_plane_add(size=40)
    bpy.context.object.data.flip_normals()
    scatter(add_box(add_collection(), scale=(9, 1, 9)), [(0, 6, 0)])
    camera.location = 0, 10, 5
    camera.constraints.new("TRACK_TO").target = add_object()
    clear()
    assert camera_position() == pytest.approx((0, 4.75, 2.5), abs=0.01)
    camera.data.type = "ORTHO"
    with pytest.raises(RuntimeError, match="perspective camera"):
        clear()


@in_blender
def test_a_body_round_the_pivot_is_no_wall_but_a_level_under_the_same_root_is():
    import bpy

    def reach(**options):
        bpy.ops.object.segfast_clear_boom(**options)
        return round(camera_position()[1], 3)

    root, camera = add_object(), bpy.context.scene.camera
    pivot = add_object(parent=root, location=(0, 0, 1))
    camera.location = 0, 8, 1
    camera.constraints.new("TRACK_TO").target = pivot
    assert reach() == 8
    body = add_box(location=(0, 0, 1), scale=(0.4, 0.4, 0.9))
    assert reach() == 8
    body.parent = root
    pack = add_box(parent=root, location=(0, 0.6, 1), scale=(0.2, 0.2, 0.2))
    assert reach() == 8
    pack.parent = None
    assert reach() < 0.4
    pack.hide_render = True
    for scale, turn, z in ((0.9, 2.3, 0.7), 0.8, 1), ((0.3, 0.3, 0.1), 0, 1.1):  # a car, and feet
        body.scale, body.rotation_euler.z, body.location.z = scale, turn, z
        assert reach() == 8

    level = add_box(parent=root)
    for y, scale, expected in [
        (3, (0.5, 0.5, 1.5), 2.25),  # a pillar
        (0, (5, 5, 1.5), 4.75),  # a room round the pivot
        (0, (5, 8.1, 1.5), 7.85),  # and round the camera too
        (0, (0.6, 6, 1.5), 5.75),  # a corridor
    ]:
        level.location, level.scale = (0, y, 1), scale
        assert reach() == expected
    assert reach(room=4) == 8


@in_blender
def test_a_baked_boom_is_clear_in_every_frame():
    import bpy

    (_, pivot, camera), scene = add_boom(), bpy.context.scene
    door = add_box(scale=(2, 0.5, 4))
    for frame, x in (1, -9), (12, 9):
        door.location, pivot.rotation_euler.z = (x, 5, 0), np.pi + x / 90
        door.keyframe_insert("location", frame=frame)
        pivot.keyframe_insert("rotation_euler", frame=frame)
    scene.frame_end, scene.frame_current, baked = 12, 3, []
    for _ in range(2):
        bpy.ops.object.segfast_clear_boom(bake=True)
        assert scene.frame_current == 3
        for frame in [*range(1, 13), 3]:
            scene.frame_set(frame)
            baked.append(camera_position())
            assert not door.closest_point_on_mesh(
                door.matrix_world.inverted() @ camera.matrix_world.translation, distance=0.06
            )[0]
            assert (baked[-1][1] < 4.5) == (abs(door.location.x - baked[-1][0]) < 2.25)
    assert baked[:13] == baked[13:] and {y < 4.5 for _, y, _ in baked} == {True, False}


@in_blender
def test_frames_with_every_lens():
    import bpy
    from bpy_extras.object_utils import world_to_camera_view

    scene = bpy.context.scene
    root = add_object(location=(10, 20, 3), rotation_euler=(0.1, 0, 0.5), scale=(-1, 3, 2))
    box, camera, render = add_box(parent=root), scene.camera, scene.render
    choose(root)
    for size, pixel, fit, shift in itertools.product(
        [(640, 360), (360, 640)], [1, 2], ["AUTO", "HORIZONTAL", "VERTICAL"], [(0, 0), (0.2, -0.1)]
    ):
        (render.resolution_x, render.resolution_y), render.pixel_aspect_x = size, pixel
        camera.data.sensor_fit, (camera.data.shift_x, camera.data.shift_y) = fit, shift
        bpy.ops.object.segfast_frame_best_view()
        picture = np.array([world_to_camera_view(scene, camera, p) for p in world_points(box)])
        low, high, case = picture.min(axis=0), picture.max(axis=0), (size, pixel, fit, shift)
        assert abs((high - low)[:2].max() - 0.9) < 1e-4, case
        assert abs((high + low)[:2] - 1).max() < 1e-4, case
        assert camera.data.clip_start < low[2] < high[2] < camera.data.clip_end, case


@in_blender
def test_framing_looks_past_an_instance_and_through_a_trigger_volume():
    import bpy

    cube, frame = add_box(), bpy.ops.object.segfast_frame_best_view
    with pytest.raises(RuntimeError, match="Select the objects to frame"):
        frame()
    choose(cube)
    frame()
    first = camera_position()
    volume = add_box(scale=(1.5, 1.5, 1.5))
    with pytest.raises(RuntimeError, match="obstacles hide all the points"):
        frame()
    volume.hide_render = volume.hide_viewport = True
    frame()
    assert camera_position() == first

    prefab = add_collection()
    crate = add_box(prefab)
    add_object(instanced=prefab, location=np.divide(first, 2))
    frame()
    depsgraph = bpy.context.evaluated_depsgraph_get()
    for eye, expected in (first, crate), (camera_position(), cube):
        assert bpy.context.scene.ray_cast(depsgraph, eye, np.negative(eye))[4] == expected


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


@in_blender
def test_the_obstacles_are_what_a_render_shows():
    """Blender is the judge: a render engine is handed just what the render shows."""
    import bpy

    scene, layer, cube = bpy.context.scene, bpy.context.view_layer, add_box()
    rendered, counts = [], set()

    class Witness(bpy.types.RenderEngine):
        bl_idname = bl_label = "WITNESS"

        def render(self, depsgraph):
            rendered[:] = [
                corner
                for x in depsgraph.object_instances
                if x.object.type == "MESH" and x.show_self
                for corner in [x.matrix_world @ vertex.co for vertex in x.object.data.vertices]
            ]

    bpy.utils.register_class(Witness)
    scene.render.engine, scene.render.resolution_percentage = "WITNESS", 1

    outer, prefab, part = add_collection(scene.collection), add_collection(), add_collection()
    inner, within = add_collection(outer), add_collection(prefab)
    items = [add_object(cube.data, c) for c in (outer, inner, inner, inner, prefab, within, part)]
    scene.collection.objects.link(items[1])  # an object may be in two collections
    items[2].instance_type, items[3].parent = "FACES", items[2]
    modifier = items[0].modifiers.new("Array", "ARRAY")
    items += [add_object(None, c, instanced=part) for c in (prefab, within, inner)]
    items += [add_object(None, c, instanced=prefab) for c in (outer, scene.collection)]
    items.append(add_object(bpy.data.curves.new("Sign", "FONT"), inner))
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
        before, index = switches(), index_scene()
        layer.update()
        assert switches() == before
        bpy.ops.render.render()
        assert len(index.vertices) == len(rendered)
        assert (index.nearest_many(np.reshape(rendered, (-1, 3))).distance < 1e-4).all()
        counts.add(len(rendered))
    assert len(counts) > 10


@in_blender
def test_what_camera_rays_pass_through_is_no_obstacle():
    import bpy

    scene, data = bpy.context.scene, add_box().data
    group, prefab = add_collection(scene.collection), add_collection()
    plain, part = add_object(data, group), add_object(data, prefab)
    instancer = add_object(None, group, instanced=prefab)
    assert len(index_scene()) == 3 * 12
    for item in plain, part, instancer:
        item.visible_camera = False
        assert len(index_scene()) == 2 * 12
        item.visible_camera = True
    bpy.context.view_layer.layer_collection.children[group.name].indirect_only = True
    assert len(index_scene()) == 12
