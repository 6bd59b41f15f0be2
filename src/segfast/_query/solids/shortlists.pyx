# levels: avx2
# tuning: loops
"""Screening a shortlist in doubles, four triangles at a time. shortlists.pxd has the contract."""

from libc.limits cimport INT_MAX

from segfast._core.machine cimport INFINITY, NAN, Flag, least, most, prefetch, select
from segfast._exact.screens.slabs cimport times_in_box
from segfast._exact.screens.triangles cimport (
    box_of, minus, passes_by, piercing_of, triangle_distance,
)
from segfast._exact.screens.walls cimport Crossing, Span
from segfast._exact.shapes cimport Cuboid, Item, Point, has_corner
from segfast._tree.nodes cimport same_item, triangle_of
from segfast._tree.waves cimport ANY

cdef enum:
    LANES = 4
    GROUPS = SHORTLIST // LANES

cdef struct Four:  # triangles, field by field, so that a loop over the lanes is vector code
    double[9][LANES] fields

cdef struct Rules:  # a ray in doubles alone, as a vector loop needs it
    Point origin
    Point step
    Point end  # of a sight line, and otherwise NaN
    double min_t
    double max_t
    double cull_back

cdef struct Bounds:  # for each lane, on its t or its distance
    double[LANES] low   # infinite if it is dismissed, and NaN if the screen cannot tell
    double[LANES] high  # infinite unless it surely counts


