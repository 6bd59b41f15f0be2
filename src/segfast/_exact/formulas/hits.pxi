# The rounded numbers of a hit: t, point and normal. A search has already found that the ray meets
# the item, so these formulas only construct.

cdef struct RayAndWall:
    Point origin
    Point direction
    Point c
    Point d

cdef struct RayAndEdge:
    CapsuleCast cast
    double growth  # added to the radius, without rounding the sum


cdef inline RoundedPoint unit(Context cx, int dim, Point v) noexcept nogil:
    """A finite vector other than zero, scaled to length 1.

    It uses only operations that every CPU rounds alike. A vector loop is not sure of a vector whose
    squares could overflow or underflow.
    """
    cdef double size = most(most(fabs(v.x), fabs(v.y)), fabs(v.z))
    cdef Flag squares_fit = (size > 1e-100) & (size < 1e100)
    if cx.lazy and rarely(not squares_fit):
        v, squares_fit = Point(v.x / size, v.y / size, v.z / size), True
    size = sqrt(v.x * v.x + v.y * v.y + v.z * v.z if dim == 3 else v.x * v.x + v.y * v.y)
    return RoundedPoint(tidy(Point(v.x / size, v.y / size, v.z / size if dim == 3 else 0.0)),
                        squares_fit)


cdef inline Point along(Context cx, Point start, Point end) noexcept nogil:
    """end - start in doubles, or half of it if that overflows.

    A vector loop does not halve it, and `unit` is then not sure.
    """
    cdef Point v = Point(end.x - start.x, end.y - start.y, end.z - start.z)
    if cx.lazy and rarely(not is_finite(3, v)):
        return Point(0.5 * end.x - 0.5 * start.x, 0.5 * end.y - 0.5 * start.y,
                     0.5 * end.z - 0.5 * start.z)
    return v


cdef inline Point backwards(Context cx, Point origin, Point direction) noexcept nogil:
    """The ray's direction reversed. It serves as the normal where no surface faces the ray."""
    return along(cx, direction, origin if cx.through else Point(0.0, 0.0, 0.0))


cdef inline RoundedPoint normal_of(Context cx, const RayAndWall *q, Sign turn) noexcept nogil:
    """The wall's unit normal that faces the ray."""
    cdef Point wall = along(cx, q.c, q.d)
    cdef RoundedPoint normal = unit(cx, 2, choose(
        turn.zero, backwards(cx, q.origin, q.direction),
        Point(-wall.y * turn.value, wall.x * turn.value, 0.0)))
    return RoundedPoint(normal.point, normal.sure & known(turn))


cdef inline Flag ray_hit(Context cx, int dim, const RayAndWall *q, Hit *out) noexcept nogil:
    """The hit on a wall."""
    cdef TwoShapes shapes = TwoShapes(q.origin, q.direction, <int>(RAY if cx.through else AIMED),
                                      q.c, q.d, <int>SEGMENT)
    cdef Meeting m = meeting_of(cx, &shapes)
    cdef Factors f = m.factors
    cdef RoundedPoint normal = normal_of(cx, q, m.turn), point = point_on_wall(cx, &shapes, m)
    cdef SharedPart shared = SharedPart(False, False, False, False, q.origin, q.origin)
    cdef Rounded t, u
    if cx.prove:
        if builds(cx, m.collinear):
            shared = shared_part_of(&shapes)
        t = parameter(cx, m, shared, m.first, q.origin, f.r, f.t_top)
        u = parameter(cx, m, shared, m.second, q.c, f.s, f.u_top)
        point = point_unless(m.collinear, shared.start, point)
        point.sure &= m.single | m.collinear
    else:  # Only the proof can show that two lines are one. Any others meet where they cross.
        t, u = quotient(f.t_top, f.bottom), quotient(f.u_top, f.bottom)
    out[0] = Hit(t.value, u.value, point.point, normal.point)
    return t.sure & u.sure & point.sure & normal.sure


cdef inline Num magnitude(Num x) noexcept nogil:
    return neg(x) if sign(x).below else x


cdef inline double size_of(Point v) noexcept nogil:
    return fabs(v.x) + fabs(v.y) + fabs(v.z)


cdef inline Point rounded_direction(Vec v) noexcept nogil:
    """A vector other than zero, scaled so that doubles hold it. Exact arithmetic only."""
    cdef Num size = add(add(magnitude(v.x), magnitude(v.y)), magnitude(v.z))
    return Point(quotient(v.x, size).value, quotient(v.y, size).value, quotient(v.z, size).value)


