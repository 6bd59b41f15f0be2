# Directed rounding, which keeps a hit point in front of the wall or triangle that it lies on.
#
# Let n be the normal that faces the ray. If each coordinate is rounded the way that its component
# of n points, then no term of n . (rounded point - true point) is negative, so the rounded point is
# not behind the surface. A coordinate whose component is zero plays no part, and goes to nearest.
#
# A coordinate is first rounded to either of the two doubles beside it. The sign of the remainder
# says on which side of that double the truth lies, and so whether to step to the other. On round
# numbers the remainder is often zero. Only the proof of bound.pxd can show that, and only if the
# terms have few enough bits. So the fraction t is first reduced where that is easy: if it is 1, or
# if the surface runs along an axis or a diagonal.

cdef struct Share:  # the t of a hit on its ray, as a fraction whose bottom may be negative
    Num top
    Num bottom
    double sign  # of the bottom, or NaN if that is unknown


cdef inline Sign sign_or_zero(Num x) noexcept nogil:
    """The sign, with the stronger test for zero."""
    return zero_if(is_zero(x), sign(x))


cdef inline Share share_if(Flag condition, Share yes, Share no) noexcept nogil:
    return Share(pick(condition, yes.top, no.top), pick(condition, yes.bottom, no.bottom),
                 select(condition, yes.sign, no.sign))


cdef inline Share reduced(Context cx, Share t) noexcept nogil:
    """The same, but 1 / 1 if it is 1, as it is for a ray aimed at a point of the surface."""
    return share_if(is_zero(sub(t.top, t.bottom)), Share(num(cx, 1.0), num(cx, 1.0), 1.0), t)


cdef inline Share share_on_line(Context cx, const TwoShapes *q) noexcept nogil:
    """Where a ray crosses the line cd.

    If the line is at 45 degrees, (1, 1) or (1, -1) stands for its direction, which has fewer bits.
    """
    cdef Pair x = two_sum(q.d.x, -q.c.x), y = two_sum(q.d.y, -q.c.y)
    cdef double slope = copysign(1.0, x.hi) * copysign(1.0, y.hi)
    cdef Flag is_diagonal = (x.hi * slope == y.hi) & (x.lo * slope == y.lo)
    cdef Vec s = between(cx, 2, choose(is_diagonal, Point(0.0, 0.0, 0.0), q.c),
                         choose(is_diagonal, Point(1.0, slope, 0.0), q.d))
    cdef Num bottom = cross(direction_of(cx, q), s)
    return Share(cross(between(cx, 2, q.a, q.c), s), bottom, sign(bottom).value)


cdef inline double next_double(double x, double way) noexcept nogil:
    """The neighbour of x above it if `way` is 1, and below it if `way` is -1."""
    x = select(x == 0, copysign(0.0, way), x)
    return select(x * way < 0, double_of(bits_of(x) - 1), double_of(bits_of(x) + 1))


cdef inline Rounded in_front(
    Context cx, Context proof, double start, Num step, Share t, double facing
) noexcept nogil:
    """start + step * t, rounded up if `facing` is 1, down if it is -1, and to nearest if it is 0.

    A `facing` of NaN is unknown, and then the result is not sure. `step` and `t` were made in the
    context `proof`, which may seek the proof where the tier's `cx` does not.
    """
    if not builds(cx, not vanishes(step)):
        return Rounded(start, vanishes(step))
    cdef Num top = add(mul(num(proof, start), t.bottom), mul(step, t.top))
    cdef Quotient near = (divide(top, t.bottom) if cx.prove
                          else divide(unproved(top), unproved(t.bottom)))
    if proof.prove and not always_sure() and builds(cx, (facing != 0) & (near.rest != near.rest)):
        near.rest = t.sign * sign_or_zero(add(mul(diff(proof, start, near.value), t.bottom),
                                              mul(step, t.top))).value
    cdef double shortfall = near.rest * facing
    return unless(vanishes(step), start, Rounded(
        select(shortfall > 0, next_double(near.value, facing), near.value),
        either(facing == 0, near.nearest, near.faithful & (shortfall == shortfall))))


cdef inline RoundedPoint point_on_wall(Context cx, const TwoShapes *q, Meeting m) noexcept nogil:
    """Where a ray crosses a wall's line, rounded towards the side that the ray comes from."""
    cdef Flag upright = q.c.x == q.d.x, flat = q.c.y == q.d.y
    if not builds(cx, not (upright | flat)):
        return crossing_point(cx, q, m)
    cdef Context proof = with_proof(cx)  # in 2D that costs less than passing rows to the next tier
    cdef Factors f = factors_of(proof, q)
    cdef Share t = Share(f.t_top, f.bottom, m.turn.value)
    if cx.prove and not always_sure():
        t = reduced(cx, share_on_line(cx, q))
    cdef Point way = Point(select(flat, 0.0, copysign(1.0, q.c.y - q.d.y) * m.turn.value),
                           select(upright, 0.0, copysign(1.0, q.d.x - q.c.x) * m.turn.value), 0.0)
    cdef RoundedPoint p = point_unless(m.first.start.zero, q.a, assemble(
        unless(upright, q.c.x, in_front(cx, proof, q.a.x, f.r.x, t, way.x)),
        unless(flat, q.c.y, in_front(cx, proof, q.a.y, f.r.y, t, way.y)), Rounded(0.0, True)))
    return point_unless(m.second.start.zero, q.c, point_unless(m.second.end.zero, q.d, p))


