"""Finding the faults in a set of 2D walls, and putting them right."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from segfast._calls.arrays import ArrayRecord
from segfast._core.machine import guarded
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


class Split(ArrayRecord):
    """The (m, 2, 2) pieces, and the index of the input segment that each came from."""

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
    """Find crossings, T-junctions, overlaps, zero-length segments and gaps, exactly.

    Segments that share only an end are a joint, which is no fault. A gap is a vertex with a segment
    within `gap` that is not linked to it through the segments within that distance. Without a
    `gap` none is looked for, and the summary says so. NaN or infinity is a ValueError, and so are
    more than `max_pairs` contacts.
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
    """Cut segments into pieces that meet only at their ends, in the order of the input.

    A shared stretch appears once, under the lowest index, and zero-length input is dropped. Input
    vertices keep their values, and no piece strays from its source by more than 2**-40 of the
    largest coordinate. With `snap`, a vertex moves by at most that to join another, a segment is
    bent through the vertices that near it, and no piece strays by more than 4 * snap besides.
    The result is validated exactly; a failure is a RuntimeError.
    """
    checked, snap = as_segments(segments, "segments"), as_length(snap, "snap")
    pieces = split_walls(checked, snap, as_limit(max_pairs))
    return Split(pieces.segments, pieces.source)


@guarded
def mend(segments: Walls, *, gap: float, max_pairs: int = MAX_PAIRS) -> Split:
    """Close the gaps that `check` finds without moving a wall, and `split` the result.

    A loose end at a gap is lengthened to the wall that it points at, if that is within `gap`. Any
    other gap is bridged at its narrowest by a new wall, whose source is -1; these come last. No
    wall turns or vanishes, beyond the rounding and the merged stretches of `split`. A level without
    findings comes back unchanged, and `check` with the same gap finds nothing in the result.
    """
    checked, gap = as_segments(segments, "segments"), as_length(gap, "gap")
    pieces = mend_walls(checked, gap, as_limit(max_pairs))
    return Split(pieces.segments, pieces.source)
