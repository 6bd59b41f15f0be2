# The base of every search for pairs, among walls or in a mesh. `collecting.py` runs one.
#
# A search has a number of *rows*: the walls, points or edges whose partners it looks for. It says
# only how to advance over them. Threads, the limit, Ctrl-C and the order are the driver's business.

from libc.stdint cimport int64_t

from segfast._core.buffer cimport Buffer, push
from segfast._core.interrupts cimport Watch

cdef struct Slice:  # one thread's work on some rows, until it goes back to Python
    Py_ssize_t row  # the next one
    Py_ssize_t stop
    Buffer pairs    # an int64 key for each that was found, in no order
    Buffer offered  # scratch, for the search's own use
    Watch watch


cdef class PairSearch:
    cdef readonly Py_ssize_t rows

    # Add the pairs of the next row, or of a few, and move `row` past them.
    cdef int advance(self, Slice *s) except -1 nogil


cdef inline int64_t key_of_pair(int64_t first, int64_t second) noexcept nogil:
    """Keys sort as their pairs do."""
    return first << 32 | second


cdef inline int add_pair(Slice *s, int64_t first, int64_t second) except -1 nogil:
    (<int64_t *>push(&s.pairs, sizeof(int64_t)))[0] = key_of_pair(first, second)
    return 0
