# The cast of a ball or a capsule among triangles, for compiled code.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.bodies cimport BodyCast, Pairing, Touch
from segfast._exact.shapes cimport Point
from segfast._input.points cimport read_mask, read_number, read_point
from segfast._query.solids.scene cimport Solids

cdef enum:
    OVERLAPS = -2

cdef struct BodyQuestion:
    Point center
    Point motion  # or for sight, the point that it leads to
    double radius
    Point axis
    double mask

cdef struct Obstacle:
    Pairing pairing
    Touch touch  # its t, and whichever other numbers were wanted

# The first triangle that blocks a body, or NO_ITEM. With `checks_start`, OVERLAPS if the body
# starts over one. `wanted` has a bit for each number of the Touch.
cdef int first_obstacle(
    const Solids *scene, const BodyCast *cast, uint32_t mask, bint checks_start, unsigned wanted,
    Watch *watch, Obstacle *found,
) except -3 nogil
# Whether no triangle is strictly nearer than the radius to the core, anywhere on the way.
cdef int has_passage(
    const Solids *scene, const BodyCast *cast, uint32_t mask, Watch *watch
) except -1 nogil


cdef inline int read_axis(axis, Point *p) except -1:
    p[0] = Point(0.0, 0.0, 0.0)
    return 0 if axis is None else read_point(axis, "axis", 3, p)


cdef inline int read_step(center, motion, radius, axis, mask, BodyQuestion *q) except -1:
    read_point(center, "center", 3, &q.center)
    read_point(motion, "motion", 3, &q.motion)
    q.radius, q.mask = read_number(radius, "radius"), read_mask(mask)
    return read_axis(axis, &q.axis)
