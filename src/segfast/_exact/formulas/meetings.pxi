# Two triangles: whether they meet, and how. Every decision is the side of a plane, or of a line,
# that a corner is on. predicates/meetings.pyx puts those together.

cdef struct FaceAndPoint:
    Triangle plane
    Point p

cdef struct FaceAndEdge:
    Triangle plane
    Point p
    Point q


cdef inline Vec face_wedge(Context cx, const Triangle *t) noexcept nogil:
    return wedge(3, between(cx, 3, t.a, t.b), between(cx, 3, t.a, t.c))


cdef inline Flag face_side(
    Context cx, int dim, const FaceAndPoint *q, double *side
) noexcept nogil:
    """Positive if p sees the triangle run counter-clockwise. It is zero for one without area."""
    cdef Num height = dot(3, face_wedge(cx, &q.plane), between(cx, 3, q.plane.a, q.p))
    return put_sign(zero_if(is_zero(height), sign(height)), side)


cdef inline Flag face_crossing(
    Context cx, int dim, const FaceAndEdge *q, Point *point
) noexcept nogil:
    """Where an edge crosses a plane that it is not parallel to."""
    cdef Vec normal = face_wedge(cx, &q.plane), step = between(cx, 3, q.p, q.q)
    cdef Num top = dot(3, normal, between(cx, 3, q.p, q.plane.a))
    cdef RoundedPoint found = point_at(cx, 3, q.p, step, top, dot(3, normal, step))
    point[0] = found.point
    return found.sure
