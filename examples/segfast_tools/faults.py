"""Select what is wrong with the meshes that are being edited.

Select Faults runs `mesh.inspect` on each mesh by itself, before its modifiers. It selects the faces
and edges that have the ticked faults, and reveals any that were hidden.

Select Overlapping UVs runs `MeshIndex.pairs` on the active UV maps. It finds overlaps both within
and between the selected meshes, and leaves alone islands that only touch.
"""

from collections import Counter
from collections.abc import Iterable
from typing import ClassVar

import bmesh
import bpy
import numpy as np

import segfast

from .scene import finite, read, read_mesh
from .tool import Tool

KINDS = {
    "flipped": ("Flipped", "A face is wound against its neighbor"),
    "z_fight": ("Z-Fighting", "Faces overlap in one plane, and face the same way"),
    "crack": ("Cracks", "A vertex lies on an open edge, and is not joined to it"),
    "piercing": ("Piercing", "Faces pass through each other"),
    "non_manifold": ("Non-Manifold", "More than two faces share an edge"),
    "degenerate": ("Degenerate", "A triangle has no area"),
    "open_edge": ("Open Edges", "Only one face has this edge"),
}
OF_EDGES = ["crack", "non_manifold", "open_edge"]


class Edited:
    """A mesh as arrays, with its edits and without its modifiers."""

    def __init__(self, item: bpy.types.Object) -> None:
        item.update_from_editmode()
        self.item, copy = item, item.to_mesh()  # in Edit Mode, the mesh's own UVs read as empty
        self.vertices, self.triangles = read_mesh(copy, item)
        self.faces = read(copy.loop_triangles, "polygon_index", 1, np.int32).ravel()
        self.uvs = np.empty((0, 3, 2), np.float32)  # for each corner of each triangle
        if layer := copy.uv_layers.active:
            loops = read(copy.loop_triangles, "loops", 3, np.int32)
            self.uvs = read(layer.uv, "vector", 2, np.float32)[loops]
        item.to_mesh_clear()

    def select(self, triangles: np.ndarray, edges: Iterable[np.ndarray] = ()) -> int:
        """Reveal and select the triangles' faces, and edges by their vertices. Count the faces."""
        editable, faces = bmesh.from_edit_mesh(self.item.data), np.unique(self.faces[triangles])
        editable.verts.ensure_lookup_table()
        editable.faces.ensure_lookup_table()
        chosen = [editable.faces[face] for face in faces]
        for ends in edges:
            a, b = (editable.verts[end] for end in ends)
            edge = editable.edges.get((a, b))  # or None, for a diagonal of a face
            chosen += [edge] if edge else set(a.link_faces) & set(b.link_faces)
        for element in chosen:
            element.hide_set(False)
            element.select_set(True)
        bmesh.update_edit_mesh(self.item.data, loop_triangles=False, destructive=False)
        return len(faces)


def chosen_meshes(context: bpy.types.Context) -> list[Edited]:
    """The meshes that are in Edit Mode, or would be."""
    if context.mode == "EDIT_MESH":
        return [Edited(item) for item in context.objects_in_mode_unique_data]
    active = context.object
    if not active or active.type != "MESH" or not active.visible_get():
        raise ValueError("Make a mesh the active object")
    items = {x.data: x for x in (*context.selected_objects, active) if x.type == "MESH"}.values()
    for item in items:
        if not item.data.is_editable or item.data.override_library:
            raise ValueError(f"{item.name} is linked from another file, and cannot be edited")
    return [Edited(item) for item in items]


def start_selecting(context: bpy.types.Context, with_edges: bool) -> None:
    bpy.ops.object.mode_set(mode="EDIT")
    context.tool_settings.mesh_select_mode = False, with_edges, True
    bpy.ops.mesh.select_all(action="DESELECT")


class SelectFaults(Tool, bpy.types.Operator):
    """Select the faces and edges that need mending, in each mesh as it is before its modifiers"""

    bl_idname = "mesh.segfast_select_faults"
    bl_label = "Select Faults"
    modes: ClassVar[set[str]] = {"OBJECT", "EDIT_MESH"}

    kinds: bpy.props.EnumProperty(
        name="Faults",
        items=[(kind, *texts) for kind, texts in KINDS.items()],
        default=set(KINDS),
        options={"ENUM_FLAG"},
    )
    tolerance: bpy.props.FloatProperty(
        name="Tolerance",
        description="How near counts as touching, in the world. At 0, only rounding is allowed for",
        subtype="DISTANCE",
        min=0,
        precision=5,
    )

    def inspect(self, mesh: Edited) -> segfast.mesh.Inspection:
        vertices = mesh.vertices
        if self.tolerance:
            vertices = vertices @ np.array(mesh.item.matrix_world.to_3x3(), float).T
        report = segfast.mesh.inspect(vertices, mesh.triangles, tol=self.tolerance or None)
        return report[np.isin(report.kind, list(self.kinds))]

    def run(self, context: bpy.types.Context) -> str:
        reports = {mesh: self.inspect(mesh) for mesh in chosen_meshes(context)}
        counts = Counter(kind for report in reports.values() for kind in report.kind.tolist())
        start_selecting(context, with_edges=any(counts[kind] for kind in OF_EDGES))
        for mesh, report in reports.items():
            of_edges = np.isin(report.kind, OF_EDGES)
            mesh.select(report[~of_edges].faulty_triangles(), report[of_edges].faulty_edges())
        found = [f"{label}: {counts[kind]}" for kind, (label, _) in KINDS.items() if counts[kind]]
        return ", ".join(found) or "No faults"


def overlapping(corners: np.ndarray) -> np.ndarray:
    """Whether each 2D triangle shares some area with another."""
    # A thousand faces on one tile of a texture would make half a million pairs, so keep one copy.
    distinct, which, copies = np.unique(corners, axis=0, return_inverse=True, return_counts=True)
    vertices = np.pad(distinct.reshape(-1, 2), [(0, 0), (0, 1)])
    index = segfast.MeshIndex(vertices, np.arange(len(vertices)).reshape(-1, 3))
    found = (copies > 1) & index.normals.any(axis=1)
    pairs = index.pairs(joints=False)
    overlap = pairs.kind == segfast.Contact.OVERLAP
    found[pairs.first[overlap]] = found[pairs.second[overlap]] = True
    return found[which.ravel()]


class SelectOverlappingUVs(Tool, bpy.types.Operator):
    """Select the faces whose UVs share an area with others, in any of the selected meshes"""

    bl_idname = "mesh.segfast_select_overlapping_uvs"
    bl_label = "Select Overlapping UVs"
    modes: ClassVar[set[str]] = {"OBJECT", "EDIT_MESH"}

    def run(self, context: bpy.types.Context) -> str:
        meshes = [mesh for mesh in chosen_meshes(context) if len(mesh.uvs)]
        if not meshes:
            raise ValueError("No selected mesh has faces with UVs")
        found = overlapping(np.concatenate([finite(x.uvs, x.item, "a UV") for x in meshes]))
        shares = np.split(found, np.cumsum([len(mesh.uvs) for mesh in meshes[:-1]], dtype=int))
        start_selecting(context, with_edges=False)
        count = sum(mesh.select(share) for mesh, share in zip(meshes, shares, strict=True))
        return f"Faces with overlapping UVs: {count}"
