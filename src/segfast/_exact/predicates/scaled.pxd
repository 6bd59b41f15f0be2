# The exact tier of the kernels that ties reach most. Each is the Formula of that name, for
# `exactly`. It runs in fixed-width integers if they take the question, or else in big numbers.

from segfast._core.machine cimport Flag
from segfast._exact.arithmetic.signs cimport Context

cdef Flag factors(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag intersection(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag closest_point(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag closest_on_segment(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag closest_approach(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag raycast_plane(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag raycast_triangle(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag raycast_sphere(Context cx, int dim, const void *question, void *answer) noexcept nogil
cdef Flag raycast_capsule(Context cx, int dim, const void *question, void *answer) noexcept nogil
