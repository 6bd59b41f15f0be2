# A screen for near misses: could any vertex be within `reach` of a piece that does not end there?
# A no is sure, and a yes may be a false alarm.
#
# As in Shamos and Hoey's test for crossings, only neighbours need be measured. There are two cases.
#
# 1. The piece crosses the sweep line at the vertex. Another piece between them is then near the
#    vertex too, or ends at a vertex that is nearer still. So some vertex is near the piece just
#    above or just below it, and the plane sweep in graph.pyx calls `may_be_near` for those.
#
# 2. The piece starts just after the vertex, or ends just before it, which `columns_may_miss` finds:
#
#       s            The vertex v and the end s are then in one *column*: a run of vertices, each
#     u |            within `reach` of the last in x. Let u be the next vertex of the column from s
#      v\            towards v, by y. Either the piece passes u within the column's width and
#        \           twice the reach, or two vertices of the column are within `reach` in y.

from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport least, most
from segfast._exact.screens.walls cimport distance_span
from segfast._exact.shapes cimport Point, Wall, wall_between
from segfast._planar.half_edges cimport STEP_WORK, HalfEdges, head, position, tail, twin
from segfast._planar.keys cimport Key, sort_keys


cdef inline bint may_be_near(const HalfEdges *g, int edge, Point p, double reach) noexcept nogil:
    cdef Point a = tail(g, edge), b = head(g, edge)
    if (least(a.y, b.y) - p.y > reach) | (p.y - most(a.y, b.y) > reach):
        return False
    cdef Wall wall = wall_between(a, b)
    return not distance_span(p, &wall).low > reach


cdef inline bint star_may_pass(
    const HalfEdges *g, int vertex, int other, double reach
) noexcept nogil:
    """Whether a piece that ends at one vertex, and not at the other, may be near the other."""
    cdef Point p = position(g, other)
    cdef int i
    for i in range(g.star_starts[vertex], g.star_starts[vertex + 1]):
        if g.origin[twin(g.stars[i])] != other and may_be_near(g, g.stars[i], p, reach):
            return True
    return False


cdef inline int columns_may_miss(
    const HalfEdges *g, double reach, Key *column, Watch *watch
) except -1 nogil:
    """`column` is scratch, with a key for every vertex."""
    cdef int i, count, lower, upper, v = 0
    cdef double left, right, wide_reach
    while v < g.vertices:
        count = 0
        left = right = position(g, v).x
        while v < g.vertices and position(g, v).x - right <= reach:
            right, column[count] = position(g, v).x, Key(position(g, v).y, 0.0, v)
            v, count = v + 1, count + 1
        if left != right:  # vertices with one x are in order already
            sort_keys(column, count, watch)
        wide_reach = (right - left) + 2 * reach
        for i in range(1, count):
            lower, upper = <int>column[i - 1].item, <int>column[i].item
            if (column[i].major - column[i - 1].major <= reach
                    or star_may_pass(g, lower, upper, wide_reach)
                    or star_may_pass(g, upper, lower, wide_reach)):
                return True
        tick(watch, 8 * STEP_WORK * count)
    return False