cdef inline double normal_sign(Num part, Point u, Point v) noexcept nogil:
    """The sign of one component of a triangle's normal.

    u and v hold the three corners' coordinates on each of the other two axes. Seen along the
    component's own axis, most triangles of a building are plainly a line, so that it is zero: two
    corners are one point, or all three agree on an axis.
    """
    return zero_if(((u.x == u.y) & ((v.x == v.y) | (u.x == u.z)))
                   | ((v.x == v.z) & ((u.x == u.z) | (v.x == v.y))) | ((u.y == u.z) & (v.y == v.z)),
                   sign_or_zero(part)).value


cdef inline Point flattened(Point p, Point normal) noexcept nogil:
    """Project a point into 2D, by dropping the first axis on which the normal is zero, or z."""
    return Point(select(normal.x == 0, p.y, p.x),
                 select((normal.x == 0) | (normal.y == 0), p.z, p.y), 0.0)


cdef inline Share share_on_plane(
    Context cx, const TriangleCast *q, Vec step, double side
) noexcept nogil:
    """Where a ray crosses a triangle's plane. `side` is the sign of the bottom."""
    cdef Vec normal = wedge(3, between(cx, 3, q.a, q.b), between(cx, 3, q.a, q.c))
    return Share(dot(3, between(cx, 3, q.a, q.origin), normal), neg(dot(3, step, normal)), side)


cdef inline Share share_on_ramp(
    Context cx, const TriangleCast *q, Point normal, Share t
) noexcept nogil:
    """The same t with fewer bits, if the normal has a zero component.

    Seen along that axis, the triangle of a ramp or an upright wall is a line, so the hit is 2D.
    """
    cdef Point a = flattened(q.a, normal), b = flattened(q.b, normal)
    cdef TwoShapes line = TwoShapes(
        flattened(q.origin, normal), flattened(q.direction, normal),
        <int>(RAY if cx.through else AIMED), a, choose(same(2, a, b), flattened(q.c, normal), b),
        <int>SEGMENT)
    cdef Flag is_ramp = (normal.x == 0) | (normal.y == 0) | (normal.z == 0)
    return share_if(is_ramp, share_on_line(cx, &line), t)


cdef inline Rounded level_or_in_front(
    Context cx, Context proof, Point corners, double start, Num step, Share t, double facing
) noexcept nogil:
    """`in_front`, unless the three `corners` agree on this axis and so give the coordinate."""
    cdef Flag is_level = level(corners.x, corners.y, corners.z)
    if not builds(cx, not is_level):
        return Rounded(corners.x, is_level)
    return unless(is_level, corners.x, in_front(cx, proof, start, step, t, facing))


cdef inline RoundedPoint point_on_triangle(
    Context cx, const TriangleCast *q, Piercing p
) noexcept nogil:
    """Where a ray meets a triangle, rounded towards the side that the ray comes from."""
    if always_sure():  # the commonest hits to come this far need no rounding
        if vanishes(p.t.top):
            return RoundedPoint(tidy(q.origin), True)
        if ((vanishes(p.u.top) or vanishes(sub(p.u.top, p.u.bottom)))
                and (vanishes(p.v.top) or vanishes(sub(p.v.top, p.v.bottom)))):
            return RoundedPoint(tidy(choose(vanishes(p.u.top), choose(vanishes(p.v.top), q.a, q.c),
                                            q.b)), True)
    cdef Point xs = Point(q.a.x, q.b.x, q.c.x), ys = Point(q.a.y, q.b.y, q.c.y)
    cdef Point zs = Point(q.a.z, q.b.z, q.c.z)
    cdef double side = select(p.back, -1.0, 1.0)
    cdef Point way = Point(side * normal_sign(p.normal.x, ys, zs),
                           side * normal_sign(p.normal.y, zs, xs),
                           side * normal_sign(p.normal.z, xs, ys))
    cdef Context proof = with_proof(cx) if cx.lazy else cx  # a lone ray pays only if it is used
    cdef Vec step = ray_step(proof, 3, q.origin, q.direction)
    cdef Share t = Share(p.t.top, p.t.bottom, 1.0)
    if not always_sure():
        t = share_on_plane(proof, q, step, side)
        if cx.prove:
            t = reduced(cx, share_on_ramp(cx, q, way, t))
    elif not (p.front | p.back):  # edge-on, so the normal is the ray reversed
        way = Point(-sign(step.x).value, -sign(step.y).value, -sign(step.z).value)
    return assemble(level_or_in_front(cx, proof, xs, q.origin.x, step.x, t, way.x),
                    level_or_in_front(cx, proof, ys, q.origin.y, step.y, t, way.y),
                    level_or_in_front(cx, proof, zs, q.origin.z, step.z, t, way.z))
