"""The arguments of a batch: where each one's numbers lie, and how to get them as doubles."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_STRIDES, PyBUF_WRITABLE, PyObject_GetBuffer
from cpython.object cimport PyObject
from libc.math cimport ldexp
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from segfast._core.machine cimport INFINITY, NAN, Unshared, double_of, prefetch
from segfast._exact.columns cimport MASK, SHAPE, is_point
from segfast._input.lists cimport Numbers
from segfast._input.points cimport is_int, read_mask, read_plain, read_shape

from segfast._input.arrays import as_masks, as_numbers, inner_array, np
from segfast._input.errors import flat_hint, shape_error

cdef extern from "Python.h":
    const char *PyUnicode_AsUTF8(object text) except NULL

cdef object ndarray = np.ndarray, FLOAT64 = np.dtype("float64")

ctypedef fused real:
    float
    double


cdef int read_operand(value, str name, Given kind, int dim, Operand *o) except -1:
    cdef int axis
    if kind == SHAPE:
        hold(o, read_shape(value, PyUnicode_AsUTF8(name)))
    elif kind == MASK and (value is None or is_int(<PyObject *>value)):
        hold(o, read_mask(value))
    elif kind == MASK:
        view_array(o, as_masks(value))
    elif read_plain(<PyObject *>value, &o.held):
        hold(o, o.held)
    elif type(value) is tuple or type(value) is list:
        view_numbers(o, Numbers(value, name, is_point(kind), inner_array))
    elif not (type(value) is ndarray and view_array(o, value)):
        view_array(o, as_numbers(value, name, is_point(kind)))
    if not is_point(kind):
        return dim

    if dim and o.axes == 1 and o.lengths[0] == 0:  # an empty list has no points of any dimension
        o.axes, o.lengths[1], o.strides[1] = 2, dim, o.size
    width = o.lengths[o.axes - 1] if o.axes else 0
    if width != dim if dim else width not in (2, 3):
        shape = tuple([o.lengths[axis] for axis in range(o.axes)])
        wanted = f"(..., {dim}), for {dim}D points" if dim else "(..., 2) or (..., 3)"
        raise shape_error(name, wanted, shape, flat_hint(shape, dim))
    take_last_axis(o)
    return o.width


cdef int read_target(array, bint has_width, Operand *o) except -1:
    view(o, array, PyBUF_WRITABLE)
    if has_width:
        take_last_axis(o)
    return 0


cdef inline void take_last_axis(Operand *o) noexcept:
    """Make the last axis the numbers within a row."""
    o.axes -= 1
    o.width, o.step = <int>o.lengths[o.axes], o.strides[o.axes]


cdef inline void set_doubles(Operand *o, void *data, int axes) noexcept:
    o.data, o.axes, o.width, o.step = <char *>data, axes, 1, 0
    o.size, o.type, o.swapped, o.aligned = sizeof(double), FLOAT, False, True


cdef inline void hold(Operand *o, double number) noexcept:
    """Make it an operand of no axes, with this one number."""
    o.held = number
    set_doubles(o, &o.held, 0)


cdef int view_numbers(Operand *o, Numbers numbers) except -1:
    cdef Py_ssize_t stride = sizeof(double)
    cdef int axis
    PyObject_GetBuffer(numbers.data, &o.view, PyBUF_SIMPLE)
    set_doubles(o, o.view.buf, numbers.axes)
    for axis in reversed(range(o.axes)):
        o.lengths[axis], o.strides[axis] = numbers.lengths[axis], stride
        stride *= o.lengths[axis]
    return 0


cdef int view_array(Operand *o, array) except -1:
    """View an ndarray, or return False if it holds other than plain numbers."""
    dtype = array.dtype
    if dtype is FLOAT64:
        return view(o, array, 0)
    cdef Py_UCS4 kind = dtype.kind
    if kind not in "fiub" or dtype.itemsize > 8:
        return False
    view(o, array, 0)
    o.type = FLOAT if kind == "f" else SIGNED if kind == "i" else UNSIGNED
    o.swapped = not dtype.isnative
    return True


cdef int view(Operand *o, array, int flags) except -1:
    PyObject_GetBuffer(array, &o.view, PyBUF_STRIDES | flags)
    cdef size_t offsets = <size_t>o.view.buf
    cdef int axis
    set_doubles(o, o.view.buf, o.view.ndim)
    o.size = <int>o.view.itemsize
    for axis in range(o.axes):
        o.lengths[axis], o.strides[axis] = o.view.shape[axis], o.view.strides[axis]
        offsets |= <size_t>o.strides[axis]
    o.aligned = offsets & (o.size - 1) == 0
    return True


cdef inline void copy_in(
    const real *source, Py_ssize_t stride, Py_ssize_t step, int width, Unshared store, Py_ssize_t n,
    Prefetch ahead,
) noexcept nogil:
    cdef Py_ssize_t i, j, k
    for i in range(n // 4):
        prefetch(ahead.start + i * ahead.step)
        for j in range(4):
            for k in range(width):
                store[(4 * i + j) * width + k] = source[(4 * i + j) * stride + k * step]
    for i in range(n // 4 * 4, n):
        for k in range(width):
            store[i * width + k] = source[i * stride + k * step]


cdef void read_reals(
    const real *source, Py_ssize_t stride, Py_ssize_t step, int width, Unshared store, Py_ssize_t n,
    Prefetch ahead,
) noexcept nogil:
    # Each branch makes `width` and `step` constants, so that the compiler can move whole registers.
    if width == 1:
        copy_in(source, stride, 0, 1, store, n, ahead)
    elif width == 2 and step == 1:
        copy_in(source, stride, 1, 2, store, n, ahead)
    elif width == 2:
        copy_in(source, stride, step, 2, store, n, ahead)
    elif step == 1:
        copy_in(source, stride, 1, 3, store, n, ahead)
    else:
        copy_in(source, stride, step, 3, store, n, ahead)


cdef inline double decode(
    const char *source, NumberType type, int size, bint swapped
) noexcept nogil:
    """A number of any type as a double, or NaN if no double holds it. The CPU is little-endian."""
    cdef uint64_t bits = 0, flipped = 0
    cdef int64_t integer
    cdef int i, exponent
    cdef float single
    cdef double value
    memcpy(&bits, source, size)
    if swapped:
        for i in range(size):
            flipped = (flipped << 8) | ((bits >> (8 * i)) & 255)
        bits = flipped
    if type == SIGNED:
        integer = <int64_t>(bits << (64 - 8 * size)) >> (64 - 8 * size)
        value = <double>integer
        return value if value < 9223372036854775808.0 and <int64_t>value == integer else NAN
    if type == UNSIGNED:
        value = <double>bits
        return value if value < 18446744073709551616.0 and <uint64_t>value == bits else NAN
    if size == 8:
        return double_of(bits)
    if size == 4:
        memcpy(&single, &bits, 4)
        return single
    exponent = (bits >> 10) & 31  # of a float16, which has 10 bits of fraction and a bias of 15
    value = ldexp(<double>((bits & 1023) + (1024 if exponent else 0)), max(exponent, 1) - 25)
    if exponent == 31:
        value = NAN if bits & 1023 else INFINITY
    return -value if bits >> 15 else value


cdef inline void convert_in(
    const Operand *o, int size, const char *source, Py_ssize_t stride, double *store, Py_ssize_t n
) noexcept nogil:
    cdef Py_ssize_t i, k
    for k in range(o.width):
        for i in range(n):
            store[i * o.width + k] = decode(source + i * stride + k * o.step, o.type, size,
                                            o.swapped)


cdef void read_rows(
    const Operand *o, const char *source, Py_ssize_t stride, double *store, Py_ssize_t n,
    Prefetch ahead,
) noexcept nogil:
    cdef bint in_place = o.type == FLOAT and o.aligned and not o.swapped
    if in_place and o.size == 8:
        read_reals(<const double *>source, stride // 8, o.step // 8, o.width, store, n, ahead)
    elif in_place and o.size == 4:
        read_reals(<const float *>source, stride // 4, o.step // 4, o.width, store, n, ahead)
    elif o.size == 8:
        convert_in(o, 8, source, stride, store, n)
    elif o.size == 4:
        convert_in(o, 4, source, stride, store, n)
    elif o.size == 2:
        convert_in(o, 2, source, stride, store, n)
    else:
        convert_in(o, 1, source, stride, store, n)
