"""What the three indexes on the 3D tree share: their arrays, layers, bounds and pickles.

A pickle's fields in format 1 are the shapes of the input arrays and then of the layers, their
little-endian bytes, and the checksum of the shapes' repr and those bytes.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, ClassVar

from segfast._core.machine import in_default_mode
from segfast._input.arrays import Array, ArrayLike, frozen, np
from segfast._input.segments import as_layers
from segfast._query.solids.scene import Scene
from segfast._tree.build import Tree
from segfast.index import _storage as storage

if TYPE_CHECKING:
    from typing_extensions import Self

    from segfast._input.hints import Coordinates


class TreeIndex:
    """A subclass also inherits its compiled queries, and has the slots `_arrays` and `_layers`."""

    __slots__ = ()
    _ITEM: ClassVar[tuple[str, str]]  # what it holds, for one and for many
    _STORED: ClassVar[tuple[str, ...]]  # the type of each of its arrays
    _arrays: tuple[Array, ...]
    _layers: Array
    _scene: Scene

    def _build(self, arrays: tuple[Any, ...], layers: Any) -> None:
        """Check the arguments, make the tree, and call `_assemble`."""
        raise NotImplementedError

    def _corners(self) -> tuple[Array, Array]:
        """Arrays of points whose least and greatest coordinates are the bounds."""
        vertices, numbers = self._arrays[:2]
        used = np.zeros(len(vertices), bool)
        used[numbers] = True
        return (vertices[used],) * 2

    def _assemble(self, arrays: tuple[Array, ...], layers: Any, tree: Tree) -> None:
        if hasattr(self, "_scene"):
            raise AttributeError(f"{type(self).__name__} is immutable")
        bits = as_layers(layers, len(tree), self._ITEM[0])
        scene = Scene(tree, bits, arrays[0].shape[1])
        own = {"_arrays": tuple(map(frozen, arrays)), "_layers": frozen(bits), "_scene": scene}
        storage.set_attributes(self, own)

    def with_layers(self, layers: ArrayLike | None) -> Self:
        """The same items with new layers, sharing the search tree."""
        copy = type(self).__new__(type(self))
        storage.set_attributes(copy, storage.attributes(self, self._base()))
        copy._assemble(self._arrays, layers, self._scene.tree)
        return copy

    def _base(self) -> type:
        """The one of our three classes that this object's is, or derives from."""
        return next(kind for kind in type(self).__mro__ if TreeIndex in kind.__bases__)

    @property
    def layers(self) -> Array:
        """The read-only uint32 array of each item's bits."""
        return self._layers.view()

    @property
    def bounds(self) -> tuple[Coordinates, Coordinates] | None:
        """The low and high corners of the items, without any radius, or None if there are none."""
        if not len(self):
            return None
        low, high = self._corners()
        low, high = in_default_mode(lambda: (low.min(axis=0) + 0.0, high.max(axis=0) + 0.0))
        return tuple(low.tolist()), tuple(high.tolist())

    def __len__(self) -> int:
        return len(self._layers)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} {self._ITEM[len(self) != 1]}>"

    def __sizeof__(self) -> int:
        arrays = (*self._arrays, self._layers)
        return sys.getsizeof(self._scene.tree) + sum(array.nbytes for array in arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        arrays = (*self._arrays, self._layers)
        shapes = tuple(array.shape for array in arrays)
        kinds = zip(arrays, (*self._STORED, "<u4"), strict=True)
        parts = tuple(array.astype(kind).tobytes() for array, kind in kinds)
        checksum = storage.checksum(repr(shapes).encode(), *parts)
        return storage.reduced(self, self._base(), shapes, parts, checksum)

    def __setstate__(self, state: Any) -> None:
        with storage.restoring(self, type(self).__name__, state, 3) as (shapes, parts, checksum):
            storage.verify(checksum, repr(shapes).encode(), *parts)
            stored = zip(parts, (*self._STORED, "<u4"), shapes, strict=True)
            *arrays, layers = (np.frombuffer(p, kind).reshape(shape) for p, kind, shape in stored)
            self._build(tuple(arrays), layers)
