"""Drop props straight down, until their own shapes meet the scene or each other."""

from collections import defaultdict

import bpy
import numpy as np

from segfast import BoxIndex, MeshIndex, mesh

from .scene import Part, ancestors, local_step, parts, rounding, world_position
from .tool import Tool

UP = np.array([0.0, 0.0, 1.0])
PASSES = 8  # it takes two, unless landing changes which prop is the lower


class Prop:
    """The triangles of an object, its children and its instances, in the world."""

    def __init__(self, item: bpy.types.Object, its_parts: list[Part]) -> None:
        whole = MeshIndex.from_meshes(its_parts)
        self.item, self.triangles = item, whole.triangles
        self.lo, self.hi = bounds = np.array(whole.bounds)
        self.skin = rounding(item, bounds)
        # A hair narrower, so that it slips down a wall that it stands flush against.
        shrink = np.minimum(16 * self.skin / (self.hi - self.lo + self.skin), 0.5) * (1, 1, 0)
        self.vertices = whole.vertices - shrink * (whole.vertices - bounds.mean(axis=0))

    def raised(self, lift: float) -> MeshIndex:
        return MeshIndex(self.vertices + lift * UP, self.triangles)

    def meets(self, grounds: list[MeshIndex], lift: float) -> set[tuple[int, int]]:
        """The triangles that it would touch if it were raised so far."""
        body = self.raised(lift)
        return {
            (k, i) for k, ground in enumerate(grounds) for i in body.pairs(ground).second.tolist()
        }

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

    def rise(self, grounds: list[MeshIndex]) -> float | None:
        """How far up it must go to rest on the grounds, so usually below 0. None if it cannot."""
        lift = -2 * self.skin
        if below := self.meets(grounds, lift):
            if not below & self.meets(grounds, -lift):
                return 0.0  # it rests on these, and anything that it meets above rests on it
            # It is sunk into something, and may come out by up to its own height.
            lifts = (self.hi[2] - self.lo[2]) * 2.0 ** np.arange(-8, 1) + 4 * self.skin
            if (lift := next((x for x in lifts if not self.meets(grounds, x)), None)) is None:
                return None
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


def find_rises(props: list[Prop], ground: MeshIndex) -> dict[Prop, float | None]:
    """The lowest prop goes first, and each may land on those before it."""
    props = sorted(props, key=lambda prop: (prop.lo[2], prop.item.name))
    plan = BoxIndex([prop.lo[:2] for prop in props], [prop.hi[:2] for prop in props])
    rises, landed = {}, []
    for prop in props:
        others = [landed[k] for k in plan.query_box(prop.lo[:2], prop.hi[:2]) if k < len(landed)]
        rises[prop] = prop.rise([ground, *others])
        landed.append(prop.raised(rises[prop] or 0))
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

    def run(self, context: bpy.types.Context) -> str:
        selected = set(context.selected_editable_objects)
        roots = {item for item in selected if selected.isdisjoint(ancestors(item))}
        found = sort_parts(context, roots)
        if roots.isdisjoint(found):
            raise ValueError("Select the objects to drop. They need faces")
        ground, moved, held = MeshIndex.from_meshes(found[None]), set(), set()
        # It goes on until nothing moves, so that dropping again changes nothing.
        for _ in range(PASSES):
            rises = find_rises([Prop(x, found[x]) for x in roots if x in found], ground)
            moving = {prop: rise for prop, rise in rises.items() if rise and prop.item not in held}
            if not moving:
                break
            held |= move(context, moving)
            moved |= {prop.item for prop in moving}
            found = sort_parts(context, roots)
        if left := held | {prop.item for prop, rise in rises.items() if rise is None}:
            names = ", ".join(sorted(item.name for item in left))
            self.report({"WARNING"}, f"Over nothing, stuck in a wall or constrained: {names}")
        return f"Moved {len(moved - held)} of {len(rises)}"
