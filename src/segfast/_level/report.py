"""The results of `level.check`."""

from __future__ import annotations

from segfast._calls.records import Record
from segfast._core.words import counted
from segfast._input.arrays import Array
from segfast._level.findings import Findings
from segfast._svg.picture import picture

KINDS = ("crossing", "t_junction", "overlap", "zero_length", "gap")


class Finding(Record):
    """One fault, between the segments `first` and `second` (-1 for "zero_length"), at `point`.

    For a "gap", `point` is an end of `first`, at `distance` from `second`; otherwise that is 0.
    """

    __module__ = "segfast.level"
    __slots__ = __match_args__ = ("kind", "first", "second", "point", "distance")
    kind: str
    first: int
    second: int
    point: tuple[float, float]
    distance: float


class Report(Findings[Finding]):
    """A sequence of findings, falsy when empty, that also has their fields as arrays.

    `segments` is what was checked, and `gap` is the widest gap that was looked for. Reports that
    differ only in `gap` are equal. It prints as a summary, and draws itself in a notebook.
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
