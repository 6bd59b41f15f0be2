"""The driver of every search for pairs: in slices, on threads, within a limit, and in order.

The result does not depend on the number of threads. A search that exceeds its limit is stopped
soon after, so memory follows the limit and not the number of pairs that exist.
"""

from __future__ import annotations

import operator
import sys
import threading
from collections.abc import Callable

from segfast._calls.batch.threads import spread
from segfast._input.arrays import Array, np
from segfast._query.pair_search import PairSearch


def as_limit(limit: int) -> int:
    try:
        limit = operator.index(limit)
    except TypeError:
        raise TypeError(f"max_pairs must be an integer, not {limit!r}") from None
    if limit < 0:
        raise ValueError(f"max_pairs must not be negative, but is {limit}")
    return limit


class Budget:
    """The `room` for pairs that a call has left of its `max_pairs`, over all its searches.

    `refusal` makes the error for going past it, from that limit.
    """

    def __init__(self, limit: int, refusal: Callable[[int], Exception]) -> None:
        self._limit, self._refusal = limit, refusal
        self.room = min(limit, sys.maxsize)

    def require(self, count: int) -> None:
        if count > self.room:
            raise self._refusal(self._limit)

    def spend(self, count: int) -> None:
        self.require(count)
        self.room -= count


def collect(search: PairSearch, budget: Budget, workers: int = 1) -> tuple[Array, Array]:
    """The two indices of each pair, sorted. They must fit the budget, but are not taken from it."""
    found, lock = bytearray(), threading.Lock()

    def run(start: int, stop: int, halted: bytearray) -> None:
        while start < stop and not halted[0]:
            start, keys = search.find(start, stop, budget.room - len(found) // 8)
            with lock:
                budget.require((len(found) + len(keys)) // 8)
                found.extend(keys)

    try:
        spread(run, search.rows, workers)
    except BaseException:
        found.clear()  # the traceback would keep it alive
        raise
    return sorted_pairs(np.frombuffer(found, np.int64))


def sorted_pairs(keys: Array) -> tuple[Array, Array]:
    """Sort the int64 keys `first << 32 | second` in place, and take them apart."""
    keys.sort()
    return keys >> 32, keys & 0xFFFFFFFF
