# Putting the items that a segment meets in exact order from its start, and then by index.

from libc.string cimport memcpy

from segfast._core.interrupts cimport Watch, tick
from segfast._exact.questions cimport EQUAL, FAILED, LESS, Order
from segfast._exact.screens.walls cimport Span

cdef enum:
    EXACT_WORK = 1024  # of one exact comparison

cdef struct Crossed:
    Span t
    int index
    const void *item  # for the query's own use

cdef struct Ordering:  # a query's own struct starts with this one
    Order (*exactly)(const Ordering *o, const Crossed *first,
                     const Crossed *second) except FAILED nogil
    Watch *watch


cdef inline bint in_order(
    const Ordering *o, bint roughly, const Crossed *first, const Crossed *second
) except -1 nogil:
    if first.t.high != second.t.high and (roughly or first.t.high < second.t.low
                                          or second.t.high < first.t.low):
        return first.t.high < second.t.high
    cdef Order order = EQUAL
    if not (roughly or (first.t.low == first.t.high and second.t.low == second.t.high)):
        order = o.exactly(o, first, second)
        tick(o.watch, EXACT_WORK)
    return order == LESS or (order == EQUAL and first.index <= second.index)


cdef int merge_sort(
    const Ordering *o, bint roughly, Crossed *items, Crossed *spare, Py_ssize_t n
) except -1 nogil:
    """Unlike qsort it can be interrupted, and it makes only n comparisons of sorted items."""
    cdef Py_ssize_t half = n // 2, left = 0, right = half
    if n < 2:
        return 0
    merge_sort(o, roughly, items, spare, half)
    merge_sort(o, roughly, items + half, spare, n - half)
    if in_order(o, roughly, items + half - 1, items + half):
        return 0
    memcpy(spare, items, half * sizeof(Crossed))
    while left < half:
        if right == n or in_order(o, roughly, spare + left, items + right):
            items[left + right - half], left = spare[left], left + 1
        else:
            items[left + right - half], right = items[right], right + 1
    return tick(o.watch, 8 * n)


cdef inline int sort_crossed(const Ordering *o, Crossed *items, Py_ssize_t n) except -1 nogil:
    """There must be room for as many again. The first sort leaves few close calls to the second."""
    merge_sort(o, True, items, items + n, n)
    return merge_sort(o, False, items, items + n, n)
