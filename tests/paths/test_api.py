"""How a Navigator and a Field are called: arguments, batches, threads, pickles and their work."""

import copy
import math
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from segfast import Field, Navigator, Region, SegmentIndex, level

from support import path_scenes as scenes
from support.host import counted_work
from support.path_scenes import ring

WALL = [(5, -20, 5, 3)]
START, GOAL = (1, 0), (9, 0)
either_radius = pytest.mark.parametrize("radius", [0, 0.3])
search = scenes.search


def level_with_doors(radius):
    rng = np.random.default_rng(3)
    index, masks = scenes.with_doors(rng, np.concatenate([scenes.rocks(rng), scenes.fences(rng)]))
    return Navigator(index, radius), rng.choice(masks, 600), *rng.uniform(-1, 11, (2, 600, 2))


@pytest.mark.parametrize(
    ("error", "name", "call"),
    [
        (ValueError, "radius", lambda: Navigator(WALL, -1)),
        (ValueError, "radius", lambda: Navigator(WALL, math.nan)),
        (ValueError, "radius", lambda: Navigator(WALL, math.inf)),
        (ValueError, "radius", lambda: Navigator(WALL, 1e301)),
        (TypeError, "radius", lambda: Navigator(WALL, "wide")),
        (ValueError, "walls", lambda: Navigator([(0, 0, math.nan, 1)])),
        (ValueError, "walls", lambda: Navigator([(0, 0, 1e301, 1)])),
        (ValueError, "walls", lambda: Navigator(np.zeros((3, 5)))),
        (ValueError, "max_pairs", lambda: Navigator(WALL, max_pairs=-1)),
        (ValueError, "start", lambda: Navigator(WALL).path((math.nan, 0), GOAL)),
        (ValueError, "start", lambda: Navigator(WALL).path((1e305, 0), GOAL)),
        (ValueError, "goal", lambda: Navigator(WALL).distance(START, (0, math.inf))),
        (ValueError, "goal|dimension", lambda: Navigator(WALL).path(START, (1, 2, 3))),
        (TypeError, "goal", lambda: Navigator(WALL).path(START, None)),
        (ValueError, "goal", lambda: Navigator(WALL).toward((math.nan, 0))),
        (ValueError, "goal", lambda: Navigator(WALL).toward((1e305, 0))),
        (ValueError, "^p ", lambda: Navigator(WALL).toward(GOAL).step((math.nan, 0))),
        (ValueError, "mask", lambda: Navigator(WALL).path(START, GOAL, mask=1 << 32)),
        (TypeError, "mask", lambda: Navigator(WALL).toward(GOAL, mask=1.5)),
        (ValueError, "workers", lambda: Navigator(WALL).distance_many(START, GOAL, workers=0)),
        (TypeError, "navigator", lambda: Field(SegmentIndex(WALL), GOAL)),
    ],
)
def test_bad_input_is_named(error, name, call):
    with pytest.raises(error, match=name):
        call()


def test_too_many_crossings_are_refused():
    mesh = [wall for k in range(30) for wall in [(k, -1, k, 30), (-1, k, 30, k)]]
    with pytest.raises(ValueError, match="max_pairs"):
        Navigator(mesh, max_pairs=100)


@either_radius
@pytest.mark.parametrize("walls", [[], Region(), SegmentIndex(WALL, layers=0), [(0, 9, 0, 9)]])
def test_with_nothing_in_the_way_a_path_is_straight(walls, radius, search):
    navigator = Navigator(walls, radius)
    assert navigator.path(START, GOAL).points.tolist() == [[1, 0], [9, 0]]
    assert navigator.path(GOAL, GOAL).points.tolist() == [[9, 0], [9, 0]]
    assert navigator.distance_many([START, GOAL], GOAL).tolist() == [8, 0]
    steps = [navigator.toward(GOAL).step(p) for p in (START, GOAL)]
    assert [(step.point, step.distance) for step in steps] == [(GOAL, 8), (GOAL, 0)]


@either_radius
@pytest.mark.parametrize("power", [-1000, -300, 300, 990])
def test_the_unit_does_not_matter(radius, power):
    walls, unit = scenes.rocks(rng := np.random.default_rng(5)), 2.0**power
    starts, goals = rng.uniform(0, 10, (2, 30, 2))
    found = Navigator(walls * unit, radius * unit).distance_many(starts * unit, goals * unit)
    assert found / unit == pytest.approx(Navigator(walls, radius).distance_many(starts, goals))


