"""Finding gaps: vertices with a wall nearby that is not linked to them nearby.

Two walls are linked, near a vertex, if a chain of walls that meet leads from one to the other and
each of them is within `gap` of that vertex. So a sharp corner is no gap, but a narrow doorway is.
"""

from __future__ import annotations

from segfast import batch
from segfast._core.numbering import first_of_runs, lowest_equal
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np
from segfast._level.links import Sides, vertices_by_place
from segfast._planar.segments import scene_of_points
from segfast._query.walls.pairs import Neighbourhoods

_NO_CONTACTS = np.empty(0, np.int64), np.empty(0, np.int64)


class Gaps:
    """Arrays with a row for each vertex at a gap. Several rows may show one fault.

    `contacts` are the pairs of walls that meet other than at a joint; split walls have none.
    """

    def __init__(
        self,
        walls: Array,
        scene: Scene,
        gap: float,
        limit: int,
        contacts: tuple[Array, Array] = _NO_CONTACTS,
    ) -> None:
        ends = lowest_equal(walls.reshape(-1, 2))
        first_ends = vertices_by_place(scene, ends)
        points = walls.reshape(-1, 2).take(first_ends, axis=0)
        around, links = Neighbourhoods(scene, points, gap), _links(*contacts, len(walls))
        self._sides = Sides(walls, first_ends, ends, *links, around, min(limit, 1 << 62))

        self._gap, self._vertex = gap, np.flatnonzero(self._sides.across >= 0).astype(np.int64)
        self.point: Array = points[self._vertex]
        # The first wall that has the vertex, and which of its ends that is.
        self.wall, self.end = np.divmod(first_ends[self._vertex], 2)
        # Whether just one wall ends there.
        self.is_loose: Array = np.bincount(ends)[first_ends[self._vertex]] == 1
        self.across: Array = self._sides.across[self._vertex]  # the nearest wall not linked to it
        self._far = walls[self.across]
        closest = batch.closest_point(self.point, self._far[:, 0], self._far[:, 1])
        self.foot: Array = closest.point  # the nearest point of the wall across
        self.distance: Array = closest.distance

    def faults(self) -> Array:
        """The narrowest row of each fault, or the first of equals. Rows within `gap` of each other
        and between the same two sides are one fault."""
        fault = self._leaders(np.arange(len(self.wall)), in_chains=True)
        rows = np.lexsort((self.end, self.wall, self.distance, fault))
        is_first = first_of_runs(fault[rows])
        tie = np.cumsum(is_first | first_of_runs(self.distance[rows]))
        # Rounding keeps the order of distances, but can make unequal ones tie.
        close = np.flatnonzero(np.isin(tie, tie[is_first]) & (np.bincount(tie)[tie] > 1))
        rank = _exact_ranks(self.point[rows[close]], self._far[rows[close]])
        rows[close] = rows[close[np.lexsort((rank, tie[close]))]]
        return self.narrowest_first(rows[is_first])

    def narrowest_first(self, rows: Array) -> Array:
        """By the rounded distance, and then in the order of the input."""
        return rows[np.lexsort((self.end[rows], self.wall[rows], self.distance[rows]))]

    def thinned(self, rows: Array) -> Array:
        """Which of these rows are not the same fault as one nearby that was kept before them."""
        return np.flatnonzero(self._leaders(rows, in_chains=False) == np.arange(len(rows)))

    def _leaders(self, rows: Array, *, in_chains: bool) -> Array:
        around = Neighbourhoods(scene_of_points(self.point[rows]), None, self._gap)
        return self._sides.group(around, self._vertex[rows], in_chains)


def _links(first: Array, second: Array, count: int) -> tuple[Array, Array]:
    """The contacts as the `starts` and `links` of the Network in links.pyx.

    Each is listed under the wall that has fewer. Otherwise a long floor would list all its posts,
    and that list would be read at every vertex near the floor.
    """
    contacts = np.bincount(first, minlength=count) + np.bincount(second, minlength=count)
    swap = contacts[first] > contacts[second]
    keys = np.sort(np.where(swap, second << 32 | first, first << 32 | second))
    return np.bincount((keys >> 32) + 1, minlength=count + 1).cumsum(
        dtype=np.int64
    ), keys & 0xFFFFFFFF


def _exact_ranks(points: Array, walls: Array) -> Array:
    """The order of each point's distance from its wall, with equal ranks for equal distances.

    The kernels compare two distances only from one point, so this uses Python's integers.
    """
    if not len(points):
        return np.empty(0, np.int64)
    fraction, exponent = np.frexp(np.stack([points, walls[:, 0], walls[:, 1]]))
    whole = np.ldexp(fraction, 53).astype(np.int64).astype(object)
    p, a, b = whole << (exponent - exponent.min()).astype(object)
    offset, span = p - a, b - a
    squared_length = (span * span).sum(axis=1)
    along = np.minimum(np.maximum((offset * span).sum(axis=1), 0), squared_length)
    scaled = offset * squared_length[:, None] - span * along[:, None]
    top, bottom = (scaled * scaled).sum(axis=1), squared_length * squared_length
    # Two unequal fractions differ by at least one over the product of their bottoms.
    keys = (top << 2 * bottom.max().bit_length()) // bottom
    return np.asarray(np.unique(keys, return_inverse=True)[1])
