"""The collision shapes of a Tiled map, in the coordinates that the editor shows for objects.

Files are read by pytiled-parser. This puts each object, and each shape of each tile, in its place.
"""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytiled_parser as tiled
from pytiled_parser import tiled_object as objects

FLIP_X, FLIP_Y, TRANSPOSE, TILE_ID = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1  # bits of a gid
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
ELLIPSE_ERROR = 0.05  # pixels between an ellipse and the polygon that stands for it
RESAVE = "tiled --export-map --detach-templates json OLD NEW.tmj"


class Choice(NamedTuple):
    """What the command line asks for. Each is a list of names."""

    layer: list[str]
    ignore: list[str]
    solid: list[str]
    hollow: list[str]
    spawn: list[str]


class Shape(NamedTuple):
    label: str
    copies: np.ndarray  # (m, k, 2): the corners, in each place where the shape is used
    closed: bool
    solid: bool


class Layer(NamedTuple):
    content: tiled.Layer
    names: set[str]  # its own, and those of the groups round it
    offset: np.ndarray
    parallax: np.ndarray


class Skip(Exception):
    """Why something that may be a wall cannot be checked."""


class Shapes:
    """A map's `walls` and `spawns`, and how many things were `skipped` for each reason."""

    def __init__(self, path: Path, choice: Choice) -> None:
        self.map, self.choice = load(path), choice
        self.walls: list[Shape] = []
        self.spawns: dict[str, np.ndarray] = {}
        self.skipped: Counter[tuple[str, str]] = Counter()
        self.objects = self.tiles = self.open_tiles = 0
        self.largest_fraction = 0.0  # of an object's coordinates: it has lost the most in saving

        # Rotations, offsets and images are on the screen, which an isometric map is projected to.
        width, height = self.map.tile_size
        self.isometric = self.map.orientation == "isometric"
        self.cell = np.array((height, height) if self.isometric else (width, height))
        projection = [(width / height / 2, 0.5), (-width / height / 2, 0.5)]
        self.to_screen = np.array(projection) if self.isometric else np.eye(2)
        self.from_screen = np.linalg.inv(self.to_screen)

        found = list(layers(self.map.layers, set(), np.zeros(2), np.ones(2)))
        check_names(choice, found)
        for layer in found:
            if isinstance(layer.content, tiled.TileLayer) and self.is_wanted(layer, layer.names):
                self.add_tiles(layer)
            for item in getattr(layer.content, "tiled_objects", ()):
                try:
                    self.add_object(item, layer)
                except Skip as reason:
                    self.skipped[f"layer {layer.content.name!r}", str(reason)] += 1

    def is_wanted(self, layer: Layer, names: set[str]) -> bool:
        chosen = not self.choice.layer or not layer.names.isdisjoint(self.choice.layer)
        return chosen and names.isdisjoint(self.choice.ignore)

    def add_object(self, item: objects.TiledObject, layer: Layer) -> None:
        label = f"object {item.id} {item.name!r}" if item.name else f"object {item.id}"
        names = layer.names | names_of(item)
        if not np.isfinite([*item.coordinates, *item.size, item.rotation]).all():
            raise ValueError(f"{label}: a coordinate is not finite")

        def placed(on_screen: np.ndarray) -> np.ndarray:
            cos, sin = math.cos(math.radians(item.rotation)), math.sin(math.radians(item.rotation))
            turned = on_screen @ [(cos, sin), (-sin, cos)]
            return item.coordinates + (turned + layer.offset) @ self.from_screen

        if not names_of(item).isdisjoint(self.choice.spawn):
            is_tile = isinstance(item, objects.Tile)
            box = self.image_box(item) if is_tile else SQUARE * item.size @ self.to_screen
            self.spawns[label] = placed(box.mean(axis=0)).round(6)
            return
        if isinstance(item, objects.Point | objects.Text) or not self.is_wanted(layer, names):
            return
        check_fixed(layer)
        if isinstance(item, objects.Tile):
            box = self.image_box(item)
            parts = self.tile_parts(self.gid_of(item), box, names, whole=box, count=1)
        else:
            corners, closed = corners_of(item)
            parts = [(corners @ self.to_screen, closed)]
        for corners, closed in parts:
            points = self.add(label, placed(corners)[None], closed, names)
            self.largest_fraction = abs(points[points % 1 != 0]).max(initial=self.largest_fraction)
        self.objects += bool(parts)

    def add_tiles(self, layer: Layer) -> None:
        width, height = self.map.tile_size
        whole = SQUARE * self.cell @ self.to_screen
        foot = np.array((-width / 2 if self.isometric else 0, height))  # of an image in a cell
        for gid, cells in cells_by_gid(layer.content):
            try:
                check_fixed(layer)
                if self.map.orientation in ("staggered", "hexagonal"):
                    raise Skip(f"tiles of a {self.map.orientation} map")
                tileset, number, size = self.tile(gid)
                drawn = np.array(self.map.tile_size) if tileset.tile_render_size == "grid" else size
                shift = np.multiply(tileset.tile_offset or (0, 0), drawn / size)
                box = foot + shift + (SQUARE - (0, 1)) * (drawn[::-1] if gid & TRANSPOSE else drawn)
                parts = self.tile_parts(gid, box, layer.names, whole, len(cells))
            except Skip as reason:
                self.skipped[f"layer {layer.content.name!r}", str(reason)] += len(cells)
                continue
            label = f"tile {number} of {tileset.name!r} in layer {layer.content.name!r}"
            for corners, closed in parts:
                copies = cells[:, None] * self.cell + (corners + layer.offset) @ self.from_screen
                self.add(label, copies, closed, layer.names)
            self.tiles += len(cells) if parts else 0

    def add(self, label: str, copies: np.ndarray, closed: bool, names: set[str]) -> np.ndarray:
        # Sums of decimals and sines of right angles are a little off. Rounding to a millionth of a
        # pixel lets corners that meet in the editor meet exactly.
        copies = copies.round(6)
        if not np.isfinite(copies).all():
            raise ValueError(f"{label}: a coordinate is not finite")
        solid = closed and names.isdisjoint(self.choice.hollow)
        self.walls.append(Shape(label, copies, closed, solid))
        return copies

    def tile_parts(
        self, gid: int, box: np.ndarray, names: set[str], whole: np.ndarray, count: int
    ) -> list[tuple[np.ndarray, bool]]:
        """The shapes of a tile whose image fills `box`, or `whole` if it is solid without any."""
        tileset, number, size = self.tile(gid)
        tiles = tileset.tiles or {}
        shapes = shapes_of(tiles.get(number))
        if not shapes:
            if not names.isdisjoint(self.choice.solid):
                return [(whole, True)]
            if not any(map(shapes_of, tiles.values())):
                raise Skip(f"tiles of {tileset.name!r}, which has no collision shapes; see --solid")
            self.open_tiles += count
            return []
        if tileset.grid and tileset.grid.orientation != "orthogonal":
            raise Skip(f"tiles of {tileset.name!r}, whose shapes are on an isometric grid")
        parts, low, extent = [], box[0], box[2] - box[0]
        if tileset.fill_mode == "preserve-aspect-fit":
            upright = size[::-1] if gid & TRANSPOSE else size
            fitted = upright * (extent / upright).min()
            low, extent = low + (extent - fitted) / 2, fitted
        for shape in shapes:
            corners, closed = corners_of(shape)
            angle = math.radians(shape.rotation)
            cos, sin = math.cos(angle), math.sin(angle)
            shares = (shape.coordinates + corners @ [(cos, sin), (-sin, cos)]) / size
            shares = shares[:, ::-1] if gid & TRANSPOSE else shares
            shares = np.where([gid & FLIP_X > 0, gid & FLIP_Y > 0], 1 - shares, shares)
            parts.append((low + shares * extent, closed))
        return parts

    def image_box(self, item: objects.Tile) -> np.ndarray:
        """The corners of a tile object's image on the screen, from the object's position."""
        tileset, _, size = self.tile(self.gid_of(item))
        drawn = np.array(item.size) if all(item.size) else size
        align = tileset.alignment or "unspecified"
        if align == "unspecified":
            align = "bottom" if self.isometric else "bottomleft"
        x = 0 if "left" in align else 1 if "right" in align else 0.5
        y = 0 if "top" in align else 1 if "bottom" in align else 0.5
        return (SQUARE - (x, y) + np.divide(tileset.tile_offset or (0, 0), size)) * drawn

    def gid_of(self, item: objects.Tile) -> int:
        """Inside a group, the loader leaves a template's gid counted in the template's tileset."""
        if item.new_tileset is None:
            return item.gid
        for first, tileset in self.map.tilesets.items():
            if tileset.name == item.new_tileset.get("name"):
                return item.gid + first - 1
        raise Skip("templates whose tileset is not in the map")

    def tile(self, gid: int) -> tuple[tiled.Tileset, int, np.ndarray]:
        """A tile's set, its number there, and the size of its image."""
        first = max((first for first in self.map.tilesets if first <= gid & TILE_ID), default=0)
        tileset, number = self.map.tilesets.get(first), (gid & TILE_ID) - first
        tile = (tileset.tiles or {}).get(number) if tileset else None
        if not tile and (not tileset or number >= tileset.tile_count):
            raise Skip("tiles that are in no tileset")
        own = tile and tile.width and tile.height
        size = (tile.width, tile.height) if own else (tileset.tile_width, tileset.tile_height)
        return tileset, number, np.array(size, float)


