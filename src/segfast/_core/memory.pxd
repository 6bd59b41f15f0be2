# The one allocator: no other file names the C library's, so that a test can count and refuse every
# block. It runs without the GIL, which it takes only to raise. A size must be at least one byte.

from cpython.exc cimport PyErr_NoMemory
from libc cimport stdlib
from libc.string cimport memset

from segfast._core cimport probes

cdef extern from "pages.h" nogil:
    void huge_pages "sf_huge_pages"(void *data, size_t size)


cdef inline void *try_resize(void *data, size_t size) noexcept nogil:
    """Resize a block, or make one for NULL. On failure, gives NULL and leaves `data` as it was."""
    if probes.is_counting and probes.refuses_allocation():
        return NULL
    cdef bint is_new = data == NULL
    data = stdlib.malloc(size) if is_new else stdlib.realloc(data, size)
    if probes.is_counting and is_new and data != NULL:
        probes.count_blocks(1)
    return data


cdef inline void *resize(void *data, size_t size) except NULL nogil:
    """The same, but a failure is a MemoryError."""
    data = try_resize(data, size)
    if data == NULL:
        with gil:
            PyErr_NoMemory()
    return data


cdef inline void *allocate(size_t size) except NULL nogil:
    """A new block, which is not cleared."""
    cdef void *data = resize(NULL, size)
    huge_pages(data, size)
    return data


cdef inline void *allocate_zeros(size_t size) except NULL nogil:
    return memset(allocate(size), 0, size)


cdef inline void free(void *data) noexcept nogil:
    if probes.is_counting and data != NULL:
        probes.count_blocks(-1)
    stdlib.free(data)
