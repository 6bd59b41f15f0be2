"""The overlay: the boundary of a union of polygons, or of a boolean of two solids, in four stages.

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
from segfast._planar.contacts import Contacts, contacts_within
from segfast._planar.drift import check_drift
from segfast._planar.graph import Graph
from segfast._planar.joining import graphed, joined, joined_first
from segfast._planar.near_misses import welded
from segfast._planar.noding import thinned
from segfast._planar.pieces import EVEN_ODD, NONZERO, Pieces, labelled

# More contacts than this make a heap. The spare ones keep a small input whole, and so its exact
# contacts exact. The halves of a heap have none to spare.
_PAIRS_AN_EDGE, _SPARE_PAIRS = 8, 4096


def overlay(edges: Array, polygon: Array, rule: int, limit: int) -> tuple[Array, Array]:
    """The boundary of a union, with the solid on its left, and the edge that each piece is from.

    `polygon` numbers the polygon of each of the (n, 2, 2) edges, and never falls. Each polygon's
    edges must form closed rings, in any order, and the fill `rule` says what they enclose.
    """
    edges = np.ascontiguousarray(edges)
    with np.errstate(all="ignore"):
        boundary, source = _overlay(edges, polygon, edges, rule, limit, is_last=True)
        check_drift(boundary, edges, source)
    return boundary, source


def wound(edges: Array, least: int, limit: int) -> tuple[Array, Array]:
    """As `overlay`, for the points that closed rings wind round at least `least` > 0 times."""
    return _by_winding(edges, NONZERO, least, limit)


def boolean(a: Array, operator: str, b: Array, limit: int) -> tuple[Array, Array]:
    """As `overlay`, for "|", "&", "-" or "^" of two boundaries. The edges of `b` follow `a`'s.

    Each winds once round its solid, so the sum of the two winding numbers decides.
    """
    edges = np.concatenate([a, b[:, ::-1] if operator == "-" else b])
    rule = EVEN_ODD if operator == "^" else NONZERO
    return _by_winding(edges, rule, 2 if operator == "&" else 1, limit)


def union(
    points: Array, ring_starts: Array, polygon_starts: Array, rule: int, limit: int
) -> tuple[Array, Array]:
    """For polygons as `as_polygons` gives them: the boundary, and the polygon of each piece."""
    edges, polygon = edges_of(points, ring_starts, polygon_starts)
    boundary, source = overlay(edges, polygon, rule, limit)
    return boundary, polygon[source]


def edges_of(points: Array, ring_starts: Array, polygon_starts: Array) -> tuple[Array, Array]:
    """For polygons as `as_polygons` gives them: the edges, and the polygon of each."""
    ends = np.arange(1, 2 * len(points) + 1) >> 1
    ends[2 * ring_starts[1:] - 1] = ring_starts[:-1]
    sizes = np.diff(ring_starts[polygon_starts])
    polygon = np.repeat(np.arange(len(sizes), dtype=np.int64), sizes)
    return points.take(ends, axis=0).reshape(-1, 2, 2), polygon


def _by_winding(edges: Array, rule: int, least: int, limit: int) -> tuple[Array, Array]:
    """The edges as one polygon, which fills where its masked winding number is at least `least`."""
    edges = np.ascontiguousarray(edges)
    with np.errstate(all="ignore"):
        uncut = labelled(edges, np.arange(len(edges)), edges, 0, rule).moved(edges)
        pieces, graph = joined_first(uncut, limit)
        windings = graph.windings(pieces.labels["count"])
        boundary, source = _boundary(pieces, windings & rule >= least)
        check_drift(boundary, edges, source)
    return boundary, source


def _overlay(
    edges: Array, polygon: Array, inputs: Array, rule: int, limit: int, *, is_last: bool = False
) -> tuple[Array, Array]:
    """The boundary, and each piece's edge. `inputs` has the input edge that each is from."""
    unmerged = labelled(edges, np.arange(len(edges)), inputs, polygon - polygon[:1], rule)
    pieces, found = unmerged.moved(edges), None
    firsts = np.flatnonzero(first_of_runs(polygon))
    if len(firsts) > 2:
        budget = _PAIRS_AN_EDGE * len(edges) + _SPARE_PAIRS * is_last
        found = contacts_within(pieces, min(limit, budget), misses=is_last)
        if found is None or _labels_copied(pieces, found) > 2 * budget:
            if is_last:  # so that polygons which are equal but for rounding do not cross by chance
                edges = welded(unmerged)
            k = firsts[len(firsts) // 2]
            low, low_edge = _overlay(edges[:k], polygon[:k], inputs[:k], rule, limit)
            high, high_edge = _overlay(edges[k:], polygon[k:], inputs[k:], rule, limit)
            both, edge = np.concatenate([low, high]), np.concatenate([low_edge, high_edge + k])
            half = np.repeat([0, 1], [len(low), len(high)])
            boundary, source = _overlay(both, half, inputs[edge], rule, limit, is_last=is_last)
            return boundary, edge[source]
    del unmerged
    if is_last:
        pieces, graph = joined(pieces, limit, found)
    else:
        pieces, found = thinned(pieces, limit) if found is None else (pieces, found)
        pieces, graph = graphed(pieces, found, limit)
    return _boundary(pieces, depths(pieces, graph) > 0)


def _labels_copied(pieces: Pieces, found: Contacts) -> int:
    """A contact copies every label of both pieces, and equal polygons put many on one piece."""
    if len(pieces.labels) == len(pieces.segments):
        return 2 * (len(found.crossings) + len(found.others))
    sizes = np.diff(pieces.starts)
    return int(sizes.take(found.crossings).sum() + sizes.take(found.others).sum())


def depths(pieces: Pieces, graph: Graph) -> Array:
    """How many polygons fill the face on the left of each piece, and that on its right."""
    # Directed so that its fill is on the left, each polygon winds once round what it fills and not
    # at all round the rest. So the depth is the winding number of them all, taken as one polygon.
    return graph.windings(graph.fills(pieces.labels, pieces.starts, pieces.rule))


def _boundary(pieces: Pieces, is_solid: Array) -> tuple[Array, Array]:
    """The pieces with a solid on just one side, turned to have it on the left, and their sources.

    The empty side of such a piece is in no polygon, so any of its labels belongs to the solid.
    """
    left, right = is_solid.T
    kept = np.flatnonzero(left != right)
    source = pieces.labels["source"][pieces.starts.take(kept)].astype(np.int64)
    order = np.argsort(source, kind="stable")
    kept = kept.take(order)
    first = 2 * kept + right[kept]  # the half-edge with the solid on its left
    ends = pieces.segments.reshape(-1, 2).take(np.stack([first, first ^ 1], axis=1), axis=0)
    return ends, source.take(order)
