# Planning which memory the vector loops ask for ahead of time.
#
# A loop serves a few streams, each with as many lines as a packed column of points would need.
# Columns of one wider array share their lines, and a lone one of them needs more than a stream. So
# the plan lists the distinct stretches of memory, and halves the longest while streams are left.

from libc.stdlib cimport llabs

from segfast._calls.batch.block cimport FEWEST_STREAMS, LINE_BYTES, ROWS, STREAMS, Stream, lines_of
from segfast._exact.columns cimport Columns, count_of, given_kind, is_point
from segfast._input.operands cimport Operand, Prefetch

cdef struct Stretch:  # of a block's worth of an operand
    int operand
    Py_ssize_t offset  # in bytes; both are negative for rows that run backwards
    Py_ssize_t size

cdef struct Plan:
    Stretch[STREAMS] stretches
    int count


cdef inline Plan plan_ahead(
    Columns columns, int dim, const Operand *operands, int axis
) noexcept nogil:
    cdef Plan plan
    cdef Stretch *longest
    cdef Py_ssize_t stride
    cdef int k, j, points = 0
    plan.count = 0
    for k in range(count_of(columns.given)):
        if not is_point(given_kind(columns, k)):
            continue
        points, stride = points + 1, operands[k].strides[axis]
        for j in range(plan.count):
            if llabs(operands[k].data - operands[plan.stretches[j].operand].data) < llabs(stride):
                break
        else:
            plan.stretches[plan.count] = Stretch(k, 0, ROWS * stride)
            plan.count += stride != 0

    while 0 < plan.count < max(points, <int>FEWEST_STREAMS):
        longest = plan.stretches
        for j in range(plan.count):
            if llabs(plan.stretches[j].size) > llabs(longest.size):
                longest = plan.stretches + j
        if llabs(longest.size) <= lines_of(ROWS, dim) * LINE_BYTES:
            break
        longest.size //= 2
        plan.stretches[plan.count] = longest[0]
        plan.stretches[plan.count].offset += longest.size
        plan.count += 1
    return plan


cdef inline Stream stream_of(
    Stretch s, int dim, const char *block, Py_ssize_t stride
) noexcept nogil:
    """`block` is where the operand's current rows start."""
    return Stream(block + ROWS * stride + s.offset, s.size // lines_of(ROWS, dim), ROWS * stride)


cdef inline Prefetch share_of(Stream s, int dim) noexcept nogil:
    """Half of a stream's block after next, to ask for while a column is copied."""
    return Prefetch(s.start + s.lead, s.step * lines_of(ROWS, dim) // 2 // (ROWS // 4))
