"""Region.clip, against rationals."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from segfast import Region, SegmentIndex, batch, level

from support.families import FAMILIES, quads
from support.polygons import containment
from support.refusals import assert_refuses_bad_segments
from support.regions import curve, rings_of
from support.rooms import box, turned, walls_of
from support.validator import leeway

YARD = Region([[box(0, 0, 8, 8), box(2, 2, 4, 4)]])

# A wall, its parts that are in the yard, and the rest.
WALLS = {
    "through the hole": (
        (-1, 3, 9, 3),
        [(0, 3, 2, 3), (4, 3, 8, 3)],
        [(-1, 3, 0, 3), (2, 3, 4, 3), (8, 3, 9, 3)],
    ),
    "along the hole": ((7, 2, 1, 2), [(7, 2, 1, 2)], []),
    "along a side and on": ((0, 9, 0, 1), [(0, 8, 0, 1)], [(0, 9, 0, 8)]),
    "past a corner": ((-1, 1, 1, -1), [], [(-1, 1, 1, -1)]),
    "up to a side": ((-3, 1, 0, 1), [], [(-3, 1, 0, 1)]),
    "across the hole": ((2, 2, 4, 4), [], [(2, 2, 4, 4)]),
    "a post on a side": ((8, 1, 8, 1), [(8, 1, 8, 1)], []),
    "a post in the hole": ((3, 3, 3, 3), [], [(3, 3, 3, 3)]),
    "all but endless": (
        (-1e300, 1, 1e300, 1),
        [(0, 1, 8, 1)],
        [(-1e300, 1, 0, 1), (8, 1, 1e300, 1)],
    ),
}


@pytest.mark.parametrize("name", WALLS)
def test_walls(name):
    wall, *expected = WALLS[name]
    for inside, parts in zip((True, False), expected, strict=True):
        found = YARD.clip([wall], inside=inside)
        assert list(map(tuple, found.segments.reshape(-1, 4).tolist())) == parts


def exact_parts(wall, region, inside):
    """For a region of whole numbers."""
    (ax, ay), (bx, by) = wall.tolist()
    dx, dy, cuts = bx - ax, by - ay, {0, 1}
    for (cx, cy), (ex, ey) in region.segments.astype(int).tolist():
        if turn := dx * (ey - cy) - dy * (ex - cx):
            cuts.add(Fraction((cx - ax) * (ey - cy) - (cy - ay) * (ex - cx), turn))
    spans = []
    for s, t in pairwise(sorted(t for t in cuts if 0 <= t <= 1)):
        middle = Fraction(s + t, 2)
        scaled = [(ring.astype(int) * middle.denominator).tolist() for ring in rings_of(region)]
        p = [int((a + d * middle) * middle.denominator) for a, d in ((ax, dx), (ay, dy))]
        if bool(containment(p, scaled)) == inside:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == s else s, t))
    return [[[float(ax + dx * t), float(ay + dy * t)] for t in span] for span in spans]


@pytest.mark.parametrize("inside", [True, False])
def test_the_parts_are_the_exact_ones_correctly_rounded(inside):
    rng = np.random.default_rng(0)
    for _ in range(4):
        region, walls = Region.from_grid(rng.random((5, 5)) < 0.5), rng.integers(-1, 7, (25, 2, 2))
        expected = [exact_parts(wall, region, inside) for wall in walls]
        found = region.clip(walls, inside=inside)
        assert found.segments.tolist() == [part for parts in expected for part in parts]
        assert found.source.tolist() == [k for k, parts in enumerate(expected) for _ in parts]


def test_a_second_blast_in_the_same_place_changes_nothing():
    walls = np.random.default_rng(1).uniform(0, 10, (300, 2, 2))
    blast = Region.around([(5.1, 4.9, 5.1, 4.9)], 2.3)
    left, gone = blast.clip(walls, inside=False).segments, blast.clip(walls).segments
    assert np.array_equal(blast.clip(left, inside=False).segments, left) and not len(
        blast.clip(left)
    )
    assert np.array_equal(blast.clip(gone).segments, gone) and len(gone) > 100


def test_the_sides_of_its_polygons_are_in_a_region_despite_rounding():
    rings = [turned(box(0, 0, 8, 3), degrees) for degrees in (10, 25, 40, 100)]
    assert np.array_equal(Region(rings).clip(walls_of(*rings)).segments, walls_of(*rings))


@pytest.mark.parametrize("family", FAMILIES)
def test_families(family):
    rings = quads(family, 6)
    region, walls = Region(rings[:2]), walls_of(*rings[1:])
    inside, outside = region.clip(walls), region.clip(walls, inside=False)
    assert {*inside.source, *outside.source} == {*range(len(walls))}
    index, bound = SegmentIndex(region), leeway(walls_of(*rings), 0)
    for parts, is_in in (inside, True), (outside, False):
        whole, ends = walls[parts.source, None], parts.segments
        assert batch.on_segment(ends, whole[:, :, 0], whole[:, :, 1], tol=bound).all()
        is_near = index.nearest_many(ends, max_distance=bound).hit
        assert (is_near | ((region.contains_many(ends) > 0) == is_in)).all()


def test_nothing_to_clip():
    walls = [(0, 0, 1, 1), (2, 2, 2, 2)]
    assert isinstance(YARD.clip([]), level.Split) and YARD.clip([]).segments.shape == (0, 2, 2)
    assert not len(Region().clip(walls))
    assert Region().clip(walls, inside=False).source.tolist() == [0, 1]


def test_bad_input():
    assert_refuses_bad_segments(YARD.clip)


@pytest.mark.parametrize("name", ["a hub", "an endless floor"])
def test_each_wall_is_paired_with_a_few_corners(name, monkeypatch):
    rim = curve([100] * 400).reshape(-1, 2, 2)
    hub = [[(0, 0), *pair] for pair in rim]
    region = Region(hub if name == "a hub" else [rim.reshape(-1, 2), box(-1e18, -1e18, 1e18, -200)])
    monkeypatch.setattr("segfast.region.MAX_PAIRS", 8 * len(region.segments))
    assert np.array_equal(region.clip(region).segments, region.segments)
