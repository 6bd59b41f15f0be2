"""The operations of segfast.batch by name, compiled for the SIMD level in use."""

from __future__ import annotations

from typing import TYPE_CHECKING

import segfast._input.arrays  # noqa: F401  (it says so if NumPy is missing)
from segfast._kernels.machine import compiled_for_simd, simd

if TYPE_CHECKING:
    from segfast._batch.loops_baseline import OPERATIONS as OPERATIONS
else:
    OPERATIONS = compiled_for_simd("segfast._batch.loops").OPERATIONS
    if simd == "avx512":  # which leaves some to the level below
        from segfast._batch import loops_avx2

        OPERATIONS = loops_avx2.OPERATIONS | OPERATIONS
