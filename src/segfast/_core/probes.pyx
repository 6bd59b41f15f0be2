"""For tests: count the compiled code's work, refuse it memory, and press Ctrl-C at a chosen moment.

Caches aside, this is our only mutable global state. It is off until a test switches it on, which it
must do while no call is running. The calls themselves may then use any number of threads.
"""

from cpython.exc cimport PyErr_SetInterrupt
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_release_lock,
    PyThread_type_lock,
)

cdef struct Counts:
    Py_ssize_t allocations  # that were asked for, resizings included
    Py_ssize_t blocks       # made, less those freed
    Py_ssize_t evaluations  # of a formula in either exact arithmetic
    Py_ssize_t big          # those of them that took big numbers

cdef Counts counted
cdef PyThread_type_lock lock = NULL  # of `counted`; unlike C's atomics, every compiler has it
cdef Py_ssize_t refused = 0
cdef object listener = None


cdef Py_ssize_t add(Py_ssize_t *count, int change) noexcept nogil:
    PyThread_acquire_lock(lock, WAIT_LOCK)
    count[0] += change
    cdef Py_ssize_t total = count[0]
    PyThread_release_lock(lock)
    return total


cdef bint refuses_allocation() noexcept nogil:
    return add(&counted.allocations, 1) == refused


cdef void count_blocks(int change) noexcept nogil:
    add(&counted.blocks, change)


cdef void count_evaluation(bint is_big) noexcept nogil:
    add(&counted.evaluations, 1)
    add(&counted.big, is_big)


cdef int announce_look() except -1:
    if listener is not None and listener():
        PyErr_SetInterrupt()  # from Python, the listener would hear its own signal
    return 0


def start(*, Py_ssize_t refuse=0, on_look=None, int hurry=0):
    """Count from zero, and fail allocation number `refuse`, where the first is 1.

    Looks for Ctrl-C come 2**hurry times as often. Before each, its thread calls `on_look()`, and
    a true result presses Ctrl-C.
    """
    global counted, haste, is_counting, listener, lock, refused
    if not 0 <= hurry < 32:
        raise ValueError(f"hurry must be from 0 to 31, not {hurry}")
    if lock == NULL:
        lock = PyThread_allocate_lock()
        if lock == NULL:
            raise MemoryError
    counted = Counts(0, 0, 0, 0)
    is_counting, refused, listener, haste = True, refuse, on_look, hurry


def stop():
    """Switch everything off. The counts stay as they are."""
    global haste, is_counting, listener
    is_counting, listener, haste = False, None, 0


def allocations():
    return read(&counted.allocations)


def blocks():
    return read(&counted.blocks)


def evaluations():
    return read(&counted.evaluations)


def big_evaluations():
    return read(&counted.big)


cdef Py_ssize_t read(Py_ssize_t *count) noexcept:
    return add(count, 0) if is_counting else count[0]
