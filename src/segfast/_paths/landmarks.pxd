# Landmarks, which guide A* on a roadmap: Goldberg and Harrelson's ALT.
#
# With every door open, the distances of two ports from a landmark differ by no more than their
# distance from each other. Closing doors only makes that longer, so the bound holds for any mask.

from libc.stdint cimport uint64_t

from segfast._core.interrupts cimport Watch
from segfast._core.machine cimport INFINITY, least
from segfast._paths.plan cimport LANDMARKS, Plan

# A way to a target ends through some port p, and then has a known rest. From any port q it is at
# least |d(L, p) - d(L, q)| + rest, for each landmark L. These are the extremes of that over all p.
cdef struct Beacon:
    float[LANDMARKS] low   # the least d(L, p) + rest
    float[LANDMARKS] high  # the greatest d(L, p) - rest
    uint64_t components    # a bit for each that has such a port, modulo 64

# Give a plan's ports their components and their distances.
cdef int place_landmarks(Plan *plan, Watch *watch) except -1 nogil


cdef inline void clear_beacon(Beacon *beacon) noexcept nogil:
    cdef int landmark
    beacon.components = 0
    for landmark in range(LANDMARKS):
        beacon.low[landmark], beacon.high[landmark] = 1e31, -1e31


cdef inline void add_to_beacon(Beacon *beacon, const Plan *plan, int port, double rest) noexcept nogil:
    """Each bound is moved by 2**-21 of its terms, which covers their rounding to floats."""
    cdef const float *distances = plan.distances + <size_t>port * LANDMARKS
    cdef float tail = <float>least(rest * plan.unit, 1e30), doubt
    cdef int landmark
    beacon.components |= <uint64_t>1 << (plan.components[port] & 63)
    for landmark in range(LANDMARKS):
        doubt = (distances[landmark] + tail) * <float>2.0 ** -21
        beacon.low[landmark] = min(beacon.low[landmark], distances[landmark] + tail - doubt)
        beacon.high[landmark] = max(beacon.high[landmark], distances[landmark] - tail + doubt)


cdef inline double way_to_beacon(const Beacon *beacon, const Plan *plan, int port) noexcept nogil:
    """A lower bound."""
    if not beacon.components >> (plan.components[port] & 63) & 1:
        return INFINITY
    cdef const float *distances = plan.distances + <size_t>port * LANDMARKS
    cdef float bound = 0
    cdef int landmark
    for landmark in range(LANDMARKS):
        bound = max(bound, max(beacon.low[landmark] - distances[landmark],
                               distances[landmark] - beacon.high[landmark]))
    return bound * ((1 - 2.0 ** -21) / plan.unit)
