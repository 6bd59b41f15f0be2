# Memory for code that runs without the GIL, which it takes only to raise.

from cpython.exc cimport PyErr_NoMemory
from libc.stdlib cimport free, malloc, realloc

cdef extern from "shims.h" nogil:
    void huge_pages "sf_huge_pages"(void *data, size_t size)

cdef struct Buffer:  # a growing array; starts as zeros, and its owner calls `release`
    void *data
    Py_ssize_t count
    Py_ssize_t capacity


cdef inline void *allocate(size_t size) except NULL nogil:
    """At least one byte, not cleared."""
    cdef void *data = malloc(size)
    if data == NULL:
        with gil:
            PyErr_NoMemory()
    huge_pages(data, size)
    return data


cdef inline int reserve(Buffer *b, Py_ssize_t extra, size_t size) except -1 nogil:
    """Make room for `extra` more items of `size` bytes."""
    cdef void *data
    if b.count + extra > b.capacity:
        data = realloc(b.data, (b.count + extra + b.capacity // 2) * size)
        if data == NULL:
            with gil:
                PyErr_NoMemory()
        b.data, b.capacity = data, b.count + extra + b.capacity // 2
    return 0


cdef inline void shrink(Buffer *b, Py_ssize_t extra, size_t size) noexcept nogil:
    """Give back all room but that for `extra` more items, which it must have."""
    cdef void *data = realloc(b.data, (b.count + extra) * size)
    if data != NULL:
        b.data, b.capacity = data, b.count + extra


cdef inline Buffer empty() noexcept nogil:
    return Buffer(NULL, 0, 0)


cdef inline void release(Buffer *b) noexcept nogil:
    free(b.data)
    b[0] = empty()


cdef inline bytearray contents(const Buffer *b, size_t size):
    return bytearray((<char *>b.data)[:b.count * size]) if b.count else bytearray()
