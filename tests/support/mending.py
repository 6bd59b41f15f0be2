"""Sloppy levels, and the samples of `level.mend` that the host tests ask for."""

import random
from functools import partial

import numpy as np

from segfast import batch, level

from support import scenes
from support.families import TINIEST, quads
from support.validator import leeway


def chain(points):
    """The walls of an open polyline."""
    return scenes.loop(points)[:-1]


def hub(count):
    tips = scenes.circle(count, 1000)
    return np.stack([0 * tips, tips], axis=1)


def slanted(count):
    """Long lines side by side, 0.707 apart."""
    return np.array([[(x, 0), (x + count, count)] for x in range(count)], float)


def stack(count):
    """Walls along one line, all of which overlap."""
    return np.array([[(x, 0), (x + count, 0)] for x in range(count)], float)


def shelves(count, posts=1):
    """Level walls 0.75 apart. At a gap of 1, each post calls for bridges up through all of them."""
    walls = [[(0, 0.75 * k), (4 * posts + 4, 0.75 * k)] for k in range(count)]
    return np.array(walls + [[(4 * k + 4, -9), (4 * k + 4, -0.5)] for k in range(posts)])


def _boxes(rng):
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    corners = square * rng.uniform(1, 15, (8, 1, 2)) + rng.uniform(0, 30, (8, 1, 2))
    return np.concatenate([scenes.loop(box) for box in corners]), rng.choice([0.5, 1, 2])


def _tower(rng):
    radius = rng.uniform(10, 30)
    tower = scenes.loop(np.add(scenes.circle(64, radius), (0, radius + rng.uniform(-1, 1))))
    return np.concatenate([[[(-900, 0), (700, 0)]], tower]), rng.uniform(1, 2)


def _stairs(rng):
    step = rng.uniform(1, 4, 2)
    corners = [step * (k + dx, k) for k in range(20) for dx in (0, 1)]
    return np.concatenate([[[(0, 0), (1000, 0)]], chain(corners)]), step.max() * rng.uniform(0.8, 1)


def _dashes(rng):
    """Long and short walls along one slanted line, but for rounding."""
    along = np.cumsum(rng.choice([0.1, 0.3, 0.7, 5], 40))
    return (along[:, None] * rng.normal(size=2) + rng.normal(size=2)).reshape(-1, 2, 2), 1.0


def _shaky_tiles(rng):
    walls = scenes.tiles(rng, 40)
    return walls + rng.normal(0, 0.03, walls.shape), rng.choice([0.03, 0.1, 0.3])


# Each gives walls, and a gap at which they are at fault.
LEVELS = {
    "sticks": lambda rng: (scenes.town(rng, 40), rng.choice([2, 4, 6])),
    "lattice": lambda rng: (scenes.lattice(rng, 30), rng.choice([0.3, 0.5, 1])),
    "tenths": lambda rng: (rng.integers(0, 11, (14, 2, 2)) / 10, rng.choice([0.01, 0.03, 0.1])),
    "caves": lambda rng: (np.concatenate([scenes.cave(rng, 30), scenes.cave(rng, 30) * 0.7]), 4),
    "sheaf": lambda rng: (rng.normal([(0, 0), (100, 0)], 2, (8, 2, 2)), rng.choice([0.5, 1, 2])),
    "boxes": _boxes,
    "tower": _tower,
    "stairs": _stairs,
    "dashes": _dashes,
    "shaky tiles": _shaky_tiles,
}


def sloppy(name, seed):
    """Walls and a gap. Odd seeds shuffle the walls, and every third turns the level."""
    rng = np.random.default_rng(seed)
    walls, gap = LEVELS[name](rng)
    if seed % 3 == 2:
        walls = walls @ np.array([(0.6, 0.8), (-0.8, 0.6)])
    return np.array(rng.permutation(walls) if seed % 2 else walls, float), float(gap)


def assert_not_dragged(walls, result, snap):
    whole = walls[result.source, None]
    bound = leeway(walls, snap)
    assert batch.on_segment(result.segments, whole[:, :, 0], whole[:, :, 1], tol=bound).all()


def samples():
    """Exact arithmetic needs the most room on the widest exponents, and a BSP tree recurses."""
    ends = np.reshape(quads("extremes", 6), (-1, 2, 2))
    for gap in TINIEST, 1, 1e300:
        yield "level.mend", partial(level.mend, ends, gap=gap)
    yield "level.mend", partial(level.mend, slanted(1000), gap=1)
    yield "level.mend", partial(level.mend, shelves(12), gap=1)


def pinned():
    """A workload for the fingerprint: tenths, which are often degenerate on paper, and a ramp."""
    rng = random.Random(5)
    tenths = np.reshape([int(rng.random() * 21) / 10 for _ in range(4 * 24)], (-1, 2, 2))
    sticks = np.reshape([rng.random() for _ in range(4 * 16)], (-1, 2, 2))
    jobs = [(tenths, 0.05), (tenths + 1e9, 0.1), (sticks * 1e300, 4e298), (shelves(12) / 10, 0.1)]
    jobs.append((np.ldexp(np.floor(sticks * 2**20), -1074), 2.0**-1059))
    ramp = np.concatenate([[[(0, 0), (1000, 0)]], chain([(4 * i, 3 * i) for i in range(23)])])
    return lambda: [[level.mend(walls, gap=gap) for walls, gap in jobs], level.split(ramp, snap=4)]
