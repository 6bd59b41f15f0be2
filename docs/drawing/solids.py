"""The pictures of meshes.md, bodies.md and overlaps.md."""

from itertools import pairwise
from typing import Any

import numpy as np

from segfast import Contact, Containment, MeshIndex

from .canvas import BLUE, DIM, GREEN, RED, TEXT, YELLOW, Canvas, flat

PLACES = {Containment.INSIDE: GREEN, Containment.BOUNDARY: YELLOW, Containment.OUTSIDE: RED}


def mesh_queries() -> str:
    corners = np.array([(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0), (2, 2, 5)])
    tent = MeshIndex(corners, [(0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4), (0, 2, 1), (0, 3, 2)])
    canvas = Canvas(290)

    def panel(number: int, caption: str, lit: int = -1) -> None:
        canvas.column(number, 3, [*corners, (1.5, -3, 2)], caption)
        canvas.mesh(corners, tent.triangles[:2])  # the two that face the viewer
        canvas.lines(corners[tent.triangles[:2, [0, 1, 2, 0]]], width=1.5)
        if lit >= 0:
            canvas.area([corners[tent.triangles[lit]]], BLUE, 0.2)

    origin = (1.5, -3, 2)
    hit = tent.raycast(origin, (0, 1, 0))
    panel(0, "raycast", hit.index)
    canvas.arrow(origin, hit.point)
    canvas.dot(origin, BLUE)
    canvas.dot(hit.point)
    canvas.label(origin, "origin", BLUE, (8, 22))
    canvas.label(hit.point, "hit", YELLOW, (10, 5), "start")

    p = (6, 2, 4)
    near = tent.nearest(p)
    panel(1, "nearest", near.index)
    canvas.lines([(p, near.point)], BLUE, dashed=True)
    canvas.dot(p, BLUE)
    canvas.dot(near.point)
    canvas.label(p, "p", BLUE)

    panel(2, "contains")
    for p, shift in [((2, 1, 1), (-6, 22)), ((2, 2, 5), (0, -11)), ((4, 2.5, 4.2), (0, -11))]:
        place = tent.contains(p)
        canvas.dot(p, PLACES[place])
        canvas.label(p, place.name, PLACES[place], shift)
    return canvas.svg()


def tube(outline: Any) -> tuple[Any, Any]:
    """A square or three sides of one, given in x and y, drawn out along z and capped."""
    vertices = [(x, y, z) for x, y in outline for z in (-9, 9)]
    quads = [(k, k + 2, k + 3, k + 1) for k in range(0, len(vertices) - 2, 2)]
    quads += [(6, 4, 2, 0), (1, 3, 5, 7)]
    return vertices, [half for a, b, c, d in quads for half in ((a, b, c), (a, c, d))]


def square(lo: int, hi: int) -> list[tuple[int, int]]:
    return [(hi, lo), (hi, hi), (lo, hi), (lo, lo), (hi, lo)]


def mesh_inside() -> str:
    slices = {
        "closed": [square(1, 7)],
        "no bottom": [square(1, 7)[:4]],
        "overlapping": [square(1, 5), square(3, 7)],
        "hollow": [square(1, 7), square(3, 5)[::-1]],
    }
    points = np.array([(x + 0.5, y + 0.5, 0) for x in range(8) for y in range(8)])
    canvas = Canvas(250)
    for number, (caption, outlines) in enumerate(slices.items()):
        canvas.panel([(0, 0), (8, 8)], (200 * number, 26, 200, 220), caption)
        canvas.lines(outlines)
        inside = MeshIndex.from_meshes(map(tube, outlines)).contains_many(points) > 0
        for chosen, color, width in (inside, GREEN, 8), (~inside, DIM, 4):
            canvas.lines([(p, p + 0.01) for p in points[chosen, :2]], color, width)
    canvas.panel([(0, 0), (8, 8)])
    canvas.label((4, 8), "A slice through each mesh. The green points are inside.", shift=(0, 4))
    return canvas.svg()


