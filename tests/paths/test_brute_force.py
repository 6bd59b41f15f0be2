"""`Navigator` against the brute force of support/paths.py, which knows only its contract."""

import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest

import segfast

from support import path_scenes as scenes
from support.path_scenes import FOR_BODIES, ROUND, SCENES, ring, trials
from support.paths import body_distances, body_may_follow, point_distances, point_may_follow

REPORTS = json.loads(Path(__file__).with_name("reports.json").read_text("utf-8"))
EVERY_LAYER = 0xFFFFFFFF
PAIRS = 8
RADII = [0.01, 0.25, 0.5, 0.7, 1.0, 1.6]
search = scenes.search


def seen(navigator, mask):
    index = navigator.walls
    return index.segments[index.layers & mask != 0]


def path_of(navigator, start, goal, mask=EVERY_LAYER):
    """The path, once all that needs no brute force is checked."""
    path = navigator.path(start, goal, mask=mask)
    assert navigator.distance(start, goal, mask=mask) == (path.length if path else math.inf)
    if path:
        assert len(path.points) >= 2
        legs = itertools.starmap(math.dist, itertools.pairwise(path.points))
        assert path.length == pytest.approx(sum(legs), rel=1e-12, abs=0)
    return path


def check_point(navigator, places, mask=EVERY_LAYER, *, slack=1e-12):
    walls, pairs = seen(navigator, mask), places.reshape(-1, 2, 2)
    for (start, goal), shortest in zip(pairs, point_distances(walls, pairs), strict=True):
        path = path_of(navigator, start, goal, mask)
        if path:
            assert np.array_equal(path.points[[0, -1]], [start, goal])
            assert point_may_follow(walls, path.points), "it passes a wall"
        assert (path.length if path else math.inf) == pytest.approx(shortest, 1e-9, slack)


def moved_clear(navigator, p, mask):
    """Where a body that is put at p begins, or None if there is no room."""
    index, radius = navigator.walls, navigator.radius
    p = np.array(index.slide(p, (0, 0), radius, mask=mask).position)
    return p if index.line_of_sight(p, p, radius=radius, mask=mask) else None


def with_room(navigator, p, margin, mask):
    """A point close to p that a wider body fits at, since p itself may touch a wall."""
    index, radius = navigator.walls, navigator.radius
    for q in p, np.array(index.slide(p, (0, 0), radius + 2 * margin, mask=mask).position):
        fits = index.line_of_sight(q, q, radius=radius + margin, mask=mask)
        if fits and index.line_of_sight(p, q, radius=radius, mask=mask):
            return q
    return p


def check_other_side(navigator, places, pushed, path, mask):
    """Only from exactly on a wall may a path use a place other than that of a `slide` by 0."""
    index, radius, points = navigator.walls, navigator.radius, path.points
    for given, usual, used in zip(places, pushed, points[[0, -1]], strict=True):
        if not np.allclose(usual, used, rtol=0, atol=1e-9 * radius):
            assert index.nearest(given, mask=mask).distance == 0
            assert math.dist(given, used) <= 4 * radius
    assert index.line_of_sight_many(points[:-1], points[1:], radius=radius, mask=mask).all()


def check_body(navigator, places, mask=EVERY_LAYER, *, exact_widths=False):
    """A narrower body bounds the length from below, and a wider one from above."""
    index, radius, walls = navigator.walls, navigator.radius, seen(navigator, mask)
    margin = 2.0**-30 * max(abs(index.segments).max(), abs(places).max(), radius)
    cleared = [moved_clear(navigator, p, mask) for p in places]
    ends = np.array([p if q is None else q for p, q in zip(places, cleared, strict=True)])
    roomy = (
        ends if exact_widths else np.array([with_room(navigator, p, margin, mask) for p in ends])
    )
    lower = body_distances(walls, ends, radius - margin, margin / 64)
    upper = lower if exact_widths else body_distances(walls, roomy, radius + margin, margin / 64)
    for k, (least, most) in enumerate(zip(lower, upper, strict=True)):
        pair = slice(2 * k, 2 * k + 2)
        path = path_of(navigator, *places[pair], mask)
        if path and not np.allclose(path.points[[0, -1]], ends[pair], rtol=0, atol=margin):
            check_other_side(navigator, places[pair], ends[pair], path, mask)
            assert any(p is None for p in cleared[pair]) or path.length <= 1.014 * (most + margin)
        elif any(p is None for p in cleared[pair]):
            assert path is None, "there is no room at an end"
        elif path is None:
            assert most == math.inf, "a path is missed"
        else:
            points = path.points
            assert index.line_of_sight_many(points[:-1], points[1:], radius=radius, mask=mask).all()
            assert k or body_may_follow(walls, points, radius)
            detour = abs(roomy[pair] - ends[pair]).sum() + 4 * margin
            assert least - 4 * margin <= path.length <= 1.014 * (most + detour)


