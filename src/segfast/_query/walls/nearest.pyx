# tuning: loops
"""The wall nearest to a point."""

from libc.stdint cimport uint32_t

from segfast._calls.batch.block cimport (
    ROWS, Block, Marks, first_rows, is_marked, search_by_block, without,
)
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.vector_loop cimport valid_rows
from segfast._calls.records cimport new_indexed_record
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.layers cimport sees
from segfast._exact.columns cimport (
    FOUND_POINT, INDEX, LIMIT, MASK, NUMBER, POINT, Columns, gives, takes,
)
from segfast._exact.kernel cimport Tier
from segfast._exact.predicates.walls cimport distance_order, is_within
from segfast._exact.questions cimport EQUAL, LESS, MORE, Closest, Order
from segfast._exact.screens.walls cimport Span, distance_span
from segfast._exact.shapes cimport Point, Wall, point_in, same_wall
from segfast._grid.cells cimport LARGE, NO_WALL, least, packet_count
from segfast._grid.offers.around cimport Around, offer_around, prefetch_around
from segfast._grid.scene cimport JUDGING, Walls
from segfast._input.points cimport check, read_mask, read_number, read_point
from segfast._query.running cimport Queries, subject_of
from segfast._query.walls.rounding cimport round_feet, round_foot

from segfast._core.machine import guarded

cdef struct Nearest:
    Around around  # its reach is a bound above the best wall's distance, or at first the limit
    const Walls *scene
    double limit   # max_distance
    uint32_t mask
    double below   # a bound below the best wall's distance, or at first the limit
    int best

cdef struct NearestQuestion:
    Point p
    double max_distance
    double mask


cdef int judge_distance(Around *around, int wall) except -1 nogil:
    cdef Nearest *s = <Nearest *>around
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


cdef int nearest_wall(
    const Walls *scene, Point p, double limit, uint32_t mask, Watch *watch
) except -2 nogil:
    cdef Nearest s = Nearest(Around(p, limit, judge_distance, watch), scene, limit, mask, limit,
                             NO_WALL)
    offer_around(scene.grids, &s.around)
    return s.best


cdef inline Columns nearest_columns() noexcept nogil:
    return Columns("p max_distance mask", takes(POINT, LIMIT, MASK),
                   gives(INDEX, FOUND_POINT, NUMBER, NUMBER), 2)


cdef int nearest_rows(Block *b, Tier tier, int n) except -1 nogil:
    cdef const Walls *scene = <const Walls *>b.runner.subject
    cdef Marks good = valid_rows(nearest_columns(), b, n)
    cdef int[ROWS] best
    cdef int row
    for row in range(n):
        if packet_count(scene.grids) > LARGE:
            prefetch_around(scene.grids, b.given[0], row, n)
        best[row] = NO_WALL
        if is_marked(&good, row):
            best[row] = nearest_wall(scene, point_in(b.given[0], 2, row), b.given[1][row],
                                     <uint32_t>b.given[2][row], &b.runner.watch)
    round_feet(b, n, best)
    b.marks = without(first_rows(n), good)
    return 0


cdef class NearestWalls(Queries):
    @guarded
    def nearest(self, p, *, max_distance=1e999, mask=None):
        """Find the wall that is nearest to a point.

        Args:
            p: The point.
            max_distance: The greatest distance that counts.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `Nearest`, as `closest_point` measures it, or None if no wall is near enough. The wall
            is chosen by its exact distance.

        Example:
            >>> from segfast import SegmentIndex
            >>> walls = SegmentIndex([(4, -1, 4, 1)])
            >>> walls.nearest((1, 0))
            Nearest(index=0, point=(4.0, 0.0), t=0.5, distance=3.0)
        """
        cdef NearestQuestion q
        cdef Closest foot
        read_point(p, "p", 2, &q.p)
        q.max_distance, q.mask = read_number(max_distance, "max_distance"), read_mask(mask)
        cdef const Walls *scene = <const Walls *>subject_of(self)
        cdef Watch watch = lone_watch()
        check(nearest_columns(), 2, &q)
        cdef int best = nearest_wall(scene, q.p, q.max_distance, <uint32_t>q.mask, &watch)
        if best == NO_WALL:
            return None
        round_foot(q.p, scene.walls + best, &foot)
        return new_indexed_record("Nearest", 2, best, &foot)


NEAREST = operation("nearest_many", search_by_block(nearest_columns(), nearest_rows, 0))
