"""Read array arguments: of numbers, of points and of bits. NumPy is imported here."""

from __future__ import annotations

import math
from typing import Any

try:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
except ModuleNotFoundError:
    raise ModuleNotFoundError(
        "segfast.batch, segfast.level and the indexes need NumPy 1.23 or later, which is not "
        "installed; the single calls work without it",
        name="numpy",
    ) from None

from segfast._core.machine import guarded
from segfast._input.errors import flat_hint, shape_error
from segfast._input.geometries import is_geometry, points_in
from segfast._input.items import refuse_result
from segfast._input.lists import Numbers, is_array

__all__ = ["ArrayLike", "np"]  # other modules take these from here, to get the error above

Array = NDArray[Any]
ALL_BITS = 2**32 - 1
_EXACT = 2**53  # a double holds every integer up to this
_CACHED = 1 << 17  # doubles, about what a core's own cache holds
_LINE = 64  # bytes of cache


def as_numbers(value: Any, name: str, of_points: bool = False) -> Array:
    """An array of booleans, integers or floats of up to 64 bits, copied only if it must be.

    An array of integers stays as it is, for its reader to check. Any other number that no double
    holds exactly becomes NaN, and so does one that is masked or missing. With `of_points`, a vector
    that has a w is a 3D point, and not four numbers.
    """
    if type(value) is np.ndarray and value.dtype.char in "df":
        return value
    return _read(value, name, of_points)[0]


@guarded
def _read(value: Any, name: str, of_points: bool) -> tuple[Array, bool]:
    """What `as_numbers` returns, and whether the numbers were given as integers."""
    if getattr(value, "ndim", 0) == 2 and is_geometry(value):  # a GeoDataFrame
        value = points_in(value, name)
    if not is_array(value):
        return _read_lists(value, name, of_points)
    array = np.asarray(value)
    if array.dtype.kind == "f" and hasattr(value, "isna") and (abs(array) >= _EXACT).any():
        array = np.asarray(value.astype(object))  # pandas may have rounded a column of integers
    integers = array.dtype.kind in "iub"
    hidden = np.ma.getmaskarray(value) if _is_masked(value) else None
    if array.dtype.kind == "O" or (array.dtype.kind == "f" and array.itemsize > 8):
        items = array if hidden is None else np.where(hidden, 0, array)
        flat, integers = _read_lists(list(items.flat), name, of_points)
        array = flat.reshape(array.shape + flat.shape[1:])
    elif array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if hidden is not None:
        array = _doubles(array)
        array[hidden] = np.nan
    return array, integers


def _is_masked(value: Any) -> bool:
    return isinstance(value, np.ndarray) and bool(np.any(getattr(value, "mask", False)))


def _read_lists(value: Any, name: str, of_points: bool) -> tuple[Array, bool]:
    numbers = Numbers(value, name, of_points, inner_array)
    return np.frombuffer(numbers.data).reshape(numbers.shape), numbers.integers


def inner_array(value: Any, name: str) -> tuple[Array, bool]:
    """The `convert` of `Numbers`, which calls it for an array that it meets inside a list."""
    if type(value) is np.ndarray and value.dtype == np.float64:
        return np.asarray(value, order="C"), False
    array, integers = _read(value, name, False)
    return _doubles(array), integers


def _doubles(array: Array) -> Array:
    """A contiguous float64 copy, with NaN for an integer that no double holds."""
    doubles = _aligned_empty(array.shape) if array.size > _CACHED else np.empty(array.shape)
    doubles[...] = array
    if array.dtype.kind in "iu" and array.itemsize == 8:
        large = abs(doubles) >= _EXACT
        if large.any():
            doubles[large] = [x if float(x) == x else np.nan for x in array[large].tolist()]
    return doubles


def _aligned_empty(shape: tuple[int, ...]) -> Array:
    """An array that starts on a cache line. With NumPy's 16 bytes, half the walls may span two."""
    size = math.prod(shape)
    padded = np.empty(size + _LINE // 8)
    skip = -padded.ctypes.data % _LINE // 8
    return padded[skip : skip + size].reshape(shape)


@guarded
def as_finite(array: Array, name: str) -> Array:
    """A contiguous float64 copy of what `as_numbers` gave. NaN or infinity is a ValueError."""
    doubles = _doubles(array)
    good = np.isfinite(doubles)
    if not good.all():
        row = int(np.argwhere(~good)[0, 0])
        raise ValueError(
            f"{name} must be finite, but row {row} is {array[row].tolist()} (NaN also stands for "
            "a masked number, or one that no double holds exactly)"
        )
    return doubles


def as_points(value: Any, name: str, dim: int = 0) -> Array:
    """The finite (k, dim) doubles of a sequence of points. A `dim` of 0 allows 2 and 3."""
    if is_geometry(value):
        value = points_in(value, name)
    if hasattr(value, "__iter__") and not isinstance(value, (str, bytes)) and not is_array(value):
        refuse_result(value, name)
        value = list(value)
    array = as_numbers(value, name, of_points=True)
    if array.shape in ((0,), (0, 0)):
        return np.empty((0, dim or 2))
    if array.ndim != 2 or array.shape[1] not in ((dim,) if dim else (2, 3)):
        wanted = f"(k, {dim})" if dim else "(k, 2) or (k, 3)"
        raise shape_error(name, wanted, array.shape, flat_hint(array.shape, dim))
    return as_finite(array, name)


def as_flag(value: Any, name: str) -> bool:
    """An option that, unlike the numbers beside it, is not given for each row."""
    if value is not True and value is not False and np.ndim(value):
        raise TypeError(f"{name} must be one True or False for all the rows")
    return bool(value)


def as_integers(value: Any, name: str) -> Array:
    """An array of whole numbers, as integers or floats, for its reader to check their range."""
    array, integers = _read(value, name, False)
    if array.dtype.kind == "f" and np.isnan(array).any():
        row = f" in row {np.argwhere(np.isnan(array))[0, 0]}" if array.ndim else ""
        raise ValueError(f"{name} has NaN, or a masked or huge number,{row or ' as its value'}")
    if array.size and not integers:
        raise TypeError(f"{name} must hold integers, not floats")
    return array


def as_bits(value: Any, name: str, *, complements: bool = False) -> Array:
    """A uint32 array, from integers that all fit it or, with `complements`, whose ~ does."""
    array = as_integers(value, name)
    lowest = ~ALL_BITS if complements else 0
    if array.size and (int(array.min()) < lowest or int(array.max()) > ALL_BITS):
        row = int(np.argmax((array < np.int64(lowest)) | (array > np.uint32(ALL_BITS))))
        where = f" in row {row}" if array.ndim else ""
        allowed = "from 0 to 2**32 - 1" + ", or the ~ of that" * complements
        raise ValueError(f"{name} must be {allowed}, not {int(array.flat[row])}{where}")
    return (array.astype(np.int64) if array.dtype.kind == "f" else array).astype(np.uint32)


def as_masks(mask: Any) -> Array:
    """The uint32 array of a query's `mask`, for which None is every layer."""
    return as_bits(ALL_BITS if mask is None else mask, "mask", complements=True)


def as_indices(found: bytearray) -> Array:
    """The C ints that a search gathered, as int64."""
    return np.frombuffer(found, np.intc).astype(np.int64)


def frozen(array: Array) -> Array:
    """A view that cannot be made writeable again."""
    array.flags.writeable = False
    return np.asarray(array.data.toreadonly()) if array.size else array
