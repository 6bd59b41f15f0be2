# The first look at a leaf, which the queries share.

cdef enum:
    NO_ITEM = -1
    CAREFUL_WORK = 1024  # of one exact question

cdef struct Spans:
    double[LEAF] low
    double[LEAF] high


cdef inline unsigned lanes_in(const Leaf *leaf, const double *wanted) noexcept nogil:
    """A bit for each of a leaf's items whose number is negative."""
    return <unsigned>sign_bits(wanted, LEAF) & ((1u << leaf.count) - 1)


cdef inline unsigned look_at_triangles(
    const Leaf *leaf, Point origin, Point step, Flag cull_back, double earliest, double latest,
    Spans *t,
) noexcept nogil:
    """A bit for each triangle that a line may meet between two times, and the spans of all."""
    cdef Leaf own = leaf[0]
    cdef double[LEAF] wanted
    cdef Py_ssize_t lane
    cdef Span span
    for lane in range(LEAF):
        span = span_of_crossing(piercing_of(origin, step, triangle_in(&own, lane), cull_back))
        t.low[lane], t.high[lane] = span.low, span.high
        wanted[lane] = select((span.high < earliest) | (span.low > latest), 0.0, -1.0)
    return lanes_in(leaf, wanted)


cdef inline unsigned look_at_boxes(
    const Leaf *leaf, Point origin, Point step, double latest, Spans *t
) noexcept nogil:
    """The same for boxes."""
    cdef Leaf own = leaf[0]
    cdef double[LEAF] wanted
    cdef Py_ssize_t lane
    cdef Span span
    for lane in range(LEAF):
        span = span_of_crossing(entering_of(origin, step, point_of(&own, lane, 0),
                                            point_of(&own, lane, 3)))
        t.low[lane], t.high[lane] = span.low, span.high
        wanted[lane] = select((span.high < 0) | (span.low > latest), 0.0, -1.0)
    return lanes_in(leaf, wanted)
