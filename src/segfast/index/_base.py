"""What every index shares: its arrays and layers, its bounds and size, and being pickled.

An index is immutable. It holds read-only copies of its input, the structure that was built from
them (a grid or a BVH), and the scene that the compiled queries run on, which is that structure with
the layers. So `with_layers` needs only a new scene. A pickle holds only the input, and the
structure is built again when it is opened.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, ClassVar

from segfast._input.arrays import Array, ArrayLike, frozen, np
from segfast._input.segments import as_layers
from segfast.index import _storage as storage

if TYPE_CHECKING:
    from typing_extensions import Self

# Each public class declares these slots itself. If this base did, Python could not combine its
# layout with that of the compiled bases.
SLOTS = ("__weakref__", "_cached_bounds", "_input_arrays", "_layers", "_search_structure")


def near_columns(found: bytearray, dim: int, parameters: int) -> list[Array]:
    """The index, point, some parameters and distance, from the `Near`s of _query/gathering.pxd."""
    rows = np.frombuffer(found).reshape(-1, 7)
    numbers = [rows[:, k].copy() for k in (*range(4, 4 + parameters), 6)]
    return [rows[:, 0].astype(np.int64), rows[:, 1 : 1 + dim].copy(), *numbers]


class StoredIndex:
    """A public index derives from this and from its compiled queries, which hold `_scene`.

    The private names here are long ones, so that users' subclasses are unlikely to have them too.
    """

    __slots__ = ()
    _ITEM: ClassVar[tuple[str, str]]  # what it holds, for one and for many
    _PICKLED_COUNT: ClassVar[int]  # how many values `_pickled_fields` gives
    _input_arrays: tuple[Array, ...]
    _layers: Array
    _search_structure: Any
    _scene: Any

    def _new_scene(self) -> Any:
        """A scene of `_search_structure` and `_layers`."""
        raise NotImplementedError

    def _pickled_fields(self) -> tuple[Any, ...]:
        """What a pickle holds after the number of its format."""
        raise NotImplementedError

    def _restore_pickled(self, fields: tuple[Any, ...]) -> None:
        """Check the fields of a pickle, build the structure, and call `_assemble`."""
        raise NotImplementedError

    def _name_in_messages(self) -> str:
        """What messages call it. A subclass of SegmentIndex still goes by that name."""
        return type(self).__name__

    def _public_class(self) -> type:
        """The class of ours that this object's is, or derives from."""
        return next(kind for kind in type(self).__mro__ if kind.__module__ == "segfast")

    def _assemble(self, arrays: tuple[Array, ...], layers: Array, structure: Any) -> Self:
        """Fill a new index with checked arrays, which nothing else may write to."""
        if hasattr(self, "_layers"):
            raise AttributeError(f"{self._name_in_messages()} is immutable")
        assign = object.__setattr__  # a subclass may forbid assignment
        assign(self, "_input_arrays", tuple(map(frozen, arrays)))
        assign(self, "_layers", frozen(layers))
        assign(self, "_search_structure", structure)
        assign(self, "_scene", self._new_scene())
        return self

    def with_layers(self, layers: ArrayLike | None) -> Self:
        """Make an index of the same items with new layers. This is how a door opens.

        It is far quicker than building an index, because the two share one search structure.

        Args:
            layers: The 32 bits of each item, or one value for all. None is 1 for all. Every query
                except `pairs` ignores an item whose layers are 0.

        Example:
            It works in the same way on every index.

            >>> from segfast import SegmentIndex
            >>> shut = SegmentIndex([(2, -1, 2, 1)])
            >>> shut.with_layers([0]).line_of_sight((0, 0), (4, 0))
            True
        """
        bits, copy = as_layers(layers, len(self), self._ITEM[0]), type(self).__new__(type(self))
        storage.set_attributes(copy, storage.attributes(self, self._public_class()))
        return copy._assemble(self._input_arrays, bits, self._search_structure)

    @property
    def layers(self) -> Array:
        """The layers that each item is on, as a read-only array of uint32 bits."""
        return self._layers.view()

    def __len__(self) -> int:
        return len(self._layers)

    def __repr__(self) -> str:
        return f"<{self._name_in_messages()} of {len(self)} {self._ITEM[len(self) != 1]}>"

    def __sizeof__(self) -> int:
        arrays = (*self._input_arrays, self._layers)
        return sys.getsizeof(self._search_structure) + sum(array.nbytes for array in arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        return storage.reduced(self, self._public_class(), *self._pickled_fields())

    def __setstate__(self, state: Any) -> None:
        with storage.restoring(
            self, self._name_in_messages(), state, self._PICKLED_COUNT
        ) as fields:
            self._restore_pickled(fields)
