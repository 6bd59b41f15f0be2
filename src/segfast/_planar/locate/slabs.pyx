"""Building and searching the segment tree that slabs.pxd describes."""

from segfast._core.arrays cimport items_of
from segfast._core.buckets cimport count_item, lay_out_buckets, new_buckets, next_place
from segfast._core.interrupts cimport lone_watch, tick
from segfast._core.machine cimport least, most, prefetch, rarely
from segfast._core.memory cimport allocate, free
from segfast._core.sorting cimport sort
from segfast._exact.shapes cimport end_of, point_in, same, start_of, wall_between
from segfast._planar.locate.crossing cimport (
    BOUNDARY, CROSSES, EDGE_WORK, INSIDE, OUTSIDE, TOUCHES, crossing_of, is_lower, side_of_edge,
)

from segfast._input.arrays import np

cdef enum:
    BRANCHES = 4      # beside 2, a point searches half as many lists, with 1.5 times the entries
    ENDS_IN_SLAB = 8  # so many loose edges cost less than the levels of the tree that they save
    SEARCHES_AT_ONCE = 256
    TREE_WORK = 256   # to pass from a leaf to the root, for `tick`

cdef struct Builder:
    Slabs *slabs
    int count       # of edges
    bint may_cross  # as a polygon's edges may
    # For each end of each edge: 2 k if it is floor k, and 2 k + 1 if it is inside slab k.
    int *heights
    Watch watch

cdef struct Search:  # a binary search of one run, for one query
    int first  # the entries that are still in doubt; the ray crosses those after them
    int count
    int stop   # the end of the run
    int query

cdef struct Searches:
    int count
    Search[SEARCHES_AT_ONCE] waiting


cdef inline int lower_label(int label, int other) noexcept nogil:
    """Compared without its sign, -1 is above every other label."""
    return label if <unsigned>label < <unsigned>other else other


cdef inline Point point_of(const Floor *floor) noexcept nogil:
    return Point(floor.x, floor.y, 0.0)


# Building

cdef int copy_edges(
    Builder *b, const Wall *walls, const int *faces, const Py_ssize_t *order
) except -1 nogil:
    cdef Py_ssize_t i, k
    cdef Point p, q
    for i in range(b.count):
        k = order[i]
        p, q = start_of(&walls[k]), end_of(&walls[k])
        b.slabs.edges[i] = wall_between(q, p) if is_lower(q, p) else walls[k]
        b.slabs.labels[i] = Labels(INSIDE, BOUNDARY)
        if faces != NULL:
            b.slabs.labels[i] = Labels(faces[2 * k] ^ faces[2 * k + 1],
                                       lower_label(faces[2 * k], faces[2 * k + 1]))
    return tick(&b.watch, EDGE_WORK * <Py_ssize_t>b.count)


cdef inline int is_lower_end(const void *first, const void *second, void *ends) except -1 nogil:
    return is_lower(point_in(<double *>ends, 2, (<Py_ssize_t *>first)[0]),
                    point_in(<double *>ends, 2, (<Py_ssize_t *>second)[0]))


