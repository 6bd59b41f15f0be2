"""The rest of a batch call: out=, workers=, threads, memory and malformed arguments."""

import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from segfast import batch

from support.checks import arrays, assert_same, pool, run, take
from support.workloads import (
    FUNCTIONS,
    NUMBERS,
    PLAIN,
    Variant,
    blamed_for_dimension,
    replaced,
    sample_row,
)

RECORDS = ["intersection", "closest_point", "closest_approach", "raycast_plane", "raycast_triangle"]
each_function = pytest.mark.parametrize("variant", PLAIN, ids=str)
with_out = pytest.mark.parametrize("variant", [v for v in PLAIN if v.name not in RECORDS], ids=str)


def repeated(variant, count):
    """The inputs and results of `count` easy rows."""
    inputs, expected = pool(variant, ("uniform",))
    picks = np.arange(count) % len(inputs[0])
    return take(inputs, picks), take(expected, picks)


@with_out
def test_out_is_filled_and_returned(variant):
    inputs, (expected,) = pool(variant)
    blank = np.ones_like(expected)
    padded = np.ones((len(blank), 3, *blank.shape[1:]), blank.dtype)
    for out in blank.copy(), blank.copy()[::-1], np.array(blank, order="F"), padded[:, 1]:
        assert variant.call(batch, inputs, out=out) is out
        assert_same([out], [expected])
    assert (padded[:, ::2] == 1).all()


@with_out
def test_nothing_is_written_past_the_end_of_out(variant):
    inputs, (expected,) = pool(variant)
    for count in 0, 1, 7, 255, 257:
        space = np.ones_like(expected)
        variant.call(batch, take(inputs, slice(count)), out=space[:count])
        assert_same([space[:count]], [expected[:count]])
        assert (space[count:] == 1).all()


@with_out
def test_out_for_one_row(variant):
    inputs, (expected,) = pool(variant)
    out = np.ones_like(expected[0, ...])
    assert variant.call(batch, take(inputs, 0), out=out) is out
    assert_same([out], [expected[0, ...]])


@with_out
def test_a_bad_out_is_refused(variant):
    inputs, (expected,) = pool(variant)
    blank, frozen = np.ones_like(expected), np.ones_like(expected)
    frozen.flags.writeable = False
    for out in blank[1:], blank[:1], blank[..., None], blank.astype("f4"), blank.tolist(), frozen:
        with pytest.raises((TypeError, ValueError), match=r"\bout\b"):
            variant.call(batch, inputs, out=out)
    assert (blank == 1).all()


@pytest.mark.parametrize("name", ["intersection_point", "raycast_box", "raycast_sphere"])
@pytest.mark.parametrize(("count", "workers"), [(1100, 1), (100_000, 2)])
def test_out_may_overlap_an_input(name, count, workers):
    variant = Variant(name, 2)
    inputs, expected = pool(variant) if workers == 1 else repeated(variant, count)
    for rows in slice(count), slice(1, count + 1), slice(300, None), slice(count - 1, None, -1):
        space = np.zeros((count + 300, 2))
        space[:count] = inputs[0]
        variant.call(batch, [space[:count], *inputs[1:]], out=space[rows], workers=workers)
        assert_same([space[rows]], expected)


def test_out_may_hold_a_broadcast_input():
    out = np.zeros((1000, 2))
    c = np.stack([np.arange(1000) / 1000 + 1, np.full(1000, -1)], axis=1)
    expected = batch.intersection_point((0, 0), (7, 1), c, (1, 5))
    assert_same([batch.intersection_point(out[0], (7, 1), c, (1, 5), out=out)], [expected])


