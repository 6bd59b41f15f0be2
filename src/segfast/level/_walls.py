"""Finding the faults in a set of 2D walls, and putting them right."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from segfast._calls.arrays import ArrayRecord
from segfast._core.machine import guarded
from segfast._core.publishing import published
from segfast._input.arrays import Array, np
from segfast._input.points import as_length
from segfast._input.segments import as_segments
from segfast._level.gaps import Gaps
from segfast._level.mending import mend_walls
from segfast._level.report import KINDS, Report
from segfast._level.snapping import split_walls
from segfast._planar.segments import differ, scene_of
from segfast._query.collecting import as_limit
from segfast._query.walls import pairing
from segfast._query.walls.pairing import MAX_PAIRS

if TYPE_CHECKING:
    from segfast._input.hints import Walls


@published
class Split(ArrayRecord):
    """Pieces of walls, and where each piece came from.

    It is the result of `level.split`, `level.mend`, `level.outline` and `Region.clip`, and is
    accepted wherever walls are. As with any record of arrays, a mask or a slice chooses rows.
    Its `__geo_interface__` is a MultiLineString with a line for each piece, in order.

    Attributes:
        segments: The pieces, as an (m, 2, 2) array.
        source: For each piece, the index of the wall that it came from. After `level.outline`
            it is the index of a polygon. A bridge that `level.mend` added has -1.
    """

    __module__ = "segfast.level"
    __slots__ = __match_args__ = ("segments", "source")
    segments: Array
    source: Array

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON MultiLineString, with a line for each piece."""
        return {"type": "MultiLineString", "coordinates": self.segments.reshape(-1, 2, 2).tolist()}


@guarded
def check(segments: Walls, *, gap: float = 0.0, max_pairs: int = MAX_PAIRS) -> Report:
    """Find the crossings, T-junctions, overlaps, zero-length walls and gaps in a level.

    Args:
        segments: The walls. The layers of an index are ignored, here and in all level tools.
        gap: The widest opening that counts as a fault. With 0, gaps are not looked for, and
            the report's summary says so.
        max_pairs: The limit on the pairs of walls that meet. It also limits the pairs of a
            vertex and a wall that are within `gap` of each other.

    Returns:
        A `level.Report`, which is falsy if nothing was found. `level.Finding` lists the faults.

    Example:
        >>> from segfast import level
        >>> print(level.check([(0, 0, 8, 0), (2, -1, 2, 3), (6, 0.25, 6, 3)], gap=0.5))
        2 findings in 3 segments: 1 crossing, 1 gap
          crossing: segments 0 and 1 at (2.0, 0.0)
          gap: segments 2 and 0 at (6.0, 0.25), 0.25 wide

    Notes:
        Every decision is exact. Two walls that share only an end are not at fault. Each pair
        of walls at fault is one finding, so a corner that rests on a wall gives two.

        A vertex is at a gap if a wall is within `gap` of it, and the walls within that distance do
        not connect the two. The short pieces of a smooth curve are connected, so they are not gaps.
        Vertices that are within `gap` of each other and between the same two sides, such as two
        ends that face each other, give one finding, at the narrowest place.
    """
    gap, segments = as_length(gap, "gap"), as_segments(segments, "segments")
    has_length = differ(segments[:, 0], segments[:, 1])
    ids, dots = np.flatnonzero(has_length), np.flatnonzero(~has_length)
    walls = segments.take(ids, axis=0) if len(dots) else segments
    scene, limit = scene_of(walls), as_limit(max_pairs)
    first, second = pairing.meeting(scene, joints=False, limit=limit)
    pairs = pairing.described(first, second, walls, walls, 1)

    # The columns of each kind of finding. KINDS starts with the names of CROSS, TOUCH and OVERLAP.
    found = [
        (pairs.kind - 1, ids[first], ids[second], pairs.point, np.zeros(len(first))),
        (_all(dots, "zero_length"), dots, np.full(len(dots), -1), segments[dots, 0], 0.0 * dots),
    ]
    if gap:
        gaps = Gaps(walls, scene, gap, limit, (first, second))
        rows = gaps.faults()
        first, second = ids[gaps.wall[rows]], ids[gaps.across[rows]]
        found.append((_all(rows, "gap"), first, second, gaps.point[rows], gaps.distance[rows]))
    kind, first, second, point, distance = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((second, first))
    names = np.array(KINDS)[kind[order]]
    fields = names, first[order], second[order], point[order] + 0.0, distance[order], segments
    return Report(*fields, gap)


