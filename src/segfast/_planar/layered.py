"""Noding walls that have layers, so that each piece has those of every wall that runs along it."""

from __future__ import annotations

from typing import NamedTuple

from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._planar.drift import check_drift, strays
from segfast._planar.joining import joined
from segfast._planar.pieces import Pieces, labelled


class Layered(NamedTuple):
    pieces: Array
    layers: Array  # uint32
    is_bent: bool  # rounding has moved some piece off a wall that it is part of


def layered_pieces(segments: Array, layers: Array | int, limit: int) -> Layered:
    """The pieces that `level.rooms` makes of (n, 2, 2) walls."""
    with np.errstate(all="ignore"):
        walls = labelled(segments, np.arange(len(segments)), segments)
        walls.labels["count"] = np.asarray(layers, np.uint32).view(np.intc)
        walls = walls.moved(segments + 0.0)
        pieces, _ = joined(walls, limit)
        is_bent = pieces is not walls and _is_bent(pieces, walls)
        if is_bent:
            check_drift(pieces.segments, segments, pieces.source)
    return Layered(pieces.segments, pieces.labels["count"].astype(np.uint32), is_bent)


def _is_bent(pieces: Pieces, walls: Pieces) -> bool:
    """A wall that was welded onto another is no piece's source, but it has lost an end."""
    kept = pieces.segments.reshape(-1, 2)
    lost = lowest_equal(np.concatenate([kept, walls.segments.reshape(-1, 2)])) >= len(kept)
    return bool(lost.any() or len(strays(pieces.segments, pieces.inputs, pieces.source, 0.0)))
