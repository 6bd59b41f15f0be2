# The exact questions that a search asks of walls. The commonest try plain doubles inline.

from segfast._core.machine cimport INFINITY
from segfast._exact.arithmetic.signs cimport filtering
from segfast._exact.questions cimport (
    FAILED, LESS, MORE, CapsuleCast, Corner, Hit, Intersection, Order, TwoSegments, TwoShapes,
)
from segfast._exact.screens.filters cimport orient, segments_intersect
from segfast._exact.screens.walls cimport Span, distance_span, turn_of_directions
from segfast._exact.shapes cimport SEGMENT, Bearing, Point, Shape, Wall, end_of, start_of

# Bounds on the t at which the first shape, which has length, first meets the second: within an ulp
# or two, equal if t is a round number, and NaN if they do not meet.
cdef int entry_span(const TwoShapes *q, Span *t) except -1 nogil
# That t against a limit.
cdef Order entry_order(const TwoShapes *q, double limit) except FAILED nogil
# That t against the one for a rival wall in the second shape's place. It must meet both.
cdef Order rival_order(const TwoShapes *q, const Wall *rival) except FAILED nogil
cdef int contact_of(const TwoShapes *q, Intersection *out) except -1 nogil
# A wall's distance from a point against a finite one.
cdef Order distance_against(Point p, const Wall *w, double distance) except FAILED nogil
# A wall's distance from a point against a rival's.
cdef Order distance_order(Point p, const Wall *w, const Wall *rival) except FAILED nogil
# How many units above a base point a line passes, correctly rounded.
cdef int height_above(
    Point a, Point b, Shape shape, Point base, double unit, double *units
) except -1 nogil
# Positive if the second bearing is counter-clockwise from the first.
cdef int bearing_turn(Point origin, const Bearing *first, const Bearing *second) except -2 nogil
cdef int landing(Point origin, const Bearing *b, const Wall *w, Point *point) except -1 nogil
# The rounded t at which a wall blocks a moving circle, or NaN; and for one that does, the rest.
cdef int circle_time(const CapsuleCast *q, bint through, double *t) except -1 nogil
cdef int circle_hit(const CapsuleCast *q, bint through, Hit *hit) except -1 nogil

# The next three finish what the screens below leave.
cdef int close_meeting(const TwoShapes *q) except -1 nogil
cdef int close_side(const Corner *q) except -2 nogil
cdef int close_turn(const TwoSegments *q) except -2 nogil


cdef inline TwoShapes against(Point a, Point b, Shape shape, const Wall *w) noexcept nogil:
    return TwoShapes(a, b, <int>shape, start_of(w), end_of(w), <int>SEGMENT)


cdef inline int is_within(Point p, const Wall *w, double distance) except -1 nogil:
    return distance == INFINITY or distance_against(p, w, distance) != MORE


cdef inline Order compare_distance(Point p, const Wall *w, double distance) except FAILED nogil:
    """`distance_against` behind a screen, for a caller that has not already looked in doubles."""
    cdef Span span = distance_span(p, w)
    if span.high < distance or span.low > distance:
        return LESS if span.high < distance else MORE
    return distance_against(p, w, distance)


cdef inline int meets(const TwoShapes *q) except -1 nogil:
    """Whether two segments do."""
    cdef TwoSegments segments = TwoSegments(q.a, q.b, q.c, q.d)
    cdef double truth
    return truth > 0 if segments_intersect(filtering(), 2, &segments, &truth) else close_meeting(q)


cdef inline int side_of(Point a, Point b, Point p) except -2 nogil:
    """1 if p is left of ab, -1 if it is right, and 0 if it is on the line."""
    cdef Corner q = Corner(a, b, p)
    cdef double turn
    return <int>turn if orient(filtering(), 2, &q, &turn) else close_side(&q)


cdef inline int turn_between(Point a, Point b, Point c, Point d) except -2 nogil:
    """1 if the direction of cd is counter-clockwise from that of ab, -1 if clockwise, or else 0."""
    cdef TwoSegments q = TwoSegments(a, b, c, d)
    cdef double turn
    return <int>turn if turn_of_directions(a, b, c, d, &turn) else close_turn(&q)
