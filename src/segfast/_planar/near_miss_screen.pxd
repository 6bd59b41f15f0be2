# A screen for near misses: could any vertex be within `reach` of a piece that does not end there?
# A no is sure, and a yes may be a false alarm.
#
# As in Shamos and Hoey's test for crossings, only neighbours need be measured. There are two cases.
#
# 1. The piece crosses the sweep line at the vertex. Another piece between them is then near the
#    vertex too, or ends at a vertex that is nearer still. So some vertex is near the piece just
#    above or just below it, and plane_sweep.pxd calls `may_be_near` for those.
#
# 2. The piece starts just after the vertex, or ends just before it, which `columns_may_miss` finds:
#
#       s            The vertex v and the end s are then in one *column*: a run of vertices, each
#     u |            within `reach` of the last in x. Let u be the next vertex of the column from s
#      v\            towards v, by y. Either the piece passes u within the column's width and
#        \           twice the reach, or two vertices of the column are within `reach` in y.

from segfast._core.buffer cimport Buffer, empty, release, reserve
from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport least, most
from segfast._exact.screens.walls cimport distance_span
from segfast._exact.shapes cimport Point, Wall, wall_between
from segfast._planar.half_edges cimport STEP_WORK, HalfEdges, head, position, tail, twin
from segfast._planar.keys cimport Key, sort_keys


cdef inline bint may_be_near(const Wall *w, Point p, double reach) noexcept nogil:
    if (least(w.ay, w.by) - p.y > reach) | (p.y - most(w.ay, w.by) > reach):
        return False
    return not distance_span(p, w).low > reach


cdef inline bint star_may_pass(
    const HalfEdges *g, int vertex, int other, double reach
) noexcept nogil:
    """Whether a piece that ends at one vertex, and not at the other, may be near the other."""
    cdef Point p = position(g, other)
    cdef Wall wall
    cdef int edge
    for edge in g.stars[g.star_starts[vertex]:g.star_starts[vertex + 1]]:
        wall = wall_between(tail(g, edge), head(g, edge))
        if g.origin[twin(edge)] != other and may_be_near(&wall, p, reach):
            return True
    return False


cdef inline int column_may_miss(
    const HalfEdges *g, int start, int stop, double reach, Key *column, Watch *watch
) except -1 nogil:
    """For the vertices from `start` to before `stop`. `column` is scratch, with a key for each."""
    cdef double width = position(g, stop - 1).x - position(g, start).x
    cdef int i, lower, upper
    for i in range(start, stop):
        column[i - start] = Key(position(g, i).y, 0.0, i)
    if width:  # vertices with one x are in order already
        sort_keys(column, stop - start, watch)
    for i in range(1, stop - start):
        lower, upper = <int>column[i - 1].item, <int>column[i].item
        if (column[i].major - column[i - 1].major <= reach
                or star_may_pass(g, lower, upper, width + 2 * reach)
                or star_may_pass(g, upper, lower, width + 2 * reach)):
            return True
        tick(watch, 8 * STEP_WORK)
    return False


cdef inline int columns_may_miss(const HalfEdges *g, double reach, Watch *watch) except -1 nogil:
    cdef Buffer column = empty()
    cdef int v, start = 0
    try:
        for v in range(1, g.vertices + 1):
            if v == g.vertices or position(g, v).x - position(g, v - 1).x > reach:
                if v - start > 1:
                    reserve(&column, v - start, sizeof(Key))
                    if column_may_miss(g, start, v, reach, <Key *>column.data, watch):
                        return True
                start = v
    finally:
        release(&column)
    return False
