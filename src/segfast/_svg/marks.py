"""The findings in a picture: their marks, the walls at fault, and the legend."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from segfast._input.arrays import Array, np
from segfast._svg.frame import (
    BACKGROUND,
    MARGIN,
    TEXT,
    WIDTH,
    Frame,
    in_words,
    path,
    place,
    text,
)

_FULL_SIZE = 30  # pixels across a mark and its rim
_COVER = 0.04  # the share of a picture that marks may cover before they shrink
_SMALLEST = 0.4  # of the full size on the screen; below that, the shapes look alike
_MOST = 1000  # marks of one kind, or walls at fault: more would tell the eye nothing
_LISTED = 5  # findings in the title of a mark that several share


class Report(Protocol):
    """What a picture reads of a `level.Report`."""

    kind: Array
    first: Array
    second: Array
    point: Array
    distance: Array
    segments: Array

    def _unsought(self) -> str: ...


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


class Marks:
    """The findings in view, at a size that leaves the walls to be seen."""

    def __init__(self, report: Report, frame: Frame, zoom: float) -> None:
        self._report, self._frame = report, frame
        seen = frame.holds(report.point)
        self._rows = {kind: np.flatnonzero(seen & (report.kind == kind)) for kind in _MARKS}
        # Rare kinds are drawn last, so that they are not buried.
        self._kinds = sorted(_MARKS, key=lambda kind: -len(self._rows[kind]))
        self._count = int(seen.sum())
        fitting = (_COVER * frame.area / max(self._count, 1)) ** 0.5 / _FULL_SIZE
        self._scale = min(max(fitting, _SMALLEST / zoom), 1 / zoom)
        self.crowded = fitting < _SMALLEST / zoom

    def faulty_walls(self, width: float) -> Iterator[str]:
        if self._count > _MOST:
            return
        for kind in self._kinds:
            rows = self._rows[kind]
            faulty = np.setdiff1d([self._report.first[rows], self._report.second[rows]], -1)
            seen, lines = self._frame.lines(self._report.segments[faulty])
            for index, line in zip(faulty[seen], lines, strict=True):
                yield (
                    f'<path class="faulty" d="{path(line)}" stroke="{_MARKS[kind].colour}" '
                    f'stroke-width="{width:.3g}"><title>segment {index}</title></path>'
                )

    def marks(self) -> Iterator[str]:
        marks = [(kind, *mark) for kind in self._kinds for mark in self._places(kind)]
        if self._scale == 1:
            # Dark rims set the marks off. All go first, so that none hides another mark.
            yield f'<g stroke="{BACKGROUND}" stroke-width="6">'
            for kind, where, _ in sorted(marks, key=lambda mark: mark[2][0]):
                yield f'<path {where} d="{_MARKS[kind].outline}"/>'
            yield "</g>"
        for kind, where, rows in marks:
            lines = [self._describe(row) for row in rows[:_LISTED]]
            lines += [f"and {len(rows) - _LISTED} more"] if len(rows) > _LISTED else []
            title = "\n".join(lines)
            yield f'<g class="finding" {where}><title>{title}</title>{_mark(kind)}</g>'

    def _places(self, kind: str) -> Iterator[tuple[str, Array]]:
        """Each mark's place and findings. A shrunk mark stands for all those in a grid's cell."""
        rows = self._rows[kind]
        spots = self._frame.pixels(self._report.point[rows])
        cell_of = np.arange(len(rows))
        if self._scale < 1:
            side = _FULL_SIZE * self._scale
            if len(rows) > _MOST:
                side = max(side, (self._frame.area / _MOST) ** 0.5)
            cell_of = (spots // side).astype(np.int64) @ (1, WIDTH)
        order = np.argsort(cell_of, kind="stable")
        starts = np.unique(cell_of[order], return_index=True)[1]
        for together in np.split(order, starts)[1:]:
            x, y = spots[together[0]]
            yield place(x, y, self._scale), rows[together]

    def _describe(self, row: int) -> str:
        report = self._report
        first, second, distance = report.first[row], report.second[row], report.distance[row]
        size = f" of {distance:.6g}" if distance > 0 else ""
        where = f"segment {first}" if second < 0 else f"segments {first} and {second}"
        return f"{report.kind[row]}{size} at {in_words(report.point[row])}: {where}"

    def legend(self, y: int) -> Iterator[str]:
        totals = {kind: np.count_nonzero(self._report.kind == kind) for kind in _MARKS}
        present = [kind for kind in _MARKS if totals[kind]]
        for column, kind in enumerate(present):
            x = MARGIN + 12 + column * (WIDTH - 2 * MARGIN) // len(_MARKS)
            seen, total = len(self._rows[kind]), totals[kind]
            count = total if seen == total else f"{seen}/{total}"
            label = text(20, 4, f"{kind}: {count}", 13, TEXT)
            yield f'<g class="legend" {place(x, y)}>{_mark(kind)}{label}</g>'
        if not present:
            yield text(MARGIN, y + 4, f"no findings{self._report._unsought()}", 13, TEXT)


def _mark(kind: str) -> str:
    """The outline, with a tint inside that catches the mouse."""
    colour, outline = _MARKS[kind]
    return (
        f'<path d="{outline}" stroke="{colour}" stroke-width="2.5" fill="{colour}" '
        'fill-opacity="0.2"/>'
    )
