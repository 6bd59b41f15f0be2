# The crossing test: whether a ray from a point towards +x crosses one edge. It is exact.
#
# Points are ordered by y and then by x, as if the plane were tilted very slightly. No two points
# are then at one height, so no edge is horizontal and the ray never passes through a vertex. In the
# untilted plane, this means that an edge counts with its top but without its bottom.
#
# An edge is a Wall whose start is no higher than its end.

from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport Flag, least, most
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.predicates.walls cimport close_side
from segfast._exact.questions cimport Corner
from segfast._exact.screens.filters cimport orient
from segfast._exact.shapes cimport Point, Wall, end_of, same, start_of

cdef enum Containment:
    OUTSIDE = 0
    BOUNDARY = 1
    INSIDE = 2

cdef enum Crossing:
    MISSES = 0
    CROSSES = 1
    TOUCHES = 2  # the point itself is on the edge

cdef enum:  # work, for `tick`
    EDGE_WORK = 4
    CLOSE_WORK = 512  # for a sign that may need exact arithmetic


cdef inline Flag is_lower(Point p, Point q) noexcept nogil:
    return (p.y < q.y) | ((p.y == q.y) & (p.x < q.x))


cdef inline int side_of_edge(const Wall *edge, Point p, Watch *watch) except -2 nogil:
    """1 if p is left of the edge's line, -1 if it is right, and 0 if it is on it.

    Unlike `side_of`, this counts the work of exact arithmetic, and needs none for the edge's ends.
    """
    cdef Corner q = Corner(start_of(edge), end_of(edge), p)
    cdef double turn
    if orient(filtering(), 2, &q, &turn):
        return <int>turn
    if same(2, p, q.a) or same(2, p, q.b):
        return 0
    tick(watch, CLOSE_WORK)
    return close_side(&q)


cdef inline int crossing_of(const Wall *edge, Point p, Watch *watch) except -1 nogil:
    """The Crossing. Only a point in the edge's box needs an orientation."""
    cdef int side = 1
    if (p.y < edge.ay) | (p.y > edge.by) or p.x > most(edge.ax, edge.bx):
        return MISSES
    if p.x >= least(edge.ax, edge.bx):
        side = 0 if edge.ay == edge.by else side_of_edge(edge, p, watch)
    if side == 0:
        return TOUCHES
    return CROSSES if (side > 0) & (p.y > edge.ay) else MISSES


cdef inline int containment_of(
    const Wall *edges, Py_ssize_t count, Point p, Watch *watch
) except -1 nogil:
    """The Containment of p under the even-odd rule, by trying every edge of a polygon."""
    cdef int crossing, found = OUTSIDE
    cdef const Wall *edge
    tick(watch, EDGE_WORK * count)
    for edge in edges[:count]:
        crossing = crossing_of(edge, p, watch)
        if crossing == TOUCHES:
            return BOUNDARY
        if crossing == CROSSES:
            found ^= INSIDE
    return found
