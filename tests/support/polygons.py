"""Polygons: an oracle, awkward ones, and the samples that the host tests ask for."""

import math
import random
from fractions import Fraction
from functools import partial

import numpy as np

import segfast
from segfast import batch, level

from support.families import TINIEST, quads

OUTSIDE, BOUNDARY, INSIDE = range(3)
MANY = 1 << 16  # points, which is enough for the batch to index any polygon


def containment(p, rings):
    """By the crossings of an upward ray, which is not the ray that segfast casts."""
    x, y = p
    is_odd = False
    for ring in rings:
        for a, b in zip(ring, [*ring[1:], *ring[:1]], strict=True):
            a, b = sorted([tuple(a), tuple(b)])
            if not a[0] <= x <= b[0]:
                continue
            if a[0] == b[0]:
                if a[1] <= y <= b[1]:
                    return BOUNDARY
                continue
            ax, ay, bx, by = map(Fraction, (*a, *b))
            height = ay + (Fraction(x) - ax) * (by - ay) / (bx - ax)
            if height == y:
                return BOUNDARY
            is_odd ^= height > y and x < b[0]
    return INSIDE if is_odd else OUTSIDE


def indexed(points, polygon, count=MANY):
    """The batch's answers, among enough other points to make it build its index."""
    padded = np.concatenate([points, np.full((count, 2), -np.finfo(float).max)])
    return batch.point_in_polygon(padded, polygon)[: len(points)]


def comb(n, slant=0):
    teeth = [
        (2 * k + dx + slant * y, y)
        for k in range(n // 4)
        for dx, y in [(0, 1), (0, 9), (1, 9), (1, 1)]
    ]
    return [[*teeth, (teeth[-1][0], 0), (0, 0)]]


def spiral(n):
    arm = [(dx * (4 + k), dy * (4 + k)) for k, (dx, dy) in enumerate(diamond(1) * (n // 8))]
    return [arm + [(x - np.sign(x).item(), y - np.sign(y).item()) for x, y in reversed(arm)]]


def diamond(size):
    return [(size, 0), (0, size), (-size, 0), (0, -size)]


def tangle(n, size=12):
    rng = random.Random(n)
    return [[(int(rng.random() * size), int(rng.random() * size)) for _ in range(n)]]


def tiles(n):
    rng, side = random.Random(n), math.isqrt(n)
    solid = [(x, y) for x in range(side) for y in range(side) if rng.random() < 0.4]
    return [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y in solid]


# Each gives rings of about n whole-numbered vertices.
SHAPES = {
    "comb": comb,
    "slanted comb": partial(comb, slant=3),
    "lying comb": lambda n: [[(y, x) for x, y in comb(n)[0]]],
    "spiral": spiral,
    "nest": lambda n: [diamond(k) for k in range(n // 4)],
    "fan": lambda n: [
        [(0, 0), (2 * k - n // 3, 16), (2 * k + 1 - n // 3, 16)] for k in range(n // 3)
    ],
    "tangle": tangle,
    "tiles": tiles,
    "twice round": lambda n: [comb(n // 2)[0] * 2],
    "stray": lambda n: [[*comb(n)[0], (-(2**50), 2**52)]],
    "level line": lambda n: [[(x, 3) for x, _ in tangle(n)[0]]],
    "upright line": lambda n: [[(3, y) for _, y in tangle(n)[0]]],
    "dots": lambda n: [[p] * (1 + k % 2) for k, p in enumerate(tangle(n)[0])],
}


def samples():
    """Exact arithmetic needs the most room on the widest exponents."""
    ring = [p for quad in quads("extremes", 10) for p in quad]
    points = [p for quad in quads("extremes", 10, seed=1) for p in quad]
    for p in points[:8]:
        yield "point_in_polygon", partial(segfast.point_in_polygon, p, [ring, np.array(points)])
    yield "batch.point_in_polygon", partial(batch.point_in_polygon, points, ring)
    yield "batch.point_in_polygon", partial(batch.point_in_polygon, points * 60, ring, workers=2)
    yield "level.from_grid", partial(level.from_grid, np.eye(3), cell=(TINIEST, 1e300))
    walls = np.stack([ring, np.roll(ring, 1, axis=0)], axis=1)
    for tol in 0, TINIEST, 1e300:
        yield "level.chains", partial(level.chains, walls, tol=tol)


def pinned():
    """A workload for the fingerprint, in tenths, which are often degenerate on paper."""
    rng = random.Random(4)
    rings = [np.array(ring) / 10 for ring in tangle(30) + spiral(40)]
    points = np.reshape([int(rng.random() * 60 - 30) / 20 for _ in range(8000)], (-1, 2))
    solid = [[rng.random() < 0.6 for _ in range(16)] for _ in range(16)]

    def work():
        walls = level.from_grid(solid, cell=(0.1, 0.3), origin=(0.7, -1e9))
        return [
            [segfast.point_in_polygon(p, rings) for p in points[:50]],
            [batch.point_in_polygon(some, rings) for some in (points[:50], points)],
            [walls, level.chains(walls), level.chains(walls, tol=0.1)],
        ]

    return work
