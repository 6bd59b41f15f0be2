"""The polygons that single.pyx cannot read at once. Only one that holds arrays loads NumPy."""

from __future__ import annotations

from itertools import pairwise

from segfast._input.points import as_point
from segfast._input.rings import refuse_scraps, ring_name, rings_of

TYPE_CHECKING = False  # a single call should not wait for `typing`
if TYPE_CHECKING:
    from typing import Any


def plain_rings(polygon: object) -> list[Any]:
    """Each ring as a tuple of unread points, or as a (k, 2) array of finite doubles."""
    rings = rings_of(polygon, "polygon")
    if set(map(type, rings)) <= {list}:
        sizes = list(map(len, rings))
        refuse_scraps("polygon", len(rings), sizes.count(1), sizes.count(2))
        return list(map(tuple, rings))

    from segfast._input.polygons import read_rings

    points, starts = read_rings(rings, "polygon")
    return [points[start:stop] for start, stop in pairwise(starts.tolist())]


def as_vertex(vertex: object, ring: int, rings: int, row: int) -> tuple[float, ...]:
    return as_point(vertex, f"{ring_name('polygon', ring, rings)} row {row}", 2)
