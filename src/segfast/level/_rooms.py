"""The rooms between walls, and the walls round solids."""

from __future__ import annotations

from typing import TYPE_CHECKING

from segfast._core.machine import guarded
from segfast._input.points import as_length
from segfast._input.polygons import as_polygons
from segfast._input.segments import as_segments
from segfast._level.faces import Rooms, find_rooms
from segfast._planar.overlay import union
from segfast._planar.pieces import EVEN_ODD
from segfast._query.collecting import as_limit
from segfast._query.walls.pairing import MAX_PAIRS
from segfast.level._walls import Split

if TYPE_CHECKING:
    from segfast._input.hints import Shapes, Walls


@guarded
def rooms(segments: Walls, *, snap: float = 0.0, max_pairs: int = MAX_PAIRS) -> Rooms:
    """Find the areas that walls enclose.

    The walls are first cut where they meet, as by `level.split`, and their near misses are
    joined. Every decision about the resulting pieces is exact.

    Args:
        segments: The walls, in any order and direction.
        snap: The distance within which to weld the walls first, as for `level.split`.
        max_pairs: The limit on the pairs of walls that meet. It also limits the pairs of a
            vertex and a wall that almost meet.

    Returns:
        A `level.Rooms`.

    Example:
        >>> from segfast import level
        >>> rooms = level.rooms([(0, 0, 4, 0), (4, 0, 0, 3), (0, 3, 0, 0)])
        >>> rooms[0].outline.tolist(), rooms[0].area
        ([[0.0, 0.0], [4.0, 0.0], [0.0, 3.0]], 6.0)

    Notes:
        An island, such as a pillar, is both a room of its own and a hole in the room round it.
        A dangling wall, or one that only links an island, is in no ring.

        A near miss is a vertex that misses a wall only because of rounding. Each wall has a
        tolerance of 2**-44 of its largest coordinate, which is 256 to 512 ulps, or 6e-11 at
        1,000. A wider opening is a doorway, unless `snap` closes it.

        - A vertex within the tolerance of a wall's end is welded to that end, at whichever of
          the two comes first in the input. If it is that near any other part of the wall, the
          wall is bent through it.
        - Crossings count as vertices, so three walls through one point make no sliver of a room.
        - Details smaller than the tolerance are lost. The pieces stay within the bound that
          `level.split` states.
        - A wall that runs to 1e18, to stand for infinity, is not bent through the level beside
          it. Two rules ensure this. A vertex is never joined across more than 2**-24 of the
          largest coordinate of any wall that ends there. A wall that passes through the level
          counts as no larger than the median wall.
        - Coordinates that were turned in float32 miss by far more than the tolerance. For
          those, pass a `snap` of 2**-21 times the largest coordinate.
    """
    checked, snap = as_segments(segments, "segments"), as_length(snap, "snap")
    return find_rooms(checked, snap, as_limit(max_pairs))


@guarded
def outline(polygons: Shapes, *, max_pairs: int = MAX_PAIRS) -> Split:
    """Find the walls round the union of some solid polygons.

    No wall is left between solids that touch or overlap.

    Args:
        polygons: The solids. Each is a ring or a list of rings under the even-odd rule, and may
            cross itself. Pass a single one as `[polygon]`, unless it is a geometry, a room or a
            region.
        max_pairs: As for `level.rooms`.

    Returns:
        A `level.Split` in which `level.check` finds nothing. The solid is on each piece's left.
        Its `source` is each piece's polygon, or the lowest if several share the piece, and the
        pieces are in that order.

    Example:
        >>> from segfast import level
        >>> halves = [[(0, 0), (1, 0), (0, 1)], [(1, 1), (1, 0), (0, 1)]]
        >>> level.outline(halves).source.tolist()  # the diagonal is gone
        [0, 0, 1, 1]

    Notes:
        Whatever has no area gives no wall. Crossings are rounded and near misses are joined as
        in `level.rooms`. A straight wall stays cut wherever another polygon meets it, whereas
        `Region` merges such runs. For a tile map, `level.from_grid` is quicker.
    """
    return Split(*union(*as_polygons(polygons, "polygons"), EVEN_ODD, as_limit(max_pairs)))
