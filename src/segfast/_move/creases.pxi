# Where a ball or a capsule goes on from the triangles that it has met: part of its Collider.
#
# It may be held by one plane, by the crease of two, or in the corner of three or more. Each case is
# the same question of planes.pxd, so none is told from the others.

from libc.math cimport copysign, fabs, fmod, trunc

from segfast._core.machine cimport least
from segfast._exact.shapes cimport Point, Triangle, is_origin, same
from segfast._exact.vectors cimport cross, dot, from_to, largest, moved_by, power_below, scaled
from segfast._move.body cimport (
    NO_CONTACT, TOUCHING, VEER, Body, ContactPoint, face_each_other, is_near, skin_at,
)
from segfast._move.planes cimport NOISE, PLANES, Planes, add_plane, drop_plane, nearest_above
from segfast._move.space cimport lift, space_of, triangle_at

cdef enum:
    LIFTS = 3  # tries at keeping clear of the planes, each by a sixteenth of the last


cdef Point left_by(const Body *b, const Planes *p, Point motion) noexcept nogil:
    """What the planes leave of a motion: its projection onto their cone.

    Between opposite ones it may use a little of the skin, since rounding narrows a turned shaft.
    """
    cdef double slack = 0.0
    cdef int k
    cdef double[PLANES] level = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    cdef Point going
    for k in range(p.count):
        if dot(p.normals[k], p.normals[p.count - 1]) < 0:
            slack = least(b.skin / 16, 2.0 ** -20 * largest(motion))
    return going if nearest_above(p, level, slack, motion, &going) else Point(0.0, 0.0, 0.0)


cdef inline int steepest_of(Point n) noexcept nogil:
    return 0 if fabs(n.x) == largest(n) else 1 if fabs(n.y) == largest(n) else 2


cdef inline double common_factor(double x, double y) noexcept nogil:
    """Euclid's algorithm. A remainder is exact, and so the same on every platform."""
    while y > 0:
        x, y = y, fmod(x, y)
    return x


cdef Point step_in_plane(const Body *b, Point step, bint only_level) noexcept nogil:
    """Shorten a step along the last contact's face, to make it exactly parallel in round numbers.

    It is a sum of vectors of the plane, each times a number of few bits. An axis that lies in the
    plane needs no such care, and with `only_level` the step is along those alone.
    """
    cdef Triangle t = triangle_at(b, b.contact.wall)
    cdef Point n = cross(from_to(t.a, t.b), from_to(t.a, t.c))
    cdef double unit = common_factor(common_factor(fabs(n.x), fabs(n.y)), fabs(n.z)), length
    cdef double grain = power_below(16 * skin_at(b, step))
    cdef int k, steepest = steepest_of(n)
    if not (unit * 65536 > largest(n) and largest(cross(n, b.contact.normal)) < NOISE * largest(n)):
        return step
    n = Point(n.x / unit, n.y / unit, n.z / unit)
    n = scaled(1 / power_below(largest(n)), n)
    (&step.x)[steepest] = 0.0
    for k in range(3):
        if k != steepest and (&n.x)[k]:
            length = 0.0 if only_level else trunc((&step.x)[k] / (&n.x)[steepest] / grain) * grain
            (&step.x)[k] = length * (&n.x)[steepest]
            (&step.x)[steepest] -= length * (&n.x)[k]
    return step


cdef int line_up(Body *b, Planes *held, int old) except -1 nogil:
    """Put a body in the middle of a doorway along an axis, and make its planes parallel.

    If it only just fits, then a skin from each rim it would be wedged between their tangents.
    """
    cdef Point n = b.contact.normal, across = Point(0.0, 0.0, 0.0), middle = b.position
    cdef int k, axis = steepest_of(n)
    cdef double one = (&b.contact.point.x)[axis], other = (&held.points[old].x)[axis]
    (&across.x)[axis], (&middle.x)[axis] = 1.0, 0.5 * one + 0.5 * other
    if (is_origin(3, cross(n, held.normals[old])) or largest(cross(n, across)) >= VEER
            or fabs(one - other) < 2 * b.radius or not b.collider.is_clear(b, middle)):
        return False
    b.position = middle
    for k in range(held.count):
        if largest(cross(held.normals[k], across)) < 2 * VEER:
            held.normals[k] = scaled(copysign(1.0, (&held.normals[k].x)[axis]), across)
    return True


cdef int turn_along(
    Body *b, const Body *_before, Point motion, double time, Point *target, Point *going
) except -1 nogil:
    cdef Planes *held = &space_of(b).held
    cdef Point step
    cdef int k
    for k in range(held.count - 1, -1, -1):
        if (same(3, held.normals[k], b.contact.normal)
                or not is_near(b, held.walls[k], <int>TOUCHING * b.skin)):
            drop_plane(held, k)
    add_plane(held, &b.contact, b.is_flush)
    for k in range(held.count - 1):
        if face_each_other(held.normals[k], b.contact.normal) and line_up(b, held, k):
            break
    going[0] = left_by(b, held, motion)
    if held.count > 1 and largest(going[0]) <= skin_at(b, motion):  # a crease that is all but level
        going[0] = Point(0.0, 0.0, 0.0)
    target[0] = moved_by(b.position, time, going[0])
    cdef double skin = skin_at(b, target[0])
    for k in range(LIFTS):
        if lift(b, held, skin / (1 << 4 * k), 4 * skin / VEER, target):
            return 0
    step = step_in_plane(b, scaled(time, going[0]), b.attempts % 4 == 3)  # with no room to spare
    target[0] = target[0] if is_origin(3, step) else moved_by(b.position, 1.0, step)
    b.attempts += 1
    return 0


cdef bint turns_back(const Body *b, Point motion, Point going, Point normal) noexcept nogil:
    cdef Planes planes = space_of(b).held
    cdef ContactPoint contact = b.contact
    contact.wall, contact.normal = NO_CONTACT, normal
    add_plane(&planes, &contact, False)
    going = scaled(1 / largest(going), going)
    return dot(left_by(b, &planes, motion), going) <= 0.5 * dot(motion, going)
