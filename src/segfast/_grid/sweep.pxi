# The first wall that blocks a moving circle: the one with the least rounded t.

cdef struct Sweep:
    Band band
    const Walls *scene
    uint32_t mask
    Point onward         # the motion, or with `through` the point that it leads to
    bint through
    bint checks_start    # whether to find out if the circle starts over a wall
    bint overlaps
    int best
    double t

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


cdef int judge_obstacle(Band *band, int wall) except -1 nogil:
    cdef Sweep *s = <Sweep *>band
    cdef const Wall *w = s.scene.walls + wall
    cdef Point p = band.origin, step = band.step
    cdef Wall quadrant = Wall(p.x, p.y, p.x if step.x == 0 else step.x * INFINITY,
                              p.y if step.y == 0 else step.y * INFINITY)
    if (not sees(s.scene.layers, s.mask, wall) or boxes_keep_apart(&quadrant, w, band.radius)
            or gap_span(p, step, w).low > band.radius):
        return 0
    if s.best != NO_WALL and same_wall(w, s.scene.walls + s.best):
        s.best = min(s.best, wall)
        return 0
    if s.checks_start and is_nearer(p, w, band.radius):
        s.overlaps, band.reach = True, -INFINITY
        return 0
    cdef rough.CapsuleCast q = cast_on(s, wall)
    cdef double t = NAN
    if not (is_origin(2, step) or fine.circle_time(rounding(s.through), 2,
                                                   <fine.CapsuleCast *>&q, &t)):
        close_circle_time(&q, s.through, &t)
    if t < s.t or (t == s.t and wall < s.best):
        s.best, s.t, band.reach = wall, t, least(rounded_from(t).high, band.reach)
    return tick(band.watch, 16 * JUDGING)


cdef inline int find_obstacle(Sweep *s, Point center, Point onward) except -1 nogil:
    """Fill `best`, `t` and `overlaps`."""
    s.band.origin, s.band.reach, s.band.judge = center, 1.0, judge_obstacle
    s.band.step = step_of(center, onward, SEGMENT if s.through else AIMED)
    s.onward, s.best, s.t, s.overlaps = onward, NO_WALL, INFINITY, False
    return offer_near(s.scene.grids, &s.band)


cdef int round_obstacle(const Sweep *s, rough.Hit *hit) except -1 nogil:
    cdef rough.CapsuleCast q = cast_on(s, s.best)
    if not fine.circle_hit(rounding(s.through), 2, <fine.CapsuleCast *>&q, <fine.Hit *>hit):
        close_circle_hit(&q, s.through, hit)
    hit.t = s.t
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


SWEEP = operation("sweep_many", search_by_row(sweep_columns(), sweep_row))
