"""The pictures of the mesh tools and of cameras."""

import math
from typing import Any

import numpy as np

from segfast import MeshIndex, camera, mesh

from .canvas import BLUE, DIM, GREEN, RED, TEXT, WALL, YELLOW, Canvas

FACE = "#2d3744"
SQUARE = [(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0)]
HALVES = [(0, 1, 2), (0, 2, 3)]
# Vertex 5 belongs to the two triangles on the right, but not to the square beside them.
CRACKED = [*SQUARE, (7, 2, 0), (4.3, 2, 0)], [*HALVES, (1, 4, 5), (5, 4, 2)]


def block(plan: Any, height: float) -> tuple[np.ndarray, np.ndarray]:
    """Upright walls along a polyline, as vertices and triangles."""
    vertices = np.array([(x, y, z) for x, y in plan for z in (0, height)], float)
    starts = np.arange(0, len(vertices) - 2, 2)[:, None, None]
    return vertices, (starts + np.array([(0, 2, 3), (0, 3, 1)])).reshape(-1, 3)


def faults() -> str:
    """A small mesh for each of four kinds, with what `inspect` blames in red."""
    fan = [(0, 1, 4), (2, 1, 4), (2, 3, 4), (3, 0, 4)]
    decal = [(1.6, 0.5, 0), (3.5, 0.5, 0), (3.5, 2.4, 0)]
    card = [(2.2, 1, -1.2), (1.6, 1, 2.2), (3.8, 1, 2.2)]
    scenes = {
        "flipped": ([*SQUARE, (2, 2, 0)], fan, "faces the wrong way"),
        "z_fight": (SQUARE + decal, [*HALVES, (4, 5, 6)], "one lies on another"),
        "crack": (*CRACKED, "a gap along an edge"),
        "piercing": (SQUARE + card, [*HALVES, (4, 5, 6)], "one cuts another"),
    }
    canvas = Canvas(220)
    for number, (kind, (vertices, triangles, words)) in enumerate(scenes.items()):
        report = mesh.inspect(vertices, triangles, tol=0.35)
        found = report[report.kind == kind]
        canvas.panel(vertices, (number * 195 + 10, 25, 195, 185), words)
        for k, corners in enumerate(np.array(vertices)[np.array(triangles)]):
            faulty = k in found.faulty_triangles()
            canvas.area([corners], RED if faulty else FACE, 0.4 if faulty else 1, WALL)
        if kind == "piercing":  # the line where the card goes through the floor
            cut = mesh.slice(vertices, triangles, 0).segments
            canvas.lines(np.pad(cut, [(0, 0), (0, 0), (0, 1)]), TEXT)
        for point in found.point:
            canvas.dot(point)
        canvas.column(0, 1, [(0, 0), (752, 172)])  # one unit for each pixel
        canvas.label((number * 195 + 83, 164), f'"{kind}"', RED, (0, 0))
    return canvas.svg()


def stitching() -> str:
    """A crack that is wide enough to see, before and after."""
    vertices, triangles = map(np.array, CRACKED)
    report = mesh.inspect(vertices, triangles, tol=0.35)
    crack = report[report.kind == "crack"]
    stitched = mesh.stitch(vertices, triangles, tol=report.tol)
    panels = {
        "before: a crack at a T-junction": (triangles, np.arange(len(triangles)), RED),
        "after: each piece shows its source": (stitched.triangles, stitched.source, GREEN),
    }
    canvas, plan = Canvas(260), vertices[:, :2]
    for number, (caption, (faces, sources, color)) in enumerate(panels.items()):
        canvas.column(number, 2, plan, caption)
        for corners, source in zip(plan[faces], sources, strict=True):
            canvas.area([corners], color if source in crack.first else BLUE, 0.3, WALL)
            canvas.label(corners.mean(axis=0), str(source), shift=(0, 5))
        canvas.dot(crack.point[0, :2])
    return canvas.svg()


