# levels: avx2 avx512
# tuning: loops
# The queries that are compiled for each SIMD level, and what they share. Each has a file of its
# own, with its single form and its `_many` form.

from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from segfast._calls.batch.block cimport (
    ROWS, Block, Description, Marks, Runner, SearchRow, block_to_round, described, first_rows,
    is_marked, mark, search, search_by_row, whole_strips, without,
)
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.tiers cimport answer_block
from segfast._calls.batch.vector_loop cimport run_tier, valid_rows
from segfast._calls.records cimport new_indexed_record, new_record
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.layers cimport sees
from segfast._core.machine cimport INFINITY, NAN, bits_of, double_of, rarely
from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.signs cimport Context
from segfast._exact.columns cimport (
    BOUNDED_LENGTH, BOUNDED_POINT, DIRECTION, FOUND_POINT, INDEX, LENGTH, LIMIT, MASK, NUMBER,
    POINT, RADIUS, TRUTH, Columns, aims_through, given_kind, gives, takes, through_point, valid,
)
from segfast._exact.kernel cimport CONSTRUCTS, Kernel, Tier, aimed_through, answer_one, kernel
from segfast._exact.min_t cimport counts_after, threshold
from segfast._exact.predicates.walls cimport (
    against, bearing_turn, blocks, circle_hit, circle_time, distance_against, distance_order,
    entry_order, entry_span, is_within, meets, rival_order, side_of,
)
from segfast._exact.questions cimport EQUAL, LESS, MORE, Order, TwoShapes
from segfast._exact.screens.walls cimport (
    Span, boxes_keep_apart, distance_span, gap_span, rounded_from,
)
from segfast._exact.shapes cimport (
    AIMED, RAY, SEGMENT, STRAIGHT, Bearing, Point, Shape, Wall, end_of, is_finite, is_origin,
    point_in, same, same_wall, start_of, tidy, wall_between,
)
from segfast._grid.cells cimport LARGE, NO_WALL, least, most, packet_count
from segfast._grid.offers.around cimport Around, offer_around, prefetch_around
from segfast._grid.offers.band cimport Band, offer_near
from segfast._grid.offers.lines cimport Wave, offer_along, offer_along_all
from segfast._grid.scene cimport JUDGING, Scene, Walls
from segfast._input.points cimport brief, check, read_mask, read_number, read_point

from segfast._core.machine import guarded

include "crossings.pxi"
include "raycast.pxi"
include "sight.pxi"
include "nearest.pxi"
include "passage.pxi"
include "sweep.pxi"
include "segfast/_move/joints.pxi"
include "segfast/_move/legs.pxi"
include "segfast/_move/overlap.pxi"
include "segfast/_move/slide.pxi"
include "segfast/_move/bounce.pxi"


cdef inline Py_ssize_t row_or_spare(Py_ssize_t row, int wanted) noexcept nogil:
    """The row if `wanted` is 1, and -1 if it is 0, without a branch."""
    return row | (wanted - 1)


cdef int round_found(
    const Description *rounding, Block *b, int n, int kept, const int *best, double *starts,
    double *ends,
) except -1 nogil:
    """Fill a search's columns: the index of each row's best wall, then what a kernel gives.

    The kernel takes the first `kept` of the search's columns, and then the ends of the wall.
    """
    cdef const Wall *walls = (<const Walls *>b.runner.subject).walls
    cdef int64_t *index = <int64_t *>b.found[0]
    cdef Wall placeholder = Wall(0.0, 0.0, 1.0, 1.0)
    cdef const Wall *nothing = &placeholder
    cdef const Wall *wall
    cdef Block rest = block_to_round(b, kept)
    cdef int row, number
    for row in range(whole_strips(n)):
        number = best[row] if row < n else NO_WALL
        index[row], wall = number, nothing if number == NO_WALL else walls + number
        mark(&rest.marks, row, number != NO_WALL)
        memcpy(starts + 2 * row, &wall.ax, 2 * sizeof(double))
        memcpy(ends + 2 * row, &wall.bx, 2 * sizeof(double))
    rest.given[kept], rest.given[kept + 1] = starts, ends
    answer_block(rounding, &rest, n)
    return 0


