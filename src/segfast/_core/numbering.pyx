"""The one vertex numbering: equal positions get one number, which is the first row that has it."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport bits_of
from segfast._core.memory cimport allocate_zeros, free

import numpy as np

cdef enum:
    PROBE_WORK = 16


cdef inline uint64_t hash_of(const double *row, Py_ssize_t width) noexcept nogil:
    """32 bits. The factor is 2**64 over the golden ratio; any large odd number would do.

    A product mixes only upwards, and whole numbers differ only in a double's high bits, so each
    step first folds the high half down.
    """
    cdef uint64_t mixed = 0
    cdef Py_ssize_t k
    for k in range(width):
        mixed += bits_of(row[k] + 0.0)  # the sum is never -0.0
        mixed = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ull
    return (mixed ^ mixed >> 32) * 0xBF58476D1CE4E5B9ull >> 32


cdef inline bint are_equal(const double *row, const double *other, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(width):
        if row[k] != other[k]:
            return False
    return True


cdef inline int find_lowest(
    const double *values, Py_ssize_t count, Py_ssize_t width, uint32_t *table, int64_t *lowest
) except -1 nogil:
    """`table` has 2 count + 1 slots, each of which holds a row plus 1, or 0."""
    cdef uint64_t slot, slots = 2 * count + 1
    cdef Watch watch = lone_watch()
    cdef Py_ssize_t row
    # Hashing has a loop of its own, so that the cache misses of the next one overlap.
    for row in range(count):
        lowest[row] = hash_of(values + row * width, width) * slots >> 32
    for row in range(count):
        slot = lowest[row]
        while table[slot] and not are_equal(
            values + row * width, values + (table[slot] - 1) * width, width
        ):
            slot = slot + 1 if slot + 1 < slots else 0
            tick(&watch, PROBE_WORK)
        table[slot] = table[slot] or <uint32_t>row + 1
        lowest[row] = table[slot] - 1
    return 0


def lowest_equal(rows):
    """For each row of an (n, k) array, the lowest row that equals it. -0.0 equals 0.0.

    The numbers must not be NaN, and doubles must hold them exactly. It takes linear time, through
    a hash table with linear probing that is at most half full.
    """
    rows, result = np.ascontiguousarray(rows, float), np.empty(len(rows), np.int64)
    cdef const double *values = <double *>items_of(rows, sizeof(double))
    cdef int64_t *lowest = <int64_t *>items_of(result, sizeof(int64_t))
    cdef Py_ssize_t count = len(rows), width = rows.shape[1]
    cdef uint32_t *table = <uint32_t *>allocate_zeros((2 * count + 1) * sizeof(uint32_t))
    try:
        with nogil:
            if width == 4:  # segments, for which a constant width lets the compiler unroll
                find_lowest(values, count, 4, table, lowest)
            else:
                find_lowest(values, count, width, table, lowest)
    finally:
        free(table)
    return result


def first_of_runs(keys):
    """Which of some sorted keys differ from the one before."""
    is_first = np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:len(keys) - 1]
    return is_first
