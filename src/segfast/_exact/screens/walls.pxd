# The screens, in doubles, of a wall that a search has been offered: bounds on a t or a distance.

from libc.math cimport copysign, fabs, sqrt

from segfast._core.machine cimport INFINITY, NAN, Flag, least, madd, most, rarely, select
from segfast._exact.arithmetic.bound cimport FLOOR, U
from segfast._exact.arithmetic.errorfree cimport Pair, two_product, two_sum
from segfast._exact.shapes cimport Point, Wall, end_of, same, start_of

cdef struct Span:  # bounds on a number
    double low
    double high

cdef struct Crossing:  # of an item with a whole line; neither flag is set if the screen cannot tell
    Flag crosses   # the line surely passes through its inside
    Flag aside     # it surely misses
    Span t         # where on the line, if it crosses; NaN if that overflowed


cdef inline Crossing crossing_of(Point origin, Point step, const Wall *wall) noexcept nogil:
    """Whether and where a line crosses a wall. `step` may have been rounded once."""
    return look_at_crossing(origin, step, wall, False)


cdef inline Span time_of_crossing(Point origin, Point step, const Wall *wall) noexcept nogil:
    """The same t for a wall that is known to be crossed; NaN if it is too nearly parallel."""
    return span_of_crossing(look_at_crossing(origin, step, wall, True))


cdef inline Crossing look_at_crossing(
    Point origin, Point step, const Wall *wall, bint is_crossed
) noexcept nogil:
    """The factors are those of formulas/contact.pxi. r, s and w are the sizes of its vectors."""
    cdef double wx = wall.ax - origin.x, sx = wall.bx - wall.ax
    cdef double wy = wall.ay - origin.y, sy = wall.by - wall.ay
    cdef double r = fabs(step.x) + fabs(step.y), s = fabs(sx) + fabs(sy), w = fabs(wx) + fabs(wy)
    cdef double bottom = madd(step.x, sy, -(step.y * sx)), inverse = 1 / bottom

    # u is in [0, 1] exactly when |2 u_top - bottom| <= |bottom|. A cross product is within 4 U of
    # the product of its vectors' sizes, and the margin takes two more roundings: 12 U r (w + s).
    # The factor 4 makes the size overflow before anything else can.
    cdef double margin = fabs(bottom) - fabs(madd(2.0, madd(wx, step.y, -(wy * step.x)), -bottom))
    cdef double error = madd(4 * r, w + s, FLOOR) * (4 * U)
    if is_crossed:
        margin = fabs(bottom)

    # If it crosses, `bottom` exceeds the error and is within a quarter of itself. So t is off by at
    # most 4/3 of 4 U s (w + |t| r) / |bottom|. The rest of 16 U covers the roundings here, since
    # r s >= |bottom|. FLOOR covers underflow in the top, and 1e-300 in the quotient.
    cdef double t = madd(wx, sy, -(wy * sx)) * inverse
    cdef double doubt = madd(madd(madd(fabs(t), r, w), s, FLOOR), fabs(inverse) * (16 * U), 1e-300)
    return Crossing(margin > error, margin < -error, Span(t - doubt, t + doubt))


cdef inline Span span_of_crossing(Crossing c) noexcept nogil:
    """Its t, or minus infinity for a sure miss, or NaN if the screen cannot tell."""
    cdef double otherwise = select(c.aside, -INFINITY, NAN)
    return Span(select(c.crosses, c.t.low, otherwise), select(c.crosses, c.t.high, otherwise))


cdef inline Span rounded_from(double value) noexcept nogil:
    """Bounds on a number that is not negative, from the double that it rounds to."""
    return Span(least(value, 1e308) * (1 - 4 * U) - 1e-300, value * (1 + 4 * U) + 1e-300)


cdef inline Span time_to_cover(double distance, double speed) noexcept nogil:
    """Bounds on the quotient of two positive numbers that were each rounded once.

    That makes three roundings, and a fourth here. If any overflows, the bounds are not finite.
    """
    cdef double t = distance / speed, doubt = madd(t, 8 * U, 1e-300)
    return Span(t - doubt, t + doubt) if speed < INFINITY else Span(NAN, NAN)


cdef inline Flag turn_of_directions(
    Point a, Point b, Point c, Point d, double *turn
) noexcept nogil:
    """The sign of (b - a) x (d - c), by the bound of `orient` in filters.pxd, and if that is sure.

    It also knows the zeros that a shared end gives: cd is a point, or is ab.
    """
    cdef double left = (b.x - a.x) * (d.y - c.y), right = (b.y - a.y) * (d.x - c.x)
    cdef Flag is_zero = same(2, c, d) | (same(2, a, c) & same(2, b, d))
    turn[0] = select(is_zero, 0.0, copysign(1.0, left - right))
    return is_zero | (fabs(left - right) > (fabs(left) + fabs(right) + FLOOR) * (5 * U))


cdef inline Flag is_plain(Pair x) noexcept nogil:
    """Whether a difference did not round, and no product of two such can overflow or underflow."""
    return (x.lo == 0) & (fabs(x.hi) > 1e-130) & (fabs(x.hi) < 1e130)


