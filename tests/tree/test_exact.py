"""Every query of the three indexes gives brute force's answer, on every SIMD level."""

import functools
import json
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

from segfast import MeshIndex

from support import solids
from support.brute_solids import BRUTES, BruteMesh
from support.simd import other_levels
from support.solid_questions import KINDS, check, job, questions_about

CASES = json.loads((Path(__file__).parents[1] / "data" / "mesh_rays.json").read_text("utf-8"))
PLACINGS = {"whole": (1.0, 0.0), "tenths": (0.1, 0.0), "far": (1.0, 2.0**50), "tiny": (5e-324, 0.0)}
REPLAY = """
import pathlib, pickle, sys
import segfast
from support import solid_questions
for job in pickle.loads(pathlib.Path(sys.argv[1]).read_bytes()):
    solid_questions.check(*job)
print(segfast.build_info()["simd"])
"""


@pytest.mark.parametrize("scene", solids.SCENES)
@pytest.mark.parametrize("kind", KINDS)
def test_matches_brute_force(kind, scene):
    check(*job(kind, scene))


@functools.cache
def lattice_job(kind, name):
    """Small items on a lattice, which the questions touch, graze and tie with all the time."""
    rng, dim, kind = random.Random(kind + name), 2 if kind.endswith("2") else 3, kind.rstrip("2")
    scale, shift = PLACINGS[name]

    def near(point):
        return [x + rng.randint(-2, 2) for x in point]

    def placed(points):
        return np.array(points, float) * scale + shift

    def anywhere():
        return [rng.randrange(10) for _ in range(dim)]

    starts = [anywhere() for _ in range(12 * dim)]
    vertices = placed([[p, rng.choice([p, near(p), near(p)]), near(p)] for p in starts])
    vertices, triangles = vertices.reshape(-1, dim), np.arange(3 * len(starts)).reshape(-1, 3)
    radii = [rng.choice([0, 1, 1, 2]) * scale for _ in starts]
    arguments = solids.arguments(kind, vertices, triangles, radii)
    arguments["layers"] = [rng.choice([1, 2**31, 2**31 + 1]) for _ in starts]
    brute, questions = BRUTES[kind](**arguments), []
    for _ in range(30):
        a, b = map(tuple, placed([p := anywhere(), near(near(p))]).tolist())
        questions += questions_about(rng, kind, brute, a, b, scale, of_tetrahedra=False)
    return kind, arguments, questions


@pytest.mark.parametrize("name", PLACINGS)
@pytest.mark.parametrize("kind", KINDS)
def test_matches_brute_force_on_a_lattice(kind, name):
    check(*lattice_job(kind, name))


@other_levels
def test_other_levels_match_brute_force(level, tmp_path, run_python):
    path = tmp_path / "answers.pickle"
    jobs = [job(kind, name) for kind in KINDS for name in solids.SCENES]
    path.write_bytes(pickle.dumps(jobs + [lattice_job(kind, "whole") for kind in KINDS]))
    assert run_python("-c", REPLAY, path, SEGFAST_SIMD=level).strip() == level


@pytest.mark.parametrize("kind", KINDS)
def test_the_questions_reach_every_outcome(kind):
    questions = [question for name in solids.SCENES for question in job(kind, name)[2]]
    for query in {question.query for question in questions}:
        answers = [question.answer for question in questions if question.query == query]
        assert 0.05 < np.mean([bool(answer) for answer in answers]) < 0.97, query
        assert query != "contains" or set(answers) == {0, 1, 2}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_public_bug_report(case):
    (corners, *ray), (index, t, point) = case["args"], case["expect"]
    mesh = solids.soup(corners)
    hit, brute = MeshIndex(*mesh).raycast(*ray), BruteMesh(*mesh).raycast(*ray)
    assert (hit.index, hit.t, hit.point) == (brute[0], brute[1], brute[4])
    assert (hit.index, hit.t) == (index, t)
    assert (abs(np.subtract(hit.point, point)) <= np.spacing(np.abs(point))).all()
