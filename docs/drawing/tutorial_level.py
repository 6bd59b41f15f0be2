"""The pictures of the first tutorial. Their scene comes from running that page's own examples."""

import doctest
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from drawing.canvas import BLUE, DIM, GREEN, RED, YELLOW, Canvas
from segfast import level

PAGE = Path(__file__).parents[1] / "tutorial-level.md"
RADIUS = 10


@cache
def tutorial() -> SimpleNamespace:
    """The variables that a reader has after the last step."""
    names: dict[str, Any] = {}
    for example in doctest.DocTestParser().get_examples(PAGE.read_text(encoding="utf-8")):
        exec(example.source, names)
    return SimpleNamespace(**names)


def up(points: Any) -> np.ndarray:
    """The level has y down, and the canvas has y up."""
    return np.asarray(points, float) * (1, -1)


def draw_tiles(canvas: Canvas, walls: Any) -> None:
    canvas.area([up(ring) for ring in level.chains(walls)], DIM, 0.45)
    canvas.lines(up(walls))


def chase() -> str:
    page = tutorial()
    canvas = Canvas(386).panel(up(page.mended))
    canvas.area([up(page.light)], YELLOW, 0.25, edge="none")
    draw_tiles(canvas, page.walls_of(page.rows))
    canvas.lines(up(page.mended))
    canvas.lines([up(page.navigator.path(page.den, page.spawn).points)], RED, dashed=True)
    for body, name, color in (page.spawn, "player", BLUE), (page.den, "enemy", RED):
        canvas.circle(up(body), RADIUS, color, 1)
        canvas.label(up(body), name, color, (8, 32))
    canvas.label(up((470, 66)), "light", YELLOW)
    canvas.label(up((140, 74)), "the enemy's path", RED)
    return canvas.svg()


def mistakes() -> str:
    page = tutorial()
    canvas = Canvas(356).panel(up([(0, 0), (710, 288)]))
    draw_tiles(canvas, page.draft)
    canvas.lines([up(page.fence)])
    *way, last, outside = up(page.escape.points)
    canvas.lines([[*way, last]], RED)
    canvas.arrow(last, outside, RED)
    canvas.dot(up(page.spawn), BLUE)
    canvas.label(up(page.spawn), "spawn", BLUE)
    canvas.label(outside, "way out", RED, (-24, -20))
    (gap,) = page.report
    canvas.circle(up(gap.point), 12, YELLOW, 0)
    canvas.label(up(gap.point), f"gap of {gap.distance:g}", YELLOW, (-18, -10), "end")
    return canvas.svg()


def slide() -> str:
    page = tutorial()
    start, end = np.array(page.start), page.move.position
    touch = start + page.walls.sweep(start, page.motion, RADIUS).t * np.array(page.motion)
    canvas = Canvas(280).panel(up([(380, 174), (560, 256)]))
    fence = page.mended[(page.mended == page.fence[0]).all(axis=2).any(axis=1)]
    canvas.lines(up([*fence, [(350, 256), (590, 256)]]), width=3)
    canvas.arrow(up(touch), up(start + page.motion), DIM, dashed=True)
    for center, opacity in (start, 0.1), (touch, 0.1), (end, 0.4):
        canvas.circle(up(center), RADIUS, BLUE, opacity)
    canvas.lines([up([start, touch])], GREEN)
    canvas.arrow(up(touch), up(end), GREEN)
    canvas.label(up(start), "start", BLUE, (36, 5), "start")
    canvas.label(up(end), "move.position", BLUE, (36, 14), "start")
    canvas.label(up(start + page.motion), "start + motion", shift=(-10, 5), anchor="end")
    canvas.label(up(page.fence[0]), "fence", shift=(-16, 4), anchor="end")
    return canvas.svg()


PICTURES = {
    "tutorial-chase.svg": chase,
    "tutorial-mistakes.svg": mistakes,
    "tutorial-slide.svg": slide,
}
