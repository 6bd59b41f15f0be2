"""Read vertices, the triangles or edges that number them, boxes and radii into checked copies."""

from __future__ import annotations

from typing import Any

from segfast._input.arrays import Array, as_finite, as_integers, as_numbers, np
from segfast._input.points import call_in_default_mode

MAX_VERTICES = 2**31 - 1
_TRIANGULATE = "; split each quad or other face into triangles (in Blender, use loop_triangles)"
_LIST_EDGES = "; mesh.edges(triangles) lists the edges of triangles"


def _in_rows(array: Array, name: str, width: int, hint: str = "") -> Array:
    """An (n, width) array from that shape, or from a flat one as Blender's `foreach_get` fills."""
    if array.ndim == 1 and len(array) % width == 0:
        return array.reshape(-1, width)
    if array.ndim != 2 or array.shape[1] != width:
        error = ValueError if array.ndim else TypeError
        raise error(f"{name} must have shape (n, {width}) or ({width}n,), not {array.shape}{hint}")
    return array


def as_vertices(value: Any, name: str = "vertices") -> Array:
    """A finite (n, 3) float64 array."""
    array = _in_rows(as_numbers(value, name, of_points=True), name, 3)
    if len(array) > MAX_VERTICES:
        raise ValueError(f"{name} has {len(array)} rows, but the most is {MAX_VERTICES}")
    return as_finite(array, name)


def as_corners(value: Any, name: str, width: int, vertices: int = MAX_VERTICES) -> Array:
    """An (m, width) int32 array of vertex numbers below `vertices`: for triangles or edges."""
    if isinstance(value, (list, tuple)) and value and hasattr(value[0], "__len__"):
        for row, corners in enumerate(value):
            if hasattr(corners, "__len__") and len(corners) != width:
                hint = (_TRIANGULATE if width == 3 else _LIST_EDGES) * (len(corners) > width)
                raise ValueError(f"{name} row {row} has {len(corners)} corners, not {width}{hint}")
    array = as_integers(value, name)
    if array.size and array.dtype.kind == "b":
        raise TypeError(f"{name} must hold vertex numbers, not booleans")
    has_quads = width == 3 and array.ndim == 2 and array.shape[1] > 3
    hint = f", so row 0 has {array.shape[1]} corners{_TRIANGULATE}" if has_quads else ""
    if width == 3 and array.ndim == 1:
        hint = _TRIANGULATE
    elif width == 2 and array.shape[1:] == (3,):
        hint = _LIST_EDGES
    array = np.array(_in_rows(array, name, width, hint), order="C")  # which no thread can change
    if array.size and (int(array.min()) < 0 or int(array.max()) >= vertices):
        row = int(np.argmax(((array < 0) | (array.astype(float) >= vertices)).any(axis=1)))
        raise ValueError(
            f"{name} row {row} is {[int(k) for k in array[row]]}, but a vertex number must be "
            f"at least 0 and below {vertices}"
        )
    return array.astype(np.int32, copy=False)


def as_radii(value: Any, count: int) -> Array:
    """A float64 for each of `count` edges, from one for all or one each."""
    array = as_numbers(value, "radius")
    if array.shape not in ((), (count,)):
        raise ValueError(
            f"radius must be one number, or one for each edge ({count}), not {array.shape}"
        )
    radii = as_finite(array.reshape(-1), "radius")
    negative = np.flatnonzero(call_in_default_mode(np.less, radii, 0))
    if len(negative):
        raise ValueError(
            f"radius must not be negative, but row {negative[0]} is {radii[negative[0]]}"
        )
    return radii if array.ndim else radii.repeat(count)


def as_boxes(lo: Any, hi: Any) -> tuple[Array, Array]:
    """Two finite arrays of shape (n, 2) or (n, 3). For empty lists that is (0, 0)."""
    corners = []
    for value, name in (lo, "lo"), (hi, "hi"):
        array = as_numbers(value, name, of_points=True)
        if array.shape in ((0,), (0, 0)):
            array = array.reshape(0, 0)
        elif array.ndim != 2 or array.shape[1] not in (2, 3):
            error = ValueError if array.ndim else TypeError
            raise error(f"{name} must have shape (n, 2) or (n, 3), not {array.shape}")
        corners.append(as_finite(array, name))
    low, high = corners
    if low.shape != high.shape:
        raise ValueError(f"lo and hi must have one shape, not {low.shape} and {high.shape}")
    inside_out = call_in_default_mode(np.greater, low, high)
    if inside_out.any():
        row = int(np.argmax(inside_out.any(axis=1)))
        raise ValueError(
            f"lo must not exceed hi on any axis, but in row {row} lo is {low[row].tolist()} and "
            f"hi is {high[row].tolist()}"
        )
    return low, high
