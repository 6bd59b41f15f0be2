"""With NumPy 1 on Windows, as in Blender, `np.arange` counts in 32 bits. Regions do not mind."""

import numpy as np
import pytest

from segfast import Region

from support import regions
from support.fingerprint import digest


def mitred_stairs():
    """So crowded that the offset is taken in steps, and its mitres are added as kites."""
    return lambda: Region.from_grid(np.tri(200)).offset(300, corners="miter").segments


@pytest.mark.parametrize("prepare", [regions.pinned, mitred_stairs])
def test_results_keep_their_bits_and_their_types(prepare, monkeypatch):
    work, arange = prepare(), np.arange
    expected = digest(work())
    monkeypatch.setattr(np, "arange", lambda *limits, dtype=np.int32: arange(*limits, dtype=dtype))
    assert digest(work()) == expected
