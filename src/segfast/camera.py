"""Place a camera so that a sphere or a set of points just fills its frame.

Angles are in radians, `fov` is the full vertical angle and `aspect` is width over height.

Results are accurate but, unlike the rest of segfast, not exact. The work on every point is
one search in floats, for the outermost point in some direction. The few points that it finds
go through `decimal`, whose range is so wide that nothing overflows or underflows on the way
to a result. A result that no float holds is a `ValueError`.
"""

from __future__ import annotations

import decimal
import math
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain
from operator import mul
from typing import Any, NamedTuple

from segfast._input.lists import is_array
from segfast._input.points import as_number, as_point, as_point_list
from segfast._scalar.records import Record

__all__ = ["Shot", "View", "fit_orthographic", "fit_points", "fit_sphere"]

_Vector = Sequence[Decimal]

# Two products of doubles are equal or differ within 32 digits. So with 60, a cross product is
# zero only for parallel vectors, and otherwise keeps more digits than a double has. The other
# fields are given because they would come from the host application's defaults.
_ARITHMETIC = decimal.Context(
    prec=60,
    rounding=decimal.ROUND_HALF_EVEN,
    Emin=-999_999,
    Emax=999_999,
    traps=[decimal.InvalidOperation, decimal.DivisionByZero],
)

# A search rounds a weight, an offset, a product and two sums, each by up to 2**-53, and the
# magnitudes of its three terms add up to at most √3 lengths: under 2**-49 of the offset.
_SEARCH_ERROR = Decimal.from_float(2.0**-49)


class Shot(Record):
    """A perspective camera's `position`, and the least and greatest depth of the points.

    `near` and `far` are measured from `position` along the view direction, in world units.
    """

    __slots__ = __match_args__ = ("position", "near", "far")
    position: tuple[float, ...]
    near: float
    far: float


class View(Record):
    """An orthographic frame: its `center`, and its full `width` and `height` in world units."""

    __slots__ = __match_args__ = ("center", "width", "height")
    center: tuple[float, ...]
    width: float
    height: float


def fit_sphere(
    center: Any, radius: float, direction: Any, fov: float, *, aspect: float = 1.0
) -> tuple[float, ...]:
    """Return the position from which a sphere just fits the frame, looking along `direction`.

    It lies radius / sin(half the narrower angle) behind `center`, so a radius of 0 gives
    `center`. Non-finite input, a negative radius, a zero direction, a `fov` outside (0, π)
    and an `aspect` that is not positive are a `ValueError`.

    >>> fit_sphere((0, 0, 1), 3, (0, 1, 0), math.radians(90))
    (0.0, -4.242640687119286, 1.0)
    """
    with decimal.localcontext(_ARITHMETIC):
        middle = _read_vector(center, "center")
        size = Decimal(as_number(radius, "radius"))
        if size < 0:
            raise ValueError(f"radius must not be negative, got {radius!r}")
        forward = _unit(_read_direction(direction, "direction"))
        slope = _read_slope(fov) * min(Decimal(1), _read_aspect(aspect))
        distance = size * (1 + slope * slope).sqrt() / slope
        return _rounded(_moved(middle, forward, -distance), "radius, fov and aspect")


def fit_points(
    points: Iterable[Any],
    direction: Any,
    fov: float,
    *,
    up: Any = (0, 0, 1),
    aspect: float = 1.0,
    margin: float = 0.0,
) -> Shot:
    """Return the closest perspective camera that looks along `direction` and sees all `points`.

    `points` is an iterable of 3D points or an (n, 3) array. In the picture they span
    1 − `margin` of the width or of the height, and opposite borders are equally wide. If
    `direction` is parallel to `up`, up becomes +y (+z if `up` is along y).

    A single point, or one from which all the others are in view, is itself the position, and
    `near` is 0. No points, or a `margin` outside [0, 1), is a `ValueError`, as is whatever
    `fit_sphere` refuses.

    >>> fit_points([(-2, 0, 0), (2, 0, 0), (0, 3, 0)], (0, 1, 0), 2 * math.atan(0.25))
    Shot(position=(0.0, -8.0, 0.0), near=8.0, far=11.0)
    """
    with decimal.localcontext(_ARITHMETIC):
        axes = _axes(_read_direction(direction, "direction"), _read_direction(up, "up"))
        vertical = _read_slope(fov) * _read_fill(margin)
        horizontal = vertical * _read_aspect(aspect)
        rows = _read_points(points)
        if len(rows[0]) != 3:
            raise ValueError("points must be 3D; fit_orthographic frames 2D points")
        cloud = _Cloud(rows, axes)

        front, back = cloud.extent(2)
        (x, x_z), (y, y_z) = _closest(cloud, 0, horizontal), _closest(cloud, 1, vertical)
        z = min(x_z, y_z, front)  # `front` matters only if rounding has misled a search
        if z < x_z:
            x = _centred(cloud, 0, horizontal, z)
        if z < y_z:
            y = _centred(cloud, 1, vertical, z)
        *position, near, far = _rounded(
            [*cloud.to_world(x, y, z), front - z, back - z], "points, fov, aspect and margin"
        )
        return Shot(tuple(position), near, far)


