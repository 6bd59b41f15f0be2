"""Reading a map, with the tilesets and templates that it names, into the model.

Each of the files may be XML or JSON. What Tiled's reference leaves open follows what the editor
does.
"""

from __future__ import annotations

import json
import os
import struct
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import ParseError

from segfast._input.arrays import Array, np
from segfast._tiled import tile_data, xml_format
from segfast._tiled.fields import Fields, inside
from segfast._tiled.model import TILE_ID, Document, Layer, Object, Pair, Tile, Tileset, Tilesets
from segfast._tiled.names import Tags
from segfast._tiled.properties import properties_of, tags_of

MAX_CELLS = 2**27  # in all layers together: half a gigabyte of gids

_JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj")
_ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal")
_ANCHORS: dict[str, Pair | None] = {
    "unspecified": None,
    "topleft": (0, 0), "top": (0.5, 0), "topright": (1, 0),
    "left": (0, 0.5), "center": (0.5, 0.5), "right": (1, 0.5),
    "bottomleft": (0, 1), "bottom": (0.5, 1), "bottomright": (1, 1),
}  # fmt: skip
_NO_TILESETS = Tilesets({})
_NO_GIDS, _NO_CELLS = np.empty(0, np.uint32), np.empty((0, 2), np.int64)
_Read = TypeVar("_Read")


def read_map(path: Path) -> Document:
    try:
        return _Reader().map(_parse(path, "map"), path.parent)
    except RecursionError:
        raise ValueError("its groups, properties or templates are nested too deeply") from None


def _parse(path: Path, kind: str) -> Fields:
    if not path.is_file():  # reading a pipe or a device might never end
        raise FileNotFoundError(f"there is no {kind} file {str(path)!r}")
    data, is_json = path.read_bytes(), path.suffix.lower() in _JSON_SUFFIXES
    if not data.strip():
        raise ValueError("the file is empty")
    try:
        values = json.loads(data) if is_json else xml_format.parse(data)
    except (ValueError, LookupError, ParseError) as error:  # LookupError: an unknown encoding
        raise ValueError(
            f"the file is not valid {'JSON' if is_json else 'XML'} ({error})"
        ) from None
    fields = Fields(values, f"a {kind}")
    if (found := fields.text("type")) not in ("", kind):
        raise ValueError(f"the file is not a Tiled {kind}, but a {found!r:.40}")
    return fields


def _resolve(folder: Path, name: str) -> Path:
    """A named file's path. It may have backslashes. As in Tiled, `..` goes before any link."""
    if name.startswith(":/"):
        raise ValueError(f"files that are built into Tiled, such as {name!r}, are not supported")
    return Path(os.path.normpath(folder / name.replace("\\", "/")))


