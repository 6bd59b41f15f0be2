"""`level.from_grid` against a list of every tile's sides."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest

from segfast import level
from segfast._level import tiles

from support.families import MAX, TINIEST
from support.points import unreal

CAVE = np.random.default_rng(0).random((9, 13)) < 0.6


def open_sides(solid):
    """Counter-clockwise round each solid tile, where its neighbour is empty."""
    filled = {(x, y) for y, x in np.argwhere(solid).tolist()}
    for x, y in filled:
        corners = (x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y)
        beyond = (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)
        for side, neighbour in zip(itertools.pairwise(corners), beyond, strict=True):
            if neighbour not in filled:
                yield side


def assert_is_boundary(solid):
    walls = level.from_grid(solid)
    assert walls.dtype == np.float64 and walls.shape[1:] == (2, 2) and not level.check(walls)
    sides, arrivals, departures = [], set(), set()
    for a, b in walls.astype(int):
        step = np.sign(b - a)
        sides += itertools.pairwise(tuple(a + k * step) for k in range(abs(b - a).max() + 1))
        departures.add((*a, *step))
        arrivals.add((*b, *step))
    assert sorted(sides) == sorted(open_sides(solid))
    assert not arrivals & departures, "a straight run has a seam"


def test_every_small_grid():
    for bits in itertools.product([False, True], repeat=9):
        assert_is_boundary(np.reshape(bits, (3, 3)))


@pytest.mark.parametrize("shape", [(1, 40), (40, 1), (17, 23)])
@pytest.mark.parametrize("share", [0.2, 0.5, 0.9])
def test_random_grids(shape, share):
    assert_is_boundary(np.random.default_rng(1).random(shape) < share)


@pytest.mark.parametrize(
    ("cell", "origin"),
    [
        ((0.1, 1 / 3), (0.7, -1.1)),
        ((16, 8), (-32, 2**53)),
        ((0.13, 0.2), (1e15, -1e15)),
        ((TINIEST, 3 * TINIEST), (-4 * TINIEST, 0)),
        ((MAX / 7, 1e300), (-MAX, TINIEST)),
    ],
)
def test_grid_lines_are_correctly_rounded(cell, origin):
    walls = level.from_grid(CAVE, cell=cell, origin=origin)
    for axis in 0, 1:
        lines = level.from_grid(CAVE)[..., axis].astype(int).ravel().tolist()
        exact = [Fraction(origin[axis]) + k * Fraction(cell[axis]) for k in lines]
        assert walls[..., axis].ravel().tolist() == [float(x) for x in exact]
    assert not level.check(walls)


def test_input_as_people_hold_it():
    expected, numbers = level.from_grid(CAVE, cell=2), CAVE * 256
    forms = [CAVE.tolist(), list(CAVE), numbers, numbers / 1e300, np.asfortranarray(CAVE)]
    forms += [(CAVE * 255).astype(np.uint8).view(bool), CAVE * np.uint64(2**63 + 1)]
    for solid in *forms, pytest.importorskip("pandas").DataFrame(numbers):
        assert np.array_equal(level.from_grid(solid, cell=2), expected)
    for cell in np.float32(2), np.array(2), [2, 2], np.array([2, 2]), unreal((2, 2)):
        assert np.array_equal(level.from_grid(CAVE, cell=cell, origin=unreal((0, 0))), expected)


@pytest.mark.parametrize("solid", [[], [[]], [[0]], np.empty((0, 10**9), bool)])
def test_nothing(solid):
    assert level.from_grid(solid).shape == (0, 2, 2)


@pytest.mark.parametrize(
    ("solid", "keywords", "error", "message"),
    [
        ([1, 0], {}, ValueError, "solid must have shape (rows, columns), not (2,)"),
        (np.ones((2, 2, 3)), {}, ValueError, "pass one layer or channel"),
        (True, {}, TypeError, "solid must have shape"),
        (["#.", ".#"], {}, TypeError, "solid row 0 must hold numbers, not text"),
        ([[1, 0], [1]], {}, ValueError, "solid row 1 does not fit"),
        ([[1, 0], [np.nan, 1]], {}, ValueError, "in row 1 column 0"),
        (np.ma.masked_equal([[1, 2]], 2), {}, ValueError, "in row 0 column 1"),
        (CAVE, {"cell": 0}, ValueError, "cell must be positive"),
        (CAVE, {"cell": (1, -1)}, ValueError, "cell must be positive"),
        (CAVE, {"cell": np.inf}, ValueError, "cell must be finite"),
        (CAVE, {"cell": (1, 1, 1)}, ValueError, "cell is a 3D point"),
        (CAVE, {"cell": None}, TypeError, "cell needs a real number"),
        (CAVE, {"origin": (0, np.nan)}, ValueError, "origin must be finite"),
        (CAVE, {"origin": (0, 2**53)}, ValueError, "both round to y = 9007199254740992.0"),
        (CAVE, {"cell": MAX / 10}, ValueError, "the grid's x beyond any double"),
    ],
)
def test_bad_input(solid, keywords, error, message):
    with pytest.raises(error, match=re.escape(message)):
        level.from_grid(solid, **keywords)


@pytest.mark.parametrize("dtype", ["i1", "i8", "f4", list])
def test_negative_tiles_are_refused_with_the_comparison_to_write(dtype):
    ids = np.random.default_rng(0).integers(0, 4, (5, 6))
    ids[2:, 3] = -1
    solid = ids.tolist() if dtype is list else ids.astype(dtype)
    with pytest.raises(ValueError, match="solid has -1 in row 2 column 3") as error:
        level.from_grid(solid)
    advice = re.search(r"pass (.*?) if -1 is empty", str(error.value))[1]
    assert len(level.from_grid(eval(advice, {"np": np, "solid": solid}))) == 8


def test_minus_zero_is_empty():
    assert np.array_equal(level.from_grid([[-0.0, 1]]), level.from_grid([[0, 1]]))


def test_a_pygame_mask_is_not_read_as_its_packed_bits():
    with pytest.raises(TypeError, match="solid must be an array or nested lists, not a Mask"):
        level.from_grid(pytest.importorskip("pygame").mask.Mask((3, 2), fill=True))


def test_too_many_walls(monkeypatch):
    monkeypatch.setattr(tiles, "MAX_WALLS", 7)
    with pytest.raises(ValueError, match="solid has 8 walls, but the most is 7"):
        level.from_grid([[1, 0], [0, 1]])
