# Choosing which memory the vector loops prefetch: the next block's rows, while this block runs.
#
# A loop has a fixed number of prefetch streams, and for each it touches as many cache lines as a
# contiguous column of points would fill. Real operands are often laid out otherwise. Columns of one
# wider array share their lines, and so need one range of memory between them, but that range is
# longer than a stream covers. So the plan lists the distinct ranges, and then splits the longest
# in two while streams are left over.

from libc.stdlib cimport llabs

from segfast._calls.batch.block cimport FEWEST_STREAMS, LINE_BYTES, ROWS, STREAMS, Stream, lines_of
from segfast._exact.columns cimport Columns, count_of, given_kind, is_point
from segfast._input.operands cimport Operand, Prefetch

cdef struct Range:  # a part of the memory that one block's rows of an operand lie in
    int operand
    Py_ssize_t offset  # in bytes, as is the size; both are negative for rows that run backwards
    Py_ssize_t size

cdef struct Plan:
    Range[STREAMS] ranges
    int count


cdef inline Plan plan_prefetch(
    Columns columns, int dim, const Operand *operands, int axis
) noexcept nogil:
    """`axis` is the last axis of rows, along which a block runs."""
    cdef Plan plan
    cdef Range *longest
    cdef Py_ssize_t stride
    cdef int k, j, points = 0
    plan.count = 0
    for k in range(count_of(columns.given)):
        if not is_point(given_kind(columns, k)):
            continue
        points, stride = points + 1, operands[k].strides[axis]
        for j in range(plan.count):
            if llabs(operands[k].data - operands[plan.ranges[j].operand].data) < llabs(stride):
                break  # it is interleaved with an operand that is already listed
        else:
            plan.ranges[plan.count] = Range(k, 0, ROWS * stride)
            plan.count += stride != 0  # a broadcast point stays in the cache

    while 0 < plan.count < max(points, <int>FEWEST_STREAMS):
        longest = plan.ranges
        for j in range(plan.count):
            if llabs(plan.ranges[j].size) > llabs(longest.size):
                longest = plan.ranges + j
        if llabs(longest.size) <= lines_of(ROWS, dim) * LINE_BYTES:
            break
        longest.size //= 2
        plan.ranges[plan.count] = longest[0]
        plan.ranges[plan.count].offset += longest.size
        plan.count += 1
    return plan


cdef inline Stream stream_of(
    Range part, int dim, const char *block, Py_ssize_t stride
) noexcept nogil:
    """The stream over a range of the next block. The operand's current rows start at `block`."""
    cdef Py_ssize_t step = part.size // lines_of(ROWS, dim)
    return Stream(block + ROWS * stride + part.offset, step, ROWS * stride)


cdef inline Prefetch prefetch_for_copy(Stream s, int dim) noexcept nogil:
    """What to prefetch while a column is copied: the first half of the stream, two blocks ahead.

    The vector loop is already to prefetch the next block. A copy issues one prefetch for every four
    rows, which gives the step.
    """
    return Prefetch(s.start + s.lead, s.step * lines_of(ROWS, dim) // 2 // (ROWS // 4))
