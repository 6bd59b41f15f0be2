# A first look, in doubles, at a wall that may block a moving circle.
#
# The step, and every difference of points, may have been rounded once. Sizes are sums of the
# magnitudes of coordinates, and a dot or cross product is within 4 U of the product of two.

from libc.math cimport copysign, fabs, sqrt

from segfast._core.machine cimport INFINITY, Flag, madd, select
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport Point, Wall, choose, end_of, start_of

cdef extern from *:
    # Sizes are kept below 1e70, so this covers what underflow takes from a product of four.
    const double TINY "1e-150"

# Which part of a wall the circle touches first. From this screen, all but UNCLEAR also say that it
# does not start overlapping the wall.
cdef enum Touch:
    UNCLEAR    # too close to call in doubles
    UNTOUCHED  # up to t = 1
    ON_SIDE
    AT_START
    AT_END

cdef struct Impact:
    double touch  # a Touch
    Span t        # the time of impact, wide enough to hold the rounded t too

cdef struct Approach:  # to one part of a wall; neither flag is set if the screen cannot tell
    Flag touches  # at some t, which may be past 1
    Flag passes
    Span t


cdef inline Span ratio_of(double top, double above, double bottom, double below) noexcept nogil:
    """For positive numbers with these errors, of which the bottom's is less than half of it."""
    cdef double inverse = 1 / bottom, t = top * inverse
    cdef double doubt = madd(2 * madd(t, below, above), inverse, madd(t, 8 * U, 1e-300))
    return Span(t - doubt, t + doubt)


cdef inline Span span_if(Flag condition, Span yes, Span no) noexcept nogil:
    return Span(select(condition, yes.low, no.low), select(condition, yes.high, no.high))


cdef inline Approach approach_to(Point center, Point step, double radius, Point end) noexcept nogil:
    """The terms are those of `ball` in rounds.pxi, and t = C / (B + sqrt(D))."""
    cdef double x = end.x - center.x, y = end.y - center.y, r2 = radius * radius
    cdef double m = fabs(x) + fabs(y), d = fabs(step.x) + fabs(step.y)
    cdef double C = x * x + y * y - r2, error_c = madd(m * m + r2, 8 * U, TINY)
    cdef double B = x * step.x + y * step.y, error_b = madd(m * d, 8 * U, TINY)
    cdef double across = fabs(x * step.y - y * step.x)
    cdef double D = r2 * (step.x * step.x + step.y * step.y) - across * across
    cdef double error_d = madd(r2 * d * d + (across + error_b) * (m * d), 16 * U, TINY)
    cdef double root = sqrt(fabs(D))
    return Approach((C > error_c) & (B > 2 * error_b) & (D > 2 * error_d),
                    (C > error_c) & ((B < -error_b) | (D < -error_d)),
                    ratio_of(C, error_c, B + root, error_b + error_d / root))


cdef inline Impact impact_of(
    Point center, Point step, double radius, const Wall *w, bint lazy
) noexcept nogil:
    """Find where the centre first comes within the radius of the wall's line, and look there.

    `lazy` lets it branch round needless work, which a vector loop cannot do.
    """
    cdef double sx = center.x - w.ax, sy = center.y - w.ay, ex = w.bx - w.ax, ey = w.by - w.ay
    cdef double s = fabs(sx) + fabs(sy), e = fabs(ex) + fabs(ey), d = fabs(step.x) + fabs(step.y)
    cdef double length2 = ex * ex + ey * ey, aside = sx * ey - sy * ex
    cdef double gap = fabs(aside) - radius * sqrt(length2)  # both in lengths of the wall
    cdef double rate = (step.y * ex - step.x * ey) * copysign(1.0, aside)
    cdef double error_gap = madd((s + radius) * e, 8 * U, TINY)
    cdef double error_rate = madd(d * e, 8 * U, TINY)
    cdef Flag is_sound = (s + e + d + radius < 1e70) & (e > 1e-70) & (fabs(gap) > error_gap)
    cdef Flag keeps_off = is_sound & (gap > 0) & (gap - rate > error_gap + error_rate)
    if lazy and keeps_off:
        return Impact(<int>UNTOUCHED, Span(INFINITY, INFINITY))
    cdef Flag is_timed = is_sound & ((gap < 0) | (rate > 2 * error_rate))
    cdef Span t = Span(0.0, 0.0)
    if (gap > 0) | (not lazy):
        t = span_if(gap > 0, ratio_of(gap, error_gap, rate, error_rate), t)

    # The width of t is at least 16 U of it, so twice that covers the roundings of its term too.
    cdef double along = madd(t.low, step.x * ex + step.y * ey, sx * ex + sy * ey)
    cdef double error = madd(madd(2 * (t.high - t.low), d, (s + e) * (8 * U)), e, TINY)
    cdef Flag at_start = along < -error, at_an_end = at_start | (along > length2 + error)
    cdef Flag on_side = (gap > 0) & (error < along) & (along < length2 - error)
    cdef Approach end = Approach(False, False, t)
    if at_an_end | (not lazy):
        end = approach_to(center, step, radius, choose(at_start, start_of(w), end_of(w)))
    cdef Flag touches = is_timed & (on_side | (at_an_end & end.touches))
    t = span_if(touches, span_if(on_side, t, end.t), Span(0.0, INFINITY))
    cdef Flag passes = keeps_off | (is_timed & at_an_end & end.passes) | (t.low > 1)
    cdef double part = select(on_side, <int>ON_SIDE, select(at_start, <int>AT_START, <int>AT_END))
    return Impact(select(passes, <int>UNTOUCHED, select(t.high < 1, part, <int>UNCLEAR)), t)
