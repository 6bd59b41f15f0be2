# Nested lists, read into one block of doubles with a shape. See lists.pyx.

cimport cython

cdef enum:
    MAX_AXES = 64  # NumPy's limit


@cython.final
cdef class Numbers:
    cdef readonly bytearray data  # the doubles, in C order
    cdef readonly bint integers   # whether all were given as integers
    cdef int axes                 # -1 until the first number shows how deep they lie
    cdef Py_ssize_t[MAX_AXES] lengths
    cdef double *next             # where the next number goes
    cdef bytes name
    cdef bint of_points
    cdef object convert
    cdef object plain_type        # the last type that was found to be an ordinary sequence
    cdef Py_ssize_t row           # the place on the first axis, or -1

    cdef int read(self, obj, int depth) except -1
    cdef int read_items(self, obj, int depth) except -1
    cdef int read_array(self, obj, int depth) except -1
    cdef int read_other(self, obj, int depth) except -1
    cdef inline int expect_axis(self, int depth, Py_ssize_t length) except -1
    cdef inline int expect_numbers(self, int depth) except -1
    cdef int allocate(self, int axes) except -1
    cdef ragged(self)
