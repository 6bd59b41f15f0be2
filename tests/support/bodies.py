"""Balls and capsules among triangles, without a tree and in exact arithmetic.

The vectors from a triangle to a body's core fill a convex hull, and the shortest of them is the
*gap*. The algorithm of Gilbert, Johnson and Keerthi finds it, with no case for a face, an edge or a
triangle without area. As the body moves, the gap's squared length is convex in t, and its slope is
2 gap · motion. So the gap at any t tells whether a triangle blocks before that t or after it.
"""

import itertools
import math
from fractions import Fraction

import numpy as np

from support import oracle
from support.brute import ALL
from support.brute_solids import ROOT_BITS, foot_on_edge, normal_of, triangle_point
from support.oracle import Shape, cross3, dot, rounded_root, signum, sub, surd_sign

ORIGIN = 0, 0, 0
HAIR = Fraction(1, 2**150)  # more than the error of a contact that is found at a rational t


def moved(p, step, t=1):
    return tuple(x + t * dx for x, dx in zip(p, step, strict=True))


def scaled(p, factor):
    return tuple(x * factor for x in p)


def _foot_within(p, *others):
    """The origin's foot on a simplex, as (vector, divisor), or None unless it is within it."""
    sides, back = [sub(q, p) for q in others], scaled(p, -1)
    if not sides:
        return p, 1
    if len(sides) == 1:
        whole, weights = dot(*sides, *sides), [dot(back, *sides)]
        foot = moved(scaled(p, whole), *sides, *weights)
    elif len(sides) == 2:
        (e, f), normal = sides, cross3(*sides)
        whole, foot = dot(normal, normal), scaled(normal, dot(p, normal))
        weights = [dot(cross3(back, f), normal), dot(cross3(e, back), normal)]
    else:
        normals = [cross3(sides[k - 2], sides[k - 1]) for k in range(3)]
        volume = dot(sides[0], normals[0])
        whole, foot = abs(volume), ORIGIN
        weights = [signum(volume) * dot(back, normal) for normal in normals]
    return (foot, whole) if min(weights) > 0 and sum(weights) < whole else None


def shortest(points):
    """The shortest vector in the hull of integer points, as (vector, divisor)."""

    def behind(vector, divisor, among):
        p = min(among, key=lambda p: dot(p, vector))
        return p if dot(p, vector) * divisor < dot(vector, vector) else None

    simplex, foot = points[:1], (points[0], 1)
    while new := behind(*foot, points):
        faces = (
            (new, *kept) for size in range(4) for kept in itertools.combinations(simplex, size)
        )
        simplex, foot = next(
            (face, found)
            for face in faces
            if (found := _foot_within(*face)) and not behind(*found, simplex)
        )
    return foot


