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
from support.families import MAX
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

    def closest(self, p, max_distance, mask, foot):
        """(distance, index, point, parameters), given each item's exact nearest point."""
        corner, (q,) = np.clip(p, self.lo, self.hi), exact(p)

        def rank(i):
            point, *parameters = foot(q, *self.item(i))
            gap = squared_distance(q, point)
            return rounded_root(gap), gap, i, point, parameters

        best = self.least(batch.closest_point(p, corner, corner).distance, mask, rank)
        if not best or best[1] > rational(max_distance) ** 2:
            return None
        distance, _, i, point, parameters = best
        return i, rounded_point(point), *rounded_point(parameters), distance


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


class BruteMesh(Items):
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

    def nearest(self, p, max_distance=inf, mask=ALL):
        return self.closest(p, max_distance, mask, foot_on_triangle)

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
    def __init__(self, vertices, edges, radius=0.0, layers=1):
        super().__init__(vertices[edges], layers)
        self.radii = np.broadcast_to(radius, len(edges)).tolist()

    def raycast(self, origin, direction, radius=0.0, max_t=inf, through=False, mask=ALL):
        ray = Shape.cast(origin, direction, max_t, through)

        def rank(i):
            reach = rational(self.radii[i]) + rational(radius)
            if inside := oracle.in_capsule(ray, *self.item(i), reach):
                offset, square = inside[0]
                t = rounded_root(square, offset, -1)
                return t, t, i, offset, square
            return None

        with np.errstate(over="ignore", under="ignore"):
            wider = np.nextafter(np.add(self.radii, radius), inf)
        floors = batch.raycast_capsule(
            origin, direction, *self.columns, np.minimum(wider, MAX), max_t=max_t, through=through
        )
        if not (best := self.least(np.where(wider > MAX, 0, floors[:, 0]), mask, rank)):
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

    def nearest(self, p, max_distance=inf, mask=ALL):
        return self.closest(p, max_distance, mask, foot_on_edge)


class BruteBoxes(Items):
    def __init__(self, lo, hi, layers=1):
        super().__init__(np.stack([lo, hi], axis=1), layers)

    def raycast(self, origin, direction, max_t=inf, through=False, mask=ALL):
        ray = Shape.cast(origin, direction, max_t, through)

        def rank(i):
            enter, leave = oracle.in_box(ray, *self.item(i))
            return rounded(enter), enter, i, leave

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

    def query(self, a, b, mask=ALL):
        segment = Shape.through(a, b)
        near = self.query_box(np.minimum(a, b), np.maximum(a, b), mask)
        first = {i: inside[0] for i in near if (inside := oracle.in_box(segment, *self.item(i)))}
        return sorted(first, key=first.get)

    def query_box(self, lo, hi, mask=ALL):
        return self.seen(np.all((self.lo <= hi) & (self.hi >= lo), axis=1), mask)


BRUTES = {"MeshIndex": BruteMesh, "EdgeIndex": BruteEdges, "BoxIndex": BruteBoxes}
