# Directions from a light, and their exact order. They stay symbolic, so that nothing is rounded.

cdef enum:  # what a Heading has in place of a wall's number
    TO_POINT = -1
    ALONG_VECTOR = -2

cdef struct Heading:  # a Bearing in 24 bytes
    double x    # the point or the vector, unless it aims at a crossing
    double y
    int rising  # the wall that passes in front of the other there, or TO_POINT or ALONG_VECTOR
    int sinking

cdef struct Eye:
    Point origin
    Buffer walls  # those met so far, each running counter-clockwise about the origin


cdef inline const Wall *wall_at(const Eye *eye, int number) noexcept nogil:
    return <const Wall *>eye.walls.data + number


cdef inline Heading towards(Point p) noexcept nogil:
    return Heading(p.x, p.y, TO_POINT, NO_WALL)


cdef inline Heading along(Point vector) noexcept nogil:
    return Heading(vector.x, vector.y, ALONG_VECTOR, NO_WALL)


cdef inline Heading to_crossing(int rising, int sinking) noexcept nogil:
    return Heading(0.0, 0.0, rising, sinking)


cdef inline Point tip_of(const Heading *h) noexcept nogil:
    return Point(h.x, h.y, 0.0)


cdef inline Point base_of(const Eye *eye, const Heading *h) noexcept nogil:
    return eye.origin if h.rising == TO_POINT else Point(0.0, 0.0, 0.0)


cdef Bearing bearing_of(const Eye *eye, const Heading *h) noexcept nogil:
    if h.rising >= 0:
        return Bearing(CROSSING, wall_at(eye, h.rising)[0], wall_at(eye, h.sinking)[0])
    cdef Wall arrow = wall_between(base_of(eye, h), tip_of(h))
    return Bearing(STRAIGHT, arrow, arrow)


cdef inline bint aims_at_end(const Heading *h, const Wall *w) noexcept nogil:
    cdef Point tip = tip_of(h)
    return h.rising == TO_POINT and (same(2, tip, start_of(w)) | same(2, tip, end_of(w)))


cdef int turn(const Eye *eye, const Heading *a, const Heading *b) except -2 nogil:
    """Positive if b is counter-clockwise from a, by less than a half turn."""
    if a.rising == TO_POINT and b.rising == TO_POINT:
        return 0 if same(2, tip_of(a), tip_of(b)) else side_of(eye.origin, tip_of(a), tip_of(b))
    cdef Bearing first = bearing_of(eye, a), second = bearing_of(eye, b)
    return bearing_turn(eye.origin, &first, &second)


cdef int depth_order(const Eye *eye, const Heading *h, int wall, int rival) except -2 nogil:
    """Negative if a wall is nearer than its rival along a heading that meets both."""
    cdef const Wall *w = wall_at(eye, wall)
    cdef const Wall *r = wall_at(eye, rival)
    if aims_at_end(h, w):
        return 0 if aims_at_end(h, r) else -side_of(start_of(r), end_of(r), tip_of(h))
    if aims_at_end(h, r):
        return side_of(start_of(w), end_of(w), tip_of(h))
    cdef Heading crossing = to_crossing(wall, rival)
    return turn(eye, h, &crossing)


cdef int quadrant_of(const Eye *eye, const Heading *h) noexcept nogil:
    """Of a heading that aims at no crossing. Each quadrant owns the axis at which it starts."""
    cdef Point base = base_of(eye, h)
    if h.y > base.y or (h.y == base.y and h.x > base.x):
        return h.x <= base.x
    return 2 + (h.x >= base.x)


cdef bint has_less_angle(const Eye *eye, const Heading *a, const Heading *b) except -1 nogil:
    """Whether a comes strictly before b, counter-clockwise from +x."""
    cdef int ahead = quadrant_of(eye, b) - quadrant_of(eye, a)
    return ahead > 0 if ahead else turn(eye, a, b) > 0


cdef bint comes_first(
    const Eye *eye, const Heading *start, const Heading *a, const Heading *b
) except -1 nogil:
    """Whether a comes strictly before b, counter-clockwise from `start`, which is itself first."""
    cdef bint a_wraps = has_less_angle(eye, a, start), b_wraps = has_less_angle(eye, b, start)
    return b_wraps if a_wraps != b_wraps else has_less_angle(eye, a, b)
