# Hearing Ctrl-C in code that runs without the GIL.
#
# A long loop reports its work to a Watch by calling `tick`. When enough has been done, `tick` takes
# the GIL and lets Python run its signal handlers, which is called a look.

from cpython.exc cimport PyErr_CheckSignals

from segfast._core cimport probes
from segfast._core.machine cimport rarely

cdef enum:
    # Work is counted in rough nanoseconds. Taking the GIL from a busy thread can cost 5 ms, so this
    # much passes between looks.
    PATIENCE = 1 << 24

cdef struct Watch:
    Py_ssize_t work  # since the last look
    bint has_looked
    # NULL, or a byte that another thread of the same call sets when it has failed. Only the main
    # thread hears signals, so this is how the others learn of them.
    const void *halted


cdef inline Py_ssize_t head_start() noexcept nogil:
    """The work that a watch counts from. It is 0, unless a test wants looks to come sooner."""
    return PATIENCE - (<Py_ssize_t>PATIENCE >> probes.haste)


cdef inline Watch lone_watch() noexcept nogil:
    """A new watch, for work that no other thread can halt."""
    return Watch(work=head_start(), has_looked=False, halted=NULL)


cdef inline bint has_time(const Watch *watch) noexcept nogil:
    """False after its first look. A loop that should then return to Python tests this."""
    return not watch.has_looked


cdef inline int tick(Watch *watch, Py_ssize_t work) except -1 nogil:
    watch.work += work
    if rarely(watch.work > PATIENCE):
        watch.work, watch.has_looked = head_start(), True
        with gil:
            with nogil:  # a single query keeps the GIL, and other threads deserve a turn
                pass
            probes.announce_look()
            PyErr_CheckSignals()
            if watch.halted != NULL and (<const volatile char *>watch.halted)[0]:
                raise KeyboardInterrupt
    return 0
