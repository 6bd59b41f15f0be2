# levels: avx2
# tuning: loops
"""Line of sight: whether any wall has a point strictly between two others.

With a radius it is a passage, which a circle can go through: no wall is strictly nearer than that.
"""

from libc.stdint cimport uint32_t

from segfast._calls.batch.block cimport (
    ROWS, Block, Marks, Runner, first_rows, search_by_block, search_by_row, without,
)
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.vector_loop cimport valid_rows
from segfast._core.interrupts cimport Watch, tick
from segfast._core.layers cimport layers_of, sees
from segfast._core.machine cimport INFINITY, rarely
from segfast._exact.columns cimport LENGTH, MASK, POINT, TRUTH, Columns, gives, takes
from segfast._exact.kernel cimport Tier
from segfast._exact.predicates.walls cimport against, compare_distance, meets
from segfast._exact.questions cimport LESS, TwoShapes
from segfast._exact.screens.walls cimport Span, boxes_keep_apart, gap_span
from segfast._exact.shapes cimport (
    SEGMENT, Point, Wall, end_of, is_finite, point_in, same, start_of, wall_between,
)
from segfast._grid.offers.band cimport Band, offer_near
from segfast._grid.offers.lines cimport Lines, Offer, Wave, offer_along, offer_along_all
from segfast._grid.scene cimport JUDGING, Walls
from segfast._grid.track cimport step_of
from segfast._input.points cimport read_mask, read_number, read_point
from segfast._query.running cimport Queries, run_row
from segfast._query.walls.crossings cimport FEW_OFFERS, GATHERED, Spans, span_for, spans_for
from segfast._query.walls.entries cimport Arrow, arrow_of, blocks

from segfast._core.machine import guarded

cdef struct Sights:
    Lines lines  # a row's reach is 1 until it is blocked; it has a spare place at -1
    const Walls *scene
    const double *mask

cdef struct SightScratch:
    Wave wave
    double[1 + ROWS] reach

cdef struct SightQuestion:
    Point a
    Point b
    double mask

cdef struct Passage:
    Band band  # its reach is 1, or 2 for a halved step, until it is blocked
    const Walls *scene
    uint32_t mask    # less the layers that have been met
    uint32_t enough  # the layers that end the search
    Point b

cdef struct PassageQuestion:
    SightQuestion sight
    double radius


cdef int judge_blocker_exactly(Sights *sights, int row, int wall) except -1 nogil:
    cdef Point a = point_in(sights.lines.first, 2, row), b = point_in(sights.lines.second, 2, row)
    cdef Arrow ray = arrow_of(a, b, SEGMENT)
    if not same(2, a, b) and blocks(&ray, sights.scene.walls + wall):
        sights.lines.reach[row] = -INFINITY
    return tick(sights.lines.watch, 16 * JUDGING)


cdef inline int judge_blocker(
    const Sights *own, Sights *sights, Offer offer, Span t
) except -1 nogil:
    """`own` is a copy of `sights` that the compiler can keep in registers."""
    cdef int seen = sees(own.scene.layers, <uint32_t>own.mask[offer.row], offer.wall)
    cdef int surely_blocks = (t.low > 0) & (t.high < 1), surely_not = (t.high < 0) | (t.low > 1)
    if rarely(seen > surely_blocks | surely_not) and own.lines.reach[offer.row] > 0:
        return judge_blocker_exactly(sights, offer.row, offer.wall)
    # A branch would be unpredictable, so a write that is not wanted goes to the spare place.
    own.lines.reach[offer.row | ((seen & surely_blocks) - 1)] = -INFINITY
    return 0


cdef int judge_blockers(Lines *lines, const Offer *offers, int n) except -1 nogil:
    cdef Sights *sights = <Sights *>lines
    cdef Sights own = sights[0]
    cdef Spans spans
    cdef int i, count
    while n > FEW_OFFERS:
        count = min(n, <int>GATHERED)
        spans_for(lines, SEGMENT, own.scene.walls, offers, count, &spans)
        for i in range(count):
            judge_blocker(&own, sights, offers[i], Span(spans.low[i], spans.high[i]))
        offers, n = offers + count, n - count
    for i in range(n):
        judge_blocker(&own, sights, offers[i], span_for(lines, SEGMENT, own.scene.walls, offers[i]))
    return 0


cdef inline Columns sight_columns() noexcept nogil:
    return Columns("a b mask", takes(POINT, POINT, MASK), gives(TRUTH), 2)


cdef inline int has_sight(const Walls *scene, const SightQuestion *q, Watch *watch) except -1 nogil:
    cdef double[2] reach = [0.0, 1.0]
    cdef Sights sight = Sights(Lines(&q.a.x, &q.b.x, SEGMENT, &reach[1], judge_blockers, watch),
                               scene, &q.mask)
    offer_along(scene.grids, &sight.lines, 0)
    return reach[1] > 0


