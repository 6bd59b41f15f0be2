# Whether any wall has a point strictly between two others.

cdef struct Sights:
    Lines lines  # a row's reach is 1 until it is blocked; it has a spare place at -1
    const Walls *scene
    const double *mask

cdef struct SightScratch:
    Wave wave
    double[1 + ROWS] reach

cdef struct SightQuestion:
    Point a
    Point b
    double mask


cdef int judge_blocker(Sights *sights, int row, int wall) except -1 nogil:
    cdef Point a = point_in(sights.lines.first, 2, row), b = point_in(sights.lines.second, 2, row)
    if not same(2, a, b) and blocks(a, b, sights.scene.walls + wall):
        sights.lines.reach[row] = -INFINITY
    return tick(sights.lines.watch, 16 * JUDGING)


cdef inline int consider_blocker(
    const Sights *own, Sights *sights, Offer offer, Span t
) except -1 nogil:
    """`own` is a copy of `sights` that the compiler can keep in registers."""
    cdef int seen = sees(own.scene.layers, <uint32_t>own.mask[offer.row], offer.wall)
    cdef int surely_blocks = (t.low > 0) & (t.high < 1), surely_not = (t.high < 0) | (t.low > 1)
    if rarely(seen > surely_blocks | surely_not) and own.lines.reach[offer.row] > 0:
        return judge_blocker(sights, offer.row, offer.wall)
    own.lines.reach[row_or_spare(offer.row, seen & surely_blocks)] = -INFINITY
    return 0


cdef int judge_blockers(Lines *lines, const Offer *offers, int n) except -1 nogil:
    cdef Sights *sights = <Sights *>lines
    cdef Sights own = sights[0]
    cdef Spans spans
    cdef int i, count
    while n > FEW_OFFERS:
        count = min(n, <int>GATHERED)
        spans_for(lines, SEGMENT, own.scene.walls, offers, count, &spans)
        for i in range(count):
            consider_blocker(&own, sights, offers[i], Span(spans.low[i], spans.high[i]))
        offers, n = offers + count, n - count
    for i in range(n):
        consider_blocker(&own, sights, offers[i],
                         span_for(lines, SEGMENT, own.scene.walls, offers[i]))
    return 0


cdef inline Columns sight_columns() noexcept nogil:
    return Columns("a b mask", takes(POINT, POINT, MASK), gives(TRUTH), 2)


cdef inline int has_sight(const Walls *scene, const SightQuestion *q, Watch *watch) except -1 nogil:
    cdef double[2] reach = [0.0, 1.0]
    cdef Sights sight = Sights(Lines(&q.a.x, &q.b.x, SEGMENT, &reach[1], judge_blockers, watch),
                               scene, &q.mask)
    offer_along(scene.grids, &sight.lines, 0)
    return reach[1] > 0


cdef int sight_rows(Block *b, Tier tier, int n) except -1 nogil:
    cdef const Walls *scene = <const Walls *>b.runner.subject
    cdef SightScratch *s = <SightScratch *>b.runner.scratch
    cdef Sights sights = Sights(
        Lines(b.given[0], b.given[1], SEGMENT, &s.reach[1], judge_blockers, &b.runner.watch), scene,
        b.given[2])
    cdef Marks good = valid_rows(sight_columns(), b, n)
    cdef char *clear = b.found[0]
    cdef int row
    for row in range(n):
        s.reach[1 + row] = 1.0
    offer_along_all(scene.grids, &sights.lines, good, n, &s.wave)
    for row in range(n):
        clear[row] = s.reach[1 + row] > 0
    b.marks = without(first_rows(n), good)
    return 0


SIGHT = operation("line_of_sight_many", search(sight_columns(), sight_rows, sizeof(SightScratch)))
