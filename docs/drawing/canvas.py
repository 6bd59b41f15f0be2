"""A small SVG canvas for the manual's diagrams, in the colours of `level.to_svg`.

Shapes are given in world coordinates. 2D points have y up. 3D points have z up, and are seen in
parallel projection from the front right and above. Later shapes cover earlier ones.
"""

from html import escape
from typing import Any

import numpy as np

from segfast._svg.frame import BACKGROUND, TEXT, WALL, WIDTH

__all__ = ["BLUE", "DIM", "GREEN", "PURPLE", "RED", "TEXT", "WALL", "YELLOW", "Canvas"]

BLUE, GREEN, YELLOW, RED, PURPLE = "#58a6ff", "#56d364", "#e3b341", "#ff7b72", "#d2a8ff"
DIM = "#59636e"
MARGIN = 24  # pixels

# Where right, up and toward the viewer lie in a 3D world. They are unit vectors, square to each
# other, in decimals that need no trigonometry and so are the same on every platform.
VIEW = np.array([(0.8, 0.6, 0.0), (-0.36, 0.48, 0.8), (0.48, -0.64, 0.6)])


def flat(points: Any) -> np.ndarray:
    """Points as the viewer sees them."""
    points = np.asarray(points, float)
    return points if points.shape[-1] == 2 else (points[..., None, :] * VIEW[:2]).sum(axis=-1)


class Canvas:
    """A picture that is WIDTH pixels wide, in one panel or several."""

    def __init__(self, height: int = 320) -> None:
        self.height, self.parts = height, []

    def panel(self, view: Any, box: Any = None, caption: str = "") -> "Canvas":
        """Fit the points `view` into `box`, which is (left, top, width, height) in pixels."""
        left, top, width, height = box or (0, 0, WIDTH, self.height)
        if caption:
            self._text(np.array([left + width / 2, top + height - 12]), caption, TEXT, "middle")
            height -= 16
        points = flat(view).reshape(-1, 2)
        lo, hi = points.min(axis=0), points.max(axis=0)
        self.scale = ((np.array([width, height]) - 2 * MARGIN) / (hi - lo)).min()
        self._middle, self._center = (lo + hi) / 2, np.array([left + width / 2, top + height / 2])
        return self

    def column(self, number: int, count: int, view: Any, caption: str = "") -> "Canvas":
        """A panel that is one of `count` side by side."""
        return self.panel(view, (number * WIDTH / count, 0, WIDTH / count, self.height), caption)

    def pixels(self, points: Any) -> np.ndarray:
        return self._center + (flat(points) - self._middle) * self.scale * (1, -1)

    def lines(self, lines: Any, color: str = WALL, width: float = 2, dashed: bool = False) -> None:
        """Polylines, such as an (n, 2, 2) array of walls."""
        path = "".join(f"M{_pairs(self.pixels(line))}" for line in lines)
        dashes = ' stroke-dasharray="5 6"' if dashed else ""
        self.parts.append(f'<path d="{path}" stroke="{color}" stroke-width="{width}"{dashes}/>')

    def arrow(self, start: Any, end: Any, color: str = BLUE, dashed: bool = False) -> None:
        self.lines([(start, end)], color, dashed=dashed)
        tail, tip = self.pixels([start, end])
        back = (tail - tip) / np.sqrt(((tail - tip) ** 2).sum()) * 10
        side = back[::-1] * (0.4, -0.4)
        head = _pairs(np.array([tip, tip + back + side, tip + back - side]))
        self.parts.append(f'<path d="M{head}Z" fill="{color}"/>')

    def area(self, rings: Any, color: str = BLUE, opacity: float = 0.25, edge: str = "") -> None:
        """A polygon, as a list of rings. A ring within another is a hole."""
        path = "".join(f"M{_pairs(self.pixels(ring))}Z" for ring in rings)
        self.parts.append(
            f'<path d="{path}" fill="{color}" fill-opacity="{opacity}" fill-rule="evenodd" '
            f'stroke="{edge or color}"/>'
        )

    def mesh(
        self, vertices: Any, triangles: Any, colors: Any = "#2d3744", opacity: float = 0.9
    ) -> None:
        """3D triangles, the farthest first. `colors` is one colour, or one for each triangle."""
        corners = np.asarray(vertices, float)[np.asarray(triangles)]
        colors = np.broadcast_to(colors, len(corners))
        for k in np.argsort((corners * VIEW[2]).sum(axis=(1, 2)).round(6), kind="stable"):
            self.area([corners[k]], colors[k], opacity, DIM)

    def circle(self, center: Any, radius: float, color: str = BLUE, opacity: float = 0.25) -> None:
        """A circle or a ball, whose radius is in world units."""
        x, y = map(_number, self.pixels(center))
        self.parts.append(
            f'<circle cx="{x}" cy="{y}" r="{_number(radius * self.scale)}" fill="{color}" '
            f'fill-opacity="{opacity}" stroke="{color}" stroke-width="1.5"/>'
        )

    def dot(self, point: Any, color: str = YELLOW) -> None:
        self.circle(point, 4 / self.scale, color, 1)

    def label(
        self,
        point: Any,
        words: str,
        color: str = TEXT,
        shift: Any = (0, -12),
        anchor: str = "middle",
    ) -> None:
        """Text near a point. `shift` is in pixels, with y down."""
        self._text(self.pixels(point) + shift, words, color, anchor)

    def _text(self, pixel: np.ndarray, words: str, color: str, anchor: str) -> None:
        x, y = map(_number, pixel)
        self.parts.append(
            f'<text x="{x}" y="{y}" fill="{color}" text-anchor="{anchor}">{escape(words)}</text>'
        )

    def svg(self) -> str:
        size = f'width="{WIDTH}" height="{self.height}"'
        head = (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {self.height}" '
            'fill="none" stroke-linecap="round" stroke-linejoin="round" font-family="sans-serif" '
            'font-size="15">'
        )
        paper = f'<rect {size} rx="6" fill="{BACKGROUND}"/>'
        return "\n".join([head, paper, *self.parts, "</svg>\n"])


def _number(pixels: float) -> str:
    """To a tenth. The nudge keeps round numbers off the ties, where a last bit would show."""
    return f"{round(float(pixels) + 1e-6, 1) + 0.0:g}"


def _pairs(pixels: np.ndarray) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in pixels)
