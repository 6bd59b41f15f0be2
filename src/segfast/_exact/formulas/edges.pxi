# Questions about the edges of a mesh in 3D, and of a triangulation in 2D. predicates/edges.pxd puts
# them together.

cdef struct TwoEdges:
    Point a
    Point b
    Point c
    Point d
    double tol


cdef inline Flag pass_within(Context cx, int dim, const TwoEdges *q, double *truth) noexcept nogil:
    """Whether two lines come nearest strictly inside both edges, and within tol there."""
    # With n = r x s, they are nearest at t = (w x s).n / n.n and u = (w x r).n / n.n, and are
    # |w.n| / |n| apart. Parallel edges have n = 0, so their t is not above zero.
    cdef Vec r = between(cx, 3, q.a, q.b), s = between(cx, 3, q.c, q.d)
    cdef Vec w = between(cx, 3, q.a, q.c), normal = wedge(3, r, s)
    cdef Num bottom = length2(3, normal)
    cdef Num t_top = dot(3, wedge(3, w, s), normal), u_top = dot(3, wedge(3, w, r), normal)
    cdef Sign past_a = sign(t_top), past_b = sign(sub(t_top, bottom))
    cdef Sign past_c = sign(u_top), past_d = sign(sub(u_top, bottom))
    cdef Sign beyond = sign(sub(square(dot(3, w, normal)), mul(square(num(cx, q.tol)), bottom)))

    cdef Flag inside = past_a.above & past_b.below & past_c.above & past_d.below
    cdef Flag outside = (at_most_zero(past_a) | at_least_zero(past_b)
                         | at_most_zero(past_c) | at_least_zero(past_d))
    cdef Flag passes = inside & at_most_zero(beyond)
    truth[0] = select(passes, 1.0, 0.0)
    return passes | outside | beyond.above


cdef inline Flag shortens(
    Context cx, int dim, const PointAndSegment *q, double *truth
) noexcept nogil:
    """Whether ap and pb are both shorter than ab."""
    cdef Num whole = length2(dim, between(cx, dim, q.a, q.b))
    cdef Sign first = sign(sub(length2(dim, between(cx, dim, q.a, q.p)), whole))
    cdef Sign second = sign(sub(length2(dim, between(cx, dim, q.b, q.p)), whole))
    cdef Flag both = first.below & second.below
    truth[0] = select(both, 1.0, 0.0)
    return both | at_least_zero(first) | at_least_zero(second)


cdef inline Flag incircle(Context cx, int dim, const TwoSegments *q, double *side) noexcept nogil:
    """In 2D: positive if d is inside the circle of the counter-clockwise triangle abc."""
    cdef Vec a = between(cx, 2, q.d, q.a), b = between(cx, 2, q.d, q.b)
    cdef Vec c = between(cx, 2, q.d, q.c)
    cdef Num first_two = add(mul(length2(2, a), cross(b, c)), mul(length2(2, b), cross(c, a)))
    cdef Num whole = add(first_two, mul(length2(2, c), cross(a, b)))
    return put_sign(zero_if(is_zero(whole), sign(whole)), side)
