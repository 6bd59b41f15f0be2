"""Find the faults in a 3D mesh, close its cracks, and slice it into 2D walls.

`vertices` is an (n, 3) array of coordinates, or a flat one as Blender's `foreach_get` fills it.
`triangles` and `edges` are (m, 3) and (m, 2) vertex numbers of any integer type. Those cannot be
flat, because quads, triangles and edges would look alike: pass `np.reshape(triangles, (-1, 3))`.

NaN, infinity, a row of four corners or a vertex number out of range is a ValueError that names the
row. Empty input gives empty results. Every decision is exact, and a distance of exactly `tol`
counts as within `tol`.
"""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from segfast._calls.arrays import ArrayRecord
from segfast._core.machine import guarded
from segfast._core.publishing import published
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


@published
class Stitched(ArrayRecord):
    """The triangles that `stitch` returns, as a record of arrays.

    Attributes:
        triangles: The (k, 3) new triangles, on the same vertices and in the order of the input.
        source: For each one, the index of the input triangle that it came from.
    """

    __slots__ = __match_args__ = ("triangles", "source")
    triangles: Array
    source: Array


@guarded
def inspect(
    vertices: Points, triangles: Rows, *, tol: float | None = None, max_pairs: int = MAX_PAIRS
) -> Inspection:
    """Find the faults in a triangle mesh, such as flipped faces, z-fighting and cracks.

    Vertices are compared by position, so a mesh that is split at its UV seams, or a soup of
    separate triangles, is treated as if it were welded. Each fault is listed under one kind only,
    and the kinds come in this order:

    - "flipped": Two triangles run the same way along their common edge.
    - "z_fight": Two triangles face the same way, are at most `tol` apart, and overlap by more
      than `tol`.
    - "crack": A T-junction that `stitch` would close with this `tol`.
    - "piercing": Two triangles pass through each other, deeper than `tol`.
    - "non_manifold": More than two triangles share an edge.
    - "degenerate": A triangle has no area at all.
    - "open_edge": Any other edge that only one triangle has.

    Args:
        vertices, triangles: The mesh.
        tol: The distance within which surfaces count as touching. None, the default, covers the
            rounding of float32. 0 takes the coordinates as exact.
        max_pairs: The most cracks, piercings and z-fights to find. It also limits the T-junctions
            among the open edges.

    Returns:
        An `Inspection`, which is falsy if there are no faults.

    Raises:
        ValueError: If `max_pairs` is exceeded. The search stops there, so a heap of equal
            triangles is refused quickly.

    Example:
        >>> from segfast import mesh
        >>> vertices = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (1, 1, -1), (1, 1, 1), (3, 1, 1)]
        >>> mesh.inspect(vertices, [(0, 1, 2), (3, 4, 5)])[0]
        Finding(kind='piercing', first=0, second=1, point=(1.5, 1.0, 0.0), t=0.0, distance=0.0)

    Notes:
        The default `tol` is a power of two between 2**-21 and 2**-20 of the largest coordinate.
        It is capped at 1/256 of the median edge length, so that a stray vertex or a far origin does
        not hide the detail. Only rounding can raise it above that cap:

        - If the coordinates were rounded to float32, whatever their dtype now, it covers the
          rounding where they are, however small the other triangles.
        - Otherwise it covers the rounding of a mesh of the same width at the origin. So pass your
          own `tol` for a small float32 mesh that was far from the origin, and has since been
          scaled or moved in doubles.
        - Both rules ignore a single far corner of a triangle, and any triangle that is a million
          times as far out as the median one.

        The precise tests for pairs are these:

        - Two triangles pierce if moving one by up to `tol` cannot stop them from crossing.
        - Two surfaces also pierce where an edge between two triangles of one lies within `tol` of
          the other, and each surface reaches more than `tol` to both sides of the other. The
          finding names one of those two triangles, and a triangle that the edge runs in or along.
        - Two triangles z-fight if their normals are less than 30 degrees apart and three things
          hold, as seen along the area-weighted sum of the normals. Each is wider than `tol`, no
          shift by `tol` would part them, and wherever they overlap they are at most `tol` apart.
          Triangles with the same corners and winding always fight.

        Two triangles that lie on each other and face the same way count as one on their common
        edge. If they are back to back, and the edge has other triangles too, neither counts. In
        common scenes, that gives these results:

        - A duplicated face is a "z_fight", with no finding for its edges.
        - A T-junction is one "crack", with no open edge beside it.
        - A triangle without area that plugs a T-junction is only "degenerate". Rotating the level
          gives it some area, and it then counts as any other triangle.
        - A decal is a "z_fight", and a card through a wall is a "piercing". Each also has an open
          rim.
        - A two-sided card, two crates that share a face, and a crate that exactly covers a floor
          tile add no findings.
        - If just one face of a solid has a reversed copy, its edges are reported as open.
        - Two crates that share only an edge are "non_manifold".
        - A ball that is sunk to its equator is "piercing", although no two triangles cross. It is
          "non_manifold" where the floor has the very same edges.
        - A shell that is inside out, or inside another, is no fault, because it may be a room.
        - Blender's cube, spheres, cylinder, cone and torus are clean. Its plane, grid and circle
          have open rims. Its monkey has 98 piercings and 42 open edges, because the eyes are loose
          shells that pass through open sockets.
    """
    points = as_vertices(vertices)
    corners = as_corners(triangles, "triangles", 3, len(points))
    tol = None if tol is None else as_length(tol, "tol")
    return inspect_triangles(points, corners, tol, as_limit(max_pairs))