class _Reader:
    """Each method takes the `folder` of the file that it reads, since paths are relative to it."""

    def __init__(self) -> None:
        self._files: dict[tuple[Path, str], Any] = {}  # None for one that is still being read
        self._tilesets: list[Tileset] = []
        self._cell_count = 0

    def map(self, fields: Fields, folder: Path) -> Document:
        orientation = fields.text("orientation")
        if not orientation:
            raise ValueError("the file is not a Tiled map: it has no orientation")
        if orientation not in _ORIENTATIONS:
            raise ValueError(f"{orientation!r:.40} maps are not supported")
        tile_size = fields.count("tilewidth"), fields.count("tileheight")
        if not all(tile_size):
            raise ValueError("the map's tilewidth and tileheight must be at least 1")
        tilesets = self._numbered(fields.children("tilesets"), folder)
        top = Layer("group", Tags(), Tags(), (0, 0), (1, 1), [], _NO_GIDS, _NO_CELLS)
        return Document(
            orientation,
            tile_size,
            hex_side=fields.count("hexsidelength") if orientation == "hexagonal" else 0,
            staggers_columns=fields.one_of("staggeraxis", ("x", "y"), "y") == "x",
            staggers_even=fields.one_of("staggerindex", ("odd", "even"), "odd") == "even",
            tilesets=tilesets,
            all_tilesets=self._tilesets,
            layers=self._layers(fields, top, tilesets, folder),
        )

    def _file(self, path: Path, kind: str, read: Callable[[Fields, Path], _Read]) -> _Read:
        """A tileset or a template, which is read once however often it is named."""
        key = path, kind
        with inside(f"{kind} {str(path)!r}"):
            if key not in self._files:
                self._files[key] = None
                self._files[key] = read(_parse(path, kind), path.parent)
            if self._files[key] is None:
                raise ValueError("it includes itself")
        found: _Read = self._files[key]
        return found

    def _layers(self, group: Fields, outer: Layer, tilesets: Tilesets, folder: Path) -> list[Layer]:
        found = []
        for fields in group.children("layers"):
            with inside(f"layer {fields.text('name')!r}"):
                layer = self._layer(fields, outer, tilesets, folder)
            found += [layer, *self._layers(fields, layer, tilesets, folder)]
        return found

    def _layer(self, fields: Fields, outer: Layer, tilesets: Tilesets, folder: Path) -> Layer:
        tags, kind = tags_of(fields), fields.text("type")
        x, y = fields.pair("offsetx", "offsety")
        speed_x, speed_y = fields.pair("parallaxx", "parallaxy", 1)
        gids, cells = self._cells(fields) if kind == "tilelayer" else (_NO_GIDS, _NO_CELLS)
        return Layer(
            kind,
            tags,
            names=tags.within(outer.names),
            offset=(outer.offset[0] + x, outer.offset[1] + y),
            parallax=(outer.parallax[0] * speed_x, outer.parallax[1] * speed_y),
            objects=self._objects(fields, tilesets, folder),
            gids=gids,
            cells=cells,
        )

    def _cells(self, layer: Fields) -> tuple[Array, Array]:
        encoding = layer.one_of("encoding", tile_data.ENCODINGS, "csv")
        compression = layer.one_of("compression", tile_data.COMPRESSIONS, "")
        blocks = [(one, one.integer("x"), one.integer("y")) for one in layer.children("chunks")]
        blocks.append((layer, layer.integer("startx"), layer.integer("starty")))
        gids, cells = [_NO_GIDS], [_NO_CELLS]
        for block, x, y in blocks:
            if (data := block.get("data")) is None:
                continue
            width, height = block.count("width"), block.count("height")
            self._cell_count += width * height
            if self._cell_count > MAX_CELLS:
                raise ValueError(
                    f"its {width} by {height} tiles take the map past the limit of {MAX_CELLS}"
                )
            grid = tile_data.decode(data, encoding, compression, width, height)
            rows, columns = np.nonzero(grid & TILE_ID)
            gids.append(grid[rows, columns])
            cells.append(np.stack([columns + x, rows + y], axis=1))
        # Early versions of Tiled could move a layer by whole tiles.
        moved = np.array([layer.integer("x"), layer.integer("y")])
        return np.concatenate(gids), np.concatenate(cells) + moved

    def _objects(self, group: Fields, tilesets: Tilesets, folder: Path) -> list[Object]:
        found = []
        for fields in group.children("objects"):
            number = fields.count("id")
            with inside(f"object {number}" if number else "an object"):
                found.append(self._object(fields, tilesets, folder))
        return found

    def _object(self, fields: Fields, tilesets: Tilesets, folder: Path) -> Object:
        """What an object does not say for itself comes from its template."""
        template, size = fields.text("template"), fields.pair("width", "height")
        base = Object(size=size)
        if template:
            base = self._file(_resolve(folder, template), "template", self._template)
        found = replace(
            base,
            id=fields.count("id"),
            tags=tags_of(fields, type_is_class=True).over(base.tags),
            position=fields.position(),
            size=size if min(size) > 0 else base.size,  # Tiled ignores half an override
            rotation=fields.number("rotation", base.rotation),
        )
        if gid := fields.integer("gid") % 2**32:  # some tools write it with a sign
            return replace(found, shape="tile", tile=tilesets.cell(gid))
        for shape in "polyline", "polygon":
            if fields.get(shape) is not None:
                points = tuple(point.position() for point in fields.children(shape))
                return replace(found, shape=shape, points=points, tile=None)
        # Any other shape is a flag, such as "ellipse". One that we do not know is passed on too.
        flags = [key for key, value in fields.values.items() if value is True and key != "visible"]
        flags += filter(fields.flag, ("ellipse", "capsule", "point"))
        if fields.get("text") is not None:
            flags.append("text")
        return replace(found, shape=flags[-1], tile=None) if flags else found

    def _template(self, fields: Fields, folder: Path) -> Object:
        if fields.get("object") is None:
            raise ValueError("it has no object")
        own = [fields.child("tileset")] if fields.get("tileset") else []
        return self._object(fields.child("object"), self._numbered(own, folder), folder)

    def _numbered(self, listed: list[Fields], folder: Path) -> Tilesets:
        by_first_gid = {}
        for fields in listed:
            if not (first := fields.count("firstgid")):
                raise ValueError("a tileset's firstgid must be at least 1")
            by_first_gid[first] = self._tileset(fields, folder)
        return Tilesets(by_first_gid)

    def _tileset(self, fields: Fields, folder: Path) -> Tileset:
        if source := fields.text("source"):
            return self._file(_resolve(folder, source), "tileset", self._tileset)
        size = fields.count("tilewidth"), fields.count("tileheight")
        if not fields.get("tiles") and not any(size) and fields.get("name") is None:
            raise ValueError("a tileset has no source, name or size")
        is_sheet = fields.get("image") is not None  # otherwise each tile has an image of its own
        tiles = {}
        for number, tile in _listed_tiles(fields):
            own_size = size if is_sheet or tile.get("image") is None else _image_size(tile, folder)
            with inside(f"tile {number}"):
                tiles[number] = self._tile(tile, own_size, folder)
        grid = fields.child("grid")
        grid_size = grid.count("width"), grid.count("height")
        is_isometric = grid.one_of("orientation", _ORIENTATIONS[:2], "orthogonal") == "isometric"
        fill_mode = fields.one_of("fillmode", ("stretch", "preserve-aspect-fit"), "stretch")
        tileset = Tileset(
            tags_of(fields),
            tiles,
            plain=Tile(Tags(), size),
            count=_tile_count(fields, size) if is_sheet else _imageless_count(fields),
            offset=fields.child("tileoffset").position(),
            anchor=_ANCHORS[fields.one_of("objectalignment", _ANCHORS, "unspecified")],
            fills_grid=fields.one_of("tilerendersize", ("tile", "grid"), "tile") == "grid",
            keeps_aspect=fill_mode != "stretch",
            isometric_grid=(grid_size if all(grid_size) else size) if is_isometric else None,
        )
        self._tilesets.append(tileset)
        return tileset

    def _tile(self, fields: Fields, size: Pair, folder: Path) -> Tile:
        group = fields.child("objectgroup")
        # Before Tiled 1.1, a tile's properties could be set on its group of shapes.
        older = Tags(properties=properties_of(group.get("properties", [])))
        tags = tags_of(fields, type_is_class=True).over(older)
        return Tile(tags, size, tuple(self._objects(group, _NO_TILESETS, folder)))


