# The first wall that blocks a moving circle: the one with the least rounded t.

from segfast._exact.screens.circles cimport (
    AT_END, AT_START, ON_SIDE, UNCLEAR, UNTOUCHED, Brush, Touch, brush_of,
)

cdef struct Sweep:
    Band band
    const Walls *scene
    uint32_t mask
    Point onward         # the motion, or with `through` the point that it leads to
    bint through
    bint checks_start    # whether to find out if the circle starts over a wall
    bint overlaps
    int best
    Brush brush          # of the best wall; a span of no width is its rounded t

cdef struct MoveQuestion:
    Point center
    Point motion
    double radius
    double mask
    double max_bounces  # only `bounce` has this

cdef struct SweepAnswer:
    double index
    rough.Hit found


cdef inline rough.CapsuleCast cast_on(const Sweep *s, int wall) noexcept nogil:
    cdef const Wall *w = s.scene.walls + wall
    return rough.CapsuleCast(s.band.origin, s.onward, start_of(w), end_of(w), s.band.radius, 1.0)


cdef inline Context rounding(bint through) noexcept nogil:
    return Context(prove=False, lazy=True, through=through, arena=NULL)


cdef inline Point end_touched(const Wall *w, Touch touch) noexcept nogil:
    return start_of(w) if touch == AT_START else end_of(w)


cdef int time_exactly(const Sweep *s, int wall, Brush *brush) except -1 nogil:
    """Narrow its span to the rounded t, or to NaN."""
    cdef rough.CapsuleCast q = cast_on(s, wall)
    if brush.t.low != brush.t.high:
        circle_time(&q, s.through, &brush.t.low)
        brush.t.high = brush.t.low
    return tick(s.band.watch, 16 * JUDGING)


cdef int judge_close_call(Sweep *s, int wall, Brush brush) except -1 nogil:
    cdef const Wall *w = s.scene.walls + wall
    cdef const Wall *rival = w if s.best == NO_WALL else s.scene.walls + s.best
    cdef Point p = s.band.origin, step = s.band.step
    cdef Wall quadrant = Wall(p.x, p.y, p.x if step.x == 0 else step.x * INFINITY,
                              p.y if step.y == 0 else step.y * INFINITY)
    if s.best != NO_WALL and (same_wall(w, rival) or (
            brush.touch >= AT_START and s.brush.touch >= AT_START
            and same(2, end_touched(w, brush.touch), end_touched(rival, s.brush.touch)))):
        if wall < s.best:
            s.best, s.brush.touch = wall, brush.touch
        return 0
    if brush.touch == UNCLEAR:
        if boxes_keep_apart(&quadrant, w, s.band.radius):
            return 0
        if s.checks_start and is_nearer(p, w, s.band.radius):
            s.overlaps, s.band.reach = True, -INFINITY
        if s.overlaps or is_origin(2, step):
            return 0
    time_exactly(s, wall, &brush)
    if not brush.t.low <= s.brush.t.high:
        return 0
    if s.best != NO_WALL:
        time_exactly(s, s.best, &s.brush)
    if brush.t.low < s.brush.t.low or (brush.t.low == s.brush.t.low and wall < s.best):
        s.best, s.brush, s.band.reach = wall, brush, rounded_from(brush.t.low).high
    return 0


cdef int judge_obstacle(Band *band, int wall) except -1 nogil:
    cdef Sweep *s = <Sweep *>band
    if not sees(s.scene.layers, s.mask, wall):
        return 0
    cdef Brush brush = brush_of(band.origin, band.step, band.radius, s.scene.walls + wall)
    if brush.touch == UNTOUCHED or brush.t.low > s.brush.t.high:
        return 0
    if rarely(brush.touch == UNCLEAR or not brush.t.high < s.brush.t.low):
        return judge_close_call(s, wall, brush)
    s.best, s.brush, band.reach = wall, brush, brush.t.high
    return 0


cdef inline int find_obstacle(Sweep *s, Point center, Point onward) except -1 nogil:
    """Fill `best`, `brush` and `overlaps`."""
    s.band.origin, s.band.reach, s.band.judge = center, 1.0, judge_obstacle
    s.band.step = step_of(center, onward, SEGMENT if s.through else AIMED)
    s.onward, s.best, s.overlaps = onward, NO_WALL, False
    s.brush = Brush(UNTOUCHED, Span(INFINITY, INFINITY))
    return offer_near(s.scene.grids, &s.band)


cdef int round_obstacle(const Sweep *s, rough.Hit *hit) except -1 nogil:
    cdef rough.CapsuleCast q = cast_on(s, s.best)
    cdef Touch touch = s.brush.touch
    cdef fine.Part part = fine.Part(touch == AT_START, touch == AT_END, touch == ON_SIDE)
    if touch == UNCLEAR or not fine.hit_on_part(rounding(s.through), <fine.CapsuleCast *>&q, part,
                                                <fine.Hit *>hit):
        circle_hit(&q, s.through, hit)
    return 0


cdef inline void start_sweep(Sweep *s, Runner *runner, const MoveQuestion *q) noexcept nogil:
    s.scene, s.mask = <const Walls *>runner.subject, <uint32_t>q.mask
    s.band.radius, s.band.watch = q.radius, &runner.watch
    s.through = s.checks_start = False


cdef inline Columns sweep_columns() noexcept nogil:
    return Columns("center motion radius mask", takes(BOUNDED_POINT, BOUNDED_POINT, RADIUS, MASK),
                   gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 2)


cdef int sweep_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const MoveQuestion *q = <const MoveQuestion *>question
    cdef SweepAnswer *out = <SweepAnswer *>answer
    cdef Sweep s
    start_sweep(&s, runner, q)
    find_obstacle(&s, q.center, q.motion)
    if s.best == NO_WALL:
        return False
    out.index = s.best
    round_obstacle(&s, &out.found)
    return True


cdef int sweep_rows(Block *b, Tier tier, int n) except -1 nogil:
    """Unlike a search row by row, this can ask for memory ahead."""
    cdef Marks good = valid_rows(sweep_columns(), b, n)
    cdef MoveQuestion q
    cdef SweepAnswer out
    cdef int row
    for row in range(n):
        prefetch_around((<const Walls *>b.runner.subject).grids, b.given[0], row, n)
        q = MoveQuestion(point_in(b.given[0], 2, row), point_in(b.given[1], 2, row),
                         b.given[2][row], b.given[3][row], 0.0)
        out = SweepAnswer(NO_WALL, rough.Hit(NAN, NAN, rough.nowhere(), rough.nowhere()))
        if is_marked(&good, row):
            sweep_row(b.runner, &q, &out)
        (<int64_t *>b.found[0])[row] = <int64_t>out.index
        (<double *>b.found[1])[row], (<double *>b.found[2])[row] = out.found.t, out.found.u
        memcpy(b.found[3] + 16 * row, &out.found.point, 16)
        memcpy(b.found[4] + 16 * row, &out.found.normal, 16)
    b.marks = without(first_rows(n), good)
    return 0


SWEEP = operation("sweep_many", search(sweep_columns(), sweep_rows, 0))
