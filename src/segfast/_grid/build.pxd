# The finished grids of some walls, as a Scene reads them.

cimport cython

from segfast._core.buffer cimport Buffer
from segfast._exact.shapes cimport Wall
from segfast._grid.cells cimport Grid


@cython.final
cdef class Structure:
    cdef Py_buffer view
    cdef const Wall *walls
    cdef int count
    cdef Buffer grids
