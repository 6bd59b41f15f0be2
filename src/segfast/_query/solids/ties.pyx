"""Judging exactly the triangles that a search's screens have left in doubt."""

from segfast._core.machine cimport least
from segfast._exact.min_t cimport counts_after, threshold
from segfast._exact.predicates.solids cimport (
    is_edge_on, solid_order, solid_rival_order, solid_span, triangle_blocks,
)
from segfast._exact.questions cimport EQUAL, MORE, Order
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport TRIANGLE, Item


cdef inline const Item *item_of(const Candidate *candidate) noexcept nogil:
    return <const Item *>candidate.triangle


cdef inline int wins_tie(
    const Ray *ray, const Candidate *mine, const Candidate *best
) except -1 nogil:
    """The lower id wins, except that a triangle met edge-on loses to one met on its face."""
    cdef bint is_lower = mine.id < best.id
    if is_edge_on(ray, item_of(mine if is_lower else best)):
        return is_lower if is_edge_on(ray, item_of(best if is_lower else mine)) else not is_lower
    return is_lower


cdef int first_triangle(
    const Ray *ray, double min_t, const Candidate *candidates, int n, Winner *winner
) except -1 nogil:
    """Each comparison tries tight bounds on t first, and needs a predicate only if they overlap."""
    cdef Span first = Span(ray.max_t, ray.max_t), t  # bounds on the best t so far, and on another
    cdef const Candidate *best = NULL
    cdef const Item *item
    cdef Order order
    cdef int place
    for place in range(n):
        item, order = item_of(candidates + place), EQUAL
        if candidates[place].earliest > first.high:
            continue
        solid_span(ray, TRIANGLE, item, &t)
        if not t.low <= first.high:  # it is later, or a miss, whose bounds are NaN
            continue
        if min_t >= 0 and not t.low > min_t:
            if t.high <= min_t or not counts_after(
                    min_t, solid_order(ray, TRIANGLE, item, threshold(min_t))):
                continue
        if best == NULL:
            if t.high > ray.max_t and solid_order(ray, TRIANGLE, item, ray.max_t) == MORE:
                continue
        elif t.high >= first.low:
            if not t.low == t.high == first.low == first.high:
                order = solid_rival_order(ray, TRIANGLE, item, item_of(best))
            if order == MORE or (order == EQUAL and not wins_tie(ray, candidates + place, best)):
                continue
        best, first = candidates + place, Span(t.low, least(t.high, first.high))
        winner[0] = Winner(place, first.high)
    return best != NULL


cdef int any_blocks(Point a, Point b, const Candidate *candidates, int n) except -1 nogil:
    cdef int place
    for place in range(n):
        if triangle_blocks(a, b, candidates[place].triangle):
            return True
    return False
