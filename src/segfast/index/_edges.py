"""EdgeIndex: one query against all the edges or capsules of a scene."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from segfast import batch
from segfast._input.arrays import ALL_BITS, Array, ArrayLike, as_flag
from segfast._input.meshes import as_corners, as_radii, as_vertices
from segfast._query.solids import nearest, raycast
from segfast._tree.build import Tree
from segfast.index._base import SLOTS
from segfast.index._tree import TreeIndex

if TYPE_CHECKING:
    from segfast._input.hints import Points, Rows


class EdgeIndex(raycast.EdgeRaycasts, nearest.NearestEdges, TreeIndex):
    """An immutable set of 3D edges, or with a `radius` capsules, safe to share between threads.

    `edges` is (m, 2) vertex numbers, and `radius` one number or one for each edge. The rest is as
    in MeshIndex.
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
        vertices = as_vertices(arrays[0])
        edges = as_corners(arrays[1], "edges", 2, len(vertices))
        radii = as_radii(arrays[2], len(edges))
        self._add_layers((vertices, edges, radii), layers, Tree.of_edges(vertices, edges, radii))

    @property
    def vertices(self) -> Array:
        """The read-only (n, 3) float64 array."""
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
        max_t: ArrayLike = inf,
        mask: ArrayLike = ALL_BITS,
        through: bool = False,
        workers: int = 1,
    ) -> batch.Hit:
        """`raycast` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        rays = origin, direction, max_t, mask, radius
        cast = raycast.EDGE_RAYCAST[as_flag(through, "through")]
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
        found = nearest.EDGE_NEAREST.run((p, max_distance, mask), workers, None, self._scene)
        return batch.Nearest(*found)
