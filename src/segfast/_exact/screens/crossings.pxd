# Shortcuts for two segments that the filter's screen has left: a clear crossing, and round numbers.
#
# Like the screens of filters.pxd, each is called as a formula is, and is never sure of a number
# that is not finite. The letters are those of contact.pxi.

from libc.math cimport fabs

from segfast._core.machine cimport NAN, Flag, least, madd, most, select
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.arithmetic.errorfree cimport (
    Pair, product_less, two_difference, two_product, two_sum,
)
from segfast._exact.arithmetic.signs cimport Context, Rounded
from segfast._exact.questions cimport TwoSegments
from segfast._exact.screens.filters cimport Crossing, crossing_of
from segfast._exact.shapes cimport Point, tidy

cdef extern from "paired.h" nogil:
    enum:
        UNCLEAR "SF_UNCLEAR"
        APART "SF_APART"
        CROSSING "SF_CROSSING"

    int paired_crossing "sf_paired_crossing"(const double *question, double *point)

cdef extern from *:
    # 2**54 over the most grains that a row may span, for products of two numbers and of three.
    const double FOR_SQUARES "536870912.0"  # 2**29, for 2**25 grains
    const double FOR_CUBES "68719476736.0"  # 2**36, for 2**18 grains


cdef inline Pair along(double start, Pair step, double t) noexcept nogil:
    """start + step * t."""
    cdef Pair way = two_product(step.hi, t), end = two_sum(start, way.hi)
    return Pair(end.hi, end.lo + madd(step.lo, t, way.lo))


cdef inline Pair less(Pair x, double y) noexcept nogil:
    cdef Pair d = two_difference(x.hi, y)
    return Pair(d.hi, d.lo + x.lo)


cdef inline double small_cross(Pair ex, Pair ey, Pair sx, Pair sy) noexcept nogil:
    """e x s, for vectors so nearly parallel that one double holds all that matters of it."""
    cdef Pair right = two_product(ey.hi, sx.hi)
    cdef double low = madd(ey.lo, sx.hi, madd(ey.hi, sx.lo, right.lo))
    return product_less(ex.hi, sy.hi, right.hi) + madd(ex.lo, sy.hi, madd(ex.hi, sy.lo, -low))


cdef inline Rounded nearest(double hi, double lo, double doubt) noexcept nogil:
    """If both ends of a number's interval round to one finite double, so does the number."""
    cdef double value = hi + (lo - doubt)
    return Rounded(value, value - (hi + (lo + doubt)) == 0)


cdef inline Flag clear_crossing(
    Context cx, int dim, const TwoSegments *q, Point *point
) noexcept nogil:
    """The point where two segments surely cross, from a t in plain doubles and one Newton step.

    For p = a + r t, the true parameter is t - ((p - c) x s) / (r x s). Let S be the crossing's
    size, B its |bottom|, k = S / B >= 1, and N = |p.x s.y| + |p.y s.x|. The margin shows that
    0 <= t <= 1 and 16 U k < 1. To first order:

    - t's top and bottom are together within 4 U S, and dividing rounds twice. So the residual
      (p - c) x s is at most 6 U S, and the step at most 6 U k.
    - On each axis, p's low part is at most U (|p| + 2 |r|), and its error U U (|p| + 5 |r|).
      Weighed by s, those of p - c are U (N + 3 S) and U U (2 N + 8 S).
    - `small_cross` drops U U (N + 3 S) in the products of low parts, and its roundings lose at most
      U U (7 N + 54 S). So the residual is within U U (10 N + 65 S).
    - The true bottom is within a share of 16 U k / 3 of B, and dividing rounds twice. So the step
      is within U U (10 N / B + 77 k + 32 k k).
    - Taking the step, and forming the interval, bring a coordinate's own error up to
      U U (3 |p| + (24 k + 9) |r|).

    In all that is U U (3 |p| + (142 k k + 10 N / B) |r|), which `doubt` exceeds by a third or more.
    Underflow in p is covered by adding 1e-250 to |p|, and elsewhere by the FLOOR in S. Overflow
    leaves the interval infinite or NaN. 4 S must be finite, so 1 / B is not subnormal.

    paired.h has these steps again, and relies on this bound.
    """
    cdef Crossing c = crossing_of(q)
    cdef Flag crosses = c.margin > (4 * c.size) * (4 * U)
    if cx.lazy and not crosses:
        return False
    cdef Pair rx = two_difference(q.b.x, q.a.x), ry = two_difference(q.b.y, q.a.y)
    cdef Pair sx = two_difference(q.d.x, q.c.x), sy = two_difference(q.d.y, q.c.y)
    cdef double inverse = 1 / c.bottom, t = c.t_top * inverse
    cdef Pair px = along(q.a.x, rx, t), py = along(q.a.y, ry, t)
    cdef double step = small_cross(less(px, q.c.x), less(py, q.c.y), sx, sy) * inverse

    cdef double wide = fabs(px.hi) + 1e-250, tall = fabs(py.hi) + 1e-250, k = c.size * inverse
    cdef double lever = madd(wide, fabs(sy.hi), tall * fabs(sx.hi)) * fabs(inverse)
    cdef double doubt = madd(k, k, lever) * (256 * U * U)
    cdef Rounded x = nearest(px.hi, madd(-step, rx.hi, px.lo),
                             madd(fabs(rx.hi), doubt, wide * (4 * U * U)))
    cdef Rounded y = nearest(py.hi, madd(-step, ry.hi, py.lo),
                             madd(fabs(ry.hi), doubt, tall * (4 * U * U)))
    point[0] = Point(x.value, y.value, 0.0)
    return crosses & x.sure & y.sure


