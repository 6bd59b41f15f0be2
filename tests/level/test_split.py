"""level.split passes the validator on hard input, and the validator fails wrong results."""

from math import inf, nan

import numpy as np
import pytest

from segfast import level

from support import mending, scenes
from support.brute import Brute
from support.checks import assert_same
from support.refusals import assert_refuses_bad_segments, refuses
from support.validator import validate


def checked_split(walls, snap=0.0):
    walls = np.array(walls, float)
    before = walls.copy()
    result = level.split(walls, snap=snap)
    assert_same([walls], [before])
    validate(walls, result.segments, result.source, snap)
    mending.assert_not_dragged(walls.reshape(-1, 2, 2), result, snap)
    assert not level.check(result.segments, gap=snap)
    again = level.split(result.segments, snap=snap)
    each_from_itself = np.arange(len(result.source), dtype=np.int64)
    assert_same([again.segments, again.source], [result.segments, each_from_itself])
    return result


def rows(result):
    pieces = result.segments.reshape(-1, 4).tolist()
    return [(*piece, i) for piece, i in zip(pieces, result.source.tolist(), strict=True)]


PLUS = [(0, 0, 4, 0), (2, 1, 2, -1)]
PIECES = [(0, 0, 2, 0, 0), (2, 0, 4, 0, 0), (2, 1, 2, 0, 1), (2, 0, 2, -1, 1)]


@pytest.mark.parametrize(
    ("walls", "wrong", "fault"),
    [
        (PLUS, [(0, 0, 4, 0, 0), (2, 1, 2, -1, 1)], "not a joint"),
        (PLUS, [(0, 0, 4, 0, 0), *PIECES[2:]], "not a joint"),
        (PLUS, [*PIECES, PIECES[3]], "not a joint"),
        (PLUS, [*PIECES, (2, -1, 2, -1, 1)], "zero length"),
        (PLUS, PIECES[:3], "not covered"),
        (PLUS, [*PIECES[:3], (2, 0, 2, -1 + 1e-15, 1)], "not covered"),
        (PLUS, [*PIECES[2:], *PIECES[:2]], "order of sources"),
        (PLUS, [PIECES[1], PIECES[0], *PIECES[2:]], "order along"),
        (PLUS[:1], [(0, 0, 2, 1e-11, 0), (2, 1e-11, 4, 0, 0)], "strays"),
        (PLUS[:1] * 2, [(0, 0, 4, 0, 1)], "not covered"),
    ],
)
def test_the_validator_finds_faults(walls, wrong, fault):
    def run(walls, table):
        table = np.array(table, float)
        validate(walls, table[:, :4].reshape(-1, 2, 2), table[:, 4].astype(np.int64))

    run(PLUS, PIECES)
    with pytest.raises(AssertionError, match=fault):
        run(walls, wrong)


@pytest.mark.parametrize(
    ("walls", "expected"),
    [
        (PLUS, PIECES),
        ([(0, 0, 4, 0), (2, 1, 2, 0)], PIECES[:3]),
        ([(6, 0, 2, 0), (0, 0, 4, 0)], [(6, 0, 4, 0, 0), (4, 0, 2, 0, 0), (0, 0, 2, 0, 1)]),
        ([(1, 1, 1, 1), (0, 0, 0.1, 0.3), (0.1, 0.3, 0, 0)], [(0, 0, 0.1, 0.3, 1)]),
        ([(0, 0, 4, 0), (2, 0, 2, 0)], [(0, 0, 4, 0, 0)]),
        ([(0, 0, 4, 0), (2, 1, 2, 1e-9)], [(0, 0, 4, 0, 0), (2, 1, 2, 1e-9, 1)]),
        ([(1, 1, 1, 1)], []),
        ([], []),
    ],
)
def test_examples(walls, expected):
    assert rows(checked_split(walls)) == expected


def test_a_wall_is_cut_once_at_each_crossing():
    walls = scenes.scene("town", 300)
    assert len(checked_split(walls).source) == len(walls) + 2 * len(Brute(walls).pairs())


@pytest.mark.parametrize("name", ["tiles tenths", "cave", "star at_1e9", "powers"])
def test_walls_that_only_join_are_left_alone(name):
    walls = scenes.scene(name, 60)
    walls = np.delete(walls, [j for _, j, _, _, joint in Brute(walls).pairs() if not joint], axis=0)
    assert_same([level.split(walls).segments], [walls + 0.0])


