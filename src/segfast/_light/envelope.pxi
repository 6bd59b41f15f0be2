# The nearest wall in each direction of a quadrant, as walls are added one by one.
#
# An envelope is a list of pieces in counter-clockwise order, and two merge in one pass. Merging
# each wall straight into a long envelope could cost its whole length each time. So walls wait, and
# are merged with each other as in a merge sort, until they are enough to pay for that pass. The
# envelope of m segments has O(m alpha(m)) pieces, so m walls cost O(m alpha(m) log m) however they
# lie.

cdef enum:
    SHORT = 64   # pieces; up to here a wall is merged at once, and so hides others sooner
    # Beyond that, a pass is made when one wall waits for this many pieces. A wall then pays less
    # for the pass than for the merges before it.
    PIECES_PER_WALL = 8
    MAX_RUNS = 32  # one for each bit of the count of waiting walls, and the newest

cdef struct Piece:  # 32 bytes
    Heading start  # it ends where the next one starts
    int wall       # its number in the Eye, or NO_WALL: in a gap, and in the last piece of a list

cdef struct Envelope:
    Buffer pieces   # of all walls but those that wait
    Buffer runs     # the envelopes of those, end to end, each of fewer walls than the one before
    Py_ssize_t[MAX_RUNS] run_starts
    int run_count
    int waiting
    Buffer patch    # the result of the last merge


cdef inline Piece *pieces_of(const Buffer *b) noexcept nogil:
    return <Piece *>b.data


cdef Py_ssize_t piece_at(const Eye *eye, const Envelope *e, const Heading *h) except -1 nogil:
    """The last piece that starts at or before a heading of the quadrant, or else the first."""
    cdef Py_ssize_t low = 0, high = e.pieces.count, middle
    while high - low > 1:
        middle = (low + high) // 2
        if turn(eye, &pieces_of(&e.pieces)[middle].start, h) >= 0:
            low = middle
        else:
            high = middle
    return low


cdef int add_piece(Buffer *b, const Heading *start, int wall) except -1 nogil:
    reserve(b, 1, sizeof(Piece))
    pieces_of(b)[b.count] = Piece(start[0], wall)
    b.count += 1
    return 0


cdef inline int show(Buffer *patch, const Heading *start, int wall) except -1 nogil:
    """Append a piece, unless the last one already shows this wall."""
    if patch.count == 0 or pieces_of(patch)[patch.count - 1].wall != wall:
        add_piece(patch, start, wall)
    return 0


cdef int show_nearer(
    const Eye *eye, Buffer *patch, const Heading *start, const Heading *stop, int old, int fresh
) except -1 nogil:
    """Append what is seen of two walls that both fill an interval. A tie goes to the old one."""
    if old == NO_WALL or fresh == NO_WALL:
        return show(patch, start, fresh if old == NO_WALL else old)
    if same_wall(wall_at(eye, old), wall_at(eye, fresh)):  # which tie everywhere, and only exactly
        return show(patch, start, old)
    cdef int at_start = depth_order(eye, start, fresh, old)
    cdef int at_stop = depth_order(eye, stop, fresh, old)
    if at_start * at_stop >= 0:
        return show(patch, start, fresh if at_start + at_stop < 0 else old)
    cdef Heading crossing = to_crossing(fresh, old) if at_start > 0 else to_crossing(old, fresh)
    show(patch, start, crossing.sinking)
    return show(patch, &crossing, crossing.rising)


cdef int merge(
    const Eye *eye, Buffer *into, Py_ssize_t first, const Piece *fresh, Py_ssize_t count,
    Buffer *patch, Watch *watch,
) except -1 nogil:
    """Merge `count` new pieces with the old ones of `into` from `first` on.

    The new ones may lie just past its end: they are all read before it is written.
    """
    cdef const Piece *old = pieces_of(into)
    cdef Py_ssize_t i = first, j = 0
    cdef int old_wall = NO_WALL, new_wall = NO_WALL, order
    cdef const Heading *start = NULL
    cdef const Heading *stop
    patch.count = 0
    while j < count:
        order = turn(eye, &old[i].start, &fresh[j].start) if i < into.count else -1
        stop = &old[i].start if order >= 0 else &fresh[j].start
        if start != NULL:
            show_nearer(eye, patch, start, stop, old_wall, new_wall)
        if order >= 0:
            old_wall, i = old[i].wall, i + 1
        if order <= 0:
            new_wall, j = fresh[j].wall, j + 1
        start = stop
        tick(watch, JUDGING)
    show(patch, start, old_wall)

    # The patch takes the place of the old pieces that were passed.
    cdef Py_ssize_t growth = patch.count - (i - first)
    if growth:
        reserve(into, growth, sizeof(Piece))
        memmove(pieces_of(into) + i + growth, pieces_of(into) + i, (into.count - i) * sizeof(Piece))
        into.count += growth
    memcpy(pieces_of(into) + first, patch.data, patch.count * sizeof(Piece))
    return 0


cdef int merge_newest_run(const Eye *eye, Envelope *e, Watch *watch) except -1 nogil:
    """Into the run before it, or into the envelope itself if there is none."""
    e.run_count -= 1
    cdef Py_ssize_t start = e.run_starts[e.run_count], count = e.runs.count - start
    cdef const Piece *run = pieces_of(&e.runs) + start
    e.runs.count = start
    if e.run_count:
        return merge(eye, &e.runs, e.run_starts[e.run_count - 1], run, count, &e.patch, watch)
    return merge(eye, &e.pieces, piece_at(eye, e, &run.start), run, count, &e.patch, watch)


cdef int merge_waiting(const Eye *eye, Envelope *e, Watch *watch) except -1 nogil:
    while e.run_count:
        merge_newest_run(eye, e, watch)
    e.waiting = 0
    return 0


cdef int add_span(
    const Eye *eye, Envelope *e, int wall, const Heading *start, const Heading *stop, Watch *watch
) except -1 nogil:
    """Add the part of a wall between two distinct headings of the quadrant."""
    e.run_starts[e.run_count] = e.runs.count
    e.run_count += 1
    e.waiting += 1
    add_piece(&e.runs, start, wall)
    add_piece(&e.runs, stop, NO_WALL)
    if e.pieces.count <= SHORT or e.waiting >= e.pieces.count // PIECES_PER_WALL:
        return merge_waiting(eye, e, watch)
    cdef int carries = e.waiting
    while carries % 2 == 0:  # runs of equally many walls merge, as a binary counter carries
        merge_newest_run(eye, e, watch)
        carries //= 2
    return 0
