# The exact questions that a search asks of triangles, capsules and boxes.

from segfast._exact.questions cimport FAILED, Order
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport Item, Point, Ray, Solid, Triangle

# Bounds on the t at which a ray first meets an item, or NaN; for a capsule, its rounded t by max_t.
cdef int solid_span(const Ray *ray, Solid solid, const Item *item, Span *t) except -1 nogil
# For a triangle or a box: that t against a limit, or against the t of a rival that it also meets.
cdef Order solid_order(
    const Ray *ray, Solid solid, const Item *item, double limit
) except FAILED nogil
cdef Order solid_rival_order(
    const Ray *ray, Solid solid, const Item *item, const Item *rival
) except FAILED nogil
# Whether a ray is parallel to a triangle, or the triangle has no area.
cdef int is_edge_on(const Ray *ray, const Item *triangle) except -1 nogil
# Whether a triangle has a point strictly between two distinct points.
cdef int triangle_blocks(Point a, Point b, const Triangle *t) except -1 nogil
# 1 if from the point the corners run counter-clockwise, -1 if clockwise, and otherwise 0.
cdef int side_of_plane(Point p, const Triangle *t) except -2 nogil
cdef int triangle_is_within(Point p, const Triangle *t, double distance) except -1 nogil
cdef Order triangle_distance_order(
    Point p, const Triangle *t, const Triangle *rival
) except FAILED nogil