def test_a_floor_that_stands_for_infinity_closes_no_gap():
    walls = [(-1e18, 0, 1e18, 0), (5, 0, 5, 3), (5, 4.01, 5, 90), (2, 9, 3, 9)]
    assert Navigator(walls, 0.5).distance((1, 3.5), (9, 3.5)) == 8


@either_radius
def test_batches_of_no_rows(radius):
    navigator, none = Navigator(WALL, radius), np.empty((0, 2))
    assert navigator.distance_many(none, GOAL).shape == (0,)
    assert navigator.distance_many(none, none, mask=np.empty(0, int)).shape == (0,)
    assert navigator.toward(GOAL).step_many(none).point.shape == (0, 2)


@either_radius
def test_each_row_has_its_own_mask_and_the_bits_of_a_single_call(radius, search):
    navigator, masks, starts, goals = level_with_doors(radius)
    rows = zip(starts, goals, masks, strict=True)
    expected = [navigator.distance(start, goal, mask=mask) for start, goal, mask in rows]
    for workers in 1, 3:
        out = np.zeros(len(starts))
        assert navigator.distance_many(starts, goals, mask=masks, out=out, workers=workers) is out
        assert out.tolist() == expected
    table = navigator.distance_many(starts[:4, None], goals[:4], mask=masks[:4])
    assert table.diagonal().tolist() == expected[:4]


@either_radius
def test_an_invalid_row_spoils_no_other(radius):
    navigator, points = Navigator(WALL, radius), [START, (math.nan, 0), (1e305, 0), START]
    with pytest.warns(RuntimeWarning, match="start"):
        lengths = navigator.distance_many(points, GOAL)
    assert lengths[0] == lengths[3] == navigator.distance(START, GOAL)
    assert not np.isfinite(lengths[1:3]).any()
    with pytest.warns(RuntimeWarning):
        assert navigator.toward(GOAL).step_many(points).hit.tolist() == [True, False, False, True]


@either_radius
def test_threads_share_a_navigator_and_a_field(radius, search):
    """The threads come first, so that it is they who make the plans for the masks."""
    navigator, masks, starts, goals = level_with_doors(radius)
    field = navigator.toward(goals[0])

    def ask(k):
        return navigator.path(starts[k], goals[k], mask=masks[k]), field.step(starts[k])

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(300))) == list(map(ask, range(300)))
    one, three = (field.step_many(starts, workers=workers) for workers in (1, 3))
    np.testing.assert_array_equal(one.point, three.point)
    np.testing.assert_array_equal(one.distance, three.distance)


def test_nothing_changes_a_navigator_or_a_field():
    walls = np.array(WALL, float)
    navigator = Navigator(walls)
    field, path = navigator.toward(GOAL), navigator.path(START, GOAL)
    walls[:] = path.points[:] = 0
    for change in [
        partial(setattr, navigator, "radius", 1),
        partial(setattr, navigator, "walls", SegmentIndex([])),
        partial(navigator.__init__, []),
        partial(setattr, field, "goal", START),
        partial(field.__init__, navigator, START),
    ]:
        with pytest.raises(AttributeError):
            change()
    assert navigator.path(START, GOAL).points.tolist() == [[1, 0], [5, 3], [9, 0]]
    assert (field.goal, field.step(START).distance) == (GOAL, 10)


@either_radius
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_gives_the_same_answers(radius, duplicate):
    navigator, _, starts, goals = level_with_doors(radius)
    field = navigator.toward(goals[0], mask=2)
    for start, goal in zip(starts[:3], goals, strict=False):
        path = navigator.path(start, goal, mask=2)
        assert duplicate(navigator).path(start, goal, mask=2) == path == duplicate(path)
    assert list(map(duplicate(field).step, starts)) == list(map(field.step, starts))


@either_radius
def test_more_choices_of_common_layers_than_plans_are_kept(radius):
    """Seven rings, each on its own layer, whose gaps face opposite ways by turns."""
    square = ring((1, 1), (-1, 1), (-1, -1), (1, -1))[:3]
    walls = np.concatenate([square * (k + 1) * (-1) ** k for k in range(7)])
    layers = np.repeat(1 << np.arange(7), 3)
    navigator, sizes = Navigator(SegmentIndex(walls, layers=layers), radius), []
    for mask in [*range(127, -1, -1), *range(8)]:
        alone = Navigator(walls[layers & mask > 0], radius).distance((0, 0), (0, 9))
        assert navigator.distance((0, 0), (0, 9), mask=mask) == pytest.approx(alone)
        sizes.append(sys.getsizeof(navigator))
    assert max(sizes) < 3 * sizes[32]  # later plans are larger, and all 128 would be 6 times