def _all(rows: Array, kind: str) -> Array:
    return np.full(len(rows), KINDS.index(kind), np.int8)


@guarded
def split(segments: Walls, *, snap: float = 0.0, max_pairs: int = MAX_PAIRS) -> Split:
    """Cut walls into pieces that meet only at their ends, and optionally weld what is close.

    Args:
        segments: The walls.
        snap: The distance within which to weld. A vertex this near another is moved onto it,
            and a wall this near a vertex is bent through it.
        max_pairs: As for `level.check`, with `snap` in place of `gap`.

    Returns:
        A `level.Split`, ordered by wall and then along each wall. `level.check` finds nothing
        in it, even with `gap=snap`.

    Raises:
        RuntimeError: If the result fails the exact check that is made before it is returned.

    Example:
        >>> from segfast import level
        >>> pieces = level.split([(0, 0, 4, 0), (1, 0, 1, 2)])
        >>> pieces.segments.reshape(-1, 4).tolist()
        [[0.0, 0.0, 1.0, 0.0], [1.0, 0.0, 4.0, 0.0], [1.0, 0.0, 1.0, 2.0]]
        >>> pieces.source.tolist()
        [0, 0, 1]

    Notes:
        Zero-length walls are dropped. A stretch that several walls share appears once, under
        the lowest index. With `snap`, a wall whose ends are welded together is removed, and
        walls that stay that near each other are merged. Splitting the result again with the
        same `snap` changes nothing.

        Crossings must be rounded, which bends the pieces a little. Let m be the largest
        magnitude of any coordinate.

        - Without `snap`, no input vertex moves. A piece strays from the wall that it is listed
          under by at most 2**-40 * m, or 2**-1070 if that is more.
        - With `snap`, a vertex moves by at most `snap`, and a piece may stray 4 * snap further.
        - With a `snap` of at least 2**-21 * m, the pieces can be rounded to float32. They then
          still meet only at their ends and bound the same rooms, for m from 1e-30 to 1e38.
    """
    checked, snap = as_segments(segments, "segments"), as_length(snap, "snap")
    pieces = split_walls(checked, snap, as_limit(max_pairs))
    return Split(pieces.segments, pieces.source)


@guarded
def mend(segments: Walls, *, gap: float, max_pairs: int = MAX_PAIRS) -> Split:
    """Close the gaps that `level.check` finds, without moving any wall.

    A loose end at a gap is lengthened to the wall that it points at, if that is within `gap`.
    Any other gap is bridged at its narrowest by a new wall. The walls are then cut where they
    meet, as by `level.split`.

    Args:
        segments: The walls.
        gap: The widest opening to close. Keep it below the narrowest that should stay open.
        max_pairs: As for `level.check`.

    Returns:
        A `level.Split` in which `level.check` finds nothing with the same `gap`. Bridges come
        last, and have a `source` of -1.

    Raises:
        RuntimeError: As for `level.split`.

    Example:
        >>> from segfast import level
        >>> mended = level.mend([(0, 0, 8, 0), (4, 0.25, 4, 3)], gap=0.5)
        >>> mended.segments[2].tolist()
        [[4.0, 0.0], [4.0, 3.0]]

    Notes:
        A level without findings comes back unchanged. No wall turns or vanishes, apart from
        the rounding and the merged stretches of `level.split`.

        Where several walls run side by side within `gap`, a bridge between two of them ends
        close to the third, which makes a new gap. Bridges then cross all those walls, and
        enclose slivers of rooms.
    """
    checked, gap = as_segments(segments, "segments"), as_length(gap, "gap")
    pieces = mend_walls(checked, gap, as_limit(max_pairs))
    return Split(pieces.segments, pieces.source)
