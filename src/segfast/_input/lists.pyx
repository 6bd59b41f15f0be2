"""Read nested lists of numbers, points and arrays straight into doubles. This needs no NumPy.

Objects are told apart by `form_of`, so a batch accepts the same points as a single call. A number
that is masked, or that no double holds exactly, becomes NaN.
"""

cimport cython
from cpython.buffer cimport (
    PyBUF_STRIDES, PyBuffer_IsContiguous, PyBuffer_Release, PyObject_CheckBuffer,
    PyObject_GetBuffer,
)
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyIndex_Check, PyNumber_Check, PyNumber_Index
from cpython.object cimport Py_TYPE, PyObject
from libc.string cimport memcpy, strcmp, strncmp

from segfast._exact.shapes cimport Point
from segfast._input.points cimport (
    ARRAY, ATTRIBUTES, COORDS, ITEMS, NUMBER, REFUSED, Form, brief, form_of, is_homogeneous, is_int,
    is_tuple, read_attributes, read_plain, read_row_number, tuple_item,
)

from segfast._input.geometries import stack_points, is_geometry, points_in
from segfast._input.items import refuse_result

cdef enum:
    ROWS_BETWEEN_SIGNALS = 1 << 16  # some milliseconds' worth


@cython.final
cdef class Numbers:
    """The numbers in `value`. With `of_points`, a vector with a w is a 3D point, not four numbers.

    `convert(array, name)` gives an array inside the lists as contiguous doubles, and whether it
    held integers.
    """

    def __cinit__(self, value, str name, bint of_points, convert):
        self.name, self.of_points, self.convert = name.encode(), of_points, convert
        self.axes, self.row, self.integers = -1, -1, True
        if (type(value) is list or type(value) is tuple) and value and is_named(value[0], "Point"):
            value = stack_points(value)
        try:
            self.read(value, 0)
        except (TypeError, ValueError) as error:
            # Naming the row beforehand, for each object, would take longer than reading it.
            cause = str(error).removeprefix(f"{name} ")
            if self.row < 0 or cause == str(error) or type(error) not in (TypeError, ValueError):
                raise
            raise type(error)(f"{name} row {self.row} {cause}") from None

    @property
    def shape(self):
        return tuple([self.lengths[axis] for axis in range(self.axes)])

    cdef int read(self, obj, int depth) except -1:
        cdef double value
        kind = type(obj)
        if kind is tuple or kind is list or kind is self.plain_type:
            return self.read_items(obj, depth)
        if not read_plain(<PyObject *>obj, &value):
            if not is_numpy_integer(obj):
                return self.read_other(obj, depth)
            obj = PyNumber_Index(obj)
            if not read_plain(<PyObject *>obj, &value):
                return self.read_other(obj, depth)
        self.expect_numbers(depth)
        self.integers &= is_int(<PyObject *>obj)
        self.next[0] = value
        self.next += 1
        return 0

    cdef int read_items(self, obj, int depth) except -1:
        cdef Py_ssize_t i, length = len(obj)
        cdef PyObject *o = <PyObject *>obj
        cdef bint are_numbers = depth + 1 == self.axes
        doubles = None  # the dtype of the last row that was an ndarray of native doubles
        self.expect_axis(depth, length)
        if self.axes < 0 and length == 0:
            self.allocate(depth + 1)
        for i in range(length):
            if are_numbers and is_tuple(o) and read_plain(tuple_item(o, i), self.next):
                self.integers &= is_int(tuple_item(o, i))
                self.next += 1
                continue
            if depth == 0:
                self.row = i
                if (i + 1) % ROWS_BETWEEN_SIGNALS == 0:
                    PyErr_CheckSignals()
            try:
                with cython.boundscheck(True):  # reading one item can run code that removes others
                    item = obj[i]
            except LookupError as error:
                raise ValueError(f"{self.name.decode()} has length {length} but fewer "
                                 "items") from error
            if not are_numbers and type(item) is not tuple and is_named(item, "numpy.ndarray"):
                dtype = item.dtype
                if dtype is doubles or is_double(dtype):
                    doubles = dtype
                    if copy_doubles(self, item, depth + 1):
                        continue
            self.read(item, depth + 1)
        return 0

    cdef int read_other(self, obj, int depth) except -1:
        cdef Form form = NUMBER if isinstance(obj, (float, int)) else form_of(obj)
        cdef Point p
        cdef int dim
        if form in (NUMBER, COORDS, REFUSED) and not PyNumber_Check(obj) and is_geometry(obj):
            return read_geometry(self, obj, depth)
        if isinstance(obj, memoryview) or (form == NUMBER and type(obj).__module__ != "numpy"
                                           and not isinstance(obj, (float, int)) and is_array(obj)):
            form = ARRAY
        elif isinstance(obj, bytearray) or (form == ARRAY and is_record(obj)):
            form = ITEMS
        if form == ITEMS and depth == 0:
            refuse_result(obj, self.name.decode())
        if form == ITEMS and not (self.of_points and is_homogeneous(obj, len(obj))):
            if len(obj) != 4:
                self.plain_type = type(obj)
            return self.read_items(obj, depth)
        if form == ARRAY:
            return self.read_array(obj, depth)
        if form == COORDS:
            return self.read(obj.coords, depth)
        if form in (ATTRIBUTES, ITEMS):
            dim = read_attributes(obj, self.name, True, &p)
            self.expect_axis(depth, dim)
            self.expect_numbers(depth + 1)
            memcpy(self.next, &p, dim * sizeof(double))
            self.next, self.integers = self.next + dim, False
            return 0
        if form != NUMBER:
            what = "text" if isinstance(obj, (str, bytes, bytearray)) else "a mapping or a set"
            raise TypeError(f"{self.name.decode()} must hold numbers, not {what}: "
                            f"{brief(obj)}")
        p.x = read_row_number(obj, self.name)
        self.expect_numbers(depth)
        self.integers &= PyIndex_Check(obj) or type(obj).__name__ in ("bool", "bool_")
        self.next[0] = p.x
        self.next += 1
        return 0

    cdef int read_array(self, obj, int depth) except -1:
        if is_named(obj, "numpy.ndarray") and is_double(obj.dtype):
            if copy_doubles(self, obj, depth):
                return 0
        doubles, integers = self.convert(obj, self.name.decode())
        integers = integers and self.integers
        if not copy_doubles(self, doubles, depth):
            raise SystemError("convert gave an array that is not contiguous")
        self.integers = integers
        return 0

    cdef inline int expect_axis(self, int depth, Py_ssize_t length) except -1:
        """The lists that lead to the first number set the shape, and all others must agree."""
        if self.axes >= 0:
            if depth >= self.axes or length != self.lengths[depth]:
                raise self.ragged()
            return 0
        if depth == MAX_AXES:
            raise ValueError(f"{self.name.decode()} has lists more than {MAX_AXES} deep")
        self.lengths[depth] = length
        return 0

    cdef inline int expect_numbers(self, int depth) except -1:
        if self.axes < 0:
            return self.allocate(depth)
        if depth != self.axes:
            raise self.ragged()
        return 0

    cdef int allocate(self, int axes) except -1:
        cdef int axis
        cdef object size = sizeof(double)  # which cannot overflow
        for axis in range(axes):
            size *= self.lengths[axis]
        self.axes, self.data = axes, PyByteArray_FromStringAndSize(NULL, size)
        self.next = <double *>PyByteArray_AS_STRING(self.data)
        return 0

    cdef ragged(self):
        return ValueError(f"{self.name.decode()} does not fit the shape {self.shape} that the "
                          "first number implies, and an array must be rectangular")


