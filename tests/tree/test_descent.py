"""Where the descent regroups long slivers and fans, it loses no pair, and its work stays linear."""

import itertools
from functools import partial

import numpy as np
import pytest

from segfast import BoxIndex, MeshIndex, mesh

from support.host import counted_work
from support.overlaps import (
    SLIVERS,
    circle,
    closed,
    fan,
    hourglass,
    indexed,
    rows_of,
    shaken,
    slats,
    stacked,
    strips,
    turned,
    two_sided,
)
from support.solids import soup


def one_at_a_time(corners, index, joints):
    """One triangle never makes the descent regroup, so this is a reference for when it does."""
    found = (rows_of(indexed([one]).pairs(index, joints=joints)) for one in corners)
    return [(i, *row[1:]) for i, rows in enumerate(found) for row in rows]


def with_faults(corners):
    """Add copies, copies with a corner moved halfway to another triangle's, and cut-off corners."""
    rng = np.random.default_rng(0)
    copies, others = (corners[rng.integers(0, len(corners), 24)] for _ in range(2))
    copies[4:14, 0] = (copies[4:14, 0] + others[4:14, 1]) / 2
    copies[14:, :2] = (copies[14:, :2] + 7 * copies[14:, 2:]) / 8
    copies[-2:, 1] = copies[-2:, 2]
    return rng.permutation(np.vstack([corners, copies]))


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e9), (1e70, 0)])
@pytest.mark.parametrize("make", SLIVERS)
def test_no_pair_is_lost(make, scale, offset):
    corners = with_faults(turned(make(400))) * scale + offset
    index, half = indexed(corners), indexed(corners[:200])
    expected = one_at_a_time(corners, index, False)
    assert rows_of(index.pairs(joints=False)) == [row for row in expected if row[0] < row[1]]
    assert rows_of(half.pairs(index, joints=False)) == [row for row in expected if row[0] < 200]
    assert rows_of(index.pairs(half, joints=False)) == [row for row in expected if row[1] < 200]


@pytest.mark.parametrize("make", SLIVERS)
def test_no_joint_is_lost(make):
    corners = turned(make(200))
    index = indexed(corners)
    assert rows_of(index.pairs(index)) == one_at_a_time(corners, index, True)


def near_fans(seed, gap):
    """Two crumpled cones, whose tips are about `gap` apart."""
    rng = np.random.default_rng(seed)
    rims = (closed(circle(150, h) + rng.uniform(-0.01, 0.01, (150, 3))) for h in (0.5, 0.7))
    return turned(np.vstack([fan(rim, rng.uniform(-gap, gap, 3)) for rim in rims]))


@pytest.mark.parametrize("gap", [1e-15, 1e-9, 1e-3, 0.1])
def test_no_pair_is_lost_between_two_tips(gap):
    for seed in range(3):
        corners = near_fans(seed, gap)
        index = indexed(corners)
        expected = [row for row in one_at_a_time(corners, index, False) if row[0] < row[1]]
        assert rows_of(index.pairs(joints=False)) == expected


@pytest.mark.parametrize("noise", [0, 2e-6])
@pytest.mark.parametrize("gap", [2e-6, 2e-5, 1e-2])
def test_no_fault_is_lost_between_two_tips(gap, noise):
    """With `tol` above, near and below the gap. Among few triangles there is no regrouping."""
    corners = near_fans(1, gap)[::2]
    corners = with_faults(corners + np.random.default_rng(0).uniform(-noise, noise, corners.shape))

    def clashes(rows):
        report = mesh.inspect(*soup(corners[rows]), tol=1e-5)
        found = report[np.isin(report.kind, ["piercing", "z_fight"])]
        return {*zip(found.kind, rows[found.first], rows[found.second], strict=True)}

    rows = np.arange(len(corners))
    parts = map(np.concatenate, itertools.combinations(np.array_split(rows, 12), 2))
    assert clashes(rows) == set().union(*map(clashes, parts))


def test_a_far_off_corner_loses_no_pair():
    corners = turned(strips(400))
    corners[::50, 0] *= np.array([1e20, -1e40, 1e70, -1e300] * 2)[:, None]
    index = indexed(corners)
    assert rows_of(index.pairs(index)) == one_at_a_time(corners, index, True)


@pytest.mark.parametrize("make", SLIVERS)
def test_no_fault_within_a_tolerance_is_lost(make):
    """Among a few edges there is no regrouping either."""
    vertices, faces = np.unique(turned(make(600)).reshape(-1, 3), axis=0, return_inverse=True)
    edges = mesh.edges(faces.reshape(-1, 3))

    def junctions(rows):
        report = mesh.check(vertices, edges[rows], tol=0.01)
        found = report[report.kind == "t_junction"]
        return {*zip(found.first.tolist(), rows[found.second].tolist(), strict=True)}

    rows = np.arange(len(edges))
    assert junctions(rows) == set().union(*map(junctions, np.array_split(rows, len(rows) // 20)))


@pytest.mark.parametrize("offset", [0, 1e12])
def test_no_pair_of_crowded_boxes_is_lost(offset):
    """Float32 cannot tell the boxes of a far-off group apart."""
    rng = np.random.default_rng(1)
    lo = rng.integers(0, 12, (1200, 3)) + offset * (np.arange(1200) % 3 == 0)[:, None]
    hi = lo + rng.integers(0, 9, lo.shape)
    meet = ((lo[:, None] <= hi) & (hi[:, None] >= lo)).all(axis=2)
    pairs = BoxIndex(lo, hi).pairs()
    assert np.array_equal([pairs.first, pairs.second], np.nonzero(np.triu(meet, 1)))


def searching(corners):
    index = indexed(corners)
    assert len(index.pairs(joints=False)) == 0
    return partial(index.pairs, joints=False)


def stitching(corners):
    return partial(mesh.stitch, *soup(corners), tol=1e-9)


def listing(corners):
    return partial(indexed(corners).pairs, joints=False)


def inspecting(corners):
    return partial(mesh.inspect, *soup(corners))


@pytest.mark.parametrize(
    ("make", "prepare"),
    [
        *((make, searching) for make in SLIVERS),
        *((make, stitching) for make in (strips, slats)),
        (two_sided, listing),
        *((make, inspecting) for make in (two_sided, stacked, shaken, hourglass)),
    ],
)
def test_ten_times_the_slivers_take_at_most_twenty_times_the_work(make, prepare):
    small, large = (counted_work(prepare(turned(make(count)))) for count in (1000, 10_000))
    assert large <= 20 * small


def test_a_heap_of_copies_is_refused_long_before_all_are_compared():
    index = MeshIndex(np.eye(3), [(0, 1, 2)] * 10_000)

    def refused():
        with pytest.raises(ValueError, match="max_pairs=1000 "):
            index.pairs(max_pairs=1000)

    assert counted_work(refused) < 10_000**2 / 2 * 20  # where each pair counts for hundreds
