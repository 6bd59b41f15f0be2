# The rounded numbers of what a search among solids has found.

from segfast._exact.questions cimport BoxHit, Foot, Hit
from segfast._exact.shapes cimport Capsule, Cuboid, Item, Point, Ray, Triangle

cdef int round_capsule_time(const Ray *ray, const Item *item, double *t) except -1 nogil
cdef int round_foot(Point p, const Triangle *t, Foot *foot) except -1 nogil
cdef int round_edge_hit(const Ray *ray, const Capsule *c, Hit *hit) except -1 nogil
cdef int round_box_hit(const Ray *ray, const Cuboid *box, BoxHit *hit) except -1 nogil
