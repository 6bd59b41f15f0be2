# The vector loop: one tier of any kernel over every row of a block, without a branch.
#
# All of it is inlined into an operation's function, where the kernel is a constant. The copies into
# and out of the structs then fold away, and each tier and dimension leaves one loop.

from libc.string cimport memcpy

from segfast._calls.batch.block cimport (
    FEWEST_STREAMS, STRIP, Block, Marks, Stream, both, first_rows, lines_of, mark,
)
from segfast._core.lanes cimport sign_bits, to_bytes
from segfast._core.machine cimport LANES, prefetch, select
from segfast._exact.columns cimport (
    MAX_FOUND, MAX_GIVEN, Columns, Found, Given, found_kind, found_width, given_kind, given_width,
    is_byte, is_point, valid,
)
from segfast._exact.kernel cimport FILTER, FINE, GRID, PROVEN, Kernel, Tier, try_tier

cdef struct Loop:  # the shape of one loop, all of which the compiler knows
    Columns columns
    int dim
    int rows    # in a strip
    int shared  # the first columns, which have one row for the whole block

cdef struct Inputs:  # a copy of a block's pointers, which the compiler can keep in registers
    const double *given[MAX_GIVEN]


cdef inline Inputs inputs_of(const Block *b) noexcept nogil:
    cdef Inputs inputs
    cdef const double **given = inputs.given
    given[0], given[1], given[2], given[3] = b.given[0], b.given[1], b.given[2], b.given[3]
    given[4], given[5], given[6], given[7] = b.given[4], b.given[5], b.given[6], b.given[7]
    return inputs


cdef inline double *get_field(
    Loop loop, const Inputs *inputs, int column, Py_ssize_t row, double *field
) noexcept nogil:
    """Copy one row of a column into a question's field, and return where the next field starts."""
    cdef Given kind = given_kind(loop.columns, column)
    cdef int width = given_width(kind, loop.dim)
    cdef Py_ssize_t first = 0 if column < loop.shared else width * row
    if width:
        field[0] = inputs.given[column][first]
    if width > 1:
        field[1] = inputs.given[column][first + 1]
        field[2] = inputs.given[column][first + 2] if width == 3 else 0.0
    return field + given_width(kind, 3)


cdef inline void get_question(
    Loop loop, const Inputs *inputs, Py_ssize_t row, double *field
) noexcept nogil:
    field = get_field(loop, inputs, 1, row, get_field(loop, inputs, 0, row, field))
    field = get_field(loop, inputs, 3, row, get_field(loop, inputs, 2, row, field))
    field = get_field(loop, inputs, 5, row, get_field(loop, inputs, 4, row, field))
    get_field(loop, inputs, 7, row, get_field(loop, inputs, 6, row, field))


cdef inline const double *put_field(
    Loop loop, int column, const double *field, double *strip, Py_ssize_t lane
) noexcept nogil:
    """Copy an answer's field into its lane of a strip, and return where the next field starts."""
    cdef Found kind = found_kind(loop.columns, column)
    cdef int width = found_width(kind, loop.dim)
    if width:
        strip[width * lane] = field[0]
    if width > 1:
        # Adding 0.0 changes no answer. It keeps GCC from pairing x with y in one register, for
        # which it would compute most of a formula twice.
        strip[width * lane + 1] = field[1] + 0.0
    if width > 2:
        strip[width * lane + 2] = field[2]
    return field + found_width(kind, 3)


cdef inline void put_strip(
    Loop loop, Block *b, int column, const double *strip, Py_ssize_t row
) noexcept nogil:
    """Copy a finished strip into the block's column, narrowing codes to bytes."""
    cdef Found kind = found_kind(loop.columns, column)
    cdef int width = found_width(kind, loop.dim)
    if is_byte(kind):
        to_bytes(strip, loop.rows, b.found[column] + row)
    elif width:
        memcpy(b.found[column] + 8 * width * row, strip, 8 * width * loop.rows)


cdef inline void prefetch_strip(Stream stream, int lines, Py_ssize_t strip) noexcept nogil:
    cdef int line
    cdef const char *first = stream.start + strip * lines * stream.step
    for line in range(lines):
        prefetch(first + line * stream.step)


