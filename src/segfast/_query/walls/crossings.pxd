# The screen in doubles for the walls that are offered to lines, which rays and sight share.
#
# It gives bounds on the t at which a line crosses a wall: minus infinity if it surely does not, and
# NaN if that is too close to call.

from libc.string cimport memcpy

from segfast._core.machine cimport LANES
from segfast._exact.screens.walls cimport Span, crossing_of, span_of_crossing
from segfast._exact.shapes cimport Point, Shape, Wall, point_in
from segfast._grid.offers.lines cimport Lines, Offer
from segfast._grid.track cimport step_of

cdef enum:
    FEW_OFFERS = 8  # no more than this are not worth a vector loop
    GATHERED = 64   # offers in one such loop

cdef struct Spans:
    double[GATHERED] low
    double[GATHERED] high


cdef inline Span span_of(Point a, Point b, Shape shape, const Wall *wall) noexcept nogil:
    return span_of_crossing(crossing_of(a, step_of(a, b, shape), wall))


cdef inline Span span_for(
    const Lines *lines, Shape shape, const Wall *walls, Offer offer
) noexcept nogil:
    return span_of(point_in(lines.first, 2, offer.row), point_in(lines.second, 2, offer.row), shape,
                   walls + offer.wall)


cdef inline void spans_for(
    const Lines *lines, Shape shape, const Wall *walls, const Offer *offers, int n, Spans *spans
) noexcept nogil:
    """The same for 1 to GATHERED offers, whose lines and walls are gathered for a vector loop."""
    cdef double[2 * GATHERED] a, b, c, d
    cdef const double *first = lines.first
    cdef const double *second = lines.second
    cdef Py_ssize_t i, whole = (n + LANES - 1) // LANES * LANES
    cdef Offer offer
    cdef Wall wall
    cdef Span t
    for i in range(whole):
        offer = offers[min(i, n - 1)]
        memcpy(a + 2 * i, first + 2 * offer.row, 16)
        memcpy(b + 2 * i, second + 2 * offer.row, 16)
        memcpy(c + 2 * i, &walls[offer.wall].ax, 16)
        memcpy(d + 2 * i, &walls[offer.wall].bx, 16)
    for i in range(whole):
        wall = Wall(c[2 * i], c[2 * i + 1], d[2 * i], d[2 * i + 1])
        t = span_of(point_in(a, 2, i), point_in(b, 2, i), shape, &wall)
        spans.low[i], spans.high[i] = t.low, t.high
