"""Duplicate faces.

A second copy of a face may be the back of a two-sided material, or a modelling mistake, and then it
must not count: it would cancel the first or double it. Or it may belong to a second solid that
touches the first there, and then it must. Each part is read in the way that leaves it fewer open
edges.
"""

from __future__ import annotations

from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._volume.components import components
from segfast._volume.surface import Surface, dot

_FOLDED = 0.9  # the cosine of the angle, about 26 degrees, under which a sheet lies back on itself


def wound_once(surface: Surface) -> Array:
    """Each triangle's weight: 0 for a copy that does not count, and otherwise as `wound` gives."""
    if not (surface.uses > 2).any():
        return surface.wound(np.ones(len(surface), bool))
    rank, copies = _copies(surface)
    fewest = np.full(len(surface), len(surface))
    np.minimum.at(fewest, surface.part, copies)  # above 1 if the whole part is doubled
    as_solids = surface.wound(rank * fewest[surface.part] < copies)
    as_mistakes = surface.wound(rank == 0)
    solids_open, mistakes_open = (
        surface.count_in_part(surface.boundary(each) != 0) for each in (as_solids, as_mistakes)
    )
    return np.where(solids_open < mistakes_open, as_solids, as_mistakes)


def _copies(surface: Surface) -> tuple[Array, Array]:
    """For each triangle, which copy of its face it is in, from 0, and how many copies there are.

    A reversed quad is usually split along its other diagonal, so the copies need not have the same
    triangles. Two faces are the same if they have the same edges round them and no vertex inside.
    """
    count = len(surface)
    seams = surface.seams(np.ones(count, bool))
    seams = seams[~_is_folded(surface, seams)]
    face = components(count, seams // 3)
    is_outer = np.ones(3 * count, bool)
    is_outer[seams] = False
    owners, edges = face.repeat(3)[is_outer], surface.edge[is_outer]

    # A face is known by the number, least, greatest and sum of the edges round it.
    names = np.zeros((4, count), np.int64)
    names[0], names[1] = np.bincount(owners, minlength=count), len(surface.uses)
    for name, combine in zip(names[1:], (np.minimum, np.maximum, np.add), strict=True):
        combine.at(name, owners, edges)
    # A face of n edges and no inner vertex has n - 2 triangles. A part that looks doubled but has
    # no non-manifold edge is a thin tetrahedron, or encloses nothing, so it is left alone.
    is_polygon = np.bincount(face, minlength=count) == names[0] - 2
    faces = np.flatnonzero(is_polygon & (surface.count_in_part(surface.uses > 2) > 0))

    original = lowest_equal(names.T[faces])
    order = np.argsort(original, kind="stable")
    rank, copies = np.zeros(count, np.int64), np.ones(count, np.int64)
    rank[faces[order]] = np.arange(len(faces)) - np.searchsorted(original[order], original[order])
    copies[faces] = np.bincount(original)[original]
    return rank[face], copies[face]


def _is_folded(surface: Surface, seams: Array) -> Array:
    """Whether the two triangles on a seam lie on each other, as two copies do at an open edge."""
    first, second = (surface.normals[half // 3] * surface.way[half, None] for half in seams.T)
    sizes = surface.areas[seams // 3]
    return np.asarray(dot(first, second) > _FOLDED * sizes[:, 0] * sizes[:, 1])
