"""What MeshIndex, EdgeIndex and BoxIndex share: a BVH, its bounds, `query_box`, and their pickles.

A pickle's fields in format 1 are the shapes of the input arrays and then of the layers, their
little-endian bytes, and the checksum of the shapes' repr and those bytes.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from segfast._core.machine import guarded
from segfast._input.arrays import Array, ArrayLike, as_indices, np
from segfast._input.segments import as_layers
from segfast._query.solids.gather import items_in_box
from segfast._query.solids.raycast import ITEM_SIGHT
from segfast._query.solids.scene import Scene
from segfast._tree.build import Tree
from segfast.index import _storage as storage
from segfast.index._base import StoredIndex

if TYPE_CHECKING:
    from segfast._input.hints import Coordinates, Point, Points


class TreeIndex(StoredIndex):
    """What the three indexes on the BVH share beyond what all indexes do."""

    __slots__ = ()
    _PICKLED_COUNT = 3
    _STORED: ClassVar[tuple[str, ...]]  # the type in a pickle of each array that it may have
    _FEWEST_ARRAYS: ClassVar[int] = 2
    _cached_bounds: tuple[Coordinates, Coordinates]  # unset until they are asked for

    def _build(self, arrays: tuple[Any, ...], layers: Any) -> None:
        """Check the arguments, make the tree, and call `_add_layers`."""
        raise NotImplementedError

    def _add_layers(self, arrays: tuple[Array, ...], layers: Any, tree: Tree) -> None:
        self._assemble(arrays, as_layers(layers, len(tree), self._ITEM[0]), tree)

    def _new_scene(self) -> Scene:
        return Scene(self._search_structure, self._layers, self._dimension())

    def _dimension(self) -> int:
        """That of the points of its queries, or 0 if they may have either."""
        return int(self._input_arrays[0].shape[1])

    def _corners(self) -> tuple[Array, Array]:
        """Arrays of points whose least and greatest coordinates are the bounds."""
        vertices, numbers = self._input_arrays[:2]
        used = np.zeros(len(vertices), bool)
        used[numbers] = True
        return (vertices[used],) * 2

    @property
    @guarded
    def bounds(self) -> tuple[Coordinates, Coordinates] | None:
        """The low and high corners of the items, without any radius, or None if there are none."""
        if not len(self):
            return None
        if not hasattr(self, "_cached_bounds"):
            low, high = self._corners()
            low, high = low.min(axis=0) + 0.0, high.max(axis=0) + 0.0  # adding turns -0.0 into 0.0
            object.__setattr__(self, "_cached_bounds", (tuple(low.tolist()), tuple(high.tolist())))
        return self._cached_bounds

    def query_box(self, lo: Point, hi: Point, *, mask: int | None = None) -> Array:
        """List every item that meets a box.

        The test is exact, and is against the triangle, capsule or box itself, not its bounds.

        Args:
            lo, hi: The low and high corners of the box. Touching it counts.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A sorted array of the items' indices.

        Example:
            >>> from segfast import BoxIndex, EdgeIndex, MeshIndex
            >>> vertices, box = [(0, 0, 0), (4, 0, 0), (0, 4, 0)], ((3, 3, 0), (5, 5, 1))
            >>> MeshIndex(vertices, [(0, 1, 2)]).query_box(*box).tolist()
            []
            >>> EdgeIndex(vertices, [(1, 2)], radius=2).query_box(*box).tolist()
            [0]
            >>> BoxIndex([(0, 0, 0)], [(4, 4, 0)]).query_box(*box).tolist()
            [0]
        """
        return np.sort(as_indices(items_in_box(self._scene, lo, hi, mask)))

    def _stored_types(self, count: int) -> tuple[str, ...]:
        """The types of a pickle's arrays, of which the last is the layers."""
        return *self._STORED[: max(count - 1, self._FEWEST_ARRAYS)], "<u4"

    def _pickled_fields(self) -> tuple[Any, ...]:
        arrays = (*self._input_arrays, self._layers)
        shapes = tuple(array.shape for array in arrays)
        kinds = zip(arrays, self._stored_types(len(arrays)), strict=True)
        parts = tuple(array.astype(kind).tobytes() for array, kind in kinds)
        return shapes, parts, storage.checksum(repr(shapes).encode(), *parts)

    def _restore_pickled(self, fields: tuple[Any, ...]) -> None:
        shapes, parts, checksum = fields
        storage.verify(checksum, repr(shapes).encode(), *parts)
        stored = zip(parts, self._stored_types(len(parts)), shapes, strict=True)
        *arrays, layers = (np.frombuffer(p, kind).reshape(shape) for p, kind, shape in stored)
        self._build(tuple(arrays), layers)


class ItemIndex(TreeIndex):
    """What EdgeIndex and BoxIndex share. Their items are solid, and may be 2D or 3D."""

    __slots__ = ()

    def line_of_sight_many(
        self,
        a: Points,
        b: Points,
        *,
        mask: ArrayLike | None = None,
        out: Array | None = None,
        workers: int = 1,
    ) -> Array:
        """Test whether each of many lines is clear.

        Args:
            a, b, mask: As for `line_of_sight`, once or for each row.
            out: An array to fill with the result.
            workers: The number of threads, or -1 for all cores.

        Returns:
            An array of bools.

        Example:
            >>> from segfast import BoxIndex, EdgeIndex
            >>> crate, post = BoxIndex([(3, 0)], [(5, 2)]), EdgeIndex([(4, 1)], [(0, 0)], radius=1)
            >>> crate.line_of_sight_many((0, 1), [(3, 1), (9, 1)]).tolist()
            [True, False]
            >>> post.line_of_sight_many((0, 1), [(3, 1), (9, 1)]).tolist()
            [True, False]
        """
        return ITEM_SIGHT[self._scene.dim].run((a, b, mask), workers, out, self._scene)[0]
