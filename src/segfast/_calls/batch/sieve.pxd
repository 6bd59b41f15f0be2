# The sieve: the filter tier of a kernel that takes three or four 2D points and gives one column.
#
# Such a filter is so short that copying a row costs as much as answering it, and that memory sets
# its pace. So, unlike the general vector loop, the sieve reads rows where they lie, at any stride.
# It queues the rows that it leaves by their numbers, and the kernel's shortcuts gather them again:
#
#     all rows --filter--> queue --on_grid--> queue --direct--> queue --> marks, for later tiers
#
# The filter and the shortcuts take turns. Were the shortcuts to wait for the end of the block, the
# memory bus would be idle while they ran.

from libc.stdint cimport uint8_t, uint64_t

from segfast._calls.batch.block cimport (
    ROWS, STRIP, Block, Description, Rows, described, first_rows, mark,
)
from segfast._calls.batch.vector_loop cimport Loop, prefetch_next_block, run_tier_if, vector_loop
from segfast._core.gather cimport (
    bits_in_order, gather_points, hidden, load_points, put_in_order, scatter_points,
)
from segfast._core.lanes cimport lowest_bit, sign_bits, to_bytes
from segfast._core.machine cimport LANES, NAN, prefetch, rarely, select
from segfast._exact.arithmetic.signs cimport Formula
from segfast._exact.columns cimport NOT_GIVEN, found_kind, given_kind, is_byte
from segfast._exact.kernel cimport (
    FILTER, FINE, GRID, PROVEN, Kernel, Tier, looks_round, try_shortcut, try_tier,
)
from segfast._exact.shapes cimport Point

cdef enum:
    TURN = 64    # rows, which is one word of marks
    PACKED = 16  # the bytes of a point

cdef struct Arrays:  # where a block's rows lie
    const char *points[4]  # with only three, the last is the first again
    char *found
    Py_ssize_t stride      # of the points, in bytes
    bint is_packed         # a constant: true only in code that is compiled for that stride

cdef struct Queue:
    uint8_t[ROWS + STRIP] rows
    size_t start
    size_t stop


cdef inline bint gives_codes(Kernel k) noexcept nogil:
    return is_byte(found_kind(k.columns, 0))


cdef inline Arrays arrays_of(Kernel k, const Block *b) noexcept nogil:
    cdef Arrays at
    at.points[0], at.points[1] = <const char *>b.given[0], <const char *>b.given[1]
    at.points[2] = <const char *>b.given[2]
    at.points[3] = <const char *>b.given[0 if given_kind(k.columns, 3) == NOT_GIVEN else 3]
    at.found, at.stride, at.is_packed = b.found[0], PACKED + b.gap, False
    return at


cdef inline Arrays as_packed(Arrays at) noexcept nogil:
    at.stride, at.is_packed = PACKED, True
    return at


cdef inline void get_points(
    Arrays at, int column, Py_ssize_t first, const uint8_t *rows, double *x, double *y
) noexcept nogil:
    if at.is_packed:
        load_points(at.points[column] + first * at.stride, x, y)
    else:
        gather_points(at.points[column] + first * at.stride, at.stride, rows, x, y)


cdef inline uint64_t try_lanes(
    Kernel k, Formula shortcut, Arrays at, Py_ssize_t first, const uint8_t *rows, double *x,
    double *y,
) noexcept nogil:
    """Try a shortcut, or for NULL the filter, on the LANES rows that are listed, or from `first`.

    Returns a bit for each that it leaves. The answers are codes in x, or points in x and y.
    """
    cdef double[STRIP] ax, ay, bx, by, cx, cy, dx, dy, unsure  # these become registers
    cdef Point[4] question
    cdef Point answer
    cdef Py_ssize_t lane
    get_points(at, 0, first, rows, ax, ay)
    get_points(at, 1, first, rows, bx, by)
    get_points(at, 2, first, rows, cx, cy)
    get_points(at, 3, first, rows, dx, dy)
    for lane in range(LANES):
        question[0], question[1] = Point(ax[lane], ay[lane], 0.0), Point(bx[lane], by[lane], 0.0)
        question[2], question[3] = Point(cx[lane], cy[lane], 0.0), Point(dx[lane], dy[lane], 0.0)
        unsure[lane] = select(try_tier(k, FILTER, False, 2, question, &answer) if shortcut == NULL
                              else try_shortcut(shortcut, False, question, &answer), 0.0, -0.0)
        x[lane], y[lane] = answer.x, 0.0 if gives_codes(k) else answer.y
    return sign_bits(unsure, LANES)


