# Directions from a viewpoint, for the visibility polygon: their order, and where they meet a wall.
# These run one at a time, so they may branch.

cdef struct TwoBearings:
    Point origin
    const Bearing *first
    const Bearing *second

cdef struct BearingAndWall:
    Point origin
    const Bearing *bearing
    const Wall *wall


cdef inline Flag arrow_turn(Context cx, int dim, const TwoSegments *q, double *turn) noexcept nogil:
    """Above zero if the direction of cd is counter-clockwise from that of ab."""
    return put_sign(sign(cross(between(cx, 2, q.a, q.b), between(cx, 2, q.c, q.d))), turn)


cdef inline Vec along_wall(Context cx, const Wall *w) noexcept nogil:
    return between(cx, 2, start_of(w), end_of(w))


cdef inline Num area_from(Context cx, Point origin, const Wall *w) noexcept nogil:
    """Twice the signed area of the triangle from the origin to a wall's start and end."""
    return cross(between(cx, 2, origin, start_of(w)), between(cx, 2, origin, end_of(w)))


cdef inline Vec heading(Context cx, Point origin, const Bearing *b) noexcept nogil:
    """A vector along a bearing.

    A wall s that runs counter-clockwise, with n = area_from(s), is met at t = n / (l x s) along a
    direction l. So the sign of l x (n_s w - n_w s) is that of t_s - t_w, which is zero towards the
    crossing. That vector points at the crossing, and not away, if s passes in front of w there.
    """
    cdef Vec s = along_wall(cx, &b.first)
    if b.aim == STRAIGHT:
        return s
    cdef Vec w = along_wall(cx, &b.second)
    cdef Num ns = area_from(cx, origin, &b.first), nw = area_from(cx, origin, &b.second)
    cdef Num x = sub(mul(ns, w.x), mul(nw, s.x))
    return Vec(x, sub(mul(ns, w.y), mul(nw, s.y)), x)


cdef inline Flag bearing_turn(
    Context cx, int dim, const TwoBearings *q, double *turn
) noexcept nogil:
    """Above zero if the second is counter-clockwise from the first."""
    return put_sign(sign(cross(heading(cx, q.origin, q.first), heading(cx, q.origin, q.second))),
                    turn)


cdef inline Flag landing(Context cx, int dim, const BearingAndWall *q, Point *point) noexcept nogil:
    """The correctly rounded point where a bearing from the origin meets a wall's line."""
    cdef Vec ray = heading(cx, q.origin, q.bearing), wall = along_wall(cx, q.wall)
    cdef Num top = area_from(cx, q.origin, q.wall), bottom = cross(ray, wall)
    cdef RoundedPoint p = assemble(
        unless(vanishes(wall.x), q.wall.ax, moved(cx, q.origin.x, ray.x, top, bottom)),
        unless(vanishes(wall.y), q.wall.ay, moved(cx, q.origin.y, ray.y, top, bottom)),
        Rounded(0.0, True))
    point[0] = p.point
    return p.sure
