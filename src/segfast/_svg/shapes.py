"""Regions, triangles and paths in a picture, and the legend of their names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from segfast._input.arrays import Array, np
from segfast._svg.frame import (
    MARGIN,
    ROW,
    TEXT,
    WIDTH,
    Frame,
    as_text,
    corner_list,
    place,
    stroked,
    text,
)

_COLOURS = ("#58a6ff", "#56d364", "#ff7b72", "#f2cc60", "#d2a8ff", "#56d4dd", "#ffa657", "#ff9bce")
_TRIANGLES = "#7d93b2"
_LETTER = 8  # pixels to allow for each letter of a name in the legend

T = TypeVar("T")
Named = Mapping[str, Sequence[T]] | Sequence[Sequence[T]]  # groups, each of one colour


class Room(Protocol):
    @property
    def outline(self) -> Array: ...
    @property
    def holes(self) -> Sequence[Array]: ...
    @property
    def area(self) -> float: ...


class _Style(NamedTuple):
    name: str  # for the legend, or "" for none
    colour: str


class Shapes:
    """Each region is its polygons, and each group of paths their (k, 2) points.

    Regions and then paths take the colours in turn, and those of one name share a colour.
    """

    def __init__(self, regions: Named[Room], triangles: Array | None, paths: Named[Array]) -> None:
        self._styles: list[_Style] = []
        self._regions, self._paths = self._styled(regions), self._styled(paths)
        self._triangles = np.empty((0, 3, 2)) if triangles is None else triangles

    def _styled(self, groups: Named[T]) -> list[tuple[_Style, Sequence[T]]]:
        named = groups.items() if isinstance(groups, Mapping) else (("", one) for one in groups)
        styled = [(self._style_for(name), group) for name, group in named]
        return [(style, group) for style, group in styled if group]

    def _style_for(self, name: str) -> _Style:
        if name and (known := [style for style in self._styles if style.name == name]):
            return known[0]
        self._styles.append(_Style(name, _COLOURS[len(self._styles) % len(_COLOURS)]))
        return self._styles[-1]

    def points(self) -> Iterator[Array]:
        """What the view must hold."""
        yield self._triangles
        yield from (polygon.outline for _, polygons in self._regions for polygon in polygons)
        yield from (points for _, paths in self._paths for points in paths)

    def regions(self, frame: Frame, width: float) -> Iterator[str]:
        for (name, colour), polygons in self._regions:
            title = f"{name or 'region'}, area {sum(polygon.area for polygon in polygons):.10g}"
            fill = f'fill="{colour}" fill-opacity="0.3" fill-rule="evenodd"'
            yield f'<g class="region"><title>{as_text(title)}</title>'
            for outline in filter(None, (outline_in(frame, polygon) for polygon in polygons)):
                yield f'<path d="{outline}" {fill}/>'
            # Stroking the fill would also draw a line where the view cuts it off.
            rings = [ring for polygon in polygons for ring in (polygon.outline, *polygon.holes)]
            sides = np.concatenate([_legs(np.concatenate([ring, ring[:1]])) for ring in rings])
            yield from stroked("sides", frame.lines(sides)[1], colour, width)
            yield "</g>"

    def triangles(self, frame: Frame, zoom: float) -> Iterator[str]:
        if len(self._triangles):
            lines = frame.lines(_distinct_sides(self._triangles))[1]
            width = min(max(20 / (len(lines) + 1) ** 0.5, 0.4 / zoom), 1)
            yield from stroked("triangles", lines, _TRIANGLES, width)

    def paths(self, frame: Frame, zoom: float) -> Iterator[str]:
        """A path starts at a ring and ends at a dot."""
        for (name, colour), paths in self._paths:
            for points in paths:
                yield f'<g class="path"><title>{as_text(name or "path")}</title>'
                yield from stroked("legs", frame.lines(_legs(points))[1], colour, 2 / zoom)
                for end, fill in (points[0], "none"), (points[-1], colour):
                    if frame.holds(end):
                        x, y = frame.pixels(end)
                        yield (
                            f'<circle {place(x, y, 1 / zoom)} r="4" stroke="{colour}" '
                            f'stroke-width="2" fill="{fill}"/>'
                        )
                yield "</g>"

    def legend(self, top: int) -> tuple[list[str], int]:
        """The names of what is drawn, in rows from `top` down, and the height that they take."""
        drawn = {style for style, _ in (*self._regions, *self._paths)}
        entries, x, y = [], WIDTH, top - ROW
        for name, colour in (style for style in self._styles if style.name and style in drawn):
            width = 40 + _LETTER * len(name)
            if x + width > WIDTH - MARGIN:
                x, y = MARGIN, y + ROW
            swatch = f'<rect y="-6" width="12" height="12" rx="3" fill="{colour}"/>'
            label = text(18, 4, name, 13, TEXT)
            entries.append(f'<g class="legend" {place(x, y + 10)}>{swatch}{label}</g>')
            x += width
        return entries, y + ROW - top


def outline_in(frame: Frame, room: Room) -> str:
    """The path round what is in view of a room, for the even-odd rule, or "" if nothing is."""
    rings = [frame.ring(ring) for ring in (room.outline, *room.holes)]
    return "".join(f"M{corner_list(ring)}Z" for ring in rings if len(ring) and len(rings[0]))


def _distinct_sides(triangles: Array) -> Array:
    vertices, numbers = np.unique(triangles.reshape(-1, 2), axis=0, return_inverse=True)
    corners = numbers.reshape(-1, 3)
    sides = np.stack([corners, np.roll(corners, 1, axis=1)], axis=2).reshape(-1, 2)
    return np.asarray(vertices[np.unique(np.sort(sides), axis=0)])


def _legs(points: Array) -> Array:
    return np.stack([points[:-1], points[1:]], axis=1)
