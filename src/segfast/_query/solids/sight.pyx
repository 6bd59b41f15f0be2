"""Line of sight: whether no triangle has a point strictly between a and b.

Any blocker will do, so the search ends at the first that it is sure of. With a radius, it is the
passage of a body, which sweep.pyx answers.
"""

from libc.stdint cimport uint32_t

from segfast._calls.batch.block cimport (
    Block, Runner, first_rows, mark, search_by_block, search_by_row,
)
from segfast._calls.batch.driver cimport operation
from segfast._core.interrupts cimport tick
from segfast._core.machine cimport rarely
from segfast._exact.bodies cimport BodyCast
from segfast._exact.columns cimport LENGTH, MASK, POINT, RADIUS, TRUTH, Columns, gives, takes, valid
from segfast._exact.kernel cimport Tier
from segfast._exact.predicates.solids cimport PREDICATE_WORK
from segfast._exact.predicates.triangles cimport any_blocks
from segfast._exact.shapes cimport Point, Ray, point_in, same
from segfast._input.points cimport read_mask, read_number, read_point
from segfast._query.running cimport Queries, run_row
from segfast._query.solids.scene cimport Solids
from segfast._query.solids.shortlists cimport (
    LoneStack, Sifted, WaveScratch, full_wave, lone_wave, sift,
)
from segfast._query.solids.sweep cimport BodyQuestion, has_passage, read_axis
from segfast._tree.walkers cimport Walker, has_answer, settle
from segfast._tree.waves cimport ANY, WAVE, Wave, walk

from segfast._core.machine import guarded

cdef struct SightQuestion:
    Point a
    Point b
    double mask


cdef inline Columns sight_columns() noexcept nogil:
    return Columns("a b mask", takes(POINT, POINT, MASK), gives(TRUTH), 3)


cdef int judge_blockers(Walker *w, const Wave *wave) except -1 nogil:
    """Empty a search's shortlist, and settle it if any of those triangles blocks."""
    cdef Sifted left
    sift(w, ANY, &wave.bvh.mesh, &left)
    w.count = 0
    if left.is_sure or any_blocks(w.ray.origin, w.ray.direction, left.candidates, left.count):
        settle(w, 0.0)
    return tick(wave.watch, PREDICATE_WORK * left.count)


cdef inline int ends_clear(Walker *w, const Wave *wave) except -1 nogil:
    """After the walk, whether nothing blocks."""
    if rarely((w.count != 0) & (not has_answer(w))):
        judge_blockers(w, wave)
    return not has_answer(w)


cdef inline void set_walker(Walker *w, const SightQuestion *q) noexcept nogil:
    """Its ray goes from a at t = 0, through b at t = 1."""
    w.ray, w.min_t, w.mask = Ray(q.a, q.b, True, 1.0, 0.0, False), 0.0, <uint32_t>q.mask


cdef int has_sight(Runner *runner, const SightQuestion *q) except -1 nogil:
    cdef LoneStack stack
    cdef Wave wave = lone_wave(runner, judge_blockers, &stack)
    cdef Walker w
    if same(3, q.a, q.b):
        return True
    set_walker(&w, q)
    walk(&wave, ANY, &w, 1)
    return ends_clear(&w, &wave)


cdef int sight_rows(Block *b, Tier tier, int n) except -1 nogil:
    """Search a wave at a time."""
    cdef WaveScratch *scratch = <WaveScratch *>b.runner.scratch
    cdef Wave wave = full_wave(b.runner, judge_blockers, scratch)
    cdef int row = 0, count, k
    cdef SightQuestion q
    b.marks = first_rows(0)
    while row < n:
        count = 0
        while row < n and count < WAVE:
            q = SightQuestion(point_in(b.given[0], 3, row), point_in(b.given[1], 3, row),
                              b.given[2][row])
            b.found[0][row] = True
            if not valid(sight_columns(), 3, &q):
                mark(&b.marks, row, 1)
            elif not same(3, q.a, q.b):
                set_walker(&scratch.walkers[count], &q)
                scratch.rows[count], count = row, count + 1
            row += 1
        walk(&wave, ANY, scratch.walkers, count)
        for k in range(count):
            b.found[0][scratch.rows[k]] = ends_clear(&scratch.walkers[k], &wave)
    return 0


cdef inline Columns passage_columns(bint has_axis) noexcept nogil:
    """A capsule's radius must be positive."""
    return Columns(
        "a b radius axis mask", takes(POINT, POINT, RADIUS if has_axis else LENGTH, POINT, MASK),
        gives(TRUTH), 3)


cdef int passage_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const BodyQuestion *q = <const BodyQuestion *>question
    cdef SightQuestion sight = SightQuestion(q.center, q.motion, q.mask)
    cdef BodyCast cast = BodyCast(q.center, q.motion, q.radius, q.axis, True)
    (<double *>answer)[0] = has_sight(runner, &sight) if q.radius == 0 else has_passage(
        <const Solids *>runner.subject, &cast, <uint32_t>q.mask, &runner.watch)
    return True


SIGHT = operation("line_of_sight_many",
                  search_by_block(sight_columns(), sight_rows, sizeof(WaveScratch)))
PASSAGE = (  # without an axis, and with one
    operation("line_of_sight_many", search_by_row(passage_columns(False), passage_row)),
    operation("line_of_sight_many", search_by_row(passage_columns(True), passage_row)))


cdef class SightLines(Queries):
    @guarded
    def line_of_sight(self, a, b, *, radius=0.0, axis=None, mask=None):
        """Test whether the way between two points is clear, for a line or for a body.

        Args:
            a, b: The ends of the way. Swapping them never changes the answer.
            radius: If positive, test a ball of this radius whose centre goes from `a` to `b`.
            axis: Makes that ball a capsule, as in `sweep`. It needs a positive radius.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            True unless a triangle has a point strictly between `a` and `b`. With a radius, True
            unless the body would overlap a triangle; it may touch one. Both tests are exact.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> floor.line_of_sight((1, 1, 1), (2, 1, 1))
            True
            >>> floor.line_of_sight((1, 1, 1), (2, 1, 1), radius=1.5)
            False
        """
        cdef BodyQuestion q
        cdef double is_clear
        read_point(a, "a", 3, &q.center)
        read_point(b, "b", 3, &q.motion)
        q.radius, q.mask = read_number(radius, "radius"), read_mask(mask)
        read_axis(axis, &q.axis)
        if axis is None:
            run_row(self, passage_columns(False), passage_row, &q, &is_clear)
        else:
            run_row(self, passage_columns(True), passage_row, &q, &is_clear)
        return is_clear > 0
