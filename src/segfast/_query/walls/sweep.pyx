# levels: avx2
# tuning: loops
"""The first wall that blocks a moving circle: the one with the least rounded time of impact."""

from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from segfast._calls.batch.block cimport (
    Block, Marks, first_rows, is_marked, search_by_block, without,
)
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.vector_loop cimport valid_rows
from segfast._calls.records cimport new_indexed_record
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.layers cimport sees
from segfast._core.machine cimport INFINITY, NAN, rarely
from segfast._exact.columns cimport (
    BOUNDED_POINT, FOUND_POINT, INDEX, MASK, NUMBER, RADIUS, Columns, gives, takes,
)
from segfast._exact.kernel cimport Tier
from segfast._exact.predicates.walls cimport circle_time, compare_distance
from segfast._exact.questions cimport LESS, CapsuleCast, Hit
from segfast._exact.screens.circles cimport AT_START, UNCLEAR, UNTOUCHED, Impact, Touch, impact_of
from segfast._exact.screens.walls cimport Span, boxes_keep_apart, rounded_from
from segfast._exact.shapes cimport (
    AIMED, SEGMENT, Point, Wall, end_of, is_origin, point_in, same, same_wall, start_of,
)
from segfast._grid.cells cimport LARGE, NO_WALL, packet_count
from segfast._grid.offers.around cimport prefetch_around
from segfast._grid.offers.band cimport Band, offer_near
from segfast._grid.scene cimport JUDGING, Walls
from segfast._grid.track cimport step_of
from segfast._input.points cimport check
from segfast._query.running cimport Queries, subject_of
from segfast._query.walls.rounding cimport round_circle_hit

from segfast._core.machine import guarded

cdef struct Sweep:
    Band band
    const Walls *scene
    uint32_t mask
    Point onward         # the motion, or with `through` the point that it leads to
    bint through
    bint checks_start    # whether to find out if the circle starts over a wall
    bint overlaps
    int best
    Impact impact        # of the best wall; a span of no width is its rounded t


cdef inline CapsuleCast cast_on(const Sweep *s, int wall) noexcept nogil:
    cdef const Wall *w = s.scene.walls + wall
    return CapsuleCast(s.band.origin, s.onward, start_of(w), end_of(w), s.band.radius, 1.0)


cdef inline Point end_touched(const Wall *w, Touch touch) noexcept nogil:
    return start_of(w) if touch == AT_START else end_of(w)


cdef int time_exactly(const Sweep *s, int wall, Impact *impact) except -1 nogil:
    """Narrow an impact's span to the rounded t, or to NaN if the wall does not block."""
    cdef CapsuleCast q = cast_on(s, wall)
    if impact.t.low != impact.t.high:
        circle_time(&q, s.through, &impact.t.low)
        impact.t.high = impact.t.low
    return tick(s.band.watch, 16 * JUDGING)


cdef int judge_obstacle_exactly(Sweep *s, int wall, Impact impact) except -1 nogil:
    cdef const Wall *w = s.scene.walls + wall
    cdef const Wall *rival = w if s.best == NO_WALL else s.scene.walls + s.best
    cdef Point p = s.band.origin, step = s.band.step
    # The diagonal of a box that holds the whole way, and that involves no rounding.
    cdef Wall quadrant = Wall(p.x, p.y, p.x if step.x == 0 else step.x * INFINITY,
                              p.y if step.y == 0 else step.y * INFINITY)
    # A copy of the best wall, or a wall that is touched at the same corner, ties with it.
    if s.best != NO_WALL and (same_wall(w, rival) or (
            impact.touch >= AT_START and s.impact.touch >= AT_START
            and same(2, end_touched(w, impact.touch), end_touched(rival, s.impact.touch)))):
        if wall < s.best:
            s.best, s.impact.touch = wall, impact.touch
        return 0
    if impact.touch == UNCLEAR:
        if boxes_keep_apart(&quadrant, w, s.band.radius):
            return 0
        if s.checks_start and compare_distance(p, w, s.band.radius) == LESS:
            s.overlaps, s.band.reach = True, -INFINITY
        if s.overlaps or is_origin(2, step):
            return 0
    time_exactly(s, wall, &impact)
    if not impact.t.low <= s.impact.t.high:
        return 0
    if s.best != NO_WALL:
        time_exactly(s, s.best, &s.impact)
    if impact.t.low < s.impact.t.low or (impact.t.low == s.impact.t.low and wall < s.best):
        s.best, s.impact, s.band.reach = wall, impact, rounded_from(impact.t.low).high
    return 0