@each_function
def test_workers_give_the_same_bits(variant):
    inputs, expected = repeated(variant, 3 * 33_335)
    threads = threading.active_count()
    for workers in 2, -1, np.int64(7):
        assert_same(run(variant, inputs, workers=workers), expected)
    for count in 0, 1, 5:
        few = slice(count)
        assert_same(run(variant, take(inputs, few), workers=8), take(expected, few))
    for shape in (3, 33_335), (33_335, 3):
        folded, want = (
            [x.reshape(*shape, *x.shape[1:])[::-1] for x in g] for g in (inputs, expected)
        )
        assert_same(run(variant, folded, workers=2), want)
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    ("workers", "error"), [(0, ValueError), (-2, ValueError), (1.5, TypeError), ("2", TypeError)]
)
def test_bad_workers(workers, error):
    for variant in PLAIN:
        with pytest.raises(error, match="workers"):
            run(variant, sample_row(variant), workers=workers)


def test_concurrent_calls_share_no_scratch_memory():
    jobs = [(variant, *pool(variant)) for variant in PLAIN for _ in range(8)]
    with ThreadPoolExecutor(4) as executor:
        list(executor.map(lambda job: assert_same(run(*job[:2]), job[2]), jobs))


def test_the_gil_is_released():
    variant = Variant("intersection", 2)
    inputs, _ = repeated(variant, 200_000)
    go, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now the other thread runs only if this one lets go.
    try:
        thread.start()
        go.set()
        released = any(run(variant, inputs) and ran for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert released


@pytest.mark.parametrize("name", ["intersects", "intersection", "classify_point", "raycast_box"])
@pytest.mark.parametrize("dtype", ["f8", "f4", ">f8", "i4", "i8"])
@pytest.mark.parametrize("layout", ["contiguous", "strided", "outer"])
def test_memory_is_the_output_and_under_2_mb_a_worker(name, dtype, layout):
    variant = Variant(name, 2)
    shape = {"contiguous": (400_000,), "strided": (400_000, 2), "outer": (640,)}[layout]
    inputs = [np.full(shape + np.shape(x), x, dtype) for x in sample_row(variant)]
    if layout == "strided":
        inputs = [x[:, 0] for x in inputs]
    if layout == "outer":
        inputs[0] = inputs[0][:, None]
    workers = 2 if dtype == "i4" else 1
    tracemalloc.start()
    try:
        result = variant.call(batch, inputs, workers=workers)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    output = sum(x.nbytes for x in arrays(result))
    assert output <= peak < output + workers * 2_000_000


@each_function
def test_inputs_are_left_alone(variant):
    originals = pool(variant)[0]
    inputs = [x.copy() for x in originals]
    for result in run(variant, inputs):
        assert not any(np.shares_memory(result, x) for x in inputs)
    assert_same(inputs, originals)
    assert all(x.flags.writeable for x in inputs)


@each_function
def test_malformed_arguments_are_named(variant):
    row = [np.array([value] * 5) for value in sample_row(variant)]
    for name, x in zip(variant.arguments, row, strict=True):
        wrong_types = [None, "12", b"12", {0: 1.0, 1: 2.0}, x.astype(str), x + 1j]
        wrong_shapes = [x[:4], [[1.0, 2.0], [1.0]]]
        if name not in NUMBERS:
            wrong_shapes += [np.ones((5, length)) for length in (0, 1, 4)]
            wrong_types += [1.0]
            with pytest.raises(ValueError, match=rf"\b{blamed_for_dimension(variant, name)}\b"):
                run(variant, replaced(variant, row, **{name: np.ones((5, 5 - variant.dim))}))
        for error, values in (TypeError, wrong_types), (ValueError, wrong_shapes):
            for value in values:
                with pytest.raises(error, match=rf"\b{name}\b"):
                    run(variant, replaced(variant, row, **{name: value}))


@pytest.mark.parametrize("name", [name for name, (_, dims) in FUNCTIONS.items() if len(dims) == 1])
def test_the_wrong_dimension_is_refused(name):
    variant = Variant(name, 5 - FUNCTIONS[name][1][0])
    with pytest.raises(ValueError, match=rf"\b{variant.arguments[0]}\b"):
        run(variant, sample_row(variant))
