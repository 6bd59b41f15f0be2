"""Pictures of walls, rooms, regions, paths, findings and light.

A picture brings its own background, to read the same on any page, and has no ids or style sheet,
which would leak from one picture to the next in a notebook.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from segfast._core.words import counted
from segfast._input.arrays import Array, np
from segfast._svg.frame import (
    BACKGROUND,
    MARGIN,
    ROW,
    TEXT,
    WALL,
    WIDTH,
    Frame,
    corner_list,
    in_words,
    place,
    stroked,
    text,
)
from segfast._svg.marks import Marks, Report
from segfast._svg.shapes import Named, Room, Shapes, outline_in

_LIGHT = "#ffd67a"
# Dark enough for walls and marks to stand out, and far enough apart for neighbours to.
_FLOORS = ("#27496d", "#2c5a3f", "#6a4326", "#523a70", "#1f5c61", "#6b3043", "#56561f", "#3b414d")
_LEGIBLE, _LARGEST_ZOOM = 8, 2  # pixels along a typical wall, and how far a picture grows for them
# In a browser `block-size` is another name for `height`. CairoSVG would read `height:auto` as 0.
_SHRINKS_TO_FIT = "max-width:100%;block-size:auto"


def picture(
    segments: Array,
    *,
    rooms: Iterable[Room] | None = None,
    report: Report | None = None,
    light: Array | None = None,
    regions: Named[Room] = (),
    triangles: Array | None = None,
    paths: Named[Array] = (),
    labels: Sequence[tuple[str, Array]] = (),
    view: Array | None = None,
    y_down: bool = False,
) -> str:
    """What `level.to_svg` gives, from checked arguments."""
    floors = [] if rooms is None else list(rooms)
    light = np.empty((0, 2)) if light is None else light
    shapes = Shapes(regions, triangles, paths)
    held = [segments, light, *(room.outline for room in floors), *(at for _, at in labels)]
    held += shapes.points()
    if report is not None:  # its walls need not be the ones that are drawn
        held.append(report.segments)
    fitted = np.concatenate([points.reshape(-1, 2) for points in held]) if view is None else view
    with np.errstate(under="ignore"):  # what underflows is far smaller than a pixel
        frame = Frame(fitted, y_down)
        lines = frame.lines(segments)[1]
        zoom = _zoom(lines)
        # Walls are thinner as they multiply, or a large map would be a solid blot.
        width = min(max(40 / (len(lines) + 1) ** 0.5, 0.8 / zoom), 2.5)
        walls = list(stroked("walls", lines, WALL, width))
        legend, height = shapes.legend(frame.height)
        height += frame.height
        if report is not None:
            marks = Marks(report, frame, zoom)
            walls += marks.faulty_walls(width if marks.crowded else min(2 * width, 2.5))
            # A crowd of marks goes under the walls.
            walls = [*marks.marks(), *walls] if marks.crowded else [*walls, *marks.marks()]
            legend += marks.legend(height + ROW // 2 - 3)
            height += ROW + 8
        parts = [
            *_draw_rooms(floors, frame),
            *_draw_light(frame.ring(light)),
            *shapes.regions(frame, 0.6 * width),
            *shapes.triangles(frame, zoom),
            *walls,
            *shapes.paths(frame, zoom),
            *_draw_labels(labels, frame, zoom),
            *legend,
        ]
    caption = counted(len(segments), "segment")
    if view is not None:
        caption = f"{len(lines)} of {caption}"
    if rooms is not None:
        caption += f", {counted(len(floors), 'room')}"
    if triangles is not None:
        caption += f", {counted(len(triangles), 'triangle')}"
    if len(fitted):
        caption += f", {in_words(frame.lo)} to {in_words(frame.hi)}"
    return _document([*parts, text(MARGIN, height + 6, caption, 11, WALL)], height + ROW, zoom)


def _zoom(lines: Array) -> float:
    """How much larger than its own pixels the picture asks to be shown."""
    lengths = abs(lines[:, 1] - lines[:, 0]).max(axis=1)
    typical = float(np.median(lengths[lengths > 0])) if lengths.any() else _LEGIBLE
    return _LEGIBLE / min(max(typical, _LEGIBLE / _LARGEST_ZOOM), _LEGIBLE)


def _document(parts: list[str], height: int, zoom: float) -> str:
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" '
            f'width="{WIDTH * zoom:.0f}" height="{height * zoom:.0f}" '
            f'viewBox="0 0 {WIDTH} {height}" style="{_SHRINKS_TO_FIT}" fill="none" '
            'stroke-linecap="round" stroke-linejoin="round" font-family="sans-serif">',
            f'<rect width="{WIDTH}" height="{height}" rx="6" fill="{BACKGROUND}"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _draw_rooms(rooms: list[Room], frame: Frame) -> Iterator[str]:
    for number, (room, colour) in enumerate(zip(rooms, _colours(rooms), strict=True)):
        if outline := outline_in(frame, room):
            yield (
                f'<path class="room" d="{outline}" fill="{colour}" fill-rule="evenodd">'
                f"<title>room {number}, area {room.area:.10g}</title></path>"
            )


def _colours(rooms: list[Room]) -> Iterator[str]:
    """Greedy colouring: each room avoids the colours of earlier ones at its corners if it can."""
    used: dict[tuple[float, float], int] = {}  # for each corner, a bit for each colour there
    for number, room in enumerate(rooms):
        corners = [(x, y) for ring in (room.outline, *room.holes) for x, y in ring.tolist()]
        taken = 0
        for corner in corners:
            taken |= used.get(corner, 0)
        choices = [(number + step) % len(_FLOORS) for step in range(len(_FLOORS))]
        colour = next((choice for choice in choices if not taken >> choice & 1), choices[0])
        for corner in corners:
            used[corner] = used.get(corner, 0) | 1 << colour
        yield _FLOORS[colour]


def _draw_light(corners: Array) -> Iterator[str]:
    if len(corners):
        points = corner_list(corners)
        yield f'<polygon class="light" points="{points}" fill="{_LIGHT}" fill-opacity="0.38"/>'


def _draw_labels(labels: Sequence[tuple[str, Array]], frame: Frame, zoom: float) -> Iterator[str]:
    for name, point in labels:
        if frame.holds(point):
            x, y = frame.pixels(point)
            anchor, step = ("start", 9) if x < WIDTH / 2 else ("end", -9)  # towards the middle
            label = f'<circle r="4" fill="{TEXT}"/>{text(step, 5, name, 14, TEXT)}'
            # A copy with a dark rim goes underneath, to hide the walls. One copy would do with
            # `paint-order`, but Qt and CairoSVG ignore that, and paint the rim over the letters.
            yield (
                f'<g class="label" {place(x, y, 1 / zoom)} text-anchor="{anchor}">'
                f'<g stroke="{BACKGROUND}" stroke-width="4" aria-hidden="true">{label}</g>'
                f"{label}</g>"
            )
