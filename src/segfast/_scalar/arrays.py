"""The base of named results that hold arrays."""

from __future__ import annotations

from segfast._input.arrays import np
from segfast._scalar.records import Record


class ArrayRecord(Record):
    """A named result whose fields are arrays. Equal records have equal arrays, NaN included."""

    __slots__ = ()

    def __bool__(self) -> bool:
        raise ValueError(
            f"the truth value of {type(self).__name__}, a record of arrays, is ambiguous; "
            "test one of its arrays"
        )

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        pairs = ((getattr(self, field), getattr(other, field)) for field in self.__match_args__)
        return all(np.array_equal(x, y, equal_nan=x.dtype.kind == "f") for x, y in pairs)
