cimport cython
from libc.stdint cimport uint8_t

from segfast._core.buffer cimport Buffer
from segfast._core.interrupts cimport Watch
from segfast._grid.scene cimport Memory, Scene

cdef struct Partition:  # see offers/partition.pxi; without forks, there is none
    Buffer forks
    Buffer listed  # the walls of the leaves

cdef struct Search:  # one question for each of some segments, or of some discs
    const double *asked  # the segments, or the centres
    int stride           # doubles from each of them to the next
    double radius        # or NO_RADIUS, for segments
    bint joints          # whether a wall that only shares an end with the segment must be offered
    Partition partition


@cython.final
cdef class Neighbourhoods:
    cdef Scene scene
    cdef Memory points
    cdef Search search
    cdef uint8_t *seen  # for each wall; false between calls
    cdef Buffer found   # of ints

    cdef int list_near(self, Py_ssize_t point, Watch *watch) except -1 nogil
