# Sorting items by a pair of numbers, in dictionary order.

from segfast._core.interrupts cimport Watch
from segfast._core.sorting cimport sort

cdef struct Key:
    double major
    double minor  # breaks a tie
    Py_ssize_t item


cdef inline int is_less(const void *first, const void *second, void *context) except -1 nogil:
    cdef Key a = (<const Key *>first)[0], b = (<const Key *>second)[0]
    return (a.major < b.major) | ((a.major == b.major) & (a.minor < b.minor))


cdef inline int sort_keys(Key *keys, Py_ssize_t n, Watch *watch) except -1 nogil:
    return sort(keys, n, sizeof(Key), is_less, NULL, watch)
