"""level.check finds each fault once, and nothing else."""

import copy
import pickle
import random
from collections.abc import Sequence
from math import inf, nan

import numpy as np
import pytest

from segfast import batch, level, on_segment

from support import mending, oracle, scenes
from support.brute import Brute
from support.checks import assert_answers
from support.refusals import assert_refuses_bad_segments, refuses
from support.stored import load

KINDS = {oracle.CROSS: "crossing", oracle.TOUCH: "t_junction", oracle.OVERLAP: "overlap"}


def findings(walls, **options):
    return [(f.kind, f.first, f.second, f.point, f.distance) for f in level.check(walls, **options)]


def solid(walls):
    return (walls[:, 0] != walls[:, 1]).any(axis=1)


def brute_contacts(walls):
    long = solid(walls)
    found = [
        (KINDS[kind], i, j, point, 0.0)
        for i, j, kind, point, joint in Brute(walls).pairs()
        if long[i] and long[j] and not joint
    ]
    for i in np.flatnonzero(~long).tolist():
        found.append(("zero_length", i, -1, oracle.rounded_point(walls[i, 0]), 0.0))
    return sorted(found, key=lambda finding: finding[1:3])


def brute_gaps(walls, gap):
    """For each vertex at a gap: the nearest wall across it, its nearest point, and the distance."""
    brute, gaps = Brute(walls, solid(walls)), {}
    meet = {pair for i, j, *_ in brute.pairs() for pair in [(i, j), (j, i)]}
    for p in set(map(oracle.rounded_point, walls[solid(walls)].reshape(-1, 2))):
        apart = set(brute.seen(batch.on_segment(p, brute.a, brute.b, tol=gap), 1))
        linked = set(brute.query(p, p))
        while linked:
            apart -= linked
            linked = {j for j in apart if any((i, j) in meet for i in linked)}
        if apart:
            j = min(apart, key=lambda j: (brute.squared_distance(p, j), j))
            across, _, distance = oracle.closest_point(p, *walls[j].tolist())
            gaps[p] = j, across, distance
    return gaps


def assert_gaps(walls, gap):
    found, gaps = findings(walls, gap=gap), brute_gaps(walls, gap)
    assert [f[1:3] for f in found] == sorted(f[1:3] for f in found)
    assert [f for f in found if f[0] != "gap"] == findings(walls)
    reported = [f for f in found if f[0] == "gap"]
    for _, first, second, p, distance in reported:
        assert list(p) in walls[first].tolist()
        assert second == gaps[p][0]
        assert distance == gaps[p][2] == oracle.closest_point(p, *walls[second].tolist())[2]
    points = [f[3] for f in reported]
    assert len(set(points)) == len(points)
    for p in points:
        across = gaps[p][1]
        assert across == p or across not in points or gaps[across][1] != p, "facing ends"
    # Each vertex at a gap is reported, or leads in steps of `gap` to one that is and is no wider.
    for p in gaps:
        reached, more = set(), {p}
        while more:
            reached |= more
            more = {q for q in gaps.keys() - reached for r in more if on_segment(q, r, r, tol=gap)}
        assert any(gaps[q][2] <= gaps[p][2] for q in reached.intersection(points)), p
    return len(reported)


@pytest.mark.parametrize("name", scenes.NAMES)
def test_contacts_equal_brute_force(name):
    walls = scenes.scene(name, 150, seed=2)
    expected = brute_contacts(walls)
    assert_answers("check", [f[1:3] for f in expected], findings(walls), expected)


@pytest.mark.parametrize("name", ["town", "lattice", "nested"])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (0.1, 1e9), (2.0**-1050, 0), (1e300, 0)])
def test_gaps_equal_brute_force(name, scale, offset):
    walls = scenes.scene(name, 70) * scale + offset
    assert sum(assert_gaps(walls, gap * scale) for gap in (0.5, 1, 3)) > 0


