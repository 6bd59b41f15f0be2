"""Find where a mesh's edges cross as seen from above, split them there, and frame the camera.

    blender plan.blend --python examples/blender_edges.py

It also runs from Blender's text editor, and with the `bpy` module. It works on the active mesh, in
Object Mode, and leaves that mesh as it is: the pieces become a new, flat object.
"""

import bpy
from mathutils import Vector

import segfast
from segfast.camera import fit_points


def plan_edges(source: bpy.types.Object) -> list[tuple[Vector, Vector]]:
    """The edges from above. segfast reads Blender's vectors, but never drops a z by itself."""
    corners = [(source.matrix_world @ vertex.co).xy for vertex in source.data.vertices]
    return [(corners[edge.vertices[0]], corners[edge.vertices[1]]) for edge in source.data.edges]


def report_crossings(edges: list[tuple[Vector, Vector]]) -> None:
    pairs = segfast.SegmentIndex(edges).pairs()
    crossing = pairs.kind == segfast.Contact.CROSS
    print(f"{crossing.sum()} crossings among {len(edges)} edges")
    for i, j in zip(pairs.first[crossing], pairs.second[crossing], strict=True):
        hit = segfast.intersection(*edges[i], *edges[j])
        print(f"edge {j} crosses edge {i} at {hit.point}, {hit.t:.0%} of the way along")


def add_split_copy(name: str, edges: list[tuple[Vector, Vector]]) -> bpy.types.Object:
    """A mesh whose edges meet only at their ends, but for Blender's rounding to 32-bit floats."""
    numbers: dict[tuple[float, ...], int] = {}  # pieces that meet have equal ends, so no tolerance
    pieces = [
        [numbers.setdefault((x, y, 0.0), len(numbers)) for x, y in piece]
        for piece in segfast.level.split(edges).segments.tolist()
    ]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(list(numbers), pieces, [])
    copy = bpy.data.objects.new(name, mesh)
    bpy.context.collection.objects.link(copy)
    return copy


def frame(scene: bpy.types.Scene, source: bpy.types.Object) -> None:
    """Move the scene's camera, without turning it, until the mesh fills 90% of the picture."""
    camera, render = scene.camera, scene.render
    camera.data.type, camera.data.sensor_fit = "PERSP", "VERTICAL"
    camera.data.shift_x = camera.data.shift_y = 0
    placement = camera.matrix_world.copy()
    axes = placement.to_3x3()
    shot = fit_points(
        [source.matrix_world @ vertex.co for vertex in source.data.vertices],
        -axes.col[2],  # a camera looks along its own -z
        camera.data.angle_y,
        up=axes.col[1],
        aspect=render.resolution_x
        * render.pixel_aspect_x
        / (render.resolution_y * render.pixel_aspect_y),
        margin=0.1,
    )
    placement.translation = shot.position
    camera.matrix_world = placement
    camera.data.clip_start = min(camera.data.clip_start, shot.near / 2)
    camera.data.clip_end = max(camera.data.clip_end, shot.far * 2)


def main() -> None:
    source, scene = bpy.context.active_object, bpy.context.scene
    if source is None or source.type != "MESH" or not source.data.edges or scene.camera is None:
        raise ValueError("this needs an active mesh with edges, and a camera in the scene")
    edges = plan_edges(source)
    report_crossings(edges)
    copy = add_split_copy(f"{source.name} split", edges)
    print(f"{copy.name} has {len(copy.data.edges)} edges")
    frame(scene, source)


if __name__ == "__main__":
    main()
