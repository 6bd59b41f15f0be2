# levels: avx2
# tuning: loops
"""The first wall on a ray. A screen in doubles settles nearly every offer, and the exact
predicates settle the rest."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from segfast._calls.batch.block cimport ROWS, Block, Marks, first_rows, search_by_block, without
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.vector_loop cimport valid_rows
from segfast._calls.records cimport new_indexed_record
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.layers cimport sees
from segfast._core.machine cimport bits_of, double_of, rarely
from segfast._exact.columns cimport (
    DIRECTION, FOUND_POINT, INDEX, LENGTH, LIMIT, MASK, NUMBER, POINT, Columns, aims_through,
    given_kind, gives, takes, through_point, valid,
)
from segfast._exact.kernel cimport Tier
from segfast._exact.min_t cimport counts_after, threshold
from segfast._exact.questions cimport EQUAL, MORE, Hit, Order
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport AIMED, SEGMENT, Shape, Wall, point_in, same_wall
from segfast._grid.cells cimport NO_WALL, least
from segfast._grid.offers.lines cimport Lines, Offer, Wave, offer_along, offer_along_all
from segfast._grid.scene cimport JUDGING, Walls
from segfast._input.points cimport check, read_mask, read_number, read_point
from segfast._query.running cimport Queries, subject_of
from segfast._query.walls.crossings cimport FEW_OFFERS, GATHERED, Spans, span_for, spans_for
from segfast._query.walls.entries cimport (
    Arrow, Entry, arrow_of, find_entry, order_at, order_of_parts,
)
from segfast._query.walls.rounding cimport round_ray_hit, round_ray_hits

from segfast._core.machine import guarded

cdef struct Leader:  # the last wall that the exact test made a row's best
    int wall
    Wall part  # of its entry

cdef struct Rays:
    Lines lines  # a row's reach is a bound above the best wall's t, or at first max_t
    const Walls *scene
    const double *max_t
    const double *min_t  # NULL if there is none
    const double *mask
    double *below        # a bound below the best wall's t, or at first max_t
    int *best            # NO_WALL at first
    Leader *leaders      # NO_WALL at first
    # The last offer that only the exact test could refuse, so that a copy of that wall, or the
    # same wall in the next cell, is not tested again. At first its row is -1.
    Offer refused

cdef struct RayScratch:
    Wave wave
    double[ROWS] reach, below
    int[ROWS] best
    Leader[ROWS] leaders


cdef int judge_hit_exactly(Rays *rays, int row, int wall) except -1 nogil:
    cdef const Wall *walls = rays.scene.walls
    cdef Leader *leader = rays.leaders + row
    cdef int best = rays.best[row]
    if best != NO_WALL and leader.wall != best:  # the screen has found that the ray crosses it
        leader[0] = Leader(best, walls[best])
    if best != NO_WALL and same_wall(walls + wall, walls + best):
        rays.best[row] = leader.wall = min(best, wall)
        return 0
    if row == rays.refused.row and same_wall(walls + wall, walls + rays.refused.wall):
        return 0
    cdef Arrow ray = arrow_of(point_in(rays.lines.first, 2, row),
                              point_in(rays.lines.second, 2, row), rays.lines.shape)
    cdef Span rival = Span(rays.below[row], rays.lines.reach[row])
    cdef Entry entry
    cdef Order order
    tick(rays.lines.watch, 16 * JUDGING)
    if (not find_entry(&ray, walls + wall, &entry) or entry.t.low > rival.high
            or (rays.min_t and not counts_after(
                rays.min_t[row], order_at(&ray, &entry, threshold(rays.min_t[row]))))):
        rays.refused = Offer(row, wall)
        return 0
    if best == NO_WALL:
        if order_at(&ray, &entry, rays.max_t[row]) == MORE:
            return 0
    elif entry.t.high >= rival.low:
        order = order_of_parts(&ray, &entry.part, &leader.part)
        if order == MORE or (order == EQUAL and wall > best):
            return 0
    rays.best[row], leader[0] = wall, Leader(wall, entry.part)
    rays.below[row], rays.lines.reach[row] = entry.t.low, least(entry.t.high, rival.high)
    return 0


cdef inline uint64_t blend(uint64_t mask, uint64_t yes, uint64_t no) noexcept nogil:
    return no ^ ((yes ^ no) & mask)


cdef inline int judge_hit(const Rays *own, Rays *rays, Offer offer, Span t) except -1 nogil:
    """`own` is a copy of `rays` that the compiler can keep in registers."""
    cdef Py_ssize_t row = offer.row
    cdef double earliest = own.min_t[row] if own.min_t else 0.0
    cdef int seen = sees(own.scene.layers, <uint32_t>own.mask[row], offer.wall)
    cdef int surely_first = (t.low > earliest) & (t.high < own.below[row])
    cdef int surely_not = (t.high < earliest) | (t.low > own.lines.reach[row])
    if rarely(seen > surely_first | surely_not):
        return judge_hit_exactly(rays, offer.row, offer.wall)
    cdef uint64_t wins = -<int64_t>(seen & surely_first)  # a branch here would be unpredictable
    own.best[row] = <int>blend(wins, offer.wall, own.best[row])
    own.below[row] = double_of(blend(wins, bits_of(t.low), bits_of(own.below[row])))
    own.lines.reach[row] = double_of(blend(wins, bits_of(t.high), bits_of(own.lines.reach[row])))
    return 0


cdef int judge_hits(Lines *lines, const Offer *offers, int n) except -1 nogil:
    cdef Rays *rays = <Rays *>lines
    cdef Rays own = rays[0]
    cdef Spans spans
    cdef int i, count
    while n > FEW_OFFERS:
        count = min(n, <int>GATHERED)
        if lines.shape == AIMED:
            spans_for(lines, AIMED, own.scene.walls, offers, count, &spans)
        else:
            spans_for(lines, SEGMENT, own.scene.walls, offers, count, &spans)
        for i in range(count):
            judge_hit(&own, rays, offers[i], Span(spans.low[i], spans.high[i]))
        offers, n = offers + count, n - count
    for i in range(n):
        judge_hit(&own, rays, offers[i], span_for(lines, lines.shape, own.scene.walls, offers[i]))
    return 0


cdef inline Columns ray_columns(bint has_min_t, bint is_through) noexcept nogil:
    cdef Columns c = Columns("origin direction max_t mask", takes(POINT, DIRECTION, LIMIT, MASK),
                             gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 2)
    if has_min_t:
        c.names = "origin direction max_t mask min_t"
        c.given = takes(POINT, DIRECTION, LIMIT, MASK, LENGTH)
    return through_point(c) if is_through else c


cdef int first_wall(
    const Walls *scene, const RayQuestion *q, bint has_min_t, bint is_through, Watch *watch
) except -2 nogil:
    cdef double reach = q.max_t, below = q.max_t
    cdef int best = NO_WALL
    cdef Leader leader
    leader.wall = NO_WALL
    cdef const double *min_t = &q.min_t if has_min_t else NULL
    cdef Shape shape = SEGMENT if is_through else AIMED
    cdef Rays rays = Rays(Lines(&q.origin.x, &q.direction.x, shape, &reach, judge_hits, watch),
                          scene, &q.max_t, min_t, &q.mask, &below, &best, &leader,
                          Offer(-1, NO_WALL))
    offer_along(scene.grids, &rays.lines, 0)
    return best


cdef inline Marks valid_rays(const Block *b, int n, bint has_min_t, bint is_through) noexcept nogil:
    """Each case is written out, since only constant columns make a vector loop."""
    if has_min_t and is_through:
        return valid_rows(ray_columns(True, True), b, n)
    if has_min_t:
        return valid_rows(ray_columns(True, False), b, n)
    if is_through:
        return valid_rows(ray_columns(False, True), b, n)
    return valid_rows(ray_columns(False, False), b, n)


cdef int raycast_rows(Block *b, Tier tier, int n) except -1 nogil:
    cdef const Walls *scene = <const Walls *>b.runner.subject
    cdef RayScratch *s = <RayScratch *>b.runner.scratch
    cdef bint is_through = aims_through(b.runner.columns)
    cdef const double *min_t = b.given[4] if given_kind(b.runner.columns, 4) == LENGTH else NULL
    cdef Marks good = valid_rays(b, n, min_t != NULL, is_through)
    cdef Shape shape = SEGMENT if is_through else AIMED
    cdef Rays rays = Rays(
        lines=Lines(b.given[0], b.given[1], shape, &s.reach[0], judge_hits, &b.runner.watch),
        scene=scene, max_t=b.given[2], min_t=min_t, mask=b.given[3], below=&s.below[0],
        best=&s.best[0], leaders=&s.leaders[0], refused=Offer(-1, NO_WALL))
    cdef int row
    for row in range(n):
        s.reach[row] = s.below[row] = rays.max_t[row]
        s.best[row] = s.leaders[row].wall = NO_WALL
    offer_along_all(scene.grids, &rays.lines, good, n, &s.wave)
    round_ray_hits(b, n, rays.best)
    b.marks = without(first_rows(n), good)
    return 0


cdef class Raycasts(Queries):
    @guarded
    def raycast(
        self, origin, direction, *, min_t=None, max_t=1e999, mask=None, through=False
    ):
        """Find the first wall that a ray hits.

        Args:
            origin: Where the ray starts.
            direction: Which way it goes. `t` counts lengths of this vector.
            min_t: If given, only walls first met at a greater `t` count. It may not be negative.
            max_t: The greatest `t` that counts as a hit.
            mask: The layers to look at. None, the default, is all of them.
            through: If true, `direction` is a point, which the ray reaches at t = 1.

        Returns:
            A `Hit`, or None if the ray hits nothing.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.raycast((0, 0), (1, 0))
            Hit(index=0, t=4.0, u=0.5, point=(4.0, 0.0), normal=(-1.0, 0.0))

        Notes:
            A ray that grazes the end of a wall, starts on a wall or runs along one hits it, at the
            first shared point. The unit `normal` faces the ray. For an edge-on hit, or a wall of
            zero length, it is the ray's direction reversed.

            `min_t=0` skips the walls that the ray starts exactly on. Pass `min_t=hit.t` to find the
            next hit after one. Rounding cannot give you the same hit again, because a positive
            `min_t` skips everything before the next double.

            `t` and `u` are correctly rounded. Each coordinate of `point` is rounded the way that
            the exact normal points along that axis, or to nearest if the normal is zero there. So
            the point is within one unit in the last place of the true one, and is never behind the
            wall that was hit. At a corner it can be just behind the other wall.
        """
        cdef RayQuestion q
        cdef Hit hit
        read_point(origin, "origin", 2, &q.origin)
        read_point(direction, "direction", 2, &q.direction)
        q.max_t, q.mask = read_number(max_t, "max_t"), read_mask(mask)
        q.min_t = 0.0 if min_t is None else read_number(min_t, "min_t")
        cdef const Walls *scene = <const Walls *>subject_of(self)
        cdef Watch watch = lone_watch()
        cdef bint is_through = through
        if is_through or not valid(ray_columns(True, False), 2, &q):  # the common case is inlined
            check(ray_columns(True, is_through), 2, &q)
        cdef int best = first_wall(scene, &q, min_t is not None, is_through, &watch)
        if best == NO_WALL:
            return None
        round_ray_hit(q.origin, q.direction, is_through, scene.walls + best, &hit)
        return new_indexed_record("Hit", 2, best, &hit)


RAYCAST = {
    (after, aim): operation("raycast_many", search_by_block(
        ray_columns(after, aim), raycast_rows, sizeof(RayScratch)))
    for after in (False, True) for aim in (False, True)
}
