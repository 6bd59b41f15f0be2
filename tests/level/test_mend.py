"""level.mend closes every gap, and only by adding to the walls."""

import importlib
import os
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest

from segfast import SegmentIndex, batch, level

from support import mending, oracle, scenes
from support.brute import Brute
from support.checks import assert_same
from support.manual import ROOT
from support.refusals import assert_refuses_bad_segments, refuses
from support.validator import leeway


def rows(result):
    pieces = result.segments.reshape(-1, 4).tolist()
    return [(*piece, i) for piece, i in zip(pieces, result.source.tolist(), strict=True)]


def assert_unchanged(walls, gap):
    result = level.mend(walls, gap=gap)
    assert_same([result.segments, result.source], [walls, np.arange(len(walls), dtype=np.int64)])


def assert_stays(wall, own, rounding, gap):
    """A wall's pieces run its way, along one line that has the wall on it and is little longer."""
    a, b = wall
    assert batch.on_segment(own, a, b, tol=gap + rounding).all(), "too long"
    for axis in np.flatnonzero(a == b):
        assert (own[..., axis] == a[axis]).all(), "tilted"
    a, b, *points = oracle.exact(*wall.tolist(), *own.reshape(-1, 2).tolist())
    step = oracle.sub(b, a)
    square = oracle.dot(step, step)
    for p in points:
        offset = oracle.sub(p, a)
        # Beyond the wall's ends, the rounding of its direction grows with the distance.
        slack = oracle.rational(rounding) ** 2 * max(square, oracle.dot(offset, offset))
        assert oracle.cross(step, offset) ** 2 <= slack, "turned"


def assert_covered(wall, pieces, rounding):
    """The pieces that run along a wall leave no stretch of it bare."""
    a, b = wall
    axis = abs(b / 2 - a / 2).argmax()
    low, high = sorted(wall[:, axis].tolist())
    touch = batch.closest_approach(pieces[:, 0], pieces[:, 1], a, b).distance <= rounding
    along = batch.on_segment(pieces, a, b, tol=rounding).sum(axis=1)
    along += batch.on_segment(wall[:, None], pieces[:, 0], pieces[:, 1], tol=rounding).sum(axis=0)
    for start, stop in sorted(np.sort(pieces[touch & (along >= 2), :, axis]).tolist()):
        if start <= low + rounding:
            low = max(low, stop)
    assert low >= high - rounding, "vanished"


def checked_mend(walls, gap):
    walls = np.array(walls, float).reshape(-1, 2, 2)
    before = walls.copy()
    result = level.mend(walls, gap=gap)
    assert_same([walls], [before])
    pieces, source, rounding = result.segments, result.source, leeway(walls, 0)
    assert not level.check(pieces, gap=gap)
    assert_unchanged(pieces, gap)

    assert (np.diff(np.where(source < 0, len(walls), source)) >= 0).all(), "order of sources"
    bridges = pieces[source < 0]
    assert batch.on_segment(bridges[:, 0], bridges[:, 1], bridges[:, 1], tol=gap + rounding).all()
    for i, wall in enumerate(walls):
        if (wall[0] != wall[1]).any():
            assert_stays(wall, pieces[source == i], rounding, gap)
            assert_covered(wall, pieces[(source >= 0) & (source <= i)], rounding)
    return result


