"""Where the cells of a map are.

Everything is placed in the coordinates that the editor shows for objects. Rotations, offsets and
images are on the screen instead, which differs from those only on an isometric map.
"""

from __future__ import annotations

from segfast._input.arrays import Array, np
from segfast._tiled.model import Document, Pair
from segfast._tiled.outlines import box
from segfast._tiled.transforms import Transform, from_isometric, isometric


class Grid:
    """An orthogonal grid."""

    to_screen = from_screen = Transform()
    anchor: Pair = (0, 1)  # of a tile object whose tileset chooses none, in shares of its image
    is_hexagonal = False

    def __init__(self, document: Document) -> None:
        self.tile_size = width, height = document.tile_size
        self.step = np.array([width, height], float)
        self.whole = box(width, height)  # the corners of a cell, from its origin
        self.foot: Pair = (0, height)  # where its image's bottom left corner is, on the screen

    def origins(self, cells: Array) -> Array:
        """The origins of the cells with these columns and rows."""
        return np.asarray(cells * self.step)


class Isometric(Grid):
    """A cell's origin is the top of its diamond, and it is a square in object coordinates."""

    anchor = (0.5, 1)

    def __init__(self, document: Document) -> None:
        self.tile_size = width, height = document.tile_size
        self.to_screen, self.from_screen = isometric(width, height), from_isometric(width, height)
        self.step = np.array([height, height], float)
        self.whole = box(height, height)
        self.foot = (-width / 2, height)


class Staggered(Grid):
    r"""Hexagons, or diamonds if `side` is 0, with every other row shifted by half a cell.

         /\     tip
        |  |    side       The next row starts tip + side further down. Tiled rounds
         \/     tip        `tip` and half the width down to whole pixels.

    Where columns are shifted instead, x and y are swapped on the way in and out.
    """

    def __init__(self, document: Document) -> None:
        self.tile_size = document.tile_size
        self.is_hexagonal = document.orientation == "hexagonal"
        self._axes = [1, 0] if document.staggers_columns else [0, 1]
        self._shifted_parity = 0 if document.staggers_even else 1
        width, height = (document.tile_size[axis] for axis in self._axes)
        side = document.hex_side
        half, tip = width // 2, int((height - side) / 2)
        self.step = np.array([half, tip + side], float)
        right = [(half, 0), (2 * half, tip), (2 * half, tip + side)]
        left = [(half, 2 * tip + side), (0, tip + side), (0, tip)]
        self.whole = np.array([*dict.fromkeys(right + left)], float)[:, self._axes]
        self.foot = (0, float(self.whole[:, 1].max()))

    def origins(self, cells: Array) -> Array:
        column, row = cells[:, self._axes].T
        halves = 2 * column + (row % 2 == self._shifted_parity)
        return np.asarray((np.stack([halves, row], axis=1) * self.step)[:, self._axes])


def grid_of(document: Document) -> Grid:
    kinds = {"orthogonal": Grid, "isometric": Isometric}
    return kinds.get(document.orientation, Staggered)(document)
