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
    if always_sure() and not (above | below):  # edge-on is rare, and left to exact arithmetic
        pierce_edge_on(cx, q, &p)
    return p


cdef inline Flag meets_edge(
    Context cx, Point origin, Vec step, Point start, Point end, Fraction *t, Fraction *share
) noexcept nogil:
    """Where a ray first meets an edge that lies in one plane with it. Exact arithmetic only.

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


cdef inline void pierce_edge_on(Context cx, const TriangleCast *q, Piercing *p) noexcept nogil:
    """For a ray in the triangle's plane, or a triangle without area. Exact arithmetic only.

    The first shared point is the origin, or else on ab, ac or bc. A tie goes to the first of those.
    """
    cdef Vec s = between(cx, 3, q.a, q.origin)
    cdef Num area = length2(3, p.normal)
    cdef Fraction zero = Fraction(num(cx, 0.0), num(cx, 1.0)), t, share
    cdef int edge
    p.t = zero
    p.u = Fraction(dot(3, wedge(3, s, between(cx, 3, q.a, q.c)), p.normal), area)
    p.v = Fraction(dot(3, wedge(3, between(cx, 3, q.a, q.b), s), p.normal), area)
    cdef Flag inside = not (vanishes(area) or sign(p.u.top).below or sign(p.v.top).below
                            or sign(sub(add(p.u.top, p.v.top), area)).above)
    cdef Flag hit = inside
    for edge in range(0 if inside else 3):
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
