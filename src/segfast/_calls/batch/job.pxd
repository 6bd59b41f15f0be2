# A Job is the arrays of one batch call. The driver fills it in, and then threads run its rows.

cimport cython

from segfast._calls.batch.block cimport Block, Description, Runner, Stream, Tally
from segfast._exact.columns cimport MAX_FOUND, MAX_GIVEN
from segfast._input.lists cimport MAX_AXES
from segfast._input.operands cimport Operand, Prefetch

cdef enum:
    MAX_COLUMNS = MAX_GIVEN + MAX_FOUND


cdef class Subject:
    cdef const void *data  # what a search is given as its Runner's `subject`


@cython.final
@cython.no_gc
cdef class Job:
    cdef Description op
    cdef Subject subject
    cdef int dim
    cdef int given                 # the number of operands that are inputs; the outputs follow
    cdef int count                 # of all operands
    cdef Operand *operands         # after `arrange`, each has a stride for each of the job's axes
    cdef int axes
    cdef Py_ssize_t[MAX_AXES] lengths
    cdef Py_ssize_t rows
    cdef unsigned constant         # a bit for each operand whose rows are all one row
    cdef unsigned packed           # and for each that a block can use in place
    cdef Py_ssize_t gap            # a Block's, when its inputs are used in place
    cdef Tally tally               # of the last run

    cdef void arrange(self) noexcept
    cdef void share_stride(self) noexcept
    cdef void merge_axes(self) noexcept
    cdef char *address(self, int k, Py_ssize_t row) noexcept nogil
    cdef Py_ssize_t run_from(self, Py_ssize_t row) noexcept nogil
    cdef void read(
        self, int k, double *buffer, Py_ssize_t row, Py_ssize_t n, Prefetch ahead
    ) noexcept nogil
    cdef void write(self, int k, const char *buffer, Py_ssize_t row, Py_ssize_t n) noexcept nogil
    cdef Py_ssize_t run_blocks(
        self, Runner *runner, char *buffers, Py_ssize_t start, Py_ssize_t stop
    ) except -1 nogil
    cdef Py_ssize_t run(self, Py_ssize_t start, Py_ssize_t stop, const char *halted) except -1
