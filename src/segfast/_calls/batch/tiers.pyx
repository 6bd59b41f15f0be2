"""Take a block through an operation's tiers, from the cheapest arithmetic to the exact one.

Each tier leaves marked the rows that it is not sure of. Those are packed side by side (stream
compaction), so that the next tier's vector loop has full lanes, and their answers are scattered
back. The exact tier takes a row at a time, and the rows that it leaves are the invalid ones.
"""

from libc.stdint cimport int64_t, int8_t
from libc.string cimport memcpy, memset

from segfast._calls.batch.block cimport (
    LINE_BYTES, ROWS, STREAMS, Marks, Runner, both, first_rows, list_marked, mark, whole_strips,
    without,
)
from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.machine cimport NAN
from segfast._core.memory cimport allocate
from segfast._exact.arithmetic.bignum cimport exactly
from segfast._exact.columns cimport (
    INDEX, MAX_FOUND, MAX_GIVEN, Found, Given, Validity, aims_through, check_field, count_of,
    found_kind, found_size, found_width, given_kind, given_width, is_byte, is_point, unchecked,
)
from segfast._exact.kernel cimport EXACT, FILTER, FINE, Tier

cdef enum:
    INVALID = -128  # the code of a row that has no answer
    # The widest column, and a line more so that columns use different sets of the cache.
    COLUMN_BYTES = 3 * 8 * ROWS + LINE_BYTES
    # A tier that settles too little of a block is skipped for the next blocks. It must have left
    # more rows than FAIR_SAMPLE, or that could be chance. Trying one block in 16 costs little.
    FAIR_SAMPLE = 64
    USUAL_PAUSE = 15
    LONGEST_PAUSE = 31
    ROW_WORK = 16  # what a row of a vector loop counts towards the next check for Ctrl-C


cdef int answer_block(const Description *op, Block *b, int n) except -1 nogil:
    cdef Runner *runner = b.runner
    cdef Marks wanted = b.marks, every = first_rows(n)
    cdef int[ROWS] rows
    cdef int in_block = n - list_marked(without(every, wanted), rows)
    cdef int place, tried, most, i, left = in_block
    cdef bint is_first = True
    cdef unsigned tiers = op.tiers
    cdef Tier tier
    while left and tiers:
        place = lowest_bit(tiers)
        tier, tiers = <Tier>(1 << place), tiers & (tiers - 1)
        if runner.skips[place]:
            runner.skips[place] -= 1
            continue
        runner.tally.rows[place] += left
        if tier == EXACT or op.each != NULL:
            answer_each(op, b, rows, list_marked(b.marks, rows))
        elif is_first and 4 * left > 3 * n and (tier == FILTER or not b.gap):
            op.rows(b, tier, n)  # packing would cost more than the needless rows
            b.marks = both(b.marks, wanted)
        else:
            run_packed(op, b, tier, rows, list_marked(b.marks, rows) if is_first else left)
        tick(&runner.watch, ROW_WORK * left)
        tried, left, is_first = left, list_marked(b.marks, rows), False
        if tiers:
            most = max(most_left(tier, tiers, tried, in_block), <int>FAIR_SAMPLE)
            back_off(runner, place, tiers, left > most)

    if in_block == n and not left:
        return n
    cdef int invalid = rows[0] if left else n
    for i in range(list_marked(without(every, without(wanted, b.marks)), rows)):
        put_blank(op, b, rows[i])
    return invalid


cdef inline int most_left(Tier tier, unsigned later, int tried, int in_block) noexcept nogil:
    """With more rows left than this, going straight to the next tier would have been quicker.

    FINE costs nearly as much as PROVEN, so it must settle more to be worth its time. The last loop
    before EXACT is judged by the whole block, since it takes the rows of any skipped tier too.
    """
    if later == EXACT:
        return in_block - in_block // 32
    return tried // 2 if tier == FINE else tried - tried // 8


cdef inline void back_off(Runner *runner, int place, unsigned later, bint failed) noexcept nogil:
    """Exponential backoff. The last loop before EXACT starts from one block, as skipping it costs
    much if the input turns easy. It then skips no more blocks than were hard.
    """
    cdef int pause = max(2 * runner.pauses[place] + 1, 1 if later == EXACT else <int>USUAL_PAUSE)
    runner.skips[place] = runner.pauses[place] = min(pause, <int>LONGEST_PAUSE) if failed else 0


cdef inline void copy_row(
    const char *source, char *target, Py_ssize_t offset, Py_ssize_t place, int size, bint packing
) noexcept nogil:
    """From an `offset` in the block to a `place` among the packed rows if `packing`, or back."""
    memcpy(target + (size * place if packing else offset),
           source + (offset if packing else size * place), size)


