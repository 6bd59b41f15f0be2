# The point of a triangle that is nearest to another point, which is called its foot.
# These run one at a time, so they may branch.

cdef enum Region:
    FACE
    EDGE_AB  # with both its ends
    EDGE_AC
    EDGE_BC

cdef struct Feature:  # the part of a triangle that is nearest to a point
    Region region
    Point start       # of the edge
    Point end
    Clamp place       # on the edge; it is sure only if the region is too


cdef inline Flag is_beyond(
    Context cx, Point p, Point start, Point end, Point third, Clamp place, Flag *sure
) noexcept nogil:
    """Whether p projects strictly inside an edge, and is not on the third corner's side of it.

    The triangle's nearest point is then on that edge. It clears `sure` if it cannot tell.
    """
    if place.at_start or place.at_end:
        return False
    cdef Vec edge = between(cx, 3, start, end)
    cdef Sign inward = zero_if(same(3, third, start) | same(3, third, end), sign(
        dot(3, wedge(3, edge, between(cx, 3, start, p)),
            wedge(3, edge, between(cx, 3, start, third)))))
    sure[0] &= known(inward)
    return at_most_zero(inward)


cdef inline Feature feature_of(Context cx, Point p, const Triangle *t) noexcept nogil:
    """The Voronoi region of the triangle that holds p. A corner is given as an edge's end."""
    cdef Feature[3] edges
    cdef Feature *f = edges
    cdef int k
    for k in range(3):
        f = edges + k
        f.region, f.start, f.end = <Region>(EDGE_AB + k), (&t.a)[k == 2], (&t.b)[k > 0]
        f.place = projection(cx, 3, p, f.start, f.end, <int>SEGMENT)
    cdef Clamp ab = edges[0].place, ac = edges[1].place, bc = edges[2].place
    cdef Flag sure = ab.sure & ac.sure & bc.sure
    cdef Flag at_a = ab.at_start & ac.at_start, at_b = (ab.at_end | same(3, t.a, t.b)) & bc.at_start
    cdef Flag at_c = (ac.at_end | same(3, t.a, t.c)) & (bc.at_end | same(3, t.b, t.c))
    for k in range(3):
        f = edges + k
        if ((k == 0 and (at_a or at_b)) or (k == 1 and at_c)
                or is_beyond(cx, p, f.start, f.end, (&t.a)[2 - k], f.place, &sure)):
            break
    else:
        f.region = FACE
    f.place.sure = sure
    return f[0]


cdef inline Fraction gap_to(Context cx, Point p, const Triangle *t, Feature f) noexcept nogil:
    """The squared distance from p to its feature of the triangle."""
    if f.region != FACE:
        return distance2(cx, 3, p, f.start, f.end, f.place)
    cdef Vec normal = wedge(3, between(cx, 3, t.a, t.b), between(cx, 3, t.a, t.c))
    return Fraction(square(dot(3, between(cx, 3, t.a, p), normal)), length2(3, normal))


cdef inline Flag triangle_within(
    Context cx, int dim, const PointAndTriangles *q, double *order
) noexcept nogil:
    """The sign of the point's distance less the limit."""
    cdef Feature f = feature_of(cx, q.p, q.triangle)
    cdef Fraction gap = gap_to(cx, q.p, q.triangle, f)
    return f.place.sure & put_sign(sign(sub(gap.top, mul(square(num(cx, q.limit)), gap.bottom))),
                                   order)


cdef inline Flag same_feature(
    Context cx, const PointAndTriangles *q, Feature f, Feature g
) noexcept nogil:
    """Whether two features are plainly one corner, one edge or one plane, and so equally far.

    That is common between neighbours in a mesh.
    """
    if f.region == FACE or g.region == FACE:
        return f.region == g.region and in_plane_of(cx, q.triangle, q.rival)
    cdef Point a = choose(f.place.at_end, f.end, f.start), b = choose(f.place.at_start, f.start,
                                                                      f.end)
    cdef Point c = choose(g.place.at_end, g.end, g.start), d = choose(g.place.at_start, g.start,
                                                                      g.end)
    return (same(3, a, c) & same(3, b, d)) | (same(3, a, d) & same(3, b, c))


cdef inline Flag triangle_nearer(
    Context cx, int dim, const PointAndTriangles *q, double *order
) noexcept nogil:
    """The sign of the triangle's distance from the point less the rival's."""
    cdef Feature[2] f
    cdef Fraction[2] gap
    cdef int k
    for k in range(2):
        f[k] = feature_of(cx, q.p, q.rival if k else q.triangle)
        if not f[k].place.sure:
            return False
    order[0] = 0.0
    if same_feature(cx, q, f[0], f[1]):
        return True
    for k in range(2):
        gap[k] = gap_to(cx, q.p, q.rival if k else q.triangle, f[k])
    return put_sign(excess(gap[0], gap[1]), order)


cdef inline Flag triangle_foot(
    Context cx, int dim, const PointAndTriangles *q, Foot *out
) noexcept nogil:
    """The triangle's point that is nearest to p, with its barycentric u and v and its distance."""
    cdef const Triangle *t = q.triangle
    cdef Point p = q.p
    cdef Feature f = feature_of(cx, p, t)
    cdef Closest foot
    cdef int back
    cdef Flag sure = f.place.sure
    if f.region != FACE:
        # On bc, u is measured back from c, since 1 - v would round twice.
        out.u = out.v = 0.0
        for back in range(2 if f.region == EDGE_BC else 1):
            sure &= foot_of(cx, 3, p, choose(back, f.end, f.start), choose(back, f.start, f.end),
                            <int>SEGMENT, &foot)
            out.point, out.distance = foot.point, foot.distance
            if back or f.region == EDGE_AB:
                out.u = foot.t
            else:
                out.v = foot.t
        return sure

    cdef Vec e = between(cx, 3, t.a, t.b), g = between(cx, 3, t.a, t.c), s = between(cx, 3, t.a, p)
    cdef Vec normal = wedge(3, e, g)
    cdef Num area = length2(3, normal), depth = neg(dot(3, s, normal))
    cdef Rounded u = quotient(dot(3, wedge(3, s, g), normal), area)
    cdef Rounded v = quotient(dot(3, wedge(3, e, s), normal), area)
    cdef Rounded distance = square_root(cx, square(depth), area)
    cdef RoundedPoint at = assemble(
        unless(level(t.a.x, t.b.x, t.c.x), t.a.x, moved(cx, p.x, normal.x, depth, area)),
        unless(level(t.a.y, t.b.y, t.c.y), t.a.y, moved(cx, p.y, normal.y, depth, area)),
        unless(level(t.a.z, t.b.z, t.c.z), t.a.z, moved(cx, p.z, normal.z, depth, area)))
    out[0] = Foot(at.point, u.value, v.value, distance.value)
    return sure & u.sure & v.sure & distance.sure & at.sure
