# Which of a search's candidates a ray meets first. Each is pierced once, and the winner keeps its
# fraction. This is for the exact arithmetics only, and it may branch.

cdef struct RayAndCandidates:
    const Ray *ray
    double min_t  # negative if there is none
    const Candidate *candidates
    int n
    Stretch stretch  # what the arithmetic needs


cdef inline Flag is_corner(Point p, const Triangle *t) noexcept nogil:
    return same(3, p, t.a) | same(3, p, t.b) | same(3, p, t.c)


cdef inline double past(Quotient t, double limit) noexcept nogil:
    """A number with the sign of the true quotient less a limit."""
    return t.rest if t.value == limit else t.value - limit


cdef inline Fraction no_fraction(Context cx) noexcept nogil:
    """A placeholder that in fixed-width integers is as wide as a t, so that widths are constants."""
    cdef Vec zero = vector(cx, 3, Point(0.0, 0.0, 0.0))
    cdef Num volume = dot(3, zero, wedge(3, zero, zero))
    return flipped_if(False, volume, volume)


cdef inline Flag first_candidate(
    Context cx, int dim, const RayAndCandidates *q, Winner *out
) noexcept nogil:
    """In a tie the lowest id wins, but a triangle met edge-on loses to one met on its face."""
    cdef const Ray *ray = q.ray
    cdef TriangleCast cast
    cast.origin = stretched(ray.origin, q.stretch.axes)
    cast.direction = stretched(ray.direction, q.stretch.direction)
    cdef Quotient t, first = Quotient(ray.max_t, True, True, 0.0)  # the best t so far
    cdef Fraction kept = no_fraction(cx)
    cdef const Candidate *each
    cdef Piercing p
    cdef double order, after = threshold(q.min_t)
    cdef int64_t rank, best = INT64_MAX  # the lower wins a tie
    cdef int place
    out.place = -1
    for place in range(q.n):
        each = q.candidates + place
        if (each.earliest > first.value or (q.min_t >= 0 and is_corner(ray.origin, each.triangle))
                or (first.value == 0 == first.rest and each.id > best)):
            continue
        cast.a = stretched(each.triangle.a, q.stretch.axes)
        cast.b = stretched(each.triangle.b, q.stretch.axes)
        cast.c = stretched(each.triangle.c, q.stretch.axes)
        p = pierce(cx, &cast)
        if not (p.outcome.hit | p.outcome.miss):
            return False
        if p.outcome.miss or (ray.cull_back and not p.front):
            continue
        t = divide(p.t.top, p.t.bottom)
        t.value *= q.stretch.t
        if past(t, after) < 0 or (past(t, after) == 0 and after == q.min_t):
            continue
        order = past(t, first.value) if first.rest == 0 or t.value != first.value else NAN
        if order != order:  # they round alike
            order = excess(p.t, kept).value
        rank = each.id + (<int64_t>(not (p.front | p.back)) << 32)
        if order < 0 or (order == 0 and rank < best):
            out.place, best, first, kept = place, rank, t, p.t
    out.latest = next_double(first.value, 1.0) if first.rest > 0 else first.value
    return True
