"""Keep the scene's camera out of the walls, and find where it sees the most.

Both tools read the scene as a render would show it, whatever the viewport hides: after modifiers,
and with the instances of collections and geometry nodes. A subdivision keeps its viewport level.
Frame Best View allows for any render size, sensor fit and lens shift.

Keep Boom Out of Walls starts at a pivot, which is what the camera tracks, or else its parent. It
moves a ball from there toward the camera, with `MeshIndex.slide` and `MeshIndex.sweep`, and puts
the camera where the ball stops. All Frames keys the whole animation.

The tool stores that move in the camera's Delta Location, which it overwrites. The camera's own
location and keys stay, so running it again lets the camera back out where a wall has gone.

The character that the camera follows must not block it, so these do not count as walls:

- The pivot's parents, its children, and the meshes that their armatures deform.
- The pivot's body, which is any small mesh whose box holds the pivot.
- The small meshes under the pivot's root whose boxes touch that body.

A mesh is small if two of its three sides are shorter than Room Size (2.1 m). Raise that for a truck
or a giant.
"""

import math

import bpy
import numpy as np
from mathutils import Matrix, Vector

from segfast import BoxIndex, MeshIndex
from segfast.camera import best_view, fit_points

from .scene import ROOM, Part, ancestors, local_step, rendered_parts, rounding, world_position
from .tool import Tool


def scene_camera(scene: bpy.types.Scene) -> bpy.types.Object:
    if not scene.camera or scene.camera.type != "CAMERA" or scene.camera.data.type != "PERSP":
        raise ValueError("The scene needs a perspective camera")
    return scene.camera


def frame_corners(scene: bpy.types.Scene) -> np.ndarray:
    """The corners of the camera's frame, at a depth of 1.

    They allow for the sensor fit and the render's shape. `angle_y` does not, and `shift_x` and
    `shift_y` are both shares of one side.
    """
    corners = np.array(scene.camera.data.view_frame(scene=scene), float)
    return corners / -corners[:, 2:]


def read_lens(scene: bpy.types.Scene) -> tuple[float, float, tuple[float, float]]:
    """The vertical angle, the aspect and the shift."""
    corners = frame_corners(scene)
    (width, height, _), (x, y, _) = np.ptp(corners, axis=0), corners.mean(axis=0)
    return 2 * math.atan(height / 2), width / height, (x / width, y / height)


def near_radius(scene: bpy.types.Scene) -> float:
    """A wall that is at least this far from the camera is not cut by its near plane."""
    return scene.camera.data.clip_start * np.linalg.norm(frame_corners(scene), axis=1).max()


def is_small(part: Part, room: float) -> bool:
    """Whether two of its three sides are shorter than a room's, as a person's or a car's are."""
    vertices, _, matrix = part
    return np.median(np.ptp(vertices, axis=0) * np.linalg.norm(matrix[:3, :3], axis=0)) < room


def surrounds(part: Part, point: np.ndarray) -> bool:
    """Whether the point is in the part's own box, since a character's mesh is seldom closed."""
    vertices, _, matrix = part
    local = np.linalg.pinv(matrix[:3, :3]) @ (point - matrix[:3, 3])
    slack = np.ptp(vertices, axis=0) / 100  # a pivot may be just at the feet
    return all((vertices.min(axis=0) - slack <= local) & (local <= vertices.max(axis=0) + slack))


def find_walls(context: bpy.types.Context, pivot: bpy.types.Object, room: float) -> MeshIndex:
    """What a render shows, with the subject of the shot in no layer."""
    found, at = rendered_parts(context), world_position(pivot)
    owners, parts = [owner for owner, _ in found], [part for _, part in found]
    whole = MeshIndex.from_meshes(parts)
    starts = np.cumsum([0, *(len(vertices) for vertices, _, _ in parts)])[:-1]
    lo, hi = (
        np.minimum.reduceat(whole.vertices, starts),
        np.maximum.reduceat(whole.vertices, starts),
    )
    boxes, hair = BoxIndex(lo, hi), rounding(pivot, at)

    def small_parts(low: np.ndarray, high: np.ndarray) -> list[int]:
        return [k for k in boxes.query_box(low - hair, high + hair) if is_small(parts[k], room)]

    # The body is round the pivot. What it wears is against it, and under the pivot's root.
    line = [pivot, *ancestors(pivot)]
    body = [k for k in small_parts(at, at) if surrounds(parts[k], at)]
    worn = [k for b in body for k in small_parts(lo[b], hi[b]) if line[-1] in ancestors(owners[k])]
    carried = {*line, *pivot.children_recursive, *context.scene.camera.children_recursive}
    is_wall = np.array([carried.isdisjoint([x, x.find_armature()]) for x in owners], int)
    is_wall[body + worn] = 0
    return whole.with_layers(is_wall[whole.source])


