"""Seeded scenes of walls, and points and rays to ask about, that are hard on a grid.

A scene is an (n, 2, 2) array. Its layout strains the search structure; its placing, a scale or an
offset, strains the arithmetic that finds the cells.
"""

import math

import numpy as np

from support.families import FAMILIES, MAX, TINIEST, finite, nudge, quads
from support.oracle import sub

LAYOUTS = {}


def layout(draw):
    LAYOUTS[draw.__name__] = draw
    return draw


def turned(points, angle, offset=0):
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array(points, float) @ [[cos, sin], [-sin, cos]] + offset


def loop(points):
    """The walls of a closed polygon."""
    points = np.asarray(points, float)
    return np.stack([points, np.roll(points, -1, axis=0)], axis=1)


def circle(count, radius=1.0):
    angles = np.arange(count) * (2 * math.pi / count)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1) * np.reshape(radius, (-1, 1))


@layout
def town(rng, n):
    """Short walls at random, of which some cross."""
    a = rng.uniform(0, 100, (n, 2))
    return np.stack([a, a + rng.normal(0, 60 / math.sqrt(n), (n, 2))], axis=1)


@layout
def tiles(rng, n):
    """Some edges of a square lattice whose side is a power of two, as cells' sides may be."""
    side = 2 ** round(math.log2(n) / 2)
    corners = [(x, y) for x in range(side + 1) for y in range(side + 1)]
    edges = [(p, q) for p in corners for q in [(p[0] + 1, p[1]), (p[0], p[1] + 1)]]
    return rng.permutation([edge for edge in edges if max(edge[1]) <= side])[:n]


@layout
def lattice(rng, n):
    """Walls between nearby integer points: every kind of contact, and zero lengths."""
    a = rng.integers(0, math.isqrt(n) + 2, (n, 2))
    return np.stack([a, a + rng.integers(-2, 3, (n, 2))], axis=1)


