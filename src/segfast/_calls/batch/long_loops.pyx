# levels: avx2
# tuning: loops
"""The longest vector loops. To keep the wheel small, they are not built for AVX-512."""

from segfast._calls.batch.driver cimport add_operation
from segfast._calls.operations cimport list_long_operations

from segfast._calls.batch.driver import OPERATIONS  # no-cython-lint

list_long_operations(add_operation)
