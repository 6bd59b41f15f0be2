# levels: avx2 avx512
# tuning: loops
"""The operations of segfast.batch by name, with their vector loops."""

from segfast._calls.batch.driver cimport add_operation
from segfast._calls.operations cimport list_operations

from segfast._calls.batch.long_loops import OPERATIONS  # no-cython-lint

include "segfast/_core/contraction.pxi"

list_operations(add_operation)
