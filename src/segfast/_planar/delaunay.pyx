"""The constrained Delaunay triangulation, in three stages: triangulate, constrain, and list.

The first is Guibas and Stolfi's divide and conquer, with cuts along both axes (Dwyer). It takes
O(n log n) time however the points lie, and recurses only log n deep. constraints.pxd is the second.
Every decision is exact, and `in_circle` leaves no tie, so the input's order changes nothing.
"""

from libc.string cimport memcpy

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport Buffer, empty, release
from segfast._core.interrupts cimport lone_watch, tick
from segfast._core.memory cimport allocate, free
from segfast._planar.constraints cimport Scratch, constrain, put, take_last
from segfast._planar.keys cimport Key, sort_keys
from segfast._planar.subdivision cimport (
    NONE, STEP_WORK, HalfEdge, Subdivision, Vertex, apex, connect, encircles, link, new_edge,
    remove_edge, side, target, turned,
)

from segfast._input.arrays import np

cdef enum:
    MOST_POINTS = 1 << 28  # so that an int can number their half-edges
    # Until a half-edge has its place in the result, it has one of these, or NONE if it gets none.
    WANTED = -2
    UNDECIDED = -3

cdef struct Orders:  # the same vertices in two orders, with as much room to spare
    int *by_x        # dictionary order, which is that of their numbers
    int *by_y        # the dictionary order of (y, -x), which is the same after a quarter turn
    int *spare
    int *height      # each vertex's place in the whole of `by_y`, as it was at first


cdef int sort_vertices(
    Subdivision *s, const Vertex *points, int n, int *order, Orders o
) except -1 nogil:
    """Number the points in dictionary order. `order` gets the point that each vertex is."""
    cdef Key *keys = <Key *>allocate(n * sizeof(Key))
    cdef int i
    try:
        for i in range(n):
            keys[i] = Key(points[i].x, points[i].y, i)
        sort_all(s, keys, n)
        for i in range(n):
            order[i], s.vertices[i] = <int>keys[i].item, Vertex(keys[i].major, keys[i].minor)
            keys[i] = Key(keys[i].minor, -keys[i].major, i)
        sort_all(s, keys, n)
        for i in range(n):
            o.by_x[i], o.by_y[i] = i, <int>keys[i].item
            o.height[keys[i].item] = i
    finally:
        free(keys)
    return 0


cdef int sort_all(Subdivision *s, Key *keys, int n) except -1 nogil:
    return sort_keys(keys, n, &s.watch)


cdef int triangulate_few(Subdivision *s, const int *v, int n) except -1 nogil:
    """Join two or three vertices in dictionary order. Returns a half-edge of the outer face."""
    cdef int first = new_edge(s, v[0], v[1]), second, turn
    if n == 3:
        second, turn = new_edge(s, v[1], v[2]), side(s, v[0], v[1], v[2])
        link(s, first, second)
        link(s, second ^ 1, first ^ 1)
        if turn:
            return connect(s, second, first) ^ (turn > 0)
    return first


cdef int lower_tangent(Subdivision *s, int left, int right) except -1 nogil:
    """Join two hulls below, and return the new half-edge of the outer face.

    `left` is the outer half-edge from the left hull's last vertex, and `right` is the one to the
    right hull's first.
    """
    while True:
        tick(&s.watch, STEP_WORK)
        if side(s, s.half[left].origin, target(s, left), target(s, right)) > 0:
            left = s.half[left].next
        elif side(s, s.half[right].origin, target(s, right), s.half[left].origin) > 0:
            right = s.half[right].prev
        else:
            return connect(s, right, left)


