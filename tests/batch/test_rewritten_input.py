"""If another thread rewrites some rows during a call, only the answers of those rows may differ."""

import contextlib
import functools
import itertools
import sys
import threading

import numpy as np
import pytest

from segfast import SegmentIndex, batch

from support.checks import arrays, assert_same, take

WALLS, ROWS, REWRITTEN, SIDE = 200_000, 100_000, 1000, 450.0
TRIALS = 8


@functools.cache
def index():
    """Too large for the cache, so that a search may take its rows in the order of their places."""
    rng = np.random.default_rng(0)
    return SegmentIndex(rng.uniform(0, SIDE, (WALLS, 1, 2)) + rng.uniform(-0.5, 0.5, (WALLS, 2, 2)))


CALLS = {
    "raycast_many": lambda a, b, workers: index().raycast_many(a, b, workers=workers),
    "line_of_sight_many": lambda a, b, workers: index().line_of_sight_many(a, b, workers=workers),
    "nearest_many": lambda a, b, workers: index().nearest_many(a, workers=workers),
    "intersection": lambda a, b, workers: batch.intersection(a, b, b[::-1], b, workers=workers),
}


@contextlib.contextmanager
def rewriting(rows, values):
    stop, interval = threading.Event(), sys.getswitchinterval()

    def rewrite():
        for value in itertools.takewhile(lambda _: not stop.is_set(), itertools.cycle(values)):
            rows[...] = value

    thread = threading.Thread(target=rewrite)
    sys.setswitchinterval(1e-4)  # or the call would wait long for the GIL after each block
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        sys.setswitchinterval(interval)


@pytest.mark.parametrize(("workers", "other"), [(1, SIDE - 1), (2, SIDE - 1), (1, np.nan)])
@pytest.mark.parametrize("name", CALLS)
def test_the_other_rows_keep_their_answers(name, workers, other):
    rng, call, kept = np.random.default_rng(1), CALLS[name], slice(REWRITTEN, None)
    for _ in range(TRIALS):
        # Each question is new, so that no right answer to it is left in freed memory.
        a = rng.uniform(0, SIDE, (ROWS, 2))
        b = a + rng.uniform(-1, 1, a.shape)
        with rewriting(a[:REWRITTEN], [1.0, other]), np.errstate(invalid="ignore"):
            result = call(a, b, workers)
        a[:REWRITTEN] = 1.0
        assert_same(take(arrays(result), kept), take(arrays(call(a, b, 1)), kept))
        if name in ("raycast_many", "nearest_many"):  # a rewritten row has some answer too
            assert np.all((result.index >= -1) & (result.index < WALLS))
            assert np.array_equal(result.index < 0, np.isnan(result.t))
