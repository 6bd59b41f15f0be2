# Rounding the hits of rays on triangles and boxes. These are much of a cast's time, so unlike those
# of _exact/predicates/solid_hits.pxd they are also built for AVX2. Each ray must be a hit.

from segfast._calls.batch.block cimport Block
from segfast._exact.questions cimport BoxHit, MeshHit
from segfast._exact.shapes cimport Cuboid, Ray, Triangle

cdef int round_mesh_hit(const Ray *ray, const Triangle *t, MeshHit *hit) except -1 nogil
# The same in a vector loop, for the marked rows among a block's first n; the others get NaN. The
# given columns are the origin, the direction and the three corners, and the found ones a MeshHit's.
cdef int round_mesh_hits(Block *b, bint through, int n) except -1 nogil
cdef int round_box_hit(const Ray *ray, const Cuboid *box, BoxHit *hit) except -1 nogil
