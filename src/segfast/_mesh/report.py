"""The results of `mesh.check` and `mesh.inspect`."""

from __future__ import annotations

from segfast._calls.records import Record
from segfast._core.machine import guarded
from segfast._core.numbering import lowest_equal
from segfast._core.publishing import published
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
    """One fault in a mesh.

    What the fields refer to depends on the kind. `mesh.check` explains them for its kinds, and
    `Inspection` for those of `mesh.inspect`.

    Attributes:
        kind: The name of the fault, such as "double" or "crack".
        first: The index of the vertex, edge or triangle at fault.
        second: The index of the other one that is involved.
        point: Where the fault is.
        t: Where along an edge it is, from 0 to 1.
        distance: The width of the gap, if there is one.
    """

    __module__ = "segfast.mesh"
    __slots__ = __match_args__ = ("kind", "first", "second", "point", "t", "distance")
    kind: str
    first: int
    second: int
    point: tuple[float, float, float]
    t: float
    distance: float


@published
class Report(Findings[Finding]):
    """The faults that `mesh.check` found, as a sequence of `mesh.Finding` records.

    A report prints as a summary, and is falsy when it is empty. An integer index gives one finding,
    and a slice or a mask gives a smaller report. Reports that differ only in `tol` are equal.

    Attributes:
        kind: The kind of each finding, as an array of strings.
        first: The `first` of each finding.
        second: The `second` of each finding.
        point: The (k, 3) points of the findings.
        t: The `t` of each finding.
        distance: The `distance` of each finding.
        vertices: The (n, 3) vertices that were checked.
        edges: The (m, 2) edges that were checked.
        tol: The tolerance that was used, or None if an old pickle did not record it.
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


@published
class Inspection(Report):
    """The faults that `mesh.inspect` found, as a `mesh.Report` about triangles.

    It has one finding for each pair of triangles that pierce or z-fight, each cut that a crack
    needs, each degenerate triangle, and each edge that is flipped, non-manifold or open.

    Attributes:
        kind: The kind of each finding, as `mesh.inspect` lists them.
        first: A triangle. For a pair it is the lower, and for "crack" the one to cut. For
            "flipped" it is the one that goes against most of its sheet's area.
        second: For a pair, the higher triangle, and for "degenerate" the same as `first`.
            Otherwise it is the faulty edge of `first`, as an index into the report's `edges`.
        point: Where to look: a crack's vertex, the middle of a side, a corner of a degenerate
            triangle, or about the middle of what a pair has in common. The last is not correctly
            rounded, but is the same on every platform.
        t: For a side, where along it `point` is. Otherwise 0.
        distance: For a crack, its width. Otherwise 0.
        vertices: The (n, 3) vertices that were inspected.
        edges: The vertex numbers of every side. Row `3 * i + k` runs from corner `k` of triangle
            `i` to the next corner.
        tol: The tolerance that was used, whether you gave it or it was chosen for you.
    """

    __module__ = "segfast.mesh"
    __slots__ = ()
    tol: float
    _kinds = FAULTS

    @guarded
    def faulty_triangles(self) -> Array:
        """List the triangles to select in an editor.

        Returns:
            A sorted array of triangle numbers. It has each finding's `first`, both triangles of a
            pair, and all the triangles at a non-manifold edge.

        Example:
            >>> from segfast import mesh
            >>> vertices = [(0, 0, 0), (4, 0, 0), (0, 4, 0)]
            >>> report = mesh.inspect(vertices, [(0, 1, 2), (0, 1, 2)])
            >>> report[report.kind == "z_fight"].faulty_triangles().tolist()
            [0, 1]
        """
        chosen = [self.first, self.second[~np.isin(self.kind, _OF_SIDES)]]
        crowded = self.second[self.kind == "non_manifold"]
        if len(crowded):
            keys = edge_keys(*lowest_equal(self.vertices)[self.edges].T)
            chosen.append(np.flatnonzero(is_among(keys, np.sort(keys[crowded]))) // 3)
        return distinct(np.concatenate(chosen))

    def faulty_edges(self) -> Array:
        """List the edges to select in an editor: the flipped, cracked, non-manifold and open ones.

        Returns:
            A (k, 2) array of vertex numbers, sorted as `mesh.edges` sorts them.

        Example:
            >>> from segfast import mesh
            >>> report = mesh.inspect([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> report.faulty_edges().tolist()
            [[0, 1], [0, 2], [1, 2]]
        """
        sides = self.edges[self.second[np.isin(self.kind, _OF_SIDES)]]
        return edges_of(distinct(edge_keys(*sides.T)))

    def _checked(self) -> str:
        return counted(len(self.edges) // 3, "triangle")

    def _unsought(self) -> str:
        if not len(self.edges):
            return ""
        return f"; gaps over tol={self.tol:.3g} do not count as cracks or z-fights"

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
