"""How Python calls a kernel: the single calls, the records, and the batch driver."""

from segfast._core.machine import use_simd_builds

use_simd_builds(__path__)
