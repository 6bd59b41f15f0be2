"""Where a thread cannot start, the calling thread does its work."""

import contextlib
import itertools
import threading

import numpy as np
import pytest

from segfast import SegmentIndex, batch

from support.checks import arrays, assert_same

RNG = np.random.default_rng(0)
A, B, C, D = RNG.uniform(0, 100, (4, 50_000, 2))
INDEX = SegmentIndex(A[:20_000, None] + RNG.uniform(-0.5, 0.5, (20_000, 2, 2)))
CALLS = {
    "intersection": lambda workers: batch.intersection(A, B, C, D, workers=workers),
    "raycast_many": lambda workers: INDEX.raycast_many(B, C, workers=workers),
    "line_of_sight_many": lambda workers: INDEX.line_of_sight_many(B, B + 1, workers=workers),
    "nearest_many": lambda workers: INDEX.nearest_many(B, workers=workers),
    "pairs": lambda workers: INDEX.pairs(workers=workers),
}


@contextlib.contextmanager
def stacks_too_large_to_map():
    try:
        before = threading.stack_size(2**60)
    except (ValueError, OverflowError):
        pytest.skip("this platform limits the stack that may be asked for")
    try:
        with contextlib.suppress(RuntimeError):
            threading.Thread().start()
            pytest.skip("this platform starts a thread whatever its stack")
        yield
    finally:
        threading.stack_size(before)


@pytest.mark.parametrize("name", CALLS)
def test_the_system_refuses_every_thread(name):
    with stacks_too_large_to_map():
        assert_same(arrays(CALLS[name](2)), arrays(CALLS[name](1)))


@pytest.mark.parametrize("allowed", [0, 1])
@pytest.mark.parametrize("name", CALLS)
def test_python_refuses_all_threads_or_the_later_ones(name, allowed, monkeypatch):
    start, asked, before = threading.Thread.start, itertools.count(), threading.active_count()

    def start_or_refuse(thread):
        if next(asked) >= allowed:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_or_refuse)
    assert_same(arrays(CALLS[name](3)), arrays(CALLS[name](1)))
    assert threading.active_count() == before
