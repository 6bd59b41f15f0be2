# levels: avx2
# tuning: loops
"""The operations with the longest vector loops. To keep the wheel small, AVX-512 is left out."""

from segfast._calls.batch.driver cimport add_operation
from segfast._calls.operations cimport list_long_operations

from segfast._calls.batch.driver import OPERATIONS  # no-cython-lint

list_long_operations(add_operation)
