# A first look, in doubles, at a wall that may block a moving circle.
#
# The step, and every difference of points, may have been rounded once. Sizes are sums of the
# magnitudes of coordinates, and a dot or cross product is within 4 U of the product of two.

from libc.math cimport fabs, sqrt

from segfast._core.machine cimport INFINITY, madd
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport Point, Wall, end_of, start_of

cdef extern from *:
    # Sizes are kept below 1e70, so this covers what underflow takes from a product of four.
    const double TINY "1e-150"

# Which part of a wall the circle touches first. All but UNCLEAR also say that it does not start
# overlapping the wall.
cdef enum Touch:
    UNCLEAR    # too close to call in doubles
    UNTOUCHED  # up to t = 1
    ON_SIDE
    AT_START
    AT_END

cdef struct Impact:
    Touch touch
    Span t  # the time of impact, wide enough to hold the rounded t too


cdef inline Span ratio_of(double top, double above, double bottom, double below) noexcept nogil:
    """For positive numbers with these errors, of which the bottom's is less than half of it."""
    cdef double inverse = 1 / bottom, t = top * inverse
    cdef double doubt = madd(2 * madd(t, below, above), inverse, madd(t, 8 * U, 1e-300))
    return Span(t - doubt, t + doubt)


cdef inline Impact impact_at(Touch touch, Span t) noexcept nogil:
    return Impact(touch if t.high < 1 else UNTOUCHED if t.low > 1 else UNCLEAR, t)


cdef inline Impact impact_on_end(
    Point center, Point step, double radius, Point end, Touch touch
) noexcept nogil:
    """The terms are those of `ball` in rounds.pxi, and t = C / (B + sqrt(D))."""
    cdef double x = end.x - center.x, y = end.y - center.y, r2 = radius * radius
    cdef double m = fabs(x) + fabs(y), d = fabs(step.x) + fabs(step.y)
    cdef double C = x * x + y * y - r2, error_c = madd(m * m + r2, 8 * U, TINY)
    cdef double B = x * step.x + y * step.y, error_b = madd(m * d, 8 * U, TINY)
    cdef double across = fabs(x * step.y - y * step.x)
    cdef double D = r2 * (step.x * step.x + step.y * step.y) - across * across
    cdef double error_d = madd(r2 * d * d + (across + error_b) * (m * d), 16 * U, TINY)
    if C > error_c and (B < -error_b or D < -error_d):
        return Impact(UNTOUCHED, Span(INFINITY, INFINITY))
    if not (C > error_c and B > 2 * error_b and D > 2 * error_d):
        return Impact(UNCLEAR, Span(0.0, INFINITY))
    cdef double root = sqrt(D)
    return impact_at(touch, ratio_of(C, error_c, B + root, error_b + error_d / root))


cdef inline Impact impact_of(Point center, Point step, double radius, const Wall *w) noexcept nogil:
    """Find where the centre first comes within the radius of the wall's line, and look there."""
    cdef double sx = center.x - w.ax, sy = center.y - w.ay, ex = w.bx - w.ax, ey = w.by - w.ay
    cdef double s = fabs(sx) + fabs(sy), e = fabs(ex) + fabs(ey), d = fabs(step.x) + fabs(step.y)
    cdef double length2 = ex * ex + ey * ey, aside = sx * ey - sy * ex
    cdef double gap = fabs(aside) - radius * sqrt(length2)  # both in lengths of the wall
    cdef double rate = (step.y * ex - step.x * ey) * (1.0 if aside > 0 else -1.0)
    cdef double error_gap = madd((s + radius) * e, 8 * U, TINY)
    cdef double error_rate = madd(d * e, 8 * U, TINY)
    cdef Span t = Span(0.0, 0.0)
    if not (s + e + d + radius < 1e70 and e > 1e-70 and fabs(gap) > error_gap):
        return Impact(UNCLEAR, Span(0.0, INFINITY))
    if gap > 0:
        if gap - rate > error_gap + error_rate:
            return Impact(UNTOUCHED, Span(INFINITY, INFINITY))
        if not rate > 2 * error_rate:
            return Impact(UNCLEAR, Span(0.0, INFINITY))
        t = ratio_of(gap, error_gap, rate, error_rate)

    # The width of t is at least 16 U of it, so twice that covers the roundings of its term too.
    cdef double along = madd(t.low, step.x * ex + step.y * ey, sx * ex + sy * ey)
    cdef double error = madd(madd(2 * (t.high - t.low), d, (s + e) * (8 * U)), e, TINY)
    if along < -error:
        return impact_on_end(center, step, radius, start_of(w), AT_START)
    if along > length2 + error:
        return impact_on_end(center, step, radius, end_of(w), AT_END)
    if gap > 0 and error < along < length2 - error:
        return impact_at(ON_SIDE, t)
    return Impact(UNCLEAR, Span(0.0, INFINITY))
