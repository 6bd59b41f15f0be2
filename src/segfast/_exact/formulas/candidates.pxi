# Which of a search's candidates a ray meets first. Each is pierced once at most, and the winner
# keeps its fraction. This is for the exact arithmetics only, and it may branch.

cdef struct RayAndCandidates:
    const Ray *ray
    double min_t  # negative if there is none
    const Candidate *candidates
    int n
    Stretch stretch  # what the arithmetic needs

cdef struct Support:  # the corners that a hit lies between: one, two or all three
    Point[3] corners
    int count


cdef inline void find_support(Piercing p, const Triangle *t, Support *s) noexcept nogil:
    s.corners[0], s.count = t.a, not vanishes(sub(p.u.bottom, add(p.u.top, p.v.top)))
    s.corners[s.count], s.count = t.b, s.count + (not vanishes(p.u.top))
    s.corners[s.count], s.count = t.c, s.count + (not vanishes(p.v.top))


cdef inline Flag holds(const Triangle *t, const Support *s) noexcept nogil:
    """Whether a triangle has all those corners too, and so has the hit."""
    cdef int k
    for k in range(s.count):
        if not has_corner(t[0], s.corners[k]):
            return False
    return s.count > 0


cdef inline double past(Quotient t, double limit) noexcept nogil:
    """A number with the sign of the true quotient less a limit."""
    return t.rest if t.value == limit else t.value - limit


cdef inline Fraction no_fraction(Context cx) noexcept nogil:
    """A placeholder. In fixed-width integers it is as wide as a t, so that widths are constants."""
    cdef Vec zero = vector(cx, 3, Point(0.0, 0.0, 0.0))
    cdef Num volume = dot(3, zero, wedge(3, zero, zero))
    return flipped_if(False, volume, volume)


cdef inline Flag first_candidate(
    Context cx, int dim, const RayAndCandidates *q, Winner *out
) noexcept nogil:
    """In a tie the lowest id wins, but a triangle met edge-on loses to one met on its face."""
    cdef const Ray *ray = q.ray
    cdef Point step = ray.direction
    if cx.through:
        step = Point(step.x - ray.origin.x, step.y - ray.origin.y, step.z - ray.origin.z)
    cdef TriangleCast cast
    cast.origin = stretched(ray.origin, q.stretch.axes)
    cast.direction = stretched(ray.direction, q.stretch.direction)
    cdef Quotient t, first = Quotient(ray.max_t, True, True, 0.0)  # the best t so far
    cdef Fraction kept = no_fraction(cx)
    cdef Support support
    cdef const Candidate *each
    cdef Piercing p
    cdef double order, after = threshold(q.min_t)
    cdef int64_t rank, best = INT64_MAX  # the lower wins a tie
    cdef int place, face
    out.place, support.count = -1, 0
    for place in range(q.n):
        each = q.candidates + place
        if (each.earliest > first.value
                or (q.min_t >= 0 and has_corner(each.triangle[0], ray.origin))
                or (first.value == 0 == first.rest and each.id > best)):
            continue
        # A neighbour that shares the best hit, and is met on a face, is met nowhere else.
        face = face_met(step, each.triangle) if holds(each.triangle, &support) else 0
        if face:
            if each.id < best and (face > 0 or not ray.cull_back):
                out.place, best = place, each.id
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
        order = past(t, first.value)
        if t.value == first.value and first.rest != 0:  # they round alike
            order = excess(p.t, kept).value
        rank = each.id + (<int64_t>(not (p.front | p.back)) << 32)
        if order < 0 or (order == 0 and rank < best):
            out.place, best, first, kept = place, rank, t, p.t
            find_support(p, each.triangle, &support)
    out.latest = next_double(first.value, 1.0) if first.rest > 0 else first.value
    return True
