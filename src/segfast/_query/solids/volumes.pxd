cimport cython
from libc.stdint cimport int8_t, uint32_t

from segfast._calls.batch.job cimport Subject
from segfast._core.buffer cimport Buffer
from segfast._exact.shapes cimport Point
from segfast._tree.scene cimport Solids

cdef struct Volume:  # what the triangles that one mask sees enclose
    Solids scene
    uint32_t mask
    const int8_t *weights  # of each triangle: 1, -1 to turn it over, or 0; twice that on the ground
    const Point *rim       # the start and the end of each open edge, as its triangle runs
    Py_ssize_t edges
    Py_ssize_t ground_edges  # which come first
    bint is_even_odd       # only the parity of the crossings counts


@cython.final
cdef class Volumes(Subject):
    cdef readonly tuple windings
    cdef list held  # all that the structs point into
    cdef Buffer volumes
