"""A host runs for days: nothing leaks, and running out of memory is an error, not a crash."""

import collections
import contextlib
import copy
import ctypes
import functools
import gc
import itertools
import platform
import sys
from pathlib import Path

import numpy as np
import pytest

import segfast

from support import fingerprint, solids
from support.host import SANITIZED, alone
from support.workloads import PLAIN, invalid_rows, sample_row

pytestmark = pytest.mark.skipif(SANITIZED, reason="AddressSanitizer replaces the allocator")


class Mallinfo(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


def malloc_bytes():
    """What C's allocator has handed out, where the C library tells (glibc); else 0."""
    mallinfo = getattr(ctypes.CDLL(None), "mallinfo2", None) if sys.platform == "linux" else None
    if mallinfo is None:
        return 0
    mallinfo.restype = Mallinfo
    counts = mallinfo().counts
    return counts[4] + counts[7]  # mapped, and in the heap


def assert_no_leak(call, times, error=None):
    """Repeat a `functools.partial`, which must raise `error` if that is given."""

    def repeat(count):
        if error is None:
            collections.deque(itertools.starmap(call, itertools.repeat((), count)), 0)
            return
        for _ in range(count):
            try:
                call()
            except error:
                continue
            pytest.fail(f"{call} raised nothing")

    def held():
        gc.collect()
        # Python's attribute cache keeps thousands of the strings that it was asked for.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        references = sum(map(sys.getrefcount, [None, *call.args, *call.keywords.values()]))
        return sys.getallocatedblocks(), references, malloc_bytes() // 16  # malloc's least unit

    for _ in range(3):  # caches and free lists fill up, but a leak grows in every round
        before = held()
        repeat(times)
        growth = [new - old for old, new in zip(before, held(), strict=True)]
        if max(*growth, -growth[1]) < times // 2:  # a lost reference is a fault too
            return
    raise AssertionError(f"{call}: blocks, references and malloc moved by {growth}")


def bound(variant, module, row):
    named = dict(zip(variant.arguments, row, strict=True))
    keywords = {name: named.pop(name) for name in ("tol", "max_t") if name in named}
    return functools.partial(getattr(module, variant.name), *named.values(), **keywords)


def make_ten_million_calls():
    gc.freeze()  # so that each collection is quick
    share = 10_000_000 // len(PLAIN) // 100 + 1
    for variant in PLAIN:
        first, *rest = row = sample_row(variant)
        for percent, error, arguments in [
            (82, None, row),
            (10, None, [[int(x) for x in first], *rest]),
            (2, None, [np.array(first), *rest]),
            (2, TypeError, [[*first[1:], "1"], *rest]),
            (2, ValueError, [first * 3, *rest]),
            (2, ValueError, invalid_rows(variant)[-1][1]),
        ]:
            assert_no_leak(bound(variant, segfast, arguments), percent * share, error)


def make_batch_calls():
    gc.freeze()
    np.seterr(invalid="raise")
    for variant in PLAIN:
        first, *rest = map(np.array, sample_row(variant))
        for error, arguments in [
            (None, [first, *rest]),
            (TypeError, [first + 1j, *rest]),
            (FloatingPointError, [first * np.nan, *rest]),
        ]:
            assert_no_leak(bound(variant, segfast.batch, arguments), 500, error)


def scattered(count, length):
    starts, steps = np.random.default_rng(0).random((2, count, 2))
    return np.stack([starts, starts + (steps - 0.5) * length], axis=1)


def make_index_and_level_calls():
    walls, a, b, nan = scattered(20, 1.0), (0.1, 0.2), (0.9, 0.8), (np.nan, 0.0)
    index, level, call = segfast.SegmentIndex(walls), segfast.level, functools.partial
    gc.freeze()
    for query in index.raycast, index.line_of_sight, index.query, index.query_box:
        assert_no_leak(call(query, a, b), 5000)
        assert_no_leak(call(query, a, nan), 5000, ValueError)
    for good in [
        call(segfast.SegmentIndex, walls),
        call(segfast.SegmentIndex.from_polylines, walls),
        call(copy.deepcopy, index),
        call(index.with_layers, 2),
        call(index.nearest, a),
        call(index.sweep, a, b, 0.1),
        call(index.slide, a, b, 0.1),
        call(index.bounce_many, a, b, max_bounces=3),
        call(index.raycast_many, walls[:, 0], b),
        call(index.line_of_sight_many, walls[:, 0], b),
        call(index.nearest_many, walls),
        call(index.pairs, index),
        call(index.visibility, a, 1.0, cone=(1, 2)),
        call(index.visibility, a, 1.0, sides=64, facing=(1, 0)),
        call(level.check, walls, gap=0.05),
        call(level.split, walls[:8], snap=0.01),
    ]:
        assert_no_leak(good, 500)
    for bad in [
        call(segfast.SegmentIndex, walls * np.nan),
        call(index.pairs, max_pairs=0),
        call(index.visibility, a, -1.0),
        call(level.check, walls, max_pairs=0),
        call(level.split, walls, max_pairs=0),
    ]:
        assert_no_leak(bad, 500, ValueError)


def make_tree_calls():
    mesh, call = solids.ball(1), functools.partial
    good, bad = [(0.1, 0.2, 0.3), (0.9, 0.8, 0.7)], [(np.nan, 0.0, 0.0)] * 2
    gc.freeze()
    np.seterr(invalid="raise")
    for kind in solids.INPUTS:
        index = solids.build(kind, *mesh, 0.5)
        assert_no_leak(call(solids.build, kind, *mesh), 300)
        assert_no_leak(call(solids.build, kind, mesh[0] * np.nan, mesh[1]), 300, ValueError)
        assert_no_leak(call(copy.deepcopy, index), 300)
        assert_no_leak(call(index.with_layers, 2), 300)
        for name, count in solids.POINTS.items():
            for suffix, error in ("", ValueError), ("_many", FloatingPointError):
                if query := getattr(index, name + suffix, None):
                    assert_no_leak(call(query, *good[:count]), 1000)
                    assert_no_leak(call(query, *bad[:count]), 1000, error)


def test_no_tree_leaks(run_python):
    run_python(*alone(make_tree_calls))


@pytest.mark.parametrize(
    "calls", [make_ten_million_calls, make_batch_calls, make_index_and_level_calls]
)
def test_nothing_leaks(calls, run_python):
    run_python(*alone(calls))


@pytest.mark.parametrize("leak", [lambda kept: kept.append([]), lambda kept: kept.append(kept)])
def test_a_leak_would_be_noticed(leak):
    with pytest.raises(AssertionError, match="moved by"):
        assert_no_leak(functools.partial(leak, []), 500)


@contextlib.contextmanager
def memory_limited(spare):
    import resource  # not on Windows

    usual = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + spare, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, usual)


