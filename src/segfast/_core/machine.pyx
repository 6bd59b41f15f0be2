"""What depends on the CPU at run time: the SIMD level in use, and the floating-point guard."""

from cpython.object cimport PyTypeObject

import os
import sys

cdef extern from "guard.h":
    ctypedef struct PyMethodDef
    const int SLOTS "SF_SLOTS"
    const char *COMPILER "SF_COMPILER"
    int simd_levels "sf_simd_levels"()
    uint64_t enter_default_mode "sf_enter_default_mode"()
    void set_mode "sf_set_mode"(uint64_t mode)
    PyMethodDef *method_of "sf_method_of"(object function)
    void guard "sf_guard"(PyMethodDef *method, int slot)

cdef extern from "Python.h":
    object PyDescr_NewMethod(PyTypeObject *cls, PyMethodDef *method)

interpreter = sys  # the module outlives the interpreter that first loads it
compiler = COMPILER.decode()
simd_available = ("baseline", "avx2", "avx512")[:1 + simd_levels()]
simd = os.environ.get("SEGFAST_SIMD") or simd_available[len(simd_available) - 1]
if simd not in simd_available:
    raise ValueError(
        f"SEGFAST_SIMD is {simd!r}, but this machine has only {', '.join(simd_available)}")

cdef object free_slots = list(range(SLOTS))  # a list, since two threads may be importing


def use_simd_builds(list path):
    """Put the folders of a package's SIMD builds on its `__path__`, the best level first.

    An import or a cimport then finds the best build of a module that this CPU can run.
    """
    package = path[0]
    for level in simd_available[1:simd_available.index(simd) + 1]:
        folder = package + os.sep + level
        if os.path.isdir(folder):
            path.insert(0, folder)


def in_default_mode(function, /, *arguments, **keywords):
    """Make one call in the floating-point mode that the error bounds assume."""
    cdef uint64_t mode = enter_default_mode()
    try:
        return function(*arguments, **keywords)
    finally:
        set_mode(mode)


def guarded(function):
    """A decorator that makes every call of a function or method so, whether compiled or not."""
    cdef PyMethodDef *method = method_of(function)
    if method == NULL:
        from segfast._core.wrapping import wrapped
        return wrapped(function, in_default_mode)
    if not free_slots:
        raise ImportError(f"guard.h has only {SLOTS} slots for guarded functions")
    guard(method, free_slots.pop())
    return function


def as_method_of(type cls, descriptor):
    """A guarded method, as a method of another class that has the same compiled fields."""
    cdef PyMethodDef *method = method_of(descriptor)
    owner = descriptor.__objclass__
    while owner.__base__.__basicsize__ == owner.__basicsize__ and owner.__base__ is not object:
        owner = owner.__base__
    if method == NULL or not issubclass(cls, owner):
        raise TypeError(f"{descriptor.__qualname__} cannot be a method of {cls.__name__}")
    return PyDescr_NewMethod(<PyTypeObject *>cls, method)
