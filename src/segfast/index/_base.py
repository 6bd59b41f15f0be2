"""What every index shares: its arrays and layers, its bounds and size, and being pickled.

An index is immutable. It holds read-only copies of its input, the structure that was built from
them (a grid or a BVH), and the scene that the compiled queries run on, which is that structure with
the layers. So `with_layers` needs only a new scene. A pickle holds only the input, and the
structure is built again when it is opened.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from segfast._core.machine import guarded
from segfast._input.arrays import Array, ArrayLike, frozen
from segfast._input.segments import as_layers
from segfast.index import _storage as storage

if TYPE_CHECKING:
    from typing_extensions import Self

_Point = TypeVar("_Point")

# The public classes declare these. A class that has slots cannot be mixed with a compiled one.
SLOTS = ("__weakref__", "_arrays", "_layers", "_structure")


class Index(Generic[_Point]):
    """A public index derives from this and from its compiled queries, which hold `_scene`."""

    __slots__ = ()
    _ITEM: ClassVar[tuple[str, str]]  # what it holds, for one and for many
    _FIELDS: ClassVar[int]  # how many values `_fields` gives
    _arrays: tuple[Array, ...]
    _layers: Array
    _structure: Any
    _scene: Any

    def _new_scene(self) -> Any:
        """A scene of `_structure` and `_layers`."""
        raise NotImplementedError

    def _extremes(self) -> tuple[_Point, _Point]:
        """The bounds of an index that is not empty."""
        raise NotImplementedError

    def _fields(self) -> tuple[Any, ...]:
        """What a pickle holds after the number of its format."""
        raise NotImplementedError

    def _restore(self, fields: tuple[Any, ...]) -> None:
        """Check the fields of a pickle, build the structure, and call `_assemble`."""
        raise NotImplementedError

    def _name(self) -> str:
        """What messages call it."""
        return type(self).__name__

    def _public_class(self) -> type:
        """The class of ours that this object's is, or derives from."""
        return next(kind for kind in type(self).__mro__ if kind.__module__ == "segfast")

    def _assemble(self, arrays: tuple[Array, ...], layers: Array, structure: Any) -> Self:
        """Fill a new index with checked arrays, which nothing else may write to."""
        if hasattr(self, "_layers"):
            raise AttributeError(f"{self._name()} is immutable")
        assign = object.__setattr__  # a subclass may forbid assignment
        assign(self, "_arrays", tuple(map(frozen, arrays)))
        assign(self, "_layers", frozen(layers))
        assign(self, "_structure", structure)
        assign(self, "_scene", self._new_scene())
        return self

    def with_layers(self, layers: ArrayLike | None) -> Self:
        """The same items with new layers, one for each item, sharing the search structure."""
        bits, copy = as_layers(layers, len(self), self._ITEM[0]), type(self).__new__(type(self))
        storage.set_attributes(copy, storage.attributes(self, self._public_class()))
        return copy._assemble(self._arrays, bits, self._structure)

    @property
    def layers(self) -> Array:
        """The read-only uint32 array of each item's bits."""
        return self._layers.view()

    @property
    @guarded
    def bounds(self) -> tuple[_Point, _Point] | None:
        """The low and high corners of the items, without any radius, or None if there are none.

        In 2D that is ((min x, min y), (max x, max y)).
        """
        return self._extremes() if len(self) else None

    def __len__(self) -> int:
        return len(self._layers)

    def __repr__(self) -> str:
        return f"<{self._name()} of {len(self)} {self._ITEM[len(self) != 1]}>"

    def __sizeof__(self) -> int:
        arrays = (*self._arrays, self._layers)
        return sys.getsizeof(self._structure) + sum(array.nbytes for array in arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        return storage.reduced(self, self._public_class(), *self._fields())

    def __setstate__(self, state: Any) -> None:
        with storage.restoring(self, self._name(), state, self._FIELDS) as fields:
            self._restore(fields)
