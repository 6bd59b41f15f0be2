cimport cython

from segfast._grid.buffers cimport Buffer
from segfast._grid.cells cimport Grid
from segfast._kernels.shapes cimport Wall


@cython.final
cdef class Structure:
    cdef Py_buffer view
    cdef const Wall *walls
    cdef int count
    cdef Buffer grids
