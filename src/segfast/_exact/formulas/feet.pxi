# The point of a triangle that is nearest to another point, which is called its foot. First its
# feature is found, and the other formulas are given that. All but `foot_on_face` may branch.

from segfast._core.lanes cimport lowest_bit
from segfast._exact.features cimport (
    AT_A, AT_B, AT_C, ON_AB, ON_AC, ON_BC, ON_FACE, Feature, end_of_feature, start_of_feature,
)

cdef struct PointAndFace:
    Point p
    Triangle triangle

cdef struct PointAndFeatures:
    Point p
    const Triangle *triangles[2]  # the second is a rival, for `feature_nearer`
    Feature[2] features
    double limit                  # for `feature_within`

cdef struct Regions:  # a bit for each Feature
    unsigned inside   # whose region surely holds the point
    unsigned outside  # and whose region surely does not


cdef inline Regions region(
    Feature f, Regions r, Sign first, Sign second, Sign third
) noexcept nogil:
    """Add the region where none of three signs is above zero."""
    r.inside |= <unsigned>(at_most_zero(first) & at_most_zero(second) & at_most_zero(third)) << f
    r.outside |= <unsigned>(first.above | second.above | third.above) << f
    return r


cdef inline Sign strictly(Sign s) noexcept nogil:
    """The same, but with zero taken as above, so that `region` needs it to be below."""
    return Sign(at_least_zero(s), s.below, False, s.value)


cdef inline Flag triangle_feature(
    Context cx, int dim, const PointAndFace *q, double *feature
) noexcept nogil:
    """The feature whose region holds p (Ericson, "Real-Time Collision Detection", 5.1.5).

    `ab` is how far p lies past a towards b, times their distance, and likewise for the others.
    """
    cdef Point p = q.p, a = q.triangle.a, b = q.triangle.b, c = q.triangle.c
    cdef Vec e = between(cx, 3, a, b), f = between(cx, 3, a, c), g = between(cx, 3, b, c)
    cdef Vec from_a = between(cx, 3, a, p), from_b = between(cx, 3, b, p)
    cdef Vec from_c = between(cx, 3, c, p)
    cdef Num ab = dot(3, e, from_a), ba = neg(dot(3, e, from_b)), ac = dot(3, f, from_a)
    cdef Num ca = neg(dot(3, f, from_c)), bc = dot(3, g, from_b), cb = neg(dot(3, g, from_c))
    cdef Sign past_ab = sign(ab), past_ba = sign(ba), past_ac = sign(ac), past_ca = sign(ca)
    cdef Sign past_bc = sign(bc), past_cb = sign(cb)

    # The barycentric weights of p's projection on the plane, times the normal's squared length.
    cdef Flag is_line = same(3, a, b) | same(3, a, c) | same(3, b, c)
    cdef Sign of_a = zero_if(is_line, sign(add(mul(ca, bc), mul(cb, sub(ba, bc)))))
    cdef Sign of_b = zero_if(is_line, sign(add(mul(ab, ca), mul(ac, sub(cb, ca)))))
    cdef Sign of_c = zero_if(is_line, sign(add(mul(ac, ba), mul(ab, sub(bc, ba)))))

    cdef Regions r = region(AT_A, Regions(1u << ON_FACE, 0), past_ab, past_ac, past_ac)
    r = region(AT_B, r, past_ba, past_bc, past_bc)
    r = region(AT_C, r, past_ca, past_cb, past_cb)
    r = region(ON_AB, r, of_c, strictly(opposite(past_ab)), strictly(opposite(past_ba)))
    r = region(ON_AC, r, of_b, strictly(opposite(past_ac)), strictly(opposite(past_ca)))
    r = region(ON_BC, r, of_a, strictly(opposite(past_bc)), strictly(opposite(past_cb)))
    cdef int first = lowest_bit(~r.outside)
    feature[0] = first
    return r.inside >> first & 1


cdef inline Fraction gap_to(Context cx, Point p, const Triangle *t, Feature f) noexcept nogil:
    """The squared distance from p to its feature of the triangle."""
    if f != ON_FACE:
        return distance2(cx, 3, p, start_of_feature(t, f), end_of_feature(t, f),
                         Clamp(f in (AT_A, AT_B, AT_C), False, True))
    cdef Vec normal = wedge(3, between(cx, 3, t.a, t.b), between(cx, 3, t.a, t.c))
    return Fraction(square(dot(3, between(cx, 3, t.a, p), normal)), length2(3, normal))


cdef inline Flag feature_within(
    Context cx, int dim, const PointAndFeatures *q, double *order
) noexcept nogil:
    """The sign of the point's distance less the limit."""
    cdef Fraction gap = gap_to(cx, q.p, q.triangles[0], q.features[0])
    return put_sign(sign(sub(gap.top, mul(square(num(cx, q.limit)), gap.bottom))), order)


cdef inline Flag feature_nearer(
    Context cx, int dim, const PointAndFeatures *q, double *order
) noexcept nogil:
    """The sign of the first feature's distance from the point less the second's."""
    cdef Fraction[2] gap
    cdef int k
    if (q.features[0] == ON_FACE == q.features[1]
            and in_plane_of(cx, q.triangles[0], q.triangles[1])):
        order[0] = 0.0  # which is cheaper to show than that two fractions are equal
        return True
    for k in range(2):
        gap[k] = gap_to(cx, q.p, q.triangles[k], q.features[k])
    return put_sign(excess(gap[0], gap[1]), order)


cdef inline Flag foot_on_face(Context cx, int dim, const PointAndFace *q, Foot *out) noexcept nogil:
    """The projection of p on a triangle's plane, with its barycentric u and v and its distance."""
    cdef Point p = q.p, a = q.triangle.a, b = q.triangle.b, c = q.triangle.c
    cdef Vec e = between(cx, 3, a, b), f = between(cx, 3, a, c), s = between(cx, 3, a, p)
    cdef Vec normal = wedge(3, e, f), twist = wedge(3, normal, s)
    cdef Num area = length2(3, normal), depth
    cdef Rounded u = quotient(dot(3, f, twist), area), v = quotient(neg(dot(3, e, twist)), area)

    # Where the corners agree on an axis, p moves along that alone, and one subtraction rounds how
    # far. That is often a tie, which no error bound could settle.
    cdef Flag x = level(a.x, b.x, c.x), y = level(a.y, b.y, c.y), z = level(a.z, b.z, c.z)
    cdef Flag is_level = x | y | z
    cdef Point flat = Point(select(x, a.x, p.x), select(y, a.y, p.y), select(z, a.z, p.z))
    cdef Rounded distance = Rounded(0.0, False)
    cdef RoundedPoint at = RoundedPoint(p, False)
    if builds(cx, not is_level):
        depth = neg(dot(3, s, normal))
        distance = square_root(cx, square(depth), area)
        at = assemble(moved(cx, p.x, normal.x, depth, area), moved(cx, p.y, normal.y, depth, area),
                      moved(cx, p.z, normal.z, depth, area))
    distance = unless(is_level, fabs(p.x - flat.x) + fabs(p.y - flat.y) + fabs(p.z - flat.z),
                      distance)
    at = point_unless(is_level, flat, at)
    out[0] = Foot(at.point, u.value, v.value, distance.value)
    return u.sure & v.sure & distance.sure & at.sure
