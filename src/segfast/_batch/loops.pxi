# The vector loops of every operation, for the SIMD level of the module that includes this.

from segfast._batch.block cimport Rows, described
from segfast._batch.driver cimport operation
from segfast._batch.operations cimport list_operations
from segfast._kernels.kernel cimport Kernel

include "../_kernels/probe.pxi"

OPERATIONS = {}


cdef int add(const char *key, Kernel k, Rows rows) except -1:
    OPERATIONS[key.decode()] = operation(key.decode().split()[0], described(k, rows))
    return 0


list_operations(add)
