"""The 2D search structure, a nested uniform grid: building it, and walking it."""

from segfast._core.machine import use_simd_builds

use_simd_builds(__path__)
