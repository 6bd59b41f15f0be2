"""Select a mesh's T-junctions and doubles, and put the camera where it sees the most of that mesh.

    blender level.blend --python examples/blender_mesh.py

It also runs from Blender's text editor, and with the `bpy` module. It works on the active mesh as
its modifiers leave it, and every mesh that a render would show may block the view.
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy  # outside Blender, this makes bmesh and mathutils importable

# isort: split
import bmesh
import numpy as np
from mathutils import Matrix, Vector

import segfast
from segfast.camera import best_view, fit_points

TOLERANCE = 0.001  # in world units
MARGIN = 0.1


def read(items: bpy.types.bpy_prop_collection, name: str, width: int, dtype: type) -> np.ndarray:
    """`foreach_get` copies in one go if the array has Blender's own type, float32 or int32."""
    flat = np.empty(len(items) * width, dtype)
    items.foreach_get(name, flat)
    return flat.reshape(-1, width)


def world_vertices(mesh: bpy.types.Mesh, matrix: Matrix) -> np.ndarray:
    """In doubles, so that an object far from the origin keeps its detail."""
    transform = np.array(matrix, dtype=float)
    return read(mesh.vertices, "co", 3, np.float32) @ transform[:3, :3].T + transform[:3, 3]


def triangles(mesh: bpy.types.Mesh) -> np.ndarray:
    return read(mesh.loop_triangles, "vertices", 3, np.int32)


@contextmanager
def as_rendered() -> Iterator[bpy.types.Depsgraph]:
    """The scene with the viewport's switches set as the render's are, and then put back.

    A script can evaluate a scene only for the viewport. This way Blender itself works out what the
    switches hide, through nested collections and instances.
    """
    layer = bpy.context.view_layer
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
            if item != layer.objects.active:  # which must keep the shape that was checked
                for modifier in item.modifiers:
                    switch(modifier, "show_viewport", modifier.show_render)
        yield bpy.context.evaluated_depsgraph_get()


def is_seen(instance: bpy.types.DepsgraphObjectInstance) -> bool:
    """Whether a render's camera sees something that the viewport shows."""
    item = instance.object
    if not instance.is_instance and item.parent and item.parent.instance_type in ("VERTS", "FACES"):
        return False  # only its copies on the parent are rendered
    # An object may also be rendered for its shadows and reflections alone.
    owner = (instance.parent or item).original
    is_indirect = owner.indirect_only_get(view_layer=bpy.context.view_layer)
    return instance.show_self and item.visible_camera and owner.visible_camera and not is_indirect


def index_scene() -> segfast.MeshIndex:
    """Every mesh that a render would show, instances included."""
    vertices, corners, count = [np.empty((0, 3))], [np.empty((0, 3), np.int32)], 0
    with as_rendered() as depsgraph:
        for instance in depsgraph.object_instances:
            if instance.object.type == "MESH" and is_seen(instance):
                vertices.append(world_vertices(instance.object.data, instance.matrix_world))
                corners.append(triangles(instance.object.data) + count)
                count += len(vertices[-1])
    return segfast.MeshIndex(np.concatenate(vertices), np.concatenate(corners))


def find_faults(vertices: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Whether each vertex makes a T-junction or is one of a double."""
    report = segfast.mesh.check(vertices, edges, tol=TOLERANCE)
    junction, double = report.kind == "t_junction", report.kind == "double"
    print(f"T-junctions: {junction.sum()}, doubles: {double.sum()}")
    faulty = np.zeros(len(vertices), bool)
    faulty[report.first[junction | double]] = True
    faulty[report.second[double]] = True  # a T-junction's second is an edge
    return faulty


def add_copy(evaluated: bpy.types.Object) -> bpy.types.Object:
    """An object with the modifiers applied, and so with the vertices that they made."""
    copy = bpy.data.objects.new(
        f"{evaluated.name} checked", bpy.data.meshes.new_from_object(evaluated)
    )
    copy.matrix_world, copy.hide_render = evaluated.matrix_world, True
    bpy.context.collection.objects.link(copy)
    return copy


def select(mesh: bpy.types.Mesh, chosen: np.ndarray) -> None:
    """Through BMesh, since `foreach_set("select", ...)` can crash Blender 5.0."""
    bpy.context.tool_settings.mesh_select_mode = True, False, False  # vertices
    editable = bmesh.new()
    editable.from_mesh(mesh)
    for vertex, is_chosen in zip(editable.verts, chosen.tolist(), strict=True):
        vertex.select = is_chosen
    editable.select_mode = {"VERT"}
    editable.select_flush_mode()  # edges and faces follow their vertices
    editable.to_mesh(mesh)
    editable.free()


def read_lens(scene: bpy.types.Scene) -> tuple[float, float, tuple[float, float]]:
    """The vertical angle, the aspect and the shift, from the corners of the camera's frame.

    Those allow for the sensor fit and the render's shape. `angle_y` does not, and `shift_x` and
    `shift_y` are both shares of one side.
    """
    corners = np.array(scene.camera.data.view_frame(scene=scene), dtype=float)
    at_unit_depth = corners[:, :2] / -corners[:, 2:]
    width, height = np.ptp(at_unit_depth, axis=0)
    x, y = at_unit_depth.mean(axis=0)
    return 2 * math.atan(height / 2), width / height, (x / width, y / height)


def aim(scene: bpy.types.Scene, points: np.ndarray, obstacles: segfast.MeshIndex) -> None:
    camera = scene.camera
    camera.data.type = "PERSP"
    fov, aspect, shift = read_lens(scene)
    view = best_view(points, obstacles, fov, aspect=aspect, margin=MARGIN)
    print(f"the best view sees {view.visible:.0%} of the mesh")
    # `view.shot` is for a lens without shift.
    shot = fit_points(points, view.direction, fov, aspect=aspect, margin=MARGIN, shift=shift)
    turn = Vector(view.direction).to_track_quat("-Z", "Y")  # a camera looks along its own -z
    camera.matrix_world = Matrix.LocRotScale(shot.position, turn, None)
    camera.data.clip_start = min(camera.data.clip_start, shot.near / 2)
    camera.data.clip_end = max(camera.data.clip_end, shot.far * 2)


def main() -> None:
    source, scene = bpy.context.active_object, bpy.context.scene
    if source is None or source.type != "MESH" or scene.camera is None:
        raise ValueError("this needs an active mesh, and a camera in the scene")
    if source.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")  # which writes the edits to the mesh
    depsgraph = bpy.context.evaluated_depsgraph_get()
    evaluated = source.evaluated_get(depsgraph)
    mesh = evaluated.data
    if not mesh.vertices:
        raise ValueError(f"{source.name} has no vertices")
    vertices = world_vertices(mesh, evaluated.matrix_world)
    faulty = find_faults(vertices, read(mesh.edges, "vertices", 2, np.int32))

    # The corners set the frame, and the centres tell an open face from a covered one.
    centers = vertices[triangles(mesh)].mean(axis=1)

    marked = add_copy(evaluated) if source.modifiers else source
    select(marked.data, faulty)
    print(f"selected {faulty.sum()} vertices of {marked.name}")
    aim(scene, np.concatenate([vertices, centers]), index_scene())


if __name__ == "__main__":
    main()
