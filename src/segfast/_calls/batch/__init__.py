"""Batches: arrays in, vector loops, arrays out."""

from segfast._core.machine import use_simd_builds

use_simd_builds(__path__)
