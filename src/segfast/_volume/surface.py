"""The connectivity of a triangle mesh, with vertices compared by position.

Half-edge 3 i + k runs from corner k of triangle i to its next corner. An edge with exactly two
half-edges is a *seam*, and one with more is non-manifold. A *sheet* is a set of triangles that
seams connect, and a *part* one that edges of either kind connect.

A triangle's *weight* is 1 to count it as it is, -1 to turn it over, and 0 to leave it out.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from segfast._input.arrays import Array, np
from segfast._volume.components import components
from segfast._volume.edge_keys import edge_keys, edges_of


class Groups(NamedTuple):
    of: Array  # the group of each triangle, from 0; the other fields have a row for each group
    lo: Array
    hi: Array
    areas: Array
    vector_areas: Array  # the sum of the weighted normals, which is zero for a closed surface


class Surface:
    """Welded triangles, each with three distinct vertices."""

    def __init__(self, vertices: Array, triangles: Array) -> None:
        self.vertices, self.triangles = vertices, triangles
        starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
        keys = edge_keys(starts, ends)
        # The half-edges of one edge are together here, in an order that nothing may depend on.
        self._half_edges = np.argsort(keys)
        keys = keys[self._half_edges]
        is_first = np.diff(keys, prepend=-1) != 0
        self._keys = keys[is_first]
        self.edge = np.empty(len(keys), np.int64)  # of each half-edge
        self.edge[self._half_edges] = np.cumsum(is_first) - 1
        # 1 for a half-edge that runs from its lower vertex number to its higher, and otherwise -1.
        self.way = np.where(starts < ends, np.int8(1), np.int8(-1))
        self.uses = np.bincount(self.edge, minlength=len(self._keys))  # half-edges on each edge

    def __len__(self) -> int:
        return len(self.triangles)

    def ends(self, edges: Array) -> Array:
        """The (k, 2, 3) ends of these edges, with the lower vertex number first."""
        return self.vertices.take(edges_of(self._keys[edges]), axis=0)

    @cached_property
    def corners(self) -> Array:
        """The (n, 3, 3) corners, scaled by a power of two so that no product overflows."""
        corners: Array = self.vertices[self.triangles]
        return np.asarray(np.ldexp(corners, -np.frexp(abs(corners).max(initial=0))[1]))

    @cached_property
    def normals(self) -> Array:
        """Each has the length of twice its triangle's area, in the scale of `corners`."""
        a, b, c = self.corners.swapaxes(0, 1)
        return np.cross(b - a, c - a)

    @cached_property
    def areas(self) -> Array:
        return np.asarray(np.sqrt(dot(self.normals, self.normals)))

    @cached_property
    def part(self) -> Array:
        """The lowest triangle in each one's part."""
        edges, triangles = self.edge[self._half_edges], self._half_edges // 3
        same = np.flatnonzero(edges[1:] == edges[:-1])
        return components(len(self), np.stack([triangles[same], triangles[same + 1]], axis=1))

    def seams(self, kept: Array) -> Array:
        """The (k, 2) half-edges on each edge that exactly two of the kept triangles have."""
        halves = self._half_edges[kept[self._half_edges // 3]]
        edges = self.edge[halves]
        return np.compress(np.bincount(edges)[edges] == 2, halves).reshape(-1, 2)

    def twins(self) -> Array:
        """For each half-edge, the other one of its seam; or -1 if it is alone, and -2 if not."""
        twins = np.where(self.uses == 1, np.intc(-1), np.intc(-2))[self.edge]
        starts = (np.cumsum(self.uses) - 2)[self.uses == 2]
        one, other = self._half_edges[starts], self._half_edges[starts + 1]
        twins[one], twins[other] = other, one
        return twins

    def boundary(self, weights: Array) -> Array:
        """How often the weighted triangles run along each edge, less how often they run back."""
        runs = np.bincount(self.edge, self.way * weights.repeat(3), len(self.uses))
        return runs.astype(np.int64)

    def count_in_part(self, edges: Array) -> Array:
        """For each triangle, how many of the edges that are marked true are in its part."""
        owner = np.empty(len(self.uses), np.int64)
        owner[self.edge] = self.part.repeat(3)
        return np.bincount(owner[edges], minlength=len(self))[self.part]

    def are_open(self, labels: Array, weights: Array) -> Array:
        """For each label from 0, whether its triangles alone leave an edge open."""
        keys, place = np.unique(labels.repeat(3) * len(self.uses) + self.edge, return_inverse=True)
        runs = np.bincount(place, self.way * weights.repeat(3))
        return np.bincount(keys // len(self.uses), runs != 0) > 0

    def shells(self, weights: Array) -> Array:
        """A label for each triangle: its sheet if that is closed by itself, or else its part."""
        if not (self.uses > 2).any():
            return self.part
        sheet = components(len(self), self.seams(weights != 0) // 3).astype(np.int64)
        is_alone = (weights != 0) & ~self.are_open(sheet, weights)[sheet]
        return np.where(is_alone, len(self) + sheet, self.part)

    def grouped(self, labels: Array, weights: Array) -> Groups:
        """The triangles that share each label, with their bounds and their weighted areas."""
        order = np.argsort(labels, kind="stable")
        is_first, group = np.diff(labels[order], prepend=-1) != 0, np.empty_like(order)
        group[order] = np.cumsum(is_first) - 1
        points, starts = self.vertices[self.triangles[order].ravel()], 3 * np.flatnonzero(is_first)
        return Groups(
            group,
            np.minimum.reduceat(points, starts),
            np.maximum.reduceat(points, starts),
            np.bincount(group, abs(weights) * self.areas),
            np.stack([np.bincount(group, weights * x) for x in self.normals.T], axis=1),
        )

    def wound(self, kept: Array) -> Array:
        """1 or -1 for each kept triangle, so that each sheet is wound as most of its area is.

        A sheet with only one side, such as a Moebius strip, stays as it is.
        """
        seams = self.seams(kept)
        clashes = self.way[seams[:, 0]] == self.way[seams[:, 1]]
        if not clashes.any():
            return kept.astype(np.int8)
        # The double cover: node 2 i is triangle i as it is, and 2 i + 1 the same turned over. A
        # seam links the nodes that agree, so each component is one way to wind a whole sheet.
        links = seams // 3 * 2
        links[:, 1] += clashes
        lowest = components(2 * len(self), np.concatenate([links, links ^ 1]))[::2]
        sheet, signs = lowest // 2, 1 - 2 * (lowest % 2)
        votes = np.bincount(sheet, signs * self.areas)
        return np.asarray(np.where(votes[sheet] < 0, -signs, signs) * kept, np.int8)


def dot(u: Array, v: Array) -> Array:
    """The dot product of each row, summed in an order that is the same on every CPU."""
    products = u * v
    total: Array = products[:, 0] + products[:, 1] + products[:, 2]
    return total