cdef int zip_up(Subdivision *s, int base) except -1 nogil:
    """Fill the gap between two triangulations, upward from a half-edge from the left to the right.

    Each side offers the first of its edges whose circle with the base does not hold the next. Those
    before it are removed. The offer with the emptier circle makes a triangle, and the next base.
    """
    cdef int a, b, left, right, beyond
    cdef bint has_left, has_right
    while True:
        tick(&s.watch, STEP_WORK)
        a, b = s.half[base].origin, target(s, base)
        left, right = s.half[base].prev, s.half[base].next
        has_left = side(s, a, b, s.half[left].origin) > 0
        while has_left:
            beyond = apex(s, left ^ 1)
            if beyond == b or not encircles(s, a, b, s.half[left].origin, beyond):
                break
            remove_edge(s, left)
            left = s.half[base].prev
            tick(&s.watch, STEP_WORK)
        has_right = side(s, a, b, target(s, right)) > 0
        while has_right:
            beyond = target(s, s.half[right ^ 1].next)
            if beyond == a or not encircles(s, a, b, target(s, right), beyond):
                break
            remove_edge(s, right)
            right = s.half[base].next
            tick(&s.watch, STEP_WORK)
        if has_right and (not has_left
                          or encircles(s, a, b, s.half[left].origin, target(s, right))):
            base = connect(s, right, base) ^ 1
        elif has_left:
            base = connect(s, base, left) ^ 1
        else:
            return 0


cdef inline void partition(
    int *items, int n, const int *rank, int pivot, int *spare
) noexcept nogil:
    """Move the items that rank below the pivot to the front, in order. With no ranks, an item is
    its own."""
    cdef int low = 0, high = 0, i, item
    cdef bint is_low
    for i in range(n):
        item = items[low] = spare[high] = items[i]
        is_low = (item if rank == NULL else rank[item]) < pivot
        low += is_low
        high += not is_low
    memcpy(items + low, spare, high * sizeof(int))


cdef int triangulate_part(Subdivision *s, const Orders *o, int start, int n) except -1 nogil:
    """Triangulate a run of two or more vertices. Returns a half-edge of the outer face."""
    cdef int *by_x = o.by_x + start
    cdef int *by_y = o.by_y + start
    if n <= 3:
        return triangulate_few(s, by_x, n)
    cdef int middle = n // 2, last, first
    if (s.vertices[by_x[n - 1]].x - s.vertices[by_x[0]].x
            >= s.vertices[by_y[n - 1]].y - s.vertices[by_y[0]].y):
        last, first = by_x[middle - 1], by_x[middle]
        partition(by_y, n, NULL, first, o.spare)
    else:
        last, first = by_y[middle - 1], by_y[middle]
        partition(by_x, n, o.height, o.height[first], o.spare)
    tick(&s.watch, n)
    cdef int left = triangulate_part(s, o, start, middle)
    cdef int right = triangulate_part(s, o, start + middle, n - middle)
    while s.half[left].origin != last:
        left = s.half[left].prev
    while target(s, right) != first:
        right = s.half[right].next
    cdef int outer = lower_tangent(s, left, right)
    zip_up(s, outer ^ 1)
    return outer


cdef int choose_faces(
    Subdivision *s, int hull, const int *ends, int *place, Buffer *waiting
) except -1 nogil:
    """Mark the half-edges of every triangle as WANTED. Given the constraints' ends, mark only those
    that a flood fill reaches from their left sides. `hull` is in the outer face."""
    cdef int h, row, _
    for h in range(s.used):
        place[h] = WANTED if ends == NULL else UNDECIDED
    while place[hull] != NONE:
        place[hull], hull = NONE, s.half[hull].next
    for h in range(s.used if ends != NULL else 0):
        row = s.half[h].label
        if row != NONE and (s.half[h].origin < target(s, h)) == (ends[2 * row] < ends[2 * row + 1]):
            put(waiting, h)
    while waiting.count:
        tick(&s.watch, STEP_WORK)
        h = take_last(waiting)
        for _ in range(3 if place[h] == UNDECIDED else 0):
            place[h], h = WANTED, s.half[h].next
            if s.half[h].label == NONE and place[h ^ 1] == UNDECIDED:
                put(waiting, h ^ 1)
    return 0


