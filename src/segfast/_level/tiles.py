"""The walls round the solid tiles of a grid.

A wall is a longest run of tile sides that have the solid on the same side. So it ends wherever
another meets it, even where two tiles touch only at a corner, and walls share nothing but ends.
That stays true after rounding as long as the grid lines stay distinct.
"""

from __future__ import annotations

from typing import Any

from segfast._input.arrays import Array, as_numbers, np
from segfast._input.points import as_number, as_point

MAX_WALLS = 50_000_000  # 1.6 GB; a chessboard of 4,096 by 4,096 has two thirds as many


def walls_of_tiles(solid: Any, cell: Any, origin: tuple[float, ...]) -> Array:
    tiles, size = _as_tiles(solid), _as_size(cell)
    if not tiles.size:
        return np.empty((0, 2, 2))
    xs = _grid_lines(origin[0], size[0], tiles.shape[1], "x")
    ys = _grid_lines(origin[1], size[1], tiles.shape[0], "y")
    padded = np.zeros((len(ys) + 1, len(xs) + 1), np.int8)
    padded[1:-1, 1:-1] = tiles

    # For each side of a tile, the way its wall runs along the axis: 1, -1, or 0 for no wall.
    ways = padded[1:] - padded[:-1], np.ascontiguousarray((padded[:, :-1] - padded[:, 1:]).T)
    along_x = _count_runs(ways[0])
    count = along_x + _count_runs(ways[1])
    if count > MAX_WALLS:
        raise ValueError(f"solid has {count} walls, but the most is {MAX_WALLS}; pass it in parts")
    walls = np.empty((count, 2, 2))
    _put_runs(ways[0], xs, ys, walls[:along_x])
    _put_runs(ways[1], ys, xs, walls[along_x:, :, ::-1])
    return walls


def _count_runs(ways: Array) -> int:
    return int(np.count_nonzero((ways[:, 1:] != ways[:, :-1]) & (ways[:, 1:] != 0)))


def _put_runs(ways: Array, along: Array, across: Array, walls: Array) -> None:
    """Each row of `ways` is a grid line, and starts and ends with 0."""
    flat = ways.ravel()
    changes = np.flatnonzero(flat[1:] != flat[:-1])
    way = flat[changes + 1]
    runs = np.flatnonzero(way)
    line, start = np.divmod(changes[runs], ways.shape[1])
    stop = start + (changes[runs + 1] - changes[runs])
    is_forward = way[runs] > 0
    walls[:, 0, 0] = along[np.where(is_forward, start, stop)]
    walls[:, 1, 0] = along[np.where(is_forward, stop, start)]
    walls[:, 0, 1] = walls[:, 1, 1] = across[line]


def _grid_lines(origin: float, size: float, tiles: int, axis: str) -> Array:
    """origin + k * size for each k up to `tiles`. Python divides integers with one rounding."""
    (first, first_unit), (step, step_unit) = origin.as_integer_ratio(), size.as_integer_ratio()
    unit = max(first_unit, step_unit)  # both are powers of two
    first, step = first * (unit // first_unit), step * (unit // step_unit)
    tops = range(first, first + step * (tiles + 1), step)
    try:
        lines = np.fromiter((top / unit for top in tops), float, tiles + 1)
    except OverflowError:
        raise ValueError(f"cell and origin take the grid's {axis} beyond any double") from None
    equal = np.flatnonzero(lines[1:] == lines[:-1])
    if len(equal):
        raise ValueError(
            f"cell is too small this far from zero: two grid lines {size} apart both round to "
            f"{axis} = {lines[equal[0]]}"
        )
    return lines


def _as_tiles(solid: Any) -> Array:
    if hasattr(solid, "get_at"):  # a Mask would give its buffer, with many tiles to a number
        raise TypeError(
            f"solid must be an array or nested lists, not a {type(solid).__name__}; pass "
            "[[mask.get_at((x, y)) for x in range(width)] for y in range(height)]"
        )
    array = as_numbers(solid, "solid")
    if array.ndim != 2 and array.shape != (0,):
        error = ValueError if array.ndim else TypeError
        hint = "; pass one layer or channel" if array.ndim == 3 else ""
        raise error(f"solid must have shape (rows, columns), not {array.shape}{hint}")
    if array.dtype.kind == "f" and np.isnan(array).any():
        row, column = np.argwhere(np.isnan(array))[0]
        raise ValueError(f"solid has NaN, or a masked or huge number, in row {row} column {column}")
    if array.dtype.kind in "if" and array.min(initial=0) < 0:
        row, column = np.argwhere(array < 0)[0]
        raise ValueError(
            f"solid has {array[row, column]:g} in row {row} column {column}, and a negative tile "
            "may be solid or empty; pass np.asarray(solid) != -1 if -1 is empty, as in Tiled's "
            "CSV, or np.asarray(solid) != 0 if only 0 is"
        )
    return np.asarray(array != 0)


def _as_size(cell: Any) -> tuple[float, ...]:
    is_pair = (hasattr(cell, "__len__") or hasattr(cell, "x")) and getattr(cell, "ndim", 1) > 0
    size = as_point(cell, "cell", 2) if is_pair else (as_number(cell, "cell"),) * 2
    if min(size) <= 0:
        raise ValueError(f"cell must be positive, not {size if is_pair else size[0]}")
    return size
