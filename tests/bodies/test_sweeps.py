"""`sweep`, and `line_of_sight` with a radius, against brute force in exact arithmetic."""

import itertools
import math
import random

import numpy as np
import pytest

from segfast import MeshHit, MeshIndex

from support import body_scenes, solids
from support.bodies import ORIGIN, BruteBodies
from support.brute import ALL
from support.checks import plain, plain_rows
from support.families import FAMILIES, nudge
from support.questions import LAYERS, MASKS

FLOOR = MeshIndex([(0, 0, 0), (8, 0, 0), (0, 8, 0)], [(0, 1, 2)])
UP = 0, 0, 1


def compare(mesh, steps, layers=1, mask=ALL):
    """Check each step singly and in a batch, and return the hits."""
    index, brute = MeshIndex(*mesh, layers=layers), BruteBodies(*mesh, layers)
    hits, sights, ends = [], [], []
    for step in steps:
        center, motion, radius, axis = step
        ends.append(tuple(np.add(center, motion).tolist()))
        hits.append(index.sweep(center, motion, radius, axis=axis, mask=mask))
        sights.append(index.line_of_sight(center, ends[-1], radius=radius, axis=axis, mask=mask))
        try:
            brute.check_sweep(hits[-1], *step, mask)
            assert sights[-1] is brute.line_of_sight(center, ends[-1], radius, axis, mask)
            fits = index.line_of_sight(center, center, radius=radius, axis=axis, mask=mask)
            assert fits is brute.is_clear(center, radius, axis, mask)
        except AssertionError as error:
            raise AssertionError(f"{step} gave {hits[-1]}") from error

    centers, motions, radii, axes = zip(*steps, strict=True)
    options = {"axis": [axis or ORIGIN for axis in axes], "mask": mask}
    many = index.sweep_many(centers, motions, radii, **options)
    assert plain_rows(many) == [plain(hit) or (-1, *[None] * 5) for hit in hits]
    assert index.line_of_sight_many(ends, centers, radius=radii, **options).tolist() == sights
    return hits


def test_a_face_an_edge_and_a_corner():
    assert FLOOR.sweep((2, 1, 3), (0, 0, -4), 1) == MeshHit(0, 0.5, 0.25, 0.125, (2, 1, 0), UP)
    assert FLOOR.sweep((2, -3, 0), (0, 8, 0), 1) == MeshHit(0, 0.25, 0.25, 0, (2, 0, 0), (0, -1, 0))
    assert FLOOR.sweep((12, 0, 0), (-3, 0, 0), 1) == MeshHit(0, 1, 1, 0, (8, 0, 0), (1, 0, 0))
    hit = FLOOR.sweep((2, 1, -4), (0, 0, 4), 1, axis=(1, 0, 2))
    assert hit == MeshHit(0, 0.25, 0.375, 0.125, (3, 1, 0), (0, 0, -1))


@pytest.mark.parametrize("axis", [None, (1, 0, 0), (1, 1, 0), (20, 0, 0)])
def test_only_a_falling_distance_blocks(axis):
    def t(center, motion, radius=1):
        hit = FLOOR.sweep(center, motion, radius, axis=axis)
        return hit and hit.t

    for height in 1, 0.5:  # resting, and overlapping
        assert t((2, 2, height), (1, 0, 0)) is t((2, 2, height), UP) is None
        assert t((2, 2, height), ORIGIN) is None
        assert t((2, 2, height), (1, 0, -5e-324)) == 0
    assert t((2, 2, 0), (0, 0, -1)) is t((2, 2, 0), UP) is None  # a distance of 0 cannot fall
    assert t((2, -9, 1), (0, 30, 0)) is None
    assert t((2, -9, 1), (0, 30, 0), nudge(1, 1)) > 0
    assert t((2, 2, 3), (0, 0, -2)) == 1 and t((2, 2, 3), (0, 0, nudge(-2, 1))) is None


def test_a_capsule_through_a_triangle_is_not_blocked_and_does_not_fit():
    assert FLOOR.sweep((2, 2, 1), (0, 0, -9), 0.25, axis=(0, 0, 3)) is None
    assert not FLOOR.line_of_sight((2, 2, 1), (2, 2, 1), radius=0.25, axis=(0, 0, 3))


def test_the_ends_of_a_core_are_not_rounded():
    """Rounded, the lower end would be at 1, and the capsule would rest on the floor."""
    center, axis = (2, 2, 1), (0, 0, 1e-30)
    assert not FLOOR.line_of_sight(center, center, radius=1, axis=axis)
    assert FLOOR.sweep((2, -9, 1), (0, 30, 0), 1, axis=axis)


