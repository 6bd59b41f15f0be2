# levels: avx2 avx512
# tuning: loops
"""Of the 2D queries, only this module compiles the formulas. A block is rounded in vector loops."""

from libc.stdint cimport int64_t
from libc.string cimport memcpy

from segfast._calls.batch.block cimport (
    ROWS, Description, block_to_round, described, mark, whole_strips,
)
from segfast._calls.batch.tiers cimport answer_block
from segfast._calls.batch.vector_loop cimport run_tier
from segfast._exact.arithmetic cimport fine, rough
from segfast._exact.arithmetic.signs cimport Context, filtering
from segfast._exact.columns cimport (
    DIRECTION, FOUND_POINT, NUMBER, POINT, Columns, aims_through, gives, takes,
)
from segfast._exact.kernel cimport CONSTRUCTS, Kernel, Tier, aimed_through, answer_one, kernel
from segfast._exact.predicates cimport scaled
from segfast._exact.predicates.walls cimport circle_hit
from segfast._exact.questions cimport Part, PointAndSegment
from segfast._exact.screens.circles cimport AT_END, AT_START, ON_SIDE, UNCLEAR
from segfast._exact.shapes cimport end_of, start_of
from segfast._grid.cells cimport NO_WALL
from segfast._grid.scene cimport Walls


cdef inline Kernel ray_hit() noexcept nogil:
    return kernel(
        Columns("origin direction c d", takes(POINT, DIRECTION, POINT, POINT),
                gives(NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 2),
        CONSTRUCTS, <void *>rough.ray_hit, <void *>fine.ray_hit, <void *>scaled.ray_hit)


cdef int ray_hit_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(ray_hit(), b, tier, n)


cdef int through_hit_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(aimed_through(ray_hit()), b, tier, n)


cdef inline Kernel foot_on_wall() noexcept nogil:
    return kernel(
        Columns("p a b", takes(POINT, POINT, POINT), gives(FOUND_POINT, NUMBER, NUMBER), 2),
        CONSTRUCTS, <void *>rough.closest_on_segment, <void *>fine.closest_on_segment,
        <void *>scaled.closest_on_segment)


cdef int foot_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(foot_on_wall(), b, tier, n)


cdef int round_ray_hit(
    Point origin, Point direction, bint through, const Wall *w, Hit *hit
) except -1 nogil:
    cdef rough.RayAndWall q = rough.RayAndWall(origin, direction, start_of(w), end_of(w))
    if through:
        return answer_one(aimed_through(ray_hit()), 2, &q, hit)
    return answer_one(ray_hit(), 2, &q, hit)


cdef int round_foot(Point p, const Wall *w, Closest *foot) except -1 nogil:
    cdef PointAndSegment q = PointAndSegment(p, start_of(w), end_of(w), 0.0)
    return answer_one(foot_on_wall(), 2, &q, foot)


cdef int round_circle_hit(
    const CapsuleCast *q, bint through, Touch touch, Hit *hit
) except -1 nogil:
    cdef Context cx = Context(prove=False, lazy=True, through=through, arena=NULL)
    cdef Part part = Part(touch == AT_START, touch == AT_END, touch == ON_SIDE)
    if touch == UNCLEAR or not fine.hit_on_part(cx, q, part, hit):
        circle_hit(q, through, hit)
    return 0


cdef Point unit_along(Point start, Point end) noexcept nogil:
    return rough.unit(filtering(), 2, rough.along(filtering(), start, end)).point


cdef int round_found(
    Description rounding, Block *b, int n, int kept, const int *best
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
    cdef double[2 * ROWS] starts, ends
    cdef int row, number
    for row in range(whole_strips(n)):
        number = best[row] if row < n else NO_WALL
        index[row], wall = number, nothing if number == NO_WALL else walls + number
        mark(&rest.marks, row, number != NO_WALL)
        memcpy(starts + 2 * row, &wall.ax, 2 * sizeof(double))
        memcpy(ends + 2 * row, &wall.bx, 2 * sizeof(double))
    rest.given[kept], rest.given[kept + 1] = starts, ends
    answer_block(&rounding, &rest, n)
    return 0


cdef int round_ray_hits(Block *b, int n, const int *best) except -1 nogil:
    if aims_through(b.runner.columns):
        return round_found(described(aimed_through(ray_hit()), through_hit_rows), b, n, 2, best)
    return round_found(described(ray_hit(), ray_hit_rows), b, n, 2, best)


cdef int round_feet(Block *b, int n, const int *best) except -1 nogil:
    return round_found(described(foot_on_wall(), foot_rows), b, n, 1, best)
