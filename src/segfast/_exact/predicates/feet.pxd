# The exact predicates on a point's distance from triangles. Each is right for all finite input.

from segfast._exact.questions cimport FAILED, Foot, Order
from segfast._exact.shapes cimport Point, Triangle

# Whether a triangle is at most this far from a point. The distance may be infinite.
cdef int triangle_is_within(Point p, const Triangle *t, double distance) except -1 nogil
# How a triangle's distance from a point compares with a rival's.
cdef Order triangle_distance_order(
    Point p, const Triangle *t, const Triangle *rival
) except FAILED nogil
# The point of a triangle that is nearest to p.
cdef int round_foot(Point p, const Triangle *t, Foot *foot) except -1 nogil