cdef inline Flag turn_of_differences(
    Point a, Point b, Point c, Point d, double *turn
) noexcept nogil:
    """A number with the sign of (b - a) x (d - c), however near to zero. It returns if it is sure.

    The difference of two nearby points seldom rounds. Then each product is exactly a Pair, and
    since rounding keeps order, those compare by `hi` and then by `lo`. A product with a factor of
    zero is exact whatever the other is.
    """
    cdef Pair ux = two_sum(b.x, -a.x), uy = two_sum(b.y, -a.y)
    cdef Pair vx = two_sum(d.x, -c.x), vy = two_sum(d.y, -c.y)
    cdef Pair left = Pair(0.0, 0.0), right = left
    if ux.hi != 0 and vy.hi != 0:
        left = two_product(ux.hi, vy.hi) if is_plain(ux) & is_plain(vy) else Pair(NAN, NAN)
    if uy.hi != 0 and vx.hi != 0:
        right = two_product(uy.hi, vx.hi) if is_plain(uy) & is_plain(vx) else Pair(NAN, NAN)
    turn[0] = select(left.hi == right.hi, left.lo - right.lo, left.hi - right.hi)
    return turn[0] == turn[0]


cdef inline double distance_squared(Point p, const Wall *w) noexcept nogil:
    cdef double px = p.x - w.ax, py = p.y - w.ay, rx = w.bx - w.ax, ry = w.by - w.ay
    cdef double t = least(most((px * rx + py * ry) / (rx * rx + ry * ry), 0.0), 1.0)
    px, py = px - t * rx, py - t * ry
    return px * px + py * py


cdef inline Wall scaled_about(Point p, const Wall *w, double before, double after) noexcept nogil:
    """A wall less a point, times one power of two before the subtraction and another after it."""
    return Wall((w.ax * before - p.x * before) * after, (w.ay * before - p.y * before) * after,
                (w.bx * before - p.x * before) * after, (w.by * before - p.y * before) * after)


cdef inline double size_about(Point p, const Wall *w) noexcept nogil:
    return (fabs(p.x - w.ax) + fabs(p.y - w.ay)) + 2 * (fabs(w.bx - w.ax) + fabs(w.by - w.ay))


cdef inline Span distance_span(Point p, const Wall *w) noexcept nogil:
    """Bounds on a wall's distance. The upper one is infinite if it overflows."""
    # Rounding moves the foot along the wall and perturbs the offset, each by a few U of the
    # lengths involved; 32 U is ample. A wall so short that its square underflows is a point to
    # within 1e-150.
    cdef double size = size_about(p, w), distance, error
    if not rarely((size < 1e-100) | (size > 1e150)):
        distance, error = sqrt(distance_squared(p, w)), madd(size, 32 * U, 1e-145)
        return Span(distance - error, distance + error)

    # Measure in a unit in which the squares fit. Moving the point to the origin shifts each end by
    # at most U of the size, or by what underflows. Scaling back can lose the least double.
    cdef double unit = 2.0 ** 600 if size > 1 else 2.0 ** -600
    cdef Wall near = scaled_about(p, w, least(1 / unit, 1.0), most(1 / unit, 1.0))
    p = Point(0.0, 0.0, 0.0)
    distance, error = sqrt(distance_squared(p, &near)), madd(size_about(p, &near), 36 * U, 1e-145)
    return Span(least(1e308, (distance - error) * unit) - 1e-323,
                (distance + error) * unit + 1e-323)


cdef inline Span gap_span(Point origin, Point step, const Wall *w) noexcept nogil:
    """Bounds on a wall's distance from a segment, whose step may have been rounded once."""
    cdef Wall near = Wall(w.ax - origin.x, w.ay - origin.y, w.bx - origin.x, w.by - origin.y)
    cdef Wall path = Wall(0.0, 0.0, step.x, step.y)
    cdef Crossing c = crossing_of(origin, step, w)
    # Unless they meet, it is the distance of one of the four ends. Each has at most thrice this
    # size in `distance_span`, and shifting the origin adds U of it.
    cdef double size = ((fabs(near.ax) + fabs(near.ay)) + (fabs(near.bx) + fabs(near.by))
                        + (fabs(step.x) + fabs(step.y)))
    cdef double error = madd(size, 128 * U, 1e-145), distance = sqrt(least(
        least(distance_squared(start_of(&path), &near), distance_squared(step, &near)),
        least(distance_squared(start_of(&near), &path), distance_squared(end_of(&near), &path))))
    cdef Flag apart = c.aside | (c.crosses & ((c.t.high < 0) | (c.t.low > 1)))
    cdef Flag meet = c.crosses & (c.t.low > 0) & (c.t.high < 1)
    if not size < 1e150:
        return Span(0.0, INFINITY)
    return Span(select(apart, distance - error, 0.0), select(meet, 0.0, distance + error))


cdef inline Flag exceeds(double x, double y, double margin) noexcept nogil:
    """Whether x - y >= margin, exactly. Either may be infinite."""
    cdef Pair difference = two_sum(x, -y)
    return (difference.hi > margin) | ((difference.hi == margin) & (difference.lo >= 0))


cdef inline Flag boxes_keep_apart(const Wall *v, const Wall *w, double distance) noexcept nogil:
    """Exactly whether two walls' bounding boxes are at least this far apart along an axis.

    That settles a common tie which no bound can: a circle that rests on a level floor.
    """
    return (exceeds(least(v.ax, v.bx), most(w.ax, w.bx), distance)
            | exceeds(least(w.ax, w.bx), most(v.ax, v.bx), distance)
            | exceeds(least(v.ay, v.by), most(w.ay, w.by), distance)
            | exceeds(least(w.ay, w.by), most(v.ay, v.by), distance))
