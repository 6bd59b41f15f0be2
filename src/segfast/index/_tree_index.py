"""What the three indexes on the 3D tree share: their arrays, layers, bounds and pickles.

A pickle's state in format 1 is (1, shapes, arrays, checksum): the shape and the little-endian bytes
of each input array and then of the layers, and the CRC-32 of those. An object of a subclass that
has attributes of its own adds a dict of them. Every released format must go on loading.
"""

from __future__ import annotations

import copyreg
import sys
import zlib
from typing import TYPE_CHECKING, Any, ClassVar

from segfast._grid import storage
from segfast._input.arrays import Array, ArrayLike, frozen, np
from segfast._input.points import call_in_default_mode
from segfast._input.segments import as_layers
from segfast._kernels.machine import compiled_for_simd
from segfast._tree.build import Tree
from segfast._tree.scene import Scene

if TYPE_CHECKING:
    from typing_extensions import Self

    from segfast._tree import searches_baseline as searches
else:
    searches = compiled_for_simd("segfast._tree.searches")

__all__ = ["TreeIndex", "searches"]

_FORMAT = 1


def _checksum(shapes: Any, parts: tuple[bytes, ...]) -> int:
    total = zlib.crc32(repr(shapes).encode())
    for part in parts:
        total = zlib.crc32(part, total)
    return total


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
        storage.set_attributes(copy, self._attributes())
        copy._assemble(self._arrays, layers, self._scene.tree)
        return copy

    def _attributes(self) -> dict[str, Any]:
        base = next(kind for kind in type(self).__mro__ if TreeIndex in kind.__bases__)
        return storage.attributes(self, base)

    @property
    def layers(self) -> Array:
        """The read-only uint32 array of each item's bits."""
        return self._layers.view()

    @property
    def bounds(self) -> tuple[tuple[float, ...], tuple[float, ...]] | None:
        """The low and high corners of the items, without any radius, or None if there are none."""
        if not len(self):
            return None
        low, high = self._corners()
        low, high = call_in_default_mode(lambda: (low.min(axis=0) + 0.0, high.max(axis=0) + 0.0))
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
        state: tuple[Any, ...] = _FORMAT, shapes, parts, _checksum(shapes, parts)
        if attributes := self._attributes():
            state += (attributes,)
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: Any) -> None:
        name = type(self).__name__
        if isinstance(state, tuple) and state and state[0] != _FORMAT:
            raise ValueError(f"this {name} has format {state[0]!r}; upgrade segfast to open it")
        try:
            _, shapes, parts, checksum, own = (*state, {}) if len(state) == 4 else state
            if checksum != _checksum(shapes, parts):
                raise ValueError("its checksum is wrong")
            stored = zip(parts, (*self._STORED, "<u4"), shapes, strict=True)
            *arrays, layers = (np.frombuffer(p, kind).reshape(shape) for p, kind, shape in stored)
            self._build(tuple(arrays), layers)
            storage.set_attributes(self, dict(own))
        except (TypeError, ValueError) as error:
            raise ValueError(f"the stored {name} is damaged: {error}") from None