def boom_end(walls: MeshIndex, pivot: np.ndarray, wanted: np.ndarray, radius: float) -> np.ndarray:
    """How far a ball gets on its way from the pivot to where the camera wants to be."""
    # A pivot may be near a wall, and a slide pushes the ball out. One that is on the floor could go
    # to either side, so the ball starts a little way toward the camera.
    start = np.array(walls.slide(pivot + (wanted - pivot) / 1000, (0, 0, 0), radius).position)
    hit = walls.sweep(start, wanted - start, radius)
    return start + hit.t * (wanted - start) if hit else wanted


class ClearBoom(Tool, bpy.types.Operator):
    """Pull the scene's camera toward what it tracks, or its parent, until no wall is between"""

    bl_idname = "object.segfast_clear_boom"
    bl_label = "Keep Boom Out of Walls"

    radius: bpy.props.FloatProperty(
        name="Radius",
        description="The room to keep round the camera. Its near plane always gets enough",
        subtype="DISTANCE",
        min=0,
        default=0.25,
    )
    room: bpy.props.FloatProperty(
        name="Room Size",
        description="A mesh round the pivot is its body, unless two of its sides are this long",
        subtype="DISTANCE",
        min=0,
        default=ROOM,
    )
    bake: bpy.props.BoolProperty(name="All Frames", description="Key each frame of the scene")

    def clear(self, context: bpy.types.Context, pivot: bpy.types.Object) -> bool:
        """The pull is the camera's Delta Location, so its own place and keys stay as they are."""
        camera = context.scene.camera
        camera.delta_location = 0, 0, 0
        context.view_layer.update()
        start, wanted = world_position(pivot), world_position(camera)
        walls = find_walls(context, pivot, self.room)
        radius = max(self.radius, near_radius(context.scene)) + rounding(camera, start)
        pull = boom_end(walls, start, wanted, radius) - wanted
        camera.delta_location = local_step(camera, pull)
        return bool(pull.any())

    def run(self, context: bpy.types.Context) -> str:
        scene, camera = context.scene, scene_camera(context.scene)
        tracked = [x.target for x in camera.constraints if "TRACK" in x.type and x.enabled]
        pivot = next(filter(None, [*tracked, camera.parent]), None)
        if not pivot:
            raise ValueError("Parent the camera to the pivot of its boom, or make it track that")
        if not self.bake:
            return "Pulled the camera in" if self.clear(context, pivot) else "The boom is clear"
        current, pulled = scene.frame_current, 0
        frames = range(scene.frame_start, scene.frame_end + 1)
        for frame in frames:
            scene.frame_set(frame)
            pulled += self.clear(context, pivot)
            camera.keyframe_insert("delta_location")
        scene.frame_set(current)
        return f"Pulled the camera in on {pulled} of {len(frames)} frames"


class FrameBestView(Tool, bpy.types.Operator):
    """Put the scene's camera where the selected objects fill its frame, and are hidden the least"""

    bl_idname = "object.segfast_frame_best_view"
    bl_label = "Frame Best View"

    margin: bpy.props.FloatProperty(
        name="Margin", description="The share of the frame left empty", min=0, max=0.9, default=0.1
    )

    def run(self, context: bpy.types.Context) -> str:
        scene, camera = context.scene, scene_camera(context.scene)
        selected, found = set(context.selected_objects), rendered_parts(context)
        subject = MeshIndex.from_meshes(
            part for owner, part in found if not selected.isdisjoint([owner, *ancestors(owner)])
        )
        if not len(subject):
            raise ValueError("Select the objects to frame. They need faces that a render shows")
        # The corners set the frame, and the centres tell an open face from a covered one.
        centers = subject.vertices[subject.triangles].mean(axis=1)
        points = np.concatenate([subject.vertices[np.unique(subject.triangles)], centers])
        obstacles = MeshIndex.from_meshes(part for _, part in found)

        fov, aspect, shift = read_lens(scene)
        lens = {"aspect": aspect, "margin": self.margin}
        view = best_view(points, obstacles, fov, clearance=near_radius(scene), **lens)
        shot = fit_points(points, view.direction, fov, shift=shift, **lens)  # `view.shot` has none
        turn = Vector(view.direction).to_track_quat("-Z", "Y")  # a camera looks along its own -z
        camera.matrix_world = Matrix.LocRotScale(shot.position, turn, None)
        camera.data.clip_start = min(camera.data.clip_start, shot.near / 2)
        camera.data.clip_end = max(camera.data.clip_end, shot.far * 2)
        return f"The best view sees {view.visible:.0%} of the selection"
