"""A mesh's hit point is never behind its triangle, and its normal is the triangle's own."""

import itertools
import math

import numpy as np
import pytest

from segfast import MeshIndex

from support import solids
from support.brute_solids import BruteMesh
from support.solid_questions import Question, check


def check_rays(mesh, origins, directions, **keywords):
    brute = BruteMesh(*mesh)
    rays = zip(map(tuple, origins.tolist()), map(tuple, directions.tolist()), strict=True)
    questions = [Question("raycast", r, keywords, brute.raycast(*r, **keywords)) for r in rays]
    assert sum(question.answer is not None for question in questions) > len(questions) / 4
    check("MeshIndex", solids.arguments("MeshIndex", *mesh), questions)


@pytest.mark.parametrize("seed", range(4))
def test_a_hit_sees_its_lamp_and_a_mirrored_ray_stays_inside(seed):
    rng, (vertices, triangles) = np.random.default_rng(seed), solids.ball(4)
    lamp = rng.uniform(-1, 1, 3) * 10.0 ** (2 * seed)
    room, directions = MeshIndex(vertices + lamp, triangles), rng.normal(size=(400, 3))
    hits = room.raycast_many(lamp, directions)
    assert room.line_of_sight_many(hits.point, lamp).all()
    assert [room.raycast(lamp, d).point for d in directions] == [*map(tuple, hits.point)]
    for _ in range(10):
        assert room.contains_many(hits.point).all()
        directions = directions - 2 * (directions * hits.normal).sum(1, keepdims=True) * hits.normal
        last, hits = hits, room.raycast_many(hits.point, directions, min_t=0)
        assert hits.hit.all()
        assert (hits.index != last.index).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_shot_goes_on_past_each_hit_with_its_t(seed):
    rng = np.random.default_rng(seed)
    floors = [
        (x, y, z + rng.random()) for z in range(1, 9) for x, y in [(-99, -40), (99, -40), (0, 99)]
    ]
    index, t = MeshIndex(floors, np.arange(24).reshape(8, 3)), np.zeros(50)
    directions = rng.uniform((-1, -1, 1), (1, 1, 2), (50, 3))
    for floor in range(8):
        assert index.raycast((0, 0, 0), directions[0], min_t=t[0]).index == floor
        hits = index.raycast_many((0, 0, 0), directions, min_t=t)
        assert (hits.index == floor).all()
        t = hits.t
    assert not index.raycast_many((0, 0, 0), directions, min_t=t).hit.any()


@pytest.mark.parametrize("seed", range(4))
def test_a_prop_dropped_twice_stays_on_the_floor(seed):
    rng = np.random.default_rng(seed)
    corners = [(x, y, rng.uniform(0, 3)) for x in (0, 9) for y in (0, 9)]
    floor, down = MeshIndex(corners, [(0, 1, 2), (1, 3, 2)]), (0, 0, -1)
    once = floor.raycast_many(rng.uniform((0, 0, 4), 9, (500, 3)), down)
    twice = floor.raycast_many(once.point, down)
    assert twice.hit.all()
    assert twice.point.tolist() == once.point.tolist()


@pytest.mark.parametrize("scale", [1, 0.1, 2.0**-400])
@pytest.mark.parametrize("rays", ["round", "along an axis", "aimed", "through"])
def test_points_that_doubles_can_hold_are_not_moved(rays, scale):
    """Ramps and upright walls on a grid, whose normals have zeros that are not all plain to see."""
    rng = np.random.default_rng(0)
    shapes = [
        [(0, 0, 0), (8, 0, 8), (0, 8, 0)],
        [(0, 0, 0), (8, 8, 0), (8, 8, 8)],
        [(0, 0, 0), (8, 4, 0), (4, 2, 8)],
        [(8, 0, 0), (0, 8, 0), (0, 0, 8)],
    ]
    corners = np.array([np.roll(s, k, axis=1) for s in shapes for k in range(3)])
    corners = (corners + rng.integers(-6, 0, (12, 1, 3))) * scale
    origins = rng.uniform(-4, 4, (60, 3))
    origins = (origins.round() if rays == "round" else origins) * scale
    targets = np.array([0.25, 0.25, 0.5]) @ corners[rng.integers(12, size=60)]
    directions = {
        "round": rng.choice([-3, -1, 1, 2], (60, 3)),
        "along an axis": np.eye(3)[rng.integers(3, size=60)],
        "aimed": targets - origins,
        "through": targets,
    }[rays]
    check_rays(solids.soup(corners), origins, directions, through=rays == "through")


@pytest.mark.parametrize("thinness", [1e-2, 1e-3, 1e-6, 1e-11, 1e-12, 1e-13, 1e-15])
def test_the_normal_of_a_sliver_is_within_four_ulps(thinness):
    rng = np.random.default_rng(0)
    a, b, aside = rng.normal(size=(3, 30, 3)) + 8 * np.arange(30)[:, None] * [[[1]], [[1]], [[0]]]
    c = a + (b - a) * rng.uniform(0, 2, (30, 1)) + thinness * aside
    check_rays(solids.soup(np.stack([a, b, c], axis=1)), c + aside[::-1], c, through=True)


@pytest.mark.parametrize("seed", range(4))
def test_a_ray_down_a_wall_hits_the_roof_on_its_rim(seed):
    rng, (vertices, triangles) = (
        np.random.default_rng(seed),
        solids.blocks(np.ones((1, 1, 1), bool)),
    )
    vertices = vertices * (4, 4, 3) + vertices[:, :1] * vertices[:, 2:] * (0, 0, 3)  # a shed
    shed = MeshIndex(vertices, rng.permutation(triangles))
    rim = [(x, y, 9) for x, y in itertools.product([0, 0.7, 4], repeat=2) if (x, y) != (0.7, 0.7)]
    hits = shed.raycast_many(rim, (0, 0, -1))
    assert np.allclose(hits.normal, (-0.6, 0, 0.8), rtol=0, atol=1e-15)
    assert [shed.raycast(p, (0, 0, -1)).index for p in rim] == hits.index.tolist()


def test_a_triangle_without_area_loses_a_tie_too():
    corners = [[(0, 0, 0), (1, 1, 0), (2, 2, 0)], [(0, 0, 0), (4, 0, 0), (0, 4, 0)]]
    hit = MeshIndex(*solids.soup(corners)).raycast((0, 1, 1), (1, 0, -1))
    assert (hit.index, hit.normal) == (1, (0, 0, 1))
    alone = MeshIndex(*solids.soup(corners[:1] * 2)).raycast((0, 1, 1), (1, 0, -1))
    assert alone.index == 0
    assert alone.normal == pytest.approx((-math.sqrt(0.5), 0, math.sqrt(0.5)))