def _listed_tiles(tileset: Fields) -> Iterator[tuple[int, Fields]]:
    if isinstance(tileset.get("tiles"), list):
        yield from ((tile.count("id"), tile) for tile in tileset.children("tiles"))
        return
    # Before Tiled 1.2, JSON kept the tiles by number, and their properties apart from them.
    tiles, properties = tileset.child("tiles"), tileset.child("tileproperties")
    for key in tiles.values | properties.values:
        values = {"properties": properties.get(key), **tiles.child(key).values, "id": key}
        tile = Fields(values, "a tile")
        yield tile.count("id"), tile


def _tile_count(sheet: Fields, tile_size: tuple[int, int]) -> int:
    """How many tiles a sheet has. An old tileset gives no count, so those that fit its image are
    counted. If it gives no size for its image either, every number is a tile."""
    margin, spacing = sheet.count("margin"), sheet.count("spacing")
    image, fitting = (sheet.count("imagewidth"), sheet.count("imageheight")), 1
    for whole, part in zip(image, tile_size, strict=True):
        fitting *= max(whole - margin + spacing, 0) // max(part + spacing, 1)
    return max(sheet.count("tilecount"), fitting) or TILE_ID


def _imageless_count(tileset: Fields) -> int:
    """The `count` of a tileset that is no sheet. That of a collection of images is 0, since it has
    only the tiles that it lists, and their numbers may have gaps."""
    is_collection = any(tile.get("image") is not None for _, tile in _listed_tiles(tileset))
    return 0 if is_collection else tileset.count("tilecount") or TILE_ID


def _image_size(tile: Fields, folder: Path) -> Pair:
    """The size of the part of its image that a tile uses, or (0, 0) if it cannot be known."""
    for width, height in ("width", "height"), ("imagewidth", "imageheight"):
        if all(size := (tile.count(width), tile.count(height))):
            return size
    # Old tilesets leave the size to the image. A PNG file starts with it.
    if (path := _resolve(folder, tile.text("image"))).is_file():
        with path.open("rb") as image:
            head = image.read(24)
        if head.startswith(b"\x89PNG") and len(head) == 24:
            return struct.unpack(">II", head[16:])
    return 0, 0
