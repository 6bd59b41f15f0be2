"""The extension drops props until they touch, and a second drop changes nothing."""

import math
import random

import pytest

from support.blender import (
    add_box,
    add_collection,
    add_mesh,
    add_object,
    choose,
    in_blender,
    scatter,
    world_points,
)


def drop(*props):
    import bpy

    def placings():
        return [(x.location[:], x.rotation_euler[:], x.scale[:]) for x in bpy.data.objects]

    choose(*props)
    before = placings()
    bpy.ops.object.segfast_drop_to_ground()
    after = placings()
    assert [x[1:] for x in after] == [x[1:] for x in before]
    bpy.ops.object.segfast_drop_to_ground()
    assert placings() == after


def rests_at(item, height):
    return min(p.z for p in world_points(item)) == pytest.approx(height, abs=2e-4)


def add_floor(size=30, **properties):
    import bpy

    bpy.ops.mesh.primitive_grid_add(size=2 * size, **properties)
    return bpy.context.object


@in_blender
def test_every_kind_of_prop_lands():
    import bpy

    add_floor()
    prefab = add_collection()
    part = add_box(prefab, location=(0, 0, 1))
    rig = add_object(location=(-9, 0, 9), rotation_euler=(1, 2, 3), scale=(-1, 0.5, 2))
    group = add_object(location=(-9, 9, 9))
    bpy.ops.object.armature_add(location=(-20, 0, 9), rotation=(0.3, 0.2, 0))
    props = [
        add_box(location=(0, 0, 5), rotation_euler=(1, 2, 3), scale=(-1, 0.5, 2)),
        add_box(location=(5, 0, 500)),
        add_box(parent=rig, rotation_euler=(3, 2, 1)),
        add_box(parent=bpy.context.object, parent_type="BONE", parent_bone="Bone"),
        add_object(instanced=prefab, location=(9, 0, 5), scale=(1, 1, -1)),
        scatter(part, [(0, 0, 0), (0, 3, -1)], location=(14, 0, 5)),
        add_object(bpy.data.curves.new("Sign", "FONT"), location=(19, 0, 5)),
    ]
    props[1].modifiers.new("Round", "SUBSURF")
    child = add_box(parent=group, location=(0, 0, -2))
    faceless = add_mesh(location=(0, 9, 9))
    drop(*props, group, child, faceless)
    assert [rests_at(prop, 0) for prop in [*props, child]] == [True] * 8
    assert child.location.z == -2 and faceless.location.z == 9


@in_blender
def test_it_lands_on_peaks_ridges_and_instances_but_not_on_what_is_hidden():
    import bpy

    add_floor()
    bpy.ops.mesh.primitive_cone_add(radius1=0.2, location=(0.3, 0.6, 1))
    add_box(location=(9, 0, 0), rotation_euler=(math.pi / 4, 0, 0), scale=(4, 1, 1))
    scatter(add_box(add_collection()), [(0, 9, 2)])
    add_box(location=(9, 9, 2)).hide_set(True)
    props = [add_box(location=(x, y, 9), scale=(1, 3, 1)) for x in (0, 9) for y in (0, 9)]
    drop(*props)
    assert list(map(rests_at, props, [2, 3, math.sqrt(2), 0])) == [True] * 4


@in_blender
def test_props_that_touch_something_already():
    add_floor()
    add_box(location=(0, 0, 3.5), scale=(20, 2, 0.1))  # a shelf, over all of them
    resting, sunk = add_box(location=(0, 0, 1)), add_box(location=(3, 0, -0.4))
    add_box(location=(0, 0, 2.25), scale=(0.25, 0.25, 0.25))  # stands on the first
    for z in 0.5, 1.5, 2.5:  # a wall in three courses
        add_box(location=(8, 0, z), scale=(1, 1, 0.5))
    flush = add_box(location=(6.5, 0, 2.75), scale=(0.5, 0.5, 0.5))
    add_box(location=(0, 9, 0), scale=(1, 1, 20))
    in_wall, beyond = add_box(location=(0.5, 9.5, 5)), add_box(location=(99, 0, 5))
    held = add_box(location=(-9, 9, 5))
    held.constraints.new("COPY_LOCATION").target = add_object(location=held.location)
    drop(resting, sunk, flush, in_wall, beyond, held)
    assert resting.location.z == 1 and rests_at(sunk, 0) and rests_at(flush, 0)
    assert in_wall.location.z == beyond.location.z == held.location.z == 5


def add_pebble(x, y, top):
    return add_box(location=(x, y, top - 0.1), scale=(0.1, 0.1, 0.1))


@in_blender
def test_a_buried_prop_comes_up():
    add_box(location=(0, 0, -1), scale=(4, 4, 1))  # a slab
    add_box(location=(10, 0, -9), scale=(4, 4, -9))  # deep ground, mirrored
    add_floor(4, location=(20, 0, 0))
    add_floor(4, location=(30, 0, -0.5))
    add_box(location=(30, 0, -0.25), scale=(2, 2, 0.25))  # a platform on that
    props = [add_pebble(x, 0, -0.01) for x in (0, 10, 20, 30)]
    props += [add_pebble(1, 1, 0), add_pebble(2, 1, -1), add_pebble(3, 1, -1.9)]
    props += [add_pebble(31, 0, -0.3), add_floor(0.5, location=(-2, 0, -0.5))]
    add_floor(4, location=(40, 0, -2))
    crate = add_box(location=(40, 0, -1))
    props.append(add_pebble(40, 0, -1))
    drop(*props, crate)
    assert [rests_at(prop, 0) for prop in props] == [True] * 10


