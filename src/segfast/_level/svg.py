"""Pictures of walls, findings and light.

Browsers draw in single precision, so the picture holds pixels, never world coordinates. It brings
its own background, to read the same on any page, and has no ids or style sheet, which would leak
from one picture to the next in a notebook.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from segfast._input.arrays import Array, np

if TYPE_CHECKING:
    from segfast._level.report import Report

_WIDTH, _MARGIN, _ROW = 800, 24, 26  # pixels; a row holds the legend or the caption
_BACKGROUND, _WALL, _TEXT, _LIGHT = "#161b22", "#aab4c2", "#e6edf3", "#ffd67a"
_WALLS_PER_PATH = 1000  # XML parsers refuse a very long attribute


class _Mark(NamedTuple):
    colour: str
    outline: str  # a path round the origin, which leaves the fault itself in view


_MARKS = {
    "crossing": _Mark("#ff5d52", "M-9 0A9 9 0 0 0 9 0A9 9 0 0 0-9 0Z"),  # circle
    "t_junction": _Mark("#45b8ff", "M-15-9H15L0 16Z"),  # triangle
    "overlap": _Mark("#e58bff", "M-8-8H8V8H-8Z"),  # square
    "zero_length": _Mark("#3ee08f", "M0-13L8 0L0 13L-8 0Z"),  # diamond
    "gap": _Mark("#fff04d", "M0-13L4-5L12-4L6 2L8 11L0 7L-8 11L-6 2L-12-4L-4-5Z"),  # star
}


class _Frame:
    """The map from world coordinates to pixels (y down) at which some points just fit."""

    def __init__(self, points: Array, y_down: bool) -> None:
        points = points if len(points) else np.zeros((1, 2))
        self.lo, self.hi = points.min(axis=0), points.max(axis=0)
        # Halving keeps the widest extent finite, but would blur the narrowest.
        self._shrink = 0.5 if (self.hi / 2 - self.lo / 2).max() > 1e300 else 1.0
        extent = self.hi * self._shrink - self.lo * self._shrink
        self._span = extent.max() or 1.0
        width, height = extent / self._span * (_WIDTH - 2 * _MARGIN)
        self.height = round(float(height)) + 2 * _MARGIN
        self._axes = 1, 1 if y_down else -1
        self._corner = (_WIDTH - width) / 2, (self.height - self._axes[1] * height) / 2

    def pixels(self, points: Array) -> Array:
        shares = (points * self._shrink - self.lo * self._shrink) / self._span
        return np.asarray(self._corner + shares * (_WIDTH - 2 * _MARGIN) * self._axes)


def picture(walls: Array, report: Report | None, light: Array, y_down: bool) -> str:
    """What `level.to_svg` gives, from checked arguments."""
    with np.errstate(under="ignore"):  # what underflows is far smaller than a pixel
        frame = _Frame(np.concatenate([walls.reshape(-1, 2), light]), y_down)
        lines = frame.pixels(walls)
        parts = [*_draw_light(frame.pixels(light)), *_draw_walls(lines)]
        height = frame.height
        if report is not None:
            parts += _draw_findings(report, lines, frame.pixels(report.point))
            parts += _draw_legend(report, height + _ROW // 2 - 3)
            height += _ROW + 8
    caption = "1 segment" if len(walls) == 1 else f"{len(walls)} segments"
    if len(walls) or len(light):
        caption += f", {_point(frame.lo)} to {_point(frame.hi)}"
    parts.append(_text(_MARGIN, height + 6, caption, 11, _WALL))
    height += _ROW
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
            f'viewBox="0 0 {_WIDTH} {height}" style="max-width:100%;height:auto" fill="none" '
            'stroke-linecap="round" stroke-linejoin="round" font-family="sans-serif">',
            f'<rect width="{_WIDTH}" height="{height}" rx="6" fill="{_BACKGROUND}"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _draw_light(corners: Array) -> Iterator[str]:
    if len(corners):
        points = " ".join(f"{x:.2f},{y:.2f}" for x, y in corners.tolist())
        yield f'<polygon class="light" points="{points}" fill="{_LIGHT}" fill-opacity="0.38"/>'


def _draw_walls(lines: Array) -> Iterator[str]:
    # Thinner as they multiply, or a large map would be a solid blot.
    width = min(max(40 / (len(lines) + 1) ** 0.5, 0.5), 2.5)
    yield f'<g class="walls" stroke="{_WALL}" stroke-width="{width:.2f}">'
    for start in range(0, len(lines), _WALLS_PER_PATH):
        yield f'<path d="{_path(lines[start : start + _WALLS_PER_PATH])}"/>'
    yield "</g>"


def _draw_findings(report: Report, lines: Array, spots: Array) -> Iterator[str]:
    """The segments at fault, then the marks. Rare kinds come last, so that they are not buried."""
    groups = [(kind, np.flatnonzero(report.kind == kind)) for kind in _MARKS]
    groups.sort(key=lambda group: -len(group[1]))
    for kind, rows in groups:
        for index in np.setdiff1d([report.first[rows], report.second[rows]], -1):
            yield (
                f'<path class="faulty" d="{_path(lines[index])}" stroke="{_MARKS[kind].colour}" '
                f'stroke-width="2.5"><title>segment {index}</title></path>'
            )
    # Dark rims set the marks off from dense walls. All go first, so that none hides another mark.
    yield f'<g stroke="{_BACKGROUND}" stroke-width="6">'
    for kind, spot in zip(report.kind, spots, strict=True):
        yield f'<path {_place(*spot)} d="{_MARKS[kind].outline}"/>'
    yield "</g>"
    for kind, rows in groups:
        for row in rows.tolist():
            title = f"<title>{_describe(report, row)}</title>"
            yield f'<g class="finding" {_place(*spots[row])}>{title}{_mark(kind)}</g>'


def _describe(report: Report, row: int) -> str:
    first, second, distance = report.first[row], report.second[row], report.distance[row]
    size = f" of {distance:.6g}" if distance > 0 else ""
    where = f"segment {first}" if second < 0 else f"segments {first} and {second}"
    return f"{report.kind[row]}{size} at {_point(report.point[row])}: {where}"


def _draw_legend(report: Report, y: int) -> Iterator[str]:
    counts = {kind: np.count_nonzero(report.kind == kind) for kind in _MARKS}
    present = [kind for kind in _MARKS if counts[kind]]
    for column, kind in enumerate(present):
        x = _MARGIN + 12 + column * (_WIDTH - 2 * _MARGIN) // len(_MARKS)
        label = _text(20, 4, f"{kind}: {counts[kind]}", 13, _TEXT)
        yield f'<g class="legend" {_place(x, y)}>{_mark(kind)}{label}</g>'
    if not present:
        yield _text(_MARGIN, y + 4, "no findings", 13, _TEXT)


def _mark(kind: str) -> str:
    """The outline, with a tint inside that catches the mouse."""
    colour, outline = _MARKS[kind]
    return (
        f'<path d="{outline}" stroke="{colour}" stroke-width="2.5" fill="{colour}" '
        'fill-opacity="0.2"/>'
    )


def _path(lines: Array) -> str:
    rows = lines.reshape(-1, 4).tolist()
    return "".join(f"M{x0:.2f} {y0:.2f}L{x1:.2f} {y1:.2f}" for x0, y0, x1, y1 in rows)


def _place(x: float, y: float) -> str:
    return f'transform="translate({x:.2f} {y:.2f})"'


def _text(x: int, y: int, words: str, size: int, colour: str) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{words}</text>'


def _point(point: Array) -> str:
    return "({}, {})".format(*(repr(x + 0.0).removesuffix(".0") for x in point.tolist()))