cdef inline double minor(Pair a, Pair b, Pair c, Pair d) noexcept nogil:
    """a b - c d for double-doubles, within 2 U of itself and 16 U U of the two products.

    Every CPU gets the same bits: the only fused operations are exact. They may not be when they
    underflow, so a result that small is dropped.
    """
    cdef Pair p = two_product(a.hi, b.hi), q = two_product(c.hi, d.hi)
    cdef double mixed = (a.hi * b.lo + a.lo * b.hi) - (c.hi * d.lo + c.lo * d.hi)
    cdef double value = (p.hi - q.hi) + ((p.lo - q.lo) + mixed)
    return select(fabs(value) > 1e-250, value, 0.0)


cdef inline RoundedPoint plain_normal(Point a, Point b, Point c) noexcept nogil:
    """(b - a) x (c - a) in doubles, which is sure if it is precise enough for `unit`."""
    cdef Pair ex = two_sum(b.x, -a.x), ey = two_sum(b.y, -a.y), ez = two_sum(b.z, -a.z)
    cdef Pair fx = two_sum(c.x, -a.x), fy = two_sum(c.y, -a.y), fz = two_sum(c.z, -a.z)
    cdef Point n = Point(minor(ey, fz, ez, fy), minor(ez, fx, ex, fz), minor(ex, fy, ey, fx))
    cdef double e = size_of(Point(ex.hi, ey.hi, ez.hi)), f = size_of(Point(fx.hi, fy.hi, fz.hi))
    # Unless the triangle is thinner than 1e-12 of its length, the second term of each minor's error
    # is far below U of the whole. With `unit`'s own 3.5 U, the normal is then within 8 U.
    return RoundedPoint(n, (size_of(n) > 1e-12 * (e * f)) & (e * f > 1e-90) & (e + f < 1e45))


cdef inline Flag winding_normal(Context cx, int dim, const Triangle *t, Point *out) noexcept nogil:
    """The unit normal by the triangle's winding, or zero if it has no area. It may branch."""
    cdef RoundedPoint n = plain_normal(t.a, t.b, t.c)
    cdef Vec normal
    if not n.sure:
        if not always_sure():
            return False
        normal = wedge(3, between(cx, 3, t.a, t.b), between(cx, 3, t.a, t.c))
        if is_zero(normal.x) and is_zero(normal.y) and is_zero(normal.z):
            out[0] = Point(0.0, 0.0, 0.0)
            return True
        n.point = rounded_direction(normal)
    out[0] = unit(cx, 3, n.point).point
    return True


cdef inline RoundedPoint triangle_normal(
    Context cx, const TriangleCast *q, Piercing p
) noexcept nogil:
    """The triangle's unit normal that faces the ray. But for its sign, it is `winding_normal`."""
    cdef RoundedPoint plain = plain_normal(q.a, q.b, q.c)
    cdef Point n = plain.point
    cdef double side = select(p.back, -1.0, 1.0)
    cdef Flag usable = (p.front | p.back) & plain.sure
    if always_sure() and not (p.front | p.back):
        n, usable = backwards(cx, q.origin, q.direction), True
    elif always_sure() and cx.lazy and not usable:
        n, usable = rounded_direction(p.normal), True
    cdef RoundedPoint normal = unit(cx, 3, Point(side * n.x, side * n.y, side * n.z))
    return RoundedPoint(normal.point, normal.sure & usable)


cdef inline Flag mesh_hit(Context cx, int dim, const TriangleCast *q, MeshHit *out) noexcept nogil:
    """The hit on a triangle. It does not read max_t."""
    return stretched_hit(cx, q, q, out)


cdef inline Flag stretched_hit(
    Context cx, const TriangleCast *q, const TriangleCast *original, MeshHit *out
) noexcept nogil:
    """The same for a cast whose axes have been scaled apart. Its normal is the original's."""
    cdef Piercing p = pierce(cx, q)
    cdef Rounded t = rounded(p.t), u = rounded(p.u), v = rounded(p.v)
    cdef RoundedPoint normal = triangle_normal(cx, original, p), at = point_on_triangle(cx, q, p)
    out[0] = MeshHit(TriangleHit(t.value, u.value, v.value, at.point), normal.point)
    return p.outcome.hit & t.sure & u.sure & v.sure & at.sure & normal.sure


