"""The exact questions that a search asks of walls, each by the first arithmetic that is sure."""

from segfast._kernels.arithmetic cimport exact, fine
from segfast._kernels.arithmetic.bignum cimport exactly
from segfast._kernels.arithmetic.bound cimport is_exact
from segfast._kernels.arithmetic.rough cimport (
    BearingAndWall, EntryAndLimit, LineAndBase, PointAndSegment, RivalEntries, TwoBearings,
)
from segfast._kernels.arithmetic.signs cimport Formula, proving
from segfast._kernels.machine cimport INFINITY, NAN
from segfast._kernels.screens.walls cimport rounded_from


cdef inline int decide(
    void *roughly, void *finely, void *slowly, const void *question, void *answer
) except -1 nogil:
    if not ((<Formula>roughly)(proving(), 2, question, answer)
            or (<Formula>finely)(proving(), 2, question, answer)):
        exactly(<Formula>slowly, 2, question, answer)
    return 0


cdef inline int sign_of(
    void *roughly, void *finely, void *slowly, const void *question
) except -2 nogil:
    cdef double sign
    decide(roughly, finely, slowly, question, &sign)
    return <int>sign if sign == sign else NEVER


cdef int entry_span(const TwoShapes *q, Span *t) except -1 nogil:
    cdef rough.Entry e = rough.entry_of(proving(), q)
    cdef rough.Num back
    cdef double rounded
    if e.sure and not e.meets:
        t[0] = Span(NAN, NAN)
    elif e.sure and is_exact(e.t.top.bound) and is_exact(e.t.bottom.bound):
        # As on a tile map. Division rounds exact operands correctly, and a product checks it.
        rounded = e.t.top.value / e.t.bottom.value
        back = rough.mul(rough.num(proving(), rounded), e.t.bottom)
        if is_exact(back.bound) and back.value == e.t.top.value:
            t[0] = Span(rounded, rounded)
        else:
            t[0] = rounded_from(rounded)
    else:
        if not fine.entry_time(proving(), 2, <const fine.TwoShapes *>q, &rounded):
            exactly(<Formula>exact.entry_time, 2, q, &rounded)
        t[0] = rounded_from(rounded) if rounded == rounded else Span(NAN, NAN)
    return 0


cdef Order entry_order(const TwoShapes *q, double limit) except FAILED nogil:
    cdef EntryAndLimit question = EntryAndLimit(q[0], limit)
    return <Order>sign_of(<void *>rough.enters, <void *>fine.enters, <void *>exact.enters,
                          &question)


cdef Order rival_order(const TwoShapes *q, const Wall *rival) except FAILED nogil:
    cdef RivalEntries question = RivalEntries(q[0], q[0])
    question.other.c, question.other.d = start_of(rival), end_of(rival)
    return <Order>sign_of(<void *>rough.sooner, <void *>fine.sooner, <void *>exact.sooner,
                          &question)


cdef int close_meeting(const TwoShapes *q) except -1 nogil:
    return sign_of(<void *>rough.intersects, <void *>fine.intersects, <void *>exact.intersects, q)


cdef int contact_of(const TwoShapes *q, Intersection *out) except -1 nogil:
    return decide(<void *>rough.intersection, <void *>fine.intersection,
                  <void *>exact.intersection, q, out)


cdef int blocks(Point a, Point b, const Wall *w) except -1 nogil:
    cdef TwoSegments question = TwoSegments(a, b, start_of(w), end_of(w))
    return sign_of(<void *>rough.blocks, <void *>fine.blocks, <void *>exact.blocks, &question)


cdef int is_within(Point p, const Wall *w, double distance) except -1 nogil:
    cdef PointAndSegment question = PointAndSegment(p, start_of(w), end_of(w), distance)
    return distance == INFINITY or sign_of(
        <void *>rough.within, <void *>fine.within, <void *>exact.within, &question) <= 0


cdef int height_above(
    Point a, Point b, Shape shape, Point base, double unit, double *units
) except -1 nogil:
    cdef LineAndBase question = LineAndBase(a, b, <int>shape, base, unit)
    return decide(<void *>rough.height, <void *>fine.height, <void *>exact.height, &question, units)


cdef int bearing_turn(Point origin, const Bearing *first, const Bearing *second) except -2 nogil:
    cdef TwoBearings question = TwoBearings(origin, first, second)
    return sign_of(<void *>rough.bearing_turn, <void *>fine.bearing_turn,
                   <void *>exact.bearing_turn, &question)


cdef int landing(Point origin, const Bearing *b, const Wall *w, Point *point) except -1 nogil:
    cdef BearingAndWall question = BearingAndWall(origin, b, w)
    return decide(<void *>rough.landing, <void *>fine.landing, <void *>exact.landing, &question,
                  point)


cdef int close_side(const Corner *q) except -2 nogil:
    return sign_of(<void *>rough.orient, <void *>fine.orient, <void *>exact.orient, q)


cdef Order close_distance_order(const RivalWalls *q) except FAILED nogil:
    return <Order>sign_of(<void *>rough.nearer, <void *>fine.nearer, <void *>exact.nearer, q)
