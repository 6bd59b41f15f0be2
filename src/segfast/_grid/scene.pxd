# What the 2D queries search: the grids, their walls, and the walls' layers.

cimport cython
from libc.stdint cimport uint32_t

from segfast._calls.batch.job cimport Subject
from segfast._core.layers cimport Layers
from segfast._exact.shapes cimport Wall
from segfast._grid.build cimport Structure
from segfast._grid.cells cimport Grid

cdef enum:
    JUDGING = 64  # the work of judging one wall, in the rough nanoseconds that `tick` counts

cdef struct Walls:  # all that a query reads
    const Grid *grids       # only to pass to the functions in offers/
    const Wall *walls
    int count
    Layers layers


@cython.final
cdef class Scene(Subject):
    cdef Structure structure
    cdef object layers  # the array that `walls` points into
    cdef uint32_t one_layer
    cdef Walls walls
