# Numbering the vertices of some segments by x and then by y, and grouping their ends by vertex.
#
# NumPy sorts integers much faster than anything sorts pairs of doubles. So each end is packed into
# one word, as its rounded x, its rounded y and its row. Rounding never reverses an order, so the
# sorted words can be wrong only within a run that has one rounded x. Such a run is sorted again.

from libc.stdint cimport int64_t

from segfast._core.buffer cimport Buffer, empty, release, reserve
from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport INFINITY, prefetch, rarely
from segfast._exact.shapes cimport Point, Wall, point_in, precedes, same
from segfast._grid.cells cimport Box
from segfast._planar.half_edges cimport AHEAD, STEP_WORK, HalfEdges
from segfast._planar.keys cimport Key, sort_keys
from segfast._planar.rulers cimport Ruler, bulk_of, mark, ruler_for

cdef struct Packing:  # the lowest bit of each rounded coordinate in a word
    int x
    int y


cdef inline Packing packing_for(int count) noexcept nogil:
    """Of the 62 bits, x gets more than y, since only a tie in x can go wrong."""
    cdef int rows = 10  # at the least, so that a double holds each rounded coordinate
    while count >> rows:
        rows += 1
    return Packing(rows + (62 - rows) * 2 // 5, rows)


cdef inline void pack_ends(const HalfEdges *g, int64_t *words) noexcept nogil:
    if not g.count:
        return
    cdef Packing bit = packing_for(g.count)
    cdef Box bulk = bulk_of(<const Wall *>g.ends, g.count // 2)
    cdef Ruler x = ruler_for(&bulk, 0, (<int64_t>1 << (62 - bit.x)) - 1)
    cdef Ruler y = ruler_for(&bulk, 1, (<int64_t>1 << (bit.x - bit.y)) - 1)
    cdef Point p
    cdef int edge
    for edge in range(g.count):
        p = point_in(g.ends, 2, edge)
        words[edge] = mark(x, p.x) << bit.x | mark(y, p.y) << bit.y | edge


cdef inline int sort_run(
    HalfEdges *g, const int64_t *words, int place, Watch *watch
) except -1 nogil:
    """Put the run round one place of `stars` in its exact order, and return where it starts."""
    cdef int i, start = place, stop = place, shift = packing_for(g.count).x
    cdef Buffer keys = empty()
    cdef Point p
    while start and words[start - 1] >> shift == words[place] >> shift:
        start -= 1
    while stop < g.count and words[stop] >> shift == words[place] >> shift:
        stop += 1
    reserve(&keys, stop - start, sizeof(Key))
    try:
        for i in range(start, stop):
            p = point_in(g.ends, 2, g.stars[i])
            (<Key *>keys.data)[i - start] = Key(p.x, p.y, g.stars[i])
        sort_keys(<Key *>keys.data, stop - start, watch)
        for i in range(start, stop):
            g.stars[i] = <int>(<Key *>keys.data)[i - start].item
    finally:
        release(&keys)
    return start


cdef inline int number_vertices(HalfEdges *g, const int64_t *words, Watch *watch) except -1 nogil:
    """From the sorted words, fill `origin`, `star_starts` and `stars`, with each in row order."""
    cdef int64_t row_mask = (<int64_t>1 << packing_for(g.count).y) - 1
    cdef Point p, last = Point(-INFINITY, 0.0, 0.0)
    cdef int i, vertex = -1
    for i in range(g.count):
        g.stars[i] = <int>(words[i] & row_mask)
    i = 0
    while i < g.count:
        prefetch(g.ends + 2 * <Py_ssize_t>g.stars[min(i + AHEAD, g.count - 1)])
        p = point_in(g.ends, 2, g.stars[i])
        if rarely(precedes(2, p, last)):
            i = sort_run(g, words, i, watch)
            vertex, last.x = g.origin[g.stars[i - 1]] if i else -1, -INFINITY
            continue
        g.star_starts[vertex + 1] = i  # which stays only if this is a new vertex
        vertex += not same(2, p, last)
        g.origin[g.stars[i]], last, i = vertex, p, i + 1
        tick(watch, STEP_WORK)
    g.vertices = vertex + 1
    g.star_starts[g.vertices] = g.count
    return 0
