# The exact questions that the mesh tools ask, each by the first arithmetic that is sure.

from segfast._core.machine cimport least, most
from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.rough cimport TwoEdges
from segfast._exact.arithmetic.signs cimport Formula, filtering
from segfast._exact.kernel cimport out_of_line
from segfast._exact.predicates.decide cimport Formulas, decide
from segfast._exact.questions cimport PointAndSegment
from segfast._exact.shapes cimport INSIDE, OFF_LINE, Point, same

cdef enum:
    FAILED = -9  # an exception has been raised; no Location has this value


cdef inline int closely(
    void *roughly, void *finely, void *slowly, const void *question
) except FAILED nogil:
    """A formula's code, where the filter was not sure."""
    cdef double code
    decide(Formulas(<void *>out_of_line(<Formula>roughly), <void *>out_of_line(<Formula>finely),
                    slowly), False, question, &code)
    return <int>code


cdef inline bint apart_on_axis(double a, double b, double c, double d, double tol) noexcept nogil:
    # Rounding keeps order, so a rounded gap exceeds tol only if the true one does.
    return (least(a, b) - most(c, d) > tol) | (least(c, d) - most(a, b) > tol)


cdef inline bint boxes_apart(Point a, Point b, Point c, Point d, double tol) noexcept nogil:
    """Whether the boxes of ab and cd are surely more than tol apart."""
    return (apart_on_axis(a.x, b.x, c.x, d.x, tol) | apart_on_axis(a.y, b.y, c.y, d.y, tol)
            | apart_on_axis(a.z, b.z, c.z, d.z, tol))


cdef inline int locate(Point p, Point a, Point b, double tol) except FAILED nogil:
    """`classify_point`, but OFF_LINE may stand for BEFORE and AFTER."""
    if boxes_apart(p, p, a, b, tol):
        return OFF_LINE
    cdef PointAndSegment q = PointAndSegment(p, a, b, tol)
    cdef double location
    if rough.classify_near(filtering(), 3, &q, &location):
        return <int>location
    return closely(<void *>rough.classify_near, <void *>fine.classify_near,
                   <void *>exact.classify_near, &q)


cdef inline int is_near(Point p, Point a, Point b, double tol) except -1 nogil:
    return locate(p, a, b, tol) > OFF_LINE


cdef inline int is_inside(Point p, Point a, Point b, double tol) except -1 nogil:
    return locate(p, a, b, tol) == INSIDE


cdef inline int cut_shortens(Point p, Point a, Point b) except FAILED nogil:
    cdef PointAndSegment q = PointAndSegment(p, a, b, 0.0)
    return closely(<void *>rough.shortens, <void *>fine.shortens, <void *>exact.shortens, &q)


cdef inline int edges_cross(Point a, Point b, Point c, Point d, double tol) except -1 nogil:
    """Whether two edges are within tol, and no end of either is within tol of the other.

    Such edges are nearest at a point inside each, which is where their lines are nearest.
    """
    if same(3, a, c) | same(3, a, d) | same(3, b, c) | same(3, b, d):
        return False
    cdef TwoEdges q = TwoEdges(a, b, c, d, tol)
    cdef double passes
    cdef bint sure = rough.pass_within(filtering(), 3, &q, &passes)
    if sure and not passes:
        return False
    # Most doubt is about edges that touch or overlap, and their ends settle that for less.
    if (is_near(a, c, d, tol) or is_near(b, c, d, tol)
            or is_near(c, a, b, tol) or is_near(d, a, b, tol)):
        return False
    return sure or closely(<void *>rough.pass_within, <void *>fine.pass_within,
                           <void *>exact.pass_within, &q)
