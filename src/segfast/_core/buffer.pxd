# The one growable array, like C++'s vector, for code that runs without the GIL. It does not know
# the type of its items, so each call is given their size.

from libc.string cimport memcpy

from segfast._core.memory cimport free, resize, try_resize

cdef struct Buffer:  # starts as zeros, and its owner calls `release`
    void *data
    Py_ssize_t count
    Py_ssize_t capacity


cdef inline int reserve(Buffer *b, Py_ssize_t extra, size_t size) except -1 nogil:
    """Make room for `extra` more items of `size` bytes."""
    if b.count + extra > b.capacity:
        b.data = resize(b.data, (b.count + extra + b.capacity // 2) * size)
        b.capacity = b.count + extra + b.capacity // 2
    return 0


cdef inline void *push(Buffer *b, size_t size) except NULL nogil:
    """Add one item, and return where to write it."""
    reserve(b, 1, size)
    b.count += 1
    return <char *>b.data + (b.count - 1) * size


cdef inline int extend(Buffer *b, const void *items, Py_ssize_t n, size_t size) except -1 nogil:
    if n:
        reserve(b, n, size)
        memcpy(<char *>b.data + b.count * size, items, n * size)
        b.count += n
    return 0


cdef inline void shrink(Buffer *b, Py_ssize_t extra, size_t size) noexcept nogil:
    """Give back all room but that for `extra` more items, which it must have."""
    cdef void *data = try_resize(b.data, (b.count + extra) * size)
    if data != NULL:
        b.data, b.capacity = data, b.count + extra


cdef inline Buffer empty() noexcept nogil:
    return Buffer(NULL, 0, 0)


cdef inline void release(Buffer *b) noexcept nogil:
    free(b.data)
    b[0] = empty()


cdef inline bytearray contents(const Buffer *b, size_t size):
    return bytearray((<char *>b.data)[:b.count * size]) if b.count else bytearray()
