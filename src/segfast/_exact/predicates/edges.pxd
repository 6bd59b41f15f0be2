# The exact questions that the mesh tools ask of vertices and edges in 3D, and that a triangulation
# asks in 2D. A distance of just `tol` counts as within it. The inline functions try a screen first.

from segfast._core.machine cimport least, most
from segfast._exact.questions cimport PointAndSegment, TwoSegments
from segfast._exact.screens.circumcircles cimport incircle_screen
from segfast._exact.screens.triangles cimport may_be_within
from segfast._exact.shapes cimport OFF_LINE, Cuboid, Point, same

# `locate` and `edges_cross`, past their screens.
cdef int locate_exactly(const PointAndSegment *q) except -1 nogil
cdef int cross_exactly(const TwoSegments *q, double tol) except -1 nogil
# `in_circle`, past its screen.
cdef int in_circle_exactly(const TwoSegments *q) except -1 nogil
# Whether ap and pb are both shorter than ab.
cdef int cut_shortens(Point p, Point a, Point b) except -1 nogil


cdef inline Cuboid box_between(Point a, Point b) noexcept nogil:
    return Cuboid(Point(least(a.x, b.x), least(a.y, b.y), least(a.z, b.z)),
                  Point(most(a.x, b.x), most(a.y, b.y), most(a.z, b.z)))


cdef inline int locate(Point p, Point a, Point b, double tol) except -1 nogil:
    """The Location that `classify_point` gives, but OFF_LINE for BEFORE and AFTER too.

    So it is true if p is within tol of the edge ab.
    """
    if not may_be_within(Cuboid(p, p), box_between(a, b), tol):
        return OFF_LINE
    cdef PointAndSegment q = PointAndSegment(p, a, b, tol)
    return locate_exactly(&q)


cdef inline int edges_cross(Point a, Point b, Point c, Point d, double tol) except -1 nogil:
    """Whether two edges are within tol, and no end of either is within tol of the other."""
    if same(3, a, c) | same(3, a, d) | same(3, b, c) | same(3, b, d):
        return False
    cdef TwoSegments q = TwoSegments(a, b, c, d)
    return cross_exactly(&q, tol)


cdef inline int in_circle(Point a, Point b, Point c, Point d) except -1 nogil:
    """Whether d is inside the circle through a, b and c, which must turn counter-clockwise.

    A tie is broken by symbolic perturbation (Edelsbrunner and Mucke): of four distinct points on
    one circle, the last in dictionary order counts as just outside the circle of the other three.
    """
    cdef double side
    cdef TwoSegments q
    if incircle_screen(a, b, c, d, &side):
        return side > 0
    q = TwoSegments(a, b, c, d)
    return in_circle_exactly(&q)
