# The description of each geometry function, for the single calls and the batches alike.
#
# Each function has three entries here:
#
# 1. Its Kernel: its columns in the order of the fields of its formula's structs, the tiers that are
#    worth trying, and the formula in each arithmetic. The checks of the arguments, and the messages
#    of those checks, follow from the kinds of the columns.
# 2. Its `_rows` function, into which the vector loops are inlined with that kernel as a constant.
# 3. A line in `list_operations`, which gives both to segfast.batch under a key.

from segfast._calls.batch.block cimport Block, Description, described
from segfast._calls.batch.sieve cimport run_sifted_tier, sifted
from segfast._calls.batch.vector_loop cimport run_tier, vector_loop
from segfast._exact.arithmetic cimport fine, rough
from segfast._exact.arithmetic.signs cimport Formula
from segfast._exact.columns cimport (
    ANY_DIM, CODE, DIRECTION, FOUND_POINT, HIGH_CORNER, LENGTH, LIMIT, NUMBER, PAIR, POINT, SHAPE,
    TRIPLE, TRUTH, Columns, Kinds, gives, takes,
)
from segfast._exact.kernel cimport (
    CONSTRUCTS, DECIDES, FILTER, MAY_MISS, Kernel, Tier, cast_through, kernel,
)
from segfast._exact.predicates cimport scaled
from segfast._exact.screens cimport crossings, filters

ctypedef int (*Add)(const char *key, Description op) except -1


cdef inline Columns of_two_shapes(Kinds found, int dim) noexcept nogil:
    return Columns("a b first c d second", takes(POINT, POINT, SHAPE, POINT, POINT, SHAPE), found,
                   dim)


cdef inline Kernel as_truth(Kernel k) noexcept nogil:
    """The same kernel, with its code given as whether it is positive."""
    k.columns.found = gives(TRUTH)
    return k


cdef inline Kernel seeing_faults(Kernel k) noexcept nogil:
    """For a kernel whose filter is never sure of NaN or infinity, and so need not test for them."""
    k.filter_sees_faults = True
    return k


cdef inline Kernel screened(Formula screen, Kernel k) noexcept nogil:
    """The same kernel with a screen of screens/filters.pxd in place of its filter."""
    k.screen = screen
    return k


cdef inline Kernel orient() noexcept nogil:
    return seeing_faults(kernel(
        Columns("a b c", takes(POINT, POINT, POINT), gives(CODE), 2),
        DECIDES, &rough.orient, &fine.orient, <void *>scaled.orient))


cdef inline int orient_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_sifted_tier(orient(), b, tier, n)


cdef inline Kernel classify() noexcept nogil:
    return seeing_faults(kernel(
        Columns("p a b", takes(POINT, POINT, POINT), gives(CODE), ANY_DIM),
        DECIDES, &rough.classify, &fine.classify, <void *>scaled.classify))


cdef inline int classify_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_sifted_tier(classify(), b, tier, n)


cdef inline Kernel classify_near() noexcept nogil:
    return kernel(
        Columns("p a b tol", takes(POINT, POINT, POINT, LENGTH), gives(CODE), ANY_DIM),
        DECIDES, &rough.classify_near, &fine.classify_near, <void *>scaled.classify_near)


cdef inline int classify_near_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(classify_near(), b, tier, n)


cdef inline Kernel factors() noexcept nogil:
    return kernel(
        Columns("a b c d", takes(POINT, POINT, POINT, POINT), gives(TRIPLE), 2),
        CONSTRUCTS, &rough.factors, &fine.factors, <void *>scaled.factors)


cdef inline int factors_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(factors(), b, tier, n)


cdef inline Kernel intersects() noexcept nogil:
    return seeing_faults(kernel(
        of_two_shapes(gives(TRUTH), 2),
        DECIDES, &rough.intersects, &fine.intersects, <void *>scaled.intersects))


cdef inline int intersects_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(intersects(), b, tier, n)


