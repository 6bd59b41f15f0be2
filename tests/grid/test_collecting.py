"""The driver of pairs gives the same pairs however the rows are sliced, and keeps to its budget."""

import numpy as np
import pytest

from segfast import SegmentIndex
from segfast._query.collecting import Budget, collect
from segfast._query.pair_search import PairSearch
from segfast._query.walls.pairs import Neighbourhoods

from support.host import probing

POINTS = np.random.default_rng(0).integers(0, 20, (300, 2)).astype(float)
NEAR = np.nonzero(((POINTS[:, None] - POINTS) ** 2).sum(axis=2) <= 4)
COUNT = len(NEAR[0])


def search():
    return Neighbourhoods(SegmentIndex(np.stack([POINTS, POINTS], axis=1))._scene, POINTS, 2.0)


@pytest.mark.parametrize("hurry", [0, 12, 31])
def test_the_pairs_are_sorted_however_short_the_slices_are(hurry):
    with probing(hurry=hurry):
        assert np.array_equal(collect(search(), Budget(COUNT, OverflowError)), NEAR)


def test_a_slice_ends_at_the_row_that_overfills_its_room():
    row, keys = search().find(0, len(POINTS), 100)
    assert row == NEAR[0][100] + 1
    assert len(keys) == 8 * np.count_nonzero(NEAR[0] < row)


def test_searches_share_a_budget_and_the_refusal_names_the_whole_limit():
    budget = Budget(COUNT + 5, OverflowError)
    budget.spend(5)
    collect(search(), budget)
    assert budget.room == COUNT
    budget.spend(1)
    with pytest.raises(OverflowError, match=f"^{COUNT + 5}$"):
        collect(search(), budget)


def test_a_search_must_say_how_to_advance():
    with pytest.raises(NotImplementedError):
        PairSearch().find(0, 1, 0)