def fit_orthographic(
    points: Iterable[Any],
    direction: Any = None,
    *,
    up: Any = (0, 0, 1),
    aspect: float = 1.0,
    margin: float = 0.0,
) -> View:
    """Return the smallest orthographic frame of the given `aspect` that holds all `points`.

    3D points need a `direction`, and `center` is halfway through them in depth too. 2D points
    take none: x runs across the frame and y up it, unless a 2D `up` turns it. A single point
    gives a frame of size 0 about itself. The rest is as in `fit_points`.

    >>> fit_orthographic([(0, 0), (8, 2)], aspect=2)
    View(center=(4.0, 1.0), width=8.0, height=4.0)
    """
    with decimal.localcontext(_ARITHMETIC):
        ratio, fill = _read_aspect(aspect), _read_fill(margin)
        rows = _read_points(points)
        dimension = len(rows[0])
        if dimension == 2:
            if direction is not None:
                raise ValueError("direction must be left out for 2D points")
            direction, up = (0, 0, -1), (*as_point(up, "up"), 0)[:3]
        elif direction is None:
            raise ValueError("direction is needed for 3D points")
        axes = _axes(_read_direction(direction, "direction"), _read_direction(up, "up"))
        cloud = _Cloud(rows, axes)

        (left, right), (bottom, top), (front, back) = map(cloud.extent, range(3))
        tall = max(top - bottom, (right - left) / ratio) / fill
        middle = cloud.to_world((left + right) / 2, (bottom + top) / 2, (front + back) / 2)
        *center, width, height = _rounded(
            [*middle, tall * ratio, tall], "points, aspect and margin"
        )
        return View(tuple(center), width, height)


class _Place(NamedTuple):
    """A point's coordinate along one axis of the camera, and along the forward axis."""

    side: Decimal
    z: Decimal


class _Cloud:
    """Points in camera coordinates: axis 0 runs right, 1 up and 2 (z) forward.

    The origin is the point nearest the camera. Each offset from it is then rounded in
    proportion to that point's own distance, and a far background cannot blur the foreground.
    """

    def __init__(self, rows: Any, axes: Sequence[_Vector]) -> None:
        self._rows = rows
        self._axes = [axis[: len(rows[0])] for axis in axes]
        scale = _scale(rows)
        self._offsets = _offsets(rows, [0.0] * len(rows[0]), scale)
        origin = self._search([-c for c in self._axes[2]])
        self._offsets = _offsets(rows, origin, scale)
        self._origin = _decimals(origin)

    def _search(self, toward: _Vector) -> list[float]:
        largest = max(map(abs, toward)) or 1  # 2D points have no forward axis
        index = _argmax(self._offsets, [float(c / largest) for c in toward])
        return [float(c) for c in self._rows[index]]

    def _locate(self, toward: _Vector, axis: int) -> _Place:
        offset = _moved(_decimals(self._search(toward)), self._origin, Decimal(-1))
        return _Place(_dot(offset, self._axes[axis]), _dot(offset, self._axes[2]))

    def outermost(self, axis: int, slope: Decimal) -> tuple[_Place, _Place]:
        """Return the points with the least side + slope · z and the greatest side − slope · z."""
        sideways, lean = self._axes[axis], [-slope * c for c in self._axes[2]]
        low, high = (self._locate(_moved(lean, sideways, Decimal(sign)), axis) for sign in (-1, 1))
        return low, high

    def extent(self, axis: int) -> tuple[Decimal, Decimal]:
        """Return the least and the greatest coordinate along an axis."""
        low, high = self.outermost(axis, Decimal(0))
        return low.side, high.side

    def to_world(self, *coordinates: Decimal) -> _Vector:
        point: _Vector = self._origin
        for axis, distance in zip(self._axes, coordinates, strict=True):
            point = _moved(point, axis, distance)
        return point


def _tip(low: _Place, high: _Place, slope: Decimal) -> Decimal:
    """Return the side at which two opposite planes of a frustum meet, one through each point."""
    return (low.side + high.side + slope * (low.z - high.z)) / 2


def _closest(cloud: _Cloud, axis: int, slope: Decimal) -> _Place:
    """Return the closest camera that crops nothing along one axis."""
    # A camera sees a point if |side − camera side| ≤ slope · (z − camera z). The closest one
    # makes this an equality for the outermost point on either side.
    low, high = cloud.outermost(axis, slope)
    z = (low.z + high.z - (high.side - low.side) / slope) / 2
    return _Place(_tip(low, high, slope), z)


def _centred(cloud: _Cloud, axis: int, slope: Decimal, z: Decimal) -> Decimal:
    """Return the side, along an axis with room to spare, that makes both borders equally wide.

    That is the tip of the narrowest frustum that holds the points from `z`. Its slope is the
    greatest that any pair of points needs. Each round widens the frustum for the outermost
    pair (Dinkelbach's method), so no pair comes twice and a handful of rounds suffice.
    """
    narrowest, side, trial = Decimal("-Infinity"), Decimal(0), Decimal(0)
    while True:
        low, high = cloud.outermost(axis, trial)
        depths = low.z + high.z - 2 * z
        needed = min((high.side - low.side) / depths, slope) if depths > 0 else slope
        if needed <= narrowest:
            return side
        narrowest, side = needed, _tip(low, high, needed)
        # A far point that is already held must not win the next search by its rounding error.
        trial = min(needed + (1 + needed) * _SEARCH_ERROR, slope)


