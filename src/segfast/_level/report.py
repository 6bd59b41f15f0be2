"""The results of `level.check`."""

from __future__ import annotations

from typing import Any, overload

from segfast._input.arrays import Array
from segfast._level.findings import Findings, counted
from segfast._level.svg import picture
from segfast._scalar.records import Record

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

    `segments` is what was checked. It prints as a summary, and draws itself in a notebook. `gap` is
    the width up to which gaps were looked for, or None if a pickle did not record it. It is no
    field, so reports with the same findings are equal whatever their `gap`.
    """

    __module__ = "segfast.level"
    __match_args__ = ("kind", "first", "second", "point", "distance", "segments")
    __slots__ = (*__match_args__, "_gap")
    kind: Array
    first: Array
    second: Array
    point: Array
    distance: Array
    segments: Array
    _gap: float | None

    _finding = Finding
    _kinds = KINDS

    def _with_gap(self, gap: float | None) -> Report:
        Report.__dict__["_gap"].__set__(self, gap)  # a record refuses any plain assignment
        return self

    @property
    def gap(self) -> float | None:
        return getattr(self, "_gap", None)

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), (self.gap,)

    def __setstate__(self, state: tuple[float | None]) -> None:
        self._with_gap(*state)

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> Report: ...
    def __getitem__(self, index: int | slice) -> Finding | Report:
        chosen = super().__getitem__(index)
        return chosen._with_gap(self.gap) if isinstance(chosen, Report) else chosen

    def _unsought(self) -> str:
        return "; gaps were not looked for, since gap is 0" if self.gap == 0 else ""

    def _summary(self) -> str:
        return super()._summary() + self._unsought()

    def _checked(self) -> str:
        return counted(len(self.segments), "segment")

    def _describe(self, f: Finding) -> str:
        who = f"segment {f.first}" if f.second < 0 else f"segments {f.first} and {f.second}"
        width = f", {f.distance:.6g} wide" if f.kind == "gap" else ""
        return f"{f.kind}: {who} at {f.point}{width}"

    def _repr_svg_(self) -> str:
        return picture(self.segments, report=self)
