"""Rooms and outlines: shapes for their tests, and the samples that the host tests ask for."""

import math
import random
from functools import partial

import numpy as np

from segfast import batch, level

from support.families import TINIEST, quads
from support.polygons import diamond, spiral, tangle
from support.scenes import loop

TOLERANCE = 2.0**-44


def box(left, bottom, right, top):
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def walls_of(*rings):
    return np.concatenate([loop(ring) for ring in rings])


def turned(points, degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, y = np.moveaxis(np.asarray(points, float), -1, 0)
    return np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1)


def has_near_miss(pieces, reach):
    """By brute force: whether a vertex is within `reach` of a piece that does not end there."""
    p, a, b = pieces.reshape(-1, 1, 2), pieces[:, 0], pieces[:, 1]
    is_other = (p != a).any(axis=2) & (p != b).any(axis=2)
    return bool((batch.on_segment(p, a, b, tol=reach) & is_other).any())


def stack(n, heading=(1, 0)):
    """Walls of length n along one line, each a step further on."""
    return (np.arange(n)[:, None] + [0.0, n])[..., None] * heading


def samples():
    """Exact arithmetic needs the most room on the widest exponents, and sorting on a large hub."""
    rings = np.array(quads("extremes", 4))
    walls, points = walls_of(*rings), np.reshape(quads("extremes", 10, seed=1), (-1, 2))
    rim = np.array([(x, 1 + x * x) for x in range(-1000, 1000)], float)
    wheel = np.concatenate([loop(rim), np.stack([0 * rim, rim], axis=1)])
    heap = np.add(diamond(64), np.reshape(tangle(80, 40), (-1, 1, 2)))
    for each in walls, wheel, stack(600, (0.6, 0.8)):
        yield "level.rooms", partial(level.rooms, each)
    yield "level.rooms", partial(level.rooms, walls, snap=TINIEST)
    for polygons in rings, heap:
        yield "level.outline", partial(level.outline, polygons)
    # The first query builds the search, so these two start afresh.
    yield "level.Rooms.locate", lambda: level.rooms(walls).locate(points[0])
    yield "level.Rooms.locate_many", lambda: level.rooms(walls).locate_many(points)
    found, many = level.rooms(walls), np.tile(points, (125, 1))
    yield "level.Rooms.locate_many", partial(found.locate_many, many, workers=2)
    yield "level.Room", partial(found.__getitem__, 0)


def pinned():
    """A workload for the fingerprint, in tenths, which are often degenerate on paper."""
    rng = random.Random(4)
    rings = [np.array(ring) / 10 for ring in tangle(24) + spiral(40)]
    walls = walls_of(*rings)
    points = np.reshape([int(rng.random() * 60 - 30) / 20 for _ in range(1000)], (-1, 2))
    heap = np.add(diamond(64), np.reshape(tangle(80, 40), (-1, 1, 2))) / 10
    far, crowd = walls + 1e9, stack(600, (0.6, 0.8))

    def described(found):
        answers = [found.locate(p) for p in points[:20]], found.locate_many(points)
        return [found.segments, found.source, found.left, found.right, list(found), answers]

    return lambda: [
        [described(level.rooms(each)) for each in (walls, far, crowd)],
        described(level.rooms(walls, snap=0.03)),
        [level.outline(polygons) for polygons in (rings, [rings], heap)],
    ]


def stored_values():
    found = level.rooms([*walls_of(box(0, 0, 8, 6), box(1, 1, 2, 2.5)), [(4, -1), (5, 7)]])
    return {"rooms": found, "no rooms": level.rooms([]), "room": found[0]}