cdef inline Kernel segments_intersect() noexcept nogil:
    cdef Kernel k = screened(<Formula>filters.segments_intersect, kernel(
        Columns("a b c d", takes(POINT, POINT, POINT, POINT), gives(TRUTH), 2),
        DECIDES, &rough.segments_intersect, &fine.segments_intersect,
        <void *>scaled.segments_intersect))
    k.on_grid = <Formula>crossings.intersect_on_grid
    return k


cdef inline int segments_intersect_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_sifted_tier(segments_intersect(), b, tier, n)


cdef inline Kernel intersection_point() noexcept nogil:
    return seeing_faults(kernel(
        of_two_shapes(gives(FOUND_POINT), 2),
        MAY_MISS, &rough.intersection_point, &fine.intersection_point,
        <void *>scaled.intersection_point))


cdef inline int intersection_point_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(intersection_point(), b, tier, n)


cdef inline Kernel segments_point() noexcept nogil:
    cdef Kernel k = screened(<Formula>filters.segments_miss, kernel(
        Columns("a b c d", takes(POINT, POINT, POINT, POINT), gives(FOUND_POINT), 2),
        MAY_MISS, &rough.segments_point, &fine.segments_point, <void *>scaled.segments_point))
    k.direct, k.on_grid = <Formula>crossings.clear_crossing, <Formula>crossings.crossing_on_grid
    return k


cdef inline int segments_point_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_sifted_tier(segments_point(), b, tier, n)


cdef inline Kernel intersection() noexcept nogil:
    return seeing_faults(kernel(
        of_two_shapes(gives(CODE, FOUND_POINT, FOUND_POINT, NUMBER, NUMBER), 2),
        MAY_MISS, &rough.intersection, &fine.intersection, <void *>scaled.intersection))


cdef inline int intersection_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(intersection(), b, tier, n)


cdef inline Kernel closest_point() noexcept nogil:
    return kernel(
        Columns("p a b kind", takes(POINT, POINT, POINT, SHAPE),
                gives(FOUND_POINT, NUMBER, NUMBER), ANY_DIM),
        CONSTRUCTS, &rough.closest_point, &fine.closest_point, <void *>scaled.closest_point)


cdef inline int closest_point_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(closest_point(), b, tier, n)


cdef inline Kernel closest_approach() noexcept nogil:
    return kernel(
        of_two_shapes(gives(FOUND_POINT, FOUND_POINT, NUMBER, NUMBER, NUMBER), ANY_DIM),
        CONSTRUCTS, &rough.closest_approach, &fine.closest_approach,
        <void *>scaled.closest_approach)


cdef inline int closest_approach_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(closest_approach(), b, tier, n)


cdef inline Kernel raycast_box() noexcept nogil:
    return screened(<Formula>filters.misses_box, kernel(
        Columns("origin direction lo hi max_t",
                takes(POINT, DIRECTION, POINT, HIGH_CORNER, LIMIT),
                gives(PAIR), ANY_DIM),
        MAY_MISS, &rough.raycast_box, &fine.raycast_box, <void *>scaled.raycast_box))


cdef inline int run_box_tier(Kernel k, Block *b, Tier tier, int n) noexcept nogil:
    cdef bint one_ray = b.constant & 3 == 3  # the origin and the direction are both broadcast
    if tier == FILTER and b.dim == 3 and one_ray:  # its reciprocals are then computed only once
        vector_loop(k, FILTER, 3, 2, b, n)
        return 0
    return run_tier(k, b, tier, n)


cdef inline int raycast_box_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_box_tier(raycast_box(), b, tier, n)


cdef inline int through_box_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_box_tier(cast_through(raycast_box()), b, tier, n)


cdef inline Kernel raycast_sphere() noexcept nogil:
    return kernel(
        Columns("origin direction center radius max_t",
                takes(POINT, DIRECTION, POINT, LENGTH, LIMIT),
                gives(PAIR), ANY_DIM),
        MAY_MISS, &rough.raycast_sphere, &fine.raycast_sphere, <void *>scaled.raycast_sphere)


