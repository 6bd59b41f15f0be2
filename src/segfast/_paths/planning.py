"""From walls to plans: the navigation mesh, and which walls each mask's plan takes as fixed.

A plan is quick because most walls are fixed in it, and it serves every mask that sees those. So a
set of layers that an eighth of the walls have is fixed for each mask that sees it. Rarer layers,
such as those of doors, never need another plan.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._paths.mesh import NavigationMesh, mesh_of
from segfast._paths.plan import Planner, planner_for
from segfast._paths.roadmap import add_roadmap
from segfast._planar.layered import layered_pieces
from segfast._planar.segments import differ
from segfast._planar.triangulation import constrained_delaunay

if TYPE_CHECKING:
    from segfast import SegmentIndex

LARGEST = 1e300  # of a coordinate or a radius, so that the frame and the lengths stay finite
# The triangles that the search for a roadmap may enter for each vertex, and as many again for
# each of a few thousand more, so that a small level always has one.
ROADMAP_BUDGET, _SPARE_VERTICES = 400, 4000
_FIXED_SHARE = 1 / 8
_KEPT_PLANS = 8
# The margin is a share of the largest coordinate. But a floor that runs to 1e18, to stand for
# infinity, must not set it for the whole level. So it counts for this many medians at most.
_OUTLIER = 1024


class Plans:
    """Makes each plan when it is first needed. Two threads may both make one, to the same bits."""

    def __init__(self, walls: SegmentIndex, radius: float, limit: int) -> None:
        self._scene, self._radius = walls._scene, radius
        values, counts = np.unique(walls.layers, return_counts=True)
        self._common = [int(bits) for bits in values[counts >= _FIXED_SHARE * len(walls)]]
        self._made: dict[int, Planner] = {}
        present = walls.layers != 0
        segments, layers = walls.segments[present], walls.layers[present]
        sizes = abs(segments).reshape(-1, 4).max(axis=1, initial=0)
        self._size = float(sizes.max(initial=0))
        if self._size > LARGEST:
            raise ValueError(f"walls must have no coordinate beyond {LARGEST} for paths")
        if self._size:
            self._size = min(self._size, _OUTLIER * float(np.median(sizes[sizes > 0])))
        self._mesh, self._vertices = _mesh(segments, layers, radius > 0, self._size, limit)

    def fixed_for(self, mask: int) -> int:
        """One bit of the mask for each common set of layers that it sees."""
        fixed = 0
        for layers in self._common:
            if not layers & fixed:
                fixed |= layers & mask & -(layers & mask)
        return fixed

    def planner(self, fixed: int) -> Planner:
        made = self._made
        found = made.get(fixed)
        if found is None:
            found = planner_for(self._mesh, self._scene, self._radius, self._size, fixed)
            add_roadmap(found, ROADMAP_BUDGET * (self._vertices + _SPARE_VERTICES))
            self._made = dict([*made.items(), (fixed, found)][-_KEPT_PLANS:])
        return found

    def __sizeof__(self) -> int:
        return self._mesh.__sizeof__() + sum(each.__sizeof__() for each in self._made.values())


def _mesh(
    segments: Array, layers: Array, has_posts: bool, size: float, limit: int
) -> tuple[NavigationMesh, int]:
    """The mesh and its number of vertices. A wall of no length is a post, which a point ignores."""
    pieces, piece_layers = layered_pieces(segments, layers, limit)
    is_post = ~differ(segments[:, 0], segments[:, 1]) & has_posts
    ends = np.concatenate([pieces.reshape(-1, 2), segments[is_post, 0] + 0.0])
    x, y = ends.T if len(ends) else np.zeros((2, 1))
    low, high = np.array([x.min(), y.min()]), np.array([x.max(), y.max()])
    pad = max(float((high - low).max()), float(abs(low).max()) / 1024, 1e-300)
    (left, bottom), (right, top) = low - pad, high + pad
    ends = np.concatenate([[(left, bottom), (right, bottom), (right, top), (left, top)], ends])

    lowest = lowest_equal(ends)
    is_first = lowest == np.arange(len(ends))
    points, number = ends[is_first], (np.cumsum(is_first, dtype=np.intc) - 1)[lowest][4:]
    point_layers = np.zeros(len(points), np.uint32)
    np.bitwise_or.at(point_layers, number[2 * len(pieces) :], layers[is_post])
    edges = number[: 2 * len(pieces)].reshape(-1, 2)
    origins, twins, piece = constrained_delaunay(points, edges)
    edge_layers = np.append(piece_layers, np.uint32(0))[piece]
    usual = np.clip([low, high], -size, size).tolist()
    return mesh_of(points, point_layers, origins, twins, edge_layers, *usual), len(points)
