# An operand is one argument or result of a batch, viewed where it lies: an array of any number
# type, strides and byte order. The driver broadcasts operands, and copies their rows in blocks.

from segfast._exact.columns cimport Given
from segfast._input.lists cimport MAX_AXES

cdef enum NumberType:
    FLOAT
    SIGNED
    UNSIGNED

cdef struct Operand:  # an array of rows, each a number or a last axis of numbers
    Py_buffer view                # its owner zeroes this beforehand, and releases it afterwards
    double held                   # where a lone number lives
    char *data
    int axes                      # without that last one
    Py_ssize_t[MAX_AXES] lengths
    Py_ssize_t[MAX_AXES] strides  # in bytes
    int width                     # numbers in a row
    Py_ssize_t step               # bytes from one of them to the next
    int size                      # bytes in a number
    NumberType type
    bint swapped                  # big-endian
    bint aligned

# Memory that a later block will need. `read_rows` prefetches one address of it for each four rows
# that it copies, since copying from the cache would otherwise leave the memory bus idle.
cdef struct Prefetch:
    const char *start
    Py_ssize_t step  # bytes from one address to the next

# View an argument. Returns the dimension of the call so far: `dim`, or if that is 0 and this is the
# first point, that point's.
cdef int read_operand(value, str name, Given kind, int dim, Operand *o) except -1
# View an array that results go to. With `has_width`, its last axis lies within a row.
cdef int read_target(array, bint has_width, Operand *o) except -1
# Pack n rows as doubles, with NaN for an integer that no double holds.
cdef void read_rows(
    const Operand *o, const char *source, Py_ssize_t stride, double *store, Py_ssize_t n,
    Prefetch ahead,
) noexcept nogil
