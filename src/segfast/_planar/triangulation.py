"""Constrained Delaunay triangulations, which are exact and add no vertex.

Triangles are counter-clockwise, and each starts at its first vertex in dictionary order. They are
listed by that vertex, and about it from below to above, whatever the order of the input.
"""

from __future__ import annotations

from segfast._core.machine import guarded
from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._planar.delaunay import triangulate


@guarded
def constrained_delaunay(points: Array, edges: Array) -> tuple[Array, Array, Array]:
    """Triangulate the convex hull of distinct, finite points, along edges that do not cross.

    `edges` has two rows of `points` for each constraint. One that passes through a point is split
    there. Points on one line have no triangles. For each half-edge, `3 * triangle + corner`:

    - `origins` has the point that it starts at.
    - `twins` has the opposite half-edge, or -1 on the hull.
    - `edge_of` has the row of `edges` that it lies along, or -1.
    """
    order, origins, twins, edge_of = triangulate(points, edges, False)
    return order.take(origins), twins, edge_of


@guarded
def triangles_inside(boundary: Array) -> tuple[Array, Array]:
    """The vertices, in dictionary order, and the triangles on the left of a noded boundary."""
    ends = boundary.reshape(-1, 2)
    lowest = lowest_equal(ends)
    is_first = lowest == np.arange(len(ends))
    points = ends.compress(is_first, axis=0) + 0.0  # no -0.0
    edges = (is_first.cumsum() - 1).take(lowest).reshape(-1, 2)
    order, origins, _, _ = triangulate(points, edges, True)
    return points.take(order, axis=0), origins.astype(np.int64).reshape(-1, 3)
