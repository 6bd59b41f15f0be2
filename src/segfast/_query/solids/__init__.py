"""The queries on triangles, capsules and boxes, which the tree offers."""

from segfast._core.machine import use_simd_builds

use_simd_builds(__path__)