def edges(triangles: Rows) -> Array:
    """List the distinct edges of a triangle mesh.

    Args:
        triangles: The (m, 3) vertex numbers.

    Returns:
        A sorted (k, 2) array of vertex numbers, with the lower first in each row. A side from a
        vertex to itself is left out.

    Example:
        >>> from segfast import mesh
        >>> mesh.edges([(0, 1, 2), (2, 1, 3)]).tolist()
        [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3]]
    """
    found = edges_of(distinct(side_keys(as_corners(triangles, "triangles", 3))))
    return np.asarray(found[found[:, 0] != found[:, 1]])


@guarded
def check(vertices: Points, edges: Rows, *, tol: float = 0.0, max_pairs: int = MAX_PAIRS) -> Report:
    """Find every place where vertices and edges meet without being joined.

    This suits a wireframe, or a search for vertices to weld. It knows nothing of faces, so on a
    level it also lists harmless contacts, such as a crate's corner on a floor's diagonal. The
    findings are sorted by kind, in this order, and then by `first` and `second`:

    - "double": The vertices `first` and `second` are within `tol`. The lower is `first`, `point`
      is its position, and `t` is 0.
    - "t_junction": With this `tol`, `classify_point` puts the vertex `first` inside the edge
      `second`. `point` is the vertex, and `t` says where along the edge it is.
    - "crossing": The edges `first` and `second` are within `tol`, and no end of either is within
      `tol` of the other edge. The lower is `first`. `point` and `t` say where it is nearest to
      `second`.

    Args:
        vertices: The vertices. Each counts, whether or not an edge uses it.
        edges: The (m, 2) vertex numbers. `mesh.edges` gives them for a triangle mesh.
        tol: The distance within which things meet. With 0, only exact contacts are found, and the
            report's summary says so.
        max_pairs: The most findings to allow.

    Returns:
        A `mesh.Report`, whose `point`, `t` and `distance` are correctly rounded.

    Raises:
        ValueError: If `max_pairs` is exceeded. The search stops there, so a heap of equal vertices
            is refused quickly.

    Example:
        >>> from segfast import mesh
        >>> mesh.check([(0, 0, 0), (4, 0, 0), (1, 0, 0)], [(0, 1)])[0]
        Finding(kind='t_junction', first=2, second=0, point=(1.0, 0.0, 0.0), t=0.25, distance=0.0)
    """
    points = as_vertices(vertices)
    ends = as_corners(edges, "edges", 2, len(points))
    return check_edges(points, ends, as_length(tol, "tol"), as_limit(max_pairs))


