# Screens that stand in for the `rough` arithmetic on the commonest questions, in fewer operations.
#
# Each is called as a formula is: it fills an answer and returns whether it is sure. It is sure only
# of clear cases, and never of a number that is not finite. The formulas settle the rest.

from libc.math cimport copysign, fabs
from libc.stdint cimport uint64_t

from segfast._core.machine cimport (
    INFINITY, NAN, Flag, bits_of, double_of, least, madd, most, select,
)
from segfast._exact.arithmetic.bound cimport FLOOR, U
from segfast._exact.arithmetic.signs cimport Context
from segfast._exact.questions cimport BoxCast, Corner, Interval, TwoSegments
from segfast._exact.shapes cimport Point

cdef struct Crossing:  # two segments in plain doubles, in the letters of contact.pxi
    double t_top
    double bottom
    double offset   # how far t or u is from 1/2, whichever is farther, times 2 |bottom|
    # |bottom| - offset. It is positive if they cross, and negative if they are apart and not on one
    # line. It holds the products of `bottom` and of one top twice each, and each passes through at
    # most six roundings. So it is within 12 U of the sum of their magnitudes, and of FLOOR.
    double margin
    double size     # at least that sum
    double squares  # the same, looser but quicker: the squared lengths of r, s and w
    double span     # the magnitudes of all their coordinates


cdef inline Flag orient(Context cx, int dim, const Corner *q, double *turn) noexcept nogil:
    """The static filter of Shewchuk's orient2d."""
    cdef double left = (q.b.x - q.a.x) * (q.c.y - q.a.y), right = (q.b.y - q.a.y) * (q.c.x - q.a.x)
    turn[0] = copysign(1.0, left - right)
    # Each product holds three roundings, and their difference a fourth. The fifth U covers the
    # second-order terms and the rounding of the bound, and FLOOR covers underflow.
    return fabs(left - right) > (fabs(left) + fabs(right) + FLOOR) * (5 * U)


cdef inline Crossing crossing_of(const TwoSegments *q) noexcept nogil:
    """t is in [0, 1] exactly when |2 t_top - bottom| <= |bottom|."""
    cdef double rx = q.b.x - q.a.x, sx = q.d.x - q.c.x, wx = q.c.x - q.a.x
    cdef double ry = q.b.y - q.a.y, sy = q.d.y - q.c.y, wy = q.c.y - q.a.y
    cdef double bottom = madd(rx, sy, -(ry * sx)), t_top = madd(wx, sy, -(wy * sx))
    cdef double offset = most(fabs(madd(2.0, t_top, -bottom)),
                              fabs(madd(2.0, madd(wx, ry, -(wy * rx)), -bottom)))
    cdef double wide = fabs(rx) + fabs(sx), tall = fabs(ry) + fabs(sy)
    cdef double squares = (madd(rx, rx, madd(sx, sx, madd(wx, wx, FLOOR)))
                           + madd(ry, ry, madd(sy, sy, wy * wy)))
    return Crossing(t_top, bottom, offset, fabs(bottom) - offset,
                    madd(fabs(wx) + wide, tall, madd(fabs(wy), wide, FLOOR)), squares,
                    (fabs(wx) + wide) + (fabs(wy) + tall))


cdef inline Flag segments_intersect(
    Context cx, int dim, const TwoSegments *q, double *truth
) noexcept nogil:
    """Nothing beats the bound if `squares` overflows, or if a coordinate is not finite.

    Otherwise |bottom| and each top are at most half of it. So only the offset can overflow, and it
    is then truly about twice |bottom| or more, which is a miss.
    """
    cdef Crossing c = crossing_of(q)
    truth[0] = select(c.margin > 0, 1.0, 0.0)
    return fabs(c.margin) > c.squares * (16 * U)


cdef inline Flag segments_miss(
    Context cx, int dim, const TwoSegments *q, Point *point
) noexcept nogil:
    """For the point where two segments meet. By the same bound, it is sure only of a miss."""
    cdef Crossing c = crossing_of(q)
    point[0] = Point(NAN, NAN, NAN)
    return c.offset > madd(c.squares, 16 * U, fabs(c.bottom))


cdef inline Flag cut_by_slab(
    double start, double step, double lo, double hi, double *enter, double *leave
) noexcept nogil:
    """Narrow the interval of t to where a ray is between lo and hi on one axis.

    False for a number that is not finite, or an inverse that overflows.
    """
    # A step of zero gives the right infinities, or on a face a NaN, which narrows nothing.
    cdef double inverse = 1 / step
    cdef uint64_t backward = 0 - (bits_of(inverse) >> 63)  # GCC would turn a select into branches
    lo, hi = lo - start, hi - start
    cdef uint64_t swap = (bits_of(lo) ^ bits_of(hi)) & backward
    enter[0] = most(double_of(bits_of(lo) ^ swap) * inverse, enter[0])
    leave[0] = least(double_of(bits_of(hi) ^ swap) * inverse, leave[0])
    return (hi - lo < INFINITY) & ((step == 0) | (fabs(step * inverse) < 2))


cdef inline Flag misses_box(Context cx, int dim, const BoxCast *q, Interval *out) noexcept nogil:
    """For a ray against a box, by the slab method. It is sure only of a miss."""
    out[0] = Interval(NAN, NAN)
    cdef double enter = -q.max_t, leave = q.max_t
    cdef Point step = q.direction
    if cx.through:
        step = Point(step.x - q.origin.x, step.y - q.origin.y, step.z - q.origin.z)
    cdef Flag sound = cut_by_slab(q.origin.x, step.x, q.lo.x, q.hi.x, &enter, &leave)
    sound = sound & cut_by_slab(q.origin.y, step.y, q.lo.y, q.hi.y, &enter, &leave)
    if dim == 3:
        sound = sound & cut_by_slab(q.origin.z, step.z, q.lo.z, q.hi.z, &enter, &leave)
    # Each t is within 7 U: three roundings, and up to 4 U in a subnormal inverse. FLOOR covers
    # underflow, and an exit that is finite after widening is before an entry that overflows.
    return sound & ((leave < 0) | (enter > madd(leave, 1 + 16 * U, FLOOR)))