def load(path: Path) -> tiled.TiledMap:
    try:
        found = tiled.parse_map(path, encoding="utf-8-sig")
    except OSError:
        raise
    except Exception as error:  # the loader lets through whatever a file makes it trip over
        cause = f"the attribute {error} is missing" if isinstance(error, KeyError) else error
        raise ValueError(
            f"pytiled-parser cannot read it ({cause}). If Tiled opens it, save a copy: {RESAVE}"
        ) from None
    if found.orientation not in ("orthogonal", "isometric", "staggered", "hexagonal"):
        raise ValueError(f"{found.orientation} maps are not supported")
    if min(found.tile_size) <= 0:
        raise ValueError("its tiles have no size")
    return found


def layers(
    group: list[tiled.Layer], names: set[str], offset: np.ndarray, parallax: np.ndarray
) -> Iterator[Layer]:
    for one in group:
        layer = Layer(one, names | {one.name}, offset + one.offset, parallax * one.parallax_factor)
        yield layer
        yield from layers(getattr(one, "layers", None) or [], *layer[1:])


def names_of(item: objects.TiledObject) -> set[str]:
    return {item.name, item.class_} - {"", None}


def check_names(choice: Choice, found: list[Layer]) -> None:
    of_layers = {layer.content.name for layer in found}
    items = [item for layer in found for item in getattr(layer.content, "tiled_objects", ())]
    of_objects = set().union(*map(names_of, items))
    for kind, asked, known in (
        ("layer", choice.layer, of_layers),
        ("object or class", choice.spawn, of_objects),
        (
            "layer, object or class",
            choice.ignore + choice.solid + choice.hollow,
            of_layers | of_objects,
        ),
    ):
        if unknown := set(asked) - known:
            raise ValueError(f"it has no {kind} {min(unknown)!r}, only {sorted(known)[:40]}")


