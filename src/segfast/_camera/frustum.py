"""Fit a frustum round points.

The work on every point is one search in floats, for the outermost point in some direction. The few
points that it finds go through `decimal`, in the context `ARITHMETIC`, which the caller sets.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from segfast._camera.rows import Rows
from segfast._camera.vectors import Vector, decimals, dot, moved, rounded

# A search rounds a weight, an offset, a product and two sums, each by up to 2**-53, and the
# magnitudes of its three terms add up to at most √3 lengths: under 2**-49 of the offset.
_SEARCH_ERROR = Decimal.from_float(2.0**-49)
_NO_SHEAR = Decimal(0), Decimal(0)


class _Place(NamedTuple):
    """A point's coordinate along one axis of the camera, and along the forward axis."""

    side: Decimal
    z: Decimal


class Cloud:
    """Points in camera coordinates: axis 0 runs right, 1 up and 2 (z) forward.

    The origin is the point nearest the camera. Each offset from it is then rounded in
    proportion to that point's own distance, and a far background cannot blur the foreground.

    With a lens shift, the line through the middle of the frame has the slopes `shear`. The sides
    are measured from that line, which makes the frustum symmetric again.
    """

    def __init__(self, rows: Rows, axes: Sequence[Vector], shear: Vector = _NO_SHEAR) -> None:
        right, up, forward = (axis[: rows.dim] for axis in axes)
        self._rows = rows
        # The rows of the matrix that gives camera coordinates, and the columns of its inverse.
        self._to_camera = moved(right, forward, -shear[0]), moved(up, forward, -shear[1]), forward
        self._from_camera = right, up, moved(moved(forward, right, shear[0]), up, shear[1])
        # A shear lengthens both the weights of a search and an offset of a given depth.
        self.search_error = _SEARCH_ERROR * (1 + abs(shear[0]) + abs(shear[1])) ** 2
        # Below 2**1020, the sum of three differences is finite. The scale must be finite too.
        largest = max(map(abs, rows.lo + rows.hi))
        self._scale = math.ldexp(1, min(1020 - math.frexp(largest)[1], 1023))
        self._start: tuple[float, ...] = (0.0,) * rows.dim
        self._start = self._search([-c for c in forward])
        self._origin = decimals(self._start)

    def _search(self, toward: Vector) -> tuple[float, ...]:
        """Return the outermost point in a direction, to within `search_error`."""
        largest = max(map(abs, toward)) or 1  # 2D points have no forward axis
        return self._rows.outermost(self._start, self._scale, [float(c / largest) for c in toward])

    def _locate(self, toward: Vector, axis: int) -> _Place:
        offset = moved(decimals(self._search(toward)), self._origin, Decimal(-1))
        return _Place(dot(offset, self._to_camera[axis]), dot(offset, self._to_camera[2]))

    def outermost(self, axis: int, slope: Decimal) -> tuple[_Place, _Place]:
        """Return the points with the least side + slope · z and the greatest side − slope · z."""
        sideways, tilt = self._to_camera[axis], [-slope * c for c in self._to_camera[2]]
        low, high = (self._locate(moved(tilt, sideways, Decimal(sign)), axis) for sign in (-1, 1))
        return low, high

    def extent(self, axis: int) -> tuple[Decimal, Decimal]:
        """Return the least and the greatest coordinate along an axis."""
        low, high = self.outermost(axis, Decimal(0))
        return low.side, high.side

    def to_world(self, *coordinates: Decimal) -> Vector:
        point: Vector = self._origin
        for axis, distance in zip(self._from_camera, coordinates, strict=True):
            point = moved(point, axis, distance)
        return point


class Lens(NamedTuple):
    """A frustum, as slopes: how far a line moves sideways in one unit of depth.

    `horizontal` and `vertical` are those of its sides, less the margin, against the line through
    the middle of the frame. `shear` has the two slopes of that line, which a lens shift tilts.
    """

    horizontal: Decimal
    vertical: Decimal
    shear: Vector


def closest_shot(
    rows: Rows, axes: Sequence[Vector], lens: Lens
) -> tuple[tuple[float, ...], float, float]:
    """Return the position of the closest camera that sees all, and the least and greatest depth."""
    cloud = Cloud(rows, axes, lens.shear)
    front, back = cloud.extent(2)
    (x, x_z), (y, y_z) = _closest(cloud, 0, lens.horizontal), _closest(cloud, 1, lens.vertical)
    z = min(x_z, y_z, front)  # `front` matters only if rounding has misled a search
    if z < x_z:
        x = _centred(cloud, 0, lens.horizontal, z)
    if z < y_z:
        y = _centred(cloud, 1, lens.vertical, z)
    causes = f"points, fov, aspect{', shift' if any(lens.shear) else ''} and margin"
    *position, near, far = rounded([*cloud.to_world(x, y, z), front - z, back - z], causes)
    return tuple(position), near, far


def _tip(low: _Place, high: _Place, slope: Decimal) -> Decimal:
    """Return the side at which two opposite planes of a frustum meet, one through each point."""
    return (low.side + high.side + slope * (low.z - high.z)) / 2


def _closest(cloud: Cloud, axis: int, slope: Decimal) -> _Place:
    """Return the closest camera that crops nothing along one axis."""
    # A camera sees a point if |side − camera side| ≤ slope · (z − camera z). The closest one
    # makes this an equality for the outermost point on either side.
    low, high = cloud.outermost(axis, slope)
    z = (low.z + high.z - (high.side - low.side) / slope) / 2
    return _Place(_tip(low, high, slope), z)


def _centred(cloud: Cloud, axis: int, slope: Decimal, z: Decimal) -> Decimal:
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
        trial = min(needed + (1 + needed) * cloud.search_error, slope)
