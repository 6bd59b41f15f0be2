"""Affine maps of the plane, with the same bits on every system.

The C library's sine and a BLAS's matrix product differ between systems, so neither is used.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from segfast._input.arrays import Array, np

_DEGREE = 23  # of the sine's Taylor series: up to 90 degrees, the rest of it is below 1e-20


def cos_and_sin(degrees: Any) -> tuple[Any, Any]:
    """Of a number or an array, from 0 to 90 degrees. Both ends are exact."""
    return _sine(90 - degrees), _sine(degrees)


def _sine(degrees: Any) -> Any:
    x, series = degrees * (math.pi / 180), 1.0
    for k in range(_DEGREE - 1, 0, -2):
        series = 1 - series * x * x / (k * (k + 1))
    return np.where(degrees == 90, 1.0, x * series)


class Transform(NamedTuple):
    """It takes (x, y) to (xx * x + xy * y + dx, yx * x + yy * y + dy)."""

    xx: float = 1
    xy: float = 0
    yx: float = 0
    yy: float = 1
    dx: float = 0
    dy: float = 0

    def apply(self, points: Array) -> Array:
        return np.stack(self.point(points[..., 0], points[..., 1]), axis=-1)

    def point(self, x: Any, y: Any) -> tuple[Any, Any]:
        return self.xx * x + self.xy * y + self.dx, self.yx * x + self.yy * y + self.dy

    def then(self, *steps: Transform) -> Transform:
        a = self
        for b in steps:
            upper = b.xx * a.xx + b.xy * a.yx, b.xx * a.xy + b.xy * a.yy
            lower = b.yx * a.xx + b.yy * a.yx, b.yx * a.xy + b.yy * a.yy
            a = Transform(*upper, *lower, *b.point(a.dx, a.dy))
        return a

    def stretch(self) -> float:
        """The most that it lengthens anything: its larger singular value."""
        turning = _length(self.xx + self.yy, self.yx - self.xy)
        mirroring = _length(self.xx - self.yy, self.yx + self.xy)
        return (turning + mirroring) / 2


def _length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


def moved(x: float, y: float) -> Transform:
    return Transform(dx=x, dy=y)


def scaled(x: float, y: float) -> Transform:
    return Transform(xx=x, yy=y)


def turned(degrees: float) -> Transform:
    """Clockwise on a screen, where y points down."""
    quarters, rest = divmod(degrees, 90)
    cos, sin = map(float, cos_and_sin(rest)) if rest else (1.0, 0.0)
    for _ in range(int(quarters) % 4):
        cos, sin = -sin, cos
    return Transform(cos, -sin, sin, cos)


def isometric(width: float, height: float) -> Transform:
    """From object coordinates, where a tile is `height` square, to a diamond on the screen."""
    return Transform(width / height / 2, -width / height / 2, 0.5, 0.5)


def from_isometric(width: float, height: float) -> Transform:
    return Transform(height / width, 1, -height / width, 1)
