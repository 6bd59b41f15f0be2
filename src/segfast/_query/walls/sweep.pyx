# levels: avx2
# tuning: loops
"""The first wall that blocks a moving circle: the one with the least rounded time of impact.

A lone cast judges each wall as it is offered. A block of short steps first lists the walls of many
steps, and screens them in one vector loop, where no branch can be mispredicted.
"""

from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy, memset

from segfast._calls.batch.block cimport (
    Block, Marks, first_rows, is_marked, search_by_block, without,
)
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.vector_loop cimport valid_rows
from segfast._calls.records cimport new_indexed_record
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.layers cimport sees
from segfast._core.machine cimport INFINITY, LANES, NAN, rarely
from segfast._exact.columns cimport (
    BOUNDED_POINT, FOUND_POINT, INDEX, MASK, NUMBER, RADIUS, Columns, gives, takes,
)
from segfast._exact.kernel cimport Tier
from segfast._exact.predicates.walls cimport circle_time, compare_distance
from segfast._exact.questions cimport LESS, MORE, CapsuleCast, Hit, Order
from segfast._exact.screens.circles cimport AT_START, UNCLEAR, UNTOUCHED, Impact, Touch, impact_of
from segfast._exact.screens.walls cimport Span, boxes_keep_apart, rounded_from
from segfast._exact.shapes cimport (
    AIMED, SEGMENT, Point, Wall, end_of, is_origin, point_in, same, same_wall, start_of,
    wall_between,
)
from segfast._grid.cells cimport LARGE, NO_WALL, Grid, packet_count
from segfast._grid.offers.around cimport prefetch_around
from segfast._grid.offers.band cimport Band, is_short, offer_near
from segfast._grid.scene cimport JUDGING, Walls
from segfast._grid.track cimport step_of
from segfast._input.points cimport check
from segfast._query.running cimport Queries, subject_of
from segfast._query.walls.nearing cimport part_neared
from segfast._query.walls.rounding cimport round_circle_hit

from segfast._core.machine import guarded

cdef enum:
    LISTED = 64     # offers that are worth screening together
    MOST_EACH = 16  # of one step; one with more judges them as they come, and so lowers its reach
    ROOM = LISTED + MOST_EACH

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

cdef struct Listing:  # the offers of some steps, in order, as a structure of arrays
    Sweep sweep  # of the step that is being listed or judged
    int row      # its row
    int first    # its first offer
    int count
    int[ROOM] rows, walls
    double[2 * ROOM] centers, motions, starts, ends
    double[ROOM] radii, touches, low, high


cdef inline CapsuleCast cast_on(const Sweep *s, int wall) noexcept nogil:
    cdef const Wall *w = s.scene.walls + wall
    return CapsuleCast(s.band.origin, s.onward, start_of(w), end_of(w), s.band.radius, 1.0)


cdef inline Point end_touched(const Wall *w, double touch) noexcept nogil:
    return start_of(w) if touch == <int>AT_START else end_of(w)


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
    cdef CapsuleCast cast = cast_on(s, wall)
    cdef Order start
    if s.impact.t.high == 0 and wall > s.best and not s.checks_start:  # it can only lose a tie
        return tick(s.band.watch, JUDGING)
    # A copy of the best wall, or a wall that is touched at the same corner, ties with it.
    if s.best != NO_WALL and (same_wall(w, rival) or (
            impact.touch >= <int>AT_START and s.impact.touch >= <int>AT_START
            and same(2, end_touched(w, impact.touch), end_touched(rival, s.impact.touch)))):
        if wall < s.best:
            s.best, s.impact.touch = wall, impact.touch
        return 0
    if impact.touch == <int>UNCLEAR:
        if boxes_keep_apart(&quadrant, w, s.band.radius):
            return 0
        start = compare_distance(p, w, s.band.radius)
        if s.checks_start and start == LESS:
            s.overlaps, s.band.reach = True, -INFINITY
        if s.overlaps or is_origin(2, step):
            return 0
        if start != MORE:
            impact = Impact(part_neared(&cast, s.through), Span(0.0, 0.0))
            if impact.touch == <int>UNTOUCHED:
                return tick(s.band.watch, 16 * JUDGING)
    time_exactly(s, wall, &impact)
    if not impact.t.low <= s.impact.t.high:
        return 0
    if s.best != NO_WALL:
        time_exactly(s, s.best, &s.impact)
    if impact.t.low < s.impact.t.low or (impact.t.low == s.impact.t.low and wall < s.best):
        s.best, s.impact, s.band.reach = wall, impact, rounded_from(impact.t.low).high
    return 0


