"""What the reports of `level.check` and `mesh.check` have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar, overload

from segfast._calls.arrays import Table
from segfast._calls.records import Record
from segfast._core.words import counted
from segfast._input.arrays import Array, np

_LISTED = 10
_Finding = TypeVar("_Finding", bound=Record)
_Report = TypeVar("_Report", bound="Findings[Any]")


class Findings(Table, Sequence[_Finding]):
    """The base of a report: a sequence of findings that is stored as columns.

    Its fields are an array for each field of a finding, then what was checked, and last the
    tolerance. That is None if a pickle did not record it, and plays no part in equality.
    """

    __slots__ = ()
    _finding: ClassVar[type[Record]]
    _kinds: ClassVar[tuple[str, ...]]
    _needs_tolerance: ClassVar[str]  # what a check with none does not look for
    kind: Array

    def __init__(self, *values: Any, **named: Any) -> None:
        if len(values) < len(self.__match_args__):
            named.setdefault(self.__match_args__[-1], None)
        Record.__init__(self, *values, **named)

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        fields = self.__match_args__[:-1]
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in fields)

    def _checked(self) -> str:
        """How much was checked, in words."""
        raise NotImplementedError

    def _describe(self, finding: _Finding) -> str:
        raise NotImplementedError

    def _arrays(self) -> dict[str, Array]:
        return {field: getattr(self, field) for field in self._finding.__match_args__}

    def _plainest(self) -> Array:
        return self.kind

    def __bool__(self) -> bool:
        return len(self) > 0

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> _Finding: ...
    @overload
    def __getitem__(self: _Report, index: slice | Sequence[int] | Array) -> _Report: ...
    def __getitem__(self, index: Any) -> Any:
        chosen = self._chosen(index)
        if chosen[0].ndim > 1:
            raise IndexError("a report has one axis, and an index cannot add another")
        if chosen[0].ndim:
            checked = (getattr(self, field) for field in self.__match_args__[len(chosen) :])
            return type(self)(*chosen, *checked)
        return self._finding(*(tuple(x.tolist()) if x.ndim else x.item() for x in chosen))

    def _unsought(self) -> str:
        """A warning for the summary, if a tolerance of 0 meant that a kind was not sought."""
        name = self.__match_args__[-1]
        if getattr(self, name) != 0:
            return ""
        return f"; {self._needs_tolerance} were not looked for, since {name} is 0"

    def _summary(self) -> str:
        if not self:
            return f"no findings in {self._checked()}{self._unsought()}"
        counts = {kind: int((self.kind == kind).sum()) for kind in self._kinds}
        found = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
        return f"{counted(len(self), 'finding')} in {self._checked()}: {found}{self._unsought()}"

    def __repr__(self) -> str:
        return f"<Report: {self._summary()}>"

    def __str__(self) -> str:
        lines = [self._summary(), *(f"  {self._describe(found)}" for found in self[:_LISTED])]
        if len(self) > _LISTED:
            lines.append(f"  and {len(self) - _LISTED} more")
        return "\n".join(lines)