cdef inline Rounded on_entry(Quadric f, Num base, Num rate, Num bottom) noexcept nogil:
    """(base + rate * t) / bottom, at the t where a ray enters a quadric. It may branch."""
    cdef Sign outside = sign(f.C), rising = sign(rate)
    if at_most_zero(outside) or rising.zero:
        return quotient(base, bottom)
    cdef Rounded value = surd(add(mul(base, f.A), mul(rate, f.B)), -1 if rising.above else 1,
                              mul(square(rate), f.D), mul(f.A, bottom))
    return Rounded(value.value, value.sure & known(outside) & known(rising))


cdef inline RoundedPoint vector_on_entry(Quadric f, Vec base, Vec rate, Num bottom) noexcept nogil:
    return assemble(on_entry(f, base.x, rate.x, bottom), on_entry(f, base.y, rate.y, bottom),
                    on_entry(f, base.z, rate.z, bottom))


cdef inline Flag edge_hit(Context cx, int dim, const RayAndEdge *ray, Hit *out) noexcept nogil:
    """The hit on an edge's capsule. It may branch.

    The point is on the ray, and the normal leads to it from the edge.
    """
    cdef const CapsuleCast *q = &ray.cast
    cdef Num radius = diff(cx, q.radius, -ray.growth), r2 = square(radius)
    cdef Tube tube = tube_of(cx, 3, q, r2)
    cdef Part part = part_entered(3, q, tube)
    cdef Quadric f = quadric_of(cx, 3, q, tube, r2, part)
    cdef Rounded t = time_in(f), u = Rounded(select(part.at_b, 1.0, 0.0), True)
    cdef RoundedPoint point = vector_on_entry(f, vector(cx, 3, q.origin), tube.step, num(cx, 1.0))
    cdef RoundedPoint offset = RoundedPoint(Point(0.0, 0.0, 0.0), True)  # in radii
    cdef Vec base = between(cx, 3, choose(part.at_b, q.b, q.a), q.origin), rate = tube.step
    cdef Num bottom = radius
    if part.side:
        u = on_entry(f, tube.start_along, tube.step_along, tube.length2)
        base, rate = wedge(3, tube.axis, tube.start_across), wedge(3, tube.axis, tube.step_across)
        bottom = mul(radius, tube.length2)
    if not vanishes(radius):
        offset = vector_on_entry(f, base, rate, bottom)
    if size_of(offset.point) < 1e-290:  # no radius, or so near the edge that it may underflow
        if not (always_sure() or vanishes(radius)):
            return False
        offset.point = backwards(cx, q.origin, q.direction)
        if not (vanishes(radius) or vanishes(length2(3, base))):
            offset.point = rounded_direction(base)
    out[0] = Hit(t.value, u.value, point.point, unit(cx, 3, offset.point).point)
    return is_known(part) & t.sure & u.sure & point.sure & offset.sure


cdef inline Flag box_hit(Context cx, int dim, const BoxCast *q, BoxHit *out) noexcept nogil:
    """The hit on a box. It may branch."""
    cdef int axis
    cdef Entry e = box_entry(cx, q, &axis)
    cdef Vec step = ray_step(cx, 3, q.origin, q.direction)
    cdef Point back = backwards(cx, q.origin, q.direction)
    cdef Point face = Point(select(q.origin.x < q.lo.x, q.lo.x, q.hi.x),
                            select(q.origin.y < q.lo.y, q.lo.y, q.hi.y),
                            select(q.origin.z < q.lo.z, q.lo.z, q.hi.z))
    cdef RoundedPoint point = point_unless(axis < 0, q.origin, assemble(
        unless(axis == 0, face.x, advance(cx, q.origin.x, step.x, e.t.top, e.t.bottom)),
        unless(axis == 1, face.y, advance(cx, q.origin.y, step.y, e.t.top, e.t.bottom)),
        unless(axis == 2, face.z, advance(cx, q.origin.z, step.z, e.t.top, e.t.bottom))))
    out.point, out.normal = point.point, Point(
        select(axis == 0, select(q.origin.x < q.lo.x, -1.0, 1.0), 0.0),
        select(axis == 1, select(q.origin.y < q.lo.y, -1.0, 1.0), 0.0),
        select(axis == 2, select(q.origin.z < q.lo.z, -1.0, 1.0), 0.0))
    if axis < 0:
        out.normal = unit(cx, 3, back).point
    return raycast_box(cx, 3, q, &out.inside) & e.sure & point.sure
