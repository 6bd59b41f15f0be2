"""Drop props straight down, until their own shapes meet the scene or each other.

The ground is what the viewport shows, after modifiers and with the instances of collections and
geometry nodes. The lowest prop goes first, so props stack. A prop is never turned, and dropping it
again changes nothing. The work is done by `MeshIndex.sweep_many` and `MeshIndex.pairs`.

Some props do not simply fall:

- A prop that is partly sunk into the ground rises, by up to its own height.
- A prop that is over nothing, stuck in a wall or held by a constraint stays where it is, and is
  named in the status bar.
- A prop that is wholly inside a mesh comes up on top of it, if the mesh is lower there than Room
  Height (2.1 m). A higher mesh is taken for a room, and the prop drops to its floor. A mesh whose
  normals point inward is always a room.
- Deep ground looks like a room. So a prop also comes up if it is within a twentieth of Room Height
  under a surface, unless it is over something else or is nearer to the floor.
"""

from collections import defaultdict
from textwrap import shorten

import bpy
import numpy as np

from segfast import BoxIndex, MeshIndex, mesh

from .scene import ROOM, Part, ancestors, local_step, parts, rounding, world_position
from .tool import Tool

UP = np.array([0.0, 0.0, 1.0])
PASSES = 16  # it takes two, unless a prop has to wait for a higher one to fall out of its way


class Prop:
    """The triangles of an object, its children and its instances, in the world."""

    def __init__(self, item: bpy.types.Object, its_parts: list[Part]) -> None:
        whole = MeshIndex.from_meshes(its_parts)
        self.item, self.triangles = item, whole.triangles
        self.lo, self.hi = bounds = np.array(whole.bounds)
        self.skin = rounding(item, bounds)
        # A hair narrower, so that it slips down a wall that it stands flush against.
        shrink = np.minimum(4 * self.skin / (self.hi - self.lo + self.skin), 0.5) * (1, 1, 0)
        self.vertices = whole.vertices - shrink * (whole.vertices - bounds.mean(axis=0))
        self.indexes: dict[float, MeshIndex] = {}

    def is_flat(self) -> bool:
        *_, thinnest = np.linalg.svd(np.cov(self.vertices.T))[2]
        return np.ptp(self.vertices @ thinnest) <= 4 * self.skin

    def raised(self, lift: float) -> MeshIndex:
        if lift not in self.indexes:
            self.indexes[lift] = MeshIndex.from_meshes(
                [(self.vertices + lift * UP, self.triangles)]
            )
        return self.indexes[lift]

    def meets(self, ground: MeshIndex, lift: float) -> set[int]:
        """The triangles that it would touch if it were raised so far."""
        return set(self.raised(lift).pairs(ground).second.tolist())

    def is_sunk_in(self, ground: MeshIndex) -> bool:
        """What it only stands on or carries is not met both a hair lower and a hair higher."""
        below = self.meets(ground, -2 * self.skin)
        return bool(below and below & self.meets(ground, 2 * self.skin))

    def burial(self, ground: MeshIndex, lift: float, room: float) -> float:
        """How far its bottom is under a surface that it is wholly buried in, or else 0."""
        points = self.vertices + lift * UP
        top = points[points[:, 2].argmax()]
        roof, floor = ground.raycast(top, UP), ground.raycast(top, -UP)
        if not roof or roof.t > room or ground.normals[roof.index, 2] <= 0:
            return 0.0
        # It is behind a face that looks up. That mesh is a slab if it ends too soon for a room.
        crossed = ground.query(top, roof.point - room * UP)
        own = crossed[ground.source[crossed] == ground.source[roof.index]]
        is_slab = len(own) and all(ground.normals[own, 2] < 0)
        # Deep ground and a room look alike, so there it must be just under the surface.
        is_shallow = roof.t < room / 20 and (
            not floor
            or (ground.normals[floor.index, 2] < 0 and roof.t < self.lo[2] - floor.point[2])
        )
        if (is_slab or is_shallow) and all(ground.raycast_many(points, UP).index >= 0):
            return roof.point[2] - self.lo[2]
        return 0.0

    def fall(self, ground: MeshIndex, lift: float) -> float:
        """How far it can fall from a clear start, or infinity.

        Two meshes first meet at an edge of one, or where a vertex of the other reaches a face. So
        its edges are swept down as thin capsules, and the ground's vertices up as small balls.
        """
        if not len(ground) or (depth := self.hi[2] + lift - ground.bounds[0][2]) <= 0:
            return np.inf
        body, reach = self.raised(lift), depth + 1
        a, b = body.vertices[mesh.edges(self.triangles).T]
        edges = ground.sweep_many((a + b) / 2, -reach * UP, self.skin, axis=(b - a) / 2)
        beneath = ground.query_box(self.lo - reach * UP, self.hi + max(lift, 0) * UP)
        peaks = ground.vertices[np.unique(ground.triangles[beneath])]
        faces = body.sweep_many(peaks, reach * UP, self.skin)
        return reach * np.fmin.reduce([np.inf, *edges.t, *faces.t]) + self.skin

    def rise(self, lower: list[MeshIndex], higher: list[MeshIndex], room: float) -> float | None:
        """How far up it must go to rest on something, so usually below 0. None if it cannot."""
        # A hair lower it is free of what it carries, but a rug would be through the floor.
        lift = 2 * self.skin * (1 if self.is_flat() else -1)
        is_sunk = any(map(self.is_sunk_in, lower))
        # A rug is buried only if it is so a hair lower too, and not just under a crate.
        hairs = {lift, -2 * self.skin}
        depth = 0 if is_sunk else max(min(self.burial(g, x, room) for x in hairs) for g in lower)
        if is_sunk or depth > 4 * self.skin:
            # It may come out by up to its own height more.
            grounds, lifts = lower, depth + (self.hi[2] - self.lo[2]) * 2.0 ** np.arange(-8, 1)
            clear = (x for x in lifts + 4 * self.skin if not any(self.meets(g, x) for g in lower))
            if (lift := next(clear, None)) is None:
                return None
        else:
            # A higher prop that overlaps this one will come out in its own turn.
            grounds = lower + [g for g in higher if not self.is_sunk_in(g)]
            if any(self.meets(ground, lift) for ground in grounds):
                return 0.0
        rise = lift - min(self.fall(ground, lift) for ground in grounds)
        return None if np.isinf(rise) else rise * (abs(rise) > 4 * self.skin)


