# A quick entry to a compiled function, for its commonest call: only tuples of two floats.
#
# Cython's entry counts a reference to each argument and fills in the defaults, and the guard is
# one more jump. Together they take a sixth of a call. A quick entry takes their place in the method
# table, as the guard took Cython's, and hands on to them every call that it does not recognise.

from cpython.object cimport PyObject

from segfast._exact.shapes cimport Point
from segfast._input.points cimport float_value, is_float, is_tuple, tuple_item, tuple_size

# It returns a new reference, or NULL with an exception set.
ctypedef PyObject *(*Entry)(
    PyObject *module, PyObject **values, Py_ssize_t count, PyObject *names
) noexcept

cdef extern from "Python.h":
    ctypedef void (*PyCFunction)()

    ctypedef struct PyMethodDef:
        PyCFunction ml_meth
        int ml_flags

    ctypedef struct PyCFunctionObject:
        PyMethodDef *m_ml

    const int METH_FASTCALL, METH_KEYWORDS
    bint PyCFunction_Check(object function)
    PyObject *new_reference "Py_NewRef"(object value)

cdef extern from "machine.h":
    const bint IN_DEFAULT_MODE "((sf_get_mode() & SF_MODE_BITS) == SF_DEFAULT_MODE)"


cdef inline void put_first(function, void *quick, Entry *usual) noexcept:
    """Give a guarded function a quick entry. `usual` keeps the one that it had at first."""
    if not PyCFunction_Check(function):
        return
    cdef PyMethodDef *method = (<PyCFunctionObject *>function).m_ml
    if method.ml_flags == METH_FASTCALL | METH_KEYWORDS:
        if usual[0] == NULL:
            usual[0] = <Entry><void *>method.ml_meth
        method.ml_meth = <PyCFunction>quick


cdef inline bint read_pair(PyObject *o, Point *p) noexcept:
    if not (is_tuple(o) and tuple_size(o) == 2 and is_float(tuple_item(o, 0))
            and is_float(tuple_item(o, 1))):
        return False
    p[0] = Point(float_value(tuple_item(o, 0)), float_value(tuple_item(o, 1)), 0.0)
    return True
