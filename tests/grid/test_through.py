"""With `through`, a SegmentIndex casts along the exact line of two points."""

import numpy as np
import pytest

from segfast import SegmentIndex

from support import oracle
from support.brute import Brute, facing
from support.checks import plain
from support.families import FAMILIES, quads
from support.solid_questions import rows_of


def first_hit(brute, a, b, min_t, max_t, mask):
    ray, hits = oracle.Shape.cast(a, b, max_t, through=True), []
    for i in brute.seen(True, mask):
        kind, point, _ = oracle.contact(ray, brute.shape(i))
        if kind > 0 and oracle.is_after(ray.project(point), min_t):
            hits.append((ray.project(point), i, point))
    if not hits:
        return None
    t, i, point = min(hits)
    u = brute.shape(i).project(point)
    in_front = oracle.rounded_toward(point, facing(ray, brute.shape(i)))
    return i, oracle.rounded(t), oracle.rounded(u), in_front


@pytest.mark.parametrize("family", FAMILIES)
def test_matches_brute_force(family):
    drawn = quads(family, 10)
    walls, layers = np.array(drawn)[:, 2:], [1, 3] * 5
    index, brute = SegmentIndex(walls, layers=layers), Brute(walls, layers)
    rays = [(a, end) for a, b, c, _ in drawn for end in (b, c) if a != end]
    for min_t, max_t, mask in (None, np.inf, 1), (None, 1.0, 2), (0.0, 1.0, 1):
        options = {"min_t": min_t, "max_t": max_t, "mask": mask, "through": True}
        hits = [plain(index.raycast(*ray, **options)) for ray in rays]
        expected = [first_hit(brute, *ray, min_t, max_t, mask) for ray in rays]
        assert repr([hit and hit[:4] for hit in hits]) == repr(expected)
        assert repr(rows_of(index.raycast_many(*np.swapaxes(rays, 0, 1), **options))) == repr(hits)


def test_a_segment_meets_the_wall_that_it_ends_on():
    rng = np.random.default_rng(0)
    walls = rng.uniform(0, 100, (3000, 1, 2)) + rng.uniform(-0.2, 0.2, (3000, 2, 2))
    index, ends = SegmentIndex(walls), walls[:, 0]
    starts = ends * rng.uniform(0.2, 3, ends.shape)
    hits = index.raycast_many(starts, ends, max_t=1, through=True)
    assert hits.index.tolist() == [index.query(*way)[0] for way in zip(starts, ends, strict=True)]
    assert not index.raycast_many(starts, ends - starts, max_t=1).hit.all()


def test_the_normal_faces_the_ray_and_the_points_must_differ():
    index = SegmentIndex([[(0, -1), (0, 1)]])
    assert index.raycast((-3, 0), (-2, 0), through=True).normal == (-1, 0)
    assert index.raycast((0, 5), (0, 4), through=True).normal == (0, 1)
    with pytest.raises(ValueError, match="direction"):
        index.raycast((1, 2), (1, 2), through=True)
    with pytest.warns(RuntimeWarning, match="direction"):
        hits = index.raycast_many((1, 0), [(0, 0), (1, 0)], through=True)
    assert hits.hit.tolist() == [True, False]
