# Directions from a light, and their exact order.
#
# A direction is never computed as an angle or a unit vector. It is kept as the input that defines
# it: a point, a vector, or two walls that cross. So nothing is rounded before the polygon is made.

from libc.stdint cimport uint32_t

from segfast._core.buffer cimport Buffer
from segfast._core.interrupts cimport Watch
from segfast._exact.predicates.walls cimport bearing_turn, side_of
from segfast._exact.shapes cimport (
    CROSSING, STRAIGHT, Bearing, Point, Wall, end_of, same, start_of, wall_between,
)
from segfast._grid.scene cimport Walls

cdef struct Light:  # what all the steps of one call share
    Point origin
    double reach
    const Walls *scene
    uint32_t mask
    # Copies of the walls taken so far, each running counter-clockwise about the origin. Headings
    # and envelopes name a wall by its place here, not by its number in the scene.
    Buffer walls
    Watch watch

cdef enum:  # what a Heading that aims at no crossing has in place of walls
    TO_POINT = -1
    ALONG_VECTOR = -2

cdef struct Heading:  # a direction in 24 bytes; the predicates take it as a Bearing, in 72
    double x   # the point or the vector
    double y
    int front  # of two walls that cross, the nearer one just counter-clockwise of the crossing
    int back   # the other, which is the nearer one just clockwise of it

cdef struct Arc:  # of directions, counter-clockwise; more than nothing, and less than a full turn
    Heading start
    Heading stop


cdef inline const Wall *wall_at(const Light *light, int number) noexcept nogil:
    return <const Wall *>light.walls.data + number


cdef inline Heading towards(Point p) noexcept nogil:
    return Heading(p.x, p.y, TO_POINT, TO_POINT)


cdef inline Heading along(Point vector) noexcept nogil:
    return Heading(vector.x, vector.y, ALONG_VECTOR, ALONG_VECTOR)


cdef inline Heading to_crossing(int front, int back) noexcept nogil:
    return Heading(0.0, 0.0, front, back)


cdef inline Point tip_of(const Heading *h) noexcept nogil:
    """A heading that aims at no crossing is that of the arrow from its base to its tip."""
    return Point(h.x, h.y, 0.0)


cdef inline Point base_of(const Light *light, const Heading *h) noexcept nogil:
    return light.origin if h.front == TO_POINT else Point(0.0, 0.0, 0.0)


cdef inline Bearing bearing_of(const Light *light, const Heading *h) noexcept nogil:
    if h.front >= 0:
        return Bearing(CROSSING, wall_at(light, h.front)[0], wall_at(light, h.back)[0])
    cdef Wall arrow = wall_between(base_of(light, h), tip_of(h))
    return Bearing(STRAIGHT, arrow, arrow)


cdef inline bint aims_at_end(const Heading *h, const Wall *w) noexcept nogil:
    cdef Point tip = tip_of(h)
    return h.front == TO_POINT and (same(2, tip, start_of(w)) | same(2, tip, end_of(w)))


cdef inline int turn(const Light *light, const Heading *a, const Heading *b) except -2 nogil:
    """Positive if b is counter-clockwise from a, by less than a half turn."""
    if a.front == TO_POINT and b.front == TO_POINT:
        return 0 if same(2, tip_of(a), tip_of(b)) else side_of(light.origin, tip_of(a), tip_of(b))
    cdef Bearing first = bearing_of(light, a), second = bearing_of(light, b)
    return bearing_turn(light.origin, &first, &second)


cdef inline int quadrant_of(const Light *light, const Heading *h) noexcept nogil:
    """0 to 3, counter-clockwise from +x, for a heading that aims at no crossing. An axis belongs to
    the quadrant that starts there."""
    cdef Point base = base_of(light, h)
    if h.y > base.y or (h.y == base.y and h.x > base.x):
        return h.x <= base.x
    return 2 + (h.x >= base.x)


cdef inline bint has_less_angle(
    const Light *light, const Heading *a, const Heading *b
) except -1 nogil:
    """Whether a comes strictly before b, counter-clockwise from +x. Neither aims at a crossing."""
    cdef int ahead = quadrant_of(light, b) - quadrant_of(light, a)
    return ahead > 0 if ahead else turn(light, a, b) > 0
