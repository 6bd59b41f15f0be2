"""The geometry functions over NumPy arrays, and the records of arrays that batches return.

Each function takes the arguments of the single call of the same name, and gives the same bits for
each row. The rules below also hold for the `_many` methods of the indexes, regions and navigators.

Points have the shape (..., 2) or (..., 3) and broadcast as in NumPy. So do numbers such as `tol`,
`radius` and `max_t`. `first`, `second`, `kind` and `through` are one value for all the rows.

Results are always arrays. If every argument is a single point or number, they have no axis for
rows. Codes and signs are int8, and None becomes NaN. A tuple, such as a point, becomes the last
axis.

- `workers` is the number of threads, or -1 for all cores. If the system will start no more threads,
  fewer do the work. The GIL is released.
- `out` is an array of the result's shape and type, which is filled and returned. A function that
  returns a record does not take it.

A record of arrays has a `len()`, and takes any index that NumPy would take for a plain field such
as `t`: a mask, a slice, an array of integers, or a tuple for several axes. The result is a record
of the same type. An integer gives a single row, which has no length. `Pairs`, `level.Split` and
`mesh.Stitched` work in the same way. Calling `bool()` on such a record raises an error. So does
iterating over it, so that `segments, source = level.split(walls)` is an error instead of the first
two rows. A report takes the same indexes, but is an ordinary sequence of findings. All of these
have `as_columns`.

A row whose values would make the single call raise `ValueError` gives `INVALID` (-128), False, NaN
or an index of -1, and leaves the other rows alone. The call warns once, as NumPy does for an
invalid value, and obeys `np.errstate`. Valid input never warns. A bad argument that all the rows
share, such as `max_t=-1` or one zero direction for many origins, raises the `ValueError`.

Inputs are never changed. If another thread changes some rows during a call, only the answers for
those rows are in doubt. float64 and float32 are read in place whatever their strides, and other
types are converted a block at a time. That is why these functions are not `np.ufunc` objects,
which would copy a whole array to convert it.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final

import segfast
from segfast._calls.arrays import ArrayRecord
from segfast._calls.batch.driver import Operation
from segfast._calls.batch.loops import OPERATIONS
from segfast._core.publishing import published
from segfast._input.arrays import Array, ArrayLike, as_flag, as_numbers, np
from segfast._input.points import is_zero
from segfast._planar.locate.locator import LOCATE_IN_POLYGON, polygon_locator

if TYPE_CHECKING:
    from segfast._input.hints import Points

INVALID: Final = -128


# Each record of arrays takes its fields from the single call's record. The annotations are for
# type checkers, which cannot derive one class's from another's.


@published
class Intersection(ArrayRecord):
    """`segfast.Intersection` as arrays, from `batch.intersection`.

    What would be None is NaN.

    Attributes:
        kind: `Contact` codes, as int8.
        point: Points.
        end: Points.
        t: Floats.
        u: Floats.
    """

    __slots__ = __match_args__ = segfast.Intersection.__match_args__
    kind: Array
    point: Array
    end: Array
    t: Array
    u: Array

    @property
    def hit(self) -> Array:
        """Booleans that say in which rows the shapes meet."""
        return np.asarray(self.kind > 0)


@published
class Closest(ArrayRecord):
    """`segfast.Closest` as arrays, from `batch.closest_point`.

    Attributes:
        point: Points.
        t: Floats.
        distance: Floats.
    """

    __slots__ = __match_args__ = segfast.Closest.__match_args__
    point: Array
    t: Array
    distance: Array


@published
class Approach(ArrayRecord):
    """`segfast.Approach` as arrays, from `batch.closest_approach`.

    Attributes:
        point_a: Points.
        point_b: Points.
        t: Floats.
        u: Floats.
        distance: Floats.
    """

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
        """Booleans that say which rows found something."""
        return np.asarray(~np.isnan(self.point[..., 0]))


@published
class PlaneHit(_Found):
    """`segfast.PlaneHit` as arrays, from `batch.raycast_plane`.

    The floats of a miss are NaN.

    Attributes:
        t: Floats.
        point: Points.
    """

    __slots__ = __match_args__ = segfast.PlaneHit.__match_args__
    t: Array


@published
class Hit(_Found):
    """`segfast.Hit` as arrays, from `raycast_many` or `sweep_many`.

    The floats of a miss are NaN.

    Attributes:
        index: Integers, -1 for a miss.
        t: Floats.
        u: Floats.
        point: Points.
        normal: Vectors.
    """

    __slots__ = __match_args__ = segfast.Hit.__match_args__
    index: Array
    t: Array
    u: Array
    normal: Array


@published
class Nearest(_Found):
    """`segfast.Nearest` as arrays, from `nearest_many` or `within`.

    The floats of a miss are NaN.

    Attributes:
        index: Integers, -1 for a miss.
        point: Points.
        t: Floats.
        distance: Floats.
    """

    __slots__ = __match_args__ = segfast.Nearest.__match_args__
    index: Array
    t: Array
    distance: Array


@published
class Move(ArrayRecord):
    """`segfast.Move` as arrays, from `slide_many` or `bounce_many`.

    Attributes:
        position: Points.
        motion: Vectors.
        index: Integers, -1 for a body that touched nothing.
        normal: Vectors, NaN for such a body.
    """

    __slots__ = __match_args__ = segfast.Move.__match_args__
    position: Array
    motion: Array
    index: Array
    normal: Array

    @property
    def hit(self) -> Array:
        """Booleans that say which bodies touched something."""
        return np.asarray(self.index >= 0)


@published
class Step(_Found):
    """`segfast.Step` as arrays, from `Field.step_many`.

    Attributes:
        point: Points, NaN for a body with no way to the goal.
        distance: Floats, infinite for such a body.
    """

    __slots__ = __match_args__ = segfast.Step.__match_args__
    distance: Array


@published
class TriangleHit(_Found):
    """`segfast.TriangleHit` as arrays, from `batch.raycast_triangle`.

    The floats of a miss are NaN.

    Attributes:
        t: Floats.
        u: Floats.
        v: Floats.
        point: Points.
    """

    __slots__ = __match_args__ = segfast.TriangleHit.__match_args__
    t: Array
    u: Array
    v: Array


@published
class MeshHit(_Found):
    """`segfast.MeshHit` as arrays, from `MeshIndex.raycast_many` or `MeshIndex.sweep_many`.

    The floats of a miss are NaN.

    Attributes:
        index: Integers, -1 for a miss.
        t: Floats.
        u: Floats.
        v: Floats.
        point: Points.
        normal: Vectors.
    """

    __slots__ = __match_args__ = segfast.MeshHit.__match_args__
    index: Array
    t: Array
    u: Array
    v: Array
    normal: Array


@published
class MeshNearest(_Found):
    """`segfast.MeshNearest` as arrays, from `MeshIndex.nearest_many` or `MeshIndex.within`.

    The floats of a miss are NaN.

    Attributes:
        index: Integers, -1 for a miss.
        point: Points.
        u: Floats.
        v: Floats.
        distance: Floats.
    """

    __slots__ = __match_args__ = segfast.MeshNearest.__match_args__
    index: Array
    u: Array
    v: Array
    distance: Array


@published
class BoxHit(_Found):
    """`segfast.BoxHit` as arrays, from `BoxIndex.raycast_many`.

    The floats of a miss are NaN.

    Attributes:
        index: Integers, -1 for a miss.
        t: Floats.
        t_exit: Floats.
        point: Points.
        normal: Vectors.
    """

    __slots__ = __match_args__ = segfast.BoxHit.__match_args__
    index: Array
    t: Array
    t_exit: Array
    normal: Array


@published
class BoxNearest(_Found):
    """`segfast.BoxNearest` as arrays, from `BoxIndex.nearest_many` or `BoxIndex.within`.

    The floats of a miss are NaN.

    Attributes:
        index: Integers, -1 for a miss.
        point: Points.
        distance: Floats.
    """

    __slots__ = __match_args__ = segfast.BoxNearest.__match_args__
    index: Array
    distance: Array


def _cast(name: str, through: bool) -> Operation:
    return OPERATIONS[f"{name} through" if as_flag(through, "through") else name]


def _are_segments(first: object, second: object) -> bool:
    return type(first) is type(second) is str and first == second == "segment"


def orient(a: Points, b: Points, c: Points, *, out: Array | None = None, workers: int = 1) -> Array:
    """Tell which way each three 2D points turn.

    Args:
        a, b, c: As for `segfast.orient`, for each row.
        out, workers: An array to fill, and the number of threads.

    Returns:
        1, -1 or 0, as int8.

    Example:
        >>> from segfast import batch
        >>> batch.orient((0, 0), (4, 0), [(1, 1), (2, 0), (3, -1)]).tolist()
        [1, 0, -1]
    """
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
    """Tell where each point lies in relation to its segment.

    Args:
        p, a, b, tol: As for `segfast.classify_point`, for each row.
        out, workers: An array to fill, and the number of threads.

    Returns:
        `Location` codes as int8, positive on the segment.

    Example:
        >>> from segfast import batch
        >>> batch.classify_point([(0, 0), (2, 0), (5, 0)], (0, 0), (4, 0)).tolist()
        [1, 2, -2]
    """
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
    """Tell whether each point is on its segment.

    Args:
        p, a, b, tol: As for `segfast.on_segment`, for each row.
        out, workers: An array to fill, and the number of threads.

    Returns:
        Booleans.

    Example:
        >>> from segfast import batch
        >>> batch.on_segment((2, 1), (0, 0), (4, 0), tol=[0.5, 1]).tolist()
        [False, True]
    """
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
    """Compute the three cross products for each pair of 2D lines.

    Args:
        a, b, c, d: As for `segfast.factors`, for each row.
        out, workers: An array to fill, and the number of threads.

    Returns:
        The three factors on a last axis.

    Example:
        >>> from segfast import batch
        >>> batch.factors((0, 0), (4, 0), [(1, -1), (3, -1)], (1, 1)).tolist()
        [[2.0, 4.0, 8.0], [4.0, 4.0, 8.0]]
    """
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
    """Tell whether each pair of 2D shapes shares a point.

    Args:
        a, b, c, d: As for `segfast.intersects`, for each row.
        first, second: The kind of each shape, for all the rows.
        out, workers: An array to fill, and the number of threads.

    Returns:
        Booleans.

    Example:
        >>> from segfast import batch
        >>> batch.intersects((0, 0), [(4, 0), (1, 0)], (2, -1), (2, 1)).tolist()
        [True, False]
    """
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
    """Find the point where each pair of 2D shapes meets.

    Args:
        a, b, c, d: As for `segfast.intersection_point`, for each row.
        first, second: The kind of each shape, for all the rows.
        out, workers: An array to fill, and the number of threads.

    Returns:
        Points, NaN where the shapes do not meet.

    Example:
        >>> from segfast import batch
        >>> batch.intersection_point((0, 0), [(4, 0), (1, 0)], (2, -1), (2, 1)).tolist()
        [[2.0, 0.0], [nan, nan]]
    """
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
    """Find whether, where and how each pair of 2D shapes meets.

    Args:
        a, b, c, d: As for `segfast.intersection`, for each row.
        first, second: The kind of each shape, for all the rows.
        workers: The number of threads.

    Returns:
        A `batch.Intersection`.

    Example:
        >>> from segfast import batch
        >>> batch.intersection((0, 0), [(4, 0), (2, 0)], (2, -1), (2, 1)).t.tolist()
        [0.5, 1.0]
    """
    return Intersection(*OPERATIONS["intersection"].run((a, b, first, c, d, second), workers))


def closest_point(
    p: Points, a: Points, b: Points, *, kind: str = "segment", workers: int = 1
) -> Closest:
    """Find the point of each shape that is nearest to its given point.

    Args:
        p, a, b: As for `segfast.closest_point`, for each row.
        kind: The kind of shape, for all the rows.
        workers: The number of threads.

    Returns:
        A `batch.Closest`.

    Example:
        >>> from segfast import batch
        >>> batch.closest_point([(1, 2), (7, 4)], (0, 0), (4, 0)).distance.tolist()
        [2.0, 5.0]
    """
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
    """Find where each pair of shapes comes closest.

    Args:
        a, b, c, d: As for `segfast.closest_approach`, for each row.
        first, second: The kind of each shape, for all the rows.
        workers: The number of threads.

    Returns:
        A `batch.Approach`.

    Example:
        >>> from segfast import batch
        >>> batch.closest_approach((0, 0), (4, 0), [(1, 2), (1, -2)], (1, 5)).distance.tolist()
        [2.0, 0.0]
    """
    return Approach(*OPERATIONS["closest_approach"].run((a, b, first, c, d, second), workers))


def point_in_polygon(
    p: Points, polygon: object, *, out: Array | None = None, workers: int = 1
) -> Array:
    """Tell where each 2D point lies in relation to one polygon.

    Args:
        p: As for `segfast.point_in_polygon`, for each row.
        polygon: One polygon for all the points.
        out, workers: An array to fill, and the number of threads.

    Returns:
        `Containment` codes, as int8.

    Example:
        >>> from segfast import batch
        >>> batch.point_in_polygon([(1, 1), (2, 2), (3, 3)], [(0, 0), (4, 0), (0, 4)]).tolist()
        [2, 1, 0]

    Notes:
        If there are many points, the polygon is indexed first. The number of its edges then hardly
        matters, unless many of them cross. A fault in the polygon raises an error that names the
        ring and the row.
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
    """Find where each ray enters and leaves its box.

    Args:
        origin, direction, lo, hi, max_t: As for `segfast.raycast_box`, for each row.
        through: One value for all the rows.
        out, workers: An array to fill, and the number of threads.

    Returns:
        `(t_enter, t_exit)` on a last axis, NaN for a miss.

    Example:
        >>> from segfast import batch
        >>> batch.raycast_box((0, 0), [(1, 0), (0, 1)], (3, -1), (5, 1)).tolist()
        [[3.0, 5.0], [nan, nan]]
    """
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
    """Find where each ray enters and leaves its sphere or circle.

    Args:
        origin, direction, center, radius, max_t: As for `segfast.raycast_sphere`, for each row.
        through: One value for all the rows.
        out, workers: An array to fill, and the number of threads.

    Returns:
        `(t_enter, t_exit)` on a last axis, NaN for a miss.

    Example:
        >>> from segfast import batch
        >>> batch.raycast_sphere((0, 0), (1, 0), (5, 0), [1, 2]).tolist()
        [[4.0, 6.0], [3.0, 7.0]]
    """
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
    """Find where each 3D ray meets its plane.

    Args:
        origin, direction, point, normal, max_t: As for `segfast.raycast_plane`, for each row.
        through: One value for all the rows.
        workers: The number of threads.

    Returns:
        A `batch.PlaneHit`.

    Example:
        >>> from segfast import batch
        >>> batch.raycast_plane((0, 0, 4), [(1, 0, -2), (1, 0, 0)], (0, 0, 0), (0, 0, 1)).t.tolist()
        [2.0, nan]
    """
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
    """Find where each 3D ray meets its triangle.

    Args:
        origin, direction, a, b, c, max_t: As for `segfast.raycast_triangle`, for each row.
        through: One value for all the rows.
        workers: The number of threads.

    Returns:
        A `batch.TriangleHit`.

    Example:
        >>> from segfast import batch
        >>> corners = (0, 0, 0), (4, 0, 0), (0, 4, 0)
        >>> batch.raycast_triangle([(1, 2, 6), (3, 3, 6)], (0, 0, -2), *corners).t.tolist()
        [3.0, nan]
    """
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
    """Find where each ray enters and leaves its capsule.

    Args:
        origin, direction, a, b, radius, max_t: As for `segfast.raycast_capsule`, for each row.
        through: One value for all the rows.
        out, workers: An array to fill, and the number of threads.

    Returns:
        `(t_enter, t_exit)` on a last axis, NaN for a miss.

    Example:
        >>> from segfast import batch
        >>> batch.raycast_capsule((0, 0), (1, 0), (4, 0), (6, 0), [1, 2]).tolist()
        [[3.0, 7.0], [2.0, 8.0]]
    """
    rows = origin, direction, a, b, radius, max_t
    return _cast("raycast_capsule", through).run(rows, workers, out)[0]


# The public names are those that this module shares with `segfast`. Type checkers cannot follow
# that, and find the definitions by themselves.
if not TYPE_CHECKING:
    __all__ = ["INVALID", *(name for name in segfast.__all__ if name in globals())]
