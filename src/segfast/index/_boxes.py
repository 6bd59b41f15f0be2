"""BoxIndex: one query against all the boxes of a scene."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from segfast import batch
from segfast._input.arrays import ALL_BITS, Array, ArrayLike, as_flag, as_indices
from segfast._input.meshes import as_boxes
from segfast._query.solids import nearest, raycast
from segfast._query.solids.gather import items_along, items_near
from segfast._tree.build import Tree
from segfast.index._base import SLOTS, near_columns
from segfast.index._pairs import BoxPairs
from segfast.index._tree import ItemIndex

if TYPE_CHECKING:
    from segfast._input.hints import Point, Points


class BoxIndex(raycast.BoxRaycasts, nearest.NearestBoxes, BoxPairs, ItemIndex):
    """An immutable set of closed boxes, 2D or 3D, safe to share between threads.

    `lo` and `hi` are (n, 2) or (n, 3) corners, and a box may be flat. The rest is as in MeshIndex.
    """

    __module__ = "segfast"
    __slots__ = SLOTS
    _ITEM, _STORED = ("box", "boxes"), ("<f8", "<f8")

    def __init__(self, lo: Points, hi: Points, *, layers: ArrayLike | None = None) -> None:
        self._build((lo, hi), layers)

    def _build(self, arrays: tuple[Any, ...], layers: Any) -> None:
        corners = as_boxes(*arrays)
        self._add_layers(corners, layers, Tree.of_boxes(*corners))

    def _corners(self) -> tuple[Array, Array]:
        return self._input_arrays[0], self._input_arrays[1]

    @property
    def lo(self) -> Array:
        """The read-only array of low corners."""
        return self._input_arrays[0].view()

    @property
    def hi(self) -> Array:
        """The read-only array of high corners."""
        return self._input_arrays[1].view()

    def raycast_many(
        self,
        origin: Points,
        direction: Points,
        *,
        min_t: ArrayLike | None = None,
        max_t: ArrayLike = inf,
        mask: ArrayLike = ALL_BITS,
        through: bool = False,
        workers: int = 1,
    ) -> batch.BoxHit:
        """`raycast` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        rays = origin, direction, max_t, mask, *(() if min_t is None else (min_t,))
        cast = raycast.BOX_RAYCAST[self._scene.dim, min_t is not None, as_flag(through, "through")]
        return batch.BoxHit(*cast.run(rays, workers, None, self._scene))

    def nearest_many(
        self,
        p: Points,
        *,
        max_distance: ArrayLike = inf,
        mask: ArrayLike = ALL_BITS,
        workers: int = 1,
    ) -> batch.BoxNearest:
        """`nearest` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        search = nearest.BOX_NEAREST[self._scene.dim]
        return batch.BoxNearest(*search.run((p, max_distance, mask), workers, None, self._scene))

    def query(self, a: Point, b: Point, *, mask: int = ALL_BITS) -> Array:
        """The indices of all boxes that the segment ab meets, in exact order from a."""
        return as_indices(items_along(self._scene, a, b, 0.0, mask))

    def within(self, p: Point, distance: float, *, mask: int = ALL_BITS) -> batch.BoxNearest:
        """All boxes at most `distance` from p, nearest first, each as `nearest` would give it."""
        return batch.BoxNearest(*near_columns(*items_near(self._scene, p, distance, mask), 0))
