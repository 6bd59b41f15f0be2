"""The level tools that a region's boundary needs: a snap before the overlay, and rooms after it."""

from __future__ import annotations

from segfast._input.arrays import Array, np
from segfast._level.snapping import _snap_within_limit
from segfast._planar.pieces import labelled


def snapped(
    edges: Array, polygon: Array, rule: int, snap: float, limit: int
) -> tuple[Array, Array]:
    """The `edges` and `polygon` for `overlay`, once they are snapped as `level.split` does it."""
    edges = edges + 0.0
    with np.errstate(all="ignore"):
        walls = labelled(edges, np.arange(len(edges)), edges, polygon, rule).moved(edges)
        pieces = _snap_within_limit(edges, walls, snap, limit)
    # Each label stands for as many edges as its count, which is negative if they run backwards.
    labels, piece = pieces.labels, np.arange(len(pieces.segments)).repeat(np.diff(pieces.starts))
    order = np.argsort(labels["source"], kind="stable")
    order = order.repeat(abs(labels["count"][order]))
    edges, is_backward = pieces.segments[piece[order]], labels["count"][order] < 0
    edges[is_backward] = edges[is_backward, ::-1]
    return edges, labels["polygon"][order]
