"""Regions: parts of the plane that can be joined, cut, grown and triangulated.

A pickle's fields in format 1 are the boundary, as little-endian float64 bytes, and its checksum.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

from segfast._calls.arrays import ArrayHolder
from segfast._calls.codes import Containment
from segfast._core.machine import guarded
from segfast._core.words import counted
from segfast._input.arrays import Array, ArrayLike, as_flag, frozen, np
from segfast._input.points import as_length, as_number, as_point
from segfast._input.polygons import as_polygons
from segfast._input.segments import as_segments, as_segments_or_dots
from segfast._level.chaining import chains_of
from segfast._level.faces import Room, exact_area
from segfast._level.snapping import snapped
from segfast._level.tiles import walls_of_tiles
from segfast._planar import offsets
from segfast._planar.boundary_rings import Rings, is_boundary, rings_along
from segfast._planar.clipping import clipped
from segfast._planar.graph import straightened
from segfast._planar.locate.locator import LOCATE_IN_REGION, Locator, boundary_locator
from segfast._planar.overlay import boolean, edges_of, overlay
from segfast._planar.pieces import EVEN_ODD, NONZERO
from segfast._planar.segments import differ, vertices
from segfast._planar.triangulation import triangles_inside
from segfast._query.collecting import as_limit
from segfast._query.walls.pairing import MAX_PAIRS, too_many
from segfast._svg.picture import picture
from segfast.index import SegmentIndex
from segfast.index import _storage as storage
from segfast.level._walls import Split

if TYPE_CHECKING:
    from typing_extensions import Self

    from segfast._input.hints import Pair, Point, Points, Rows, Shapes, Walls

__all__ = ["Region", "Triangulation"]

_RULES = {"even_odd": EVEN_ODD, "nonzero": NONZERO}
_IS_MITRED = {"round": False, "miter": True}
_CONTAINMENTS = tuple(sorted(Containment))


class Triangulation(ArrayHolder):
    """The (n, 2) `vertices`, and the (m, 3) `triangles` that number them counter-clockwise."""

    __module__ = "segfast"
    __slots__ = __match_args__ = ("vertices", "triangles")
    vertices: Array
    triangles: Array

    def _repr_svg_(self) -> str:
        return picture(np.empty((0, 2, 2)), triangles=self.vertices[self.triangles])


class Region:
    """An immutable, closed part of the plane: the union of some polygons.

    A polygon is a ring or a list of rings, and may cross itself. The `rule`, "even_odd" or
    "nonzero", says which of its parts are filled, and what has no area is dropped. Crossings are
    rounded, and `snap` closes gaps, as in `level.split`. NaN or infinity is a ValueError.

    `a | b`, `a & b`, `a - b` and `a ^ b` give new regions. Two are equal if they hold the same
    points. A region is accepted wherever a polygon or walls are, and threads may share it.

    >>> wall = Region([[(0, 0), (8, 0), (8, 1), (0, 1)]])
    >>> door = Region([[(3, -1), (5, -1), (5, 2), (3, 2)]])
    >>> wall - door
    <Region: 2 polygons with 8 walls, area 6>
    """

    __module__ = "segfast"
    # All but the boundary are made on first use. That needs no lock, because threads that race
    # there make equal values.
    __slots__ = ("__weakref__", "_boundary", "_locator", "_polygons", "_traced")
    __array_ufunc__ = None  # so that NumPy leaves `array & region` alone, and it is a TypeError

    @guarded
    def __init__(
        self,
        polygons: Shapes = (),
        *,
        rule: Literal["even_odd", "nonzero"] = "even_odd",
        snap: float = 0.0,
        max_pairs: int = MAX_PAIRS,
    ) -> None:
        fill, snap = _chosen(rule, "rule", _RULES), as_length(snap, "snap")
        limit = as_limit(max_pairs)
        edges, polygon = edges_of(*as_polygons(polygons, "polygons"))
        if snap:
            edges, polygon = snapped(edges, polygon, fill, snap, limit)
        self._assemble(straightened(overlay(edges, polygon, fill, limit)[0]))

    def _assemble(self, boundary: Array) -> Self:
        """`boundary` is noded and straightened, in any order, with the solid on its left."""
        if hasattr(self, "_boundary"):
            raise AttributeError("Region is immutable")
        self._traced: Rings | None = None
        self._polygons: tuple[Room, ...] | None = None
        self._locator: Locator | None = None
        self._boundary = np.ascontiguousarray(boundary)
        return self

    @staticmethod
    def _within(boundary: Array) -> Region:
        return Region.__new__(Region)._assemble(straightened(boundary))

    @classmethod
    @guarded
    def from_grid(
        cls, solid: Rows, *, cell: ArrayLike | Point = 1.0, origin: Point = (0, 0)
    ) -> Region:
        """The true tiles of `solid[row, column]`, laid out as `level.from_grid` lays them.

        >>> Region.from_grid([[1, 1], [1, 0]], cell=16).area
        768.0
        """
        walls = walls_of_tiles(solid, cell, as_point(origin, "origin", 2))
        return Region.__new__(Region)._assemble(walls + 0.0)

    @classmethod
    @guarded
    def around(cls, segments: Walls | Point, radius: float, *, tol: float | None = None) -> Region:
        """All within `radius` of some walls, with round ends and corners as in `offset`.

        A point, or a wall of no length, gives a disc. A radius of 0 gives an empty region.

        >>> Region.around([(0, 0, 10, 0)], 2).bounds
        ((-2.0, -2.0), (12.0, 2.0))
        """
        walls, radius = as_segments_or_dots(segments, "segments"), as_length(radius, "radius")
        tol = None if tol is None else as_length(tol, "tol")
        if not radius:
            return Region()
        brush = offsets.Brush(radius, tol, False, "radius", MAX_PAIRS)
        dots = vertices(walls[~differ(walls[:, 0], walls[:, 1])])
        lines = [*chains_of(walls, 0.0), *dots[:, None]]
        with _at_fixed_limit():
            return Region._within(offsets.around(lines, brush)) if lines else Region()

    @guarded
    def _combined(self, operator: str, other: Region) -> Region:
        with _at_fixed_limit():
            return Region._within(boolean(self._boundary, operator, other._boundary, MAX_PAIRS)[0])

    def __or__(self, other: Region) -> Region:
        return self._combined("|", other) if isinstance(other, Region) else NotImplemented

    def __and__(self, other: Region) -> Region:
        return self._combined("&", other) if isinstance(other, Region) else NotImplemented

    def __sub__(self, other: Region) -> Region:
        return self._combined("-", other) if isinstance(other, Region) else NotImplemented

    def __xor__(self, other: Region) -> Region:
        return self._combined("^", other) if isinstance(other, Region) else NotImplemented

    @guarded
    def offset(
        self,
        distance: float,
        *,
        corners: Literal["round", "miter"] = "round",
        tol: float | None = None,
    ) -> Region:
        """The region grown by `distance`, or shrunk if that is negative.

        Growing covers every point within the distance, and shrinking leaves none nearer than that
        to the outside. A round corner is a polygon outside the true arc by at most `tol`, which is
        1/200 of the distance unless given, and at least 1e-8 of it. A "miter" corner is sharp,
        but is bevelled if it would reach past twice the distance.

        >>> Region.from_grid([[1]], cell=10).offset(-2).bounds
        ((2.0, 2.0), (8.0, 8.0))
        """
        distance = as_number(distance, "distance")
        is_mitred = _chosen(corners, "corners", _IS_MITRED)
        tol = None if tol is None else as_length(tol, "tol")
        if not distance:
            return self
        brush = offsets.Brush(abs(distance), tol, is_mitred, "distance", MAX_PAIRS)
        with _at_fixed_limit():
            return Region._within(offsets.offset(self._rings, brush, distance < 0))

    @guarded
    def clip(self, segments: Walls, *, inside: bool = True) -> Split:
        """The parts of some walls that are in the region or on its boundary, or else the rest.

        They keep their order and direction, and `source` is the wall of each. Walls are not cut at
        each other. What misses the boundary only by rounding, as in `level.rooms`, is on it.

        >>> Region.from_grid([[1]], cell=4).clip([(-1, 1, 9, 1)], inside=False).segments.tolist()
        [[[-1.0, 1.0], [0.0, 1.0]], [[4.0, 1.0], [9.0, 1.0]]]
        """
        walls, inside = as_segments(segments, "segments"), as_flag(inside, "inside")
        index, locator = SegmentIndex(self._boundary), self._locator or self._new_locator()
        with _at_fixed_limit():
            return Split(*clipped(walls, index, locator, inside, MAX_PAIRS))

    def contains(self, p: Point) -> Containment:
        """Whether a point is OUTSIDE, on the BOUNDARY or INSIDE. Exact.

        >>> Region.from_grid([[1]]).contains((1, 0.5))
        <Containment.BOUNDARY: 1>
        """
        return _CONTAINMENTS[(self._locator or self._new_locator()).locate(p)]

    def contains_many(self, p: Points, *, out: Array | None = None, workers: int = 1) -> Array:
        """`contains` for each row, as in `batch`."""
        return LOCATE_IN_REGION.run((p,), workers, out, self._locator or self._new_locator())[0]

    def _new_locator(self) -> Locator:
        self._locator = boundary_locator(self._boundary)
        return self._locator

    @guarded
    def triangulate(self) -> Triangulation:
        """The constrained Delaunay triangulation, whose vertices are the region's own corners.

        >>> len(Region.from_grid([[1, 1], [1, 0]]).triangulate().triangles)
        4
        """
        return Triangulation(*triangles_inside(self.segments))

    @property
    @guarded
    def _rings(self) -> Rings:
        if self._traced is None:
            self._traced = rings_along(self._boundary)
        return self._traced

    @property
    def segments(self) -> Array:
        """The read-only (n, 2, 2) walls, with the solid on their left: each ring of `polygons`."""
        return self._rings.segments.view()

    @property
    def polygons(self) -> tuple[Room, ...]:
        """The connected parts, in the order of their lowest vertices. They touch only at points."""
        if self._polygons is None:
            self._polygons = tuple(_polygons_of(self._rings))
        return self._polygons

    @property
    @guarded
    def area(self) -> float:
        """The sum of the polygons' areas."""
        try:
            return math.fsum(polygon.area for polygon in self.polygons)
        except OverflowError:
            return math.inf

    @property
    @guarded
    def bounds(self) -> tuple[Pair, Pair] | None:
        """((min x, min y), (max x, max y)), or None if it is empty."""
        if not self:
            return None
        x, y = self._boundary[:, 0].T
        return (float(x.min()), float(y.min())), (float(x.max()), float(y.max()))

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON MultiPolygon."""
        parts = [polygon.__geo_interface__["coordinates"] for polygon in self.polygons]
        return {"type": "MultiPolygon", "coordinates": parts}

    def __bool__(self) -> bool:
        return len(self._boundary) > 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Region):
            return NotImplemented
        return self.segments.tobytes() == other.segments.tobytes()

    def __hash__(self) -> int:
        return hash(self.segments.tobytes())

    def __repr__(self) -> str:
        parts, walls = counted(len(self.polygons), "polygon"), counted(len(self._boundary), "wall")
        return f"<Region: {parts} with {walls}, area {self.area:g}>"

    def _repr_svg_(self) -> str:
        return picture(self.segments, regions=[self.polygons])

    def __reduce__(self) -> tuple[Any, ...]:
        points = self._boundary.astype("<f8").tobytes()
        return storage.reduced(self, Region, points, storage.checksum(points))

    @guarded
    def __setstate__(self, state: Any) -> None:
        with storage.restoring(self, "Region", state, 2) as (points, checksum):
            storage.verify(checksum, points)
            boundary = as_segments(np.frombuffer(points, "<f8").reshape(-1, 4), "segments")
            if not is_boundary(boundary):  # all its methods rely on it
                raise ValueError("its walls do not bound a solid")
        self._assemble(boundary)


@contextmanager
def _at_fixed_limit() -> Iterator[None]:
    """For the calls that have no `max_pairs` to raise."""
    try:
        yield
    except ValueError as error:
        if error.args != too_many(MAX_PAIRS).args:
            raise
        raise ValueError(
            f"more than {MAX_PAIRS} pairs of edges meet; work on smaller parts, or look for many "
            "edges in one place"
        ) from None


def _polygons_of(traced: Rings) -> Iterator[Room]:
    corners = frozen(traced.segments[:, 0].copy())
    rings = [corners[start:stop] for start, stop in pairwise(traced.starts.tolist())]
    spans = pairwise([*np.flatnonzero(~traced.is_hole).tolist(), len(rings)])
    for (first, stop), area in zip(spans, traced.areas.tolist(), strict=True):
        own = rings[first:stop]
        yield Room(own[0], tuple(own[1:]), exact_area(own) if math.isnan(area) else area)


def _chosen(value: object, name: str, choices: dict[str, Any]) -> Any:
    if not isinstance(value, str) or value not in choices:
        error = ValueError if isinstance(value, str) else TypeError
        raise error(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")
    return choices[value]
