"""Walls from tiles, and polylines from walls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from segfast._core.machine import guarded
from segfast._input.arrays import Array, ArrayLike
from segfast._input.points import as_length, as_point
from segfast._input.segments import as_segments
from segfast._level.chaining import chains_of
from segfast._level.tiles import walls_of_tiles

if TYPE_CHECKING:
    from segfast._input.hints import Point, Rows, Walls


@guarded
def from_grid(solid: Rows, *, cell: ArrayLike | Point = 1.0, origin: Point = (0, 0)) -> Array:
    """The (n, 2, 2) walls between the true tiles of `solid[row, column]` and the rest.

    Columns run along x and rows along y, and beyond the grid is empty. `cell` is a tile's size, or
    its width and height, and `origin` the corner of tile [0, 0]. Straight runs are merged, the
    solid is on each wall's left, and `check` finds nothing. Each grid line is correctly rounded; if
    two round to one, or `solid` holds NaN or a negative number, that is a ValueError.

    >>> from_grid([[1, 1]], cell=16).tolist()[0]
    [[0.0, 0.0], [32.0, 0.0]]
    """
    return walls_of_tiles(solid, cell, as_point(origin, "origin", 2))


@guarded
def chains(segments: Walls, *, tol: float = 0.0) -> list[Array]:
    """Join walls that share ends into (k, 2) polylines, in the order of their lowest walls.

    A chain runs between vertices where other than two walls end, in the direction of its lowest
    wall, and a loop repeats its first point. Vertices exactly on the straight way are left out,
    and with `tol` so are others, each within `tol` of the chord that replaces it, exactly. No
    vertex moves. Zero-length walls are dropped, and NaN or infinity is a ValueError.

    >>> chains([[(0, 0), (1, 0)], [(2, 1), (2, 0)], [(1, 0), (2, 0)]])[0].tolist()
    [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0]]
    """
    return chains_of(as_segments(segments, "segments"), as_length(tol, "tol"))
