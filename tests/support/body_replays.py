"""Balls and capsules for the tests that cover every call: pins, stored pickles and small stacks."""

import random
from functools import partial

import numpy as np

from segfast import MeshIndex

from support.body_scenes import FARTHEST, box
from support.families import TINIEST

FLOOR = [(0, 0, 0), (8, 0, 0), (0, 8, 0)], [(0, 1, 2)]


def pinned():
    """A replay in a cluttered room in round numbers, and in the same room turned and far away."""
    rng = random.Random(5)

    def whole(limit, *shape):
        return np.reshape([int(rng.random() * limit) for _ in range(np.prod(shape))], shape) * 1.0

    walls, faces = box((0, 0, 0), (12, 12, 12))
    corners = np.concatenate([walls[faces], whole(13, 10, 3, 3)]).reshape(-1, 3)
    x, y, z = corners.T
    turned = np.stack([2 * x + 6 * y + 3 * z, 3 * x + 2 * y - 6 * z, 3 * y - 6 * x - 2 * z], 1) / 7
    motions, radii = whole(64, 5, 36, 3) / 4 - 8, np.tile([0.5, 1.0, 0.3, 2.5], 9)
    axes = np.tile([(0, 0, 0), (0, 0, 0.75), (0.3, -0.2, 0.5)], (12, 1))
    places = [(each, (each[:36] + each[-36:]) / 2) for each in (corners, turned + 1e7)]

    def replay():
        for vertices, at in places:
            index = MeshIndex(vertices, np.arange(len(vertices)).reshape(-1, 3))
            for motion in motions:
                move = index.slide_many(at, motion, radii, axis=axes)
                yield [index.sweep_many(at, motion, radii, axis=axes), move]
                yield index.line_of_sight_many(at, move.position, radius=radii, axis=axes)
                at = move.position

    return lambda: list(replay())


def stored_values():
    index = MeshIndex(*FLOOR)
    return {
        "move in space": index.slide((1, 1, 2), (3, 1, -4), 1, axis=(0, 0, 0.5)),
        "free move in space": index.slide((1, 1, 2), (3, 1, 4), 1),
        "moves in space": index.slide_many((1, 1, 2), [(3, 1, -4), (3, 1, 4)], 1),
        "sweep in space": index.sweep((1, 1, 2), (3, 1, -4), 1),
    }


def samples():
    """The widest numbers, and a capsule that starts through a corner, which goes the deepest."""
    index = MeshIndex(*box((-TINIEST, TINIEST, 0), (FARTHEST, 1, 1e-300)))
    for center, radius in ((0, 0, 0), 0.5), ((TINIEST, 0.5, 3), 1e300), ((1e300, 0.5, 3), TINIEST):
        step, options = (center, (1, TINIEST, -FARTHEST)), {"axis": (TINIEST, 1, 1)}
        for end in "", "_many":
            for name in "sweep", "slide", "line_of_sight":
                call = getattr(index, name + end)
                yield f"MeshIndex.{name}{end}", partial(call, *step, radius=radius, **options)
