"""Fields agree with paths, and whatever follows one arrives."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import segfast

from support import path_scenes as scenes
from support.path_scenes import FOR_BODIES, ROUND, SCENES, trials
from support.paths import point_may_follow

CLOSE_CALLS = json.loads(Path(__file__).with_name("close_calls.json").read_text("utf-8"))
BODIES = 12
MOST_STEPS = 400
search = scenes.search


def level_of(rng, scene, radius):
    """A navigator with doors, and a mask; its places; and its scale. Half the levels are turned."""
    place, scale = scenes.placing(rng) if rng.random() < 0.5 else (np.asarray, 1)
    walls = FOR_BODIES[scene](rng)
    index, masks = scenes.with_doors(rng, place(walls))
    places = rng.uniform(-1, scenes.SIDE + 1, (BODIES + 1, 2))
    if scene in ROUND and place is np.asarray:
        places[::2] = scenes.round_places(rng, walls, len(places[::2]))
    mask = int(rng.choice([*masks[:3], *[masks[3]] * 3]))
    return segfast.Navigator(index, radius * scale), mask, rng.permutation(place(places)), scale


@pytest.mark.parametrize("radius", [0, 0.3, 1])
@pytest.mark.parametrize("scene", SCENES)
def test_a_step_measures_the_way_that_a_path_takes(scene, radius, search):
    for rng in trials(3):
        navigator, mask, (goal, *starts), scale = level_of(rng, scene, radius)
        field, slack = navigator.toward(goal, mask=mask), 1e-5 * scale
        lengths = navigator.distance_many(np.array(starts), goal, mask=mask)
        steps = field.step_many(np.array(starts))
        for k, start in enumerate(starts):
            step, length = field.step(start), navigator.distance(start, goal, mask=mask)
            assert length == lengths[k]
            assert (step is not None) == steps.hit[k] == (length < math.inf)
            if step:
                assert (*step.point, step.distance) == (*steps.point[k], steps.distance[k])
                assert length / (1.014 if radius else 1) - slack <= step.distance <= length + slack
            else:
                assert np.isnan(steps.point[k]).all() and steps.distance[k] == math.inf


@pytest.mark.parametrize("scene", SCENES)
def test_a_point_that_takes_each_step_arrives(scene):
    for rng in trials(4):
        navigator, mask, (goal, *starts), scale = level_of(rng, scene, 0)
        index, field = navigator.walls, navigator.toward(goal, mask=mask)
        for start in filter(field.step, starts):
            trail, share = [start], rng.choice([1, 0.5])
            while not np.array_equal(trail[-1], goal):
                step = field.step(trail[-1])
                assert step and len(trail) < MOST_STEPS, "it is stranded"
                is_long = math.dist(trail[-1], step.point) > scale
                is_partial = is_long and share < 1 and len(trail) > 1 and any(step.point != goal)
                trail.append((trail[-1] + step.point) / 2 if is_partial else np.array(step.point))
            assert point_may_follow(index.segments[index.layers & mask != 0], trail)
            walked = sum(map(math.dist, trail, trail[1:]))
            assert walked == pytest.approx(field.step(start).distance, abs=1e-4 * scale)


def chase(navigator, mask, goal, bodies, speed):
    """Each frame, every body slides toward its step. All that have a way must soon arrive."""
    index, radius, given = navigator.walls, navigator.radius, goal
    goal = index.slide(given, (0, 0), radius, mask=mask).position
    is_on_wall = index.nearest(given, max_distance=0, mask=mask)  # and so may be either side
    field = navigator.toward(goal if is_on_wall else given, mask=mask)
    bodies = index.slide_many(bodies, (0, 0), radius, mask=mask).position
    bodies = bodies[index.line_of_sight_many(bodies, bodies, radius=radius, mask=mask)]
    steps = field.step_many(bodies)
    bodies, allowed = bodies[steps.hit], 1.03 * steps.distance[steps.hit] + 1e-4 * radius
    for _ in range(int(allowed.max(initial=0) / speed) + MOST_STEPS):
        away = np.hypot(*(bodies - goal).T) > 1e-4 * radius
        bodies, allowed = bodies[away], allowed[away]
        if not len(bodies):
            return
        steps = field.step_many(bodies)
        assert steps.hit.all(), "a body is stranded"
        motion = steps.point - bodies
        motion *= speed / np.maximum(np.hypot(*motion.T), speed)[:, None]
        moved = index.slide_many(bodies, motion, radius, mask=mask).position
        bodies, allowed = moved, allowed - np.hypot(*(moved - bodies).T)
        assert (allowed >= 0).all(), "a body goes too far"
    pytest.fail("a body is stuck")


@pytest.mark.parametrize("scene", FOR_BODIES)
def test_bodies_that_step_and_slide_arrive(scene, search):
    for rng in trials(4):
        navigator, mask, places, scale = level_of(rng, scene, rng.choice([0.05, 0.3, 0.5, 0.9]))
        chase(navigator, mask, places[0], places[1:], scale * rng.choice([0.07, 0.5, 30]))


@pytest.mark.parametrize("scene", ["tiles", "fences"])
def test_bodies_as_wide_as_a_tile_arrive(scene, search):
    for rng in trials(6):
        size, shift = rng.choice([0.5, 8, 12]), rng.choice([0, -7, 4096])
        navigator = segfast.Navigator(SCENES[scene](rng) * size + shift, size)
        places = (2.0 * rng.integers(-1, 6, (BODIES, 2)) + 1) * size + shift
        chase(navigator, 1, places[0], places[1:], size * rng.choice([0.07, 0.5, 30]))


@pytest.mark.parametrize("case", CLOSE_CALLS, ids=lambda case: case["note"])
def test_close_calls(case, search):
    navigator, start, goal = (
        segfast.Navigator(case["walls"], case["radius"]),
        case["start"],
        case["goal"],
    )
    field, trail = navigator.toward(goal), [start]
    assert navigator.distance(start, goal) == pytest.approx(field.step(start).distance, rel=0.014)
    while trail[-1] != goal:
        trail.append(list(field.step(trail[-1]).point))
        assert len(trail) < MOST_STEPS
    assert point_may_follow(case["walls"], trail)