def orchard(side):
    """Short walls, about 4 apart, nearly all of which see each other."""
    rng = np.random.default_rng(side)
    middles = 4 * np.argwhere(np.ones((side, side))) + rng.uniform(-1, 1, (side * side, 2))
    return np.stack([middles, middles + rng.uniform(-0.1, 0.1, middles.shape)], axis=1)


@either_radius
@pytest.mark.parametrize("way", ["through", "round a long wall", "into a shut room"])
def test_no_way_across_an_open_field_looks_from_every_corner(way, radius, monkeypatch):
    monkeypatch.setattr("segfast._paths.planning.ROADMAP_BUDGET", 0)

    def work(side):
        end = 4.0 * side
        more = {
            "through": np.empty((0, 2, 2)),
            "round a long wall": [[(end / 2 + 2, 0.1 * end), (end / 2 + 2, 0.9 * end)]],
            "into a shut room": ring((-1, -1), (1, -1), (1, 1), (-1, 1)) + np.array([end, end / 2]),
        }
        navigator = Navigator(np.concatenate([orchard(side), more[way]]), radius)
        starts = np.column_stack([np.full(8, -3), np.linspace(0.3, 0.7, 8) * end])
        call = partial(navigator.distance_many, starts, (end, end / 2))
        assert (np.isinf(call()) == (way == "into a shut room")).all()
        return counted_work(call)

    # Looking from every corner would take about a hundred times as long among ten times as many.
    assert work(64) <= 40 * max(work(20), 1 << 16)


@pytest.mark.parametrize("hit", [(0, 20), (40, 20), (20, 0), (20, 40), (0, 0), (40, 40)])
def test_a_body_gets_to_the_open_side_of_a_place_on_a_wall(hit):
    navigator = Navigator(Region([[(0, 0), (40, 0), (40, 40), (0, 40)]]), 4)
    there, back = navigator.path((-90, 20), hit), navigator.path(hit, (-90, 20))
    assert math.dist(there.points[-1], hit) == pytest.approx(4)
    assert back.length == pytest.approx(there.length)
    assert navigator.toward(hit).step((-90, 20)).distance == pytest.approx(there.length, rel=0.014)


@pytest.mark.parametrize("radius", [0, 1])
def test_no_walls_give_no_corners(radius):
    navigator = Navigator([], radius)
    assert navigator.path((-1, -1), (1, 1)).points.tolist() == [[-1, -1], [1, 1]]
    assert navigator.toward((5, 5)).step((-1, -1)).point == (5, 5)


def unmerged_corridor(length):
    x = np.arange(length, dtype=float)
    return np.concatenate([np.stack([x, 0 * x + y, x + 1, 0 * x + y], axis=1) for y in (0, 1)])


def pillar_lanes(length):
    return level.from_grid(np.tile([[1, 0], [0, 0], [1, 0]], length // 2))


@pytest.mark.parametrize("make", [unmerged_corridor, pillar_lanes])
def test_a_lane_as_wide_as_the_body_takes_memory_in_proportion(make):
    small, large = (Navigator(make(length), 0.5) for length in (20, 200))
    assert sys.getsizeof(large) < 12 * sys.getsizeof(small)
    y = 0.5 if make is unmerged_corridor else 1.5
    assert len(large.path((-3, y), (100.5, y)).points) == 2
    assert 103 < large.distance((-3, y + 0.25), (100.5, y)) < 104


def test_masks_that_see_walls_on_every_layer_share_one_plan():
    stone = pillar_lanes(40)
    doors = [[(2 * team + 1, 1), (2 * team + 1, 2)] for team in range(9)]
    layers = [0xFFFFFFFF] * len(stone) + [1 << team for team in range(9)]
    walls = SegmentIndex([*stone, *doors], layers=layers)
    navigator = Navigator(walls, 0.25)
    size = sys.getsizeof(navigator)
    for team in range(9):
        alone = Navigator([*stone, doors[team]], 0.25).distance((-1, 1.5), (41, 1.5))
        assert navigator.distance((-1, 1.5), (41, 1.5), mask=1 << team) == pytest.approx(alone)
    assert sys.getsizeof(navigator) == size


def test_walls_on_many_layers_cost_no_more_than_on_one():
    walls = level.from_grid(np.random.default_rng(0).random((70, 70)) < 0.2)
    layered = SegmentIndex(walls, layers=1 << (np.arange(len(walls)) * 16 // len(walls)))
    fields = [Navigator(each, 0.4).toward((71, 71)) for each in (walls, layered)]
    assert sys.getsizeof(fields[0]) == sys.getsizeof(fields[1]) > 0  # each has a whole tree
    assert fields[0].step((-1, -1)) == fields[1].step((-1, -1))
