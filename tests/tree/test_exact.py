"""Every query of the three indexes gives brute force's answer, on every SIMD level."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from segfast import MeshIndex

from support import solids
from support.brute_solids import BruteMesh
from support.simd import other_levels
from support.solid_questions import KINDS, check, job

CASES = json.loads((Path(__file__).parents[1] / "data" / "mesh_rays.json").read_text("utf-8"))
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


@other_levels
def test_other_levels_match_brute_force(level, tmp_path, run_python):
    path = tmp_path / "answers.pickle"
    path.write_bytes(pickle.dumps([job(kind, name) for kind in KINDS for name in solids.SCENES]))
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
