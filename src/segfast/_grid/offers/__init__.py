"""The ways in which the structure offers walls to a query, which then judges them."""

from segfast._core.machine import use_simd_builds

use_simd_builds(__path__)
