# A BSP tree of walls, for the scenes that crowd any grid: many long walls side by side, or the
# spokes of a hub.
#
# Each inner node has a line, along a wall or an axis, that divides its walls by exact signs. A wall
# that crosses the line or lies on it is listed on both sides, uncut, so nothing is ever rounded.

from segfast._core.buffer cimport Buffer, release
from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Wall

cdef struct Bsp:  # starts as zeros, which stands for no tree
    Buffer nodes   # in depth-first order
    Buffer listed  # ints: the walls of the leaves, end to end

cdef int build_bsp(Bsp *bsp, const Wall *walls, int count) except -1 nogil
# Add to a buffer of ints, some more than once, the walls that may meet a segment, or with `is_box`
# the box that has it as a diagonal. Without `joints`, a wall that only shares an end with the
# segment may be left out. `node` is 0, the root.
cdef int offer_from_bsp(
    const Bsp *bsp, Py_ssize_t node, Wall w, bint is_box, bint joints, Buffer *found, Watch *watch
) except -1 nogil


cdef inline void release_bsp(Bsp *bsp) noexcept nogil:
    release(&bsp.nodes)
    release(&bsp.listed)


cdef inline Py_ssize_t sample(Py_ssize_t k, Py_ssize_t count) noexcept nogil:
    """The kth of some numbers below `count`. They step by the golden ratio, so that they are spread
    evenly and follow no pattern of the input."""
    return <Py_ssize_t>(((k + 1) * 2654435769ULL & 0xFFFFFFFFULL) * count >> 32)
