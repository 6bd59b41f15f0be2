"""The SIMD levels that this machine has, beside the one that the tests run on."""

import pytest

import segfast

INFO = segfast.build_info()
other_levels = pytest.mark.parametrize(
    "level", [level for level in INFO["simd_available"] if level != INFO["simd"]]
)
