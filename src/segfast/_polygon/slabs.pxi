# A segment tree of the edges by height, which finds the Containment of any point in O(log² n).
#
# Some of the vertices' heights cut the plane into slabs, each with its floor and without its
# ceiling. An edge is listed at the few nodes of a tree that cover just the slabs that it
# spans. A node's edges are sorted from left to right, so a binary search counts those that the
# ray crosses. Edges that cross each other have no such order: they part the list into runs, and
# each run is searched. Two kinds of contact are left, and are kept apart:
# - An edge that ends inside a slab is in that slab's loose list, which is short.
# - A top that lies on a floor is a ledge, which only a point at that very height can be on.

cdef enum:
    BRANCHES = 4  # beside 2, a point searches half as many lists, and they hold 1.5 times the edges

cdef struct Entry:
    int32_t edge
    int32_t run  # if a run starts here, its length

cdef struct Slabs:
    const Wall *edges
    const double *floors       # count + 1 of them, rising; no vertex is beyond the first and last
    Py_ssize_t count
    # List k is entries[starts[k]:starts[k + 1]]. The slabs' loose lists come first, then their
    # leaves, and then each level of the tree, with one node for each whole group of BRANCHES below.
    Py_ssize_t *starts
    Entry *entries
    const double *ledge_lefts  # the (y, x) of each ledge's left end, in dictionary order
    const double *ledge_rights
    Py_ssize_t ledges


cdef inline Py_ssize_t last_up_to(const double *lines, Py_ssize_t count, double x) noexcept nogil:
    """The last of some rising numbers that is at most x, as the first must be."""
    cdef Py_ssize_t first = 0, half
    while count > 1:
        half = count >> 1
        first += half if lines[first + half] <= x else 0
        count -= half
    return first


cdef inline void enter(Slabs *s, Py_ssize_t k, int32_t edge) noexcept nogil:
    """Until there are entries, this only counts. Then each list is filled from its end."""
    if s.entries == NULL:
        s.starts[k] += 1
    else:
        s.starts[k] -= 1
        s.entries[s.starts[k]].edge = edge


cdef int enter_edges(Slabs *s, Py_ssize_t count, Watch *watch) except -1 nogil:
    cdef Py_ssize_t low, high, level, nodes
    cdef int32_t edge
    for edge in range(<int32_t>count):
        low = last_up_to(s.floors, s.count + 1, s.edges[edge].ay)
        high = last_up_to(s.floors, s.count + 1, s.edges[edge].by)
        if s.floors[low] < s.edges[edge].ay:
            enter(s, low, edge)
            low += 1
        if s.floors[high] < s.edges[edge].by and high >= low:
            enter(s, high, edge)
        level = nodes = s.count
        while low < high:
            if low % BRANCHES:
                enter(s, level + low, edge)
                low += 1
            elif high % BRANCHES:
                high -= 1
                enter(s, level + high, edge)
            else:
                low, high = low // BRANCHES, high // BRANCHES
                level, nodes = level + nodes, nodes // BRANCHES
        tick(watch, TREE_WORK)
    return 0


cdef int order_at_ends(const Wall *e, const Wall *f, bint at_top, Watch *watch) except -2 nogil:
    """1 if e is left of f where the heights that they share start or stop, -1 if right, or 0."""
    cdef bint ends_on_e = e.by <= f.by if at_top else e.ay >= f.ay
    cdef const Wall *ending = e if ends_on_e else f
    cdef int side = side_of_edge(f if ends_on_e else e,
                                 end_of(ending) if at_top else start_of(ending), watch)
    return side if ends_on_e else -side


cdef int is_before(const Wall *e, const Wall *f, Watch *watch) except -1 nogil:
    """Whether e starts left of f, or with it and does not end right of it."""
    return (order_at_ends(e, f, False, watch) or order_at_ends(e, f, True, watch)) >= 0


cdef int sort_entries(
    const Wall *edges, Entry *entries, Py_ssize_t count, Watch *watch
) except -1 nogil:
    """A merge sort, which crossing edges cannot lead astray. It borrows `run` for its output."""
    cdef Py_ssize_t width = 1, start, middle, stop, i, j, k
    while width < count:
        stop = 0
        while stop + width < count:
            start, middle, stop = stop, stop + width, min(stop + 2 * width, count)
            i, j = start, middle
            for k in range(start, stop):
                if j == stop or (i < middle and is_before(&edges[entries[i].edge],
                                                          &edges[entries[j].edge], watch)):
                    entries[k].run, i = entries[i].edge, i + 1
                else:
                    entries[k].run, j = entries[j].edge, j + 1
                tick(watch, 4 * EDGE_WORK)
            for k in range(start, stop):
                entries[k].edge = entries[k].run
        width *= 2
    return 0


cdef int mark_runs(
    const Wall *edges, Entry *entries, Py_ssize_t count, Watch *watch
) except -1 nogil:
    cdef Py_ssize_t i
    cdef const Wall *e
    cdef const Wall *f
    for i in reversed(range(count)):
        entries[i].run = 1
        if i + 1 < count:
            e, f = &edges[entries[i].edge], &edges[entries[i + 1].edge]
            if order_at_ends(e, f, False, watch) >= 0 and order_at_ends(e, f, True, watch) >= 0:
                entries[i].run += entries[i + 1].run
        tick(watch, 4 * EDGE_WORK)
    return 0


cdef int fill_slabs(Slabs *s, Py_ssize_t count, Watch *watch) except -1 nogil:
    """Make the lists of `count` edges. The caller frees `starts` and `entries`."""
    cdef Py_ssize_t k, lists = 2 * s.count + s.count // (BRANCHES - 1)
    s.starts = <Py_ssize_t *>allocate((lists + 1) * sizeof(Py_ssize_t))
    memset(s.starts, 0, (lists + 1) * sizeof(Py_ssize_t))
    enter_edges(s, count, watch)
    for k in range(lists):
        s.starts[k + 1] += s.starts[k]
    s.entries = <Entry *>allocate((s.starts[lists] + 1) * sizeof(Entry))
    enter_edges(s, count, watch)
    for k in range(s.count, lists):
        sort_entries(s.edges, s.entries + s.starts[k], s.starts[k + 1] - s.starts[k], watch)
        mark_runs(s.edges, s.entries + s.starts[k], s.starts[k + 1] - s.starts[k], watch)
    return 0
