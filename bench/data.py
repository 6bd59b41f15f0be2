"""Seeded input. Pairs are four (n, 2) arrays a, b, c, d; walls are one (n, 2, 2) array."""

import math
from typing import Any

import numpy as np

import segfast

from . import wad
from .harness import Run

Arrays = tuple[np.ndarray, ...]
MILLION = 1_000_000


def uniform(rng: np.random.Generator, n: int, dimensions: int = 2) -> Arrays:
    """Pairs anywhere in a square; 23% meet."""
    return tuple(rng.uniform(-100, 100, (4, n, dimensions)))


def grid(rng: np.random.Generator, n: int) -> Arrays:
    """Pairs with coordinates 0 to 15; 8% have a zero orientation."""
    return tuple(rng.integers(0, 16, (4, n, 2)).astype(float))


def near(rng: np.random.Generator, n: int) -> Arrays:
    """Pairs with c within 3 ulps of ab, where plain floating point cannot tell the side."""
    a, b, _, d = uniform(rng, n)
    c = a + rng.random((n, 1)) * (b - a)
    return a, b, c + rng.integers(-3, 4, (n, 2)) * np.spacing(c), d


def headings(rng: np.random.Generator, n: int) -> np.ndarray:
    angles = rng.uniform(0, 2 * math.pi, n)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def scattered(rng: np.random.Generator, n: int) -> np.ndarray:
    """Walls of length 1, one to a unit of area."""
    starts = rng.uniform(0, math.sqrt(n), (n, 2))
    return np.stack([starts, starts + headings(rng, n)], axis=1)


def level(run: Run) -> np.ndarray:
    return wad.map12(run.freedoom).walls


def million(run: Run) -> np.ndarray:
    return scattered(run.rng(), run.size(MILLION))


def cave(run: Run, tiles: int) -> np.ndarray:
    """A square of smoothed noise, half of it solid."""
    noise = run.rng().random((math.isqrt(tiles),) * 2)
    for axis in 0, 1, 0, 1:
        noise = noise + np.roll(noise, 1, axis) + np.roll(noise, -1, axis)
    return noise > np.median(noise)


def level_walls(run: Run) -> np.ndarray:
    """The walls of `level` that have solid rock behind them."""
    return wad.map12(run.freedoom).one_sided


def cave_walls(run: Run, tiles: int = 256 * 256) -> np.ndarray:
    """A tile is 64 wide, as in Freedoom."""
    return segfast.level.from_grid(cave(run, run.size(tiles)), cell=64)


def largest_room(walls: np.ndarray) -> Any:
    """A `level.Room`, with 4,723 vertices for `level_walls` and about 4,400 for `cave_walls`."""
    return max(segfast.level.rooms(walls), key=lambda room: room.area)


def sides_of(*rings: np.ndarray) -> np.ndarray:
    return np.concatenate([np.stack([ring, np.roll(ring, -1, axis=0)], axis=1) for ring in rings])


def hall(rng: np.random.Generator, pillars: int) -> np.ndarray:
    """The walls of square pillars of half-diagonal 2, turned at random, and 30 apart on a grid.

    The last four walls go round them all.
    """
    side = math.isqrt(pillars)
    centers = 30.0 * (1 + np.stack(np.divmod(np.arange(side * side), side), axis=1))
    x, y = 2 * headings(rng, len(centers)).T
    corners = np.stack([x, y, -y, x, -x, -y, y, -x], axis=1).reshape(-1, 4, 2) + centers[:, None]
    return sides_of(*corners, 30.0 * (side + 1) * np.array([(0, 0), (1, 0), (1, 1), (0, 1)]))


def points_in(rng: np.random.Generator, room: Any, n: int, radius: float = 0.0) -> np.ndarray:
    """Points in a `level.Room`, further than `radius` from its walls."""
    rings = [room.outline, *room.holes]
    index, found = segfast.SegmentIndex(sides_of(*rings)), np.empty((0, 2))
    while len(found) < n:
        points = points_among(rng, room.outline[None], 4 * n + 100)
        points = points[segfast.batch.point_in_polygon(points, rings) > 0]
        found = np.concatenate([found, points[index.nearest_many(points).distance > radius]])
    return found[:n]


def points_among(rng: np.random.Generator, walls: np.ndarray, n: int) -> np.ndarray:
    return rng.uniform(walls.min(axis=(0, 1)), walls.max(axis=(0, 1)), (n, 2))


def rays_from(rng: np.random.Generator, origins: np.ndarray) -> Arrays:
    """Origins and directions whose sum is exact, so that checks can name a ray by two points."""
    step = np.spacing(2 * (np.abs(origins).max() + 1))
    return tuple(np.round(each / step) * step for each in (origins, headings(rng, len(origins))))


def rays_among(rng: np.random.Generator, walls: np.ndarray, n: int) -> Arrays:
    return rays_from(rng, points_among(rng, walls, n))


def linestrings(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    import shapely

    return shapely.linestrings(np.stack([starts, ends], axis=1))
