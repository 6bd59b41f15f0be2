# The first wall on a ray. Plain doubles dismiss or take nearly every offer; the kernels judge the
# rest.

cdef struct Rays:
    Lines lines  # a row's reach is a bound above the best wall's t, or at first max_t
    const Walls *scene
    const double *max_t
    const double *min_t  # NULL if there is none
    const double *mask
    # Like `reach`, these have a spare place at -1, where what is not to be kept is written.
    double *below        # a bound below the best wall's t, or at first max_t
    int *best            # NO_WALL at first
    Offer refused        # the last that took a careful look to refuse, or at first a row of -1

cdef struct RayScratch:
    Wave wave
    double[1 + ROWS] reach, below
    int[1 + ROWS] best
    double[2 * ROWS] starts, ends  # of each row's wall


cdef int judge_carefully(Rays *rays, int row, int wall) except -1 nogil:
    cdef const Wall *walls = rays.scene.walls
    cdef int best = rays.best[row]
    if best != NO_WALL and same_wall(walls + wall, walls + best):
        rays.best[row] = min(best, wall)
        return 0
    if row == rays.refused.row and same_wall(walls + wall, walls + rays.refused.wall):
        return 0
    cdef TwoShapes q = against(point_in(rays.lines.first, 2, row),
                               point_in(rays.lines.second, 2, row),
                               AIMED if rays.lines.shape == AIMED else RAY, walls + wall)
    cdef Span t, rival = Span(rays.below[row], rays.lines.reach[row])
    cdef bint is_round_tie
    cdef double min_t
    cdef Order order
    tick(rays.lines.watch, 16 * JUDGING)
    entry_span(&q, &t)
    if not t.low <= rival.high:
        rays.refused = Offer(row, wall)
        return 0
    if rays.min_t and not t.low > rays.min_t[row]:
        min_t = rays.min_t[row]
        if t.high <= min_t or not counts_after(min_t, entry_order(&q, threshold(min_t))):
            rays.refused = Offer(row, wall)
            return 0
    if best == NO_WALL:
        if t.high > rays.max_t[row] and entry_order(&q, rays.max_t[row]) == MORE:
            return 0
    elif t.high >= rival.low:
        is_round_tie = t.low == t.high == rival.low == rival.high
        order = EQUAL if is_round_tie else rival_order(&q, walls + best)
        if order == MORE or (order == EQUAL and wall > best):
            return 0
    rays.best[row], rays.below[row], rays.lines.reach[row] = wall, t.low, least(t.high, rival.high)
    return 0


cdef inline int consider_hit(const Rays *own, Rays *rays, Offer offer, Span t) except -1 nogil:
    """`own` is a copy of `rays` that the compiler can keep in registers."""
    cdef Py_ssize_t row = offer.row
    cdef double earliest = own.min_t[row] if own.min_t else 0.0
    cdef int seen = sees(own.scene.layers, <uint32_t>own.mask[row], offer.wall)
    cdef int surely_first = (t.low > earliest) & (t.high < own.below[row])
    cdef int surely_not = (t.high < earliest) | (t.low > own.lines.reach[row])
    if rarely(seen > surely_first | surely_not):
        return judge_carefully(rays, offer.row, offer.wall)
    row = row_or_spare(row, seen & surely_first)  # a toss-up, so not a branch
    own.best[row], own.below[row], own.lines.reach[row] = offer.wall, t.low, t.high
    return 0


cdef int judge_hits(Lines *lines, const Offer *offers, int n) except -1 nogil:
    cdef Rays *rays = <Rays *>lines
    cdef Rays own = rays[0]
    cdef Spans spans
    cdef int i, count
    while n > FEW_OFFERS:
        count = min(n, <int>GATHERED)
        if lines.shape == AIMED:
            spans_for(lines, AIMED, own.scene.walls, offers, count, &spans)
        else:
            spans_for(lines, SEGMENT, own.scene.walls, offers, count, &spans)
        for i in range(count):
            consider_hit(&own, rays, offers[i], Span(spans.low[i], spans.high[i]))
        offers, n = offers + count, n - count
    for i in range(n):
        consider_hit(&own, rays, offers[i],
                     span_for(lines, lines.shape, own.scene.walls, offers[i]))
    return 0


