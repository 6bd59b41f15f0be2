# The even-odd rule: count the edges that a ray from the point crosses on its way towards +x.
#
# An edge is a Wall that runs upward or is level. It counts from its bottom up to but not including
# its top, so a ray through a vertex counts once where the ring passes and evenly where it turns.

from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport least, most
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.predicates.walls cimport close_side
from segfast._exact.questions cimport Corner
from segfast._exact.screens.filters cimport orient
from segfast._exact.shapes cimport Point, Wall, end_of, same, start_of

cdef enum Containment:
    OUTSIDE = 0
    BOUNDARY = 1
    INSIDE = 2

cdef enum:
    EDGE_WORK = 4
    CLOSE_WORK = 512  # exact arithmetic may be needed


cdef inline int side_of_edge(const Wall *edge, Point p, Watch *watch) except -2 nogil:
    """`side_of`, with the time of a close call counted: 1 on the left, -1 on the right, or 0."""
    cdef Corner q = Corner(start_of(edge), end_of(edge), p)
    cdef double turn
    if orient(filtering(), 2, &q, &turn):
        return <int>turn
    if same(2, p, q.a) or same(2, p, q.b):
        return 0
    tick(watch, CLOSE_WORK)
    return close_side(&q)


cdef inline int cross_edge(const Wall *edge, Point p, int found, Watch *watch) except -1 nogil:
    """The Containment so far, which was not BOUNDARY, after one more edge."""
    cdef int side = 1
    if (p.y < edge.ay) | (p.y > edge.by) or p.x > most(edge.ax, edge.bx):
        return found
    if p.x >= least(edge.ax, edge.bx):
        side = 0 if edge.ay == edge.by else side_of_edge(edge, p, watch)
    if side == 0:
        return BOUNDARY
    return found ^ INSIDE if (side > 0) & (p.y < edge.by) else found


cdef inline int cross_all(
    const Wall *edges, Py_ssize_t count, Point p, Watch *watch
) except -1 nogil:
    cdef int found = OUTSIDE
    cdef Py_ssize_t i
    for i in range(count):
        found = cross_edge(&edges[i], p, found, watch)
        if found == BOUNDARY:
            break
    tick(watch, EDGE_WORK * count)
    return found