cdef inline void copy_rows(
    const char *source, char *target, const int *rows, Py_ssize_t stride, int size, bint packing,
    int n,
) noexcept nogil:
    cdef Py_ssize_t i, j
    for i in range(n // 4):  # unrolled, since the loop would cost more than its one move
        for j in range(4):
            copy_row(source, target, stride * rows[4 * i + j], 4 * i + j, size, packing)
    for i in range(n // 4 * 4, n):
        copy_row(source, target, stride * rows[i], i, size, packing)


cdef inline void move_rows(
    const char *source, char *target, const int *rows, int size, Py_ssize_t gap, bint packing, int n
) noexcept nogil:
    # With a constant size, each row is a move or two.
    if size == 1:
        copy_rows(source, target, rows, 1, 1, packing, n)
    elif size == 8:
        copy_rows(source, target, rows, 8, 8, packing, n)
    elif size == 16:
        copy_rows(source, target, rows, 16 + gap, 16, packing, n)
    else:
        copy_rows(source, target, rows, 24, 24, packing, n)


cdef int run_packed(
    const Description *op, Block *b, Tier tier, const int *rows, int n
) except -1 nogil:
    """Run a tier over copies of the listed rows, side by side, and copy the answers back."""
    cdef Block packed = b[0]
    cdef char *store = packing_of(b.runner)
    cdef int[ROWS] unsure
    cdef int k, size
    packed.gap = 0
    for k in range(count_of(op.columns.given)):
        if not b.constant >> k & 1:
            size = 8 * given_width(given_kind(op.columns, k), b.dim)
            move_rows(<const char *>b.given[k], store, rows, size, b.gap, True, n)
            memset(store + size * n, 0, size * (whole_strips(n) - n))  # subnormals are slow
            packed.given[k], store = <const double *>store, store + COLUMN_BYTES
    for k in range(count_of(op.columns.found)):
        packed.found[k], store = store, store + COLUMN_BYTES
    for k in range(STREAMS):  # the first tier has prefetched the next block, so go one further
        packed.inputs[k].start += packed.inputs[k].lead
    packed.output.start += packed.output.lead

    op.rows(&packed, tier, n)
    for k in range(count_of(op.columns.found)):
        move_rows(packed.found[k], b.found[k], rows, found_size(found_kind(op.columns, k), b.dim),
                  0, False, n)
    b.marks = first_rows(0)
    for k in range(list_marked(both(packed.marks, first_rows(n)), unsure)):
        mark(&b.marks, rows[unsure[k]], 1)
    return 0


cdef inline char *packing_of(Runner *runner) except NULL nogil:
    """The memory for packed columns, aligned to a cache line and allocated on first use."""
    if runner.packing == NULL:
        runner.packing = <char *>allocate((MAX_GIVEN + MAX_FOUND) * COLUMN_BYTES + LINE_BYTES)
    return runner.packing + -<size_t>runner.packing % LINE_BYTES


cdef inline bint read_question(
    const Description *op, const Block *b, int dim, Py_ssize_t row, double *field
) noexcept nogil:
    """Copy a row into a question, and return whether it is valid."""
    cdef Validity v = unchecked(field)
    cdef const char *source
    cdef Given kind
    cdef int k
    for k in range(count_of(op.columns.given)):
        kind, source = given_kind(op.columns, k), <const char *>b.given[k]
        if is_point(kind):
            field[2] = 0.0
            memcpy(field, source + row * (8 * dim + b.gap), 8 * dim)
        else:
            field[0] = b.given[k][row]
        field += given_width(kind, 3)
        check_field(&v, kind, dim)
    return (v.poisoned == 0) & v.sensible


cdef int answer_each(const Description *op, Block *b, const int *rows, int n) except -1 nogil:
    """Answer the listed rows one by one, exactly or by a search, and mark the invalid ones."""
    cdef double[3 * MAX_GIVEN] question
    cdef double[3 * MAX_FOUND] answer
    cdef Py_ssize_t size
    cdef int i
    b.marks = first_rows(0)
    for i in range(n):
        if not (read_question(op, b, 2, rows[i], question) if b.dim == 2
                else read_question(op, b, 3, rows[i], question)):
            mark(&b.marks, rows[i], 1)
            continue
        if op.each != NULL:
            if op.each(b.runner, question, answer):
                put_answer(op, b, rows[i], answer)
            else:
                put_blank(op, b, rows[i])
            continue
        size = exactly(op.exact, aims_through(op.columns), b.dim, question, answer)
        put_answer(op, b, rows[i], answer)
        b.runner.tally.most_bytes = max(b.runner.tally.most_bytes, size)
        tick(&b.runner.watch, size)  # a byte of big numbers takes about a nanosecond
    return 0


cdef inline void put_column(
    Found kind, int dim, char *column, int row, const double *field
) noexcept nogil:
    """Write one field of an answer, or for NULL the column's blank: INVALID, -1 or NaN."""
    cdef int i, width = found_width(kind, dim)
    if is_byte(kind):
        (<int8_t *>column)[row] = <int8_t>field[0] if field else <int8_t>INVALID
    elif kind == INDEX:
        (<int64_t *>column)[row] = <int64_t>field[0] if field else -1
    else:
        for i in range(3):  # a constant count, which is unrolled
            if i < width:
                (<double *>column)[width * row + i] = field[i] if field else NAN


cdef void put_answer(const Description *op, Block *b, int row, const double *field) noexcept nogil:
    cdef Found kind
    cdef int k
    for k in range(count_of(op.columns.found)):
        kind = found_kind(op.columns, k)
        put_column(kind, b.dim, b.found[k], row, field)
        field += found_width(kind, 3)


cdef void put_blank(const Description *op, Block *b, int row) noexcept nogil:
    cdef int k
    for k in range(count_of(op.columns.found)):
        put_column(found_kind(op.columns, k), b.dim, b.found[k], row, NULL)
