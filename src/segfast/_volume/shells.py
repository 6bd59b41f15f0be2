"""Closed shells that are wound against each other.

One that lies within another is a cavity. One that does not is a solid that was mirrored, and would
cancel any neighbour where they overlap. So all the outermost shells are turned the same way, and
what lies within the bounds of each turns with it.
"""

from __future__ import annotations

from segfast._input.arrays import ALL_BITS, Array, as_indices, np
from segfast._tree.build import Tree
from segfast._tree.gather import boxes_in_box
from segfast._tree.scene import Scene
from segfast._volume.surface import Surface, dot


def turned_alike(surface: Surface, weights: Array) -> Array:
    """The weights, negated in each shell that has to turn."""
    if not surface.part.any():
        return weights
    firsts, part = np.unique(surface.part, return_inverse=True)
    a, b, c = (surface.corners - surface.corners[surface.part, :1]).swapaxes(0, 1)
    ways = np.sign(np.bincount(part, weights * dot(a, np.cross(b, c))))  # of each part's volume
    ways[surface.count_in_part(surface.boundary(weights) != 0)[firsts] > 0] = 0
    if not ways.min() < 0 < ways.max():
        return weights

    order = np.argsort(part, kind="stable")
    points = surface.vertices[surface.triangles[order].ravel()]
    starts = 3 * np.searchsorted(part[order], np.arange(len(firsts)))
    lo, hi = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    extents = hi / 8 - lo / 8
    largest_first = np.argsort(-(extents[:, 0] + extents[:, 1] + extents[:, 2]), kind="stable")
    ways = ways[_outermost(lo, hi, largest_first)]
    usual = ways[largest_first[np.argmax(ways[largest_first] != 0)]]
    return np.where((ways * usual < 0)[part], -weights, weights)


def _outermost(lo: Array, hi: Array, largest_first: Array) -> Array:
    """For each box, the largest other box that holds it, or else itself."""
    boxes = Scene(Tree.of_boxes(lo, hi), np.ones(len(lo), np.uint32), 3)
    outer = np.full(len(lo), -1)
    for k in largest_first.tolist():
        if outer[k] >= 0:
            continue
        outer[k] = k
        near = as_indices(boxes_in_box(boxes, lo[k], hi[k], ALL_BITS))
        if len(near) > 1:
            low, high = lo[near], hi[near]
            is_held = ((low >= lo[k]) & (high <= hi[k])).all(axis=1)
            is_smaller = ((low != lo[k]) | (high != hi[k])).any(axis=1)
            outer[near[is_held & is_smaller & (outer[near] < 0)]] = k
    return outer
