"""The boundary of a union of polygons.

The polygons' edges are split together, while each piece keeps count of the polygons whose rings
run through it an odd number of times. However rounding bends the pieces, those of one polygon
still form closed rings, so crossing them says of every face whether it is inside. The outline is
the pieces with a covered face on one side only.

A heap of polygons can have far more crossings than its outline has corners. Then each half of the
heap is outlined first, and the two outlines are merged as two polygons. A crossing in one half can
bend an edge off a corner of the other half that lay exactly on it. That leaves a near miss, which
is closed with all others in the last merge, so that the bends of many merges do not add up.
"""

from __future__ import annotations

from dataclasses import dataclass

from segfast._core.numbering import first_of_runs
from segfast._input.arrays import Array, np
from segfast._level.crowds import pairs_within
from segfast._level.cutting import divided
from segfast._level.joining import joined
from segfast._level.near_misses import TOLERANCE
from segfast._level.noding import settle
from segfast._level.snapping import check_drift
from segfast._planar.graph import Graph, first_equal
from segfast._planar.segments import scales

# More contacts than this make a heap. Below it, a call's own cost outweighs what halving saves.
_PAIRS_AN_EDGE, _SPARE_PAIRS = 8, 4096


@dataclass
class _Routes:
    """Edge `edge[k]` runs through piece `piece[k]`. They are sorted by piece, then by edge."""

    piece: Array
    edge: Array
    owner: Array  # the polygon of each edge, never falling


def outline_of(
    points: Array, ring_starts: Array, polygon_starts: Array, limit: int
) -> tuple[Array, Array]:
    """The pieces, with the solid on their left, and the polygon of each."""
    following = np.arange(1, len(points) + 1)
    following[ring_starts[1:] - 1] = ring_starts[:-1]
    edges = np.stack([points, points.take(following, axis=0)], axis=1) + 0.0
    sizes = np.diff(ring_starts[polygon_starts])
    owner = np.repeat(np.arange(len(sizes), dtype=np.int64), sizes)
    with np.errstate(all="ignore"):
        pieces, edge = _outline(edges, owner, scales(edges), limit, is_whole=True)
        check_drift(pieces, edges, edge)
    return pieces, owner[edge]


def _outline(
    edges: Array, owner: Array, scale: Array, limit: int, *, is_whole: bool = False
) -> tuple[Array, Array]:
    """The pieces, and the edge of each. `scale` is that of the input edge that each is part of."""

    def tolerance_of(routes: _Routes) -> Array:
        starts = np.flatnonzero(first_of_runs(routes.piece))
        return np.asarray(np.maximum.reduceat(scale[routes.edge], starts) * TOLERANCE)

    each = np.arange(len(edges), dtype=np.int64)
    pieces, routes = _merged(edges, _Routes(each, each, owner - owner[:1]))
    firsts, pair = np.flatnonzero(first_of_runs(owner)), None
    if len(firsts) > 2:
        budget = _PAIRS_AN_EDGE * len(edges) + _SPARE_PAIRS
        pair = pairs_within(pieces, min(limit, budget))
        # A contact cuts every edge that runs through either piece, which for equal ones is many.
        if pair is None or np.bincount(routes.piece)[pair].sum() > 2 * budget:
            sides, half, edge = _halves(edges, owner, scale, int(firsts[len(firsts) // 2]), limit)
            pieces, side = _outline(sides, half, scale[edge], limit, is_whole=is_whole)
            return pieces, edge[side]
    settled = settle(pieces, routes, _cut, tolerance_of, limit, pair)
    if not is_whole:
        return _boundary(*settled, Graph(settled[0]))
    largest = float(scale.max(initial=0))
    return _boundary(*joined((pieces, routes), settled, _cut, tolerance_of, largest, limit))


def _halves(
    edges: Array, owner: Array, scale: Array, middle: int, limit: int
) -> tuple[Array, Array, Array]:
    """The outlines of both halves together, with the half and the edge of each piece."""
    low, low_edge = _outline(edges[:middle], owner[:middle], scale[:middle], limit)
    high, high_edge = _outline(edges[middle:], owner[middle:], scale[middle:], limit)
    half = np.repeat(np.arange(2, dtype=np.int64), [len(low), len(high)])
    return np.concatenate([low, high]), half, np.concatenate([low_edge, high_edge + middle])


def _boundary(pieces: Array, routes: _Routes, graph: Graph) -> tuple[Array, Array]:
    starts = np.append(np.flatnonzero(first_of_runs(routes.piece)), len(routes.piece))
    count = int(routes.owner.max(initial=0)) + 1
    covered = graph.covered(starts.astype(np.int64), routes.owner[routes.edge], count)
    left, right = covered[graph.faces].T
    kept = np.flatnonzero(left != right)
    # The empty side is in no polygon, so each one that a piece bounds is on its solid side.
    edge = routes.edge[starts[kept]]
    order = np.argsort(edge, kind="stable")
    pieces, is_backward = pieces.take(kept[order], axis=0), right[kept[order]]
    pieces[is_backward] = pieces[is_backward, ::-1]
    return pieces, edge[order]


def _cut(pieces: Array, routes: _Routes, which: Array, points: Array) -> tuple[Array, _Routes]:
    result, counts = divided(pieces, which, points)
    shares = counts[routes.piece]
    shifts = np.cumsum(counts)[routes.piece] - np.cumsum(shares)
    piece = np.repeat(shifts, shares) + np.arange(shares.sum())
    return _merged(result, _Routes(piece, np.repeat(routes.edge, shares), routes.owner))


def _merged(pieces: Array, routes: _Routes) -> tuple[Array, _Routes]:
    """Make equal pieces one, on which a polygon's edges cancel in pairs. Drop any left bare."""
    keys = first_equal(pieces)[routes.piece] << 32 | routes.edge
    keys = np.sort(keys[keys >= 0], kind="stable")  # which is quick, since most are in order
    runs = np.flatnonzero(
        first_of_runs(keys >> 32) | first_of_runs(routes.owner[keys & 0xFFFFFFFF])
    )
    keys = keys[runs[np.diff(runs, append=len(keys)) & 1 == 1]]
    is_new = first_of_runs(keys >> 32)
    piece = np.cumsum(is_new, dtype=np.int64) - 1
    return pieces.take(keys[is_new] >> 32, axis=0), _Routes(piece, keys & 0xFFFFFFFF, routes.owner)
