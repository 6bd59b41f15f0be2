"""The index's queries without an index: look at every wall, and decide in rational arithmetic.

segfast.batch, which other tests hold to the oracle, only sets aside walls that cannot matter.
Answers are plain data, as the oracle's are.
"""

import functools
import itertools
from fractions import Fraction
from math import inf

import numpy as np

from segfast import batch

from support import oracle
from support.oracle import Shape, contact, cross, dot, exact, rational, rounded, rounded_point, sub

ALL = 2**32 - 1


def unit(vector):
    square = dot(vector, vector)
    return tuple(
        oracle.rounded_root(Fraction(x * x, square), 0, 1 if x > 0 else -1) for x in vector
    )


def facing(ray, wall):
    """The exact normal of a hit."""
    (x, y), turn = wall.step, cross(ray.step, wall.step)
    return (-y, x) if turn > 0 else (y, -x) if turn < 0 else sub((0, 0), ray.step)


class Brute:
    def __init__(self, walls, layers=1):
        self.walls = np.asarray(walls, float).reshape(-1, 2, 2)
        self.a, self.b = self.walls[:, 0], self.walls[:, 1]
        self.lo, self.hi = self.walls.min(axis=1), self.walls.max(axis=1)
        self.layers = np.broadcast_to(np.asarray(layers, np.int64), len(self.walls))
        self.shape = functools.cache(lambda i: Shape.through(*self.walls[i].tolist()))

    def seen(self, candidates, mask):
        return np.flatnonzero(candidates & (self.layers & mask != 0)).tolist()

    def along(self, a, b, mask):
        """(t of the first shared point, index, kind) of each wall that segment ab meets."""
        shape = Shape.through(a, b)
        for i in self.seen(batch.intersects(a, b, self.a, self.b), mask):
            kind, point, _ = contact(shape, self.shape(i))
            if kind > 0:
                yield shape.project(point), i, kind

    def raycast(self, origin, direction, min_t=None, max_t=inf, mask=ALL):
        ray, best = Shape.cast(origin, direction, max_t), None
        enter = batch.raycast_box(origin, direction, self.lo, self.hi, max_t=max_t)[:, 0]
        for i in sorted(self.seen(enter >= 0, mask), key=enter.__getitem__):
            # Rounding keeps order, so the boxes from here on are all entered after the best hit.
            if best and enter[i] > rounded(best[0]):
                break
            # max_t cuts the ray short, which does not move the first shared point.
            kind, point, _ = contact(ray, self.shape(i))
            if kind > 0 and oracle.is_after(ray.project(point), min_t):
                best = min(best or (inf,), (ray.project(point), i, point))
        if not best:
            return None
        t, i, point = best
        normal = facing(ray, self.shape(i))
        u = self.shape(i).project(point)
        return i, rounded(t), rounded(u), oracle.rounded_toward(point, normal), unit(normal)

    def line_of_sight(self, a, b, mask=ALL):
        return not any(kind == oracle.OVERLAP or 0 < t < 1 for t, _, kind in self.along(a, b, mask))

    def query(self, a, b, mask=ALL):
        return [i for _, i, _ in sorted(self.along(a, b, mask))]

    def squared_distance(self, p, i):
        (p,), wall = exact(p), self.shape(i)
        return oracle.squared_distance(p, wall.at(wall.nearest(p)))

    def nearest(self, p, max_distance=inf, mask=ALL):
        distance = batch.closest_point(p, self.a, self.b).distance
        least = distance[self.seen(True, mask)].min(initial=inf)
        ties = [(self.squared_distance(p, i), i) for i in self.seen(distance == least, mask)]
        if not ties or min(ties)[0] > rational(max_distance) ** 2:
            return None
        i = min(ties)[1]
        return i, *oracle.closest_point(p, *self.walls[i].tolist())

    def within(self, p, distance, mask=ALL):
        near = self.seen(batch.closest_point(p, self.a, self.b).distance <= distance, mask)
        ranked = sorted((self.squared_distance(p, i), i) for i in near)
        return [
            (i, *oracle.closest_point(p, *self.walls[i].tolist()))
            for gap, i in ranked
            if gap <= rational(distance) ** 2
        ]

    def query_box(self, lo, hi, mask=ALL):
        """A wall misses a box if their bounds do, or if all four corners are to one side of it."""
        near = np.all((self.lo <= hi) & (self.hi >= lo), axis=1)
        inside = np.all((self.lo >= lo) & (self.hi <= hi), axis=1)
        corners = list(itertools.product(*zip(*exact(lo, hi), strict=True)))

        def straddles(wall):
            sides = [cross(wall.step, sub(corner, wall.origin)) for corner in corners]
            return min(sides) <= 0 <= max(sides)

        return [i for i in self.seen(near, mask) if inside[i] or straddles(self.shape(i))]

    def pairs(self, other=None):
        """(first, second, kind, point, whether it is a joint) of every two walls that meet."""
        found, two = [], other or self
        for i, (a, b) in enumerate(self.walls):
            start = 0 if other else i + 1
            meets = batch.intersects(a, b, two.a[start:], two.b[start:])
            for j in (start + np.flatnonzero(meets)).tolist():
                kind, point, _ = contact(self.shape(i), two.shape(j))
                point = rounded_point(point)
                ends = self.walls[i].tolist(), two.walls[j].tolist()
                joint = kind == oracle.TOUCH and all(list(point) in pair for pair in ends)
                found.append((i, j, kind, point, joint))
        return found
