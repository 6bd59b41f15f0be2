"""The example that needs Dask, run for real where that is installed."""

import runpy
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import segfast

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.skipif(not find_spec("distributed"), reason="needs dask[distributed]")
def test_dask_gives_what_one_process_gives(run_python):
    path = EXAMPLES / "dask_batch.py"
    # Dask's own warnings, such as that its usual port is taken, are no failure.
    lines = run_python("-W", "default", path).splitlines()
    example = runpy.run_path(str(path))
    walls = segfast.SegmentIndex(example["make_walls"]())
    counts = np.sum([example["survey"](chunk, walls) for chunk in range(example["CHUNKS"])], 0)
    assert [int(line.split()[0]) for line in lines] == counts.tolist()
    assert counts[0] > counts[1] > 0
