"""The queries on 2D walls, which the grid offers."""

from segfast._core.machine import use_simd_builds

use_simd_builds(__path__)
