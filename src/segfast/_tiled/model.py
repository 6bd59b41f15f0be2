"""What a map's files say about its geometry, with the templates applied and nothing yet placed."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field

from segfast._input.arrays import Array
from segfast._tiled.names import Tags

Pair = tuple[float, float]

# The four highest bits of a global tile ID, or gid, flip the tile. On a hexagonal map, DIAGONAL
# turns it by 60 degrees instead, and only there is TURN_120 used.
FLIP_X, FLIP_Y, DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
TILE_ID = TURN_120 - 1


@dataclass(frozen=True)
class Object:
    """An object of a layer, or a collision shape of a tile."""

    id: int = 0
    tags: Tags = field(default_factory=Tags)
    shape: str = "rectangle"  # "tile", or the name of the element that gives its shape
    position: Pair = (0, 0)
    size: Pair = (0, 0)
    rotation: float = 0  # clockwise, in degrees
    points: tuple[Pair, ...] = ()
    tile: Cell | None = None  # None also if its gid is in no tileset


@dataclass(frozen=True)
class Tile:
    tags: Tags
    size: Pair  # of its image
    shapes: tuple[Object, ...] = ()


@dataclass(frozen=True)
class Tileset:
    tags: Tags
    tiles: dict[int, Tile]  # those that the file lists
    plain: Tile  # any other
    count: int  # below which every number is a tile, listed or not
    offset: Pair
    anchor: Pair | None  # the point of its image at a tile object's position, from 0 to 1
    fills_grid: bool
    keeps_aspect: bool
    isometric_grid: Pair | None  # the size of the diamond that collision shapes are drawn on

    def has(self, number: int) -> bool:
        return number < self.count or number in self.tiles


@dataclass(frozen=True)
class Cell:
    """What a gid stands for."""

    tileset: Tileset
    number: int
    flips: int

    @property
    def tile(self) -> Tile:
        return self.tileset.tiles.get(self.number, self.tileset.plain)


class Tilesets:
    """The tilesets of a map or a template, each of which has the gids from its first onwards."""

    def __init__(self, by_first_gid: dict[int, Tileset]) -> None:
        self._firsts = sorted(by_first_gid)
        self._tilesets = by_first_gid

    def cell(self, gid: int) -> Cell | None:
        place = bisect_right(self._firsts, gid & TILE_ID)
        if not place:
            return None
        first = self._firsts[place - 1]
        tileset, number = self._tilesets[first], (gid & TILE_ID) - first
        return Cell(tileset, number, gid & ~TILE_ID) if tileset.has(number) else None


@dataclass(frozen=True)
class Layer:
    """A layer or a group. Its `names`, `offset` and `parallax` include the groups round it."""

    type: str
    tags: Tags
    names: Tags
    offset: Pair
    parallax: Pair
    objects: list[Object]
    gids: Array  # of the cells that are not empty
    cells: Array  # the column and the row of each


@dataclass(frozen=True)
class Document:
    orientation: str
    tile_size: tuple[int, int]
    hex_side: int
    staggers_columns: bool
    staggers_even: bool
    tilesets: Tilesets
    all_tilesets: list[Tileset]  # with those that only a template uses
    layers: list[Layer]
