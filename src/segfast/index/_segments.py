"""SegmentIndex: one query against all the walls of a 2D level.

A pickle's fields in format 1 are the segments, layers and source, as little-endian float64, uint32
and int64 bytes with None for no source, and the checksum of those three.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any

from segfast import batch
from segfast._core.machine import guarded
from segfast._grid.build import build_grids
from segfast._grid.scene import Scene
from segfast._input.arrays import ALL_BITS, Array, ArrayLike, as_flag, as_indices, np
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
from segfast.index._base import SLOTS, Index, near_columns

if TYPE_CHECKING:
    from segfast._input.hints import Pair, Point, Points, Shapes, Walls


class SegmentIndex(Raycasts, SightLines, NearestWalls, Sweeps, Moves, Index):
    """An immutable set of 2D segments, safe to share between threads.

    `segments` is an (n, 2, 2) or (n, 4) array, which is copied. `layers` holds 32 bits for each
    segment, or for all (default 1); a query sees the segments that share a bit with its `mask`.
    Every answer is the one that the single calls would give, and ties go to the lowest index.
    NaN or infinity is a ValueError, except in a row of a `_many` query, which is as in `batch`.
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
        """An index of the segments of some polylines; `closed` and `layers` may differ for each.

        `closed` joins the last point to the first, unless they are equal or the only two.
        """
        segments, source, count = split_polylines(lines, closed)
        bits = as_layers(layers, count, "polyline")[source]
        return cls.__new__(cls)._assemble((segments, source), bits, build_grids(segments))

    @property
    def _segments(self) -> Array:
        return self._input_arrays[0]

    @property
    def segments(self) -> Array:
        """The read-only (n, 2, 2) array."""
        return self._segments.view()

    @property
    def source(self) -> Array | Any:  # Any for None: the caller knows how the index was made
        """Each segment's polyline, or None if the index was not made from polylines."""
        return self._input_arrays[1].view() if len(self._input_arrays) > 1 else None

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON MultiLineString, with a line for each segment."""
        return {"type": "MultiLineString", "coordinates": self._segments.tolist()}

    def __repr__(self) -> str:
        return f"<SegmentIndex of {len(self)} segments>"

    def _name_in_messages(self) -> str:
        return "SegmentIndex"

    def _new_scene(self) -> Scene:
        return Scene(self._search_structure, self._layers)

    @property
    @guarded
    def bounds(self) -> tuple[Pair, Pair] | None:
        """((min x, min y), (max x, max y)), or None if there are no segments."""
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
        mask: ArrayLike = ALL_BITS,
        through: bool = False,
        workers: int = 1,
    ) -> batch.Hit:
        """`raycast` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        rays = origin, direction, max_t, mask, *(() if min_t is None else (min_t,))
        cast = RAYCAST[min_t is not None, as_flag(through, "through")]
        return batch.Hit(*cast.run(rays, workers, None, self._scene))

    def line_of_sight_many(
        self,
        a: Points,
        b: Points,
        *,
        radius: ArrayLike = 0.0,
        mask: ArrayLike = ALL_BITS,
        out: Array | None = None,
        workers: int = 1,
    ) -> Array:
        """`line_of_sight` for each row, as in `batch`."""
        if is_zero(radius):
            return SIGHT.run((a, b, mask), workers, out, self._scene)[0]
        return PASSAGE.run((a, b, mask, radius), workers, out, self._scene)[0]

    def nearest_many(
        self,
        p: Points,
        *,
        max_distance: ArrayLike = inf,
        mask: ArrayLike = ALL_BITS,
        workers: int = 1,
    ) -> batch.Nearest:
        """`nearest` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        found = NEAREST.run((p, max_distance, mask), workers, None, self._scene)
        return batch.Nearest(*found)

    def sweep_many(
        self,
        center: Points,
        motion: Points,
        radius: ArrayLike,
        *,
        mask: ArrayLike = ALL_BITS,
        workers: int = 1,
    ) -> batch.Hit:
        """`sweep` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        steps = center, motion, radius, mask
        return batch.Hit(*SWEEP.run(steps, workers, None, self._scene))

    def slide_many(
        self,
        center: Points,
        motion: Points,
        radius: ArrayLike,
        *,
        mask: ArrayLike = ALL_BITS,
        workers: int = 1,
    ) -> batch.Move:
        """`slide` for each row, as in `batch`. The bodies do not meet each other."""
        steps = center, motion, radius, mask
        return batch.Move(*SLIDE.run(steps, workers, None, self._scene))

    def bounce_many(
        self,
        center: Points,
        motion: Points,
        radius: ArrayLike = 0.0,
        *,
        max_bounces: int = 8,
        mask: ArrayLike = ALL_BITS,
        workers: int = 1,
    ) -> batch.Move:
        """`bounce` for each row, as in `batch`. `max_bounces` is one number for all."""
        steps = center, motion, radius, mask, checked_bounces(max_bounces)
        return batch.Move(*BOUNCE.run(steps, workers, None, self._scene))

    def query(self, a: Point, b: Point, *, mask: int = ALL_BITS) -> Array:
        """The indices of all segments that the segment ab meets, in exact order from a."""
        return as_indices(walls_along(self._scene, a, b, mask))

    def query_box(self, lo: Point, hi: Point, *, mask: int = ALL_BITS) -> Array:
        """The sorted indices of all segments that meet a closed box. Exact."""
        return np.unique(as_indices(walls_in_box(self._scene, lo, hi, mask)))

    def within(self, p: Point, distance: float, *, mask: int = ALL_BITS) -> batch.Nearest:
        """All segments at most `distance` from p, nearest first, each as `nearest` would give it.

        >>> from segfast import SegmentIndex
        >>> corner = SegmentIndex([(0, 0, 9, 0), (0, 0, 0, 9), (9, 0, 9, 9)])
        >>> found = corner.within((1, 2), 2)
        >>> found.index.tolist(), found.distance.tolist()
        ([1, 0], [1.0, 2.0])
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
        """All pairs of segments that meet, on any layer: with `other`'s, or first < second.

        `other` is an index, or any walls that make one. `joints=False` leaves out pairs that share
        only an end of both. More than `max_pairs` is a ValueError.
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
        mask: int = ALL_BITS,
    ) -> Array:
        """What is seen from `origin`: a counter-clockwise (k, 2) polygon, correctly rounded.

        It is clipped to the square of half-side `reach`, or with `sides` (3 to 65,536) to the
        regular polygon of that radius with a corner towards +x. `cone=(heading, full angle)`, in
        radians, clips it too. A full angle above 2 pi is a ValueError.

        Segments through the origin cast no shadow. But with the direction `facing`, only the
        sector between them that holds it is lit; along a segment, that is the one on its left.
        A segment within rounding of the origin then counts as through it, so a torch at a ray's
        hit is `visibility(hit.point, reach, facing=hit.normal)`.

        The origin is the first vertex of a cone or a sector, and joins the two parts that they may
        share. A polygon with no area, or too thin to round, is padded to three vertices.
        """
        return lighting.lit(self._scene, origin, reach, cone, sides, facing, mask)
