"""Small seeded levels for the tests of paths, about ten units across, and places in them."""

import math

import numpy as np
import pytest

from segfast import SegmentIndex, level

SIDE = 10


@pytest.fixture(params=["roadmap", "lazy"])
def search(request, monkeypatch):
    """Each of the two searches for a body's path. Small levels would get only the first."""
    if request.param == "lazy":
        monkeypatch.setattr("segfast._paths.planning.ROADMAP_BUDGET", 0)


def trials(count):
    return map(np.random.default_rng, range(count))


def ring(*corners):
    return np.stack([corners, np.roll(corners, -1, axis=0)], axis=1).astype(float)


def sticks(rng):
    """In general position, so that they cross at points which must be rounded."""
    starts = rng.uniform(0, SIDE, (rng.integers(1, 13), 2))
    return np.stack([starts, starts + rng.normal(0, 3, starts.shape)], axis=1)


def lattice(rng):
    """Between few points, so that they share ends, overlap, touch and cross. Some are posts."""
    starts = rng.integers(0, 6, (rng.integers(2, 16), 2))
    return 2.0 * np.stack([starts, starts + rng.integers(-2, 3, starts.shape)], axis=1)


def fences(rng):
    """Along the axes, with T-junctions, overlaps and loose ends."""
    starts = rng.integers(0, 6, (rng.integers(3, 20), 2))
    steps = np.eye(2)[rng.integers(0, 2, len(starts))] * rng.integers(-3, 4, (len(starts), 1))
    return 2.0 * np.stack([starts, starts + steps], axis=1)


def posts(rng):
    dots = rng.integers(0, 2 * SIDE, (rng.integers(1, 22), 1, 2)) / 2
    return np.concatenate([dots.repeat(2, axis=1), lattice(rng)[: rng.integers(3)]])


def tiles(rng):
    """A maze of tiles 2 wide, some of which touch only at their corners."""
    solid = rng.random((5, 5)) < rng.uniform(0.15, 0.5)
    solid[2, 2] = True
    return level.from_grid(np.pad(solid, 1, constant_values=rng.random() < 0.5), cell=2) - 2


def rocks(rng):
    """Polygons that may overlap, in a room."""
    found = [ring((0, 0), (SIDE, 0), (SIDE, SIDE), (0, SIDE))]
    for _ in range(rng.integers(1, 6)):
        angles = np.sort(rng.uniform(0, math.tau, rng.integers(3, 7)))
        around = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.2, 2.5)
        found.append(ring(*around + rng.uniform(0, SIDE, 2)))
    return np.concatenate(found)


def chains(rng):
    """Winding lines of walls, many of them shorter than a body is wide."""
    found = []
    for _ in range(rng.integers(1, 4)):
        angles = rng.uniform(0, 7) + rng.normal(0, rng.choice([0.05, 0.5, 2]), 7).cumsum()
        steps = np.column_stack([np.cos(angles), np.sin(angles)]) * 4 ** rng.uniform(-3, 1, (7, 1))
        found.append(ring(*rng.uniform(2, 8, 2) + steps.cumsum(axis=0))[:-1])
    return np.concatenate(found)


def twins(rng):
    """Each wall was computed twice, with an error."""
    walls = [sticks, rocks, lattice, chains][rng.integers(4)](rng)[-5:]
    errors = rng.normal(size=walls.shape) * 10 ** rng.uniform(-12, -7, (len(walls), 1, 1))
    return np.concatenate([walls, walls + errors])


def askew(rng):
    """Walls that are nearly along the axes, and nearly meet."""
    walls = [fences, tiles][rng.integers(2)](rng)
    return walls + rng.normal(size=walls.shape) * 10 ** rng.uniform(-15, -6)


def specks(rng):
    """Posts that rounding has drawn out into tiny walls."""
    walls = posts(rng)[-8:]
    return walls + rng.normal(size=walls.shape) * 10 ** rng.uniform(-15, -8, (len(walls), 1, 1))


ROUND = {each.__name__: each for each in (lattice, fences, posts, tiles)}
SCENES = ROUND | {each.__name__: each for each in (sticks, rocks, chains)}
# A point's answers in these would depend on which near misses are closed. A body's do not.
FOR_BODIES = SCENES | {each.__name__: each for each in (twins, askew, specks)}


def placing(rng):
    """A function that turns, scales and shifts points, and its scale."""
    angle, scale = rng.uniform(0, math.tau), rng.choice([1, 0.1, 37.3])
    cos, sin = scale * math.cos(angle), scale * math.sin(angle)
    shift = scale * rng.choice([0, 30, 1e4]) * rng.normal(size=2)

    def place(points):
        x, y = np.moveaxis(np.asarray(points, float), -1, 0)
        return np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1) + shift

    return place, scale


def with_doors(rng, walls):
    """An index with walls in several layers, some in none; and masks to ask it with."""
    layers = rng.choice([1, 1, 1, 2, 2, 4, 6, 3, 1 << 31, 0], len(walls)).astype(np.uint32)
    return SegmentIndex(walls, layers=layers), [1, 2, 5, 0xFFFFFFFF, 1 << 31 | 1, 0]


def anywhere(rng, count):
    """One in ten is far outside the level."""
    spread = rng.choice([1, 30, 1e4], (count, 1), p=[0.9, 0.05, 0.05])
    return SIDE / 2 + rng.uniform(-6, 6, (count, 2)) * spread


def round_places(rng, walls, count):
    """Whole points, the ends of walls, and their middles."""
    on_walls = np.concatenate([walls[:, 0], walls[:, 1], walls.mean(axis=1)])
    whole = rng.integers(-1, SIDE + 2, (count, 2))
    return np.where(rng.random((count, 1)) < 0.5, whole, rng.choice(on_walls, count))


def near_ends(rng, walls, count):
    """From a few roundings away from the ends of walls, to a millionth."""
    ends = rng.choice(walls.reshape(-1, 2), count)
    return ends + rng.normal(size=ends.shape) * 10 ** rng.uniform(-14, -6, (count, 1))


def hit_points(rng, index, count):
    """Where rays hit the walls, which is on them or a rounding in front."""
    origins, targets = anywhere(rng, count), rng.choice(index.segments, count)
    shares = rng.random((count, 1))
    aims = targets[:, 0] * shares + targets[:, 1] * (1 - shares)
    hits = index.raycast_many(origins, aims - origins)
    return np.where(hits.hit[:, None], hits.point, origins)


def slid_to(rng, index, points, radius):
    """Where bodies come to rest, which is mostly against a wall or in a corner."""
    toward = rng.choice(index.segments, len(points)).mean(axis=1) - points
    return index.slide_many(points, toward * rng.uniform(0.5, 2), radius).position
