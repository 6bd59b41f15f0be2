"""A region's boundary as rings, in an order that depends only on the points that it covers."""

from __future__ import annotations

from typing import NamedTuple

from segfast._input.arrays import Array, frozen, np
from segfast._input.paths import starts_of
from segfast._planar.graph import Graph


class Rings(NamedTuple):
    """Each polygon's outline and then its holes, all with the solid on their left."""

    segments: Array  # read-only; ring k is segments[starts[k]:starts[k + 1]]
    starts: Array
    is_hole: Array
    areas: Array  # of the polygons, as `Graph.areas` gives them


def rings_along(boundary: Array) -> Rings:
    """Polygons come in the order of their lowest vertices, and each ring starts at its own."""
    graph = Graph(boundary)
    half_edges, starts, keys = graph.rings()
    solid = np.flatnonzero(half_edges[starts[:-1]] % 2 == 0)  # the others run against the pieces
    solid = solid[np.argsort(keys[solid], kind="stable")]
    sizes, keys = np.diff(starts)[solid], keys[solid]
    new_starts = starts_of(sizes)
    rows = np.arange(len(boundary)) + np.repeat(starts[solid] - new_starts[:-1], sizes)
    segments, is_hole = boundary.take(half_edges[rows] // 2, axis=0), keys % 2 == 1
    return Rings(frozen(segments), new_starts, is_hole, graph.areas()[keys[~is_hole] // 2])


def is_boundary(pieces: Array) -> bool:
    """Whether they are noded, and all have a solid on their left and none on their right."""
    graph = Graph(pieces)
    left, right = graph.faces.T
    return graph.is_noded and bool((left >= 0).all()) and not np.isin(left, right).any()
