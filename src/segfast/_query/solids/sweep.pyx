"""The first triangle that blocks a moving ball or capsule: the one with the least rounded t.

The walk only screens, and lists what is left. Those are judged exactly at the end, earliest first,
so that most are dismissed by the time their turn comes.
"""

from segfast._calls.batch.block cimport Runner, search_by_row
from segfast._calls.batch.driver cimport operation
from segfast._calls.records cimport new_record
from segfast._core.interrupts cimport tick
from segfast._core.layers cimport sees
from segfast._core.machine cimport INFINITY, NAN, least
from segfast._exact.bodies cimport NORMAL, NUMBERS, PLACE, WEIGHTS, WHEN, point_among
from segfast._exact.columns cimport (
    BOUNDED_POINT, FOUND_POINT, INDEX, MASK, NUMBER, RADIUS, Columns, gives, takes,
)
from segfast._exact.predicates.bodies cimport blocking_order, round_touch, standing_order
from segfast._exact.predicates.solids cimport PREDICATE_WORK
from segfast._exact.questions cimport LESS, MORE, NEVER, MeshHit, Order, TriangleHit
from segfast._exact.screens.bodies cimport (
    Impact, Way, guess_nearest, is_outside, may_touch, way_of,
)
from segfast._exact.screens.walls cimport rounded_from
from segfast._exact.shapes cimport Triangle, is_finite, is_origin
from segfast._query.running cimport Queries, run_row
from segfast._query.solids.scene cimport NO_ITEM
from segfast._tree.nodes cimport Leaf, Search, triangle_in, triangle_of
from segfast._tree.offers cimport Cast, half_step, offer_in_box, offer_swept

from segfast._core.machine import guarded

cdef enum:
    LISTED = 32  # the most triangles that wait to be judged

cdef enum Goal:
    FIRST
    FIRST_OR_OVERLAP
    ANY  # that comes strictly within the radius

cdef struct Listed:
    Impact impact
    int index

cdef struct Sweep:
    Search search
    const Solids *scene
    const BodyCast *cast
    uint32_t mask
    Goal goal
    Way way
    double reach   # as a t, which the walk's reach may be twice
    double pace    # the walk's reach for a t of 1
    int best       # NO_ITEM, or OVERLAPS once the search is over
    Pairing pairing
    bint moves     # the best is not touched at the start
    double t       # of the best, or NaN until a rival needs it rounded
    int count
    Listed[LISTED] listed

cdef struct SweepAnswer:
    double index
    MeshHit hit


cdef inline void lower_reach(Sweep *s, double reach) noexcept nogil:
    s.reach = least(reach, s.reach)
    s.search.reach = -1 if reach < 0 else s.reach * s.pace


cdef inline int end_search(Sweep *s) noexcept nogil:
    s.best, s.count = OVERLAPS, 0
    lower_reach(s, -1.0)
    return 0


cdef double rounded_time(const Sweep *s, int index, Pairing p, bint moves) except -1 nogil:
    cdef Triangle t = triangle_of(&s.scene.bvh.mesh, index)
    cdef Touch touch
    if not moves:
        return 0.0
    round_touch(s.cast, &t, p, True, 1u << WHEN, &touch)
    return touch.numbers[<int>WHEN]


cdef int judge_exactly(Sweep *s, int index, Impact impact) except -1 nogil:
    cdef Triangle t = triangle_of(&s.scene.bvh.mesh, index)
    cdef Pairing p = impact.pairing
    cdef Order order = MORE
    cdef bint is_nearing, moves
    cdef double time = NAN
    if s.t == 0 and index > s.best and s.goal == FIRST:  # it can only lose a tie
        return 0
    tick(s.search.watch, PREDICATE_WORK)
    if impact.t.low == 0:
        p = guess_nearest(&s.way, s.way.center, &t).pairing
        order = standing_order(s.cast, &t, &p, &is_nearing)
        if order == LESS and s.goal != FIRST:
            return end_search(s)
        if order != MORE and not is_nearing:
            return 0
    moves = order == MORE
    if moves:
        p = impact.pairing
        order = blocking_order(s.cast, &t, &p)
        if order == NEVER:
            return 0
    if s.goal == ANY:
        return end_search(s) if order == LESS or not moves else 0

    if s.best != NO_ITEM or not moves:
        time = rounded_time(s, index, p, moves)
    if s.best != NO_ITEM:
        if s.t != s.t:
            s.t = rounded_time(s, s.best, s.pairing, s.moves)
        if time > s.t or (time == s.t and index > s.best):
            lower_reach(s, rounded_from(s.t).high)
            return 0
    s.best, s.pairing, s.moves, s.t = index, p, moves, time
    lower_reach(s, rounded_from(time).high)
    return 0


cdef int judge_listed(Sweep *s) except -1 nogil:
    cdef Listed first
    cdef int k, place
    while s.count:
        place = 0
        for k in range(1, s.count):
            place = k if s.listed[k].impact.t.low < s.listed[place].impact.t.low else place
        s.count -= 1
        first, s.listed[place] = s.listed[place], s.listed[s.count]
        if first.impact.t.low > s.reach:
            s.count = 0
        else:
            judge_exactly(s, first.index, first.impact)
    return 0


