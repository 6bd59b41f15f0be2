"""The collision shapes of a Tiled map, in the coordinates that the editor shows for objects.

pytiled-parser reads the files. This puts each object, and each shape of each tile, in its place.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytiled_parser as tiled
from pytiled_parser import tiled_object as objects
from tiled_shapes import (
    HEX_TURNS,
    SQUARE,
    TRANSPOSE,
    Part,
    Skip,
    Tile,
    corners_of,
    is_shape,
    names_of,
    stagger,
    turn,
)

RESAVE = "tiled --export-map json --embed-tilesets --detach-templates OLD NEW.tmj"


class Choice(NamedTuple):
    """The names that the command line gives with each of these flags."""

    layer: list[str]
    ignore: list[str]
    solid: list[str]
    hollow: list[str]
    spawn: list[str]


class Shape(NamedTuple):
    label: str
    group: str  # the label of an object, or the layer of a tile
    copies: np.ndarray  # (m, k, 2): the corners, in each place where the shape is used
    closed: bool
    solid: bool


class Layer(NamedTuple):
    content: tiled.Layer
    names: set[str]  # its own, and those of the groups round it
    offset: np.ndarray
    parallax: np.ndarray


class Shapes:
    """A map's `walls` and `spawns`, and how many things were `skipped`, by layer and reason."""

    def __init__(self, path: Path, choice: Choice) -> None:
        self.map, self.choice = load(path), choice
        self.walls: list[Shape] = []
        self.spawns: dict[str, np.ndarray] = {}
        self.skipped: Counter[tuple[str, str]] = Counter()
        self.open_tiles: Counter[str] = Counter()  # those without shapes, by layer
        self.objects = self.tiles = 0
        self.largest_fraction = 0.0  # of the objects' coordinates: saving has rounded it most

        # Rotations, offsets and images are on the screen, which an isometric map is projected to.
        width, height = self.map.tile_size
        self.isometric = self.map.orientation == "isometric"
        self.cell = np.array((height, height) if self.isometric else (width, height))
        projection = [(width / height / 2, 0.5), (-width / height / 2, 0.5)]
        self.to_screen = np.array(projection) if self.isometric else np.eye(2)
        self.from_screen = np.linalg.inv(self.to_screen)

        found = list(layers(self.map.layers, set(), np.zeros(2), np.ones(2)))
        check_names(choice, found, list(self.map.tilesets.values()))
        for layer in found:
            self.add_layer(layer)

    def add_layer(self, layer: Layer) -> None:
        name, tiles_before = layer.content.name, self.tiles
        self._bare = 0
        for item in getattr(layer.content, "tiled_objects", ()):
            try:
                self.add_object(item, layer)
            except Skip as reason:
                self.skipped[name, str(reason)] += 1
        if isinstance(layer.content, tiled.TileLayer) and self.is_wanted(layer, layer.names):
            for gid, cells in cells_by_gid(layer.content):
                try:
                    self.add_cells(gid, cells, layer)
                except Skip as reason:
                    self.skipped[name, str(reason)] += len(cells)
        # Beside tiles with shapes, those without are meant to be open. Alone, they may be anything.
        if self._bare and self.tiles > tiles_before:
            self.open_tiles[name] += self._bare
        elif self._bare:
            self.skipped[name, "tiles without collision shapes (see --solid)"] += self._bare

    def is_wanted(self, layer: Layer, names: set[str]) -> bool:
        chosen = not self.choice.layer or not layer.names.isdisjoint(self.choice.layer)
        return chosen and names.isdisjoint(self.choice.ignore)

    def add_object(self, item: objects.TiledObject, layer: Layer) -> None:
        label = f"object {item.id} {item.name!r}" if item.name else f"object {item.id}"
        names, is_spawn = layer.names | names_of(item), names_of(item) & {*self.choice.spawn}
        if not is_spawn and not (is_shape(item) and self.is_wanted(layer, names)):
            return
        numbers = [item.coordinates, item.size, (item.rotation, 0), *getattr(item, "points", ())]
        if not np.isfinite(numbers).all():
            raise ValueError(f"{label}: a coordinate is not finite")

        def placed(on_screen: np.ndarray) -> np.ndarray:
            moved = turn(on_screen, item.rotation) + layer.offset
            return item.coordinates + moved @ self.from_screen

        tile = self.tile_of(item) if isinstance(item, objects.Tile) else None
        box = self.image_box(item, tile) if tile else SQUARE * item.size @ self.to_screen
        if is_spawn:
            self.spawns[label] = placed(box.mean(axis=0)).round(6)
            return
        if tile:
            names |= tile.names
            parts = self.tile_parts(tile, layer, names, box, whole=box, count=1)
        else:
            check_fixed(layer)
            corners, closed = corners_of(item)
            parts = [(corners @ self.to_screen, closed)]
            self.objects += 1
        for corners, closed in parts:
            points = self.add(label, label, placed(corners)[None], closed, names)
            self.largest_fraction = abs(points[points % 1 != 0]).max(initial=self.largest_fraction)

    def add_cells(self, gid: int, cells: np.ndarray, layer: Layer) -> None:
        tile, (width, height) = Tile(self.map.tilesets, gid), self.map.tile_size
        drawn = np.array((width, height)) if tile.set.tile_render_size == "grid" else tile.size
        # An image stands on the bottom left corner of the box round its cell.
        foot = (-width / 2 if self.isometric else 0, height) + tile.shift * drawn
        box = foot + (SQUARE - (0, 1)) * (drawn[::-1] if gid & TRANSPOSE else drawn)
        if self.map.orientation in ("staggered", "hexagonal"):
            places, whole = stagger(self.map, cells)
        else:
            places, whole = cells * self.cell, SQUARE * self.cell @ self.to_screen
        names = layer.names | tile.names
        if self.map.orientation == "hexagonal" and gid & HEX_TURNS and tile.shapes:
            raise Skip("turned tiles of a hexagonal map")
        group = f"layer {layer.content.name!r}"
        label = f"tile {tile.number} of {tile.set.name!r} in {group}"
        for corners, closed in self.tile_parts(tile, layer, names, box, whole, len(cells)):
            copies = places[:, None] + (corners + layer.offset) @ self.from_screen
            self.add(label, group, copies, closed, names)

    def tile_parts(
        self,
        tile: Tile,
        layer: Layer,
        names: set[str],
        box: np.ndarray,
        whole: np.ndarray,
        count: int,
    ) -> list[Part]:
        """The shapes of a tile whose image fills `box`, or `whole` if it is solid without any."""
        if not self.is_wanted(layer, names):
            return []
        check_fixed(layer)
        parts = list(tile.parts(box)) or ([(whole, True)] if names & {*self.choice.solid} else [])
        if parts:
            self.tiles += count
        else:
            self._bare += count
        return parts

    def add(
        self, label: str, group: str, copies: np.ndarray, closed: bool, names: set[str]
    ) -> np.ndarray:
        if not (abs(copies) < 1e15).all():
            raise ValueError(f"{label}: a coordinate is not finite, or far beyond any map")
        # Sums of decimals and sines of right angles are a little off. Rounding to a millionth of a
        # pixel lets corners that meet in the editor meet exactly.
        solid = closed and names.isdisjoint(self.choice.hollow)
        self.walls.append(Shape(label, group, copies.round(6), closed, solid))
        return self.walls[-1].copies

    def image_box(self, item: objects.Tile, tile: Tile) -> np.ndarray:
        """The corners of a tile object's image on the screen, from the object's position."""
        align = tile.set.alignment or "unspecified"
        if align == "unspecified":
            align = "bottom" if self.isometric else "bottomleft"
        x = 0 if "left" in align else 1 if "right" in align else 0.5
        y = 0 if "top" in align else 1 if "bottom" in align else 0.5
        return (SQUARE - (x, y) + tile.shift) * (item.size if all(item.size) else tile.size)

    def tile_of(self, item: objects.Tile) -> Tile:
        if item.new_tileset is None:
            return Tile(self.map.tilesets, item.gid)
        # Inside a group, the loader leaves a template's gid counted in the template's own tileset.
        name = item.new_tileset.get("name")
        own = [tileset for tileset in self.map.tilesets.values() if tileset.name == name]
        return Tile({1: own[0]} if own else {}, item.gid)


