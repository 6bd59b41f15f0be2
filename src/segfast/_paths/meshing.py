"""The navigation mesh of some noded walls, and that of the large ones among them."""

from __future__ import annotations

from typing import NamedTuple

from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._paths.mesh import NavigationMesh, mesh_of
from segfast._planar.triangulation import constrained_delaunay
from segfast._volume.components import components

_FRAME = 4
_LARGE = 2  # an obstacle is large if it is this many times as wide as the usual space for one


class Layout(NamedTuple):
    points: Array  # the corners of a frame round the rest, counter-clockwise from the lowest
    point_layers: Array  # of the posts there
    edges: Array  # pairs of points
    edge_layers: Array
    usual: Array  # the corners of a box that holds all but the far outliers

    def mesh(self) -> NavigationMesh:
        origins, twins, edge = constrained_delaunay(self.points, self.edges)
        layers = np.append(self.edge_layers, np.uint32(0))[edge]  # the last is for -1
        return mesh_of(self.points, self.point_layers, origins, twins, layers, *self.usual.tolist())

    def large(self) -> Layout | None:
        """The connected sets of walls that would force a long detour, if there are any."""
        owner = components(len(self.points), self.edges)
        low, high = self.points.copy(), self.points.copy()
        for axis in range(2):
            np.minimum.at(low[:, axis], owner, self.points[:, axis])
            np.maximum.at(high[:, axis], owner, self.points[:, axis])
        count = np.count_nonzero(owner == np.arange(len(owner)))
        spacing = np.sqrt((self.usual[1] - self.usual[0]) / np.sqrt(count)).prod()
        kept = ((high - low).max(axis=1) > _LARGE * spacing)[owner[self.edges[:, 0]]]
        if kept.all() or not kept.any():
            return None
        pieces, no_posts = self.points[self.edges[kept]], np.empty((0, 2))
        layout = layout_of(pieces, self.edge_layers[kept], no_posts, self.edge_layers[:0], np.inf)
        return layout._replace(usual=self.usual)


def layout_of(
    pieces: Array, layers: Array, posts: Array, post_layers: Array, size: float
) -> Layout:
    """`size` is the largest coordinate that is no outlier."""
    ends = np.concatenate([pieces.reshape(-1, 2), posts + 0.0])
    x, y = ends.T if len(ends) else np.zeros((2, 1))
    low, high = np.array([x.min(), y.min()]), np.array([x.max(), y.max()])
    pad = max(float((high - low).max()), float(abs(low).max()), 1e-300)  # so it is never lost
    (left, bottom), (right, top) = low - pad, high + pad
    ends = np.concatenate([[(left, bottom), (right, bottom), (right, top), (left, top)], ends])

    lowest = lowest_equal(ends)
    is_first = lowest == np.arange(len(ends))
    points, number = ends[is_first], (np.cumsum(is_first, dtype=np.intc) - 1)[lowest][_FRAME:]
    point_layers = np.zeros(len(points), np.uint32)
    np.bitwise_or.at(point_layers, number[2 * len(pieces) :], post_layers)
    edges = number[: 2 * len(pieces)].reshape(-1, 2)
    return Layout(points, point_layers, edges, layers, np.clip([low, high], -size, size))
