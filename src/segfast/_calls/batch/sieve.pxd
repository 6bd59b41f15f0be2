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
    LOADS_PACKED, bits_in_order, gather_points, hidden, load_points, put_in_order, scatter_points,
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

cdef struct Column:  # the points of LANES rows
    const double *first  # the x of the first lane
    int to_next          # doubles from one lane to the next
    int to_y

# These point into separate local arrays, which the compiler turns into registers.
cdef struct Lanes:
    Column a, b, c, d
    double *x       # of the answers, or their codes
    double *y
    double *unsure  # in the sign

ctypedef void (*Step)(Kernel k, Formula shortcut, Lanes lanes, Py_ssize_t lane) noexcept nogil

cdef extern from "gather.h" nogil:
    void each_lane "SF_EACH_LANE"(Step step, Kernel k, Formula shortcut, Lanes lanes)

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


cdef inline Column column_of(
    Arrays at, int column, Py_ssize_t first, const uint8_t *rows, double *store
) noexcept nogil:
    cdef const char *points = at.points[column] + first * at.stride
    if not at.is_packed:
        gather_points(points, at.stride, rows, store, store + STRIP)
    elif LOADS_PACKED:
        load_points(points, store, store + STRIP)
    else:
        return Column(<const double *>points, 2, 1)
    return Column(store, 1, STRIP)


cdef inline Point point_of(Column c, Py_ssize_t lane) noexcept nogil:
    return Point(c.first[lane * c.to_next], c.first[lane * c.to_next + c.to_y], 0.0)


cdef inline void try_lane(Kernel k, Formula shortcut, Lanes lanes, Py_ssize_t lane) noexcept nogil:
    cdef Point[4] question
    cdef Point answer
    question[0], question[1] = point_of(lanes.a, lane), point_of(lanes.b, lane)
    question[2], question[3] = point_of(lanes.c, lane), point_of(lanes.d, lane)
    lanes.unsure[lane] = select(try_tier(k, FILTER, False, 2, question, &answer) if shortcut == NULL
                                else try_shortcut(shortcut, False, question, &answer), 0.0, -0.0)
    lanes.x[lane] = answer.x
    if not gives_codes(k):
        lanes.y[lane] = answer.y


cdef inline uint64_t try_lanes(
    Kernel k, Formula shortcut, Arrays at, Py_ssize_t first, const uint8_t *rows, double *x,
    double *y,
) noexcept nogil:
    """Try a shortcut, or for NULL the filter, on the rows that are listed, or those from `first`.

    Returns a bit for each that it leaves.
    """
    cdef double[2 * STRIP] a, b, c, d
    cdef double[STRIP] unsure
    cdef Lanes lanes = Lanes(column_of(at, 0, first, rows, a), column_of(at, 1, first, rows, b),
                             column_of(at, 2, first, rows, c), column_of(at, 3, first, rows, d),
                             x, y, &unsure[0])
    each_lane(try_lane, k, shortcut, lanes)
    return sign_bits(unsure, LANES)


cdef inline void prefetch_lanes(Kernel k, Arrays at, Py_ssize_t row) noexcept nogil:
    """Prefetch LANES rows, a block ahead of this one.

    Four packed points fill a line of cache, and two do if they are columns of an array of segments.
    Half of the columns take the odd rows, so that between them they cover an array of all four.
    """
    cdef Py_ssize_t i, offset, step = 4 if at.is_packed else 2
    row += ROWS
    for i in range(LANES // step):
        offset = (row + i * step) * at.stride
        prefetch(at.points[0] + offset)
        prefetch(at.points[1] + offset + at.stride)
        prefetch(at.points[2] + offset)
        prefetch(at.points[3] + offset + at.stride)
    for i in range(0 if gives_codes(k) else LANES // 4):
        prefetch(at.found + (row + 4 * i) * PACKED)


cdef inline uint64_t filter_rows(
    Kernel k, const Block *b, Arrays at, Py_ssize_t row, Py_ssize_t stop
) noexcept nogil:
    """Filter one turn's rows, and return a bit for each that is left."""
    cdef double[STRIP] x, y
    cdef uint64_t bits = 0
    cdef Py_ssize_t i
    while row < stop:
        if not (at.is_packed and b.is_copy):
            prefetch_lanes(k, at, row)
        elif row % <size_t>STRIP == 0:  # what the next block will be copied from
            prefetch_next_block(Loop(k.columns, 2, STRIP, 0), b, row // <size_t>STRIP)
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
            next_row = hidden(next_row)
            prefetch_lanes(k, as_packed(at), next_row)
            prefetch_lanes(k, as_packed(at), next_row + LANES)
            next_row += 2 * LANES
        rows = queue.rows + hidden(start)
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
    cdef Py_ssize_t turn, stop, turns = (n + TURN - 1) // TURN
    cdef size_t i
    for_grid.start = for_grid.stop = for_direct.start = for_direct.stop = unsure.stop = 0
    b.marks = first_rows(0)
    for turn in range(turns + 1):
        stop = min((turn + 1) * TURN, n)
        if turn < turns:
            b.marks.words[turn] = (filter_rows(k, b, at, turn * TURN, stop) if b.gap
                                   else filter_rows(k, b, as_packed(at), turn * TURN, stop))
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