cdef int choose_floors(Builder *b, double *ends, Py_ssize_t *order) except -1 nogil:
    """Sort the ends, and make a floor of each ENDS_IN_SLAB-th and of the last. Fill `heights`."""
    cdef Slabs *s = b.slabs
    cdef Py_ssize_t i, chosen, count = 2 * b.count
    cdef bint is_floor
    cdef Point p
    sort(order, count, sizeof(Py_ssize_t), is_lower_end, ends, &b.watch)
    for i in range(count):
        p = point_in(ends, 2, order[i])
        chosen = min((i + ENDS_IN_SLAB - 1) // ENDS_IN_SLAB * ENDS_IN_SLAB, count - 1)
        is_floor = i and same(2, p, point_of(&s.floors[s.count]))
        if not is_floor and same(2, p, point_in(ends, 2, order[chosen])):
            s.count, is_floor = s.count + 1, True
            s.floors[s.count] = Floor(p.x, p.y, -1)
        b.heights[order[i]] = 2 * s.count + (not is_floor)
        tick(&b.watch, EDGE_WORK)
    return 0


cdef inline void enter(Slabs *s, int k, int edge) noexcept nogil:
    """Put an edge in list k or, in the counting sort's first pass, only count it."""
    if s.entries == NULL:
        count_item(s.starts, k)
    else:
        s.entries[next_place(s.starts, k)] = edge


cdef inline void enter_end(Slabs *s, int height, int edge) noexcept nogil:
    """An end inside a slab makes its edge loose there. One on a floor passes its label to it."""
    if height % 2:
        enter(s, height // 2, edge)
    else:
        s.floors[height // 2].label = lower_label(s.floors[height // 2].label,
                                                  s.labels[edge].label)


cdef int enter_edges(Builder *b, const Py_ssize_t *order) except -1 nogil:
    cdef Slabs *s = b.slabs
    cdef int edge, bottom, top, low, high, level, nodes
    for edge in range(b.count):
        bottom, top = b.heights[2 * order[edge]], b.heights[2 * order[edge] + 1]
        bottom, top = min(bottom, top), max(bottom, top)
        enter_end(s, bottom, edge)
        if top != bottom:
            enter_end(s, top, edge)

        low, high = (bottom + 1) // 2, top // 2  # it spans the slabs from `low` up to `high`
        level = nodes = s.count
        while low < high:
            while low % BRANCHES and low < high:
                enter(s, level + low, edge)
                low += 1
            while high % BRANCHES and low < high:
                high -= 1
                enter(s, level + high, edge)
            low, high = low // BRANCHES, high // BRANCHES
            level, nodes = level + nodes, nodes // BRANCHES
        tick(&b.watch, TREE_WORK)
    return 0


cdef inline int order_at_ends(
    const Wall *e, const Wall *f, bint at_top, Watch *watch
) except -2 nogil:
    """1 if e is left of f at the top or bottom of the heights that they share, -1 if right, or 0.

    One of the two ends at that height, so that end is tested against the other edge.
    """
    if most(e.ax, e.bx) < least(f.ax, f.bx):
        return 1
    if is_lower(end_of(e), end_of(f)) if at_top else is_lower(start_of(f), start_of(e)):
        return side_of_edge(f, end_of(e) if at_top else start_of(e), watch)
    return -side_of_edge(e, end_of(f) if at_top else start_of(f), watch)


cdef int is_left_of(const void *first, const void *second, void *builder) except -1 nogil:
    """Whether an entry starts left of another, or starts with it and ends left of it."""
    cdef Builder *b = <Builder *>builder
    cdef const Wall *e = &b.slabs.edges[(<int *>first)[0]]
    cdef const Wall *f = &b.slabs.edges[(<int *>second)[0]]
    return (order_at_ends(e, f, False, &b.watch) or order_at_ends(e, f, True, &b.watch)) > 0


cdef int mark_runs(Builder *b, const int *entries, Tail *tails, int count) except -1 nogil:
    """A run goes on while each edge is nowhere right of the next."""
    cdef const Wall *e
    cdef const Wall *f = NULL
    cdef int i
    for i in reversed(range(count)):
        e = &b.slabs.edges[entries[i]]
        tails[i] = Tail(1, b.slabs.labels[entries[i]].flip)
        if f != NULL and (not b.may_cross or (order_at_ends(e, f, False, &b.watch) >= 0
                                              and order_at_ends(e, f, True, &b.watch) >= 0)):
            tails[i].count += tails[i + 1].count
            tails[i].flips ^= tails[i + 1].flips
        f = e
        tick(&b.watch, 4 * EDGE_WORK)
    return 0


cdef int fill_lists(Builder *b, const Py_ssize_t *order) except -1 nogil:
    cdef Slabs *s = b.slabs
    cdef int k, count, lists = max(2 * s.count + s.count // (BRANCHES - 1), 0)
    s.starts = new_buckets(lists)
    enter_edges(b, order)
    # A search that ends past the last entry reads one more, and ignores it.
    cdef Py_ssize_t entries = lay_out_buckets(s.starts, lists) + 1
    s.entries = <int *>allocate(entries * sizeof(int))
    s.tails = <Tail *>allocate(entries * sizeof(Tail))
    enter_edges(b, order)
    for k in range(max(s.count, 0), lists):
        count = s.starts[k + 1] - s.starts[k]
        sort(s.entries + s.starts[k], count, sizeof(int), is_left_of, b, &b.watch)
        mark_runs(b, s.entries + s.starts[k], s.tails + s.starts[k], count)
    return 0


cdef int build_slabs(Slabs *s, segments, const int *faces) except -1:
    # NumPy's sort is far quicker than an exact one. It orders the edges by the x of their bottoms
    # and then tops, and the ends by y and then x, so the exact sorts usually have little to do.
    x, y = segments[:, :, 0], segments[:, :, 1]
    with np.errstate(all="ignore"):
        bottom_x, top_x = np.where(y[:, 0] <= y[:, 1], x.T, x.T[::-1])
        by_x = np.argsort(bottom_x + top_x * 2.0**-30)
        by_height = np.argsort(y + x * 2.0**-30, axis=None)
    cdef Py_ssize_t *edge_order = <Py_ssize_t *>items_of(by_x, sizeof(Py_ssize_t))
    cdef Py_ssize_t *end_order = <Py_ssize_t *>items_of(by_height, sizeof(Py_ssize_t))
    cdef double *ends = <double *>items_of(segments, sizeof(double))
    cdef Builder b = Builder(s, len(segments), faces == NULL, NULL, lone_watch())
    s.outside, s.count = OUTSIDE if faces == NULL else -1, -1
    s.edges = <Wall *>allocate((b.count + 1) * sizeof(Wall))
    s.labels = <Labels *>allocate((b.count + 1) * sizeof(Labels))
    s.floors = <Floor *>allocate((2 * b.count // ENDS_IN_SLAB + 2) * sizeof(Floor))
    b.heights = <int *>allocate((2 * b.count + 1) * sizeof(int))
    try:
        with nogil:
            copy_edges(&b, <const Wall *>ends, faces, edge_order)
            choose_floors(&b, ends, end_order)
            fill_lists(&b, edge_order)
    finally:
        free(b.heights)
    return 0


cdef void free_slabs(Slabs *s) noexcept:
    free(s.edges)
    free(s.labels)
    free(s.floors)
    free(s.starts)
    free(s.entries)
    free(s.tails)


# Searching
#
# A binary search of a long list spends its time waiting for memory. So the searches of several
# points are gathered, and then take a step each in turn, which lets them wait together.

cdef int finish_searches(
    const Slabs *s, Searches *searches, Query *queries, Watch *watch
) except -1 nogil:
    """If a point is on any edge of a run, its search meets one such edge."""
    cdef const Wall *edges[SEARCHES_AT_ONCE]
    cdef Search[SEARCHES_AT_ONCE] done
    cdef Search *waiting = searches.waiting
    cdef Search search
    cdef Query *query
    cdef int i, side, going, finished = 0, count = searches.count
    while count:
        tick(watch, 2 * EDGE_WORK * count)
        for i in range(count):
            edges[i] = &s.edges[s.entries[waiting[i].first + (waiting[i].count >> 1)]]
            prefetch(edges[i])
        for i in range(count):
            query = &queries[waiting[i].query]
            side = side_of_edge(edges[i], query.p, watch)
            if rarely(side == 0):
                query.boundary = lower_label(query.boundary, s.labels[edges[i] - s.edges].label)
            waiting[i].first += (side < 0) * ((waiting[i].count >> 1) + 1)
            waiting[i].count = (waiting[i].count - (side < 0)) >> 1
        going = 0
        for search in waiting[:count]:  # written to both arrays and kept in one, to save a branch
            prefetch(&s.entries[search.first + (search.count >> 1)])
            waiting[going] = done[finished] = search
            going, finished = going + (search.count > 0), finished + (search.count == 0)
        count = going
    for search in done[:finished]:
        queries[search.query].label ^= s.tails[search.first].flips * (search.first < search.stop)
    searches.count = 0
    return 0


cdef inline void find_slabs(const Slabs *s, Query *queries, int n) noexcept nogil:
    """Give each query the last floor that is not above its point, or else the first."""
    cdef int k, half, count = s.count + 1
    cdef Query *query
    for k in range(n):
        queries[k].label, queries[k].slab, queries[k].boundary = s.outside, 0, -1
    while count > 1:
        half = count >> 1
        for query in queries[:n]:
            query.slab += half * (not is_lower(query.p, point_of(&s.floors[query.slab + half])))
        count -= half


cdef inline int try_loose_edges(const Slabs *s, Query *query, Watch *watch) except -1 nogil:
    cdef int i, edge, crossing
    for i in range(s.starts[query.slab], s.starts[query.slab + 1]):
        edge = s.entries[i]
        crossing = crossing_of(&s.edges[edge], query.p, watch)
        query.label ^= s.labels[edge].flip * (crossing == CROSSES)
        if rarely(crossing == TOUCHES):
            query.boundary = lower_label(query.boundary, s.labels[edge].label)
    return 0


cdef int search_slabs(const Slabs *s, Query *queries, int n, Watch *watch) except -1 nogil:
    cdef Searches searches
    cdef Query *query
    cdef int i, k, run, node, nodes, level
    searches.count = 0
    find_slabs(s, queries, n)
    for k in range(n):
        query, node = &queries[k], queries[k].slab
        tick(watch, TREE_WORK)
        if s.count < 0 or is_lower(query.p, point_of(s.floors)):
            continue
        if same(2, query.p, point_of(&s.floors[node])):
            query.boundary = s.floors[node].label
            continue
        if node < s.count:
            try_loose_edges(s, query, watch)
        level = nodes = s.count
        while node < nodes:
            i = s.starts[level + node]
            while i < s.starts[level + node + 1]:
                run = s.tails[i].count
                searches.waiting[searches.count] = Search(i, run, i + run, k)
                searches.count, i = searches.count + 1, i + run
                if searches.count == SEARCHES_AT_ONCE:
                    finish_searches(s, &searches, queries, watch)
            level, node, nodes = level + nodes, node // BRANCHES, nodes // BRANCHES
    finish_searches(s, &searches, queries, watch)
    # An edge whose label is -1 has the outside on both sides, which the crossings find as well.
    for k in range(n):
        if queries[k].boundary != -1:
            queries[k].label = queries[k].boundary
    return 0
