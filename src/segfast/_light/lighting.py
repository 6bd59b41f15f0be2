"""The arguments of `visibility`, and its polygon as an array."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping, Set
from typing import TYPE_CHECKING, Any

from segfast._calls.single import orient
from segfast._core.machine import guarded
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np
from segfast._input.points import as_number
from segfast._light.light import lit_polygon
from segfast._light.rims import SQUARE, regular_ring

if TYPE_CHECKING:
    from segfast._input.hints import Point

MAX_SIDES = 65_536  # such a polygon is within 1.2e-9 radii of a circle
_FLOAT32_TAU = 6.2831854820251465  # a full turn as Blender stores it, which is a little more


@guarded
def lit(
    scene: Scene, origin: Point, reach: float, cone: Any, sides: Any, facing: Any, mask: int | None
) -> Array:
    """The (n, 2) polygon. One that has no area is padded to three vertices."""
    edges, ring = _cone_edges(cone), _ring(sides)
    found = lit_polygon(scene, origin, as_number(reach, "reach"), ring, edges, facing, mask)
    polygon = np.frombuffer(found).reshape(-1, 3)[:, :2]
    return polygon.copy() if len(polygon) >= 3 else polygon[[0, -1, -1]]


def _ring(sides: Any) -> bytes:
    """The corners of the rim that `sides` asks for."""
    if sides is None:
        return SQUARE
    try:
        count = operator.index(sides)
    except TypeError:
        raise TypeError(f"sides must be an integer, not a {type(sides).__name__}") from None
    if not 3 <= count <= MAX_SIDES:
        given = count if count.bit_length() < 64 else "far outside that"
        raise ValueError(f"sides must be from 3 to {MAX_SIDES:,}, but is {given}")
    return regular_ring(count)


def _cone_edges(cone: Any) -> tuple[Point, Point] | None:
    """The directions of a cone's edges, or None for a full turn."""
    if cone is None:
        return None
    if not hasattr(cone, "__len__") or isinstance(cone, (str, bytes, Set, Mapping)):
        raise TypeError(f"cone must be (heading, full angle), not {cone!r}")
    if len(cone) != 2:
        raise ValueError(f"cone must be (heading, full angle), but has length {len(cone)}")
    heading, angle = map(as_number, cone, ("cone's heading", "cone's angle"))
    if angle > math.tau and angle != _FLOAT32_TAU:
        raise ValueError(
            f"cone's angle must be in radians, at most 2 pi, but is {angle}; "
            "convert degrees with math.radians"
        )
    if angle > math.tau - 1e-12:  # any closer, and rounding could carry one edge past the other
        return None
    if abs(heading) > math.tau:
        heading = math.atan2(math.sin(heading), math.cos(heading))
    first, last = ((math.cos(a), math.sin(a)) for a in (heading - angle / 2, heading + angle / 2))
    if angle <= 0 or (angle < 1 and orient((0, 0), first, last) <= 0):
        raise ValueError(f"cone's angle must be positive and part its two edges, but is {angle}")
    return first, last
