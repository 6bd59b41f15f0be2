"""How much further than its distance an offset goes, to cover rounding.

That is in proportion to the coordinates. But beside a floor that runs to 1e18, one margin for all
would bury the level. So walls fall into *tiers* of magnitude, each with a square about the origin
and a margin of its own. Most regions have one tier.
"""

from __future__ import annotations

import math

from segfast import batch
from segfast._input.arrays import Array, np
from segfast._planar.segments import largest, scales

_MARGIN = 2.0**-39  # of the coordinates: twice what the noder may move an edge
_QUANTUM = 8  # margins between round numbers, so that no two are taken for a near miss
_TIER = 2.0**16  # from the smallest coordinates of a tier to its largest
_HUGE = 2.0**28  # a wall is huge beside an end, or a distance, that is so many times smaller
_ABOUT = 2.0**12  # in distances: the square that is made where all walls are huge


class Margins:
    """Those for moving the edges of some closed paths by `distance`."""

    def __init__(self, edges: Array, distance: float) -> None:
        self._sizes = np.array(_squares(edges, distance))
        self._set(np.maximum(self._sizes * _MARGIN, 32 * math.ulp(0)))

    def _set(self, margins: Array) -> None:
        self._margins, self._quanta = margins, np.ldexp(0.5, np.frexp(_QUANTUM * margins)[1])
        self.are_equal = bool(margins[0] == margins[-1])

    def widen(self) -> None:
        self._set(np.minimum(self._margins * _TIER, self._margins[-1]))

    def at(self, shapes: Array) -> tuple[Array, Array]:
        """The margin for each point or edge, and the power of two that is round there."""
        if self.are_equal:
            return self._margins[:1].repeat(len(shapes)), self._quanta[:1].repeat(len(shapes))
        sizes = scales(shapes) if shapes.ndim == 3 else np.maximum(*abs(shapes).T)
        tier = np.searchsorted(self._sizes[:-1], sizes)
        return self._margins.take(tier), self._quanta.take(tier)

    def cut(self, edges: Array) -> tuple[Array, Array]:
        """Corners that part the long edges from what they pass in the inner squares, in order: the
        edge of each, and its place. The margin of an edge grows evenly from one end to the other.
        """
        axis = abs(edges[:, 1] / 2 - edges[:, 0] / 2).argmax(axis=1)
        a, b = edges[np.arange(len(edges)), :, axis].T
        found = [(np.empty(0, int), np.empty(0), np.empty((0, 2)))]
        for size in *self._sizes[:-1], *-self._sizes[:-1]:
            ends = a / size, b / size
            rows = np.flatnonzero((np.minimum(*ends) < 0.375) & (np.maximum(*ends) > 1))
            side = np.where(np.eye(2, dtype=bool)[axis[rows], None], size / 2, [[-size], [size]])
            points = batch.intersection_point(*edges[rows].swapaxes(0, 1), *side.swapaxes(0, 1))
            found.append((rows, np.where(a[rows] < b[rows], size, -size), points))
        rows, along, points = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((along, rows))
        order = order[np.isfinite(points[order, 0])]
        return rows[order], points[order]


def _squares(edges: Array, distance: float) -> list[float]:
    """Half the side of each tier's square, from the smallest up."""
    top = min(largest(edges) + 2 * distance, 1.7e308)
    if top / _TIER <= 2 * distance:
        return [top]
    own, (a, b) = scales(edges) + 2 * distance, edges.swapaxes(0, 1)
    # A huge edge also counts where it starts, and where its box comes nearest to the origin.
    places = abs(a), np.maximum(np.minimum(a, b), -np.maximum(a, b)).clip(0)
    inner = (np.maximum(*place.T) + 2 * distance for place in places)
    left, tops = np.concatenate([own, *(sizes[sizes < own / _HUGE] for sizes in inner)]), [top]
    if own.min() / _HUGE > distance:  # such as that floor alone
        left = np.append(left, distance * _ABOUT)
    while len(left := left[left < tops[-1] / _TIER]):
        tops.append(float(left.max()))
    return [*(4 * each for each in tops[:0:-1]), top]  # with room for the corners of `cut`
