# The exact predicates on a ball or a capsule and a triangle. Each is right for all finite input.
#
# A Pairing is a guess on the way in, which is only tried first, and the nearest on the way out.

from segfast._exact.bodies cimport BodyCast, Pairing, Touch
from segfast._exact.questions cimport FAILED, Order
from segfast._exact.shapes cimport Triangle

cdef enum:
    PIERCED = -1  # for Pairing.sides: the core passes through the triangle, and none is the nearest

# How the triangle's distance from the core compares with the radius at t = 0. Unless that is MORE,
# `is_nearing` says whether the distance is falling.
cdef Order standing_order(
    const BodyCast *cast, const Triangle *t, Pairing *p, bint *is_nearing
) except FAILED nogil
# For a body that starts clear of the triangle and does not touch it: how the t at which it is
# blocked compares with 1, or NEVER.
cdef Order blocking_order(const BodyCast *cast, const Triangle *t, Pairing *p) except FAILED nogil
# Round some numbers of a pairing that one of the above has found: a bit for each in `wanted`.
cdef int round_touch(
    const BodyCast *cast, const Triangle *t, Pairing p, bint moves, unsigned wanted, Touch *touch
) except -1 nogil
