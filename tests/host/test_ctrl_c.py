"""Ctrl-C stops a long call within a second, and leaves no thread behind."""

import _thread
import signal
import threading
import time

import numpy as np
import pytest

import segfast

from support.families import quads
from support.host import alone
from support.scenes import unit_ring

CROSS = (0, 0), (2, 2), (0, 2), (2, 0)


def outer(name, dim, family, count):
    """Every segment against every other: little input, and much work."""
    a, b, c, d = np.swapaxes(quads(family, count, dim), 0, 1)
    function = getattr(segfast.batch, name)
    return lambda workers: function(a[:, None], b[:, None], c, d, workers=workers)


def sheaf(count):
    """Walls that never meet, too close together for a grid or a filter to tell apart."""
    gaps = np.arange(count) * 2.0**-52
    return np.stack([gaps, 0 * gaps, 1 + gaps, 1 + 0 * gaps], axis=1)


def many(name, walls, *row):
    query = getattr(segfast.SegmentIndex(walls), name)
    rows = [np.broadcast_to(point, (1_000_000, 2)) for point in row]
    return lambda workers: query(*rows, workers=workers)


def pairs():
    index = segfast.SegmentIndex(sheaf(100_000))
    return lambda workers: index.pairs(workers=workers)


# Each prepares a call that would take many seconds, and is given a number of workers.
LONG_CALLS = {
    "cheap exact rows": lambda: outer("intersects", 2, "subnormal", 15_000),
    "the dearest rows": lambda: outer("closest_approach", 3, "extremes", 1500),
    "raycast_many": lambda: many("raycast_many", sheaf(5000), (0, 1), (1, -1)),
    "line_of_sight_many": lambda: many("line_of_sight_many", sheaf(5000), (-1e-15, 0), (1, 1)),
    "nearest_many": lambda: many("nearest_many", unit_ring(5000), (0, 0)),
    "dear searches": lambda: many("nearest_many", unit_ring(50_000), (0, 0)),
    "pairs": pairs,
    "check": lambda: lambda _: segfast.level.check(sheaf(100_000)),
    "split": lambda: lambda _: segfast.level.split(sheaf(100_000)),
}


def interrupt(name, workers, delay=0.2):
    call = LONG_CALLS[name]()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    timer = threading.Timer(delay, _thread.interrupt_main)
    pressed = time.monotonic() + delay
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        call(workers)
    late = time.monotonic() - pressed
    timer.join()
    assert late < 1, f"stopped after {late:.1f} s"
    assert threading.active_count() == 1
    assert segfast.batch.intersects(*CROSS)


@pytest.mark.parametrize(
    ("name", "workers"),
    [*((name, 1) for name in LONG_CALLS), ("the dearest rows", 2), ("pairs", 2)],
)
def test_ctrl_c_stops_a_long_call_within_a_second(name, workers, run_python):
    run_python(*alone(interrupt, name, workers))