cdef inline Kernel ray_hit() noexcept nogil:
    return kernel(
        Columns("origin direction c d", takes(POINT, DIRECTION, POINT, POINT),
                gives(NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 2),
        CONSTRUCTS, <void *>rough.ray_hit, <void *>fine.ray_hit, <void *>exact.ray_hit)


cdef int ray_hit_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(ray_hit(), b, tier, n)


cdef int through_hit_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(aimed_through(ray_hit()), b, tier, n)


cdef struct RayQuestion:
    Point origin
    Point direction
    double max_t
    double mask
    double min_t


cdef inline Columns ray_columns(bint has_min_t, bint is_through) noexcept nogil:
    cdef Columns c = Columns("origin direction max_t mask", takes(POINT, DIRECTION, LIMIT, MASK),
                             gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 2)
    if has_min_t:
        c.names = "origin direction max_t mask min_t"
        c.given = takes(POINT, DIRECTION, LIMIT, MASK, LENGTH)
    return through_point(c) if is_through else c


cdef inline int first_wall(
    const Walls *scene, const RayQuestion *q, bint has_min_t, bint is_through, Watch *watch
) except -2 nogil:
    cdef double[2] reach = [0.0, q.max_t], below = [0.0, q.max_t]
    cdef int[2] best = [NO_WALL, NO_WALL]
    cdef const double *min_t = &q.min_t if has_min_t else NULL
    cdef Shape shape = SEGMENT if is_through else AIMED
    cdef Rays rays = Rays(Lines(&q.origin.x, &q.direction.x, shape, &reach[1], judge_hits, watch),
                          scene, &q.max_t, min_t, &q.mask, &below[1], &best[1], Offer(-1, NO_WALL))
    offer_along(scene.grids, &rays.lines, 0)
    return best[1]


cdef int round_through(Point origin, Point target, const Wall *w, rough.Hit *hit) except -1 nogil:
    cdef rough.RayAndWall met = rough.RayAndWall(origin, target, start_of(w), end_of(w))
    return answer_one(aimed_through(ray_hit()), 2, &met, hit)


cdef inline object raycast_one(
    const Walls *scene, const RayQuestion *q, bint has_min_t, bint is_through
):
    """A question without a min_t has 0 there."""
    cdef Watch watch = lone_watch()
    if is_through or not valid(ray_columns(True, False), 2, q):
        check(ray_columns(True, is_through), 2, q)
    cdef int best = first_wall(scene, q, has_min_t, is_through, &watch)
    if best == NO_WALL:
        return None
    cdef const Wall *wall = scene.walls + best
    cdef rough.RayAndWall met = rough.RayAndWall(q.origin, q.direction, start_of(wall),
                                                 end_of(wall))
    cdef rough.Hit found
    if is_through:
        round_through(q.origin, q.direction, wall, &found)
    else:
        answer_one(ray_hit(), 2, &met, &found)
    return new_indexed_record("Hit", 2, best, &found)


cdef inline Marks valid_rays(const Block *b, int n, bint has_min_t, bint is_through) noexcept nogil:
    """Only constant columns make a vector loop."""
    if has_min_t and is_through:
        return valid_rows(ray_columns(True, True), b, n)
    if has_min_t:
        return valid_rows(ray_columns(True, False), b, n)
    if is_through:
        return valid_rows(ray_columns(False, True), b, n)
    return valid_rows(ray_columns(False, False), b, n)


cdef int raycast_rows(Block *b, Tier tier, int n) except -1 nogil:
    cdef const Walls *scene = <const Walls *>b.runner.subject
    cdef RayScratch *s = <RayScratch *>b.runner.scratch
    cdef bint is_through = aims_through(b.runner.columns)
    cdef const double *min_t = b.given[4] if given_kind(b.runner.columns, 4) == LENGTH else NULL
    cdef Marks good = valid_rays(b, n, min_t != NULL, is_through)
    cdef Shape shape = SEGMENT if is_through else AIMED
    cdef Rays rays = Rays(
        lines=Lines(b.given[0], b.given[1], shape, &s.reach[1], judge_hits, &b.runner.watch),
        scene=scene, max_t=b.given[2], min_t=min_t, mask=b.given[3], below=&s.below[1],
        best=&s.best[1], refused=Offer(-1, NO_WALL))
    cdef Description rounding = described(ray_hit(), ray_hit_rows)
    cdef int row
    if is_through:
        rounding = described(aimed_through(ray_hit()), through_hit_rows)
    for row in range(n):
        s.reach[1 + row] = s.below[1 + row] = rays.max_t[row]
        s.best[1 + row] = NO_WALL
    offer_along_all(scene.grids, &rays.lines, good, n, &s.wave)
    round_found(&rounding, b, n, 2, rays.best, s.starts, s.ends)
    b.marks = without(first_rows(n), good)
    return 0


RAYCAST = {
    (after, aim): operation("raycast_many",
                            search(ray_columns(after, aim), raycast_rows, sizeof(RayScratch)))
    for after in (False, True) for aim in (False, True)
}
