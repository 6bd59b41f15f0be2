# Screening a triangle against a moving ball or capsule, in doubles. bodies.pxd explains the words.
#
# The screen guesses the nearest pairing, and takes the direction from its flat to the body. Any
# direction at all gives a plane that has the whole triangle behind it, and the body cannot touch
# before it reaches that plane. So a bad guess only gives a weak bound. The next guess is made where
# the body would touch that flat. This is conservative advancement, with the flats for a shortcut.
#
# Nothing here is fused, so that the guess, which breaks ties, is the same on every CPU.

from libc.math cimport fabs, sqrt

from segfast._core.machine cimport INFINITY, NAN, least, most
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.arithmetic.errorfree cimport Pair, two_sum
from segfast._exact.bodies cimport SHAFT, BodyCast, Pairing, corner_of, rank_of
from segfast._exact.screens.triangles cimport box_of, size_of
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport Cuboid, Point, Triangle, is_origin
from segfast._exact.vectors cimport cross, dot, from_to, largest, moved_by, scaled, within_unit

cdef enum:
    GUESSES = 6  # the most that are made for one triangle

cdef struct Way:  # a cast, as the screens read it
    Point center
    Point step    # which may have been rounded once
    Point axis
    double radius
    bint is_ball
    Cuboid room   # a triangle that does not reach strictly into this box cannot matter

cdef struct Guess:
    Pairing pairing
    Point offset  # from a point of the triangle to a point of the core

cdef struct Impact:
    Span t  # a low of 0 means that it may start in touch; a finite high, that it is surely blocked
    Pairing pairing


cdef inline double sum_below(double x, double y) noexcept nogil:
    """At most x + y, and equal to it if that is a double."""
    cdef Pair total = two_sum(x, y)
    return total.hi if total.lo >= 0 else total.hi - fabs(total.hi) * (2 * U)


cdef inline double floor_of(
    double start, double onward, double axis, double radius, bint through, bint may_end_flush
) noexcept nogil:
    """On one axis, a level that the body never passes, and reaches only if it is not falling.

    With `may_end_flush` it may also reach it at the end of its way.
    """
    cdef bint falls = onward < start if through else onward < 0
    cdef double lowest = start if not falls else onward if through else sum_below(start, onward)
    lowest = sum_below(sum_below(lowest, -fabs(axis)), -radius)
    return lowest - (fabs(lowest) * (2 * U) + 1e-300) if falls and not may_end_flush else lowest


cdef inline Way way_of(const BodyCast *q, bint may_end_flush) noexcept nogil:
    cdef Way way
    cdef int k
    way.center, way.axis, way.radius = q.center, q.axis, q.radius
    way.step = from_to(q.center, q.motion) if q.through else q.motion
    way.is_ball = is_origin(3, q.axis)
    for k in range(3):
        (&way.room.lo.x)[k] = floor_of((&q.center.x)[k], (&q.motion.x)[k], (&q.axis.x)[k],
                                       q.radius, q.through, may_end_flush)
        (&way.room.hi.x)[k] = -floor_of(-(&q.center.x)[k], -(&q.motion.x)[k], (&q.axis.x)[k],
                                        q.radius, q.through, may_end_flush)
    return way


cdef inline bint is_outside(const Cuboid *room, const Triangle *t) noexcept nogil:
    """This is exact, so it dismisses the floor under a body that rests flush."""
    cdef Cuboid box = box_of(t[0])
    return ((box.hi.x <= room.lo.x) | (box.hi.y <= room.lo.y) | (box.hi.z <= room.lo.z)
            | (box.lo.x >= room.hi.x) | (box.lo.y >= room.hi.y) | (box.lo.z >= room.hi.z))


cdef inline Guess guess_at_side(
    const Way *way, Point center, const Triangle *t, int corner
) noexcept nogil:
    """A side and the core, as in Ericson, "Real-Time Collision Detection", 5.1.9."""
    cdef Point a = corner_of(t, corner), e = from_to(a, corner_of(t, corner + 1))
    cdef Point w = from_to(a, center), h = way.axis, normal
    cdef double on_side = 0.0, on_core = 1.0
    if not way.is_ball:
        normal = cross(e, h)
        on_side = within_unit(dot(cross(w, h), normal) / dot(normal, normal))
        on_core = least(most(-dot(moved_by(w, -on_side, e), h) / dot(h, h), -1.0), 1.0)
        w = moved_by(w, on_core, h)
    if fabs(on_core) == 1:
        on_side = within_unit(dot(w, e) / dot(e, e))
    return Guess(Pairing((corner + (on_side == 1)) % 3, 0 < on_side < 1, <int>on_core),
                 moved_by(w, -on_side, e))


cdef inline Guess guess_nearest(const Way *way, Point center, const Triangle *t) noexcept nogil:
    cdef Point e = from_to(t.a, t.b), f = from_to(t.a, t.c), w = from_to(t.a, center)
    cdef Point normal = cross(e, f)
    cdef double inverse = 1 / dot(normal, normal), height = dot(w, normal), u, v
    cdef double tilt = dot(way.axis, normal)
    cdef int end = -1 if (height > 0 and tilt > 0) or (height < 0 and tilt < 0) else 1, corner
    cdef Guess best, other
    w = moved_by(w, end, way.axis)
    u, v = dot(cross(w, f), normal) * inverse, dot(cross(e, w), normal) * inverse
    if u >= 0 and v >= 0 and u + v <= 1 and fabs(height) >= fabs(tilt):
        return Guess(Pairing(0, 2, end), moved_by(moved_by(w, -u, e), -v, f))
    best = guess_at_side(way, center, t, 0)
    for corner in range(1, 3):
        other = guess_at_side(way, center, t, corner)
        if dot(other.offset, other.offset) < dot(best.offset, best.offset):
            best = other
    return best


