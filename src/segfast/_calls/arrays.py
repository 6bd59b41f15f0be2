"""The bases of named results that hold arrays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from segfast._calls.records import Record
from segfast._input.arrays import Array, np

if TYPE_CHECKING:
    from typing_extensions import Self


class ArrayHolder(Record):
    """A record with arrays among its fields. Equal records have equal arrays, NaN included."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        fields = self.__match_args__
        pairs = ((np.asarray(getattr(self, field)), getattr(other, field)) for field in fields)
        return all(np.array_equal(x, y, equal_nan=x.dtype.kind == "f") for x, y in pairs)


class Table(Record):
    """A record whose arrays have a row for each result.

    The rows take the first axes of every array, and there may be several such axes or none. A
    point adds an axis after them. At least one array has a single value in each row.
    """

    __slots__ = ()

    def _arrays(self) -> dict[str, Array]:
        """The fields that have rows."""
        return self._asdict()

    def _plainest(self) -> Array:
        """An array with one value in each row, so that its shape is that of the rows."""
        return min(self._arrays().values(), key=np.ndim)

    def _chosen(self, index: Any) -> list[Array]:
        """Those rows of each array, by NumPy's rules. No index reaches the axis of a point."""
        if isinstance(index, str):
            raise TypeError(
                f"{type(self).__name__} is indexed by rows, not by {index!r}; a field is an "
                "attribute, or an item of _asdict()"
            )
        rows, index = self._plainest(), index if isinstance(index, tuple) else (index,)
        rows[index]  # so that an IndexError counts only the axes of the rows
        return [
            np.asarray(array[index + (slice(None),) * (array.ndim - rows.ndim)])
            for array in self._arrays().values()
        ]

    def __len__(self) -> int:
        rows = self._plainest()
        if not rows.ndim:
            raise TypeError(f"this {type(self).__name__} is a single row, and has no length")
        return len(rows)

    def as_columns(self) -> dict[str, Array]:
        """Give a flat array for each field or coordinate, as `pandas.DataFrame` takes them.

        A point gives `point_x` and so on, and the ends of a segment or the corners of a triangle
        are `a`, `b` and `c`. Rows on several axes come in the order of `ravel`.

        Example:
            >>> from segfast import batch
            >>> list(batch.closest_point([(1, 1), (9, 2)], (0, 0), (4, 0)).as_columns())
            ['point_x', 'point_y', 't', 'distance']
        """
        axes, columns = self._plainest().ndim, {}
        for field, array in self._arrays().items():
            parts = array.shape[axes:]
            letters = ["abc"] * len(parts)
            if parts and array.dtype.kind == "f":
                letters[-1] = "xyz"
            for part in np.ndindex(parts):
                name = "_".join([field, *(row[k] for row, k in zip(letters, part, strict=True))])
                columns[name] = array[(..., *part)].flatten()
        return columns


class _NotIterable(TypeError, KeyError):
    """NumPy takes an object with a length for a sequence, unless iterating raises a KeyError."""

    __str__ = TypeError.__str__  # a KeyError would put the message in quotes


class ArrayRecord(Table, ArrayHolder):
    """A named result whose fields are all arrays."""

    __slots__ = ()

    def __getitem__(self, index: Any) -> Self:
        """The rows that NumPy would choose from one of the arrays, as a record of this type."""
        return type(self)(*self._chosen(index))

    __reversed__: ClassVar[None] = None

    if TYPE_CHECKING:
        __iter__: ClassVar[None]
    else:

        def __iter__(self) -> Iterator[Any]:
            """Raise a TypeError, so that `a, b = record` never gives two rows for two fields."""
            raise _NotIterable(
                f"{type(self).__name__}, a record of arrays, does not iterate or unpack; use its "
                f"fields ({', '.join(self.__match_args__)}), or for a DataFrame its as_columns()"
            )
            yield  # an error before the first step would be replaced by NumPy's own

    def __bool__(self) -> bool:
        raise ValueError(
            f"the truth value of {type(self).__name__}, a record of arrays, is ambiguous; "
            "test its len(), or one of its arrays"
        )
