# The numbers of a hit: where a ray meets the wall that a search has found it to meet.

cdef struct RayAndWall:
    Point origin
    Point direction
    Point c
    Point d

cdef struct Hit:
    double t
    double u
    Point point
    Point normal


cdef inline RoundedPoint normal_of(Context cx, const RayAndWall *q, Sign turn) noexcept nogil:
    """The wall's unit normal that faces the ray, in four roundings that no CPU does otherwise."""
    cdef double x = select(turn.zero, -q.direction.x, (q.c.y - q.d.y) * turn.value)
    cdef double y = select(turn.zero, -q.direction.y, (q.d.x - q.c.x) * turn.value)
    cdef double size = most(fabs(x), fabs(y))
    cdef Flag squares_fit = (size > 1e-100) & (size < 1e100)
    if cx.lazy and rarely(not squares_fit):
        if size == INFINITY:
            x = (0.5 * q.c.y - 0.5 * q.d.y) * turn.value
            y = (0.5 * q.d.x - 0.5 * q.c.x) * turn.value
            size = most(fabs(x), fabs(y))
        x, y, squares_fit = x / size, y / size, True
    size = sqrt(x * x + y * y)
    return RoundedPoint(tidy(Point(x / size, y / size, 0.0)), known(turn) & squares_fit)


cdef inline Flag ray_hit(Context cx, int dim, const RayAndWall *q, Hit *out) noexcept nogil:
    cdef TwoShapes shapes = TwoShapes(q.origin, q.direction, <int>AIMED, q.c, q.d, <int>SEGMENT)
    cdef Meeting m = meeting_of(cx, &shapes)
    cdef RoundedPoint normal = normal_of(cx, q, m.turn)
    cdef Intersection found
    cdef Flag sure
    if cx.prove:
        sure = construct(cx, &shapes, m, True, &found)
        out[0] = Hit(found.t, found.u, found.point, normal.point)
        return sure & normal.sure

    # Only the proof can show that two lines are one. Lines that are not meet where they cross.
    cdef Rounded t = quotient(m.factors.t_top, m.factors.bottom)
    cdef Rounded u = quotient(m.factors.u_top, m.factors.bottom)
    cdef RoundedPoint point = crossing_point(cx, &shapes, m)
    out[0] = Hit(t.value, u.value, point.point, normal.point)
    return t.sure & u.sure & point.sure & normal.sure
