"""A list of small arrays, as `[*index.segments, door]` makes, is read as their stack."""

import numpy as np
import pytest

from segfast import SegmentIndex
from segfast._input.lists import Numbers

WALLS = np.arange(24.0).reshape(6, 2, 2)
ROWS = {
    "doubles": WALLS,
    "read-only": SegmentIndex(WALLS).segments,
    "strided": WALLS.repeat(2, axis=2)[..., ::2],
    "columns": np.asfortranarray(WALLS),
    "transposed": WALLS.transpose(0, 2, 1).copy().transpose(0, 2, 1),
    "byte-swapped": WALLS.astype(">f8"),
    "unaligned": np.frombuffer(b"." + WALLS.tobytes(), offset=1).reshape(6, 2, 2),
    "float32": WALLS.astype(np.float32),
    "int64": WALLS.astype(np.int64),
    "four numbers": WALLS.reshape(6, 4),
}


@pytest.mark.parametrize("door", [((1, 2), (3, 4)), (1, 2, 3, 4)])
@pytest.mark.parametrize("form", ROWS)
def test_rows_of_any_sort_follow_each_other(form, door):
    index = SegmentIndex([*WALLS, *ROWS[form], *WALLS, door])
    assert index.segments.tolist() == WALLS.tolist() * 3 + [[[1, 2], [3, 4]]]


def test_rows_of_doubles_are_copied_without_a_call_for_each():
    numbers = Numbers([*WALLS, ((1, 2), (3, 4))], "segments", False, pytest.fail)
    assert (numbers.shape, numbers.integers) == ((7, 2, 2), False)


@pytest.mark.parametrize(
    "row",
    [np.ones((3, 2)), np.ones(()), np.ma.masked_equal(WALLS[0], 1), np.ones((2, 2), "m8[s]")],
)
def test_a_bad_row_is_named(row):
    with pytest.raises((TypeError, ValueError), match=r"segments.* row 6 "):
        SegmentIndex([*WALLS, row])


def test_numpy_integers_stay_integers_and_exact():
    layers = [*np.array([1, 2**32 - 1], np.uint32), np.int8(4), 8]
    assert SegmentIndex(WALLS[:4], layers=layers).layers.tolist() == [1, 2**32 - 1, 4, 8]
    with pytest.raises(ValueError, match="segments must be finite"):
        SegmentIndex([(0, 0, 1, np.uint64(2**53 + 1))])
    assert SegmentIndex([(0, 0, 1, np.int64(2**60))]).segments[0, 1, 1] == 2**60
