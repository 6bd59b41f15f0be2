# The distances of triangles from the core of a body that stands still. `body.radius` is the limit
# of a search, or what a distance is compared with, and `body.motion` must be zero.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.bodies cimport BodyCast
from segfast._exact.questions cimport FAILED, Order
from segfast._query.solids.scene cimport Solids
from segfast._query.solids.sweep cimport Obstacle

cdef struct Filter:  # which triangles count
    uint32_t mask
    const int *skipped
    int count

# The nearest triangle, or NO_ITEM, with its distance and its normal. That is zero if the core
# pierces it. Two distances tie if no double parts them, and then the lower index wins. If `found`
# is NULL, any triangle that is strictly within the limit will do.
cdef int nearest_obstacle(
    const Solids *scene, const BodyCast *body, Filter counted, Watch *watch, Obstacle *found
) except -2 nogil
cdef Order distance_order(const Solids *scene, const BodyCast *body, int index) except FAILED nogil
