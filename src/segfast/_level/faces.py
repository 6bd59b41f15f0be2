"""The results of `level.rooms`.

A pickle's fields in format 1 are the pieces and their source, as little-endian float64 and int64
bytes, and the checksum of those.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from segfast._calls.records import Record
from segfast._core.machine import guarded
from segfast._core.publishing import published
from segfast._core.words import counted
from segfast._input.arrays import Array, frozen, np
from segfast._input.segments import as_segments
from segfast._level.snapping import split_walls
from segfast._planar.drift import check_drift
from segfast._planar.graph import Graph
from segfast._planar.joining import joined
from segfast._planar.locate.locator import LOCATE_FACE, Locator, face_locator
from segfast._planar.pieces import distinct_walls
from segfast._svg.picture import picture
from segfast.index import _storage as storage

if TYPE_CHECKING:
    from segfast._input.hints import Point, Points


@published
class Room(Record):
    """A polygon with holes, which is one of the `level.Rooms` or one part of a `Region`.

    Each ring starts at its lowest vertex (by x, then y) and repeats no vertex. A room is
    accepted wherever a polygon is. Its `__geo_interface__` is a Polygon that is valid for
    Shapely, as a dict of lists that is ready for `json.dumps`.

    Attributes:
        outline: The outer ring, as a counter-clockwise (k, 2) array.
        holes: A tuple of clockwise rings. They may touch each other or the outline at a point.
        area: The area without the holes. Its relative error is at most 2**-36, unless it
            overflows or underflows.
    """

    __module__ = "segfast.level"
    __slots__ = __match_args__ = ("outline", "holes", "area")
    outline: Array
    holes: tuple[Array, ...]
    area: float

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Room):
            return NotImplemented
        mine, theirs = (self.outline, *self.holes), (other.outline, *other.holes)
        alike = self.area == other.area and len(mine) == len(theirs)
        return alike and all(map(np.array_equal, mine, theirs))

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON Polygon, whose rings repeat their first points."""
        rings = [[*ring.tolist(), ring[0].tolist()] for ring in (self.outline, *self.holes)]
        return {"type": "Polygon", "coordinates": rings}