cdef inline void prefetch_lanes(Kernel k, Arrays at, Py_ssize_t row) noexcept nogil:
    """Prefetch LANES rows, well ahead of this one.

    Four rows fill at most four lines of cache, if they lie in arrays that hold nothing else. Each
    column takes another of the four, so that columns of one array prefetch different lines.
    """
    cdef int _four
    row += ROWS if at.is_packed else ROWS // 2
    for _four in range(LANES // 4):
        prefetch(at.points[0] + row * at.stride)
        prefetch(at.points[1] + row * at.stride + 2 * at.stride)
        prefetch(at.points[2] + row * at.stride + at.stride)
        prefetch(at.points[3] + row * at.stride + 3 * at.stride)
        if not gives_codes(k):
            prefetch(at.found + row * PACKED)
        row += 4


cdef inline uint64_t filter_rows(
    Kernel k, Arrays at, Py_ssize_t row, Py_ssize_t stop
) noexcept nogil:
    """Filter one turn's rows, and return a bit for each that is left."""
    cdef double[STRIP] x, y
    cdef uint64_t bits = 0
    cdef Py_ssize_t i
    while row < stop:
        prefetch_lanes(k, at, row)
        bits |= try_lanes(k, NULL, at, row, NULL, x, y) << (row % <size_t>TURN)
        if gives_codes(k):
            if at.is_packed:
                put_in_order(x)
            to_bytes(x, LANES, at.found + row)
        else:  # a filter constructs nothing, so it is sure only that there is no point
            for i in range(2 * LANES):
                (<double *>at.found)[2 * row + i] = NAN
        row += LANES
    return bits_in_order(bits) if at.is_packed else bits


cdef inline void enqueue(Queue *queue, size_t first, uint64_t bits) noexcept nogil:
    cdef size_t stop = queue.stop
    while bits:
        queue.rows[stop], bits = <uint8_t>(first + lowest_bit(bits)), bits & (bits - 1)
        stop += 1
    queue.stop = stop


cdef inline void drain(
    Kernel k, Formula shortcut, Arrays at, Queue *queue, Queue *left, Py_ssize_t next_row,
    bint is_last,
) noexcept nogil:
    """Try a shortcut on a queue's rows. Until the last turn, it waits for enough to fill LANES."""
    cdef int lane
    cdef size_t start = queue.start, stop = queue.stop
    cdef double[STRIP] x, y
    cdef char[STRIP] codes
    cdef const uint8_t *rows
    cdef uint64_t bits
    if is_last and start < stop:
        for lane in range(LANES):
            queue.rows[stop + lane] = queue.rows[stop - 1]
    while start + (1 if is_last else LANES) <= stop:
        if at.stride == PACKED:  # the CPU's own prefetching keeps up only with fewer arrays
            prefetch_lanes(k, as_packed(at), next_row)
            prefetch_lanes(k, as_packed(at), next_row + LANES)
            next_row += 2 * LANES
        rows = hidden(queue.rows + start)
        bits = try_lanes(k, shortcut, at, 0, rows, x, y)
        if gives_codes(k):
            to_bytes(x, LANES, codes)
            for lane in range(LANES):
                at.found[rows[lane]] = codes[lane]
        else:
            scatter_points(x, y, rows, <double *>at.found)
        while rarely(bits != 0):
            lane, bits = lowest_bit(bits), bits & (bits - 1)
            left.rows[left.stop] = rows[lane]
            left.stop += start + lane < stop
        start += LANES
    queue.start = start


cdef inline void sieve(Kernel k, Block *b, int n) noexcept nogil:
    cdef Arrays at = arrays_of(k, b)
    cdef Queue for_grid, for_direct, unsure
    cdef Queue *after_grid = &for_direct if k.direct != NULL else &unsure
    cdef bint is_round = k.on_grid != NULL and looks_round(b.given[0], b.given[1], b.given[2])
    cdef Queue *after_filter = &for_grid if is_round else after_grid
    cdef Py_ssize_t turn, strip, stop, turns = (n + TURN - 1) // TURN
    cdef size_t i
    for_grid.start = for_grid.stop = for_direct.start = for_direct.stop = unsure.stop = 0
    b.marks = first_rows(0)
    for turn in range(turns + 1):
        stop = min((turn + 1) * TURN, n)
        if turn < turns:
            if b.is_copy:
                for strip in range(turn * (TURN // STRIP), stop // STRIP):
                    prefetch_next_block(Loop(k.columns, 2, STRIP, 0), b, strip)
            b.marks.words[turn] = (filter_rows(k, at, turn * TURN, stop) if b.gap
                                   else filter_rows(k, as_packed(at), turn * TURN, stop))
        if turn == 0 or (k.on_grid == NULL and k.direct == NULL):
            continue
        # The shortcuts lag a turn behind, so that their branches need not wait for the filter.
        enqueue(after_filter, (turn - 1) * TURN, b.marks.words[turn - 1])
        b.marks.words[turn - 1] = 0
        if k.on_grid != NULL:
            drain(k, k.on_grid, at, &for_grid, after_grid, stop, turn == turns)
        if k.direct != NULL:
            drain(k, k.direct, at, &for_direct, &unsure, stop, turn == turns)
    for i in range(unsure.stop):
        mark(&b.marks, unsure.rows[i], 1)


cdef inline int run_sifted_tier(Kernel k, Block *b, Tier tier, int n) noexcept nogil:
    """`run_tier`, with the sieve for its filter in 2D."""
    if tier == FILTER and (k.columns.dim == 2 or b.dim == 2):
        sieve(k, b, n)
    elif tier == FILTER:
        vector_loop(k, FILTER, 3, 0, b, n)
    run_tier_if(GRID, k, b, tier, n)
    run_tier_if(FINE, k, b, tier, n)
    run_tier_if(PROVEN, k, b, tier, n)
    return 0


cdef inline Description sifted(Kernel k, Rows rows) noexcept nogil:
    """`described`, for `rows` that call `run_sifted_tier`."""
    cdef Description op = described(k, rows)
    op.has_sieve = True
    return op