def pencil(rng, n, blur):
    """Lines through nearly one point."""
    half = scenes.circle(2 * n)[:n] * rng.uniform(0.5, 1, (n, 1))
    middle = rng.normal((0.1, 0.7), blur, (n, 2))
    return np.stack([middle - half, middle + half], axis=1)


def bundle(rng, n, blur):
    """Nearly one segment, many times over."""
    return np.array([(0.1, 0.2), (0.9, 0.7)]) + rng.normal(0, blur, (n, 2, 2))


def tenths(rng, n):
    return rng.integers(0, 11, (n, 2, 2)) / 10


KNOTS = {
    "300 lines through one point": lambda rng: pencil(rng, 300, 0),
    "pencil of ulps": lambda rng: pencil(rng, 40, 1e-15),
    "pencil near the bound": lambda rng: pencil(rng, 40, 1e-12),
    "bundle of ulps": lambda rng: bundle(rng, 40, 3e-16),
    "bundle near the bound": lambda rng: bundle(rng, 30, 1e-12),
    "crossed bundles": lambda rng: [*bundle(rng, 15, 1e-15), *bundle(rng, 15, 1e-14)[..., ::-1]],
    "tenths": lambda rng: tenths(rng, 50),
}


@pytest.mark.parametrize("name", KNOTS)
@pytest.mark.parametrize("offset", [0, 1e9])
def test_knots(name, offset):
    checked_split(np.add(KNOTS[name](np.random.default_rng(0)), offset))


@pytest.mark.parametrize("name", scenes.NAMES)
def test_scenes(name):
    checked_split(scenes.scene(name, 100))


@pytest.mark.parametrize("seed", range(40))
def test_scenes_with_snap(seed):
    rng = np.random.default_rng(seed)
    walls = [
        tenths(rng, 20),
        pencil(rng, 20, 10.0 ** -rng.integers(1, 17)),
        bundle(rng, 12, 10.0 ** -rng.integers(1, 17)),
        scenes.scene("lattice", 40, seed) / 8 + rng.normal(0, 0.003, (40, 2, 2)),
        scenes.scene("cave", 60, seed) / 50,
    ][seed % 5]
    scale, offset = [(1, 0), (1, 0), (1, 1e9), (1e-318, 0), (1e300, 0)][rng.integers(5)]
    snap = rng.choice([1e-16, 1e-9, 0.001, 0.01, 0.03, 0.1, 5])
    checked_split(walls * scale + offset, snap * scale)


def test_snap_settles_on_a_diagonal_between_two_corners():
    square = scenes.loop([(0, 0), (1, 0), (1, 1), (0, 1)])
    assert_same([checked_split([*square, [(0, 0), (1, 1)]], 0.75).segments], [square])


def test_snap_closes_a_gap_beside_a_short_wall():
    pieces = checked_split([(0, 0, 3, 0), (1.5, 1.75, 1.5, 50)], 2).segments
    assert pieces.reshape(-1, 4).tolist() == [
        [0, 0, 1.5, 1.75],
        [1.5, 1.75, 3, 0],
        [1.5, 1.75, 1.5, 50],
    ]


def test_snap_closes_a_sloppy_room():
    walls = scenes.loop(scenes.circle(30, 10))
    walls += np.random.default_rng(0).uniform(-0.003, 0.003, walls.shape)
    result = checked_split(walls, snap=0.01)
    assert result.source.tolist() == list(range(30))
    assert_same([result.segments], [scenes.loop(result.segments[:, 0])])


@pytest.mark.parametrize(("x", "welded_count"), [(0, 2), (2, 3)], ids=["vertex", "segment"])
def test_snap_is_an_exact_distance(x, welded_count):
    walls = [(0, 0, 4, 0), (x, 3, x, 0.25)]
    assert rows(checked_split(walls, np.nextafter(0.25, 0))) == [(*walls[i], i) for i in (0, 1)]
    welded = checked_split(walls, 0.25).segments
    assert len(welded) == welded_count
    assert len(np.unique(welded.reshape(-1, 2), axis=0)) == welded_count + 1


def test_bad_input():
    assert_refuses_bad_segments(level.split)
    for error, snap in (ValueError, -1), (ValueError, nan), (ValueError, inf), (TypeError, "1"):
        with refuses(error, "snap"):
            level.split(PLUS, snap=snap)
