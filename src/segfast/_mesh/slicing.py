"""Cutting a mesh with a plane that is square to an axis.

Which sides cross the plane follows from comparisons alone. Each crossing is correctly rounded, so
it is the same for both triangles that share a side, whichever way the side runs.
"""

from __future__ import annotations

import math

from segfast import batch
from segfast._input.arrays import Array, np
from segfast._planar.segments import differ

_FEW_ROUNDINGS = 2.0**-50  # a relative error, such as the one by which 3 * 2.7 misses 8.1


def slice_triangles(
    vertices: Array, triangles: Array, height: float, axis: int
) -> tuple[Array, Array]:
    """The walls, and the triangle that each came from."""
    height = _as_stored(height, vertices[:, axis])
    above = (vertices[:, axis] > height)[triangles]
    source = np.flatnonzero((above[:, 0] != above[:, 1]) | (above[:, 1] != above[:, 2]))
    corners, above = triangles[source], above[source]
    following, next_above = corners[:, [1, 2, 0]], above[:, [1, 2, 0]]

    # Seen from outside, a counter-clockwise triangle falls on the left and rises on the right. So
    # a wall from the falling side to the rising one has the solid on its left. The axes x, z and y
    # are left-handed, which swaps the two.
    falls, rises = above & ~next_above, ~above & next_above
    walls = np.empty((len(source), 2, 2))
    for end, side in enumerate((rises, falls) if axis == 1 else (falls, rises)):
        a, b = vertices[corners[side]], vertices[following[side]]
        for column, other in enumerate(k for k in range(3) if k != axis):
            view = [other, axis]
            walls[:, end, column] = batch.intersection_point(
                a[:, view], b[:, view], (0.0, height), (1.0, height), second="line"
            )[:, 0]
    has_length = differ(walls[:, 0], walls[:, 1])
    return walls[has_length], source[has_length]


def _as_stored(height: float, levels: Array) -> float:
    """The height of the float32 vertices that were meant to be at `height`, if there are any.

    A floor that was put at 0.1 is stored at 0.10000000149, and a plane at 0.1 would pass under its
    walls. Only the decimal that such a float32 prints as is taken to mean it. Any other height,
    such as the double just below a floor at 3, was chosen with care and stays.
    """
    with np.errstate(all="ignore"):
        single = np.float32(height)
        stored, printed = float(single), float(np.format_float_scientific(single))
        is_meant = printed != stored and math.isclose(height, printed, rel_tol=_FEW_ROUNDINGS)
        if is_meant and (levels == stored).any() and (levels.astype(np.float32) == levels).all():
            return stored
    return height
