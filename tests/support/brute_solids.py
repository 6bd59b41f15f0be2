"""The queries of the three 3D indexes without a tree, decided in rational arithmetic.

segfast.batch, which other tests hold to the oracle, only sets aside items that cannot matter.
Answers are plain data, as the oracle's are.
"""

import itertools
from fractions import Fraction
from math import inf, isqrt

import numpy as np

from segfast import batch

from support import oracle
from support.brute import ALL, unit
from support.families import MAX, TINIEST
from support.oracle import (
    Shape,
    cross3,
    dot,
    exact,
    rational,
    rounded,
    rounded_point,
    rounded_root,
    signum,
    squared_distance,
    sub,
)

OUTSIDE, BOUNDARY, INSIDE = 0, 1, 2
ROOT_BITS = 2200  # an error this small in t, times the largest double, is far below the least


def backwards(vector):
    return unit([-x for x in vector])


class Surd:
    """offset - sqrt(square), which compares exactly with a number."""

    def __init__(self, offset, square):
        self.offset, self.square = offset, square

    def sign_less(self, x):
        return oracle.surd_sign(self.offset - rational(x), -1, self.square)

    def __gt__(self, x):
        return self.sign_less(x) > 0

    def __ge__(self, x):
        return self.sign_less(x) >= 0


class Items:
    """Each item is a few points."""

    def __init__(self, points, layers):
        self.points, self.columns = points, points.swapaxes(0, 1)
        self.lo, self.hi = points.min(axis=1), points.max(axis=1)
        self.layers = np.broadcast_to(np.asarray(layers, np.int64), len(points))

    def item(self, i):
        return exact(*self.points[i].tolist())

    def seen(self, candidates, mask):
        return np.flatnonzero(candidates & (self.layers & mask != 0)).tolist()

    def least(self, floors, mask, rank):
        """The least (rounded value, exact value, index, ...) that `rank` gives for an item.

        No item's rounded value is below its floor, and one whose floor is NaN has none.
        """
        best = None
        for i in sorted(self.seen(floors >= 0, mask), key=floors.__getitem__):
            if best and floors[i] > best[0]:
                break
            if found := rank(i):
                best = min(best or found, found)
        return best

    def floors(self, p):
        """No item's rounded distance is below its own."""
        corner = np.clip(p, self.lo, self.hi)
        return batch.closest_point(p, corner, corner).distance

    def measure(self, p, i):
        """The rounded and the squared distance, the index, and the item's row of a record."""
        (q,) = exact(p)
        point, *parameters = self.foot(q, *self.item(i))
        distance = rounded_root(gap := squared_distance(q, point))
        return distance, gap, i, (i, rounded_point(point), *rounded_point(parameters), distance)

    def nearest(self, p, max_distance=inf, mask=ALL):
        best = self.least(self.floors(p), mask, lambda i: self.measure(p, i))
        return best[3] if best and best[1] <= rational(max_distance) ** 2 else None

    def within(self, p, distance, mask=ALL):
        ranked = sorted(self.measure(p, i) for i in self.seen(self.floors(p) <= distance, mask))
        return [row for _, gap, _, row in ranked if gap <= rational(distance) ** 2]

    def near_box(self, lo, hi, mask):
        return self.seen(np.all((self.lo <= hi) & (self.hi >= lo), axis=1), mask)


def foot_on_edge(p, a, b):
    edge = Shape(a, sub(b, a), 0, 1)
    s = edge.nearest(p)
    return edge.at(s), s


def normal_of(a, b, c):
    return cross3(sub(b, a), sub(c, a))


def triangle_point(u, v, a, b, c):
    return tuple(x + u * (y - x) + v * (z - x) for x, y, z in zip(a, b, c, strict=True))


def foot_on_triangle(p, a, b, c):
    if any(normal_of(a, b, c)):
        u, v = oracle.weights(p, a, b, c)
        if min(u, v, 1 - u - v) >= 0:
            return triangle_point(u, v, a, b, c), u, v
    (ab, r), (ac, s), (bc, t) = (foot_on_edge(p, *ends) for ends in ((a, b), (a, c), (b, c)))
    return min((ab, r, 0), (ac, 0, s), (bc, 1 - t, t), key=lambda f: squared_distance(p, f[0]))


def foot_on_box(p, lo, hi):
    return (tuple(min(max(x, low), high) for x, low, high in zip(p, lo, hi, strict=True)),)


def clipped(polygon, lo, hi):
    """What is left of a convex polygon in a closed box, by Sutherland and Hodgman's algorithm."""
    for axis, (side, limits) in itertools.product(range(3), ((1, lo), (-1, hi))):
        kept = []
        for p, q in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            here, there = (side * (x[axis] - limits[axis]) for x in (p, q))
            if here >= 0:
                kept.append(p)
            if here * there < 0:
                kept.append(Shape(p, sub(q, p), 0, 1).at(Fraction(here, here - there)))
        polygon = kept
    return polygon


