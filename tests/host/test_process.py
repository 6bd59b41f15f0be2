"""What a host does to its interpreter: reloads, threads and forks."""

import gc
import importlib
import os
import pickle
import signal
import sys
import sysconfig
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import segfast

from support import fingerprint
from support.host import alone

CROSS = (0, 0), (2, 2), (0, 2), (2, 0)


def purge_and_reimport():
    expected, old = fingerprint.digests(), segfast.intersection(*CROSS)
    index = segfast.SegmentIndex([CROSS[:2]])
    for _ in range(3):
        for name in [name for name in sys.modules if name.partition(".")[0] == "segfast"]:
            del sys.modules[name]
        gc.collect()
        fresh = fingerprint.segfast = importlib.import_module("segfast")
        assert fresh is not segfast
        assert fingerprint.digests() == expected
        new = fresh.intersection(*CROSS)
        assert isinstance(new, fresh.Intersection) and new.kind is fresh.Contact.CROSS
        for result in old, new, fresh.batch.intersection(*CROSS):
            assert pickle.loads(pickle.dumps(result)) == result
    assert segfast.intersection(*CROSS) == old  # a tool that still holds the first import
    assert index.raycast((0, 2), (1, -1)).point == (1, 1)
    assert importlib.reload(fresh).intersection(*CROSS) == old


def test_purge_and_reimport(run_python):
    run_python(*alone(purge_and_reimport))


def race(threads=8):
    """Nothing has run yet, so the threads also race to load whatever loads on first use."""
    barrier = threading.Barrier(threads)

    def work(_):
        barrier.wait()
        return segfast.intersection(*CROSS).kind, segfast.batch, fingerprint.digests()

    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(threads) as executor:
        results = list(executor.map(work, range(threads)))
    assert results == [(segfast.Contact.CROSS, segfast.batch, fingerprint.digests())] * threads
    assert all(kind is segfast.Contact.CROSS for kind, *_ in results)


def test_many_threads_at_once(run_python):
    run_python(*alone(race))


def test_threads_share_an_index():
    walls, rays = np.random.default_rng(0).random((2, 500, 2, 2))
    index = segfast.SegmentIndex(walls[:, :1] + (walls - 0.5) / 10)

    def work(_):
        singles = [[index.raycast(a, b), index.nearest(a), index.query(a, b)] for a, b in rays]
        lit = [index.visibility(a, 1) for a in rays[:20, 0]]
        hits = index.with_layers(3).raycast_many(rays[:, 0], rays[:, 1])
        return fingerprint.digest([singles, lit, hits, index.pairs()])

    with ThreadPoolExecutor(8) as executor:
        assert set(executor.map(work, range(16))) == {work(0)}


def check_the_gil():
    fingerprint.digests()
    assert not sys._is_gil_enabled()


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="not free-threaded")
def test_the_gil_stays_off(run_python):
    run_python(*alone(check_the_gil))


def fork_after_threads():
    points = np.random.default_rng(0).random((4, 50_000, 2))
    expected = segfast.batch.intersection(*points, workers=4)
    assert threading.active_count() == 1
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # about the threads of NumPy's BLAS
        child = os.fork()
    if child == 0:
        signal.alarm(60)  # a hang becomes a failure
        os._exit(segfast.batch.intersection(*points, workers=4) != expected)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_fork_after_a_threaded_call(run_python):
    run_python(*alone(fork_after_threads))
