cimport cython
from libc.stdint cimport uint32_t

from segfast._batch.job cimport Subject
from segfast._grid.build cimport Structure
from segfast._grid.cells cimport Grid
from segfast._kernels.machine cimport Flag
from segfast._kernels.shapes cimport Wall

cdef enum:
    JUDGING = 64  # the work of one careful look at a wall

cdef struct Walls:  # all that a query reads
    const Grid *grids       # only to pass to the functions in offers/
    const Wall *walls
    int count
    const uint32_t *layers
    int layer_index         # masks a wall's number: 0 if all have one layer, to spare the cache


@cython.final
cdef class Memory:
    cdef Py_buffer view


@cython.final
cdef class Scene(Subject):
    cdef readonly Structure structure
    cdef Memory layers
    cdef uint32_t one_layer
    cdef Walls walls


cdef inline Flag sees(const Walls *scene, uint32_t mask, int wall) noexcept nogil:
    return scene.layers[wall & scene.layer_index] & mask != 0
