# A screen for near misses: could any vertex be within `reach` of a piece that does not end there?
#
# As in Shamos and Hoey's test for crossings, only neighbours need be measured. There are two cases.
#
# The piece is on the sweep line at the vertex. Another piece between them is then near the vertex
# too, or ends at a vertex that is nearer still. So some vertex is near the piece just above or just
# below it, and the sweep measures those.
#
# Or the piece starts just after the vertex, or ends just before it:
#
#       s            The vertex v and the end s are then in one *column*: a run of vertices, each
#     u |            within `reach` of the last in x. Let u be the next vertex of the column from s
#      v\            towards v, by y. Either the piece passes u within the column's width and
#        \           twice the reach, or two vertices of the column are within `reach` in y.

from segfast._exact.screens.walls cimport distance_span


cdef inline bint may_be_near(const Plane *g, int side, Point p, double reach) noexcept nogil:
    cdef Point a = tail(g, side), b = head(g, side)
    if (least(a.y, b.y) - p.y > reach) | (p.y - most(a.y, b.y) > reach):
        return False
    cdef Wall wall = wall_between(a, b)
    return not distance_span(p, &wall).low > reach


cdef inline Point place_of(const Plane *g, int vertex) noexcept nogil:
    return tail(g, g.around[g.starts[vertex]])


cdef inline bint star_may_pass(const Plane *g, int vertex, int other, double reach) noexcept nogil:
    """Whether a piece that ends at one vertex, and not at the other, may be near the other."""
    cdef Point p = place_of(g, other)
    cdef int i
    for i in range(g.starts[vertex], g.starts[vertex + 1]):
        if g.vertex[g.around[i] ^ 1] != other and may_be_near(g, g.around[i], p, reach):
            return True
    return False


cdef int columns_may_miss(const Plane *g, Stop *column, Watch *watch) except -1 nogil:
    """`column` has room for the y and the number of every vertex."""
    cdef int i, count, lower, upper, v = 0
    cdef double left, right, reach
    while v < g.vertices:
        count = 0
        left = right = place_of(g, v).x
        while v < g.vertices and place_of(g, v).x - right <= g.reach:
            right, column[count] = place_of(g, v).x, Stop(place_of(g, v).y, v)
            v, count = v + 1, count + 1
        if left != right:  # vertices with one x are in order already
            sort_stops(column, count)
        reach = (right - left) + 2 * g.reach
        for i in range(1, count):
            lower, upper = <int>column[i - 1].minor, <int>column[i].minor
            if (column[i].major - column[i - 1].major <= g.reach
                    or star_may_pass(g, lower, upper, reach)
                    or star_may_pass(g, upper, lower, reach)):
                return True
        tick(watch, STEP * FEW * count)
    return False
