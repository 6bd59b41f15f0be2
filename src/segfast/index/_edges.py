"""EdgeIndex: one query against all the edges or capsules of a scene."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from segfast import batch
from segfast._core.publishing import published
from segfast._input.arrays import Array, ArrayLike, as_flag, as_indices, np
from segfast._input.meshes import as_corners, as_radii, as_vertices
from segfast._query.solids import nearest, raycast
from segfast._query.solids.gather import items_along, items_near
from segfast._tree.build import Tree
from segfast.index._base import SLOTS, near_columns
from segfast.index._tree import ItemIndex

if TYPE_CHECKING:
    from segfast._input.hints import Point, Points, Rows


@published
class EdgeIndex(raycast.EdgeRaycasts, nearest.NearestEdges, ItemIndex):
    """A 2D or 3D scene of edges, capsules, circles or balls, indexed for picking and hit tests.

    A capsule is every point within a radius of an edge. An edge from a vertex to itself makes a
    circle or a ball. The index is built, shared and pickled as a `MeshIndex` is.

    Args:
        vertices: An (n, 2) or (n, 3) array of numbers. A flat array is always 3D.
        edges: An (m, 2) array of vertex numbers.
        radius: The capsules' radius, given once or for each edge.
        layers: 32 bits, given once or for each edge. The default is 1.

    Example:
        >>> from segfast import EdgeIndex
        >>> EdgeIndex([(0, 0), (5, 0)], [(0, 0), (1, 1)], radius=[1, 2])  # two circles
        <EdgeIndex of 2 edges>

    Notes:
        The points of queries and results have the index's dimension. An index of empty lists
        takes either.
    """

    __module__ = "segfast"
    __slots__ = SLOTS
    _ITEM, _STORED = ("edge", "edges"), ("<f8", "<i4", "<f8")
    _FEWEST_ARRAYS = 3

    def __init__(
        self,
        vertices: Points,
        edges: Rows,
        *,
        radius: ArrayLike = 0.0,
        layers: ArrayLike | None = None,
    ) -> None:
        self._build((vertices, edges, radius), layers)

    def _build(self, arrays: tuple[Any, ...], layers: Any) -> None:
        vertices = as_vertices(arrays[0], may_be_2d=True)
        edges = as_corners(arrays[1], "edges", 2, len(vertices))
        radii = as_radii(arrays[2], len(edges))
        points = vertices
        if vertices.shape[1] == 2:
            points = np.zeros((len(vertices), 3))
            points[:, :2] = vertices
        self._add_layers((vertices, edges, radii), layers, Tree.of_edges(points, edges, radii))

    def _dimension(self) -> int:
        """An empty list shows no dimension, and a game may run out of circles."""
        return 0 if self._input_arrays[0].shape == (0, 3) else ItemIndex._dimension(self)

    @property
    def vertices(self) -> Array:
        """The vertices, as a read-only (n, 2) or (n, 3) float64 array."""
        return self._input_arrays[0].view()

    @property
    def edges(self) -> Array:
        """Each edge's vertex numbers, as a read-only (m, 2) int32 array."""
        return self._input_arrays[1].view()

    @property
    def radius(self) -> Array:
        """Each edge's radius, as a read-only array."""
        return self._input_arrays[2].view()

    def raycast_many(
        self,
        origin: Points,
        direction: Points,
        *,
        radius: ArrayLike = 0.0,
        min_t: ArrayLike | None = None,
        max_t: ArrayLike = inf,
        mask: ArrayLike | None = None,
        through: bool = False,
        workers: int = 1,
    ) -> batch.Hit:
        """Find the first capsule that each of many rays hits.

        Args:
            origin, direction, radius, min_t, max_t, mask: As for `raycast`, once or for each row.
            through: As for `raycast`, once for all rows.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.Hit` of arrays. A miss has index -1 and NaN elsewhere.

        Example:
            >>> from segfast import EdgeIndex
            >>> pole = EdgeIndex([(5, 0), (5, 4)], [(0, 1)], radius=1)
            >>> pole.raycast_many((0, 1), [(1, 0), (0, 1)]).t.tolist()
            [4.0, nan]
        """
        rays = origin, direction, max_t, mask, radius, *(() if min_t is None else (min_t,))
        cast = raycast.EDGE_RAYCAST[self._scene.dim, min_t is not None, as_flag(through, "through")]
        return batch.Hit(*cast.run(rays, workers, None, self._scene))

    def nearest_many(
        self,
        p: Points,
        *,
        max_distance: ArrayLike = inf,
        mask: ArrayLike | None = None,
        workers: int = 1,
    ) -> batch.Nearest:
        """Find the nearest edge to each of many points.

        Args:
            p, max_distance, mask: As for `nearest`, once or for each row.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.Nearest` of arrays. A miss has index -1 and NaN elsewhere.

        Example:
            >>> from segfast import EdgeIndex
            >>> pole = EdgeIndex([(5, 0), (5, 4)], [(0, 1)], radius=1)
            >>> pole.nearest_many([(0, 1), (5, 6)]).distance.tolist()
            [5.0, 2.0]
        """
        search = nearest.EDGE_NEAREST[self._scene.dim]
        return batch.Nearest(*search.run((p, max_distance, mask), workers, None, self._scene))

    def query(self, a: Point, b: Point, *, radius: float = 0.0, mask: int | None = None) -> Array:
        """List every capsule that a segment meets.

        Args:
            a, b: The ends of the segment. If they are equal, it is a point.
            radius: The segment's own radius, which is added to each edge's.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            An array of the capsules' indices, in the order in which `raycast` meets them.

        Example:
            >>> from segfast import EdgeIndex
            >>> pole = EdgeIndex([(5, 0), (5, 4)], [(0, 1)], radius=1)
            >>> pole.query((2, 1), (2, 1), radius=2).tolist()  # all that a blast touches
            [0]
        """
        return as_indices(items_along(self._scene, a, b, radius, mask))

    def within(self, p: Point, distance: float, *, mask: int | None = None) -> batch.Nearest:
        """List every edge within a distance of a point, ignoring the radii.

        For the capsules that a ball touches, use `query(p, p, radius=r)`.

        Args:
            p, distance, mask: As for `MeshIndex.within`.

        Returns:
            A `batch.Nearest` of arrays, nearest first.

        Example:
            >>> from segfast import EdgeIndex
            >>> pole = EdgeIndex([(5, 0), (5, 4)], [(0, 1)], radius=1)
            >>> pole.within((2, 1), 3).distance.tolist()
            [3.0]
        """
        return batch.Nearest(*near_columns(*items_near(self._scene, p, distance, mask), 1))