STEP = 16 * 1024
DIAGONAL = (0, 0, 0), (1, 1, 1)
HUNGRY_CALLS = {
    "batch": lambda walls, index: segfast.batch.intersection((0, 0), (1, 1), *walls.swapaxes(0, 1)),
    "build": lambda walls, index: segfast.SegmentIndex(walls).raycast((0, 0), (1, 1)),
    "with_layers": lambda walls, index: index.with_layers(2).layers,
    "raycast_many": lambda walls, index: index.raycast_many(walls[:, 0], (1, 1)),
    "query_box": lambda walls, index: index.query_box((0, 0), (1, 1)),
    "mesh": lambda walls, index: segfast.MeshIndex(*solids.soup(walls[:18_000])).query(*DIAGONAL),
    "boxes": lambda walls, index: segfast.BoxIndex(walls.min(1), walls.max(1)).query_box(
        (0, 0), (1, 1)
    ),
    "pairs": lambda walls, index: index.pairs(),
    "visibility": lambda walls, index: index.visibility((-5, 0.5), 10),
    "check": lambda walls, index: segfast.level.check(walls[:3000], gap=1e-4),
    "split": lambda walls, index: segfast.level.split(walls[:3000], snap=1e-6),
    "mend": lambda walls, index: segfast.level.mend(walls[:3000], gap=1e-4),
    "rooms": lambda walls, index: segfast.level.rooms(walls).locate_many(walls[:, 0]),
    "polygon": lambda walls, index: segfast.batch.point_in_polygon(walls[:, 0], walls[:2000, 1]),
}


def starve(name):
    """Allow a little more each time, so that one allocation after another is the one to fail."""
    walls = scattered(20_000, 0.01)
    call = functools.partial(HUNGRY_CALLS[name], walls, segfast.SegmentIndex(walls))
    expected = fingerprint.digest(call())
    ballast = []  # takes up the heap's free blocks, which could serve the call under any limit
    with contextlib.suppress(MemoryError), memory_limited(0):
        while True:
            ballast.append(bytes(STEP))
    for spare in itertools.count(0, STEP):
        try:
            with contextlib.suppress(MemoryError), memory_limited(spare):
                result = call()
                break
        except DeprecationWarning as warning:  # what NumPy before 1.25 makes of it in `==`
            if not isinstance(warning.__cause__, MemoryError):
                raise
    assert spare > 0, "no allocation failed"
    assert fingerprint.digest(result) == expected


# On musl the allocation that fails may be a ufunc's buffer, and then NumPy 2.1 itself crashes.
@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs RLIMIT_AS and glibc's malloc")
@pytest.mark.parametrize("name", HUNGRY_CALLS)
def test_running_out_of_memory_is_a_memory_error(name, run_python):
    # Left alone, glibc would serve the call from memory that the first one freed, or from the
    # 128 KB that it adds whenever the heap grows, as it may while the limit is being set.
    run_python(*alone(starve, name), MALLOC_MMAP_THRESHOLD_=str(STEP), MALLOC_TOP_PAD_="0")
