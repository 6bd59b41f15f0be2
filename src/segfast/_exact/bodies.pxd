# A ball or a capsule against a triangle: what the screens, the formulas and the queries share.
#
# A body is every point within `radius` of its core, which runs from center - axis to center + axis.
# The two are nearest at a *pairing*: a corner, a side or the face of the triangle, with an end or
# the shaft of the core. That is a feature of their Minkowski difference, which is a prism:
#
#                      an end       the shaft
#         a corner     a point      a line
#         a side       a line       a plane
#         the face     a plane
#
# So a capsule meets a triangle as a ball meets the prism, and the point, line or plane in which a
# pairing lies is called its *flat*.

from segfast._exact.shapes cimport Point, Triangle, is_origin, point_in

cdef enum:
    SHAFT = 0  # in place of an end, which is 1 or -1

cdef struct BodyCast:
    Point center
    Point motion   # or with `through`, the point that it leads to
    double radius
    Point axis     # zero for a ball
    bint through

cdef struct Pairing:
    int corner  # 0, 1 or 2 for a, b or c
    int sides   # that span the feature, from that corner to the next and to the one after
    int end     # the core's end at center + end * axis, or SHAFT

cdef struct Encounter:  # a body and a pairing, from the pairing's corner and end
    Point center
    Point motion
    double radius
    Point axis        # towards that end
    Triangle corners  # turned so that the pairing's corner is first
    Pairing pairing
    bint is_ball
    bint moves        # ask about the moment when it comes within its radius of the flat, not t = 0
    unsigned wanted   # for `touch_numbers`, a bit for each of them

cdef enum Number:  # the places in Touch.numbers
    WHEN = 0     # t; or if it does not move, the distance
    NORMAL = 1
    PLACE = 4   # the point of the triangle
    WEIGHTS = 7  # u and v
    NUMBERS = 9

cdef struct Touch:
    double[NUMBERS] numbers
    unsigned unsure  # a bit for each that is still wanted

cdef struct Verdict:
    # NaN if the pairing is not the nearest at that moment, or there is no such moment. Otherwise
    # the sign of t - 1; or if it does not move, of the distance less the radius.
    double order
    double nearing  # at t = 0, for a body that touches: positive if the distance is falling


cdef inline int rank_of(Pairing p) noexcept nogil:
    """The dimension of its flat."""
    return p.sides + (p.end == SHAFT)


cdef inline Point point_among(const Touch *touch, Number first) noexcept nogil:
    return point_in(touch.numbers + <int>first, 3, 0)


cdef inline Point corner_of(const Triangle *t, int corner) noexcept nogil:
    """The corners are numbered round and round, from 0 to 4."""
    return (&t.a)[corner - 3 * (corner >= 3)]


cdef inline Encounter encounter_of(
    const BodyCast *cast, const Triangle *t, Pairing p
) noexcept nogil:
    cdef Point h = cast.axis
    return Encounter(
        cast.center, cast.motion, cast.radius, Point(-h.x, -h.y, -h.z) if p.end < 0 else h,
        Triangle(corner_of(t, p.corner), corner_of(t, p.corner + 1), corner_of(t, p.corner + 2)),
        p, is_origin(3, h), False, 0)
