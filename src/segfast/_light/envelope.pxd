# The lower envelope of walls about a light: the nearest wall in each direction of one quadrant.
#
# It is a list of stretches in counter-clockwise order. A stretch is an interval of directions in
# which one wall is the nearest. A far wall A behind a short wall B makes three, and an end marker:
#
#      ______________________ A
#      \     :        :     /
#       \     :______: B   /         start:  A's right end | B's right | B's left | A's left
#        \     \    /     /          wall:   A             | B         | A        | NO_WALL
#                 o

from segfast._core.buffer cimport Buffer
from segfast._light.headings cimport Heading, Light

cdef enum:
    MAX_RUNS = 32  # one for each bit of the count of waiting walls, and the newest

cdef struct Stretch:  # 32 bytes
    Heading start  # it ends where the next one starts
    int wall       # its number in the Light, or NO_WALL: in a gap, and in the end marker

cdef struct Envelope:  # starts as zeros, and its owner releases the three buffers
    Buffer stretches  # the envelope of all walls but those that wait
    Buffer runs       # small envelopes of those, end to end, each of fewer walls than the last
    Py_ssize_t[MAX_RUNS] run_starts
    int run_count
    int waiting       # walls, in all the runs
    Buffer merged     # scratch, for the result of a merge

# Add the part of a wall between two distinct headings. It may wait in a run, and until it is merged
# `stretches` shows walls that are at least as far as the true ones.
cdef int add_to_envelope(
    Light *light, Envelope *e, int wall, const Heading *start, const Heading *stop
) except -1 nogil
# Bring `stretches` up to date.
cdef int merge_waiting(Light *light, Envelope *e) except -1 nogil
# The place of the last stretch that starts at or before a heading, or else 0.
cdef Py_ssize_t stretch_at(const Light *light, const Envelope *e, const Heading *h) except -1 nogil


cdef inline Stretch *stretches_in(const Buffer *b) noexcept nogil:
    return <Stretch *>b.data
