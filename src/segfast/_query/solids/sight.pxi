# Whether any triangle has a point strictly between two others.

cdef struct SightQuestion:
    Point a
    Point b
    double mask

cdef struct Sight:
    Search search  # its reach is negative once it is blocked
    const Solids *scene
    SightQuestion q

cdef struct SightScratch:
    Wave wave
    Sight[WAVE] sights


cdef int judge_blockers(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Sight *s = <Sight *>search
    cdef Spans t
    cdef unsigned lanes = look_at_triangles(leaf, s.q.a, minus(s.q.b, s.q.a), False, 0.0, 1.0, &t)
    cdef Triangle triangle
    cdef int lane
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        if not sees(s.scene.layers, <uint32_t>s.q.mask, leaf.ids[lane]):
            continue
        if not (t.low[lane] > 0 and t.high[lane] < 1):
            tick(search.watch, CAREFUL_WORK)
            triangle = triangle_in(leaf, lane)
            if not triangle_blocks(s.q.a, s.q.b, &triangle):
                continue
        search.reach = -1.0
        break
    return 0


cdef inline Columns sight_columns() noexcept nogil:
    return Columns("a b mask", takes(POINT, POINT, MASK), gives(TRUTH), 3)


cdef inline Sight sight_of(Runner *runner, SightQuestion q) noexcept nogil:
    return Sight(Search(1.0, judge_blockers, &runner.watch), <const Solids *>runner.subject, q)


cdef int look_across(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef Sight s = sight_of(runner, (<const SightQuestion *>question)[0])
    if not same(3, s.q.a, s.q.b):
        offer_between(&s.scene.tree, &s.search, s.q.a, s.q.b, 0.0)
    (<double *>answer)[0] = s.search.reach > 0
    return True


cdef int sight_rows(Block *b, Tier tier, int n) except -1 nogil:
    cdef SightScratch *scratch = <SightScratch *>b.runner.scratch
    cdef const Bvh *tree = &(<const Solids *>b.runner.subject).tree
    cdef int wave, first, row, lines
    cdef Point step
    cdef Sight *s
    b.marks = first_rows(0)
    for wave in range((n + WAVE - 1) // WAVE):
        first, lines = wave * WAVE, 0
        for row in range(first, min(first + WAVE, n)):
            s = &scratch.sights[row - first]
            s[0] = sight_of(b.runner, SightQuestion(
                point_in(b.given[0], 3, row), point_in(b.given[1], 3, row), b.given[2][row]))
            step = minus(s.q.b, s.q.a)
            if not valid(sight_columns(), 3, &s.q):
                mark(&b.marks, row, 1)
            elif not is_finite(3, step):
                offer_between(tree, &s.search, s.q.a, s.q.b, 0.0)
            elif not same(3, s.q.a, s.q.b):
                scratch.wave.casts[lines], lines = Cast(&s.search, s.q.a, step), lines + 1
        offer_along_all(tree, &scratch.wave, lines)
        for row in range(first, min(first + WAVE, n)):
            b.found[0][row] = scratch.sights[row - first].search.reach > 0
    return 0


SIGHT = operation("line_of_sight_many", search(sight_columns(), sight_rows, sizeof(SightScratch)))
