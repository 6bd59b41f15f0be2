"""Navigators for the tests of pins, pickles, stacks and memory."""

import random
from functools import partial
from unittest import mock

import numpy as np

from segfast import Navigator, SegmentIndex, level
from segfast._paths import planning

from support.families import TINIEST

DETOUR = (30.0, 2.0), (60.0, 2.0)  # round the fence of `orchard(24)`, which takes a long search


def lazy_navigator(walls, radius):
    """One without a roadmap, as in an open field. Its masks must see every common layer."""
    with mock.patch.object(planning, "ROADMAP_BUDGET", 0):
        return Navigator(walls, radius)


def orchard(side):
    """Rows of short walls, 4 apart, and a long one between them that is open at its top."""
    rng = random.Random(7)
    x, y = np.mgrid[:side, :side].reshape(2, -1) * 4.0
    tilt = np.array([rng.random() - 0.5 for _ in x])
    fence = 2.0 * side - 1.5, -900.0, 2.0 * side - 1.5, 4.0 * side - 10
    return np.vstack([np.stack([x, y, x + 0.5, y + tilt], axis=1), fence])


def _scenes():
    """Walls with doors among them, the ends of some paths, and a body's radius."""
    rng = random.Random(6)
    for unit, steps in (1.0, 12), (0.1, 300), (1e290, 1000), (TINIEST * 2**80, 10_000):
        points = np.reshape([int(rng.random() * steps) * unit for _ in range(80)], (-1, 2))
        walls = np.stack([points[:12], (points[:12] + points[12:24]) / 2], axis=1)
        yield SegmentIndex(walls, layers=[1] * 11 + [2]), points[24:], steps * unit / 32
    tiles = [[rng.random() < 0.3 for _ in range(12)] for _ in range(12)]
    ends = np.reshape([int(rng.random() * 12) + 0.5 for _ in range(32)], (-1, 2))
    yield SegmentIndex(level.from_grid(tiles)), ends, 0.5


def _ask(make, walls, ends, radius):
    navigator, (starts, goals) = make(walls, radius), ends.reshape(2, -1, 2)
    paths = [navigator.path(a, b) for a, b in zip(starts, goals, strict=True)]
    field = navigator.toward(goals[0], mask=1)
    return [
        [path and [path.points, path.length] for path in paths],
        navigator.distance(starts[0], goals[0]),
        navigator.distance_many(starts, goals, mask=1),
        field.step(starts[0]),
        field.step_many(starts),
    ]


def _calls():
    for walls, ends, radius in _scenes():
        for make in Navigator, lazy_navigator:
            yield partial(_ask, make, walls, ends, 0.0)
            yield partial(_ask, make, walls, ends, radius)
    for radius in 0.0, 0.7:
        yield partial(_ask, lazy_navigator, orchard(24), np.array(DETOUR), radius)


def samples():
    for walls, (start, goal, *ends), radius in _scenes():
        for navigator in Navigator(walls), Navigator(walls, radius), lazy_navigator(walls, radius):
            field = navigator.toward(goal)
            yield "Navigator", partial(Navigator, walls, navigator.radius)
            yield "Navigator.path", partial(navigator.path, start, goal)
            yield "Navigator.distance", partial(navigator.distance, start, goal)
            yield "Navigator.distance_many", partial(navigator.distance_many, ends, goal)
            yield "Navigator.toward", partial(navigator.toward, goal)
            yield "Field.step", partial(field.step, start)
            yield "Field.step_many", partial(field.step_many, ends)
    yield "Navigator.path", partial(lazy_navigator(orchard(24), 0.7).path, *DETOUR)


def pinned():
    calls = list(_calls())
    return lambda: [call() for call in calls]


def stored_values():
    walls = SegmentIndex([(5, -9, 5, 3), (5, 3, 5, 5), (5, 5, 5, 9)], layers=[1, 2, 1])
    field = Navigator(walls, 0.5).toward((9, 0), mask=1)
    return {
        "navigator": Navigator(walls, 0.5),
        "field": field,
        "path": Navigator(walls).path((1, 0), (9, 0), mask=1),
        "step": Navigator(walls).toward((1, 4)).step((1, 0)),
        "steps": Navigator(walls).toward((1, 4)).step_many([(1, 0), (4, 0)]),
    }
