"""Snapping drags no wall, changes no result that needs no pins, and survives float32."""

import random

import numpy as np
import pytest

from segfast import level
from segfast._level import snapping

from support import mending, scenes
from support.checks import assert_same
from support.fingerprint import digest
from support.refusals import refuses
from support.validator import validate

FLOOR = [[(0, 0), (1000, 0)]]


def checked_snap(walls, snap):
    result = level.split(walls, snap=snap)
    validate(walls, result.segments, result.source, snap)
    mending.assert_not_dragged(walls, result, snap)
    assert not level.check(result.segments, gap=snap)
    assert_same([level.split(result.segments, snap=snap).segments], [result.segments])
    return result


def assert_the_floor_stays(walls, snap):
    result = checked_snap(walls, snap)
    floor = result.segments[result.source == 0]
    assert abs(floor[..., 1]).max() <= 4 * snap
    assert_same([floor[0, 0], floor[-1, 1], floor[1:, 0]], [*walls[0], floor[:-1, 1]])


@pytest.mark.parametrize("steps", [21, 22, 200])
def test_a_floor_is_not_dragged_up_a_ramp(steps):
    ramp = mending.chain([(4 * i, 3 * i) for i in range(steps + 1)])
    assert_the_floor_stays(np.concatenate([FLOOR, ramp]), 4)


def test_a_wall_is_not_dragged_round_a_tower():
    tower = scenes.loop(np.add(scenes.circle(256, 100), (500, 101)))
    assert_the_floor_stays(np.concatenate([FLOOR, tower]), 2)


@pytest.mark.parametrize("name", mending.LEVELS)
@pytest.mark.parametrize("seed", range(3))
def test_sloppy_levels(name, seed):
    checked_snap(*mending.sloppy(name, seed))


def test_results_that_drag_no_wall_are_as_released():
    rng = random.Random(0)
    sticks = np.reshape([int(rng.random() * 200) / 10 for _ in range(4 * 300)], (-1, 15, 2, 2))
    ramp = np.concatenate([FLOOR, mending.chain([(4 * i, 3 * i) for i in range(6)])])
    results = [level.split(walls, snap=snap) for walls in sticks for snap in (0.1, 0.4)]
    assert digest([*results, level.split(ramp, snap=4)]) == "96441543a3c4e475"


@pytest.mark.parametrize("snap", [0, 0.25])
def test_a_stack_is_split_without_listing_its_pairs(snap):
    result = level.split(mending.stack(2000), snap=snap, max_pairs=500_000)
    assert result.segments.tolist() == [[[x, 0], [x + 1, 0]] for x in range(3999)]
    assert result.source.tolist() == [0] * 2000 + list(range(1, 2000))


@pytest.mark.parametrize("seed", range(6))
def test_merging_stacks_first_changes_nothing(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    x, y = rng.uniform(0, 80, seed), rng.uniform(-0.4, 0.4, seed)
    posts = np.stack([x, y, x + 3, y * 50], axis=1).reshape(-1, 2, 2)
    upright = mending.stack(30)[..., ::-1] + 9
    walls = rng.permutation(np.concatenate([mending.stack(40), upright, posts]))
    expected = level.split(walls, snap=0.3)
    monkeypatch.setattr(snapping, "budget_for", lambda pieces: 0)
    assert digest(level.split(walls, snap=0.3)) == digest(expected)


def test_a_pinned_wall_does_not_depend_on_the_c_library(monkeypatch):
    """The ramp drags the slanted floor, which is then pinned at steps along its length."""
    ramp = mending.chain([(4 * i, 3 * i) for i in range(23)])
    walls = np.concatenate([[[(0, 0), (1000, 7.3)]], ramp])
    expected, hypot = level.split(walls, snap=4), np.hypot
    monkeypatch.setattr(np, "hypot", lambda x, y: np.nextafter(hypot(x, y), 0))
    assert level.split(walls, snap=4) == expected
    assert len(np.setdiff1d(expected.segments[..., 0], walls[..., 0])) > 0


@pytest.mark.parametrize(("error", "limit"), [(ValueError, 9), (ValueError, -1), (TypeError, "9")])
def test_max_pairs(error, limit):
    with refuses(error, "max_pairs"):
        level.split(mending.slanted(9), snap=0.1, max_pairs=limit)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1100), (1e-30, 0), (1e33, 9e37)])
@pytest.mark.parametrize("seed", range(4))
def test_the_snap_that_the_manual_gives_survives_float32(seed, scale, offset):
    rng = np.random.default_rng(seed)
    walls = rng.integers(0, 11, (60, 2, 2)) / 3 * scale + offset
    snap = 2.0**-21 * abs(walls).max()
    walls += rng.normal(0, snap * seed / 2, walls.shape)
    assert level.check(level.split(walls).segments.astype(np.float32))

    pieces = level.split(walls, snap=snap).segments
    exported = pieces.astype(np.float32)
    assert not level.check(exported)
    before, after = level.rooms(pieces), level.rooms(exported)
    old, new = (np.concatenate([each.left, each.right]).tolist() for each in (before, after))
    assert len(set(zip(old, new, strict=True))) == len(before) + 1 == len(after) + 1