@layout
def nested(rng, n):
    """Towns within towns, each a thousand times smaller, around one point."""
    center = rng.choice([0, 1 / 3]) * np.ones(2)
    return np.concatenate([(town(rng, n // 5) - 50) / 1000**k + center for k in range(5)])


@layout
def islands(rng, n):
    """Dense towns in a world a million times wider."""
    return np.concatenate([town(rng, n // 3) + rng.uniform(-1e8, 1e8, 2) for _ in range(3)])


@layout
def strays(rng, n):
    far = [[(1e30, 1e30), (1e30, 2e30)], [(-1e30, 5), (-1e30, 6)], [(40, 40), (1e30, -3e29)]]
    return np.concatenate([town(rng, n), rng.permutation(far)[: rng.integers(1, 4)]])


@layout
def highways(rng, n):
    """Long walls through a dense town, whose ends are too far away to say where they pass it."""
    count = n // 16 + 1
    reach = rng.normal(size=(count, 2)) * 10.0 ** rng.integers(2, 18, (count, 1))
    middle = rng.uniform(0, 100, (count, 2))
    return np.concatenate([town(rng, n), np.stack([middle - reach, middle + reach], axis=1)])


@layout
def powers(rng, n):
    """Each wall at its own scale, so that no depth of nesting separates them all."""
    return rng.uniform(1, 2, (n, 2, 2)) * 2.0 ** rng.integers(-300, 300, (n, 1, 1))


@layout
def verticals(rng, n):
    return np.array([[(x, 0), (x, 64)] for x in rng.permutation(n // 2 + 1)])


@layout
def slants(rng, n):
    return np.array([[(x / 8, 0), (x / 8 + 64, 64)] for x in rng.permutation(n // 4 + 1)])


@layout
def one_line(rng, n):
    """Bounds without a width or without a height."""
    walls = lattice(rng, n) + rng.integers(0, n, (n, 1, 1))
    walls[..., rng.integers(2)] = 3
    return walls


@layout
def copies(rng, n):
    return np.repeat(town(rng, 1), n // 8 + 2, axis=0)


@layout
def one_point(rng, n):
    return np.full((n // 8 + 2, 2, 2), rng.choice([0, 0.1]))


@layout
def star(rng, n):
    tips = circle(n // 8 + 3, 50)
    return np.stack([tips * 0, tips], axis=1) + rng.choice([0, 0.1])


@layout
def cave(rng, n):
    """One closed, jagged room around (0, 0)."""
    return loop(circle(n, rng.uniform(30, 50, n)))


def _stretched(walls, size):
    """Centred on zero, with `size` as the largest coordinate."""
    walls = walls - (walls.min() + walls.max()) / 2
    return walls / (np.abs(walls).max() or 1) * size


PLACINGS = {
    "plain": lambda walls: walls,
    "tenths": lambda walls: walls * 0.1,
    "at_1e9": lambda walls: walls + 1e9,
    "at_1e15": lambda walls: walls + np.array([1e15, -1e15]),
    "to_1e-320": lambda walls: _stretched(walls, 1e-320),
    "to_1e-160": lambda walls: _stretched(walls, 1e-160),
    "to_1e308": lambda walls: _stretched(walls, 1e308),
    "to_max": lambda walls: _stretched(walls, MAX),
    "flat": lambda walls: _stretched(walls, 1) * (1e200, 1e-200),
}
PLACED = [f"{name} {placing}" for name in ("town", "tiles") for placing in list(PLACINGS)[1:]]
NAMES = [*LAYOUTS, *PLACED, *FAMILIES]


def scene(name, n, seed=0):
    """At most about n walls, named "layout", "layout placing" or after a family."""
    if name in FAMILIES:
        return np.reshape(quads(name, n // 16 + 4, seed=seed), (-1, 2, 2))
    name, _, placing = name.partition(" ")
    walls = LAYOUTS[name](np.random.default_rng(seed), n).astype(float)
    return PLACINGS[placing or "plain"](walls)


def _mix(a, b, t):
    return finite(sum(finite([x * (1 - t), y * t])) for x, y in zip(a, b, strict=True))


def probe(rng, walls):
    """A point on, beside or far from the walls. `rng` is a random.Random, as below."""
    (a, b), (c, _) = (walls[rng.randrange(len(walls))].tolist() for _ in range(2))
    lo, hi = walls.min(axis=(0, 1)).tolist(), walls.max(axis=(0, 1)).tolist()
    cells = rng.choice([1, 2, 16, 64, rng.randint(3, 40)])
    on_cell_sides = [_mix(lo, hi, rng.randint(0, cells) / cells)[axis] for axis in (0, 1)]
    far = 10.0 ** rng.choice([3, 9, 16, 17, 30, 300])
    point = rng.choice(
        [
            a,
            b,
            _mix(a, b, rng.choice([0.5, -1, 2, rng.random()])),
            _mix(a, c, rng.uniform(-0.2, 1.2)),
            (a[0], c[1]),
            (_mix(a, b, rng.uniform(-2, 3))[0], _mix(a, b, rng.uniform(-2, 3))[1]),
            on_cell_sides,
            [x + rng.choice([0, 1, -1, rng.uniform(-1, 1)]) * far for x in a],
        ]
    )
    ulps = rng.choice([0, 0, 1])
    return tuple(nudge(x, rng.randint(-ulps, ulps)) for x in finite(point))


def span(rng, walls):
    """Two points: unrelated, equal, level with each other, or on the line of one wall."""
    p, q = probe(rng, walls), probe(rng, walls)
    a, b = walls[rng.randrange(len(walls))].tolist()
    along = [_mix(a, b, t) for t in rng.sample([-3, -1, 0, 0.5, 1, 2], 2)]
    others = (p, p), (p, (p[0], q[1])), (p, (q[0], p[1])), (p, tuple(a)), (p, _mix(p, a, 2)), along
    return tuple(rng.choice([(p, q), rng.choice(others)]))


def ray(rng, walls):
    """An origin, and a direction of any length that a double holds."""
    p, q = span(rng, walls)
    direction = finite(y - x for x, y in zip(p, q, strict=True))
    if not any(direction) or rng.random() < 0.15:
        other = rng.choice([0.0, -0.0, 1.0, -1.0, 0.5, TINIEST, -1e-17, 1e-300])
        direction = rng.sample([rng.choice([-1.0, 1.0]), other], 2)
    if rng.random() < 0.3:
        size = rng.choice([-1072, -1030, -600, 0, 600, 1024])
        shift = size - math.frexp(max(map(abs, direction)))[1]
        direction = [math.ldexp(x, shift) for x in direction]
    return p, tuple(direction)


def viewpoints(rng, walls, count):
    """Origins with a reach that neither vanishes nor overflows."""
    while count:
        origin, other = span(rng, walls)
        reach = max(map(abs, finite(sub(other, origin)))) * rng.choice([0.25, 1, 1, 4, 1e6])
        if all(-MAX <= x - reach < x < x + reach <= MAX for x in origin):
            count -= 1
            yield origin, reach


def unit_ring(count):
    """Walls round the origin, all about equally near it."""
    angles = np.linspace(0, 2 * np.pi, count + 1)
    points = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.stack([points[:-1], points[1:]], axis=1)
