"""From walls to plans: the navigation mesh, and which walls each mask's plan takes as fixed.

A plan is quick because most walls are fixed in it, and it serves every mask that sees those. So the
common sets of layers are fixed for each mask that sees them. Rarer layers, such as those of doors,
never need another plan.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from segfast._core.machine import guarded
from segfast._input.arrays import Array, np
from segfast._paths.meshing import Layout, layout_of
from segfast._paths.plan import Planner, planner_for
from segfast._paths.roadmap import add_roadmap
from segfast._planar.layered import layered_pieces
from segfast._planar.segments import scales

if TYPE_CHECKING:
    from segfast import SegmentIndex

LARGEST = 1e300  # of a coordinate or a radius, so that the frame and the lengths stay finite
# A roadmap's limits for each vertex, of ports and of work. Some thousands of spare vertices let a
# small level always have one. A large one gets fewer ports for each vertex, as each takes 70 bytes.
ROADMAP_BUDGET = _GUIDE_BUDGET = 128
_STEPS_A_PORT, _SPARE_VERTICES, _MANY_VERTICES = 64, 2000, 20_000
# The commonest sets of layers are common until they cover this share, as is any with the second.
_FIXED_SHARE, _COMMON_SHARE, _MOST_COMMON = 3 / 4, 1 / 8, 32
_KEPT_PLANS = 8
_TINY = 2.0**-40  # of a wall's coordinates, which is as far as noding moves anything
# The margin is a share of the largest coordinate. But a floor that runs to 1e18, to stand for
# infinity, must not set it for the whole level. So it counts for this many medians at most.
_OUTLIER = 1024


def _budget(ports: int, layout: Layout) -> tuple[int, int]:
    count = len(layout.points) + _SPARE_VERTICES
    return ports * _STEPS_A_PORT * count, ports * min(count, _MANY_VERTICES + count // 4)


def _lowest_bit(bits: int) -> int:
    return bits & -bits


def _common_layers(layers: Array) -> list[tuple[int, int]]:
    """Each common set, and its own bits: those that only walls with the whole set have."""
    values, counts = np.unique(layers, return_counts=True)
    order = np.argsort(-counts, kind="stable")[:_MOST_COMMON]
    share = counts[order] / max(len(layers), 1)
    is_common = (share >= _COMMON_SHARE) | (np.cumsum(share) - share < _FIXED_SHARE)
    return [
        (common, common & ~int(np.bitwise_or.reduce(values[values & common != common])))
        for common in values[order[is_common]].tolist()
    ]


class Plans:
    """Makes each plan when it is first needed. Two threads may both make one, to the same bits."""

    def __init__(self, walls: SegmentIndex, radius: float, limit: int) -> None:
        self._scene, self._radius = walls._scene, radius
        self._common = _common_layers(walls.layers)
        self._made: dict[int, Planner] = {}
        present = walls.layers != 0
        segments, layers = walls.segments[present], walls.layers[present]
        sizes = scales(segments)
        self._size = float(sizes.max(initial=0))
        if self._size > LARGEST:
            raise ValueError(f"walls must have no coordinate beyond {LARGEST} for paths")
        if self._size:
            self._size = min(self._size, _OUTLIER * float(np.median(sizes[sizes > 0])))
        # Noding may weld the ends of a tiny wall, so that is a post too. No post can stop a point.
        x, y = abs(segments[:, 1] - segments[:, 0]).T
        is_post = (np.maximum(x, y) <= _TINY * sizes) & (radius > 0)
        pieces, piece_layers, self._is_bent = layered_pieces(segments, layers, limit)
        posts = segments[is_post, 0], layers[is_post]
        self._layout = layout_of(pieces, piece_layers, *posts, self._size)
        self._mesh = self._layout.mesh()

    def fixed_for(self, mask: int) -> int:
        """A bit for each common set of layers that the mask sees. It sees all walls with those."""
        fixed = 0
        for layers, own in self._common:
            if layers & mask and not layers & fixed:
                fixed |= _lowest_bit(own or layers & mask)
        return fixed

    def planner(self, fixed: int) -> Planner:
        made = self._made
        found = made.get(fixed)
        if found is None:
            found = self._new_planner(fixed)
            self._made = dict([*made.items(), (fixed, found)][-_KEPT_PLANS:])
        return found

    @guarded
    def _new_planner(self, fixed: int) -> Planner:
        planner = planner_for(
            self._mesh, self._scene, self._radius, self._size, fixed, self._is_bent
        )
        add_roadmap(planner, *_budget(ROADMAP_BUDGET, self._layout))
        with np.errstate(all="ignore"):
            large = None if planner.has_roadmap else self._layout.large()
        if large is not None:
            guide = planner_for(large.mesh(), self._scene, 0.0, self._size, fixed, self._is_bent)
            add_roadmap(guide, *_budget(_GUIDE_BUDGET, large))
            if guide.has_roadmap:
                planner.set_guide(guide)
        return planner

    def __sizeof__(self) -> int:
        compiled = sum(map(sys.getsizeof, [self._mesh, *self._made.values()]))
        return compiled + sum(array.nbytes for array in self._layout)
