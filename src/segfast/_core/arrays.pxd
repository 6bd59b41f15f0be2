# The memory of the package's own arrays. Typed memoryviews would add 60 KB to each module.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer


cdef inline void *items_of(array, Py_ssize_t size) except? NULL:
    """The first item of a contiguous array, which the caller must keep alive and not resize."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void *first = view.buf
    cdef Py_ssize_t found = view.itemsize
    PyBuffer_Release(&view)
    if found != size:
        raise TypeError(f"the array's items have {found} bytes, not {size}")
    return first
