# The search for the nearest wall, for compiled code.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point
from segfast._grid.scene cimport Walls

# The exactly nearest wall that is no further than the limit, or NO_WALL.
cdef int nearest_wall(
    const Walls *scene, Point p, double limit, uint32_t mask, Watch *watch
) except -2 nogil
