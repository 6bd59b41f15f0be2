"""Rays and sight lines that tie with many triangles at once, in each exact arithmetic."""

import random

import numpy as np
import pytest

from segfast import MeshIndex
from segfast._core import probes

from support import solids
from support.brute import ALL
from support.brute_solids import BruteMesh
from support.host import probing
from support.solid_questions import Question, check

WIDEST = 2.0**61 - 256
# The three coordinates of a lattice, and whether the fixed-width integers hold them.
LATTICES = {
    "whole": ([0.0, 1.0, 2.0], True),
    "tenths": ([0.1, 0.2, 0.3], True),
    "far tenths": ([1e9 + 0.1, 1e9 + 0.2, 1e9 + 0.3], True),
    "widest": ([-WIDEST, 0.0, WIDEST], True),
    "a bit too wide": ([-(2.0**61), 0.0, 2.0**61], False),
    "a bit too fine": ([-WIDEST, 0.5, WIDEST], False),
}


def questions(rng, values, brute):
    for _ in range(40):
        a, b = ([rng.choice(values) for _ in "xyz"] for _ in "ab")
        if a == b:
            continue
        through = rng.random() < 0.5
        ray = a, b if through else [float(np.sign(y - x)) for x, y in zip(a, b, strict=True)]
        first = brute.raycast(*ray, through=through)
        t = first[1] if first else 1.0
        for extra in {}, {"min_t": 0.0}, {"min_t": t}, {"max_t": t}, {"cull_back": True}:
            keywords = {"through": through, "mask": ALL, **extra}
            yield Question("raycast", ray, keywords, brute.raycast(*ray, **keywords))
        yield Question("line_of_sight", (a, b), {}, brute.line_of_sight(a, b))


@pytest.mark.parametrize("has_flat_ones", [False, True])
@pytest.mark.parametrize("lattice", LATTICES)
def test_a_crowded_lattice_matches_brute_force(lattice, has_flat_ones):
    (values, fits), rng = LATTICES[lattice], np.random.default_rng(0)
    places = rng.integers(3, size=(24, 3, 3))
    places[::2, :, 2] = places[::2, :1, 2]  # level, so that many share a plane
    has_area = np.cross(places[:, 1] - places[:, 0], places[:, 2] - places[:, 0]).any(axis=1)
    assert not has_area.all()
    vertices, triangles = solids.soup(np.take(values, places[has_area | has_flat_ones]))
    asked = [*questions(random.Random(0), values, BruteMesh(vertices, triangles))]
    with probing():
        check("MeshIndex", {"vertices": vertices, "triangles": triangles}, asked)
    assert probes.evaluations() > 100
    if not has_flat_ones:  # which always take big numbers
        share = probes.big_evaluations() / probes.evaluations()
        assert share < 0.05 if fits else share > 0.5


@pytest.mark.parametrize("step", [1e-310, 5e-324, 1e-290])
@pytest.mark.parametrize("size", [1.0, 1e60, 1e85])
def test_a_ray_from_a_corner_hits_however_short_its_direction(size, step):
    for corners in np.random.default_rng(0).uniform(-size, size, (50, 3, 3)):
        corners[:, 2] = 1e5, 1e5, np.nextafter(1e5, 1e6)
        hits = MeshIndex(corners, [(0, 1, 2)]).raycast_many(corners, (step, 0, step))
        assert hits.t.tolist() == [0, 0, 0]


def test_a_subnormal_beside_a_true_zero_proves_nothing():
    """Products of the one underflow, and those of the other vanish, in the same sum."""
    rng, values = random.Random(0), [-2.0, -1.0, 0.0, 1.0, 2.0, 2.0, -5e-324, 5e-324]
    corners = [[(1, 2, 2), (0, -2, 1), (-1, 2, -5e-324)]]
    corners += [[rng.choices(values, k=3) for _ in "abc"] for _ in range(30)]
    ends = [((-1.0, 2.0, 2.0), (-1.0, 2.0, 0.0))]
    ends += [[tuple(rng.choices(values, k=3)) for _ in "ab"] for _ in range(60)]
    index, brute = MeshIndex(*solids.soup(corners)), BruteMesh(*solids.soup(corners))
    assert [index.query(a, b).tolist() for a, b in ends] == [brute.query(a, b) for a, b in ends]
