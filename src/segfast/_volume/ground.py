"""Ground: open sheets that face one way, and are wider than all that stands on them.

Ground fills half of the view from anywhere above it, and so its winding number there is nearly a
half in size. In one sum with the rest, that would cancel much of the winding number inside an
object that stands on it, or make the air beside the object count as inside. So it is summed
apart.
"""

from __future__ import annotations

from segfast._input.arrays import Array, np
from segfast._volume.surface import Surface, dot

_FLAT = 0.7  # the share of its area that ground covers, seen from above: slopes of about 45 degrees
_WIDER = 1.25  # than any other part; the floor of a room is only as wide as its walls


def is_ground(surface: Surface, weights: Array) -> Array:
    """Whether each triangle is ground. A mesh of one part has none: that may as well be a bowl."""
    if not surface.part.any() or (surface.uses == 2).all():
        return np.zeros(len(surface), bool)
    parts = surface.grouped(surface.part, weights)
    extents = parts.hi / 8 - parts.lo / 8  # scaled down so as not to overflow
    widths = extents.max(axis=1)
    order = np.argsort(-widths, kind="stable")
    vectors, areas, widths = parts.vector_areas[order], parts.areas[order], widths[order]

    # The ground is the fewest of the widest parts that are wider than the rest, if they face alike.
    count = np.argmax(widths >= _WIDER * np.append(widths[1:], 0)) + 1
    ups = dot(vectors[:count], vectors[:1])
    is_level = ups > _FLAT * areas[:count] * np.sqrt(ups[0])
    return np.isin(parts.of, order[: count * is_level.all()])
