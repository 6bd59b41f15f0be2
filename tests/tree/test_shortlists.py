"""The float32 screens of a mesh drop nothing that counts, and a full shortlist loses nothing.

Each question lies within a few roundings of float32, or of doubles, from a change of answer.
"""

import numpy as np
import pytest

from segfast import MeshIndex, batch

from support import solids
from support.brute_solids import BruteMesh
from support.simd import other_levels

COUNT = 1500
REPLAY = """
import runpy, sys
import segfast
runpy.run_path(sys.argv[1])["check_everything"]()
print(segfast.build_info()["simd"])
"""


def scattered(rng):
    """Triangles of many sizes and shapes, most of them far from the middle for their size."""
    sizes = 10.0 ** rng.uniform(-4, 0, (120, 1, 1)) * 10.0 ** rng.uniform(-2, 0, (120, 3, 1))
    return rng.uniform(-1, 1, (120, 1, 3)) + sizes * rng.uniform(-1, 1, (120, 3, 3))


def square_on(rng):
    """Each lies across an axis, with two of its edges on the border of its box."""
    corners = rng.uniform(-1, 1, (120, 1, 3)).repeat(3, axis=1)
    for corner in 1, 2:
        corners[np.arange(120), corner, (np.arange(120) + corner) % 3] += rng.uniform(0, 0.1, 120)
    return corners


def stacked(rng):
    """More sheets than a shortlist holds, which float32 cannot tell apart. Some are equal."""
    sheet = rng.uniform(-1, 1, (3, 3))
    return sheet + rng.integers(-3, 4, (120, 1, 3)) * 1e-9


def fan(rng):
    """More triangles at one vertex than a shortlist holds."""
    corners = rng.uniform(-1, 1, (120, 3, 3))
    corners[np.arange(120), np.arange(120) % 3] = corners[0, 0]
    return corners


def outlying(rng):
    """A few reach out to either side of the sizes at which float32 is given up."""
    corners = scattered(rng)
    corners[:16, 0] *= 10.0 ** np.r_[9:14, 16:20, 28:32, 37:40][:, None]
    return corners


SCENES = [scattered, square_on, stacked, fan, outlying]


def slight(rng, shape):
    """Numbers from below the rounding of doubles to above the margins of float32, or zero."""
    return rng.choice([-1, 0, 1], shape) * 10.0 ** rng.uniform(-17, -5, shape)


def near_borders(rng, corners, count):
    """Points at or beside corners and edges, and a few inside faces."""
    weights = rng.random((count, 3)) * (rng.random((count, 3)) < 0.6)
    weights[np.arange(count), rng.integers(1, 3, count)] += 0.01
    weights /= weights.sum(axis=1, keepdims=True)
    points = (rng.choice(corners, count) * weights[..., None]).sum(axis=1)
    return points + slight(rng, (count, 1)) * rng.normal(size=(count, 3))


def rays(rng, corners):
    """Origins and targets. They come from near and far, some along or almost along an axis."""
    targets = near_borders(rng, corners, COUNT)
    steps = rng.normal(size=(COUNT, 3)) * rng.choice([1, 1, 1, 0, 1e-7, 1e-19], (COUNT, 3))
    steps[~steps.any(axis=1)] = 1
    steps *= 10.0 ** rng.choice([-6, -3, -1, 0, 0, 0, 1, 2, 4, 8, 13, 19], (COUNT, 1))
    origins = targets - steps
    origins[::5] = near_borders(rng, corners, len(origins[::5]))
    apart = (origins != targets).any(axis=1)
    return origins[apart], targets[apart]


def prepared(draw):
    rng = np.random.default_rng(SCENES.index(draw))
    corners = draw(rng)
    layers = rng.integers(1, 4, len(corners))
    return rng, corners, layers, MeshIndex(*solids.soup(corners), layers=layers)


def times(origins, aims, corners, **keywords):
    """The t of each ray on each triangle."""
    columns = corners.swapaxes(0, 1)
    return batch.raycast_triangle(origins[:, None], aims[:, None], *columns, **keywords).t


@pytest.mark.parametrize("through", [False, True])
@pytest.mark.parametrize("draw", SCENES)
def test_a_ray_finds_the_first_triangle(draw, through):
    rng, corners, layers, index = prepared(draw)
    origins, targets = rays(rng, corners)
    aims = targets if through else targets - origins
    t = times(origins, aims, corners, through=through)
    first = np.fmin.reduce(t, axis=1)
    assert 0.2 < np.isfinite(first).mean() < 1

    def check(counted, **keywords):
        hits = index.raycast_many(origins, aims, through=through, **keywords)
        np.testing.assert_array_equal(hits.t, np.fmin.reduce(np.where(counted, t, np.nan), axis=1))

    check(True)
    check(layers & 1 != 0, mask=1)
    # A rounded t decides a limit only if it is two doubles away, so other rows get no limit.
    limit = np.nan_to_num(first, nan=1.0) * (1 + slight(rng, len(t)))
    clear = ~(abs(t - limit[:, None]) <= 2 * np.spacing(limit)[:, None]).any(axis=1)
    check(~clear[:, None] | (t < limit[:, None]), max_t=np.where(clear, limit, np.inf))
    check(t > np.where(clear, limit, 0)[:, None], min_t=np.where(clear, limit, 0))

    alone = [
        index.raycast(*ray, through=through) for ray in zip(origins[::5], aims[::5], strict=True)
    ]
    together = index.raycast_many(origins[::5], aims[::5], through=through).index
    assert [hit.index if hit else -1 for hit in alone] == together.tolist()