def gap_to_box(a, b, lo, hi):
    """A segment's squared distance, which is one quadratic between crossings of the box's planes."""
    edge = Shape(a, sub(b, a), 0, 1)
    axes = list(zip(a, edge.step, lo, hi, strict=True))
    cuts = {Fraction(plane - x, dx) for x, dx, *planes in axes if dx for plane in planes}
    places = []
    for start, stop in itertools.pairwise(sorted({0, 1, *filter(edge.has, cuts)})):
        middle = edge.at(Fraction(start + stop, 2))
        (foot,) = foot_on_box(middle, lo, hi)
        pull = [dx * (x != y) for dx, x, y in zip(edge.step, middle, foot, strict=True)]
        places.append(edge.at(Shape(a, pull, start, stop).nearest(foot)))
    return min(squared_distance(p, *foot_on_box(p, lo, hi)) for p in places)


class BruteMesh(Items):
    foot = staticmethod(foot_on_triangle)

    def __init__(self, vertices, triangles, layers=1):
        super().__init__(vertices[triangles], layers)

    def raycast(
        self, origin, direction, min_t=None, max_t=inf, cull_back=False, through=False, mask=ALL
    ):
        ray = Shape.cast(origin, direction, max_t, through)

        def rank(i):
            t, u, v = oracle.first_on_triangle(ray, *self.item(i))
            normal = normal_of(*self.item(i))
            if not oracle.is_after(t, min_t) or (cull_back and dot(normal, ray.step) >= 0):
                return None
            return rounded(t), t, dot(normal, ray.step) == 0, i, u, v, normal

        hits = batch.raycast_triangle(
            origin, direction, *self.columns, max_t=max_t, through=through
        )
        if not (best := self.least(hits.t, mask, rank)):
            return None
        _, t, _, i, u, v, normal = best
        side = signum(dot(normal, ray.step))
        normal = [-side * x for x in normal] if side else [-x for x in ray.step]
        return i, *rounded_point((t, u, v)), oracle.rounded_toward(ray.at(t), normal), unit(normal)

    def along(self, a, b, mask):
        """The exact t of the first point of each triangle on the segment, by index."""
        if a == b:
            (p,) = exact(a)
            near = self.seen(np.all((self.lo <= a) & (self.hi >= a), axis=1), mask)
            return {i: 0 for i in near if foot_on_triangle(p, *self.item(i))[0] == p}
        hit = batch.raycast_triangle(a, b, *self.columns, max_t=1, through=True).hit
        segment = Shape.through(a, b)
        return {
            i: oracle.first_on_triangle(segment, *self.item(i))[0] for i in self.seen(hit, mask)
        }

    def query(self, a, b, mask=ALL):
        first = self.along(a, b, mask)
        return sorted(first, key=first.get)

    def line_of_sight(self, a, b, mask=ALL):
        """What a triangle shares with the segment is convex, so it is enough to know its ends."""
        there, back = self.along(a, b, mask), self.along(b, a, mask)
        return a == b or not any(there[i] < 1 and back[i] < 1 for i in there)

    def query_box(self, lo, hi, mask=ALL):
        near = self.near_box(lo, hi, mask)
        return [i for i in near if clipped(list(self.item(i)), *exact(lo, hi))]

    def contains(self, p, rule, mask=ALL):
        """Count the crossings of the first of many rays that meets no edge."""
        assert rule == "even_odd"
        if self.along(p, p, mask):
            return BOUNDARY
        for k in itertools.count(1):
            direction = 1009, 617 + k, 313 + k * k
            ray = Shape.cast(p, direction, inf)
            met = self.seen(batch.raycast_triangle(p, direction, *self.columns).hit, mask)
            hits = [oracle.first_on_triangle(ray, *self.item(i)) for i in met]
            if all(min(u, v, 1 - u - v) > 0 for _, u, v in hits):
                return INSIDE if len(hits) % 2 else OUTSIDE


