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
from segfast._core.publishing import published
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


@published
class Triangulation(ArrayHolder):
    """The triangles that fill a region, from `Region.triangulate`.

    `vertices[triangles]` gives their corners as an (m, 3, 2) array. A triangulation draws
    itself in a notebook.

    Attributes:
        vertices: The region's own corners, as an (n, 2) array.
        triangles: An (m, 3) array of indexes into `vertices`. Each triangle is counter-clockwise.
    """

    __module__ = "segfast"
    __slots__ = __match_args__ = ("vertices", "triangles")
    vertices: Array
    triangles: Array

    def _repr_svg_(self) -> str:
        return picture(np.empty((0, 2, 2)), triangles=self.vertices[self.triangles])


@published
class Region:
    """A solid part of the plane, made as the union of some polygons.

    A region includes its boundary and never changes. It is accepted wherever walls or a polygon
    are. These operators combine two regions into a new one:

    - `a | b` is their union, which is everything in either.
    - `a & b` is their intersection, which is everything in both.
    - `a - b` is their difference, which is everything in `a` but not in `b`.
    - `a ^ b` is their symmetric difference, which is everything in just one of them.

    Two regions are equal, and hash alike, if they hold exactly the same points. An empty region
    is falsy, and still answers every query.

    Args:
        polygons: The solids. Each is a ring or a list of rings, and may cross itself. Pass a
            single one as `[polygon]`, unless it is a geometry, a room or a region.
        rule: Which parts of a polygon are filled. With "even_odd", a ring within another is a
            hole, whichever way it runs. With "nonzero" it is a hole only if it runs the other
            way, as in fonts and by default in SVG, so a pentagram has a solid middle.
        snap: Seams narrower than this are closed, as by `level.split`.
        max_pairs: The limit on the pairs of edges that meet. Every other operation on regions
            has a fixed limit of 50 million, beyond which it raises ValueError.

    Example:
        >>> from segfast import Region
        >>> wall = Region([[(0, 0), (8, 0), (8, 1), (0, 1)]])
        >>> door = Region([[(3, -1), (5, -1), (5, 2), (3, 2)]])
        >>> wall - door
        <Region: 2 polygons with 8 walls, area 6>
        >>> (wall | door).area, (wall & door).area, (wall ^ door).area
        (12.0, 2.0, 10.0)

    Notes:
        Whatever has no area is dropped, so two squares that share only a side have an empty
        intersection.

        Crossings are rounded, so an edge may move by up to 2**-40 * m, where m is the largest
        coordinate involved. Every result is then checked exactly, and has the same bits on
        every platform. A rounded crossing stays as a corner, so `(a - b) | (a & b)` need not
        equal `a`. Near misses are joined as in `level.rooms`, so turned solids that abut leave
        no crack, and details below 2**-44 * m are lost.

        A region pickles, may be shared between threads, and draws itself in a notebook. Its
        `__geo_interface__` is a MultiPolygon, for `shapely.geometry.shape` and `json.dumps`.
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
        """Make a region of the solid tiles of a tile map.

        Args:
            solid, cell, origin: The tiles, their size and the map's corner, as for
                `level.from_grid`.

        Returns:
            A `Region`.

        Example:
            >>> from segfast import Region
            >>> Region.from_grid([[1, 1], [1, 0]], cell=16)
            <Region: 1 polygon with 6 walls, area 768>
        """
        walls = walls_of_tiles(solid, cell, as_point(origin, "origin", 2))
        return Region.__new__(Region)._assemble(walls + 0.0)

    @classmethod
    @guarded
    def around(cls, segments: Walls | Point, radius: float, *, tol: float | None = None) -> Region:
        """Make a region of everything within a radius of some walls, or of a point.

        Args:
            segments: Walls, a `Path`, or one point. A point or a zero-length wall gives a disc.
                For many discs, pass `[(p, p) for p in points]` or a MultiPoint.
            radius: How far the region reaches. A radius of 0 gives an empty region.
            tol: How far the round ends and corners may lie outside the true arcs, as for
                `Region.offset`.

        Returns:
            A `Region`.

        Example:
            >>> from segfast import Region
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
        """Join two regions."""
        return self._combined("|", other) if isinstance(other, Region) else NotImplemented

    def __and__(self, other: Region) -> Region:
        """Keep what is in both regions."""
        return self._combined("&", other) if isinstance(other, Region) else NotImplemented

    def __sub__(self, other: Region) -> Region:
        """Cut the other region out of this one."""
        return self._combined("-", other) if isinstance(other, Region) else NotImplemented

    def __xor__(self, other: Region) -> Region:
        """Keep what is in just one of the two regions."""
        return self._combined("^", other) if isinstance(other, Region) else NotImplemented

    @guarded
    def offset(
        self,
        distance: float,
        *,
        corners: Literal["round", "miter"] = "round",
        tol: float | None = None,
    ) -> Region:
        """Grow or shrink the region by a distance.

        The result errs on the safe side. Growing covers every point within the distance, and
        shrinking leaves no point nearer than that to the outside. Holes may close, parts may
        merge or split, and whatever is too thin vanishes.

        Args:
            distance: How far to grow. A negative distance shrinks.
            corners: "round" for arcs, or "miter" for sharp corners. A sharp corner that would
                reach past twice the distance is cut off square, at the distance.
            tol: How far a round corner, which is a polygon, may lie outside the true arc. The
                default is 1/200 of the distance, which gives 32 sides to a circle.

        Returns:
            A `Region`.

        Raises:
            ValueError: If `tol` is below 1e-8 of the distance, if more than ten million corners
                would be drawn, or if the result would reach beyond the largest double.

        Example:
            >>> from segfast import Region
            >>> Region.from_grid([[1]], cell=10).offset(-2).bounds
            ((2.0, 2.0), (8.0, 8.0))

        Notes:
            To stay safe despite rounding, an offset may go up to 2**-34 * m further, where m is
            the largest coordinate involved. Far-away coordinates do not as a rule count toward
            m, so a floor may run to 1e18 to stand for infinity. A wall along an axis moves by
            exactly the distance if its position and the distance are round numbers, such as
            whole numbers or quarters.

            A distance far above the size of the details is taken in several steps. With "miter",
            the result can then lack a sharp tip that a single step would give, if an earlier step
            merged that corner into a neighbouring part.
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
        """Cut walls at the region's boundary, and keep the parts inside or outside it.

        Args:
            segments: The walls to cut.
            inside: True keeps the parts in the region or on its boundary. False keeps the rest.

        Returns:
            A `level.Split` whose parts keep the order and the direction of their walls.

        Example:
            >>> from segfast import Region
            >>> Region.from_grid([[1]], cell=4).clip([(-1, 1, 9, 1)]).segments.tolist()
            [[[0.0, 1.0], [4.0, 1.0]]]

        Notes:
            Walls are not cut at each other. A zero-length wall is kept or dropped whole. A wall
            that misses the boundary only by rounding, as in `level.rooms`, counts as on it.
        """
        walls, inside = as_segments(segments, "segments"), as_flag(inside, "inside")
        index, locator = SegmentIndex(self._boundary), self._locator or self._new_locator()
        with _at_fixed_limit():
            return Split(*clipped(walls, index, locator, inside, MAX_PAIRS))

    def contains(self, p: Point) -> Containment:
        """Find whether a point is inside the region, on its boundary or outside it, exactly.

        Args:
            p: The point.

        Returns:
            A `Containment`, which is truthy unless the point is outside.

        Example:
            >>> from segfast import Region
            >>> Region.from_grid([[1]]).contains((1, 0.5))
            <Containment.BOUNDARY: 1>

        Notes:
            The first query builds a search structure, which later queries reuse.
        """
        return _CONTAINMENTS[(self._locator or self._new_locator()).locate(p)]

    def contains_many(self, p: Points, *, out: Array | None = None, workers: int = 1) -> Array:
        """Test many points at once, as `Region.contains` does.

        Args:
            p: The points, of shape (..., 2).
            out, workers: An array to fill and the number of threads, as in any batch.

        Returns:
            An int8 array of `Containment` values. An invalid row gets `batch.INVALID`.

        Example:
            >>> from segfast import Region
            >>> Region.from_grid([[1]]).contains_many([(0.5, 0.5), (1, 0.5), (2, 2)]).tolist()
            [2, 1, 0]
        """
        return LOCATE_IN_REGION.run((p,), workers, out, self._locator or self._new_locator())[0]

    def _new_locator(self) -> Locator:
        self._locator = boundary_locator(self._boundary)
        return self._locator

    @guarded
    def triangulate(self) -> Triangulation:
        """Fill the region with triangles, without adding any vertex.

        This is the constrained Delaunay triangulation, which avoids slivers where it can.

        Returns:
            A `Triangulation`.

        Example:
            >>> from segfast import Region
            >>> mesh = Region.from_grid([[1, 1], [1, 0]]).triangulate()
            >>> len(mesh.vertices), len(mesh.triangles)
            (6, 4)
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
        """The boundary, as a read-only (n, 2, 2) array of walls with the solid on their left.

        The walls come ring by ring. Straight runs are merged, except where another ring touches.
        """
        return self._rings.segments.view()

    @property
    def polygons(self) -> tuple[Room, ...]:
        """The connected parts, as a tuple of `level.Room` in the order of their lowest vertices.

        Two parts touch only at points, if at all.
        """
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
        """The box `((min x, min y), (max x, max y))` round the region, or None if it is empty."""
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
