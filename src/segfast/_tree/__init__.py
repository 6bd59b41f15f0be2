"""The 3D search structure, a bounding volume hierarchy (BVH): building it, and walking it."""

from segfast._core.machine import use_simd_builds

use_simd_builds(__path__)
