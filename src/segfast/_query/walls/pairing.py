"""Collecting pairs from the compiled searches: on threads, within a limit, and in order."""

from __future__ import annotations

import operator
import threading
from collections.abc import Callable

from segfast._calls.arrays import ArrayRecord
from segfast._calls.batch.loops import OPERATIONS
from segfast._calls.batch.threads import spread
from segfast._core.machine import in_default_mode
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np
from segfast._query.walls.pairs import Meetings, Neighbourhoods, describe_joints

MAX_PAIRS = 50_000_000


class Pairs(ArrayRecord):
    """Segments that meet, sorted by index, with the `kind` and `point` of `intersection`."""

    __module__ = "segfast"
    __slots__ = __match_args__ = ("first", "second", "kind", "point")
    first: Array
    second: Array
    kind: Array
    point: Array


def as_limit(limit: int) -> int:
    try:
        limit = operator.index(limit)
    except TypeError:
        raise TypeError(f"max_pairs must be an integer, not {limit!r}") from None
    if limit < 0:
        raise ValueError(f"max_pairs must not be negative, but is {limit}")
    return limit


def too_many(limit: int) -> ValueError:
    return ValueError(
        f"there are more than max_pairs={limit} pairs; raise the limit, or look for many segments "
        "in one place"
    )


def _collect(
    search: Callable[[int, int], tuple[int, bytearray]], rows: int, limit: int, workers: int
) -> tuple[Array, Array]:
    limit = as_limit(limit)
    found = bytearray()
    lock = threading.Lock()

    def run(start: int, stop: int, halted: bytearray) -> None:
        while start < stop and not halted[0]:
            start, keys = in_default_mode(search, start, stop)
            with lock:
                if len(found) + len(keys) > 8 * limit:
                    found.clear()
                    raise too_many(limit)
                found.extend(keys)

    spread(run, rows, workers)
    keys = np.frombuffer(found, np.int64)
    keys.sort()
    return keys >> 32, keys & 0xFFFFFFFF


def meeting(
    scene: Scene, other: Scene | None = None, *, joints: bool, limit: int, workers: int = 1
) -> tuple[Array, Array]:
    """The indices of the walls that meet: with `other`'s, or else with later ones of the scene."""
    search = in_default_mode(Meetings, scene, other, joints)
    return _collect(search.find, len(scene), limit, workers)


def near(scene: Scene, points: Array, radius: float, limit: int) -> tuple[Array, Array]:
    """The indices of each point and each segment within `radius` of it."""
    search = in_default_mode(Neighbourhoods, scene, np.ascontiguousarray(points), radius)
    return _collect(search.find, len(points), limit, 1)


def described(first: Array, second: Array, mine: Array, others: Array, workers: int) -> Pairs:
    """Add the kinds and points, a slice at a time so that memory follows the result."""
    kind, point = np.empty(len(first), np.int8), np.empty((len(first), 2))
    for start in range(0, len(first), 1 << 16):
        part = slice(start, start + (1 << 16))
        i, j, kinds, points = first[part], second[part], kind[part], point[part]
        in_default_mode(describe_joints, i, j, mine, others, kinds, points)
        rest = np.flatnonzero(kinds == 0)
        ab, cd = mine.take(i[rest], axis=0), others.take(j[rest], axis=0)
        shapes = ab[:, 0], ab[:, 1], "segment", cd[:, 0], cd[:, 1], "segment"
        kinds[rest], points[rest], *_ = OPERATIONS["intersection"].run(shapes, workers)
    return Pairs(first, second, kind, point)
