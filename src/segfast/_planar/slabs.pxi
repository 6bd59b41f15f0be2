# The room of any point, exactly, in O(log² n) steps however the pieces lie.
#
# Slab k runs from vertex k to the next. A segment tree has the slabs as its leaves, and lists each
# piece in the few nodes that make up its span. A piece goes by its rank in `higher`, so each list
# runs from the bottom up, and a point's room is above the highest piece that is below it.

cdef enum:
    SEARCHING = 512  # the work of one search, without its close calls

cdef struct Ranked:
    Wall wall   # forward
    int above   # the room there
    int lowest  # of the rooms that it touches

cdef struct Slabs:
    Py_ssize_t count  # of vertices, and so of leaves; leaf k is node count + k, and the root is 1
    double *corners   # the vertices
    int *lowest       # of the rooms that touch each
    Ranked *pieces
    int64_t *starts   # node i lists ranks[starts[i]:starts[i + 1]]
    int *ranks


cdef inline int lower_room(int face, int other) noexcept nogil:
    """Without its sign, OUTSIDE is higher than any room."""
    return face if <unsigned>face < <unsigned>other else other


cdef inline void list_piece(Slabs *s, Py_ssize_t node, int rank) noexcept nogil:
    """The first pass counts, two places on. Summed, the place between is where to write."""
    if s.ranks == NULL:
        s.starts[node + 2] += 1
    else:
        s.ranks[s.starts[node + 1]] = rank
        s.starts[node + 1] += 1


cdef int list_pieces(const Plane *g, Slabs *s, Watch *watch) except -1 nogil:
    cdef Py_ssize_t first, stop
    cdef int rank, side, piece = g.pieces
    for rank in range(g.pieces):
        piece = g.higher[piece]
        side = 2 * piece + (not runs_forward(g, 2 * piece))
        s.pieces[rank] = Ranked(wall_between(tail(g, side), head(g, side)), g.face[side],
                                lower_room(g.face[side], g.face[side ^ 1]))
        first, stop = s.count + g.vertex[side], s.count + g.vertex[side ^ 1]
        while first < stop:
            if first & 1:
                list_piece(s, first, rank)
            if stop & 1:
                list_piece(s, stop - 1, rank)
            first, stop = (first + 1) >> 1, stop >> 1
            tick(watch, STEP)
    return 0


cdef int build_slabs(const Plane *g, Slabs *s, list held) except -1:
    cdef Watch watch = lone_watch()
    cdef Py_ssize_t v, i
    s.count, s.ranks = g.vertices, NULL
    s.corners = <double *>new_array(held, 2 * s.count, sizeof(double))
    s.lowest = new_ints(held, s.count)
    s.pieces = <Ranked *>new_array(held, g.pieces, sizeof(Ranked))
    s.starts = <int64_t *>new_array(held, 2 * s.count + 2, sizeof(int64_t))
    with nogil:
        for v in range(s.count):
            memcpy(s.corners + 2 * v, g.ends + 2 * <Py_ssize_t>g.around[g.starts[v]], 16)
            s.lowest[v] = OUTSIDE
            for i in range(g.starts[v], g.starts[v + 1]):
                s.lowest[v] = lower_room(s.lowest[v], g.face[g.around[i]])
        list_pieces(g, s, &watch)
        for i in range(2 * s.count + 1):
            s.starts[i + 1] += s.starts[i]
    s.ranks = new_ints(held, s.starts[2 * s.count + 1])
    with nogil:
        list_pieces(g, s, &watch)
    return 0


cdef int search_slabs(const Slabs *s, Point p, Watch *watch) except UNKNOWN nogil:
    cdef Py_ssize_t half, slab = 0, count = s.count
    tick(watch, SEARCHING)
    if count == 0 or precedes(2, p, point_in(s.corners, 2, 0)):
        return OUTSIDE
    while count > 1:
        half = count >> 1
        slab += half * (not precedes(2, p, point_in(s.corners, 2, slab + half)))
        count -= half
    if same(2, p, point_in(s.corners, 2, slab)):
        return s.lowest[slab]

    # The steps in a list depend only on its length, so the CPU can search several lists at once.
    cdef Py_ssize_t node = s.count + slab
    cdef int64_t first
    cdef const Wall *w
    cdef int rank, side, is_below, below = -1
    while node:
        first, count = s.starts[node], s.starts[node + 1] - s.starts[node]
        while count:
            half = count >> 1
            rank = s.ranks[first + half]
            w = &s.pieces[rank].wall
            side = (p.y > most(w.ay, w.by)) - (p.y < least(w.ay, w.by))  # most are clear of p
            if rarely(side == 0):
                side = side_of_edge(w, p, watch)
                if side == 0:
                    return s.pieces[rank].lowest
            is_below = side > 0
            below = max(below, is_below * (rank + 1) - 1)
            first, count = first + is_below * (count - half), half
        node >>= 1
    return OUTSIDE if below < 0 else s.pieces[below].above
