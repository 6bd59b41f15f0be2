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
    """Find the walls between the solid tiles of a tile map and the empty ones.

    Args:
        solid: A 2D array or nested lists, indexed `solid[row, column]`. Columns run along x and
            rows along y. A tile is empty if it is 0 or False, and solid if it is positive or
            True. Everything beyond the grid is empty.
        cell: A tile's size, or its width and height. It must be positive.
        origin: The corner of tile [0, 0] that has the least x and y.

    Returns:
        An (n, 2, 2) array of walls, in which straight runs are merged and `level.check` finds
        nothing. The solid is on each wall's left, where `orient` gives 1.

    Raises:
        ValueError: If a tile is negative, NaN or masked, if two grid lines round to the same
            number, or if there would be more than 50 million walls.

    Example:
        >>> from segfast import level
        >>> walls = level.from_grid([[1, 1]], cell=16)
        >>> len(walls), walls[0].tolist()
        (4, [[0.0, 0.0], [32.0, 0.0]])

    Notes:
        The walls along x come first, by row, and then those along y, by column. Where two tiles
        touch only at a corner, four walls end there. Grid line k is at `origin + k * cell`,
        correctly rounded.
    """
    return walls_of_tiles(solid, cell, as_point(origin, "origin", 2))


@guarded
def chains(segments: Walls, *, tol: float = 0.0) -> list[Array]:
    """Join walls that share their ends into polylines.

    A chain goes on through each vertex where exactly two walls end, and stops at any other. A
    vertex that lies exactly on the segment between its neighbours is left out.

    Args:
        segments: The walls. Only equal ends join, so use `level.split` first if walls cross or
            almost meet. Zero-length walls are dropped.
        tol: How far to simplify. More vertices are left out, but each is within this distance
            of the piece that replaces it. That is decided exactly.

    Returns:
        A list of (k, 2) arrays, in which a loop repeats its first point. Each chain takes its
        direction and its place in the list from its wall with the lowest index.

    Example:
        >>> from segfast import level
        >>> level.chains([(0, 0, 1, 0), (2, 1, 2, 0), (1, 0, 2, 0)])[0].tolist()
        [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0]]

    Notes:
        No vertex moves, a chain keeps its ends, and a loop keeps at least three corners if it
        had them. Pieces that were within 2 * tol of each other may come to cross.
    """
    return chains_of(as_segments(segments, "segments"), as_length(tol, "tol"))