cdef inline Point direction_from_flat(
    const Way *way, const Triangle *t, Pairing p, double when, double *next_time
) noexcept nogil:
    """Also gives the t at which the body comes within its radius of the flat, or nearest to it."""
    cdef Point a = corner_of(t, p.corner), x = from_to(a, corner_of(t, p.corner + 1)), normal
    cdef Point w = moved_by(from_to(a, way.center), p.end, way.axis), d = way.step
    cdef double A, middle, size = 1.0
    if rank_of(p) == 2:
        normal = cross(x, way.axis if p.end == SHAFT else from_to(a, corner_of(t, p.corner + 2)))
        normal = scaled(-1.0 if dot(moved_by(w, when, d), normal) < 0 else 1.0, normal)
        next_time[0] = (way.radius * sqrt(dot(normal, normal)) - dot(w, normal)) / dot(d, normal)
        return normal
    if rank_of(p):
        x = x if p.sides else way.axis
        w, d, size = cross(w, x), cross(d, x), dot(x, x)
    A = dot(d, d)
    middle = -dot(w, d) / A
    normal = moved_by(w, middle, d)
    next_time[0] = middle - sqrt(most(way.radius * way.radius * size - dot(normal, normal), 0) / A)
    normal = moved_by(w, within_unit(next_time[0]), d)
    return cross(x, normal) if rank_of(p) else normal


cdef inline double error_of(const Way *way, const Triangle *t) noexcept nogil:
    """Twice the most that rounding changes an offset or a height above a plane, at t = 0."""
    return 32 * U * (size_of(from_to(t.a, way.center)) + size_of(from_to(t.a, t.b))
                     + size_of(from_to(t.a, t.c)) + size_of(way.axis) + way.radius) + 1e-300


cdef inline double height_above(const Way *way, const Triangle *t, Point n) noexcept nogil:
    """How far the core starts beyond the triangle along n, times the length of n."""
    return least(least(dot(from_to(t.a, way.center), n), dot(from_to(t.b, way.center), n)),
                 dot(from_to(t.c, way.center), n)) - fabs(dot(way.axis, n))


cdef inline void cut_by_plane(
    const Way *way, const Triangle *t, Point n, double error, Span *times
) noexcept nogil:
    """Narrow the times at which the body may touch to those when it is not beyond a plane.

    The largest part of n is made 1, so that its square is safe. NaN narrows nothing.
    """
    n = scaled(1 / largest(n), n)
    cdef double gap = height_above(way, t, n) - way.radius * sqrt(dot(n, n)) - error
    cdef double rate = dot(way.step, n) - (8 * U * size_of(way.step) + 1e-300)
    if gap > 0 and rate == rate:
        times.low = most(gap / -rate * (1 - 4 * U) if rate < 0 else INFINITY, times.low)
    elif rate > 0:
        times.high = least(-gap / rate * (1 + 4 * U) + 1e-300, times.high)


cdef inline double surely_blocked_by(
    const Way *way, Point offset, double when, double error
) noexcept nogil:
    """A t at which two points that are this offset apart are surely within the radius."""
    error += 32 * U * size_of(way.step) + 1e-150
    cdef double length = sqrt(dot(offset, offset)), speed = -dot(offset, way.step) / length
    cdef double later = when + 2 * most(length - way.radius + 2 * error, 0.0) / speed
    offset = moved_by(offset, later - when, way.step)
    return later if 0 < later < 1 and sqrt(dot(offset, offset)) + error < way.radius else INFINITY


cdef inline bint may_touch(
    const Way *way, const Triangle *t, double reach, Impact *impact
) noexcept nogil:
    """False if the body surely keeps farther than its radius from the triangle until `reach`."""
    cdef Point normal = cross(from_to(t.a, t.b), from_to(t.a, t.c))
    cdef double error = error_of(way, t), when, next_time = NAN
    cdef Span times = Span(0.0, 1.0)
    cdef Pairing last = Pairing(0, 2, 1)  # the first plane is the face's
    cdef Guess guess
    cdef int count
    normal = scaled(-1.0 if dot(from_to(t.a, way.center), normal) < 0 else 1.0, normal)
    for count in range(GUESSES):
        cut_by_plane(way, t, normal, error, &times)
        if times.low > least(reach, times.high):
            return False
        when = least(most(next_time, times.low), times.high)
        guess = guess_nearest(way, moved_by(way.center, when, way.step), t)
        if (guess.pairing.sides == last.sides and (count == 0 or (
                guess.pairing.corner == last.corner and guess.pairing.end == last.end))):
            break
        last = guess.pairing
        normal = direction_from_flat(way, t, last, when, &next_time)
    impact[0] = Impact(Span(times.low, INFINITY), guess.pairing)
    if times.low > 0:
        impact.t.high = surely_blocked_by(way, guess.offset, when,
                                          error + 4 * U * size_of(way.center))
    return True


cdef inline double distance_below(const Way *way, const Triangle *t, Pairing *p) noexcept nogil:
    """At most the triangle's distance from the core at t = 0, or NaN; and a guess."""
    cdef double unused
    p[0] = guess_nearest(way, way.center, t).pairing
    cdef Point n = direction_from_flat(way, t, p[0], 0.0, &unused)
    n = scaled(1 / largest(n), n)
    return (height_above(way, t, n) - error_of(way, t)) / sqrt(dot(n, n)) * (1 - 8 * U)
