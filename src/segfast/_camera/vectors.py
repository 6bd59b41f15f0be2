"""Vectors of decimals, whose range is so wide that nothing overflows or underflows."""

from __future__ import annotations

import decimal
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal

Vector = Sequence[Decimal]

# Two products of doubles are equal or differ within 32 digits. So with 60, a cross product is
# zero only for parallel vectors, and otherwise keeps more digits than a double has. The other
# fields are given because they would come from the host application's defaults.
ARITHMETIC = decimal.Context(
    prec=60,
    rounding=decimal.ROUND_HALF_EVEN,
    Emin=-999_999,
    Emax=999_999,
    traps=[decimal.InvalidOperation, decimal.DivisionByZero],
)


def decimals(point: Sequence[float]) -> Vector:
    # With 40 digits of the 60, sums are exact, so that the middle of ±0.001 is 0 and not 1e-63.
    return [Decimal(f"{c:.39e}") for c in point]


def dot(a: Vector, b: Vector) -> Decimal:
    return sum((p * q for p, q in zip(a, b, strict=True)), Decimal(0))


def _cross(a: Vector, b: Vector) -> Vector:
    return [a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))]


def unit(vector: Vector) -> Vector:
    length = dot(vector, vector).sqrt()
    return [c / length for c in vector]


def moved(point: Vector, step: Vector, times: Decimal) -> Vector:
    return [p + s * times for p, s in zip(point, step, strict=True)]


def camera_axes(direction: Vector, up: Vector) -> Sequence[Vector]:
    """Return the camera's unit right, up and forward vectors."""
    right = _cross(direction, up)
    if not any(right):
        fallback = (0, 1, 0) if up[0] or up[2] else (0, 0, 1)
        right = _cross(direction, [Decimal(c) for c in fallback])
    right, forward = unit(right), unit(direction)
    return right, _cross(right, forward), forward


def rounded(values: Iterable[Decimal], causes: str) -> tuple[float, ...]:
    floats = tuple(float(value) + 0.0 for value in values)  # adding 0.0 turns -0.0 into 0.0
    if not all(map(math.isfinite, floats)):
        raise ValueError(f"{causes} put the camera past the range of a float")
    return floats
