# Closest points. The place on each shape is decided from signs; only then is anything rounded.

cdef struct PointAndShape:
    Point p
    Point a
    Point b
    double kind  # the Shape of ab

cdef struct Approach:
    Point point_a
    Point point_b
    double t
    double u
    double distance

cdef struct Clamp:  # where a parameter falls against a shape's range
    Flag at_start
    Flag at_end
    Flag sure


cdef inline Clamp clamp(
    double shape, Flag no_length, Sign past_start, Sign past_end
) noexcept nogil:
    """From the signs of t and of t - 1. A shape without length is clamped to its start."""
    cdef Flag at_start = no_length | ((not is_a(shape, LINE)) & at_most_zero(past_start))
    cdef Flag at_end = (not at_start) & is_a(shape, SEGMENT) & at_least_zero(past_end)
    cdef Flag inside = ((is_a(shape, LINE) | past_start.above)
                        & ((not is_a(shape, SEGMENT)) | past_end.below))
    return Clamp(at_start, at_end, at_start | at_end | inside)


cdef inline Clamp projection(
    Context cx, int dim, Point p, Point a, Point b, double shape
) noexcept nogil:
    """Whether the point of ab nearest to p is an end."""
    cdef Vec ab = between(cx, dim, a, b)
    return clamp(shape, same(dim, a, b), sign(dot(dim, ab, between(cx, dim, a, p))),
                 sign(dot(dim, ab, between(cx, dim, b, p))))


cdef inline Fraction distance2(
    Context cx, int dim, Point p, Point a, Point b, Clamp place
) noexcept nogil:
    """The squared distance from p to the shape ab, given where p projects."""
    cdef Flag at_an_end = place.at_start | place.at_end
    cdef Vec ab = between(cx, dim, a, b)
    cdef Fraction end = Fraction(ab.x, num(cx, 1.0)), line = end
    if at_an_end | (not cx.lazy):
        end.top = length2(dim, between(cx, dim, choose(place.at_end, b, a), p))
    if (not at_an_end) | (not cx.lazy):
        line = Fraction(area2(dim, close_wedge(dim, ab, between(cx, dim, a, p))), length2(dim, ab))
    return Fraction(pick(at_an_end, end.top, line.top), pick(at_an_end, end.bottom, line.bottom))


cdef inline Flag foot_of(
    Context cx, int dim, Point p, Point a, Point b, double shape, Closest *out
) noexcept nogil:
    """The point of the shape ab that is nearest to p, with its parameter and distance."""
    cdef Clamp place = projection(cx, dim, p, a, b, shape)
    cdef Flag at_an_end = place.at_start | place.at_end
    cdef Fraction gap = distance2(cx, dim, p, a, b, place)
    cdef Rounded distance = square_root(cx, gap.top, gap.bottom), t = Rounded(0.0, False)
    cdef RoundedPoint foot = RoundedPoint(p, False)
    cdef Vec ab = between(cx, dim, a, b)
    cdef Num along
    if builds(cx, not at_an_end):
        along = dot(dim, ab, between(cx, dim, a, p))
        t = quotient(along, gap.bottom)
        foot = point_at(cx, dim, a, ab, along, gap.bottom)
    t = unless(at_an_end, select(place.at_end, 1.0, 0.0), t)
    foot = point_unless(at_an_end, choose(place.at_end, b, a), foot)
    out.point, out.t, out.distance = foot.point, t.value, distance.value
    return place.sure & foot.sure & t.sure & distance.sure


cdef inline Flag closest_point(
    Context cx, int dim, const PointAndShape *q, Closest *out
) noexcept nogil:
    return foot_of(cx, dim, q.p, q.a, q.b, q.kind, out)


cdef inline Flag closest_on_segment(
    Context cx, int dim, const PointAndSegment *q, Closest *out
) noexcept nogil:
    return foot_of(cx, dim, q.p, q.a, q.b, <int>SEGMENT, out)


cdef inline Flag closest_approach(
    Context cx, int dim, const TwoShapes *q, Approach *out
) noexcept nogil:
    """The nearest points of two shapes, with their parameters and distance."""
    # The squared distance is convex in (t, u). So: take the lines' t, or 0 if they are parallel,
    # and clamp it; find the best u for it; and if that needs clamping, find the best t again.
    # Either both lines' parameters stand, or the answer is an end and its closest point.
    cdef Vec r = between(cx, dim, q.a, q.b), s = between(cx, dim, q.c, q.d)
    cdef Vec w = between(cx, dim, q.a, q.c)
    cdef Vec normal = wedge(dim, r, s), ws = wedge(dim, w, s), wr = wedge(dim, w, r)
    cdef Num bottom = area2(dim, normal)
    cdef Num t_top = dot_wedges(dim, ws, normal)
    cdef Num u_top = dot_wedges(dim, wr, normal)
    cdef Sign skew = sign(bottom)
    cdef Clamp on_first = clamp(q.first, skew.zero, sign(t_top), sign(sub(t_top, bottom)))
    cdef Clamp on_second = clamp(q.second, False, sign(u_top), sign(sub(u_top, bottom)))
    cdef Flag first_clamped = on_first.at_start | on_first.at_end
    cdef Point end = choose(on_first.at_end, q.b, q.a)
    cdef Clamp from_end
    if builds(cx, first_clamped):
        from_end = projection(cx, dim, end, q.c, q.d, q.second)
        on_second = Clamp(either(first_clamped, from_end.at_start, on_second.at_start),
                          either(first_clamped, from_end.at_end, on_second.at_end),
                          either(first_clamped, from_end.sure, on_second.sure))
    # If u is clamped, an end of cd is projected onto ab, and not an end of ab onto cd.
    cdef Flag swap = on_second.at_start | on_second.at_end
    cdef Flag clamped = first_clamped | swap
    cdef Flag sure = known(skew) & on_first.sure & on_second.sure

    cdef RoundedPoint p, other
    cdef Rounded t, u, distance = Rounded(0.0, True)
    out[0] = Approach(nowhere(), nowhere(), NAN, NAN, NAN)
    if builds(cx, not clamped):
        t, u = quotient(t_top, bottom), quotient(u_top, bottom)
        p = other = point_at(cx, dim, q.a, r, t_top, bottom)
        if dim == 3:
            other = point_at(cx, dim, q.c, s, u_top, bottom)
            distance = square_root(cx, square(dot(3, w, normal)), bottom)
        out.point_a, out.point_b, out.distance = p.point, other.point, distance.value
        out.t, out.u = t.value, u.value
        sure = sure & (clamped | (p.sure & other.sure & t.sure & u.sure & distance.sure))

    cdef Closest foot
    cdef double at
    if builds(cx, clamped):
        end = tidy(choose(swap, choose(on_second.at_end, q.d, q.c), end))
        at = select(either(swap, on_second.at_end, on_first.at_end), 1.0, 0.0)
        sure = sure & ((not clamped) | foot_of(
            cx, dim, end, choose(swap, q.a, q.c), choose(swap, q.b, q.d),
            select(swap, q.first, q.second), &foot))
        out.point_a = choose(clamped, choose(swap, foot.point, end), out.point_a)
        out.point_b = choose(clamped, choose(swap, end, foot.point), out.point_b)
        out.t = select(clamped, select(swap, foot.t, at), out.t)
        out.u = select(clamped, select(swap, at, foot.t), out.u)
        out.distance = select(clamped, foot.distance, out.distance)
    return sure
