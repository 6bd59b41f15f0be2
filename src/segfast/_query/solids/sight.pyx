# levels: avx2
# tuning: loops
"""Line of sight: whether no triangle has a point strictly between a and b.

Any blocker will do, so the search ends at the first that it is sure of.
"""

from libc.stdint cimport uint32_t

from segfast._calls.batch.block cimport Block, Runner, first_rows, mark, search_by_block
from segfast._calls.batch.driver cimport operation
from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.layers cimport sees
from segfast._exact.columns cimport MASK, POINT, TRUTH, Columns, gives, takes, valid
from segfast._exact.kernel cimport Tier
from segfast._exact.predicates.solids cimport PREDICATE_WORK, triangle_blocks
from segfast._exact.screens.triangles cimport minus
from segfast._exact.shapes cimport Point, Triangle, is_finite, point_in, same
from segfast._input.points cimport read_mask, read_point
from segfast._query.running cimport Queries, run_row
from segfast._query.solids.leaves cimport Spans, screen_triangles
from segfast._query.solids.scene cimport Solids
from segfast._tree.nodes cimport Bvh, Leaf, Search, triangle_in
from segfast._tree.offers cimport WAVE, Cast, Wave, offer_along_all, offer_between

from segfast._core.machine import guarded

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


cdef inline Columns sight_columns() noexcept nogil:
    return Columns("a b mask", takes(POINT, POINT, MASK), gives(TRUTH), 3)


cdef int judge_blockers(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Sight *s = <Sight *>search
    cdef Spans t
    cdef unsigned lanes = screen_triangles(leaf, s.q.a, minus(s.q.b, s.q.a), False, 0.0, 1.0, &t)
    cdef Triangle triangle
    cdef int lane
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        if not sees(s.scene.layers, <uint32_t>s.q.mask, leaf.ids[lane]):
            continue
        if not (t.low[lane] > 0 and t.high[lane] < 1):  # the screen is not sure that it blocks
            tick(search.watch, PREDICATE_WORK)
            triangle = triangle_in(leaf, lane)
            if not triangle_blocks(s.q.a, s.q.b, &triangle):
                continue
        search.reach = -1.0
        break
    return 0


cdef inline Sight sight_of(Runner *runner, SightQuestion q) noexcept nogil:
    return Sight(Search(1.0, judge_blockers, &runner.watch), <const Solids *>runner.subject, q)


cdef int is_clear(Runner *runner, const void *question, void *_answer) except -1 nogil:
    """For the single form, which needs no answer but the one returned."""
    cdef Sight s = sight_of(runner, (<const SightQuestion *>question)[0])
    if not same(3, s.q.a, s.q.b):
        offer_between(&s.scene.bvh, &s.search, s.q.a, s.q.b, 0.0)
    return s.search.reach > 0


cdef int sight_rows(Block *b, Tier tier, int n) except -1 nogil:
    """Search a wave at a time."""
    cdef SightScratch *scratch = <SightScratch *>b.runner.scratch
    cdef const Bvh *bvh = &(<const Solids *>b.runner.subject).bvh
    cdef int wave, first, row, casts
    cdef Point step
    cdef Sight *s
    b.marks = first_rows(0)
    for wave in range((n + WAVE - 1) // WAVE):
        first, casts = wave * WAVE, 0
        for row in range(first, min(first + WAVE, n)):
            s = &scratch.sights[row - first]
            s[0] = sight_of(b.runner, SightQuestion(
                point_in(b.given[0], 3, row), point_in(b.given[1], 3, row), b.given[2][row]))
            step = minus(s.q.b, s.q.a)
            if not valid(sight_columns(), 3, &s.q):
                mark(&b.marks, row, 1)
            elif not is_finite(3, step):  # a wave cannot take a step that overflows
                offer_between(bvh, &s.search, s.q.a, s.q.b, 0.0)
            elif not same(3, s.q.a, s.q.b):
                scratch.wave.casts[casts], casts = Cast(&s.search, s.q.a, step), casts + 1
        offer_along_all(bvh, &scratch.wave, casts)
        for row in range(first, min(first + WAVE, n)):
            b.found[0][row] = scratch.sights[row - first].search.reach > 0
    return 0


SIGHT = operation("line_of_sight_many",
                  search_by_block(sight_columns(), sight_rows, sizeof(SightScratch)))


cdef class SightLines(Queries):
    @guarded
    def line_of_sight(self, a, b, *, mask=4294967295):
        """True unless a triangle has a point strictly between a and b. Exact, both ways."""
        cdef SightQuestion q
        read_point(a, "a", 3, &q.a)
        read_point(b, "b", 3, &q.b)
        q.mask = read_mask(mask)
        return <bint>run_row(self, sight_columns(), is_clear, &q, NULL)
