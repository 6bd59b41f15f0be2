# Finding where points lie, from the lists of slabs.pxi.
#
# A binary search of a long list spends its time waiting for memory. So the searches of several
# points are gathered, and then take a step each in turn, which lets them wait together.

cdef enum:
    SEARCHES_AT_ONCE = 256

cdef struct Search:  # the entries of a run that are still in doubt for one point
    const Entry *first
    int32_t count
    int32_t row

cdef struct Searches:
    const Slabs *slabs
    const double *points
    int8_t *codes  # of each point, so far
    Watch *watch
    int count
    Search[SEARCHES_AT_ONCE] waiting


cdef Py_ssize_t ends_before(
    const double *ends, Py_ssize_t count, Point p, bint or_at
) noexcept nogil:
    cdef Py_ssize_t low = 0, middle
    cdef double x, y
    while low < count:
        middle = (low + count) >> 1
        y, x = ends[2 * middle], ends[2 * middle + 1]
        if y < p.y or (y == p.y and (x <= p.x if or_at else x < p.x)):
            low = middle + 1
        else:
            count = middle
    return low


cdef inline bint is_on_ledge(const Slabs *s, Point p) noexcept nogil:
    """It is, if more ledges have begun by p than have ended before it."""
    return (ends_before(s.ledge_lefts, s.ledges, p, True)
            > ends_before(s.ledge_rights, s.ledges, p, False))


cdef int finish_searches(Searches *s) except -1 nogil:
    """`cross_edge` for whole runs. If a point is on any edge of a run, its search meets one."""
    cdef const Wall *edges[SEARCHES_AT_ONCE]
    cdef int i, side, half, is_right, is_odd, going, count = s.count
    cdef int8_t *code
    cdef Search search
    while count:
        tick(s.watch, 2 * EDGE_WORK * count)
        for i in range(count):
            edges[i] = &s.slabs.edges[s.waiting[i].first[s.waiting[i].count >> 1].edge]
            prefetch(edges[i])
        for i in range(count):
            search = s.waiting[i]
            side = side_of_edge(edges[i], point_in(s.points, 2, search.row), s.watch)
            half, is_right, code = search.count >> 1, side < 0, &s.codes[search.row]
            is_odd = (search.count - half) & (side > 0)  # the ray crosses this edge and the rest
            code[0] = BOUNDARY if side == 0 or code[0] == BOUNDARY else code[0] ^ is_odd * INSIDE
            s.waiting[i].first += is_right * (half + 1)
            s.waiting[i].count = (search.count - is_right) >> 1
        going = 0
        for i in range(count):
            search = s.waiting[i]
            prefetch(&search.first[search.count >> 1])
            s.waiting[going] = search
            going += search.count > 0
        count = going
    s.count = 0
    return 0


cdef int start_searches(Searches *s, int row) except -1 nogil:
    """For a point from the first floor to the last. Its code is ready after `finish_searches`."""
    cdef const Slabs *slabs = s.slabs
    cdef Point p = point_in(s.points, 2, row)
    cdef Py_ssize_t i, slab = last_up_to(slabs.floors, slabs.count + 1, p.y)
    cdef Py_ssize_t node = slab, nodes = slabs.count, level = slabs.count
    cdef int found = BOUNDARY if p.y == slabs.floors[slab] and is_on_ledge(slabs, p) else OUTSIDE
    if slab == slabs.count:
        s.codes[row] = found
        return 0
    for i in range(slabs.starts[slab], slabs.starts[slab + 1]):
        if found != BOUNDARY:
            found = cross_edge(&slabs.edges[slabs.entries[i].edge], p, found, s.watch)
    s.codes[row] = found
    while node < nodes and found != BOUNDARY:
        i = slabs.starts[level + node]
        while i < slabs.starts[level + node + 1]:
            s.waiting[s.count] = Search(&slabs.entries[i], slabs.entries[i].run, row)
            i += slabs.entries[i].run
            s.count += 1
            if s.count == SEARCHES_AT_ONCE:
                finish_searches(s)
        level, node, nodes = level + nodes, node // BRANCHES, nodes // BRANCHES
    return tick(s.watch, TREE_WORK)


cdef inline void aim_searches(
    Searches *s, const Slabs *slabs, const double *points, int8_t *codes, Watch *watch
) noexcept nogil:
    s.slabs, s.points, s.codes, s.watch, s.count = slabs, points, codes, watch, 0


cdef int locate_in_slabs(const Slabs *slabs, Point p, Watch *watch) except -1 nogil:
    cdef Searches searches
    cdef int8_t code
    aim_searches(&searches, slabs, &p.x, &code, watch)
    start_searches(&searches, 0)
    finish_searches(&searches)
    return code
