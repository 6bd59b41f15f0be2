"""Read Blender's meshes and its evaluated scene into arrays, and move its objects."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np

# An item for `MeshIndex.from_meshes`: vertices, triangles and the matrix that places them.
Part = tuple[np.ndarray, np.ndarray, np.ndarray]

# Only its size tells a cube that is a room from one that is a slab or a body. This is about a
# door's height, and just over that of Blender's default cube.
ROOM = 2.1


def read(items: bpy.types.bpy_prop_collection, name: str, width: int, dtype: type) -> np.ndarray:
    """`foreach_get` copies in one go if the array has Blender's own type, float32 or int32."""
    flat = np.empty(len(items) * width, dtype)
    items.foreach_get(name, flat)
    return flat.reshape(-1, width)


def finite(numbers: np.ndarray, owner: bpy.types.Object, what: str) -> np.ndarray:
    """segfast would refuse them too, but it cannot name the object."""
    if not np.isfinite(numbers).all():
        raise ValueError(f"{owner.name} has {what} that is infinite or not a number")
    return numbers


def read_mesh(mesh: bpy.types.Mesh, owner: bpy.types.Object) -> tuple[np.ndarray, np.ndarray]:
    """The vertices, and the triangles into which Blender cuts the faces."""
    vertices = finite(read(mesh.vertices, "co", 3, np.float32), owner, "a vertex")
    return vertices, read(mesh.loop_triangles, "vertices", 3, np.int32)


def parts(
    depsgraph: bpy.types.Depsgraph, for_camera: bool = False
) -> Iterator[tuple[bpy.types.Object, Part]]:
    """Each mesh with faces, after its modifiers, and the object that put it in the scene.

    Instances are among them, and so are curves and text, which Blender evaluates to meshes.
    """
    meshes = {}  # many instances share one
    for instance in depsgraph.object_instances:
        item, owner = instance.object, (instance.parent or instance.object).original
        if item.type != "MESH" or not instance.show_self or not item.data.polygons:
            continue
        if not for_camera or is_seen(instance, owner):
            if (key := item.data.as_pointer()) not in meshes:
                meshes[key] = read_mesh(item.data, owner)
            matrix = finite(np.array(instance.matrix_world, float), owner, "a transform")
            yield owner, (*meshes[key], matrix)


def is_seen(instance: bpy.types.DepsgraphObjectInstance, owner: bpy.types.Object) -> bool:
    """Whether a render's camera sees something that the viewport shows."""
    item = instance.object
    if not instance.is_instance and item.parent and item.parent.instance_type in ("VERTS", "FACES"):
        return False  # only its copies on the parent are rendered
    # An object may also be rendered for its shadows and reflections alone.
    is_indirect = owner.indirect_only_get(view_layer=bpy.context.view_layer)
    return item.visible_camera and owner.visible_camera and not is_indirect


def rendered_parts(context: bpy.types.Context) -> list[tuple[bpy.types.Object, Part]]:
    with as_rendered(context):
        return list(parts(context.evaluated_depsgraph_get(), for_camera=True))


@contextmanager
def as_rendered(context: bpy.types.Context) -> Iterator[None]:
    """Set the viewport's switches as the render's are, and then put them back.

    A script can evaluate a scene only for the viewport. This way Blender itself works out what the
    switches hide, through nested collections and instances.
    """
    layer = context.view_layer
    layer.update()
    with ExitStack() as undo:

        def switch(owner: bpy.types.bpy_struct, name: str, value: bool) -> None:
            if getattr(owner, name) != value:
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)

        for item in list(layer.objects):
            if item.select_get():  # hiding an object deselects it
                undo.callback(item.select_set, True)
        for item in list(layer.objects):
            if item.hide_get():
                undo.callback(item.hide_set, True)
                item.hide_set(False)
        branches = list(layer.layer_collection.children)
        for branch in branches:
            switch(branch, "hide_viewport", False)
            branches.extend(branch.children)
        for collection in bpy.data.collections:
            switch(collection, "hide_viewport", collection.hide_render)
        for item in bpy.data.objects:
            switch(item, "hide_viewport", item.hide_render)
            switch(item, "show_instancer_for_viewport", item.show_instancer_for_render)
            for modifier in item.modifiers:
                switch(modifier, "show_viewport", modifier.show_render)
        yield


def ancestors(item: bpy.types.Object) -> Iterator[bpy.types.Object]:
    while item := item.parent:
        yield item


def world_position(item: bpy.types.Object) -> np.ndarray:
    return np.array(item.matrix_world.translation, float)


def local_step(item: bpy.types.Object, step: np.ndarray) -> np.ndarray:
    """The change of `location` that moves an object by `step` in the world.

    Setting `matrix_world` instead would rewrite its rotation and scale too.
    """
    if not item.parent:
        return step
    space = item.parent.matrix_world
    if item.parent_type == "BONE" and (bone := item.parent.pose.bones.get(item.parent_bone)):
        space = space @ bone.matrix
    return np.linalg.pinv(np.array((space @ item.matrix_parent_inverse).to_3x3(), float)) @ step


def rounding(item: bpy.types.Object, points: np.ndarray) -> float:
    """A length well above the error of Blender's 32-bit floats, as they place an object there."""
    origins = [world_position(each) for each in (item, *ancestors(item))]
    return 2.0**-21 * max(1.0, abs(points).max(), np.abs(origins).max())