@in_blender
def test_a_prop_in_a_room_drops_to_its_floor():
    import bpy

    add_box(location=(0, 0, 1.25), scale=(9, 9, 1.25))
    add_box(location=(5, 5, 0.75), scale=(1, 1, 0.25))  # a table
    add_box(location=(20, 0, 1), scale=(9, 9, 1)).data.flip_normals()
    props = [add_pebble(x, 0, top) for x, top in enumerate([0.1, 0.2, 1, 2.3])]
    props += [add_box(location=(-5, 0, 1.25), scale=(1, 1, 1.24)), add_pebble(20, 0, 1.99)]
    props[-2].location.z -= 0.005  # a wardrobe, nearly as high as the room
    over_table = add_pebble(5, 5, 2.49)
    drop(*props, over_table)
    assert [rests_at(prop, 0) for prop in props] == [True] * 6 and rests_at(over_table, 1)

    choose(lamp := add_pebble(0, 5, 2.49))
    bpy.ops.object.segfast_drop_to_ground(room=0)
    assert rests_at(lamp, 0)
    bpy.ops.object.segfast_drop_to_ground(room=3)
    assert rests_at(lamp, 2.5)


@in_blender
def test_an_object_with_bad_numbers_is_named():
    import bpy

    rock, tools = add_box(name="Rock"), bpy.ops.object
    choose(add_box(location=(0, 0, 5)))
    rock.data.vertices[0].co.x = math.nan
    for tool in tools.segfast_drop_to_ground, tools.segfast_frame_best_view:
        with pytest.raises(RuntimeError, match="Rock has a vertex that is infinite or not a"):
            tool()
    choose(rock)
    with pytest.raises(RuntimeError, match="Rock has a vertex"):
        bpy.ops.mesh.segfast_select_faults()
    rock.data.vertices[0].co.x = -1
    rock.data.uv_layers.new().uv[0].vector.x = math.nan
    with pytest.raises(RuntimeError, match="Rock has a UV"):
        bpy.ops.mesh.segfast_select_overlapping_uvs()
    rock.location.x = math.nan
    with pytest.raises(RuntimeError, match="Rock has a transform"):
        tools.segfast_drop_to_ground()


@in_blender
def test_a_flat_prop_lands_and_does_not_go_on_into_the_cellar():
    add_floor()
    add_floor(location=(0, 0, -5))
    add_floor(3, location=(9, 0, 3), rotation=(0.5, 0, 0))
    rug, laid = add_floor(1, location=(0, 0, 4)), add_floor(1, location=(3, 0, 0))
    add_box(location=(3, 0, 1))
    tile = add_floor(1, location=(9, 0, 7), rotation=(0.5, 0, 0))
    table, cloth = add_box(location=(-9, 0, 4)), add_floor(0.5, location=(-9, 0, 5))
    drop(rug, laid, tile, table, cloth)
    assert list(map(rests_at, [rug, laid, table, cloth], [0, 0, 0, 2])) == [True] * 4
    assert tile.location.z == pytest.approx(3, abs=1e-4)


@in_blender
def test_props_stack_and_a_selected_floor_stays():
    import bpy

    floor = add_box(location=(0, 0, -1), scale=(9, 9, 1))
    crates = [add_box(location=(z / 20, 0, z)) for z in (9, 3, 5, 9.5)]
    for x in -9, 9:  # mats over its corners do not bury it
        add_floor(1, location=(x, x, 0.01))
    drop(floor, *crates)
    assert floor.location.z == -1 and list(map(rests_at, crates, [4, 0, 2, 6])) == [True] * 4
    choose(add_object())
    with pytest.raises(RuntimeError, match="Select the objects to drop"):
        bpy.ops.object.segfast_drop_to_ground()


@in_blender
def test_a_heap_on_rough_ground_touches_and_does_not_overlap():
    """Blender's own BVH is the judge, with each prop moved a little up and a little down."""
    import bpy
    from mathutils import Vector
    from mathutils.bvhtree import BVHTree

    def tree(item, lift=0):
        points = [p + Vector((-offset, 0, lift)) for p in world_points(item)]
        return BVHTree.FromPolygons(points, [x.vertices[:] for x in item.data.loop_triangles])

    rng = random.Random(0)
    for offset, hair in (0, 1e-3), (2000, 0.04):
        ground = add_floor(8, location=(offset, 0, 0))
        for vertex in ground.data.vertices:
            vertex.co.z = rng.uniform(-1, 1)
        props = []
        for k in range(24):
            place = offset + rng.uniform(-4, 4), rng.uniform(-4, 4), 4 + 4 * k
            add = getattr(bpy.ops.mesh, f"primitive_{rng.choice(['cube', 'torus', 'cone'])}_add")
            add(location=place, rotation=[rng.uniform(0, 7) for _ in "xyz"])
            props.append(bpy.context.object)
        drop(*props)
        for k, prop in enumerate(props):
            below = [tree(other) for other in (ground, *props[:k])]
            assert any(map(tree(prop, -hair).overlap, below))
            assert not any(map(tree(prop, hair / 2).overlap, below))
