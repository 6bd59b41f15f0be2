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
        require_known("name", asked, of_layers.union(*(one.all for one in tags)))


def _is_a_tile(name: str, document: Document) -> bool:
    parts = re.fullmatch(r"(.*):(0|[1-9][0-9]{0,9})", name)
    tilesets = document.all_tilesets
    return bool(parts and any(t.tags.name == parts[1] and t.has(int(parts[2])) for t in tilesets))
