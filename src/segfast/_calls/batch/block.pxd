# What passes between the driver and an operation: its description, and a block of its rows.
#
# An operation is a kernel or a search. The driver hands it a call's rows a block at a time, as a
# packed array for each column, and a vector loop takes the block a strip at a time:
#
#     a call    |-------- block --------|-------- block --------|--- block ---|
#     a block   | strip | strip |  ...  |      up to ROWS rows
#
# A bit for each row marks those that are still to be answered, and each tier clears some of them.

from libc.stdint cimport uint64_t

from segfast._core.interrupts cimport Watch
from segfast._core.lanes cimport lowest_bit
from segfast._exact.arithmetic.signs cimport Formula
from segfast._exact.columns cimport MAX_FOUND, MAX_GIVEN, Columns
from segfast._exact.kernel cimport SEARCHES, Kernel, Tier, Tiers

cdef enum:
    ROWS = 256   # enough to hide the cost of starting a loop, while the rows stay in L1
    STRIP = 16   # loops take this many rows at a time, so that they need no scalar tail
    WORDS = 4    # of 64 bits, for a bit a row
    STREAMS = MAX_GIVEN  # of prefetches for the inputs; prefetch.pxd plans them
    FEWEST_STREAMS = 4  # even for three points, which may be columns of wider arrays
    LINE_BYTES = 64     # of cache

cdef struct Marks:  # a bit for each row of a block
    uint64_t[WORDS] words

cdef struct Stream:   # memory that a loop prefetches as it goes, since the next block will need it
    const char *start
    Py_ssize_t step   # bytes from one prefetch to the next
    Py_ssize_t lead   # bytes from one block to the next

cdef struct Tally:  # for tests and tuning
    Py_ssize_t[6] rows    # that reached each tier, in their order
    Py_ssize_t most_bytes  # that one row took in exact arithmetic

cdef struct Runner:  # what one thread keeps from block to block
    Watch watch
    Columns columns      # of the operation that was called
    const void *subject  # what a search searches
    void *scratch        # as many bytes as the description asks for, not cleared
    char *packing        # NULL until rows are first packed for a later tier
    int[6] skips         # for each tier, the blocks that it is to skip, having settled few rows
    Tally tally
    int[6] pauses        # for each tier, the blocks that it last skipped, unless it then did well

# Each column is packed, and has room to the end of the last strip. For a kernel a given one may be
# the caller's own memory. A search always gets a copy, which no other thread can change under it.
cdef struct Block:
    const double *given[MAX_GIVEN]
    char *found[MAX_FOUND]
    int dim
    unsigned constant  # a bit for each given column whose rows are all the same
    Marks marks        # the rows that are still to be answered
    Stream[STREAMS] inputs  # what to prefetch for the next block
    Stream output
    Runner *runner
    Py_ssize_t gap  # bytes between the rows of each given column; only sieve.pxd can read past them
    bint is_copy    # some given column was copied for this block

# Run one tier over n rows, and mark those that it leaves. What the last tier leaves is invalid.
ctypedef int (*Rows)(Block *block, Tier tier, int n) except -1 nogil

# Answer one valid question, and return whether anything was found. In the answer an index is a
# double, like every other field.
ctypedef int (*SearchRow)(Runner *runner, const void *question, void *answer) except -1 nogil

cdef struct Description:  # all that the driver knows of an operation
    Columns columns
    Tiers tiers
    Rows rows       # for every tier but EXACT
    Formula exact
    SearchRow each  # in place of both, for a search that gains nothing from a block
    size_t scratch
    void (*widen)(const float *source, double *target, Py_ssize_t n) noexcept nogil
    bint has_sieve  # in 2D its filter is that of sieve.pxd


cdef inline void widen(const float *source, double *target, Py_ssize_t n) noexcept nogil:
    """Convert float32 input. It is in the description so as to have the operation's SIMD level."""
    cdef Py_ssize_t i
    for i in range(n):
        target[i] = source[i]


cdef inline Description described(Kernel k, Rows rows) noexcept nogil:
    return Description(k.columns, k.tiers, rows, k.exact, NULL, 0, widen, False)


cdef inline Description search_by_block(Columns columns, Rows rows, size_t scratch) noexcept nogil:
    return Description(columns, SEARCHES, rows, NULL, NULL, scratch, widen, False)


cdef inline Description search_by_row(Columns columns, SearchRow each) noexcept nogil:
    return Description(columns, SEARCHES, NULL, NULL, each, 0, widen, False)


cdef inline Block block_to_round(const Block *b, int kept) noexcept nogil:
    """A search's block as the kernel that rounds its results sees it, with no row marked yet.

    That kernel shares the search's first `kept` inputs, and the caller supplies its others. It
    fills all the search's outputs but the first, which is the index of what was found.
    """
    cdef Block rest = b[0]
    cdef int column
    rest.marks, rest.constant = first_rows(0), b.constant & ((1u << kept) - 1)
    for column in range(MAX_FOUND - 1):
        rest.found[column] = b.found[column + 1]
    return rest


cdef inline int whole_strips(Py_ssize_t n) noexcept nogil:
    """n rounded up to a multiple of STRIP."""
    return <int>(n + STRIP - 1) // STRIP * STRIP


cdef inline int lines_of(int rows, int width) noexcept nogil:
    """The lines of cache that these rows of doubles fill."""
    return (rows * width * 8 + LINE_BYTES - 1) // LINE_BYTES


cdef inline Marks first_rows(int n) noexcept nogil:
    cdef Marks marks
    cdef int word, count
    for word in range(WORDS):
        count = min(max(n - 64 * word, 0), 64)
        marks.words[word] = ~(<uint64_t>0) >> (64 - count) if count else 0
    return marks


cdef inline void mark(Marks *marks, size_t row, uint64_t bits) noexcept nogil:
    """Set the marks from a row on. They must not cross a multiple of 64."""
    marks.words[row // 64] |= bits << (row % 64)


cdef inline bint is_marked(const Marks *marks, size_t row) noexcept nogil:
    return marks.words[row // 64] >> (row % 64) & 1


cdef inline Marks both(Marks x, Marks y) noexcept nogil:
    cdef int word
    for word in range(WORDS):
        x.words[word] &= y.words[word]
    return x


cdef inline Marks without(Marks x, Marks y) noexcept nogil:
    cdef int word
    for word in range(WORDS):
        x.words[word] &= ~y.words[word]
    return x


cdef inline int list_marked(Marks marks, int *rows) noexcept nogil:
    """Write the numbers of the marked rows in order, and return how many there are."""
    cdef int word, count = 0
    cdef uint64_t bits
    for word in range(WORDS):
        bits = marks.words[word]
        while bits:
            rows[count] = 64 * word + lowest_bit(bits)
            count += 1
            bits &= bits - 1
    return count