cdef inline Flag survives(Point p, double shift) noexcept nogil:
    return ((p.x + shift) - shift == p.x) & ((p.y + shift) - shift == p.y)


cdef inline Flag is_round(const TwoSegments *q, double span, double scale) noexcept nogil:
    """Whether all the coordinates are multiples of one power of two, above span * scale / 2**54.

    That grain is the spacing of the doubles at half the shift. It divides every double from there
    up. A smaller x, added to the shift, gives such a double, and subtracting the shift again is
    exact (Sterbenz). So if x comes back, the grain divides it too.

    The limits on the span keep a product of three numbers from underflow and overflow.
    """
    cdef double shift = (span + 1e-90) * scale
    return ((span < 1e90) & survives(q.a, shift) & survives(q.b, shift)
            & survives(q.c, shift) & survives(q.d, shift))


cdef inline Flag ranges_meet(double a, double b, double c, double d) noexcept nogil:
    return most(least(a, b), least(c, d)) <= least(most(a, b), most(c, d))


cdef inline Flag meet_exactly(const TwoSegments *q, Crossing c) noexcept nogil:
    """For a margin without error. On one line it is zero, and then the bounding boxes decide."""
    return ((c.margin >= 0) & ranges_meet(q.a.x, q.b.x, q.c.x, q.d.x)
            & ranges_meet(q.a.y, q.b.y, q.c.y, q.d.y))


cdef inline Flag intersect_on_grid(
    Context cx, int dim, const TwoSegments *q, double *truth
) noexcept nogil:
    """Whether two segments meet, if their span is at most 2**25 grains.

    Each step of the margin is then a multiple of the grain's square, and below the span's square,
    so none rounds.
    """
    cdef Crossing c = crossing_of(q)
    truth[0] = select(meet_exactly(q, c), 1.0, 0.0)
    return is_round(q, c.span, FOR_SQUARES)


cdef inline Flag crossing_on_grid(
    Context cx, int dim, const TwoSegments *q, Point *point
) noexcept nogil:
    """The point where two segments meet, if their span and a are together at most 2**18 grains.

    Then |t_top| <= |bottom| <= 2**34 square grains, so each step of a * bottom + r * t_top is below
    2**53 cubic grains. Only the division rounds. Segments that meet along one line are left.
    """
    cdef Crossing c = crossing_of(q)
    cdef Flag meets = meet_exactly(q, c)
    cdef double bottom = select(meets, c.bottom, NAN)
    cdef double x = madd(q.a.x, c.bottom, (q.b.x - q.a.x) * c.t_top) / bottom
    cdef double y = madd(q.a.y, c.bottom, (q.b.y - q.a.y) * c.t_top) / bottom
    point[0] = tidy(Point(x, y, 0.0))
    return is_round(q, c.span + (fabs(q.a.x) + fabs(q.a.y)), FOR_CUBES) & (bottom != 0)
