# Whether any triangle has a point strictly between two others.

cdef struct SightQuestion:
    Point a
    Point b
    double mask

cdef struct Sight:
    Search search  # its reach is negative once it is blocked
    const Solids *scene
    const SightQuestion *q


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


cdef int look_across(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef Sight s = Sight(Search(1.0, judge_blockers, &runner.watch), <const Solids *>runner.subject,
                         <const SightQuestion *>question)
    if not same(3, s.q.a, s.q.b):
        offer_between(&s.scene.tree, &s.search, s.q.a, s.q.b)
    (<double *>answer)[0] = s.search.reach > 0
    return True


SIGHT = operation("line_of_sight_many", search_by_row(sight_columns(), look_across))
