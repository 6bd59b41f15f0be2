"""The smallest sphere round a set of points, found exactly and rounded once.

It is unique, so the result does not depend on the order of the points or on any choice made here.

Clarkson's method finds it in expected linear time. Solve for a random pool of about √n points, add
to the pool all the points left outside, and repeat. About √n are expected outside, and one of them
is among the four or fewer that fix the answer, so the fifth pass over the points finds none.

Within the pool, the sphere grows to enclose the furthest point until it holds all. Floats only
dismiss points and choose among the rest; each sphere and each decision is in exact numbers.
"""

from __future__ import annotations

import math
import random
import sys
from array import array
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import chain, combinations
from operator import mul
from typing import NamedTuple

from segfast._camera.rows import Rows

Point = tuple[float, ...]

_TINIEST_POWER = 1074  # every double is a multiple of 2 to minus this
_GREATEST_POWER = sys.float_info.max_exp - 1
_POOL = 4  # times √n: with four points to a sphere, this leaves √n outside


class _Ball(NamedTuple):
    center: Sequence[Fraction]
    square: Fraction  # of the radius
    support: Sequence[Point] = ()  # points whose smallest sphere this is


def smallest_sphere(rows: Rows) -> tuple[Point, float]:
    """Return the nearest doubles to its centre, and the least radius from there that holds all."""
    search = _Search(rows)
    exact = search.hold_all(_Ball([*map(Fraction, rows[0])], Fraction(0), [rows[0]]), _enclosing)
    center = tuple(float(c) + 0.0 for c in exact.center)  # adding 0.0 turns -0.0 into 0.0
    # Rounding has moved the centre, so the radius is found again from there.
    start = _reaching(_Ball([*map(Fraction, center)], Fraction(0)), exact.support[0])
    return center, _root_above(search.hold_all(start, _reaching).square)


class _Search:
    """The points, the pool, and the power of two that scales their box to sides of at most 1."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        size = min(len(rows), _POOL * math.isqrt(len(rows)))
        self._pool = {rows[i] for i in random.Random(0).sample(range(len(rows)), size)}
        longest = max(Fraction(b) - Fraction(a) for a, b in zip(rows.lo, rows.hi, strict=True))
        power = longest.denominator.bit_length() - longest.numerator.bit_length() - 1
        self._scale = Fraction(2) ** min(power, _GREATEST_POWER)

    def hold_all(self, ball: _Ball, widen: Callable[[_Ball, Point], _Ball]) -> _Ball:
        """Widen a ball for one point at a time, until none is outside."""
        while True:
            pool = Rows(array("d", chain.from_iterable(self._pool)), self._rows.dim)
            while point := self._furthest_outside(pool, ball):
                ball = widen(ball, point)
            newcomers = self._maybe_outside(self._rows, ball).keys() - self._pool
            if not newcomers:
                return ball
            self._pool |= newcomers

    def _furthest_outside(self, rows: Rows, ball: _Ball) -> Point | None:
        excess = self._maybe_outside(rows, ball)
        ranked = sorted(excess, key=excess.__getitem__, reverse=True)
        return next((p for p in ranked if _square_distance(p, ball.center) > ball.square), None)

    def _maybe_outside(self, rows: Rows, ball: _Ball) -> dict[Point, float]:
        scale, origin = self._scale, [float(c) for c in ball.center]
        rest = [_pair((c - Fraction(o)) * scale) for c, o in zip(ball.center, origin, strict=True)]
        shrink, grow = min(float(scale), 1.0), max(float(scale), 1.0)
        return rows.maybe_outside(shrink, grow, origin, rest, _pair(ball.square * scale * scale))


def _pair(value: Fraction) -> tuple[float, float]:
    """Return it as a double-double."""
    high = float(value)
    return high, float(value - Fraction(high))


def _square_distance(point: Point, center: Sequence[Fraction]) -> Fraction:
    return sum(((Fraction(p) - c) ** 2 for p, c in zip(point, center, strict=True)), Fraction(0))


def _reaching(ball: _Ball, point: Point) -> _Ball:
    """Return the ball with that centre and the least double for a radius that holds `point`."""
    return _Ball(ball.center, Fraction(_root_above(_square_distance(point, ball.center))) ** 2)


def _root_above(square: Fraction) -> float:
    """Return the least double whose square is at least this."""
    steps = math.ceil(square * 4**_TINIEST_POWER)
    root = Fraction(math.isqrt(steps - 1) + 1 if steps else 0, 2**_TINIEST_POWER)
    if root > Fraction(sys.float_info.max):
        raise ValueError("points need a radius past the range of a float")
    nearest = float(root)
    return nearest if Fraction(nearest) >= root else math.nextafter(nearest, math.inf)


def _enclosing(ball: _Ball, point: Point) -> _Ball:
    """Return the smallest sphere round a ball's support and a point outside that ball.

    The point lies on it. A sphere that holds all is the smallest if and only if its centre is in
    the hull of the points on it, so the first such sphere through some of the support is the one.
    """
    # Work in integers: offsets from the new point, multiplied by their common denominator `unit`.
    origin, *others = ([Fraction(c) for c in p] for p in (point, *ball.support))
    unit = max(c.denominator for c in chain(origin, *others))
    offsets = [[int((c - o) * unit) for c, o in zip(p, origin, strict=True)] for p in others]
    for size in range(1, len(point) + 1):
        for chosen in combinations(range(len(offsets)), size):
            found = _inner_circumcenter([offsets[i] for i in chosen])
            if found is None:
                continue
            top, bottom = found
            # With the origin on the sphere, |v − c|² ≤ |c|² comes to v·v ≤ 2 v·c.
            if all(_dot(v, v) * bottom <= 2 * _dot(v, top) for v in offsets):
                return _Ball(
                    [o + Fraction(c, bottom * unit) for o, c in zip(origin, top, strict=True)],
                    Fraction(_dot(top, top), (bottom * unit) ** 2),
                    [point, *(ball.support[i] for i in chosen)],
                )
    raise AssertionError("every set of points has a smallest sphere")


def _inner_circumcenter(corners: list[list[int]]) -> tuple[list[int], int] | None:
    """Return the circumcentre of the simplex of 0 and `corners`, as numerators and a denominator.

    A simplex that is flat, or does not hold its circumcentre, gives None.
    """
    # The centre is Σ wᵢ vᵢ with 2 vⱼ · centre = vⱼ · vⱼ for each j. Cramer's rule gives each wᵢ.
    gram = [[_dot(v, w) for w in corners] for v in corners]
    squares = [_dot(v, v) for v in corners]
    bottom = 2 * _determinant(gram)
    weights = [_determinant([*gram[:i], squares, *gram[i + 1 :]]) for i in range(len(gram))]
    if bottom == 0 or min(weights) < 0 or sum(weights) > bottom:
        return None
    return [_dot(weights, axis) for axis in zip(*corners, strict=True)], bottom


def _dot(a: Iterable[int], b: Iterable[int]) -> int:
    return sum(map(mul, a, b))


def _determinant(matrix: list[list[int]]) -> int:
    first, *rest = matrix
    if not rest:
        return first[0]
    minors = (_determinant([row[:i] + row[i + 1 :] for row in rest]) for i in range(len(first)))
    return _dot(first, (-minor if i % 2 else minor for i, minor in enumerate(minors)))
