"""Putting each chosen object, and each shape of each chosen tile, in its place on the map."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from segfast._input.arrays import Array, np
from segfast._tiled.choosing import check_choice, object_tags, tile_tags
from segfast._tiled.fields import LIMIT, inside
from segfast._tiled.grids import grid_of
from segfast._tiled.model import Cell, Document, Layer, Object
from segfast._tiled.names import Choice, Tags
from segfast._tiled.outlines import Outline, Skip, box, is_point, is_wall, outline_of
from segfast._tiled.tiles import image_in_layer, image_of_object, shape_in_image
from segfast._tiled.transforms import Transform, moved, turned

MAX_CORNERS = 2**24  # of all shapes together; merging that many takes some gigabytes

# Sums of decimals are a little off. Rounding to a millionth of a pixel lets the corners that meet
# in the editor meet exactly.
_DECIMALS = 6
_LAYER_TYPES = ("tilelayer", "objectgroup", "imagelayer", "group")


class Shape(NamedTuple):
    """A pickled map holds these fields, in this order."""

    label: str
    layer: str
    copies: Array  # (m, k, 2): its corners, in each place where it is used
    closed: bool
    freehand: bool
    solid: bool
    may_be_room: bool  # a closed object that no choice calls solid or hollow
    unconfirmed: str  # the layer and class of an object that no choice calls a wall, else ""
    is_whole: bool  # whether saving has rounded none of the numbers that place it


class Spot(NamedTuple):
    """A point, or the centre of a spawn."""

    label: str
    names: frozenset[str]
    point: Array
    is_spawn: bool


class Target(NamedTuple):
    """An object that a body should be able to reach. A point has no outline."""

    spot: Spot
    outlines: list[Outline]


class _Part(NamedTuple):
    """One shape of an object or a tile, before it is copied to each place where it is used."""

    outline: Outline
    tags: Tags
    is_whole: bool


class Collection:
    """A map's `shapes`, `spots` and `targets`, and a count of the `skipped` by layer and reason."""

    def __init__(self, document: Document, choice: Choice) -> None:
        check_choice(choice, document)
        self.shapes: list[Shape] = []
        self.spots: list[Spot] = []
        self.targets: list[Target] = []
        self.skipped: Counter[tuple[str, str]] = Counter()
        self.open_tiles: Counter[str] = Counter()  # those without collision shapes, by layer
        self.objects = self.tiles = 0
        self._corners = self._bare_tiles = 0
        self._choice, self._grid, self._tilesets = choice, grid_of(document), document.tilesets
        for layer in document.layers:
            with inside(f"layer {layer.tags.name!r}"):
                self._add_layer(layer)

    def _add_layer(self, layer: Layer) -> None:
        name, tiles_before, self._bare_tiles = layer.tags.name, self.tiles, 0
        if layer.type not in _LAYER_TYPES and self._is_wanted(layer, layer.names):
            self.skipped[name, f"layers of the unknown type {layer.type!r}"] += 1
        for item in layer.objects:
            try:
                self._add_object(item, layer)
            except Skip as reason:
                self.skipped[name, str(reason)] += 1
        for gid, cells in _cells_by_gid(layer) if self._choice.reads(layer.names) else ():
            try:
                self._add_cells(self._tilesets.cell(gid), cells, layer)
            except Skip as reason:
                self.skipped[name, str(reason)] += len(cells)
        # A bare tile has no collision shape. In a layer that also has tiles with shapes, it is
        # meant to be open. In a layer of bare tiles only, it may be a wall or a decoration.
        if self._bare_tiles and self.tiles > tiles_before:
            self.open_tiles[name] += self._bare_tiles
        elif self._bare_tiles:
            self.skipped[name, "tiles without collision shapes"] += self._bare_tiles

    def _is_wanted(self, layer: Layer, tags: Tags) -> bool:
        return self._choice.reads(layer.names) and not tags.all & self._choice.ignore

    def _add_object(self, item: Object, layer: Layer) -> None:
        own, grid = object_tags(item), self._grid
        tags = own.within(layer.names)
        label = " ".join(filter(None, ["object", str(item.id or ""), own.name and repr(own.name)]))
        if not item.id:  # before Tiled 0.11, objects had no numbers
            label += " at ({:g}, {:g})".format(*item.position)
        from_screen = turned(item.rotation).then(
            moved(*layer.offset), grid.from_screen, moved(*item.position)
        )

        is_spawn, is_target = bool(own.all & self._choice.spawn), own.all & self._choice.reach
        is_spot = is_spawn or (is_point(item) and not tags.all & self._choice.ignore)
        if is_spot or is_target:
            names = frozenset([own.name, own.class_name]) - {""} | own.all & self._choice.spawn
            point = _rounded(from_screen.apply(self._centre(item)), label)
            spot = Spot(label, names, point, is_spawn)
            if is_spot:
                self.spots.append(spot)
            if is_target:
                self.targets.append(Target(spot, self._outlines(item, from_screen, label)))
        if is_spawn or not is_wall(item) or not self._is_wanted(layer, tags):
            return

        _require_fixed(layer)
        if item.shape == "tile":
            cell = _require_known(item.tile)

            def image() -> Transform:
                return image_of_object(cell, item.size, grid).then(from_screen)

            parts = self._tile_parts(
                cell, tags, 1, image, lambda: image().apply(box(*cell.tile.size))
            )
        else:
            parts = [_Part(outline_of(item, grid.to_screen.then(from_screen)), tags, True)]
            self.objects += 1
        kind = f"layer {layer.tags.name!r}"
        kind = f"class {own.class_name!r} in {kind}" if own.class_name else kind
        for part in parts:
            self._add(part, np.zeros((1, 2)), label, layer, item, kind)

    def _outlines(self, item: Object, from_screen: Transform, label: str) -> list[Outline]:
        """All that an object covers. A tile covers its image and its collision shapes."""
        if is_point(item):
            return []
        try:
            if item.tile:
                cell = item.tile
                image = image_of_object(cell, item.size, self._grid).then(from_screen)
                outlines = [Outline(image.apply(box(*cell.tile.size)))]
                for shape in filter(is_wall, cell.tile.shapes):
                    outlines.append(outline_of(shape, shape_in_image(cell, shape).then(image)))
            else:
                item = replace(item, shape="rectangle") if item.shape == "text" else item
                outlines = [outline_of(item, self._grid.to_screen.then(from_screen))]
        except Skip as reason:
            raise ValueError(f"{label} cannot be a target: it is one of the {reason}") from None
        return [part._replace(corners=_rounded(part.corners, label)) for part in outlines]

    def _centre(self, item: Object) -> Array:
        """An object's centre on the screen, measured from its position before it is turned."""
        if item.tile and all(item.tile.tile.size):
            image = image_of_object(item.tile, item.size, self._grid)
            return image.apply(np.divide(item.tile.tile.size, 2))
        if item.shape == "tile":
            raise ValueError(
                "a spawn or target is a tile whose size is not known, so it has no centre"
            )
        if item.shape == "point":
            return np.zeros(2)
        corners = np.array(item.points or [(0, 0), item.size], float)
        return self._grid.to_screen.apply((corners.min(axis=0) + corners.max(axis=0)) / 2)

    def _add_cells(self, found: Cell | None, cells: Array, layer: Layer) -> None:
        tags = tile_tags(found).within(layer.names) if found else layer.names
        if not self._is_wanted(layer, tags):
            return
        _require_fixed(layer)
        cell, grid = _require_known(found), self._grid
        from_screen = moved(*layer.offset).then(grid.from_screen)
        parts = self._tile_parts(
            cell,
            tags,
            len(cells),
            image=lambda: image_in_layer(cell, grid).then(from_screen),
            block=lambda: grid.whole + from_screen.point(0, 0),
        )
        label = f"tile {cell.number} of {cell.tileset.tags.name!r} in layer {layer.tags.name!r}"
        for part in parts:
            self._add(part, grid.origins(cells), label, layer)

    def _tile_parts(
        self,
        cell: Cell,
        tags: Tags,
        count: int,
        image: Callable[[], Transform],
        block: Callable[[], Array],
    ) -> list[_Part]:
        """The shapes of a tile that is used `count` times, or a `block` if it is solid without any.

        `image` and `block` are called only if needed, since an open tile may have no known size.
        """
        shapes = list(filter(is_wall, cell.tile.shapes))
        parts = []
        for shape in shapes:
            if not (own := shape.tags.within(tags)).all & self._choice.ignore:
                outline = outline_of(shape, shape_in_image(cell, shape).then(image()))
                parts.append(_Part(outline, own, _is_whole(shape)))
                self._limit_corners(len(parts) * len(outline.corners))
        if not shapes and tags.all & self._choice.solid:
            parts.append(_Part(Outline(block()), tags, True))
        if parts:
            self.tiles += count
        elif not shapes:
            self._bare_tiles += count
        return parts

    def _add(
        self,
        part: _Part,
        origins: Array,
        label: str,
        layer: Layer,
        item: Object | None = None,
        kind: str = "",
    ) -> None:
        """`item` and its `kind` are given for an object, and not for the cells of a tile layer."""
        corners, closed, freehand = part.outline
        self._limit_corners(len(origins) * len(corners))
        self._corners += len(origins) * len(corners)
        is_hollow = bool(part.tags.all & self._choice.hollow)
        is_named = is_hollow or bool(part.tags.all & self._choice.solid)
        is_whole = part.is_whole and not any(x % 1 for x in layer.offset)
        shape = Shape(
            label,
            layer.tags.name,
            _rounded(origins[:, None] + corners, label),
            closed,
            freehand,
            solid=closed and not is_hollow,
            may_be_room=closed and not is_named and item is not None and item.shape != "tile",
            unconfirmed="" if is_named or self._choice.layer else kind,
            is_whole=is_whole and (item is None or _is_whole(item)),
        )
        self.shapes.append(shape)

    def _limit_corners(self, corners: int) -> None:
        if self._corners + corners > MAX_CORNERS:
            raise ValueError(f"its shapes take the map past the limit of {MAX_CORNERS} corners")


def _rounded(points: Array, label: str) -> Array:
    if not (abs(points) < LIMIT).all():
        raise ValueError(f"{label} is more than {LIMIT:.0f} pixels from the origin")
    return points.round(_DECIMALS) + 0.0  # which makes -0 into 0


def _is_whole(item: Object) -> bool:
    pairs = item.position, item.size, *item.points
    return not (item.rotation % 90 or any(x % 1 or y % 1 for x, y in pairs))


def _require_fixed(layer: Layer) -> None:
    if layer.parallax != (1, 1):
        raise Skip("things that move with parallax")


def _require_known(cell: Cell | None) -> Cell:
    if cell is None:
        raise Skip("tiles that are in no tileset")
    return cell


def _cells_by_gid(layer: Layer) -> Iterator[tuple[int, Array]]:
    """Each gid that the layer uses, and the columns and rows of its cells."""
    order = np.argsort(layer.gids, kind="stable")
    used, starts = np.unique(layer.gids[order], return_index=True)
    return zip(used.tolist(), np.split(layer.cells[order], starts)[1:], strict=True)