# The steps that visit every point. `rows` is a list of tuples or a float64 array.


def _scale(rows: Any) -> float:
    """Return a power of two that keeps the search clear of overflow and underflow."""
    is_list = isinstance(rows, list)
    largest = max(map(abs, chain.from_iterable(rows))) if is_list else abs(rows).max()
    # Below 2**1020, the sum of three differences is finite. The scale must be finite too.
    return math.ldexp(1, min(1020 - math.frexp(largest)[1], 1023))


def _offsets(rows: Any, origin: Sequence[float], scale: float) -> Any:
    """Return (rows − origin) · scale."""
    shift = [c * scale for c in origin]
    if isinstance(rows, list):
        return [[c * scale - s for c, s in zip(row, shift, strict=True)] for row in rows]
    with sys.modules["numpy"].errstate(under="ignore"):
        return rows * scale - shift


def _argmax(offsets: Any, weights: Sequence[float]) -> int:
    """Return the index of the offset with the greatest dot product; |weights| are at most 1."""
    if isinstance(offsets, list):
        reach = [sum(map(mul, offset, weights)) for offset in offsets]
        return reach.index(max(reach))
    with sys.modules["numpy"].errstate(under="ignore"):
        return int((offsets @ weights).argmax())


# Vectors of decimals.


def _decimals(point: Sequence[float]) -> _Vector:
    # With 40 digits of the 60, sums are exact, so that the middle of ±0.001 is 0 and not 1e-63.
    return [Decimal(f"{c:.39e}") for c in point]


def _dot(a: _Vector, b: _Vector) -> Decimal:
    return sum((p * q for p, q in zip(a, b, strict=True)), Decimal(0))


def _cross(a: _Vector, b: _Vector) -> _Vector:
    return [a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))]


def _unit(vector: _Vector) -> _Vector:
    length = _dot(vector, vector).sqrt()
    return [c / length for c in vector]


def _moved(point: _Vector, step: _Vector, times: Decimal) -> _Vector:
    return [p + s * times for p, s in zip(point, step, strict=True)]


def _axes(direction: _Vector, up: _Vector) -> Sequence[_Vector]:
    """Return the camera's unit right, up and forward vectors."""
    right = _cross(direction, up)
    if not any(right):
        fallback = (0, 1, 0) if up[0] or up[2] else (0, 0, 1)
        right = _cross(direction, [Decimal(c) for c in fallback])
    right, forward = _unit(right), _unit(direction)
    return right, _cross(right, forward), forward


def _rounded(values: Iterable[Decimal], causes: str) -> tuple[float, ...]:
    floats = tuple(float(value) + 0.0 for value in values)  # adding 0.0 turns -0.0 into 0.0
    if not all(map(math.isfinite, floats)):
        raise ValueError(f"{causes} put the camera past the range of a float")
    return floats


# Arguments.


def _read_vector(value: Any, name: str) -> _Vector:
    vector = as_point(value, name)
    if len(vector) != 3:
        raise ValueError(f"{name} must be 3D, got {vector}")
    return [Decimal(c) for c in vector]


def _read_direction(value: Any, name: str) -> _Vector:
    vector = _read_vector(value, name)
    if not any(vector):
        raise ValueError(f"{name} must not be zero")
    return vector


def _read_slope(fov: float) -> Decimal:
    """Return tan(fov / 2)."""
    angle = as_number(fov, "fov")
    if not 0 < angle < math.pi:
        raise ValueError(f"fov must be in radians, above 0 and below pi, got {fov!r}")
    # Halving a subnormal float would round it, and there tan(x) is x.
    return Decimal(angle) / 2 if angle < 2 * sys.float_info.min else Decimal(math.tan(angle / 2))


def _read_aspect(aspect: float) -> Decimal:
    ratio = as_number(aspect, "aspect")
    if ratio <= 0:
        raise ValueError(f"aspect must be positive, got {aspect!r}")
    return Decimal(ratio)


def _read_fill(margin: float) -> Decimal:
    """Return the share of the frame that the points may span."""
    empty = as_number(margin, "margin")
    if not 0 <= empty < 1:
        raise ValueError(f"margin must be at least 0 and below 1, got {margin!r}")
    return 1 - Decimal(empty)


def _read_points(points: Any) -> Any:
    """Return at least one finite point, all of one dimension: a float64 array or a list."""
    if is_array(points) and "numpy" in sys.modules:  # whoever holds an ndarray has loaded it
        from segfast._input.arrays import as_points

        rows: Any = as_points(points, "points")
    else:
        rows = as_point_list(points, "points")
    if not len(rows):
        raise ValueError("points must not be empty")
    return rows
