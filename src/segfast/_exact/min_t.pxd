# Which hits count after a ray's min_t.
#
# A hit's t is rounded, so half of all hits truly lie a little beyond it. For `min_t=hit.t` to go on
# past the hit, the next must be at the double above min_t or later. 0 is no rounded t: it skips
# only what the ray starts exactly on.

from libc.float cimport DBL_MAX

from segfast._core.machine cimport bits_of, double_of
from segfast._exact.questions cimport EQUAL, MORE, Order


cdef inline double threshold(double min_t) noexcept nogil:
    """What a hit's t is compared with."""
    return double_of(bits_of(min_t) + 1) if 0 < min_t < DBL_MAX else min_t


cdef inline bint counts_after(double min_t, Order against_threshold) noexcept nogil:
    return against_threshold == MORE or (against_threshold == EQUAL and threshold(min_t) > min_t)
