"""The results of `mesh.check`."""

from __future__ import annotations

from segfast._calls.records import Record
from segfast._core.words import counted
from segfast._input.arrays import Array
from segfast._level.findings import Findings

_BETWEEN = {
    "double": "vertices {} and {}",
    "t_junction": "vertex {} on edge {}",
    "crossing": "edges {} and {}",
}
KINDS = tuple(_BETWEEN)


class Finding(Record):
    """One fault, between `first` and `second`, which are `distance` apart.

    "double": two vertices; `point` is the first, and `t` is 0. "t_junction": the vertex at `point`
    and an edge, which is nearest to it at `t`. "crossing": two edges; the first is nearest to the
    second at `point`, which is at `t` along it.
    """

    __module__ = "segfast.mesh"
    __slots__ = __match_args__ = ("kind", "first", "second", "point", "t", "distance")
    kind: str
    first: int
    second: int
    point: tuple[float, float, float]
    t: float
    distance: float


class Report(Findings[Finding]):
    """A sequence of findings, falsy when empty, that also has their fields as arrays.

    `vertices` and `edges` are what was checked, and `tol` is how closely. Reports that differ only
    in `tol` are equal. It prints as a summary.
    """

    __module__ = "segfast.mesh"
    __slots__ = __match_args__ = (*Finding.__match_args__, "vertices", "edges", "tol")
    kind: Array
    first: Array
    second: Array
    point: Array
    t: Array
    distance: Array
    vertices: Array
    edges: Array
    tol: float | None

    _finding = Finding
    _kinds = KINDS
    _needs_tolerance = "near misses"

    def _checked(self) -> str:
        vertices = counted(len(self.vertices), "vertex", "vertices")
        return f"{vertices} and {counted(len(self.edges), 'edge')}"

    def _describe(self, f: Finding) -> str:
        apart = f", {f.distance:.6g} apart" if f.distance else ""
        return f"{f.kind}: {_BETWEEN[f.kind].format(f.first, f.second)} at {f.point}{apart}"
