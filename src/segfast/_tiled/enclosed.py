"""Finding the solids that lie inside one closed object.

That object is often a room or a camera's bounds. Merged as a solid, it would hide all within it.
"""

from __future__ import annotations

from collections import Counter

from segfast import Containment, SegmentIndex, batch
from segfast._input.arrays import Array, np
from segfast._tiled.collecting import Shape


def find_enclosed(shapes: list[Shape]) -> Counter[tuple[str, str]]:
    """How many solids each such object holds, by its layer and the reason to skip them."""
    found: Counter[tuple[str, str]] = Counter()
    solids = [shape for shape in shapes if shape.solid]
    if not any(shape.may_be_room for shape in solids):
        return found
    rings = [ring for shape in solids for ring in shape.copies]
    owners = np.repeat(np.arange(len(solids)), [len(shape.copies) for shape in solids])
    low = np.concatenate([shape.copies.min(axis=1) for shape in solids])
    high = np.concatenate([shape.copies.max(axis=1) for shape in solids])
    diagonals = SegmentIndex(np.hstack([low, high]))

    # The largest go first, so that what they enclose is neither counted nor searched again.
    rooms = np.flatnonzero(np.array([shape.may_be_room for shape in solids])[owners])
    enclosed = np.zeros(len(rings), bool)
    for room in rooms[np.argsort((low - high)[rooms].sum(axis=1), kind="stable")]:
        if enclosed[room]:
            continue
        near = diagonals.query_box(low[room], high[room])
        fits = ((low[near] >= low[room]) & (high[near] <= high[room])).all(axis=1)
        near = near[fits & ~enclosed[near] & (near != room)]
        if len(near) and (held := _are_inside([rings[row] for row in near], rings[room])).any():
            enclosed[near[held]] = True
            shape, count = solids[owners[room]], int(held.sum())
            found[shape.layer, f"solids inside {shape.label}, which may be a room"] += count
    return found


def _are_inside(rings: list[Array], room: Array) -> Array:
    """Whether each has a corner in the room, and none outside. A copy of the room has neither."""
    where = batch.point_in_polygon(np.concatenate(rings), room)
    starts = np.cumsum([0, *map(len, rings[:-1])])
    none_outside = np.minimum.reduceat(where, starts) > Containment.OUTSIDE
    return np.asarray(none_outside & (np.maximum.reduceat(where, starts) == Containment.INSIDE))
