# What the queries with many answers share, in 2D and in 3D: running one, and putting the items that
# a segment meets in exact order.

from libc.stdint cimport uint32_t

from segfast._calls.batch.job cimport Subject
from segfast._core.buffer cimport Buffer, contents, empty, push, release
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.sorting cimport sort
from segfast._exact.columns cimport Columns
from segfast._exact.questions cimport EQUAL, FAILED, LESS, Order
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport Point
from segfast._input.points cimport check, read_mask, read_point

cdef enum:
    COMPARISON_WORK = 1024  # of an exact one, in the rough nanoseconds that `tick` counts

cdef struct Gathering:
    Point a  # the ends of a segment, or the low and high corners of a box
    Point b
    uint32_t mask
    const void *scene  # Walls in 2D, and Solids in 3D
    Watch watch
    Buffer found    # the result: the items' indices, as ints
    Buffer crossed  # of a segment: the items that it meets, before they are ordered

cdef struct Crossed:  # an item that the segment meets. A query may put more of its own after this.
    Span t  # bounds on where it is first met, which are equal only if that is exact
    int index

# A query's search, which fills `found`.
ctypedef int (*Gather)(Gathering *g) except -1 nogil
# The exact order in which the segment first meets two items.
ctypedef Order (*CompareExactly)(
    const Gathering *g, const Crossed *first, const Crossed *second
) except FAILED nogil

cdef struct Ordering:
    Gathering *g
    CompareExactly compare
    bint is_exact  # or else it goes by the upper bounds alone


cdef inline bytearray gather(Gather search, Subject scene, Columns columns, a, b, mask):
    """Check the arguments, search without the GIL, and return the bytes of the indices found."""
    cdef Gathering g
    first, second = columns.names.split()
    cdef int dim = read_point(b, second, read_point(a, first, columns.dim, &g.a), &g.b)
    g.mask, g.scene, g.watch = read_mask(mask), scene.data, lone_watch()
    g.found, g.crossed = empty(), empty()
    check(columns, dim, &g.a)
    try:
        with nogil:
            search(&g)
        return contents(&g.found, sizeof(int))
    finally:
        release(&g.found)
        release(&g.crossed)


cdef inline bint is_close_call(Span s, Span t) noexcept nogil:
    """Whether two spans overlap, and are not both exact."""
    return not (s.high < t.low or t.high < s.low or (s.low == s.high and t.low == t.high))


cdef inline int is_met_sooner(const void *one, const void *other, void *ordering) except -1 nogil:
    """Ties go to the lower index."""
    cdef const Ordering *o = <const Ordering *>ordering
    cdef const Crossed *first = <const Crossed *>one
    cdef const Crossed *second = <const Crossed *>other
    cdef Order order = EQUAL
    if o.is_exact and is_close_call(first.t, second.t):
        order = o.compare(o.g, first, second)
        tick(&o.g.watch, COMPARISON_WORK)
    elif first.t.high != second.t.high:
        return first.t.high < second.t.high
    return order == LESS or (order == EQUAL and first.index < second.index)


cdef inline int order_crossed(Gathering *g, size_t size, CompareExactly compare) except -1 nogil:
    """Fill `found` with the distinct indices in `crossed`, whose items have this size, in order.

    The first sort is by bounds alone. It leaves the items nearly in order, and so the second needs
    few exact comparisons.
    """
    cdef Ordering ordering = Ordering(g, compare, False)
    cdef Py_ssize_t i
    cdef int index, last = -1
    for i in range(2):
        ordering.is_exact = i == 1
        sort(g.crossed.data, g.crossed.count, size, is_met_sooner, &ordering, &g.watch)
    g.found.count = 0
    for i in range(g.crossed.count):
        index = (<const Crossed *>(<char *>g.crossed.data + i * size)).index
        if index != last:
            (<int *>push(&g.found, sizeof(int)))[0] = last = index
    return 0
