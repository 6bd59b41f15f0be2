# The vector loops of every operation, for the SIMD level of the module that includes this.

from segfast._batch.block cimport Description
from segfast._batch.driver cimport operation
from segfast._batch.operations cimport list_operations

include "../_kernels/probe.pxi"

OPERATIONS = {}


cdef int add(const char *key, Description op) except -1:
    OPERATIONS[key.decode()] = operation(key.decode().split()[0], op)
    return 0


list_operations(add)