@guarded
def stitch(
    vertices: Points, triangles: Rows, *, tol: float = 0.0, max_pairs: int = MAX_PAIRS
) -> Stitched:
    """Close the cracks in a mesh by cutting triangles at its T-junctions.

    An edge is open if only one triangle has it, with vertices compared by position. A crack is
    where open edges run along each other within `tol`, but their vertices do not match. Each of
    those edges is cut at the other's vertices, so that the two sides share their edges.

    Args:
        vertices, triangles: The mesh.
        tol: The widest crack to close. To close those that `inspect` found, pass its report's
            `tol`. Rounding moves a vertex off a slanted edge, so a float32 mesh needs a `tol`
            above its rounding, such as a millimetre.
        max_pairs: The most cuts to make. It also limits the T-junctions among the open edges.

    Returns:
        A `Stitched`, with the new triangles and the source of each.

    Raises:
        ValueError: If `max_pairs` is exceeded.

    Example:
        >>> from segfast import mesh
        >>> vertices = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (1, 0, 0), (0, -4, 0)]
        >>> mesh.stitch(vertices, [(0, 1, 2), (3, 0, 4)]).triangles.tolist()
        [[0, 3, 2], [3, 1, 2], [3, 0, 4]]

    Notes:
        These guarantees hold at any `tol`:

        - No triangle is flipped: each piece faces less than a right angle from its source.
        - No edge gains a third triangle, and the total length of the open edges does not grow.
        - Only open edges are cut, and only at vertices within `tol` of them, so a closed mesh is
          unchanged.
        - No triangle is dropped, and no vertex is added, moved or welded. Where vertices are
          equal, a new corner uses the lowest number. With `tol=0`, the surface is exactly the same.

        Some T-junctions therefore stay. `inspect` does not call them cracks, but `mesh.check`
        lists them. One stays if:

        - The edge is not open. This happens where a wall stands on an edge in the middle of a
          floor, a sliver fills the crack, or each face is there twice.
        - No open edge runs along the edge, as where a corner only touches it, or two shells pass
          through each other.
        - A third sheet meets at the crack. Only two can be joined, and those that are wound alike
          are preferred.
        - The triangle is thinner than the crack is wide, so that a piece would flip.
        - The two sides have vertices that are within `tol` but not equal. Weld those first.
        - The vertex is beside the edge's end, within 1.5 times `tol` of it, so that one part would
          be no shorter than the whole edge.
    """
    points = as_vertices(vertices)
    corners = as_corners(triangles, "triangles", 3, len(points))
    faults = Faults(points, as_length(tol, "tol"), as_limit(max_pairs))
    stitching = stitch_triangles(points, corners, faults)
    return Stitched(stitching.triangles, stitching.source)


@guarded
def slice(vertices: Points, triangles: Rows, height: float, *, axis: int = 2) -> Split:
    """Cut a mesh at one height, to get its floor plan as 2D walls.

    Args:
        vertices, triangles: The mesh.
        height: Where to cut. A vertex at this height counts as below it, so a slice at the level
            of a floor gives the footprint of what stands there.
        axis: The axis that points up: 0, 1 or 2. The walls have the other two coordinates, in
            order.

    Returns:
        A `Split`, with the (k, 2, 2) walls and the triangle that each came from. Walls without
        length are left out.

    Example:
        >>> from segfast import mesh
        >>> mesh.slice([(0, 0, 0), (4, 0, 0), (0, 0, 4)], [(0, 1, 2)], 1).segments.tolist()
        [[[0.0, 0.0], [3.0, 0.0]]]

    Notes:
        The ends of the walls are correctly rounded, so neighbouring triangles give equal points,
        and a closed mesh gives closed loops. If its triangles run counter-clockwise as seen from
        outside, each wall has the solid on its left.

        A float32 cannot hold most decimals: a floor at 0.1 is stored at 0.10000000149. So if all
        the vertices' heights are float32 numbers, and one of them prints as `height`, the slice is
        taken at that vertex.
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
