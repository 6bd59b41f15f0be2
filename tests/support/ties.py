"""Scenes in which no structure and no filter can part the items, so a query must judge each."""

import numpy as np

from support.scenes import unit_ring

HUB = np.array([0.1, 0.3])
CORNERS = np.array([(0.1, 0.2, 0.3), (4.3, 3.1, 0.7), (0.7, 3.9, 1.1)])


def sheaf(count):
    """Walls that never meet, one unit in the last place apart, along the unit square's diagonal."""
    gaps = np.arange(count) * 2.0**-52
    return np.stack([gaps, 0 * gaps, 1 + gaps, 1 + 0 * gaps], axis=1).reshape(-1, 2, 2)


def spokes(count):
    """Walls that all start at HUB."""
    walls = unit_ring(count)
    walls[:, 0] = HUB
    return walls


def pile(count):
    """A mesh of triangles that all start at the first of CORNERS, and nearly have the others."""
    vertices = np.tile(CORNERS, (count, 1, 1))
    vertices[:, 1:, 2] += np.arange(count)[::-1, None] * 2.0**-52
    return vertices.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3)


def fan(count):
    """A mesh of triangles from one vertex to each edge of a sheaf in space."""
    starts = np.arange(count)[:, None] * np.array([2.0**-52, 0, 0])
    vertices, rows = np.vstack([starts, starts + 1, (-9, 0, 0)]), np.arange(count)
    return vertices, np.column_stack([rows, rows + count, np.full(count, 2 * count)])