@pytest.mark.parametrize("scene", SCENES)
def test_a_point_anywhere(scene):
    for rng in trials(4):
        check_point(segfast.Navigator(SCENES[scene](rng)), scenes.anywhere(rng, 2 * PAIRS))


@pytest.mark.parametrize("scene", ROUND)
def test_a_point_on_walls_and_at_their_ends(scene):
    for rng in trials(6):
        walls = SCENES[scene](rng)
        check_point(segfast.Navigator(walls), scenes.round_places(rng, walls, 2 * PAIRS))


@pytest.mark.parametrize("scene", SCENES)
def test_a_point_very_near_the_end_of_a_wall(scene):
    for rng in trials(4):
        walls = SCENES[scene](rng)
        places = scenes.near_ends(rng, walls, 2 * PAIRS)
        check_point(segfast.Navigator(walls), places, slack=2.0**-32 * abs(walls).max())


@pytest.mark.parametrize("scene", SCENES)
def test_a_point_where_a_ray_hit(scene):
    for rng in trials(3):
        navigator = segfast.Navigator(SCENES[scene](rng))
        check_point(navigator, scenes.hit_points(rng, navigator.walls, 2 * PAIRS))


@pytest.mark.parametrize("scene", SCENES)
def test_a_point_with_doors(scene):
    for rng in trials(2):
        index, masks = scenes.with_doors(rng, SCENES[scene](rng))
        navigator = segfast.Navigator(index)
        for mask in masks:
            check_point(navigator, scenes.anywhere(rng, PAIRS), mask)
            if scene in ROUND:
                check_point(navigator, scenes.round_places(rng, index.segments, PAIRS), mask)


@pytest.mark.parametrize("scene", ROUND)
def test_turning_a_level_opens_no_gap_for_a_point(scene):
    """Each corner is traced back to the level as it was, where the brute force is exact."""
    for rng in trials(6):
        walls, (place, scale) = SCENES[scene](rng), scenes.placing(rng)
        index, masks = scenes.with_doors(rng, place(walls))
        navigator, mask = segfast.Navigator(index), rng.choice([masks[0], EVERY_LAYER])
        pairs = scenes.anywhere(rng, 2 * PAIRS).reshape(-1, 2, 2)
        known, walls = np.concatenate([walls, pairs]).reshape(-1, 2), walls[index.layers & mask > 0]
        for pair, shortest in zip(pairs, point_distances(walls, pairs), strict=True):
            path = path_of(navigator, *place(pair), mask)
            if path:
                gaps = abs(path.points[:, None] - place(known)).max(axis=2)
                assert gaps.min(axis=1).max() <= 2.0**-40 * abs(index.segments).max()
                assert point_may_follow(walls, known[gaps.argmin(axis=1)]), "it passes a wall"
            assert (path.length if path else math.inf) == pytest.approx(shortest * scale, rel=1e-8)


@pytest.mark.parametrize("scene", ROUND)
def test_a_hit_point_stays_in_front_of_a_turned_wall(scene):
    """Closing near misses bends the walls, but must not bend one past the point."""
    for rng in trials(6):
        place, scale = scenes.placing(rng)
        navigator = segfast.Navigator(place(SCENES[scene](rng)))
        index, goal = navigator.walls, place(rng.uniform(0, scenes.SIDE, 2))
        origins, aims = place(rng.uniform(0, scenes.SIDE, (2, 3 * PAIRS, 2)))
        hits = index.raycast_many(origins, aims - origins)
        for origin, hit in zip(origins[hits.hit], hits.point[hits.hit], strict=True):
            if index.nearest(hit).distance > 0:
                before = navigator.distance(hit + (origin - hit) * 1e-5, goal)
                expected = pytest.approx(before, abs=1e-3 * scale)
                assert navigator.distance(hit, goal) == expected
                assert navigator.distance(goal, hit) == expected


@pytest.mark.parametrize("scene", FOR_BODIES)
def test_a_body_anywhere(scene, search):
    """Many starts overlap a wall."""
    for rng in trials(4):
        navigator = segfast.Navigator(FOR_BODIES[scene](rng), rng.choice(RADII))
        check_body(navigator, scenes.anywhere(rng, 2 * PAIRS))


@pytest.mark.parametrize("scene", ROUND)
def test_a_body_at_round_places(scene, search):
    for rng in trials(3):
        walls = SCENES[scene](rng)
        navigator = segfast.Navigator(walls, rng.choice(RADII))
        check_body(navigator, scenes.round_places(rng, walls, 2 * PAIRS))


