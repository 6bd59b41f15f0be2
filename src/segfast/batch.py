"""The geometry functions over arrays of points, with the same bits as the single calls.

Points have shape (..., 2) or (..., 3) and broadcast as in NumPy, as do `tol`, `radius` and `max_t`.
`workers` is the number of threads, or -1 for all cores. Codes are int8 and None becomes NaN.

A row that a single call would reject for its values gives INVALID, False or NaN, and is reported
once as NumPy reports an invalid value: see `np.errstate`. A bad argument that all the rows share is
a ValueError.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final

import segfast
from segfast._calls.arrays import ArrayRecord
from segfast._calls.batch.driver import Operation
from segfast._calls.batch.loops import OPERATIONS
from segfast._input.arrays import Array, ArrayLike, as_flag, as_numbers, np
from segfast._input.points import is_zero
from segfast._planar.locate.locator import LOCATE_IN_POLYGON, polygon_locator

if TYPE_CHECKING:
    from segfast._input.hints import Points

INVALID: Final = -128


# Each record of arrays takes its fields from the single call's record. The annotations are for
# type checkers, which cannot derive one class's from another's.


class Intersection(ArrayRecord):
    """`segfast.Intersection` as arrays; `kind` holds Contact codes."""

    __slots__ = __match_args__ = segfast.Intersection.__match_args__
    kind: Array
    point: Array
    end: Array
    t: Array
    u: Array

    @property
    def hit(self) -> Array:
        """Which rows have contact."""
        return np.asarray(self.kind > 0)


class Closest(ArrayRecord):
    """`segfast.Closest` as arrays."""

    __slots__ = __match_args__ = segfast.Closest.__match_args__
    point: Array
    t: Array
    distance: Array


class Approach(ArrayRecord):
    """`segfast.Approach` as arrays."""

    __slots__ = __match_args__ = segfast.Approach.__match_args__
    point_a: Array
    point_b: Array
    t: Array
    u: Array
    distance: Array


class _Found(ArrayRecord):
    __slots__ = ()
    point: Array

    @property
    def hit(self) -> Array:
        """Which rows found something."""
        return np.asarray(~np.isnan(self.point[..., 0]))


class PlaneHit(_Found):
    """`segfast.PlaneHit` as arrays."""

    __slots__ = __match_args__ = segfast.PlaneHit.__match_args__
    t: Array


class Hit(_Found):
    """`segfast.Hit` as arrays; a miss has index -1."""

    __slots__ = __match_args__ = segfast.Hit.__match_args__
    index: Array
    t: Array
    u: Array
    normal: Array


class Nearest(_Found):
    """`segfast.Nearest` as arrays; a miss has index -1."""

    __slots__ = __match_args__ = segfast.Nearest.__match_args__
    index: Array
    t: Array
    distance: Array


class Move(ArrayRecord):
    """`segfast.Move` as arrays; a body that touched no wall has index -1 and a NaN normal."""

    __slots__ = __match_args__ = segfast.Move.__match_args__
    position: Array
    motion: Array
    index: Array
    normal: Array

    @property
    def hit(self) -> Array:
        """Which rows touched a wall."""
        return np.asarray(self.index >= 0)


class Step(_Found):
    """`segfast.Step` as arrays; a body with no path has a NaN point and an infinite distance."""

    __slots__ = __match_args__ = segfast.Step.__match_args__
    distance: Array


class TriangleHit(_Found):
    """`segfast.TriangleHit` as arrays."""

    __slots__ = __match_args__ = segfast.TriangleHit.__match_args__
    t: Array
    u: Array
    v: Array


class MeshHit(_Found):
    """`segfast.MeshHit` as arrays; a miss has index -1."""

    __slots__ = __match_args__ = segfast.MeshHit.__match_args__
    index: Array
    t: Array
    u: Array
    v: Array
    normal: Array


class MeshNearest(_Found):
    """`segfast.MeshNearest` as arrays; a miss has index -1."""

    __slots__ = __match_args__ = segfast.MeshNearest.__match_args__
    index: Array
    u: Array
    v: Array
    distance: Array


class BoxHit(_Found):
    """`segfast.BoxHit` as arrays; a miss has index -1."""

    __slots__ = __match_args__ = segfast.BoxHit.__match_args__
    index: Array
    t: Array
    t_exit: Array
    normal: Array


class BoxNearest(_Found):
    """`segfast.BoxNearest` as arrays; a miss has index -1."""

    __slots__ = __match_args__ = segfast.BoxNearest.__match_args__
    index: Array
    distance: Array


def _cast(name: str, through: bool) -> Operation:
    return OPERATIONS[f"{name} through" if as_flag(through, "through") else name]


def _are_segments(first: object, second: object) -> bool:
    return type(first) is type(second) is str and first == second == "segment"


def orient(a: Points, b: Points, c: Points, *, out: Array | None = None, workers: int = 1) -> Array:
    """`segfast.orient` for each row: 1, -1 or 0, exactly."""
    return OPERATIONS["orient"].run((a, b, c), workers, out)[0]


def classify_point(
    p: Points,
    a: Points,
    b: Points,
    *,
    tol: ArrayLike = 0.0,
    out: Array | None = None,
    workers: int = 1,
) -> Array:
    """`segfast.classify_point` for each row: exact Location codes, positive on the segment."""
    if is_zero(tol):
        return OPERATIONS["classify_point"].run((p, a, b), workers, out)[0]
    return OPERATIONS["classify_point with tol"].run((p, a, b, tol), workers, out)[0]


def on_segment(
    p: Points,
    a: Points,
    b: Points,
    *,
    tol: ArrayLike = 0.0,
    out: Array | None = None,
    workers: int = 1,
) -> Array:
    """`segfast.on_segment` for each row: exact booleans."""
    if is_zero(tol):
        return OPERATIONS["on_segment"].run((p, a, b), workers, out)[0]
    return OPERATIONS["on_segment with tol"].run((p, a, b, tol), workers, out)[0]


def factors(
    a: Points,
    b: Points,
    c: Points,
    d: Points,
    *,
    out: Array | None = None,
    workers: int = 1,
) -> Array:
    """`segfast.factors` for each row, correctly rounded, with shape (..., 3)."""
    return OPERATIONS["factors"].run((a, b, c, d), workers, out)[0]


def intersects(
    a: Points,
    b: Points,
    c: Points,
    d: Points,
    *,
    first: str = "segment",
    second: str = "segment",
    out: Array | None = None,
    workers: int = 1,
) -> Array:
    """`segfast.intersects` for each row: exact booleans."""
    if _are_segments(first, second):
        return OPERATIONS["intersects of segments"].run((a, b, c, d), workers, out)[0]
    return OPERATIONS["intersects"].run((a, b, first, c, d, second), workers, out)[0]


def intersection_point(
    a: Points,
    b: Points,
    c: Points,
    d: Points,
    *,
    first: str = "segment",
    second: str = "segment",
    out: Array | None = None,
    workers: int = 1,
) -> Array:
    """`segfast.intersection_point` for each row, with shape (..., 2); NaN without contact."""
    if _are_segments(first, second):
        return OPERATIONS["intersection_point of segments"].run((a, b, c, d), workers, out)[0]
    return OPERATIONS["intersection_point"].run((a, b, first, c, d, second), workers, out)[0]


def intersection(
    a: Points,
    b: Points,
    c: Points,
    d: Points,
    *,
    first: str = "segment",
    second: str = "segment",
    workers: int = 1,
) -> Intersection:
    """`segfast.intersection` for each row: exact kinds, and correctly rounded numbers or NaN."""
    return Intersection(*OPERATIONS["intersection"].run((a, b, first, c, d, second), workers))


def closest_point(
    p: Points, a: Points, b: Points, *, kind: str = "segment", workers: int = 1
) -> Closest:
    """`segfast.closest_point` for each row, correctly rounded."""
    return Closest(*OPERATIONS["closest_point"].run((p, a, b, kind), workers))


def closest_approach(
    a: Points,
    b: Points,
    c: Points,
    d: Points,
    *,
    first: str = "segment",
    second: str = "segment",
    workers: int = 1,
) -> Approach:
    """`segfast.closest_approach` for each row, correctly rounded."""
    return Approach(*OPERATIONS["closest_approach"].run((a, b, first, c, d, second), workers))


def point_in_polygon(
    p: Points, polygon: object, *, out: Array | None = None, workers: int = 1
) -> Array:
    """`segfast.point_in_polygon` for each point against one polygon: exact Containment codes.

    The polygon is indexed if there are enough points to repay that. A fault in it is an error.
    """
    points = as_numbers(p, "p", of_points=True)
    locator = polygon_locator(polygon, points.size // 2)
    return LOCATE_IN_POLYGON.run((points,), workers, out, locator)[0]


def raycast_box(
    origin: Points,
    direction: Points,
    lo: Points,
    hi: Points,
    *,
    max_t: ArrayLike = inf,
    through: bool = False,
    out: Array | None = None,
    workers: int = 1,
) -> Array:
    """`segfast.raycast_box` for each row: (t_enter, t_exit) on a last axis, NaN for a miss."""
    return _cast("raycast_box", through).run((origin, direction, lo, hi, max_t), workers, out)[0]


def raycast_sphere(
    origin: Points,
    direction: Points,
    center: Points,
    radius: ArrayLike,
    *,
    max_t: ArrayLike = inf,
    through: bool = False,
    out: Array | None = None,
    workers: int = 1,
) -> Array:
    """`segfast.raycast_sphere` for each row: (t_enter, t_exit) on a last axis, NaN for a miss."""
    return _cast("raycast_sphere", through).run(
        (origin, direction, center, radius, max_t), workers, out
    )[0]


def raycast_plane(
    origin: Points,
    direction: Points,
    point: Points,
    normal: Points,
    *,
    max_t: ArrayLike = inf,
    through: bool = False,
    workers: int = 1,
) -> PlaneHit:
    """`segfast.raycast_plane` for each row, correctly rounded; NaN for a miss."""
    return PlaneHit(
        *_cast("raycast_plane", through).run((origin, direction, point, normal, max_t), workers)
    )


def raycast_triangle(
    origin: Points,
    direction: Points,
    a: Points,
    b: Points,
    c: Points,
    *,
    max_t: ArrayLike = inf,
    through: bool = False,
    workers: int = 1,
) -> TriangleHit:
    """`segfast.raycast_triangle` for each row, correctly rounded; NaN for a miss."""
    rows = origin, direction, a, b, c, max_t
    return TriangleHit(*_cast("raycast_triangle", through).run(rows, workers))


def raycast_capsule(
    origin: Points,
    direction: Points,
    a: Points,
    b: Points,
    radius: ArrayLike,
    *,
    max_t: ArrayLike = inf,
    through: bool = False,
    out: Array | None = None,
    workers: int = 1,
) -> Array:
    """`segfast.raycast_capsule` for each row: (t_enter, t_exit) on a last axis, NaN for a miss."""
    rows = origin, direction, a, b, radius, max_t
    return _cast("raycast_capsule", through).run(rows, workers, out)[0]


# The public names are those that this module shares with `segfast`. Type checkers cannot follow
# that, and find the definitions by themselves.
if not TYPE_CHECKING:
    __all__ = ["INVALID", *(name for name in segfast.__all__ if name in globals())]