class BruteEdges(Items):
    foot = staticmethod(foot_on_edge)

    def __init__(self, vertices, edges, radius=0.0, layers=1):
        super().__init__(vertices[edges], layers)
        self.radii = np.broadcast_to(radius, len(edges)).tolist()

    def entry(self, ray, i, growth):
        """The t at which a ray enters, as a pair for `by_value`, or None."""
        reach = rational(self.radii[i]) + rational(growth)
        return (oracle.in_capsule(ray, *self.item(i), reach) or [None])[0]

    def earliest(self, origin, direction, growth, **options):
        """No capsule's rounded t is below its own, and one that has NaN is missed."""
        with np.errstate(over="ignore", under="ignore"):
            wider = np.nextafter(np.add(self.radii, growth), inf)
        floors = batch.raycast_capsule(
            origin, direction, *self.columns, np.minimum(wider, MAX), **options
        )
        return np.where(wider > MAX, 0, floors[:, 0])

    def raycast(
        self, origin, direction, radius=0.0, min_t=None, max_t=inf, through=False, mask=ALL
    ):
        ray = Shape.cast(origin, direction, max_t, through)

        def rank(i):
            if (entry := self.entry(ray, i, radius)) and oracle.is_after(Surd(*entry), min_t):
                t = rounded_root(entry[1], entry[0], -1)
                return t, t, i, *entry
            return None

        floors = self.earliest(origin, direction, radius, max_t=max_t, through=through)
        if not (best := self.least(floors, mask, rank)):
            return None
        t, _, i, offset, square = best

        def at_the_hit(start, speed):
            return rounded_root(speed * speed * square, start + speed * offset, -signum(speed))

        a, b = self.item(i)
        edge = Shape(a, sub(b, a), 0, 1)
        s0, s1 = edge.project(ray.at(0)), edge.project(ray.at(1))
        u = min(max(at_the_hit(s0, s1 - s0), 0.0), 1.0)
        root = Fraction(isqrt(int(square * 4**ROOT_BITS)), 2**ROOT_BITS)
        near = ray.at(offset - root)
        away = sub(near, foot_on_edge(near, a, b)[0])
        longest = max(map(abs, away))
        normal = (
            unit(*exact([float(x / longest) for x in away])) if longest else backwards(ray.step)
        )
        return i, t, u, tuple(map(at_the_hit, ray.origin, ray.step)), normal

    def along(self, a, b, growth, mask):
        """The entry of each capsule on the segment, by index."""
        if a == b:
            ray, floors = Shape(*exact(a, a), 0, 0), self.floors(a) / 2
            near = self.seen(floors <= np.maximum(self.radii, growth) + TINIEST, mask)
        else:
            ray = Shape.through(a, b)
            near = self.seen(self.earliest(a, b, growth, max_t=1, through=True) >= 0, mask)
        return {i: entry for i in near if (entry := self.entry(ray, i, growth))}

    def query(self, a, b, radius=0.0, mask=ALL):
        first = self.along(a, b, radius, mask)
        return sorted(first, key=lambda i: rounded_root(first[i][1], first[i][0], -1))

    def line_of_sight(self, a, b, mask=ALL):
        there, back = self.along(a, b, 0, mask), self.along(b, a, 0, mask)
        return a == b or all(Surd(*there[i]) >= 1 or Surd(*back[i]) >= 1 for i in there)

    def query_box(self, lo, hi, mask=ALL):
        with np.errstate(over="ignore"):
            gaps = np.maximum(self.lo - hi, lo - self.hi).max(axis=1)
        return [
            i
            for i in self.seen(gaps <= self.radii, mask)
            if gap_to_box(*self.item(i), *exact(lo, hi)) <= rational(self.radii[i]) ** 2
        ]


class BruteBoxes(Items):
    foot = staticmethod(foot_on_box)

    def __init__(self, lo, hi, layers=1):
        super().__init__(np.stack([lo, hi], axis=1), layers)

    def raycast(self, origin, direction, min_t=None, max_t=inf, through=False, mask=ALL):
        ray = Shape.cast(origin, direction, max_t, through)

        def rank(i):
            enter, leave = oracle.in_box(ray, *self.item(i))
            return (rounded(enter), enter, i, leave) if oracle.is_after(enter, min_t) else None

        floors = batch.raycast_box(origin, direction, *self.columns, max_t=max_t, through=through)
        if not (best := self.least(floors[:, 0], mask, rank)):
            return None
        _, t, i, leave = best
        point, (lo, hi), normal = ray.at(t), self.item(i), backwards(ray.step)
        if t:
            faces = [lo[k] if dx > 0 else hi[k] if dx else None for k, dx in enumerate(ray.step)]
            axis = next(k for k, x in enumerate(point) if x == faces[k])
            normal = backwards([dx * (k == axis) for k, dx in enumerate(ray.step)])
        return i, rounded(t), rounded(leave), rounded_point(point), normal

    def along(self, a, b, mask):
        """The range of t that the segment spends in each box, by index."""
        segment, near = Shape.through(a, b), self.near_box(np.minimum(a, b), np.maximum(a, b), mask)
        return {i: inside for i in near if (inside := oracle.in_box(segment, *self.item(i)))}

    def query(self, a, b, mask=ALL):
        inside = self.along(a, b, mask)
        return sorted(inside, key=lambda i: inside[i][0])

    def line_of_sight(self, a, b, mask=ALL):
        return a == b or not any(t < 1 and u > 0 for t, u in self.along(a, b, mask).values())

    def query_box(self, lo, hi, mask=ALL):
        return self.near_box(lo, hi, mask)


BRUTES = {"MeshIndex": BruteMesh, "EdgeIndex": BruteEdges, "BoxIndex": BruteBoxes}
