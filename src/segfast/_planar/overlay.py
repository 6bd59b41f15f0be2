"""The boundary of a union of polygons, in four stages.

1. Node all the polygons' edges together. Each piece's labels say which polygons run along it.
2. Wind: find each polygon's winding number on both sides of its pieces.
3. Fill: apply the fill rule to those numbers, and count the polygons that fill each face.
4. Extract the pieces that have a filled face on one side only.

A *heap* of polygons has far more crossings than its outline has corners. Then each half of the
heap is outlined first, and the two outlines are overlaid as two polygons. A crossing in one half
can bend an edge off a corner of the other half that lay exactly on it. That leaves a near miss,
which is closed with all others in the last overlay, so that the bends of many do not add up.
"""

from __future__ import annotations

from segfast._core.numbering import first_of_runs
from segfast._input.arrays import Array, np
from segfast._planar.crowds import pairs_within
from segfast._planar.drift import check_drift
from segfast._planar.graph import Graph
from segfast._planar.joining import joined
from segfast._planar.noding import node
from segfast._planar.pieces import EVEN_ODD, NONZERO, Pieces, labelled

# More contacts than this make a heap. Below it, a call's own cost outweighs what halving saves.
_PAIRS_AN_EDGE, _SPARE_PAIRS = 8, 4096


def overlay(edges: Array, polygon: Array, rule: int, limit: int) -> tuple[Array, Array]:
    """The boundary of a union, with the solid on its left, and the edge that each piece is from.

    `polygon` numbers the polygon of each of the (n, 2, 2) edges, and never falls. Each polygon's
    edges must form closed rings, in any order, and the fill `rule` says what they enclose.
    """
    edges = np.ascontiguousarray(edges + 0.0)
    with np.errstate(all="ignore"):
        boundary, source = _overlay(edges, polygon, edges, rule, limit, is_last=True)
        check_drift(boundary, edges, source)
    return boundary, source


def wound(edges: Array, least: int, limit: int) -> tuple[Array, Array]:
    """As `overlay`, for the points that closed rings wind round at least `least` > 0 times."""
    edges = np.ascontiguousarray(edges + 0.0)
    with np.errstate(all="ignore"):
        pieces = labelled(edges, np.arange(len(edges)), edges, 0, NONZERO).moved(edges)
        noded, graph = joined(pieces, node(pieces, limit), limit)
        windings = graph.windings(noded.starts, noded.labels["polygon"], noded.labels["count"])
        boundary, source = _boundary(noded, windings >= least)
        check_drift(boundary, edges, source)
    return boundary, source


def boolean(a: Array, operator: str, b: Array, limit: int) -> tuple[Array, Array]:
    """As `overlay`, for "|", "&", "-" or "^" of two boundaries. The edges of `b` follow `a`'s.

    Each winds once round its solid, so the sum of the two winding numbers decides.
    """
    edges = np.concatenate([a, b[:, ::-1] if operator == "-" else b])
    if operator == "^":
        return overlay(edges, np.zeros(len(edges), np.intc), EVEN_ODD, limit)
    return wound(edges, 2 if operator == "&" else 1, limit)


def edges_of(points: Array, ring_starts: Array, polygon_starts: Array) -> tuple[Array, Array]:
    """For polygons as `as_polygons` gives them: the edges, and the polygon of each."""
    following = np.arange(1, len(points) + 1)
    following[ring_starts[1:] - 1] = ring_starts[:-1]
    edges = np.stack([points, points.take(following, axis=0)], axis=1)
    sizes = np.diff(ring_starts[polygon_starts])
    return edges, np.repeat(np.arange(len(sizes), dtype=np.int64), sizes)


def union(
    points: Array, ring_starts: Array, polygon_starts: Array, rule: int, limit: int
) -> tuple[Array, Array]:
    """For polygons as `as_polygons` gives them: the boundary, and the polygon of each piece."""
    edges, polygon = edges_of(points, ring_starts, polygon_starts)
    boundary, source = overlay(edges, polygon, rule, limit)
    return boundary, polygon[source]


def _overlay(
    edges: Array, polygon: Array, inputs: Array, rule: int, limit: int, *, is_last: bool = False
) -> tuple[Array, Array]:
    """The boundary, and each piece's edge. `inputs` has the input edge that each is from."""
    pieces = labelled(edges, np.arange(len(edges)), inputs, polygon - polygon[:1], rule).moved(
        edges
    )
    firsts, pair = np.flatnonzero(first_of_runs(polygon)), None
    if len(firsts) > 2:
        budget = _PAIRS_AN_EDGE * len(edges) + _SPARE_PAIRS
        pair = pairs_within(pieces.segments, min(limit, budget))
        # A contact copies every label of both pieces, and equal polygons put many on one piece.
        if pair is None or np.diff(pieces.starts)[pair].sum() > 2 * budget:
            k = firsts[len(firsts) // 2]
            low, low_edge = _overlay(edges[:k], polygon[:k], inputs[:k], rule, limit)
            high, high_edge = _overlay(edges[k:], polygon[k:], inputs[k:], rule, limit)
            both, edge = np.concatenate([low, high]), np.concatenate([low_edge, high_edge + k])
            half = np.repeat([0, 1], [len(low), len(high)])
            boundary, source = _overlay(both, half, inputs[edge], rule, limit, is_last=is_last)
            return boundary, edge[source]
    noded = node(pieces, limit, pair)
    if is_last:
        noded, graph = joined(pieces, noded, limit)
    else:
        graph = Graph(noded.segments)
    return _boundary(noded, depths(noded, graph) > 0)


def depths(pieces: Pieces, graph: Graph) -> Array:
    """How many polygons fill the face on the left of each piece, and that on its right."""
    windings = graph.windings(pieces.starts, pieces.labels["polygon"], pieces.labels["count"])
    fills = (windings & pieces.rule != 0).astype(np.intc)
    # Directed so that its fill is on the left, each polygon winds once round what it fills and not
    # at all round the rest. So the depth is the winding number of them all, taken as one polygon.
    count = fills[:, 0] - fills[:, 1]
    depth = graph.windings(pieces.starts, np.zeros_like(count), count)
    return depth.take(pieces.starts[:-1], axis=0)


def _boundary(pieces: Pieces, is_solid: Array) -> tuple[Array, Array]:
    """The pieces with a solid on just one side, turned to have it on the left, and their sources.

    The empty side of such a piece is in no polygon, so any of its labels belongs to the solid.
    """
    source, (left, right) = pieces.source, is_solid.T
    kept = np.flatnonzero(left != right)
    kept = kept[np.argsort(source[kept], kind="stable")]
    boundary, is_backward = pieces.segments.take(kept, axis=0), right[kept]
    boundary[is_backward] = boundary[is_backward, ::-1]
    return boundary, source[kept]
