# The correctly rounded numbers of what a search among solids has found.

from segfast._exact.questions cimport FAILED, BoxCast, BoxHit, Hit, Order
from segfast._exact.shapes cimport Capsule, Item, Point, Ray, Triangle

# The t at which a ray first meets a capsule, or NaN if it does not by max_t.
cdef int round_capsule_time(const Ray *ray, const Item *item, double *t) except -1 nogil
# How the true t compares with a finite limit. The ray must meet the capsule.
cdef Order capsule_order(const Ray *ray, const Item *item, double limit) except FAILED nogil
# The hit on a capsule that the ray meets.
cdef int round_edge_hit(const Ray *ray, const Capsule *c, Hit *hit) except -1 nogil
# A triangle's unit normal by its winding, or zero if it has no area.
cdef int round_normal(const Triangle *t, Point *normal) except -1 nogil

# The rare, slow tiers of a hit on a box, for _query/solids/rounding.pyx. They are here so that they
# are compiled once, and not for each SIMD level.
cdef int box_hit_by_last_tiers(const BoxCast *q, bint through, BoxHit *hit) except -1 nogil