class Encounter:
    """One body, its step and one triangle. Lengths are integers, in units of 1 / `scale`."""

    def __init__(self, corners, center, motion, radius, axis=None):
        given = [*corners, center, motion, ORIGIN if axis is None else axis, [radius]]
        given = [[Fraction(x) for x in p] for p in given]
        self.scale = max(x.denominator for p in given for x in p)
        whole = [tuple(int(x * self.scale) for x in p) for p in given]
        *self.corners, self.center, self.motion, self.axis, (self.radius,) = whole
        self.largest = max(abs(x) for p in whole for x in p)
        ends = {moved(self.center, self.axis, way) for way in (-1, 1)}
        self.hull = sorted({sub(end, corner) for end in ends for corner in self.corners})

    def _gap(self, t):
        n, d = Fraction(t).as_integer_ratio()
        vector, divisor = shortest([moved(scaled(p, d), self.motion, n) for p in self.hull])
        return vector, divisor * d

    def _room(self, vector, divisor):
        return signum(dot(vector, vector) - (self.radius * divisor) ** 2)

    def at(self, t):
        """The sign of distance - radius, and whether the distance is falling."""
        vector, divisor = self._gap(t)
        return self._room(vector, divisor), dot(vector, self.motion) < 0

    def least_gap(self):
        return shortest(self.hull + [moved(p, self.motion) for p in self.hull])

    def overlaps(self):
        """Whether the triangle is strictly nearer than the radius, anywhere on the way."""
        return self._room(*self.least_gap()) < 0

    def blocks(self):
        room, falling = self.at(0)
        if room <= 0 or not falling:
            return falling
        return self.overlaps() or self.at(1) == (0, True)

    def _compare(self, t):
        """The sign of the time at which it blocks, less t."""
        room, falling = self.at(t)
        return room if falling else -1

    def compare_rounded(self, t):
        """The same for that time once it is rounded, from the midpoints on each side of t."""
        for way in -1, 1:
            middle = (Fraction(t) + Fraction(math.nextafter(t, 2 * way))) / 2
            if middle > 0:
                side = self._compare(middle)
                if side == way or (side == 0 and float(middle) != t):
                    return way
        return 0

    def time(self):
        """(offset, square), for the exact time offset - sqrt(square) at which it blocks.

        The origin comes within the radius of the moving hull, at a line or a plane of its points.
        """
        if self.at(0)[0] <= 0:
            return 0, 0
        path, times = Shape(ORIGIN, scaled(self.motion, -1), 0, 1), []
        for ends in itertools.combinations(self.hull * (1 + (len(self.hull) == 1)), 2):
            if inside := oracle.in_capsule(path, *ends, self.radius):
                times.append(inside[0])
        for face in itertools.combinations(self.hull, 3):
            normal = normal_of(*face)
            if speed := dot(path.step, normal):
                offset = Fraction(dot(face[0], normal), speed)
                time = offset, Fraction(self.radius**2 * dot(normal, normal), speed**2)
                if surd_sign(offset, -1, time[1]) >= 0 and _is_over(path, face, time):
                    times.append(time)
        return min(times, key=oracle.by_value)

    def _ball_contact(self, time, near):
        """The correctly rounded u, v and point."""
        path, (a, b, c) = Shape(self.center, self.motion, 0, 1), self.corners

        def weights(t):
            if any(normal_of(a, b, c)) and _is_over(path, self.corners, time):
                return oracle.weights(path.at(t), a, b, c)
            p, sides = path.at(near), [(a, b), (a, c), (b, c)]
            k = min(
                range(3), key=lambda k: oracle.squared_distance(p, foot_on_edge(p, *sides[k])[0])
            )
            edge = Shape(sides[k][0], sub(*sides[k][::-1]), 0, 1)

            def along(t):
                return edge.project(path.at(t))

            if _sign_at(along, time) <= 0:
                s = 0
            else:
                s = 1 if _sign_at(lambda t: along(t) - 1, time) >= 0 else along(t)
            return [(s, 0), (0, s), (1 - s, s)][k]

        first, last = (
            (*uv, *scaled(triangle_point(*uv, a, b, c), Fraction(1, self.scale)))
            for uv in map(weights, (0, 1))
        )
        offset, square = time
        u, v, *point = (
            rounded_root(Fraction(rate**2 * square), x + rate * offset, -signum(rate) or 1)
            for x, rate in zip(first, sub(last, first), strict=True)
        )
        return u, v, tuple(point)

    def check_contact(self, hit):
        time = offset, square = self.time()
        assert hit.t == rounded_root(Fraction(square), offset, -1)
        bits = min(ROOT_BITS, 2 * self.largest.bit_length()) + 200
        near = offset - Fraction(math.isqrt(int(square * 4**bits)), 2**bits)
        vector, divisor = self._gap(near)
        length = Fraction(math.isqrt(dot(vector, vector) << 400), 2**200)
        for x, exact in zip(hit.normal, vector, strict=True):
            assert abs(Fraction(x) - exact / length) <= _half_ulp(x) + HAIR

        if not any(self.axis):
            u, v, point = self._ball_contact(time, near)
            assert repr(hit.point) == repr(point)
            assert repr((hit.u, hit.v)) == repr((u, v)) or not any(normal_of(*self.corners))

        # For any body, the point is on the triangle and the gap leads from it to the core, to
        # within the rounding of the point, u and v.
        point, u, v = scaled(map(Fraction, hit.point), self.scale), Fraction(hit.u), Fraction(hit.v)
        errors, (du, dv) = [_half_ulp(x) * self.scale for x in hit.point], map(_half_ulp, (u, v))
        assert min(u, v, 1 - u - v + du + dv) >= 0
        on_face = triangle_point(u, v, *self.corners)
        for x, y, error, a, b, c in zip(point, on_face, errors, *self.corners, strict=True):
            assert abs(x - y) <= error + du * abs(b - a) + dv * abs(c - a)
        across = moved(point, vector, Fraction(1, divisor))
        center = moved(self.center, self.motion, near)
        on_core, _ = foot_on_edge(across, sub(center, self.axis), moved(center, self.axis))
        assert oracle.squared_distance(across, on_core) <= (sum(errors) + HAIR) ** 2


