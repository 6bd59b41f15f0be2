# Rounding coordinates to integers for sorting, by a function that never decreases.
#
# The integers span the bulk of the pieces, and whatever lies beyond gets the first or the last. So
# a few pieces that are far away do not squeeze all the rest into one.

from libc.stdint cimport int64_t

from segfast._core.machine cimport INFINITY
from segfast._exact.shapes cimport Wall
from segfast._grid.cells cimport Box, box_of, common, least, most

cdef enum:
    SAMPLED = 32  # pieces, about, in each of two samples
    SLACK = 8     # widths of the samples that the bulk has on each side

cdef struct Ruler:  # of one axis; coordinates are halved, so that differences cannot overflow
    double lo
    double hi
    double scale


cdef inline Box bounds_of(const Wall *pieces, Py_ssize_t count, Py_ssize_t step) noexcept nogil:
    """Of the first piece and every `step`th after it."""
    cdef Box box, whole = box_of(pieces)
    cdef Py_ssize_t i = step
    while i < count:
        box, i = box_of(pieces + i), i + step
        whole.lo[0], whole.hi[0] = least(whole.lo[0], box.lo[0]), most(whole.hi[0], box.hi[0])
        whole.lo[1], whole.hi[1] = least(whole.lo[1], box.lo[1]), most(whole.hi[1], box.hi[1])
    return whole


cdef inline Box bulk_of(const Wall *pieces, Py_ssize_t count) noexcept nogil:
    """For one or more pieces. A rare stray is seldom in both of two samples."""
    cdef Py_ssize_t half = count // (2 * SAMPLED)
    cdef Box whole = bounds_of(pieces, count, 1)
    if not half:
        return whole
    cdef Box second = bounds_of(pieces + half, count - half, 2 * half)
    cdef Box bulk = common(bounds_of(pieces, count, 2 * half), &second)
    cdef double slack = <int>SLACK * most(bulk.hi[0] - bulk.lo[0], bulk.hi[1] - bulk.lo[1])
    if not (bulk.lo[0] <= bulk.hi[0] and bulk.lo[1] <= bulk.hi[1] and slack > 0):
        return whole
    bulk.lo[0], bulk.hi[0] = bulk.lo[0] - slack, bulk.hi[0] + slack
    bulk.lo[1], bulk.hi[1] = bulk.lo[1] - slack, bulk.hi[1] + slack
    return common(bulk, &whole)


cdef inline Ruler ruler_for(const Box *bulk, int axis, int64_t last) noexcept nogil:
    """Its marks run from 0 to `last`, which is below 2**50."""
    cdef double lo = 0.5 * bulk.lo[axis], hi = 0.5 * bulk.hi[axis], scale = last / (hi - lo)
    return Ruler(lo, hi, scale if scale < INFINITY else 0.0)


cdef inline int64_t mark(Ruler r, double coordinate) noexcept nogil:
    return <int64_t>((least(most(0.5 * coordinate, r.lo), r.hi) - r.lo) * r.scale)
