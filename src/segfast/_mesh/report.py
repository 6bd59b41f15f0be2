"""The results of `mesh.check` and `mesh.inspect`."""

from __future__ import annotations

from segfast._calls.records import Record
from segfast._core.machine import guarded
from segfast._core.numbering import lowest_equal
from segfast._core.words import counted
from segfast._input.arrays import Array, np
from segfast._level.findings import Findings
from segfast._mesh.sides import distinct
from segfast._volume.edge_keys import edge_keys, edges_of, is_among

_BETWEEN = {
    "double": "vertices {} and {}",
    "t_junction": "vertex {} on edge {}",
    "crossing": "edges {} and {}",
}
KINDS = tuple(_BETWEEN)

# The kinds of `inspect`, by urgency. The first three show on the screen, as a missing face, a
# flicker and sparkles. The last is often meant, since every card and plane has a rim.
_FAULTS = {
    "flipped": "triangle {triangle} runs against its neighbour on {side}",
    "z_fight": "triangles {triangle} and {other} lie on each other",
    "crack": "triangle {triangle} has a T-junction on {side}",
    "piercing": "triangles {triangle} and {other} pass through each other",
    "non_manifold": "triangle {triangle} and several others have {side}",
    "degenerate": "triangle {triangle} has no area",
    "open_edge": "triangle {triangle} has no neighbour on {side}",
}
FAULTS = tuple(_FAULTS)
_OF_SIDES = "flipped", "crack", "non_manifold", "open_edge"
_LISTED = 3  # of each kind


class Finding(Record):
    """One fault, between `first` and `second`, which are `distance` apart.

    "double": two vertices; `point` is the first, and `t` is 0. "t_junction": the vertex at `point`
    and an edge, which is nearest to it at `t`. "crossing": two edges; the first is nearest to the
    second at `point`, which is at `t` along it. `Inspection` has the other kinds.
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


class Inspection(Report):
    """The report of `inspect`. A finding's `first` is a triangle, and its `point` where to look.

    For "piercing" and "z_fight", `second` is the other triangle, and for "degenerate" the same.
    Otherwise it is a side of `first`, as a row of `edges`: row 3 i + k has the two vertices of side
    k of triangle i. `point` is then at `t` along that side, or for a "crack" `distance` from there.
    """

    __module__ = "segfast.mesh"
    __slots__ = ()
    tol: float
    _kinds = FAULTS

    @guarded
    def faulty_triangles(self) -> Array:
        """The triangles to select, sorted. At a non-manifold edge, those are all that have it."""
        chosen = [self.first, self.second[~np.isin(self.kind, _OF_SIDES)]]
        crowded = self.second[self.kind == "non_manifold"]
        if len(crowded):
            keys = edge_keys(*lowest_equal(self.vertices)[self.edges].T)
            chosen.append(np.flatnonzero(is_among(keys, np.sort(keys[crowded]))) // 3)
        return distinct(np.concatenate(chosen))

    def faulty_edges(self) -> Array:
        """The (k, 2) vertex numbers of the sides to select, sorted as `edges` sorts them."""
        sides = self.edges[self.second[np.isin(self.kind, _OF_SIDES)]]
        return edges_of(distinct(edge_keys(*sides.T)))

    def _checked(self) -> str:
        return counted(len(self.edges) // 3, "triangle")

    def _unsought(self) -> str:
        if not len(self.edges):
            return ""
        wider = f"wider than tol={self.tol:.3g}" if self.tol else "with any gap, since tol is 0,"
        return f"; cracks and z-fights {wider} were not looked for"

    def _describe(self, f: Finding) -> str:
        side = "edge {}-{}".format(*self.edges[f.second]) if f.kind in _OF_SIDES else ""
        fault = _FAULTS[f.kind].format(triangle=f.first, other=f.second, side=side)
        wide = f", {f.distance:.6g} wide" if f.distance else ""
        point = ", ".join(f"{x:.7g}" for x in f.point)
        return f"{f.kind}: {fault}, at ({point}){wide}"

    def __repr__(self) -> str:
        return f"<Inspection: {self._summary()}>"

    def __str__(self) -> str:
        """The summary, and the first few findings of each kind, so that no kind hides another."""
        lines = [self._summary()]
        for kind in self._kinds:
            rows = np.flatnonzero(self.kind == kind)
            lines += [f"  {self._describe(found)}" for found in self[rows[:_LISTED]]]
            if len(rows) > _LISTED:
                lines.append(f"  and {len(rows) - _LISTED} more")
        return "\n".join(lines)
