# A moving body, and all that the mover may ask about its shape and the walls.
#
# A body is every point within `radius` of its core. That is its centre, or a capsule's segment. The
# mover (mover.pyx and recovery.pyx) never reads a wall: it knows each by a number, and calls the
# body's Collider. circle.pyx has that of a circle among 2D walls, and capsule.pyx that of a ball or
# a capsule, whose walls are triangles.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._core.machine cimport NAN, most
from segfast._exact.questions cimport FAILED, LESS, MORE, Order
from segfast._exact.shapes cimport Point
from segfast._exact.vectors cimport cross, dot, from_to, largest, moved_by

cdef extern from *:
    # The skin is how far from a wall a body stops. This is its share of the coordinates: thousands
    # of times the rounding of a position, so that the next leg passes its proof at once.
    const double SKIN "9.094947017729282e-13"  # 2**-40
    # An angle that rounding cannot undo: over one skin, it leads 16 ulps or more to the side.
    const double VEER "0.00390625"  # 2**-8

cdef enum:
    NO_CONTACT = -1  # in place of a wall's number
    RUNG_BITS = 36   # see recovery.pyx: rungs are at most 2**(RUNG_BITS - 52) of their size apart
    # A body stops one skin from a wall, and the next leg lifts it by another. A wall within this
    # many still counts as touched.
    TOUCHING = 8
    LONGEST_WEDGE = 128  # radii; walls that diverge more slowly than this count as parallel

cdef enum Cast:  # what lies on a body's way
    CLEAR
    BLOCKED
    OVERLAPPING  # it starts over a wall

cdef struct ContactPoint:
    int wall
    Point point      # on the wall
    Point normal     # a unit vector, from there towards the body
    bint on_side     # of the wall, rather than at an end or on a rim
    double t         # from `cast`: the share of the way at which the body touches it
    double distance  # from `nearest`: that of the wall from the core

cdef struct Body

# Each takes the body as it stands, unless it is given a `center`. The first five are exact.
cdef struct Collider:
    # The first wall that blocks the way to a target. Only with `checks_start` is it OVERLAPPING.
    int (*cast)(const Body *b, Point target, ContactPoint *contact) except -1 nogil
    # Whether a wall is on the way of the core alone, and if `t` is not NULL, at which share of it.
    int (*cast_core)(const Body *b, Point target, double *t) except -1 nogil
    # The proof of clearance: whether the body overlaps no wall anywhere on the way. It may touch.
    int (*is_clear)(const Body *b, Point target) except -1 nogil
    # The wall nearest to the core within a limit, or NO_CONTACT. If `contact` is NULL, any wall
    # that is strictly within the limit will do.
    int (*nearest)(const Body *b, Point center, double limit, ContactPoint *contact) except -2 nogil
    # A wall's distance from the core, against a given one.
    Order (*compare_distance)(const Body *b, Point center, int wall,
                              double distance) except FAILED nogil

    # The rest are for places where walls meet or face each other, which differ between the plane
    # and space. In each, the body touches one wall, and `before` has its contact with another.
    # Propose what the walls leave of a motion, which is zero in a wedge, and the next leg's target.
    # `time` is the share of the motion that is left. `before` is NULL at the first wall.
    int (*turn)(Body *b, const Body *before, Point motion, double time, Point *target,
                Point *going) except -1 nogil
    # Whether one more wall, given by its normal, would leave no way on along `going`.
    bint (*turns_back)(const Body *b, Point motion, Point going, Point normal) noexcept nogil
    # Propose a target out of two walls that it overlaps by these depths. False if there is none.
    int (*leave_wedge)(const Body *b, const Body *before, double depth, double other_depth,
                       double farthest, Point *target) except -1 nogil
    # A vector along which its contact, and any wall as near, recedes by one for each unit.
    int (*back_away)(const Body *b, Point *heading) except -1 nogil
    # Move a core that is exactly on a wall off it. A point is always moved by only a hair.
    int (*step_off)(Body *b, int wall, Point motion) except -1 nogil
    # Take a short step along a heading, or along the nearest one on which the core meets no wall.
    int (*step_round)(Body *b, Point heading, double step) except -1 nogil
    bint has_pits  # more than two walls can slope down to one point, as they cannot in the plane

cdef struct Body:
    const Collider *collider
    const void *scene     # these three are for the collider
    uint32_t mask
    Watch *watch
    double radius         # zero for a point; `push_out` may lower it for the rest of the move
    bint checks_start     # until its first cast
    bint overlaps         # what its last cast found
    Point position
    double skin           # for the largest coordinate that it has reached
    ContactPoint contact  # with the last wall that it touched
    bint is_flush         # it stopped at exactly its radius from that wall
    int attempts          # at a wedge in this search for room, or at a tight gap in this slide


cdef inline void place_body(Body *b, Point center) noexcept nogil:
    """Put it there with no memory of where it has been."""
    cdef Point nowhere = Point(NAN, NAN, NAN)
    b.position, b.contact = center, ContactPoint(NO_CONTACT, nowhere, nowhere, False, NAN, NAN)
    b.attempts = 0
    b.skin = most(SKIN * most(largest(center), b.radius), 2.0 ** -1070)


cdef inline double skin_at(const Body *b, Point p) noexcept nogil:
    return most(b.skin, SKIN * largest(p))


cdef inline double height_of(const Body *b, Point center) noexcept nogil:
    """How far clear of the last contact's tangent the body would be there."""
    return dot(from_to(b.contact.point, center), b.contact.normal) - b.radius


cdef inline bint can_be_flush(const Body *b, Point *center) noexcept nogil:
    """Along an axis, round numbers let a body rest at exactly its radius: at `center`."""
    cdef Point n = b.contact.normal
    center[0] = moved_by(b.contact.point, b.radius, n)
    return (b.radius > 0 and (n.x == 0) + (n.y == 0) + (n.z == 0) >= 2
            and height_of(b, center[0]) == 0)


cdef inline bint face_each_other(Point normal, Point other) noexcept nogil:
    return dot(normal, other) < 0 and largest(cross(normal, other)) < VEER


cdef inline int is_near(const Body *b, int wall, double spare) except -1 nogil:
    """Whether the gap between the body and a wall is at most `spare`."""
    return b.collider.compare_distance(b, b.position, wall, b.radius + spare) != MORE


cdef inline int wall_under(const Body *b, Point center, ContactPoint *contact) except -2 nogil:
    """The nearest wall if the body would overlap it there, or a point be on it; else NO_CONTACT."""
    cdef int wall = b.collider.nearest(b, center, b.radius, contact)
    if (wall == NO_CONTACT or b.radius == 0
            or b.collider.compare_distance(b, center, wall, b.radius) == LESS):
        return wall
    return NO_CONTACT