def check_fixed(layer: Layer) -> None:
    if (layer.parallax != 1).any():
        raise Skip("things that move with parallax")


def cells_by_gid(layer: tiled.TileLayer) -> Iterator[tuple[int, np.ndarray]]:
    """Each gid that the layer uses, and the (column, row) of its cells."""
    blocks = [(chunk.coordinates, chunk.size, chunk.data) for chunk in layer.chunks or ()]
    blocks += [((0, 0), layer.size, layer.data)] if layer.data else []
    gids, cells = [np.empty(0, np.int64)], [np.empty((0, 2))]
    for corner, (width, height), rows in blocks:
        if [len(row) for row in rows] != [width] * height:
            raise ValueError(f"layer {layer.name!r} does not hold {width} by {height} tiles")
        grid = np.array(rows, np.int64)
        gids.append(grid[grid != 0])
        cells.append(np.argwhere(grid)[:, ::-1] + corner)
    gids, cells = np.concatenate(gids), np.concatenate(cells)
    order = np.argsort(gids, kind="stable")
    used, starts = np.unique(gids[order], return_index=True)
    yield from zip(used.tolist(), np.split(cells[order], starts)[1:], strict=True)


def shapes_of(tile: tiled.Tile | None) -> list[objects.TiledObject]:
    items = tile.objects.tiled_objects if tile and tile.objects else []
    return [item for item in items if not isinstance(item, objects.Point | objects.Text)]


def corners_of(item: objects.TiledObject) -> tuple[np.ndarray, bool]:
    """A shape's corners from its own position, before it is turned, and whether it is closed."""
    if isinstance(item, objects.Polygon | objects.Polyline):
        if len(item.points) < 2:
            raise Skip("shapes with fewer than two points")
        return np.array(item.points), isinstance(item, objects.Polygon) and len(item.points) > 2
    if not any(item.size):
        raise Skip("shapes without a size")
    if not all(item.size):
        return np.array([(0, 0), item.size]), False
    if isinstance(item, objects.Ellipse):
        # A chord across the angle a misses a circle of radius r by less than r a² / 8.
        step = math.sqrt(16 * ELLIPSE_ERROR / max(map(abs, item.size)))
        sides = 4 * min(math.ceil(math.pi / 2 / step), 1000)
        angles = np.arange(sides) * (2 * math.pi / sides)
        return (1 + np.stack([np.cos(angles), np.sin(angles)], axis=1)) / 2 * item.size, True
    return SQUARE * item.size, True
