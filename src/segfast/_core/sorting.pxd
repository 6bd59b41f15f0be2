# The one comparison sort: a stable, bottom-up merge sort over runs that insertion sort has ordered.
#
# Unlike qsort it hears Ctrl-C, lets a comparison raise, and gives the same order on every platform.
# It makes only n comparisons of sorted items, and stays within the array if the order is not
# consistent. It is inlined, so a constant item size and comparison are compiled into the caller.

from libc.string cimport memcpy

from segfast._core.interrupts cimport Watch, tick
from segfast._core.memory cimport allocate, free

cdef enum:
    RUN_LENGTH = 8   # items, which are quicker to insert than to merge
    SPARE_WORDS = 128  # of 8 bytes, on the stack: room for any one item, and for short merges
    MOVE_WORK = 8

# Whether the first item must come before the second. `context` is the caller's own.
ctypedef int (*Before)(const void *first, const void *second, void *context) except -1 nogil

cdef struct Sorting:
    size_t size  # of an item
    Before before
    void *context
    char *spare


cdef inline int insertion_sort(Sorting s, char *items, Py_ssize_t n) except -1 nogil:
    cdef Py_ssize_t i, j
    for i in range(1, n):
        memcpy(s.spare, items + i * s.size, s.size)
        j = i
        while j and s.before(s.spare, items + (j - 1) * s.size, s.context):
            memcpy(items + j * s.size, items + (j - 1) * s.size, s.size)
            j -= 1
        memcpy(items + j * s.size, s.spare, s.size)
    return 0


cdef inline int merge(Sorting s, char *out, char *right, char *stop, Watch *watch) except -1 nogil:
    """Merge the sorted runs from `out` to `right`, and from there to `stop`."""
    if not s.before(right, right - s.size, s.context):
        return 0
    cdef char *left = <char *>memcpy(s.spare, out, right - out)
    while out < right:  # the gap between them is as long as what is left of the left run
        if right < stop and s.before(right, left, s.context):
            memcpy(out, right, s.size)
            right += s.size
        else:
            memcpy(out, left, s.size)
            left += s.size
        out += s.size
        tick(watch, MOVE_WORK)
    return 0


cdef inline int sort(
    void *items, Py_ssize_t n, size_t size, Before before, void *context, Watch *watch
) except -1 nogil:
    cdef double[SPARE_WORDS] stack
    cdef Sorting s = Sorting(size, before, context, <char *>stack)
    cdef char *first = <char *>items
    cdef Py_ssize_t start = 0, width = RUN_LENGTH
    while start < n:
        insertion_sort(s, first + start * size, min(width, n - start))
        tick(watch, MOVE_WORK * width)
        start += width
    if n * size > sizeof(stack):
        s.spare = <char *>allocate(n * size)
    try:
        while width < n:
            start = 0
            while start + width < n:
                merge(s, first + start * size, first + (start + width) * size,
                      first + min(start + 2 * width, n) * size, watch)
                start += 2 * width
            width *= 2
    finally:
        if s.spare != <char *>stack:
            free(s.spare)
    return 0
