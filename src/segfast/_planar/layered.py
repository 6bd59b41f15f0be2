"""Noding walls that have layers, so that each piece has those of every wall that runs along it."""

from __future__ import annotations

from segfast._input.arrays import Array, np
from segfast._planar.drift import check_drift
from segfast._planar.joining import joined
from segfast._planar.pieces import labelled


def layered_pieces(segments: Array, layers: Array | int, limit: int) -> tuple[Array, Array]:
    """The pieces that `level.rooms` makes of (n, 2, 2) walls, and the uint32 layers of each."""
    with np.errstate(all="ignore"):
        walls = labelled(segments, np.arange(len(segments)), segments)
        walls.labels["count"] = np.asarray(layers, np.uint32).view(np.intc)
        walls = walls.moved(segments + 0.0)
        pieces, _ = joined(walls, limit)
        if pieces is not walls:
            check_drift(pieces.segments, segments, pieces.source)
    return pieces.segments, pieces.labels["count"].astype(np.uint32)