FLOOR = (0, 0, 100, 0)
HALVES = [(0, 0, 50, 0, 0), (50, 0, 100, 0, 0)]
EXAMPLES = {
    "a post is lengthened": ([FLOOR, (50, 1.5, 50, 30)], [*HALVES, (50, 0, 50, 30, 1)]),
    "by exactly the gap": ([FLOOR, (50, 30, 50, 2)], [*HALVES, (50, 30, 50, 0, 1)]),
    "a slanted post keeps its line": ([FLOOR, (51, 1, 60, 10)], [*HALVES, (50, 0, 60, 10, 1)]),
    "one that points too far is bridged": (
        [FLOOR, (50, 1, 90, 5)],
        [*HALVES, (50, 1, 90, 5, 1), (50, 1, 50, 0, -1)],
    ),
    "a corner is bridged": (
        [FLOOR, (40, 9, 50, 1), (50, 1, 60, 9)],
        [*HALVES, (40, 9, 50, 1, 1), (50, 1, 60, 9, 2), (50, 1, 50, 0, -1)],
    ),
    "ends that miss each other are bridged once": (
        [(0, 0, 9, 0), (10, 1, 10, 9)],
        [(0, 0, 9, 0, 0), (10, 1, 10, 9, 1), (9, 0, 10, 1, -1)],
    ),
    "of two facing ends one grows": (
        [(0, 0, 9, 0), (10, 0, 20, 0)],
        [(0, 0, 10, 0, 0), (10, 0, 20, 0, 1)],
    ),
    "a short wall in line is not swallowed": (
        [(0, 0, 10, 0), (10.5, 0, 11, 0)],
        [(0, 0, 10.5, 0, 0), (10.5, 0, 11, 0, 1)],
    ),
    "an overshoot is only split": (
        [FLOOR, (50, -1, 50, 30)],
        [*HALVES, (50, -1, 50, 0, 1), (50, 0, 50, 30, 1)],
    ),
    "a point is dropped": ([FLOOR, (50, 1, 50, 1)], [(*FLOOR, 0)]),
    "nothing": ([], []),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(name):
    walls, expected = EXAMPLES[name]
    assert rows(checked_mend(walls, 2)) == expected


def test_an_end_stops_at_the_first_wall_that_it_points_at():
    """The nearest wall has a corner straight ahead too, but behind another."""
    walls = [(-9, 0, 0, 0), (1, -9, 1, 9), (-0.5, 0.5, 1.5, 0)]
    result = checked_mend(walls, 2)
    assert result.segments[result.source == 0].tolist() == [[[-9, 0], [1, 0]]]


def test_the_gap_is_an_exact_distance():
    assert_unchanged(np.reshape([FLOOR, (50, np.nextafter(2, 3), 50, 30)], (2, 2, 2)), 2)


@pytest.mark.parametrize(
    "points", [[(0, 0.25), (0, 0), (4, 0), (4, 4), (0, 4)], scenes.circle(300)], ids=len
)
def test_short_walls_of_a_clean_ring_stay(points):
    assert_unchanged(scenes.loop(points) + 0.0, 0.5)


@pytest.mark.parametrize("name", mending.LEVELS)
@pytest.mark.parametrize("seed", range(4))
def test_sloppy_levels(name, seed):
    walls, gap = mending.sloppy(name, seed)
    assert level.check(walls, gap=gap)
    result = checked_mend(walls, gap)
    assert set(result.source.tolist()) >= set(level.split(walls).source.tolist())


@pytest.mark.parametrize(("scale", "offset"), [(0.1, 1e9), (2.0**-1050, 0), (1e300, 0)])
@pytest.mark.parametrize("name", ["sticks", "lattice", "boxes"])
def test_any_magnitude(name, scale, offset):
    walls, gap = mending.sloppy(name, 0)
    pieces = checked_mend(walls * scale + offset, gap * scale).segments
    assert all(joint for *_, joint in Brute(pieces).pairs())


def test_without_a_gap_it_splits():
    walls = scenes.scene("lattice", 60)
    assert rows(level.mend(SegmentIndex(walls), gap=0)) == rows(level.split(walls))


def test_bridges_that_call_for_bridges_outlast_the_rounds():
    result = level.mend(mending.shelves(300), gap=1)
    assert not level.check(result.segments, gap=1)
    assert len(level.rooms(result.segments)) == 2 * 299


def test_max_pairs_limits_the_bridges():
    with refuses(ValueError, "max_pairs"):
        level.mend(mending.shelves(500, posts=500), gap=1, max_pairs=50_000)


@pytest.fixture
def freedoom(monkeypatch):
    path = Path(os.environ.get("FREEDOOM_DIR", "/usr/share/games/doom")) / "freedoom2.wad"
    if not path.is_file():
        pytest.skip("needs freedoom2.wad, in the folder that FREEDOOM_DIR names")
    monkeypatch.syspath_prepend(ROOT)
    return importlib.import_module("bench.wad").read(path)


def test_planted_gaps_in_real_maps_are_closed(freedoom):
    rng = np.random.default_rng(0)
    clean = [each.walls for each in freedoom.values() if not level.check(each.walls, gap=2)]
    assert clean
    for walls in clean[:6]:
        assert_unchanged(walls, 2)
        length = np.hypot(*(walls[:, 1] - walls[:, 0]).T)
        which = rng.permutation(np.flatnonzero(length > 8))[:150]
        end, planted = rng.integers(0, 2, len(which)), walls.copy()
        back = (walls[which, 1 - end] - walls[which, end]) / length[which, None]
        planted[which, end] += back * rng.uniform(0.1, 0.9, (len(which), 1))
        result = level.mend(planted, gap=2)
        assert not level.check(result.segments, gap=2)
        assert len(level.rooms(planted)) < len(level.rooms(walls))
        assert len(level.rooms(result.segments)) == len(level.rooms(walls))
        own = result.source >= 0
        pieces, whole = result.segments[own], walls[result.source[own]]
        upright = whole[:, 0] == whole[:, 1]
        assert (pieces[:, 0] == pieces[:, 1])[upright].all()


def test_bad_input():
    assert_refuses_bad_segments(lambda walls: level.mend(walls, gap=1))
    for error, gap in (ValueError, -1), (ValueError, nan), (ValueError, inf), (TypeError, "1"):
        with refuses(error, "gap"):
            level.mend([FLOOR], gap=gap)
    for error, limit in (ValueError, -1), (ValueError, 1), (TypeError, "9"):
        with refuses(error, "max_pairs"):
            level.mend([FLOOR, (50, 1, 50, 9)], gap=2, max_pairs=limit)