cdef inline void gather(const Walker *w, const Mesh *mesh, Triangle *triangles) noexcept nogil:
    """Copy the listed triangles. The last is repeated up to a whole number of lanes."""
    cdef int count = w.count, place
    for place in range((count + LANES - 1) // LANES * LANES):
        triangles[place] = triangle_of(mesh, w.ids[min(place, count - 1)])


cdef inline void transpose(const Triangle *triangles, Four *four) noexcept nogil:
    cdef int field, lane
    for field in range(9):
        for lane in range(LANES):
            four.fields[field][lane] = (<const Item *>(triangles + lane)).fields[field]


cdef inline Point corner_in(const Four *four, Py_ssize_t lane, int field) noexcept nogil:
    return Point(four.fields[field][lane], four.fields[field + 1][lane],
                 four.fields[field + 2][lane])


cdef inline Triangle triangle_in(const Four *four, Py_ssize_t lane) noexcept nogil:
    return Triangle(corner_in(four, lane, 0), corner_in(four, lane, 3), corner_in(four, lane, 6))


cdef inline Span bounds_on(Rules r, Triangle t) noexcept nogil:
    """A lane of `Bounds`. Rays often start or end at a vertex, which no error bound could show.

    A triangle with a corner at the origin is first met at t = 0, which any min_t rules out. But it
    may still block a sight line that lies in its plane, and surely does if the end is a corner too.
    """
    cdef Crossing c = piercing_of(r.origin, r.step, t, r.cull_back != 0)
    cdef double start = most(r.min_t, 0.0)
    cdef Flag is_sight = r.end.x == r.end.x, is_across = c.t.low == c.t.low
    cdef Flag starts = has_corner(t, r.origin), ends = has_corner(t, r.end)
    cdef Flag at_zero = starts & (not is_sight)
    cdef Flag dismissed = (c.aside | (c.t.high < start) | (at_zero & (r.min_t >= 0))
                           | (is_sight & is_across & (starts | ends)))
    cdef double high = select(c.crosses & (c.t.low > start) & (c.t.high < r.max_t), c.t.high,
                              select(starts & ends, 1.0, INFINITY))
    return Span(select(dismissed, INFINITY, select(at_zero, 0.0, c.t.low)),
                select(at_zero & (r.min_t < 0) & (r.cull_back == 0), 0.0, high))


cdef inline double earliest_edge_on(Rules r, Triangle t) noexcept nogil:
    """The low bound for a ray that may lie in the triangle's plane."""
    cdef Cuboid box = box_of(t)
    cdef Span inside = times_in_box(r.origin, r.step, box.lo, box.hi)
    return select(passes_by(r.origin, r.step, t) | (inside.high < most(inside.low, r.min_t)),
                  INFINITY, inside.low)


cdef inline void screen(Rules r, const Triangle *triangles, Bounds *t) noexcept nogil:
    cdef double total = 0  # NaN if any lane is
    cdef double[LANES] low, high, other
    cdef Py_ssize_t lane
    cdef Four four
    cdef Span span
    transpose(triangles, &four)
    for lane in range(LANES):
        span = bounds_on(r, triangle_in(&four, lane))
        low[lane], high[lane] = span.low, span.high
    for lane in range(LANES):
        t.low[lane], t.high[lane], total = low[lane], high[lane], total + low[lane]
    if total != total:
        for lane in range(LANES):
            other[lane] = earliest_edge_on(r, triangle_in(&four, lane))
        for lane in range(LANES):
            t.low[lane] = select(low[lane] == low[lane], low[lane], other[lane])


cdef inline bint in_one_level_plane(const Triangle *t, const Triangle *other) noexcept nogil:
    """Whether all six corners agree on an axis."""
    cdef Cuboid box = box_of(t[0]), next = box_of(other[0])
    return (((box.lo.x == next.hi.x) & (box.hi.x == next.lo.x))
            | ((box.lo.y == next.hi.y) & (box.hi.y == next.lo.y))
            | ((box.lo.z == next.hi.z) & (box.hi.z == next.lo.z)))


cdef inline void merge_ties(Sifted *left, bint all_cross) noexcept nogil:
    """Of neighbours on the list that plainly tie, keep the lowest index.

    Those are equal triangles, or two that the ray surely crosses in one plane, as at a decal.
    """
    cdef Candidate *kept = left.candidates
    cdef Candidate next
    cdef int place
    for place in range(1, left.count):
        next = left.candidates[place]
        if not ((all_cross and in_one_level_plane(kept.triangle, next.triangle))
                or same_item(<const Item *>kept.triangle, <const Item *>next.triangle)):
            kept += 1
            kept[0] = next
        elif next.id < kept.id:
            kept[0] = next
    left.count = <int>(kept - left.candidates) + 1


cdef void sift(const Walker *w, Goal goal, const Mesh *mesh, Sifted *left) noexcept nogil:
    cdef Rules r = Rules(w.ray.origin, w.ray.direction, Point(NAN, NAN, NAN), w.min_t, w.ray.max_t,
                         w.ray.cull_back)
    if w.ray.through:
        r.step = minus(w.ray.direction, w.ray.origin)
    if goal == ANY:
        r.end = w.ray.direction
    cdef Bounds[GROUPS] t
    cdef double latest = INFINITY, low, high
    cdef int count = w.count, group, place, n = 0
    cdef Flag is_kept, all_cross = True
    gather(w, mesh, left.triangles)
    for group in range((count + LANES - 1) // LANES):
        screen(r, left.triangles + LANES * group, t + group)
        for place in range(LANES):
            latest = least(t[group].high[place], latest)
    left.is_sure, left.latest = latest < INFINITY, least(latest, w.ray.max_t)
    for place in range(count):
        low, high = t[place // LANES].low[place % LANES], t[place // LANES].high[place % LANES]
        left.candidates[n] = Candidate(&left.triangles[place], low, w.ids[place])
        is_kept = (low <= left.latest) & (low < INFINITY)
        n += is_kept
        all_cross &= (not is_kept) | ((low > 0) & (high < INFINITY))
    left.count = n
    if n > FEW or (n > 1 and all_cross):
        merge_ties(left, all_cross)


cdef void sift_by_distance(Walker *w, const Mesh *mesh) noexcept nogil:
    cdef Triangle[SHORTLIST] triangles
    cdef Bounds[GROUPS] distances
    cdef Point p = w.ray.origin
    cdef double reach = w.ray.max_t
    cdef int count = w.count, group, place
    cdef Py_ssize_t lane
    cdef Four four
    cdef Span span
    gather(w, mesh, triangles)
    # No triangle is nearer than one with a corner at p, so none with a higher index can win.
    cdef int last = INT_MAX
    for place in range(count):
        last = min(last, w.ids[place] if has_corner(triangles[place], p) else INT_MAX)
    for group in range((count + LANES - 1) // LANES):
        transpose(triangles + LANES * group, &four)
        for lane in range(LANES):
            span = triangle_distance(p, triangle_in(&four, lane), False)
            distances[group].low[lane], distances[group].high[lane] = span.low, span.high
        for lane in range(LANES):
            reach = least(distances[group].high[lane], reach)
    w.count = 0
    for place in range(count):
        w.ids[w.count], w.lows[w.count] = w.ids[place], w.lows[place]
        w.count += ((not distances[place // LANES].low[place % LANES] > reach)
                    & (w.ids[place] <= last))


cdef void prefetch_listed(const Mesh *mesh, const Walker *walkers, int n) noexcept nogil:
    cdef const int *corners
    cdef int k, last, corner
    for k in range(n):
        for last in range(2 if walkers[k].count else 0):
            corners = mesh.corners + 3 * <Py_ssize_t>walkers[k].ids[last * (walkers[k].count - 1)]
            for corner in range(3):
                prefetch(mesh.vertices + corners[corner])
