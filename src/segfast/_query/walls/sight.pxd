# The proofs that the way of a circle or a point is clear, for compiled code.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point
from segfast._grid.scene cimport Walls

# The layers, within the mask, of the walls that are strictly nearer to the segment ab than the
# radius, which must be positive. The search ends as soon as it has one that is in `enough`.
cdef uint32_t layers_near(
    const Walls *scene, Point a, Point b, double radius, uint32_t mask, uint32_t enough,
    Watch *watch,
) except? 0xFFFFFFFF nogil
# Whether no wall has a point strictly between a and b.
cdef int has_open_line(
    const Walls *scene, Point a, Point b, uint32_t mask, Watch *watch
) except -1 nogil


cdef inline int has_passage(
    const Walls *scene, Point a, Point b, double radius, uint32_t mask, Watch *watch
) except -1 nogil:
    """Whether no wall is that near."""
    return layers_near(scene, a, b, radius, mask, mask, watch) == 0
