"""The walls and the named points of a Tiled map: `.tmx`, `.tmj` or `.json`.

Positions are those that the editor shows for objects, in pixels and with y pointing down.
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
    """`count` things in a layer that may be walls, but are missing from the map's walls."""

    layer: str
    reason: str
    count: int

    def _asdict(self) -> dict[str, Any]:
        """A new dict of the fields, as every record gives."""
        return asdict(self)

    def __str__(self) -> str:
        return f"skipped {self.count} in layer {self.layer!r}: {self.reason}"


class Map:
    """The geometry of a map. Made by `load`.

    - `solids` is a list of (k, 2) polygons, as `level.outline` takes them.
    - `lines` is a list of (k, 2) polylines, as `SegmentIndex.from_polylines` takes them.
    - `points` has the (n, 2) positions of the points and spawns with each name or class.
    - `skipped` is a list of `Skipped`, which is empty if the whole map was understood.
    """

    __slots__ = ("_shapes", "_spots", "lines", "points", "skipped", "solids")

    @guarded
    def __init__(self, found: Collection) -> None:
        counts = found.skipped + find_enclosed(found.shapes)
        skipped = [Skipped(layer, reason, count) for (layer, reason), count in counts.items()]
        spots = [(sorted(spot.names), spot.point) for spot in found.spots]
        self._assemble(found.shapes, spots, skipped)

    def _assemble(
        self, shapes: list[Shape], spots: list[tuple[list[str], Array]], skipped: list[Skipped]
    ) -> None:
        self._shapes, self._spots, self.skipped = shapes, spots, skipped
        self.solids: list[Array] = [ring for s in shapes if s.solid for ring in s.copies]
        self.lines: list[Array] = [path for s in shapes if not s.solid for path in paths_of(s)]
        named: dict[str, list[Array]] = {}
        for names, point in spots:
            for name in names:
                named.setdefault(name, []).append(point)
        self.points: dict[str, Array] = {name: np.array(some) for name, some in named.items()}

    @guarded
    def walls(self) -> Array:
        """The (n, 2, 2) walls: the outline of the solids, and the lines, cut where they meet.

        Gaps that only come from Tiled's saving six digits are closed. It is a ValueError if
        anything was skipped, or if objects of several layers or classes were taken for walls
        without a choice that says so: some of them are usually coins or triggers.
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
        """The one point or spawn with this name or class. None, or several, is a ValueError."""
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
    """Read a map, with its tilesets and templates. Each keyword takes a name or a list of names.

    - `layer`: take walls only from this layer or group.
    - `ignore`: leave this out.
    - `solid`: this is a wall. A tile without collision shapes is a solid block.
    - `hollow`: this is a wall. A closed shape is the line round a room, not a solid.
    - `spawn`: this object is a point, at its centre, and no wall.

    A name is that of a layer, group, object, tileset or class, a property that is true, a property
    and its value as "bodyType=static", or one tile as "TILESET:ID". A missing file is a
    FileNotFoundError. A damaged one, or a name that the map lacks, is a ValueError.

    >>> _ = Path("yard.tmx").write_text('''
    ...     <map orientation="orthogonal" tilewidth="16" tileheight="16"><objectgroup name="Walls">
    ...       <object x="32" y="16" width="8" height="4"/>
    ...       <object name="start" x="5" y="6"><point/></object>
    ...     </objectgroup></map>''')
    >>> yard = load("yard.tmx", layer="Walls")
    >>> yard.walls()[0].tolist(), yard.point("start")
    ([[32.0, 16.0], [40.0, 16.0]], (5.0, 6.0))
    """
    found = collect(Path(path), layer=layer, ignore=ignore, solid=solid, hollow=hollow, spawn=spawn)
    return Map(found)
