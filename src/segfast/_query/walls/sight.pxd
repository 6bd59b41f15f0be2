# The proof that a circle's way is clear, for compiled code.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point
from segfast._grid.scene cimport Walls

# Whether no wall is strictly nearer to the segment ab than the radius, which must be positive.
cdef int has_passage(
    const Walls *scene, Point a, Point b, double radius, uint32_t mask, Watch *watch
) except -1 nogil