@pytest.mark.parametrize("scene", FOR_BODIES)
def test_a_body_where_it_slid_to_in_a_turned_level(scene, search):
    for rng in trials(3):
        place, scale = scenes.placing(rng)
        navigator = segfast.Navigator(place(FOR_BODIES[scene](rng)), scale * rng.choice(RADII))
        starts = place(rng.uniform(0, scenes.SIDE, (2 * PAIRS, 2)))
        check_body(navigator, scenes.slid_to(rng, navigator.walls, starts, navigator.radius))


@pytest.mark.parametrize("scene", FOR_BODIES)
def test_a_body_with_doors(scene, search):
    for rng in trials(1):
        index, masks = scenes.with_doors(rng, FOR_BODIES[scene](rng))
        navigator = segfast.Navigator(index, rng.choice(RADII))
        for mask in masks:
            check_body(navigator, scenes.anywhere(rng, PAIRS), mask)


@pytest.mark.parametrize("scene", ["tiles", "fences"])
def test_a_body_as_wide_as_a_tile_passes_every_corridor(scene, search):
    for rng in trials(8):
        size, shift = rng.choice([0.5, 8, 12, 24]), rng.choice([0, -7, 4096])
        navigator = segfast.Navigator(SCENES[scene](rng) * size + shift, size)
        places = 2.0 * rng.integers(-1, 6, (2 * PAIRS, 2)) + 1  # the middles of tiles
        along = np.eye(2)[rng.integers(0, 2, len(places))] * rng.uniform(-1, 1, (len(places), 1))
        places += along * rng.integers(0, 2, (len(places), 1))
        check_body(navigator, places * size + shift, exact_widths=True)


@pytest.mark.parametrize("scene", ["sticks", "rocks", "chains", "posts"])
def test_a_body_that_only_just_fits_a_gap(scene, search):
    for rng in trials(3):
        walls = scenes.placing(rng)[0](SCENES[scene](rng))
        end = rng.choice(walls.reshape(-1, 2))
        feet = segfast.batch.closest_point(end, walls[:, 0], walls[:, 1])
        gaps = np.sort(
            feet.distance[feet.distance > 1e-3 * np.ptp(walls, axis=(0, 1)).max() + 1e-3]
        )
        if len(gaps):
            radius = rng.choice(gaps[:4]) / 2 - 2.0**-27 * (abs(walls).max() + gaps[-1])
            places = end + rng.uniform(-4, 4, (2 * PAIRS, 2)) * radius
            check_body(segfast.Navigator(walls, radius), places)


@pytest.mark.parametrize("case", REPORTS, ids=lambda case: case["id"])
def test_reports_to_other_projects(case):
    walls, start, goal = case["args"]
    navigator = segfast.Navigator(walls)
    check_point(navigator, np.array([start, goal], float))
    assert navigator.distance(start, goal) == pytest.approx(case["expect"], rel=1e-12)


# The brute force itself, on levels that can be worked out by hand.
BENT = [[(0, 0), (2, 0)], [(2, 0), (4, 0)], [(4, 0), (4, 2)]]
KISSING = np.concatenate(
    [ring((0, 0), (2, 0), (2, 2), (0, 2)), ring((2, 2), (4, 2), (4, 4), (2, 4))]
)


@pytest.mark.parametrize(
    ("walls", "points", "allowed"),
    [
        (BENT, [(1, 1), (1, -1)], False),
        (BENT, [(1, 1), (1, 0), (1, -1)], False),
        (BENT, [(2, 1), (2, -1)], False),
        (BENT, [(1, 1), (1, 0), (3, 0), (3, -1)], False),
        (BENT, [(1, 1), (1, 0), (5, 0)], False),
        (BENT, [(1, 1), (1, 0), (3, 0), (3, 1)], True),
        (BENT, [(1, 1), (1, 0), (0, 0), (3, 0), (3, -1)], True),
        (BENT, [(1, 0), (5, 0)], True),
        (KISSING, [(3, 1), (1, 3)], False),
        (KISSING, [(2, -1), (2, 5)], False),
        (KISSING, [(2, -1), (2, 2), (5, 2)], True),
    ],
)
def test_the_validator_knows_the_sides_of_walls(walls, points, allowed):
    assert point_may_follow(walls, points) == allowed


def test_the_brute_force_goes_round_walls():
    assert point_distances(KISSING, [[(3, 1), (1, 3)]]) == [pytest.approx(4 + 2 * 2**0.5)]
    round_the_end = body_distances([[(0, 0), (-9, 0)]], [[(-3, 1), (-3, -1)]], 1, 1e-12)
    assert round_the_end == [pytest.approx(6 + math.pi)]
    assert not body_may_follow(BENT, [(-1, 1), (-1, -1)], math.nextafter(1, 2))