@pytest.mark.parametrize("draw", SCENES)
def test_a_segment_meets_every_triangle_on_it(draw):
    rng, corners, _, index = prepared(draw)
    a, b = rays(rng, corners)
    b[::2] += (b - a)[::2] * rng.choice([1e-7, 1e-3, 1], (len(b[::2]), 1))
    there, back = (times(*ends, corners, through=True, max_t=1) for ends in [(a, b), (b, a)])
    met = there >= 0
    for row in range(0, len(a), 5):
        assert sorted(index.query(a[row], b[row])) == np.flatnonzero(met[row]).tolist()

    # A triangle blocks unless it is met only at an end. Rounding keeps a t of 0, but not one of 1.
    blocked = (((there > 0) & (back > 0)) | ((there == 0) & (back < 1) & (there + back < 1))).any(1)
    known = blocked | ~met.any(axis=1)
    assert 0.02 < blocked[known].mean() < 0.98
    assert (index.line_of_sight_many(a, b) != blocked)[known].all()
    rows = np.flatnonzero(known)[::5]
    assert [not index.line_of_sight(a[row], b[row]) for row in rows] == blocked[rows].tolist()


@pytest.mark.parametrize("draw", SCENES)
def test_a_point_finds_the_nearest_triangle(draw):
    rng, corners, layers, index = prepared(draw)
    brute = BruteMesh(*solids.soup(corners), layers)
    points = near_borders(rng, corners, 12)
    points[::3] += rng.normal(size=(4, 3)) * [[1e-3], [1], [1e7], [1e13]]
    points[1] = corners[-1, 1]
    masks = rng.choice([1, 3], len(points))
    found = index.nearest_many(points, mask=masks)
    for row, (p, mask) in enumerate(zip(points.tolist(), masks.tolist(), strict=True)):
        best, point, *numbers = brute.nearest(p, mask=mask)
        assert (found.index[row], *found.point[row]) == (best, *point)
        assert [found.u[row], found.v[row], found.distance[row]] == numbers
        assert index.nearest(p, mask=mask).index == best


@pytest.mark.parametrize("draw", SCENES)
def test_a_limit_just_past_the_nearest_keeps_it_and_one_just_short_does_not(draw):
    rng, corners, _, index = prepared(draw)
    points = near_borders(rng, corners, COUNT)
    points += rng.normal(size=points.shape) * 10.0 ** rng.uniform(-9, 2, (COUNT, 1))
    free = index.nearest_many(points)
    past = index.nearest_many(points, max_distance=np.nextafter(free.distance, np.inf))
    short = index.nearest_many(points, max_distance=np.nextafter(free.distance, 0))
    assert (past.index == free.index).all()
    assert (short.index == -1).all()


def test_a_tree_too_deep_for_a_whole_wave():
    vertices, triangles = solids.nested(range(-60, 60))
    rng = np.random.default_rng(0)
    origins = rng.uniform(0.5, 3, (300, 3)) * 2.0 ** rng.integers(-60, 60, (300, 1))
    aims = rng.choice(vertices[triangles].mean(axis=1), 300)
    hits = MeshIndex(vertices, triangles).raycast_many(origins, aims, through=True)
    first = np.fmin.reduce(times(origins, aims, vertices[triangles], through=True), axis=1)
    np.testing.assert_array_equal(hits.t, first)


@pytest.mark.parametrize("keywords", [{}, {"cull_back": True}, {"min_t": 0.0}])
def test_the_lowest_index_wins_among_overlapping_floors(keywords):
    """Each floor is level, and some are a single double above the others."""
    rng = np.random.default_rng(0)
    corners = rng.uniform(-1, 1, (30, 3, 3))
    corners[..., 2] = rng.choice([0.1, np.nextafter(0.1, 1)], (30, 1), p=[0.8, 0.2])
    mesh = solids.soup(corners)
    origins = rng.uniform(-0.7, 0.7, (40, 3))
    steps = np.c_[rng.uniform(-0.1, 0.1, (40, 2)), 0.1 - origins[:, 2]]
    brute = BruteMesh(*mesh)
    rays = zip(origins.tolist(), steps.tolist(), strict=True)
    expected = [(brute.raycast(*ray, **keywords) or [-1])[0] for ray in rays]
    assert MeshIndex(*mesh).raycast_many(origins, steps, **keywords).index.tolist() == expected


def check_everything():
    for draw in SCENES:
        test_a_ray_finds_the_first_triangle(draw, through=False)
        test_a_segment_meets_every_triangle_on_it(draw)
        test_a_limit_just_past_the_nearest_keeps_it_and_one_just_short_does_not(draw)


@other_levels
def test_other_levels(level, run_python):
    assert run_python("-c", REPLAY, __file__, SEGFAST_SIMD=level).strip() == level
