"""An invalid row is marked, spares its neighbours, and is reported once, as NumPy would."""

import collections
import types

import numpy as np
import pytest

import segfast
from segfast import batch

from support.checks import arrays, assert_same, pool, run
from support.workloads import PLAIN, VARIANTS, invalid_rows, sample_row

MARKS = {"i": -128, "b": False, "f": np.nan}
each_function = pytest.mark.parametrize("variant", PLAIN, ids=str)


def marked(results, where):
    results = [x.copy() for x in results]
    for x in results:
        x[where] = MARKS[x.dtype.kind]
    return results


def warns_once(variant, inputs, **extra):
    message = rf"invalid value encountered in {variant.name}\b"
    with pytest.warns(RuntimeWarning, match=message) as caught:
        result = variant.call(batch, inputs, **extra)
    assert len(caught) == 1
    return result


def test_the_invalid_code():
    assert batch.INVALID == -128


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_each_fault_spoils_only_its_row(variant):
    good = [np.array([value] * 300) for value in sample_row(variant)]
    expected = run(variant, good)
    for i, (_, row) in enumerate(invalid_rows(variant)):
        where = [0, 7, 255, 256, 299][i % 5]
        inputs = [x.copy() for x in good]
        for x, value in zip(inputs, row, strict=True):
            x[where] = value
        result = warns_once(variant, inputs)
        assert_same(arrays(result), marked(expected, where))
        if hasattr(result, "hit"):
            assert np.flatnonzero(~result.hit).tolist() == [where]


@each_function
def test_a_fault_is_seen_in_rows_that_would_miss(variant):
    good, expected = pool(variant)
    for i in range(len(good)):
        for bad in np.nan, -np.inf:
            inputs = [x.copy() for x in good]
            inputs[i].reshape(len(inputs[i]), -1)[::3, -1] = bad
            assert_same(arrays(warns_once(variant, inputs)), marked(expected, slice(0, None, 3)))


@each_function
def test_a_fault_that_every_row_shares_is_the_single_call_s_error(variant):
    good = [np.array([value] * 20) for value in sample_row(variant)]
    for name, row in invalid_rows(variant):
        many = 2 if name in variant.arguments[:2] else 0
        inputs = [*row[:many], good[many], *row[many + 1 :]]
        with pytest.raises(ValueError) as single:
            variant.call(segfast, row)
        for count in 20, 0:
            inputs[many] = good[many][:count]
            with pytest.raises(ValueError) as shared:
                variant.call(batch, inputs)
            assert str(shared.value) == str(single.value)


@pytest.mark.parametrize(
    "x", [np.int64(2**53 + 1), np.int64(2**63 - 1), np.int64(1 - 2**63), np.uint64(2**64 - 1)]
)
def test_an_integer_that_no_double_holds_spoils_its_row(x):
    c = np.ones((300, 2), x.dtype)
    c[280, 1] = x
    with pytest.warns(RuntimeWarning, match="invalid value encountered in orient"):
        signs = batch.orient((0, 0), (1, 0), c)
    assert signs.tolist() == [1] * 280 + [batch.INVALID] + [1] * 19


@pytest.mark.parametrize("workers", [1, 3])
def test_errstate_modes(workers, capfd):
    c = np.ones((300_000, 2))
    c[[150_000, -1]] = np.nan

    def call(**state):
        with np.errstate(**state):
            return batch.orient((0, 0), (1, 0), c, workers=workers)

    assert np.count_nonzero(call(invalid="ignore") == batch.INVALID) == 2
    with pytest.raises(FloatingPointError, match="invalid value encountered in orient"):
        call(invalid="raise")
    with pytest.warns(RuntimeWarning) as caught:
        call(invalid="warn")
    assert [warning.filename for warning in caught] == [__file__]

    calls = []
    call(invalid="call", call=lambda *arguments: calls.append(arguments))
    assert calls == [("invalid value", 8)]

    class Log(list):
        write = list.append

    call(invalid="log", call=(log := Log()))
    assert len(log) == 1 and "invalid value encountered in orient" in log[0]

    call(invalid="print")
    assert "".join(capfd.readouterr()).count("invalid value encountered in orient") == 1


@each_function
def test_valid_input_never_warns(variant):
    inputs, expected = pool(variant, ("extremes", "subnormal", "near_max", "collinear"))
    with np.errstate(all="raise"):
        assert_same(run(variant, inputs), expected)


def test_a_masked_number_is_no_number():
    point = np.ma.array([5.0, 7.0], mask=[False, True])
    with pytest.raises(ValueError, match=r"\bc\b"):
        segfast.orient((0, 0), (1, 0), point)
    with pytest.raises(ValueError, match="tol"):
        segfast.on_segment((0, 0), (0, 0), (1, 0), tol=np.ma.masked)
    with np.errstate(invalid="ignore"):
        assert batch.orient((0, 0), (1, 0), point) == batch.INVALID


def test_containers_that_numpy_would_misread():
    with pytest.raises(TypeError, match=r"\bc\b.*mapping"):
        batch.orient((0, 0), (1, 0), collections.UserDict({0: 5, 1: -7}))
    with np.errstate(invalid="ignore"):
        assert batch.orient((0, 0), (1, 0), collections.deque([(0.5, 2**53 + 1)])) == batch.INVALID
    assert batch.orient((0, 0), (1, 0), [np.array([0, 1], "f2")]) == 1
    vectors = [types.SimpleNamespace(x=0, y=y) for y in (1, -1)]
    assert batch.orient((0, 0), (1, 0), vectors).tolist() == [1, -1]
