# The exact questions about the plane of a triangle. Neighbours in a level are coplanar, or a
# rounding from it, so these try fixed-width integers first. Each is long: compile it in only once.

from segfast._core.machine cimport Flag
from segfast._exact.arithmetic cimport exact, fine, fixed
from segfast._exact.arithmetic.scaling cimport factor_for, shrunk, sizes_of, stretched
from segfast._exact.arithmetic.signs cimport Formula
from segfast._exact.predicates.decide cimport Formulas, decide
from segfast._exact.predicates.solids cimport side_of_plane
from segfast._exact.shapes cimport Point, Triangle, has_corner


cdef inline Point make_whole(Point *points, int n) noexcept nogil:
    """Scale each axis for fixed.pxd, which changes no side. Returns the factors."""
    cdef Point sizes = sizes_of(points, n)
    cdef Point factors = Point(factor_for(sizes.x), factor_for(sizes.y), factor_for(sizes.z))
    cdef int i
    for i in range(n):
        points[i] = stretched(points[i], factors)
    return factors


cdef inline bint in_integers(void *formula, const void *question, void *answer) noexcept nogil:
    """Whether a formula of fixed.pxd answers a scaled question."""
    cdef Flag declined
    (<Formula>formula)(fixed.in_integers(False, &declined), 3, question, answer)
    return not declined


cdef inline int close_side_of_plane(const Triangle *t, const Point *p) except -2 nogil:
    """`side_of_plane`, for a point that a screen has left in doubt."""
    cdef double side
    cdef int axis
    for axis in range(3):
        if (&p.x)[axis] == (&t.a.x)[axis] == (&t.b.x)[axis] == (&t.c.x)[axis]:
            return 0
    if has_corner(t[0], p[0]):
        return 0
    cdef Point[4] points = [t.a, t.b, t.c, p[0]]
    make_whole(points, 4)
    cdef fixed.PointAndTriangles q = fixed.PointAndTriangles(points[3], <Triangle *>points, NULL, 0)
    if in_integers(<void *>fixed.side_of_plane, &q, &side):
        return <int>side
    return side_of_plane(p[0], t)


cdef inline int cross_plane(const Triangle *t, Point p, Point q, Point *point) except -1 nogil:
    """Where the line pq crosses a plane that it is not parallel to, correctly rounded."""
    cdef fixed.FaceAndEdge question = fixed.FaceAndEdge(t[0], p, q), scaled = question
    cdef Point factors = make_whole(&scaled.face.a, 5)
    if in_integers(<void *>fixed.face_crossing, &scaled, point):
        point[0] = shrunk(point[0], factors)
        return 0
    return decide(Formulas(NULL, <void *>fine.face_crossing, <void *>exact.face_crossing),
                  False, &question, point)