@published
class Rooms(Sequence[Room]):
    """The result of `level.rooms`, which is a sequence of `level.Room`.

    Rooms are ordered by their lowest vertices (by x, then y). The number -1 stands for the
    outside, so `rooms[-1]` is an IndexError and not the last room. Other negative indexes and
    slices count from the end as usual.

    Example:
        >>> from segfast import level
        >>> rooms = level.rooms([(0, 0, 4, 0), (4, 0, 0, 3), (0, 3, 0, 0)])
        >>> len(rooms), rooms.left.tolist(), rooms.right.tolist()
        (1, [0, 0, 0], [-1, -1, -1])

    Notes:
        It is immutable, pickles, may be shared between threads, and draws itself in a notebook.
        Its `__geo_interface__` is a GeometryCollection of the rooms in order, because the parts
        of a MultiPolygon may not share a wall.
    """

    __module__ = "segfast.level"
    __slots__ = (
        "__weakref__", "_areas", "_corners", "_faces", "_first_rings", "_locator", "_rings",
        "_segments", "_source", "_starts",
    )  # fmt: skip

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """Raise a TypeError: only `level.rooms` makes these."""
        raise TypeError("Rooms are made by level.rooms(segments)")

    def _assemble(self, pieces: Array, source: Array, graph: Graph) -> Rooms:
        self._segments, self._source = frozen(pieces), frozen(source)
        self._faces = frozen(graph.faces.astype(np.int64))
        self._areas = graph.areas()
        edges, self._starts, keys = graph.rings()
        self._corners = frozen(pieces.reshape(-1, 2).take(edges, axis=0))
        self._rings = np.argsort(keys, kind="stable")  # by room, and its outline first
        self._first_rings = np.searchsorted(keys[self._rings], 2 * np.arange(graph.face_count + 1))
        self._locator: Locator | None = None
        return self

    @property
    def segments(self) -> Array:
        """The walls, cut into a read-only (m, 2, 2) array of pieces that meet only at their ends.

        Unless near misses were joined, these are the pieces that `level.split` gives.
        """
        return self._segments.view()

    @property
    def source(self) -> Array:
        """The index of the wall that each piece came from."""
        return self._source.view()

    @property
    def left(self) -> Array:
        """The room on each piece's left, where `orient` gives 1, or -1 for the outside."""
        return self._faces[:, 0]

    @property
    def right(self) -> Array:
        """The room on each piece's right, or -1 for the outside.

        A dangling wall, or one that only links an island, has the same room on both sides.
        """
        return self._faces[:, 1]

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON GeometryCollection, since the parts of a MultiPolygon may not share a wall."""
        polygons = [room.__geo_interface__ for room in self]
        return {"type": "GeometryCollection", "geometries": polygons}

    def locate(self, p: Point) -> int:
        """Find which room a point is in, exactly.

        Args:
            p: The point.

        Returns:
            The room's number, or -1 if the point is not sealed in. A point on a wall or a
            vertex gets the lowest number among the rooms that touch it.

        Example:
            >>> from segfast import level
            >>> rooms = level.rooms([(0, 0, 4, 0), (4, 0, 0, 3), (0, 3, 0, 0)])
            >>> rooms.locate((1, 1)), rooms.locate((4, 3))
            (0, -1)

        Notes:
            The first query builds a search structure, which later queries reuse.
        """
        return (self._locator or self._new_locator()).locate(p)

    def locate_many(self, p: Points, *, out: Array | None = None, workers: int = 1) -> Array:
        """Find which room each of many points is in, as `level.Rooms.locate` does.

        Args:
            p: The points, of shape (..., 2).
            out, workers: An array to fill and the number of threads, as in any batch.

        Returns:
            An array of room numbers. An invalid row gets -1.

        Example:
            >>> from segfast import level
            >>> rooms = level.rooms([(0, 0, 4, 0), (4, 0, 0, 3), (0, 3, 0, 0)])
            >>> rooms.locate_many([(1, 1), (4, 3)]).tolist()
            [0, -1]
        """
        return LOCATE_FACE.run((p,), workers, out, self._locator or self._new_locator())[0]

    def _new_locator(self) -> Locator:
        """It needs no lock: threads that race to the first query each build an equal one."""
        self._locator = face_locator(self._segments, self._faces)
        return self._locator

    def __len__(self) -> int:
        return len(self._areas)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Room: ...
    @overload
    def __getitem__(self, index: slice) -> list[Room]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Room | list[Room]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        if operator.index(index) == -1:
            raise IndexError(
                "-1 is no room: locate, left and right give it for the outside, so test for that "
                "first; the last room is rooms[len(rooms) - 1]"
            )
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no room {index} among {len(self)}")
        room, starts = operator.index(index) % len(self), self._starts
        own = self._rings[self._first_rings[room] : self._first_rings[room + 1]].tolist()
        rings = [self._corners[starts[k] : starts[k + 1]] for k in own]
        area = self._areas.item(room)
        if math.isnan(area):
            area = self._areas[room] = exact_area(rings)
        return Room(rings[0], tuple(rings[1:]), area)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rooms):
            return NotImplemented
        return self.__reduce__() == other.__reduce__()

    def __repr__(self) -> str:
        return f"<Rooms: {counted(len(self), 'room')} in {counted(len(self._source), 'piece')}>"

    def _repr_svg_(self) -> str:
        return picture(self.segments, rooms=self)

    def __reduce__(self) -> tuple[Any, ...]:
        points, walls = self._segments.astype("<f8").tobytes(), self._source.astype("<i8").tobytes()
        return storage.reduced(self, Rooms, points, walls, storage.checksum(points, walls))

    @guarded
    def __setstate__(self, state: Any) -> None:
        with storage.restoring(self, "Rooms object", state, 3) as (points, walls, checksum):
            storage.verify(checksum, points, walls)
            stored = as_segments(np.frombuffer(points, "<f8").reshape(-1, 4), "segments")
            source = np.frombuffer(walls, "<i8").astype(np.int64).reshape(len(stored))
            graph = Graph(stored)
            if not graph.is_noded:
                raise ValueError("its pieces do not meet only at their ends")
        self._assemble(stored, source, graph)


def find_rooms(segments: Array, snap: float, limit: int) -> Rooms:
    with np.errstate(all="ignore"):
        walls = split_walls(segments, snap, limit) if snap else distinct_walls(segments)
        pieces, graph = joined(walls, limit)
        if pieces is not walls:
            check_drift(pieces.segments, segments, pieces.source, snap)
    return Rooms.__new__(Rooms)._assemble(pieces.segments, pieces.source, graph)


@guarded
def exact_area(rings: list[Array]) -> float:
    """Correctly rounded: for a sliver, or a room whose products overflow or underflow."""
    twice = Fraction()
    for ring in rings:
        x, y = ([Fraction(value) for value in column] for column in ring.T.tolist())
        twice += sum((x[i - 1] - x[i]) * (y[i - 1] + y[i]) for i in range(len(x)))
    try:
        return float(twice / 2)
    except OverflowError:
        return math.inf
