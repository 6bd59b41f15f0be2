"""The pictures of rays, movement and light among 2D walls."""

import numpy as np

from segfast import SegmentIndex

from .canvas import BLUE, DIM, GREEN, PURPLE, RED, TEXT, YELLOW, Canvas

# The level of the guides' examples.
ROOM = [(0, 0), (10, 0), (10, 6), (0, 6)]
PILLAR = [(4, 2), (6, 2), (6, 4), (4, 4)]
WALLS = SegmentIndex.from_polylines([ROOM, PILLAR], closed=True)


def rays() -> str:
    """The three commonest questions, asked of one room."""
    canvas = Canvas(220)

    canvas.column(0, 3, ROOM, "raycast: what does it hit?").lines(WALLS.segments)
    origin = (6.5, 5.2)
    hit = WALLS.raycast(origin, (1, -1.125))
    canvas.arrow(origin, hit.point)
    tip = np.add(hit.point, np.multiply(hit.normal, 2))
    canvas.arrow(hit.point, tip, GREEN)
    canvas.dot(origin, BLUE)
    canvas.dot(hit.point)
    canvas.label(origin, "origin", BLUE, (-10, 5), "end")
    canvas.label(tip, "normal", GREEN, (-6, 8), "end")
    canvas.label(hit.point, "point", YELLOW, (-6, 20), "end")

    canvas.column(1, 3, ROOM, "line_of_sight: is it in view?").lines(WALLS.segments)
    eye = (1, 3.5)
    for target, shift in [((7, 5.3), (10, 5)), ((8.5, 2), (0, 22))]:
        is_seen = WALLS.line_of_sight(eye, target)
        color = GREEN if is_seen else RED
        canvas.lines([(eye, target)], color, dashed=not is_seen)
        canvas.dot(target, color)
        canvas.label(target, str(is_seen), color, shift, "start" if is_seen else "middle")
    canvas.dot(eye, BLUE)

    canvas.column(2, 3, ROOM, "nearest: which wall is closest?").lines(WALLS.segments)
    for p in [(1.2, 4), (7.1, 1.7), (8.3, 4.9)]:
        near = WALLS.nearest(p)
        canvas.circle(p, near.distance, BLUE, 0.1)
        canvas.lines([(p, near.point)], BLUE)
        canvas.dot(p, BLUE)
        canvas.dot(near.point)
    return canvas.svg()


def movement() -> str:
    """One step into a floor, as each of the three calls answers it."""
    canvas, floor = Canvas(250), SegmentIndex([(0, 0, 10, 0)])
    start, motion, radius = np.array([1.0, 5.0]), np.array([8.0, -6.5]), 0.9
    hit = floor.sweep(start, motion, radius)
    contact = start + hit.t * motion
    outcomes = [
        ("slide: go on along the wall", floor.slide(start, motion, radius).position, GREEN),
        ("bounce: reflect off it", floor.bounce(start, motion, radius).position, PURPLE),
        ("sweep: find the first contact", contact, YELLOW),
    ]
    for number, (caption, end, color) in enumerate(outcomes):
        canvas.column(number, 3, [(0, -1.5), (10, 6)], caption).lines(floor.segments)
        canvas.arrow(start, start + motion, DIM, dashed=True)
        canvas.label(start + motion, "motion", TEXT, (-22, 6), "end")
        canvas.circle(start, radius)
        canvas.label(start, "start", BLUE, (26, -4), "start")
        canvas.circle(end, radius, color)
        if end is contact:
            canvas.arrow(start, contact, color)
            canvas.dot(hit.point)
        else:
            canvas.lines([(start, contact)], color)
            canvas.arrow(contact, end, color)
    return canvas.svg()


def light() -> str:
    """A lamp, a guard's gaze and a torch on the pillar."""
    canvas = Canvas(220)
    lights = {
        "a lamp": ((2, 3), 100, {}),
        "a cone, with sides=64": ((1, 1), 8, {"sides": 64, "cone": (0.35, 0.7)}),
        "on a wall, with facing=(1, 0)": ((6, 3), 3.5, {"sides": 64, "facing": (1, 0)}),
    }
    for number, (caption, (origin, reach, options)) in enumerate(lights.items()):
        canvas.column(number, 3, ROOM, caption)
        canvas.area([WALLS.visibility(origin, reach, **options)], YELLOW, 0.35)
        canvas.lines(WALLS.segments)
        canvas.dot(origin)
    return canvas.svg()


PICTURES = {"rays.svg": rays, "movement.svg": movement, "light.svg": light}
