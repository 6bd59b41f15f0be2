"""The results of `level.check`."""

from __future__ import annotations

from segfast._calls.records import Record
from segfast._core.publishing import published
from segfast._core.words import counted
from segfast._input.arrays import Array
from segfast._level.findings import Findings
from segfast._svg.picture import picture

KINDS = ("crossing", "t_junction", "overlap", "zero_length", "gap")


class Finding(Record):
    """One fault that `level.check` found.

    Its `kind` is one of these:

    - "crossing", where two walls cross.
    - "t_junction", where a wall ends partway along another.
    - "overlap", where two walls share a stretch.
    - "zero_length", where a wall is only a point. Such a wall is in no other finding.
    - "gap", where a vertex almost meets a wall.

    Attributes:
        kind: Which fault it is.
        first: The index of a wall at fault. For a gap it is the wall that has the vertex, and
            otherwise it is the lower index of the two.
        second: The index of the other wall. For a gap it is the nearest wall across the gap,
            and for a zero-length wall it is -1.
        point: Where the fault is. For a gap it is the vertex, and for two walls that meet it
            is the point that `intersection` gives.
        distance: The width of a gap, or 0 for the other kinds.
    """

    __module__ = "segfast.level"
    __slots__ = __match_args__ = ("kind", "first", "second", "point", "distance")
    kind: str
    first: int
    second: int
    point: tuple[float, float]
    distance: float


@published
class Report(Findings[Finding]):
    """The result of `level.check`, which is a sequence of findings.

    The findings are sorted by `first` and then by `second`. An integer index gives one
    `level.Finding`, and a mask or a slice gives a smaller report. A report is falsy when it is
    empty, prints as a summary, and draws itself in a notebook.

    Attributes:
        kind: The kind of each finding, as an array of strings.
        first: The first wall of each finding.
        second: The second wall of each finding.
        point: The place of each finding, as a (k, 2) array.
        distance: The distance of each finding.
        segments: The (n, 2, 2) walls that were checked.
        gap: The widest gap that was looked for, or None if an old pickle did not record it.
            Reports that differ only in this are equal.

    Example:
        >>> from segfast import level
        >>> report = level.check([(0, 0, 8, 0), (2, -1, 2, 3), (6, 0, 6, 3)])
        >>> report[report.kind == "t_junction"][0].point
        (6.0, 0.0)
    """

    __module__ = "segfast.level"
    __slots__ = __match_args__ = (*Finding.__match_args__, "segments", "gap")
    kind: Array
    first: Array
    second: Array
    point: Array
    distance: Array
    segments: Array
    gap: float | None

    _finding = Finding
    _kinds = KINDS
    _needs_tolerance = "gaps"

    def _checked(self) -> str:
        return counted(len(self.segments), "segment")

    def _describe(self, f: Finding) -> str:
        who = f"segment {f.first}" if f.second < 0 else f"segments {f.first} and {f.second}"
        width = f", {f.distance:.6g} wide" if f.kind == "gap" else ""
        return f"{f.kind}: {who} at {f.point}{width}"

    def _repr_svg_(self) -> str:
        return picture(self.segments, report=self)
