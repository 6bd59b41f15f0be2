"""Which names choose a tile or an object, and whether the map has those that were asked for."""

from __future__ import annotations

import re

from segfast._tiled.model import Cell, Document, Object
from segfast._tiled.names import Choice, Tags, require_known


def tile_tags(cell: Cell) -> Tags:
    numbered = Tags(outer=frozenset([f"{cell.tileset.tags.name}:{cell.number}"]))
    return cell.tile.tags.over(numbered).within(cell.tileset.tags)


def object_tags(item: Object) -> Tags:
    """A tile object has its tile's class and properties, unless it has its own."""
    return item.tags.over(tile_tags(item.tile)) if item.tile else item.tags


def check_choice(choice: Choice, document: Document) -> None:
    of_layers = {name for layer in document.layers for name in layer.tags.all}
    items = [item for layer in document.layers for item in layer.objects]
    require_known("layer", choice.layer, of_layers)
    if objects := choice.spawn | choice.reach:
        require_known("object", objects, {n for item in items for n in object_tags(item).all})

    asked = choice.ignore | choice.solid | choice.hollow
    if asked := frozenset(name for name in asked if not _is_a_tile(name, document)):
        tiles = [tile for tileset in document.all_tilesets for tile in tileset.tiles.values()]
        shapes = [shape for tile in tiles for shape in tile.shapes]
        tags = [one.tags for kind in (items, tiles, shapes, document.all_tilesets) for one in kind]
        of_things = {name for one in tags for name in one.all}
        require_known("name", asked, of_layers | of_things)
        _require_read((asked & (choice.solid | choice.hollow)) - of_things, choice, document)


def _require_read(names: frozenset[str], choice: Choice, document: Document) -> None:
    """Refuse to call a layer a wall and leave it out too, or its walls would silently be lost."""
    read = [layer.names.all for layer in document.layers if choice.reads(layer.names)]
    if choice.layer and (unread := names.difference(*read)):
        raise ValueError(
            f"the layer {min(unread)!r} is named as a wall, but is not among the layers to read, "
            f"{sorted(choice.layer)}; add it to those"
        )


def _is_a_tile(name: str, document: Document) -> bool:
    parts = re.fullmatch(r"(.*):(0|[1-9][0-9]{0,9})", name)
    tilesets = document.all_tilesets
    return bool(parts and any(t.tags.name == parts[1] and t.has(int(parts[2])) for t in tilesets))
