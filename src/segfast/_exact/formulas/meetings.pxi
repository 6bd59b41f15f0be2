# Where two triangles meet. Whether they do, and how, follows from the sides of planes and lines
# that their corners are on, and predicates/meetings.pyx puts those together.

cdef struct FaceAndEdge:
    Triangle face
    Point p
    Point q


cdef inline Flag face_crossing(
    Context cx, int dim, const FaceAndEdge *q, Point *point
) noexcept nogil:
    """Where the line pq crosses the plane of a triangle, to which it is not parallel."""
    cdef Vec normal = wedge(
        3, between(cx, 3, q.face.a, q.face.b), between(cx, 3, q.face.a, q.face.c))
    cdef Vec step = between(cx, 3, q.p, q.q)
    cdef Num top = dot(3, normal, between(cx, 3, q.p, q.face.a))
    cdef RoundedPoint found = point_at(cx, 3, q.p, step, top, dot(3, normal, step))
    point[0] = found.point
    return found.sure