cdef inline int judge_impact(Sweep *s, int wall, Impact impact) except -1 nogil:
    if impact.touch == <int>UNTOUCHED or impact.t.low > s.impact.t.high:
        return 0
    if rarely(impact.touch == <int>UNCLEAR or not impact.t.high < s.impact.t.low):
        return judge_obstacle_exactly(s, wall, impact)
    s.best, s.impact, s.band.reach = wall, impact, impact.t.high
    return 0


cdef int judge_obstacle(Band *band, int wall) except -1 nogil:
    cdef Sweep *s = <Sweep *>band
    if not sees(s.scene.layers, s.mask, wall):
        return 0
    return judge_impact(s, wall, impact_of(band.origin, band.step, band.radius,
                                           s.scene.walls + wall, True))


cdef inline void start_sweep(
    Sweep *s, const Walls *scene, const SweepQuestion *q, bint through, Watch *watch
) noexcept nogil:
    s.band.origin, s.band.radius, s.band.reach = q.center, q.radius, 1.0
    s.band.step = step_of(q.center, q.motion, SEGMENT if through else AIMED)
    s.band.judge, s.band.watch, s.scene, s.mask = judge_obstacle, watch, scene, <uint32_t>q.mask
    s.onward, s.through, s.checks_start, s.overlaps = q.motion, through, False, False
    s.best, s.impact = NO_WALL, Impact(<int>UNTOUCHED, Span(INFINITY, INFINITY))


cdef inline int finish_sweep(const Sweep *s, Hit *hit) except -3 nogil:
    if s.overlaps or s.best == NO_WALL:
        return <int>OVERLAPS if s.overlaps else <int>NO_WALL
    cdef CapsuleCast cast = cast_on(s, s.best)
    round_circle_hit(&cast, s.through, <Touch><int>s.impact.touch, hit)
    return s.best


cdef int first_obstacle(
    const Walls *scene, const SweepQuestion *q, bint through, bint checks_start, Watch *watch,
    Hit *hit,
) except -3 nogil:
    cdef Sweep s
    start_sweep(&s, scene, q, through, watch)
    s.checks_start = checks_start
    offer_near(scene.grids, &s.band)
    return finish_sweep(&s, hit)


cdef int list_obstacle(Band *band, int wall) except -1 nogil:
    cdef Listing *listing = <Listing *>band
    cdef const Wall *w = listing.sweep.scene.walls + wall
    cdef Py_ssize_t k = listing.count
    if rarely(k - listing.first == MOST_EACH):
        band.judge, listing.count = judge_obstacle, listing.first
        for k in range(listing.first, k):
            judge_obstacle(band, listing.walls[k])
        return judge_obstacle(band, wall)
    listing.rows[k], listing.walls[k], listing.radii[k] = listing.row, wall, band.radius
    memcpy(listing.centers + 2 * k, &band.origin, 16)
    memcpy(listing.motions + 2 * k, &band.step, 16)
    memcpy(listing.starts + 2 * k, &w.ax, 16)
    memcpy(listing.ends + 2 * k, &w.bx, 16)
    listing.count += sees(listing.sweep.scene.layers, listing.sweep.mask, wall)
    return 0


cdef inline void start_row(Listing *listing, Block *b, int row) noexcept nogil:
    cdef SweepQuestion q = SweepQuestion(point_in(b.given[0], 2, row), point_in(b.given[1], 2, row),
                                         b.given[2][row], b.given[3][row])
    start_sweep(&listing.sweep, <const Walls *>b.runner.subject, &q, False, &b.runner.watch)
    listing.row, listing.first = row, listing.count


