"""Labelled pieces: segments that know which input they came from, however they are cut and merged.

Each piece has one or more *labels*, with these fields:

- `source`: the input segment that runs along the piece, or the lowest if there are several.
- `polygon`: the polygon that the segment is an edge of. It never falls as `source` rises.
- `count`: how many of that polygon's edges run along the piece, less those that run against it.

A cut hands a piece's labels down to its parts. Parts that turn out equal become one piece, in the
place and direction of the first, and the *rule* says what becomes of their labels:

- Walls have no inside, so under WALLS the first label is kept, and no other. Its `count` is a set
  of layers instead, and gains those of the rest.
- Under a fill rule, each polygon's labels become one, with the sum of their counts. If crossing
  that many edges cannot change whether a point is inside, the label is dropped. So is a piece that
  is left without labels.

However rounding bends the pieces, each polygon's labels still form closed rings.
"""

from __future__ import annotations

from typing import NamedTuple

from segfast._input.arrays import Array, np
from segfast._planar.cutting import divide, inherited, lowest_copy, merge
from segfast._planar.segments import largest

LABEL = np.dtype([("source", np.intc), ("polygon", np.intc), ("count", np.intc)])

# A fill rule is a mask: a winding number is inside if it has any of these bits. EVEN_ODD drops the
# labels with even counts, so it leaves winding numbers right only in their parity.
WALLS, EVEN_ODD, NONZERO = 0, 1, ~0


class Pieces(NamedTuple):
    segments: Array  # (m, 2, 2)
    labels: Array  # piece i has labels[starts[i]:starts[i + 1]], in order of source
    starts: Array
    inputs: Array  # the segments that the sources number
    scale: float  # their largest coordinate
    rule: int

    @property
    def source(self) -> Array:
        """The lowest of each piece."""
        return np.asarray(self.labels["source"][self.starts[:-1]], np.int64)

    def cut(self, which: Array, points: Array, *, may_repeat: bool = False) -> Pieces:
        """Lead piece which[k] through points[k]. The parts have length, and are distinct.

        With `may_repeat`, equal parts need not be merged.
        """
        which, points = np.ascontiguousarray(which, np.intc), np.ascontiguousarray(points)
        parts, parents = divide(np.ascontiguousarray(self.segments), which, points)
        if may_repeat and len(self.labels) == len(self.segments):
            labels, starts = (
                inherited(self.labels, parents),
                np.arange(len(parts) + 1, dtype=np.intc),
            )
            return self._replace(segments=parts, labels=labels, starts=starts)
        return self._merged(parts, parents)

    def _merged(self, parts: Array, parents: Array) -> Pieces:
        merged = merge(parts, parents, self.labels, self.starts, self.rule)
        return Pieces(*merged, self.inputs, self.scale, self.rule)

    def moved(self, segments: Array) -> Pieces:
        """The pieces with new ends, merged as after a cut."""
        return self._merged(
            np.add(segments, 0.0, order="C"), np.arange(len(segments), dtype=np.intc)
        )


def labelled(
    segments: Array, source: Array, inputs: Array, polygon: Array | int = 0, rule: int = WALLS
) -> Pieces:
    """Each segment as a piece with one label. Nothing is merged until the first cut or move."""
    labels = np.empty(len(segments), LABEL)
    labels["source"], labels["polygon"], labels["count"] = source, polygon, 1
    starts = np.arange(len(segments) + 1, dtype=np.intc)
    return Pieces(segments, labels, starts, inputs, largest(inputs), rule)


def distinct_walls(segments: Array) -> Pieces:
    """The contiguous segments that have a length and repeat no earlier one, with no -0.0."""
    kept = np.flatnonzero(lowest_copy(segments) == np.arange(len(segments)))
    return labelled(segments.take(kept, axis=0) + 0.0, kept, segments)
