# What the queries with many answers share, in 2D and in 3D: running one, and putting what it
# finds in exact order, along a segment or outward from a point.

from libc.stdint cimport uint32_t

from segfast._calls.batch.job cimport Subject
from segfast._core.buffer cimport Buffer, contents, empty, push, release
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.sorting cimport sort
from segfast._exact.columns cimport LIMIT, POINT, Columns, takes
from segfast._exact.questions cimport EQUAL, FAILED, LESS, Foot, Order
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport Point
from segfast._input.points cimport check, read_mask, read_number, read_point

cdef enum:
    COMPARISON_WORK = 1024  # of an exact one, in the rough nanoseconds that `tick` counts

cdef struct Gathering:
    Point a  # the ends of a segment, the low and high corners of a box, or one point twice
    Point b
    double radius  # about the segment or the point
    uint32_t mask
    const void *scene  # Walls in 2D, and Solids in 3D
    Watch watch
    Buffer found    # the result: the items' indices as ints, or about a point their `Near`s
    Buffer crossed  # the items that are to be put in order

cdef struct Near:  # an item near the point. All are doubles, and a segment's parameter is u.
    double index
    Foot foot

cdef struct PointAndLimit:
    Point p
    double distance

cdef struct Crossed:  # an item that has been found. A query may put more of its own after this.
    Span t  # bounds on where it is first met, or on its distance; equal only if that is exact
    int index

# A query's search, which fills `found`.
ctypedef int (*Gather)(Gathering *g) except -1 nogil
# The exact order of the numbers that two items' spans bound.
ctypedef Order (*CompareExactly)(
    const Gathering *g, const Crossed *first, const Crossed *second
) except FAILED nogil

cdef struct Ordering:
    Gathering *g
    CompareExactly compare
    bint is_exact  # or else it goes by the upper bounds alone


cdef inline bytearray gather(
    Gather search, Subject scene, Columns columns, a, b, double radius, mask
):
    """Check the arguments, search, and return the bytes of the indices found."""
    cdef Gathering g
    names = columns.names.split()
    first, second = names[0], names[1]
    cdef int dim = read_point(b, second, read_point(a, first, columns.dim, &g.a), &g.b)
    g.radius, g.mask = radius, read_mask(mask)
    check(columns, dim, &g.a)
    return run_gathering(search, scene, &g, sizeof(int))


cdef inline tuple gather_near(Gather search, Subject scene, int dim, p, distance, mask):
    """The same about a point. It returns the bytes of the `Near`s, and the point's dimension."""
    cdef Gathering g
    cdef PointAndLimit q
    dim = read_point(p, "p", dim, &q.p)
    q.distance, g.mask = read_number(distance, "distance"), read_mask(mask)
    check(Columns("p distance", takes(POINT, LIMIT), 0, dim), dim, &q)
    g.a, g.b, g.radius = q.p, q.p, q.distance
    return run_gathering(search, scene, &g, sizeof(Near)), dim


cdef inline bytearray run_gathering(Gather search, Subject scene, Gathering *g, size_t size):
    """Search without the GIL, and return the bytes of `found`, whose items have this size."""
    g.scene, g.watch, g.found, g.crossed = scene.data, lone_watch(), empty(), empty()
    try:
        with nogil:
            search(g)
        return contents(&g.found, size)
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


cdef inline int sort_crossed(Gathering *g, size_t size, CompareExactly compare) except -1 nogil:
    """Put `crossed`, whose items have this size, in order. An item's copies come together.

    The first sort is by bounds alone. It leaves the items nearly in order, and so the second needs
    few exact comparisons.
    """
    cdef Ordering ordering = Ordering(g, compare, False)
    cdef Py_ssize_t i
    for i in range(2):
        ordering.is_exact = i == 1
        sort(g.crossed.data, g.crossed.count, size, is_met_sooner, &ordering, &g.watch)
    return 0


cdef inline int list_crossed(Gathering *g, size_t size) except -1 nogil:
    """Fill `found` with the distinct indices in `crossed`, which has been sorted."""
    cdef Py_ssize_t i
    cdef int index, last = -1
    g.found.count = 0
    for i in range(g.crossed.count):
        index = (<const Crossed *>(<char *>g.crossed.data + i * size)).index
        if index != last:
            (<int *>push(&g.found, sizeof(int)))[0] = last = index
    return 0