def sort_parts(
    context: bpy.types.Context, roots: set[bpy.types.Object]
) -> dict[bpy.types.Object | None, list[Part]]:
    """The visible parts of the scene, by the root that carries them, or else under None."""
    found = defaultdict(list)
    for owner, part in parts(context.evaluated_depsgraph_get()):
        found[next((x for x in (owner, *ancestors(owner)) if x in roots), None)].append(part)
    return found


def find_rises(props: list[Prop], ground: MeshIndex, room: float) -> dict[Prop, float | None]:
    """The lowest prop goes first. Each meets the others where they are by then."""
    props = sorted(props, key=lambda prop: (prop.lo[2], prop.item.name))
    plan = BoxIndex([prop.lo[:2] for prop in props], [prop.hi[:2] for prop in props])
    rises, bodies = {}, [prop.raised(0) for prop in props]
    for i, prop in enumerate(props):
        near = plan.query_box(prop.lo[:2], prop.hi[:2])
        lower, higher = ([bodies[k] for k in some] for some in (near[near < i], near[near > i]))
        rises[prop] = prop.rise([ground, *lower], higher, room)
        bodies[i] = prop.raised(rises[prop] or 0)
    return rises


def move(context: bpy.types.Context, rises: dict[Prop, float]) -> set[bpy.types.Object]:
    """Return the objects that did not follow, as one with a constraint may not. They are reset."""
    before = {prop: (prop.item.location.copy(), world_position(prop.item)) for prop in rises}
    for prop, rise in rises.items():
        prop.item.location = np.add(prop.item.location, local_step(prop.item, rise * UP))
    context.view_layer.update()
    held = set()
    for prop, (location, position) in before.items():
        miss = world_position(prop.item) - position - rises[prop] * UP
        if abs(miss).max() > 2 * prop.skin + abs(rises[prop]) / 1000:
            prop.item.location = location
            held.add(prop.item)
    return held


class DropToGround(Tool, bpy.types.Operator):
    """Drop the selected objects, with their children, onto whatever is visible below them"""

    bl_idname = "object.segfast_drop_to_ground"
    bl_label = "Drop to Ground"

    room: bpy.props.FloatProperty(
        name="Room Height",
        description="A prop rises out of a mesh that is lower than this, and drops in a higher one",
        subtype="DISTANCE",
        min=0,
        default=ROOM,
    )

    def run(self, context: bpy.types.Context) -> str:
        selected = set(context.selected_editable_objects)
        roots = {item for item in selected if selected.isdisjoint(ancestors(item))}
        found = sort_parts(context, roots)
        if roots.isdisjoint(found):
            raise ValueError("Select the objects to drop. They need faces")
        ground, moved, held = MeshIndex.from_meshes(found[None]), set(), set()
        # It goes on until nothing moves, so that dropping again changes nothing.
        for _ in range(PASSES):
            rises = find_rises([Prop(x, found[x]) for x in roots if x in found], ground, self.room)
            moving = {prop: rise for prop, rise in rises.items() if rise and prop.item not in held}
            if not moving:
                break
            held |= move(context, moving)
            moved |= {prop.item for prop in moving}
            found = sort_parts(context, roots)
        left = held | {prop.item for prop, rise in rises.items() if rise is None}
        message = f"Moved {len(moved - held)} of {len(rises)}"
        if left:
            names = shorten(", ".join(sorted(item.name for item in left)), 60)
            message += f". {len(left)} over nothing, stuck in a wall or constrained: {names}"
        return message