cdef int judge_obstacle(Band *band, int wall) except -1 nogil:
    cdef Sweep *s = <Sweep *>band
    if not sees(s.scene.layers, s.mask, wall):
        return 0
    cdef Impact impact = impact_of(band.origin, band.step, band.radius, s.scene.walls + wall)
    if impact.touch == UNTOUCHED or impact.t.low > s.impact.t.high:
        return 0
    if rarely(impact.touch == UNCLEAR or not impact.t.high < s.impact.t.low):
        return judge_obstacle_exactly(s, wall, impact)
    s.best, s.impact, band.reach = wall, impact, impact.t.high
    return 0


cdef int first_obstacle(
    const Walls *scene, const SweepQuestion *q, bint through, bint checks_start, Watch *watch,
    Hit *hit,
) except -3 nogil:
    cdef Sweep s
    s.band.origin, s.band.radius, s.band.reach = q.center, q.radius, 1.0
    s.band.step = step_of(q.center, q.motion, SEGMENT if through else AIMED)
    s.band.judge, s.band.watch, s.scene, s.mask = judge_obstacle, watch, scene, <uint32_t>q.mask
    s.onward, s.through, s.checks_start, s.overlaps = q.motion, through, checks_start, False
    s.best, s.impact = NO_WALL, Impact(UNTOUCHED, Span(INFINITY, INFINITY))
    offer_near(scene.grids, &s.band)
    if s.overlaps or s.best == NO_WALL:
        return <int>OVERLAPS if s.overlaps else <int>NO_WALL
    cdef CapsuleCast cast = cast_on(&s, s.best)
    round_circle_hit(&cast, through, s.impact.touch, hit)
    return s.best


cdef inline Columns sweep_columns() noexcept nogil:
    return Columns("center motion radius mask", takes(BOUNDED_POINT, BOUNDED_POINT, RADIUS, MASK),
                   gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 2)


cdef int sweep_rows(Block *b, Tier tier, int n) except -1 nogil:
    """The driver could run this a row at a time, but would not prefetch the grid."""
    cdef const Walls *scene = <const Walls *>b.runner.subject
    cdef Marks good = valid_rows(sweep_columns(), b, n)
    cdef SweepQuestion q
    cdef Hit hit
    cdef int row, wall
    for row in range(n):
        if packet_count(scene.grids) > LARGE:
            prefetch_around(scene.grids, b.given[0], row, n)
        q = SweepQuestion(point_in(b.given[0], 2, row), point_in(b.given[1], 2, row),
                          b.given[2][row], b.given[3][row])
        wall, hit = NO_WALL, Hit(NAN, NAN, Point(NAN, NAN, NAN), Point(NAN, NAN, NAN))
        if is_marked(&good, row):
            wall = first_obstacle(scene, &q, False, False, &b.runner.watch, &hit)
        (<int64_t *>b.found[0])[row] = wall
        (<double *>b.found[1])[row], (<double *>b.found[2])[row] = hit.t, hit.u
        memcpy(b.found[3] + 16 * row, &hit.point, 16)
        memcpy(b.found[4] + 16 * row, &hit.normal, 16)
    b.marks = without(first_rows(n), good)
    return 0


cdef class Sweeps(Queries):
    @guarded
    def sweep(self, center, motion, radius, *, mask=4294967295):
        """The first segment that blocks a circle on its step `motion`: a Hit, or None.

        A segment blocks at the first t, from 0 to 1, where the circle touches or overlaps it while
        their distance is falling. `point` is on the segment, and `normal` leads to the centre.
        """
        cdef SweepQuestion q
        cdef Hit hit
        read_sweep(center, motion, radius, mask, &q)
        cdef const Walls *scene = <const Walls *>subject_of(self)
        cdef Watch watch = lone_watch()
        check(sweep_columns(), 2, &q)
        cdef int wall = first_obstacle(scene, &q, False, False, &watch, &hit)
        return None if wall == NO_WALL else new_indexed_record("Hit", 2, wall, &hit)


SWEEP = operation("sweep_many", search_by_block(sweep_columns(), sweep_rows, 0))
