# The exact tier of the kernels, compiled once for the single calls, the batches and all their SIMD
# levels. Each function is the Formula of that name, for `exactly`.

from segfast._core.machine cimport Flag
from segfast._exact.arithmetic.signs cimport Context

# Ties reach these most. They run in fixed-width integers if those take the question.
cdef Flag factors(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag intersection(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag closest_point(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag closest_on_segment(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag closest_approach(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag raycast_plane(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag raycast_triangle(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag raycast_sphere(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag raycast_capsule(Context cx, int dim, const void *question, void *answer) noexcept nogil

# These always run in big numbers.
cdef Flag orient(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag classify(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag classify_near(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag intersects(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag segments_intersect(
    Context cx, int dim, const void *question, void *answer
) noexcept nogil
cdef Flag intersection_point(
    Context cx, int dim, const void *question, void *answer
) noexcept nogil
cdef Flag segments_point(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag raycast_box(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag ray_hit(Context cx, int dim, const void *question, void *answer) noexcept nogil
