"""Embree on a mesh, and in 2D: each wall an upright quad, with the rays at half its height."""

from collections.abc import Callable

import numpy as np
from embreex import mesh_construction, rtcore_scene

# Tall quads make Embree's surface-area heuristic weigh perimeters, as it should in 2D. On a
# Freedoom map, flat ones cost it 40% more.
HALF_HEIGHT = 1e4


def scene_of(
    vertices: np.ndarray, triangles: np.ndarray, robust: bool = False
) -> rtcore_scene.EmbreeScene:
    """Takes float32 and int32. The tree is built by the first cast."""
    scene = rtcore_scene.EmbreeScene(robust=robust)
    mesh_construction.TriangleMesh(scene, vertices, triangles)
    return scene


def caster(walls: np.ndarray, origins: np.ndarray, directions: np.ndarray) -> Callable[[], dict]:
    """Do all that can be done beforehand, and return a function that casts the rays."""
    corners = _lift(walls[:, [0, 1, 1, 0]])
    corners[..., 2] = HALF_HEIGHT * np.array([-1, -1, 1, 1])
    triangles = 4 * np.arange(len(walls))[:, None, None] + [[0, 1, 2], [0, 2, 3]]
    scene = scene_of(corners.reshape(-1, 3), triangles.reshape(-1, 3).astype(np.int32))
    origins, directions = _lift(origins), _lift(directions)
    return lambda: scene.run(origins, directions, output=1)


def walls_hit(answer: dict) -> np.ndarray:
    """Return each ray's wall, or -1."""
    return np.where(answer["geomID"] < 0, -1, answer["primID"] // 2)


def _lift(points: np.ndarray) -> np.ndarray:
    lifted = np.zeros((*points.shape[:-1], 3), np.float32)
    lifted[..., :2] = points
    return lifted
