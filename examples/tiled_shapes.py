"""The shape of one Tiled object or tile, before it is put in its place on a map."""

import math
from collections.abc import Iterator

import numpy as np
import pytiled_parser as tiled
from pytiled_parser import tiled_object as objects

FLIP_X, FLIP_Y, TRANSPOSE, TILE_ID = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1  # bits of a gid
HEX_TURNS = 3 << 28  # on a hexagonal map, these bits turn a tile by sixths
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
ELLIPSE_ERROR = 0.05  # pixels between an ellipse and the polygon that stands for it

Part = tuple[np.ndarray, bool]  # corners, and whether they close


class Skip(Exception):
    """Why something that may be a wall cannot be checked."""


class Tile:
    """What a gid stands for: a tile of a tileset, perhaps flipped."""

    def __init__(self, tilesets: dict[int, tiled.Tileset], gid: int) -> None:
        first = max((first for first in tilesets if first <= gid & TILE_ID), default=0)
        self.set, self.number, self.gid = tilesets.get(first), (gid & TILE_ID) - first, gid
        own = (self.set.tiles or {}).get(self.number) if self.set else None
        if not own and (not self.set or self.number >= self.set.tile_count):
            raise Skip("tiles that are in no tileset")
        own = own or tiled.Tile(id=self.number)
        self.names = {self.set.name, f"{self.set.name}:{self.number}"} | names_of(own)
        self.size = np.array([own.width or self.set.tile_width, own.height or self.set.tile_height])
        if self.size.min() <= 0:
            raise Skip("tiles without a size")
        self.shift = np.divide(self.set.tile_offset or (0, 0), self.size)  # in shares of its size
        self.shapes = list(filter(is_shape, own.objects.tiled_objects)) if own.objects else []

    def parts(self, box: np.ndarray) -> Iterator[Part]:
        """The collision shapes, when the tile's image fills the box with these four corners."""
        if self.shapes and self.set.grid and self.set.grid.orientation != "orthogonal":
            raise Skip("tiles whose shapes are drawn on an isometric grid")
        axes = [1, 0] if self.gid & TRANSPOSE else [0, 1]
        low, extent = box[0], box[2] - box[0]
        if self.set.fill_mode == "preserve-aspect-fit":
            fitted = self.size[axes] * (extent / self.size[axes]).min()
            low, extent = low + (extent - fitted) / 2, fitted
        for shape in self.shapes:
            corners, closed = corners_of(shape)
            shares = ((shape.coordinates + turn(corners, shape.rotation)) / self.size)[:, axes]
            shares = np.where([self.gid & FLIP_X > 0, self.gid & FLIP_Y > 0], 1 - shares, shares)
            yield low + shares * extent, closed


def names_of(item: objects.TiledObject | tiled.Tile | tiled.Layer) -> set[str]:
    """Its name, its class, and its properties that are true."""
    true = {name for name, value in (item.properties or {}).items() if value is True}
    return {getattr(item, "name", ""), item.class_, *true} - {"", None}


def is_shape(item: objects.TiledObject) -> bool:
    return not isinstance(item, objects.Point | objects.Text)


def corners_of(item: objects.TiledObject) -> Part:
    """A shape's corners from its own position, before it is turned."""
    if isinstance(item, objects.Polygon | objects.Polyline):
        if len(item.points) < 2:
            raise Skip("shapes with fewer than two points")
        return np.array(item.points), isinstance(item, objects.Polygon) and len(item.points) > 2
    if not any(item.size):
        raise Skip("shapes without a width")
    if not all(item.size):
        return np.array([(0, 0), item.size]), False
    if isinstance(item, objects.Ellipse):
        # A chord across the angle a misses a circle of radius r by less than r a² / 8.
        step = math.sqrt(16 * ELLIPSE_ERROR / max(map(abs, item.size)))
        sides = 4 * min(math.ceil(math.pi / 2 / step), 1000)
        angles = np.arange(sides) * (2 * math.pi / sides)
        return (1 + np.stack([np.cos(angles), np.sin(angles)], axis=1)) / 2 * item.size, True
    return SQUARE * item.size, True


def stagger(level: tiled.TiledMap, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The top left corners of a staggered map's cells, and the hexagon or diamond that one is."""
    axes = [1, 0] if level.stagger_axis == "x" else [0, 1]  # as if it were always rows that shift
    half, height = level.tile_size[axes[0]] // 2, level.tile_size[axes[1]] // 2 * 2
    side = (level.hex_side_length or 0) if level.orientation == "hexagonal" else 0
    tip = (height - side) // 2
    column, row = cells[:, axes].T
    shifted = (row + (level.stagger_index == "even")) % 2
    places = np.stack([(2 * column + shifted) * half, row * (tip + side)], axis=1)
    right = [(half, 0), (2 * half, tip), (2 * half, tip + side)]
    left = [(half, 2 * tip + side), (0, tip + side), (0, tip)]
    return places[:, axes], np.array([*dict.fromkeys(right + left)], float)[:, axes]


def turn(points: np.ndarray, degrees: float) -> np.ndarray:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return points @ np.array([(cos, sin), (-sin, cos)])