def capsule(canvas: Canvas, center: Any, radius: float, axis: Any, color: str) -> None:
    """An upright capsule, whose outline is two half circles."""
    bottom, top = flat(np.subtract(center, axis)), flat(np.add(center, axis))
    s = np.linspace(-1, 1, 17)  # the tangent of half the angle, which needs no trigonometry
    arc = radius * np.column_stack([2 * s, 1 - s * s]) / (1 + s * s)[:, None]
    canvas.area([np.vstack([top + arc, bottom - arc])], color)


def capsule_slide() -> str:
    canvas = Canvas(380).panel([(-1, -1.3), (1, 1.3)], (0, 0, 250, 380))
    capsule(canvas, (0, 0), 0.5, (0, 0.5), BLUE)
    canvas.lines([((0, -0.5), (0, 0))], YELLOW, dashed=True)
    canvas.arrow((0, 0), (0, 0.5), YELLOW)
    canvas.arrow((0, -0.5), (0.5, -0.5), GREEN)
    canvas.dot((0, 0), TEXT)
    canvas.label((0, 0), "center", TEXT, (-56, 5), "end")
    canvas.label((0, 0.25), "axis", YELLOW, (9, 5), "start")
    canvas.label((0.5, -0.5), "radius", GREEN, (7, 5), "start")

    vertices = [(0, 0, 0), (9, 0, 0), (9, 9, 0), (0, 9, 0), (0, 9, 4), (9, 9, 4)]
    yard = MeshIndex(vertices, [(0, 1, 2), (0, 2, 3), (3, 2, 5), (3, 5, 4)])
    start, motion, radius, axis = np.array([1, 1, 5]), np.array([5, 10, -10]), 0.5, (0, 0, 0.5)
    way = [yard.slide(start, motion * k / 40, radius, axis=axis).position for k in range(41)]
    hit = yard.sweep(start, motion, radius, axis=axis)
    landing = start + hit.t * motion

    canvas.panel(vertices, (250, 0, 550, 380))
    canvas.mesh(vertices, yard.triangles)
    canvas.arrow(start, start + motion, RED, dashed=True)
    canvas.label(start + motion, "start + motion", RED, (0, 22))
    canvas.lines([(start, start * (1, 1, 0))], DIM, dashed=True)
    canvas.lines([way], GREEN)
    for center, color, words, shift, anchor in [
        (start, BLUE, "start", (-22, 0), "end"),
        (landing, YELLOW, "sweep stops here", (-8, 44), "middle"),
        (way[-1], GREEN, "slide ends here", (8, -34), "middle"),
    ]:
        capsule(canvas, center, radius, axis, color)
        canvas.dot(center, color)
        canvas.label(center, words, color, shift, anchor)
    return canvas.svg()


def overlap_kinds() -> str:
    corners = [(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0)]
    floor = MeshIndex(corners, [(0, 1, 2), (0, 2, 3)])
    props = {
        "passes through": [(2.5, 0.5, -2), (1.2, 0.5, 2), (3.8, 0.5, 2)],
        "shares an area": [(1.3, 0.5, 0), (3.6, 0.5, 0), (3.6, 2.8, 0)],
        "any other contact": [(1.5, 1, 0), (3.6, 1, 0), (2.5, 1, 2.5)],
    }
    canvas = Canvas(260)
    for number, (words, prop) in enumerate(props.items()):
        found = floor.pairs((prop, [(0, 1, 2)]))
        view = [*corners, (2.5, 0.5, -2), (0, 4, 0.3)]
        canvas.column(number, 3, view, f"{Contact(found.kind[0]).name}: {words}")
        canvas.area([prop], BLUE, 0.4)
        canvas.mesh(corners, floor.triangles, opacity=0.8)
        canvas.area([above_floor(np.array(prop))], BLUE, 0.5)
        canvas.dot(found.point[0])
    return canvas.svg()


def above_floor(triangle: np.ndarray) -> list[np.ndarray]:
    """The part of a triangle that the floor does not hide."""
    part = []
    for a, b in pairwise([*triangle, triangle[0]]):
        if a[2] >= 0:
            part.append(a)
        if a[2] * b[2] < 0:
            part.append(a + (b - a) * a[2] / (a[2] - b[2]))
    return part


PICTURES = {
    "mesh-queries.svg": mesh_queries,
    "mesh-inside.svg": mesh_inside,
    "capsule-slide.svg": capsule_slide,
    "overlap-kinds.svg": overlap_kinds,
}
