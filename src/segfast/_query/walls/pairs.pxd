# The search for the walls near each of some points, for compiled code that takes them one by one.

cimport cython
from libc.stdint cimport uint8_t

from segfast._core.buffer cimport Buffer
from segfast._core.interrupts cimport Watch
from segfast._grid.offers.candidates cimport BroadPhase
from segfast._grid.scene cimport Scene
from segfast._query.pair_search cimport PairSearch


@cython.final
cdef class Neighbourhoods(PairSearch):
    cdef Scene scene
    cdef object points  # held, since `broad` points into it
    cdef BroadPhase broad
    cdef uint8_t *seen  # for each wall; false between calls
    cdef Buffer found   # of ints

    # Make `found` the walls within the radius of one point, once each and in no order.
    cdef int list_near(self, Py_ssize_t point, Watch *watch) except -1 nogil
