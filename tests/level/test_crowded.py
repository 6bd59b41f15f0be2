"""Where walls crowd the grid, a BSP tree offers them instead. It must miss none."""

import numpy as np
import pytest

from segfast import Contact, SegmentIndex, batch, level
from segfast._planar.segments import scene_of
from segfast._query.walls import pairing

from support import mending, scenes
from support.checks import assert_same

COUNT = 600  # enough for each of these scenes to get a BSP tree


def fans(count):
    """Two hubs, whose spokes cross just before they end."""
    return np.array(
        [[(0, y), (x, -y // 9999)] for x in range(-count // 4, count // 4) for y in (-9999, 9999)]
    )


CROWDS = {
    "hub": mending.hub,
    "whole hub": lambda count: np.round(mending.hub(count)),
    "fans": fans,
    "slanted": mending.slanted,
    "leaning back": lambda count: mending.slanted(count) * (-1, 1),
    "zigzag": lambda count: mending.chain([(k + k % 2 * 999, k % 2 * 999) for k in range(count)]),
}
PLACINGS = ["plain", "tenths", "at_1e9", "to_1e-160", "to_max"]


def crowded(name, placing):
    """With walls that touch, cross, overlap and copy the crowd's, and points on and off them."""
    rng = np.random.default_rng(0)
    walls = CROWDS[name](COUNT).astype(float)
    a, b = walls[rng.integers(0, len(walls), (2, 12))]
    middle = a.mean(axis=1)
    strays = [(middle, middle + 3), (middle, a[:, 1]), (middle, middle), (a[:, 1], a[:, 0])]
    strays += [(a[:, 0], a[:, 0]), (a[:2, 1], b[:2].mean(axis=1)), (b[:, 1], b[:, 1] + (0, 2))]
    walls = np.concatenate([walls, *(np.stack(ends, axis=1) for ends in strays)])
    flipped = rng.random(len(walls)) < 0.5
    walls[flipped] = walls[flipped, ::-1]
    return scenes.PLACINGS[placing](rng.permutation(walls))


def brute_pairs(walls, others=None):
    """The indices of all that meet, and which of them are joints."""
    two = walls if others is None else others
    meet = batch.intersects(walls[:, None, 0], walls[:, None, 1], two[:, 0], two[:, 1])
    i, j = np.nonzero(np.triu(meet, 1) if others is None else meet)
    ab, cd = walls[i], two[j]
    kind = batch.intersection(ab[:, 0], ab[:, 1], cd[:, 0], cd[:, 1]).kind
    share_an_end = (ab[:, :, None] == cd[:, None]).all(axis=3).any(axis=(1, 2))
    return i.astype(np.int64), j.astype(np.int64), kind, share_an_end & (kind == Contact.TOUCH)


CASES = [(name, "plain") for name in CROWDS] + list(zip(CROWDS, PLACINGS[1:], strict=False))


@pytest.mark.parametrize(("name", "placing"), CASES)
def test_pairs_equal_brute_force(name, placing):
    walls = crowded(name, placing)
    for others in None, walls[100:]:
        *expected, is_joint = brute_pairs(walls, others)
        other = None if others is None else SegmentIndex(others)
        for joints in True, False:
            found = SegmentIndex(walls).pairs(other, joints=joints, workers=1 + joints)
            wanted = [column[joints | ~is_joint] for column in expected]
            assert_same([found.first, found.second, found.kind], wanted)


@pytest.mark.parametrize(("name", "placing"), CASES[:-2])
def test_near_walls_equal_brute_force(name, placing):
    walls = crowded(name, placing)
    a, b = walls[:, 0], walls[:, 1]
    points = np.concatenate([a / 2 + b / 2, a / 64 + b / 64 * 63, a[:200]])
    unit = float((abs(a / 2 - b / 2) / 500).max())
    for radius in 0.0, unit, float(batch.closest_point(points[0], a, b).distance.min()):
        near = batch.on_segment(points[:, None], a, b, tol=radius)
        found = pairing.near(scene_of(walls), points, radius, near.size)
        assert_same(found, [x.astype(np.int64) for x in np.nonzero(near)])


def test_a_crowd_is_split_and_mended():
    walls = crowded("slanted", "plain")
    for result in level.split(walls), level.mend(walls, gap=0.25):
        assert brute_pairs(result.segments)[3].all()
