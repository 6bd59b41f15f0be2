# The one priority queue: a binary min-heap of numbered items, in a Buffer.

from segfast._core.buffer cimport Buffer, push

cdef struct Queued:
    double key
    int item


cdef inline int enqueue(Buffer *heap, double key, int item) except -1 nogil:
    cdef Py_ssize_t place = heap.count
    push(heap, sizeof(Queued))
    cdef Queued *items = <Queued *>heap.data
    while place and key < items[(place - 1) >> 1].key:
        items[place] = items[(place - 1) >> 1]
        place = (place - 1) >> 1
    items[place] = Queued(key, item)
    return 0


cdef inline double least_key(const Buffer *heap) noexcept nogil:
    """The heap must not be empty."""
    return (<const Queued *>heap.data).key


cdef inline Queued dequeue(Buffer *heap) noexcept nogil:
    """Take out an item with the least key. The heap must not be empty."""
    heap.count -= 1
    cdef Queued *items = <Queued *>heap.data
    cdef Queued first = items[0], last = items[heap.count]
    cdef Py_ssize_t place = 0, child = 1
    while child < heap.count:
        child += items[child + 1].key < items[child].key  # past the end, that reads `last`
        if not items[child].key < last.key:
            break
        items[place] = items[child]
        place, child = child, 2 * child + 1
    items[place] = last
    return first
