"""SegmentIndex: one query against all the walls of a 2D level.

A pickle's fields in format 1 are the segments, layers and source, as little-endian float64, uint32
and int64 bytes with None for no source, and the checksum of those three.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from segfast import batch
from segfast._core.machine import guarded
from segfast._core.publishing import published
from segfast._grid.build import build_grids
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, ArrayLike, as_flag, as_indices, np
from segfast._input.points import is_zero
from segfast._input.segments import as_layers, as_segments, split_polylines
from segfast._light import lighting
from segfast._move.circle import BOUNCE, SLIDE, Moves, checked_bounces
from segfast._query.walls import pairing
from segfast._query.walls.gather import walls_along, walls_in_box, walls_near
from segfast._query.walls.nearest import NEAREST, NearestWalls
from segfast._query.walls.pairing import MAX_PAIRS, Pairs
from segfast._query.walls.raycast import RAYCAST, Raycasts
from segfast._query.walls.sight import PASSAGE, SIGHT, SightLines
from segfast._query.walls.sweep import SWEEP, Sweeps
from segfast.index import _storage as storage
from segfast.index._base import SLOTS, StoredIndex, near_columns

if TYPE_CHECKING:
    from segfast._input.hints import Pair, Point, Points, Shapes, Walls


@published
class SegmentIndex(Raycasts, SightLines, NearestWalls, Sweeps, Moves, StoredIndex):
    """The walls of a 2D level, indexed for rays, sight, light and movement.

    Each query answers for the whole level, and looks only at the walls that could matter. A wall
    is known by its index, which is its place in the input. A `SegmentIndex` is immutable, and
    `len` gives its number of walls.

    Args:
        segments: The walls, such as an (n, 2, 2) or (n, 4) array, a list of such rows, or
            geometries. They are copied. They may cross, overlap, touch or have zero length, and
            there may be none.
        layers: The layer bits: one value for all walls, or one for each. The default is 1, or the
            layers of `segments` if that is an index.

    Raises:
        ValueError: A wall has NaN, infinity or the wrong shape. The message names its row.

    Example:
        >>> from segfast import SegmentIndex
        >>> walls = SegmentIndex([(4, -1, 4, 1), (8, -1, 8, 1)])
        >>> len(walls), walls.bounds
        (2, ((4.0, -1.0), (8.0, 1.0)))

    Notes:
        The answers are those of the single calls, such as `intersection` and `closest_point`,
        tried on every wall and ordered exactly. Ties go to the lowest index. Only the `point` of
        a `raycast` is rounded differently.
    """

    __module__ = "segfast"
    __slots__ = SLOTS  # `_input_arrays` holds the segments, and then their source if they have one
    _ITEM, _PICKLED_COUNT = ("segment", "segments"), 4

    def __init__(self, segments: Walls, *, layers: ArrayLike | None = None) -> None:
        checked = as_segments(segments, "segments")
        if layers is None and isinstance(segments, SegmentIndex):
            layers = segments.layers
        self._assemble((checked,), as_layers(layers, len(checked)), build_grids(checked))

    @classmethod
    @guarded
    def from_polylines(
        cls, lines: Shapes, *, closed: ArrayLike = False, layers: ArrayLike | None = None
    ) -> SegmentIndex:
        """Build an index from chains of points, with a wall between each point and the next.

        Args:
            lines: The polylines, each a list of points, an array, a geometry or a `pygame.Rect`.
            closed: Whether to join the last point to the first, once or for each polyline.
            layers: The layer bits, once or for each polyline. The default is 1.

        Returns:
            A `SegmentIndex` whose `source` gives the polyline that each wall came from.

        Example:
            >>> from segfast import SegmentIndex
            >>> room, fence = [(0, 0), (9, 0), (0, 9)], [(1, 1), (2, 1), (2, 2)]
            >>> SegmentIndex.from_polylines([room, fence], closed=[True, False]).source.tolist()
            [0, 0, 0, 1, 1]

        Notes:
            `closed` adds no wall if the first and last points are equal, or are the only two. A
            rectangle or a polygon is always closed. A polyline of one point gives no wall.

            In a list, a geometry counts as one polyline, however many parts or rings it has. If
            `lines` is itself a multi-part geometry or a collection, each part or feature counts as
            one. `source`, `closed` and `layers` all count in this way.
        """
        segments, source, count = split_polylines(lines, closed)
        bits = as_layers(layers, count, "polyline")[source]
        return cls.__new__(cls)._assemble((segments, source), bits, build_grids(segments))

    @property
    def _segments(self) -> Array:
        return self._input_arrays[0]

    @property
    def segments(self) -> Array:
        """The walls, as a read-only (n, 2, 2) array."""
        return self._segments.view()

    @property
    def source(self) -> Array | Any:  # Any for None: the caller knows how the index was made
        """The polyline that each wall came from, or None if `from_polylines` was not used."""
        return self._input_arrays[1].view() if len(self._input_arrays) > 1 else None

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON MultiLineString, with a line for each segment."""
        return {"type": "MultiLineString", "coordinates": self._segments.tolist()}

    def _name_in_messages(self) -> str:
        return "SegmentIndex"

    def _new_scene(self) -> Scene:
        return Scene(self._search_structure, self._layers)

    @property
    @guarded
    def bounds(self) -> tuple[Pair, Pair] | None:
        """The box round all the walls, ((min x, min y), (max x, max y)), or None if empty."""
        if not len(self):
            return None
        x, y = self._segments.reshape(-1, 2).T
        return (float(x.min()), float(y.min())), (float(x.max()), float(y.max()))

    def _pickled_fields(self) -> tuple[Any, ...]:
        points, bits = self._segments.astype("<f8").tobytes(), self._layers.astype("<u4").tobytes()
        lines = (
            self._input_arrays[1].astype("<i8").tobytes() if len(self._input_arrays) > 1 else None
        )
        return points, bits, lines, storage.checksum(points, bits, lines or b"")

    def _restore_pickled(self, fields: tuple[Any, ...]) -> None:
        points, bits, lines, checksum = fields
        storage.verify(checksum, points, bits, lines or b"")
        segments = as_segments(np.frombuffer(points, "<f8").reshape(-1, 4), "segments")
        layers = as_layers(np.frombuffer(bits, "<u4").reshape(len(segments)), len(segments))
        arrays: tuple[Array, ...] = (segments,)
        if lines is not None:
            arrays += (np.frombuffer(lines, "<i8").astype(np.int64).reshape(len(segments)),)
        self._assemble(arrays, layers, build_grids(segments))

    def raycast_many(
        self,
        origin: Points,
        direction: Points,
        *,
        min_t: ArrayLike | None = None,
        max_t: ArrayLike = inf,
        mask: ArrayLike | None = None,
        through: bool = False,
        workers: int = 1,
    ) -> batch.Hit:
        """Cast many rays in one call.

        Args:
            origin, direction, min_t, max_t, mask: As for `raycast`, for each row. They broadcast.
            through: As for `raycast`, one value for all rows.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.Hit` of arrays. A miss has `hit` false, index -1 and NaN elsewhere. So has an
            invalid row, which only the warning tells apart.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.raycast_many((0, 0), [(1, 0), (-1, 0)]).t.tolist()
            [4.0, nan]
        """
        rays = origin, direction, max_t, mask, *(() if min_t is None else (min_t,))
        cast = RAYCAST[min_t is not None, as_flag(through, "through")]
        return batch.Hit(*cast.run(rays, workers, None, self._scene))

    def line_of_sight_many(
        self,
        a: Points,
        b: Points,
        *,
        radius: ArrayLike = 0.0,
        mask: ArrayLike | None = None,
        out: Array | None = None,
        workers: int = 1,
    ) -> Array:
        """Test many lines of sight in one call.

        Args:
            a, b, radius, mask: As for `line_of_sight`, for each row. They broadcast.
            out: A boolean array to fill.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A boolean array.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.line_of_sight_many((0, 0), [(3, 0), (5, 0)]).tolist()
            [True, False]
        """
        if is_zero(radius):
            return SIGHT.run((a, b, mask), workers, out, self._scene)[0]
        return PASSAGE.run((a, b, mask, radius), workers, out, self._scene)[0]

    def nearest_many(
        self,
        p: Points,
        *,
        max_distance: ArrayLike = inf,
        mask: ArrayLike | None = None,
        workers: int = 1,
    ) -> batch.Nearest:
        """Find the nearest wall to each of many points.

        Args:
            p, max_distance, mask: As for `nearest`, for each row. They broadcast.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.Nearest` of arrays, with misses marked as in `raycast_many`.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.nearest_many([(0, 0), (5, 0)]).distance.tolist()
            [4.0, 1.0]
        """
        found = NEAREST.run((p, max_distance, mask), workers, None, self._scene)
        return batch.Nearest(*found)

    def sweep_many(
        self,
        center: Points,
        motion: Points,
        radius: ArrayLike,
        *,
        mask: ArrayLike | None = None,
        workers: int = 1,
    ) -> batch.Hit:
        """Find the first wall that blocks each of many moving circles.

        Args:
            center, motion, radius, mask: As for `sweep`, for each row. They broadcast.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.Hit` of arrays, with misses marked as in `raycast_many`.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.sweep_many((0, 0), (4, 0), radius=[1, 2]).t.tolist()
            [0.75, 0.5]
        """
        steps = center, motion, radius, mask
        return batch.Hit(*SWEEP.run(steps, workers, None, self._scene))

    def slide_many(
        self,
        center: Points,
        motion: Points,
        radius: ArrayLike,
        *,
        mask: ArrayLike | None = None,
        workers: int = 1,
    ) -> batch.Move:
        """Slide many circles in one call. They do not collide with each other.

        Args:
            center, motion, radius, mask: As for `slide`, for each row. They broadcast.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.Move` of arrays.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.slide_many([(0, 0), (0, 5)], (6, 0), radius=1).position.tolist()
            [[3.0, 0.0], [6.0, 5.0]]
        """
        steps = center, motion, radius, mask
        return batch.Move(*SLIDE.run(steps, workers, None, self._scene))

    def bounce_many(
        self,
        center: Points,
        motion: Points,
        radius: ArrayLike = 0.0,
        *,
        max_bounces: int = 8,
        mask: ArrayLike | None = None,
        workers: int = 1,
    ) -> batch.Move:
        """Bounce many points or circles in one call. They do not collide with each other.

        Args:
            center, motion, radius, mask: As for `bounce`, for each row. They broadcast.
            max_bounces: As for `bounce`, one number for all rows.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.Move` of arrays.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.bounce_many([(0, 0), (0, 5)], (6, 0)).position.tolist()
            [[2.0, 0.0], [6.0, 5.0]]
        """
        steps = center, motion, radius, mask, checked_bounces(max_bounces)
        return batch.Move(*BOUNCE.run(steps, workers, None, self._scene))

    def query(self, a: Point, b: Point, *, mask: int | None = None) -> Array:
        """List every wall that a segment meets.

        Args:
            a, b: The ends of the segment. If they are equal, it is a point.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            An array of the walls' indices, in exact order from `a`.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1), (8, -1, 8, 1)])
            >>> walls.query((9, 0), (0, 0)).tolist()
            [1, 0]
        """
        return as_indices(walls_along(self._scene, a, b, mask))

    def query_box(self, lo: Point, hi: Point, *, mask: int | None = None) -> Array:
        """List every wall that meets a box, including those that only touch its boundary.

        Args:
            lo, hi: The box's lowest and highest corners.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A sorted array of the walls' indices.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.query_box((0, 0), (4, 4)).tolist()
            [0]
        """
        return np.unique(as_indices(walls_in_box(self._scene, lo, hi, mask)))

    def within(self, p: Point, distance: float, *, mask: int | None = None) -> batch.Nearest:
        """List every wall within some distance of a point, nearest first.

        Args:
            p: The point.
            distance: The greatest distance that counts. It may be infinite.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `batch.Nearest` of arrays. Each row is what `nearest` would give for that wall alone.
            Use `len` to ask whether there are any.

        Example:
            >>> from segfast import SegmentIndex
            >>> corner = SegmentIndex([(0, 0, 9, 0), (0, 0, 0, 9), (9, 0, 9, 9)])
            >>> found = corner.within((1, 2), 2)
            >>> found.index.tolist(), found.distance.tolist()
            ([1, 0], [1.0, 2.0])

        Notes:
            The limit and the order are decided on the exact distances. So two rows with the same
            rounded `distance` need not be in the order of their indices.
        """
        return batch.Nearest(*near_columns(*walls_near(self._scene, p, distance, mask), 1))

    @guarded
    def pairs(
        self,
        other: Walls | None = None,
        *,
        joints: bool = True,
        max_pairs: int = MAX_PAIRS,
        workers: int = 1,
    ) -> Pairs:
        """List every two walls that meet, whatever their layers.

        Args:
            other: An index, or any walls that make one, to test these walls against. By default
                they are tested against each other.
            joints: If false, leave out pairs that share only an end of both walls.
            max_pairs: More pairs than this is a `ValueError`.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `Pairs`, with the `kind` and `point` that `intersection` gives for each pair.

        Example:
            >>> from segfast import SegmentIndex
            >>> found = SegmentIndex([(0, 0, 4, 4), (0, 4, 4, 0)]).pairs()
            >>> found.first.tolist(), found.second.tolist(), found.point.tolist()
            ([0], [1], [[2.0, 2.0]])
        """
        if other is not None and not isinstance(other, SegmentIndex):
            other = SegmentIndex(as_segments(other, "other"))
        scene, others = (None, self._segments) if other is None else (other._scene, other._segments)
        first, second = pairing.meeting(
            self._scene, scene, joints=joints, limit=max_pairs, workers=workers
        )
        return pairing.described(first, second, self._segments, others, workers)

    def visibility(
        self,
        origin: Point,
        reach: float,
        *,
        cone: tuple[float, float] | None = None,
        sides: int | None = None,
        facing: Point | None = None,
        mask: int | None = None,
    ) -> Array:
        """Find the polygon that can be seen from a point, such as the light of a lamp.

        Args:
            origin: Where the light is.
            reach: How far it shines, positive and finite. The light is clipped to a square that
                extends this far to each side of the origin.
            cone: `(heading, full_angle)` clips the light to a cone as well. Both are in radians,
                and the heading is counter-clockwise from +x. A full angle of 2 pi lights all round.
            sides: Replace the square by a regular polygon of radius `reach`, with a corner towards
                +x. It may have from 3 to 65,536 sides.
            facing: For a light on a wall, a direction into the side to light. The walls through the
                origin divide the plane into sectors, and only the one that holds this direction is
                lit. Without `facing`, those walls cast no shadow.
            mask: The layers that cast shadows. None, the default, is all of them.

        Returns:
            A counter-clockwise polygon with no needless vertex, as a (k, 2) array. The origin is
            the first vertex of a cone or a sector.

        Raises:
            ValueError: The cone's full angle is not positive, or is above 2 pi.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.visibility((4, 0), 1, facing=(-1, 0)).tolist()
            [[4.0, 0.0], [4.0, 1.0], [3.0, 1.0], [3.0, -1.0], [4.0, -1.0]]

        Notes:
            With `facing`, a wall within rounding of the origin counts as passing through it. That
            means within 2**-44 of the wall's largest coordinate, and at most `reach` / 1024.

            - An origin that near to a corner is in the corner.
            - A partition that ends that near to the light's wall is joined to it, so no sliver of
              light passes between them.
            - Facing exactly along a wall lights the sector counter-clockwise from it.
            - In the open, or at a wall's loose end, there are no sides and the light goes all
              round.
            - A wide cone can meet the sector in two parts, which are joined at the origin. If the
              cone misses the sector, the result is the origin three times.

            The vertices are the true ones, correctly rounded. Where light or shadow is thinner than
            that rounding, the outline can touch itself or have no area, but it has at least three
            rows. The corners that `reach` and `sides` give are rounded first, to the same bits on
            every platform. Only a cone's two edges come from the platform's trigonometry.

            The time follows the walls in view and those that share their cells of the index. With
            everything in view, it is nearly linear in the number of walls.
        """
        return lighting.lit(self._scene, origin, reach, cone, sides, facing, mask)
