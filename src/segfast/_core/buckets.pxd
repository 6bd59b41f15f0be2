# The one counting sort, which groups items by a small key. Its caller goes over the items twice:
#
#     starts = new_buckets(keys)
#     for each item: count_item(starts, key)
#     total = lay_out_buckets(starts, keys)
#     for each item: grouped[next_place(starts, key)] = item
#
# Bucket k is then grouped[starts[k]:starts[k + 1]], in the items' order. The caller frees `starts`.
#
# Bucket k is counted in starts[k + 2]. The running sum then leaves its first place in
# starts[k + 1], and filling it moves that on to its end, which is the start of bucket k + 1.

from cpython.exc cimport PyErr_NoMemory
from libc.limits cimport INT_MAX

from segfast._core.memory cimport allocate_zeros


cdef inline int *new_buckets(Py_ssize_t keys) except NULL nogil:
    return <int *>allocate_zeros((keys + 2) * sizeof(int))


cdef inline void count_item(int *starts, Py_ssize_t key) noexcept nogil:
    starts[key + 2] += 1


cdef inline Py_ssize_t lay_out_buckets(int *starts, Py_ssize_t keys) except -1 nogil:
    """Returns the number of items. More than an int can number is a MemoryError."""
    cdef Py_ssize_t key, total = 0
    for key in range(keys):
        total += <unsigned>starts[key + 2]
        starts[key + 2] = <int>total
    if total > INT_MAX:
        with gil:
            PyErr_NoMemory()
    return total


cdef inline int next_place(int *starts, Py_ssize_t key) noexcept nogil:
    starts[key + 1] += 1
    return starts[key + 1] - 1
