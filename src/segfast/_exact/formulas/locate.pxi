# Where a point lies against a line or a segment.


cdef inline Sign side(Context cx, Point a, Point b, Point p) noexcept nogil:
    """Above zero if p is left of ab."""
    # If p is b, the result is a true zero, but no error bound could show that.
    return zero_if(cx.prove & same(2, p, b),
                   sign(cross(between(cx, 2, a, b), between(cx, 2, a, p))))


cdef inline Flag orient(Context cx, int dim, const Corner *q, double *turn) noexcept nogil:
    return put_sign(side(cx, q.a, q.b, q.c), turn)


cdef inline Flag classify(
    Context cx, int dim, const PointAndSegment *q, double *location
) noexcept nogil:
    """The Location of p against the segment ab, with no tolerance."""
    cdef Point p = q.p, a = q.a, b = q.b
    cdef Vec w = wedge(dim, between(cx, dim, a, b), between(cx, dim, a, p))
    cdef Sign x = sign(w.x), y = sign(w.y), z = sign(w.z)
    cdef Flag off = x.above | x.below | y.above | y.below | z.above | z.below
    cdef Flag on = (x.zero & y.zero & z.zero) | (cx.prove & same(dim, p, b))

    # On the line, comparing coordinates gives the same order as the dot product would.
    cdef Flag forward = precedes(dim, a, b)
    cdef double code = select(either(forward, precedes(dim, b, p), precedes(dim, p, b)),
                              <int>AFTER, <int>INSIDE)
    code = select(either(forward, precedes(dim, p, a), precedes(dim, a, p)), <int>BEFORE, code)
    code = select(same(dim, a, b), <int>OFF_LINE, select(same(dim, p, b), <int>END, code))
    location[0] = select(on, select(same(dim, p, a), <int>START, code), <int>OFF_LINE)
    return on | off


cdef inline Flag classify_near(
    Context cx, int dim, const PointAndSegment *q, double *location
) noexcept nogil:
    """The Location of p against the segment ab, where anything within `tol` counts as touching.

    Within tol of an end it is at the nearer end, or at the start on a tie. Otherwise, within tol of
    the line, its projection says whether it is before, inside or after.
    """
    cdef Point p = q.p, a = q.a, b = q.b
    cdef Vec ab = between(cx, dim, a, b), ap = between(cx, dim, a, p), bp = between(cx, dim, b, p)
    cdef Num tol2 = square(num(cx, q.tol)), to_a = length2(dim, ap), to_b = length2(dim, bp)
    cdef Flag dot_only = same(dim, a, b)

    # Each is the squared distance less the squared tolerance; the line's is scaled by |ab|**2.
    cdef Sign from_a = sign(sub(to_a, tol2)), from_b = sign(sub(to_b, tol2))
    cdef Sign from_line = sign(sub(area2(dim, wedge(dim, ab, ap)), mul(tol2, length2(dim, ab))))
    cdef Sign a_is_farther = zero_if(dot_only, sign(sub(to_a, to_b)))
    cdef Sign past_a = sign(dot(dim, ab, ap)), past_b = sign(dot(dim, ab, bp))

    cdef Flag start = at_most_zero(from_a) & at_most_zero(a_is_farther)
    cdef Flag end = at_most_zero(from_b) & a_is_farther.above
    cdef Flag no_end = from_a.above & from_b.above
    cdef Flag off = no_end & (dot_only | from_line.above)
    cdef Flag on = no_end & at_most_zero(from_line) & known(past_a) & known(past_b)
    cdef double code = select(past_a.below, <int>BEFORE,
                              select(past_b.above, <int>AFTER, <int>INSIDE))
    location[0] = select(start, <int>START, select(end, <int>END, select(off, <int>OFF_LINE, code)))
    return start | end | off | on