cdef bint copy_doubles(Numbers numbers, array, int depth) except -1:
    """Take an array of native doubles, or return False if it is not contiguous."""
    cdef Py_buffer view
    cdef int axis
    PyObject_GetBuffer(array, &view, PyBUF_STRIDES)
    try:
        if not PyBuffer_IsContiguous(&view, b"C"):
            return False
        for axis in range(view.ndim):
            numbers.expect_axis(depth + axis, view.shape[axis])
        numbers.expect_numbers(depth + view.ndim)
        memcpy(numbers.next, view.buf, view.len)
        numbers.next += view.len // sizeof(double)
        numbers.integers = False
        return True
    finally:
        PyBuffer_Release(&view)


cdef int read_geometry(Numbers numbers, geometry, int depth) except -1:
    points = points_in(geometry, numbers.name.decode())
    numbers.read(points, depth)
    numbers.integers = False
    return 0


cdef inline bint is_named(obj, const char *name) noexcept:
    """Tell a type without importing its module. A subclass, such as a masked array, differs."""
    return strcmp(Py_TYPE(obj).tp_name, name) == 0


cdef inline bint is_numpy_integer(obj) noexcept:
    cdef const char *name = Py_TYPE(obj).tp_name
    return strncmp(name, "numpy.int", 9) == 0 or strncmp(name, "numpy.uint", 10) == 0


cdef bint is_double(dtype) except -1:
    return dtype.char == "d" and dtype.isnative


cdef bint is_record(obj) except -1:
    """Whether it is one row of a structured array."""
    return getattr(obj, "shape", None) == () and bool(getattr(obj.dtype, "names", None))


def is_array(value):
    """Whether NumPy can take it whole, which is quicker than reading its items."""
    if hasattr(value, "__array__") or hasattr(value, "__array_interface__"):
        return True
    is_vector = hasattr(value, "x")
    return PyObject_CheckBuffer(value) and not (is_vector or isinstance(value, (bytes, bytearray)))