cdef inline bint opens_triangle(const Subdivision *s, const int *place, int h) noexcept nogil:
    """Whether it starts at the first vertex of a triangle that is yet to be listed."""
    return (place[h] == WANTED) & (s.half[h].origin < min(target(s, h), apex(s, h)))


cdef int list_triangles(
    Subdivision *s, int n, int *place, int *origins, int *twins, int *edge_of
) except -1 nogil:
    """List the wanted triangles by their first vertex, and about that from below to above. Returns
    how many half-edges they have."""
    cdef int count = 0, v, h, lowest, corner, i, _
    for v in range(n):
        # The edges to later vertices make one fan, which is narrower than a half turn. It starts
        # after an edge to an earlier vertex, or else after the outer face.
        h = s.leaving[v]
        while target(s, h) > v and place[h] != NONE:
            h = turned(s, h)
        h = lowest = turned(s, h)
        while True:
            tick(&s.watch, STEP_WORK)
            corner = h
            for _ in range(3 if opens_triangle(s, place, h) else 0):
                origins[count], edge_of[count] = s.half[corner].origin, s.half[corner].label
                twins[count], place[corner] = corner ^ 1, count
                corner, count = s.half[corner].next, count + 1
            h = turned(s, h)
            if h == lowest:
                break
    for i in range(count):
        twins[i] = max(place[twins[i]], <int>NONE)
    return count


def triangulate(points, edges, bint only_left):
    """`order`, `origins`, `twins` and `edge_of`, as triangulation.py describes them.

    The origins are places in `order`, which lists the points in dictionary order. With `only_left`,
    the edges bound a region on their left, and only its triangles are given.
    """
    if max(len(points), len(edges) // 3) > MOST_POINTS:
        raise ValueError(f"a triangulation may have at most {MOST_POINTS} points")
    cdef int n = len(points), m = len(edges), count = 0, hull, i
    if n < 3:
        return [np.empty(0, np.intc) for _ in range(4)]
    order, result = np.empty(n, np.intc), np.empty((3, 6 * n), np.intc)
    ends_array = np.array(edges, np.intc, order="C")
    cdef const Vertex *given = <Vertex *>items_of(points, sizeof(double))
    cdef int *point_of = <int *>items_of(order, sizeof(int))
    cdef int *ends = <int *>items_of(ends_array, sizeof(int))
    cdef int *out = <int *>items_of(result, sizeof(int))
    cdef Py_ssize_t room = 6 * <Py_ssize_t>n
    cdef Subdivision s = Subdivision(NULL, NULL, NULL, 0, NONE, lone_watch())
    cdef Scratch scratch = Scratch(empty(), empty(), empty(), empty(), 0)
    cdef int *ints = NULL  # the orders, then each point's vertex, then each half-edge's place
    cdef Orders orders
    try:
        with nogil:
            s.vertices = <Vertex *>allocate(n * sizeof(Vertex))
            s.leaving = <int *>allocate(n * sizeof(int))
            s.half = <HalfEdge *>allocate(room * sizeof(HalfEdge))
            ints = <int *>allocate(room * sizeof(int))
            orders = Orders(ints, ints + n, ints + 2 * n, ints + 3 * n)
            sort_vertices(&s, given, n, point_of, orders)
            hull = triangulate_part(&s, &orders, 0, n)

            for i in range(n):
                ints[point_of[i]] = i
            for i in range(2 * m):
                ends[i] = ints[ends[i]]
            constrain(&s, ends, m, &scratch)

            choose_faces(&s, hull, ends if only_left else NULL, ints, &scratch.waiting)
            count = list_triangles(&s, n, ints, out, out + room, out + 2 * room)
    finally:
        free(s.vertices)
        free(s.leaving)
        free(s.half)
        free(ints)
        release(&scratch.missing)
        release(&scratch.waiting)
        release(&scratch.diagonals)
        release(&scratch.spokes)
    return [order, *result[:, :count]]
