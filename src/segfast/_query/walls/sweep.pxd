# The cast of a circle among walls, for compiled code.

from segfast._core.interrupts cimport Watch
from segfast._exact.questions cimport Hit
from segfast._exact.shapes cimport Point
from segfast._grid.scene cimport Walls
from segfast._input.points cimport read_mask, read_number, read_point

cdef enum:
    OVERLAPS = -2

cdef struct SweepQuestion:
    Point center
    Point motion  # or with `through`, the point that it leads to
    double radius
    double mask

# The first wall that blocks a circle, with its hit; or NO_WALL. With `checks_start`, OVERLAPS if
# the circle starts over a wall.
cdef int first_obstacle(
    const Walls *scene, const SweepQuestion *q, bint through, bint checks_start, Watch *watch,
    Hit *hit,
) except -3 nogil


cdef inline int read_sweep(center, motion, radius, mask, SweepQuestion *q) except -1:
    read_point(center, "center", 2, &q.center)
    read_point(motion, "motion", 2, &q.motion)
    q.radius, q.mask = read_number(radius, "radius"), read_mask(mask)
    return 0