cdef inline void prefetch_next_block(Loop loop, const Block *b, Py_ssize_t strip) noexcept nogil:
    """Prefetch one strip's share of the next block.

    A loop's body is so long that the CPU does not reach the next loads early enough by itself.
    """
    cdef int k, points = 0
    for k in range(MAX_GIVEN):
        points += is_point(given_kind(loop.columns, k))
    for k in range(max(points, <int>FEWEST_STREAMS) - loop.shared):
        prefetch_strip(b.inputs[k], lines_of(loop.rows, loop.dim), strip)
    if not is_byte(found_kind(loop.columns, 0)):
        prefetch_strip(b.output, lines_of(loop.rows, loop.dim), strip)


cdef inline void vector_loop(
    Kernel k, Tier tier, int dim, int shared, Block *b, int n
) noexcept nogil:
    """Try one tier on a block's first n rows, and mark those that it is not sure of."""
    # Later tiers get few rows, so their strips are short.
    cdef Loop loop = Loop(k.columns, dim, STRIP if tier == FILTER else LANES, shared)
    cdef Inputs inputs = inputs_of(b)
    cdef double[3 * MAX_GIVEN] question
    cdef double[3 * MAX_FOUND] answer
    # Answers go through these, which the compiler can see overlap no input.
    cdef double[3 * STRIP] found0, found1, found2, found3, found4, found5
    cdef double[STRIP] unsure
    cdef const double *field
    cdef Py_ssize_t strip, lane, row
    b.marks = first_rows(0)
    for strip in range((n + loop.rows - 1) // loop.rows):
        prefetch_next_block(loop, b, strip)
        row = strip * loop.rows
        for lane in range(loop.rows):
            get_question(loop, &inputs, row + lane, question)
            unsure[lane] = select(try_tier(k, tier, False, dim, question, answer), 0.0, -1.0)
            field = put_field(loop, 1, put_field(loop, 0, answer, found0, lane), found1, lane)
            field = put_field(loop, 3, put_field(loop, 2, field, found2, lane), found3, lane)
            put_field(loop, 5, put_field(loop, 4, field, found4, lane), found5, lane)
        mark(&b.marks, row, sign_bits(unsure, loop.rows))
        put_strip(loop, b, 0, found0, row)
        put_strip(loop, b, 1, found1, row)
        put_strip(loop, b, 2, found2, row)
        put_strip(loop, b, 3, found3, row)
        put_strip(loop, b, 4, found4, row)
        put_strip(loop, b, 5, found5, row)


cdef inline Marks valid_rows(Columns columns, const Block *b, int n) noexcept nogil:
    """Mark the valid rows, for a search. `columns` must be a constant with a fixed dimension."""
    cdef Loop loop = Loop(columns, columns.dim, STRIP, 0)
    cdef Inputs inputs = inputs_of(b)
    cdef double[3 * MAX_GIVEN] question
    cdef double[STRIP] good
    cdef Marks marks = first_rows(0)
    cdef Py_ssize_t strip, lane
    for strip in range((n + STRIP - 1) // STRIP):
        for lane in range(STRIP):
            get_question(loop, &inputs, strip * STRIP + lane, question)
            good[lane] = select(valid(columns, loop.dim, question), -1.0, 0.0)
        mark(&marks, strip * STRIP, sign_bits(good, STRIP))
    return both(marks, first_rows(n))


cdef inline void run_tier_if(Tier wanted, Kernel k, Block *b, Tier tier, int n) noexcept nogil:
    """`wanted` is a constant, so a tier or a dimension that the kernel lacks leaves no code."""
    if not (k.tiers & wanted and tier == wanted):
        return
    if k.columns.dim == 2 or (k.columns.dim != 3 and b.dim == 2):
        vector_loop(k, wanted, 2, 0, b, n)
    else:
        vector_loop(k, wanted, 3, 0, b, n)


cdef inline int run_tier(Kernel k, Block *b, Tier tier, int n) noexcept nogil:
    """The body of an operation's `Rows` function."""
    run_tier_if(FILTER, k, b, tier, n)
    run_tier_if(GRID, k, b, tier, n)
    run_tier_if(FINE, k, b, tier, n)
    run_tier_if(PROVEN, k, b, tier, n)
    return 0
