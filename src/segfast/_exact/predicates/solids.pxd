# The exact predicates on triangles, capsules and boxes. Each is right for all finite input.

from segfast._exact.questions cimport FAILED, Order
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport Item, Point, Ray, Solid, Triangle

cdef enum:
    PREDICATE_WORK = 1024  # what a caller tells `tick` for one of these, in rough nanoseconds

# Tight bounds on the t at which a ray first meets an item, or NaN for a miss. For a capsule both
# are its correctly rounded t, and a hit after max_t is a miss.
cdef int solid_span(const Ray *ray, Solid solid, const Item *item, Span *t) except -1 nogil
# How the true t compares with a limit. A capsule must be met, and the limit must then be finite.
# Ask only where the bounds leave it open, since for a capsule that takes big numbers.
cdef Order solid_order(
    const Ray *ray, Solid solid, const Item *item, double limit
) except FAILED nogil
# For a triangle or a box: how it compares with the t of a rival, which the ray must meet too.
cdef Order solid_rival_order(
    const Ray *ray, Solid solid, const Item *item, const Item *rival
) except FAILED nogil
# 1 if the corners run counter-clockwise as the point sees them, -1 if clockwise, and otherwise 0.
cdef int side_of_plane(Point p, const Triangle *t) except -2 nogil
