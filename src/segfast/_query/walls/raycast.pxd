# The search for the first wall on a ray, for compiled code.

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point
from segfast._grid.scene cimport Walls

cdef struct RayQuestion:
    Point origin
    Point direction
    double max_t
    double mask
    double min_t

# The first wall on a valid ray, or NO_WALL.
cdef int first_wall(
    const Walls *scene, const RayQuestion *q, bint has_min_t, bint is_through, Watch *watch
) except -2 nogil
