"""The report of `mesh.inspect`. Each fault is found once, because each step excuses the later ones.

1. Triangles without area are set aside. One that plugs a crack still keeps that from being open.
2. `clashes.pyx` finds the triangles that pierce or fight, and which neighbours lie on each other.
3. `stitch` finds the cracks. The edges that it would cut or close are not open.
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
from segfast._query.collecting import collect
from segfast._tree.build import Tree
from segfast._volume.edge_keys import edge_keys, is_among, is_collapsed, side_keys
from segfast._volume.surface import Surface

# Below 2**e, float32 moves a coordinate by at most 2**(e - 25). A point and a plane each move by up
# to 1.8 times that, and a matrix rounds up to four times, which makes less than 2**(e - 21).
_FLOAT32_BITS = 21
_DETAIL_BITS = 8  # the default tol is at most a 256th of the median side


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
    if tol is None:
        tol = _rounding_of(corners.take(rows, axis=0))
    faults, welded = Faults(vertices, tol, limit), lowest_equal(vertices)[triangles]
    surface = Surface(vertices, welded.take(rows, axis=0))
    edges = np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=2, dtype=np.int64)
    edges = edges.reshape(-1, 2)
    found = {"degenerate": _Found(flat, flat, corners[flat, 0])}

    # Clashes come before cracks, so that a heap of equal triangles is refused at once.
    tree = Tree.of_triangles(vertices, surface.triangles.astype(np.int32))
    search = ClashSearch(tree, surface.twins(), tol)
    one, other = collect(search, faults.budget)
    faults.budget.spend(len(one))
    spots = search.spots(one, other)
    pierce, fight = one < other, one > other
    found["piercing"] = _Found(rows[one[pierce]], rows[other[pierce]], spots[pierce])
    found["z_fight"] = _Found(rows[other[fight]], rows[one[fight]], spots[fight])

    halves = _faulty_halves(surface, ~search.is_copy, search.is_backed)
    sides = {kind: 3 * rows[half // 3] + half % 3 for kind, half in halves.items()}
    _, _, (cut, vertex), closed = stitch_triangles(vertices, triangles, faults)
    plugs = welded[flat][~is_collapsed(welded[flat])]
    excused = distinct(np.concatenate([closed, side_keys(plugs).ravel()]))
    sides["open_edge"] = sides["open_edge"][~is_among(_keys(welded, sides["open_edge"]), excused)]
    for kind, side in sides.items():
        a, b = vertices[edges[side].T]
        with np.errstate(under="ignore"):
            found[kind] = _Found(side // 3, side, np.where(a == b, a, 0.5 * a + 0.5 * b), 0.5)

    cut, vertex = cut[has_area[cut // 3]], vertex[has_area[cut // 3]]
    nearest = batch.closest_point(vertices[vertex], *vertices[edges[cut].T])
    found["crack"] = _Found(cut // 3, cut, vertices[vertex], nearest.t, nearest.distance)
    return Inspection(*_columns([found[kind] for kind in FAULTS]), vertices, edges, tol)


def _rounding_of(corners: Array) -> float:
    """The default tol: a power of two that covers what float32 does to coordinates of this size.

    It is kept well below the mesh's detail, lest a stray vertex or a far origin swallow that.
    """
    if not len(corners):
        return 0.0
    with np.errstate(over="ignore"):
        x, y, z = abs(corners[:, 1] - corners[:, 0]).T
    lengths = np.maximum(np.maximum(x, y), z)
    middle = len(lengths) // 2
    largest, detail = max(corners.max(), -corners.min()), np.partition(lengths, middle)[middle]
    by_size = math.frexp(largest)[1] - _FLOAT32_BITS
    return math.ldexp(1.0, min(by_size, math.frexp(min(detail, largest))[1] - 1 - _DETAIL_BITS))


def _keys(welded: Array, sides: Array) -> Array:
    row, side = np.divmod(sides, 3)
    return edge_keys(welded[row, side], welded[row, (side + 1) % 3])


def _faulty_halves(surface: Surface, counts: Array, is_backed: Array) -> dict[str, Array]:
    """For each kind of faulty edge, the half-edge to blame on each. Only those that `counts` do."""

    def tally(halves: Array) -> Array:
        return np.bincount(surface.edge[halves], minlength=len(surface.uses))

    # Nearly all edges are sound seams, which the rest need not look at.
    halves = np.flatnonzero(
        ((surface.uses != 2) | (surface.boundary(np.ones(len(surface))) != 0))[surface.edge]
        & counts
    )
    is_bare = ~is_backed[halves]
    edge, way = surface.edge[halves], surface.way[halves]
    left = tally(halves[is_bare])[edge]
    runs = np.bincount(edge, way * is_bare)[edge]
    is_open, is_flipped = left == 1, (left == 2) & (runs != 0)

    # Where a crate stands at the rim of a floor, it is the floor that is open. Of two triangles
    # that disagree, the one to turn over is that which goes against most of its sheet.
    is_likely = is_open & ~is_bare & (way == runs)
    if is_flipped.any():
        with np.errstate(under="ignore"):
            is_likely |= (
                is_flipped & is_bare & (surface.wound(np.ones(len(surface), bool))[halves // 3] < 0)
            )
    order = np.lexsort((~is_bare, ~is_likely, edge))
    blamed = order[first_of_runs(edge[order])]
    kinds = {"open_edge": is_open, "flipped": is_flipped, "non_manifold": left > 2}
    return {kind: halves[blamed[is_so[blamed]]] for kind, is_so in kinds.items()}


def _columns(kinds: list[_Found]) -> list[Array]:
    """The fields of the findings, with each kind sorted by `first`, `second` and `t`."""
    counts = [len(found.first) for found in kinds]
    first, second, point, t, distance = (
        np.concatenate(
            [np.full(n, x) if np.isscalar(x) else x for n, x in zip(counts, field, strict=True)]
        )
        for field in zip(*kinds, strict=True)
    )
    kind = np.repeat(np.arange(len(kinds)), counts)
    order = np.lexsort((t, first << 32 | second, kind))
    return [
        np.repeat(FAULTS, counts),
        first[order],
        second[order],
        point[order] + 0.0,
        t[order],
        distance[order],
    ]
