# tuning: predicates
"""The exact questions that a search asks of walls, each by the first arithmetic that is sure."""

from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.rough cimport (
    BearingAndWall, EntryAndLimit, LineAndBase, RivalEntries, RivalWalls, TwoBearings,
)
from segfast._exact.arithmetic.signs cimport filtering, proving
from segfast._exact.predicates.decide cimport Formulas, decide, order_of, span_of_entry
from segfast._exact.questions cimport PointAndSegment
from segfast._exact.screens.walls cimport turn_of_differences
from segfast._exact.shapes cimport same


cdef int entry_span(const TwoShapes *q, Span *t) except -1 nogil:
    cdef Formulas time = Formulas(NULL, <void *>fine.entry_time, <void *>exact.entry_time)
    return span_of_entry(rough.entry_of(proving(False), q), time, False, q, t)


cdef Order entry_order(const TwoShapes *q, double limit) except FAILED nogil:
    cdef EntryAndLimit question = EntryAndLimit(q[0], limit)
    return order_of(
        Formulas(<void *>rough.enters, <void *>fine.enters, <void *>exact.enters),
        False, &question)


cdef Order rival_order(const TwoShapes *q, const Wall *rival) except FAILED nogil:
    cdef RivalEntries question = RivalEntries(q[0], q[0])
    question.other.c, question.other.d = start_of(rival), end_of(rival)
    return order_of(
        Formulas(<void *>rough.sooner, <void *>fine.sooner, <void *>exact.sooner),
        False, &question)


cdef int close_meeting(const TwoShapes *q) except -1 nogil:
    return order_of(
        Formulas(<void *>rough.intersects, <void *>fine.intersects, <void *>exact.intersects),
        False, q)


cdef int contact_of(const TwoShapes *q, Intersection *out) except -1 nogil:
    return decide(
        Formulas(<void *>rough.intersection, <void *>fine.intersection,
                 <void *>exact.intersection),
        False, q, out)


cdef Order distance_against(Point p, const Wall *w, double distance) except FAILED nogil:
    cdef PointAndSegment question = PointAndSegment(p, start_of(w), end_of(w), distance)
    return order_of(
        Formulas(<void *>rough.within, <void *>fine.within, <void *>exact.within),
        False, &question)


cdef int height_above(
    Point a, Point b, Shape shape, Point base, double unit, double *units
) except -1 nogil:
    cdef LineAndBase question = LineAndBase(a, b, <int>shape, base, unit)
    return decide(
        Formulas(NULL, <void *>fine.height, <void *>exact.height),
        False, &question, units)


cdef int bearing_turn(Point origin, const Bearing *first, const Bearing *second) except -2 nogil:
    cdef TwoBearings question = TwoBearings(origin, first, second)
    return order_of(
        Formulas(<void *>rough.bearing_turn, <void *>fine.bearing_turn,
                 <void *>exact.bearing_turn),
        False, &question)


cdef int landing(Point origin, const Bearing *b, const Wall *w, Point *point) except -1 nogil:
    cdef BearingAndWall question = BearingAndWall(origin, b, w)
    return decide(
        Formulas(NULL, <void *>fine.landing, <void *>exact.landing),
        False, &question, point)


cdef int close_side(const Corner *q) except -2 nogil:
    cdef TwoSegments arrows = TwoSegments(q.a, q.b, q.a, q.c)
    return 0 if same(2, q.c, q.a) | same(2, q.c, q.b) else close_turn(&arrows)


cdef int close_turn(const TwoSegments *q) except -2 nogil:
    cdef double turn
    if turn_of_differences(q.a, q.b, q.c, q.d, &turn):
        return (turn > 0) - (turn < 0)
    return order_of(Formulas(NULL, <void *>fine.arrow_turn, <void *>exact.arrow_turn), False, q)


cdef Order distance_order(Point p, const Wall *w, const Wall *rival) except FAILED nogil:
    cdef RivalWalls q = RivalWalls(p, w[0], rival[0])
    cdef double order
    if rough.nearer(filtering(), 2, &q, &order):
        return <Order><int>order
    return order_of(
        Formulas(<void *>rough.nearer, <void *>fine.nearer, <void *>exact.nearer),
        False, &q)


cdef int circle_time(const CapsuleCast *q, bint through, double *t) except -1 nogil:
    return decide(Formulas(NULL, <void *>fine.circle_time, <void *>exact.circle_time),
                  through, q, t)


cdef int circle_hit(const CapsuleCast *q, bint through, Hit *hit) except -1 nogil:
    return decide(Formulas(NULL, <void *>fine.circle_hit, <void *>exact.circle_hit),
                  through, q, hit)
