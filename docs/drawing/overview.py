"""The README's picture: six jobs, side by side."""

import numpy as np

from segfast import MeshIndex, Navigator, Region, SegmentIndex, camera, level

from .canvas import BLUE, DIM, GREEN, PURPLE, RED, WALL, WIDTH, YELLOW, Canvas

ROOM = [(0, 0), (12, 0), (12, 8), (0, 8)]
WALLS = SegmentIndex.from_polylines(
    [ROOM, [(4, 3), (5.5, 2.5), (6, 5.5), (4.5, 6)], [(8, 0), (9, 0), (9, 4), (8, 4)]], closed=True
)
ROW = 190  # pixels


def light(canvas: Canvas) -> None:
    canvas.area([WALLS.visibility((7.2, 6.2), 20)], YELLOW)
    canvas.lines(WALLS.segments)
    canvas.dot((7.2, 6.2))


def movement(canvas: Canvas) -> None:
    canvas.lines(WALLS.segments)
    trail = [(1.2, 2.2)]
    for _ in range(14):
        trail.append(WALLS.slide(trail[-1], (0.6, 0.42), 0.6).position)
    for center in trail[::2]:
        canvas.circle(center, 0.6, BLUE, 0.15)
    if way := Navigator(WALLS, 0.5).path((10.7, 1), (1.2, 0.9)):
        canvas.lines([way.points], GREEN, dashed=True)
        canvas.circle(way.points[0], 0.5, GREEN)


def rooms(canvas: Canvas) -> None:
    drawn = SegmentIndex.from_polylines(
        [[*ROOM, ROOM[0]], [(5, 0), (5, 7.4)], [(4.2, 4), (12, 4)], [(9, 4), (9, 8)]]
    )
    found = level.rooms(level.mend(drawn, gap=0.7).segments)
    for room, color in zip(found, (BLUE, GREEN, PURPLE, YELLOW), strict=True):
        canvas.area([room.outline], color, 0.2, "none")
    canvas.lines(drawn.segments)
    for fault in level.check(drawn, gap=0.7):
        canvas.circle(fault.point, 0.45, RED, 0.1)


def regions(canvas: Canvas) -> None:
    blasts = Region.around((11, 6.5), 3, tol=0.15) | Region.around((4, 3.5), 1.8, tol=0.15)
    mesh = (Region([ROOM]) - blasts).triangulate()
    for corners in mesh.vertices[mesh.triangles]:
        canvas.area([corners], PURPLE, 0.2)


def rays(canvas: Canvas) -> None:
    heights = [0, 0, 0, 0, 0, 1, 2.5, 0.5, 0, 1.5, 3, 1, 0, 0.5, 1, 0]
    vertices = [(3 * (k % 4), 2 * (k // 4), z) for k, z in enumerate(heights)]
    cells = [k for k in range(11) if k % 4 < 3]
    triangles = [t for k in cells for t in ((k, k + 1, k + 5), (k, k + 5, k + 4))]
    canvas.mesh(vertices, triangles)
    ground, eye = MeshIndex(vertices, triangles), (0, 0, 5)
    for direction in (2, 1, -4), (5, 1.5, -4), (6, 3.5, -2.6):
        if hit := ground.raycast(eye, direction):
            canvas.lines([(eye, hit.point)], BLUE)
            canvas.dot(hit.point)


def framing(canvas: Canvas) -> None:
    """Seen from above."""
    points = np.array([(8, 2, 0), (10.5, 1.2, 0), (11.5, 4, 0), (9.5, 6.5, 0), (7, 5.5, 0)])
    eye = np.array(camera.fit_points(points, (1, 0, 0), 0.7).position[:2])
    slopes = (points[:, 1] - eye[1]) / (points[:, 0] - eye[0])
    far = [eye + (12 - eye[0]) * np.array([1, slope]) for slope in (slopes.min(), slopes.max())]
    canvas.area([[eye, *far]], GREEN, 0.12)
    canvas.area([points[:, :2]], DIM, 0.6, WALL)
    canvas.dot(eye, GREEN)


def overview() -> str:
    panels = {
        "Light and sight": (light, ROOM),
        "Sliding bodies and paths": (movement, ROOM),
        "Faults and rooms": (rooms, ROOM),
        "Cutting and triangulating": (regions, ROOM),
        "Rays on meshes": (rays, [(0, 0, 5), (0, 0, 0), (9, 0, 0), (9, 6, 0), (6, 4, 3)]),
        "Framing a shot": (framing, ROOM),
    }
    canvas = Canvas(2 * ROW + 8)
    for k, (caption, (draw, view)) in enumerate(panels.items()):
        draw(canvas.panel(view, (k % 3 * WIDTH / 3, k // 3 * ROW, WIDTH / 3, ROW), caption))
    return canvas.svg()


PICTURES = {"overview.svg": overview}
