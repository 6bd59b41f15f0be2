# Two triangles that an artist would call a fault, within a tolerance. predicates/faults.pxd says
# what each question means. None runs in a vector loop, so they may branch.
#
# No direction is normalised: a length along w is a dot product with w, and tol becomes tol |w|.
# The two are compared by their squares. The *view* of two triangles is the sum of their normals,
# each as long as twice its triangle's area. If they face alike, both run counter-clockwise in it.

cdef struct FacePair:
    Triangle one
    Triangle other
    double tol


cdef inline Triangle next_side(Triangle t) noexcept nogil:
    """The same triangle, with bc in the place of ab."""
    return Triangle(t.b, t.c, t.a)


cdef inline Vec area_normal(Context cx, Triangle t) noexcept nogil:
    return wedge(3, between(cx, 3, t.a, t.b), between(cx, 3, t.a, t.c))


cdef inline Vec view_of(Context cx, const FacePair *q) noexcept nogil:
    cdef Vec m = area_normal(cx, q.one), n = area_normal(cx, q.other)
    return Vec(add(m.x, n.x), add(m.y, n.y), add(m.z, n.z))


cdef inline double past_tol(Context cx, Vec w, Num limit, Point start, Point end) noexcept nogil:
    """1 or -1 if `end` is more than tol ahead of `start` or behind it along w, 0 if not, or NaN.

    `limit` is the square of tol |w|.
    """
    cdef Num height = dot(3, w, between(cx, 3, start, end))
    cdef Sign over = sign(sub(square(height), limit))
    if at_most_zero(over) | is_zero(height):
        return 0.0
    return sign(height).value if over.above else NAN


cdef inline Num limit_along(Context cx, Vec w, double tol) noexcept nogil:
    return mul(square(num(cx, tol)), length2(3, w))


cdef inline Flag facing_sign(Context cx, int dim, const FacePair *q, double *side) noexcept nogil:
    """The sign of the normals' dot product."""
    return put_sign(sign(dot(3, area_normal(cx, q.one), area_normal(cx, q.other))), side)


cdef inline Flag plane_sides(Context cx, int dim, const FacePair *q, double *sides) noexcept nogil:
    """`past_tol` for each of the other's three corners, against the plane of the one."""
    cdef Vec normal = area_normal(cx, q.one)
    cdef Num limit = limit_along(cx, normal, q.tol)
    cdef const Point *corners = &q.other.a
    cdef int k
    for k in range(3):
        sides[k] = past_tol(cx, normal, limit, q.one.a, corners[k])
        if sides[k] != sides[k]:
            return False
    return True


cdef inline Flag interlock_along(
    Context cx, int dim, const FacePair *q, double *truth
) noexcept nogil:
    """Whether no move of tol parts them, along the normal of their two sides ab.

    It is true for parallel sides, which have no normal. Each b is level with its a.
    """
    cdef Triangle s = q.one, t = q.other
    cdef Vec w = wedge(3, between(cx, 3, s.a, s.b), between(cx, 3, t.a, t.b))
    cdef Num limit = limit_along(cx, w, q.tol)
    cdef Flag ahead = False, behind = False, sure = True
    cdef double side
    cdef int k
    for k in range(4):
        side = past_tol(cx, w, limit, s.c if k & 1 else s.a, t.c if k & 2 else t.a)
        ahead, behind, sure = ahead | (side > 0), behind | (side < 0), sure & (side == side)
    cdef Sign size = sign(length2(3, w))
    truth[0] = select((ahead & behind) | size.zero, 1.0, 0.0)
    return (ahead & behind) | size.zero | (sure & size.above)


cdef inline double reach_past(
    Context cx, Vec w, Num limit, const Triangle *t, const Point *points, int count
) noexcept nogil:
    """1 if one of some points is more than tol past the side ab along w, 0 if none is, or NaN."""
    cdef double side, truth = 0.0
    cdef int k
    for k in range(count):
        side = past_tol(cx, w, limit, t.a, points[k])
        if side > 0:
            return 1.0
        if side != side:
            truth = NAN
    return truth


