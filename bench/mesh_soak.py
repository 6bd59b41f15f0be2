"""Balls and capsules that slide about a mesh for many steps, each of which is then checked.

Escapes are found with rays and `contains`, and overlaps with `nearest_many` and an `EdgeIndex`,
in which the mover's own search plays no part.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from segfast import EdgeIndex, MeshIndex

from . import meshes
from .meshes import Mesh
from .soak import SHORT

RADIUS, HALF_LENGTH = 0.5, 0.375
TURN = np.array([(2, 6, 3), (3, 2, -6), (-6, 3, -2)]) / 7  # a rotation that no double holds
PLACINGS = {
    "as they are": (np.eye(3), 0.0),
    "turned": (TURN, 0.0),
    "turned and moved to 1e7": (TURN, 1e7),
}
WAYPOINTS = 16, 128, 1024


def cave(rng: np.random.Generator) -> Mesh:
    """A ball of spikes, with sharp creases and narrow pits."""
    vertices, triangles = meshes.globe(rng, 12)
    return vertices * rng.uniform(5, 12, (len(vertices), 1)), triangles


def blocks(rng: np.random.Generator) -> Mesh:
    """A maze in round numbers, whose passages are 1, 2 or 3 balls wide."""
    hollow, corners = np.pad(rng.random((7, 7, 7)) < 0.7, 1), []
    for axis, side in itertools.product(range(3), (0, 1)):
        out, u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        face = np.array([0 * u, u, u + v, 0 * u, u + v, v]) + side * out
        cells = np.argwhere(hollow & ~np.roll(hollow, 1 - 2 * side, axis))
        corners.append((cells[:, None] + face).reshape(-1, 3, 3))
    return meshes.soup(np.cumsum(rng.choice([1.0, 2.0, 3.0], 10))[np.concatenate(corners)])


def rubble(rng: np.random.Generator) -> Mesh:
    """A round room full of tetrahedra, which pass through it and through each other."""
    vertices, triangles = meshes.globe(rng, 6)
    rocks = rng.uniform(-8, 8, (150, 1, 3)) + rng.uniform(-2, 2, (150, 4, 3))
    faces = rocks[:, list(itertools.combinations(range(4), 3))].reshape(-1, 3, 3)
    return meshes.soup(np.concatenate([10 * vertices[triangles], faces]))


CLOSED: dict[str, Callable[[np.random.Generator], Mesh]] = {
    make.__name__: make for make in (cave, blocks, rubble)
}


def overlapping(index: MeshIndex, edges: EdgeIndex, at: np.ndarray, axis: Any) -> np.ndarray:
    """A core is nearest to a triangle at one of its own ends or at an edge, or else pierces it."""
    found = ~index.line_of_sight_many(at, at, radius=RADIUS, axis=axis)
    if axis is None:
        return found | (index.nearest_many(at).distance < RADIUS)
    thinner = RADIUS - 4 * np.spacing(abs(at).max(axis=1) + 1)  # since the ends are rounded here
    low, high = at - axis, at + axis
    found |= (index.nearest_many([low, high]).distance < thinner).any(axis=0)
    found |= edges.raycast_many(low, high, through=True, max_t=1, radius=thinner.clip(0)).hit
    return found | ~index.line_of_sight_many(low, high)


def passed(
    index: MeshIndex, start: np.ndarray, motion: np.ndarray, axis: Any, end: np.ndarray
) -> np.ndarray:
    """Whether no chain of clear lines leads from the start to the end.

    A slide may go round a corner, so the chain may use the ends of shorter slides. But to get
    round a point of a triangle, a step must be π radii long.
    """
    lost = ~index.line_of_sight_many(start, end)
    for row in np.flatnonzero(lost & (np.linalg.norm(motion, axis=1) > 3 * RADIUS)):
        core = None if axis is None else axis[row]
        for count in WAYPOINTS:
            shorter = np.linspace(0, 1, count)[:, None] * motion[row]
            stops = index.slide_many(start[row], shorter, RADIUS, axis=core).position
            if is_linked(index, np.vstack([start[row], stops, end[row]])):
                lost[row] = False
                break
    return lost


def is_linked(index: MeshIndex, points: np.ndarray) -> bool:
    """Whether the first point leads to the last, by a breadth-first search."""
    reached = front = np.arange(len(points)) == 0
    while front.any() and not reached[-1]:
        seen = index.line_of_sight_many(points[front, None], points[~reached]).any(axis=0)
        front = np.zeros_like(reached)
        front[~reached] = seen
        reached = reached | front
    return bool(reached[-1])


def stuck(
    rng: np.random.Generator,
    index: MeshIndex,
    start: np.ndarray,
    motion: np.ndarray,
    axis: Any,
    move: Any,
    is_turned: bool,
) -> np.ndarray:
    """Whether a slide ended early in the open, or stopped dead with a way on along the mesh."""
    found = (move.index < 0) & (move.position != start + motion).any(axis=1)
    rows = (move.motion == 0).all(axis=1) | (move.position == start).all(axis=1)
    at, motion = move.position[rows], motion[rows]
    core = None if axis is None else axis[rows]
    slack = SHORT * np.maximum(abs(at).max(axis=1), abs(motion).max(axis=1))
    adrift = index.line_of_sight_many(at, at, radius=RADIUS + slack, axis=core)
    # A short step that gains ground in the motion's direction must meet a triangle. One at nearly a
    # right angle gains too little to count. The axes are there for the creases of round numbers.
    probes = np.vstack([meshes.directions(rng, 64), np.eye(3), -np.eye(3)])[:, None]
    gains = (probes * motion).sum(axis=2) > math.cos(1.4) * np.linalg.norm(motion, axis=1)
    # A slot that only just fits needs slack once it is turned, so there a body that has stopped as
    # short of a triangle as it may counts as touching it.
    free = ~index.sweep_many(at, probes * RADIUS / 16, RADIUS + is_turned * slack, axis=core).hit
    found[rows] |= adrift | (gains & free).any(axis=0)
    return found


def soak(
    rng: np.random.Generator,
    mesh: Mesh,
    placing: str,
    bodies: int,
    frames: int,
    closed: bool = False,
) -> Counter[str]:
    """Count the steps, and those after which a body had escaped, overlapped a triangle or stuck."""
    turn, offset = PLACINGS[placing]
    vertices, triangles = mesh[0] @ turn + offset, mesh[1]
    index, edges = MeshIndex(vertices, triangles), EdgeIndex(vertices, meshes.edges_of(triangles))
    width = np.ptp(mesh[0], axis=0).max()
    counts = Counter(steps=0, escaped=0, inside=0, stuck=0)
    for is_capsule in False, True:
        # Half the capsules stand upright, and half the bodies start in round numbers.
        points, axes = (
            meshes.points_near(rng, mesh, 20 * bodies),
            meshes.directions(rng, 20 * bodies),
        )
        points[::2], axes[::4], axes[1::4] = np.round(2 * points[::2]) / 2, (0, 0, 1), (0, 0, 1)
        points, axes = points @ turn + offset, HALF_LENGTH * is_capsule * axes @ turn
        fits = index.line_of_sight_many(points, points, radius=RADIUS, axis=axes)
        if closed:
            fits &= index.contains_many(points, rule="even_odd") > 0
        chosen = np.resize(np.flatnonzero(fits), bodies)
        at, axis = points[chosen], axes[chosen] if is_capsule else None
        for frame in range(frames):
            if frame % 4 == 0:  # between changes they press on, into walls and corners
                speed = np.exp(rng.uniform(math.log(RADIUS / 1000), math.log(width), (bodies, 1)))
                motion = speed * meshes.directions(rng, bodies) @ turn
            move = index.slide_many(at, motion, RADIUS, axis=axis)
            escaped = passed(index, at, motion, axis, move.position)
            if closed:
                escaped |= index.contains_many(move.position, rule="even_odd") == 0
            counts["escaped"] += int(escaped.sum())
            counts["inside"] += int(overlapping(index, edges, move.position, axis).sum())
            counts["stuck"] += int(stuck(rng, index, at, motion, axis, move, turn is TURN).sum())
            counts["steps"] += bodies
            # A map is open, and a body that has flown off it would meet nothing more.
            gone = ~index.nearest_many(move.position, max_distance=16 * RADIUS).hit
            at = np.where(gone[:, None], points[chosen], move.position)
    return counts
