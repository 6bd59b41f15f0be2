"""The arguments of `visibility`, and its polygon as an array."""

from __future__ import annotations

import math
from collections.abc import Mapping, Set
from typing import TYPE_CHECKING, Any

from segfast._grid.light import lit_polygon
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np
from segfast._input.points import as_number
from segfast._scalar.calls_baseline import orient

if TYPE_CHECKING:
    from segfast._scalar.calls_baseline import Point


def lit(scene: Scene, origin: Point, reach: float, cone: Any, mask: int) -> Array:
    edges, reflex = _cone_edges(cone)
    found = lit_polygon(scene, origin, as_number(reach, "reach"), edges, reflex, mask)
    polygon = np.frombuffer(found).reshape(-1, 3)[:, :2]
    return polygon.copy() if len(polygon) >= 3 else polygon[[0, -1, -1]]


def _cone_edges(cone: Any) -> tuple[tuple[Point, Point] | None, bool]:
    """The directions of a cone's edges, or None for a full turn, and whether it is over half."""
    if cone is None:
        return None, False
    if not hasattr(cone, "__len__") or isinstance(cone, (str, bytes, Set, Mapping)):
        raise TypeError(f"cone must be (heading, full angle), not {cone!r}")
    if len(cone) != 2:
        raise ValueError(f"cone must be (heading, full angle), but has length {len(cone)}")
    heading, angle = map(as_number, cone, ("cone's heading", "cone's angle"))
    if angle > math.tau - 1e-12:  # any closer, and rounding could carry one edge past the other
        return None, False
    if abs(heading) > math.tau:
        heading = math.atan2(math.sin(heading), math.cos(heading))
    first, last = ((math.cos(a), math.sin(a)) for a in (heading - angle / 2, heading + angle / 2))
    if angle <= 0 or (angle < 1 and orient((0, 0), first, last) <= 0):
        raise ValueError(f"cone's angle must be positive and part its two edges, but is {angle}")
    return (first, last), angle > math.pi
