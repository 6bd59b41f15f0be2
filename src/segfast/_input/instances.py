"""Read a scene's meshes, each with the matrix that places it, into the arrays of one mesh."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from segfast._core.machine import guarded
from segfast._input.arrays import Array, as_finite, as_numbers, np
from segfast._input.errors import shape_error
from segfast._input.items import as_iterator
from segfast._input.meshes import MAX_VERTICES, as_corners, as_vertices

_ITEM = "(vertices, triangles) or (vertices, triangles, matrix)"
_IDENTITY = np.eye(4).tobytes()
_FLAT = "; reshape 16 numbers, and transpose them if the translation is then in the last row"
_CORNER_SLACK = 1e-5  # inverting a matrix in float32 leaves its last number a few ulps from 1
# With u = 2**-53, each term of a determinant takes five roundings, and this is 8u.
_ERROR = 2.0**-50
# No product of three numbers, each zero or between these, overflows or loses its last bits.
_SMALLEST, _LARGEST = 2.0**-300, 2.0**300


@guarded
def as_instances(meshes: Any) -> tuple[Array, Array, Array, int]:
    """The placed vertices, the triangles, each triangle's item, and the number of items."""
    parts, matrices = _read_items(meshes)
    sizes, counts = (np.array([len(part[k]) for part in parts], np.int64) for k in (0, 1))
    if sizes.sum() > MAX_VERTICES:
        raise ValueError(f"meshes has {sizes.sum()} vertices, but the most is {MAX_VERTICES}")
    starts = sizes.cumsum() - sizes
    vertices = np.concatenate([np.empty((0, 3)), *(part[0] for part in parts)])
    triangles = np.concatenate([np.empty((0, 3), np.int32), *(part[1] for part in parts)])
    triangles += starts.astype(np.int32).repeat(counts)[:, None]
    if (matrices != np.eye(4)).any():
        _check_matrices(matrices)
        vertices = _placed(vertices, matrices, sizes, starts)
        mirrored = _mirrors(matrices).repeat(counts)
        triangles[mirrored, 1:] = triangles[mirrored, :0:-1]
    return vertices, triangles, np.arange(len(parts), dtype=np.int64).repeat(counts), len(parts)


def _read_items(meshes: Any) -> tuple[list[tuple[Array, Array]], Array]:
    """Each item's checked vertices and triangles, and the (n, 4, 4) matrices, still unchecked.

    An item is read before the next is asked for, since a generator may fill one buffer again and
    again, and Blender's instances last for only one step. A mesh that comes again is read once.
    """
    is_stored = type(meshes) in (list, tuple)
    known: dict[tuple[int, int], tuple[Any, Any, tuple[Array, Array]]] = {}
    parts, matrices = [], bytearray()
    for number, item in enumerate(as_iterator(meshes, "meshes", f"a list of {_ITEM}")):
        if not isinstance(item, (tuple, list)):
            raise TypeError(f"meshes[{number}] must be {_ITEM}, not {type(item).__name__}")
        if len(item) not in (2, 3):
            raise ValueError(f"meshes[{number}] must be {_ITEM}, but has {len(item)} items")
        key = id(item[0]), id(item[1])
        contents = () if is_stored else _contents(item[0], item[1])
        _, before, part = known.get(key, (None, None, None))
        if part is None or contents != before:
            vertices = as_vertices(item[0], f"meshes[{number}]: vertices")
            part = vertices, _read_triangles(item[1], number, len(vertices))
            if contents is not None:
                known[key] = item[:2], contents, part  # held, so that no other gets their ids
        parts.append(part)
        has_matrix = len(item) == 3 and item[2] is not None
        matrices += _read_matrix(item[2], number) if has_matrix else _IDENTITY
    return parts, np.frombuffer(matrices).reshape(-1, 4, 4)


