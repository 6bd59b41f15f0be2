"""Read the walls and the named points of a Tiled map: `.tmx`, `.tmj` or `.json`.

Positions are those that the editor shows for objects, in pixels and with y pointing down. On an
isometric map, the editor's drawing can differ from them in two ways. It puts tiles on whole pixels,
so a tile of odd width can be drawn half a pixel from its cell. It also draws an ellipse or a
capsule off its box, unless the grid is twice as wide as it is high. segfast uses the cell and the
box.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from segfast._core.machine import guarded
from segfast._input.arrays import Array, np
from segfast._tiled.collecting import Collection, Shape
from segfast._tiled.enclosed import find_enclosed
from segfast._tiled.loading import collect
from segfast._tiled.names import require_known
from segfast._tiled.walls import Walls, paths_of
from segfast.index import _storage as storage

__all__ = ["Map", "Skipped", "load"]


@dataclass(frozen=True)
class Skipped:
    """Things in one layer that may be walls, but are missing from a map's walls.

    The keywords of `tiled.load` say what they are. These are skipped:

    - A layer in which no tile has a collision shape. Name it in `solid` or `ignore`.
    - Solids wholly inside a closed object, which may be a room or a camera's bounds. Name that
      object in `hollow`, `solid` or `ignore`.
    - A layer with parallax, a tile that is in no tileset or has no known size, a polyline of one
      point, and a kind of shape or layer from a later Tiled. Name it in `ignore`.

    Attributes:
        layer: The layer's name.
        reason: Why they were skipped, in words.
        count: How many there are.
    """

    layer: str
    reason: str
    count: int

    def _asdict(self) -> dict[str, Any]:
        """A new dict of the fields, as every record gives."""
        return asdict(self)

    def __str__(self) -> str:
        return f"skipped {self.count} in layer {self.layer!r}: {self.reason}"


class Map:
    """The geometry of a Tiled map, as `tiled.load` returns it.

    A map can be pickled, and then needs none of its files. Its attributes always hold what was
    read, even if `Map.walls` raises an error.

    Attributes:
        solids: A list of (k, 2) polygons, as `level.outline` takes them.
        lines: A list of (k, 2) polylines, as `SegmentIndex.from_polylines` takes them.
        points: A dict from each name and class to the (n, 2) positions of the points and spawns
            that have it, in every layer.
        skipped: A list of `Skipped`, which is empty if the whole map was understood.
    """

    __slots__ = ("_shapes", "_spots", "lines", "points", "skipped", "solids")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """Raise a TypeError: only `tiled.load` makes these."""
        raise TypeError("a Map is made by tiled.load(path)")

    def _assemble(
        self, shapes: list[Shape], spots: list[tuple[list[str], Array]], skipped: list[Skipped]
    ) -> Map:
        self._shapes, self._spots, self.skipped = shapes, spots, skipped
        self.solids: list[Array] = [ring for s in shapes if s.solid for ring in s.copies]
        self.lines: list[Array] = [path for s in shapes if not s.solid for path in paths_of(s)]
        named: dict[str, list[Array]] = {}
        for names, point in spots:
            for name in names:
                named.setdefault(name, []).append(point)
        self.points: dict[str, Array] = {name: np.array(some) for name, some in named.items()}
        return self

    @guarded
    def walls(self) -> Array:
        """Build the walls that `segfast check` judges.

        They are the outline of the merged solids, and the lines, cut where they meet. A row of
        tiles gives a wall for each tile.

        Returns:
            An (n, 2, 2) array of walls.

        Raises:
            ValueError: If anything was skipped, or if some objects are not known to be walls. A
                trigger is a rectangle like any other, so an object is only known to be a wall if
                `layer`, `solid` or `hollow` chose it, or if all the map's walls are objects of one
                layer and one class. The collision shapes in a tile layer are always walls.

        Example:
            >>> from pathlib import Path
            >>> from segfast import tiled
            >>> _ = Path("crate.tmx").write_text('''
            ...     <map orientation="orthogonal" tilewidth="16" tileheight="16"><objectgroup>
            ...       <object x="32" y="16" width="8" height="4"/>
            ...     </objectgroup></map>''')
            >>> tiled.load("crate.tmx").walls()[0].tolist()
            [[32.0, 16.0], [40.0, 16.0]]

        Notes:
            Tiled saves six digits, so walls that met in the editor can be slightly apart in the
            file. Such a gap is closed if it is at a shape that is rotated or has fractional
            coordinates. It can be up to 0.0028 pixels wide if that shape's coordinates are below
            1,000, 0.028 below 10,000, and 0.28 beyond.
        """
        if self.skipped:
            raise ValueError(
                f"some walls may be missing: {'; '.join(map(str, self.skipped[:5]))}. "
                "Say what these are with load's layer=, ignore=, solid= or hollow="
            )
        kinds = {shape.unconfirmed for shape in self._shapes}
        if len(kinds) > 1:
            raise ValueError(
                f"not all objects may be walls: {'; '.join(sorted(kinds - {''})[:10])}. "
                "Say which are with load's layer=, ignore=, solid= or hollow="
            )
        return Walls(self._shapes).joined.segments

    def point(self, name: str) -> tuple[float, float]:
        """Find the one point or spawn that has a name or class.

        Args:
            name: The object's name or class.

        Returns:
            Its position, as (x, y).

        Raises:
            ValueError: If the map has none, or several. `points[name]` holds them all.

        Example:
            >>> from pathlib import Path
            >>> from segfast import tiled
            >>> _ = Path("start.tmx").write_text('''
            ...     <map orientation="orthogonal" tilewidth="16" tileheight="16"><objectgroup>
            ...       <object name="start" x="5" y="6"><point/></object>
            ...     </objectgroup></map>''')
            >>> tiled.load("start.tmx").point("start")
            (5.0, 6.0)
        """
        require_known("point", [name], self.points)
        if (count := len(self.points[name])) > 1:
            raise ValueError(f"the map has {count} points {name!r}; they are in points[{name!r}]")
        x, y = self.points[name][0].tolist()
        return x, y

    def __repr__(self) -> str:
        return (
            f"<Map: solids: {len(self.solids)}, lines: {len(self.lines)}, points: "
            f"{len(self._spots)}, skipped: {sum(one.count for one in self.skipped)}>"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        shapes = [tuple(shape) for shape in self._shapes]
        return storage.reduced(self, Map, shapes, self._spots, self.skipped)

    def __setstate__(self, state: Any) -> None:
        with storage.restoring(self, "Map", state, 3) as (shapes, spots, skipped):
            self._assemble([Shape(*shape) for shape in shapes], spots, skipped)


@guarded
def load(
    path: str | os.PathLike[str],
    *,
    layer: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    solid: str | Iterable[str] = (),
    hollow: str | Iterable[str] = (),
    spawn: str | Iterable[str] = (),
) -> Map:
    """Read a Tiled map, with its tilesets and templates.

    Each keyword takes a name or a list of names. For `ignore`, `solid` and `hollow`, a name can be:

    - "Platforms": the layers, groups, objects, tilesets, tiles and collision shapes with this name
      or class.
    - "collides": those on which this property is true.
    - "bodyType=static": those on which the property has this value. A member of a class is written
      "body.type=static".
    - "cave:12": one tile of a tileset, by its ID.

    Args:
        path: The map's file.
        layer: Read walls only from these layers or groups, and take everything in them for walls.
        ignore: Leave these things out.
        solid: These things are walls. A tile without collision shapes becomes a solid block.
        hollow: These things are walls. A closed shape becomes the line round a room, not a solid.
        spawn: These objects, in any layer, are not walls. Each becomes a point at its centre.

    Returns:
        A `Map`.

    Raises:
        FileNotFoundError: If the map, a tileset or a template is missing.
        ValueError: If the map lacks a name that was given, if `solid` or `hollow` names a layer
            that `layer` leaves out, or if a file is damaged, as when a template includes itself or
            tile data inflates past its layer's size. Also if the map has more than 2**27 cells,
            more than 2**24 corners of shapes, or a coordinate beyond 2**32.

    Example:
        >>> from pathlib import Path
        >>> from segfast import tiled
        >>> _ = Path("yard.tmx").write_text('''
        ...     <map orientation="orthogonal" tilewidth="16" tileheight="16">
        ...       <objectgroup name="Walls"><object width="8" height="4"/></objectgroup>
        ...       <objectgroup name="Coins"><object x="20" width="2" height="2"/></objectgroup>
        ...     </map>''')
        >>> tiled.load("yard.tmx", layer="Walls")
        <Map: solids: 1, lines: 0, points: 0, skipped: 0>

    Notes:
        Whatever is inside a chosen thing is chosen too. A thing's own property overrides that of
        its template, its tile, its tileset and its layer. A class's default values are kept in the
        Tiled project, which a map does not name, so choose such things by their class.

        What becomes a wall:

        - Rectangles, polygons, ellipses and capsules are solids. A curve becomes a polygon within
          0.05 pixels of it, however its tile is scaled.
        - Polylines, and rectangles without height or width, are lines.
        - A tile, in a tile layer or as an object, gives its collision shapes, flipped, rotated and
          scaled with it. A tile that has none is open, if other tiles of its layer have some. An
          animated tile has its own shapes, not those of its frames.
        - Points, objects without a size, text, image layers and the edge of the map are not walls.
          Hidden layers are read like any other.

        What can be read:

        - Maps, tilesets and templates, old ones too, in any mix of the two formats. `.json`,
          `.tmj`, `.tsj` and `.tj` files are JSON, and anything else is XML.
        - Orthogonal, isometric, staggered and hexagonal maps, fixed or infinite, with groups and
          offsets. An oblique map is refused, and so is an automapping rule map that uses the
          tileset built into Tiled.
        - Tile data as CSV, XML elements or Base64, which may be compressed with zlib, gzip or
          Zstandard. Before Python 3.14, Zstandard needs `pip install backports.zstd`.
        - Tilesets that are sheets or collections, with their offset, alignment, render size, fill
          mode and isometric grid. Only the sizes of images are needed. If a collection gives none,
          they are read from its PNG files.
    """
    found = collect(Path(path), layer=layer, ignore=ignore, solid=solid, hollow=hollow, spawn=spawn)
    spots = [(sorted(spot.names), spot.point) for spot in found.spots]
    return Map.__new__(Map)._assemble(found.shapes, spots, _skipped_in(found))


@guarded
def _skipped_in(found: Collection) -> list[Skipped]:
    counts = found.skipped + find_enclosed(found.shapes)
    return [Skipped(layer, reason, count) for (layer, reason), count in counts.items()]
