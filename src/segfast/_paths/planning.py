"""From walls to plans: the navigation mesh, and which walls each mask's plan takes as fixed.

A plan is quick because most walls are fixed in it, and it serves every mask that sees those. So the
common sets of layers are fixed for each mask that sees them. Rarer layers, such as those of doors,
never need another plan.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from segfast._core.machine import guarded
from segfast._input.arrays import ALL_BITS, Array, np
from segfast._paths.meshing import Layout, layout_of
from segfast._paths.plan import Planner, planner_for
from segfast._paths.queries import is_found_soon
from segfast._paths.roadmap import add_roadmap
from segfast._planar.layered import layered_pieces
from segfast._planar.segments import scales

if TYPE_CHECKING:
    from segfast import SegmentIndex

LARGEST = 1e300  # of a coordinate or a radius, so that the frame and the lengths stay finite
# A roadmap may have this many ports for each vertex, or four times as many where a lazy search
# would be slow. Some spare vertices let a small level always have one. A port takes 70 bytes, so
# vertices beyond many count for a quarter. Its search may cross so many triangles for each port.
ROADMAP_BUDGET = _GUIDE_BUDGET = 32
_SPARE_VERTICES, _MANY_VERTICES, _STEPS_A_PORT = 4000, 20_000, 256
# The ends of the trial searches, as shares of the level's box that no lattice is likely to have
_TRIALS = np.array([[(0.173, 0.259), (0.831, 0.697)], [(0.281, 0.809), (0.743, 0.191)]])
_TRIALS = np.concatenate([_TRIALS, 1 - _TRIALS[..., ::-1]])
# A set of layers is common if this share of the walls have it; or failing a roadmap, this one.
_COMMON_SHARE, _CROWDED_SHARE = 1 / 8, 1 / 64
_KEPT_PLANS = 32  # one for each bit, should walls that are on every layer meet masks of one
_TINY = 2.0**-40  # of a wall's coordinates, which is as far as noding moves anything
# The margin is a share of the largest coordinate. But a floor that runs to 1e18, to stand for
# infinity, must not set it for the whole level. So it counts for this many medians at most.
_OUTLIER = 1024


def _add_roadmap(planner: Planner, layout: Layout, ports: int, times: int = 1) -> None:
    count = len(layout.points) + _SPARE_VERTICES
    most_ports = times * ports * min(count, _MANY_VERTICES + count // 4)
    add_roadmap(planner, ports * _STEPS_A_PORT * count, most_ports)


def _is_open_field(planner: Planner, layout: Layout) -> bool:
    """Whether lazy searches across the level mostly find their way, within a cone a vertex."""
    outliers = len(layout.points) // 16
    low, high = np.sort(layout.points, axis=0)[[outliers, -1 - outliers]]
    ends = low + _TRIALS * (high - low)
    found = [is_found_soon(planner, start, goal, len(layout.points)) for start, goal in ends]
    return found.count(True) > found.count(False)


def _lowest_bit(bits: int) -> int:
    return bits & -bits


def _common_layers(layers: Array, share: float) -> list[tuple[int, int]]:
    """Each common set, and its own bits: those that only walls with the whole set have."""
    values, counts = np.unique(layers, return_counts=True)
    return [
        (common, common & ~int(np.bitwise_or.reduce(values[values & common != common])))
        for common in values[counts >= share * len(layers)].tolist()
    ]


class Plans:
    """Makes the plan for the full mask, and any other when it is first needed. Two threads may both
    make one, to the same bits."""

    def __init__(self, walls: SegmentIndex, radius: float, limit: int) -> None:
        self._scene, self._radius = walls._scene, radius
        self._made: dict[int, Planner] = {}
        present = walls.layers != 0
        segments, layers = walls.segments[present], walls.layers[present]
        self._common = _common_layers(layers, _COMMON_SHARE)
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
        # If the rest hide too little for a roadmap, the rarer layers are more than doors.
        if not self.planner(self.fixed_for(ALL_BITS)).has_roadmap:
            usual, self._common = self._common, _common_layers(layers, _CROWDED_SHARE)
            if not self.planner(self.fixed_for(ALL_BITS)).has_roadmap:
                self._common = usual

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
        _add_roadmap(planner, self._layout, ROADMAP_BUDGET)
        with np.errstate(all="ignore"):
            if not (planner.has_roadmap or _is_open_field(planner, self._layout)):
                _add_roadmap(planner, self._layout, ROADMAP_BUDGET, times=4)
            large = None if planner.has_roadmap else self._layout.large()
        if large is not None:
            guide = planner_for(large.mesh(), self._scene, 0.0, self._size, fixed, self._is_bent)
            _add_roadmap(guide, large, _GUIDE_BUDGET)
            if guide.has_roadmap:
                planner.set_guide(guide)
        return planner

    def __sizeof__(self) -> int:
        compiled = sum(map(sys.getsizeof, [self._mesh, *self._made.values()]))
        return compiled + sum(array.nbytes for array in self._layout)
