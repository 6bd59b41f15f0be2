"""The report of `mesh.inspect`. Each fault is found once, because each step excuses the later ones.

1. Triangles without area are set aside. One that plugs a crack still keeps that from being open.
2. `stitch` finds the cracks. The edges that it would cut or close are not open.
3. `clashes.pyx` finds the triangles that pierce or fight, and which neighbours lie on each other.
4. Each edge counts its triangles, but for those that lie on each other. A copy is a z-fight. Two
   that are back to back are a card with two sides, or are where two solids touch.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from segfast import batch
from segfast._core.numbering import first_of_runs, lowest_equal
from segfast._exact.predicates.faults import face_alike
from segfast._input.arrays import Array, np
from segfast._mesh.clashes import ClashSearch
from segfast._mesh.faults import Faults
from segfast._mesh.report import FAULTS, Inspection
from segfast._mesh.sides import distinct
from segfast._mesh.stitching import stitch_triangles
from segfast._query.collecting import Budget, collect
from segfast._tree.build import Tree
from segfast._volume.edge_keys import edge_keys, is_among, is_collapsed, side_keys
from segfast._volume.surface import Surface

# Below 2**e, float32 moves a coordinate by at most 2**(e - 25). A point and a plane each move by up
# to 1.8 times that, and a matrix rounds about four times, which makes less than 2**(e - 21).
_FLOAT32_BITS = 21
_DETAIL_BITS = 8  # a 256th of the median side swallows no detail
_STRAY = 2.0**20  # float32's rounding at this many times the median coordinate would swallow that


class _Found(NamedTuple):
    """The findings of one kind, in any order."""

    first: Array
    second: Array
    point: Array
    t: Array | float = 0.0
    distance: Array | float = 0.0


def inspect_triangles(
    vertices: Array, triangles: Array, tol: float | None, limit: int
) -> Inspection:
    corners = vertices.take(triangles, axis=0)
    has_area = face_alike(corners, corners)
    rows, flat = np.flatnonzero(has_area), np.flatnonzero(~has_area)
    found = {"degenerate": _Found(flat, flat, corners[flat, 0])}
    if tol is None:
        tol = _rounding_of(corners.take(rows, axis=0))
    del corners

    faults, lowest = Faults(vertices, tol, limit), lowest_equal(vertices)
    edges = triangles[:, [0, 1, 1, 2, 2, 0]].astype(np.int64).reshape(-1, 2)
    _, _, cuts, closed = stitch_triangles(vertices, triangles, faults)
    cut, vertex = cuts[:, has_area[cuts[0] // 3]]
    nearest = batch.closest_point(vertices[vertex], *vertices[edges[cut].T])
    found["crack"] = _Found(cut // 3, cut, vertices[vertex], nearest.t, nearest.distance)

    surface = Surface(vertices, lowest[triangles.take(rows, axis=0)])
    tree = Tree.of_triangles(vertices, surface.triangles.astype(np.int32))
    is_copy, is_backed = np.zeros((2, 3 * len(surface)), bool)
    search = ClashSearch(tree, tol, surface.twins(), is_copy, is_backed)
    found |= _clashes(search, rows, faults.budget)

    plugs = lowest[triangles[flat]]
    excused = distinct(np.concatenate([closed, side_keys(plugs[~is_collapsed(plugs)]).ravel()]))
    for kind, half in _faulty_edges(surface, is_copy, is_backed).items():
        side = 3 * rows[half // 3] + half % 3
        if kind == "open_edge":
            side = side[~is_among(edge_keys(*lowest[edges[side].T]), excused)]
        found[kind] = _Found(side // 3, side, _halfway(*vertices[edges[side].T]), 0.5)
    return Inspection(*_columns([found[kind] for kind in FAULTS]), vertices, edges, tol)


def _rounding_of(corners: Array) -> float:
    """The default tol: a power of two that covers what float32 does to coordinates of this size.

    A stray vertex or a far origin must not swallow the mesh's detail. So tol passes a small share
    of the median side only as far as `_rounded_size` calls for.
    """
    if not len(corners):
        return 0.0
    with np.errstate(over="ignore"):
        lengths, middle = _largest_of(corners[:, 1] - corners[:, 0]), len(corners) // 2
    largest = max(corners.max(), -corners.min())
    detail = min(np.partition(lengths, middle)[middle], largest)
    by_size = math.frexp(largest)[1] - _FLOAT32_BITS
    power = math.frexp(detail)[1] - 1 - _DETAIL_BITS
    if power < by_size and (size := _rounded_size(corners)):
        power = max(power, math.frexp(size)[1] - _FLOAT32_BITS)
    return math.ldexp(1.0, min(by_size, power))


def _rounded_size(corners: Array) -> float:
    """The size of the coordinates that float32 has rounded, but for strays.

    If they fill its digits and no more, it rounded them where they are. Others may have been moved
    since, so only their spread counts. A stray corner is not on its triangle's shortest side, so
    only the ends of those are read.
    """
    after = np.roll(corners, -1, axis=1)
    with np.errstate(over="ignore", under="ignore"):
        shortest = np.arange(len(corners)), _largest_of(after - corners).argmin(axis=1)
        ends = np.concatenate([corners[shortest], after[shortest]])
        sizes = _largest_of(ends)
        ends = ends[sizes <= _STRAY * np.partition(sizes, len(corners))[len(corners)]]
        narrow, size = ends.astype(np.float32), float(abs(ends).max())
        if (narrow == ends).all() and (narrow.view(np.uint32) & 1).any():
            return size
        return min(size, float(max(map(np.ptp, ends.T))))


def _largest_of(vectors: Array) -> Array:
    x, y, z = np.moveaxis(abs(vectors), -1, 0)
    largest: Array = np.maximum(np.maximum(x, y), z)
    return largest


def _clashes(search: ClashSearch, rows: Array, budget: Budget) -> dict[str, _Found]:
    """The piercings and z-fights. The search numbers the triangles by their places in `rows`."""
    one, other = collect(search, budget)
    spots, pierce, fight = np.empty((len(one), 3)), one < other, one > other
    search.find_spots(one, other, spots)
    return {
        "piercing": _Found(rows[one[pierce]], rows[other[pierce]], spots[pierce]),
        "z_fight": _Found(rows[other[fight]], rows[one[fight]], spots[fight]),
    }


def _faulty_edges(surface: Surface, is_copy: Array, is_backed: Array) -> dict[str, Array]:
    """For each kind of faulty edge, the half-edge to blame on each."""
    everything = np.ones(len(surface), bool)
    is_doubtful = (surface.uses != 2) | (surface.boundary(everything) != 0)
    halves = np.flatnonzero(is_doubtful[surface.edge] & ~is_copy)
    edge, way, is_bare = surface.edge[halves], surface.way[halves], ~is_backed[halves]
    count, runs = (np.bincount(edge, weights)[edge] for weights in (is_bare, way * is_bare))
    is_open, is_flipped = count == 1, (count == 2) & (runs != 0)

    # Where a crate stands at the rim of a floor, it is the floor that is open. Of two triangles
    # that disagree, the one to turn over is that which goes against most of its sheet.
    is_likely = is_open & ~is_bare & (way == runs)
    if is_flipped.any():
        with np.errstate(under="ignore"):
            is_likely |= is_flipped & is_bare & (surface.wound(everything)[halves // 3] < 0)
    order = np.lexsort((~is_bare, ~is_likely, edge))
    blamed = order[first_of_runs(edge[order])]
    kinds = {"open_edge": is_open, "flipped": is_flipped, "non_manifold": count > 2}
    return {kind: halves[blamed[is_so[blamed]]] for kind, is_so in kinds.items()}


def _halfway(a: Array, b: Array) -> Array:
    with np.errstate(under="ignore"):
        return np.where(a == b, a, 0.5 * a + 0.5 * b)


def _columns(kinds: list[_Found]) -> list[Array]:
    """The fields of all the findings, with each kind sorted by `first`, `second` and `t`."""
    columns = []
    for first, second, point, t, distance in kinds:
        t, distance = np.broadcast_to(t, len(first)), np.broadcast_to(distance, len(first))
        order = np.lexsort((t, second, first))
        columns.append([field[order] for field in (first, second, point + 0.0, t, distance)])
    names = np.repeat(FAULTS, [len(found.first) for found in kinds])
    return [names, *map(np.concatenate, zip(*columns, strict=True))]