cdef inline int raycast_sphere_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(raycast_sphere(), b, tier, n)


cdef inline int through_sphere_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(cast_through(raycast_sphere()), b, tier, n)


cdef inline Kernel raycast_plane() noexcept nogil:
    return kernel(
        Columns("origin direction point normal max_t",
                takes(POINT, DIRECTION, POINT, DIRECTION, LIMIT),
                gives(NUMBER, FOUND_POINT), 3),
        MAY_MISS, &rough.raycast_plane, &fine.raycast_plane, <void *>scaled.raycast_plane)


cdef inline int raycast_plane_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(raycast_plane(), b, tier, n)


cdef inline int through_plane_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(cast_through(raycast_plane()), b, tier, n)


cdef inline Kernel raycast_triangle() noexcept nogil:
    return kernel(
        Columns("origin direction a b c max_t", takes(POINT, DIRECTION, POINT, POINT, POINT, LIMIT),
                gives(NUMBER, NUMBER, NUMBER, FOUND_POINT), 3),
        MAY_MISS, &rough.raycast_triangle, &fine.raycast_triangle, <void *>scaled.raycast_triangle)


cdef inline int raycast_triangle_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(raycast_triangle(), b, tier, n)


cdef inline int through_triangle_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(cast_through(raycast_triangle()), b, tier, n)


cdef inline Kernel raycast_capsule() noexcept nogil:
    return kernel(
        Columns("origin direction a b radius max_t",
                takes(POINT, DIRECTION, POINT, POINT, LENGTH, LIMIT), gives(PAIR), ANY_DIM),
        MAY_MISS, &rough.raycast_capsule, &fine.raycast_capsule, <void *>scaled.raycast_capsule)


cdef inline int raycast_capsule_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(raycast_capsule(), b, tier, n)


cdef inline int through_capsule_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(cast_through(raycast_capsule()), b, tier, n)


cdef inline int list_operations(Add add) except -1:
    """The first word of a key is the public function's name."""
    add("orient", sifted(orient(), orient_rows))
    add("classify_point", sifted(classify(), classify_rows))
    add("classify_point with tol", described(classify_near(), classify_near_rows))
    add("on_segment", sifted(as_truth(classify()), classify_rows))
    add("on_segment with tol", described(as_truth(classify_near()), classify_near_rows))
    add("factors", described(factors(), factors_rows))
    add("intersects", described(intersects(), intersects_rows))
    add("intersects of segments", sifted(segments_intersect(), segments_intersect_rows))
    add("intersection_point", described(intersection_point(), intersection_point_rows))
    add("intersection_point of segments", sifted(segments_point(), segments_point_rows))
    add("intersection", described(intersection(), intersection_rows))
    add("closest_point", described(closest_point(), closest_point_rows))
    add("closest_approach", described(closest_approach(), closest_approach_rows))
    add("raycast_box", described(raycast_box(), raycast_box_rows))
    add("raycast_sphere", described(raycast_sphere(), raycast_sphere_rows))
    add("raycast_plane", described(raycast_plane(), raycast_plane_rows))
    add("raycast_triangle", described(raycast_triangle(), raycast_triangle_rows))
    return 0


cdef inline int list_long_operations(Add add) except -1:
    """Those whose loops are too long to build for every SIMD level: see long_loops.pyx."""
    add("raycast_capsule", described(raycast_capsule(), raycast_capsule_rows))
    add("raycast_box through", described(cast_through(raycast_box()), through_box_rows))
    add("raycast_sphere through", described(cast_through(raycast_sphere()), through_sphere_rows))
    add("raycast_plane through", described(cast_through(raycast_plane()), through_plane_rows))
    add("raycast_triangle through",
        described(cast_through(raycast_triangle()), through_triangle_rows))
    add("raycast_capsule through", described(cast_through(raycast_capsule()), through_capsule_rows))
    return 0
