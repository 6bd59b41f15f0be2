# The layers of an index's items, as a search reads them.

from libc.stdint cimport uint32_t

from segfast._core.machine cimport Flag

cdef struct Layers:
    const uint32_t *bits  # for each item
    # An item's number is ANDed with this. It is all ones, or 0 if all items have the same layers:
    # then only the first is ever read, which spares the cache.
    int index


cdef inline Layers layers_in(const uint32_t *bits, int count) noexcept nogil:
    cdef uint32_t differences = 0
    cdef int item
    for item in range(count):
        differences |= bits[item] ^ bits[0]
    return Layers(bits, -(differences != 0))


cdef inline uint32_t layers_of(Layers layers, int item) noexcept nogil:
    return layers.bits[item & layers.index]


cdef inline Flag sees(Layers layers, uint32_t mask, int item) noexcept nogil:
    return layers_of(layers, item) & mask != 0
