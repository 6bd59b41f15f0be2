"""Pictures, for the tests that run every public call."""

from functools import partial

import numpy as np

from segfast import level

from support.families import MAX, TINIEST


def samples():
    """A view far smaller than the walls that cross it is cut out in exact arithmetic."""
    corners = [(-MAX, -MAX), (MAX, np.nextafter(MAX, 0)), (TINIEST, MAX)]
    walls = np.stack([corners, np.roll(corners, 1, axis=0)], axis=1)
    view = (-1e300, -1e300), (TINIEST, 1e300)
    yield "level.to_svg", partial(level.to_svg, walls, polygon=corners, view=view)
