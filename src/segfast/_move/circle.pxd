# Freeing a circle that overlaps walls, for compiled code.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point
from segfast._grid.scene cimport Walls

# Push a circle out of the walls, as `slide` does. False if there is no room for it. The heading
# only chooses a side, for a centre that is exactly on a wall.
cdef int move_clear(
    const Walls *scene, Point *center, Point heading, double radius, uint32_t mask, Watch *watch
) except -1 nogil
