# These two change only when a test sets them, between calls.
cdef bint is_counting  # the next three functions are to be called only while this is set
cdef int haste         # `tick` looks for Ctrl-C 2**haste times as often as it otherwise would

cdef bint refuses_allocation() noexcept nogil
cdef void count_blocks(int change) noexcept nogil
cdef void count_evaluation(bint is_big) noexcept nogil

cdef int announce_look() except -1
