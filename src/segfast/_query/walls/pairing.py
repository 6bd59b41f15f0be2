"""The pairs among walls, as sorted arrays: walls that meet, and points that are near walls.

Everything here must be called in the default floating-point mode.
"""

from __future__ import annotations

from segfast._calls.arrays import ArrayRecord
from segfast._calls.batch.loops import OPERATIONS
from segfast._core.publishing import published
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np
from segfast._query.collecting import Budget, as_limit, collect
from segfast._query.walls.pairs import Meetings, Neighbourhoods, describe_joints

MAX_PAIRS = 50_000_000


@published
class Pairs(ArrayRecord):
    """The items that meet, as arrays with a row for each pair, sorted by index.

    It is the result of `SegmentIndex.pairs`, `MeshIndex.pairs` and `BoxIndex.pairs`, each of which
    says what `kind` and `point` mean for its items.

    Attributes:
        first: The index of one item of each pair.
        second: The index of the other. It is an index into `other`, if you passed one. Otherwise
            each pair comes once, with `second` greater than `first`.
        kind: How they meet, as the int8 value of a `Contact`: `CROSS`, `TOUCH` or `OVERLAP`.
        point: A point that they share, in an (n, 2) or (n, 3) array.
    """

    __module__ = "segfast"
    __slots__ = __match_args__ = ("first", "second", "kind", "point")
    first: Array
    second: Array
    kind: Array
    point: Array


def too_many(limit: int, items: str = "segments") -> ValueError:
    return ValueError(
        f"there are more than max_pairs={limit} pairs; raise the limit, or look for many {items} "
        "in one place"
    )


def meeting(
    scene: Scene, other: Scene | None = None, *, joints: bool, limit: int, workers: int = 1
) -> tuple[Array, Array]:
    """The indices of the walls that meet: with `other`'s, or else with later ones of the scene."""
    return collect(Meetings(scene, other, joints), Budget(as_limit(limit), too_many), workers)


def near(scene: Scene, points: Array, radius: float, limit: int) -> tuple[Array, Array]:
    """The indices of each point and each segment within `radius` of it."""
    search = Neighbourhoods(scene, np.ascontiguousarray(points), radius)
    return collect(search, Budget(as_limit(limit), too_many))


def described(first: Array, second: Array, mine: Array, others: Array, workers: int) -> Pairs:
    """Add the kind and point of each pair of `mine[first]` and `others[second]`.

    It takes a part of them at a time, so that the copies of their walls stay small.
    """
    kind, point = np.empty(len(first), np.int8), np.empty((len(first), 2))
    for start in range(0, len(first), 1 << 16):
        part = slice(start, start + (1 << 16))
        i, j, kinds, points = first[part], second[part], kind[part], point[part]
        describe_joints(i, j, mine, others, kinds, points)
        rest = np.flatnonzero(kinds == 0)
        ab, cd = mine.take(i[rest], axis=0), others.take(j[rest], axis=0)
        shapes = ab[:, 0], ab[:, 1], "segment", cd[:, 0], cd[:, 1], "segment"
        kinds[rest], points[rest], *_ = OPERATIONS["intersection"].run(shapes, workers)
    return Pairs(first, second, kind, point)
