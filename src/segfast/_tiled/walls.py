"""The walls that a map's shapes make together.

Tiled rounds numbers when it saves them, which opens tiny gaps between shapes that met in the
editor. Such a gap is a *hairline*, and is closed.
"""

from __future__ import annotations

import math

from segfast import level
from segfast._input.arrays import Array, np
from segfast._tiled.collecting import Shape

# Tiled saves six digits in XML, so a number from here on has lost any fraction that it had.
_SIX_DIGITS = 100_000


class Walls:
    """`segments` holds the outline of all solids together, then from `first_line` on the lines.

    `owners` numbers the shape of each, and `rounding` is the widest gap there that saving can
    explain. `joined` is the same walls, cut where they meet and with those gaps closed.
    """

    def __init__(self, shapes: list[Shape]) -> None:
        self.shapes = shapes
        solids = [number for number, shape in enumerate(shapes) if shape.solid]
        outline = level.outline([ring for number in solids for ring in shapes[number].copies])
        solid_owners = np.repeat(np.array(solids, int), [len(shapes[n].copies) for n in solids])
        lines = [number for number, shape in enumerate(shapes) if _is_drawn_as_lines(shape)]
        edges = [_edges(shapes[number]).reshape(-1, 2, 2) for number in lines]
        line_owners = np.repeat(np.array(lines, int), [len(some) for some in edges])

        self.first_line = len(outline.segments)
        self.segments: Array = np.concatenate([outline.segments, *edges])
        self.owners: Array = np.concatenate([solid_owners[outline.source], line_owners])
        self.rounding: Array = np.array([_rounding(shape) for shape in shapes])[self.owners]

        # A gap is measured against the rounding of its own walls. One far object has a large
        # rounding, which must not make every gap a hairline.
        report = level.check(self.segments, gap=self.rounding.max(initial=0))
        hairlines = self.rounding_at(report)[self.are_hairlines(report)]
        self.hairlines = len(hairlines)
        self.joined = level.mend(self.segments, gap=hairlines.max(initial=0))

    def rounding_at(self, report: level.Report) -> Array:
        """The larger `rounding` of each finding's walls."""
        return np.asarray(np.maximum(self.rounding[report.first], self.rounding[report.second]))

    def are_hairlines(self, report: level.Report) -> Array:
        return np.asarray((report.kind == "gap") & (report.distance <= self.rounding_at(report)))

    def label(self, wall: int) -> str:
        return self.shapes[int(self.owners[wall])].label


def paths_of(shape: Shape) -> Array:
    """The polyline of each copy. That of a closed shape ends where it starts."""
    copies = shape.copies
    return np.concatenate([copies, copies[:, :1]], axis=1) if shape.closed else copies


def _edges(shape: Shape) -> Array:
    paths = paths_of(shape)
    return np.stack([paths[:, :-1], paths[:, 1:]], axis=2)


def _is_drawn_as_lines(shape: Shape) -> bool:
    """True of all but solids, and of a solid with faults of its own, which merging would hide."""
    return not shape.solid or (shape.freehand and bool(level.check(_edges(shape)[0])))


def _rounding(shape: Shape) -> float:
    """A corner is the sum of two saved numbers, each off by up to half a unit in the sixth digit.

    So two corners that met in the editor can be two such units apart along each axis.
    """
    largest = 1 if shape.is_whole else min(max(abs(shape.copies).max(), 1), _SIX_DIGITS - 1)
    unit: float = 10 ** len(str(int(largest))) / 10**6
    return 2 * math.sqrt(2) * unit
