"""Scenes on which a plain grid or a plain tree collapses, each at two sizes."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from .. import data
from ..data import Arrays
from ..harness import Group, Result, Row, Run, within
from .index import bytes_a_segment, race_embree

# Given a generator and the numbers of walls and rays, a scene is walls, origins and directions.
Scene = Callable[[np.random.Generator, int, int], Arrays]
SMALL, LARGE = 10_000, 100_000
FAR = 1e9


def town(rng: np.random.Generator, n: int, rays: int) -> Arrays:
    walls = data.scattered(rng, n)
    return walls, *data.rays_among(rng, walls, rays)


def town_in_a_wide_world(rng: np.random.Generator, n: int, rays: int) -> Arrays:
    """A tenth of the walls are spread over a world a million times wider. Rays start in town."""
    walls, origins, directions = town(rng, n - n // 10, rays)
    world = data.scattered(rng, n // 10)
    world = (world - world.mean()) * 1e6 * np.ptp(walls) / np.ptp(world)
    return np.concatenate([walls, world]), origins, directions


def one_stray(rng: np.random.Generator, n: int, rays: int) -> Arrays:
    walls, origins, directions = town(rng, n, rays)
    walls[n // 2] = (1e30, 1e30), (1.1e30, 1e30)
    return walls, origins, directions


def long_diagonals(rng: np.random.Generator, n: int, rays: int) -> Arrays:
    """One wall in a hundred runs from near a corner to near the opposite one."""
    walls, origins, directions = town(rng, n, rays)
    ends = rng.uniform(0, 0.3, walls[::100].shape)
    ends[:, 1] += 0.7
    ends[::2, :, 0] = 1 - ends[::2, :, 0]
    walls[::100] = ends * math.sqrt(n)
    return walls, origins, directions


def tile_map(rng: np.random.Generator, n: int, rays: int) -> Arrays:
    """A quarter of the tile edges are walls. Rays go from corners, edge middles and tile centres
    towards others nearby, so they keep passing through joints and along walls."""
    side = math.isqrt(2 * n)
    cell, axis = np.divmod(rng.choice(2 * side * side, n, replace=False), 2)
    starts = np.column_stack(np.divmod(cell, side))
    walls = 32.0 * np.stack([starts, starts + np.eye(2)[axis]], axis=1)
    steps = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if x or y]
    return walls, 16.0 * rng.integers(0, 2 * side, (rays, 2)), 16.0 * rng.choice(steps, rays)


def parallel_lines(angle: float, rng: np.random.Generator, n: int, rays: int) -> Arrays:
    """Lines one apart, as long as the stack of them is high. Rays start among them."""
    walls = np.zeros((n, 2, 2))
    walls[:, 1, 0], walls[:, :, 1] = n, np.arange(n)[:, None]
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    return walls @ turn, *data.rays_from(rng, data.points_among(rng, walls, rays) @ turn)


def far_town(rng: np.random.Generator, n: int, rays: int) -> Arrays:
    walls = data.scattered(rng, n) + FAR
    return walls, *data.rays_among(rng, walls, rays)


def cast(scene: Scene, n: int, rays: int, shift: float, run: Run) -> Result:
    return race_embree(run, *scene(run.rng(), run.size(n), run.size(rays)), shift)


def memory_growth(scene: Scene, run: Run) -> Result:
    return [bytes_a_segment(scene(run.rng(), run.size(n), 1)[0]) for n in (LARGE, SMALL)]


def rows(name: str, scene: Scene, rays: int = 200_000, shift: float = 0.0) -> list[Row]:
    # Where float32 cannot hold the scene, Embree's time is only a yardstick.
    peer, target = ("Embree, at the origin", None) if shift else ("Embree", within(1))
    return [
        *(
            Row(f"{name}, {n:,}", partial(cast, scene, n, rays, shift), peer, target)
            for n in (SMALL, LARGE)
        ),
        Row(
            f"{name}, {LARGE:,}: memory a segment",
            partial(memory_growth, scene),
            f"segfast, {SMALL:,}",
            within(1.2),
            timed=False,
        ),
    ]


GROUP = Group(
    "Awkward scenes",
    "`raycast_many` on the given number of walls. Times are for one ray of 200,000, or of fewer"
    " where Embree is slow: 50,000 among diagonals, 5,000 among slanted lines.",
    [
        *rows("a town in a world 1e6 times wider", town_in_a_wide_world),
        *rows("a stray segment at 1e30", one_stray),
        *rows("long diagonals among short walls", long_diagonals, rays=50_000),
        *rows("a tile map with round rays", tile_map),
        *rows("parallel lines along an axis", partial(parallel_lines, 0.0)),
        *rows("parallel lines, slanted", partial(parallel_lines, 0.6), rays=5_000),
        *rows("coordinates around 1e9", far_town, shift=FAR),
    ],
)