@pytest.mark.parametrize(
    ("walls", "expected"),
    [
        ([(0, 0, 4, 0), (2, 3, 2, 0.5)], [("gap", 1, 0, (2, 0.5), 0.5)]),
        ([(0, 0, 4, 0), (2, 3, 2, np.nextafter(0.5, 1))], []),
        ([(0, 0, 4, 0), (2, 3, 2, 5e-324)], [("gap", 1, 0, (2, 5e-324), 5e-324)]),
        # Three ends that should have met need two welds.
        (
            [(-4, 0, 0, 0), (0.25, 0, 4, 0), (0, 0.375, 0, 4)],
            [("gap", 0, 1, (0, 0), 0.25), ("gap", 2, 0, (0, 0.375), 0.375)],
        ),
        # An overshoot is one fault, not also a gap.
        ([(0, 0, 4, 0), (2, 3, 2, -0.25)], [("crossing", 0, 1, (2, 0), 0)]),
        # A short step links its neighbours; a zero-length wall links and faces nothing.
        ([(0, 0, 4, 0), (4, 0, 4, 0.25), (4, 0.25, 8, 0.25)], []),
        ([(0, 0, 4, 0), (2, 0.25, 2, 0.25)], [("zero_length", 1, -1, (2, 0.25), 0)]),
        ([], []),
    ],
)
def test_examples(walls, expected):
    assert findings(walls, gap=0.5) == expected


def test_the_nearest_wall_is_chosen_by_its_exact_distance():
    """Both distances round to 1."""
    walls = [[(0, 0), (0, -5)], [(1e-9, 1), (1e-9, 5)], [(0, 1), (-1, 5)]]
    assert findings(walls, gap=1.5)[0] == ("gap", 0, 2, (0, 0), 1)


@pytest.mark.parametrize("order", [1, -1])
def test_the_narrowest_place_is_chosen_by_its_exact_distance(order):
    """Two ends of one short wall, whose distances from a slanted one round to the same number."""
    near, far = (0, 1), (-1e-20, 1)
    walls = [[(-9, -9), (9, 9)], [near, far][::order]]
    assert len({oracle.closest_point(p, *walls[0])[2] for p in (near, far)}) == 1
    assert [f[3] for f in findings(walls, gap=1)] == [near]


def test_a_wide_gap_among_unit_walls():
    rng = np.random.default_rng(0)
    start = rng.uniform(0, 8, (64, 2))
    walls = np.stack([start, start + rng.permutation(scenes.circle(64))], axis=1)
    assert assert_gaps(walls, 5) > 0


@pytest.mark.parametrize("scene", [mending.hub, mending.slanted])
@pytest.mark.parametrize("gap", [0, 1e-6])
def test_crowded_scenes_are_clean_without_listing_their_joints(scene, gap):
    assert not level.check(scene(20_000), gap=gap, max_pairs=100_000)


def test_gaps_in_a_crowded_scene():
    walls = mending.slanted(1000)
    walls[[100, 500, 900], 0] += (0.875, 0)
    found = findings(walls, gap=0.125)
    assert [f[:4] for f in found] == [("gap", i + 1, i, (i + 1, 0)) for i in (100, 500, 900)]


def test_a_room_that_does_not_quite_close_is_one_finding():
    walls = scenes.loop([(0, 0), (4, 0), (4, 4), (0, 4)])
    walls[3, 1] = 0, 0.25
    assert findings(walls) == []
    assert findings(walls, gap=0.5) in (
        [("gap", 0, 3, (0, 0), 0.25)],
        [("gap", 3, 0, (0, 0.25), 0.25)],
    )


@pytest.mark.parametrize("gap", [0, 0.01, 0.5, 100])
def test_a_smooth_curve_has_no_faults(gap):
    assert findings(scenes.loop(scenes.circle(300)), gap=gap) == []


