"""EdgeIndex: one query against all the edges or capsules of a scene."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from segfast import batch
from segfast._input.arrays import ALL_BITS, Array, ArrayLike, as_flag, as_indices, np
from segfast._input.meshes import as_corners, as_radii, as_vertices
from segfast._query.solids import nearest, raycast
from segfast._query.solids.gather import items_along, items_near
from segfast._tree.build import Tree
from segfast.index._base import SLOTS, near_columns
from segfast.index._tree import ItemIndex

if TYPE_CHECKING:
    from segfast._input.hints import Point, Points, Rows


class EdgeIndex(raycast.EdgeRaycasts, nearest.NearestEdges, ItemIndex):
    """An immutable set of edges, or with a `radius` capsules, safe to share between threads.

    `vertices` is (n, 2) or (n, 3) numbers, and a flat array is 3D. `edges` is (m, 2) vertex
    numbers, and `radius` one number or one for each edge. An edge from a vertex to itself is a
    circle or a ball. The rest is as in MeshIndex.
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
        return 0 if self._input_arrays[0].shape == (0, 3) else super()._dimension()

    @property
    def vertices(self) -> Array:
        """The read-only (n, 2) or (n, 3) float64 array."""
        return self._input_arrays[0].view()

    @property
    def edges(self) -> Array:
        """The read-only (m, 2) int32 array."""
        return self._input_arrays[1].view()

    @property
    def radius(self) -> Array:
        """The read-only array of each edge's radius."""
        return self._input_arrays[2].view()

    def raycast_many(
        self,
        origin: Points,
        direction: Points,
        *,
        radius: ArrayLike = 0.0,
        min_t: ArrayLike | None = None,
        max_t: ArrayLike = inf,
        mask: ArrayLike = ALL_BITS,
        through: bool = False,
        workers: int = 1,
    ) -> batch.Hit:
        """`raycast` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        rays = origin, direction, max_t, mask, radius, *(() if min_t is None else (min_t,))
        cast = raycast.EDGE_RAYCAST[self._scene.dim, min_t is not None, as_flag(through, "through")]
        return batch.Hit(*cast.run(rays, workers, None, self._scene))

    def nearest_many(
        self,
        p: Points,
        *,
        max_distance: ArrayLike = inf,
        mask: ArrayLike = ALL_BITS,
        workers: int = 1,
    ) -> batch.Nearest:
        """`nearest` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        search = nearest.EDGE_NEAREST[self._scene.dim]
        return batch.Nearest(*search.run((p, max_distance, mask), workers, None, self._scene))

    def query(self, a: Point, b: Point, *, radius: float = 0.0, mask: int = ALL_BITS) -> Array:
        """The indices of all capsules that the segment ab meets, with their radii grown by this.

        They are in the order of `raycast`: by correctly rounded t, and then by index.
        """
        return as_indices(items_along(self._scene, a, b, radius, mask))

    def within(self, p: Point, distance: float, *, mask: int = ALL_BITS) -> batch.Nearest:
        """All edges at most `distance` from p, nearest first, each as `nearest` would give it.

        The radii play no part. For the capsules that a ball touches, use `query(p, p, radius=r)`.
        """
        return batch.Nearest(*near_columns(*items_near(self._scene, p, distance, mask), 1))
