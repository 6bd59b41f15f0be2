"""Read vertices, the triangles or edges that number them, boxes and radii into checked copies."""

from __future__ import annotations

from typing import Any

from segfast._core.machine import guarded
from segfast._input.arrays import Array, as_finite, as_integers, as_numbers, np
from segfast._input.errors import require_one_or_each, shape_error

MAX_VERTICES = 2**31 - 1
_TRIANGULATE = "; split each quad or other face into triangles (in Blender, use loop_triangles)"
_LIST_EDGES = "; mesh.edges(triangles) lists the edges of triangles"


def as_vertices(value: Any, name: str = "vertices", *, may_be_2d: bool = False) -> Array:
    """A finite (n, 3) float64 array, from that shape or a flat one, as Blender gives.

    With `may_be_2d`, an (n, 2) array stays so. A flat one is always 3D.
    """
    array = as_numbers(value, name, of_points=True)
    if array.ndim == 1 and len(array) % 3 == 0:
        array = array.reshape(-1, 3)
    if array.shape[1:] != (3,) and not (may_be_2d and array.shape[1:] == (2,)):
        raise shape_error(name, "(n, 2), " * may_be_2d + "(n, 3) or (3n,)", array.shape)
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
    if array.shape == (0,):
        array = array.reshape(0, width)
    if array.shape[1:] != (width,):
        raise shape_error(name, f"(n, {width})", array.shape, _shape_hint(array.shape, name, width))
    array = np.array(array, order="C")  # a copy, which no thread can change
    if array.size and (int(array.min()) < 0 or int(array.max()) >= vertices):
        row = int(np.argmax(((array < 0) | (array.astype(float) >= vertices)).any(axis=1)))
        raise ValueError(
            f"{name} row {row} is {[int(k) for k in array[row]]}, but a vertex number must be "
            f"at least 0 and below {vertices}"
        )
    return array.astype(np.int32, copy=False)


def _shape_hint(shape: tuple[int, ...], name: str, width: int) -> str:
    """What to write instead, for vertex numbers that are not in rows of `width`."""
    if len(shape) == 1:
        # Twelve numbers may be three quads, four triangles or six edges, and only the caller knows.
        others = f"larger faces{_TRIANGULATE}" if width == 3 else f"triangles{_LIST_EDGES}"
        return (
            f": flat vertex numbers do not show how many belong together. If each {width} do, pass "
            f"np.reshape({name}, (-1, {width})). That is wrong for {others}"
        )
    if width == 3 and len(shape) == 2 and shape[1] > 3:
        return f", so row 0 has {shape[1]} corners{_TRIANGULATE}"
    return _LIST_EDGES if width == 2 and shape[1:] == (3,) else ""


@guarded
def as_radii(value: Any, count: int) -> Array:
    """A float64 for each of `count` edges, from one for all or one each."""
    array = as_numbers(value, "radius")
    require_one_or_each(array.shape, count, "radius must be one number, or one for each edge")
    radii = as_finite(array.reshape(-1), "radius")
    negative = np.flatnonzero(radii < 0)
    if len(negative):
        raise ValueError(
            f"radius must not be negative, but row {negative[0]} is {radii[negative[0]]}"
        )
    return radii if array.ndim else radii.repeat(count)


@guarded
def as_boxes(lo: Any, hi: Any) -> tuple[Array, Array]:
    """Two finite arrays of shape (n, 2) or (n, 3). For empty lists that is (0, 0)."""
    corners = []
    for value, name in (lo, "lo"), (hi, "hi"):
        array = as_numbers(value, name, of_points=True)
        if array.shape in ((0,), (0, 0)):
            array = array.reshape(0, 0)
        elif array.ndim != 2 or array.shape[1] not in (2, 3):
            raise shape_error(name, "(n, 2) or (n, 3)", array.shape)
        corners.append(as_finite(array, name))
    low, high = corners
    if low.shape != high.shape:
        raise ValueError(f"lo and hi must have one shape, not {low.shape} and {high.shape}")
    inside_out = low > high
    if inside_out.any():
        row = int(np.argmax(inside_out.any(axis=1)))
        raise ValueError(
            f"lo must not exceed hi on any axis, but in row {row} lo is {low[row].tolist()} and "
            f"hi is {high[row].tolist()}"
        )
    return low, high
