"""Ctrl-C stops a long call within a second, and leaves no thread behind."""

import _thread
import functools
import signal
import threading
import time

import numpy as np
import pytest

import segfast

from support import mesh_tools, solids
from support.families import quads
from support.host import alone
from support.scenes import unit_ring

CROSS = (0, 0), (2, 2), (0, 2), (2, 0)
needs_a_timer = pytest.mark.skipif(
    not hasattr(signal, "setitimer"), reason="needs a timer that fires while a call holds the GIL"
)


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


def endless_bounces():
    bounce = segfast.SegmentIndex(unit_ring(5000)).bounce_many
    shots = np.broadcast_to((0.1, 0.2), (10_000, 2))
    return lambda workers: bounce(shots, (1e9, 1), 0.1, max_bounces=10**6, workers=workers)


def tiny_sheaf():
    """A partition parts these walls, but their products underflow, so each step of it is dear."""
    return sheaf(300_000) * 2.0**-1020


def pairs():
    index = segfast.SegmentIndex(tiny_sheaf())
    return lambda workers: index.pairs(workers=workers)


def level_tool(name, walls, **options):
    return lambda _: getattr(segfast.level, name)(walls, max_pairs=2**62, **options)


def pile(kind, count):
    """Equal items, in numbers that are not round, so that every query ties on all of them."""
    vertices = np.array([(0.1, 0.2, 0.3), (4.3, 3.1, 0.7), (0.7, 3.9, 1.1)])
    return solids.build(kind, vertices, np.broadcast_to([0, 1, 2], (count, 3)))


def many_on_a_pile(kind, query):
    """The way to a shared corner. Sight ends there, and `contains` is asked from the start."""
    call = getattr(pile(kind, 3000), f"{query}_many")
    row = [(1.7, 2.3, 0.7), (0.1, 0.2, 0.3)][: solids.POINTS[query]]
    rows = [np.broadcast_to(point, (1_000_000, 3)) for point in row]
    extra = {"through": True} if query == "raycast" else {}
    return lambda workers: call(*rows, workers=workers, **extra)


def contains_among_loose_triangles():
    """Every edge is open, so each point sums them all."""
    vertices = np.random.default_rng(0).random((90_000, 3))
    index = segfast.MeshIndex(vertices, np.arange(90_000).reshape(-1, 3))
    index.contains((9, 9, 9))
    return lambda workers: index.contains_many(vertices + 0.01, workers=workers)


# Each prepares a call that would take many seconds, and is given a number of workers.
LONG_CALLS = {
    "cheap exact rows": lambda: outer("intersects", 2, "subnormal", 15_000),
    "the dearest rows": lambda: outer("closest_approach", 3, "extremes", 1500),
    "raycast_many": lambda: many("raycast_many", sheaf(5000), (0, 1), (1, -1)),
    "line_of_sight_many": lambda: many("line_of_sight_many", sheaf(5000), (-1e-15, 0), (1, 1)),
    "nearest_many": lambda: many("nearest_many", unit_ring(5000), (0, 0)),
    "dear searches": lambda: many("nearest_many", unit_ring(50_000), (0, 0)),
    "bounces": endless_bounces,
    "pairs": pairs,
    "contains, open": contains_among_loose_triangles,
    "mesh.check": lambda: mesh_tools.slow_call("check"),
    "mesh.stitch": lambda: mesh_tools.slow_call("stitch"),
    "check": lambda: level_tool("check", tiny_sheaf()),
    "split": lambda: level_tool("split", tiny_sheaf()),
    # Every wall is within the gap of every vertex.
    "check for gaps": lambda: level_tool("check", sheaf(20_000), gap=1),
    "mend": lambda: level_tool("mend", sheaf(20_000), gap=1),
}
LONG_CALLS |= {
    f"{kind}.{query}_many": functools.partial(many_on_a_pile, kind, query)
    for kind, query in solids.MANY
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


def cheap_rows_then_dear_ones():
    """A block sized on the points of the ring would take seconds at its centre."""
    index = segfast.SegmentIndex(unit_ring(100_000))
    points = np.concatenate([index.segments[::100, 0], np.zeros((9000, 2))])
    return lambda: index.nearest_many(points)


def query_through_a_hub(count=1_000_000):
    """All the spokes tie at the hub, in numbers that are not round."""
    hub = np.array([0.1, 0.3])
    spokes = unit_ring(count)
    spokes[:, 0] = hub
    index = segfast.SegmentIndex(spokes)
    return lambda: index.query(-hub, 2 * hub)


def nearest_of_equal_walls():
    index = segfast.SegmentIndex(np.broadcast_to([(0.1, 0.2), (4.3, 3.1)], (1_000_000, 2, 2)))
    return lambda: index.nearest((0.7, 3.9))


def query_through_a_pile():
    index = pile("MeshIndex", 300_000)
    return lambda: index.query((1.7, 2.3, 9), (1.7, 2.3, -9))


def nearest_of_a_pile():
    index = pile("MeshIndex", 300_000)
    return lambda: index.nearest((1.7, 2.3, 9))


def building_a_mesh():
    vertices = np.random.default_rng(0).random((100_000, 3))
    triangles = np.random.default_rng(1).integers(0, 100_000, (3_000_000, 3), np.int32)
    return lambda: segfast.MeshIndex(vertices, triangles)


def interrupt_repeated(name, delay=0.2):
    """The call may be quick, or else it must stop. So it is repeated until Ctrl-C comes."""
    call = globals()[name]()
    pressed = time.monotonic() + delay
    with pytest.raises(KeyboardInterrupt):
        if hasattr(signal, "setitimer"):  # as with a real key, the signal does not need the GIL
            signal.signal(signal.SIGALRM, signal.default_int_handler)
            signal.setitimer(signal.ITIMER_REAL, delay)
        else:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Timer(delay, _thread.interrupt_main).start()
        while time.monotonic() < pressed + 1:
            call()
    late = time.monotonic() - pressed
    assert late < 1, f"stopped after {late:.1f} s"
    assert segfast.batch.intersects(*CROSS)


def test_ctrl_c_stops_a_batch_whose_rows_grow_dear(run_python):
    run_python(*alone(interrupt_repeated, cheap_rows_then_dear_ones.__name__))


@needs_a_timer
@pytest.mark.parametrize("prepare", [query_through_a_hub, nearest_of_equal_walls])
def test_ctrl_c_stops_one_query_that_ties_on_a_million_walls(prepare, run_python):
    run_python(*alone(interrupt_repeated, prepare.__name__))


@needs_a_timer
@pytest.mark.parametrize("prepare", [query_through_a_pile, nearest_of_a_pile, building_a_mesh])
def test_ctrl_c_stops_one_call_on_a_large_mesh(prepare, run_python):
    run_python(*alone(interrupt_repeated, prepare.__name__))


def listen_throughout_a_query():
    """One press tries one stage of a call. A signal that keeps coming finds any that is deaf."""
    call, heard = query_through_a_hub(200_000), []
    signal.signal(signal.SIGALRM, lambda *_: heard.append(time.thread_time()))
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    start = time.thread_time()
    assert len(call()) == 200_000
    signal.setitimer(signal.ITIMER_REAL, 0)
    deaf = np.diff([start, *heard, time.thread_time()]).max()
    assert deaf < 0.2, f"deaf for {deaf:.1f} s, and five times that on a million spokes"


@needs_a_timer
def test_ctrl_c_is_heard_in_every_stage_of_a_query_through_a_hub(run_python):
    run_python(*alone(listen_throughout_a_query))
