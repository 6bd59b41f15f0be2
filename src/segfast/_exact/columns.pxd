# The kinds of value that a question and an answer are made of, and what makes a question valid.
#
# Both are structs of Points and doubles, so generic code can treat either as a row of doubles,
# given the kind of each field. A field is a column of a batch. In inlined code the kinds are
# constants, and all that is done with them here folds away.

from libc.math cimport fabs
from libc.stdint cimport uint64_t

from segfast._core.machine cimport Flag, madd
from segfast._exact.shapes cimport SEGMENT, Point, is_a, is_origin, poison, same

cdef enum Given:
    NOT_GIVEN     # past the last column
    POINT         # finite
    DIRECTION     # a point other than zero
    TARGET        # a point other than the one before it
    HIGH_CORNER   # a point that is on no axis below the one before it
    LENGTH        # a finite number that is not negative
    LIMIT         # the same, or infinity
    SHAPE         # the Shape through the two points before it, which differ unless it is a segment
    MASK          # 32 bits, as a number
    BOUNDED_POINT   # a point with no coordinate beyond FARTHEST, so that a move cannot overflow
    BOUNDED_LENGTH  # a length that is not beyond it
    RADIUS          # the same, but not zero

cdef extern from *:
    const double FARTHEST "1e304"

cdef enum Found:
    NOT_FOUND     # past the last column
    CODE          # a small integer: int8 in a batch
    TRUTH         # a code that a batch gives as whether it is positive
    NUMBER
    PAIR          # two numbers, on a last axis
    TRIPLE
    FOUND_POINT
    INDEX         # int64; only a search gives one

cdef enum:
    MAX_GIVEN = 8  # columns
    MAX_FOUND = 6
    ANY_DIM = 0    # 2D and 3D

ctypedef uint64_t Kinds  # a list of them, a byte each, so that it is one constant

cdef extern from * nogil:
    """
    #define SF_KINDS_8(a, b, c, d, e, f, g, h, ...) ((uint64_t)(a) | (uint64_t)(b) << 8 | \
        (uint64_t)(c) << 16 | (uint64_t)(d) << 24 | (uint64_t)(e) << 32 | (uint64_t)(f) << 40 | \
        (uint64_t)(g) << 48 | (uint64_t)(h) << 56)
    #define SF_RESCAN(x) x /* MSVC passes __VA_ARGS__ on as one argument without it */
    #define SF_KINDS(...) SF_RESCAN(SF_KINDS_8(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0))
    """
    Kinds takes "SF_KINDS"(Given first, ...)
    Kinds gives "SF_KINDS"(Found first, ...)

cdef struct Columns:
    const char *names  # of the given ones, as the public function has them, parted by spaces
    Kinds given
    Kinds found
    int dim            # of its points: 2, 3 or ANY_DIM

cdef struct Validity:  # of the fields of a question so far
    const double *next
    Point older        # the last two points
    Point newer
    double poisoned    # NaN if a number that must be finite is not
    Flag sensible      # all the other rules hold


cdef inline Given given_kind(Columns c, int column) noexcept nogil:
    return <Given>((c.given >> (8 * column)) & 255)


cdef inline Found found_kind(Columns c, int column) noexcept nogil:
    return <Found>((c.found >> (8 * column)) & 255)


cdef inline Columns through_point(Columns c) noexcept nogil:
    """A cast starts with an origin and a direction. Make that second column a target."""
    c.given ^= takes(NOT_GIVEN, DIRECTION) ^ takes(NOT_GIVEN, TARGET)
    return c


cdef inline bint aims_through(Columns c) noexcept nogil:
    return given_kind(c, 1) == TARGET


cdef inline int count_of(Kinds kinds) noexcept nogil:
    cdef int count = 0
    while kinds:
        kinds, count = kinds >> 8, count + 1
    return count


cdef inline bint is_point(Given kind) noexcept nogil:
    return kind in (POINT, DIRECTION, TARGET, HIGH_CORNER, BOUNDED_POINT)


cdef inline int given_width(Given kind, int dim) noexcept nogil:
    """The numbers in one row of a column. A field of a struct has as many as in 3D."""
    return dim if is_point(kind) else kind != NOT_GIVEN


cdef inline int found_width(Found kind, int dim) noexcept nogil:
    if kind == FOUND_POINT:
        return dim
    return 3 if kind == TRIPLE else 2 if kind == PAIR else kind != NOT_FOUND


cdef inline bint is_byte(Found kind) noexcept nogil:
    return kind in (CODE, TRUTH)


cdef inline int found_size(Found kind, int dim) noexcept nogil:
    """The bytes in one row of a column."""
    return 1 if is_byte(kind) else 8 * found_width(kind, dim)


cdef inline Validity unchecked(const void *question) noexcept nogil:
    return Validity(<const double *>question, Point(0.0, 0.0, 0.0), Point(0.0, 0.0, 0.0), 0.0, True)


cdef inline void check_field(Validity *v, Given kind, int dim) noexcept nogil:
    cdef const double *field = v.next
    v.next += given_width(kind, 3)
    if is_point(kind):
        v.older, v.newer = v.newer, Point(field[0], field[1], field[2])
        v.poisoned = poison(dim, v.newer, v.poisoned)
    if kind == LENGTH:
        v.poisoned = madd(field[0], 0.0, v.poisoned)

    if kind == DIRECTION:
        v.sensible &= not is_origin(dim, v.newer)
    elif kind == TARGET:
        v.sensible &= not same(dim, v.older, v.newer)
    elif kind == HIGH_CORNER:
        v.sensible &= ((v.older.x <= v.newer.x) & (v.older.y <= v.newer.y)
                       & ((dim == 2) | (v.older.z <= v.newer.z)))
    elif kind in (LENGTH, LIMIT):
        v.sensible &= field[0] >= 0
    elif kind == BOUNDED_POINT:
        v.sensible &= ((fabs(v.newer.x) <= FARTHEST) & (fabs(v.newer.y) <= FARTHEST)
                       & ((dim == 2) | (fabs(v.newer.z) <= FARTHEST)))
    elif kind in (BOUNDED_LENGTH, RADIUS):
        v.sensible &= (field[0] <= FARTHEST) & (field[0] > 0 if kind == RADIUS else field[0] >= 0)
    elif kind == SHAPE:
        v.sensible &= is_a(field[0], SEGMENT) | (not same(dim, v.older, v.newer))


cdef inline Validity validity(Columns c, int dim, const void *question) noexcept nogil:
    # Written out, here and wherever each column is visited in a hot path: a compiler would not
    # unroll a loop early enough to keep the question in registers.
    cdef Validity v = unchecked(question)
    check_field(&v, given_kind(c, 0), dim)
    check_field(&v, given_kind(c, 1), dim)
    check_field(&v, given_kind(c, 2), dim)
    check_field(&v, given_kind(c, 3), dim)
    check_field(&v, given_kind(c, 4), dim)
    check_field(&v, given_kind(c, 5), dim)
    check_field(&v, given_kind(c, 6), dim)
    check_field(&v, given_kind(c, 7), dim)
    return v


cdef inline Flag valid(Columns c, int dim, const void *question) noexcept nogil:
    """Whether a formula may be asked this. What it says to anything else means nothing."""
    cdef Validity v = validity(c, dim, question)
    return (v.poisoned == 0) & v.sensible