@pytest.mark.parametrize("seed", range(5))
def test_every_planted_fault_is_found(seed):
    """Plant one in each of some square rooms of a clean map, then shuffle and flip the walls."""
    rng = random.Random(seed)
    plants = [
        ("crossing", [(3, -1), (3, 2)], (3, 0)),
        ("t_junction", [(3, 0), (3, 2)], (3, 0)),
        ("overlap", [(2, 0), (5, 0)], None),
        ("zero_length", [(3, 0), (3, 0)], (3, 0)),
        ("gap", [(3, 0.125), (3, 2)], (3, 0.125)),
    ]
    corners = [np.array([x, y]) * 12 + 10**9 * (seed % 2) for x in range(20) for y in range(20)]
    room = scenes.loop([(0, 0), (8, 0), (8, 8), (0, 8)])
    walls, planted = [wall + corner for corner in corners for wall in room], {}
    assert findings(walls, gap=0.25) == []
    for k in rng.sample(range(len(corners)), 100):
        kind, wall, point = rng.choice(plants)
        culprits = frozenset([len(walls), -1 if kind == "zero_length" else 4 * k])
        planted[culprits] = kind, point and tuple(corners[k] + point)
        walls.append(wall + corners[k])
    order = rng.sample(range(len(walls)), len(walls))
    found = findings([walls[i][:: rng.choice([1, -1])] for i in order], gap=0.25)
    order.append(-1)
    assert len(found) == len(planted)
    assert planted == {
        frozenset([order[i], order[j]]): (kind, None if kind == "overlap" else point)
        for kind, i, j, point, _ in found
    }


def test_a_report_is_a_sequence_with_arrays_and_a_summary():
    report = level.check(scenes.scene("lattice", 100), gap=0.5)
    items = list(report)
    assert isinstance(report, level.Report) and isinstance(report, Sequence)
    assert report and len(report) == len(items)
    assert (report[0], report[-1], list(report[1:7:2])) == (items[0], items[-1], items[1:7:2])
    assert type(report[0]) is level.Finding and not isinstance(report[0], tuple)
    with pytest.raises(IndexError):
        report[len(items)]
    for field in "kind", "first", "second", "point", "distance":
        assert np.array_equal(getattr(report, field), [getattr(item, field) for item in items])
        for record in report, report[0]:
            with pytest.raises(AttributeError):
                setattr(record, field, None)
    assert report.first.dtype == report.second.dtype == np.int64
    for kind in *KINDS.values(), "zero_length", "gap":
        assert kind in report.kind and kind in str(report)
        assert str(np.count_nonzero(report.kind == kind)) in str(report)


def test_an_empty_report():
    report = level.check([(0, 0, 1, 1)])
    assert not report and str(report)
    assert (report.kind.shape, report.point.shape) == ((0,), (0, 2))


UNSOUGHT = "; gaps were not looked for, since gap is 0"
LEAKING = [(0, 0, 8, 0), (8, 0, 8, 6), (8, 6, 0, 6), (0, 6, 0, 0.25)]


def test_the_summary_says_when_gaps_were_not_looked_for():
    assert str(level.check(LEAKING)) == f"no findings in 4 segments{UNSOUGHT}"
    assert str(level.check(LEAKING, gap=0.125)) == "no findings in 4 segments"
    crossed = level.check([*LEAKING, (4, -1, 4, 1)])
    assert repr(crossed) == f"<Report: 1 finding in 5 segments: 1 crossing{UNSOUGHT}>"
    assert f"no findings{UNSOUGHT}" in level.to_svg(LEAKING, report=level.check(LEAKING))


@pytest.mark.parametrize("gap", [0, 0.5])
def test_parts_and_copies_of_a_report_keep_its_gap(gap):
    report = level.check(scenes.scene("lattice", 30), gap=gap)
    stored = [pickle.loads(pickle.dumps(report, protocol)) for protocol in (0, 5)]
    for other in *stored, copy.deepcopy(report), report[:1], report[report.kind == "gap"]:
        assert other.gap == gap and (UNSOUGHT in str(other)) == (gap == 0)
    with pytest.raises(AttributeError):
        report.gap = 1


def test_a_report_stored_without_its_gap_makes_no_claim():
    report = load("format1.pickle")["report"]
    assert report.gap is None and UNSOUGHT not in str(report)
    assert report == level.check(report.segments, gap=0.25)


def test_bad_input():
    assert_refuses_bad_segments(level.check)
    for error, gap in (ValueError, -1), (ValueError, nan), (ValueError, inf), (TypeError, "1"):
        with refuses(error, "gap"):
            level.check([(0, 0, 1, 1)], gap=gap)
