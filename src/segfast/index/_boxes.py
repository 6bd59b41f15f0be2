"""BoxIndex: one query against all the boxes of a scene."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from segfast import batch
from segfast._core.publishing import published
from segfast._input.arrays import Array, ArrayLike, as_flag, as_indices
from segfast._input.meshes import as_boxes
from segfast._query.solids import nearest, raycast
from segfast._query.solids.gather import items_along, items_near
from segfast._tree.build import Tree
from segfast.index._base import SLOTS, near_columns
from segfast.index._pairs import BoxPairs
from segfast.index._tree import ItemIndex

if TYPE_CHECKING:
    from segfast._input.hints import Point, Points


@published
class BoxIndex(raycast.BoxRaycasts, nearest.NearestBoxes, BoxPairs, ItemIndex):
    """A 2D or 3D scene of axis-aligned boxes, such as triggers or the bounds of objects.

    A box is solid, includes its boundary, and may be flat. The index is built, shared and pickled
    as a `MeshIndex` is, so boxes that move need a new one.

    Args:
        lo, hi: The boxes' low and high corners, both (n, 2) or both (n, 3).
        layers: 32 bits, given once or for each box. The default is 1.

    Example:
        >>> from segfast import BoxIndex
        >>> BoxIndex(lo=[(3, 0), (6, 0)], hi=[(5, 2), (8, 2)])
        <BoxIndex of 2 boxes>

    Notes:
        The points of queries and results have the index's dimension. An index of empty lists
        takes either.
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
        """The boxes' low corners, as a read-only array."""
        return self._input_arrays[0].view()

    @property
    def hi(self) -> Array:
        """The boxes' high corners, as a read-only array."""
        return self._input_arrays[1].view()

    def raycast_many(
        self,
        origin: Points,
        direction: Points,
        *,
        min_t: ArrayLike | None = None,
        max_t: ArrayLike = inf,
        mask: ArrayLike | None = None,
        through: bool = False,
        workers: int = 1,
    ) -> batch.BoxHit:
        """Find the first box that each of many rays hits.

        Args:
            origin, direction, min_t, max_t, mask: As for `raycast`, once or for each row.
            through: As for `raycast`, once for all rows.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.BoxHit` of arrays. A miss has index -1 and NaN elsewhere.

        Example:
            >>> from segfast import BoxIndex
            >>> crates = BoxIndex([(3, 0)], [(5, 2)])
            >>> crates.raycast_many([(0, 1), (0, 3)], (1, 0)).index.tolist()
            [0, -1]
        """
        rays = origin, direction, max_t, mask, *(() if min_t is None else (min_t,))
        cast = raycast.BOX_RAYCAST[self._scene.dim, min_t is not None, as_flag(through, "through")]
        return batch.BoxHit(*cast.run(rays, workers, None, self._scene))

    def nearest_many(
        self,
        p: Points,
        *,
        max_distance: ArrayLike = inf,
        mask: ArrayLike | None = None,
        workers: int = 1,
    ) -> batch.BoxNearest:
        """Find the nearest box to each of many points.

        Args:
            p, max_distance, mask: As for `nearest`, once or for each row.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.BoxNearest` of arrays. A miss has index -1 and NaN elsewhere.

        Example:
            >>> from segfast import BoxIndex
            >>> crates = BoxIndex([(3, 0)], [(5, 2)])
            >>> crates.nearest_many([(0, 1), (4, 1)]).distance.tolist()
            [3.0, 0.0]
        """
        search = nearest.BOX_NEAREST[self._scene.dim]
        return batch.BoxNearest(*search.run((p, max_distance, mask), workers, None, self._scene))

    def query(self, a: Point, b: Point, *, mask: int | None = None) -> Array:
        """List every box that a segment meets.

        Args:
            a, b: The ends of the segment. If they are equal, it is a point.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            An array of the boxes' indices, in exact order from `a`.

        Example:
            >>> from segfast import BoxIndex
            >>> crates = BoxIndex([(3, 0)], [(5, 2)])
            >>> crates.query((4, 1), (4, 1)).tolist()  # the boxes that hold a point
            [0]
        """
        return as_indices(items_along(self._scene, a, b, 0.0, mask))

    def within(self, p: Point, distance: float, *, mask: int | None = None) -> batch.BoxNearest:
        """List every box within a distance of a point.

        Args:
            p, distance, mask: As for `MeshIndex.within`.

        Returns:
            A `batch.BoxNearest` of arrays, nearest first.

        Example:
            >>> from segfast import BoxIndex
            >>> crates = BoxIndex([(3, 0)], [(5, 2)])
            >>> crates.within((0, 1), 4).distance.tolist()
            [3.0]
        """
        return batch.BoxNearest(*near_columns(*items_near(self._scene, p, distance, mask), 0))
