"""A large batch on a large index is taken in the order of its places, which changes no answer."""

import numpy as np
import pytest

from segfast import SegmentIndex
from segfast._batch import run

from support.checks import arrays, assert_same

ROWS = 5000
RNG = np.random.default_rng(3)
ENDS = RNG.uniform(-50, 450, (ROWS, 2, 2))
MASKS = RNG.integers(0, 4, ROWS)
LAYOUTS = {
    "contiguous": lambda: ENDS.transpose(1, 0, 2).copy(),
    "strided": lambda: ENDS.transpose(1, 0, 2),
    "reversed": lambda: ENDS[::-1].transpose(1, 0, 2),
    "float32": lambda: ENDS.transpose(1, 0, 2).astype("f4"),
    "swapped integers": lambda: ENDS.transpose(1, 0, 2).astype(">i2"),
    "one direction": lambda: (ENDS[:, 0], (3.0, 1.0)),
    "two axes": lambda: ENDS.transpose(1, 0, 2).reshape(2, 50, -1, 2),
    "far away": lambda: ENDS.transpose(1, 0, 2) * 1e300,
}


@pytest.fixture(scope="module")
def index():
    starts = RNG.uniform(0, 400, (140_000, 1, 2))
    walls = starts + RNG.uniform(-0.5, 0.5, (len(starts), 2, 2))
    return SegmentIndex(walls, layers=RNG.integers(1, 4, len(walls)))


def both_ways(query, monkeypatch):
    plain, used, binned = arrays(query()), [], run._run_binned
    monkeypatch.setattr(run, "_BINNED_ROWS", 3000)
    monkeypatch.setattr(run, "_run_binned", lambda *given: used.append(1) or binned(*given))
    assert_same(arrays(query()), plain)
    assert used
    monkeypatch.undo()


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_answers_are_the_same(index, layout, workers, monkeypatch):
    a, b = LAYOUTS[layout]()
    options = {"mask": MASKS.reshape(a.shape[:-1]) | 1, "workers": workers}
    out = np.zeros((*a.shape[:-1], 2), bool)[..., 0]
    both_ways(lambda: index.raycast_many(a, b, min_t=0, max_t=9, **options), monkeypatch)
    both_ways(lambda: index.line_of_sight_many(a, b, out=out, **options).copy(), monkeypatch)
    both_ways(lambda: index.nearest_many(a, max_distance=3, **options), monkeypatch)


@pytest.mark.parametrize("first", [7, 3100])
def test_the_first_invalid_row_is_named(index, first, monkeypatch):
    a, b = ENDS.transpose(1, 0, 2).copy()
    a[first], b[first], a[first + 9], a[-1] = 400, 0, np.nan, np.inf

    def query():
        with pytest.warns(RuntimeWarning, match=f"row {first}: direction"):
            return index.raycast_many(a, b)

    both_ways(query, monkeypatch)