def _half_ulp(x):
    return Fraction(math.ulp(x)) / 2


def _sign_at(affine, time):
    offset, square = time
    return surd_sign(affine(offset), affine(0) - affine(1), square)


def _is_over(path, face, time):
    """Whether the path's foot is in the face at that time."""
    (u0, v0), (u1, v1) = (oracle.weights(path.at(t), *face) for t in (0, 1))
    shares = (u0, u1), (v0, v1), (1 - u0 - v0, 1 - u1 - v1)
    return all(_sign_at(lambda t, x=x, y=y: x + t * (y - x), time) >= 0 for x, y in shares)


def least_distance(corners, center, motion, axis=None):
    """From the triangle to the core, anywhere on the way, correctly rounded."""
    encounter = Encounter(corners, center, motion, 0, axis)
    vector, divisor = encounter.least_gap()
    return rounded_root(Fraction(dot(vector, vector), (divisor * encounter.scale) ** 2))


class BruteBodies:
    def __init__(self, vertices, triangles, layers=1):
        self.corners = np.asarray(vertices, float)[triangles]
        self.layers = np.broadcast_to(np.asarray(layers, np.int64), len(triangles))

    def encounters(self, center, motion, radius, axis, mask):
        """Only triangles well outside the box of the whole step are set aside."""
        start = np.array(center, float)
        with np.errstate(over="ignore", under="ignore", invalid="ignore"):
            step = np.abs(oracle.rounded_point(motion)) + np.abs(0 if axis is None else axis)
            reach = 1.001 * (step + radius) + 1e-9 * abs(start)
            beside = (self.corners.min(axis=1) > start + reach).any(axis=1)
            beside |= (self.corners.max(axis=1) < start - reach).any(axis=1)
        for i in np.flatnonzero(~beside & (self.layers & mask != 0)).tolist():
            yield i, Encounter(self.corners[i].tolist(), center, motion, radius, axis)

    def line_of_sight(self, a, b, radius, axis=None, mask=ALL):
        step = sub(*oracle.exact(b, a))
        return not any(each.overlaps() for _, each in self.encounters(a, step, radius, axis, mask))

    def is_clear(self, p, radius, axis=None, mask=ALL):
        return self.line_of_sight(p, p, radius, axis, mask)

    def check_sweep(self, hit, center, motion, radius, axis=None, mask=ALL):
        met = self.encounters(center, motion, radius, axis, mask)
        blocking = {i: each for i, each in met if each.blocks()}
        if hit is None:
            assert not blocking, f"triangles {list(blocking)} block"
            return
        assert hit.index in blocking and 0 <= hit.t <= 1
        order = sorted((each.compare_rounded(hit.t), i) for i, each in blocking.items())
        assert order[0] == (0, hit.index)
        blocking[hit.index].check_contact(hit)
