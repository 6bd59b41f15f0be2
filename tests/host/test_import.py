"""Importing segfast is light and silent, and single calls never load NumPy."""

import inspect
import pickle

import pytest

import segfast

from support.workloads import FUNCTIONS

SINGLE_CALLS = """
import contextlib, os, pickle, sys
before = dict(os.environ)
import segfast
from support.workloads import VARIANTS, invalid_rows, sample_row

segfast.build_info()
for variant in VARIANTS:
    row = sample_row(variant)
    repr(pickle.loads(pickle.dumps(variant.call(segfast, row))))
    variant.call(segfast, [[int(x) for x in row[0]], *row[1:]])
    for bad in invalid_rows(variant)[0][1], [None, *row[1:]], [[row[0]] * 2, *row[1:]]:
        with contextlib.suppress(TypeError, ValueError):
            variant.call(segfast, bad)
print("numpy" in sys.modules, dict(os.environ) == before)
"""


def test_single_calls_do_not_load_numpy(run_python):
    assert run_python("-c", SINGLE_CALLS).split() == ["False", "True"]


def test_batch_loads_on_first_use(run_python):
    code = "import segfast; print(segfast.batch.orient((0, 0), (1, 0), (0, 1)))"
    assert run_python("-c", code).strip() == "1"


def test_subnormals_survive_the_import(run_python):
    # A library linked with fast-math turns on flush-to-zero for the whole process.
    code = "import segfast.batch; x = float('5e-324'); print(x + x)"
    assert run_python("-c", code).strip() == "1e-323"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_are_public_and_documented(name):
    assert name in segfast.__all__
    assert getattr(segfast, name).__doc__
    assert getattr(segfast.batch, name).__doc__


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_have_signatures_and_pickle_for_any_cpu(name):
    function = getattr(segfast, name)
    arguments = FUNCTIONS[name][0].split()
    assert list(inspect.signature(function).parameters)[: len(arguments)] == arguments
    assert pickle.dumps(function, 0).startswith(f"csegfast\n{name}\n".encode())


def test_help_works_without_numpy(run_python):
    code = "import pydoc, sys; sys.modules['numpy'] = None; import segfast; pydoc.doc(segfast)"
    assert "raycast_box(origin, direction" in run_python("-c", code)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="intersect_all"):
        _ = segfast.intersect_all


def test_build_info():
    info = segfast.build_info()
    assert info["version"] == segfast.__version__
    assert isinstance(info["simd_available"], list)
    assert {"baseline", info["simd"]} <= {*info["simd_available"]} <= {"baseline", "avx2", "avx512"}
    assert isinstance(info["compiler"], str) and info["compiler"]


def test_the_tiled_reader_loads_on_first_use(run_python):
    loaded = (
        "print(any(name.startswith(('segfast.tiled', 'segfast._tiled')) for name in sys.modules))"
    )
    code = f"import sys, segfast; {loaded}; segfast.tiled.load; {loaded}"
    assert run_python("-c", code).split() == ["False", "True"]
