# Turning an operation's description into an object that Python can run.

cimport cython

from segfast._calls.batch.block cimport Description
from segfast._calls.batch.job cimport Job, Subject


@cython.final
cdef class Operation:
    cdef Description op
    cdef str name
    cdef tuple names  # of its arguments

    cdef Job prepare(self, tuple arguments, Subject subject)
    cdef str explain(self, Job job, tuple shape, Py_ssize_t row)


# `name` is what a warning calls it.
cdef Operation operation(str name, Description op)
# Put one in OPERATIONS. The first word of its key is its name.
cdef int add_operation(const char *key, Description op) except -1
