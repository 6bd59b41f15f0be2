"""Every SIMD level that this machine has gives the same bits.

The level is fixed at import, so the others each get a process. The other tests cover this one's.
"""

import pickle
from pathlib import Path

import pytest

from support.simd import INFO, other_levels
from support.workloads import VARIANTS, workload

REPLAY = """
import pathlib, pickle, sys
import segfast
from support import checks
for job in pickle.loads(pathlib.Path(sys.argv[1]).read_bytes()):
    checks.check(*job)
print(segfast.build_info()["simd"])
"""


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    path = tmp_path_factory.mktemp("simd") / "answers.pickle"
    jobs = [(v, *workload(v, source)) for v in VARIANTS for source in ("grid", "families")]
    path.write_bytes(pickle.dumps(jobs))
    return path


@other_levels
def test_matches_the_oracle(level, answers, run_python):
    assert run_python("-c", REPLAY, answers, SEGFAST_SIMD=level).strip() == level


@other_levels
def test_layouts_invalid_rows_and_shortcuts(level, run_python):
    files = [
        Path(__file__).parents[1] / "batch" / f"test_{name}.py" for name in ("layouts", "invalid")
    ]
    files.append(Path(__file__).with_name("test_shortcuts.py"))
    # Conversion and broadcasting come before the vector loops, so one level is enough for them.
    options = "-qx", "-p", "no:cacheprovider", "-k", "not (test_dtypes or test_broadcasting)"
    run_python("-m", "pytest", *options, *files, SEGFAST_SIMD=level)


def test_the_best_level_is_the_default(run_python):
    code = "import os; del os.environ['SEGFAST_SIMD']; import segfast; print(segfast.build_info())"
    best = max(INFO["simd_available"], key=["baseline", "avx2", "avx512"].index)
    assert f"'simd': '{best}'" in run_python("-c", code, SEGFAST_SIMD="baseline")


def test_an_unknown_level_is_reported(run_python):
    code = "try: import segfast\nexcept Exception as error: print(error)"
    message = run_python("-c", code, SEGFAST_SIMD="mmx")
    assert all(word in message for word in ("SEGFAST_SIMD", "mmx", "baseline"))
