# Reading one point, number or option of a single call. The commonest forms, a tuple of floats and a
# float, are read inline; each `read_any_` function takes all the others, or raises.

from cpython.object cimport PyObject
from libc.stdint cimport uint32_t

from segfast._exact.columns cimport Columns, Kinds, valid
from segfast._exact.shapes cimport LINE, RAY, SEGMENT, Point

cdef extern from "Python.h":
    bint is_float "PyFloat_CheckExact"(PyObject *)
    bint is_int "PyLong_CheckExact"(PyObject *)
    long long PyLong_AsLongLongAndOverflow(PyObject *, int *)
    bint is_tuple "PyTuple_CheckExact"(PyObject *)
    double float_value "PyFloat_AS_DOUBLE"(PyObject *)
    Py_ssize_t tuple_size "PyTuple_GET_SIZE"(PyObject *)
    PyObject *tuple_item "PyTuple_GET_ITEM"(PyObject *, Py_ssize_t)

cdef enum Form:  # how an object's numbers are read
    NUMBER       # as one number, if at all
    ITEMS        # by its length and indexing
    ARRAY        # the same, or all at once through NumPy; its indexing may go by labels
    ATTRIBUTES   # as .x, .y and maybe .z
    COORDS       # as the points in its .coords, like Shapely's lines
    REFUSED      # it has items, but is text, a mapping or a set

cdef str brief(obj)  # a repr that is short and cannot fail, for messages
cdef Form form_of(obj) except? NUMBER
cdef bint is_homogeneous(obj, Py_ssize_t size) except -1
cdef int refuse_fields(const char *text, Kinds given, int dim, const void *question) except -1
cdef uint32_t read_mask(mask) except? 0

# None of these checks that the numbers are finite; `valid` in the kernels does. In a row of a
# batch, a number that no double holds is NaN rather than an error.
cdef double read_row_number(obj, const char *name) except? -1
cdef int read_attributes(obj, const char *name, bint in_row, Point *p) except -1
cdef int read_any_point(obj, const char *name, int dim, Point *p) except -1
cdef double read_any_number(obj, const char *name) except? -1
cdef int read_any_shape(obj, const char *name) except -1


cdef inline int read_point(obj, const char *name, int dim, Point *p) except -1:
    """Read a point and return its dimension, which must be `dim` unless that is 0."""
    cdef PyObject *o = <PyObject *>obj
    cdef Py_ssize_t size
    if is_tuple(o):
        size = tuple_size(o)
        if ((size == dim if dim else size == 2 or size == 3) and is_float(tuple_item(o, 0))
                and is_float(tuple_item(o, 1)) and (size == 2 or is_float(tuple_item(o, 2)))):
            p.x, p.y = float_value(tuple_item(o, 0)), float_value(tuple_item(o, 1))
            p.z = float_value(tuple_item(o, 2)) if size == 3 else 0.0
            return <int>size
    return read_any_point(obj, name, dim, p)


cdef inline bint read_plain(PyObject *item, double *value) noexcept:
    """Read a float, or an int of up to 2**53, which runs no Python code."""
    cdef int overflow
    cdef long long integer
    if is_float(item):
        value[0] = float_value(item)
        return True
    if not is_int(item):
        return False
    integer = PyLong_AsLongLongAndOverflow(item, &overflow)
    value[0] = <double>integer
    return not overflow and -9007199254740992 <= integer <= 9007199254740992


cdef inline double read_number(obj, const char *name) except? -1:
    if is_float(<PyObject *>obj):
        return float_value(<PyObject *>obj)
    return read_any_number(obj, name)


cdef inline int read_shape(obj, const char *name) except -1:
    cdef object segment = "segment", ray = "ray", line = "line"  # interned, as literals are
    if obj is segment:
        return SEGMENT
    return LINE if obj is line else RAY if obj is ray else read_any_shape(obj, name)


cdef inline int refuse(Columns columns, int dim, const void *question) except -1:
    """Raise the error for the first field that makes a question invalid, if there is one."""
    return refuse_fields(columns.names, columns.given, dim, question)  # all fit in registers


cdef inline int check(Columns columns, int dim, const void *question) except -1:
    return 0 if valid(columns, dim, question) else refuse(columns, dim, question)


cdef inline tuple as_tuple(int dim, Point p):
    if dim == 2:
        return p.x, p.y
    return p.x, p.y, p.z