cdef int finish_row(const Listing *listing, Block *b) except -1 nogil:
    cdef Hit hit = Hit(NAN, NAN, Point(NAN, NAN, NAN), Point(NAN, NAN, NAN))
    cdef int row = listing.row
    (<int64_t *>b.found[0])[row] = finish_sweep(&listing.sweep, &hit)
    (<double *>b.found[1])[row], (<double *>b.found[2])[row] = hit.t, hit.u
    memcpy(b.found[3] + 16 * row, &hit.point, 16)
    memcpy(b.found[4] + 16 * row, &hit.normal, 16)
    return 0


cdef int judge_listed(Listing *listing, Block *b) except -1 nogil:
    """Empty the listing, and answer again each row in which some wall may be touched."""
    cdef Py_ssize_t k, kept = 0
    cdef int[ROOM + 1] touched
    cdef Impact impact
    cdef Wall w
    for k in range((listing.count + LANES - 1) // LANES * LANES):
        w = wall_between(point_in(listing.starts, 2, k), point_in(listing.ends, 2, k))
        impact = impact_of(point_in(listing.centers, 2, k), point_in(listing.motions, 2, k),
                           listing.radii[k], &w, False)
        listing.touches[k] = impact.touch
        listing.low[k], listing.high[k] = impact.t.low, impact.t.high
    for k in range(listing.count):
        touched[kept] = <int>k
        kept += listing.touches[k] != <int>UNTOUCHED
    listing.count, listing.row = 0, -1
    for k in touched[:kept]:
        if listing.rows[k] != listing.row:
            if listing.row >= 0:
                finish_row(listing, b)
            start_row(listing, b, listing.rows[k])
        judge_impact(&listing.sweep, listing.walls[k],
                     Impact(listing.touches[k], Span(listing.low[k], listing.high[k])))
    return finish_row(listing, b) if kept else 0


cdef inline Columns sweep_columns() noexcept nogil:
    return Columns("center motion radius mask", takes(BOUNDED_POINT, BOUNDED_POINT, RADIUS, MASK),
                   gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 2)


cdef int sweep_rows(Block *b, Tier tier, int n) except -1 nogil:
    cdef const Grid *grids = (<const Walls *>b.runner.subject).grids
    cdef Marks good = valid_rows(sweep_columns(), b, n)
    cdef Listing listing
    cdef int row
    memset(&listing, 0, sizeof(listing))  # the vector loop reads past the last offer
    for row in range(n):
        if packet_count(grids) > LARGE:
            prefetch_around(grids, b.given[0], row, n)
        start_row(&listing, b, row)
        if is_short(grids, &listing.sweep.band):
            listing.sweep.band.judge = list_obstacle
        if is_marked(&good, row):
            offer_near(grids, &listing.sweep.band)
        finish_row(&listing, b)  # as a miss, if its walls are only listed
        if listing.count >= LISTED or row == n - 1:
            judge_listed(&listing, b)
    b.marks = without(first_rows(n), good)
    return 0


cdef class Sweeps(Queries):
    @guarded
    def sweep(self, center, motion, radius, *, mask=None):
        """Find the first wall that blocks a moving circle.

        To move the circle, use `slide` or `bounce`: `center + t * motion` is rounded, so a circle
        placed there may overlap the wall.

        Args:
            center: Where the circle's centre starts.
            motion: The whole step. `t` runs from 0 to 1 along it.
            radius: The circle's radius, which must be positive.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `Hit`, or None if nothing blocks. Its `point` is the contact on the wall, and its
            `normal` leads from there to the centre.

        Raises:
            ValueError: `center`, `motion` or `radius` is beyond 1e304, where a position could
                overflow. `slide` and `bounce` have the same limit.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.sweep((0, 0), (6, 0), radius=1)
            Hit(index=0, t=0.5, u=0.5, point=(4.0, 0.0), normal=(-1.0, 0.0))

        Notes:
            A wall blocks at the first `t` where the circle touches or overlaps it while their
            distance is falling. So a resting circle may leave a wall or roll along it, and a graze
            is no hit. This is decided exactly.

            `t`, `u` and `point` are correctly rounded. The first wall is the one with the least
            rounded `t`, and then the lowest index.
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
