# A ray against a triangle.
#
# With s = origin - a, e = b - a, f = c - a and n = e x f, the ray's line meets the plane at
# t = s . n / bottom, u = f . (s x step) / bottom and v = -e . (s x step) / bottom, where
# bottom = -step . n (Moller and Trumbore). The tops of u, v and 1 - u - v say which way the line
# passes each edge, so it meets the triangle unless they have both signs. If all three are zero, it
# lies in one plane with the triangle.

cdef struct TriangleCast:
    Point origin
    Point direction
    Point a
    Point b
    Point c
    double max_t

cdef struct Piercing:  # where a ray without a max_t first meets a triangle
    Outcome outcome
    Fraction t         # all three have positive bottoms
    Fraction u
    Fraction v
    Flag front         # the corners run counter-clockwise as the ray sees them
    Flag back          # clockwise; if it is neither, the ray meets it edge-on
    Vec step
    Vec normal


cdef inline Fraction flipped_if(Flag condition, Num top, Num bottom) noexcept nogil:
    """The same fraction, with both signs changed if the condition holds."""
    return Fraction(pick(condition, neg(top), top), pick(condition, neg(bottom), bottom))


cdef inline Piercing pierce(Context cx, const TriangleCast *q) noexcept nogil:
    cdef Vec step = ray_step(cx, 3, q.origin, q.direction), s = between(cx, 3, q.a, q.origin)
    cdef Vec e = between(cx, 3, q.a, q.b), f = between(cx, 3, q.a, q.c)
    cdef Vec normal = wedge(3, e, f), twist = wedge(3, s, step)
    cdef Num bottom = neg(dot(3, step, normal)), t_top = dot(3, s, normal)
    cdef Num u_top = dot(3, f, twist), v_top = neg(dot(3, e, twist))
    cdef Sign u = sign(u_top), v = sign(v_top), w = sign(sub(bottom, add(u_top, v_top)))
    cdef Flag above = u.above | v.above | w.above, below = u.below | v.below | w.below
    cdef Flag front = above & at_least_zero(u) & at_least_zero(v) & at_least_zero(w)
    cdef Flag back = below & at_most_zero(u) & at_most_zero(v) & at_most_zero(w)
    cdef Sign ahead = choose_sign(back, opposite(sign(t_top)), sign(t_top))
    cdef Piercing p = Piercing(
        Outcome((front | back) & at_least_zero(ahead),
                (above & below) | ((front | back) & ahead.below)),
        flipped_if(back, t_top, bottom), flipped_if(back, u_top, bottom),
        flipped_if(back, v_top, bottom), front, back, step, normal)
    if always_sure() and not (above | below):  # edge-on is left to the exact arithmetics
        if not (vanishes(normal.x) & vanishes(normal.y) & vanishes(normal.z)):
            pierce_in_plane(cx, q, &p)
        elif cx.lazy:
            pierce_edges(cx, q, &p)
    return p


cdef inline Point projected(Point p, int axis, Flag mirrors) noexcept nogil:
    """Drop an axis. Seen from its positive end, turns keep their sense unless this mirrors them."""
    cdef double x = p.y if axis == 0 else p.z if axis == 1 else p.x
    cdef double y = p.z if axis == 0 else p.x if axis == 1 else p.y
    return Point(x, -y if mirrors else y, 0.0)


cdef inline Fraction in_place_of(Fraction old, Num top, Num bottom) noexcept nogil:
    """top / bottom. In fixed-width integers it keeps the old widths, so that they are constants."""
    return Fraction(pick(True, top, old.top), pick(True, bottom, old.bottom))


cdef inline void pierce_in_plane(Context cx, const TriangleCast *q, Piercing *p) noexcept nogil:
    """For a ray in the plane of a triangle that has area. Exact arithmetics only.

    It is projected so that the corners run counter-clockwise. A ray from outside enters by an edge
    that has the origin on its right, its start on the ray's left and its end on the ray's right.
    """
    cdef int axis = 0 if not vanishes(p.normal.x) else 1 if not vanishes(p.normal.y) else 2
    cdef Flag mirrors = sign(pick(axis == 0, p.normal.x,
                                  pick(axis == 1, p.normal.y, p.normal.z))).below
    cdef Point origin = projected(q.origin, axis, mirrors)
    cdef Vec step = ray_step(cx, 2, origin, projected(q.direction, axis, mirrors))
    cdef Vec a = between(cx, 2, origin, projected(q.a, axis, mirrors))
    cdef Vec b = between(cx, 2, origin, projected(q.b, axis, mirrors))
    cdef Vec c = between(cx, 2, origin, projected(q.c, axis, mirrors))
    cdef Num ab = cross(a, b), bc = cross(b, c), ca = cross(c, a), zero = num(cx, 0.0)
    cdef Num left_a = cross(step, a), left_b = cross(step, b), left_c = cross(step, c)
    cdef Flag inside = not (sign(ab).below | sign(bc).below | sign(ca).below)
    cdef Flag by_ab = sign(ab).below & at_least_zero(sign(left_a)) & at_most_zero(sign(left_b))
    cdef Flag by_bc = sign(bc).below & at_least_zero(sign(left_b)) & at_most_zero(sign(left_c))
    cdef Flag by_ca = sign(ca).below & at_least_zero(sign(left_c)) & at_most_zero(sign(left_a))
    cdef Flag hit = inside | by_ab | by_bc | by_ca
    p.outcome = Outcome(hit, not hit)

    # The weights of the corners at the hit. On an edge, an end weighs the other's distance aside.
    cdef Num at_a = pick(inside, bc, pick(by_ab, neg(left_b), pick(by_bc, zero, left_c)))
    cdef Num at_b = pick(inside, ca, pick(by_ab, left_a, pick(by_bc, neg(left_c), zero)))
    cdef Num at_c = pick(inside, ab, pick(by_ab, zero, pick(by_bc, left_b, neg(left_a))))
    cdef Num total = add(add(at_a, at_b), at_c)
    p.t = in_place_of(p.t, neg(pick(inside, zero, pick(by_ab, ab, pick(by_bc, bc, ca)))), total)
    p.u, p.v = in_place_of(p.u, at_b, total), in_place_of(p.v, at_c, total)