cdef class Queries:
    """The single queries. SegmentIndex inherits them, since a wrapper would cost a fifth more."""

    cdef Scene scene

    @property
    def _scene(self):
        if rarely(self.scene is None):
            raise AttributeError("this SegmentIndex was never given its segments")
        return self.scene

    @_scene.setter
    def _scene(self, Scene scene not None):
        self.scene = scene

    @guarded
    def raycast(
        self, origin, direction, *, min_t=None, max_t=1e999, mask=4294967295, through=False
    ):
        """The first segment on a ray, up to and including `max_t` lengths of `direction`.

        Grazing an end, starting on a segment and running along one all hit, at the first shared
        point. With `min_t`, only segments first met at a greater t count. `t` and `u` are
        correctly rounded, and `point` is rounded so that it is never behind its wall. `through`
        makes `direction` a point that the ray reaches at t = 1.
        """
        cdef RayQuestion q
        read_point(origin, "origin", 2, &q.origin)
        read_point(direction, "direction", 2, &q.direction)
        q.max_t, q.mask = read_number(max_t, "max_t"), read_mask(mask)
        q.min_t = 0.0 if min_t is None else read_number(min_t, "min_t")
        return raycast_one(walls_of(self), &q, min_t is not None, through)

    @guarded
    def line_of_sight(self, a, b, *, radius=0.0, mask=4294967295):
        """True unless a segment has a point strictly between a and b. Exact.

        With a positive `radius`: unless one comes strictly nearer than that to the segment ab.
        """
        cdef PassageQuestion q
        cdef double is_clear
        read_point(a, "a", 2, &q.sight.a)
        read_point(b, "b", 2, &q.sight.b)
        q.radius, q.sight.mask = read_number(radius, "radius"), read_mask(mask)
        ask(self, passage_columns(), passage_row, &q, &is_clear)
        return is_clear > 0

    @guarded
    def nearest(self, p, *, max_distance=1e999, mask=4294967295):
        """The exactly nearest segment within `max_distance`, as `closest_point` measures it."""
        cdef NearestQuestion q
        read_point(p, "p", 2, &q.p)
        q.max_distance, q.mask = read_number(max_distance, "max_distance"), read_mask(mask)
        return nearest_one(walls_of(self), &q)

    @guarded
    def sweep(self, center, motion, radius, *, mask=4294967295):
        """The first segment that blocks a circle on its step `motion`: a Hit, or None.

        A segment blocks at the first t, from 0 to 1, where the circle touches or overlaps it while
        their distance is falling. `point` is on the segment, and `normal` leads to the centre.
        """
        cdef MoveQuestion q
        cdef SweepAnswer out
        read_move(center, motion, radius, mask, &q)
        if not ask(self, sweep_columns(), sweep_row, &q, &out):
            return None
        return new_record("Hit", 2, &out)

    @guarded
    def slide(self, center, motion, radius, *, mask=4294967295):
        """Move a circle by `motion`, sliding along the segments in its way. Returns a Move.

        It passes none, and ends at least `radius` from all. One that starts overlapping a segment
        is first pushed out, by at most 4 radii. With no room, it moves as the largest that fits.
        """
        cdef MoveQuestion q
        cdef MoveAnswer out
        read_move(center, motion, radius, mask, &q)
        ask(self, slide_columns(), slide_row, &q, &out)
        return new_record("Move", 2, &out)

    @guarded
    def bounce(self, center, motion, radius=0.0, *, max_bounces=8, mask=4294967295):
        """Move a point or a circle by `motion`, reflected by the segments. Returns a Move.

        It passes none. After `max_bounces` it stops at the next, with its motion reflected.
        """
        cdef MoveQuestion q
        cdef MoveAnswer out
        read_move(center, motion, radius, mask, &q)
        q.max_bounces = checked_bounces(max_bounces)
        ask(self, bounce_columns(), bounce_row, &q, &out)
        return new_record("Move", 2, &out)


cdef int read_move(center, motion, radius, mask, MoveQuestion *q) except -1:
    read_point(center, "center", 2, &q.center)
    read_point(motion, "motion", 2, &q.motion)
    q.radius, q.mask = read_number(radius, "radius"), read_mask(mask)
    return 0


cdef inline int ask(
    Queries index, Columns columns, SearchRow each, const void *question, void *answer
) except -1:
    """Run one row of a search that goes row by row."""
    cdef Runner runner
    runner.watch, runner.subject = lone_watch(), walls_of(index)
    check(columns, 2, question)
    return each(&runner, question, answer)


cdef inline const Walls *walls_of(Queries index) except NULL:
    if rarely(index.scene is None):
        raise ValueError("this SegmentIndex was never given its segments")
    return &index.scene.walls