cdef inline Flag overlap_in_view(
    Context cx, int dim, const FacePair *q, double *truth
) noexcept nogil:
    """Whether in their view each reaches more than tol inside every side of both.

    These are the separating axes of two triangles in a plane. The other may be the segment ab, with
    c equal to b. That has no width, and only two sides.
    """
    cdef Vec view = view_of(cx, q), inward
    cdef Triangle[2] both = [q.one, q.other]
    cdef Flag is_segment = same(3, q.other.b, q.other.c), sure = True
    cdef Triangle t
    cdef Num limit
    cdef double reaches
    cdef int k, which
    truth[0] = 0.0
    # The widths come last, since nearly all pairs are dismissed before them.
    for k in range(12):
        which = k & 1
        t = both[which] = next_side(both[which])
        if is_segment and which and (k >= 6 or same(3, t.a, t.b)):
            continue
        inward = wedge(3, view, between(cx, 3, t.a, t.b))
        limit = limit_along(cx, inward, q.tol)
        reaches = reach_past(cx, inward, limit, &t, &both[1 - which].a if k < 6 else &t.c,
                             3 if k < 6 else 1)
        if reaches == 0:
            return True
        sure &= reaches == 1
    truth[0] = 1.0
    return sure


cdef inline Sign gap_in_view(
    Context cx, Vec view, Vec w, Point start, Point end, double tol
) noexcept nogil:
    """The sign of a gap less tol: that along the view, between the planes across w at two points.

    The gap is |w . (end - start)| |view| / |w . view|.
    """
    cdef Num height = dot(3, w, between(cx, 3, start, end))
    return sign(sub(mul(square(height), length2(3, view)),
                    mul(square(num(cx, tol)), square(dot(3, w, view)))))


cdef inline Flag stay_close(Context cx, int dim, const FacePair *q, double *truth) noexcept nogil:
    """Whether they are at most tol apart along their view, wherever they overlap in it.

    The gap is linear, so it is widest at a corner of the overlap. That is a corner of one that is
    in the other, or a crossing of two sides.
    """
    cdef Vec view = view_of(cx, q), w
    cdef Triangle[2] both = [q.one, q.other]
    cdef const Point *own
    cdef const Point *others
    cdef double[2][3][3] left  # the sign of each corner against each side of the other triangle
    cdef Flag sure = True, is_flat
    cdef Sign gap
    cdef int which, i, j
    truth[0] = 1.0
    for which in range(2):
        own, others = &both[which].a, &both[1 - which].a
        w, is_flat = area_normal(cx, both[which]), True
        for j in range(3):
            gap = gap_in_view(cx, view, w, own[0], others[j], q.tol)
            is_flat &= at_most_zero(gap)
            for i in range(3):
                left[which][j][i] = sign(dot(3, view, wedge(
                    3, between(cx, 3, own[i], own[(i + 1) % 3]),
                    between(cx, 3, own[i], others[j])))).value
            if not (at_most_zero(gap) or right_of_any(left[which][j])):
                if gap.above and left_of_all(left[which][j]):
                    truth[0] = 0.0
                    return True
                sure = False
        if is_flat:
            return True

    own, others = &q.one.a, &q.other.a
    cdef double across_own, across_other  # negative if the other side's ends straddle this side
    for i in range(3):
        for j in range(3):
            across_own = left[0][j][i] * left[0][(j + 1) % 3][i]
            across_other = left[1][i][j] * left[1][(i + 1) % 3][j]
            if across_own >= 0 or across_other >= 0:
                continue
            w = wedge(3, between(cx, 3, own[i], own[(i + 1) % 3]),
                      between(cx, 3, others[j], others[(j + 1) % 3]))
            gap = gap_in_view(cx, view, w, own[i], others[j], q.tol)
            if gap.above and across_own < 0 and across_other < 0:
                truth[0] = 0.0
                return True
            sure &= at_most_zero(gap)
    return sure


cdef inline Flag left_of_all(const double *left) noexcept nogil:
    """Whether three signs, which may be NaN, surely put a point in a triangle or on its sides."""
    return (left[0] >= 0) & (left[1] >= 0) & (left[2] >= 0)


cdef inline Flag right_of_any(const double *left) noexcept nogil:
    return (left[0] < 0) | (left[1] < 0) | (left[2] < 0)