cdef inline Flag meets_edge(
    Context cx, Point origin, Vec step, Point start, Point end, Fraction *t, Fraction *share
) noexcept nogil:
    """Where a ray first meets an edge that lies in one plane with it. Big numbers only.

    `t` is the parameter on the ray, and `share` that on the edge.
    """
    cdef Vec edge = between(cx, 3, start, end), w = between(cx, 3, origin, start)
    cdef Vec across = wedge(3, step, edge), aside = wedge(3, w, step)
    cdef Num zero = num(cx, 0.0), one = num(cx, 1.0), bottom = length2(3, across)
    if not vanishes(bottom):
        t[0] = Fraction(dot(3, wedge(3, w, edge), across), bottom)
        share[0] = Fraction(dot(3, aside, across), bottom)
        return not (sign(t.top).below or sign(share.top).below or sign(sub(share.top,
                                                                           bottom)).above)
    cdef Num to_start = dot(3, w, step), to_end = dot(3, between(cx, 3, origin, end), step)
    if not vanishes(length2(3, aside)) or (sign(to_start).below and sign(to_end).below):
        return False
    cdef Flag end_first = sign(sub(to_end, to_start)).below
    t[0] = Fraction(pick(end_first, to_end, to_start), length2(3, step))
    share[0] = Fraction(pick(end_first, one, zero), one)
    if sign(t.top).below:  # it starts on the edge
        t.top, share[0] = zero, Fraction(neg(dot(3, w, edge)), length2(3, edge))
    return True


cdef inline void pierce_edges(Context cx, const TriangleCast *q, Piercing *p) noexcept nogil:
    """For a triangle without area. Big numbers only.

    The first shared point is on ab, ac or bc. A tie goes to the first of those.
    """
    cdef Fraction zero = Fraction(num(cx, 0.0), num(cx, 1.0)), t, share
    cdef Flag hit = False
    cdef int edge
    for edge in range(3):
        if (meets_edge(cx, q.origin, p.step, choose(edge == 2, q.b, q.a),
                       choose(edge == 0, q.b, q.c),
                       &t, &share) and (not hit or excess(t, p.t).below)):
            hit, p.t = True, t
            p.u, p.v = share if edge == 0 else zero, zero if edge == 0 else share
            if edge == 2:
                p.u = Fraction(sub(share.bottom, share.top), share.bottom)
    p.outcome = Outcome(hit, not hit)


cdef inline Flag level(double a, double b, double c) noexcept nogil:
    """Whether a triangle's corners agree on an axis, so that a hit has that coordinate too."""
    return (a == b) & (a == c)


cdef inline Flag put_piercing(
    Context cx, const TriangleCast *q, Piercing p, TriangleHit *out
) noexcept nogil:
    """Round the numbers of a hit."""
    cdef Rounded t = rounded(p.t), u = rounded(p.u), v = rounded(p.v)
    cdef Point o = q.origin
    cdef RoundedPoint at = assemble(
        unless(level(q.a.x, q.b.x, q.c.x), q.a.x, advance(cx, o.x, p.step.x, p.t.top, p.t.bottom)),
        unless(level(q.a.y, q.b.y, q.c.y), q.a.y, advance(cx, o.y, p.step.y, p.t.top, p.t.bottom)),
        unless(level(q.a.z, q.b.z, q.c.z), q.a.z, advance(cx, o.z, p.step.z, p.t.top, p.t.bottom)))
    out[0] = TriangleHit(t.value, u.value, v.value, at.point)
    return t.sure & u.sure & v.sure & at.sure


cdef inline Flag raycast_triangle(
    Context cx, int dim, const TriangleCast *q, TriangleHit *out
) noexcept nogil:
    cdef Piercing p = pierce(cx, q)
    cdef Outcome v = p.outcome
    out[0] = TriangleHit(NAN, NAN, NAN, nowhere())
    if not builds(cx, v.hit):
        return v.miss
    cdef Sign in_time = sign(sub(mul(finite_limit(cx, q.max_t), p.t.bottom), p.t.top))
    v = require(v, (q.max_t == INFINITY) | (not v.hit), in_time)
    cdef TriangleHit found
    cdef Flag sure = put_piercing(cx, q, p, &found)
    out[0] = TriangleHit(select(v.hit, found.t, NAN), select(v.hit, found.u, NAN),
                         select(v.hit, found.v, NAN), choose(v.hit, found.point, nowhere()))
    return v.miss | (v.hit & sure)
