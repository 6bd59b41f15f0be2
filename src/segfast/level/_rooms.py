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
    """The bounded faces between the walls, once they are cut as `split` cuts them.

    Dangling walls and bridges are in no room's rings, and an island is a hole in the room round
    it. A vertex that misses a wall only by rounding, within 2**-44 of that wall's largest
    coordinate, is joined to it. A wider gap is a doorway, unless `snap` closes it. NaN or infinity
    is a ValueError.

    >>> found = rooms([(0, 0, 4, 0), (4, 0, 0, 3), (0, 3, 0, 0)])
    >>> found[0].area, found.locate((1, 1)), found.locate((4, 3))
    (6.0, 0, -1)
    """
    checked, snap = as_segments(segments, "segments"), as_length(snap, "snap")
    return find_rooms(checked, snap, as_limit(max_pairs))


@guarded
def outline(polygons: Shapes, *, max_pairs: int = MAX_PAIRS) -> Split:
    """The boundary of the polygons' union: pieces with the solid on their left, and no seam.

    A polygon is a ring or a list of rings, under the even-odd rule. It may cross itself, and what
    has no area gives no wall. `source` is each piece's polygon, the lowest if several share it.
    Crossings are rounded as in `split`, and solids that miss each other only by rounding are
    joined as in `rooms`. NaN or infinity is a ValueError.

    >>> outline([[(0, 0), (1, 0), (0, 1)], [(1, 1), (1, 0), (0, 1)]]).source.tolist()
    [0, 0, 1, 1]
    """
    return Split(*union(*as_polygons(polygons, "polygons"), EVEN_ODD, as_limit(max_pairs)))
