"""The operations of segfast.batch by name, compiled for the SIMD level in use."""

from __future__ import annotations

from typing import TYPE_CHECKING

import segfast._input.arrays  # noqa: F401  (it says so if NumPy is missing)
from segfast._kernels.machine import compiled_for_simd

if TYPE_CHECKING:
    from segfast._batch.loops_baseline import OPERATIONS as OPERATIONS
else:
    OPERATIONS = compiled_for_simd("segfast._batch.loops").OPERATIONS