def load(path: Path) -> tiled.TiledMap:
    try:
        with redirect_stdout(None):  # for some templates, the loader prints "here"
            found = tiled.parse_map(path, encoding="utf-8-sig")
    except OSError:
        raise
    except Exception as error:  # the loader lets through whatever a file makes it trip over
        cause = error.__context__ or error  # in JSON, it calls every fault an unknown format
        cause = f"the attribute {cause} is missing" if isinstance(cause, KeyError) else cause
        raise ValueError(
            f"pytiled-parser cannot read it ({cause}). If Tiled opens it, check a copy: {RESAVE}"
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
        known_as = names | names_of(one)
        layer = Layer(one, known_as, offset + one.offset, parallax * one.parallax_factor)
        yield layer
        yield from layers(getattr(one, "layers", None) or [], *layer[1:])


def check_names(choice: Choice, found: list[Layer], tilesets: list[tiled.Tileset]) -> None:
    of_layers = set().union(*(layer.names for layer in found))
    items = [item for layer in found for item in getattr(layer.content, "tiled_objects", ())]
    tiles = [tile for tileset in tilesets for tile in (tileset.tiles or {}).values()]
    of_objects = set().union(*map(names_of, items))
    of_all = of_layers.union(of_objects, *map(names_of, tiles), (one.name for one in tilesets))
    numbered = {
        f"{one.name}:{n}" for one in tilesets for n in {*range(one.tile_count), *(one.tiles or ())}
    }
    for kind, asked, known in (
        ("layer", choice.layer, of_layers),
        ("object", choice.spawn, of_objects),
        ("name", {*choice.ignore, *choice.solid, *choice.hollow} - numbered, of_all),
    ):
        if unknown := set(asked) - known:
            raise ValueError(f"it has no {kind} {min(unknown)!r}, only {sorted(known)}")


def check_fixed(layer: Layer) -> None:
    if (layer.parallax != 1).any():
        raise Skip("things that move with parallax")


def cells_by_gid(layer: tiled.TileLayer) -> Iterator[tuple[int, np.ndarray]]:
    """Each gid that the layer uses, and the (column, row) of its cells."""
    blocks = [(chunk.coordinates, chunk.size, chunk.data) for chunk in layer.chunks or ()]
    blocks += [((0, 0), layer.size, layer.data)] if layer.data else []
    gids, cells = [np.empty(0, np.int64)], [np.empty((0, 2))]
    for corner, (width, height), rows in blocks:
        if len(rows) != height or any(len(row) != width for row in rows):
            raise ValueError(f"layer {layer.name!r} does not hold {width} by {height} tiles")
        grid = np.array(rows, np.int64)
        gids.append(grid[grid != 0])
        cells.append(np.argwhere(grid)[:, ::-1] + corner)
    gids, cells = np.concatenate(gids), np.concatenate(cells)
    order = np.argsort(gids, kind="stable")
    used, starts = np.unique(gids[order], return_index=True)
    yield from zip(used.tolist(), np.split(cells[order], starts)[1:], strict=True)
