"""Shells that are inside out, when others are not.

A shell is a closed sheet, or else a whole part; it may be open if it is far from flat. One that is
inside out and lies within another is a cavity. One that does not lie within another is a solid
that was mirrored, and would cancel any neighbour where they overlap. So all the outermost shells
are turned the same way, and what lies within each turns with it.
"""

from __future__ import annotations

from segfast._input.arrays import ALL_BITS, Array, as_indices, np
from segfast._query.solids.gather import items_in_box
from segfast._query.solids.scene import Scene
from segfast._tree.build import Tree
from segfast._volume.surface import Groups, Surface, dot
from segfast._volume.volume import are_outside

_ROUND = 0.55  # a shell's vector area, at most, as a share of its area; a hemisphere's is a half


def turned_alike(surface: Surface, weights: Array) -> tuple[Array, int]:
    """The weights, negated in each shell that must turn; and -1 if all end inside out, else 1."""
    labels = surface.shells(weights)
    if not (labels != labels[:1]).any():
        return weights, 1
    shells = surface.grouped(labels, weights)
    volumes = _volumes(surface, weights, shells)
    # The orientation that most of the volume has is kept. Flat sheets are probably wound to match
    # it, and have no volume by which they could be turned too.
    ways, usual = np.sign(volumes), -1 if volumes.cumsum()[-1] < 0 else 1
    if not ways.min() < 0 < ways.max():
        return weights, usual

    extents = shells.hi / 8 - shells.lo / 8  # scaled down so that their sum cannot overflow
    largest_first = np.argsort(-(extents[:, 0] + extents[:, 1] + extents[:, 2]), kind="stable")
    outer = _outermost(shells.lo, shells.hi, largest_first[shells.areas[largest_first] > 0])
    signs = ways[outer] * usual

    # Bounds are not enough: a shell that sticks out of the closed ones round it is no cavity.
    is_holder = (outer == np.arange(len(outer))) & ~surface.are_open(shells.of, weights)
    cavities = np.flatnonzero(((ways * ways[outer] < 0) & is_holder[outer])[shells.of])
    if len(cavities):
        rows = np.flatnonzero(is_holder[shells.of])
        holders = surface.vertices, surface.triangles[rows], (weights * signs[shells.of])[rows]
        numbers, place = np.unique(surface.triangles[cavities].ravel(), return_inverse=True)
        out = are_outside(surface.vertices[numbers], *holders)
        signs[np.unique(shells.of[cavities].repeat(3)[out[place]])] *= -1
    return np.where((signs < 0)[shells.of], -weights, weights), usual


def _volumes(surface: Surface, weights: Array, shells: Groups) -> Array:
    """Each shell's signed volume about its own middle, or 0 if it is too flat to have one."""
    count, firsts = np.bincount(shells.of), surface.corners[:, 0]
    middles = np.stack([np.bincount(shells.of, x) / count for x in firsts.T], axis=1)
    cones = weights * dot(firsts - middles[shells.of], surface.normals)
    is_round = np.sqrt(dot(shells.vector_areas, shells.vector_areas)) <= _ROUND * shells.areas
    return np.asarray(np.bincount(shells.of, cones) * is_round)


def _outermost(lo: Array, hi: Array, largest_first: Array) -> Array:
    """For each box, the first of `largest_first` that holds it and is larger, or else itself."""
    boxes = Scene(Tree.of_boxes(lo, hi), np.ones(len(lo), np.uint32), 3)
    outer = np.full(len(lo), -1)
    for k in largest_first.tolist():
        if outer[k] >= 0:
            continue
        outer[k] = k
        near = as_indices(items_in_box(boxes, lo[k], hi[k], ALL_BITS))
        if len(near) > 1:
            low, high = lo[near], hi[near]
            is_held = ((low >= lo[k]) & (high <= hi[k])).all(axis=1)
            is_smaller = ((low != lo[k]) | (high != hi[k])).any(axis=1)
            outer[near[is_held & is_smaller & (outer[near] < 0)]] = k
    return np.where(outer < 0, np.arange(len(lo)), outer)
