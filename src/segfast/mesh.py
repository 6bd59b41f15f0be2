"""Mesh tools: find a mesh's faults, list its edges, close its cracks, and slice it into 2D walls.

`vertices` is (n, 3) numbers, or flat as Blender's `foreach_get` fills it. `triangles` and `edges`
are (m, 3) and (m, 2) vertex numbers, and never flat. NaN, infinity or a vertex number out of range
is a ValueError that names the row. Empty input gives empty results.
"""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from segfast._calls.arrays import ArrayRecord
from segfast._core.machine import guarded
from segfast._input.arrays import Array, np
from segfast._input.meshes import as_corners, as_vertices
from segfast._input.points import as_length, as_number
from segfast._mesh.checking import check_edges
from segfast._mesh.faults import MAX_PAIRS, Faults
from segfast._mesh.inspecting import inspect_triangles
from segfast._mesh.report import Finding, Inspection, Report
from segfast._mesh.sides import distinct
from segfast._mesh.slicing import slice_triangles
from segfast._mesh.stitching import stitch_triangles
from segfast._query.collecting import as_limit
from segfast._volume.edge_keys import edges_of, side_keys
from segfast.level import Split

if TYPE_CHECKING:
    from segfast._input.hints import Points, Rows

__all__ = [
    "Finding",
    "Inspection",
    "Report",
    "Split",
    "Stitched",
    "check",
    "edges",
    "inspect",
    "slice",
    "stitch",
]


class Stitched(ArrayRecord):
    """The (m, 3) triangles, and the index of the input triangle that each came from."""

    __slots__ = __match_args__ = ("triangles", "source")
    triangles: Array
    source: Array


@guarded
def inspect(
    vertices: Points, triangles: Rows, *, tol: float | None = None, max_pairs: int = MAX_PAIRS
) -> Inspection:
    """Find what an artist calls faults, the most urgent first. Vertices are compared by position.

    - "flipped": two triangles run the same way along their common side.
    - "z_fight": two face the same way, at most `tol` apart, and overlap by more than `tol`.
    - "crack": a T-junction that `stitch` would close with that `tol`.
    - "piercing": two triangles pass through each other, deeper than `tol`.
    - "non_manifold": more than two have a side, not counting pairs that lie back to back.
    - "degenerate": a triangle has no area.
    - "open_edge": any other side that only one triangle has.

    Each is decided exactly, and a fault is found under one kind only. A clean closed mesh has no
    finding, and a crate that stands on a floor adds none. By default `tol` just covers the rounding
    of float32, so that this stays true of a level that was turned. More than `max_pairs` cracks,
    piercings and z-fights are a ValueError.

    >>> vertices = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (1, 1, -1), (1, 1, 1), (3, 1, 1)]
    >>> inspect(vertices, [(0, 1, 2), (3, 4, 5)])[0]
    Finding(kind='piercing', first=0, second=1, point=(1.5, 1.0, 0.0), t=0.0, distance=0.0)
    """
    points = as_vertices(vertices)
    corners = as_corners(triangles, "triangles", 3, len(points))
    tol = None if tol is None else as_length(tol, "tol")
    return inspect_triangles(points, corners, tol, as_limit(max_pairs))


def edges(triangles: Rows) -> Array:
    """The distinct (k, 2) edges, sorted, each with its lower vertex first.

    A side from a vertex to itself is no edge.

    >>> edges([(0, 1, 2), (2, 1, 3)]).tolist()
    [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3]]
    """
    found = edges_of(distinct(side_keys(as_corners(triangles, "triangles", 3))))
    return np.asarray(found[found[:, 0] != found[:, 1]])


@guarded
def check(vertices: Points, edges: Rows, *, tol: float = 0.0, max_pairs: int = MAX_PAIRS) -> Report:
    """Find doubles, T-junctions and crossings, in that order, each sorted by `first` and `second`.

    A "double" is two vertices within `tol`. A "t_junction" is a vertex that `classify_point` puts
    INSIDE an edge with that `tol`. A "crossing" is two edges within `tol`, no end of either being
    within `tol` of the other. Each is decided exactly, a distance of just `tol` being within it,
    and the numbers are correctly rounded. More than `max_pairs` findings are a ValueError.

    With no `tol`, only exact contacts are found, and the report's summary says so.

    >>> check([(0, 0, 0), (4, 0, 0), (1, 0, 0)], [(0, 1)])[0]
    Finding(kind='t_junction', first=2, second=0, point=(1.0, 0.0, 0.0), t=0.25, distance=0.0)
    """
    points = as_vertices(vertices)
    ends = as_corners(edges, "edges", 2, len(points))
    return check_edges(points, ends, as_length(tol, "tol"), as_limit(max_pairs))


@guarded
def stitch(
    vertices: Points, triangles: Rows, *, tol: float = 0.0, max_pairs: int = MAX_PAIRS
) -> Stitched:
    """Close cracks: cut each open edge at the vertices of the open edges that run along it.

    An edge is open if only one triangle has it, vertices being compared by position. The vertices
    must be within `tol` of the edge. At any `tol`, no cut flips a triangle, gives an edge a third
    triangle or lengthens the open edges, so a closed mesh is unchanged. No vertex is added or
    moved, and the triangles are in the order of the input. More than `max_pairs` cuts, or
    T-junctions among the open edges, are a ValueError.

    >>> vertices = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (1, 0, 0), (0, -4, 0)]
    >>> stitch(vertices, [(0, 1, 2), (3, 0, 4)]).triangles.tolist()
    [[0, 3, 2], [3, 1, 2], [3, 0, 4]]
    """
    points = as_vertices(vertices)
    corners = as_corners(triangles, "triangles", 3, len(points))
    faults = Faults(points, as_length(tol, "tol"), as_limit(max_pairs))
    stitching = stitch_triangles(points, corners, faults)
    return Stitched(stitching.triangles, stitching.source)


@guarded
def slice(vertices: Points, triangles: Rows, height: float, *, axis: int = 2) -> Split:
    """The 2D walls where the mesh passes `height` on `axis`, in the order of the other two axes.

    A vertex at `height` counts as below it, so a slice at a floor's height gives the footprint of
    what stands there. That holds for float32 vertices too, where 0.1 is stored a little higher.
    A wall without length is left out. Ends are correctly rounded, so neighbouring triangles give
    the same bits. If triangles run counter-clockwise as seen from outside, each wall has the solid
    on its left.

    >>> slice([(0, 0, 0), (4, 0, 0), (0, 0, 4)], [(0, 1, 2)], 1).segments.tolist()
    [[[0.0, 0.0], [3.0, 0.0]]]
    """
    points = as_vertices(vertices)
    corners = as_corners(triangles, "triangles", 3, len(points))
    return Split(*slice_triangles(points, corners, as_number(height, "height"), _as_axis(axis)))


def _as_axis(axis: int) -> int:
    try:
        axis = operator.index(axis)
    except TypeError:
        raise TypeError(f"axis must be the integer 0, 1 or 2, not {axis!r}") from None
    if axis not in (0, 1, 2):
        raise ValueError(f"axis must be 0, 1 or 2, not {axis}")
    return axis
