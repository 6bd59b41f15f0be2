/* The floating-point guard of compiled functions, for machine.pyx alone.

   The error bounds assume the default mode: round to nearest, no flush-to-zero and no traps. A host
   may have switched on another. A wrapper object would cost a single call a tenth of its time, so
   the guard is a trampoline that takes the function's place in its own method table. A method table
   has no room for a closure, and so each guarded function needs a trampoline of its own. */
#ifndef SEGFAST_GUARD_H
#define SEGFAST_GUARD_H

#include "machine.h"

/* Switch to the default mode, and return the host's. */
static CYTHON_INLINE uint64_t sf_enter_default_mode(void) {
    uint64_t mode = sf_get_mode();
    sf_set_mode((mode & ~SF_MODE_BITS) | SF_DEFAULT_MODE);
    return mode;
}

#define SF_PARAMETERS PyObject *self, PyObject *const *values, Py_ssize_t count, PyObject *names
typedef PyObject *(*sf_entry)(SF_PARAMETERS);

static PyObject *sf_call_in_default_mode(SF_PARAMETERS, sf_entry entry) {
    uint64_t mode = sf_enter_default_mode();
    PyObject *result = entry(self, values, count, names);
    sf_set_mode(mode);
    return result;
}

/* Apply a macro to each slot's number, which is written in octal. */
#define SF_SLOTS 128
#define SF_8(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7)
#define SF_64(f, n) SF_8(f, n##0) SF_8(f, n##1) SF_8(f, n##2) SF_8(f, n##3) \
                    SF_8(f, n##4) SF_8(f, n##5) SF_8(f, n##6) SF_8(f, n##7)
#define SF_EACH_SLOT(f) SF_64(f, 00) SF_64(f, 01)

static sf_entry sf_guarded[SF_SLOTS];
#define SF_TRAMPOLINE(slot) static PyObject *sf_trampoline_##slot(SF_PARAMETERS) { \
    if (sf_rarely((sf_get_mode() & SF_MODE_BITS) != SF_DEFAULT_MODE)) \
        return sf_call_in_default_mode(self, values, count, names, sf_guarded[slot]); \
    return sf_guarded[slot](self, values, count, names); \
}
SF_EACH_SLOT(SF_TRAMPOLINE)
#define SF_NAME_OF(slot) sf_trampoline_##slot,
static const sf_entry sf_trampolines[SF_SLOTS] = {SF_EACH_SLOT(SF_NAME_OF)};

/* The method table entry of a compiled function or method that takes keywords, or else NULL. */
static PyMethodDef *sf_method_of(PyObject *function) {
    PyMethodDef *method = NULL;
    if (PyCFunction_Check(function)) method = ((PyCFunctionObject *)function)->m_ml;
    if (Py_IS_TYPE(function, &PyMethodDescr_Type))
        method = ((PyMethodDescrObject *)function)->d_method;
    return method && method->ml_flags == (METH_FASTCALL | METH_KEYWORDS) ? method : NULL;
}

static void sf_guard(PyMethodDef *method, int slot) {
    sf_guarded[slot] = (sf_entry)(void (*)(void))method->ml_meth;
    method->ml_meth = (PyCFunction)(void (*)(void))sf_trampolines[slot];
}

#endif