cdef int list_obstacles(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Sweep *s = <Sweep *>search
    cdef Py_ssize_t lane
    cdef Triangle t
    cdef Impact impact
    for lane in range(leaf.count):
        t = triangle_in(leaf, lane)
        if (is_outside(&s.way.room, &t) or not sees(s.scene.layers, s.mask, leaf.ids[lane])
                or not may_touch(&s.way, &t, s.reach, &impact)):
            continue
        if s.goal == ANY and impact.t.high < INFINITY:
            return end_search(s)
        lower_reach(s, rounded_from(impact.t.high).high)  # what rounds to the same t may still win
        s.listed[s.count] = Listed(impact, leaf.ids[lane])
        s.count += 1
        if s.count == LISTED:
            judge_listed(s)
    return 0


cdef int search_along(
    Sweep *s, const Solids *scene, const BodyCast *cast, uint32_t mask, Goal goal, Watch *watch
) except -1 nogil:
    s.search, s.scene, s.cast, s.mask = Search(0.0, list_obstacles, watch), scene, cast, mask
    s.way, s.goal, s.best, s.t, s.count = way_of(cast, goal == ANY), goal, NO_ITEM, NAN, 0
    cdef Cast along = Cast(&s.search, cast.center, s.way.step)
    s.reach, s.pace = 1.0, 0.0 if is_origin(3, along.step) else 1.0
    if not is_finite(3, along.step):
        along.step, s.pace = half_step(cast.center, cast.motion), 2.0
    lower_reach(s, 1.0)
    if s.pace:
        offer_swept(&scene.bvh, along, cast.radius, cast.axis)
    else:
        offer_in_box(&scene.bvh, &s.search, s.way.room.lo, s.way.room.hi)
    return judge_listed(s)


cdef int first_obstacle(
    const Solids *scene, const BodyCast *cast, uint32_t mask, bint checks_start, unsigned wanted,
    Watch *watch, Obstacle *found,
) except -3 nogil:
    cdef Sweep s
    search_along(&s, scene, cast, mask, FIRST_OR_OVERLAP if checks_start else FIRST, watch)
    if s.best < 0:
        return s.best
    cdef Triangle t = triangle_of(&scene.bvh.mesh, s.best)
    found.pairing, found.touch.numbers[<int>WHEN] = s.pairing, s.t
    round_touch(cast, &t, s.pairing, s.moves, wanted & ~(<unsigned>(s.t == s.t) << WHEN),
                &found.touch)
    return s.best


cdef int has_passage(
    const Solids *scene, const BodyCast *cast, uint32_t mask, Watch *watch
) except -1 nogil:
    cdef Sweep s
    search_along(&s, scene, cast, mask, ANY, watch)
    return s.best == NO_ITEM


cdef inline Columns sweep_columns() noexcept nogil:
    return Columns("center motion radius axis mask",
                   takes(BOUNDED_POINT, BOUNDED_POINT, RADIUS, BOUNDED_POINT, MASK),
                   gives(INDEX, NUMBER, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 3)


cdef int sweep_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const BodyQuestion *q = <const BodyQuestion *>question
    cdef BodyCast cast = BodyCast(q.center, q.motion, q.radius, q.axis, False)
    cdef Obstacle found
    cdef int index = first_obstacle(<const Solids *>runner.subject, &cast, <uint32_t>q.mask, False,
                                    (1u << NUMBERS) - 1, &runner.watch, &found)
    if index == NO_ITEM:
        return False
    cdef const double *x = found.touch.numbers
    (<SweepAnswer *>answer)[0] = SweepAnswer(index, MeshHit(
        TriangleHit(x[<int>WHEN], x[<int>WEIGHTS], x[<int>WEIGHTS + 1],
                    point_among(&found.touch, PLACE)), point_among(&found.touch, NORMAL)))
    return True


cdef class Sweeps(Queries):
    @guarded
    def sweep(self, center, motion, radius, *, axis=None, mask=None):
        """Find the first triangle that blocks a moving ball or capsule.

        Args:
            center: Where the body's centre starts.
            motion: The whole step, such as a velocity times the length of a frame.
            radius: The body's radius, which must be positive.
            axis: If given, the body is the capsule about its core, the segment from
                `center - axis` to `center + axis`. It does not turn. A ball's core is its centre.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `MeshHit`, or None if nothing blocks. Its `t` is the fraction of the step, `point`
            is the contact on the triangle, and `normal` leads from there to the core.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> hit = floor.sweep((1, 1, 3), (0, 0, -4), radius=1)
            >>> hit.t, hit.point
            (0.5, (1.0, 1.0, 0.0))

        Notes:
            A triangle blocks, from either side, at the first `t` from 0 to 1 where the body
            touches or overlaps it while its distance from the core is falling. So a graze is no
            hit, and a triangle that the core is already on is ignored.

            Whether a triangle blocks is exact, and all the hit's numbers are correctly rounded.
            The least rounded `t` wins, and then the lowest index. Where a capsule touches along a
            line, `point` is one point of that line.

            `center`, `motion`, `radius` and `axis` may be as large as 1e304.
        """
        cdef BodyQuestion q
        cdef SweepAnswer hit
        read_step(center, motion, radius, axis, mask, &q)
        if run_row(self, sweep_columns(), sweep_row, &q, &hit):
            return new_record("MeshHit", 3, &hit)


SWEEP = operation("sweep_many", search_by_row(sweep_columns(), sweep_row))
