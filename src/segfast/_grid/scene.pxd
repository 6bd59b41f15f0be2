cimport cython
from libc.stdint cimport uint32_t

from segfast._calls.batch.job cimport Subject
from segfast._core.layers cimport Layers
from segfast._exact.shapes cimport Wall
from segfast._grid.build cimport Structure
from segfast._grid.cells cimport Grid

cdef enum:
    JUDGING = 64  # the work of one careful look at a wall

cdef struct Walls:  # all that a query reads
    const Grid *grids       # only to pass to the functions in offers/
    const Wall *walls
    int count
    Layers layers


@cython.final
cdef class Memory:
    cdef Py_buffer view


@cython.final
cdef class Scene(Subject):
    cdef readonly Structure structure
    cdef Memory layers
    cdef uint32_t one_layer
    cdef Walls walls
