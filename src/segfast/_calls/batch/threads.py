"""Sharing a call's rows among threads that end with it."""

from __future__ import annotations

import operator
import os
import threading
from collections.abc import Callable

_FEWEST_ROWS = 2048  # for each thread: fewer take less time than starting it
_MOST_THREADS = 256
_SHARES = 8  # for each thread, so that one with slow rows does not hold up the call
_WAIT = 0.05  # seconds; on Windows, Ctrl-C does not end a wait for a thread


def thread_count(workers: int) -> int:
    try:
        workers = operator.index(workers)
    except TypeError:
        raise TypeError(f"workers must be an integer, not {workers!r}") from None
    if workers == -1:
        usable = getattr(os, "sched_getaffinity", None)
        return len(usable(0)) if usable else os.cpu_count() or 1
    if workers < 1:
        raise ValueError(f"workers must be at least 1, or -1 for all cores, not {workers}")
    return workers


def spread(run: Callable[[int, int, bytearray], int | None], rows: int, workers: int) -> int:
    """Run all rows, and return the first invalid one, or `rows`.

    `run(start, stop, halted)` gives the first invalid row of its share, or None. It should end
    within moments once `halted[0]` is set.
    """
    threads = min(thread_count(workers), rows // _FEWEST_ROWS + 1, _MOST_THREADS)
    share = max(rows if threads == 1 else -(-rows // (_SHARES * threads)), 1)
    starts, lock, halted = iter(range(0, rows, share)), threading.Lock(), bytearray(1)
    invalid = [rows]
    errors: list[BaseException] = []

    def fail(error: BaseException) -> None:
        errors.append(error)
        halted[0] = True

    def work() -> None:
        try:
            while not halted[0]:
                with lock:
                    start = next(starts, None)
                if start is None:
                    return
                row = run(start, min(start + share, rows), halted)
                if row is not None:
                    invalid.append(row)
        except BaseException as error:
            fail(error)

    helpers = []
    try:
        for _ in range(threads - 1):
            helper = threading.Thread(target=work)
            try:
                helper.start()
            except RuntimeError:  # the system has no thread to give, so fewer do the work
                break
            helpers.append(helper)
        work()
        for helper in helpers:
            while helper.is_alive():
                helper.join(_WAIT)
    except BaseException as error:  # Ctrl-C while waiting: stop the others before leaving
        fail(error)
        for helper in helpers:
            helper.join()
    if errors:
        del errors[1:]  # left in the list, an error would keep its own frames alive
        raise errors.pop()
    return min(invalid)
