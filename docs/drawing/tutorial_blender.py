"""The Blender tutorial's picture. It builds the same scene from arrays, so it needs no Blender."""

import math

import numpy as np

from segfast import MeshIndex, camera, mesh

from .canvas import BLUE, GREEN, RED, TEXT, WALL, YELLOW, Canvas

CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
SIDES = [(0, 1, 3, 2), (2, 3, 7, 6), (6, 7, 5, 4), (4, 5, 1, 0), (2, 6, 4, 0), (7, 3, 1, 5)]
CUBE = np.array([half for a, b, c, d in SIDES for half in ((a, b, c), (a, c, d))])
CRATE = np.add(CORNERS, (0, 0, 1))
BLOCK = CORNERS * (2.5, 0.1, 2) + (-1, -3, 2)
FOOTPRINT = [0, 4, 6, 2]
FILL = "#2d3744"


def prop(mended: bool) -> MeshIndex:
    """The crate and its label."""
    y = -1.01 if mended else -1
    label = [(x, y, z) for z in (0.5, 1.5) for x in (-0.5, 0.5)]
    triangles = CUBE if mended else np.concatenate([CUBE[:10], CUBE[10:, ::-1]])
    return MeshIndex.from_meshes([(CRATE, triangles), (label, [(0, 1, 3), (0, 3, 2)])])


def views() -> tuple[camera.Vantage, camera.Vantage]:
    """The view from the front, and the best one."""
    subject = prop(mended=True)
    obstacles = MeshIndex.from_meshes([(subject.vertices, subject.triangles), (BLOCK, CUBE)])
    scene, frame = (subject.vertices, obstacles, math.radians(35)), {"aspect": 4 / 3, "margin": 0.3}
    front = camera.best_view(*scene, directions=[(0, 1, 0)], **frame)
    return front, camera.best_view(*scene, **frame)


def draw_faults(canvas: Canvas) -> None:
    faulty = prop(mended=False)
    report = mesh.inspect(faulty.vertices, faulty.triangles, tol=0.001)
    colors = np.full(len(faulty), FILL)
    colors[report[report.kind == "flipped"].faulty_triangles()] = RED
    colors[report[report.kind == "z_fight"].second] = YELLOW
    canvas.column(0, 2, CRATE, "mesh.inspect finds two faults")
    canvas.mesh(faulty.vertices, faulty.triangles[:12], colors[:12], opacity=1)
    canvas.mesh(faulty.vertices, faulty.triangles[12:], colors[12:], opacity=1)
    canvas.label((0, 0, 2), "flipped", FILL, (0, -18))
    canvas.label((-1, -1, 1), "z_fight", YELLOW, (-8, 15), "end")


def draw_views(canvas: Canvas) -> None:
    canvas.column(1, 2, [(-3.8, -6), (6, 1)], "camera.best_view, seen from above")
    outline, label = CRATE[FOOTPRINT, :2], prop(mended=True).vertices[8:10, :2]
    front, best = views()
    for view, color, name in (front, RED, "front"), (best, GREEN, "best"):
        eye = view.shot.position[:2]
        canvas.lines([(eye, corner) for corner in outline], color, 1, dashed=view is front)
        canvas.dot(eye, color)
        canvas.label(eye, f"{name}: sees {view.visible:.0%}", color, (0, 22))
    canvas.area([outline], FILL, 1, BLUE)
    canvas.lines([label], YELLOW, 4)
    canvas.area([BLOCK[FOOTPRINT, :2]], WALL, 1)
    canvas.label((0, 0), "crate", TEXT, (0, 5))
    canvas.label((-2.8, -3), "wall")


def tutorial_blender() -> str:
    canvas = Canvas(340)
    draw_faults(canvas)
    draw_views(canvas)
    return canvas.svg()


PICTURES = {"tutorial-blender.svg": tutorial_blender}
