# The exact questions about the plane of a triangle, each by the first arithmetic that is sure.
# Neighbours in a level are coplanar or a rounding from it, so integers come right after the filter.

from segfast._core.machine cimport Flag
from segfast._exact.arithmetic cimport exact, fine, fixed, rough
from segfast._exact.arithmetic.scaling cimport factor_for, shrunk, sizes_of, stretched
from segfast._exact.arithmetic.signs cimport Formula, filtering
from segfast._exact.predicates.decide cimport Formulas, decide
from segfast._exact.shapes cimport Point, Triangle, has_corner, same

ctypedef int (*Side)(const Triangle *plane, const Point *p) except -2 nogil


cdef inline Point make_whole(Point *points, int n) noexcept nogil:
    """Scale each axis for fixed.pxd, which changes no side. Returns the factors."""
    cdef Point sizes = sizes_of(points, n)
    cdef Point factors = Point(factor_for(sizes.x), factor_for(sizes.y), factor_for(sizes.z))
    cdef int i
    for i in range(n):
        points[i] = stretched(points[i], factors)
    return factors


cdef inline int close_side_of_plane(const Triangle *plane, const Point *p) except -2 nogil:
    cdef rough.FaceAndPoint q = rough.FaceAndPoint(plane[0], p[0])
    cdef Flag declined
    cdef double side
    cdef int axis
    for axis in range(3):
        if (&p.x)[axis] == (&plane.a.x)[axis] == (&plane.b.x)[axis] == (&plane.c.x)[axis]:
            return 0
    if has_corner(plane[0], p[0]) | same(3, plane.a, plane.c) | same(3, plane.b, plane.c):
        return 0
    make_whole(&q.plane.a, 4)
    (<Formula>fixed.face_side)(fixed.in_integers(False, &declined), 3, &q, &side)
    if declined:
        q = rough.FaceAndPoint(plane[0], p[0])
        decide(Formulas(NULL, <void *>fine.face_side, <void *>exact.face_side), False, &q, &side)
    return <int>side


cdef inline int side_of_plane(const Triangle *plane, const Point *p) except -2 nogil:
    """1 if p sees the triangle run counter-clockwise, -1 if clockwise, and 0 from its plane."""
    cdef rough.FaceAndPoint q = rough.FaceAndPoint(plane[0], p[0])
    cdef volatile Side called = close_side_of_plane  # so that it is not inlined
    cdef double side
    return <int>side if rough.face_side(filtering(), 3, &q, &side) else called(plane, p)


cdef inline int cross_plane(const Triangle *plane, Point p, Point q, Point *point) except -1 nogil:
    """Where the line pq crosses a plane that it is not parallel to, correctly rounded."""
    cdef rough.FaceAndEdge question = rough.FaceAndEdge(plane[0], p, q)
    cdef Point factors = make_whole(&question.plane.a, 5)
    cdef Flag declined
    (<Formula>fixed.face_crossing)(fixed.in_integers(False, &declined), 3, &question, point)
    if not declined:
        point[0] = shrunk(point[0], factors)
        return 0
    question = rough.FaceAndEdge(plane[0], p, q)
    return decide(Formulas(NULL, <void *>fine.face_crossing, <void *>exact.face_crossing),
                  False, &question, point)
