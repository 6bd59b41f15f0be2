# A first look, in doubles, at a wall that a search has been offered.

from libc.math cimport fabs, sqrt

from segfast._kernels.arithmetic.bound cimport FLOOR, U
from segfast._kernels.machine cimport INFINITY, NAN, Flag, least, madd, most, select
from segfast._kernels.shapes cimport Point, Wall

cdef struct Span:  # bounds on a number
    double low
    double high

cdef struct Crossing:  # of an item with a whole line; neither flag is set when it is too close
    Flag crosses   # the line surely passes through its inside
    Flag aside     # it surely misses
    Span t         # where on the line, if it crosses; NaN if that overflowed


cdef inline Crossing crossing_of(Point origin, Point step, const Wall *wall) noexcept nogil:
    """`step` may have been rounded once. The factors are those of contact.pxi."""
    cdef double wx = wall.ax - origin.x, sx = wall.bx - wall.ax
    cdef double wy = wall.ay - origin.y, sy = wall.by - wall.ay
    cdef double r = fabs(step.x) + fabs(step.y), s = fabs(sx) + fabs(sy), w = fabs(wx) + fabs(wy)
    cdef double bottom = madd(step.x, sy, -(step.y * sx)), inverse = 1 / bottom

    # u is in [0, 1] exactly when |2 u_top - bottom| <= |bottom|. A cross product is within 4 U of
    # the product of its vectors' sizes, and the margin takes two more roundings: 12 U r (w + s).
    # The factor 4 makes the size overflow before anything else can.
    cdef double margin = fabs(bottom) - fabs(madd(2.0, madd(wx, step.y, -(wy * step.x)), -bottom))
    cdef double error = madd(4 * r, w + s, FLOOR) * (4 * U)

    # If it crosses, `bottom` is within a quarter of itself, so t is off by at most 4/3 of
    # 4 U s (w + |t| r) / |bottom|. The rest of 16 U covers the roundings here, since
    # r s >= |bottom|. FLOOR covers underflow in the top, and 1e-300 in the quotient.
    cdef double t = madd(wx, sy, -(wy * sx)) * inverse
    cdef double doubt = madd(madd(madd(fabs(t), r, w), s, FLOOR), fabs(inverse) * (16 * U), 1e-300)
    return Crossing(margin > error, margin < -error, Span(t - doubt, t + doubt))


cdef inline Span span_of_crossing(Crossing c) noexcept nogil:
    """Its t; NaN if it is too close to say whether it crosses, and before every other if not."""
    cdef double otherwise = select(c.aside, -INFINITY, NAN)
    return Span(select(c.crosses, c.t.low, otherwise), select(c.crosses, c.t.high, otherwise))


cdef inline Span rounded_from(double value) noexcept nogil:
    """Bounds on a number that is not negative, from the double that it rounds to."""
    return Span(least(value, 1e308) * (1 - 4 * U) - 1e-300, value * (1 + 4 * U) + 1e-300)


cdef inline double distance_squared(Point p, const Wall *w) noexcept nogil:
    cdef double px = p.x - w.ax, py = p.y - w.ay, rx = w.bx - w.ax, ry = w.by - w.ay
    cdef double t = least(most((px * rx + py * ry) / (rx * rx + ry * ry), 0.0), 1.0)
    px, py = px - t * rx, py - t * ry
    return px * px + py * py


cdef inline Span distance_span(Point p, const Wall *w) noexcept nogil:
    """Bounds on a wall's distance. Where it may overflow, they are 0 and infinity."""
    # Rounding moves the foot along the wall and perturbs the offset, each by a few U of the
    # lengths involved; 32 U is ample. A wall so short that its square underflows is a point to
    # within 1e-150.
    cdef double size = ((fabs(p.x - w.ax) + fabs(p.y - w.ay))
                        + 2 * (fabs(w.bx - w.ax) + fabs(w.by - w.ay)))
    cdef double distance = sqrt(distance_squared(p, w)), error = madd(size, 32 * U, 1e-145)
    return Span(distance - error, distance + error) if size < 1e150 else Span(0.0, INFINITY)