def framing() -> str:
    """A shot from above, and the picture that it takes."""
    outline = np.array([(8, -2.5), (9.5, -2.5), (9.5, 1.5), (6.5, 1.5), (6.5, 0), (8, 0)])
    vertices, _ = block(outline, 1.5)
    slope, aspect = 0.3, 1.5  # the frame's half height at a depth of 1, and its shape
    shot = camera.fit_points(vertices, (1, 0, 0), 2 * math.atan(slope), aspect=aspect, margin=0.2)
    eye = np.array(shot.position[:2])

    def across(depth: float, share: float = 1) -> np.ndarray:
        return eye + depth * np.array([(1, -1), (1, 1)]) * (1, slope * aspect * share)

    canvas, reach = Canvas(340), shot.far + 0.5
    canvas.panel([eye - (1.5, 0), *across(reach)], (0, 0, 440, 340), "from above")
    canvas.area([[eye, *across(reach)]], BLUE, 0.12)
    canvas.lines([(eye, end) for end in across(reach, 0.8)], BLUE, 1, dashed=True)
    canvas.area([outline], GREEN)
    for name, depth in ("near", shot.near), ("far", shot.far):
        canvas.lines([across(depth)], WALL, 1)
        canvas.label(across(depth)[1], name, shift=(-8, -6), anchor="end")
    canvas.arrow(eye, np.add(eye, (2, 0)), YELLOW)
    canvas.label(np.add(eye, (2, 0)), "direction", YELLOW, (4, 5), "start")
    canvas.dot(eye)
    canvas.label(eye, "position", YELLOW, (-8, 5), "end")

    depth, left, up = (vertices - shot.position).T
    seen = np.stack([-left, up], axis=1) / depth[:, None] / slope
    frame = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (aspect, 1)
    canvas.panel(frame, (440, 0, 350, 340), "what the camera sees")
    canvas.area([frame], BLUE, 0.12)
    canvas.lines([0.8 * frame[[0, 1, 2, 3, 0]]], BLUE, 1, dashed=True)
    for wall in [10, 0, 1, 11], [8, 10, 11, 9], [6, 8, 9, 7]:  # those that face the camera
        canvas.area([seen[wall]], GREEN)
    canvas.label((0, 1), "margin=0.2 leaves 10% on each side", BLUE)
    return canvas.svg()


def best_view() -> str:
    """Eight level shots of a crate in a yard, each with the share of the corners that it sees."""
    outline = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    crate = [(x, y, z) for x, y in outline for z in (0.5, 1.5)]
    fences = [[(-1.6, 2.3), (-2.6, 1), (-2.6, -2.2), (0.3, -2.2)], [(2.4, -2.4), (2.4, 0.2)]]
    fences.append([(-1.6, 2.3), (0.2, 2.3)])
    obstacles = MeshIndex.from_meshes([(*block(fence, 3), np.eye(4)) for fence in fences])
    directions = [(x, y, 0) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    best = camera.best_view(crate, obstacles, 0.5, directions=directions)

    canvas = Canvas(380).panel([(-6, -5.4), (6, 5.4)])
    canvas.area([outline], GREEN)
    canvas.label((0, -1), "crate", GREEN, (0, 18))
    canvas.lines(fences, WALL, 4)
    canvas.label((-2.6, -1.3), "fence", WALL, (-8, 5), "end")
    for direction in directions:
        view = camera.best_view(crate, obstacles, 0.5, directions=[direction])
        eye, chosen = np.array(view.shot.position[:2]), view == best
        color = YELLOW if chosen else BLUE
        if chosen:
            canvas.lines([(eye, corner) for corner in outline], DIM, 1, dashed=True)
        canvas.arrow(eye, eye * 0.78, color)
        canvas.dot(eye, color)
        words = f"sees {view.visible:.0%}" + (": the best view" if chosen else "")
        shift, anchor = ((-10, 5), "end") if direction[0] > 0 else ((10, 5), "start")
        canvas.label(eye, words, color, shift, anchor)
    return canvas.svg()


PICTURES = {
    "mesh-faults.svg": faults,
    "mesh-stitch.svg": stitching,
    "camera-fit.svg": framing,
    "camera-best-view.svg": best_view,
}
