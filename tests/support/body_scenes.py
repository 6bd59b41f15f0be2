"""Meshes for balls and capsules to move in, and steps that are hard to decide."""

import itertools
import random

import numpy as np

from segfast import MeshIndex

from support import solids
from support.bodies import ORIGIN, least_distance
from support.families import nudge, quads

FARTHEST = 1e304
BODIES = {
    "ball": np.zeros(3),
    "upright": np.array([0, 0, 0.75]),
    "lying": np.array([0.75, 0, 0]),
    "leaning": np.array([0.5, -0.25, 0.5]),
}


def turn(seed):
    """A rotation, whose rows are where the axes go. Seed 0 turns nothing."""
    if not seed:
        return np.eye(3)
    rows = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    return rows * np.sign(np.linalg.det(rows))


def placed(mesh, rows=None, offset=0):
    vertices, triangles = mesh
    return MeshIndex((vertices if rows is None else vertices @ rows) + offset, triangles)


def box(lo, hi):
    vertices, triangles = solids.blocks(np.ones((1, 1, 1), bool))
    return np.where(vertices, hi, lo).astype(float), triangles


def sheet(points):
    """The triangles of an (n, m, 3) grid of points."""
    number = np.arange(points[..., 0].size).reshape(points.shape[:2])
    a, b, c, d = number[:-1, :-1], number[1:, :-1], number[1:, 1:], number[:-1, 1:]
    return points.reshape(-1, 3).astype(float), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def extruded(profile, joints):
    """A polyline of (y, z), drawn along x and cut at each of the joints."""
    return sheet(np.array([[(x, y, z) for y, z in profile] for x in joints]))


def funnel(sides, slope, height=40):
    """A closed pyramid on its tip, which is at the origin. Its faces rise by `slope`."""
    angles = np.arange(sides) * 2 * np.pi / sides
    reach = height / slope / np.cos(np.pi / sides)
    rim = np.stack([reach * np.cos(angles), reach * np.sin(angles), np.full(sides, height)], 1)
    fans = [(k, (k + 1) % sides, tip) for k in range(sides) for tip in (sides, sides + 1)]
    return np.vstack([rim, ORIGIN, (0, 0, 2 * height)]), np.array(fans)


def path_to_rest(index, start, motion, radius, axis=None):
    """Slide until a step changes no bit, with no cycle. Nearly head-on, that takes many steps."""
    path = [tuple(start)]
    while (move := index.slide(path[-1], motion, radius, axis=axis)).position != path[-1]:
        assert move.position not in path[-16:] and len(path) < 5000, (start, motion, radius, axis)
        path.append(move.position)
    assert move.motion == ORIGIN, (path[-1], motion, radius, axis)
    return path


def lattice_steps(rng, count):
    """(center, motion, radius, axis) in halves and wholes, where nearly everything ties."""

    def vector(size):
        return tuple(float(rng.randint(-size, size) * (rng.random() < 0.6)) for _ in "xyz")

    for _ in range(count):
        center = tuple(rng.randint(-4, 12) / 2 for _ in "xyz")
        axis = rng.choice([None, None, vector(1), vector(2)])
        yield center, vector(5), rng.choice([0.5, 1.0, 1.0, 1.5, 2.0]), axis


def hard_scene(name, seed=0):
    """Six triangles from a hard family, and steps whose radius just touches one or just does not.

    Motions and axes are often sides of that triangle, and so are parallel to it.
    """
    rng, draws = random.Random(f"{name} {seed}"), np.array(quads(name, 6, 3, seed))
    if abs(draws).max() > FARTHEST / 2:
        draws = np.where(abs(draws) > 1, draws * 2.0**-16, draws)
    steps = []
    for own, other in zip(draws, np.roll(draws, 1, axis=0), strict=True):
        points = [*own, *other[:2]]
        sides = [q - p for p, q in itertools.permutations(own[:3], 2)]
        for _ in range(3):
            center = rng.choice([own[3], own[3], *points])
            toward = [p - center for p in (*points, own[0] / 2 + own[1] / 4 + own[2] / 4)]
            motion = rng.choice(rng.choice([toward, toward, sides]))
            axis = rng.choice([None, None, rng.choice(sides) / 4, rng.choice(toward) / 8])
            center, motion = tuple(center.tolist()), tuple(motion.tolist())
            axis = axis if axis is None else tuple(axis.tolist())
            end = tuple(np.add(center, motion).tolist())
            ways = (center, ORIGIN), (center, motion), (end, ORIGIN)
            gaps = [least_distance(own[:3].tolist(), *way, axis) for way in ways]
            gap = rng.choice([gap for gap in gaps if gap] or [max(map(abs, motion))])
            radius = nudge(gap, rng.choice([0, 0, 1, -1])) * rng.choice([1, 1, 1, 0.5, 2.0**-20])
            if 0 < radius <= FARTHEST:
                steps.append((center, motion, radius, axis))
    return solids.soup(draws[:, :3]), steps
