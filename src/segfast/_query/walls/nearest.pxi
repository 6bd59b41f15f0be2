# The wall nearest to a point.

cdef enum:
    SOON = 3  # rows from asking for a point's cells to asking for their packets, and on to its turn

cdef struct Seeker:
    Around around  # its reach is a bound above the best wall's distance, or at first the limit
    const Walls *scene
    double limit   # max_distance
    uint32_t mask
    double below   # a bound below the best wall's distance, or at first the limit
    int best

cdef struct NearestScratch:
    int[ROWS] best
    double[2 * ROWS] starts, ends  # of each row's wall

cdef struct NearestQuestion:
    Point p
    double max_distance
    double mask


cdef int judge_distance(Around *around, int wall) except -1 nogil:
    cdef Seeker *s = <Seeker *>around
    if wall == s.best or not sees(s.scene.layers, s.mask, wall):
        return 0
    cdef const Wall *walls = s.scene.walls
    cdef Span distance = distance_span(around.p, walls + wall)
    cdef Order order = LESS
    if distance.low > around.reach:
        return 0
    if not distance.high < s.below:
        if s.best == NO_WALL:
            order = LESS if is_within(around.p, walls + wall, s.limit) else MORE
        elif same_wall(walls + wall, walls + s.best):
            order = EQUAL
        else:
            order = distance_order(around.p, walls + wall, walls + s.best)
        tick(around.watch, 16 * JUDGING)
    if order == LESS or (order == EQUAL and wall < s.best):
        s.best, s.below, around.reach = wall, distance.low, least(distance.high, around.reach)
    return 0


cdef inline int nearest_wall(const Walls *scene, NearestQuestion q, Watch *watch) except -2 nogil:
    cdef Seeker s = Seeker(Around(q.p, q.max_distance, judge_distance, watch), scene,
                           q.max_distance, <uint32_t>q.mask, q.max_distance, NO_WALL)
    offer_around(scene.grids, &s.around)
    return s.best


cdef inline Kernel foot() noexcept nogil:
    return kernel(
        Columns("p a b", takes(POINT, POINT, POINT), gives(FOUND_POINT, NUMBER, NUMBER), 2),
        CONSTRUCTS, <void *>rough.closest_on_segment, <void *>fine.closest_on_segment,
        <void *>exact.closest_on_segment)


cdef int foot_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(foot(), b, tier, n)


cdef int round_foot(Point p, const Wall *wall, rough.Closest *found) except -1 nogil:
    cdef rough.PointAndSegment met = rough.PointAndSegment(p, start_of(wall), end_of(wall), 0.0)
    return answer_one(foot(), 2, &met, found)


cdef inline Columns nearest_columns() noexcept nogil:
    return Columns("p max_distance mask", takes(POINT, LIMIT, MASK),
                   gives(INDEX, FOUND_POINT, NUMBER, NUMBER), 2)


cdef inline object nearest_one(const Walls *scene, const NearestQuestion *q):
    cdef Watch watch = lone_watch()
    check(nearest_columns(), 2, q)
    cdef int best = nearest_wall(scene, q[0], &watch)
    if best == NO_WALL:
        return None
    cdef rough.Closest found
    round_foot(q.p, scene.walls + best, &found)
    return new_indexed_record("Nearest", 2, best, &found)


cdef int nearest_rows(Block *b, Tier tier, int n) except -1 nogil:
    cdef const Walls *scene = <const Walls *>b.runner.subject
    cdef NearestScratch *s = <NearestScratch *>b.runner.scratch
    cdef Description rounding = described(foot(), foot_rows)
    cdef Marks good = valid_rows(nearest_columns(), b, n)
    cdef const double *points = b.given[0]
    cdef NearestQuestion q
    cdef int row
    for row in range(n):
        if packet_count(scene.grids) > LARGE:
            prefetch_around(scene.grids, points, row, n)
        q = NearestQuestion(point_in(points, 2, row), b.given[1][row], b.given[2][row])
        s.best[row] = nearest_wall(scene, q, &b.runner.watch) if is_marked(&good, row) else NO_WALL
    round_found(&rounding, b, n, 1, s.best, s.starts, s.ends)
    b.marks = without(first_rows(n), good)
    return 0


NEAREST = operation("nearest_many", search(nearest_columns(), nearest_rows, sizeof(NearestScratch)))
