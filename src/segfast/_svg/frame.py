"""Where a picture puts things: what is in view, its pixels, and how those are written.

Browsers draw in single precision, so a picture holds pixels, never world coordinates, and whatever
leaves the view is cut off before it is scaled.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from segfast import batch
from segfast._input.arrays import Array, np

WIDTH, MARGIN = 800, 24  # pixels
ROW = 26  # pixels for a line of a legend, or for the caption
BACKGROUND, WALL, TEXT = "#161b22", "#aab4c2", "#e6edf3"
_LINES_PER_PATH = 1000  # XML parsers refuse a very long attribute
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Frame:
    """The map from world coordinates to pixels (y down) at which some points just fit."""

    def __init__(self, points: Array, y_down: bool) -> None:
        points = points if len(points) else np.zeros((1, 2))
        self.lo, self.hi = points.min(axis=0), points.max(axis=0)
        # Halving keeps the widest extent finite, but would blur the narrowest.
        self._shrink = 0.5 if (self.hi / 2 - self.lo / 2).max() > 1e300 else 1.0
        extent = self.hi * self._shrink - self.lo * self._shrink
        self._span = extent.max() or 1.0
        width, height = (extent / self._span * (WIDTH - 2 * MARGIN)).tolist()
        self.area = (width + 2 * MARGIN) * (height + 2 * MARGIN)
        self.height = round(height) + 2 * MARGIN
        self._axes = 1, 1 if y_down else -1
        self._corner = (WIDTH - width) / 2, (self.height - self._axes[1] * height) / 2

    def pixels(self, points: Array) -> Array:
        """The pixels of points that are in view."""
        shares = (points * self._shrink - self.lo * self._shrink) / self._span
        return np.asarray(self._corner + shares * (WIDTH - 2 * MARGIN) * self._axes)

    def holds(self, points: Array) -> Array:
        return np.asarray(((self.lo <= points) & (points <= self.hi)).all(axis=-1))

    def lines(self, segments: Array) -> tuple[Array, Array]:
        """The rows of the segments that reach the view, and the pixels of their parts in it."""
        rows = np.arange(len(segments))
        for axis, limit, side in self._sides():
            beyond = side(segments[..., axis], limit)
            kept = ~beyond.all(axis=1)
            rows, segments, beyond = rows[kept], segments[kept], beyond[kept]
            segments[beyond] = _crossings(segments[beyond.any(axis=1)], axis, limit)
        return rows, self.pixels(segments)

    def ring(self, corners: Array) -> Array:
        """The pixels of a ring's part in view, by Sutherland and Hodgman's method."""
        if self.holds(corners).all():
            return self.pixels(corners)
        for axis, limit, side in self._sides():
            beyond = side(corners[:, axis], limit)
            if beyond.all():
                return np.empty((0, 2))
            crosses = beyond != np.roll(beyond, -1)
            edges = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
            edges[crosses, 1] = _crossings(edges[crosses], axis, limit)
            corners = edges[np.stack([~beyond, crosses], axis=1)]
        return self.pixels(corners)

    def _sides(self) -> Iterator[tuple[int, float, np.ufunc]]:
        """For each side of the view: its axis, its coordinate, and the test for being beyond it."""
        for axis in 0, 1:
            yield axis, self.lo[axis], np.less
            yield axis, self.hi[axis], np.greater


def _crossings(segments: Array, axis: int, limit: float) -> Array:
    """Where each reaches `limit`, correctly rounded: the view may be far smaller than a wall."""
    side = segments.copy()
    side[..., axis] = limit
    return batch.intersection_point(segments[:, 0], segments[:, 1], side[:, 0], side[:, 1])


def path(lines: Array) -> str:
    rows = lines.reshape(-1, 4).tolist()
    return "".join(f"M{x0:.2f} {y0:.2f}L{x1:.2f} {y1:.2f}" for x0, y0, x1, y1 in rows)


def stroked(kind: str, lines: Array, colour: str, width: float) -> Iterator[str]:
    yield f'<g class="{kind}" stroke="{colour}" stroke-width="{width:.2f}">'
    for start in range(0, len(lines), _LINES_PER_PATH):
        yield f'<path d="{path(lines[start : start + _LINES_PER_PATH])}"/>'
    yield "</g>"


def corner_list(corners: Array) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in corners.tolist())


def place(x: float, y: float, scale: float = 1.0) -> str:
    scaled = "" if scale == 1 else f" scale({scale:.3f})"
    return f'transform="translate({x:.2f} {y:.2f}){scaled}"'


def as_text(words: str) -> str:
    """Words that cannot be taken for markup. They are in ASCII, to be saved in any encoding."""
    words = html.escape(_NOT_IN_XML.sub("\ufffd", words))
    return words.encode("ascii", "xmlcharrefreplace").decode()


def text(x: int, y: int, words: str, size: int, colour: str) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{as_text(words)}</text>'


def in_words(point: Array) -> str:
    return "({}, {})".format(*(repr(x + 0.0).removesuffix(".0") for x in point.tolist()))
