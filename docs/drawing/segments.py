"""The pictures of the single calls, of exactness, of batches and of engine-script strings."""

from itertools import groupby

import numpy as np

import segfast
from segfast import batch, script

from .canvas import BLUE, DIM, GREEN, RED, TEXT, WALL, WIDTH, YELLOW, Canvas


def contacts() -> str:
    """One pair of segments for each `Contact`, named and marked by `intersection`."""
    pairs = [
        [(0, 0), (8, 2), (2, 3), (5, -1)],
        [(0, 0), (8, 2), (2, 3), (4, 1)],
        [(0, 0), (6, 1.5), (2, 0.5), (8, 2)],
        [(0, 0), (8, 2), (2, 3), (3.5, 1.7)],
        [(0, 0), (8, 2), (0, 1.5), (6, 3)],
        [(0, 0), (3, 0.75), (5, 1.25), (8, 2)],
    ]
    canvas = Canvas(360)
    for number, (a, b, c, d) in enumerate(pairs):
        found = segfast.intersection(a, b, c, d)
        box = (number % 3 * WIDTH / 3, number // 3 * 175, WIDTH / 3, 175)
        canvas.panel([(-0.5, -1), (8.5, 3)], box, found.kind.name)
        canvas.lines([(a, b)], WALL, 3)
        canvas.lines([(c, d)], BLUE, 3)
        for point, name in (a, "a"), (b, "b"):
            canvas.label(point, name, WALL, (0, 20))
        for point, name in (c, "c"), (d, "d"):
            canvas.label(point, name, BLUE, (4, -11))
        if found:
            canvas.lines([(found.point, found.end)], YELLOW, 4)
            canvas.dot(found.point)
            canvas.dot(found.end)
    return canvas.svg()


def signs() -> str:
    """Which side of the line y = x the doubles next to (0.5, 0.5) are on, by two methods."""
    size, b, c = 64, (12, 12), (24, 24)
    doubles = 0.5 + np.arange(size) * 2.0**-53
    x, y = np.meshgrid(doubles, doubles)
    panels = {
        "the usual cross product": np.sign((b[0] - x) * (c[1] - y) - (b[1] - y) * (c[0] - x)),
        "segfast.orient": batch.orient(np.stack([x, y], axis=-1), b, c),
    }
    colors = {1: BLUE, 0: YELLOW, -1: RED}
    canvas = Canvas(360)
    for number, (caption, sides) in enumerate(panels.items()):
        canvas.panel([(0, 0), (size, size)], (number * 320, 0, 344, 360), caption)
        for side, color in colors.items():
            canvas.area(runs(sides == side), color, 1, "none")
    for row, (side, words) in enumerate(
        [(1, "left of the line"), (0, "on it"), (-1, "right of it")]
    ):
        canvas.dot((size + 4, 38 - 6 * row), colors[side])
        canvas.label((size + 4, 38 - 6 * row), words, TEXT, (12, 5), "start")
    return canvas.svg()


def runs(cells: np.ndarray) -> list[list[tuple[int, int]]]:
    """A rectangle for each run of true cells in a row."""
    rectangles = []
    for y, row in enumerate(cells.tolist()):
        left = 0
        for is_set, run in groupby(row):
            right = left + len(list(run))
            if is_set:
                rectangles.append([(left, y), (right, y), (right, y + 1), (left, y + 1)])
            left = right
    return rectangles


def rows() -> str:
    """The first example of batches.md: one shot against four walls."""
    walls = np.array([[(1, -1), (1, 1)], [(3, 0.5), (4, 1)], [(5, -1), (7, 1)], [(8, 0), (8, 1)]])
    found = batch.intersection((0, 0), (10, 0), walls[:, 0], walls[:, 1])
    canvas = Canvas(260).panel([(-0.8, -1.8), (10.8, 1.4)])
    canvas.lines(walls, WALL, 3)
    canvas.arrow((0, 0), (10, 0))
    canvas.label((9.4, 0), "one shot", BLUE, (0, 24))
    for row, wall in enumerate(walls):
        middle, is_hit = wall[:, 0].mean(), found.hit[row]
        canvas.label((middle, 1), f"walls[{row}]")
        canvas.label((middle, -1.4), f"hit[{row}] = {is_hit}", GREEN if is_hit else RED, (0, 0))
        canvas.label((middle, -1.4), f"t[{row}] = {found.t[row]}", TEXT, (0, 22))
    for point in found.point[found.hit]:
        canvas.dot(point)
    return canvas.svg()


def strings() -> str:
    """What `isPointOnSegment` says of six points."""
    a, b = "0 0", "4 1"
    canvas = Canvas(260).panel([(-2.8, -1), (6.8, 2)])
    canvas.lines([((-2.8, -0.7), (6.8, 1.7))], DIM, dashed=True)
    canvas.lines([(script.parse_vector(a), script.parse_vector(b))], WALL, 3)
    for text in "-2 -0.5", a, "2 0.5", b, "6 1.5", "4 -0.5":
        location, point = script.isPointOnSegment(text, a, b), script.parse_vector(text)
        color = GREEN if location else RED
        canvas.dot(point, color)
        canvas.label(point, f'"{text}"', TEXT, (0, -16))
        canvas.label(point, location.name, color, (0, 28))
    return canvas.svg()


PICTURES = {"contacts.svg": contacts, "signs.svg": signs, "rows.svg": rows, "strings.svg": strings}