def _contents(*values: Any) -> tuple[Any, ...] | None:
    """What shows whether plain arrays have changed, or None for anything else."""
    if all(type(value) is np.ndarray for value in values):
        return tuple((value.dtype, value.shape, value.tobytes()) for value in values)
    return None


def _read_triangles(value: Any, number: int, vertices: int) -> Array:
    try:
        return as_corners(value, "triangles", 3, vertices)
    except (TypeError, ValueError) as error:  # its hints use the name as code
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"meshes[{number}]: {error}") from None


def _read_matrix(value: Any, number: int) -> bytes:
    """Its doubles, row by row."""
    name = f"meshes[{number}]: matrix"
    array = as_numbers(value, name)
    if array.shape != (4, 4):
        raise shape_error(name, "(4, 4)", array.shape, _FLAT * (array.shape == (16,)))
    return (array.astype(float) if array.dtype.kind == "f" else as_finite(array, name)).tobytes()


def _check_matrices(matrices: Array) -> None:
    """Require each to be finite and affine, with its translation in the last column."""
    with np.errstate(all="ignore"):
        is_good = np.isfinite(matrices).all(axis=(1, 2)) & (matrices[:, 3, :3] == 0).all(axis=1)
        ends_in_one = abs(matrices[:, 3, 3] - 1) <= _CORNER_SLACK
    for number in np.flatnonzero(~(is_good & ends_in_one))[:1]:
        name = f"meshes[{number}]: matrix"
        matrix = as_finite(matrices[number], name)
        if ends_in_one[number] and not matrix[:3, 3].any():
            raise ValueError(
                f"{name} has the translation {matrix[3, :3].tolist()} in its last row, as Maya's "
                "and Unreal's do, but it must be in the last column; pass its transpose"
            )
        raise ValueError(
            f"{name} is projective: its last row must be [0, 0, 0, 1], not {matrix[3].tolist()}"
        )


def _placed(vertices: Array, matrices: Array, sizes: Array, starts: Array) -> Array:
    """Each vertex times its item's matrix, a rounding at a time: BLAS may fuse or reorder them."""
    placed = np.empty_like(vertices)
    with np.errstate(all="ignore"):
        for axis in range(3):
            total = matrices[:, axis, 0].repeat(sizes) * vertices[:, 0]
            total += matrices[:, axis, 1].repeat(sizes) * vertices[:, 1]
            total += matrices[:, axis, 2].repeat(sizes) * vertices[:, 2]
            placed[:, axis] = total + matrices[:, axis, 3].repeat(sizes)
    if not np.isfinite(placed).all():
        row = np.argwhere(~np.isfinite(placed))[0, 0]
        number = np.searchsorted(starts, row, "right") - 1
        raise ValueError(
            f"meshes[{number}]: vertices row {row - starts[number]} is {vertices[row].tolist()}, "
            "which overflows when the matrix is applied"
        )
    return placed


def _mirrors(matrices: Array) -> Array:
    """Which have a negative determinant. Doubles settle nearly all, and fractions the rest."""
    linear = matrices[:, :3, :3].transpose(1, 2, 0)
    with np.errstate(all="ignore"):
        determinant, sizes = _determinant(linear, -1), abs(linear)
        in_range = ((sizes == 0) | ((sizes > _SMALLEST) & (sizes < _LARGEST))).all(axis=(0, 1))
        is_sure = in_range & (abs(determinant) >= _ERROR * _determinant(sizes, 1))
        mirrors = determinant < 0
        exact = np.asarray(np.frompyfunc(Fraction, 1, 1)(linear[..., ~is_sure]))
        mirrors[~is_sure] = _determinant(exact, -1) < 0
    return mirrors


def _determinant(rows: Array, sign: int) -> Array:
    """Of (3, 3, n) numbers, with `sign` for the minus of a cross product."""
    r, s, t = rows
    x, y, z = (r[k - 2] * (s[k - 1] * t[k] + sign * s[k] * t[k - 1]) for k in range(3))
    return np.asarray(x + y + z)
