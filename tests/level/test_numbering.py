"""The one vertex numbering, against a dictionary."""

import numpy as np
import pytest

from segfast._core.numbering import first_of_runs, lowest_equal

VALUES = {
    "whole": np.arange(6),
    "zeros": [0.0, -0.0, 5e-324, -5e-324],
    "neighbours": [1.0, np.nextafter(1, 2), -1.0, 1.7e308],
    "many": np.random.default_rng(0).random(900),
}


@pytest.mark.parametrize("name", VALUES)
@pytest.mark.parametrize("width", [1, 2, 3, 4])
@pytest.mark.parametrize("count", [0, 1, 2, 1000])
def test_each_row_gets_the_lowest_that_equals_it(name, width, count):
    rows, seen = np.random.default_rng(count).choice(VALUES[name], (width, count)).T, {}
    expected = [seen.setdefault(tuple(row), k) for k, row in enumerate(rows.tolist())]
    assert lowest_equal(rows).tolist() == expected


def test_first_of_runs():
    assert first_of_runs(np.array([3, 3, 4, 7, 7])).tolist() == [True, False, True, True, False]
    assert first_of_runs(np.empty(0)).tolist() == []