cdef int sight_rows(Block *b, Tier tier, int n) except -1 nogil:
    cdef const Walls *scene = <const Walls *>b.runner.subject
    cdef SightScratch *s = <SightScratch *>b.runner.scratch
    cdef Sights sights = Sights(
        Lines(b.given[0], b.given[1], SEGMENT, &s.reach[1], judge_blockers, &b.runner.watch), scene,
        b.given[2])
    cdef Marks good = valid_rows(sight_columns(), b, n)
    cdef char *clear = b.found[0]
    cdef int row
    for row in range(n):
        s.reach[1 + row] = 1.0
    offer_along_all(scene.grids, &sights.lines, good, n, &s.wave)
    for row in range(n):
        clear[row] = s.reach[1 + row] > 0
    b.marks = without(first_rows(n), good)
    return 0


cdef inline int is_nearer(Point p, const Wall *w, double distance) except -1 nogil:
    return compare_distance(p, w, distance) == LESS


cdef int comes_nearer(Point a, Point b, const Wall *w, double distance) except -1 nogil:
    """Whether a wall comes nearer to ab. Unless they meet, they are nearest at an end of one."""
    cdef Wall path = wall_between(a, b)
    cdef TwoShapes both = against(a, b, SEGMENT, w)
    return (is_nearer(a, w, distance) or is_nearer(b, w, distance)
            or is_nearer(start_of(w), &path, distance) or is_nearer(end_of(w), &path, distance)
            or meets(&both))


cdef int judge_passage(Band *band, int wall) except -1 nogil:
    cdef Passage *p = <Passage *>band
    cdef const Wall *w = p.scene.walls + wall
    cdef Wall path = wall_between(band.origin, p.b)
    cdef uint32_t layers
    if not sees(p.scene.layers, p.mask, wall) or boxes_keep_apart(&path, w, band.radius):
        return 0
    cdef Span gap = gap_span(band.origin, step_of(band.origin, p.b, SEGMENT), w)
    if gap.high < band.radius or (gap.low < band.radius
                                  and comes_nearer(band.origin, p.b, w, band.radius)):
        layers = p.mask & layers_of(p.scene.layers, wall)
        p.mask ^= layers
        if layers & p.enough:
            band.reach = -INFINITY
    return tick(band.watch, 4 * JUDGING)


cdef uint32_t layers_near(
    const Walls *scene, Point a, Point b, double radius, uint32_t mask, uint32_t enough,
    Watch *watch,
) except? 0xFFFFFFFF nogil:
    cdef Passage p
    p.band.origin, p.band.step, p.band.reach = a, step_of(a, b, SEGMENT), 1.0
    p.band.radius, p.band.judge, p.band.watch = radius, judge_passage, watch
    p.scene, p.mask, p.enough, p.b = scene, mask, enough, b
    if rarely(not is_finite(2, p.band.step)):
        p.band.step, p.band.reach = Point(0.5 * b.x - 0.5 * a.x, 0.5 * b.y - 0.5 * a.y, 0.0), 2.0
    offer_near(scene.grids, &p.band)
    return mask ^ p.mask


cdef int has_open_line(
    const Walls *scene, Point a, Point b, uint32_t mask, Watch *watch
) except -1 nogil:
    cdef SightQuestion q = SightQuestion(a, b, mask)
    return has_sight(scene, &q, watch)


cdef inline Columns passage_columns() noexcept nogil:
    return Columns("a b mask radius", takes(POINT, POINT, MASK, LENGTH), gives(TRUTH), 2)


cdef int passage_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const PassageQuestion *q = <const PassageQuestion *>question
    cdef const Walls *scene = <const Walls *>runner.subject
    if q.radius == 0:
        (<double *>answer)[0] = has_sight(scene, &q.sight, &runner.watch)
    else:
        (<double *>answer)[0] = has_passage(scene, q.sight.a, q.sight.b, q.radius,
                                            <uint32_t>q.sight.mask, &runner.watch)
    return True


cdef class SightLines(Queries):
    @guarded
    def line_of_sight(self, a, b, *, radius=0.0, mask=None):
        """Test exactly whether the straight line between two points is free of walls.

        Args:
            a, b: The two points.
            radius: If positive, test whether a circle of this radius can go from `a` to `b`.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            True unless a wall has a point strictly between `a` and `b`. With a positive `radius`,
            True unless a wall comes strictly nearer than that to the segment.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.line_of_sight((0, 2), (8, 2))
            True
            >>> walls.line_of_sight((0, 2), (8, 2), radius=1.5)
            False

        Notes:
            Without a radius, a wall that touches only `a` or `b` does not block, so a point on a
            wall can be seen. A wall that the line grazes on the way does block.
        """
        cdef PassageQuestion q
        cdef double is_clear
        read_point(a, "a", 2, &q.sight.a)
        read_point(b, "b", 2, &q.sight.b)
        q.radius, q.sight.mask = read_number(radius, "radius"), read_mask(mask)
        run_row(self, passage_columns(), passage_row, &q, &is_clear)
        return is_clear > 0


SIGHT = operation("line_of_sight_many",
                  search_by_block(sight_columns(), sight_rows, sizeof(SightScratch)))
PASSAGE = operation("line_of_sight_many", search_by_row(passage_columns(), passage_row))
