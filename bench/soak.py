"""Bodies that slide and bounce about a map for many steps, each of which is then checked.

The checks use `nearest_many` and `line_of_sight_many` without a radius, which the movers' own
search plays no part in.
"""

import math
from collections import Counter
from collections.abc import Callable

import numpy as np

import segfast

from . import data

RADIUS = 16.0
SHORT = 2.0**-30  # the promised bound on stopping short, as a share of the largest number


def turned(walls: np.ndarray, angle: float = 0.4321) -> np.ndarray:
    x, y, cos, sin = walls[..., 0], walls[..., 1], math.cos(angle), math.sin(angle)
    return np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1)


PLACINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "as they are": lambda walls: walls,
    "turned": turned,
    "turned and moved to 1e7": lambda walls: turned(walls) + 1e7,
}


def regions(walls: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A function that numbers the sealed region that each point is in, by Shapely; -1 outside."""
    import shapely

    faces = shapely.polygonize(shapely.get_parts(shapely.node(shapely.multilinestrings(walls))))
    faces = shapely.get_parts(faces)
    shapely.prepare(faces)
    tree = shapely.STRtree(faces)

    def region_of(points: np.ndarray) -> np.ndarray:
        point, face = tree.query(shapely.points(points))
        inside = shapely.intersects_xy(faces[face], *points[point].T)
        found = np.full(len(points), -1)
        found[point[inside]] = face[inside]
        return found

    return region_of


def stuck(index: segfast.SegmentIndex, start: np.ndarray, motion: np.ndarray, move: object) -> int:
    """How many slides ended early in the open, or stopped dead with a way on along the wall."""
    rows = (move.motion == 0).all(axis=1) | (move.position == start).all(axis=1)
    at, motion = move.position[rows], motion[rows]
    slack = SHORT * np.maximum(abs(at).max(axis=1), abs(motion).max(axis=1))
    adrift = index.nearest_many(at).distance > RADIUS + slack
    # A short step that gains ground in the motion's direction must meet a wall. One at nearly a
    # right angle gains too little to count.
    heading = np.arctan2(motion[:, 1], motion[:, 0])[:, None] + np.linspace(-1.4, 1.4, 15)
    probes = np.stack([np.cos(heading), np.sin(heading)], axis=-1) * (RADIUS / 64)
    free = ~index.sweep_many(at[:, None], probes, RADIUS).hit
    return int((adrift | free.any(axis=1)).sum())


def soak(rng: np.random.Generator, walls: np.ndarray, bodies: int, frames: int) -> Counter[str]:
    """Count the steps, and those after which a body had escaped, overlapped a wall or stuck."""
    index, region_of = segfast.SegmentIndex(walls), regions(walls)
    points = data.points_among(rng, walls, 50 * bodies)
    points = points[(index.nearest_many(points).distance > RADIUS) & (region_of(points) >= 0)]
    start = points[np.arange(bodies) % len(points)]
    home, width = region_of(start), np.ptp(walls, axis=(0, 1)).max()
    counts = Counter(steps=0, escaped=0, inside=0, stuck=0)
    for mover, radius in (
        (index.slide_many, RADIUS),
        (index.bounce_many, RADIUS),
        (index.bounce_many, 0),
    ):
        at, slides = start, mover == index.slide_many
        for frame in range(frames):
            if frame % 4 == 0:  # between changes they press on, into walls and corners
                speed = np.exp(rng.uniform(math.log(RADIUS / 1000), math.log(width), (bodies, 1)))
                motion = speed * data.headings(rng, bodies)
            move = mover(at, motion, radius)
            distance = index.nearest_many(move.position).distance
            counts["inside"] += int(((distance < radius) | (distance == 0)).sum())
            fell_short = (move.index < 0) & (move.position != at + motion).any(axis=1)
            counts["stuck"] += int(fell_short.sum())
            if slides:
                counts["stuck"] += stuck(index, at, motion, move)
            else:
                slowed = abs(np.hypot(*move.motion.T) / np.hypot(*motion.T) - 1) > 1e-12
                counts["stuck"] += int((slowed | (move.position == at).all(axis=1)).sum())
                motion = move.motion
            at = move.position
            if frame % 8 == 7 or frame == frames - 1:  # a body that is out seldom gets back in
                counts["escaped"] += int((region_of(at) != home).sum())
            counts["steps"] += bodies
    return counts
