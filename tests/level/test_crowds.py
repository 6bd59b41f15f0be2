"""Splitting walls that share a line or a point, without listing all their pairs.

`max_pairs` stands in for a clock: each limit here is well below the number of pairs that meet.
"""

from itertools import pairwise

import numpy as np
import pytest

from segfast import batch, level

from support import scenes
from support.checks import assert_same
from support.refusals import refuses
from support.rooms import box, stack
from support.validator import ends, leeway

COUNT, LIMIT = 1500, 250_000


def checked_split(walls):
    """The promises of `split`, without the validator's brute force."""
    with refuses(ValueError, "max_pairs"):
        level.check(walls, max_pairs=LIMIT)
    result = level.split(walls, max_pairs=LIMIT)
    pieces, own, bound = result.segments, walls[result.source, None], leeway(walls, 0)
    assert not level.check(pieces) and (np.diff(result.source) >= 0).all()
    assert batch.on_segment(pieces, own[:, :, 0], own[:, :, 1], tol=bound).all()
    neighbours = {}
    for p, q in ends(pieces):
        neighbours.setdefault(p, []).append(q)
        neighbours.setdefault(q, []).append(p)
    assert all(p in neighbours for wall in ends(walls) for p in wall)
    for a, b in ends(walls[:: len(walls) // 8]):
        is_near = batch.on_segment(list(neighbours), a, b, tol=bound)
        unseen, reached = {p for p, near in zip(neighbours, is_near, strict=True) if near}, [a]
        for p in reached:
            reached += unseen.intersection(neighbours[p])
            unseen.difference_update(neighbours[p])
        assert b in reached
    return result


@pytest.mark.parametrize(
    "heading", [(1, 0), (0, -1), (3, 4), (2.0**-1074, 0), (2.0**1000, 2.0**999)]
)
def test_a_stack_on_one_line_gives_each_stretch_once(heading):
    result = checked_split(stack(COUNT, heading))
    steps = np.arange(2 * COUNT - 1, dtype=np.int64)
    expected = (steps[:, None] + [0.0, 1.0])[..., None] * heading + 0.0
    assert_same([result.segments, result.source], [expected, np.maximum(steps - COUNT + 1, 0)])


@pytest.mark.parametrize("seed", range(3))
def test_a_shuffled_stack_files_each_stretch_under_its_lowest_wall(seed):
    spans = np.random.default_rng(seed).integers(0, 2000, (COUNT, 2))
    low, high = np.sort(spans).T
    expected = []
    for a, b in pairwise(np.unique(spans[low < high]).tolist()):
        wall = int(np.flatnonzero((low <= a) & (b <= high))[0])
        is_forward = spans[wall, 0] < spans[wall, 1]
        expected.append((wall, a, [a, b]) if is_forward else (wall, -a, [b, a]))
    result = checked_split(np.stack([spans, 0 * spans + 0.1], axis=2)[low < high])
    numbers = np.flatnonzero(low < high)[result.source].tolist()
    found = list(zip(numbers, result.segments[..., 0].tolist(), strict=True))
    assert found == [(wall, piece) for wall, _, piece in sorted(expected)]


@pytest.mark.parametrize("offset", [0, 0.1, -777.7])
def test_a_slanted_stack_becomes_one_line(offset):
    result = checked_split(stack(COUNT, (0.6, 0.8)) + offset)
    assert len(result.source) < 3 * COUNT


@pytest.mark.parametrize("middle", [(0, 0), (0.1, 0.7), (1e9, -1e9)])
def test_a_pencil_is_cut_at_its_hub(middle):
    half = scenes.circle(2 * COUNT)[:COUNT]
    result = checked_split(np.stack([-half, half], axis=1) + middle)
    assert len(result.source) < 3 * COUNT


def test_stacks_that_cross_keep_their_rooms():
    along = stack(COUNT // 2)
    lines = [along + np.array([0, y]) for y in (100.5, 900.5)]
    walls = np.concatenate([*lines, *(line[..., ::-1] for line in lines)])
    checked_split(walls)
    assert [room.area for room in level.rooms(walls, max_pairs=LIMIT)] == [800**2]


def test_a_wall_beside_a_crowd_is_left_alone():
    beside = [[(0.5, 1e-9), (2000.5, 1e-9)], [(7.25, 1), (7.25, 2e-9)]]
    result = checked_split(np.concatenate([stack(COUNT), beside]))
    assert_same([result.segments[result.source >= COUNT]], [np.array(beside)])


def test_equal_walls_are_one():
    walls = np.tile([[(0.1, 0.2), (4.3, 3.1)], [(4.3, 3.1), (0.1, 0.2)]], (COUNT, 1, 1))
    assert checked_split(walls).source.tolist() == [0]


def test_solids_stacked_on_one_floor():
    boxes = [box(k, 0, k + COUNT, 1) for k in range(COUNT)]
    (ring,) = level.chains(level.outline(boxes, max_pairs=LIMIT).segments)
    assert set(map(tuple, ring.tolist())) == set(box(0, 0, 2 * COUNT - 1, 1))


def test_true_crossings_still_count_against_the_limit():
    walls = np.random.default_rng(0).random((2000, 2, 2))
    with refuses(ValueError, "max_pairs"):
        level.split(walls, max_pairs=LIMIT)
