"""The results of `level.check`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import overload

from segfast._input.arrays import Array, np
from segfast._level.svg import picture
from segfast._scalar.arrays import ArrayRecord
from segfast._scalar.records import Record

KINDS = ("crossing", "t_junction", "overlap", "zero_length", "gap")
_LISTED = 10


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


class Report(ArrayRecord, Sequence[Finding]):
    """A sequence of findings, falsy when empty, that also has their fields as arrays.

    `segments` is what was checked. It prints as a summary, and draws itself in a notebook.
    """

    __module__ = "segfast.level"
    __slots__ = __match_args__ = ("kind", "first", "second", "point", "distance", "segments")
    kind: Array
    first: Array
    second: Array
    point: Array
    distance: Array
    segments: Array

    def __len__(self) -> int:
        return len(self.kind)

    def __bool__(self) -> bool:
        return len(self) > 0

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> Report: ...
    def __getitem__(self, index: int | slice) -> Finding | Report:
        kind, first, second, point, distance = (
            getattr(self, field)[index] for field in Finding.__match_args__
        )
        if np.ndim(kind):
            return Report(kind, first, second, point, distance, self.segments)
        return Finding(str(kind), int(first), int(second), tuple(point.tolist()), float(distance))

    def _summary(self) -> str:
        counts = {kind: int((self.kind == kind).sum()) for kind in KINDS}
        found = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
        noun = "finding" if len(self) == 1 else "findings"
        where = f"in {len(self.segments)} segment{'' if len(self.segments) == 1 else 's'}"
        return f"{len(self)} {noun} {where}: {found}" if self else f"no findings {where}"

    def __repr__(self) -> str:
        return f"<Report: {self._summary()}>"

    def __str__(self) -> str:
        lines = [self._summary()]
        for f in self[:_LISTED]:
            who = f"segment {f.first}" if f.second < 0 else f"segments {f.first} and {f.second}"
            width = f", {f.distance:.6g} wide" if f.kind == "gap" else ""
            lines.append(f"  {f.kind}: {who} at {f.point}{width}")
        if len(self) > _LISTED:
            lines.append(f"  and {len(self) - _LISTED} more")
        return "\n".join(lines)

    def _repr_svg_(self) -> str:
        return picture(self.segments, self, np.empty((0, 2)), y_down=False)
