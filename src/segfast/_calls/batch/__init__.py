"""Batches: arrays in, vector loops, arrays out.

The driver is `driver.pyx` (arguments and results), `job.pyx` (blocks) and `tiers.pyx` (packing the
rows that a tier leaves for the next). It is compiled once, and knows only the kinds of columns.
NumPy's gufunc machinery is not used, because it copies a whole operand to convert it and ties a
wheel to NumPy's ABI. `vector_loop.pxd` is the vector loop, inlined for each kernel, tier, dimension
and level. `sieve.pxd` takes its place as the filter of the kernels that take only 2D points. It
reads rows at any common stride, and gathers by number those that its shortcuts take.
"""

from segfast._core.machine import use_simd_builds

use_simd_builds(__path__)