def test_times_that_round_alike_go_to_the_lowest_index():
    floors = [[(0, 0, z), (8, 0, z), (0, 8, z)] for z in (0, 1e-30)]
    for corners in floors, floors[::-1]:
        assert MeshIndex(*solids.soup(corners)).sweep((2, 2, 3), (0, 0, -4), 1).index == 0


@pytest.mark.parametrize("axis", [None, (1, 0, 0)])
def test_a_time_halfway_between_two_doubles(axis):
    for odd, hair in itertools.product((1, 3), (0, 2.0**-100, -(2.0**-100))):
        floor = [[(x, y, hair - odd * 2.0**-54) for x, y in [(0, 0), (8, 0), (0, 8)]]]
        (hit,) = compare(solids.soup(floor), [((2, 2, 1.5), (0, 0, -1), 1, axis)])
        assert hit.t == 0.5 + (odd + 1 if hair < 0 or (odd, hair) == (3, 0) else odd - 1) * 2.0**-54


def test_a_shallow_sweep_onto_the_top_edge_of_a_triangle():
    """From NVIDIAGameWorks/PhysX#597, where it missed."""
    corners = [
        (7.332940101623535, 79.61090087890625, -26.933799743652344),
        (7.614560127258301, 80.25740051269531, -27.300899505615234),
        (7.332940101623535, 80.25740051269531, -26.933799743652344),
    ]
    center = 7.741100788116455, 80.5139662027359, -27.25954818725586
    motion = -0.13900518273574392, -0.004203796361572143, 0.05496788176646117
    steps = [(center, motion, 0.2653507590293884, None)]
    for order in itertools.permutations(corners):
        (hit,) = compare(solids.soup([order]), steps)
        assert hit.t == pytest.approx(0.6312463895510088, rel=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_triangles_on_a_lattice(seed):
    rng = random.Random(seed)
    corners = np.reshape([rng.randint(0, 4) for _ in range(9 * 10)], (-1, 3, 3))
    corners[0, 1] = corners[0, 0]
    corners[1, 2] = 2 * corners[1, 1] - corners[1, 0]
    corners[2], corners[3] = corners[2, 0], corners[4, ::-1]
    steps = list(body_scenes.lattice_steps(rng, 50))
    hits = compare(solids.soup(corners), steps, rng.choices(LAYERS, k=10), MASKS[seed % 4])
    assert None in hits and any(hit and hit.t for hit in hits)


@pytest.mark.parametrize("seed", range(3))
def test_blocks_on_a_lattice(seed):
    mesh = solids.blocks(np.random.default_rng(seed).random((4, 4, 2)) < 0.2)
    hits = compare(mesh, list(body_scenes.lattice_steps(random.Random(seed), 40)))
    assert {hit and bool(hit.t) for hit in hits} == {None, False, True}


@pytest.mark.parametrize("name", FAMILIES)
def test_hard_families(name):
    hits = [hit for seed in range(2) for hit in compare(*body_scenes.hard_scene(name, seed))]
    assert any(hit and hit.t for hit in hits)


@pytest.mark.parametrize("name", solids.AWKWARD)
def test_the_tree_loses_no_triangle(name):
    corners, rng = solids.AWKWARD[name](200), np.random.default_rng(0)
    steps = [
        (
            tuple((corners[k].mean(axis=0) + rng.normal(size=3)).tolist()),
            tuple((rng.normal(size=3) * 0.7).tolist()),
            rng.uniform(0.05, 0.4),
            tuple(rng.uniform(-0.4, 0.4, 3).tolist()) if k % 3 else None,
        )
        for k in range(1, 11)
    ]
    assert any(compare(solids.tetrahedra(corners), steps))


@pytest.mark.parametrize(("seed", "offset"), [(0, 0), (1, 0), (2, 1e7)])
def test_a_body_that_lies_on_a_floor_to_within_rounding(seed, offset):
    rows, rng = body_scenes.turn(seed), random.Random(seed)
    vertices, triangles = body_scenes.extruded([(-2, 0), (0, 0), (2, 0)], (-2, 0, 2))

    def turned(vector, offset=0):
        return tuple((np.array(vector) @ rows + offset).tolist())

    steps = []
    for _ in range(20):
        x, y, angle = rng.randint(-3, 3), rng.uniform(-3, 3), rng.choice([0, rng.uniform(0, 7)])
        axis = rng.choice([None, turned((1, 0, 0)), turned((0.3, 0.4, 0))])
        motion = turned((2 * math.cos(angle), 2 * math.sin(angle), 0))
        steps.append((turned((x, y, 0.3), offset), motion, nudge(0.3, rng.randint(-1, 1)), axis))
    assert any(compare((vertices @ rows + offset, triangles), steps))
