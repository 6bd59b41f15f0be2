# The exact predicates on a point's distance from triangles. Each is right for all finite input.

from segfast._core.machine cimport Flag
from segfast._exact.arithmetic.signs cimport Context
from segfast._exact.features cimport Feature
from segfast._exact.questions cimport FAILED, Foot, Order
from segfast._exact.shapes cimport Point, Triangle

# The Feature of a triangle that is nearest to p. The functions that take one must be given this.
cdef int feature_of(Point p, const Triangle *t) except -1 nogil
# Whether a triangle is at most this far from a point. The distance may be infinite.
cdef int triangle_is_within(Point p, const Triangle *t, double distance) except -1 nogil
# How a triangle's distance from a point compares with a rival's.
cdef Order distance_order(
    Point p, const Triangle *t, Feature f, const Triangle *rival, Feature g
) except FAILED nogil
# The point of a triangle that is nearest to p. ON_AB serves for the whole of that edge.
cdef int round_foot(Point p, const Triangle *t, Feature f, Foot *foot) except -1 nogil

# The Formula `foot_on_face` in exact arithmetic. It is here to be compiled once, and not for each
# SIMD level of _query/solids/feet.pyx.
cdef Flag exact_foot_on_face(Context cx, int dim, const void *question, void *answer) noexcept nogil
